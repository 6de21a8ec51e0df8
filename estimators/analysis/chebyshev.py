"""What the testers' analyses share: Chebyshev's inequality, Poisson samples, and a sample size."""

from collections.abc import Sequence
from fractions import Fraction

import sympy

from estimators.analysis import timing
from estimators.analysis.appendix import Item, Step
from estimators.analysis.symbols import number, plain
from estimators.analysis.timing import prove
from estimators.testing.two_thirds import SPARE_DEVIATIONS
from prover import Result, solve

CHEBYSHEV = "Chebyshev's inequality"
FIXED_SIZE = "A Poisson sample from a fixed one"
# Of the error of 1/3, this much is kept for each sample that may run short of draws.
RUNNING_SHORT = Fraction(1, 100)
ERROR = Fraction(1, 3) - RUNNING_SHORT
_CENTRED = ["Z real", "r, t scalar", "r, t > 0", "E(Z) == 0", "E(Z^2) <= r*t^2"]
_PREMISE = "Let `Z` have mean 0 and variance at most `r*t^2`, where `r` and `t` are positive. Then"


def two_sided_step() -> Step:
    """The lemma that is Chebyshev's inequality."""
    content: list[Item] = [
        "Where `abs(Z) >= t` we have `Z^2/t^2 >= 1`. So",
        prove("Pr(abs(Z) >= t) <= E(Z^2)/t^2 <= r", _CENTRED),
    ]
    return Step(CHEBYSHEV, "checked", content, [_PREMISE, "$ Pr(abs(Z) >= t) <= r"], "Lemma")


def one_sided_step() -> Step:
    """That lemma with Cantelli's form, which allows a one-sided tester a larger variance."""
    content: list[Item] = [
        "For the first bound, `Z^2 >= t^2` wherever `abs(Z) >= t`. For the second, which is "
        "Cantelli's, `(Z + r*t)^2 >= (t + r*t)^2` wherever `Z >= t`. Taking expectations,",
        prove("Pr(abs(Z) >= t) <= E(Z^2)/t^2 <= r", _CENTRED),
        prove("Pr(Z >= t) <= E((Z + r*t)^2)/(t + r*t)^2 <= r/(1 + r)", _CENTRED),
    ]
    statement = [
        f"{_PREMISE} `Pr(abs(Z) >= t) <= r` and `Pr(Z >= t) <= r/(1 + r)`, and likewise for `-Z`."
    ]
    return Step(CHEBYSHEV, "checked", content, statement, "Lemma")


def ratio_for(error: Fraction) -> Fraction:
    """The r at which the one-sided bound r/(1 + r) is this error."""
    return error / (1 - error)


def poisson_step(sizes: Sequence[str] = ("m",)) -> Step:
    """The step that says how the samples, with these mean sizes, are drawn."""
    prose = (
        f"Draw a Poisson number of samples from `@q`, with mean `{sizes[0]}`. The counts `X` are "
        f"then independent Poisson variables with means `{_times(sizes[0], 'q')}`."
    )
    if len(sizes) > 1:
        prose += (
            " A second sample, from `@p`, has counts `Y` that are independent of those and of each "
            f"other, with means `{_times(sizes[1], 'p')}`."
        )
    return Step("Poisson sampling and independence", "cited", [f"{prose} Write `Delta == p - q`."])


def _times(size: str, letter: str) -> str:
    return plain(number(size) * sympy.Symbol(letter))


def fixed_size_step() -> Step:
    """The lemma that a slightly larger sample of fixed size yields a Poisson one."""
    spare = f"{SPARE_DEVIATIONS}*sqrt(m)"
    statement = [
        f"From `m + {spare}` draws one can take a Poisson sample with mean `m`, except with "
        f"probability `{RUNNING_SHORT}`."
    ]
    content: list[Item] = [
        "Pick a Poisson number with mean `m`, and use only that many draws. Its variance is",
        prove(f"m <= {RUNNING_SHORT} * ({spare})^2"),
        f"so {{{{{CHEBYSHEV}}}}} bounds the chance that it is too large.",
    ]
    return Step(FIXED_SIZE, "checked", content, statement, "Lemma")


def least_constant(claim: str, unit: str, assume: Sequence[str] = ()) -> int | None:
    """The least whole c, to within 1%, for which m >= c * unit makes the claim true, or None."""
    solution = solve(claim, "m", assume, timeout=timing.allowance())
    timing.check()
    bounds = [number(x.removeprefix("m >= ")) for x in solution.conditions if x.startswith("m >= ")]
    is_solved = solution.verdict != "none" and solution.proof is not None
    if not is_solved or len(bounds) < len(solution.conditions):
        return None
    ratios = [sympy.simplify(bound / number(unit)) for bound in bounds]
    return int(sympy.ceiling(max(ratios, default=1))) if all(x.is_number for x in ratios) else None


def under_size(claim: str, unit: str, assume: Sequence[str] = ()) -> tuple[int, Result]:
    """The ``least_constant``, or 1 if there is none, and the verdict on the claim with it."""
    constant = least_constant(claim, unit, assume) or 1
    return constant, prove(claim, [f"m >= {constant} * {unit}", *assume])
