"""The analysis of Algorithm 1.4, from its statistic to a sample size with explicit constants."""

from dataclasses import dataclass, replace
from fractions import Fraction

import sympy
from numpy.typing import ArrayLike

from estimators.analysis import chebyshev, cut, eq_1_1, timing
from estimators.analysis.appendix import Item, Step
from estimators.analysis.cell import read_cell
from estimators.analysis.chebyshev import CHEBYSHEV, ERROR, FIXED_SIZE
from estimators.analysis.moments import Moments, Sampling, moments_of
from estimators.analysis.record import NOT_PROVED, Analysis, Bound, overall, verdict_of, within
from estimators.analysis.setting import Setting
from estimators.analysis.symbols import Y, number, plain
from estimators.analysis.terms import raised, total
from estimators.analysis.variance import Gap, NoGapError, failure_of, moments_step, signed_gap
from estimators.testing import two_thirds
from estimators.testing.two_thirds import SPARE_DEVIATIONS, STATISTIC
from prover import InputError, Result

_TITLE = "The 2/3-norm identity tester"
_VARIANCE, _FIRST_TEST = "The variance and the threshold", "The medium cells"
# The threshold is sqrt(8) standard deviations of the null, as in Algorithm 1.4. By the one-sided
# bound, that is passed with probability 1/9.
_NULL_RATIO = Fraction(1, 8)
_NULL_ERROR = _NULL_RATIO / (1 + _NULL_RATIO)
_UNIT = "N/(m*eps^2)"
# For the chapter's own statistic, the way from each term of its variance to the prover's bound.
_WAYPOINTS = [
    "2 * m^2 * N^(2/3)",
    "4 * m^2 * norm(Delta, 1) / min(p)^(1/3) <= 64 * m * N * sqrt(G) / eps",
    "2 * G / min(p)^(2/3) <= 512 * N^(4/3) * G / eps^2",
    "4 * m * max(p)^(1/3) * G <= 4 * m * N^(1/3) * G",
    "4 * G^(3/2) / min(p)^(1/3) <= 64 * N^(2/3) * G^(3/2) / eps",
]


@dataclass(frozen=True, repr=False, kw_only=True)
class IdentityAnalysis(Analysis):
    """If proved, a mean of m = max(tail_constant / eps, norm_constant * N / eps^2) suffices."""

    tail_constant: int | None = None
    norm_constant: int | None = None

    def mean_sample_size(self, p: ArrayLike, *, l1: float) -> int:
        """The mean m of a Poisson sample with which the tester errs less than 1/3 of the time."""
        if self.tail_constant is None or self.norm_constant is None:
            raise ValueError("this analysis did not reach a sample size")
        if not 0 < l1 <= 2:
            raise InputError(f"expected an l1 distance above 0 and at most 2, not {l1}")
        return two_thirds.mean_sample_size(p, l1, self.tail_constant, self.norm_constant)

    def sample_size(self, p: ArrayLike, *, l1: float) -> int:
        """The fixed number of draws from which that Poisson sample can be taken."""
        return two_thirds.with_spare_draws(self.mean_sample_size(p, l1=l1))


def analyze_identity(
    statistic: str | sympy.Expr = STATISTIC, *, timeout: float = timing.DEFAULT_SECONDS
) -> IdentityAnalysis:
    """Check the 2/3-norm tester's analysis (Valiant and Valiant, Theorem 1.12a).

    With another ``statistic``, the same argument is tried with that in the first test.
    """
    cell = read_cell(statistic)
    if others := sorted({x.name for x in cell.free_symbols} - {"X", "m", "n", "p"}):
        hint = "; analyze takes two samples" if cell.has(Y) else ""
        raise InputError(f"the identity tester's statistic can't use {others[0]}{hint}")
    return within(timeout, lambda: _analysis(cell), IdentityAnalysis, _TITLE)


def _analysis(cell: sympy.Expr) -> IdentityAnalysis:
    moments = moments_of(cell, Sampling())
    is_chapters = cell == read_cell(STATISTIC)
    setting = Setting.of(moments, [*cut.ON_MEDIUM_CELLS, "eps, N scalar"])
    stopped = IdentityAnalysis(title=_TITLE, verdict="unknown", summary=[], moments=moments)
    try:
        gap = signed_gap(moments, setting)
    except NoGapError as error:
        steps = [chebyshev.poisson_step(), moments_step(moments, "M"), *error.check.steps]
        return replace(stopped, summary=error.check.summary, steps=steps)
    threshold = _threshold(moments, is_chapters)
    setting = setting.with_more("G, u scalar", f"G == {gap.text}", f"u == {_UNIT}")
    bounds = _bounds(moments, gap, setting)
    share = setting.claim(f"{threshold} <~ {raised('u', _null_decay(moments, gap))} * G")
    steps = [chebyshev.poisson_step(), _tester_step(moments, gap, threshold)]
    steps += [moments_step(moments, "M")]
    if (verdict := overall([share, *(x.result for x in bounds)])) != "proved":
        content = [*_premise(gap), *gap.evidence, *(x.result for x in bounds), share]
        steps.append(Step(_VARIANCE, "checked", content, index_set="M", is_terse=True))
        summary = NOT_PROVED if all(x.result for x in bounds) else failure_of(bounds)
        return replace(stopped, verdict=verdict, summary=[summary], steps=steps, bounds=bounds)

    noise = _in_u(bounds)
    level = number(share.constant) * number("u") ** _null_decay(moments, gap)
    tail_constant, tail_step = cut.tail_step(ERROR - _NULL_ERROR)
    norm_constant, first_test = _first_test_step(noise, level, threshold, moments)
    size = f"max({tail_constant}/eps, {norm_constant} * N / eps^2)"
    steps += [chebyshev.one_sided_step(), chebyshev.fixed_size_step()]
    steps += [cut.distance_step(), cut.lightest_step(), tail_step]
    steps += [_variance_step(gap, setting, bounds, share, level, is_chapters), first_test]
    steps += [_theorem(size), *(eq_1_1.remarks(moments) if is_chapters else ())]
    if (verdict := verdict_of(steps)) != "proved":
        return replace(stopped, verdict=verdict, summary=[NOT_PROVED], steps=steps, bounds=bounds)
    summary = (
        "The tester tells `@q` = `@p` from `norm(p - q, 1) >= eps` with probability at least "
        f"`2/3`, given a Poisson sample whose mean is at least `{size}`. Here `N` is the 2/3-norm "
        "of `@p` without its largest cell and without the lightest cells that hold at most "
        "`eps/16`. The chapter is G. and P. Valiant's, in Beyond the Worst-Case Analysis of "
        "Algorithms."
    )
    return replace(
        stopped,
        verdict="proved",
        summary=[summary],
        steps=steps,
        bounds=bounds,
        constant=plain(noise.subs(number("u"), sympy.Rational(1, norm_constant))),
        figures={"c": str(norm_constant), "sample_size": size},
        tail_constant=tail_constant,
        norm_constant=norm_constant,
    )


def _threshold(moments: Moments, is_chapters: bool) -> str:
    """The first test's threshold in plain syntax."""
    if is_chapters:
        return "4 * m * norm(p, 2/3)^(1/3)"
    return f"sqrt({1 / _NULL_RATIO} * ({total(moments.null_variance)}))"


def _null_decay(moments: Moments, gap: Gap) -> sympy.Expr:
    """The power of m by which the null's standard deviation falls against the gap."""
    return gap.degree - max((x.degree for x in moments.null_variance), default=0) / sympy.S(2)


def _bounds(moments: Moments, gap: Gap, setting: Setting) -> list[Bound]:
    """A bound for each term that can be positive: G^2 times u to the power of its decay."""
    decays = {x.text(): 2 * gap.degree - x.degree for x in moments.variance if x.sign >= 0}
    return [
        Bound(term, setting.claim(f"{term} <~ {raised('u', decay)} * G^2"), decay)
        for term, decay in decays.items()
    ]


def _in_u(bounds: list[Bound]) -> sympy.Expr:
    """The sum of the bounds over G^2, as a polynomial in u."""
    return sympy.Add(*(number(x.constant) * number("u") ** x.decay for x in bounds))


def _tester_step(moments: Moments, gap: Gap, threshold: str) -> Step:
    side = "exceeds" if gap.sign > 0 else "falls below"
    excess = (
        f"{side} its mean under `@p` by more than" if moments.null_mean or gap.sign < 0 else side
    )
    content = [
        "Sort `@p` downward. Let `S` be the lightest cells that together hold at most `eps/8`, "
        "and `M` all others but the largest. Let `N` be the 2/3-norm of `@p` on the cells that "
        "the same cut leaves at `eps/16`. From here on, sums, norms and extremes run over `M`, "
        "unless a proof says otherwise. The first test rejects if the statistic `T` below "
        f"{excess}",
        f"$ tau == {threshold}",
        "The second test rejects if more than `3/16 * eps * m` draws fall in `S`. The tester "
        "accepts if neither rejects.",
    ]
    return Step("The tester", "definition", content, index_set="M")


def _premise(gap: Gap) -> list[Item]:
    return [
        f"Let `{cut.ON_MEDIUM_CELLS[0]}`, `{cut.ON_MEDIUM_CELLS[1]}` and "
        f"`{cut.ON_MEDIUM_CELLS[2]}`. Write `G == {gap.text}` for the gap in means, and "
        f"`u == {_UNIT}`."
    ]


def _variance_step(
    gap: Gap,
    setting: Setting,
    bounds: list[Bound],
    share: Result,
    level: sympy.Expr,
    is_chapters: bool,
) -> Step:
    statement = [*_premise(gap), "Then", f"$ sigma^2 <= ({plain(_in_u(bounds))}) * G^2"]
    statement.append(f"and `tau <= {plain(level)} * G`.")
    if not is_chapters:
        content = [*gap.evidence, "For the terms of the variance and for the threshold,"]
        content += [*(x.result for x in bounds), share]
        return Step(_VARIANCE, "checked", content, statement, "Lemma", "M", is_terse=True)
    chains = [
        setting.claim(f"{x.term} <= {way} <= {x.constant} * {raised('u', x.decay)} * G^2")
        for x, way in zip(bounds, _WAYPOINTS, strict=True)
    ]
    content = [
        "By Cauchy-Schwarz,",
        setting.claim("eps^2/16 <= norm(Delta, 1)^2 <= G/m^2 * sum(p^(2/3)) <= G * N^(2/3) / m^2"),
        "so we may multiply a bound by any positive power of `16 * G * N^(2/3) / (m*eps)^2`. That "
        "is the last step in each display below. The second also uses the bound on "
        "`norm(Delta, 1)` above, and the fifth that the 3-norm of `Delta/p^(1/3)` is at most its "
        "2-norm. The terms of the variance are",
        *chains,
        "which add up to the first claim. Likewise the threshold is",
        share,
    ]
    return Step(_VARIANCE, "checked", content, statement, "Lemma", "M")


def _first_test_step(
    noise: sympy.Expr, level: sympy.Expr, threshold: str, moments: Moments
) -> tuple[int, Step]:
    """The c with which m >= c * N/eps^2 serves the first test, and the lemma that shows it.

    ``noise`` bounds the variance over G^2, and ``level`` the threshold over G, both in u.
    """
    ratio = chebyshev.ratio_for(ERROR)
    claim = f"{plain(noise)} <= {ratio} * (1 - {plain(level)})^2"
    # In units of N/eps^2, the sample size is 1/u.
    constant = chebyshev.least_constant(claim.replace("u", "(1/m)"), "1") or 1
    given = [f"u <= 1/{constant}"]
    statement = [
        f"If `@q` is `@p`, the first test rejects with probability at most `{_NULL_ERROR}`. If "
        f"`norm(Delta, 1) >= eps/4` and `m >= {constant} * N / eps^2`, it accepts with probability "
        f"at most `{ERROR}`."
    ]
    content: list[Item] = [
        "If `@q` is `@p`, the variance is",
        timing.prove(
            f"{total(moments.null_variance)} == ({threshold})^2 / {1 / _NULL_RATIO}",
            ["p sequence", "p > 0", "m scalar"],
        ),
        f"In the other case {{{{{cut.LIGHTEST}}}}} applies, and `N` counts all of `M`, so "
        f"{{{{{_VARIANCE}}}}} holds with `{given[0]}`. The mean is beyond the threshold by at "
        f"least `(1 - {plain(level)}) * G`, and",
        timing.prove(f"{plain(level)} < 1", given),
        timing.prove(claim, given),
        f"In both cases, apply the one-sided bound of {{{{{CHEBYSHEV}}}}}.",
    ]
    return constant, Step(_FIRST_TEST, "checked", content, statement, "Lemma", "M")


def _theorem(size: str) -> Step:
    statement = [
        "With a Poisson sample whose mean is",
        f"$ m >= {size}",
        "the tester tells `@q` = `@p` from distributions at least `eps` away in the 1-norm, and "
        f"errs with probability at most `{ERROR}`. With "
        f"`m + {SPARE_DEVIATIONS}*sqrt(m)` draws it errs with probability at most `1/3`.",
    ]
    content: list[Item] = [
        f"If `@q` is `@p`, then by {{{{{cut.TAIL}}}}} and {{{{{_FIRST_TEST}}}}} some test rejects "
        f"with probability at most `{ERROR - _NULL_ERROR} + {_NULL_ERROR} == {ERROR}`. If `@q` is "
        f"far from `@p`, then by {{{{{cut.WHERE_FAR}}}}} one of those two lemmas applies, and its "
        f"test accepts with probability at most `{ERROR}`. For a fixed number of draws, "
        f"{{{{{FIXED_SIZE}}}}} adds `{chebyshev.RUNNING_SHORT}`:",
        timing.prove(f"{ERROR} + {chebyshev.RUNNING_SHORT} == 1/3"),
    ]
    return Step("Identity testing", "checked", content, statement, "Theorem")
