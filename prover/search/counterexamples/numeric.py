"""Many candidate counterexamples at once, in floats. They only suggest."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import reduce
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from prover.kernel.context import Context
from prover.kernel.syntax import Expr, Relation
from prover.search.floats import rough

Array = NDArray[Any]
Assignment = Mapping[str, Expr]

TOLERANCE = 1e-9


@dataclass(frozen=True)
class Batch:
    """One candidate a row and one block a column. A scalar has one column."""

    context: Context
    counts: Array
    values: Mapping[str, Array]

    def assigned(self, assignment: Assignment) -> Self:
        """All the names at once take the values of their expressions."""
        changed = {
            name: np.broadcast_to(self.value(expr), self.values[name].shape)
            for name, expr in assignment.items()
        }
        return replace(self, values={**self.values, **changed})

    def value(self, expr: Expr) -> Array:
        return np.array(self._value(expr), ndmin=2)

    def _value(self, expr: Expr) -> Any:
        statement, args = self.context.statement, expr.args
        match expr.op:
            case "number":
                return np.float64(rough(expr.value))
            case "name" if expr.name == statement.length:
                return self.counts.sum(axis=1, keepdims=True)
            case "name" if expr.name == statement.index:
                return self.counts.cumsum(axis=1)
            case "name":
                return self.values[expr.name]
            case "pow":
                return self._value(args[0]) ** rough(self.context.exponent(args[1]))
            case "norm" if args[1].op == "infinity":
                return abs(self.value(args[0])).max(axis=1, keepdims=True)
            case "norm":
                order = rough(self.context.exponent(args[1]))
                return self._sum(abs(self._value(args[0])) ** order) ** (1 / order)
            case "sum":
                return self._sum(self._value(args[0]))
            case "mean" | "E":
                return self._sum(self._value(args[0])) / self._sum(1)
        return _ARITHMETIC[expr.op](*map(self._value, args))

    def _sum(self, summand: Any) -> Array:
        return np.asarray((self.counts * summand).sum(axis=1, keepdims=True))

    def margin(self, relation: Relation) -> Array:
        """How well the relation holds at its worst entry, from -1 to 1. NaN where undefined."""
        small, big = map(self.value, relation.sides)
        gap = (big - small) / (abs(big) + abs(small) + self._noise(relation))
        gap = -abs(gap) if relation.op == "==" else abs(gap) if relation.op == "!=" else gap
        return np.broadcast_to(gap.min(axis=1), self.counts.shape[:1])

    def _noise(self, relation: Relation) -> Any:
        """Against 0 there is no scale to compare with, so rounding would look like a gap."""
        zero = any(side.op == "number" and not side.value for side in relation.sides)
        return 1e-3 if zero else 1e-300


def _defined(values: Any) -> Any:
    return np.where(np.isfinite(values), values, np.nan)


_ARITHMETIC: dict[str, Callable[..., Any]] = {
    "add": lambda *terms: sum(terms),
    "neg": np.negative,
    "mul": lambda *factors: reduce(np.multiply, factors),
    "inv": lambda divisor: _defined(1 / divisor),
    "abs": np.abs,
    "max": lambda entries: np.array(entries, ndmin=2).max(axis=1, keepdims=True),
    "min": lambda entries: np.array(entries, ndmin=2).min(axis=1, keepdims=True),
    "greatest": lambda *options: reduce(np.maximum, options),
    "least": lambda *options: reduce(np.minimum, options),
}


@dataclass(frozen=True)
class Growth(Batch):
    """Counts and values are exponents of a large t, and so is the value of an expression.

    Cancellation is ignored. Arrays of Fractions make it exact.
    """

    def _value(self, expr: Expr) -> Any:
        statement, args = self.context.statement, expr.args
        match expr.op:
            case "number":
                return 0 if expr.value else -np.inf
            case "name" if expr.name in (statement.length, statement.index):
                return self._sum(0)
            case "name":
                return self.values[expr.name]
            case "pow":
                return self._value(args[0]) * self._number(self.context.exponent(args[1]))
            case "norm" if args[1].op == "infinity":
                return self.value(args[0]).max(axis=1, keepdims=True)
            case "norm":
                order = self._number(self.context.exponent(args[1]))
                return self._sum(self._value(args[0]) * order) / order
            case "sum":
                return self._sum(self._value(args[0]))
            case "mean" | "E":
                return self._sum(self._value(args[0])) - self._sum(0)
            case "neg" | "abs":
                return self._value(args[0])
        return _ARITHMETIC[_ON_EXPONENTS.get(expr.op, expr.op)](*map(self._value, args))

    def _number(self, value: Fraction) -> Fraction | float:
        return value if self.counts.dtype == object else rough(value)

    def _sum(self, summand: Any) -> Array:
        return np.asarray((self.counts + summand).max(axis=1, keepdims=True))

    def margin(self, relation: Relation) -> Array:
        """The exponent of larger side over smaller side, at the worst entry."""
        small, big = map(self.value, relation.sides)
        gap = -abs(big - small) if relation.op == "==" else big - small
        return np.broadcast_to(gap.min(axis=1), self.counts.shape[:1])


_ON_EXPONENTS = {"add": "greatest", "mul": "add", "inv": "neg"}
