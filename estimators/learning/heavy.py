"""Labels seen so often that their counts nearly are their rates."""

from dataclasses import dataclass

import numpy as np

from estimators.arrays import Floats, Ints
from estimators.learning.bins import GAP


@dataclass(frozen=True)
class Heavy:
    """Each run of counts without a gap shrinks toward its mean, as James and Stein's estimate does.

    ``noise`` is the share of a run's spread that sampling alone explains.
    """

    counts: Floats
    labels: Floats
    runs: Ints
    sizes: Floats
    centres: Floats
    noise: Floats

    @classmethod
    def of(cls, counts: Floats, labels: Floats) -> "Heavy":
        steps = np.diff(np.sqrt(counts), prepend=np.sqrt(counts[:1]))
        run = np.cumsum(steps > GAP, dtype=np.int64)
        size = np.bincount(run, labels)[run].astype(float)
        centres = np.bincount(run, labels * counts)[run] / size
        spread = np.bincount(run, labels * (counts - centres) ** 2)[run]
        noise = np.clip((size - 3) * centres / np.maximum(spread, 1e-9), 0, 1)
        return cls(counts, labels, run, size, centres, noise)

    @property
    def estimates(self) -> Floats:
        """Each label's rate."""
        return self.counts - self.noise * (self.counts - self.centres)

    def spectrum(self, noise: Floats | None = None) -> Floats:
        """Rates that spread as the true ones do, which the best single estimates do not."""
        kept = np.sqrt(1 - (self.noise if noise is None else noise))
        return self.centres + kept * (self.counts - self.centres)

    def draw(self, rng: np.random.Generator) -> Floats:
        """A spectrum that is as plausible. Labels with one count share a draw."""
        doubt = rng.normal() * np.sqrt(2 / self.sizes)
        noise = np.clip(self.noise * (1 + doubt), 0, 1)
        own = rng.normal(size=len(noise)) * np.sqrt((1 - noise) / (self.counts * self.labels))
        shared = rng.normal(size=len(noise))[self.runs] * np.sqrt(
            noise / (self.centres * self.sizes)
        )
        return np.asarray(self.spectrum(noise) * np.exp(own + shared))
