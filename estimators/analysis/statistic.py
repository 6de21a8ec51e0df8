"""``analyze``: the second-moment analysis of a statistic that a user brings."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from decimal import Decimal
from typing import Literal

import sympy

from estimators.analysis import chebyshev, inputs, timing
from estimators.analysis.appendix import Item, Step
from estimators.analysis.cell import read_cell
from estimators.analysis.moments import Moments, Sampling, moments_of
from estimators.analysis.record import Analysis, out_of_time, within
from estimators.analysis.separation import check_separation
from estimators.analysis.setting import Setting, as_texts, letters_in
from estimators.analysis.sufficient import Check, sufficient_conditions, with_constants
from estimators.analysis.symbols import plain
from estimators.analysis.variance import VarianceCheck, check_variance, moments_step
from prover import InputError

_TITLE = "The variance of a test statistic"


def analyze(
    statistic: str | sympy.Expr,
    assume: Iterable[object] | str = (),
    *,
    sampling: Literal["poisson", "fixed"] = "poisson",
    sizes: Sequence[object] | str | None = None,
    null: Iterable[object] | str | None = None,
    threshold: object = None,
    timeout: float = timing.DEFAULT_SECONDS,
) -> Analysis:
    """Check the second-moment analysis of the tester that sums ``statistic`` over the cells.

    The statistic is a polynomial in a cell's count X and in indicators such as [X == 1]. X counts
    m draws from the truth q = p - Delta, where p is the null and n the number of cells. Y counts a
    second sample, from p; ``sizes`` gives the two sizes if they differ. With Poisson ``sampling``
    the sizes are means, and the cells may be a subset. With "fixed" they are exact.

    ``assume`` holds the conditions on m and on the alternative. ``null`` makes the null composite:
    it holds what is then known of q. A ``threshold`` on the statistic is by default halfway.

    If the variance is at most C times the squared gap in means, Chebyshev's inequality tells
    p from q once m is large enough to make C small. It costs one proof for each term, and is
    "unknown" after ``timeout`` seconds. With no condition on m, the result has ``sizes`` that do.

    >>> analyze("(X - Y)^2 - X - Y", "m * norm(Delta, 2)^2 >= norm(p + q, 2)").constant
    '6'
    """
    if sampling not in ("poisson", "fixed"):
        raise InputError(f'expected "poisson" or "fixed" as the sampling, not {sampling!r}')
    conditions, null_conditions = as_texts(assume), as_texts(null)
    cell = read_cell(
        statistic, constants=[x.split()[0] for x in conditions if inputs.declares_scalar(x)]
    )
    level = None if threshold is None else inputs.known_number(threshold, "the threshold")
    way = Sampling(inputs.sample_sizes(cell, sizes), is_fixed=sampling == "fixed")

    def work() -> Analysis:
        setting = inputs.first_reading(conditions, way)
        inputs.refuse_unknown_counts(statistic, cell, way, setting)
        about_null = inputs.read_null(null_conditions, way)
        if level is not None:
            inputs.require_known(level, cell, way, [*setting.given, *about_null])
        moments = moments_of(
            cell, replace(way, is_uniform=way.is_fixed and inputs.is_uniform(setting))
        )
        steps = [*_sampling_steps(moments), moments_step(moments)]
        try:
            return _analysis(
                moments, steps, Setting.of(moments, conditions), null_conditions, level
            )
        except timing.OutOfTimeError:
            summary = out_of_time(timeout)
            return Analysis(
                title=_TITLE, verdict="unknown", summary=summary, steps=steps, moments=moments
            )

    return within(timeout, work, Analysis, _TITLE)


def _analysis(
    moments: Moments,
    steps: Sequence[Step],
    setting: Setting,
    null: Sequence[str],
    threshold: sympy.Expr | None,
) -> Analysis:
    """The analysis that follows the ``steps`` so far, with sizes that suffice if it needs them."""

    def check_with(more: Sequence[str]) -> VarianceCheck:
        extended = setting.with_more(*more) if more else setting
        if null or threshold is not None:
            return check_separation(moments, extended, null, threshold)
        return check_variance(moments, extended)

    check = check_with(())
    about_null = replace(setting, conditions=tuple(null)).given
    analysis = Analysis(
        title=_TITLE,
        verdict=check.verdict,
        summary=[*check.summary, *_advice(moments, [*setting.given, *about_null], check)],
        steps=[*steps, chebyshev.two_sided_step(), *check.steps],
        moments=moments,
        bounds=check.bounds,
        constant=check.constant,
        figures={} if check.error is None else {"error": plain(check.error)},
    )
    if check.bounds and check.verdict != "proved" and "m" not in letters_in(setting.given):
        # Only a suggestion, so running out of time does not spoil the verdict.
        with suppress(timing.OutOfTimeError):
            return _with_sizes(
                analysis, sufficient_conditions(moments, setting, check_with), check_with
            )
    return analysis


def _with_sizes(analysis: Analysis, sufficient: list[str], check_with: Check) -> Analysis:
    """The analysis with the ``sufficient`` conditions and their constants, if they check."""
    if not sufficient or (bare := check_with(sufficient)).verdict != "proved":
        return analysis
    sizes, final = with_constants(sufficient, bare, check_with)
    summary = [
        "No condition bounds `m`, and small samples don't do. These conditions suffice:",
        *(f"$ {condition}" for condition in sizes or sufficient),
        "Under them the tester errs with probability at most `1/3`."
        if sizes
        else f"Under them the variance is at most `{bare.constant}` times the squared gap.",
    ]
    steps = [*analysis.steps, replace(final.steps[-1], title="With conditions that suffice")]
    return replace(analysis, summary=summary, steps=steps, sufficient=sufficient, sizes=sizes)


def _sampling_steps(moments: Moments) -> list[Step]:
    sizes = list(map(plain, moments.sampling.sizes))
    parts = "in equal parts" if len(set(sizes)) == 1 else "each weighted by the other's sample size"
    both = f"The null is that both come from the mixture of `@p` and `@q`, {parts}."
    if not moments.sampling.is_fixed:
        step = chebyshev.poisson_step(sizes)
        return [replace(step, content=[*step.content, both]) if len(sizes) > 1 else step]
    content: list[Item] = [
        f"Draw exactly `{sizes[0]}` samples from `@q`, so that the counts `X` are multinomial."
    ]
    if len(sizes) > 1:
        content.append(f"The counts `Y` are those of `{sizes[1]}` more from `@p`. {both}")
    least = f"A sample has at least {moments.least_size} draws. " if moments.least_size > 1 else ""
    content += [
        f"{least}Write `Delta == p - q`. Both are distributions, so `sum(Delta) == 0` and",
        timing.prove("norm(p - q, 1) <= 2", ["p, q >= 0", "sum(p) == 1", "sum(q) == 1"]),
    ]
    if moments.sampling.is_uniform:
        content.append("We put `1/n` for `p` throughout.")
    return [Step("A sample of fixed size", "checked", content)]


def _rounded_up(bound: sympy.Expr) -> str:
    """An upper bound in two digits. To the nearest, it could promise more than was proved."""
    if bound == 0:
        return "0"
    places = 1 - int(sympy.floor(sympy.log(bound, 10)))
    return f"{Decimal(int(sympy.ceiling(bound * 10**places))).scaleb(-places).normalize():g}"


def _advice(moments: Moments, given: Sequence[str], check: VarianceCheck) -> Iterator[str]:
    """What the constant means for the test, or the likely slips behind a failure."""
    if check.error is not None:
        yield (
            f"So {check.threshold} is missed with probability at most {_rounded_up(check.error)}."
            if check.error < 1
            else f"Chebyshev's bound on the error is then about {float(check.error):.3g}, and must "
            "be below 1 to say anything. Ask for a larger `m` in the conditions."
        )
        return
    in_statistic = {symbol.name for symbol in moments.statistic.free_symbols}
    sizes = {x.name for x in moments.sampling.letters}
    if "n" in in_statistic and not sizes & in_statistic:
        yield "Here `n` is the number of cells. The sample size is `m`."
    if (
        len(set(moments.sampling.sizes)) < len(moments.sampling.sizes)
        and in_statistic - inputs.LETTERS
    ):
        yield "Both samples were taken to have size `m`. If they differ, give their sizes."
    for size in sorted(sizes - letters_in(given)) if check.bounds else ():
        yield f"No condition bounds `{size}`, so the claim was read for every sample size."
    for name in sorted(letters_in(given) - inputs.LETTERS - sizes - {"inf"}):
        holding = [x for x in given if name in letters_in([x])]
        if len(holding) == 1 and not holding[0].startswith(f"{name} =="):
            yield f"`{name}` stands in only one condition, and takes every value that meets it."
