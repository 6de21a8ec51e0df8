"""Exact linear algebra, by FLINT."""

from collections.abc import Sequence
from fractions import Fraction

from flint import fmpq, fmpq_mat


def echelon(rows: Sequence[Sequence[Fraction]]) -> list[tuple[Fraction, ...]]:
    """The rows of the reduced echelon form that are not 0."""
    if not rows:
        return []
    reduced, rank = fmpq_mat([[fmpq(*x.as_integer_ratio()) for x in row] for row in rows]).rref()
    return [tuple(Fraction(int(x.p), int(x.q)) for x in row) for row in reduced.tolist()[:rank]]
