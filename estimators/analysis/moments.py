"""The mean and variance of a sum over cells, when each count is X ~ Poisson(m (p - Delta))."""

from collections.abc import Iterable
from dataclasses import dataclass
from math import prod

import sympy
from sympy.core.function import AppliedUndef

from prover import InputError, TooLargeError, to_sympy

X, m, p, n = sympy.symbols("X m p n", positive=True)
DELTA = sympy.Symbol("Delta", real=True)

_HIGHEST_DEGREE = 6
_MOST_TERMS = 300


@dataclass(frozen=True)
class Term:
    """coefficient * outside * sum(inside * Delta^order), where ``outside`` has no cell in it."""

    coefficient: sympy.Expr
    outside: sympy.Expr
    inside: sympy.Expr
    order: int

    @property
    def sign(self) -> int:
        """1 or -1 if the term has that sign for every Delta, else 0."""
        factor = self.coefficient * self.outside * self.inside
        return 0 if self.order % 2 else 1 if factor.is_positive else -1 if factor.is_negative else 0

    def text(self, *, absolute: bool = False) -> str:
        """Plain syntax; if ``absolute``, the bound that the triangle inequality gives."""
        delta = "abs(Delta)" if absolute and self.order % 2 else "Delta"
        inside = [*_factors(self.inside), *[_raised(delta, self.order)] * bool(self.order)]
        above, below = sympy.fraction(self.outside)
        cells = f"sum({'*'.join(inside)})" if inside else "n"
        product = " * ".join([*_factors(abs(self.coefficient)), *_factors(above), cells])
        minus = "-" if self.coefficient < 0 and not absolute else ""
        return minus + " / ".join([product, *_factors(below)])


def _raised(base: str, power: sympy.Expr | int) -> str:
    return (
        base if power == 1 else f"{base}^{power}" if str(power).isdigit() else f"{base}^({power})"
    )


def _factors(product: sympy.Expr) -> list[str]:
    if product.is_Rational:
        return [str(product)] * (product != 1)
    powers = [factor.as_base_exp() for factor in product.as_ordered_factors()]
    bare = [b.is_Symbol or b.is_Function or b.is_Integer for b, _ in powers]
    return [
        _raised(plain(b) if is_bare else f"({plain(b)})", e)
        for (b, e), is_bare in zip(powers, bare, strict=True)
    ]


class _Printer(sympy.printing.str.StrPrinter):  # type: ignore[misc]
    def _as_ordered_terms(self, expr: sympy.Expr, order: None = None) -> list[sympy.Expr]:
        return sorted(expr.as_ordered_terms(), key=lambda term: term.could_extract_minus_sign())


def plain(expr: sympy.Expr) -> str:
    return str(_Printer().doprint(expr)).replace("**", "^")


def total(terms: Iterable[Term], *, absolute: bool = False) -> str:
    return " + ".join(term.text(absolute=absolute) for term in terms).replace("+ -", "- ") or "0"


@dataclass(frozen=True)
class Moments:
    """Of one cell's share of the statistic, as sympy expressions in m, p and Delta."""

    statistic: sympy.Expr
    mean: sympy.Expr
    variance: sympy.Expr

    @property
    def gap(self) -> list[Term]:
        """The mean under q, less the mean under p."""
        return [term for term in terms(self.mean) if term.order]

    @property
    def null_variance(self) -> list[Term]:
        return [term for term in terms(self.variance) if not term.order]


def poisson_moments(statistic: str) -> Moments:
    if not isinstance(statistic, str):
        raise InputError("expected the statistic as text, such as '(X - m*p)^2 - X'")
    cell = to_sympy(statistic, sequences=("X", "p"), source="the statistic")
    if cell.is_Function and str(cell.func) == "sum":
        (cell,) = cell.args
    names = {symbol.name for symbol in cell.free_symbols}
    if secret := sorted(names & {"q", "Delta"}):
        raise InputError(f"the statistic can't use {secret[0]}, which the tester does not know")
    if cell.has(sympy.zoo, sympy.nan, sympy.I):
        raise InputError("the statistic divides by 0 or takes an even root of a negative number")
    if "X" not in names or not cell.is_polynomial(X):
        fault = "has X in a divisor, a root or a function" if "X" in names else "has no X"
        raise InputError(
            "expected a polynomial in the count X, such as ((X - m*p)^2 - X) / p^(2/3); "
            f"this statistic {fault}"
        )
    closed, contents = _closed(cell)
    if _size(closed) > _MOST_TERMS or sympy.degree(closed, X) > _HIGHEST_DEGREE:
        raise TooLargeError(
            f"the statistic has degree over {_HIGHEST_DEGREE} in X, or over {_MOST_TERMS} terms"
        )
    polynomial = sympy.Poly(closed, X)
    mean = _expectation(polynomial)
    variance = _expectation(polynomial**2) - mean**2
    return Moments(cell, *(sympy.expand(moment).xreplace(contents) for moment in (mean, variance)))


def _expectation(polynomial: sympy.Poly) -> sympy.Expr:
    # The moments of a Poisson variable are the Bell polynomials of its mean.
    rate = sympy.Dummy()
    mean = sympy.Add(*(c * sympy.bell(k, rate) for (k,), c in polynomial.terms()))
    return mean.xreplace({rate: m * (p - DELTA)})


def _closed(expr: sympy.Expr) -> tuple[sympy.Expr, dict[sympy.Dummy, sympy.Expr]]:
    """With a stand-in for each function and each bracket that expanding would only obscure."""
    stand_ins: dict[sympy.Expr, sympy.Dummy] = {}

    def hide(part: sympy.Expr) -> sympy.Expr:
        is_bracket = part.is_Pow and part.base.is_Add and not part.has(X, DELTA)
        if is_bracket and not (part.exp.is_Integer and part.exp > 0):
            return stand_ins.setdefault(part.base, sympy.Dummy(positive=True)) ** part.exp
        if isinstance(part, AppliedUndef):
            return stand_ins.setdefault(part, sympy.Dummy(positive=True))
        return part.func(*map(hide, part.args)) if part.args else part

    return hide(expr), {dummy: content for content, dummy in stand_ins.items()}


def _size(expr: sympy.Expr) -> int:
    """A bound on the number of terms after expanding, found without expanding."""
    if expr.is_Pow and expr.exp.is_Integer and expr.exp > 0:
        return int(sympy.binomial(min(_size(expr.base), 10**4) + expr.exp - 1, expr.exp))
    return (
        (sum if expr.is_Add else prod)(map(_size, expr.args)) if expr.is_Add or expr.is_Mul else 1
    )


def terms(cell: sympy.Expr) -> list[Term]:
    """The sum of an expanded expression over the cells, in the order of m and then of Delta."""
    found = []
    for product in sympy.Add.make_args(cell) if cell != 0 else ():
        rest, order = product.as_coeff_exponent(DELTA)
        factors = sympy.Mul.make_args(rest)
        coefficient = sympy.Mul(*(factor for factor in factors if factor.is_number))
        inside = sympy.Mul(*filter(_depends_on_cell, factors))
        found.append(Term(coefficient, rest / coefficient / inside, inside, int(order)))
    return sorted(found, key=lambda t: (t.outside.as_coeff_exponent(m)[1], t.order, str(t.inside)))


def _depends_on_cell(expr: sympy.Expr) -> bool:
    if isinstance(expr, AppliedUndef):
        name = str(expr.func)
        if not (name == "abs" or (name in ("max", "min") and len(expr.args) > 1)):
            return False
    return expr == p or any(map(_depends_on_cell, expr.args))
