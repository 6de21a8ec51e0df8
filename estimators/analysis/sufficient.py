"""Conditions on the sample size under which each term of the variance is small enough."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from fractions import Fraction

import sympy

from estimators.analysis import timing
from estimators.analysis.chebyshev import least_constant
from estimators.analysis.moments import Moments
from estimators.analysis.setting import Setting, letters_in
from estimators.analysis.symbols import DELTA, m, n, plain
from estimators.analysis.terms import Term, raised
from estimators.analysis.variance import VarianceCheck
from prover import InputError, bound

_ANY_CELLS = ("p, q, Delta sequence", "p, q, Delta > 0")
# With a larger m the prover may find another proof, whose constant is worse than was foreseen.
_ROUNDS = 3

# The check of an analysis, with some more conditions.
Check = Callable[[Sequence[str]], VarianceCheck]


def sufficient_conditions(moments: Moments, setting: Setting, check: Check) -> list[str]:
    """Lower bounds on m, in what a tester knows, that prove the check. Empty if none are found."""
    # Of the gap's terms with a fixed sign, the one that grows fastest with m.
    signal = max((x for x in moments.gap if x.sign), key=lambda x: x.degree, default=None)
    if signal is None or moments.sampling.letters != [m]:
        return []
    found = []
    for noise in (term for term in moments.variance if term.sign >= 0):
        condition = _condition(noise, signal, _quantities(moments, setting, noise, signal))
        if condition is None:
            return []
        if condition not in found:
            found.append(condition)
    for condition in sorted(found, key=len, reverse=True):
        others = [x for x in found if x != condition]
        if others and check(others).verdict == "proved":
            found = others
    return found


def with_constants(
    conditions: Sequence[str], bare: VarianceCheck, check: Check
) -> tuple[list[str], VarianceCheck]:
    """The conditions of the ``bare`` check, times a factor that brings its error down to 1/3.

    With them comes their own check. If no factor is found, there are none, and it is the bare one.
    """
    factor, last = 1, bare
    for _ in range(_ROUNDS):
        # Here m stands for a further factor.
        terms = " + ".join(f"({x.constant}) / m^({x.decay})" for x in last.bounds) or "0/m"
        factor *= (
            least_constant(f"({plain(sympy.S(last.per_constant))}) * ({terms}) <= 1/3", "1") or 1
        )
        sizes = [x.replace(">= ", f">= {factor} * ").replace("* 1 /", "/") for x in conditions]
        if (last := check(sizes)).error is None:
            break
        if last.error <= sympy.Rational(1, 3):
            return sizes, last
    return [], bare


def _without_m(term: Term) -> str:
    return term.unscaled().text(absolute=True)


def _condition(
    noise: Term, signal: Term, choices: Iterator[tuple[list[str], Sequence[str]]]
) -> str | None:
    """A bound on m that keeps ``noise`` within a constant of the squared ``signal``, or None.

    It is in the first list of quantities among the ``choices`` that gives one.
    """
    spare = 2 * signal.degree - noise.degree
    if spare <= 0 or any(x.has(m) for t in (noise, signal) for x in (t.outside, *t.summands)):
        return None
    ratio = f"({_without_m(noise)}) / ({_without_m(signal)})^2"
    for quantities, given in choices:
        try:
            bounds = bound(ratio, quantities, given, lower=False, timeout=timing.allowance()).upper
        except InputError:
            continue
        if bounds:
            # The fewer the extremes of p and the lengths in it, the more it says.
            best = min(bounds, key=lambda x: list(map(abs, x.powers.values()))[::-1])
            powers = {x: power / Fraction(str(spare)) for x, power in best.powers.items()}
            above, below = (
                [raised(x, power * side) for x, power in powers.items() if power * side > 0]
                for side in (1, -1)
            )
            return " / ".join([f"m >= {' * '.join(above) or 1}", *below])
    return None


def _quantities(
    moments: Moments, setting: Setting, noise: Term, signal: Term
) -> Iterator[tuple[list[str], Sequence[str]]]:
    """Ever longer lists of quantities to bound the ratio by, each with its hypotheses."""
    reading = setting.reading
    about_distance = [x for x in setting.given if letters_in([x]) & {"q", "Delta"}]
    if numbers := sorted(x for x in letters_in(about_distance) if f"{x} scalar" in reading.assume):
        # The conditions name a distance, such as eps.
        yield [*numbers, n.name], [x for x in reading.assume if m.name not in letters_in([x])]
    if len(moments.sampling.sizes) > 1:
        yield ["norm(Delta, 2)", "norm(p + q, 2)"], ("p, q sequence", "p, q > 0", "Delta > 0")
    # Hölder's inequality pairs the signal with one sum over p.
    known = ["norm(Delta, 1)"]
    if len(signal.summands) == 1 and signal.order > 1:
        weight = signal.summands[0].subs(DELTA, 1) ** (-1 / (signal.order - 1))
        known.append(_sum_over_p(replace(signal, summands=(weight,))))
    if not noise.order:
        known.append(_sum_over_p(noise))
    for more in ([], ["min(p)"], ["n"], ["max(p)"]):
        known += more
        yield list(dict.fromkeys(known)), _ANY_CELLS


def _sum_over_p(term: Term) -> str:
    is_count = term.summands in ((), (sympy.S.One,))
    return n.name if is_count else _without_m(replace(term, outside=sympy.S.One))
