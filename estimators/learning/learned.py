"""``learn``: a probability for every label of a sample."""

import heapq
from collections.abc import Hashable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

from estimators.arguments import a_sample
from estimators.learning import methods
from estimators.samples.sample import Sample
from estimators.tables import Table, Tabular
from prover import InputError

SHOWN = 20


@dataclass(frozen=True, repr=False)
class Learned(Tabular):
    """``by_count[i]`` is the probability of each label that was seen i times."""

    sample: Sample
    method: str
    loss: str
    by_count: Mapping[int, float]
    missing_mass: float

    @cached_property
    def probabilities(self) -> Mapping[Hashable, float]:
        """Label to probability, for the labels that were seen."""
        return {label: self.by_count[count] for label, count in self.sample.counts.items()}

    def table(self, top: int | None = SHOWN) -> Table:
        """The ``top`` most frequent labels; for a fingerprint, the smallest counts."""
        sample = self.sample
        rows: Sequence[tuple[object, int, float]]
        if sample.labelled:
            header, size = ("label", "count", "probability"), sample.distinct
            items = heapq.nsmallest(
                top or size, sample.counts.items(), key=lambda item: (-item[1], str(item[0]))
            )
            rows = [(str(label), count, self.by_count[count]) for label, count in items]
        else:
            header, size = ("count", "labels", "probability"), len(self.by_count)
            rows = [(i, sample.fingerprint[i], p) for i, p in self.by_count.items()][:top]
        caption = f"{describe(sample)}; method {self.method}, for the {self.loss} loss."
        notes = [
            f"{size - len(rows):,} more rows are not shown." if len(rows) < size else "",
            f"Labels that were not seen hold about {self.missing_mass:.4g} of the probability.",
            "For l1 the probabilities need not add to the rest." if self.loss == "l1" else "",
        ]
        return Table(header, rows, caption, "\n".join(filter(None, notes)))

    def __repr__(self) -> str:
        return f"<Learned by {self.method}: {describe(self.sample)}>"


def describe(sample: Sample) -> str:
    draws, labels = "draw" + "s" * (sample.n != 1), "label" + "s" * (sample.distinct != 1)
    return f"{sample.n:,} {draws} of {sample.distinct:,} distinct {labels}"


def learn(sample: Sample, method: str = "auto", loss: str = "l1") -> Learned:
    """Estimate the probability of each label that was seen, and the mass of those that weren't.

    For ``loss="l1"`` the probabilities are medians. For ``"kl"`` they are means, and add to 1
    with the missing mass. The cost depends on the fingerprint alone, not on the number of draws.

    >>> learned = learn(Sample.from_draws("abracadabra"), loss="kl")
    >>> round(sum(learned.probabilities.values()) + learned.missing_mass, 12)
    1.0
    """
    loss = loss.lower()
    if loss not in ("l1", "kl"):
        raise InputError(f"the loss must be 'l1' or 'kl', not {loss!r}")
    fit = methods.run(method, a_sample(sample))
    chosen = fit.medians if loss == "l1" else fit.means
    by_count = dict(zip(sample.fingerprint, chosen.tolist(), strict=True))
    return Learned(sample, method, loss, by_count, fit.histogram.missing_mass)
