"""Step 2 of Algorithm 1.1: the median probability of the labels seen a given number of times."""

import numpy as np

from estimators.arrays import Floats


def medians(weights: Floats, values: Floats, widths: Floats) -> Floats:
    """The median of each row's distribution over the positive ``values``.

    Each weight is spread over its width on a log scale, or else medians would snap to a grid.
    """
    spans = np.maximum(widths, 1e-5)
    corners = np.concatenate([np.log(values) - spans / 2, np.log(values) + spans / 2])
    order = np.argsort(corners)
    corners, found = corners[order], []
    for row in weights:
        density = np.cumsum(np.concatenate([row / spans, -row / spans])[order])
        below = np.cumsum(np.append(0, np.maximum(density[:-1], 0) * np.diff(corners)))
        found.append(np.interp(below[-1] / 2, below, corners))
    return np.exp(found)
