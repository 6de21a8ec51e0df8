"""A sample laid beside the distribution that it is tested against."""

import math
from collections.abc import Hashable, Iterator, Sequence, ValuesView
from dataclasses import dataclass
from itertools import repeat
from typing import Any

import numpy as np

from estimators.arguments import a_sample_to_test
from estimators.arrays import Floats, Ints
from estimators.matching import spelled_like
from estimators.samples.sample import Sample
from estimators.testing.simulation import Batch
from prover import InputError

# Probabilities that were rounded for print add to 1 within this.
_ROUNDING = 0.02 + 1e-9


@dataclass(frozen=True)
class Reference:
    """A distribution to test against: positive probabilities ``p``, descending, and their labels.

    The order does not depend on how they were given. The ``impossible`` labels have the weight 0.
    """

    p: Floats
    labels: Sequence[Hashable]
    impossible: Sequence[Hashable]


@dataclass(frozen=True)
class Cells:
    """``times[i]`` cells have the probability ``p[i]`` and were drawn ``counts[i]`` times each.

    The probabilities descend. ``labels`` is empty unless each row is one cell.
    """

    p: Floats
    counts: Ints
    times: Floats
    labels: Sequence[Hashable]
    n: int
    k: int

    @classmethod
    def of(cls, p: Floats, counts: Ints, labels: Sequence[Hashable] = ()) -> "Cells":
        """One row for each cell."""
        return cls(p, counts, np.ones(len(p)), labels, int(counts.sum()), len(p))

    @classmethod
    def of_uniform(cls, sample: Sample, k: int) -> "Cells":
        """The cells of a uniform null, from the fingerprint alone, so that k may be 2^64."""
        rows = {0: k - sample.distinct, **sample.fingerprint}
        times = np.array([float(number) for number in rows.values() if number])
        counts = np.array([count for count, number in rows.items() if number])
        return cls(np.full(len(times), 1 / k), counts, times, (), sample.n, k)

    @property
    def uniform(self) -> bool:
        return bool(self.p[0] == self.p[-1])

    def by_class(self) -> tuple[Floats, Floats, Batch]:
        """The distinct probabilities, how many cells have each, and the sample in those classes."""
        begins = np.diff(self.p, prepend=np.inf) != 0
        classes = np.cumsum(begins) - 1
        observed = Batch(self.counts[None].astype(float), classes, self.times)
        return self.p[begins], np.bincount(classes, self.times).astype(float), observed

    def one_by_one(self) -> "Cells":
        """The same cells, with one row for each."""
        times = self.times.astype(np.int64)
        return Cells.of(np.repeat(self.p, times), np.repeat(self.counts, times), self.labels)


def reference(p: Any) -> Reference:
    """The reference for a mapping, Series or array of probabilities, weights or expected counts."""
    if isinstance(p, Reference):
        return p
    if isinstance(p, Sample):
        raise InputError(
            "p is a sample, and has noise of its own: taking it for the truth raises false "
            "alarms, so compare two samples with closeness_test"
        )
    labels: Sequence[Hashable] | None = None
    if hasattr(p, "items"):
        pairs = sorted(p.items(), key=lambda pair: repr(pair[0]))
        labels, p = [label for label, _ in pairs], [weight for _, weight in pairs]
        if len(set(labels)) < len(labels):
            raise InputError("p has a label twice")
    elif hasattr(p, "pmf"):
        raise InputError(
            "p must list its labels: for a SciPy distribution give {x: p.pmf(x) for x in labels}, "
            "and pool an endless tail into one label"
        )
    elif isinstance(p, Iterator | ValuesView):
        p = list(p)
    try:
        weights = np.asarray(p, dtype=float)
    except (TypeError, ValueError, OverflowError):
        weights = np.zeros((0, 0))
    if weights.ndim != 1 or not len(weights):
        raise InputError("p must be a mapping, Series or list of numbers, one for each label")
    names = np.arange(len(weights)) if labels is None else np.fromiter(labels, object)
    bad = np.flatnonzero(~(np.isfinite(weights) & (weights >= 0)))
    if len(bad):
        raise InputError(f"p gives {names[bad].tolist()[0]!r} the weight {weights[bad[0]]}")
    if not weights.any():
        raise InputError("every weight in p is 0")
    if weights.max() < 1 and abs(weights.sum() - 1) > _ROUNDING and weights.sum() < 1.5:
        raise InputError(
            f"the probabilities add to {weights.sum():.6g}. If no label is missing or wrong, "
            "divide them by that (--normalise)"
        )
    order = np.argsort(-weights, kind="stable")
    scaled = weights[order] / weights.max()
    size = np.count_nonzero(scaled > 1e-300)
    ordered = names[order].tolist()
    return Reference(scaled[:size] / math.fsum(scaled), ordered[:size], ordered[size:])


def align(sample: Sample, null: Reference) -> tuple[Cells, dict[Hashable, int]]:
    """The cells, and the counts of the labels that have no probability."""
    if not a_sample_to_test(sample).labelled:
        raise InputError("a fingerprint has no labels to look up in p; it can test uniformity")
    counts = {**spelled_like(sample.counts, {*null.labels, *null.impossible})}
    drawn = np.fromiter(map(counts.pop, null.labels, repeat(0)), np.int64, len(null.labels))
    return Cells.of(null.p, drawn, null.labels), counts


def side_by_side(sample: Sample, other: Sample) -> tuple[list[Hashable], Ints, Ints]:
    """The labels of either sample, and the counts that each sample has of them."""
    if not (a_sample_to_test(sample).labelled and a_sample_to_test(other, "other").labelled):
        raise InputError("a fingerprint has no labels to compare")
    ours = sample.counts
    theirs = {**spelled_like(other.counts, ours.keys())}
    shared = np.fromiter(map(theirs.pop, ours, repeat(0)), np.int64, len(ours))
    first = np.pad(np.fromiter(ours.values(), np.int64), (0, len(theirs)))
    return [*ours, *theirs], first, np.append(shared, np.fromiter(theirs.values(), np.int64))
