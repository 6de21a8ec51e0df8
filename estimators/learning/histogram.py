"""A distribution without its labels."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike

from estimators.arrays import Floats


@dataclass(frozen=True)
class Histogram:
    """``seen[i]`` labels of the sample, and ``unseen[i]`` others, have ``probabilities[i]``.

    The numbers of labels need not be whole. Several histograms may be stacked, one to a row.
    If an unseen label turns up in clumps, ``clump`` is their mean number of draws.
    """

    probabilities: Floats
    seen: Floats
    unseen: Floats
    clump: float = 1.0

    @classmethod
    def from_rates(cls, rates: Floats, seen: Floats, unseen: Floats) -> "Histogram":
        """Probabilities in proportion to the rates, with a total mass of 1."""
        rates, seen, unseen = np.broadcast_arrays(rates, seen, unseen)
        used = np.atleast_2d((rates > 0) & (seen + unseen > 0)).any(axis=0)
        rates, seen, unseen = rates[..., used], seen[..., used], unseen[..., used]
        probabilities = rates / (rates * (seen + unseen)).sum(axis=-1, keepdims=True)
        # In a tiny sample, a fraction of a label can stand above 1. It keeps its mass.
        excess = np.maximum(1, probabilities)
        return cls(probabilities / excess, seen * excess, unseen * excess)

    @cached_property
    def multiplicities(self) -> Floats:
        return self.seen + self.unseen

    @property
    def missing_masses(self) -> Floats:
        return np.asarray(np.minimum(1, (self.probabilities * self.unseen).sum(axis=-1)))

    @property
    def missing_mass(self) -> float:
        return float(self.missing_masses)

    def total(self, terms: Floats) -> Floats:
        """The sum over all labels, from the term of a label with each probability."""
        return np.asarray((self.multiplicities * terms).sum(axis=-1))

    def new_labels(self, draws: float) -> Floats:
        """How many of the unseen labels so many more draws will show, on average."""
        shows = chance_of_showing(self.probabilities, draws / self.clump)
        return np.asarray((self.unseen * shows).sum(axis=-1))

    def with_unseen(self, probabilities: Floats, unseen: Floats, clump: float = 1) -> "Histogram":
        """The histogram with these unseen labels. The seen ones share the mass that is left."""
        left = max(1 - float(probabilities @ unseen), 1e-12) / (self.probabilities @ self.seen)
        joined = Histogram.from_rates(
            np.concatenate([self.probabilities * left, probabilities]),
            np.concatenate([self.seen, np.zeros(len(unseen))]),
            np.concatenate([np.zeros(len(self.seen)), unseen]),
        )
        return replace(joined, clump=clump)

    def with_dust(self, mass: float, probability: float, clump: float = 1) -> "Histogram":
        """The histogram with the missing mass ``mass``, all on labels of one tiny probability."""
        return self.with_unseen(np.array([probability]), np.array([mass / probability]), clump)

    def rows(self) -> Iterator["Histogram"]:
        """The stacked histograms, each without its empty places."""
        stack = map(np.atleast_2d, (self.probabilities, self.seen, self.unseen))
        for p, seen, unseen in zip(*stack, strict=True):
            used = seen + unseen > 0
            yield Histogram(p[used], seen[used], unseen[used])


def chance_of_showing(probabilities: Floats, draws: ArrayLike) -> Floats:
    """1 - (1 - p)^draws, to full precision for tiny p."""
    return np.asarray(-np.expm1(draws * np.log1p(-np.minimum(probabilities, 1 - 1e-16))))
