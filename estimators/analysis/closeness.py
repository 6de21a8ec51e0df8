"""Closeness of two unknown distributions: the l2 tester, and from it the bound of Section 1.5.

The l2 tester is that of Chan et al. (2014). Splitting the cells to
make both norms small is due to Diakonikolas and Kane (2016).
"""

from fractions import Fraction

import sympy

from estimators.analysis import chebyshev, timing
from estimators.analysis.appendix import Item, Step
from estimators.analysis.cell import read_cell
from estimators.analysis.chebyshev import CHEBYSHEV, FIXED_SIZE, RUNNING_SHORT
from estimators.analysis.moments import Moments, Sampling, moments_of
from estimators.analysis.record import NOT_PROVED, Analysis, verdict_of, within
from estimators.analysis.symbols import m, n, number, p, plain
from estimators.analysis.terms import total
from estimators.analysis.timing import prove
from estimators.analysis.variance import moments_step
from estimators.testing.two_thirds import SPARE_DEVIATIONS

_TITLE = "The closeness tester"
_STATISTIC = "(X - Y)^2 - X - Y"
_L2, _RECIPROCAL, _SPLIT = (
    "The test in the 2-norm",
    "The mean of a reciprocal",
    "Splitting the cells",
)
# Either of the two samples may run short.
_ERROR = Fraction(1, 3) - 2 * RUNNING_SHORT
_PAIR = ["p, q, Delta sequence", "p, q >= 0", "Delta == p - q"]
_NUMBERS = ["n, m, eps, kappa scalar"]
# With kappa draws spent on splitting, the mean of the l2 tester's bound on its error.
_MEAN_ERROR = "64*n/(sqrt(kappa)*m*eps^2) + 128*n^2/(kappa*m^2*eps^4)"
_REGIMES = [(m, "n^(2/3) / eps^(4/3)"), (n / 2, "sqrt(n) / eps^2")]


def analyze_closeness(*, timeout: float = timing.DEFAULT_SECONDS) -> Analysis:
    """Check how many draws tell whether two distributions on n cells are equal or eps apart in l1.

    That is of order max(n^(2/3)/eps^(4/3), sqrt(n)/eps^2) from each.
    """
    return within(timeout, _analysis, Analysis, _TITLE)


def _analysis() -> Analysis:
    moments = moments_of(read_cell(_STATISTIC), Sampling((m, m)))
    regimes = [
        chebyshev.under_size(
            f"{plain(number(_MEAN_ERROR).subs(number('kappa'), kappa))} <= {_ERROR}", unit, _NUMBERS
        )
        for kappa, unit in _REGIMES
    ]
    bounds = [f"{c} * {unit}" for (c, _), (_, unit) in zip(regimes, _REGIMES, strict=True)]
    size, draws = f"max({', '.join(bounds)})", f"2*m + {SPARE_DEVIATIONS}*sqrt(m)"
    statement = [
        "Let `@p` and `@q` be distributions on `n` cells, and",
        f"$ m >= {size}",
        f"From `{draws}` draws of each, the tester tells `@p` = `@q` from "
        "`norm(p - q, 1) >= eps`, and errs with probability at most `1/3`.",
    ]
    content: list[Item] = [
        "Let `kappa == min(m, n/2)`. The tester splits the cells as in "
        "{{Splitting the cells}}, and adds empty ones to make `2*n`. It runs the test of "
        "{{The test in the 2-norm}} on the split distributions, which are equal or `eps` "
        "apart as `@p` and `@q` are. So `w == 2*n/(m*eps^2)`, and `B` is random. By Jensen's "
        "inequality `E(B) <= sqrt(E(B^2))`, so the error is at most",
        prove(
            f"E(16*w*B + 8*w^2*B^2) <= {_MEAN_ERROR}",
            [
                "B sequence",
                "B >= 0",
                "w scalar",
                "w == 2*n/(m*eps^2)",
                "E(B^2) <= 4/kappa",
                *_NUMBERS,
            ],
        ),
        "If `kappa == m`, the first bound on `m` gives",
        regimes[0][1],
        "and if `kappa == n/2`, the second gives",
        regimes[1][1],
        f"The splitting takes at most `m` draws of each. By {{{{{FIXED_SIZE}}}}} the rest yield "
        f"the two Poisson samples, except with probability `{2 * RUNNING_SHORT}`.",
    ]
    steps = [chebyshev.poisson_step(("m", "m")), moments_step(moments)]
    steps += [chebyshev.two_sided_step(), chebyshev.fixed_size_step(), _l2_step(moments)]
    steps += [_reciprocal_step(), _split_step()]
    steps.append(Step("Closeness testing", "checked", content, statement, "Theorem"))
    if (verdict := verdict_of(steps)) != "proved":
        return Analysis(title=_TITLE, verdict=verdict, summary=[NOT_PROVED], steps=steps)
    summary = [
        "Two unknown distributions on `n` cells are told to be equal or `eps` apart in the 1-norm, "
        f"with probability at least `2/3`, from `{draws}` draws of each, where",
        f"$ m == {size}",
        "The test in the 2-norm is that of Chan et al. (2014), and the "
        "splitting that of Diakonikolas and Kane (2016).",
    ]
    return Analysis(
        title=_TITLE,
        verdict=verdict,
        summary=summary,
        steps=steps,
        moments=moments,
        figures={"sample_size": size, "draws": draws},
    )


def _l2_step(moments: Moments) -> Step:
    named = ["m, eps, B, G, w scalar", "B == norm(p + q, 2)", f"G == {total(moments.mean)}"]
    numbers = [*_NUMBERS, "B, G, w, tau scalar", "tau == m^2*eps^2/(2*n)", "w == n/(m*eps^2)"]
    statement = [
        "On `n` cells, reject if `T >= tau`, where `tau == m^2*eps^2/(2*n)`. Write "
        "`B == norm(p + q, 2)` and `w == n/(m*eps^2)`. If `@p` = `@q` or "
        "`norm(p - q, 1) >= eps`, this errs with probability at most `16*w*B + 8*w^2*B^2`."
    ]
    content: list[Item] = [
        "Write `G` for the mean. As `p + q <= B` in each cell,",
        prove(f"{total(moments.variance)} <= 2*m^2*B^2 + 4*m*B*G", [*_PAIR, *named]),
        "If `@p` = `@q`, then `G == 0`, and the variance over the squared threshold is at most",
        prove("2*m^2*B^2 / tau^2 == 8*w^2*B^2", numbers),
        "Otherwise, by Cauchy-Schwarz,",
        prove(
            "m^2*eps^2/n <= m^2 * norm(Delta, 1)^2 / n <= G",
            [*_PAIR, *named, "norm(Delta, 1) >= eps"],
        ),
        "so the mean exceeds the threshold by at least `G/2`, and",
        prove(
            "(2*m^2*B^2 + 4*m*B*G) / (G/2)^2 <= 8*w^2*B^2 + 16*w*B", [*numbers, "G >= m^2*eps^2/n"]
        ),
        f"In both cases, apply {{{{{CHEBYSHEV}}}}}.",
    ]
    return Step(_L2, "checked", content, statement, "Lemma")


def _reciprocal_step() -> Step:
    t, k = sympy.symbols("t k", positive=True)
    antiderivative = sympy.integrate((1 - p + p * t) ** k, t)
    mean = sympy.simplify(antiderivative.subs(t, 1) - antiderivative.subs(t, 0))
    statement = ["If `a` is binomial with `k` trials and chance `p > 0`, then"]
    statement.append(f"$ E(1/(1 + a)) == {plain(mean)}")
    content = ["Integrate `E(t^a) == (1 - p + p*t)^k` over `t` from 0 to 1."]
    return Step(_RECIPROCAL, "derived", content, statement, "Lemma", sequences=())


def _split_step() -> Step:
    cells = ["p, q, a, b, Delta sequence", "a, b >= 0"]
    statement = [
        "For any `kappa > 0` let `k == floor(kappa)`, and let `a` and `b` count `k` draws from "
        "`@p` and `k` from `@q`. Split each cell into `1 + a + b` equal parts, and send each later "
        "draw to a random part of its cell. That makes `n + 2*k` cells and keeps the distance in "
        "the 1-norm. The 2-norm `B` of the sum of the split distributions has `E(B^2) <= 4/kappa`."
    ]
    content: list[Item] = [
        "The distance is",
        prove(
            "sum((1 + a + b) * abs(Delta/(1 + a + b))) == norm(Delta, 1)", [*cells, "Delta real"]
        ),
        "and `B^2` is",
        prove(
            "sum((p + q)^2/(1 + a + b)) <= 2*sum(p^2/(1 + a)) + 2*sum(q^2/(1 + b))",
            [*cells, "p, q >= 0"],
        ),
        f"By {{{{{_RECIPROCAL}}}}}, `1/(1 + a)` has a mean of at most `1/((k + 1)*p)`. So the "
        "first sum on the right, over the cells with `p > 0`, has a mean of at most",
        prove(
            "sum(p^2/((k + 1)*p)) <= 1/kappa",
            ["p > 0", "sum(p) == 1", "k, kappa scalar", "k >= 0", "k + 1 >= kappa"],
        ),
        "and so has the second.",
    ]
    return Step(
        _SPLIT, "checked", content, statement, "Lemma", sequences=("p", "q", "a", "b", "Delta")
    )
