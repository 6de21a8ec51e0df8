"""The analysis of Algorithm 1.4, from its statistic to a sample size with explicit constants."""

import math
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cache

import sympy
from numpy.typing import ArrayLike

from estimators.analysis import chebyshev, eq_1_1
from estimators.analysis.chebyshev import ERROR
from estimators.analysis.moments import DELTA, Moments, poisson_moments, total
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
from estimators.testing.two_thirds import STATISTIC, trimmed_norm
from prover import InputError, Result, prove

_TITLE = "The 2/3-norm identity tester"
_NEEDS = ("norm(p, 2/3) / norm(Delta, 1)^2", "norm(p, 2/3)^(1/3) / (norm(Delta, 1) * min(p)^(1/3))")
# The threshold is sqrt(8) standard deviations of the null, as in Algorithm 1.4.
_NULL_ERROR = Fraction(1, 8)


@dataclass(frozen=True, repr=False, kw_only=True)
class IdentityAnalysis(Analysis):
    """If proved, m = max(tail_constant / eps, norm_constant * N / eps^2) suffices."""

    tail_constant: int | None = None
    norm_constant: int | None = None

    def mean_sample_size(self, p: ArrayLike, *, l1: float) -> int:
        """The mean m of a Poisson sample with which the tester errs less than 1/3 of the time."""
        if self.tail_constant is None or self.norm_constant is None:
            raise ValueError("this analysis did not reach a sample size")
        if not 0 < l1 <= 2:
            raise InputError(f"expected an l1 distance above 0 and at most 2, not {l1}")
        norm = trimmed_norm(p, l1 / 16)
        return math.ceil(max(self.tail_constant / l1, self.norm_constant * norm / l1**2))

    def sample_size(self, p: ArrayLike, *, l1: float) -> int:
        """The fixed number of draws from which that Poisson sample can be taken."""
        mean = self.mean_sample_size(p, l1=l1)
        return math.ceil(mean + chebyshev.SPARE_DEVIATIONS * math.sqrt(mean))


def analyze_identity(statistic: str = STATISTIC) -> IdentityAnalysis:
    """Check the 2/3-norm tester's analysis (Valiant and Valiant, Theorem 1.12a).

    With another ``statistic``, the same argument is tried with that in the first test.

    >>> analysis = analyze_identity()
    >>> analysis.verdict, analysis.norm_constant <= 10_000
    ('proved', True)
    """
    moments = poisson_moments(statistic)
    null_mean = moments.mean.subs(DELTA, 0)
    threshold = f"sqrt({1 / _NULL_ERROR} * ({total(moments.null_variance)}))"
    steps = [
        _tester_step(
            threshold, centred=null_mean == 0, downward=all(t.sign < 0 for t in moments.gap)
        )
    ]
    steps += [poisson_step(), moments_step(moments), eq_1_1.refute_printed_form()]

    @cache
    def variance_at(c: int) -> VarianceCheck:
        return check_variance(moments, _conditions(c))

    @cache
    def threshold_at(c: int) -> Result:
        return claim(f"{threshold} <~ {variance_at(c).gap}", _conditions(c))

    def miss(c: int) -> sympy.Expr:
        share = number(threshold_at(c).constant)
        return number(variance_at(c).constant) / (1 - share) ** 2 if share < 1 else sympy.oo

    first = variance_at(1)
    c = (
        first.constant
        and threshold_at(1)
        and chebyshev.smallest_constant(lambda c: miss(c) <= ERROR)
    )
    if not isinstance(c, int):
        return _stopped(moments, steps, first)
    check, (tail_constant, tail_steps) = variance_at(c), _tail_steps()
    norm_constant, size_step = _size_step(c)
    main = [_conditions_step(), *filter(None, [eq_1_1.corrected_form(moments)])]
    main += [*check.steps, _margin_step(c, check, threshold_at(c)), _cut_step(), size_step]
    main += [*tail_steps, _chebyshev_step(), chebyshev.fixed_size_step()]
    size = f"max({tail_constant}/eps, {norm_constant} * N / eps^2)"
    summary = [
        "The tester tells `@q` = `@p` from `norm(p - q, 1) >= eps` with probability at least "
        "`2/3`, given a Poisson sample whose mean is",
        f"$ m >= {size}",
        "where `N` is the 2/3-norm of `@p` without its largest cell and without the lightest "
        "cells that hold at most `eps/16`. A Poisson sample can be taken from a fixed one of "
        f"`m + {chebyshev.SPARE_DEVIATIONS}*sqrt(m)` draws. Numbers such as Eq. 1.1 refer to "
        "G. and P. Valiant's chapter in Beyond the Worst-Case Analysis of Algorithms.",
    ]
    verdict = overall([result for step in main for result in step.results])
    return IdentityAnalysis(
        title=_TITLE,
        verdict=verdict,
        summary=summary if verdict == "proved" else [f"A claim below was not proved. {CAVEAT}"],
        steps=steps + main,
        moments=moments,
        bounds=check.bounds,
        constant=check.constant,
        figures={"c": str(c), "sample_size": size} if verdict == "proved" else {},
        index_set="M",
        tail_constant=tail_constant if verdict == "proved" else None,
        norm_constant=norm_constant if verdict == "proved" else None,
    )


def _stopped(moments: Moments, steps: list[Step], check: VarianceCheck) -> IdentityAnalysis:
    if check.verdict == "proved":
        summary = f"No constant in the conditions on `m` makes Chebyshev's bound small. {CAVEAT}"
        check = replace(check, verdict="unknown", summary=[summary])
    return IdentityAnalysis(
        title=_TITLE,
        verdict=check.verdict,
        summary=check.summary,
        steps=[*steps, _conditions_step(), *check.steps],
        moments=moments,
        bounds=check.bounds,
        index_set="M",
    )


def _conditions(c: int | str) -> list[str]:
    return [f"m >= {c} * {need}" if c != 1 else f"m >= {need}" for need in _NEEDS]


def _tester_step(threshold: str, *, centred: bool, downward: bool) -> Step:
    excess = (
        "`T` exceeds"
        if centred and not downward
        else "`T` differs from its mean under `@p` by more than"
    )
    content: list[str | Result] = [
        "Sort `@p` downward. Let `S` be the lightest cells that together hold at most `eps/8`, and "
        "`M` all others but the largest. From here on, sums and norms run over `M`. The tester "
        f"rejects if more than `3/16 * eps * m` draws fall in `S`, or if the statistic {excess}",
        f"$ tau == {threshold}",
        f"which is `sqrt({1 / _NULL_ERROR})` of its standard deviations under `@p`.",
    ]
    if printed := prove(f"{threshold} == 4 * m * norm(p, 2/3)^(1/3)", ["p > 0", "m scalar"]):
        content += ["This is the threshold of Algorithm 1.4:", printed]
    return Step("The tester", "checked" if printed else "definition", content)


def _conditions_step() -> Step:
    prose = "For a constant `c` that is fixed below, we ask of the sample size that"
    displays = [f"$ {condition}" for condition in _conditions("c")]
    return Step("Two conditions on the sample size", "definition", [prose, *displays])


def _margin_step(c: int, check: VarianceCheck, threshold: Result) -> Step:
    content: list[str | Result] = [
        f"We took `c == {c}`, the least whole number for which this step works. Under the same "
        "conditions the threshold is a small part of the gap in means:",
        threshold,
        "So the variance, over the squared distance from the mean to the threshold, is at most",
        prove(f"({check.constant}) / (1 - {threshold.constant})^2 <= {ERROR}"),
    ]
    return Step("The margin over the threshold", "checked", content)


def _cut_step() -> Step:
    content = [
        "If `@p` and `@q` are at least `eps` apart, then either `@q` puts at least `eps/4` on `S`, "
        "or on `M` we have `norm(Delta, 1) >= eps/8` (Exercise 1.6 of the chapter).",
        "The cells counted in `N` include `M`, so `norm(p, 2/3) <= N`. The lightest cell of `M` "
        "and those after it hold more than `eps/8`, of which the cut at `eps/16` leaves more than "
        "`eps/16`. None of them is above `min(p)`, so",
        "$ min(p)^(1/3) * N^(2/3) >= eps/16",
    ]
    return Step("Two lemmas about the cut", "cited", content)


def _size_step(c: int) -> tuple[int, Step]:
    lemmas = ["norm(Delta, 1) >= eps/8", "norm(p, 2/3) <= N", "min(p)^(1/3) * N^(2/3) >= eps/16"]
    lemmas += ["p > 0", "Delta real", "eps, N scalar"]
    factors = [prove(f"{c} * {need} <~ N / eps^2", lemmas).constant for need in _NEEDS]
    constant = int(sympy.ceiling(max(map(number, factors))))
    size = f"m >= {constant} * N / eps^2"
    results = [prove(condition, [size, *lemmas]) for condition in _conditions(c)]
    prose = f"In the second case, these lemmas and `{size}` give both conditions:"
    return constant, Step("From the cut to the conditions", "checked", [prose, *results])


def _tail_steps() -> tuple[int, list[Step]]:
    """The count in S is Poisson, so its mean and its variance are one number, lambda."""
    cases = [
        (
            "lambda <= eps*m/8",
            "lambda + eps*m/16 <= 3/16*eps*m",
            "lambda / (eps*m/16)^2",
            ERROR - _NULL_ERROR,
        ),
        ("lambda >= eps*m/4", "lambda - lambda/4 >= 3/16*eps*m", "lambda / (lambda/4)^2", ERROR),
    ]
    needs = [
        number(prove(f"{ratio} <~ 1/(eps*m)", [mean]).constant) / error
        for mean, _, ratio, error in cases
    ]
    constant = int(sympy.ceiling(max(needs)))
    content: list[str | Result] = [
        "The number of draws in `S` is Poisson; call its mean, which is also its variance, "
        f"`lambda`. Let `m >= {constant}/eps`."
    ]
    for where, (mean, distance, ratio, error) in zip(
        ("Under `@p`", "If `@q` puts at least `eps/4` on `S`"), cases, strict=True
    ):
        given = [mean, f"m >= {constant}/eps"]
        content += [f"{where}, we have `{mean}`. That puts the threshold away from the mean,"]
        content += [prove(distance, given), "and the variance over the squared distance is"]
        content += [prove(f"{ratio} <= {error}", given)]
    return constant, [Step("The tail test", "checked", content)]


def _chebyshev_step() -> Step:
    prose = (
        f"Under `@p`, the statistic passes its threshold with probability at most `{_NULL_ERROR}`, "
        f"and the tail test rejects with probability at most `{ERROR - _NULL_ERROR}`. If `@q` is "
        "far from `@p`, then by the first lemma one of the two tests has its margin, and it misses "
        f"with probability at most `{ERROR}`. Either way the tester errs with probability at most "
        f"`{ERROR}`."
    )
    return Step("Chebyshev's inequality", "cited", [prose])
