"""The collision tester for uniformity (Theorem 55 of the lecture), through its centred form."""

from functools import cache

import sympy

from estimators.analysis import chebyshev
from estimators.analysis.chebyshev import ERROR
from estimators.analysis.moments import poisson_moments, total
from estimators.analysis.record import Analysis, Step, overall
from estimators.analysis.variance import (
    CAVEAT,
    VarianceCheck,
    check_variance,
    claim,
    moments_step,
    number,
    poisson_step,
)
from prover import Result, prove

_CENTRED = "(X - m*p)^2 - X"
_THRESHOLD = "2 * eps^2 * m^2 / n"
_FAR = ["p == 1/n", "eps scalar", "norm(Delta, 1) >= 2*eps", "eps <= 1"]


def analyze_collisions() -> Analysis:
    """Check that order sqrt(n)/eps^2 draws tell uniform on n cells from eps-far in total variation.

    >>> analyze_collisions().figures["sample_size"].endswith("* sqrt(n) / eps^2")
    True
    """
    moments = poisson_moments(_CENTRED)

    @cache
    def variance_at(c: int) -> VarianceCheck:
        return check_variance(moments, [_size(c), *_FAR])

    @cache
    def null_at(c: int) -> Result:
        ratio = f"({total(moments.null_variance)}) / ({_THRESHOLD})^2"
        return prove(f"{ratio} <= {ERROR}", [_size(c), "p == 1/n", "eps, m scalar"])

    def suffices(c: int) -> bool:
        constant = variance_at(c).constant
        return bool(constant and 4 * number(constant) <= sympy.Rational(ERROR) and null_at(c))

    c = chebyshev.smallest_constant(suffices) or 1
    check = variance_at(c)
    margins: list[str | Result] = [
        f"The tester rejects if `T >= {_THRESHOLD}`. Under `@p`, the variance over the squared "
        "threshold is small:",
        null_at(c),
        "If `@q` is far from `@p`, the threshold is at most half the mean:",
        claim(f"{_THRESHOLD} <= ({check.gap}) / 2", _FAR),
        "So the variance, over the squared distance from the mean to the threshold, is at most",
        prove(f"4 * ({check.constant}) <= {ERROR}"),
    ]
    conclusion = f"By the two ratios above, the tester errs with probability at most `{ERROR}`."
    steps = [_centring_step(), poisson_step(), moments_step(moments), *check.steps]
    steps += [Step("The margins", "checked", margins)]
    steps += [Step("Chebyshev's inequality", "cited", [conclusion]), chebyshev.fixed_size_step()]
    verdict = overall([result for step in steps for result in step.results])
    summary = [
        "The centred collision statistic tells the uniform distribution on `n` cells from one that "
        "is at least `eps` away in total variation, with probability at least `2/3`, given a "
        "Poisson sample whose mean is",
        f"$ {_size(c)}",
    ]
    return Analysis(
        title="The collision tester",
        verdict=verdict,
        summary=summary if verdict == "proved" else [f"A claim below was not proved. {CAVEAT}"],
        steps=steps,
        moments=moments,
        bounds=check.bounds,
        constant=check.constant,
        figures={"c": str(c), "sample_size": _size(c).removeprefix("m >= ")},
    )


def _size(c: int) -> str:
    return f"m >= {c} * sqrt(n) / eps^2"


def _centring_step() -> Step:
    same = f"sum({_CENTRED}) == sum(X*(X - 1)) - m^2/n"
    content: list[str | Result] = [
        "The lecture counts the pairs of equal draws, `sum(X*(X - 1))/2`. With exactly `m` draws "
        "and `p == 1/n`, that is an affine function of a centred statistic:",
        prove(same, ["X >= 0", "p == 1/n", "sum(X) == m", "m scalar"]),
        "So at a fixed size the two order samples alike. Under Poisson sampling the raw count "
        "also carries the noise of the sample size, so we analyse the centred one.",
    ]
    return Step("The centred form", "checked", content)
