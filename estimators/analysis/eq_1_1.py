"""Eq. 1.1 of the chapter: false as printed, and derived afresh from the variance."""

from dataclasses import replace
from fractions import Fraction

import sympy

from estimators.analysis.moments import Moments, Term, m, p, terms, total
from estimators.analysis.record import Step
from estimators.analysis.variance import claim
from prover import Result, prove

AS_PRINTED = (
    "sum(p^(2/3) * norm(Delta, 1)^4 / norm(p, 2/3)^2"
    " + 2 * Delta * norm(Delta, 1)^3 / norm(p, 2/3)^(4/3)"
    " + p^(-2/3) * Delta^2 * norm(Delta, 1)^2 / norm(p, 2/3)^(2/3)"
    " + 2 * p^(-1/3) * Delta^2 * norm(Delta, 1) / norm(p, 2/3))"
    " <= 8 * sum(Delta^2 * p^(-2/3))^2"
)

_NORM = sympy.Function("norm")
_D, _P = _NORM(sympy.Symbol("Delta"), 1), _NORM(p, sympy.Rational(2, 3))


def refute_printed_form() -> Step:
    # With these hypotheses, one more cell, the largest, completes p and q to distributions.
    result = claim(AS_PRINTED, ["sum(p) + max(p) <= 1", "sum(p - Delta) <= 1", "n >= 2"])
    content: list[str | Result] = [
        "The chapter reduces the analysis to its Eq. 1.1, printed as",
        result,
    ]
    if result.counterexample:
        entries = result.counterexample.expand()
        null = [Fraction(x) for x in entries["p"]]
        truth = [x - Fraction(delta) for x, delta in zip(null, entries["Delta"], strict=True)]
        first, second = (", ".join(map(str, [1 - sum(cells), *cells])) for cells in (null, truth))
        sides, reason = result.counterexample, result.reason.replace("Delta", "`@Delta`")
        content.append(
            f"That is false. {reason} For two distributions, take `@p` = ({first}) and "
            f"`@q` = ({second}), with all cells but the first in `M`. The left side is then "
            f"{sides.left} and the right side {sides.right}."
        )
    return Step("Eq. 1.1 as printed", "checked", content)


def corrected_form(moments: Moments) -> Step | None:
    """The variance over the squared gap, with 1/m replaced by its bounds at c = 1."""
    if len(moments.gap) != 1:
        return None
    (gap,) = moments.gap
    variance = [term for term in terms(moments.variance) if term.sign >= 0]
    unit = min(abs(term.coefficient) for term in variance)
    square = f"{replace(gap, coefficient=sympy.Integer(1), outside=sympy.Integer(1)).text()}^2"
    substituted = [
        _without_m(
            replace(t, coefficient=t.coefficient / unit, outside=t.outside / gap.outside**2), square
        )
        for t in variance
    ]
    if not all(substituted):
        return None
    found = [term for term in substituted if term]
    constant = sum(abs(term.coefficient) for term in found)
    prose = (
        f"Divide the variance by `{unit * gap.outside**2}` and take `Delta` in absolute value. "
        "Bound each factor `1/m` by the first condition or, where that is not enough, by the "
        "second with `p` for `min(p)`, both at `c == 1`. That gives the right form of Eq. 1.1, "
        f"with {len(found)} terms:"
    )
    result = prove(
        f"{total(found, absolute=True)} <= {constant} * {square}", ["p > 0", "Delta real"]
    )
    return Step("Eq. 1.1 corrected", "checked", [prose, result])


def _without_m(term: Term, square: str) -> Term | None:
    """The term with as few uses of the second condition as let the prover bound it."""
    rest, power = term.outside.as_coeff_exponent(m)
    third = sympy.Rational(1, 3)
    for second in range(int(-power) + 1) if power.is_Integer else ():
        outside = rest * (_D**2 / _P) ** (-power - second) * (_D / _P**third) ** second
        candidate = replace(term, outside=outside, inside=term.inside * p ** (third * second))
        if prove(f"{candidate.text(absolute=True)} <~ {square}", ["p > 0", "Delta real"]):
            return candidate
    return None
