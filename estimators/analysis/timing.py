"""One time limit for all the work of an analysis."""

import math
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from functools import lru_cache
from numbers import Real

import prover

DEFAULT_SECONDS = 120
_SECONDS_FOR_A_CLAIM = 30
# The search for a sample size asks most of its questions several times.
_REMEMBERED_CLAIMS = 1000
_deadline: ContextVar[float] = ContextVar("deadline", default=math.inf)


class OutOfTimeError(Exception):
    """It ends an analysis as "unknown"."""


@contextmanager
def limit(seconds: float) -> Iterator[None]:
    """Within it, ``check``, ``allowance`` and ``prove`` keep to a limit of so many seconds."""
    if not (isinstance(seconds, Real) and seconds > 0):
        raise prover.InputError(f"expected a positive number of seconds, not {seconds!r}")
    token = _deadline.set(time.monotonic() + seconds)
    try:
        yield
    finally:
        _deadline.reset(token)


def check() -> None:
    """Raises OutOfTimeError if the limit has passed."""
    if _deadline.get() <= time.monotonic():
        raise OutOfTimeError


def allowance() -> float:
    """The seconds that the next question may take. Raises OutOfTimeError if none are left."""
    if (left := _deadline.get() - time.monotonic()) <= 0:
        raise OutOfTimeError
    return min(left, _SECONDS_FOR_A_CLAIM)


def prove(statement: str, assume: Sequence[str] = ()) -> "prover.Result":
    """``prover.prove``, within the limit."""
    check()
    return _prove(statement, tuple(assume))


@lru_cache(_REMEMBERED_CLAIMS)
def _prove(statement: str, assume: tuple[str, ...]) -> "prover.Result":
    result = prover.prove(statement, assume, timeout=allowance())
    # A result that the limit cut short is not remembered.
    check()
    return result
