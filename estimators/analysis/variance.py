"""Whether a statistic's variance is within a constant of its squared gap in means."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import sympy

from estimators.analysis.appendix import Item, Status, Step
from estimators.analysis.mirror import mirrored_refutation
from estimators.analysis.moments import Moments
from estimators.analysis.record import Bound, Verdict, overall
from estimators.analysis.setting import Setting
from estimators.analysis.symbols import number, plain
from estimators.analysis.terms import Term, growth, total

CAVEAT = "That faults this analysis, term by term under these conditions, and not always the test."

# A summary quotes a gap of up to so many terms.
_LONGEST_GAP = 4
# Where no board applies, the prover tries whole constants only. This divisor makes room below 1.
_FINER = 1024


def moments_step(moments: Moments, index_set: str = "") -> Step:
    """The step that states the statistic, its mean and its variance."""
    law = "multinomial" if moments.sampling.is_fixed else "Poisson"
    content = [
        "The statistic is",
        f"$ T == sum({plain(moments.statistic)})",
        f"The moments of the {law} distribution give its mean and its variance:",
        f"$ mu == {total(moments.mean)}",
        f"$ sigma^2 == {total(moments.variance)}",
    ]
    return Step("Mean and variance", "derived", content, index_set=index_set)


@dataclass(frozen=True)
class Gap:
    """The gap in means, which is ``sign`` times its size, in plain syntax as ``text``.

    It grows as m to the power ``degree``. ``term`` is the size if that is one term, and
    ``evidence`` has any claims that show its sign.
    """

    text: str
    sign: int
    degree: sympy.Expr
    term: Term | None = None
    evidence: Sequence[Item] = ()

    @classmethod
    def of(cls, terms: Sequence[Term], evidence: Sequence[Item] = ()) -> "Gap":
        """The gap that is the sum of these terms, which have one sign."""
        sign = terms[0].sign
        sizes = [replace(x, coefficient=sign * x.coefficient, sign=1) for x in terms]
        only = sizes[0] if len(sizes) == 1 else None
        return cls(total(sizes), sign, max(x.degree for x in terms), only, evidence)


@dataclass(frozen=True)
class VarianceCheck:
    """The outcome of comparing the variance with the gap, and the steps that show it.

    If proved, ``error`` bounds the chance that the test with this ``threshold`` errs. It is at most
    ``per_constant`` times the sum of the bounds' constants.
    """

    verdict: Verdict
    summary: list[str]
    steps: list[Step]
    bounds: Sequence[Bound] = ()
    constant: str | None = None
    error: sympy.Expr | None = None
    per_constant: sympy.Expr | int = 4
    threshold: str = "a threshold halfway across the gap"


class NoGapError(Exception):
    """The gap in means has no size to compare the variance with. ``check`` says why."""

    def __init__(self, summary: str, evidence: Sequence[Item] = ()) -> None:
        steps = [Step("The gap in means", "checked", evidence)] if evidence else []
        self.check = VarianceCheck("unknown", [summary], steps)


def signed_gap(moments: Moments, setting: Setting) -> Gap:
    """The gap in means. Raises NoGapError unless it has a fixed sign in the setting."""
    _require_known_null_mean(moments, setting)
    gap, words = moments.gap, "Under the conditions, the gap in means is"
    signs = {term.sign for term in gap}
    if signs in ({1}, {-1}):
        return Gap.of(gap)
    vanishes = (
        "The gap in means is 0 under these conditions, so this analysis can't be carried out."
    )
    if not gap:
        raise NoGapError(vanishes)
    if signs == {0} and (none := setting.claim(f"{total(gap)} == 0")):
        raise NoGapError(vanishes, [words, none])
    even = [term for term in gap if term.sign]
    if len({term.sign for term in even}) == 1:
        if same := setting.claim(f"{total(gap)} == {total(even)}"):
            return Gap.of(even, [words, same])
    for sign, relation in ((1, ">="), (-1, "<=")):
        if fixed := setting.claim(f"{total(gap)} {relation} 0"):
            size = total(replace(x, coefficient=sign * x.coefficient) for x in gap)
            evidence: list[Item] = ["The gap in means has a fixed sign:", fixed]
            return Gap(size, sign, max(x.degree for x in gap), None, evidence)
    shown = f", `{total(gap)}`," if len(gap) <= _LONGEST_GAP else ""
    raise NoGapError(
        f"The gap in means{shown} has no fixed sign under these conditions, as far as the prover "
        "can tell. Where it vanishes no variance is small enough, so this analysis can't be "
        "carried out. That does not show that the test fails."
    )


def _require_known_null_mean(moments: Moments, setting: Setting) -> None:
    """Raises NoGapError if a tester of two samples would need p to set its threshold."""
    summands = {str(x) for term in moments.null_mean for x in term.summands}
    if len(moments.sampling.sizes) == 1 or not summands:
        return
    if not (summands == {"p + q"} and setting.claim("sum(p + q) == 2")):
        raise NoGapError(
            "If both samples come from one distribution, the mean depends on that distribution, "
            "which the tester does not know. So no threshold is known to serve. Subtract an "
            "unbiased estimate of that mean from the statistic."
        )


def bound_terms(terms: Sequence[Term], gap: Gap, setting: Setting) -> list[Bound]:
    """For each term that can be positive, whether it is within a constant of the squared gap."""
    bounds = []
    for term in (x for x in terms if x.sign >= 0):
        bounds.append(_bound(term, gap, setting))
        # At a fixed size, the later terms may take long to end as "unknown".
        if bounds[-1].result.verdict == "refuted" and setting.unbalanced is not setting:
            break
    if setting.has_indicators and not all(x.result for x in bounds):
        # The terms of a variance such as exp(-m*q) - exp(-2*m*q) can cancel almost wholly.
        return [Bound(total(terms), setting.claim(f"{total(terms)} <~ ({gap.text})^2"))]
    return bounds


def _bound(term: Term, gap: Gap, setting: Setting) -> Bound:
    decay = 2 * gap.degree - term.degree
    if term.order == 1 and any(x.startswith("sum(") and "==" in x for x in setting.given):
        # An equation such as sum(q) == 1 may cancel a term that is linear in Delta.
        if vanishes := setting.claim(f"{term.text()} == 0"):
            return Bound(term.text(), vanishes, decay)
    if gap.term and (term.scale.has(sympy.Add) or gap.term.scale.has(sympy.Add)):
        # Factors such as m - 1 are bounded first, which leaves a product of powers.
        ratio = term.scale / gap.term.scale**2
        power = sympy.Mul(*(x ** growth(ratio, x) for x in ratio.free_symbols))
        is_positive = term.sign and term.coefficient > 0
        size = plain(ratio) if is_positive else f"abs({plain(ratio)})"
        rest, signal = replace(term, scale=power), replace(gap.term, scale=sympy.S.One)
        small = rest.text() if is_positive else f"abs({rest.text()})"
        scale = setting.claim_about_sizes(f"{size} <~ {plain(power)}")
        if scale and (result := setting.unbalanced.claim(f"{small} <~ ({signal.text()})^2")):
            return Bound(term.text(), result, decay, scale)
    claim = f"{term.text()} <~ ({gap.text})^2"
    if (refutation := mirrored_refutation(claim, setting)) is not None:
        return Bound(term.text(), refutation, decay)
    if (result := setting.claim(claim)).constant == "1":
        finer = setting.claim(f"{claim} / {_FINER}")
        if finer and number(finer.constant) < _FINER:
            return Bound(term.text(), finer, decay, divisor=_FINER)
    return Bound(term.text(), result, decay)


def constant_of(bounds: Sequence[Bound]) -> sympy.Expr:
    return sympy.Add(*(number(bound.constant) for bound in bounds))


def listed(bounds: Sequence[Bound]) -> list[Item]:
    """The claims behind the bounds, with the words that a bound in two parts needs."""
    items: list[Item] = [x.result for x in bounds if x.scale is None]
    for bound in (x for x in bounds if x.scale is not None):
        words = f"For `{bound.term}`, we bound the ratio of the factors in the sample size first:"
        items += [words, *bound.results]
    return items


def failure_of(bounds: Sequence[Bound]) -> str:
    """The summary, if some term was not bounded."""
    verdict = overall([bound.result for bound in bounds])
    failed = next(bound for bound in bounds if bound.result.verdict == verdict)
    finding, caveat = "is not", CAVEAT
    if verdict == "unknown":
        finding, caveat = "could not be shown to be", "It may be: no counterexample was found."
    return (
        f"The term `{failed.term}` of the variance {finding} within a constant of the squared "
        f"gap in means. {caveat}"
    )


def assumptions(setting: Setting) -> list[Item]:
    """The user's conditions, as items of a step."""
    given = setting.given
    return ["Assume", *(f"$ {x}" for x in given)] if given else ["Assume nothing more."]


def check_variance(moments: Moments, setting: Setting) -> VarianceCheck:
    """Checks the variance against the gap, for a simple null and a threshold halfway across."""
    try:
        gap = signed_gap(moments, setting)
    except NoGapError as error:
        return error.check
    steps = []
    if gap.evidence:
        steps.append(Step("The gap in means", "checked", gap.evidence, is_terse=True))
    bounds = bound_terms(moments.variance, gap, setting)
    under_null = bound_terms(moments.null_variance, gap, setting)
    more = [x for x in under_null if x.term not in {bound.term for bound in bounds}]
    content = ["We compare each term that can be positive with the squared gap.", *listed(bounds)]
    if more:
        content += [f"Under the null the variance is `{total(moments.null_variance)}`, and"]
        content += listed(more)
    verdict, title = overall([x.result for x in (*bounds, *more)]), "The variance, term by term"
    status: Status = "checked" if bounds or more else "derived"
    if verdict != "proved":
        steps.append(Step(title, "checked", [*assumptions(setting), *content], is_terse=True))
        return VarianceCheck(verdict, [failure_of([*bounds, *more])], steps, [*bounds, *more])
    constant = max(constant_of(bounds), constant_of(under_null))
    claim = f"the variance is at most `{plain(constant)}` times the squared gap in means"
    statement = [*assumptions(setting), f"Then {claim}, and so is the variance under the null."]
    content.append(f"The constants add to {'at most ' if more else ''}`{plain(constant)}`.")
    steps.append(Step(title, status, content, statement, "Lemma", is_terse=True))
    summary = [f"Under the given conditions, {claim}."]
    return VarianceCheck("proved", summary, steps, [*bounds, *more], plain(constant), 4 * constant)
