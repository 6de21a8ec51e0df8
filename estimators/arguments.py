"""Checks of arguments that several functions share."""

import math
import numbers

import numpy as np

from estimators.samples.sample import Sample
from prover import InputError

Seed = int | np.random.Generator | np.random.SeedSequence | None


def a_sample(value: object, name: str = "sample") -> Sample:
    if not isinstance(value, Sample):
        raise InputError(
            f"{name} must be a Sample, not {type(value).__name__}: a bare list could be draws or "
            "counts, so use Sample.from_draws or Sample.from_counts"
        )
    return value


def a_fraction(value: float, name: str, *, or_one: bool = False) -> float:
    if not (isinstance(value, numbers.Real) and (0 < value < 1 or (or_one and value == 1))):
        top = "at most" if or_one else "below"
        raise InputError(f"{name} must be above 0 and {top} 1, not {value!r}")
    return float(value)


def a_whole_number(value: float, name: str, least: int = 1) -> int:
    real = isinstance(value, numbers.Real) and not isinstance(value, bool)
    if not (real and least <= value <= 1e100 and value == math.floor(value)):
        raise InputError(f"{name} must be a whole number from {least} to 1e100, not {value!r}")
    return int(value)


def a_distance(tv: float | None, l1: float | None) -> float:
    """In total variation, which is half of l1."""
    if tv is not None and l1 is None:
        return a_fraction(tv, "tv", or_one=True)
    if l1 is not None and tv is None:
        return a_fraction(l1 / 2, "half of l1", or_one=True)
    raise InputError("give the distance to detect, as one of tv (total variation) and l1")
