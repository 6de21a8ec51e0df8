"""The null of many samples: a table of labels by samples, drawn again with the same margins."""

import math
from functools import cached_property

import numpy as np
from scipy import special

from estimators.arrays import Floats, Ints
from estimators.binomial import LEAST_PVALUE, divergence, log_chance_of_mean
from estimators.testing import tail_bound
from estimators.testing.dealing import Deal, spread_surprise
from estimators.testing.evidence import Sign, binomial_surprise, combined
from estimators.testing.shuffling import subsample
from estimators.testing.simulation import Batch
from estimators.testing.statistics import DUE

# What one call to numpy costs, in counts.
_CALL = 300
# The bound looks at so many samples, each against the rest. Leaving out the others keeps it valid.
_SUSPECTS = 3


class Contingency:
    """Label i has ``totals[i]`` draws in all, and sample j has ``sizes[j]``.

    The class of a batch's entry is its cell, i * len(sizes) + j. A dense table lists every
    cell, and a sparse one those that have draws or were due to.
    """

    def __init__(self, totals: Ints, sizes: Ints) -> None:
        self.totals, self.sizes, self._pooled = totals, sizes, int(sizes.sum())
        self.shares = sizes / self._pooled
        self._cells = len(totals) * len(sizes)
        by_cells = 2 * self._cells + _CALL * min(len(totals), len(sizes))
        self.work = min(by_cells, 3 * self._pooled + _CALL)
        self._dense = self.work == by_cells

    def observed(self, cells: Ints, counts: Ints) -> Batch:
        """The table with these counts in these cells."""
        if self._dense:
            return Batch(np.bincount(cells, counts, self._cells)[None].astype(float))
        listed, places = np.unique(np.append(cells, self._due), return_inverse=True)
        found = np.bincount(places[: len(cells)], counts, len(listed))
        return Batch(found[None].astype(float), listed)

    @cached_property
    def _due(self) -> Ints:
        """The cells that expect so many draws that it is news if they have none."""
        order = np.argsort(-self.totals, kind="stable")
        heavy = np.searchsorted(-self.totals[order], -DUE / self.shares, side="right")
        return np.concatenate([order[:end] * len(heavy) + j for j, end in enumerate(heavy)])

    def simulate(self, samples: int, rng: np.random.Generator) -> Floats:
        """The scores of so many tables that are drawn under the null."""
        if self._dense:
            full = [self._by_margins(rng).ravel() for _ in range(samples)]
            return self.scores(Batch(np.array(full, dtype=float)))
        rows = np.repeat(np.arange(len(self.totals)) * len(self.sizes), self.totals)
        columns = np.repeat(np.arange(len(self.sizes)), self.sizes)
        tables = []
        for _ in range(samples):
            drawn = np.append(rows + rng.permutation(columns), self._due)
            cells, counts = np.unique(drawn, return_counts=True)
            counts[np.searchsorted(cells, self._due)] -= 1
            tables.append((cells, counts, np.ones(len(cells))))
        return self.scores(Batch.stacked(tables))

    def _by_margins(self, rng: np.random.Generator) -> Ints:
        """A random table with the margins, drawn line by line along its shorter side."""
        few, left = sorted((self.totals, self.sizes), key=len)
        lines = []
        for size in few[:-1].tolist():
            lines.append(subsample(left, size, rng)[0])
            left = left - lines[-1]
        table = np.array([*lines, left])
        return table if few is self.totals else table.T

    def scores(self, batch: Batch) -> Floats:
        return combined(self.surprises(batch))

    def surprises(self, batch: Batch) -> dict[Sign, Floats]:
        """For each sign, about -log of each table's p-value."""
        shares, totals, own = self.shares, self.totals.astype(float), self.by_sample(batch)
        cubed = float(shares**2 @ (1 / shares - 1) ** 3 - (1 - shares @ shares))
        spread = spread_surprise(
            own @ (1 - shares), totals, np.ones_like(totals), cubed, len(shares)
        )
        return {
            Sign.SPREAD: spread,
            Sign.LABEL: self.worst_cell(batch)[0],
            Sign.SAMPLE: np.maximum(0, self.apart(own).max(axis=1) - np.log(len(shares))),
        }

    def by_sample(self, batch: Batch) -> Floats:
        """For each table and sample, the unbiased statistic of that sample against the rest."""
        labels, columns = np.divmod(batch.whose, len(self.sizes))
        x, totals, shares = batch.counts, self.totals[labels], self.shares
        # A cell's term, less that of an empty cell.
        terms = x * (x - 1 - 2 * shares[columns] * (totals - 1)) / totals
        places = columns + len(shares) * np.arange(len(x))[:, None]
        sums = np.bincount(places.ravel(), terms.ravel(), len(x) * len(shares)).reshape(len(x), -1)
        return np.asarray(
            (sums / shares + shares * (self._pooled - len(self.totals))) / (1 - shares)
        )

    def apart(self, by_sample: Floats) -> Floats:
        """About -log p for each sample against the rest."""
        totals, shares = self.totals.astype(float), self.shares
        lopsided = (1 - 2 * shares) ** 2 / (shares * (1 - shares))
        return spread_surprise(by_sample, totals, np.ones_like(totals), lopsided)

    def divergences(self, batch: Batch) -> Floats:
        """How far each entry is from its mean."""
        labels, columns = np.divmod(batch.whose, len(self.sizes))
        found = divergence(batch.counts, self.totals[labels], self.shares[columns])
        return np.where(batch.times, found, 0)

    def worst_cell(self, batch: Batch) -> tuple[Floats, Ints]:
        """The surprise of the cell that is furthest out, given how many there are, and the cell."""
        at = np.arange(len(batch.counts)), np.argmax(self.divergences(batch), axis=1)
        cells = np.broadcast_to(batch.whose, batch.counts.shape)[at]
        labels, columns = np.divmod(cells, len(self.sizes))
        surprise = binomial_surprise(batch.counts[at], self.totals[labels], self.shares[columns])
        return np.maximum(0, surprise - math.log(self._cells)), cells

    def bound(self, observed: Batch) -> float:
        """A proven p-value. Half the level is for the whole table, and half for single samples."""
        labels, columns = np.divmod(observed.whose, len(self.sizes))
        suspects = np.argsort(-self.apart(self.by_sample(observed))[0])[:_SUSPECTS]
        least = 1.0
        for column in {*suspects, self.worst_cell(observed)[1][0] % len(self.sizes)}:
            own = columns == column
            counts = np.bincount(labels[own], observed.counts[0, own], len(self.totals))
            counts = min(counts, self.totals - counts, key=np.sum).astype(np.int64)
            null = Deal(self.totals, int(counts.sum()))
            least = min(least, tail_bound.closeness_pvalue(null, null.observed(counts)))
        whole = math.exp(min(0, -self._log_e_value(observed.counts[0], self.shares[columns])))
        return max(LEAST_PVALUE, min(1, 2 * whole, 2 * len(self.sizes) * least))

    def _log_e_value(self, counts: Floats, shares: Floats) -> float:
        """The log likelihood ratio for labels with shares of their own, from a Dirichlet."""
        logs = []
        for weight in 4.0 ** np.arange(-1, math.log(self.totals.max(), 4) + 4):
            cells = special.gammaln(weight * shares + counts) - special.gammaln(weight * shares)
            rows = special.gammaln(weight + self.totals) - special.gammaln(weight)
            rounding = 1e-13 * (self._pooled + weight * len(counts))
            logs.append(cells.sum() - counts @ np.log(shares) - rows.sum() - rounding)
        # The chance that independent draws give the samples their sizes, one sample at a time.
        rest = self._pooled - np.cumsum(self.sizes)
        sizes = sum(map(log_chance_of_mean, self.sizes[:-1].tolist(), rest[:-1].tolist()))
        return float(special.logsumexp(logs) - math.log(len(logs)) + sizes)
