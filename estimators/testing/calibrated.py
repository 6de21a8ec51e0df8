"""The identity tests that hold their level at every sample size."""

from dataclasses import dataclass

import numpy as np

from estimators.arrays import Floats
from estimators.progress import tracked
from estimators.testing import tail_bound
from estimators.testing.calibration import BY_BOUND, refine, simulations_for
from estimators.testing.cells import Cells
from estimators.testing.simulation import Batch, Ranking, batches, uniform_collisions
from estimators.testing.statistics import CALIBRATED, bands, squared_error
from prover import InputError


@dataclass(frozen=True)
class Calibrated:
    pvalue: float
    basis: str
    statistics: dict[str, float]
    notes: list[str]


class Null:
    """A method's statistics for n draws from p."""

    def __init__(self, method: str, p: Floats, n: int) -> None:
        self._p, self._n = p, n
        self._statistics = [make(p, n) for make in CALIBRATED[method].values()]

    def values(self, batch: Batch) -> Floats:
        return np.array([statistic(batch) for statistic in self._statistics])

    def simulate(self, samples: int, rng: np.random.Generator, progress: bool = False) -> Floats:
        drawn = batches(self._p, self._n, samples, rng, progress)
        return np.hstack([self.values(batch) for batch in drawn])


def calibrate(
    cells: Cells,
    method: str,
    alpha: float,
    simulations: int | None,
    rng: np.random.Generator,
    progress: bool,
) -> Calibrated:
    n, k, names = cells.n, cells.k, CALIBRATED[method]
    sparse_uniform = cells.uniform and 4 * n < k
    samples = simulations_for(alpha, 1 + n * n / k if sparse_uniform else min(n, k), simulations)
    if method == "pearson" and not samples:
        raise InputError("Pearson's test has no tail bound, and this is too much to simulate")

    counts, notes = cells.counts.astype(float), list[str]()
    if cells.uniform:
        # Here both methods order samples as their collisions do.
        errors = cells.times @ squared_error(counts, cells.p, n)
        chi_squared = cells.times @ (counts - n / k) ** 2 * k / n
        observed = np.array([errors * k ** (2 / 3), 0] if method == "auto" else [chi_squared])
    else:
        null = Null(method, cells.p, n)
        observed = null.values(Batch(counts[None]))[:, 0]
    statistics = dict(zip(names, observed.tolist(), strict=True))
    if not samples:
        return Calibrated(tail_bound.identity_pvalue(cells), BY_BOUND, statistics, notes)

    if sparse_uniform:
        rounds = tracked(range(samples), "simulating", progress)
        simulated = np.array([uniform_collisions(k, n, rng) for _ in rounds])
        seen = cells.times @ (counts * (counts - 1) / 2)
        pvalue = Ranking([simulated]).pvalue(np.array([seen]))
    else:
        if cells.uniform:
            null = Null(method, np.full(k, 1 / k), n)
        ranking = Ranking(list(null.simulate(samples, rng, progress)))
        pvalue = ranking.pvalue(observed)
        if method == "auto" and ranking.separate_pvalues(observed)[1] <= alpha:
            notes.append(_worst_band(cells))
    bound = tail_bound.identity_pvalue if method == "auto" else lambda _: 1.0
    return Calibrated(*refine(pvalue, samples, lambda: bound(cells)), statistics, notes)


def _worst_band(cells: Cells) -> str:
    groups = bands(cells.p)
    seen, expected = np.bincount(groups, cells.counts), cells.n * np.bincount(groups, cells.p)
    band = np.argmax(abs(np.sqrt(seen) - np.sqrt(expected)))
    p = cells.p[groups == band]
    low, high = f"{p[-1]:.3g}", f"{p[0]:.3g}"
    span = f"probability {high}" if low == high else f"probabilities from {low} to {high}"
    which = f"The {len(p):,} labels with {span} have"
    which = which if len(p) > 1 else f"The label with {span} has"
    return f"{which} {seen[band]:,.0f} draws, against {expected[band]:,.1f} expected."
