"""Drawing from a sample without replacement."""

import numpy as np

from estimators.arrays import Ints

# numpy's own sampler stops here.
_NUMPY_LIMIT = 10**9


def subsample(counts: Ints, size: int, rng: np.random.Generator, samples: int = 1) -> Ints:
    """The counts of ``size`` of the draws, chosen at random: one row for each of ``samples``."""
    total = int(counts.sum())
    if total < _NUMPY_LIMIT:
        few = min(size, total - size) < 4 * len(counts) and total < 10**7
        return rng.multivariate_hypergeometric(
            counts, size, samples, method="count" if few else "marginals"
        )
    # Keep each draw by a coin flip, then put right the few that are too many or too few.
    rows = rng.binomial(counts, size / total, (samples, len(counts)))
    for row in rows:
        surplus = int(row.sum()) - size
        ends = np.cumsum(row if surplus > 0 else counts - row)
        chosen = np.searchsorted(ends, rng.choice(ends[-1], abs(surplus), False), side="right")
        row -= np.sign(surplus) * np.bincount(chosen, minlength=len(row))
    return rows
