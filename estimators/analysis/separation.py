"""A composite null, or a given threshold: the two means must be apart, and both variances small.

The truth under the null is q_0 = p - Delta_0, and it is set against each truth q under the
alternative. So no formula for the least gap is needed, though the tester's threshold depends on it.
"""

import re
from collections.abc import Sequence
from dataclasses import replace

import sympy

from estimators.analysis.appendix import Item, Step
from estimators.analysis.chebyshev import CHEBYSHEV
from estimators.analysis.moments import Moments
from estimators.analysis.record import Bound, overall
from estimators.analysis.setting import Setting
from estimators.analysis.symbols import DELTA, m, number, plain, q
from estimators.analysis.terms import Term, growth, total
from estimators.analysis.variance import (
    Gap,
    NoGapError,
    VarianceCheck,
    assumptions,
    bound_terms,
    constant_of,
    failure_of,
    listed,
    signed_gap,
)
from prover import Result

_TITLE = "The null and the alternative"
_OVERLAP = (
    "The means under the null and under the alternative {}, so no threshold is known to part them."
)
_MISPLACED = "The threshold {} the means under the null and those under the alternative."


def check_separation(
    moments: Moments, setting: Setting, null: Sequence[str], threshold: sympy.Expr | None
) -> VarianceCheck:
    """Checks that a threshold parts the means, and bounds the variances on both its sides.

    ``null`` has the conditions of a composite null, and may be empty if a threshold is given. With
    none, the threshold lies halfway.
    """
    try:
        gap = signed_gap(moments, setting)
    except NoGapError as no_gap:
        return no_gap.check
    both = setting.with_more(*_about_the_null(setting, null)) if null else setting
    null_gap = [replace(x, coefficient=gap.sign * x.coefficient) for x in _renamed(moments.gap)]
    level = gap if threshold is None else _level(moments, gap, threshold)
    content: list[Item] = [*gap.evidence]
    given = _given(setting, both)
    means: list[Result] = []
    if threshold is not None:
        is_beyond = setting.claim(f"0 < {level.text}")
        content += ["The threshold lies beyond the mean at `@p`:", is_beyond]
        if not is_beyond:
            return _not_apart(is_beyond, [*given, *content], is_given=True)
    if null:
        means.append(both.claim(f"{total(null_gap)} <~ {level.text}"))
        content += ["Under the null, the mean moves little from its value at `@p`:", means[-1]]
    if threshold is not None:
        means.append(setting.claim(f"{level.text} <~ {gap.text}"))
        content += ["Under the alternative, it moves past the threshold:", means[-1]]
    for failed in (x for x in means if not x or number(x.constant) >= 1):
        if failed:
            # A constant of 1 or more need not be the best, so the strict claim decides.
            failed = both.claim(failed.statement.replace("<~", "<"))
            content += ["That must hold strictly, and with no constant:", failed]
        return _not_apart(failed, [*given, *content], is_given=threshold is not None)

    bounds = bound_terms(moments.variance, gap, setting)
    noise = _renamed(moments.variance) if null else moments.null_variance
    under_null = bound_terms(noise, level, both)
    content += ["The terms of the variance that can be positive are, under the alternative,"]
    content += [*listed(bounds), "and under the null,", *listed(under_null)]
    every: list[Bound] = [*bounds, *under_null]
    if (verdict := overall([x.result for x in every])) != "proved":
        step = Step(_TITLE, "checked", [*given, *content], is_terse=True)
        return VarianceCheck(verdict, [failure_of(every)], [step], every)

    shares = [number(x.constant) for x in means]
    if threshold is None:
        # Halfway between the largest mean under the null and the least under the alternative.
        room = [(1 - shares[0]) / 2] * 2
        where = (
            f"`{plain(1 - room[0])}` of the way from the mean at `@p` to the nearest alternative"
        )
    else:
        room = [1 - shares[-1], 1 - shares[0] if null else sympy.S.One]
        where = f"`{plain(threshold)}`"
    constants = [constant_of(bounds), constant_of(under_null)]
    error = max(c / x**2 for c, x in zip(constants, room, strict=True))
    content.append(
        f"The constants add to `{plain(constants[0])}` and `{plain(constants[1])}`. In each case "
        "the distance from the mean to the threshold is a multiple of what is squared on the "
        f"right: at least `{plain(room[0])}` and `{plain(room[1])}`. Now apply "
        f"{{{{{CHEBYSHEV}}}}}."
    )
    conclusion = f"Then a threshold at {where} errs with probability at most `{plain(error)}`."
    step = Step(_TITLE, "checked", content, [*given, conclusion], "Lemma", is_terse=True)
    constant = max(constants[0], constants[1] * (1 if threshold is None else shares[-1] ** 2))
    summary = (
        f"Under the given conditions, a threshold at {where} parts the means under the null from "
        f"those under the alternative. Both variances are at most `{plain(constant)}` times the "
        "squared gap in means."
    )
    return VarianceCheck(
        "proved",
        [summary],
        [step],
        every,
        plain(constant),
        error,
        1 / min(room) ** 2,
        "that threshold",
    )


def _about_the_null(setting: Setting, null: Sequence[str]) -> list[str]:
    """The null's conditions, and those that always stand, said of q_0 and Delta_0."""
    return list(map(_at_null, replace(setting, conditions=tuple(null)).reading.assume))


def _at_null(condition: str) -> str:
    """The condition, said of q_0 and Delta_0."""
    return re.sub(r"\b(q|Delta)\b", r"\1_0", condition)


def _renamed(terms: Sequence[Term]) -> list[Term]:
    """The terms, said of q_0 and Delta_0."""

    def rename(summand: sympy.Expr) -> sympy.Expr:
        names = {x: x.name.partition("[") for x in summand.free_symbols}
        return summand.xreplace(
            {
                x: sympy.Symbol(f"{name}_0{bracket}{index}", **x.assumptions0)
                for x, (name, bracket, index) in names.items()
                if name in (q.name, DELTA.name)
            }
        )

    return [replace(x, summands=tuple(map(rename, x.summands))) for x in terms]


def _level(moments: Moments, gap: Gap, threshold: sympy.Expr) -> Gap:
    """How far the threshold lies from the mean at p, in the direction of the gap."""
    if not moments.null_mean:
        size = gap.sign * threshold
        return Gap(plain(size), 1, growth(size, m))
    at_null = total(moments.null_mean)
    text = (
        f"{plain(threshold)} - ({at_null})" if gap.sign > 0 else f"{at_null} - ({plain(threshold)})"
    )
    return Gap(text, 1, gap.degree)


def _given(setting: Setting, both: Setting) -> list[Item]:
    """The assumptions under the alternative and under the null, as items of a step."""
    about_null = [x for x in both.given if x not in setting.given]
    standing = {_at_null(x) for x in replace(setting, conditions=()).reading.hypotheses}
    displays = [f"$ {x}" for x in about_null if x not in standing]
    words = "Under the null the truth is `q_0 == p - Delta_0` instead, where"
    return [*assumptions(setting), *([words, *displays] if displays else [])]


def _not_apart(failed: Result, content: list[Item], *, is_given: bool) -> VarianceCheck:
    """The check for means that the ``failed`` claim does not show to be apart."""
    is_refuted = failed.verdict == "refuted"
    summary = _OVERLAP.format("overlap" if is_refuted else "were not shown to be apart")
    if is_given:
        summary = _MISPLACED.format("does not part" if is_refuted else "was not shown to part")
    step = Step(_TITLE, "checked", content, is_terse=True)
    return VarianceCheck("refuted" if is_refuted else "unknown", [summary], [step])
