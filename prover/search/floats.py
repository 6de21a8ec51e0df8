"""Floats for rationals of any size. Only the search uses them."""

from fractions import Fraction

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]

CAP = 1e100


def rough(value: Fraction | int) -> float:
    try:
        approximation = value.numerator / value.denominator
    except OverflowError:
        return CAP if value > 0 else -CAP
    return approximation if abs(approximation) < CAP else CAP if value > 0 else -CAP
