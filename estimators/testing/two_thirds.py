"""Algorithm 1.4 of the chapter: its statistic, its cut of the cells, and its two thresholds."""

from dataclasses import dataclass
from functools import cache
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

# `analyze identity` checks this text, and the test computes from it.
STATISTIC = "((X - m*p)^2 - X) / p^(2/3)"

Floats = NDArray[np.float64]


@cache
def _cell_statistic() -> Any:
    import sympy

    from prover import to_sympy

    return sympy.lambdify(sympy.symbols("X m p", positive=True), to_sympy(STATISTIC), "numpy")


@dataclass(frozen=True)
class Cut:
    """Indices of the medium and the small cells. The largest cell is in neither."""

    medium: NDArray[np.intp]
    small: NDArray[np.intp]


def cut(p: Floats, mass: float) -> Cut:
    """The small cells are the lightest ones that together hold at most ``mass``."""
    order = np.argsort(-p, kind="stable")
    # Without the allowance, rounding would decide cuts that are exact on paper.
    small = int(np.searchsorted(np.cumsum(p[order][::-1]), mass * (1 + 1e-9), side="right"))
    end = max(1, len(p) - small)
    return Cut(order[1:end], order[end:])


def trimmed_norm(p: ArrayLike, mass: float) -> float:
    """The 2/3-norm of p without its largest cell and without the lightest ``mass``."""
    probabilities = np.asarray(p, dtype=float)
    return float(np.sum(probabilities[cut(probabilities, mass).medium] ** (2 / 3)) ** 1.5)


def rejects(counts: NDArray[np.int64], p: Floats, l1: float, m: float) -> NDArray[np.bool_]:
    """The algorithm's answer for each row of counts, at the (mean) sample size m."""
    cells = cut(p, l1 / 8)
    statistic = _cell_statistic()(counts[..., cells.medium].astype(float), m, p[cells.medium])
    threshold = 4 * m * np.sqrt(np.sum(p[cells.medium] ** (2 / 3)))
    heavy_tail = counts[..., cells.small].sum(axis=-1) > 3 / 16 * l1 * m
    return np.asarray((statistic.sum(axis=-1) > threshold) | heavy_tail)
