"""``identity_test`` and ``uniformity_test``."""

import heapq
from collections.abc import Hashable, Mapping
from dataclasses import replace
from typing import Any, TypedDict, Unpack

import numpy as np

from estimators.arguments import (
    Seed,
    a_distance,
    a_fraction,
    a_generator,
    a_sample_to_test,
    a_whole_number,
)
from estimators.samples.sample import Sample
from estimators.testing.calibrated import calibrate
from estimators.testing.cells import Cells, Reference, align, look_alike, reference
from estimators.testing.majority import vote
from estimators.testing.procedures import ERROR, PROCEDURES
from estimators.testing.result import LISTED, Contributor, TestResult
from estimators.testing.statistics import CALIBRATED, squared_error
from prover import InputError


class Options(TypedDict, total=False):
    """``simulations`` is for the calibrated methods; the next four for the papers' procedures."""

    method: str
    simulations: int | None
    tv: float | None
    l1: float | None
    delta: float | None
    strict: bool
    progress: bool


def identity_test(
    sample: Sample, p: Any, alpha: float = 0.05, rng: Seed = None, **options: Unpack[Options]
) -> TestResult:
    """Test whether a sample was drawn from p: a mapping, Series or array, by label.

    p may hold probabilities, weights or expected counts. The default method rejects a true null
    with chance at most alpha, at every sample size. It simulates about 2,000 samples, each at a
    cost of the smaller of the draws and the labels.

    >>> rolls = Sample.from_counts({1: 9, 2: 11, 3: 8, 4: 10, 5: 12, 6: 40})
    >>> result = identity_test(rolls, dict.fromkeys(range(1, 7), 1 / 6), rng=0)
    >>> result.reject, result.contributors[0].label
    (True, 6)
    """
    null, method = reference(p), _method(options)
    if not a_sample_to_test(sample).labelled:
        raise InputError("a fingerprint has no labels to look up in p; it can test uniformity")
    cells, impossible = align(sample, null)
    hypothesis = f"the {sample.n:,} draws come from p"
    if impossible:
        worst = heapq.nsmallest(len(impossible), impossible, lambda x: (-impossible[x], str(x)))
        return replace(
            _at_once(sample, method, alpha, hypothesis, "a label of probability 0 was drawn"),
            impossible=worst,
            contributors=[Contributor(label, impossible[label], 0.0) for label in worst[:LISTED]],
            notes=_hints(impossible, cells, null),
        )
    terms = squared_error(cells.counts.astype(float), cells.p, cells.n) * cells.p ** (-2 / 3)
    if method == "pearson":
        terms = (cells.counts - cells.n * cells.p) ** 2 / cells.p
    contributors = [
        Contributor(cells.labels[i], int(cells.counts[i]), float(cells.n * cells.p[i]))
        for i in np.argsort(-terms, kind="stable")[:LISTED]
        if terms[i] > 0
    ]
    return replace(_run(cells, alpha, rng, hypothesis, options), contributors=contributors)


def uniformity_test(
    sample: Sample, k: int, alpha: float = 0.05, rng: Seed = None, **options: Unpack[Options]
) -> TestResult:
    """Test whether a sample was drawn uniformly from k labels, whichever they are.

    Only the fingerprint matters, and k may be as large as the range of a hash.

    >>> uniformity_test(Sample.from_fingerprint({1: 999_990, 2: 5}), 2**64, rng=0).reject
    True
    """
    k, n = a_whole_number(k, "k"), a_sample_to_test(sample).n
    hypothesis = f"the {n:,} draws are uniform on {k:,} labels"
    if sample.distinct > k:
        reason = f"{sample.distinct:,} different labels were drawn"
        return _at_once(sample, _method(options), alpha, hypothesis, reason)
    result = _run(Cells.of_uniform(sample, k), alpha, rng, hypothesis, options)
    items = sample.counts.items() if sample.labelled else ()
    top = heapq.nsmallest(LISTED, items, key=lambda item: (-abs(item[1] - n / k), str(item[0])))
    contributors = [Contributor(x, c, n / k) for x, c in top if (c - n / k) ** 2 > c]
    return replace(result, contributors=contributors)


def _method(options: Options) -> str:
    for name in options.keys() - Options.__optional_keys__:
        raise TypeError(f"unexpected keyword argument {name!r}")
    method = options.get("method", "auto").lower().replace("_", "-")
    if method not in CALIBRATED | PROCEDURES:
        names = ", ".join([*CALIBRATED, *PROCEDURES])
        raise InputError(f"there is no method {method!r}; expected one of {names}")
    if method in CALIBRATED and any(options.get(x) is not None for x in ("tv", "l1", "delta")):
        raise InputError(f"method {method} takes a level alpha, and no distance or delta")
    return method


def _run(cells: Cells, alpha: float, seed: Seed, hypothesis: str, options: Options) -> TestResult:
    method, alpha, rng = _method(options), a_fraction(alpha, "alpha"), a_generator(seed)
    if method in CALIBRATED:
        found = calibrate(
            cells, method, alpha, options.get("simulations"), rng, options.get("progress", False)
        )
        return TestResult(
            reject=found.pvalue <= alpha,
            pvalue=found.pvalue,
            statistic=next(iter(found.statistics.values())),
            n=cells.n,
            method=method,
            alpha=alpha,
            hypothesis=hypothesis,
            basis=found.basis,
            statistics=found.statistics,
            notes=found.notes,
        )
    tv, delta = a_distance(options.get("tv"), options.get("l1")), options.get("delta")
    delta = ERROR if delta is None else a_fraction(delta, "delta")
    strict = options.get("strict", True)
    outcome = vote(PROCEDURES[method](cells, tv, delta), cells, delta, strict, rng)
    return TestResult(
        reject=outcome.reject,
        pvalue=outcome.false_rejection_rate if outcome.reject else 1.0,
        statistic=outcome.statistic,
        n=cells.n,
        method=method,
        alpha=None,
        hypothesis=hypothesis,
        basis="the chance that a true null fares as badly at this threshold",
        false_rejection_rate=outcome.false_rejection_rate,
        statistics={"statistic": outcome.statistic},
        notes=outcome.notes,
    )


def _at_once(sample: Sample, method: str, alpha: float, hypothesis: str, why: str) -> TestResult:
    return TestResult(
        reject=True,
        pvalue=0.0,
        statistic=np.inf,
        n=sample.n,
        method=method,
        alpha=a_fraction(alpha, "alpha"),
        hypothesis=hypothesis,
        basis=f"because {why}",
    )


def _hints(impossible: Mapping[Hashable, int], cells: Cells, null: Reference) -> list[str]:
    never = [label for label, count in zip(cells.labels, cells.counts, strict=True) if not count]
    if pair := look_alike(impossible, never):
        return [f"The sample has {pair[0]!r} and p has {pair[1]!r}. Are they one label?"]
    if list(map(str, impossible)) == [str(cells.k + len(null.impossible))] and 0 in never:
        return ["The labels of an array start at 0. If yours start at 1, give p as a mapping."]
    return []
