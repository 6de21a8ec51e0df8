"""``learn``: a probability for every label of a sample."""

import heapq
from collections import Counter
from collections.abc import Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from estimators.arguments import a_sample
from estimators.learning import methods
from estimators.learning.bins import fingerprint_arrays
from estimators.learning.fit import scaled
from estimators.matching import spelled_like
from estimators.samples.sample import Sample
from estimators.tables import Table, Tabular, counted
from prover import InputError

# The rows that a table has, unless more are asked for.
SHOWN = 20


@dataclass(frozen=True, repr=False)
class Learned(Tabular):
    """``by_count[i]`` is the probability of each label that was seen i times.

    With a known ``alphabet``, which gives each label its count, that includes i = 0.
    """

    sample: Sample
    method: str
    loss: str
    by_count: Mapping[int, float]
    missing_mass: float
    alphabet: Mapping[Hashable, int] | None = None
    notes: Sequence[str] = ()

    @cached_property
    def probabilities(self) -> Mapping[Hashable, float]:
        """Label to probability, for the labels that were seen or for the whole alphabet."""
        return {label: self.by_count[count] for label, count in self._counts.items()}

    @property
    def _counts(self) -> Mapping[Hashable, int]:
        return self.alphabet or self.sample.counts

    def table(self, top: int | None = SHOWN) -> Table:
        """The ``top`` most frequent labels; for a fingerprint, the smallest counts."""
        sample = self.sample
        rows: Sequence[tuple[object, int, float]]
        if sample.labelled:
            header, size = ("label", "count", "probability"), len(self._counts)
            items = heapq.nsmallest(
                top or size, self._counts.items(), key=lambda item: (-item[1], str(item[0]))
            )
            rows = [(str(label), count, self.by_count[count]) for label, count in items]
        else:
            header, size = ("count", "labels", "probability"), len(self.by_count)
            rows = [(i, sample.fingerprint[i], p) for i, p in self.by_count.items()][:top]
        caption = f"{describe(sample)}; method {self.method}, for the {self.loss} loss."
        notes = [
            f"{size - len(rows):,} more rows are not shown." if len(rows) < size else "",
            f"Labels that were not seen hold about {self.missing_mass:.4g} of the probability.",
            "For l1 the probabilities need not add to the rest."
            if self.loss == "l1" and not self.alphabet
            else "",
            *self.notes,
        ]
        return Table(header, rows, caption, "\n".join(filter(None, notes)))

    def __repr__(self) -> str:
        return f"<Learned by {self.method}: {describe(self.sample)}>"


def describe(sample: Sample) -> str:
    """The sample's size in words."""
    return f"{counted(sample.n, 'draw')} of {counted(sample.distinct, 'distinct label')}"


def learn(
    sample: Sample,
    method: str = "auto",
    loss: str = "l1",
    *,
    labels: Iterable[Hashable] | None = None,
) -> Learned:
    """Estimate the probability of each label that was seen, and the mass of those that weren't.

    For ``loss="l1"`` the probabilities are medians. For ``"kl"`` they are means, and add to 1
    with the missing mass. The cost depends on the fingerprint alone, not on the number of draws.
    If the alphabet is given as ``labels``, each of them gets a probability, and these add to 1.

    >>> learned = learn(Sample.from_draws("abracadabra"), loss="kl")
    >>> round(sum(learned.probabilities.values()) + learned.missing_mass, 12)
    1.0
    >>> round(learn(Sample.from_draws("HHH"), labels="HT").probabilities["T"], 3)
    0.125
    """
    loss = loss.lower()
    if loss not in ("l1", "kl"):
        raise InputError(f"the loss must be 'l1' or 'kl', not {loss!r}")
    counts = None if labels is None else _counts_of(a_sample(sample), labels)
    fit = methods.run(method, a_sample(sample), None if counts is None else len(counts))
    chosen, missing = fit.medians if loss == "l1" else fit.means, fit.histogram.missing_mass
    by_count = {}
    if counts is not None:
        times, absent = fingerprint_arrays(sample)[1], len(counts) - sample.distinct
        missing = max(0.0, 1 - float(fit.means @ times)) if absent else 0.0
        chosen = scaled(chosen, times, 1 - missing)
        by_count = {0: missing / absent} if absent else {}
    by_count.update(zip(sample.fingerprint, chosen.tolist(), strict=True))
    return Learned(sample, method, loss, by_count, missing, counts, fit.notes)


def _counts_of(sample: Sample, labels: Iterable[Hashable]) -> dict[Hashable, int]:
    """The count of each label of an alphabet."""
    try:
        listed = Counter(labels.tolist() if isinstance(labels, np.ndarray) else iter(labels))
    except TypeError:
        raise InputError("labels must be a list of labels, such as strings or numbers") from None
    if listed.total() > len(listed):
        ((label, times),) = listed.most_common(1)
        raise InputError(f"labels has {label!r} {times} times")
    counts = spelled_like(sample.counts, listed.keys())
    if outside := sorted(map(repr, counts.keys() - listed.keys())):
        more = f" and {len(outside) - 3:,} more" if len(outside) > 3 else ""
        raise InputError(f"the sample has {', '.join(outside[:3])}{more}, outside the given labels")
    return {label: counts.get(label, 0) for label in listed}
