"""What statements are read as, and that no verdict rests on a misreading."""

import json
import re
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

import pytest
import sympy as sp
from generators import notation_cases

from prover import InputError, prove
from prover.language.printing import show_assumptions, show_claim
from prover.language.reading import read, read_statement

CASES = Path(__file__).parents[2] / "cases"
PAIRS = [
    [side.split(" ;; ") for side in line.split(" ==> ")]
    for line in (CASES / "readings.txt").read_text(encoding="utf-8").splitlines()
    if line and line[0] != "#"
]


def cases(name):
    lines = (CASES / "outside" / f"{name}.jsonl").read_text(encoding="utf-8").splitlines()
    return [json.loads(line) for line in lines]


def meaning(claim, *assume):
    """The statement without what is only notation."""
    statement = read_statement(claim, assume)
    return replace(statement, index="i", index_set="", hypotheses=frozenset(statement.hypotheses))


def verdict(statement, assume, timeout):
    with suppress(InputError):
        return prove(statement, assume, timeout=timeout).verdict
    return "refused"


@pytest.mark.parametrize(("latex", "plain"), PAIRS, ids=[latex[0] for latex, _ in PAIRS])
def test_latex_means_the_same_as_plain_syntax(latex, plain):
    assert meaning(*latex) == meaning(*plain)


@pytest.mark.parametrize("trap", cases("traps"), ids=lambda trap: trap["id"])
def test_no_trap_gets_the_wrong_verdict(trap):
    right = "proved" if trap["holds"] else "refuted"
    if trap.get("decide"):
        assert verdict(trap["statement"], trap["assume"], 30) == right
    else:
        assert verdict(trap["statement"], trap["assume"], 0.5) in (right, "unknown", "refused")


@pytest.mark.parametrize(("right", "statement", "assume"), notation_cases("misreadings"))
def test_no_misreading_gets_a_verdict(right, statement, assume):
    assert verdict(statement, assume, 0.5) in (right, "unknown", "refused")


@pytest.mark.parametrize("name", ["reach", "steps"])
def test_outside_statements_are_read_and_their_plain_form_reads_the_same(name):
    for case in cases(name):
        statement = replace(read_statement(case["statement"], case["assume"]), index_set="")
        again = read(show_claim(statement), show_assumptions(statement))
        assert (again.statement, again.guesses) == (statement, ()), case["id"]


@pytest.mark.parametrize(
    ("statement", "assume", "wider", "narrower"),
    [
        (r"\|p\|_2 \le 1", [r"\sum_i p_i = 1"], "p real", "p > 0"),
        (r"\|x\|_1 \le \sqrt{d} \|x\|_2", [], "d scalar", "d length"),
        (r"\sum i^{s} \le n^{s+1}", ["s > 0"], "i sequence", "i index"),
        ("Var(X + w) == Var(X)", [], "w sequence", "w scalar"),
        ("max(x) <= 2*min(x)", ["u <= x <= 2*u"], "u sequence", "u scalar"),
        (r"\|x\|_\infty \le \|x\|_p", [], "p real", "p >= 1"),
        (r"\epsilon^2 \le \epsilon", ["eps < 1"], "eps scalar", "eps == epsilon"),
        (r"\sigma^2 \ge Var(X)", [], "sigma scalar", "sigma^2 == Var(X)"),
        (r"\sqrt{1 + x} \ge 1", [r"|x| \le 1/2"], "x real", "x > 0"),
        ("y^3 <= y", ["-1 <= x <= y <= 1"], "y real", "y > 0"),
        (r"\sum_{k=1}^n (a_k - b_k) \le 0", [r"a_n \le b_n"], "a[n] <= b[n]", "a[i] <= b[i]"),
    ],
)
def test_a_verdict_that_rests_on_a_guess_is_refused_with_both_ways_out(
    statement, assume, wider, narrower
):
    with pytest.raises(InputError, match=re.escape(f"assume '{wider}' or '{narrower}'") + "$"):
        prove(statement, assume)
    assert prove(statement, [*assume, wider]).verdict == "refuted"
    assert prove(statement, [*assume, narrower]).verdict == "proved"


def test_a_hypothesis_that_may_be_meant_for_every_value_refutes_nothing_until_it_is_settled():
    assume = ["a*x^2 + b*x + c >= 0", "a, b, c, x real"]
    with pytest.raises(InputError, match=r"for one x: assume 'x scalar'$"):
        prove("b^2 <= 4*a*c", assume)
    assert prove("b^2 <= 4*a*c", [*assume, "x scalar"]).verdict == "refuted"


@pytest.mark.parametrize(
    ("statement", "assume", "complaint"),
    [
        (r"\sum_i a_i a_{i+1} \le 1", [], "assume 'a cyclic'"),
        (r"\sum_i \max_{j<i} x_j \le 0", [], "over no entries"),
        (r"\sum_i x_i \le 1", [r"i \ge 3"], "no relation has a free i"),
        (r"\sum_i x_i \ge i", [], "no sum binds"),
        (r"\sum_i x_i y_j \le 1", [], "no sum binds"),
        (r"\sum_{i=1}^n x_j \le 1", [], "have the index j"),
        (r"\prod_i x_i / 2 \le 1", [], "inside the product or after it"),
        (r"\log \frac1n \sum_i x_i \ge 0", [], r"inside \\log or after it"),
        (r"\log (1 + x)^2 \ge 0", [], "power of the logarithm"),
        (r"\sin^{-1} x \ge 0", [], "inverse function"),
        (r"\min_c \sum_i (x_i - c)^2 \le 1", [], "takes c for a number"),
        (r"\sum_{i \in S} i x_i \ge 1", [], "need not be numbers"),
        (r"a_1 + a_3 + \dots + a_n \ge 0", [], "one pattern"),
        (r"a_1 + \dots + a_{2n-1} \ge 0", [], "one pattern"),
        (r"a_n \ge 1", [r"a_{n+1} = 2 a_n", r"a_1 = 1"], "for every n"),
        (r"\sum_{i=1}^n a_i \le 1", [r"\sum_{i=1}^k a_i \le 1"], "for one k or for each"),
        (r"E[X] \le 1", [r"E[e^{tX}] \le 2 \text{ for all } t > 0"], "all values of a number"),
        (r"\mathbb{E} (X - 1)(Y - 1) \le 1", [], "outside every expectation"),
        (r"E[Z] \le \|p\|_2", [r"E[Z^2] \le 1"], "write mean"),
        (r"H(p) \le \log 2", [r"0 \le p \le 1"], "unknown functions"),
        (r"H(p, q) \ge 0", [], "cross-entropy"),
        (r"\|x \times y\| \le 1", [], "cross products"),
        (r"\|\mathbf x\| \le x", [], "two fonts"),
        (r"[x] \le x", [], "floor"),
        (r"\sum a^2 \ge 3", ["a + b + c = 3"], "cyclic"),
        (r"\sum_i a_{(i)} \ge 0", [], "order statistics"),
        (r"x \le 1", [r"x \le 0,5"], "write 0.5"),
        (r"ab \le M^2", [r"m \le a, b \le M"], "two conditions or one"),
        ("sum(x_i*y_j) <= 1", [], "two indices"),
        ("For $a > 0$ $a^2 > 0$", [], "operator at this gap"),
        ("For $a > 0$, $a < b$, $c > 0$", [], "expected a colon"),
        (r"x^p \ge 0 \text{ for real } x, p > 1", [], "found 'real'"),
        ("$x^2 > x$, and we have $x > 1$", [], "before 'we have'"),
        ("2*x[i] <= 1 for i >= 2", [], "found 'for'"),
        (r"\sum_i x_i \ge 1", [r"x_2, \dots, x_n \in \mathbb{Z}"], "only some entries"),
        (r"\sum_{i=0}^n x_i \ge 1", [r"x_1, \dots, x_n \text{ distinct}"], "only some entries"),
        (
            r"\sum_i x_i \ge 1",
            [r"x_i \in \mathbb{N} \text{ for } i \in S", "S subset"],
            "only some",
        ),
        (r"\sum_i x_i \ge 1", [r"x_{2i} \in \mathbb{N}"], "only some entries"),
        (r"\sum_i x_i \ge 1", [r"x_i + x_j \le 1"], "at i = j"),
        (r"\sum_i x_i \ge 1", [r"|x_i - x_j| \ge 1 \text{ for all } i, j"], "at i = j"),
        (r"k \le 2", [r"k = 2, 4, \dots, 2n"], "steps of 1"),
    ],
)
def test_what_has_two_readings_is_refused_with_its_cause(statement, assume, complaint):
    with pytest.raises(InputError, match=complaint):
        read(statement, assume)


def test_sympy_has_the_same_language():
    i, j, n = sp.symbols("i j n", integer=True, positive=True)
    x, t, f = sp.IndexedBase("x"), sp.Symbol("t"), sp.Function("f")
    prefix = sp.Sum(x[j], (j, 1, i))
    for relation, assume, plain in [
        (sp.Product(x[i], (i, 1, n)) <= sp.exp(t), [], ["prod(x) <= exp(t)"]),
        (sp.Sum(sp.log(x[i]), (i, 1, n)) <= sp.pi, [], ["sum(log(x)) <= pi"]),
        (sp.Sum(sp.floor(x[i]), (i, 1, n)) <= sp.E, [], ["sum(floor(x)) <= e"]),
        (sp.Sum(prefix**2, (i, 1, n)) >= x[1], [], ["sum(sum(x[j] for j from 1 to i)^2) >= x[1]"]),
        (
            sp.Sum(x[j] ** i, (j, i, n), (i, 1, n)) >= 1,
            [x[i] <= x[i + 1]],
            ["sum(sum(x[j]^i for j from i to n)) >= 1", "x <= x[i + 1]"],
        ),
        (
            sp.Sum(x[i + 1] ** 2, (i, 1, n)) >= 1,
            [sp.Eq(x[n + 1], x[1])],
            ["sum(x[wrap(i + 1, n)]^2) >= 1"],
        ),
        (sp.Sum(x[sp.Mod(i, n) + 1], (i, 1, n)) >= 1, [], ["sum(x[wrap(i + 1, n)]) >= 1"]),
        (sp.Sum(f(x[i]), (i, 1, n)) >= f(t), ["f convex"], ["sum(f(x)) >= f(t)", "f convex"]),
    ]:
        assert meaning(relation, *assume) == meaning(*plain)


def test_threads_read_as_one_does():
    texts = [latex for latex, _ in PAIRS]
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(lambda x: meaning(*x), texts)) == [meaning(*x) for x in texts]
