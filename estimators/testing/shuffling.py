"""Drawing from a sample without replacement."""

import numpy as np

from estimators.arrays import Ints

# numpy's own sampler stops here.
_NUMPY_LIMIT = 10**9
# So few draws are quicker to pick one by one than by another round of coin flips.
_FEW = 100
# The most draws to write out. Drawing one count costs as much as writing, or picking, so many.
_MOST_WRITTEN, _WRITTEN_PER_COUNT, _PICKED_PER_COUNT = 10**7, 30, 4


def subsample(counts: Ints, size: int, rng: np.random.Generator, samples: int = 1) -> Ints:
    """The counts of ``size`` of the draws, chosen at random: one row for each of ``samples``."""
    total = int(counts.sum())
    if total < _NUMPY_LIMIT:
        # Picking draws one by one starts by writing them all out.
        cheap = total < min(_MOST_WRITTEN, _WRITTEN_PER_COUNT * len(counts) * samples)
        few = cheap and min(size, total - size) < _PICKED_PER_COUNT * len(counts)
        return rng.multivariate_hypergeometric(
            counts, size, samples, method="count" if few else "marginals"
        )
    # Keep each draw by a coin flip, and move the surplus in the same way until little is left.
    rows = rng.binomial(counts, size / total, (samples, len(counts)))
    while abs(surplus := rows.sum(axis=1, keepdims=True) - size).max() > _FEW:
        movable = np.where(surplus > 0, rows, counts - rows)
        chances = abs(surplus) / np.maximum(1, movable.sum(axis=1, keepdims=True))
        rows -= np.sign(surplus) * rng.binomial(movable, chances)
    for row, extra in zip(rows, surplus[:, 0].tolist(), strict=True):
        ends = np.cumsum(row if extra > 0 else counts - row)
        chosen = np.searchsorted(ends, rng.choice(ends[-1], abs(extra), False), side="right")
        row -= np.sign(extra) * np.bincount(chosen, minlength=len(row))
    return rows
