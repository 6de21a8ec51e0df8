"""The two lemmas about how Algorithm 1.4 cuts the cells, and its test on the small ones."""

from fractions import Fraction

from estimators.analysis.appendix import Item, Step
from estimators.analysis.chebyshev import CHEBYSHEV, ERROR, least_constant, ratio_for
from estimators.analysis.timing import prove

WHERE_FAR = "Exercise 1.6 of the chapter, sharpened"
LIGHTEST = "The lightest medium cell"
TAIL = "The small cells"
# What the two lemmas give on M, if the small cells are not to blame.
ON_MEDIUM_CELLS = (
    "norm(Delta, 1) >= eps/4",
    "min(p)^(1/3) * N^(2/3) >= eps/16",
    "norm(p, 2/3) <= N",
)


def distance_step() -> Step:
    """The lemma that a far q differs on the small or the medium cells.

    It is Exercise 1.6 of the chapter, which has eps/8 where this has eps/4.
    """
    small, excess = "sum(abs(p - q))", "sum(p - q)"
    roles = ["p, q sequence", "p, q >= 0", "eps scalar"]
    numbers = ["A, d scalar", "A >= 0", "d real"]
    split = f"eps <= abs(d) + A + {small} <= 2*A + {small} + abs({excess})"
    far = [f"eps <= abs(d) + A + {small}", f"abs(d + {excess}) <= A"]
    light = ["sum(p) <= eps/8", "sum(q) <= eps/4"]
    both = f"{small} + abs({excess}) <= 2*max(sum(p), sum(q)) <= eps/2"
    statement = [
        "Let `@p` and `@q` be at least `eps` apart in the 1-norm. Then `@q` puts at least "
        "`eps/4` on `S`, or the sum `A` of `abs(Delta)` over `M` is at least `eps/4`."
    ]
    content: list[Item] = [
        "In this proof sums run over `S`. Let `d` be the difference in the largest cell. All "
        "differences add to 0, so "
        f"`{far[1]}`. Hence",
        prove(split, [*far, *roles, *numbers]),
        "Suppose that `@q` puts less than `eps/4` on `S`, where `@p` puts at most `eps/8`. As "
        "`abs(p - q) <= p + q`,",
        prove(both, [*light, *roles]),
        "and the two displays give",
        prove("A >= eps/4", [split, both, *roles, *numbers]),
    ]
    return Step(WHERE_FAR, "checked", content, statement, "Lemma", index_set="S")


def lightest_step() -> Step:
    """The lemma that bounds the least probability of a medium cell from below."""
    given = ["p sequence", "p >= 0", "a, b, N, eps scalar", "b >= 0", "p <= a", "norm(p, 2/3) <= N"]
    given += ["sum(p) + b >= eps/8", "b <= eps/16"]
    statement = ["If `a` is the least probability in `M`, then `a^(1/3) * N^(2/3) >= eps/16`."]
    content: list[Item] = [
        "By the choice of `S`, the last cell of `M` and those after it hold more than `eps/8`. Let "
        "`K` be those of them that `N` counts. The others hold at most `eps/16`, and `p <= a` on "
        "`K`. So, with sums over `K`,",
        prove("eps/16 <= sum(p) <= a^(1/3) * sum(p^(2/3)) <= a^(1/3) * N^(2/3)", given),
    ]
    return Step(LIGHTEST, "checked", content, statement, "Lemma", index_set="K")


def tail_step(null_error: Fraction) -> tuple[int, Step]:
    """The c with which m >= c/eps serves the second test, and the lemma that shows it.

    Under p the test may err with the chance ``null_error``.
    """
    cases = [
        ("lambda <= eps*m/8", "lambda + eps*m/16 <= 3/16*eps*m", "eps*m/16", null_error),
        ("lambda >= eps*m/4", "3/16*eps*m <= lambda - lambda/4", "lambda/4", ERROR),
    ]
    ratios = [
        f"{prove(f'lambda / ({distance})^2 <~ 1/(eps*m)', [mean]).constant}/(eps*m)"
        for mean, _, distance, _ in cases
    ]
    constant = max(
        least_constant(f"{ratio} <= {ratio_for(error)}", "1/eps") or 1
        for ratio, (*_, error) in zip(ratios, cases, strict=True)
    )
    size = f"m >= {constant}/eps"
    content: list[Item] = [
        "The number of draws in `S` is Poisson. Call its mean, which is also its variance, "
        "`lambda`."
    ]
    for where, ratio, (mean, margin, distance, error) in zip(
        ("In the first case", "In the second"), ratios, cases, strict=True
    ):
        content += [
            f"{where} `{mean}`. So the mean is at least `{distance}` from the threshold,",
            prove(margin, [mean]),
            "and",
        ]
        chain = f"lambda / ({distance})^2 <= {ratio} <= {ratio_for(error)}"
        content.append(prove(chain, [mean, size]))
    content.append(
        f"With these values of `r`, the one-sided bound of {{{{{CHEBYSHEV}}}}} is as stated."
    )
    statement = [
        f"Let `{size}`. If `@q` is `@p`, the second test rejects with probability at most "
        f"`{null_error}`. If `@q` puts at least `eps/4` on `S`, it accepts with probability at "
        f"most `{ERROR}`."
    ]
    return constant, Step(TAIL, "checked", content, statement, "Lemma")
