"""Eq. 1.1 of the chapter: false as printed, and derived afresh from the variance."""

from dataclasses import replace
from fractions import Fraction

import sympy

from estimators.analysis.appendix import Item, Step
from estimators.analysis.moments import Moments
from estimators.analysis.setting import Setting
from estimators.analysis.symbols import m, p
from estimators.analysis.terms import Term, total
from estimators.analysis.timing import prove

AS_PRINTED = (
    "sum(p^(2/3) * norm(Delta, 1)^4 / norm(p, 2/3)^2"
    " + 2 * Delta * norm(Delta, 1)^3 / norm(p, 2/3)^(4/3)"
    " + p^(-2/3) * Delta^2 * norm(Delta, 1)^2 / norm(p, 2/3)^(2/3)"
    " + 2 * p^(-1/3) * Delta^2 * norm(Delta, 1) / norm(p, 2/3))"
    " <= 8 * sum(Delta^2 * p^(-2/3))^2"
)

_NORM = sympy.Function("norm")
_D, _P = _NORM(sympy.Symbol("Delta"), 1), _NORM(p, sympy.Rational(2, 3))
_THIRD = sympy.Rational(1, 3)
# Two bounds on 1/m, up to a constant. The second has the cell's own p for the least one.
_FIRST, _SECOND = _D**2 / _P, _D / _P**_THIRD
_CELLS = ["p > 0", "Delta real"]


def remarks(moments: Moments) -> list[Step]:
    """The remarks that refute Eq. 1.1 as printed, and prove its corrected form."""
    return [_printed_form(moments), _corrected_form(moments)]


def _printed_form(moments: Moments) -> Step:
    # With these hypotheses, one more cell, the largest, completes p and q to distributions.
    given = ["sum(p) + max(p) <= 1", "sum(p - Delta) <= 1", "n >= 2"]
    result = Setting.of(moments, given).claim(AS_PRINTED)
    content: list[Item] = [
        "The argument above does not use Eq. 1.1 of the chapter, which our copy prints as",
        result,
    ]
    if sides := result.counterexample:
        entries = sides.expand()
        null = [Fraction(x) for x in entries["p"]]
        truth = [x - Fraction(delta) for x, delta in zip(null, entries["Delta"], strict=True)]
        first, second = (", ".join(map(str, [1 - sum(cells), *cells])) for cells in (null, truth))
        content.append(
            "That is false: the fourth term has degree 3 in `@Delta`, and the right side degree "
            f"4. Take `@p` = ({first}) and `@q` = ({second}), with all cells but the first in "
            f"`M`. The left side is then {sides.left} and the right side {sides.right}."
        )
    return Step("Eq. 1.1 as printed", "checked", (), content, "Remark", "M")


def _corrected_form(moments: Moments) -> Step:
    """The remark that bounds the variance by the squared gap, with 1/m replaced by its bounds."""
    (gap,) = moments.gap
    unit, square = 2 * gap.scale**2, f"{gap.unscaled().text()}^2"
    terms = [_without_m(term, unit, square) for term in moments.variance]
    constant = sum(abs(term.coefficient) for term in terms)
    content: list[Item] = [
        "Divide the variance by `2*m^4` and take `Delta` in absolute value. For each factor `1/m` "
        "put `norm(Delta, 1)^2 / norm(p, 2/3)` or, where that is not enough, "
        "`p^(1/3) * norm(Delta, 1) / norm(p, 2/3)^(1/3)`. That gives the right form of Eq. 1.1, "
        "with five terms:",
        prove(f"{total(terms, absolute=True)} <= {constant} * {square}", _CELLS),
    ]
    return Step("Eq. 1.1 corrected", "checked", (), content, "Remark", "M")


def _without_m(term: Term, unit: sympy.Expr, square: str) -> Term:
    """The term over ``unit``, with as few uses of the second bound as let the prover bound it."""
    coefficient, power = (term.coefficient * term.scale / unit).as_coeff_exponent(m)
    for second in range(int(-power) + 1):
        candidate = replace(
            term.unscaled(),
            coefficient=coefficient,
            outside=_FIRST ** (-power - second) * _SECOND**second,
            summands=(term.summands[0] * p ** (_THIRD * second),),
        )
        if prove(f"{candidate.text(absolute=True)} <~ {square}", _CELLS):
            break
    return candidate
