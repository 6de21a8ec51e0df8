"""``identity_test`` and ``uniformity_test``."""

import heapq
from collections.abc import Hashable, Mapping
from dataclasses import replace
from functools import partial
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
from estimators.matching import look_alike
from estimators.samples.sample import Sample
from estimators.testing import tail_bound
from estimators.testing.calibration import Calibration
from estimators.testing.cells import Cells, Reference, align, reference
from estimators.testing.distances import tolerant_test
from estimators.testing.findings import Findings
from estimators.testing.majority import vote
from estimators.testing.procedures import ERROR, PROCEDURES
from estimators.testing.result import LISTED, Contributor, TestResult
from estimators.testing.statistics import CALIBRATED, Identity
from prover import InputError


class Options(TypedDict, total=False):
    """``simulations`` is for the calibrated methods; the next four for the papers' procedures.

    With a ``tolerance``, the hypothesis is that the total variation distance is at most that.
    """

    method: str
    tolerance: float
    simulations: int | None
    tv: float | None
    l1: float | None
    delta: float | None
    strict: bool
    progress: bool | None


def identity_test(
    sample: Sample, p: Any, alpha: float = 0.05, rng: Seed = None, **options: Unpack[Options]
) -> TestResult:
    """Test whether a sample was drawn from p: a mapping, Series or array, by label.

    p may hold probabilities, weights or expected counts. The default method rejects a true null
    with chance at most alpha, at every sample size. It simulates until the answer is clear: tens
    of samples if they are large, each at a cost of at most the smaller of the draws and the labels.

    >>> rolls = Sample.from_counts({1: 9, 2: 11, 3: 8, 4: 10, 5: 12, 6: 40})
    >>> result = identity_test(rolls, dict.fromkeys(range(1, 7), 1 / 6), rng=0)
    >>> result.reject, result.contributors[0].label
    (True, 6)
    """
    null, method = reference(p), _method(options)
    if tolerance := options.get("tolerance"):
        return tolerant_test(sample, null, tolerance, alpha)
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
    return _run(cells, cells, alpha, rng, hypothesis, options)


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
    method = _method(options)
    if tolerance := options.get("tolerance"):
        return tolerant_test(sample, k, tolerance, alpha)
    if sample.distinct > k:
        reason = f"{sample.distinct:,} different labels were drawn"
        return _at_once(sample, method, alpha, hypothesis, reason)
    cells = Cells.of_uniform(sample, k)
    return _run(cells, _with_labels(cells, sample), alpha, rng, hypothesis, options)


def _with_labels(cells: Cells, sample: Sample) -> Cells:
    """The cells of a uniform null, with a row of its own for each label that a report may name."""
    if not sample.labelled:
        return cells
    counts = list(sample.fingerprint)
    extreme = {*counts[:LISTED], *counts[-LISTED:]}
    found: dict[int, list[Hashable]] = {count: [] for count in extreme}
    for label, count in sample.counts.items():
        if count in extreme:
            found[count].append(label)
    named = [(x, c) for c in sorted(found) for x in heapq.nsmallest(LISTED, found[c], key=repr)]
    labels, own = zip(*named, strict=True)
    left = cells.times - [own.count(count) for count in cells.counts.tolist()]
    return replace(
        cells,
        p=np.full(len(own) + len(left), cells.p[0]),
        counts=np.append(own, cells.counts),
        times=np.append(np.ones(len(own)), left),
        labels=labels,
    )


def _method(options: Options) -> str:
    """The method's name in its usual spelling. Raises InputError if the options don't suit it."""
    if unknown := options.keys() - Options.__optional_keys__:
        raise TypeError(f"unexpected keyword argument {min(unknown)!r}")
    method = options.get("method", "auto").lower().replace("_", "-")
    if method not in CALIBRATED | PROCEDURES:
        names = ", ".join([*CALIBRATED, *PROCEDURES])
        raise InputError(f"there is no method {method!r}; expected one of {names}")
    if method in CALIBRATED and any(options.get(x) is not None for x in ("tv", "l1", "delta")):
        raise InputError(f"method {method} takes a level alpha, and no distance or delta")
    if options.get("tolerance") and (method != "auto" or options.get("simulations") is not None):
        raise InputError("a test with a tolerance takes no other method and no simulations")
    return method


def _run(
    cells: Cells, named: Cells, alpha: float, seed: Seed, hypothesis: str, options: Options
) -> TestResult:
    """Runs the test. ``named`` is ``cells`` in the form that the report reads labels from."""
    method, alpha, rng = _method(options), a_fraction(alpha, "alpha"), a_generator(seed)
    p, sizes, observed = cells.by_class()
    null = CALIBRATED.get(method, Identity)(p, sizes, cells.n)
    findings = Findings(null, named.by_class()[2], named.labels)
    if method in CALIBRATED:
        calibration = Calibration(alpha, rng, options.get("simulations"), options.get("progress"))
        bound = partial(tail_bound.identity_pvalue, null, observed) if method == "auto" else None
        score, statistic = null.scores(observed)[0], float(null.statistic(observed)[0])
        pvalue, basis = calibration.pvalue(score, null.simulate, null.work, bound)
        notes, contributors = findings.report(alpha, method == "auto" and pvalue <= alpha)
        return TestResult.at_level(
            alpha,
            pvalue,
            basis,
            statistic=statistic,
            n=cells.n,
            method=method,
            hypothesis=hypothesis,
            statistics={null.name: statistic},
            contributors=contributors,
            notes=notes,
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
        contributors=findings.contributors(),
        notes=outcome.notes,
    )


def _at_once(sample: Sample, method: str, alpha: float, hypothesis: str, why: str) -> TestResult:
    """A rejection with the p-value 0, for a sample that the hypothesis rules out."""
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
    """Notes on likely slips behind labels that p rules out: a misspelling, or counting from 1."""
    never = [label for label, count in zip(cells.labels, cells.counts, strict=True) if not count]
    if pair := look_alike(impossible, never):
        return [f"The sample has {pair[0]!r} and p has {pair[1]!r}. Are they one label?"]
    if list(map(str, impossible)) == [str(cells.k + len(null.impossible))] and 0 in never:
        return ["The labels of an array start at 0. If yours start at 1, give p as a mapping."]
    return []
