"""Partial sums, induction, rotations and order: a false step for each check."""

import pytest
from certifying import POSITIVE, REAL, ZEROS, by, part, proof
from mpmath import mpf
from oracle import Point

from prover.kernel.context import Context
from prover.language.printing import show
from prover.language.reading import read_statement
from prover.language.spelling import Speller

OTHER, GAP = "the claim is another", "don't add up"
UNDEFINED = "may not be|may be undefined"
RISING, FALLING = "x <= x[i + 1]", "x[i - 1] >= x"
CHEBYSHEV = "sum(x)*sum(y) <= n*sum(x*y)"
NEXT = "wrap(i + 1, n)"


def before(body, kind="sum", last="i - 1"):
    return f"{kind}({body} for j from 1 to {last})"


OPENED = [
    *(f"sum(y*sum(x[j] for j from {ends}))" for ends in ("1 to i", "i to n", "i + 1 to n")),
    *(f"sum(y*sum(x[j] for j from {ends}))" for ends in ("2 to i", "i to n - 1", "i to i")),
    *(f"sum(y*sum(x[j] for j if j {op} i))" for op in ("<", "<=", ">", ">=", "!=")),
    *(f"sum(sum((y[i] - x[j])^3*j for j if i {op} j))" for op in ("<", "<=", ">", "!=")),
    "sum(sum(-(x[i]*y[j])^2/(y[i]*x[j]) for j))",
    "sum(sum(x[i]*sum(y[k] for k if k < j) for j if j <= 2))",
    f"sum({before('x[j]', 'prod', 'i')}) + {before('x[j]', 'prod', '0')}",
    f"{before('j*x[j]', last='n - 1')} + sum(y[j] for j from 2 to n) + {before('y[j]', last='1')}",
    f"sum({before('3', last='i')})",
    "sum(sum(x[j] for j if j < i)) + sum(sum(x[i]*x[j] + 2 for j if j < i))",
    "sum(sum(x[i]*y[j] + y[i]^2 - 1 for j if j < i)) + max(x^2) + min(abs(y)^3)",
    "sum(x[j + 1]*y[j] for j from 1 to n - 1) + sum(x[j - 1]/y[j] for j from 2 to n)",
    "x[wrap(n + 1, n)] + x[wrap(0, n)] + sum(y*x[wrap(i + n - 1, n)] + x[wrap(1 - i, n)])",
    "sum(tanh(x) + sinh(y) - cosh(x)) + x[wrap(2, n)] + sum(x*y[wrap(i - i, n)])",
    # These must stay closed, or be opened rightly.
    "sum(x[j] for j from 2 to n - 1) + sum(sum(x[j] for j from 2 to i - 1))",
    "sum(prod(x[j] for j from i to n)) + sum(prod(x[j]*y[i] for j from 1 to i))",
    f"{before('x[j]', 'prod', 'n - 1')} + sum(sum(1/(5 + x[i] + y[j]) for j if j < i))",
    "sum(sum((x[i] + y[j] + 9)^(1/2) for j)) + sum(max(x[j] for j from 1 to i))",
    "sum(sum(x[j] for j from 1 to i if x[j] > 0)) + sum(sum(x[j] for j if j == i))",
    "sum(sum(x[i] for j if i < j) if x > 0) + sum(prod(x[j] for j if i < j))",
    "prod(sum(x[j] for j if i < j)) + sum(sum(x[j] for j from 1 to 2*i - i - 2))",
    "sum(sum(sum(x[i]*y[j]*x[k] for k if j < k) for j))",
]


@pytest.mark.parametrize("text", OPENED)
def test_the_normal_form_of_a_partial_sum_has_its_value(text):
    statement = read_statement(f"{text} <= sum(1/x/y)", ["x real", "y real"])
    context = Context.of(statement)
    normal = show(Speller(context)(context.value(statement.claim[0].left)))
    entries = [(3, -1), (-2, 2), (0.5, 7), (5, -0.25)]
    for length in (1, 2, 4):
        blocks = [(mpf(1), {"x": mpf(x), "y": mpf(y)}) for x, y in entries[:length]]
        assert Point(blocks, {}).holds(f"{text} == {normal}")


def induction(claim, invariant, carried, base, *, start="0", total="x[j]", more=(), **changes):
    """The invariant is in s, the sum of ``total`` so far, and in k = i - 1. u is the entry."""
    assume = [invariant, f"{start} <= k", *more]
    lemma = part(assume, ("linear", carried, ["A1"], ["1"]), s=REAL, k=ZEROS, u=POSITIVE)
    weights = [before(total), "i - 1", "x", start]
    step = {"rule": "induction", "claim": claim, "uses": ["S1"], "weights": weights}
    certificate = proof(claim, by=[("linear", base)], x=POSITIVE)
    certificate["steps"].append(step | {"subproofs": [lemma]} | changes)
    return certificate


GROWS = "0 <= s", "0 <= s + u"
GROWS_STRICTLY = "0 < s", "0 < s + u"
ACCEPTED = [
    induction("0 <= sum(x)", *GROWS, "0 <= 0"),
    induction(f"0 <= {before('x[j]')}", *GROWS, "0 <= 0"),
    induction("0 < sum(x)", *GROWS_STRICTLY, "0 < x[1]", start="1"),
    induction(f"0 < {before('x[j]', last='i')}", *GROWS_STRICTLY, "0 < x[1]", start="1"),
    induction("n <= sum(1 + x)", "k <= s", "k + 1 <= s + 1 + u", "0 <= 0", total="1 + x[j]"),
    by("entry", "x[n] < 1", "x < 1", weights="n"),
    by("entry", f"x[{NEXT}] <= 1", "x == 1", weights=[NEXT]),
    by("rotation", f"sum(x) <= sum(x[{NEXT}])", weights=["x", NEXT]),
    by("pairs", "2*sum(sum(x[i]*x[j] for j if i < j)) + sum(x^2) <= sum(x)^2", weights="xx"),
    by("definition", f"{before('x[j]', last='i')} <= sum(x)", weights=[before("x[j]")]),
    by("order", CHEBYSHEV, RISING, "y <= y[i + 1]", weights="11", x=REAL, y=REAL),
    by("order", "x <= x[1]", FALLING, weights="1", x=REAL),
    by("order", "1/x <= 1/x[1]", RISING, weights=["-1"]),
    proof(f"0 < {before('x[j]', 'prod')}"),
]
REJECTED = [
    # The base case is missing, is for another start, or is too weak.
    (induction("1 <= sum(x)", "1 <= s", "1 <= s + u", "0 <= 0"), "base case is another"),
    (induction("0 < sum(x)", *GROWS_STRICTLY, "0 <= 0"), "base case is another"),
    (induction("0 <= sum(x)", *GROWS, "0 <= 0", uses=[]), "a base case"),
    (induction("0 <= sum(x)", *GROWS, "0 <= 0", weights=[]), "a start"),
    (induction("2 <= n", "2 <= k", "2 <= k + 1", "0 <= 0", start="2"), "0 or 1"),
    (induction("sum(x) <= 0", "s <= 0", "s <= 0", "0 <= 0"), "does not carry"),
    (induction("1 <= sum(x)", *GROWS, "0 <= 0"), "not the invariant"),
    (induction(f"0 < {before('x[j]')}", *GROWS_STRICTLY, "0 < x[1]", start="1"), "not the inv"),
    (induction("0 <= sum(x)", "0 <= u", "0 <= u", "0 <= 0"), "depends on one entry"),
    (induction("0 <= sum(x)", *GROWS, "0 <= 0", total="x[i]*x[j]"), "depends on one entry"),
    (induction("0 <= sum(x)", "0*log(z) <= s", GROWS[1], "0 <= 0"), "not the lemma's"),
    # A hypothesis on the total says nothing of a partial sum.
    (induction("0 <= sum(x)", *GROWS, "0 <= 0", more=["1 <= s"], uses=["S1", "S1"]), "differs"),
    (proof(f"1 <= {before('x[j]', last='i')}", "sum(x) == 1"), GAP),
    (proof(f"0 < {before('x[j]')}"), GAP),
    (proof(f"{before('x[j]')} <= sum(x[j] for j from 2 to n if j < i)"), GAP),
    (proof(f"{before('a', 'prod', 'i')} <= i*a"), GAP),
    (proof(f"0 <= {before('x[j]')}", x=REAL), GAP),
    (proof(f"0 < {before('x[j]', 'prod')}", x=ZEROS), GAP),
    (proof(f"0 <= {before('x[j]', last='i + 1')}"), GAP),
    (
        by("definition", f"{before('x[j]', last='i')} <= sum(x)", weights=[before("x[j]")], x=REAL),
        OTHER,
    ),
    (by("definition", "sum(x) + x <= sum(x)", weights=["sum(x)"]), OTHER),
    (
        by(
            "definition",
            f"{before('x[j]', 'prod')} + x <= sum(x)",
            weights=[before("x[j]", "prod")],
        ),
        OTHER,
    ),
    (by("definition", "0 < x", weights=[before("x[i]*x[j]")]), OTHER),
    (by("entry", "x[1] <= 1", "x <= 1", "x <= 2", weights="11"), "a premise and a place"),
    (proof("0 <= sum(sum((x[i] + y[j] + 1)^40 for j))"), GAP),
    # There may be just one entry.
    (by("entry", "x[2] < 1", "x < 1", weights="2"), "no such entry"),
    (by("entry", "x[wrap(2, 2)] < 1", "x < 1", weights=["wrap(2, 2)"]), "no such entry"),
    (by("entry", "x[wrap(1/2, n)] < 1", "x < 1", weights=["wrap(1/2, n)"]), "no such entry"),
    (by("entry", "x[wrap(a, n)] < 1", "x < 1", weights=["wrap(a, n)"]), "no such entry"),
    (by("entry", "x[max(2, n)] < 1", "x < 1", weights=["max(2, n)"]), "no such entry"),
    (by("entry", "x[1] < 1", "x <= 1", weights="1"), OTHER),
    (by("entry", "x[1] <= 1", "x != 1", weights="1"), OTHER),
    (by("entry", "1 <= x[1]", "x <= 1", weights="1"), OTHER),
    (by("entry", "x[1] <= 1", weights="1"), "a premise and a place"),
    (by("entry", "x[1] <= 1", "x <= 1"), "a premise and a place"),
    (proof("0 < 1 + 0*E(x)", by=[("linear", "0 < x[1]")]), "can't be mixed"),
    # An open range is no circle, nor is every map of the circle a rotation.
    (by("rotation", "sum(x) <= sum(x[i + 1])", weights=["x", "i + 1"]), "no rotation"),
    (by("rotation", "sum(x) <= n*x[1]", weights=["x", "1"]), "no rotation"),
    (by("rotation", "sum(x) <= sum(x[wrap(i + i, n)])", weights=["x", "wrap(i + i, n)"]), "no rot"),
    (by("rotation", "sum(x) <= sum(x[wrap(i, 2)])", weights=["x", "wrap(i, 2)"]), "no rotation"),
    (by("rotation", f"2*sum(x) <= sum(x[{NEXT}])", weights=["x", NEXT]), OTHER),
    (by("rotation", "sum(x) <= 1", weights="x"), "a summand and a place"),
    (by("pairs", "sum(x)^2 <= sum(x^2)", weights="xx"), OTHER),
    (by("pairs", "sum(x)^2 <= sum(x^2)", weights="x"), "two sequences"),
    (by("linear", "1 <= 0", RISING, "x[i + 1] < x", weights="11"), "not speak of every entry"),
    (by("order", CHEBYSHEV, RISING, "y >= y[i + 1]", weights="11"), OTHER),
    (by("order", "x[1] <= x", "x <= y[i + 1]", weights="1"), "one sequence"),
    (by("order", "x[1] <= x", "x <= 2*x[i + 1]", weights="1"), "one sequence"),
    (by("order", "x[1] <= x", "x/2 <= x[i + 1]", weights="1"), "one sequence"),
    (by("order", "x[1] <= x", "x != x[i + 1]", weights="1"), "no order"),
    (by("order", "x <= x[1]", "x <= x[i + 2]", weights="1"), "about neighbours"),
    (by("order", "x[1] <= x", f"x <= x[{NEXT}] + 1", weights="1"), "one sequence"),
    (by("order", "x[1]^a <= x^a", RISING, weights="a", a=REAL), "not a number"),
    (by("order", "x[1]^2 <= x^2", RISING, weights="2", x=REAL), "may be negative"),
    (by("order", "x[1] <= x", RISING, weights=["-1"], x=ZEROS), UNDEFINED),
    (by("order", "x[1] < x", RISING, weights="1"), OTHER),
    (by("order", "x[1] <= x", RISING), "one power"),
]
