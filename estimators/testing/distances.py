"""``distance``, and the tests that ask whether it is above or below a given size."""

import math
import numbers
from collections.abc import Callable
from typing import Any, cast

import numpy as np

from estimators.arguments import Seed, a_fraction, a_generator, a_sample_to_test, a_whole_number
from estimators.binomial import LEAST_PVALUE
from estimators.estimate import Estimate
from estimators.samples.sample import Sample
from estimators.testing.cells import Cells, align, reference, side_by_side
from estimators.testing.deviations import Deviations
from estimators.testing.result import TestResult
from estimators.testing.simulation import Batch
from prover import InputError


def distance(sample: Sample, p_or_sample: Any, rng: Seed = None) -> Estimate:
    """The total variation distance of a sample's source from p, or from that of another sample.

    p is given as for ``identity_test``, or as a number k for the uniform distribution on k labels.
    The interval holds however sparse the counts are, and is wide where they say little. Nothing is
    drawn at random, so every ``rng`` gives the same answer.

    >>> found = distance(Sample.from_counts({"H": 60_000, "T": 40_000}), {"H": 0.5, "T": 0.5})
    >>> round(found, 2), [round(end, 2) for end in found.interval()]
    (0.1, [0.1, 0.1])
    """
    a_generator(rng)
    return _estimate(_deviations(sample, p_or_sample))


def equivalence_test(
    sample: Sample, p_or_sample: Any, tv: float = 0.05, alpha: float = 0.05, rng: Seed = None
) -> TestResult:
    """Test the hypothesis that the ``distance`` is at least ``tv``.

    So ``.reject`` means that the two are shown to be within ``tv`` of each other.

    >>> equivalence_test(Sample.from_counts([5020, 4980]), [0.5, 0.5], tv=0.02).reject
    True
    """
    tv, alpha = a_fraction(tv, "tv", or_one=True), a_fraction(alpha, "alpha")
    a_generator(rng)
    deviations = _deviations(sample, p_or_sample)
    pvalue = _least_level(lambda tail: tv - deviations.upper(tail))
    hypothesis = f"{_sources(sample, p_or_sample)} are at least {tv:g} apart in total variation"
    verdict = "shown" if pvalue <= alpha else "not shown"
    note = f"They are {verdict} to be within {tv:g} of each other."
    return _result(deviations, sample, "equivalence", pvalue, alpha, hypothesis, [note])


def tolerant_test(sample: Sample, p_or_sample: Any, tolerance: float, alpha: float) -> TestResult:
    """Test the hypothesis that the ``distance`` is at most ``tolerance``."""
    tolerance, alpha = a_fraction(tolerance, "the tolerance"), a_fraction(alpha, "alpha")
    deviations = _deviations(sample, p_or_sample)
    pvalue = _least_level(lambda tail: deviations.lower(tail) - tolerance)
    hypothesis = f"{_sources(sample, p_or_sample)} are within {tolerance:g} in total variation"
    return _result(deviations, sample, "tolerant", pvalue, alpha, hypothesis, [])


def _deviations(sample: Sample, against: Any) -> Deviations:
    """The sample beside another sample, a number k of uniform labels, or a reference."""
    n = a_sample_to_test(sample).n
    if isinstance(against, Sample):
        _, first, second = side_by_side(sample, against)
        totals = first + second
        sides = (
            Batch(side[None].astype(float), totals).distinct_entries() for side in (first, second)
        )
        # The smaller sample comes first, and between equal ones the order of the arguments is lost.
        trials, counts, times = min(
            sides, key=lambda s: (s[1] @ s[2], s[1].tolist(), s[2].tolist())
        )
        share = min(n, against.n) / (n + against.n)
        return Deviations(counts, trials.astype(float) * share, trials.astype(float), times, share)
    outside = 0
    if isinstance(against, numbers.Real):
        if sample.distinct > (k := a_whole_number(cast(float, against), "k")):
            raise InputError(
                f"{sample.distinct:,} different labels were drawn, which is more than k: to "
                "measure the distance, give p with its labels"
            )
        cells = Cells.of_uniform(sample, k)
    else:
        cells, impossible = align(sample, reference(against))
        outside = sum(impossible.values())
    p, _, observed = cells.by_class()
    classes, counts, times = observed.distinct_entries()
    # The labels that p rules out count as one.
    expected = np.append(n * p[classes], 0)
    everywhere = np.full(len(expected), float(n))
    return Deviations(np.append(counts, outside), expected, everywhere, np.append(times, 1))


def _estimate(deviations: Deviations) -> Estimate:
    return Estimate("total variation distance", deviations.estimate(), deviations.interval)


def _least_level(surplus: Callable[[float], float]) -> float:
    """The least level with a positive ``surplus``, which rises with the level."""
    # Past a half, a bound is on the wrong side of its estimate.
    if surplus(0.5) <= 0:
        return 1.0
    if surplus(LEAST_PVALUE) > 0:
        return LEAST_PVALUE
    from scipy import optimize  # It is slow to import, and most tests never come here.

    ends = math.log(LEAST_PVALUE), math.log(0.5)
    return math.exp(
        optimize.bisect(lambda x: 1 if surplus(math.exp(x)) > 0 else -1, *ends, xtol=1e-9)
    )


def _sources(sample: Sample, against: Any) -> str:
    """The two distributions in words, for a hypothesis."""
    if isinstance(against, Sample):
        return f"the sources of the {sample.n:,} and the {against.n:,} draws"
    other = "the uniform distribution" if isinstance(against, numbers.Real) else "p"
    return f"the source of the {sample.n:,} draws and {other}"


def _result(
    deviations: Deviations,
    sample: Sample,
    method: str,
    pvalue: float,
    alpha: float,
    hypothesis: str,
    notes: list[str],
) -> TestResult:
    found = _estimate(deviations)
    return TestResult.at_level(
        alpha,
        pvalue,
        "from a confidence bound on the distance",
        statistic=found.value,
        n=sample.n,
        method=method,
        hypothesis=hypothesis,
        distance=found,
        notes=notes,
    )
