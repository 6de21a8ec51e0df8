"""The exact solution of a large sparse linear system, from floats.

Each round solves in floats for the next 40 or so binary digits, and keeps the residual exact.
The fractions are then read off those digits (Wan, 2006). Elimination in fractions would fill in.
"""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from math import lcm

import numpy as np
import scipy
from numpy.typing import NDArray

from prover import clock
from prover.search.floats import CAP, Floats, rough

_Whole = NDArray[np.object_]

# The binary digits that one solution in floats is trusted with, and the fewest that are progress.
_HEADROOM, _LEAST_GAIN = 44, 4
# So many of the last digits may be wrong.
_ERROR_BITS = 40
_MOST_BITS = 2**17
# A value is clearly positive if it is so many times the miss.
_CLEAR = 1000
# The weight of the residual in the least-squares system. A small one keeps it well conditioned.
_DAMPING = 1e-6


@dataclass(frozen=True)
class Miss:
    """Why some columns have no solution x >= 0, at a scale where floats can see it.

    The ``clear`` columns keep a positive value under any correction of the size of the miss.
    ``rest`` is what they leave of the target, magnified.
    """

    clear: NDArray[np.bool_]
    rest: Floats


def refine(
    columns: Sequence[Mapping[int, Fraction]], target: Mapping[int, Fraction], rows: int
) -> list[Fraction] | Miss | None:
    """The x >= 0 with columns x = target, or by what it is missed. None if floats can't tell.

    The columns must be independent.
    """
    from scipy.sparse.linalg import splu

    system = _System(columns, target, rows)
    if (abs(system.rough.data) >= CAP).any() or any(abs(rough(x)) >= CAP for x in target.values()):
        return None
    # Some rows repeat what others say, so this is the least-squares form of the system.
    blocks = [[_DAMPING * scipy.sparse.eye_array(rows), system.rough], [system.rough.T, None]]
    try:
        factors = splu(scipy.sparse.block_array(blocks, format="csc"))
    except RuntimeError:
        return None
    # Rounding the digits leaves less than this of the target.
    noise = 1000 * abs(system.rough).sum(axis=1).max()
    residual, digits = system.target, np.zeros(len(columns), object)
    bits, attempt = 0, 2 * _ERROR_BITS
    while bits < _MOST_BITS:
        clock.remaining()
        rest = (residual / system.scales).astype(float)
        shortfall = -min(digits.min(), 0)
        if bits and (abs(rest).max() > noise or shortfall >> _ERROR_BITS):
            return _miss(system.rough, digits, rest, max(int(abs(rest).max()), shortfall))
        if bits >= attempt:
            if (found := _fractions(digits.tolist(), bits)) and system.is_solved_by(*found):
                return [Fraction(x, found[1]) for x in found[0]] if min(found[0]) >= 0 else None
            attempt = bits * 5 // 4
        step = factors.solve(np.concatenate([rest, np.zeros(len(columns))]))[rows:]
        size = np.nan_to_num(abs(step).max(), nan=np.inf)
        if (shift := int(_HEADROOM - np.log2(size + 1).clip(max=99))) < _LEAST_GAIN:
            return None
        step = np.ldexp(step, shift).round().astype(np.int64).astype(object)
        residual = (residual << shift) - system.times(step)
        digits, bits = (digits << shift) + step, bits + shift
    return None


class _System:
    """The equations in whole numbers: each row times its entry of ``scales``."""

    def __init__(
        self, columns: Sequence[Mapping[int, Fraction]], target: Mapping[int, Fraction], rows: int
    ) -> None:
        scales = [1] * rows
        for column in (*columns, target):
            for row, x in column.items():
                scales[row] = lcm(scales[row], x.denominator)
        self.scales = np.array(scales, object)
        self.target = np.array([int(target.get(k, 0) * scales[k]) for k in range(rows)], object)
        self._rows = np.array([row for column in columns for row in column], int)
        self._columns = np.repeat(np.arange(len(columns)), [len(column) for column in columns])
        entries = [x for column in columns for x in column.values()]
        self._entries = self.scales[self._rows] * np.array([x.numerator for x in entries], object)
        self._entries //= np.array([x.denominator for x in entries], object)
        floats = np.array([rough(x) for x in entries])
        self.rough = scipy.sparse.csc_array(
            (floats, (self._rows, self._columns)), (rows, len(columns))
        )

    def times(self, values: _Whole) -> _Whole:
        product = np.zeros(len(self.scales), object)
        np.add.at(product, self._rows, self._entries * values[self._columns])
        return product

    def is_solved_by(self, numerators: list[int], denominator: int) -> bool:
        return bool((self.times(np.array(numerators, object)) == self.target * denominator).all())


def _miss(matrix: scipy.sparse.csc_array, digits: _Whole, rest: Floats, size: int) -> Miss:
    clear = digits > _CLEAR * size
    small = (np.where(clear, 0, digits) / size).astype(float)
    return Miss(clear, rest * (1 / size) + matrix @ small)


def _fractions(digits: list[int], bits: int) -> tuple[list[int], int] | None:
    """Numerators and one denominator that give these binary digits, if it is small enough."""
    largest, denominator, unit = 1 << (bits - _ERROR_BITS) // 2 - 10, 1, 1 << bits

    def fits(scaled: int) -> bool:
        return abs((scaled + unit // 2) % unit - unit // 2) <= denominator << _ERROR_BITS

    for x in digits:
        if not fits(x * denominator):
            nearest = Fraction(x * denominator, unit).limit_denominator(largest // denominator)
            denominator *= nearest.denominator
            if not fits(x * denominator):
                return None
    return [(x * denominator + unit // 2) >> bits for x in digits], denominator
