"""Conditions on the sample size under which each term of the variance is small enough."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from fractions import Fraction

import sympy

from estimators.analysis.moments import Moments, Term, m, terms
from estimators.analysis.variance import check_variance
from prover import bound

_DISTANCE = "norm(Delta, 1)"
_SETTING = ("p, Delta sequence", "p > 0", "Delta > 0")


def sufficient_conditions(moments: Moments, given: Sequence[str]) -> list[str]:
    """In terms of p and the l1 distance, which are all that a tester knows. Empty if none are."""
    # Of the gap's terms with a fixed sign, the one that grows fastest with m.
    signal = max((x for x in moments.gap if x.sign), key=_degree, default=None)
    if signal is None:
        return []
    found = []
    for noise in (term for term in terms(moments.variance) if term.sign >= 0):
        condition = _condition(noise, signal)
        if condition is None:
            return []
        found += [condition] * (condition not in found)
    for condition in sorted(found, key=len, reverse=True):
        others = [x for x in found if x != condition]
        if others and check_variance(moments, [*given, *others]).verdict == "proved":
            found = others
    return found


def _degree(term: Term) -> sympy.Expr:
    return term.outside.as_coeff_exponent(m)[1]


def _without_m(term: Term) -> str:
    bare = replace(term, coefficient=sympy.S.One, outside=term.outside.as_coeff_exponent(m)[0])
    return bare.text(absolute=True)


def _condition(noise: Term, signal: Term) -> str | None:
    spare = 2 * _degree(signal) - _degree(noise)
    if spare <= 0 or any(
        x.outside.as_coeff_exponent(m)[0].has(m) or x.inside.has(m) for x in (noise, signal)
    ):
        return None
    ratio = f"({_without_m(noise)}) / ({_without_m(signal)})^2"
    for quantities in _quantities(noise, signal):
        if bounds := bound(ratio, quantities, _SETTING, lower=False).upper:
            # The fewer the extremes of p and the lengths in it, the more it says.
            best = min(bounds, key=lambda x: list(map(abs, x.powers.values()))[::-1])
            powers = {x: power / Fraction(str(spare)) for x, power in best.powers.items()}
            above, below = (
                [_raised(x, power * side) for x, power in powers.items() if power * side > 0]
                for side in (1, -1)
            )
            return " / ".join([f"m >= {' * '.join(above) or 1}", *below])
    return None


def _quantities(noise: Term, signal: Term) -> Iterator[list[str]]:
    """Ever longer lists. Hölder's inequality pairs the signal with one sum over p."""
    dual = replace(signal, inside=signal.inside ** sympy.Rational(-1, signal.order - 1), order=0)
    known = [_DISTANCE, *(_sum_over_p(x) for x in (dual, noise) if not x.order)]
    for more in ([], ["min(p)"], ["n"], ["max(p)"]):
        known += more
        yield list(dict.fromkeys(known))


def _sum_over_p(term: Term) -> str:
    return _without_m(replace(term, outside=sympy.S.One))


def _raised(base: str, power: Fraction) -> str:
    return (
        base if power == 1 else f"{base}^{power}" if power.denominator == 1 else f"{base}^({power})"
    )
