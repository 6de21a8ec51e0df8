"""``assert_distribution``, for test suites."""

import inspect
import math
from collections.abc import Callable
from typing import Any

from estimators.arguments import a_fraction, a_whole_number
from estimators.arrays import Floats
from estimators.samples.sample import Sample
from estimators.testing.cells import reference
from estimators.testing.identity import identity_test
from estimators.testing.result import TestResult, TooFewDrawsError
from estimators.testing.two_thirds import trimmed_norm
from prover import InputError

# With this many times norm / tv^2 draws, the benchmark's alternatives are caught at 1e-9.
_DRAWS_PER_NORM = 6
# By default a sampler makes enough draws to show this distance, and never fewer than so many.
_TV, _FEWEST = 0.05, 20_000


def assert_distribution(
    draws_or_sampler: Any, p: Any, alpha: float = 1e-9, *, n: int | None = None
) -> TestResult:
    """Raise AssertionError if the draws are not from p. A correct sampler fails with chance alpha.

    Give draws, a Sample, or a sampler: a function of the number of draws, one with a ``size``
    argument, or one of no arguments that makes a single draw. By default it is asked for enough
    draws to show a total variation distance of about 0.05.

    >>> import numpy as np
    >>> rng = np.random.default_rng(0)
    >>> assert_distribution(lambda n: rng.integers(6, size=n), [1 / 6] * 6).reject
    False
    """
    __tracebackhide__ = True
    alpha, null = a_fraction(alpha, "alpha"), reference(p)
    draws, asked = getattr(draws_or_sampler, "rvs", draws_or_sampler), 0
    if callable(draws):
        enough = max(_FEWEST, math.ceil(_DRAWS_PER_NORM * trimmed_norm(null.p, _TV / 4) / _TV**2))
        asked = enough if n is None else a_whole_number(n, "n")
        draws = _call(draws, asked)
    elif n is not None:
        raise InputError("n goes with a sampler, and these are draws")
    sample = draws if isinstance(draws, Sample) else Sample.from_draws(draws)
    if asked and sample.n != asked:
        raise InputError(
            f"the sampler was asked for {asked:,} draws and gave {sample.n:,}; if those are "
            "counts, return Sample.from_counts(counts)"
        )
    # The seed is fixed, so that the same draws always fare alike.
    result = identity_test(sample, null, alpha, rng=0)
    if result.reject:
        raise AssertionError(str(result))
    needed = _fewest_that_can_fail(null.p, alpha)
    if sample.n < needed:
        message = f"{sample.n:,} draws can hardly fail at level {alpha:g}; that takes {needed:,}"
        raise TooFewDrawsError(message, needed)
    return result


def _call(sampler: Callable[..., Any], n: int) -> Any:
    """n draws from a sampler, which is called in the way that its signature suggests."""
    try:
        parameters = inspect.signature(sampler).parameters
    except ValueError:
        raise InputError(
            "can't tell what arguments the sampler takes: wrap it in a lambda"
        ) from None
    required = [
        x for x in parameters.values() if x.default is x.empty and x.kind < x.VAR_POSITIONAL
    ]
    takes_keywords = any(x.kind is x.VAR_KEYWORD for x in parameters.values())
    if required:
        return sampler(n)
    if "size" in parameters or takes_keywords:
        return sampler(size=n)
    return [sampler() for _ in range(n)]


def _fewest_that_can_fail(p: Floats, alpha: float) -> int:
    """How many draws of the lightest label in a row it takes to be sure of failing."""
    # This is the tail bound's test of one cell.
    level = alpha * (p[-1] + 1 / len(p)) / 16
    return math.ceil(math.log(level) / math.log(p[-1])) if len(p) > 1 else 1
