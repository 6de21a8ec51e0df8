"""Linear programs with rational data: cvxpy and HiGHS suggest, exact pivots settle."""

import warnings
from collections.abc import Iterator, Sequence
from fractions import Fraction
from functools import cached_property
from typing import Any

import cvxpy as cp
import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from prover.search.simplex import Column, Feasible, Infeasible, solve_exactly

Floats = NDArray[np.float64]

_FLOAT_CAP = 1e100


def rough(value: Fraction) -> float:
    try:
        return max(-_FLOAT_CAP, min(_FLOAT_CAP, value.numerator / value.denominator))
    except OverflowError:
        return _FLOAT_CAP if value > 0 else -_FLOAT_CAP


def attempt(problem: cp.Problem, solver: str, **options: Any) -> bool:
    """Whether the solver found an optimum. Its failures are ordinary: nothing rests on it."""
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        try:
            problem.solve(solver=solver, **options)
        except (cp.SolverError, ValueError):
            return False
    return problem.status in (cp.OPTIMAL, cp.OPTIMAL_INACCURATE)


class Program:
    """Minimise costs . x subject to columns x = target and x >= 0."""

    def __init__(self, rows: int, columns: Sequence[Column], target: Column) -> None:
        self.rows, self.columns, self.target = rows, columns, target
        self._farkas: Infeasible | None = None

    @cached_property
    def matrix(self) -> sparse.csc_array:
        # Columns share their Fractions, so each is converted once.
        entries = [value for column in self.columns for value in column.values()]
        floats = {key: rough(value) for key, value in {id(v): v for v in entries}.items()}
        rows = [row for column in self.columns for row in column]
        starts = np.cumsum([0, *map(len, self.columns)])
        data = [floats[id(value)] for value in entries], rows, starts
        return sparse.csc_array(data, shape=(self.rows, len(self.columns)), dtype=float)

    @cached_property
    def rough_target(self) -> Floats:
        target = np.zeros(self.rows)
        target[list(self.target)] = [rough(value) for value in self.target.values()]
        return target

    def solve(self, costs: Sequence[float], *, thorough: bool) -> dict[int, Fraction] | None:
        """An exact solution near the optimum. Unless ``thorough``, a float "no" is believed."""
        if not self.columns:
            return None if any(self.target.values()) else {}
        x = cp.Variable(len(self.columns), nonneg=True)
        constraints = [self.matrix @ x == self.rough_target]
        problem = cp.Problem(cp.Minimize(np.array(costs) @ x), constraints)
        if attempt(problem, cp.HIGHS) and x.value is not None:
            outcome = self._settle(x.value)
        elif min(costs) < 0 and problem.status != cp.INFEASIBLE:
            return self.solve([abs(cost) for cost in costs], thorough=thorough)
        elif thorough:
            outcome = self._settle(self._nearest[0])
        else:
            return None
        return outcome.values if isinstance(outcome, Feasible) else None

    def obstructions(self) -> Iterator[dict[int, Fraction]]:
        """Row prices that suggest there is no solution: from floats, then a proof of it."""
        if self._farkas is None:
            if (prices := self._nearest[1]).any():
                yield {row: Fraction(price) for row, price in enumerate(prices) if price}
            self._settle(self._nearest[0])
        if self._farkas is not None:
            yield self._farkas.prices

    def _settle(self, suggestion: Floats) -> Feasible | Infeasible:
        support = np.flatnonzero(suggestion > 0)
        # Noise goes last, so that it is what a dependency leaves out.
        noise = suggestion[support] < 1e-9 * suggestion.max(initial=0)
        order = support[np.argsort(noise, kind="stable")].tolist()
        outcome = solve_exactly(self.columns, self.target, self.matrix, order)
        if isinstance(outcome, Infeasible):
            self._farkas = outcome
        return outcome

    @cached_property
    def _nearest(self) -> tuple[Floats, Floats]:
        """The x that misses the target least, and the row prices that say why it misses."""
        nothing = np.zeros(len(self.columns)), np.zeros(self.rows)
        if not self.columns:
            return nothing
        x = cp.Variable(len(self.columns), nonneg=True)
        over, under = cp.Variable(self.rows, nonneg=True), cp.Variable(self.rows, nonneg=True)
        balance = self.matrix @ x + under - over == self.rough_target
        problem = cp.Problem(cp.Minimize(cp.sum(over + under)), [balance])
        if not attempt(problem, cp.HIGHS) or x.value is None:
            return nothing
        return x.value, -np.asarray(balance.dual_value) * (problem.value > 1e-7)
