"""Linear programs with rational data: cvxpy and HiGHS suggest, exact pivots settle."""

import math
import warnings
from collections.abc import Iterator, Sequence
from fractions import Fraction
from functools import cached_property
from typing import Any

import cvxpy as cp
import numpy as np
from scipy import sparse

from prover import clock
from prover.kernel.ratios import is_fixed
from prover.search.floats import Floats, rough
from prover.search.simplex import Column, Feasible, Infeasible, lift, solve_exactly
from prover.search.transport import Transport

# A board has nothing to presolve and is well scaled, so both steps only cost time.
_QUICK = {"presolve": "off", "simplex_scale_strategy": 0}


def attempt(problem: cp.Problem, solver: str, **options: Any) -> bool:
    """Whether the solver found an optimum. Its failures are ordinary: nothing rests on it."""
    if (seconds := clock.remaining()) < math.inf:
        options["time_limit"] = seconds
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        try:
            problem.solve(solver=solver, **options)
        except (cp.SolverError, ValueError):
            return False
    return problem.status in (cp.OPTIMAL, cp.OPTIMAL_INACCURATE)


def _exactly(prices: Floats) -> dict[int, Fraction]:
    return {row: Fraction(price) for row, price in enumerate(np.nan_to_num(prices)) if price}


class Program:
    """Minimise costs . x subject to columns x = target and x >= 0."""

    def __init__(
        self, rows: int, columns: Sequence[Column], target: Column, more: Transport | None = None
    ) -> None:
        """The columns of ``more`` come after ``columns``."""
        self.rows, self.target, self._first, self._more = rows, target, columns, more
        self._farkas: Infeasible | None = None
        self._ray: Floats | None = None

    def __len__(self) -> int:
        return len(self._first) + len(self._more or ())

    def column(self, index: int) -> Column:
        later = index - len(self._first)
        return self._more.column(later) if self._more and later >= 0 else self._first[index]

    def copied_columns(self) -> list[dict[int, Fraction]]:
        return [dict(self.column(index)) for index in range(len(self))]

    @cached_property
    def matrix(self) -> sparse.csc_array:
        entries = [rough(value) for column in self._first for value in column.values()]
        rows = [row for column in self._first for row in column]
        starts = np.cumsum([0, *map(len, self._first)])
        first = sparse.csc_array((entries, rows, starts), (self.rows, len(self._first)), float)
        return sparse.hstack([first, self._more.matrix(self.rows)], "csc") if self._more else first

    @cached_property
    def rough_target(self) -> Floats:
        target = np.zeros(self.rows)
        target[list(self.target)] = [rough(value) for value in self.target.values()]
        return target

    def solve(self, costs: Floats, *, thorough: bool) -> dict[int, Fraction] | None:
        """An exact solution near the optimum. Unless ``thorough``, a float "no" is believed."""
        if not len(self):
            return None if any(self.target.values()) else {}
        x = cp.Variable(len(self), nonneg=True)
        constraints = [self.matrix @ x == self.rough_target]
        problem = cp.Problem(cp.Minimize(costs @ x), constraints)
        if attempt(problem, cp.HIGHS, **_QUICK) and x.value is not None:
            outcome = self._settle(x.value)
        elif costs.min() < 0 and problem.status != cp.INFEASIBLE:
            return self.solve(abs(costs), thorough=thorough)
        elif thorough:
            outcome = self._settle(self._nearest[0])
        else:
            self._ray = constraints[0].dual_value
            return None
        if not isinstance(outcome, Feasible):
            return None
        used = {index: self.column(index) for index in outcome.values}
        entries = (x for column in (self.target, *used.values()) for x in column.values())
        return outcome.values if all(map(is_fixed, entries)) else lift(used, self.target)

    def obstructions(self) -> Iterator[dict[int, Fraction]]:
        """Row prices that suggest there is no solution: from floats, then a proof of it."""
        if self._farkas is None and self._ray is not None:
            yield _exactly(self._ray * np.sign(self._ray @ self.rough_target))
        if self._farkas is None:
            if (prices := self._nearest[1]).any():
                yield _exactly(prices)
            self._settle(self._nearest[0])
        if self._farkas is not None:
            yield self._farkas.prices

    def _settle(self, suggestion: Floats) -> Feasible | Infeasible:
        # Noise goes last, so that it is what a dependency leaves out.
        clear = suggestion > 1e-9 * suggestion.max(initial=0)
        order = [np.flatnonzero(x).tolist() for x in (clear, (suggestion > 0) & ~clear)]
        outcome = solve_exactly(self.column, self.target, self.matrix, order)
        if isinstance(outcome, Infeasible):
            self._farkas = outcome
        return outcome

    @cached_property
    def _nearest(self) -> tuple[Floats, Floats]:
        """The x that misses the target least, and the row prices that say why it misses."""
        nothing = np.zeros(len(self)), np.zeros(self.rows)
        if not len(self):
            return nothing
        x = cp.Variable(len(self), nonneg=True)
        over, under = cp.Variable(self.rows, nonneg=True), cp.Variable(self.rows, nonneg=True)
        balance = self.matrix @ x + under - over == self.rough_target
        problem = cp.Problem(cp.Minimize(cp.sum(over + under)), [balance])
        if not attempt(problem, cp.HIGHS, **_QUICK) or x.value is None:
            return nothing
        return x.value, -np.asarray(balance.dual_value) * (problem.value > 1e-7)
