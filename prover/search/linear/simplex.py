"""An exact simplex method for A x = b, x >= 0, started from the columns that floats suggest.

Where the suggestion is right, this is one sparse elimination. Where it is a little off, a
few pivots end in a solution or in Farkas's proof that there is none.
"""

from __future__ import annotations

import heapq
import random
from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction

import numpy as np
import scipy
from flint import fmpq

from prover import clock
from prover.kernel.ratios import Exponent, fraction, is_fixed
from prover.search.floats import at_sample

Column = Mapping[int, Exponent]
_Vector = dict[int, fmpq]

_ARTIFICIAL = -1
# Floats rule a column out only if it loses by more than rounding and underflow could explain.
_ROUNDING, _UNDERFLOW = 1e-9, 1e-200
# A larger error comes from an entry that was capped, of which floats know nothing.
_CAPPED = 1e90


@dataclass(frozen=True)
class Feasible:
    """The columns' values that are not 0."""

    values: dict[int, Fraction]


@dataclass(frozen=True)
class Infeasible:
    """Prices y of the rows with y.A <= 0 and y.b > 0."""

    prices: dict[int, Fraction]


def solve_exactly(
    columns: Callable[[int], Column],
    target: Column,
    matrix: scipy.sparse.csc_array,
    suggested: Sequence[Sequence[int]],
) -> Feasible | Infeasible:
    """A solution x >= 0 of columns x = target, or a proof that there is none.

    ``matrix`` is the columns in floats, and only ranks the candidates for a pivot. The first
    basis has the ``suggested`` columns, which come in groups, the most trusted first.
    """
    basis = _Basis(matrix.shape[0], _exact(target))
    for indices in suggested:
        basis.crash({index: _exact(columns(index)) for index in indices})
    basis.repair_signs()
    while any(basis.held[row] == _ARTIFICIAL for row in basis.values):
        clock.remaining()
        prices = basis.prices({k: fmpq(1) for k, x in enumerate(basis.held) if x == _ARTIFICIAL})
        entering = _improving(columns, matrix, prices)
        if entering is None:
            return Infeasible({row: fraction(price) for row, price in prices.items()})
        basis.enter(entering, _exact(columns(entering)))
    return basis.solution()


def solve_equations(
    columns: Sequence[Column], target: Column, rows: int
) -> Feasible | Infeasible | None:
    """As ``solve_exactly``, by elimination alone. None unless the columns are independent."""
    basis = _Basis(rows, _exact(target))
    basis.crash(dict(enumerate(map(_exact, columns))))
    if rows - basis.held.count(_ARTIFICIAL) < len(columns):
        return None
    for row, value in basis.values.items():
        if value < 0 or (value and basis.held[row] == _ARTIFICIAL):
            # At these prices every other column of the basis costs 0.
            prices = basis.prices({row: fmpq(1 if value > 0 else -1)})
            return Infeasible({row: fraction(price) for row, price in prices.items()})
    return basis.solution()


def _improving(
    columns: Callable[[int], Column],
    matrix: scipy.sparse.csc_array,
    prices: _Vector,
) -> int | None:
    """A column that gains at these prices, exactly; the steepest in floats comes first."""
    sizes, largest = abs(matrix).T, max(map(abs, prices.values()))
    rough = np.zeros(matrix.shape[0])
    rough[list(prices)] = [float(price / largest) for price in prices.values()]
    gains, noise = matrix.T @ rough, _ROUNDING * (sizes @ abs(rough)) + _UNDERFLOW
    candidates = np.flatnonzero(~(gains < -noise) | (noise > _CAPPED))
    steepness = gains[candidates] / sizes.sum(axis=1)[candidates]
    for index in candidates[np.argsort(-steepness, kind="stable")].tolist():
        priced = (prices[row] * _ratio(x) for row, x in columns(index).items() if row in prices)
        if sum(priced) > 0:
            return int(index)
    return None


class _Basis:
    """A basis as a product of pivots, applied to the identity of one artificial a row."""

    def __init__(self, rows: int, target: _Vector) -> None:
        self.held = [_ARTIFICIAL] * rows
        self.values = target
        # An infinitesimal shift of the values. It breaks ties, so that pivots never cycle.
        self._nudges: _Vector = {}
        self._pivots: list[tuple[int, _Vector]] = []

    def crash(self, columns: dict[int, _Vector]) -> None:
        """Bring in those of the columns that are independent, in an order that fills in little."""
        users: dict[int, set[int]] = defaultdict(set)
        for index, column in columns.items():
            for row in column:
                users[row].add(index)
        # A pivot on a row that no later column touches is never applied to them.
        queue = sorted((len(indices), row) for row, indices in users.items())
        while queue:
            count, rarest = heapq.heappop(queue)
            if count == 0 or count != len(users[rarest]):
                continue
            index = min(users[rarest])
            for row in columns[index]:
                users[row].remove(index)
                heapq.heappush(queue, (len(users[row]), row))
            column = self._in_basis(columns[index])
            if free := [row for row in column if self.held[row] == _ARTIFICIAL]:
                self._pivot(min(free, key=lambda row: len(users[row])), index, column)

    def repair_signs(self) -> None:
        """One more artificial column makes every value at least 0."""
        if negative := {row: value for row, value in self.values.items() if value < 0}:
            worst = min(negative, key=negative.__getitem__)
            self._pivot(worst, _ARTIFICIAL, dict.fromkeys(negative, fmpq(-1)))

    def solution(self) -> Feasible:
        return Feasible({self.held[row]: fraction(x) for row, x in self.values.items() if x})

    def prices(self, costs: _Vector) -> _Vector:
        """The row prices at which the columns that these rows hold cost so much, and others 0."""
        prices = dict(costs)
        for row, column in reversed(self._pivots):
            price = prices.pop(row, fmpq())
            price -= sum(prices[other] * x for other, x in column.items() if other in prices)
            if price:
                prices[row] = price / column[row]
        return prices

    def enter(self, index: int, column: _Vector) -> None:
        """Pivot the column in, for the one whose value reaches 0 first."""
        if not self._nudges:
            rng = random.Random(0)
            self._nudges = {
                row: fmpq(rng.randrange(1 << 29, 1 << 30)) for row in range(len(self.held))
            }
        column = self._in_basis(column)
        row = min(
            (row for row, x in column.items() if x > 0),
            key=lambda row: [v.get(row, 0) / column[row] for v in (self.values, self._nudges)],
        )
        self._pivot(row, index, column)

    def _in_basis(self, column: _Vector) -> _Vector:
        for row, pivot in self._pivots:
            if row in column:
                _eliminate(column, row, pivot)
        return column

    def _pivot(self, row: int, index: int, column: _Vector) -> None:
        self.held[row] = index
        self._pivots.append((row, column))
        for vector in (self.values, self._nudges):
            if row in vector:
                _eliminate(vector, row, column)


def _eliminate(vector: _Vector, row: int, pivot: _Vector) -> None:
    share = vector[row] / pivot[row]
    for other, entry in pivot.items():
        if rest := vector.get(other, 0) - share * entry:
            vector[other] = rest
        else:
            vector.pop(other, None)
    vector[row] = share


def _ratio(value: Exponent) -> fmpq:
    return fmpq(*at_sample(value).as_integer_ratio())


def _exact(column: Column) -> _Vector:
    return {row: exact for row, value in column.items() if (exact := _ratio(value))}


def lift(columns: Mapping[int, Column], target: Column) -> dict[int, Exponent] | None:
    """The solution on independent columns whose entries are functions of parameters."""
    rows: dict[int, dict[int, Exponent]] = defaultdict(dict)
    for index, column in {**columns, _ARTIFICIAL: target}.items():
        for row, entry in column.items():
            rows[row] |= {index: entry} if entry else {}
    pivots: dict[int, dict[int, Exponent]] = {}
    for index in columns:
        usable = [
            row for row, entries in rows.items() if at_sample(entries.get(index, Fraction(0)))
        ]
        if not usable:
            return None
        chosen = rows.pop(min(usable, key=lambda r: (not is_fixed(rows[r][index]), len(rows[r]))))
        pivot = {other: entry / chosen[index] for other, entry in chosen.items()}
        for entries in (*rows.values(), *pivots.values()):
            share = entries.get(index, Fraction(0))
            for other, entry in pivot.items() if share else ():
                entries[other] = entries.get(other, Fraction(0)) - share * entry
                if not entries[other]:
                    del entries[other]
        pivots[index] = pivot
    if any(rows.values()):
        return None
    return {index: pivot[_ARTIFICIAL] for index, pivot in pivots.items() if _ARTIFICIAL in pivot}
