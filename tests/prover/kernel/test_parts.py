"""Parts of the range, recurrences, zeros and intervals: a false step for each check."""

import pytest
from certifying import POSITIVE, REAL, ZEROS, by, family, part, proof

from prover import CertificateError
from prover.kernel.context import Context
from prover.kernel.neighbours import following
from prover.kernel.partial_sums import BEFORE, opened
from prover.kernel.rules.cases import case_context
from prover.kernel.terms import Apply, Entry, Index, Pow, Range, Reduce, Var, is_logarithmic
from prover.language.reading import read_statement

OTHER, DIFFERS, GAP = "the claim is another", "a premise differs", "don't add up"
UNDEFINED = "may not be|may be undefined"
AFTER = "x[wrap(i + 1, n)]"


def on_part(claim, lemma, weights, *given, assume=(), size="0 < n", empty=None, **changes):
    """``lemma`` is the one step about the sequence u of length m. It may have the number c."""
    inner = part(list(assume), lemma, **changes.pop("fresh", {}))
    inner |= {"sequences": {"u": changes.pop("u", POSITIVE)}, "length": "m"} | changes.pop(
        "inner", {}
    )
    subproofs = [inner] if empty is None else [inner, part([], *empty, **inner["fresh"])]
    uses = changes.pop("uses", ["S1", *(f"H{k + 1}" for k in range(len(assume)))])
    steps = [("linear", size), ("part", claim, uses, weights, subproofs)]
    return proof(claim, *given, by=steps, **{"x": POSITIVE} | changes)


SQUARES = "holder", "sum(u^2) <= sum(u)^2"
ONE_ENTRY = "holder", "1 <= m"
BOUNDED = "sum", "sum(u) <= m", ["A1"]
PLAIN = "linear", "0 <= sum(u)"
ALL, REST = ["sum(1)", "sum(x)"], ["sum(1 for j from 2 to n)", "sum(x[j] for j from 2 to n)"]
PAIRS = ["sum(sum(1 for j if j < i))", "sum(sum(x[j] for j if j < i))"]
PREFIX = ["sum(1 for j from 1 to i)", "sum(x[j] for j from 1 to i)"]
OF_REST = "sum(x^2) - x[1]^2 <= (sum(x) - x[1])^2"
BUT_MAX = "sum(x^2) - max(x)^2 <= (sum(x) - max(x))^2"
NONE = [("linear", "0 <= 0")]
MAY_BE_EMPTY = {"size": "0 <= n - 1", "empty": NONE}


def undefined_at_0(summand, inner="sum(u)", outer="sum(x)"):
    """The lemma learns a sign from its summand, which is put on x[j] for u and y[i] for c."""
    lemma = "linear", f"0 < {inner} + 0*sum({summand})"
    u, c = (POSITIVE, ZEROS) if inner == "c" else (ZEROS, POSITIVE)
    weights = ["sum(1)", "y", "sum(x)"]
    return on_part(f"0 < {outer}", lemma, weights, fresh={"c": c}, u=u, x=u, y=c)


def weighted(claim, lemma, *given, weights=("sum(y)", "sum(x)"), assume=(), u=POSITIVE, **domains):
    """``lemma`` is the one step about the random variable u."""
    inner = part(list(assume), lemma) | {"sequences": {"u": u}, "length": "m"}
    return by("weighted", claim, *given, weights=weights, subproofs=[inner], **domains)


WHOLE, MEANS = "sum(y) == 1", ("holder", "E(u) <= sqrt(E(u^2))")
WEIGHTED = "sum(y*x) <= sqrt(sum(y*x^2))"


def recurrence(claim, invariant, carried, base, *given, uses=("S1",), more=(), weights=None):
    """The lemma has s for the running sum, u for the entry and v for the next one."""
    multiples = [f"A{k + 1}" for k in range(1 + len(more))]
    step = "linear", carried, multiples, ["1"] * len(multiples)
    lemma = part([invariant, *more], step, s=REAL, u=POSITIVE, v=POSITIVE, c=REAL)
    weights = weights or ["sum(x[j] for j from 1 to i)", "x", AFTER, "x[1]"]
    steps = [("linear", base), ("recurrence", claim, list(uses), weights, [lemma])]
    return proof(claim, *given, by=steps)


def falling(*given, claim="x <= x[1]"):
    return recurrence(
        claim, "u <= c", "v <= c", "0 <= 0", *given, uses=["S1", "H1"], more=["v <= u"]
    )


def in_a_lemma(rule, claim, weights, *assume, steps=(), domain=REAL):
    uses = [*(f"A{k + 1}" for k in range(len(assume))), *(f"S{k + 1}" for k in range(len(steps)))]
    names = [
        name for name in "ab" if name in " ".join([claim, *assume, *weights]).split() or name == "a"
    ]
    fresh = dict.fromkeys(names, domain)
    lemma = part(list(assume), *steps, (rule, claim, uses, ["a", *weights]), **fresh)
    return by("lemma", claim, *assume, weights=names, subproofs=[lemma], **fresh)


def zeros(claim, weights, *assume, **more):
    return in_a_lemma("remainder", claim, weights, *assume, **more)


def box(claim, weights, *assume, **domains):
    return by("intervals", claim, *assume, weights=weights.split(), **domains)


def beside(claim, *given, weights=("x", AFTER), assume=("u <= v",)):
    lemma = part(list(assume), ("linear", "u <= 2*v", ["A1"], ["1"]), u=POSITIVE, v=POSITIVE)
    return by("lemma", claim, *given, weights=weights, subproofs=[lemma])


def in_cases(claim, condition, *steps, **domains):
    cases = [part([f"{condition} == 0"], *steps), part([f"{condition} > 0"], ("linear", claim))]
    return by("cases", claim, subproofs=cases, **domains)


def before(body):
    return f"sum({body} for j from 1 to i - 1)"


TAIL, RISING = "sum(x[j] for j from i + 1 to n)", ("x <= x[i + 1]", "y <= y[i + 1]")
UNIT, CHORD = ("0 <= a", "a <= 1"), "exp(a) <= 1 + (exp(1) - 1)*a"
ACCEPTED = [
    on_part("sum(x^2) <= sum(x)^2", SQUARES, ALL),
    on_part(OF_REST, SQUARES, REST, **MAY_BE_EMPTY),
    on_part(BUT_MAX, SQUARES, [*ALL, "max(x)"], **MAY_BE_EMPTY),
    on_part("sum(x) <= n", BOUNDED, ALL, "x <= 1", assume=["u <= 1"]),
    on_part(f"{PREFIX[1]} <= i", BOUNDED, PREFIX, "x <= 1", assume=["u <= 1"], size="0 < i"),
    on_part(f"0 <= {PAIRS[1]}", PLAIN, PAIRS, size="0 <= n*(n - 1)/2", empty=NONE),
    on_part("0 <= E(x)", ("linear", "0 <= E(u)"), ["E(1)", "E(x)"], size="0 < 1"),
    proof(
        "sum(sum(x[j]*(log(x[j]) + log(y[i])) for j)) <= n*sum(x*log(x)) + sum(x)*sum(log(y))",
        x=ZEROS,
    ),
    weighted(WEIGHTED, MEANS, WHOLE, y=ZEROS),
    weighted(
        "sum(y*x) <= sum(y)", ("E", "E(u) <= E(1)", ["A1"]), WHOLE, "x <= 1", assume=["u <= 1"]
    )
    | {"statement": "sum(y*x) <= sum(y)"},
    recurrence("0 < sum(x[j] for j from 1 to i)", "0 < s", "0 < s + v", "0 < x[1]"),
    falling("x[i + 1] <= x"),
    falling("x <= x[i - 1]"),
    zeros("1 + a <= exp(a)", ["0", "0"]),
    zeros(CHORD, ["0", "1"], *UNIT),
    zeros("0 <= -a*log(a) - (1 - a)*log(1 - a)", ["0", "1"], "0 < a", "a < 1"),
    box("sin(a) + cos(2*a) < 6/5", "a 0 3", "a <= 3"),
    beside("x <= 2*x[i + 1]", "x <= x[i + 1]"),
    by("substitute", "exp(a) <= exp(b)", "0 <= 0", "a <= b", "b <= a"),
    by("definition", "sum(1/i^2) < pi^2/6", weights=["sum(1/i^2)"]),
    by("definition", "n*min(x) <= sum(x)", weights=["min(x)"]),
    proof(f"0 <= {TAIL}^(1/3)"),
    proof("x[wrap(2, n)] <= x[wrap(n + 2, n)]"),
    by("entry", "x[a] <= 1", "x <= 1", weights="a", also=["1 <= a", "a <= n"]) | {"whole": ["a"]},
    by(
        "order",
        f"{before('x[j]*y[j]')} <= x*{before('y[j]')}",
        RISING[0],
        "y[i + 1] <= y",
        weights="11",
    ),
    by("definition", "1 <= sin(a)^2 + cos(a)^2", weights=["sin(a)"]),
    by("entry", "x[n - 1] <= 1", "x <= 1", weights=["n - 1"], also=["1 < n"]),
    by(
        "order",
        "x*sum(x[j] for j from i + 1 to n) <= sum(x[j]^2 for j from i + 1 to n)",
        "x <= x[i + 1]",
        "x <= x[i + 1]",
        weights="11",
    ),
    proof("0 < sin(a)", "a < pi"),
    proof("0 < cos(a)", "a < pi/2", "0 < pi/2 + a", a=REAL),
    proof("sin(pi/2) + cos(pi) + sin(-pi) + cos(3*pi/2) <= 0"),
    proof("0 <= sqrt(sum(x[j] for j from i + 1 to n))"),
    proof("max(x^2) <= max(x)^2"),
    proof("2*cosh(a) <= exp(a) + exp(-a)", a=REAL),
    in_cases(
        "0 <= 1 + sum(x)*sum(x^2)^2", "sum(x^2)", ("linear", "0 <= 1 + sum(x)*sum(x^2)^2"), x=ZEROS
    ),
]
REJECTED = [
    # Weights are probabilities, and only a mean can be weighted.
    (weighted(WEIGHTED, MEANS), "add up to 1"),
    (weighted(WEIGHTED, MEANS, "1 <= sum(y)"), "add up to 1"),
    (weighted(WEIGHTED, MEANS, "sum(y) <= 1"), "add up to 1"),
    (weighted(WEIGHTED, MEANS, WHOLE, y=REAL), "w may be < 0"),
    (weighted(WEIGHTED, MEANS, WHOLE, x=REAL), "u must be positive"),
    (weighted(WEIGHTED, MEANS, "max(y) == 1", weights=["max(y)", "sum(x)"]), "no sum over all"),
    (weighted(WEIGHTED, MEANS, WHOLE, weights=["1", "sum(x)"]), "no sum over all"),
    (weighted(WEIGHTED, MEANS, WHOLE, weights=["sum(y[i] for j)", "sum(x)"]), "no sum over all"),
    (weighted(WEIGHTED, MEANS, WHOLE, weights=["sum(y)", "sum(x)", "max(x)"]), "only means"),
    (weighted("0 <= max(x)", ("linear", "0 <= max(u) + E(u)"), WHOLE), "only means"),
    (weighted("1 <= sum(y)", ONE_ENTRY, WHOLE), "don't mix"),
    # A part may be empty, may have no known count, and may lie outside the range.
    (on_part("1 <= n - 1", ONE_ENTRY, REST, size="0 <= n - 1"), DIFFERS),
    (on_part("1 <= n - 1", ONE_ENTRY, REST, uses=[]), DIFFERS),
    (on_part("1 <= n - 1", ONE_ENTRY, REST, **MAY_BE_EMPTY), "don't end in the claim"),
    (
        on_part("0 <= n - 2", ("linear", "0 <= m"), [*ALL, "max(x)", "min(x)"], **MAY_BE_EMPTY),
        DIFFERS,
    ),
    (
        on_part(
            "0 <= 1",
            PLAIN,
            ["sum(1 for j from 1 to a)", "sum(j for j from 1 to a)"],
            "0 < sum(1 for j from 1 to a)",
        ),
        "may leave the range",
    ),
    (on_part("0 <= sum(x)", PLAIN, ["sum(2)", "sum(x)"]), "no count"),
    (on_part("0 <= sum(x)", PLAIN, ["1", "x"]), "no count"),
    (on_part("0 <= sum(x)", PLAIN, ["prod(1)", "sum(x)"]), "no count"),
    (on_part("0 <= sum(x)", PLAIN, ["sum(1)"]), "a value for each name"),
    (on_part("0 <= sum(x)", PLAIN, [ALL[0], REST[1]]), "over another part"),
    (on_part("0 <= sum(x)", PLAIN, [ALL[0], "x"]), "over another part"),
    (on_part("0 <= sum(x)", PLAIN, ALL, x=REAL), "u must be positive"),
    (
        on_part(
            "0 <= a", ("linear", "0 <= c"), [ALL[0], "a", ALL[1]], fresh={"c": POSITIVE}, a=REAL
        ),
        "c must be",
    ),
    (on_part("1 <= sum(x)", PLAIN, ALL), OTHER),
    (on_part("1 <= sum(x)", ("linear", "1 <= sum(u)"), ALL), GAP),
    (on_part("sum(x) <= n", BOUNDED, ALL, "x <= 2", assume=["u <= 1"]), DIFFERS),
    (
        on_part("sum(x) <= n", BOUNDED, ALL, "x <= 1", assume=["u <= 1"], uses=["S1"]),
        "needs one premise",
    ),
    (on_part("sum(x) <= n", BOUNDED, ALL, "x <= 1", assume=["u <~ 1"]), "has <~"),
    (on_part("0 <= sum(x)", PLAIN, ALL, inner={"steps": []}), "needs steps"),
    (on_part("0 <= 1", ("linear", "0 <= 1"), ALL, inner={"length": None}), "length of its own"),
    # Each entry is at most itself, but not at most the last one so far.
    (
        on_part(
            f"{PREFIX[1]} <= i*x",
            ("sum", "sum(u) <= m*c", ["A1"]),
            [PREFIX[0], "x", PREFIX[1]],
            "x <= x",
            assume=["u <= c"],
            fresh={"c": POSITIVE},
            size="0 < i",
        ),
        "two entries at once",
    ),
    # The lemma knows neither places nor other ranges.
    (on_part("0 <= x", ("linear", "0 <= u"), ALL), "single entries"),
    (on_part("0 <= sum(x)", ("linear", "0 <= sum(i*u)"), ALL), "single entries"),
    (on_part("0 <= sum(x)", ("linear", "0 <= norm(u, 1)"), ALL), "not a plain one"),
    (on_part("0 <= sum(x)", ("linear", "0 <= sum(u if u > 1)"), ALL), "not a plain one"),
    (on_part("0 <= sum(x)", ("linear", "0 <= sum(sum(u[i]*u[j] for j))"), ALL), "not a plain one"),
    (on_part("0 <= sum(x)", ("linear", "0 <= E(u)"), ALL), "don't mix"),
    # Taking a summand apart may not widen where it is defined.
    (undefined_at_0("(1/u + c)^0"), UNDEFINED),
    (undefined_at_0("u*(log(u) + c)"), UNDEFINED),
    (undefined_at_0("c*(log(c) + u)", "c", "y"), UNDEFINED),
    (undefined_at_0("u*(c*log(u))"), UNDEFINED),
    (undefined_at_0("u*(c*log(u))^1"), UNDEFINED),
    # What is left out
    (on_part(BUT_MAX, SQUARES, [*ALL, "max(x)", "max(x)"], **MAY_BE_EMPTY), "may be the same"),
    (on_part(BUT_MAX, SQUARES, [*ALL, "max(x)", "min(1/x)"], **MAY_BE_EMPTY), "may be the same"),
    (on_part(BUT_MAX, SQUARES, [*REST, "max(x)"], **MAY_BE_EMPTY), "less than all"),
    (on_part(BUT_MAX, SQUARES, [*ALL, "sum(x)"], **MAY_BE_EMPTY), "no maximum or minimum"),
    (on_part(BUT_MAX, SQUARES, [*ALL, "max(x[i] + x[j] for j)"], **MAY_BE_EMPTY), "no maximum"),
    (on_part(BUT_MAX + " + 0*sum(y)", SQUARES, [*ALL, "max(y)"], **MAY_BE_EMPTY), "does not fix"),
    (
        on_part(
            "0 <= max(x)", ("linear", "0 <= max(u)"), [*ALL, "max(x)"], "1 < n", size="0 < n - 1"
        ),
        "no known maximum",
    ),
    (
        on_part("0 <= max(x)", ("linear", "0 <= max(u)"), ALL, size="0 <= n", empty=NONE),
        "no such aggregate",
    ),
    (
        on_part("0 < sum(x) - x[1]", ("linear", "0 < sum(u)"), REST, **MAY_BE_EMPTY),
        "don't end in the claim",
    ),
    # The base case, the step, and hypotheses that reach further than the step.
    (
        recurrence("1 <= sum(x[j] for j from 1 to i)", "1 <= s", "1 <= s + v", "0 <= 0"),
        "base case is another",
    ),
    (recurrence("x <= x[1]", "u <= c", "u <= c", "0 <= 0"), "does not carry"),
    (recurrence("x <= x[1]", "u <= c", "u <= c", "0 <= 0", uses=[]), "a base case"),
    (falling("x[i + 2] <= x[i + 1]"), DIFFERS),
    (falling("x[i + 1] + x[i - 1] - x[i - 1] <= x"), DIFFERS),
    (falling("x[i + 1] >= x"), DIFFERS),
    (
        recurrence(
            "0 <= sum(x[j] for j from i to n)",
            "0 <= s",
            "0 <= s + v",
            "0 <= sum(x)",
            weights=["sum(x[j] for j from i to n)", "x", AFTER, "1"],
        ),
        "no running total",
    ),
    (
        recurrence(
            "0 <= sum(x[i]*x[j] for j from 1 to i)",
            "0 <= s",
            "0 <= s + v",
            "0 <= x[1]^2",
            weights=["sum(x[i]*x[j] for j from 1 to i)", "x", AFTER, "1"],
        ),
        "change with its end",
    ),
    (beside("x <= 2*x[i + 1]", "x + 0*x[i + 2] <= x[i + 1]"), "not speak of every entry"),
    (beside("x <= 2*x[i + 1]", "x >= x[i + 1]"), DIFFERS),
    (by("linear", "x <= x[i + 1]"), "but a lemma"),
    # What is said of neighbours is not read for where it is defined, and says nothing at n = 1.
    (
        proof(
            "x < x",
            "x[i + 1] < x[i + 1]",
            by=[
                (
                    "recurrence",
                    "x < x",
                    ["H1"],
                    ["x"],
                    [part(["u < u"], ("linear", "u < u", ["A1"], ["1"]), u=POSITIVE)],
                )
            ],
        ),
        "base case is another",
    ),
    (
        by(
            "lemma",
            "0 < 0",
            "0 <= 0",
            weights=["0", "0*log(x[i + 1])"],
            subproofs=[part(["1/d + c <= 1/d + c"], ("linear", "0 < d"), d=ZEROS, c=REAL)],
            x=POSITIVE,
        ),
        DIFFERS,
    ),
    (on_part("0 <= sum(x)", ("linear", "0*log(z) <= sum(u)"), ALL), "not the lemma's"),
    (proof("x[a] <= x[n]", "a == n/2", a=REAL) | {"whole": ["a"]}, GAP),
    # Zeros
    (zeros("1 + a < exp(a)", ["0", "0"]), "equality is possible"),
    (zeros("exp(a) <= 1 + a", ["0", "0"]), "wrong sign"),
    (zeros(CHORD, ["0", "1"], "0 <= a"), "wrong sign"),
    (zeros("1 + 2*a <= exp(a)", ["0", "0"]), "no zero of that order"),
    (zeros("2 <= a^2", ["0", "0"]), "no zero of that order"),
    (zeros("0 <= a*(a - b)", ["0", "b"]), "may meet"),
    (zeros("0 <= a^3", ["0", "0"], "1 <= a"), "may lie outside"),
    (zeros("0 <= a - a", ["a"]), "moves with the variable"),
    (zeros("0 <= a", []), "a name and an anchor"),
    # Intervals
    (box("sin(a) + cos(2*a) < 11/10", "a 0 3", "a <= 3"), "don't confirm"),
    (box("sin(a) <= 1/2", "a 0 1/2"), "bound is not given"),
    (box("0 < cos(a)", "a 0 1", "a <= 1", a=REAL), "bound is not given"),
    (box("sin(a) < b", "a 0 1", "a <= 1"), "don't confirm"),
    (box("0 < sin(a)", "a 0 1", "a <= 1", a=ZEROS), "don't confirm"),
    (box("2 < 1", ""), "don't confirm"),
    (box("a < 1", "a 0"), "triples"),
    (box("a < 1", "1/2 0 1"), "triples"),
    # Signs and normal forms
    (by("substitute", "exp(b) <= exp(a)", "0 <= 0", "a <= b"), "value of one quantity"),
    (by("substitute", "exp(b) <= exp(a)", "0 <= 0", "a <= b", "b != a"), "value of one quantity"),
    (by("definition", "sum(1/i^2) < 3/2", weights=["sum(1/i^2)"]), OTHER),
    (by("definition", "sum(1/i) < pi^2/6", weights=["sum(1/i)"]), OTHER),
    (by("definition", "sum(x) <= n*min(x)", weights=["min(x)"]), OTHER),
    (by("definition", "E(x) <= max(x)", weights=["max(x)"]), OTHER),
    (by("entry", "x[n - 1] <= 1", "x <= 1", weights=["n - 1"]), "no such entry"),
    (by("entry", "x[a] <= 1", "x <= 1", weights="a", also=["1 <= a", "a <= n"]), "no such entry"),
    (
        by("entry", "x[a] <= 1", "x <= 1", weights="a", also=["1 <= a"]) | {"whole": ["a"]},
        "no such entry",
    ),
    (
        by(
            "order",
            "sum(x[j]*y[j] for j from 1 to i - 1) <= x*sum(y[j] for j from 1 to i - 1)",
            "x <= x[i + 1]",
            "y <= y[i + 1]",
            weights="11",
            y=REAL,
        ),
        OTHER,
    ),
    (proof("0 <= sin(a)"), GAP),
    (proof("0 < sin(a)", "a <= pi"), GAP),
    (proof("0 <= cos(a)", "a < pi"), GAP),
    (proof("sin(pi/4) <= 0"), GAP),
    (proof("0 < floor(a)", "a < pi"), GAP),
    (proof(f"0 <= {TAIL}^(1/3)", x=REAL), GAP),
    (proof(f"0 <= (sum(x) - abs({before('x[j]')}))^(1/3)", x=REAL), GAP),
    (proof(f"0 <= ({TAIL} - x)^(1/3)"), GAP),
    (proof("0 <= (sum(x) - prod(x[j] for j from 1 to i - 1))^(1/3)"), GAP),
    (proof("max(x^p) <= max(x)^p", cases=[[]], p=REAL), GAP),
    (by("definition", "n*max(x) <= sum(x)", weights=["max(x)"]), OTHER),
    (by("order", f"x*{before('y[j]')} <= {before('x[j]*y[j]')}", *RISING, weights="11"), OTHER),
    (by("substitute", "exp(b) <= exp(a)", "0 <= 0", "a <= b", "a != b"), "value of one quantity"),
    (by("substitute", "exp(b) <= exp(a)", "0 <= 0", "a != b", "b != a"), "value of one quantity"),
    (in_a_lemma("derivative", "1 + a <= exp(a)", ["0", "1"]), "a name and an anchor"),
    (on_part("0 <= mean(x)", ("linear", "0 <= mean(u)"), ALL), "not a plain one"),
    (
        on_part("0 <= max(x)", ("linear", "0 <= max(u)"), ALL, size="0 <= n", empty=NONE),
        "no such aggregate",
    ),
    (family("a*sin(a) <~ 1", a="t"), "sign"),
    (family("a*sin(a)^(1/3) <~ 1", a="t"), "sign"),
    (proof("max(1/x) <= 1/max(x)"), GAP),
    (proof("max(x^2*y) <= max(x)^2"), GAP),
    (
        in_cases(
            "0 <= sum(x)^3 + sum(x^2*y)",
            "sum(x^2*y)",
            ("linear", "0 <= sum(x)^3 + sum(x^2*y)"),
            x=REAL,
            y=ZEROS,
        ),
        GAP,
    ),
]


@pytest.mark.parametrize(
    ("total", "domain", "vanishes"),
    [
        ("sum(x^2)", "x real", True),
        ("sum(x)", "x real", False),
        ("sum(x/abs(x))", "x real", False),
        ("sum(x*y)", "x, y >= 0", False),
    ],
)
def test_a_total_of_0_makes_the_entries_0_only_if_nothing_cancels(total, domain, vanishes):
    statement = read_statement(f"{total} == 0", [domain])
    case = case_context(Context.of(statement), statement.claim)
    assert (not case.value(statement.claim[0].left.body)) == vanishes


def test_a_running_maximum_is_no_running_total():
    with pytest.raises(CertificateError, match="no running total"):
        following(Reduce("max", Entry("x"), BEFORE), Var("n"))


def test_an_expectation_has_no_earlier_entries():
    context = Context.of(read_statement("0 <= E(X)", []))
    earlier = Range(condition=Apply("<", (Index(), Index(1))))
    with pytest.raises(CertificateError, match="can't be opened"):
        opened(context, Reduce("E", Entry("X"), earlier), Var("n"))


def test_only_a_whole_power_of_a_logarithm_is_logarithmic():
    assert not is_logarithmic(Pow(Apply("log", (Var("a"),)), Var("b")))
