"""The empirical distribution's expected error (Theorem 53 of the lecture)."""

import sympy

from estimators.analysis import medians, timing
from estimators.analysis.appendix import Item, Step
from estimators.analysis.record import NOT_PROVED, Analysis, verdict_of, within
from estimators.analysis.symbols import m, p, plain
from estimators.analysis.timing import prove
from prover import solve

_TITLE = "Learning with the empirical distribution"
_DISTRIBUTION = ["p sequence", "p >= 0", "sum(p) == 1", "m scalar"]
_MEAN_ERROR = "The expected error"
_WHY_MEDIANS = (
    "To do better than the empirical distribution, G. and P. Valiant's chapter gives the cells "
    "with one count a median or a mean of their probabilities. It rests on these two facts."
)


def analyze_learning(*, timeout: float = timing.DEFAULT_SECONDS) -> Analysis:
    """Check that m draws learn a distribution on n cells to an expected l1 error of sqrt(n/m).

    The report ends with Facts 1.6 and 1.7 of the chapter, about the median and the mean.
    """
    return within(timeout, _analysis, Analysis, _TITLE)


def _analysis() -> Analysis:
    bound = "sqrt(n/m)"
    t = sympy.Symbol("t")
    cumulants = m * sympy.log(1 - p + p * sympy.exp(t / m))
    mean, variance = (plain(sympy.factor_terms(cumulants.diff(t, k).subs(t, 0))) for k in (1, 2))
    sampling = [
        "Take `m` draws from `@p`, on `n` cells (the lecture's n and k). Each count `X` is "
        f"binomial, so the estimate `X/m` has mean `{mean}` and variance `{variance}`."
    ]
    content: list[Item] = [
        "The mean size of the error `Z` in a cell is at most its standard deviation:",
        prove("E(abs(Z)) <= sqrt(E(Z^2))"),
        "By Cauchy-Schwarz, the standard deviations add to",
        prove(f"sum(sqrt({variance})) <= sum(sqrt(p/m)) <= {bound}", _DISTRIBUTION),
    ]
    statement = [f"The expected error of the estimate in the 1-norm is at most `{bound}`."]
    mcdiarmid = [
        "Changing one draw moves the total variation by at most `1/m`. So it exceeds its mean by "
        "`t` with probability at most `exp(-2*m*t^2)`."
    ]
    size, theorem = _theorem(bound)
    steps = [
        Step("Mean and variance", "derived", sampling),
        Step("McDiarmid's inequality", "cited", mcdiarmid),
        Step(_MEAN_ERROR, "checked", content, statement, "Lemma"),
        theorem,
        Step("Medians and means", "definition", [_WHY_MEDIANS]),
        medians.median_step(),
        medians.mean_step(),
    ]
    verdict = verdict_of(steps)
    summary = (
        "From `m` draws on `n` cells, the empirical distribution has an expected error of at "
        f"most `{bound}` in the 1-norm. It is within `eps` in total variation with probability "
        f"`1 - delta` once `m >= {size}`."
    )
    return Analysis(
        title=_TITLE,
        verdict=verdict,
        summary=[summary if verdict == "proved" else NOT_PROVED],
        steps=steps,
        figures={"expected_l1": bound, "sample_size": size} if verdict == "proved" else {},
    )


def _theorem(bound: str) -> tuple[str, Step]:
    """The sample size for a given error and confidence, and the theorem that proves it."""
    claims = [f"{bound} / 2 <= eps/2", "exp(-2*m*(eps/2)^2) <= delta"]
    given = ["n, eps, delta scalar", "eps > 0"]
    solutions = [solve(claim, "m", given, timeout=timing.allowance()) for claim in claims]
    conditions = [x for solution in solutions for x in solution.conditions]
    size = f"max({', '.join(x.removeprefix('m >= ') for x in conditions)})"
    statement = [
        f"If `m >= {size}`, the estimate is within `eps` in total variation, except with "
        "probability `delta`."
    ]
    content: list[Item] = [
        f"Total variation is half the 1-norm, so by {{{{{_MEAN_ERROR}}}}} its mean is at most",
        prove(claims[0], [*conditions, *given]),
        "By McDiarmid's inequality it exceeds that by `eps/2` with probability at most",
        prove(claims[1], [*conditions, *given]),
    ]
    return size, Step("Learning", "checked", content, statement, "Theorem")
