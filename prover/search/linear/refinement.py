"""The exact solution of a large sparse linear system, from floats.

Each round solves in floats for the next 30 or so binary digits, and keeps the residual exact.
The fractions are then read off those digits (Wan, 2006). Elimination in fractions would fill in.
"""

from collections.abc import Mapping, Sequence
from fractions import Fraction
from math import lcm

import numpy as np
from scipy import sparse
from scipy.sparse.linalg import splu

from prover import clock

_LARGEST_ENTRY = 2**36
_HEADROOM = 44
_ERROR_BITS = 40
_MOST_BITS = 2**17


def refine(
    columns: Sequence[Mapping[int, Fraction]], target: Mapping[int, Fraction], rows: int
) -> list[Fraction] | None:
    """The x with columns x = target. None if there is none, or floats can't find it."""
    scales = [lcm(*(x.denominator for x in column.values())) for column in (*columns, target)]
    whole = [
        {row: x.numerator * (scale // x.denominator) for row, x in column.items()}
        for column, scale in zip((*columns, target), scales, strict=True)
    ]
    entries = [x for column in whole for x in column.values()]
    if max(map(abs, entries)) > _LARGEST_ENTRY:
        return None
    starts = np.cumsum([0, *map(len, whole)])
    places = [row for column in whole for row in column]
    both = sparse.csc_array((np.array(entries, np.int64), places, starts), (rows, len(whole)))
    found = _solve(both[:, :-1], both[:, [-1]].toarray().ravel(), np.array(scales[:-1], float))
    if found is None:
        return None
    numerators, denominator = found
    balance = {row: -x * denominator for row, x in whole[-1].items()}
    for column, numerator in zip(whole, numerators, strict=False):
        for row, x in column.items():
            balance[row] = balance.get(row, 0) + x * numerator
    if any(balance.values()):
        return None
    below = denominator * scales[-1]
    return [Fraction(x * scale, below) for x, scale in zip(numerators, scales, strict=False)]


def _solve(
    matrix: sparse.csc_array, residual: np.ndarray, scales: np.ndarray
) -> tuple[list[int], int] | None:
    rows, size = matrix.shape
    rough = matrix @ sparse.diags_array(1 / scales)
    # Some rows repeat what others say, so this is the least-squares form of the system.
    augmented = sparse.block_array([[1e-6 * sparse.eye_array(rows), rough], [rough.T, None]])
    try:
        factors = splu(sparse.csc_array(augmented))
    except RuntimeError:
        return None
    most = 1000 * max(abs(matrix).sum(axis=1).max(), abs(residual).max())
    digits, bits, attempt = np.zeros(size, object), 0, 2 * _ERROR_BITS
    while bits < _MOST_BITS:
        clock.remaining()
        step = factors.solve(np.concatenate([residual, np.zeros(size)]))[rows:] / scales
        shift = int(
            _HEADROOM - np.log2(np.nan_to_num(abs(step).max(), nan=np.inf) + 1).clip(max=99)
        )
        if shift < 4:
            return None
        step = np.ldexp(step, shift).round().astype(np.int64)
        # The products may wrap around. Their true difference is small, so it comes out right.
        residual = (residual << shift) - matrix @ step
        if abs(residual).max() > most:
            return None
        digits, bits = (digits << shift) + step.astype(object), bits + shift
        if bits >= attempt:
            if found := _fractions(digits.tolist(), bits):
                return found
            attempt = bits * 5 // 4
    return None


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
