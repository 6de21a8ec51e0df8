"""The empirical distribution's expected error (Theorem 53 of the lecture)."""

from estimators.analysis.moments import DELTA, plain, poisson_moments
from estimators.analysis.record import Analysis, Step, overall
from prover import prove

_DISTRIBUTION = ["p >= 0", "sum(p) == 1", "m scalar"]


def analyze_learning() -> Analysis:
    """Check that m draws learn a distribution on n cells to an expected l1 error of sqrt(n/m).

    >>> analyze_learning().figures["expected_l1"]
    'sqrt(n/m)'
    """
    moments = poisson_moments("X/m")
    mean, variance = (plain(x.subs(DELTA, 0)) for x in (moments.mean, moments.variance))
    error = f"sum(sqrt({variance}))"
    constant = prove(f"{error} <~ sqrt(n/m)", _DISTRIBUTION).constant
    bound = "sqrt(n/m)" if constant == "1" else f"{constant} * sqrt(n/m)"
    steps = [
        Step(
            "Mean and variance",
            "derived",
            [
                f"For a Poisson count, the estimate `X/m` has mean `{mean}` and variance "
                f"`{variance}`."
            ],
        ),
        Step(
            "A sample of fixed size",
            "cited",
            [
                "With exactly `m` draws the count is binomial: the estimate has the same mean, "
                "and the variance `p*(1 - p)/m`."
            ],
        ),
        Step(
            "The error in one cell",
            "checked",
            [
                "The binomial variance is the smaller one:",
                prove(f"p*(1 - p)/m <= {variance}", ["p sequence", *_DISTRIBUTION]),
                "The mean size of the error `Y` in a cell is at most its standard deviation:",
                prove("E(abs(Y)) <= sqrt(E(Y^2))"),
            ],
        ),
        Step(
            "The error in all cells",
            "checked",
            [
                "As `sum(p) == 1`, the standard deviations add to",
                prove(f"{error} <= {bound}", _DISTRIBUTION),
                "Total variation is half of l1. So if `m >= n/eps^2`, its mean is at most",
                prove(f"{bound} / 2 <= eps/2", ["m >= n/eps^2"]),
            ],
        ),
        Step(
            "McDiarmid's inequality",
            "cited",
            [
                "Changing one draw moves the total variation by at most `1/m`. So it exceeds "
                "its mean by `eps/2` with probability at most `delta`, once `m >= 2*L/eps^2`, "
                "where `L` is the natural logarithm of `1/delta`."
            ],
        ),
    ]
    summary = [
        "From `m` draws on `n` cells (the lecture's n and k), the empirical distribution has an "
        f"expected l1 error of at most `{bound}`. It is within `eps` in total variation with "
        "probability `1 - delta` once `m >= max(n, 2*L)/eps^2`, where `L` is the natural "
        "logarithm of `1/delta`."
    ]
    return Analysis(
        title="Learning with the empirical distribution",
        verdict=overall([result for step in steps for result in step.results]),
        summary=summary,
        steps=steps,
        moments=moments,
        figures={"expected_l1": bound},
    )
