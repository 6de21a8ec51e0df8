"""Checks of arguments that several functions share. Each returns the value or raises InputError."""

import math
import numbers
from typing import Any

import numpy as np

from estimators.samples.sample import Sample
from prover import InputError

Seed = int | np.random.Generator | np.random.RandomState | np.random.SeedSequence | None

# Sample sizes divide by a distance's fourth power, which must not round to 0.
_LEAST_DISTANCE = 1e-50
# Not far past this, floats skip whole numbers, and binomial tails are wrong.
_MOST_TESTED = 10**15


def a_generator(seed: Any) -> np.random.Generator:
    try:
        return np.random.default_rng(seed)
    except (TypeError, ValueError):
        raise InputError(
            f"rng must be a whole number from 0, a numpy Generator or None, not {seed!r}"
        ) from None


def a_sample(value: object, name: str = "sample") -> Sample:
    if not isinstance(value, Sample):
        raise InputError(
            f"{name} must be a Sample, not {type(value).__name__}: a bare list could be draws or "
            "counts, so use Sample.from_draws or Sample.from_counts"
        )
    return value


def a_sample_to_test(value: object, name: str = "sample") -> Sample:
    sample = a_sample(value, name)
    if sample.n > _MOST_TESTED:
        raise InputError(f"a test takes at most 1e15 draws, and {name} has {sample.n:,}")
    return sample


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


def an_alphabet_size(k: float, sample: Sample) -> int:
    if a_whole_number(k, "k") < sample.distinct:
        raise InputError(f"the sample has {sample.distinct:,} labels, which is more than k = {k:,}")
    return int(k)


def a_gap(value: float, name: str, *, or_one: bool = False) -> float:
    """A fraction that is large enough to serve as a distance between two hypotheses."""
    if a_fraction(value, name, or_one=or_one) < _LEAST_DISTANCE:
        raise InputError(f"{name} must be at least {_LEAST_DISTANCE:g}, not {value!r}")
    return float(value)


def a_distance(tv: float | None, l1: float | None) -> float:
    """The total variation distance, from exactly one of ``tv`` and ``l1``, which is twice it."""
    if tv is not None and l1 is None:
        return a_gap(tv, "tv", or_one=True)
    if l1 is not None and tv is None:
        return a_gap(l1 / 2, "half of l1", or_one=True)
    raise InputError("give the distance to detect, as one of tv (total variation) and l1")
