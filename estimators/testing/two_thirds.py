"""Algorithm 1.4 of the chapter: its statistic, its cut of the cells, and its two thresholds."""

import math
from dataclasses import dataclass
from functools import cache
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from estimators.arrays import Floats
from estimators.testing.simulation import Batch, summed

# `analyze identity` checks this text, and the test computes from it.
STATISTIC = "((X - m*p)^2 - X) / p^(2/3)"
# It derives these too. That takes seconds, so they stand here, and a test holds them to it.
_TAIL_CONSTANT, _NORM_CONSTANT = 134, 826
# A Poisson sample is taken from a fixed one that is larger by so many standard deviations.
SPARE_DEVIATIONS = 10


@cache
def _cell_statistic() -> Any:
    """STATISTIC as a numpy function of X, m and p."""
    import sympy

    from prover import to_sympy

    return sympy.lambdify(sympy.symbols("X m p", positive=True), to_sympy(STATISTIC), "numpy")


@dataclass(frozen=True)
class Cut:
    """Indices of the medium and the small cells. The largest cell is in neither."""

    medium: NDArray[np.intp]
    small: NDArray[np.intp]


def cut(p: Floats, mass: float) -> Cut:
    """The cut of p whose small cells are the lightest that together hold at most ``mass``."""
    order = np.argsort(-p, kind="stable")
    # Without the allowance, rounding would decide cuts that are exact on paper.
    small = int(np.searchsorted(np.cumsum(p[order][::-1]), mass * (1 + 1e-9), side="right"))
    end = max(1, len(p) - small)
    return Cut(order[1:end], order[end:])


def trimmed_norm(p: ArrayLike, mass: float) -> float:
    """The 2/3-norm of p without its largest cell and without the lightest ``mass``."""
    probabilities = np.asarray(p, dtype=float)
    return float(np.sum(probabilities[cut(probabilities, mass).medium] ** (2 / 3)) ** 1.5)


def sample_size(p: Floats, l1: float) -> int:
    """The draws with which the algorithm is proved to err with chance at most 1/3."""
    return with_spare_draws(mean_sample_size(p, l1, _TAIL_CONSTANT, _NORM_CONSTANT))


def mean_sample_size(p: ArrayLike, l1: float, tail_constant: int, norm_constant: int) -> int:
    """The mean of the Poisson sample that an analysis with these two constants asks for."""
    return math.ceil(max(tail_constant / l1, norm_constant * trimmed_norm(p, l1 / 16) / l1**2))


def with_spare_draws(mean: int) -> int:
    """The fixed number of draws from which a Poisson sample with this mean can be taken."""
    return math.ceil(mean + SPARE_DEVIATIONS * math.sqrt(mean))


def poisson_mean(draws: int) -> float:
    """The largest mean of a Poisson sample that can be taken from so many draws."""
    return (math.sqrt(SPARE_DEVIATIONS**2 + 4 * draws) - SPARE_DEVIATIONS) ** 2 / 4


def run(batch: Batch, p: Floats, l1: float, m: float) -> tuple[Floats, Floats]:
    """The statistic of each sample, and whether it is rejected, at the (mean) sample size m."""
    cells = cut(p, l1 / 8)
    medium, small = np.zeros((2, len(p)))
    medium[cells.medium] = small[cells.small] = 1
    term = _cell_statistic()
    statistic = summed(lambda counts, i: medium[i] * term(counts, m, p[i]), np.ones(len(p)))(batch)
    tail = summed(lambda counts, i: small[i] * counts, np.ones(len(p)))(batch)
    threshold = 4 * m * np.sqrt(medium @ p ** (2 / 3))
    return statistic, np.asarray((statistic > threshold) | (tail > 3 / 16 * l1 * m))
