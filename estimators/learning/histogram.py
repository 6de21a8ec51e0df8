"""A distribution without its labels."""

from dataclasses import dataclass

import numpy as np

from estimators.arrays import Floats


@dataclass(frozen=True)
class Histogram:
    """``seen[i]`` labels of the sample, and ``unseen[i]`` others, have ``probabilities[i]``.

    The numbers of labels need not be whole.
    """

    probabilities: Floats
    seen: Floats
    unseen: Floats

    @classmethod
    def from_rates(cls, rates: Floats, seen: Floats, unseen: Floats) -> "Histogram":
        """Probabilities in proportion to the rates, with a total mass of 1."""
        used = (rates > 0) & (seen + unseen > 0)
        rates, seen, unseen = rates[used], seen[used], unseen[used]
        probabilities = rates / (rates @ (seen + unseen))
        # In a tiny sample, a fraction of a label can stand above 1. It keeps its mass.
        excess = np.maximum(1, probabilities)
        return cls(probabilities / excess, seen * excess, unseen * excess)

    @property
    def multiplicities(self) -> Floats:
        return self.seen + self.unseen

    @property
    def missing_mass(self) -> float:
        return min(1.0, float(self.probabilities @ self.unseen))


def chance_of_showing(probabilities: Floats, draws: float) -> Floats:
    """1 - (1 - p)^draws, to full precision for tiny p."""
    return -np.expm1(draws * np.log1p(-np.minimum(probabilities, 1 - 1e-16)))
