"""Whether a statistic's variance is within a constant of its squared gap in means."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

import sympy

from estimators.analysis.moments import Moments, Term, plain, poisson_moments, terms, total
from estimators.analysis.record import Analysis, Bound, Step, Verdict, overall
from prover import InputError, Result, prove, to_sympy

CAVEAT = "That faults this analysis, term by term under these conditions, and not always the test."

_LETTERS = frozenset({"X", "m", "n", "p", "q", "Delta"})
_LONGEST_GAP = 4


def analyze(statistic: str, assume: Iterable[str] | str = ()) -> Analysis:
    """Check the second-moment analysis of the tester that sums ``statistic`` over the cells.

    The statistic is a polynomial in a cell's count X ~ Poisson(m q), where m is the sample
    size, p the null, q = p - Delta the truth and n the number of cells. ``assume`` holds the
    conditions on m. Only p > 0 and q >= 0 are taken for granted: the cells may be a subset.

    If the variance is at most C times the squared gap in means, Chebyshev's inequality tells
    p from q once m is large enough to make C small. It costs one proof for each term.

    >>> conditions = ["m >= sqrt(n) / norm(Delta, 1)^2", "p == 1/n", "norm(Delta, 1) <= 1"]
    >>> analyze("(X - m*p)^2 - X", assume=conditions).verdict
    'proved'
    """
    moments = poisson_moments(statistic)
    conditions = [assume] if isinstance(assume, str) else list(assume)
    check = check_variance(moments, conditions)
    return Analysis(
        title="The variance of a test statistic",
        verdict=check.verdict,
        summary=[*check.summary, *_advice(moments, conditions, check)],
        steps=[poisson_step(), moments_step(moments), *check.steps],
        moments=moments,
        bounds=check.bounds,
        constant=check.constant,
    )


def _advice(moments: Moments, conditions: Sequence[str], check: "VarianceCheck") -> Iterator[str]:
    """What the constant means for the test, or the likely slips behind a failure."""
    if check.constant is not None:
        miss = 4 * float(number(check.constant))
        yield (
            f"So a threshold halfway across the gap is missed with probability at most {miss:.2g}."
            if miss < 1
            else f"That constant, about {miss / 4:.3g}, must be below 1/4 for Chebyshev's "
            "inequality to say anything. Ask for a larger `m` in the conditions."
        )
        return
    in_statistic = {symbol.name for symbol in moments.statistic.free_symbols}
    setting = claim("0 <= sum(p)", conditions)
    in_conditions = set(re.findall(r"\b[A-Za-z]\w*\b(?!\()", " ".join(setting.hypotheses)))
    if "n" in in_statistic and "m" not in in_statistic:
        yield "Here `n` is the number of cells. The sample size is `m`."
    if "m" not in in_conditions and check.bounds:
        yield "No condition bounds `m`, so the claim was read for every sample size."
    for name in sorted(in_conditions - _LETTERS - {"inf"}):
        if sum(bool(re.search(rf"\b{name}\b", h)) for h in setting.hypotheses) == 1:
            if not any(h.startswith(f"{name} ==") for h in setting.hypotheses):
                yield f"`{name}` stands in only one condition, and takes every value that meets it."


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
