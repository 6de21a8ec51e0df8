"""Coq accepts every export, and what can't be exported is refused with its reason."""

import itertools
import json
import random
import re
import subprocess
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

import coq_oracle
import pytest
from certifying import REAL, ZEROS, by, part, proof
from conftest import program
from deciding import decided
from generators import CASES, AnalyticStatements, Statements, case, notation_cases, won_board
from mpmath import mp, mpf
from oracle import Point, UndefinedError

from prover import InputError, check, prove
from prover.kernel.certificate import Undecided
from prover.render.coq import to_coq
from prover.render.coq.dependencies import LIBRARY, library
from prover.render.coq.export import OPENING, PROOF
from prover.render.coq.layout import comment
from prover.render.coq.replay import RULES

PRINT = "Print Assumptions inequality."
REAL_NUMBER_AXIOMS = {
    "ClassicalDedekindReals.sig_forall_dec",
    "ClassicalDedekindReals.sig_not_dec",
    "FunctionalExtensionality.functional_extensionality_dep",
    "Classical_Prop.classic",
}
COVERED = """
sum(x)^2 <= (1 + sqrt(2))*n*sum(x^2)
sqrt(2 + sqrt(3))*sum(x)^2 < (1 + sqrt(3))*n*sum(x^2)
2^(1 + 10^-15)*sum(x)^2 <= 2.000001*n*sum(x^2)
3^0.333333*sum(x) <= 1.4423*sum(x)
sum(x) < 2^(1/10^15)*sum(x)
sum(x) + n <= sqrt(2)*sum(x) + n^2
sum(x^2) <= 2^(10^13)*sum(x)^2
sum(x^(1 + 10^-15)) <= sum(x)^(1 + 10^-15)
sum(x^1000) <= sum(x)^1000
sum(x^(2^-3)) >= sum(x)^sqrt(1/64)
mean(x)*n == norm(x, 1) ;; x > 0
min(x) <= mean(x) <= sqrt(mean(x^2)) <= norm(x, inf) <= sum(abs(x))
sum(x^2) - sum(x)^2/n >= 0
(-sum(x))*(-sum(y)) >= sum(x*y)
sum(x)*sum(y) >~ 7*sum(x*y)
sum(x*y*z) <~ sum(x^3) + 2*sum(y^3) + 5*sum(z^3)
sum(x*y) <= c*sum(x^2) + sum(y^2)/(4*c)
max(sum(x), sum(y), 1) <= sum(x + y) + 1
sum(min(x, y)) <= sum(sqrt(x*y))
(1 + sum(x))^3 >= 1 + 3*sum(x)
2*a*b <= a^2 + b^2
x <= sum(x) ;; x sequence
sum(x) <= sum(i*x) <= n*sum(x) ;; i index
sum(D)^2 <= sum(p^2)*sum(q^2) ;; p*q == D ;; D real
sum(x) > n ;; x > 1
sum(x) <= sum(y) ;; x <= y
sum(x^2) <= 49/9 ;; x >= 0 ;; sum(x) == 7/3
-0 <= sum(x) - 0
sum(x)*(exp(1) - 2.718) >= 0
sum(x)*log(1/2) <= -0.69*sum(x)
sum(x*y)^2/sum(y^2) <= sum(x^2) ;; x real ;; y real
sum(x*y*z)^3 <= sum(x^3)*sum(y^3)*sum(z^3) ;; x >= 0 ;; y >= 0 ;; z >= 0
sum(x^(1/3))^2 <= n*sum(x^(2/3)) ;; x real
sum(x) <= 0 ;; x <= 0 ;; x real
max(-2*x) == -2*min(x) ;; x real
norm(x + y, 7/3) <= norm(x, 7/3) + norm(y, 7/3) ;; x real ;; y real
norm(x + y, inf) <= norm(x, inf) + norm(y, inf) ;; x real ;; y real
max(x) <= mean(x) + sqrt(n - 1)*sqrt(mean((x - mean(x))^2)) ;; x real
sum(a/(sum(a) - a)) >= n/(n - 1) ;; n >= 2
max(x) < sum(x) ;; n >= 2
max(x) - 1 <= sum(x) - n ;; x >= 1
kl(p, q) >= 0
0 <= entropy(p) <= log(n)
prod(x) <= mean(x)^n ;; x >= 0
max(x) <= log(sum(exp(x))) <= max(x) + log(n) ;; x real
2^x >= 1 + x*log(2) ;; x real
log(x) <= 3*(x^(1/3) - 1)
sum(min(p, q)) >= sum(sqrt(p*q))^2/2 ;; p >= 0 ;; q >= 0 ;; sum(p) == 1 ;; sum(q) == 1
f((a + b)/2) <= (f(a) + f(b))/2 ;; f convex ;; a real ;; b real
f(mean(x)) >= mean(f(x)) ;; f concave
sum([x >= 2]) <= sum(x)/2
sum(x/i)*sum(i*x) <= (n + 1)^2/(4*n)*sum(x)^2 ;; i index
min(x)*min(y) <= min(x*y) ;; x >= 0 ;; y >= 0
x[n] <= max(x) ;; x real
1 - sum(x) <= prod(1 - x) ;; x <= 1
sum(1/i) <= 1 + log(n) ;; i index
sum(f(x)) <= sum(1 - x)*f(0) + sum(x)*f(1) ;; f convex ;; x >= 0 ;; x <= 1
sum(exp(x)) <= n + (exp(1) - 1)*sum(x) ;; x >= 0 ;; x <= 1
1 - (1 - x)^m <= m*x ;; x >= 0 ;; x <= 1 ;; m >= 1
sum(x*x[wrap(i - 1, n)]) <= sum(x^2) ;; x real
i*x <= sum(x) ;; x[i - 1] >= x[i] ;; i index
sum(x[i]*x[i + 1] for i from 1 to n - 1) <= sum(x^2) ;; x real
sum(sum((x[i] - x[j])^2 for j if i < j)) == n*sum(x^2) - sum(x)^2 ;; x real
sum(sum(x[i]/x[j] for j if i != j)) >= n*(n - 1)
"""
# Terms whose meaning Coq's conventions could change. x is real, and y is not negative.
TERMS = """
-x^2 + (-x)^3 - -2/3*x/2/(1/4) + 2^-2*x^0
x^(1/3) + x^(2/3) + x^-1 + y^(3/2) + 1/sqrt(y) + y^y + x^101
y*log(y) + log(y + 1, 2) + y*log(y/x^2) + abs(x)*exp(-x)
[x < y] + 2*[x >= 1] + 4*[x == y] + 8*[x != 0] + max(x, y, 1/2) - min(x, y)
sum(x if y > 1) + sum(x if y) + mean(x)*norm(x, 3) + norm(x, inf) + prod(x) + min(x)
i*x[1] - (i - 1)*x[n] + sum(j*x[j] for j from 1 to i) + prod(x[j] for j from 1 to i - 1)
x[wrap(i + 2, n)] - y[wrap(i - 1, n)] + x[wrap(i - 3, n)] + x[wrap(n + 1, n)]
sum(j*x[j]*y[j + 1] for j from 1 to n - 1) + sum(sum(x[k]*y[j]*(k - 1) for j if k < j) for k)
tv(y, x^2) + kl(y, x^2) + entropy(y) + chi2(y, x^2)
"""
# The rules that are tested on proofs written by hand, as the search may find others.
SELDOM = {"pairs", "order", "recurrence", "remainder", "cauchy-schwarz", "triangle"}
AWKWARD_NAMES = """lambda fun power value is holds k e in S O R I exp ln l o at as mod by Type Set
    list nat length nth Z Q Rpower INR holder Weak lra intros refine computed claim inequality
    Steps All H H1 Hi Hn fact_1 atoms_1 step_1 domain_1 t_1 A_1 pred True eq conj""".split()


def export(statement, *assume):
    return decided(statement, *assume).coq()


def theorem(text):
    return " ".join(text[text.index("Theorem inequality") : text.rindex("Proof.")].split())


def rules_in(exports):
    return set(re.findall(r"\(\* By ([\w-]+):", "".join(exports)))


def exports_or_refusals(results):
    """The exports of those that are proved. The others must be refused with a reason."""
    for result in results:
        try:
            yield result.coq()
        except InputError as error:
            assert re.match(r"can't export to Coq: \S+ \S+ \S+", error.message)


@pytest.fixture(scope="module")
def coqc(tmp_path_factory):
    path, folder = program("coqc"), tmp_path_factory.mktemp("coq")

    def run(source, name="proof.v"):
        (folder / name).write_text(source, encoding="ascii")
        return subprocess.run([path, name], cwd=folder, capture_output=True, text=True)

    return run


@pytest.fixture(scope="module")
def with_library(coqc):
    """Runs Coq after the whole library, which is compiled once."""
    commands = (command for name in LIBRARY for command in library(name))
    done = coqc("\n".join([OPENING, *commands]), "Library.v")
    assert (done.returncode, done.stderr) == (0, "")
    return lambda source: coqc(f"{OPENING}\nRequire Import Library.\n{source}")


def own_part(text):
    return text[text.index(PROOF) : text.index(PRINT)]


@pytest.fixture
def accepts_all(with_library):
    """Checks many exports in one run, each in a module. Returns how many they were."""

    def run(exports):
        bodies = dict.fromkeys(map(own_part, exports))
        done = with_library("".join(f"Module M{k}. {x} End M{k}.\n" for k, x in enumerate(bodies)))
        assert (done.returncode, done.stderr) == (0, "")
        return len(bodies)

    return run


def test_an_export_stands_alone_on_the_axioms_of_the_reals(coqc):
    text = export("sum(abs(p - q)) <= sqrt(2*kl(p, q))", "p > 0", "q > 0")
    done = coqc(text)
    assert (done.returncode, done.stderr) == (0, "")
    assert text.rstrip().endswith(PRINT) and not re.search("Admitted|Axiom|admit", text)
    heading, *axioms = re.findall(r"^[^\s:]+", done.stdout, re.MULTILINE)
    assert heading == "Axioms" and axioms and set(axioms) <= REAL_NUMBER_AXIOMS
    # The proof shows that the root is defined, so the theorem does not assume it.
    assert theorem(text).count("ln") == 1


@pytest.mark.parametrize(
    ("problem", "stated"),
    [
        (
            ["sum(b/a)^2 / n <= sum(b^2*a^-2)", "b >= 0"],
            "(forall i, (i < n)%nat -> 0 <= b[i]) -> (forall i, (i < n)%nat -> 0 < a[i]) -> "
            "(sum n (fun i => b[i] / a[i])) ^ 2 / INR n "
            "<= sum n (fun i => b[i] ^ 2 * power a[i] (-2)).",
        ),
        (
            ["sum(b*a^(1/3)) <= norm(b)*sum(a^(2/3))^(1/2)", "a real", "b real"],
            "sum n (fun i => b[i] * odd_power a[i] (1/3)) "
            "<= norm n (fun i => b[i]) 2 * sqrt (sum n (fun i => power a[i] (2/3))).",
        ),
        (
            ["sum(b*log(b/a)) >= 0", "a >= 0", "b >= 0", "sum(a) == 1", "sum(b) == 1"],
            "(forall i, (i < n)%nat -> 0 <= b[i]) -> (forall i, (i < n)%nat -> 0 <= a[i]) -> "
            "sum n (fun i => a[i]) = 1 -> sum n (fun i => b[i]) = 1 -> "
            "(forall i, (i < n)%nat -> b[i] <> 0 -> a[i] <> 0) -> "
            "sum n (fun i => b[i] * ln (b[i] / a[i])) >= 0.",
        ),
    ],
)
def test_the_theorem_is_the_statement_as_written(problem, stated):
    assert theorem(export(*problem)) == (
        "Theorem inequality : forall (n : nat) (b a : list R), "
        f"(0 < n)%nat -> length b = n -> length a = n -> {stated}"
    )


def test_the_words_of_a_theorem_mean_what_they_say(with_library):
    entries = "3 (fun i => (2 :: 7 :: 3 :: nil)[i])"
    totals = {"sum": 12, "product": 42, "mean": 4, "maximum": 7, "minimum": 2}
    claims = [f"{word} {entries} = {x}" for word, x in totals.items()]
    claims += ["if_le 2 2 = 1", "if_lt 2 2 = 0", "if_eq 2 3 = 0", "if_ne 2 3 = 1"]
    claims += ["real_power 0 0 = 1", "real_power 0 2 = 0", "power 0 (2/3) = 0"]
    claims += ["power (-8) (2/3) = Rpower 8 (2/3)", "odd_power (-8) (1/3) = - Rpower 8 (1/3)"]
    words = "mean, if_le, if_lt, if_eq, if_ne, real_power, odd_power, power"
    script = f"unfold {words}; try replace (Rabs (-8)) with 8 by branches; branches"
    done = with_library("".join(f"Goal {claim}. {script}. Qed.\n" for claim in claims))
    assert (done.returncode, done.stderr) == (0, "")


def test_coq_reads_a_theorem_as_the_statement_is_meant(with_library):
    """Wherever the statement is defined, Coq's premises hold and its term has the same value."""
    terms = TERMS.strip().splitlines()
    exports = (check(json.dumps(proof(f"{x} <= {x} + 1", x=REAL, y=ZEROS))).coq() for x in terms)
    stated = (theorem(text).replace("Theorem inequality :", "Check") for text in exports)
    printed = with_library("\n".join([coq_oracle.PRINT_ALL, *stated])).stdout.split(": Prop\n")
    rng, lowest = random.Random(0), [("x", -3), ("y", 0)]
    for term, text in zip(terms, printed[:-1], strict=True):
        names, premises, claim = coq_oracle.quantified(coq_oracle.parsed(text))
        compared = 0
        for n in [1, 2, 3] * 8:
            lists = {x: [mpf(rng.randint(low, 3)) / 2 for _ in range(n)] for x, low in lowest}
            entries = [(1, {x: values[k] for x, values in lists.items()}) for k in range(n)]
            with suppress(UndefinedError):
                meant = [Point(entries).value(term, k) for k in range(n)]
                known = {"n": n, "i": n - 1, **lists}
                assert all(coq_oracle.value(premise, known, n) for premise in premises)
                assert mp.almosteq(coq_oracle.value(claim[1], known, n), meant[-1], 1e-99)
                compared += 1
        assert compared >= 3 and set(names) <= set(known)


def test_a_hypothesis_on_neighbours_speaks_of_those_that_exist():
    monotone = by("order", "x[1] <= x", "x[i - 1] <= x", weights=["1"], x=REAL)
    assert "(forall i, (0 < i < n)%nat -> x[pred i] <= x[i]) ->" in theorem(
        check(json.dumps(monotone)).coq()
    )


def test_logarithms_whose_conditions_lead_back_to_them(accepts_all):
    given, nested = "sum(x*log(x/y)) <= 1", "sum(x*log(x))*log(sum(x if y > 1))"
    certificates = [
        by("linear", "sum(x*log(x/y)) <= 2", given, weights=["1"], x=ZEROS, y=ZEROS),
        proof(f"{nested} <= {nested} + 1", x=REAL),
    ]
    accepts_all(check(json.dumps(x)).coq() for x in certificates)


def test_an_altered_exponent_is_rejected(with_library):
    # All of the text agrees on the new exponent, so it is the arithmetic that must object.
    text = export("sum(x^2)^(7/11) <= sum(x)^(14/11)")
    altered = re.sub(r"\b14(?=[/#\s]+11\b)", "13", text)
    assert "(13/11)" in theorem(altered)
    assert "true = true" in with_library(own_part(altered)).stderr


def test_every_true_product_and_other_known_cases(accepts_all):
    true = [c for c in CASES if c["holds"]]
    products = [export(c["statement"], *c["assume"]) for c in true if c["tier"] == "products"]
    named = map(case, ["eq-1-1-corrected", "variance-term", "milne", "uniformity-l2-gap"])
    others = [export(c["statement"], *c["assume"]) for c in named]
    assert accepts_all([*products, *others]) >= 15


def test_notation_cases(accepts_all):
    proved = [(text, *assume) for verdict, text, assume in notation_cases() if verdict == "proved"]
    assert accepts_all(exports_or_refusals(decided(*x) for x in proved[::3])) >= 35


def test_what_the_manual_says_is_covered(accepts_all):
    exports = [export(*line.split(" ;; ")) for line in COVERED.strip().splitlines()]
    accepts_all(exports)
    assert rules_in(exports) | SELDOM == set(RULES)


def by_derivative(claim, anchor):
    """In a lemma about a positive number, whose derivative has a sign that is plain."""
    steps = part([f"{anchor} <= a"], ("derivative", claim, [], ["a", anchor]), a="positive")
    return by("lemma", claim, f"{anchor} <= a", weights=["a"], subproofs=[steps])


def test_steps_that_the_search_seldom_takes(accepts_all):
    before = "sum(x[j] for j from 1 to i - 1)"
    marked = by("definition", "x <= 1", weights=["x"], x=ZEROS) | {"subsets": ["x"]}
    monotone, steps = ("x <= x[i + 1]", "y >= y[i + 1]"), ["x", "x[wrap(i + 1, n)]"]
    carried = part(
        ["1 <= a", "a <= b"], ("linear", "1 <= b", ["A1", "A2"], ["1", "1"]), a=REAL, b=REAL
    )
    taylor = "1 + a + a^2/2 + a^3/6 <= exp(a)"
    by_zeros = part([], ("remainder", taylor, [], ["a", *"0000"]), a=REAL)
    certificates = [
        by("cauchy-schwarz", "sum(x*y)^2 <= sum(x^2)*sum(y^2)", weights=["x", "y"], x=REAL),
        by("triangle", "abs(a + b - c) <= abs(a) + abs(b) + abs(-c)", a=REAL, b=REAL),
        by("each", "c < min(a, b, 3)", "c < a", "c < b", "c < 3"),
        by("absolute", "abs(min(x)) <= max(abs(x))", x=REAL),
        by("definition", f"{before} + x <= sum(x)", weights=[before], x=ZEROS),
        by("definition", "0 <= (1 - [a != b])*(a - b)", weights=["[a != b]"]),
        by("entry", "x[1] <= 2^1 + 0", "x <= 2^i + (i - 1)", weights=["1"]),
        by("product", "a <= b", "b == a", weights=["-1"], a=ZEROS, b=ZEROS),
        by("substitute", "max(x*a) <= exp(2)", "max(x*a) <= exp(a)", "a == 2"),
        by("substitute", "sum(x*min(a, y)) <= 1", "sum(x*min(2, y)) <= 1", "a == 2"),
        by_derivative("3 <= a^(1/3) + sqrt(a) + a^3 - a^-2 + 1", "1"),
        by("holder", "sum(max(x, 2*x)) <= sum(max(x, 2*x)^2)^(1/2)*sqrt(n)"),
        marked,
        by("definition", "sum(x) <= n*max(x)", weights=["max(x)"], x=REAL),
        by("entry", "n*x[n] <= n - 1 + x[1]", "i*x <= (i - 1) + x[wrap(i + 1, n)]", weights=["n"]),
        by("pairs", f"2*sum(x*{before}) + sum(x^2) <= sum(x)^2", weights=["x", "x"], x=REAL),
        by("order", "sum(x^2)*sum(1/y) <= n*sum(x^2/y)", *monotone, weights=["2", "-1"]),
        by("order", "y[n] <= y", monotone[1], weights=["1"], y=REAL),
        by("recurrence", "1 <= x", "1 <= x[1]", monotone[0], weights=steps, subproofs=[carried]),
        by("lemma", taylor, weights=["a"], subproofs=[by_zeros], a=REAL),
        proof("min(-2*x) <= -2*max(x)", x=REAL),
        proof("sum(3 for j from 1 to i - 1) <= 3*i"),
        proof("sum(sum(a*x[i]*y[j] for j if j < i)) <= sum(x*sum(a*y[j] for j from 1 to i))"),
        proof("[a <= 0] + [0 < a] + [a == a] + [a == 0] + [a != 0] + [a != a] <= 3"),
        proof("0 < sum(x^2)", "max(x*y) > 0", x=ZEROS, y=REAL),
        proof("0 < sum(x^2)", "min(x*y) > 0", x=REAL, y=REAL),
        proof("0 <= log(a - 1)", "2 <= a", "1 < a"),
        proof("0 < (3 - 4*sqrt(2) + sqrt(3))^(-2) + log(2) - 1/10"),
    ]
    exports = [check(json.dumps(x)).coq() for x in certificates]
    accepts_all(exports)
    assert rules_in(exports) >= SELDOM


def test_won_boards(accepts_all):
    rng = random.Random(8)
    boards = [won_board(rng, rng.randint(1, 3), rng.randint(1, 4)) for _ in range(8)]
    boards.append(won_board(rng, 16, 2))
    assert len(boards[-1]) >= 30
    accepts_all(prove(rows).coq() for rows in boards)


def test_random_statements(accepts_all):
    results = []
    for kind, seed in itertools.product((Statements, AnalyticStatements), range(20)):
        with suppress(InputError):
            results.append(prove(*kind(seed).draw(), timeout=0.5))
    assert accepts_all(exports_or_refusals(results)) >= 4


def test_names_that_coq_has_taken(accepts_all):
    entries = "*".join(AWKWARD_NAMES)
    declared = (f"{name} sequence" for name in AWKWARD_NAMES)
    many = export(f"sum({entries})^2 <= n*sum(({entries})^2)", *declared)
    roles = export("sum(n*fun) <= R*sum(n) * S", "R length", "fun index", "S scalar", "S >= 1")
    assert "fun is fun'" in " ".join(many.split()) and "lambda[i]" in theorem(many)
    accepts_all([many, roles])


@pytest.mark.parametrize("text", ["*) Axiom no : False. (*", "(*)", 'a "b', "x\n*)\x00é", "**))(("])
def test_text_stays_inside_its_comment(text):
    written = comment(text)
    assert written.isascii() and not re.search(r'\(\*|\*\)|"', written[2:-2])


def test_the_heading_says_how_the_theorem_differs():
    text = export("1 <~ sum(abs(y))^2/sum(y^2)", "y real", "sum(y) <= 5")
    heading = " ".join(text[: text.index("Require")].split())
    assert "only where it is defined: sum(y^2) != 0" in heading
    assert "left out: (H1) sum(y) <= 5" in heading and "written out: 1" in heading


def test_a_rule_that_the_export_does_not_know_is_refused_by_name():
    whole = decided("sum(log(1 + x)) <= sum(x)")._outcome
    lemma = next(step for step in whole.steps if step.subproofs)
    inner = replace(lemma.subproofs[0], steps=(replace(lemma.subproofs[0].steps[0], rule="novel"),))
    with pytest.raises(InputError, match="the rule 'novel'"):
        to_coq(replace(whole, steps=(replace(lemma, subproofs=(inner,)),)))


@pytest.mark.parametrize(
    ("reason", "problem"),
    [
        ("refuted", ["sum(x)^2 <= sum(x^2)"]),
        ("all distributions", ["E(X)^2 <= E(X^2)"]),
        (r"parameters \(p\)", ["sum(x^p) <= sum(x)^p", "p >= 1"]),
        ("with a neighbour", ["x <= x[i + 1] + 1", "x <= x[i + 1]"]),
        ("the rule 'part'", ["0 <= sum(sum(abs(x[i] - x[j]) for j))"]),
        (r"no notation for sin\(x\)", ["sum(sin(x)) <= n"]),
        # Coq's power would not be the statement's.
        ("x is at least 0", ["x^n <= x^n + 1", "x real"]),
    ],
)
def test_refusals(reason, problem):
    with pytest.raises(InputError, match=f"can't export to Coq: .*{reason}"):
        export(*problem)


def test_an_unknown_is_refused():
    outcome = Undecided(prove("n >= 1")._outcome.statement, "no reason")
    with pytest.raises(InputError, match="unknown"):
        to_coq(outcome)


def test_the_manual_shows_a_real_theorem():
    page = (Path(__file__).parents[3] / "docs" / "coq.md").read_text(encoding="utf-8")
    assert theorem(export("sum(x*y)^2 <= sum(x^2) * sum(y^2)", "x real", "y real")) in " ".join(
        page.split()
    )
