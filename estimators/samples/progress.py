"""A progress bar for a step that runs inside one library call."""

import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from tqdm import tqdm

_QUIET_SECONDS = 1.0


@contextmanager
def watching(step: str, percent: Callable[[], float] | None, shown: bool) -> Iterator[None]:
    """Polls ``percent``. Without it, the bar gives only the time so far."""
    if not shown:
        yield
        return
    form = "{desc} {percentage:3.0f}% |{bar}| {elapsed}" if percent else "{desc} {elapsed}"
    done = threading.Event()

    def draw() -> None:
        if not done.wait(_QUIET_SECONDS):
            with tqdm(desc=step, total=100, bar_format=form, leave=False) as bar:
                while not done.wait(0.2):
                    bar.n = min(max(percent(), 0), 100) if percent else 0
                    bar.refresh()

    thread = threading.Thread(target=draw, daemon=True)
    thread.start()
    try:
        yield
    finally:
        done.set()
        thread.join()
