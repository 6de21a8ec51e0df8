"""Linear programs with rational data: cvxpy and HiGHS suggest, exact pivots settle.

Here and in the other files of this package, the "prices" of the rows are the dual variables.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from fractions import Fraction
from functools import cached_property

import numpy as np
import scipy

from prover.kernel.ratios import Exponent, is_fixed
from prover.search.floats import Floats, at_sample, rough
from prover.search.linear.generation import Generation
from prover.search.linear.planes import few_planes
from prover.search.linear.refinement import Miss, refine
from prover.search.linear.simplex import (
    Column,
    Feasible,
    Infeasible,
    lift,
    solve_equations,
    solve_exactly,
)
from prover.search.linear.solver import minimise, nearest
from prover.search.linear.transport import Transport

# Up to so many columns, elimination is quicker than handing the equations to a solver.
_FEW_COLUMNS = 12
# Up to so many, the signs of the entries are looked at first.
_SMALL = 300
# So few columns make one step, whichever solution is taken.
_ONE_STEP = 6
# With more moves than this, they are generated as they are needed.
_MANY_MOVES = 1200
# The largest cost, where any solution will do. A miss of the target costs about 1.
_TIE_BREAK = 1e-3
# A solution with more columns is made exact sooner by refinement than by elimination.
_LARGE_SUPPORT = 100
# After so many corrections that still miss, exact pivots take over.
_MOST_CORRECTIONS = 8
# A value below this share of the largest may be the solver's error.
_NOISE = 1e-9


class Program:
    """Minimise costs . x subject to columns x = target and x >= 0."""

    def __init__(
        self, rows: int, columns: Sequence[Column], target: Column, more: Transport | None = None
    ) -> None:
        """The columns of ``more`` come after ``columns``."""
        self.rows, self.target, self._first, self._more = rows, target, columns, more
        self._farkas: Infeasible | None = None
        self._ray: Floats | None = None
        # The costs of a call of the solver that was spared, and whose ray may be wanted after all.
        self._spared: Floats | None = None

    def __len__(self) -> int:
        return len(self._first) + len(self._more or ())

    def column(self, index: int) -> Column:
        later = index - len(self._first)
        return self._more.column(later) if self._more and later >= 0 else self._first[index]

    def copied_columns(self) -> list[dict[int, Exponent]]:
        return [dict(self.column(index)) for index in range(len(self))]

    @cached_property
    def matrix(self) -> scipy.sparse.csc_array:
        entries = np.array([rough(value) for column in self._first for value in column.values()])
        rows = np.array([row for column in self._first for row in column], dtype=np.int32)
        lengths = [0, *map(len, self._first)]
        parts = [(entries, rows, lengths), *([self._more.entries()] if self._more else [])]
        entries, rows, counts = map(np.concatenate, zip(*parts, strict=True))
        return scipy.sparse.csc_array((entries, rows, counts.cumsum()), (self.rows, len(self)))

    @cached_property
    def rough_target(self) -> Floats:
        target = np.zeros(self.rows)
        target[list(self.target)] = [rough(value) for value in self.target.values()]
        return target

    def solve(
        self, costs: Floats, *, thorough: bool, any_will_do: bool = False
    ) -> dict[int, Exponent] | None:
        """An exact solution near the optimum. Unless ``thorough``, a float "no" is believed."""
        if not len(self):
            return None if any(self.target.values()) else {}
        if not thorough and self.has_choice and self._fails_by_signs:
            self._spared = costs
            return None
        return self._lifted(self._without_choice or self._by_solver(costs, thorough, any_will_do))

    @cached_property
    def _fails_by_signs(self) -> bool:
        """Whether a row's target has a sign that no usable column has there.

        That settles half of the small programs, in far less time than a call of the solver takes.
        """
        if len(self) > _SMALL:
            return False
        signs, target = np.sign(self.matrix.toarray()), self.rough_target
        while True:
            rises, falls = (signs > 0).any(axis=1), (signs < 0).any(axis=1)
            if ((target > 0) & ~rises).any() or ((target < 0) & ~falls).any():
                return True
            # A column is unusable if nothing can cancel it in a row whose target is 0.
            unusable = signs[(target == 0) & (rises != falls)].any(axis=0)
            if not unusable.any():
                return False
            signs = signs[:, ~unusable]

    @property
    def has_choice(self) -> bool:
        """Whether the costs may matter."""
        return self._without_choice is None

    def _lifted(self, outcome: Feasible | Infeasible | None) -> dict[int, Exponent] | None:
        """The solution, with values that are functions of the parameters if the entries are."""
        if not isinstance(outcome, Feasible):
            return None
        used = {index: self.column(index) for index in outcome.values}
        entries = (x for column in (self.target, *used.values()) for x in column.values())
        return dict(outcome.values) if all(map(is_fixed, entries)) else lift(used, self.target)

    @cached_property
    def _without_choice(self) -> Feasible | Infeasible | None:
        """Where the equations leave nothing to choose, there is nothing to optimise."""
        if len(self) > min(self.rows, _FEW_COLUMNS):
            return None
        outcome = solve_equations(list(map(self.column, range(len(self)))), self.target, self.rows)
        if isinstance(outcome, Infeasible):
            self._farkas = outcome
        return outcome

    def _by_solver(
        self, costs: Floats, thorough: bool, any_will_do: bool
    ) -> Feasible | Infeasible | None:
        x: Floats | None
        if any_will_do and len(self) <= _ONE_STEP:
            x = np.ones(len(self))
        elif any_will_do and self._generation:
            costs = self._generation.with_detours(costs)
            small = costs * (_TIE_BREAK / costs.max())
            x, self._ray = self._generation.nearest(self.rough_target, small, hasty=True)
            x = None if self._ray.any() else x
        else:
            x, prices = minimise(self.matrix, self.rough_target, costs)
            if x is None and prices is None and costs.min() < 0:
                return self._by_solver(abs(costs), thorough, any_will_do=False)
            self._ray = prices if x is None else None
        if x is None and not thorough:
            return None
        return self._settle(self._nearest[0] if x is None else x, thorough=thorough)

    def obstructions(self) -> Iterator[dict[int, Fraction]]:
        """Row prices that suggest there is no solution: from floats, then a proof of it."""
        if self._spared is not None and self._ray is None:
            self._ray = minimise(self.matrix, self.rough_target, abs(self._spared))[1]
        if self._farkas is None and self._ray is not None and self._ray.any():
            yield self._exactly(self._ray)
        if self._farkas is None:
            x, prices = self._nearest
            if prices.any():
                yield self._exactly(prices)
            self._ray = None
            self._settle(x, thorough=False)
            if self._ray is not None:
                yield self._exactly(self._ray)
                self._pivot(x)
        if self._farkas is not None:
            yield self._farkas.prices

    def _exactly(self, prices: Floats) -> dict[int, Fraction]:
        """Prices in floats as fractions. On a large board, few planes take the place of many."""
        prices = np.nan_to_num(prices)
        written = {row: Fraction(price) for row, price in enumerate(prices) if price}
        if self._more and self._generation:
            written |= few_planes(self._more, prices)
        return written

    def _settle(self, suggestion: Floats, *, thorough: bool) -> Feasible | Infeasible | None:
        """Make a solution in floats exact. None if it can't be, as far as floats can tell.

        A large one that misses, if only by 1e-20, is corrected by the same program with the miss
        magnified (Gleixner, Steffy and Wolter, 2016). Exact pivots would take minutes.
        """
        used = np.flatnonzero(suggestion > 0)
        for _ in range(_MOST_CORRECTIONS if len(used) > _LARGE_SUPPORT else 0):
            *columns, target = (
                {row: at_sample(x) for row, x in column.items()}
                for column in (*map(self.column, used.tolist()), self.target)
            )
            found = refine(columns, target, self.rows)
            if found is None:
                break
            if not isinstance(found, Miss):
                return Feasible({k: x for k, x in zip(used.tolist(), found, strict=True) if x})
            if not self._generation:
                break
            free = np.isin(np.arange(len(self)), used[found.clear])
            # With one best correction, the columns that it adds are independent of the free ones.
            costs = ~free * np.random.default_rng(0).uniform(_TIE_BREAK / 2, _TIE_BREAK, len(self))
            correction, prices = self._generation.nearest(found.rest, costs, free)
            if prices.any():
                self._ray = prices
                return self._pivot(suggestion) if thorough else None
            used = np.flatnonzero(free | (correction > 0))
        return self._pivot(suggestion)

    def _pivot(self, suggestion: Floats) -> Feasible | Infeasible:
        """The exact simplex method, from the columns that the suggestion uses."""
        # Noise goes last, so that it is what a dependency leaves out.
        clear = suggestion > _NOISE * suggestion.max(initial=0)
        order = [np.flatnonzero(x).tolist() for x in (clear, (suggestion > 0) & ~clear)]
        outcome = solve_exactly(self.column, self.target, self.matrix, order)
        if isinstance(outcome, Infeasible):
            self._farkas = outcome
        return outcome

    @cached_property
    def _generation(self) -> Generation | None:
        if self._more and len(self._more) > _MANY_MOVES:
            return Generation(self.matrix, self._more)
        return None

    @cached_property
    def _nearest(self) -> tuple[Floats, Floats]:
        """The x that misses the target least, and the row prices that say why it misses."""
        if not len(self):
            return np.zeros(0), np.zeros(self.rows)
        costs = np.zeros(len(self))
        if self._generation:
            return self._generation.nearest(self.rough_target, costs)
        return nearest(self.matrix, self.rough_target, costs)
