"""Labels seen so often that their counts nearly are their rates.

On the scale 2 sqrt(count), a count is its rate plus standard normal noise. Tweedie's formula
shrinks it by the slope of the log density of all counts, which is taken from a normal curve fitted
to its neighbours (Hjort and Jones, 1996). For one normal cluster that is James and Stein's rule.
"""

import numpy as np

from estimators.arrays import Floats, Ints
from estimators.learning.bins import GAP

# Neighbours are weighted by a normal curve of a width between these: narrower if there are many.
_WIDTHS = (1.5, 4.0)
# The width in a run of 100 labels. For the slope of a density it best falls as their 7th root.
_WIDTH_OF_100 = 3.5
# They are pooled in cells of an eighth of that width, and count up to five widths away.
_CELLS, _REACH = 8, 5
# Labels per unit of noise that belong to no cluster. Where a cluster expects fewer, they win.
_APART = 0.2
# Counts at a time, which keeps the table of their neighbours small.
_CHUNK = 2000


class Heavy:
    """The labels with counts above ``limit``. ``labels[i]`` labels were seen ``counts[i]`` times.

    Lighter counts serve only as neighbours.
    """

    def __init__(self, counts: Floats, labels: Floats, limit: int) -> None:
        heavy = counts > limit
        self.counts, self.labels = counts[heavy], labels[heavy]
        roots = 2 * np.sqrt(counts)
        # A run is a stretch of counts without a gap.
        runs = np.cumsum(np.diff(roots, prepend=roots[:1]) > 2 * GAP, dtype=np.int64)
        crowds = np.bincount(runs, labels)[runs]
        widths = np.clip(_WIDTH_OF_100 * (crowds / 100) ** (-1 / 7), *_WIDTHS)
        weight, offset, square = _neighbours(roots, labels, runs, widths, heavy)
        variance = np.maximum(square / weight - (offset / weight) ** 2, 1e-6)
        # As in James and Stein's rule, three labels are too few to shrink.
        trust = np.maximum(0, 1 - 3 / weight)
        # The share of the neighbours' spread that is noise.
        noise = trust * (1 / variance - 1 / widths[heavy] ** 2)
        self._noise = np.minimum(1, noise)
        # Tweedie's shift of each root, and the chance that its label belongs to no cluster.
        self._shift = trust / np.maximum(1, noise) * offset / weight / variance
        self._apart = _chance_apart(weight - 1, offset, square, widths[heavy])

        begins = np.diff(runs[heavy], prepend=-1) > 0
        self._starts, self._runs = np.flatnonzero(begins), np.cumsum(begins) - 1
        # A cluster is a run's labels that are not apart. A run that is partly light has none.
        whole = runs[heavy] > runs[~heavy].max(initial=-1)
        self._members = self.labels * (whole & (self._apart < 0.5))
        # For each count, its cluster's labels, their mean count and their sum of squares.
        self._sizes = np.maximum(1, self._summed(np.ones(len(self.counts))))
        self._centres, spread = self._moments(self.counts)
        # The share of its cluster's spread that is noise. From 1 up, the cluster has one rate.
        self._explained = np.maximum(0, self._sizes - 3) * self._centres / spread
        self._spread = spread

    @property
    def estimates(self) -> Floats:
        """The best single estimate of the rate of a label with each count."""
        # Where noise explains most of a cluster's spread, one line beats the local curves.
        share = np.minimum(1, self._explained)
        local, line = self._moved(self._shift), self.counts + share * (self._centres - self.counts)
        shrunk = local + share * (line - local)
        return self._restored(shrunk)

    def spectrum(self) -> Floats:
        """Rates that spread as the true ones do, which the best single estimates do not."""
        return self._restored(self._deconvolved(self._explained))

    def draw(self, samples: int, rng: np.random.Generator) -> Floats:
        """Spectra that are as plausible, one to a row. Labels with one count share a draw."""
        shape = samples, len(self.counts)
        doubt = rng.normal(size=(samples, 1)) * np.sqrt(2 / self._sizes)
        explained = np.maximum(0, self._explained * (1 + doubt))
        # One stray label can't stand for many with its count.
        apart = (rng.random(shape) < self._apart) & (self.labels * self._apart < 1 + self._apart)
        noise = np.where(apart, 0, np.clip(explained, 0, 1))
        own = rng.normal(size=shape) * np.sqrt((1 - noise) / (self.counts * self.labels))
        masses = np.maximum(1, self._centres * self._sizes)
        shared = rng.normal(size=shape)[:, self._runs] * np.sqrt(noise / masses)
        rates = np.where(apart, self.counts, self._deconvolved(explained))
        return np.asarray(rates * np.exp(own + shared))

    def _restored(self, shrunk: Floats) -> Floats:
        """The shrunk rates, moved back toward their counts as far as the labels may be apart."""
        return np.asarray(shrunk + np.clip(4 * self._apart - 1.5, 0, 1) * (self.counts - shrunk))

    def _deconvolved(self, explained: Floats) -> Floats:
        """Rates that keep each cluster's mass, but not the ``explained`` share of its spread."""
        moved = self._moved(self._shift / (1 + np.sqrt(1 - self._noise)))
        centres, spread = self._moments(moved)
        stretch = np.sqrt(np.maximum(0, 1 - explained) * self._spread / spread)
        matched = np.maximum(self._centres + stretch * (moved - centres), self.counts / 2)
        return np.where(self._sizes > 1, matched, moved)

    def _moved(self, shift: Floats) -> Floats:
        """The rates that the counts give when 2 sqrt(count) is moved by the ``shift``."""
        # Noise adds a quarter to the mean of a squared root.
        return np.asarray((np.sqrt(self.counts) + shift / 2) ** 2 + (shift != 0) / 4)

    def _moments(self, rates: Floats) -> tuple[Floats, Floats]:
        """The mean rate in each label's cluster, and the sum of squares around it."""
        centres = self._summed(rates) / self._sizes
        return centres, np.maximum(self._summed((rates - centres) ** 2), 1e-9)

    def _summed(self, values: Floats) -> Floats:
        """For each count, the sum of the values over the labels of its cluster."""
        return np.asarray(np.add.reduceat(self._members * values, self._starts)[self._runs])


def _neighbours(
    roots: Floats, labels: Floats, runs: Ints, widths: Floats, wanted: np.ndarray
) -> tuple[Floats, Floats, Floats]:
    """For each wanted count, the weighted sums of 1, d and d^2 over its run, at distances d."""
    places = np.floor(roots * _CELLS / widths)
    begins = (np.diff(places, prepend=-1) != 0) | (np.diff(runs, prepend=-1) != 0)
    cells = np.cumsum(begins) - 1
    sizes = np.bincount(cells, labels)
    centres = np.bincount(cells, labels * roots) / sizes
    owners, steps = runs[begins], np.arange(-_CELLS * _REACH, _CELLS * _REACH + 1)

    def sums(chosen: Ints) -> Floats:
        near = cells[chosen, None] + steps
        inside = (near >= 0) & (near < len(sizes))
        near = np.where(inside, near, 0)
        inside &= owners[near] == runs[chosen, None]
        distances = centres[near] - roots[chosen, None]
        weights = inside * sizes[near] * np.exp(-((distances / widths[chosen, None]) ** 2) / 2)
        return np.array([(weights * distances**power).sum(axis=1) for power in range(3)])

    chunks = np.array_split(np.flatnonzero(wanted), 1 + len(roots) // _CHUNK)
    weight, offset, square = np.hstack([sums(chunk) for chunk in chunks])
    return weight, offset, square


def _chance_apart(weight: Floats, offset: Floats, square: Floats, width: Floats) -> Floats:
    """The chance that a label is in no cluster, by the density that its neighbours predict."""
    weight = np.maximum(weight, 1e-9)
    mean = offset / weight
    # No cluster is narrower than the noise.
    variance = np.maximum(square / weight - mean**2, width**2 / (1 + width**2))
    density = weight * np.exp(-(mean**2) / (2 * variance)) / np.sqrt(2 * np.pi * variance)
    return np.asarray(_APART / (_APART + density))
