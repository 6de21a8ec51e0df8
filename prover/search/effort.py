"""The work that the dear methods may spend on one goal.

It is counted, and not timed, so that a verdict is the same on every machine. One unit is about a
millisecond.
"""

from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager
from contextvars import ContextVar

_left: ContextVar[float] = ContextVar("effort", default=float("inf"))


@contextmanager
def allowing(units: float, *, afresh: bool = False) -> Iterator[None]:
    """Unless ``afresh``, an allowance that is already running goes on."""
    if _left.get() != float("inf") and not afresh:
        yield
        return
    token = _left.set(units)
    try:
        yield
    finally:
        _left.reset(token)


def affords(units: float) -> bool:
    """Whether so much is left, in which case it is spent."""
    if enough := _left.get() >= units:
        _left.set(_left.get() - units)
    return enough


def at_most(units: float) -> AbstractContextManager[None]:
    """For one attempt among several, so that its failure leaves the others some."""
    left = _left.get()
    return keeping(max(0, left - units)) if left != float("inf") else allowing(units)


@contextmanager
def keeping(units: float) -> Iterator[None]:
    """Hold so much back, for the method that comes afterwards."""
    kept = min(units, _left.get())
    _left.set(_left.get() - kept)
    try:
        yield
    finally:
        _left.set(_left.get() + kept)
