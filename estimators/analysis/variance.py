"""Whether a statistic's variance is within a constant of its squared gap in means."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

import sympy

from estimators.analysis.moments import Moments, Term, plain, terms, total
from estimators.analysis.record import Bound, Step, Verdict, overall
from prover import InputError, Result, prove, to_sympy

CAVEAT = "That faults this analysis, term by term under these conditions, and not always the test."

_LONGEST_GAP = 4


def claim(statement: str, conditions: Sequence[str]) -> Result:
    """The prover's verdict, with the letters in their roles and q >= 0."""
    words = set(re.findall("[A-Za-z]+", " ".join([statement, *conditions])))
    setting = ["p, Delta sequence", "m scalar", "p > 0", "Delta real", "Delta <= p"]
    return prove(
        statement, [*conditions, *setting, *["q sequence", "q == p - Delta"] * ("q" in words)]
    )


def number(text: str | None) -> sympy.Expr:
    return to_sympy(text or "0")


def poisson_step() -> Step:
    prose = (
        "Draw a Poisson number of samples from `@q`, with mean `m`. The counts `X` are then "
        "independent Poisson variables with means `m*q`. Write `Delta == p - q`."
    )
    return Step("Poisson sampling", "cited", [prose])


def moments_step(moments: Moments) -> Step:
    content = [
        "The statistic is",
        f"$ T == sum({plain(moments.statistic)})",
        "The moments of the Poisson distribution give its mean and its variance:",
        f"$ mu == {total(terms(moments.mean))}",
        f"$ sigma^2 == {total(terms(moments.variance))}",
    ]
    return Step("Mean and variance", "derived", content)


@dataclass(frozen=True)
class VarianceCheck:
    """``gap`` is the size of the gap in means, in plain syntax."""

    verdict: Verdict
    summary: list[str]
    steps: list[Step]
    gap: str = ""
    bounds: Sequence[Bound] = ()
    constant: str | None = None


def check_variance(moments: Moments, conditions: Sequence[str]) -> VarianceCheck:
    # Reading the conditions first reports a mistake in them whatever the statistic is.
    given = claim("0 <= sum(p)", conditions).hypotheses
    if any(re.search(r"\bX\b", hypothesis) for hypothesis in given):
        raise InputError("a condition can't use the count X, which is random")
    gap, evidence = _signed_gap(moments.gap, conditions)
    steps = [Step("The gap in means", "checked", evidence)] if evidence else []
    if gap == "0":
        summary = [
            "The gap in means is 0 under these conditions, so this analysis can't be carried out."
        ]
        return VarianceCheck("unknown", summary, steps)
    if not gap:
        shown = f", `{total(moments.gap)}`," * (len(moments.gap) <= _LONGEST_GAP)
        summary = [
            f"The gap in means{shown} has no fixed sign under these conditions, "
            "as far as the prover can tell. Where it vanishes no variance is small enough, so "
            "this analysis can't be carried out. That does not show that the test fails."
        ]
        return VarianceCheck("unknown", summary, steps)
    squared = f"({gap})^2"
    variance = terms(moments.variance)
    positive = [term for term in variance if term.sign >= 0]
    bounds = [Bound(t.text(), claim(f"{t.text()} <~ {squared}", conditions)) for t in positive]
    content: list[str | Result] = [
        "Assume",
        *(f"$ {hypothesis}" for hypothesis in given if hypothesis != "p > 0"),
        "The terms of the variance"
        + " that can be positive" * (len(positive) < len(variance))
        + " compare with the squared gap in means as follows.",
    ]
    verdict = overall([bound.result for bound in bounds])
    if verdict != "proved":
        failed = next(bound for bound in bounds if bound.result.verdict == verdict)
        finding, caveat = "is not", CAVEAT
        if verdict == "unknown":
            finding, caveat = "could not be shown to be", "It may be: no counterexample was found."
        summary = [
            f"The term `{failed.term}` of the variance {finding} within a constant of the squared "
            f"gap in means. {caveat}"
        ]
        steps.append(
            Step("The variance, term by term", "checked", content + [b.result for b in bounds])
        )
        return VarianceCheck(verdict, summary, steps, gap, bounds)
    constant = plain(sum(number(bound.result.constant) for bound in bounds))
    content += [*(bound.result for bound in bounds), f"The constants add to `{constant}`."]
    steps.append(Step("The variance, term by term", "checked", content))
    summary = [
        f"Under the given conditions, the variance is at most `{constant}` times the squared "
        "gap in means."
    ]
    return VarianceCheck("proved", summary, steps, gap, bounds, constant)


def _signed_gap(gap: list[Term], conditions: Sequence[str]) -> tuple[str, list[str | Result]]:
    """The size of the gap if it has a fixed sign, and the claim that shows so if one is needed."""
    signs = {term.sign for term in gap}
    if signs in ({1}, {-1}):
        return total(gap, absolute=True), []
    if signs == {0} and (none := claim(f"{total(gap)} == 0", conditions)):
        return "0", ["Under the conditions, the gap in means is", none]
    even = [term for term in gap if term.sign]
    if len({term.sign for term in even}) == 1:
        if same := claim(f"{total(gap)} == {total(even)}", conditions):
            return total(even, absolute=True), ["Under the conditions, the gap in means is", same]
    for sign, relation in (("", ">="), ("-", "<=")) if gap else ():
        if fixed := claim(f"{total(gap)} {relation} 0", conditions):
            return f"{sign}({total(gap)})", ["The gap in means has a fixed sign:", fixed]
    return "", []
