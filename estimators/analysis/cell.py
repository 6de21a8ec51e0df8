"""One cell's share of a statistic, from text or sympy, as a combination of basic functions."""

from collections.abc import Collection, Iterator
from dataclasses import dataclass
from itertools import pairwise
from math import factorial, prod

import sympy
from sympy.core.function import AppliedUndef

from estimators.analysis.from_sympy import from_sympy
from estimators.analysis.symbols import HIGHEST_DEGREE, X, Y, is_aggregate, is_indicator, plain
from prover import InputError, TooLargeError, to_sympy

# The variance squares the statistic, so a longer one would take too long.
_MOST_TERMS = 300
_EXAMPLE = "((X - m*p)^2 - X) / p^(2/3)"


@dataclass(frozen=True)
class Basic:
    """The falling factorial X (X - 1) ... (X - order + 1); if ``is_point``, times [X == order]."""

    order: int
    is_point: bool = False


# The coefficient of each product of basic functions, one for each count.
Combination = dict[tuple[Basic, ...], sympy.Expr]


def read_cell(statistic: object, constants: Collection[str] = ()) -> sympy.Expr:
    """One cell's share of the statistic, with a positive symbol for each letter.

    A sum around the whole is dropped. If Y is among the ``constants``, it is no count.
    """
    if isinstance(statistic, str):
        cell = to_sympy(statistic, sequences=("X", "Y", "p"), source="the statistic")
    elif isinstance(statistic, sympy.Expr):
        cell = from_sympy(statistic)
    else:
        raise InputError(f"expected the statistic as text or in sympy, such as {_EXAMPLE}")
    if Y.name in constants:
        cell = cell.xreplace({Y: sympy.Symbol(Y.name, real=True)})
    factor, summed = cell.as_independent(X, Y, as_Add=False)
    if isinstance(summed, AppliedUndef) and str(summed.func) == "sum":
        cell = factor * summed.args[0]
    require_finite(cell, "the statistic")
    unknown = {"q", "Delta", "p"} if cell.has(Y) else {"q", "Delta"}
    if secret := sorted({symbol.name for symbol in cell.free_symbols} & unknown):
        raise InputError(f"the statistic can't use {secret[0]}, which the tester does not know")
    return cell


def require_finite(expr: sympy.Expr, source: str) -> None:
    if expr.has(sympy.zoo, sympy.nan, sympy.oo, -sympy.oo, sympy.I):
        raise InputError(f"{source} divides by 0 or takes an even root of a negative number")


class StandIns:
    """Symbols for the functions and brackets that multiplying out would only obscure."""

    def __init__(self) -> None:
        self._symbols: dict[sympy.Expr, sympy.Dummy] = {}

    def __call__(self, content: sympy.Expr) -> sympy.Expr:
        return self._symbols.setdefault(content, sympy.Dummy(positive=True))

    def hide(self, expr: sympy.Expr) -> sympy.Expr:
        """The expression with a symbol for each such part that has no count in it."""
        if expr.has(X, Y):
            return (
                expr if expr.is_Function or expr.is_Atom else expr.func(*map(self.hide, expr.args))
            )
        if expr.is_Function:
            return self(expr)
        if expr.is_Pow and expr.base.is_Add and not (expr.exp.is_Integer and expr.exp > 0):
            return self(expr.base) ** expr.exp
        return expr.func(*map(self.hide, expr.args)) if expr.args else expr

    def restore(self, expr: sympy.Expr) -> sympy.Expr:
        return expr.xreplace({symbol: content for content, symbol in self._symbols.items()})


def check_cell(cell: sympy.Expr) -> None:
    """Refuses all but a small polynomial in the counts and in their comparisons with numbers."""
    indicators = [x for x in cell.find(is_indicator) if x.has(X, Y)]
    for indicator in indicators:
        sides = indicator.args
        if len({X, Y} & set(sides)) != 1 or not any(side.is_Rational for side in sides):
            raise InputError(
                f"expected an indicator to compare a count with a number, as [X == 1] does, "
                f"but found {plain(indicator)}"
            )
        if max(side for side in sides if side.is_Rational) > HIGHEST_DEGREE:
            raise TooLargeError(f"an indicator compares a count with more than {HIGHEST_DEGREE}")
    marks = {indicator: sympy.Dummy() for indicator in indicators}
    marked = cell.xreplace(marks)
    if not cell.has(X) or not marked.is_polynomial(X, Y, *marks.values()):
        fault = "has a count in a divisor, a root or a function" if cell.has(X) else "has no X"
        if any(x.has(X, Y) for x in cell.find(is_aggregate)):
            fault = "has a count in a sum that is not the whole of it, so write one cell's share"
        raise InputError(
            f"expected a polynomial in the count X and in indicators such as [X == 1], like "
            f"{_EXAMPLE}; this statistic {fault}"
        )
    if _size(marked) > _MOST_TERMS or sympy.total_degree(marked, X, Y) > HIGHEST_DEGREE:
        raise TooLargeError(
            f"the statistic has degree over {HIGHEST_DEGREE}, or over {_MOST_TERMS} terms"
        )


def _size(expr: sympy.Expr) -> int:
    """A bound on the number of terms after expanding, found without expanding."""
    if expr.is_Pow and expr.exp.is_Integer and expr.exp > 0:
        return int(sympy.binomial(min(_size(expr.base), 10**4) + expr.exp - 1, expr.exp))
    if expr.is_Add or expr.is_Mul:
        return (sum if expr.is_Add else prod)(map(_size, expr.args))
    return 1


def combination(cell: sympy.Expr, counts: tuple[sympy.Symbol, ...]) -> Combination:
    """The cell as a sum of products of basic functions of the ``counts``."""
    if not counts:
        return {(): expanded} if (expanded := sympy.expand(cell)) != 0 else {}
    return {
        (basic, *others): value
        for basic, coefficient in _in_one_count(cell, counts[0])
        for others, value in combination(coefficient, counts[1:]).items()
    }


def _in_one_count(cell: sympy.Expr, count: sympy.Symbol) -> Iterator[tuple[Basic, sympy.Expr]]:
    """The basic functions of one count in the cell, with their coefficients.

    They are those of the polynomial that it is for large counts, and corrections at small ones.
    """
    indicators = [x for x in cell.find(is_indicator) if x.has(count)]

    def where(k: int) -> sympy.Expr:
        truths = {x: sympy.Rel(*x.subs(count, k).args, str(x.func)) for x in indicators}
        return cell.xreplace({x: sympy.Integer(bool(truth)) for x, truth in truths.items()})

    beyond = where(HIGHEST_DEGREE + 1)
    for k in range(HIGHEST_DEGREE + 1) if indicators else ():
        yield Basic(k, True), (where(k) - beyond).xreplace({count: sympy.Integer(k)}) / factorial(k)
    # Newton's forward differences give the coefficients of the falling factorials.
    degree = max(sympy.degree(beyond, count), 0)
    values = [beyond.xreplace({count: sympy.Integer(k)}) for k in range(degree + 1)]
    for k in range(degree + 1):
        yield Basic(k), values[0] / factorial(k)
        values = [after - before for before, after in pairwise(values)]
