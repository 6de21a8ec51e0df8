"""Ctrl-C. Solvers and readers in C may put it off, swallow it, or pass it on as another error."""

import signal
import threading
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager
from types import FrameType

_pressed = threading.Event()


def at_once() -> AbstractContextManager[None]:
    """Ctrl-C ends the process, even inside a solver. For work that leaves nothing to tidy."""
    return _handled_by(signal.SIG_DFL)


@contextmanager
def unwinding() -> Iterator[None]:
    """Ctrl-C runs the ``finally`` blocks, and comes out as KeyboardInterrupt whatever they do."""
    try:
        with _handled_by(_press):
            yield
    finally:
        if _pressed.is_set():
            _pressed.clear()
            raise KeyboardInterrupt


def stop_if_pressed() -> None:
    if _pressed.is_set():
        raise KeyboardInterrupt


def _press(number: int, frame: FrameType | None) -> None:
    _pressed.set()
    raise KeyboardInterrupt


@contextmanager
def _handled_by(handler: Callable[[int, FrameType | None], None] | int) -> Iterator[None]:
    previous = signal.getsignal(signal.SIGINT)
    # A background job ignores Ctrl-C, and only the main thread may set a handler.
    if previous is signal.SIG_IGN or threading.current_thread() is not threading.main_thread():
        yield
        return
    signal.signal(signal.SIGINT, handler)
    try:
        yield
    finally:
        signal.signal(signal.SIGINT, previous)
