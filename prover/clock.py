"""The time limit of the search under way. Long loops look at it."""

import math
import time
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from numbers import Real

from prover.errors import InputError

_deadline: ContextVar[float] = ContextVar("deadline", default=math.inf)


class OutOfTimeError(Exception):
    """It ends a search as "unknown"."""


def remaining() -> float:
    """The seconds left. Raises OutOfTimeError if there are none."""
    if (left := _deadline.get() - time.monotonic()) <= 0:
        raise OutOfTimeError
    return left


@contextmanager
def limit(seconds: float) -> Iterator[None]:
    if not (isinstance(seconds, Real) and seconds > 0):
        raise InputError(f"expected a positive number of seconds, not {seconds!r}")
    token = _deadline.set(min(_deadline.get(), time.monotonic() + seconds))
    try:
        yield
    finally:
        _deadline.reset(token)
