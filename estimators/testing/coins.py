"""Tests of a coin's bias: Theorems 51 and 52 of the lecture, and the exact binomial test."""

import math
from collections.abc import Hashable
from functools import partial

from scipy import special, stats

from estimators.arguments import a_fraction, a_gap, a_sample_to_test
from estimators.binomial import LEAST_PVALUE, upper_tail
from estimators.matching import by_value, look_alike
from estimators.samples.sample import Sample
from estimators.testing.result import Contributor, TestResult, TooFewDrawsError
from prover import InputError


def coin_test(
    sample: Sample,
    heads: Hashable,
    bias: float = 0.5,
    alpha: float = 0.05,
    *,
    eps: float | None = None,
    relative_eps: float | None = None,
    delta: float | None = None,
    strict: bool = True,
) -> TestResult:
    """Test whether the label ``heads`` has the probability ``bias``.

    With no distance this is the two-sided binomial test. With one, it tells a bias of at most
    ``bias`` from at least ``bias + eps`` (Theorem 51) or ``bias * (1 + relative_eps)`` (Theorem
    52), and errs with chance at most ``delta``.

    >>> coin_test(Sample.from_counts({"H": 620, "T": 380}), "H", eps=0.1, delta=0.01).reject
    True
    """
    bias, n, count = a_fraction(bias, "the bias"), a_sample_to_test(sample).n, _heads(sample, heads)
    result = partial(
        TestResult, statistic=count / n, n=n, contributors=[Contributor(heads, count, n * bias)]
    )
    if eps is not None and relative_eps is not None:
        raise InputError("give eps or relative_eps, not both")
    gap = eps if relative_eps is None else bias * relative_eps
    if gap is None:
        if delta is not None:
            raise InputError("delta goes with eps or relative_eps")
        pvalue = max(LEAST_PVALUE, float(stats.binomtest(count, n, bias).pvalue))
        return result(
            reject=pvalue <= a_fraction(alpha, "alpha"),
            pvalue=pvalue,
            method="binomial",
            alpha=alpha,
            hypothesis=f"{heads!r} has probability {bias:g}",
            basis="from the binomial distribution",
        )
    if not 0 < gap <= 1 - bias:
        raise InputError(f"the other bias must be above {bias:g} and at most 1, not {bias + gap:g}")
    gap = a_gap(gap, "the gap between the biases")
    delta = 1 / 3 if delta is None else a_fraction(delta, "delta")
    # Chernoff's bound, on each side of the threshold halfway between the two.
    middle = bias + gap / 2
    exponent = min(
        special.kl_div(middle, side) + special.kl_div(1 - middle, 1 - side)
        for side in (bias, min(1, bias + gap))
    )
    needed = math.ceil(-math.log(delta) / max(exponent, gap**2 / 2))
    least = math.ceil(n * middle - 1e-9)
    rate = upper_tail(least, n, bias)
    note = (
        f"To err with chance at most {delta:.3g}, this procedure takes {needed:,} draws, and the "
        f"sample has {n:,}. At this size it rejects a true null at a rate of {rate:.2g}."
    )
    if strict and n < needed:
        raise TooFewDrawsError(note, needed, rate)
    return result(
        reject=count >= least,
        pvalue=max(LEAST_PVALUE, upper_tail(count, n, bias)),
        method="threshold",
        alpha=None,
        hypothesis=f"{heads!r} has probability at most {bias:g}",
        basis="one-sided, from the binomial distribution",
        false_rejection_rate=rate,
        notes=[note],
    )


def _heads(sample: Sample, heads: Hashable) -> int:
    """The count of the label ``heads``, however a file spells it."""
    counts = sample.counts
    for label in counts:
        if label == heads or str(label) == str(heads):
            return counts[label]
    if (count := by_value(counts, {heads}).get(heads)) is not None:
        return count
    # A coin may never show heads, but then it shows one label, and not a misspelling.
    if len(counts) > 1 or look_alike([heads], counts):
        shown = ", ".join(map(repr, sorted(counts, key=str)[:6]))
        raise InputError(f"the sample has no label {heads!r}; it has {shown}")
    return 0
