"""A sample laid beside the distribution that it is tested against."""

import math
from collections.abc import Hashable, Iterable, Iterator, Mapping, Sequence, ValuesView
from dataclasses import dataclass
from typing import Any

import numpy as np

from estimators.arrays import Floats, Ints
from estimators.samples.sample import Sample
from prover import InputError

# Probabilities that were rounded for print add to 1 within this.
_ROUNDING = 0.02 + 1e-9


@dataclass(frozen=True)
class Reference:
    """Positive probabilities, downward. The order does not depend on how they were given."""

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
        return cls(p, counts, np.ones(len(p)), labels, int(counts.sum()), len(p))

    @classmethod
    def of_uniform(cls, sample: Sample, k: int) -> "Cells":
        """From the fingerprint alone, so that k may be 2^64."""
        rows = {0: k - sample.distinct, **sample.fingerprint}
        times = np.array([float(number) for number in rows.values() if number])
        counts = np.array([count for count, number in rows.items() if number])
        return cls(np.full(len(times), 1 / k), counts, times, (), sample.n, k)

    @property
    def uniform(self) -> bool:
        return bool(self.p[0] == self.p[-1])

    def one_by_one(self) -> "Cells":
        times = self.times.astype(np.int64)
        return Cells.of(np.repeat(self.p, times), np.repeat(self.counts, times), self.labels)


def reference(p: Any) -> Reference:
    """From a mapping, a Series or an array of probabilities, weights or expected counts."""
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
    counts = dict(spelled_like(sample.counts, [*null.labels, *null.impossible]))
    drawn = np.array([counts.pop(label, 0) for label in null.labels], dtype=np.int64)
    return Cells.of(null.p, drawn, null.labels), counts


def spelled_like(counts: Mapping[Any, int], others: Iterable[Hashable]) -> Mapping[Any, int]:
    """Labels from a file are text, so there "3" stands for the other side's 3."""
    known = set(others)
    if not known.isdisjoint(counts):
        return counts
    by_text = {str(label): label for label in known}
    if len(by_text) == len(known) and any(str(label) in by_text for label in counts):
        renamed = {by_text.get(str(label), label): count for label, count in counts.items()}
        if len(renamed) == len(counts):
            return renamed
    if pair := look_alike(counts, known):
        raise InputError(
            f"the two sides have no label in common, but one has {pair[0]!r} and the other "
            f"{pair[1]!r}: spell them alike"
        )
    return counts


def look_alike(ours: Iterable[Hashable], theirs: Iterable[Hashable]) -> tuple[Any, Any] | None:
    """Two labels that differ only in case, spaces or the way a number is written."""
    loose = {_loosely(label): label for label in theirs}
    return next(((x, loose[key]) for x in ours if (key := _loosely(x)) in loose), None)


def _loosely(label: Hashable) -> Hashable:
    text = str(label).strip().casefold()
    return text.removesuffix(".0").lstrip("0")
