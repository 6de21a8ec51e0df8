"""A mean or a variance as a list of terms, each a factor times sums over the cells."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace

import sympy

from estimators.analysis.symbols import DELTA, TOTAL, m, n, p, plain, q


@dataclass(frozen=True)
class Term:
    """``coefficient * scale * outside`` times the sum over the cells of each of ``summands``.

    The coefficient is a number, ``scale`` holds the sample sizes, and ``outside`` all else that is
    the same in every cell. ``sign`` is 1 or -1 if the term never has the other sign, else 0.
    """

    coefficient: sympy.Expr
    scale: sympy.Expr
    outside: sympy.Expr
    summands: tuple[sympy.Expr, ...]
    sign: int = 0

    @property
    def degree(self) -> sympy.Expr:
        """The power of m by which it grows."""
        return growth(self.scale, m)

    @property
    def order(self) -> sympy.Expr:
        """The power of Delta in it."""
        return sum((x.as_coeff_exponent(DELTA)[1] for x in self.summands), sympy.S.Zero)

    def unscaled(self) -> "Term":
        """The term without its coefficient and its sample sizes."""
        return replace(self, coefficient=sympy.S.One, scale=sympy.S.One)

    def text(self, *, absolute: bool = False) -> str:
        """The term in plain syntax or, if ``absolute``, its bound by the triangle inequality."""
        sums = [raised(_sum(x, absolute), k) for x, k in Counter(self.summands).items()]
        above, below = sympy.fraction(self.scale * self.outside)
        top, bottom = sympy.fraction(abs(self.coefficient))
        product = " * ".join([*_factors(top), *_factors(above), *sums]) or "1"
        divisors = [*_factors(bottom), *_factors(below)]
        divisor = " * ".join(divisors)
        minus = "-" if self.coefficient < 0 and not absolute else ""
        if not divisors:
            return minus + product
        return f"{minus}{product} / {divisor if len(divisors) == 1 else f'({divisor})'}"


def growth(scale: sympy.Expr, size: sympy.Symbol) -> sympy.Expr:
    """The power of ``size`` by which a product of powers of sums grows."""
    if scale.is_Add or scale.is_Mul:
        return (max if scale.is_Add else sum)(growth(part, size) for part in scale.args)
    return scale.exp * growth(scale.base, size) if scale.is_Pow else sympy.Integer(scale == size)


def raised(base: str, power: object) -> str:
    """A base that needs no brackets, to a power, in plain syntax."""
    if power == 1:
        return base
    return f"{base}^{power}" if str(power).isdigit() else f"{base}^({power})"


def _sum(summand: sympy.Expr, absolute: bool) -> str:
    rest, order = summand.as_coeff_exponent(DELTA)
    delta = "abs(Delta)" if absolute and order % 2 else "Delta"
    factors = [*_factors(rest), raised(delta, order)] if order else _factors(rest)
    return f"sum({plain(summand) if summand.is_Add else '*'.join(factors)})"


def _factors(product: sympy.Expr) -> list[str]:
    if product.is_Rational:
        return [] if product == 1 else [str(product)]
    found = []
    for factor in product.as_ordered_factors():
        base, power = factor.args if factor.is_Pow else (factor, 1)
        is_bare = base.is_Symbol or base.is_Function or base.is_Integer
        found.append(raised(plain(base) if is_bare else f"({plain(base)})", power))
    return found


def total(terms: Iterable[Term], *, absolute: bool = False) -> str:
    """The sum of the terms in plain syntax."""
    return " + ".join(term.text(absolute=absolute) for term in terms).replace("+ -", "- ") or "0"


def split(
    expr: sympy.Expr, least: Mapping[sympy.Symbol, int], *, collect: bool = False
) -> list[Term]:
    """The terms of a sum of products, in the order of m and then of Delta.

    ``least`` has the sample sizes with their least values. With ``collect``, terms that differ only
    in the sizes are one, as m^2 - m is m*(m - 1).
    """
    groups: dict[tuple[sympy.Expr, ...], sympy.Expr] = defaultdict(lambda: sympy.S.Zero)
    for product in sympy.Add.make_args(expr):
        factors = sympy.Mul.make_args(product)
        sums = sympy.Mul(*(x for x in factors if x.has(TOTAL)))
        scale = sympy.Mul(*(x for x in factors if not x.has(TOTAL) and _is_scale(x, least)))
        outside = sympy.Mul(*(x for x in factors if not x.has(TOTAL) and not _is_scale(x, least)))
        groups[sums, outside, sympy.S.One if collect else scale] += scale
    found = []
    for (sums, outside, _), scale in groups.items():
        coefficient, scale = (sympy.factor(scale) if collect else scale).as_independent(
            *least, as_Add=False
        )
        powers = [x.as_base_exp() for x in sums.as_ordered_factors() if x != 1]
        summands = tuple(base.args[0] for base, power in powers for _ in range(power))
        if coefficient != 0:
            term = Term(coefficient, scale, outside, summands)
            found.append(replace(term, sign=_sign(term, least)))
    return sorted(
        found, key=lambda t: (t.degree, t.order, str(t.summands), str(t.outside), str(t.scale))
    )


def _is_scale(factor: sympy.Expr, sizes: Iterable[sympy.Symbol]) -> bool:
    return bool(factor.is_number or (factor.has(*sizes) and not factor.atoms(sympy.Function)))


def _sign(term: Term, least: Mapping[sympy.Symbol, int]) -> int:
    """1 or -1 if the term never has the other sign, and else 0.

    Only the sizes, n, p and q are known not to be negative. Other letters may be.
    """
    sums = [x for x, times in Counter(term.summands).items() if times % 2]
    factors = [term.coefficient, term.scale, term.outside, *sums]
    values = {x: sympy.Dummy(real=True) for factor in factors for x in factor.free_symbols}
    values |= {x: x for x in (n, p, q)}
    values |= {x: k + sympy.Dummy(nonnegative=True) if k else x for x, k in least.items()}
    sign = 1
    for factor in (y.xreplace(values) for x in factors for y in sympy.Mul.make_args(x)):
        if not (factor.is_nonnegative or _is_positive_power(factor)):
            if not factor.is_nonpositive:
                return 0
            sign = -sign
    return sign


def _is_positive_power(factor: sympy.Expr) -> bool:
    """Whether it is an even power, even of a function that sympy knows nothing of."""
    return bool(factor.is_Pow and factor.exp.is_even)
