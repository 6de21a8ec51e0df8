"""The rules for logarithms, squares, derivatives and subproofs: a false step for each check."""

import pytest
from certifying import POSITIVE, REAL, ZEROS, by, for_all, part, proof

from prover import CertificateError, check
from prover.kernel.algebra import ONE, alone, quotient
from prover.kernel.atoms import Symbol
from prover.kernel.context import Context
from prover.kernel.rules.calculus import differentiated
from prover.kernel.rules.cases import case_context
from prover.kernel.rules.lemmas import lemma_context
from prover.kernel.statement import Relation
from prover.kernel.terms import Index, Var
from prover.language.reading import read_statement

CONVEX = {"functions": {"f": {"curvature": "convex", "domain": REAL}}}
CONCAVE = {"functions": {"f": {"curvature": "concave", "domain": POSITIVE}}}
TWO_FUNCTIONS = {"functions": dict.fromkeys("fg", CONVEX["functions"]["f"])}
OTHER, GAP, UNDEFINED = "the claim is another", "don't add up", "may not be|may be undefined"


def reading(term, *assume, **domains):
    """A step that only has to read the term."""
    steps = [("linear", f"{term} <= {term}"), ("linear", "0 < 1")]
    certificate = proof(f"0 < 1 + 0*({'+'.join(domains)})", *assume, by=steps, **domains)
    return certificate | {"statement": "0 < 1"}


def cases(claim, first, second, *assume, steps=None, **domains):
    parts = [part([x], *(steps or [("linear", claim)])) for x in (first, second)]
    return by("cases", claim, *assume, subproofs=parts, **domains)


def lemma(claim, inner, values, *assume, domain=POSITIVE, given=(), steps=None, **domains):
    subproof = part(list(given), *(steps or [("linear", inner)]), u=domain)
    return by("lemma", claim, *assume, weights=values, subproofs=[subproof], **domains)


def unguarded(value):
    """The lemma learns s > 0 from an assumption that only 0*log(0) = 0 could make true."""
    inner = part(["0 <= k*(log(s) + w)"], ("linear", "0 < s"), k=REAL, s=REAL, w=REAL)
    return proof(
        "0 < 0", by=[("linear", "0 <= 0"), ("lemma", "0 < 0", ["S1"], ["0", "0", value], [inner])]
    )


def calculus(claim, anchor, *assume, first=(), domain=POSITIVE, variable="a"):
    """The derivative rule in a lemma on a and b, after the steps ``first``."""
    uses = [f"S{k}" for k in range(1, len(first) + 1)]
    steps = [*first, ("derivative", claim, uses, [variable, anchor])]
    subproof = part(list(assume), *steps, a=domain, b=POSITIVE)
    return by(
        "lemma", claim, *assume, weights=["a", "b"], subproofs=[subproof], a=domain, b=POSITIVE
    )


def with_step(certificate, **change):
    """With a change to the last step of its lemma."""
    certificate["steps"][0]["subproofs"][0]["steps"][-1] |= change
    return certificate


LOG_SUM = "sum(x)*log(sum(x)/sum(y)) <= sum(x*log(x/y))"
ENTROPY = "sum(x*log(x)) <= sum(x)*log(sum(x))"
JENSEN = "sum(y)*f(sum(y*x)/sum(y)) <= sum(y*f(x))"
CAUCHY = "sum(x*y)^2 <= sum(x^2)*sum(y^2)"
REST = "(sum(x) - max(x))^2 <= (sum(x^2) - max(x)^2)*(n - 1)"
PAIRED = "sum(x)^2 <= sum(y)*n"
UP = [("linear", "0 <= 1 - 1/a", ["A1"], ["1/a"])]
WHOLE, SUBSET = {"whole": ["a"]}, {"subsets": ["x"]}

BETWEEN, HIDDEN = ("a <= x", "x <= b"), "0 < c*log(1 + a/c)"
FALLING = "0 <= abs(1 - a^(-p))"


def chord(*given, values=("f(a)", "f(x)", "f(b)")):
    claim = "(b - a)*f(x) <= (b - x)*f(a) + (x - a)*f(b)"
    return by("chord", claim, *given, weights=values) | CONVEX


def in_a_subproof(claim, *given, **domains):
    return by("knowing", claim, *given, subproofs=[part([], ("linear", claim))], **domains)


ACCEPTED = [
    by("substitute", "a <= 2", "2 <= 2", "a^2 == 4"),
    by("log-sum", LOG_SUM, weights="xy"),
    by("log-sum", LOG_SUM, weights="xy", x=ZEROS, y=ZEROS),
    by("log-sum", LOG_SUM.replace("sum", "E"), weights="xy"),
    by("entropy", ENTROPY, weights="x", x=ZEROS),
    by("jensen", JENSEN, weights=["y", "f(x)"], x=REAL) | CONVEX,
    by("jensen", "2*f((x + y)/2) <= f(x) + f(y)", weights=["1", "f(x)", "1", "f(y)"]) | CONVEX,
    chord(*BETWEEN),
    by("summand", "x - 1 <= sum(x) - n", "1 <= x"),
    by("summand", "x < sum(x)", "0 < x", "1 < n", x=REAL),
    in_a_subproof("0 < 1 - p + p*a", "p <= 1", p=ZEROS),
    in_a_subproof("0 < 1 - a/b", "a < b"),
    in_a_subproof("0 <= a - b", "1 <= a/b"),
    for_all(
        FALLING,
        by=[("knowing", FALLING, [], [], [part([], ("linear", FALLING))])],
    ),
    proof("log(a^b) <= b*log(a)", "0 < a^b", a=ZEROS, b=ZEROS),
    proof("(a + b)^(3/2) <= a*sqrt(a + b) + b*sqrt(a + b) + c"),
    proof("(b - a)^(3/2) <= b*sqrt(b - a) - a*sqrt(b - a) + c"),
    proof("(a - b)^(3/2) <= a*sqrt(a - b) - b*sqrt(a - b) + c"),
    by("jensen", JENSEN.replace("<=", ">="), weights=["y", "f(x)"]) | CONCAVE,
    by("jensen", "2*f((a + b)/2) <= f(a) + f(b)", weights=["1", "f(a)", "1", "f(b)"]) | CONVEX,
    by("log", "log(a) < log(b)", "a < b"),
    by("log", "log(b) <= log(a)", "a == b"),
    by("exp", "exp(a) <= b", "a <= log(b)", a=REAL),
    by("substitute", "log(a) <= c", "log(a*sum(x)) <= c", "sum(x) == 1"),
    by("substitute", "a < 2", "a < b", "2 == b"),
    by("substitute", "0 <= b", "a*log(a) <= b", "a == 0", a=ZEROS, b=REAL),
    by("multiply", "0 <= c*(b - a)*(p - q)", "a <= b", "q <= p", weights="c"),
    by("multiply", "0 < b - a", "a <= b", weights="1", also=["a != b"]),
    by("cauchy-schwarz", CAUCHY, weights="xy", x=REAL, y=REAL),
    by("cauchy-schwarz", REST, weights=["x", "1", "max(x)"], x=REAL),
    by("pairing", PAIRED, "x^2 <= y", "0 <= y", "0 <= 1", weights="xy1", x=REAL, y=REAL),
    by("definition", "0 <= [a < b]*(b - a)", weights=["[a < b]"]),
    by("definition", "0 <= (1 - [a < b])*(a - b)", weights=["[a < b]"]),
    by("definition", "-1 <= cos(a)", weights=["cos(a)"]),
    by("definition", "a < floor(a) + 1", weights=["floor(a)"]),
    by("definition", "a <= ceil(a)", weights=["ceil(a)"]),
    by("definition", "x <= 1", weights="x", x=ZEROS) | SUBSET,
    by("definition", "1 <= a", weights="a") | WHOLE,
    by("definition", "1 <= 3 - 2*a", also=["2*a < 3"], weights=["3 - 2*a"]) | WHOLE,
    by("definition", "floor(a) <= floor(a)^2", weights=["floor(a)"]),
    by("definition", "a <= a^2", weights="a", a=REAL) | WHOLE,
    by("z3", "2*a*b <= a^2 + b^2", a=REAL, b=REAL),
    by("z3", "a*[a < 1] < sqrt(max(a, 1))"),
    by("z3", "a/(1 + 1/a) <= abs(a - 1) + 1"),
    by("z3", "3*n <= n^2 + 2"),
    by("member", "a <= max(a, b)"),
    proof("sum(a*x) <= a*sum(x)", a=REAL),
    proof("sum(y if x) <= sum(x*y)", x=ZEROS) | SUBSET,
    proof("exp(log(1 + 1/a)) <= 1 + 1/a"),
    for_all("0 < sum(x^(1/p))", p=REAL),
    for_all("0 <= tv(x, y^(1/p))", p=REAL),
    by("z3", "a <= a^2") | WHOLE,
    by("z3", "x <= x^2", x=ZEROS) | SUBSET,
    by("z3", "3.14*a^2 + 1 <= pi*a^2 + 1"),
    cases("0 <= abs(a) - a", "a <= 0", "a > 0", a=REAL),
    cases("0 <= a*log(1 + a)", "a == 0", "a > 0", a=ZEROS),
    cases("a <= max(a, b)", "a <= b", "a >= b"),
    by("knowing", "0 <= a", "0 <= a", subproofs=[part([], ("linear", "0 <= a"))], a=REAL),
    lemma("0 < sum(x)^2", "0 < u^2", ["sum(x)"]),
    lemma(
        "1 <= 2*x",
        "1 <= 2*u",
        "x",
        "1 < x",
        given=["1 <= u"],
        steps=[("linear", "1 <= 2*u", ["A1"], ["2"])],
    ),
    calculus("log(a) <= a - 1", "1", "1 <= a", first=UP),
    calculus("log(a) < a - 1", "1", "1 < a", first=[("linear", "0 < 1 - 1/a", ["A1"], ["1/a"])]),
    calculus("log(a) < a", "1", "1 <= a", first=UP),
    calculus("log(a) <= 0", "1", "a <= 1"),
    calculus("1 <= exp(a^2)", "0", domain=REAL),
    calculus("1 <= exp(a^2)", "0", "a <= 0", domain=REAL),
    for_all(
        "0 <= (p - 1)*(a^p - b)",
        "b <= a^p",
        "2 <= p",
        by=[("linear", "0 <= (p - 1)*(a^p - b)", ["H1"], ["p - 1"])],
    ),
    for_all("log(a^p) <= p*log(a)"),
    proof("log(a*b^2) <= log(a) + 2*log(b)"),
    proof("exp(a + log(b)) <= b*exp(a)", a=REAL),
    proof("prod(x*y) <= prod(x)*prod(y)"),
    proof("log2(8) + tan(a) <= 3 + sin(a)/cos(a)"),
    proof("0 < log(a)", "1 < a"),
    proof("log(a) <= 0", "a <= 1"),
    proof("0 < x", "0 < prod(x)", x=ZEROS),
    proof("0 < a", "0 < a^b", a=ZEROS),
    proof("0 < x[1] + exp(a)", a=REAL),
    proof("sum(x if x > 1) <= sum(x*[x > 1])"),
    proof("1 <= [0 < a] + floor(1/2)"),
    proof("1/(1 + 1/(1 + a)) <= (1 + a)/(2 + a)"),
    reading("a*log(a*b)", "a*log(b) <= 1", a=ZEROS, b=ZEROS),
    reading("a^b", a=ZEROS, b=POSITIVE),
    proof("0 <= a^b", a=ZEROS),
    proof("0 <= log(b)/a", "1 <= b"),
    proof("0 <= a*log(1 + 1/a)", a=ZEROS),
    proof("0 < a", "0 < x[1]", x=ZEROS),
    by("holder", "sum(max(x, 2*x)) <= sum(max(x, 2*x)^2)^(1/2)*n^(1/2)"),
    by("knowing", "a <= 0", "a*b == 0", subproofs=[part([], ("linear", "a <= 0"))], a=ZEROS),
    cases("min(a, b) + max(a, b) <= a + b", "a <= b", "a > b"),
    calculus(
        "1 <= exp(a + b)",
        "-b",
        "-b <= a",
        "b != 2",
        "2*a <= b^2 + 9",
        domain=REAL,
        first=[("linear", "0 <= b^2 + 9 + 2*b")],
    ),
]

REJECTED = [
    # Logarithms and convex functions
    (by("log-sum", LOG_SUM, weights="x"), "two sequences"),
    (by("log-sum", LOG_SUM, weights=["-x", "-y"]), "may be negative"),
    (by("log-sum", LOG_SUM.replace("<=", ">="), weights="xy"), OTHER),
    (by("log-sum", "0 <= 0", weights="xy", also=["x <= y"], y=ZEROS, x=ZEROS), UNDEFINED),
    (by("entropy", ENTROPY, weights="xx"), "one sequence"),
    (by("entropy", ENTROPY, weights=["-x"]), "may be negative"),
    (by("entropy", ENTROPY.replace("<=", ">="), weights="x"), OTHER),
    (by("entropy", ENTROPY.replace("sum", "E"), weights="x"), "can't be mixed"),
    (by("jensen", JENSEN, weights=["y", "f(x)"]) | CONCAVE, OTHER),
    (by("jensen", JENSEN, weights=["y", "f(x)"], y=REAL) | CONVEX, "may be negative"),
    (by("jensen", JENSEN, weights=["y", "f(x)", "y"]) | CONVEX, "takes pairs"),
    (
        by("jensen", "f(a) <= g(a)", weights=["1", "f(a)", "1", "g(a)"]) | TWO_FUNCTIONS,
        "one declared function",
    ),
    (by("jensen", "a <= a", weights=["1", "a"]), "takes pairs"),
    (by("jensen", "a <= a", weights=["1", "f(a)"]), "one declared function"),
    (
        by("jensen", JENSEN, weights=["y/2", "f(x)", "y/2", "f(x)"]) | CONVEX,
        OTHER,
    ),
    (chord("a <= x"), "outside the chord"),
    (chord("x <= b"), "outside the chord"),
    (chord(*BETWEEN) | CONCAVE, OTHER),
    (chord(*BETWEEN, values=["f(a)", "f(x)"]), "three values"),
    (chord(*BETWEEN, values=["f(a)", "x", "f(b)"]), "one declared function"),
    # A term is at most its sum only if none is negative, and less only if there is another.
    (by("summand", "x <= sum(x)", x=REAL), "takes the sign"),
    (by("summand", "x <= sum(x)", "-1 <= x", x=REAL), OTHER),
    (by("summand", "x <= sum(x)", "0 != x", x=REAL), "too weak"),
    (by("summand", "x < sum(x)", "0 <= x", "1 < n", x=REAL), "too weak"),
    (by("summand", "x < sum(x)", "0 < x", "1 <= n", x=REAL), "only one entry"),
    (by("summand", "x <= E(x)", "0 <= x", x=REAL), "takes the sign"),
    # A mixture is positive only between its ends, and only if both are.
    (in_a_subproof("0 < 1 - p + p*a"), GAP),
    (in_a_subproof("0 < 1 - p + p*a", "1 <= p"), GAP),
    (in_a_subproof("0 < 1 - p + p*a", "p <= 1", a=ZEROS), GAP),
    (in_a_subproof("0 < a - p*a + p", "p <= 1", a=ZEROS, p=ZEROS), GAP),
    (in_a_subproof("0 < 1 - p + p*a", "p <= 1", p=REAL), GAP),
    (in_a_subproof("0 < b - p*b + p*a", "p <= 1", a=ZEROS, b=ZEROS), GAP),
    (proof("0 < 1 - p + p*a", "p <= 1"), GAP),
    (in_a_subproof("0 < 1 - a/b", "a <= b"), GAP),
    (in_a_subproof("0 <= 1 - a/b", "a <= c"), GAP),
    (in_a_subproof("0 <= 1 - a/b", "b <= a"), GAP),
    # 0^0 is 1, so a power that is not 0 says nothing of its base where the exponent is 0.
    (proof("0 < a", "0 < a^b", a=ZEROS, b=ZEROS), GAP),
    (proof("0 < a", "0 < a^(b - b)", a=ZEROS), GAP),
    (proof("0 < a^b", a=ZEROS, b=ZEROS), GAP),
    (proof("0 < a^b", "a != 0", a=REAL, b=REAL), GAP),
    (proof("0 < (a - a)^b", b=ZEROS), GAP),
    (proof("(a - b)*sqrt(abs(a - b)) >= abs(a - b)^(3/2)"), GAP),
    # Beside a factor that may be 0, a logarithm may hide a division by that factor.
    (
        by(
            "lemma",
            HIDDEN,
            weights="ac",
            subproofs=[part([], ("derivative", HIDDEN, [], ["a", "0"]), a=POSITIVE, c=ZEROS)],
            c=ZEROS,
        ),
        "a divisor in it may be 0",
    ),
    (
        by("substitute", "1 <= c*log(a + exp(1/c))", "1 <= 1", "a == 0", a=ZEROS, c=ZEROS),
        "a divisor in it may be 0",
    ),
    (proof("0 < a*exp((1 - c)*log(1 + 1/a))", a=ZEROS), GAP),
    (proof("0 < a", "0 < exp((1 - c)*log(a))", a=ZEROS), GAP),
    (proof("exp(b*log(a)) <= a"), GAP),
    (proof("0 < r", "0 <= c*log(b^(1/r))", cases=[["r > 0"]], c=ZEROS, r=ZEROS), "don't cover"),
    (proof("0 < q", "p*log(exp(b^(c*q/q))) + b^c > 0", p=ZEROS, q=ZEROS, b=ZEROS), GAP),
    (
        proof("kl(x, y^(1/r)) < kl(x, y^(1/r)) + r", cases=[["r > 0"]], x=ZEROS, r=ZEROS),
        "don't cover",
    ),
    (
        proof(
            "0 < c*b^(1/p)",
            "p == c^r",
            by=[("linear", "log(b^(1/p)) <= log(b^(1/p))"), ("linear", "0 < c*b^(1/p)")],
            cases=[[]],
            **{"c": ZEROS, "r": ZEROS, "p": REAL},
        ),
        UNDEFINED,
    ),
    (reading("f(a)", a=REAL) | CONCAVE, UNDEFINED),
    (by("log", "log(a) <= log(b)", "a != b"), "one inequality"),
    (by("log", "log(a) <= log(b)"), "one inequality"),
    (by("log", "log(b) <= log(a)", "a <= b"), "not the logarithms"),
    (by("log", "log(a) < log(b)", "a <= b"), "strict"),
    # Substitution
    (by("substitute", "a <= b"), "an inequality, and then"),
    (by("substitute", "a <= b", "a != b"), "an inequality, and then"),
    (by("substitute", "a <= 1", "a <= b", "b >= 1"), "value of one quantity"),
    (by("substitute", "a <= 1", "a <= b", "2*b == 2*c"), "value of one quantity"),
    (by("substitute", "a <= 2", "a <= b", "b == 3"), "differ after"),
    (by("substitute", "a < 2", "a <= b", "b == 2"), "strict"),
    (by("substitute", "1 <= 0", "1 <= 1/a", "a == 0"), "makes a divisor 0"),
    # Products and squares
    (by("multiply", "0 <= b - a", "a != b", weights="1"), "inequalities and a factor"),
    (by("multiply", "0 <= b - a", "a <= b"), "inequalities and a factor"),
    (by("multiply", "0 <= c*(b - a)", "a <= b", weights="c", c=REAL), "may be < 0"),
    (by("multiply", "0 <= a - b", "a <= b", weights="1"), OTHER),
    (by("multiply", "0 < b - a", "a <= b", weights="1"), "equality is possible"),
    (by("multiply", "0 < a - a", "a <= a", weights="1"), "equality is possible"),
    (by("multiply", "0 < c*(b - a)", "a < b", weights="c", c=ZEROS), "equality is possible"),
    (by("cauchy-schwarz", CAUCHY, weights="x"), "two sequences"),
    (by("cauchy-schwarz", CAUCHY.replace("<=", ">="), weights="xy"), OTHER),
    (by("cauchy-schwarz", "E(x) <= max(x)", weights=["x", "1", "max(x)"]), "not be attained"),
    (by("cauchy-schwarz", REST, weights=["x", "1", "x"]), "no maximum"),
    (by("cauchy-schwarz", REST.replace("max", "sum"), weights=["x", "1", "sum(x)"]), "no maximum"),
    (by("cauchy-schwarz", REST, weights=["x", "1", "max(x if x < 1)"]), "no maximum"),
    (by("cauchy-schwarz", CAUCHY, weights=["x", "y", "max(x)"]), "does not fix"),
    (by("pairing", PAIRED, "x^2 <= y", "0 <= y", weights="xy1"), "three premises"),
    (by("pairing", PAIRED, "x^2 <= y", "0 <= y", "0 <= 1", weights="xy"), "three premises"),
    (by("pairing", PAIRED, "x^2 != y", "0 <= y", "0 <= 1", weights="xy1"), "a premise differs"),
    (by("pairing", PAIRED, "x <= y", "0 <= y", "0 <= 1", weights="xy1"), "a premise differs"),
    (by("pairing", "sum(x)^2 <= sum(y)", "x^2 <= y", "0 <= y", "0 <= 1", weights="xy1"), OTHER),
    (
        by("pairing", PAIRED.replace("<=", "<"), "x^2 <= y", "0 <= y", "0 <= 1", weights="xy1"),
        OTHER,
    ),
    (
        for_all("0 <= a^p", "b <= a", by=[("linear", "0 <= (p - 1)*(a - b)", ["H1"], ["p - 1"])]),
        "< 0",
    ),
    (
        for_all("0 <= a^p", "b <= a", by=[("linear", "0 <= c*(a - b)", ["H1"], ["c"])], c=REAL),
        "< 0",
    ),
    # Definitions
    (by("definition", "x <= 1"), "one term"),
    (by("definition", "cos(a) <= 1", "a <= 1", weights=["cos(a)"]), "no premise"),
    (by("definition", "x <= 1", weights="x"), OTHER),
    (by("definition", "a <= a^2", weights="a", a=REAL), OTHER),
    (by("definition", "1 <= a", weights="a"), OTHER),
    (by("definition", "1 <= a + 1/2", weights=["a + 1/2"], a=ZEROS) | WHOLE, OTHER),
    (by("definition", "1 <= a*b", weights=["a*b"]) | WHOLE, OTHER),
    (by("definition", "1 <= 1/a", weights=["1/a"]) | WHOLE, OTHER),
    (by("definition", "1 <= 2*exp(-a)", weights=["2*exp(-a)"]) | WHOLE, OTHER),
    (by("definition", "1 <= a", weights="a", a=ZEROS) | WHOLE, OTHER),
    (by("definition", "a <= 1", weights="a") | {"subsets": ["a"]}, OTHER),
    (by("definition", "exp(a) <= 1", weights=["exp(a)"]), OTHER),
    (by("definition", "cos(a) < 1", weights=["cos(a)"]), OTHER),
    (by("definition", "ceil(a) <= a", weights=["ceil(a)"]), OTHER),
    (by("definition", "0 <= [a < b]*(a - b)", weights=["[a < b]"]), OTHER),
    (by("definition", "0 <= [a != b]*(b - a)", weights=["[a != b]"]), OTHER),
    # z3
    (by("z3", "2*a*b < a^2 + b^2"), "does not confirm"),
    (by("z3", "a <= a^2"), "does not confirm"),
    (by("z3", "x <= x^2"), "does not confirm"),
    (by("z3", "a <= 1/a"), "does not confirm"),
    (by("z3", "0 <= a^(1/3)", a=REAL), "does not confirm"),
    (by("z3", "a <= min(a, b)"), "does not confirm"),
    (by("z3", "max(a, b) <= a"), "does not confirm"),
    (by("z3", "pi <= 3.14"), "does not confirm"),
    (by("z3", "a^65 <= 1"), "too high"),
    (by("z3", "exp(exp(7)) <= a"), "too large"),
    # Cases
    (cases("a <= 1", "a <= 1", "a > 1"), GAP),
    (cases("0 <= abs(a)", "a < 1", "a > 1"), "leave a gap"),
    (cases("0 <= abs(a)", "a == 1", "a > 1"), "leave a gap"),
    (cases("0 <= abs(a)", "a == 0", "0 == a", a=ZEROS), "leave a gap"),
    (cases("0 <= abs(a)", "a <= 1", "a > 2"), "different things"),
    (cases("0 <= abs(a)", "a <~ 1", "a > 1"), "has <~"),
    (cases("0 <= abs(x)", "x <= 1", "x > 1"), "different cases"),
    (by("cases", "0 < a", subproofs=[part([], ("linear", "0 < a"))] * 2), "one condition"),
    (
        by("cases", "0 < a", subproofs=[part(["a <= a"], ("linear", "0 < a"), u=REAL)] * 2),
        "one cond",
    ),
    (by("cases", "0 < a"), "number of subproofs"),
    (cases("a <= 0", "a <= 1", "a > 1", steps=[("linear", "0 < a")]), "don't end in the claim"),
    (by("knowing", "a <= 0", subproofs=[part([], ("linear", "0 < a"))]), "don't end in the claim"),
    (by("knowing", "0 < a", subproofs=[part(["a < 0"], ("linear", "0 < a"))]), "just its premises"),
    (
        by(
            "knowing",
            "a <= 0",
            "a*b == 0",
            subproofs=[part([], ("linear", "a <= 0"))],
            a=ZEROS,
            b=ZEROS,
        ),
        GAP,
    ),
    (by("knowing", "a <= 0", "0 <= a", subproofs=[part([], ("linear", "a <= 0"))], a=ZEROS), GAP),
    # Lemmas
    (lemma("0 < a", "0 < u", "a", a=ZEROS), "u must be positive"),
    (lemma("0 <= a", "0 <= u", "a", domain=ZEROS, a=REAL), "u must be nonnegative"),
    (lemma("a < 1", "u < 1", "a"), GAP),
    (lemma("1 < a", "0 < u", "a"), "not the lemma's"),
    (lemma("0 < a", "0 <= u", "a", domain=ZEROS, a=ZEROS), "not the lemma's"),
    (lemma("0 < a", "0 < u", "aa"), "each name needs"),
    (lemma("0 < a", "0 < u", "a", given=["1 <= u"]), "each assumption needs"),
    (lemma("0 < a", "0 < u", "a", "a <= 1", given=["1 <= u"]), "a premise differs"),
    (lemma("0 < a", "0 < u", "a", "1 != a", given=["1 <= u"]), "a premise differs"),
    (lemma("0 < a", "0 < u", "a", "1 <= a", given=["1 < u"]), "a premise differs"),
    (lemma("0 < a", "0 < u", "a", "1 <= a", given=["1 <~ u"]), "has <~"),
    (lemma("0 < a^2", "0 < u^2 + 0/u", "a", domain=REAL, a=REAL), UNDEFINED),
    (lemma("sum(x) <= n*x", "sum(u) <= u*sum(1)", "x"), "about numbers"),
    (lemma("0 < x", "0 < u", "x", "1 <= sum(x)", given=["1 <= sum(u)"]), "about numbers"),
    (by("lemma", "0 < 1", subproofs=[part([], ("linear", "0 < 1"))]), "steps and numbers"),
    (by("lemma", "0 < 1", weights="1", subproofs=[part([], u=REAL)]), "steps and numbers"),
    # The derivative rule
    (by("derivative", "log(a) <= 0", weights="a1", also=["a <= 1"]), "needs a lemma"),
    (calculus("log(b) <= 0", "1", "a == b", "b <= 1", domain=REAL, variable="b"), "no definitions"),
    (calculus("log(a) <= 0", "1", "a <= 1", variable="2*a"), "a name and an anchor"),
    (calculus("log(a) <= 0", "a"), "moves with the variable"),
    (calculus("log(a) <= 0", "1", "a <= 1", "a != 1/2"), "not linear"),
    (calculus("log(a) <= 0", "1", "a <= 1", "1 < 9*(2*a - 1)^2"), "not linear"),
    (calculus("log(a) <= 0", "1", "a <= 1", "a*a <= 1"), "not linear"),
    (calculus("log(a) <= 0", "1", "a <= 1", "1 + a^2 <= 2"), "not linear"),
    (calculus("0 <= log(a)", "1", "2 <= a"), "may lie outside"),
    (calculus("1 <= a^3 + 2", "-1"), "may lie outside"),
    (calculus("2 <= a^2", "-2", "1 <= a", domain=REAL), "may lie outside"),
    (calculus("log(a) <= 0", "1"), "wrong sign"),
    (calculus("log(a) <= 0", "1", "1 <= a"), "wrong sign"),
    (calculus("1 <= log(a)", "1", "1 <= a"), "fail at the anchor"),
    (calculus("0 < log(a)", "1", "1 <= a"), "equality is possible"),
    (calculus("0 < a - a", "1", "1 < a"), "equality is possible"),
    (calculus("0 <= sqrt(a)", "0", domain=ZEROS), "corner or a pole"),
    (calculus("a <= abs(a - 1) + a", "0"), "corner or a pole"),
    (calculus("a <= floor(a)", "1", "1 <= a"), "no derivative"),
    (calculus("a^b <= 0", "0", domain=ZEROS), "no derivative"),
    (calculus("1/a <= 0", "0"), "makes a divisor 0"),
    (calculus("0 <= log(a)", "0"), "not positive"),
    (calculus("(a - b)/abs(a - b) <= 0", "1", "a <= 1", "0 < (a - b)^2"), "not linear"),
    # What a step may hold
    (reading("log(a)", a=ZEROS), UNDEFINED),
    (reading("log(a)", "a != 0", a=REAL), UNDEFINED),
    (reading("tan(a)", a=REAL), UNDEFINED),
    (reading("b*log(a)", a=ZEROS, b=ZEROS), UNDEFINED),
    (reading("log(b)", "a*log(b) <= 1", a=ZEROS, b=ZEROS), UNDEFINED),
    (reading("sqrt(b)", "a*log(b) <= 1", a=ZEROS, b=REAL), UNDEFINED),
    (reading("1/y", "x*log(sum(1/y)) <= 1", x=ZEROS, y=ZEROS), UNDEFINED),
    (reading("1/x", "sum(1/x if x > 0) <= 1", x=ZEROS), UNDEFINED),
    (reading("x[2]", "a*log(x[2]) <= 1", a=ZEROS, x=POSITIVE), UNDEFINED),
    (reading("x[2]", x=POSITIVE), UNDEFINED),
    (reading("a^b", a=REAL, b=POSITIVE), UNDEFINED),
    (reading("a^b", a=ZEROS, b=REAL), UNDEFINED),
    (proof("1 <= a*log(exp(1/a))", a=ZEROS), GAP),
    (proof("0 < log(0)"), "not positive"),
    (proof("0 < log(a)", "1 <= a"), GAP),
    (proof("0 <= log(a)", "a != 1"), GAP),
    (proof("0 < a^b", a=ZEROS), GAP),
    (proof("0 <= a^b", a=REAL), GAP),
    (proof("0^b <= 0", b=ZEROS), GAP),
    (proof("0 < a", "0 < a^b", a=ZEROS, b=ZEROS), GAP),
    (proof("0 < prod(x)", "0 < sum(x)", x=ZEROS), GAP),
    (proof("0 < x[1]", x=ZEROS), GAP),
    (proof("0 < [a < b]"), GAP),
    (proof("1 <= [0 < a]", a=ZEROS), GAP),
    (proof("0 <= sin(a)"), GAP),
    (proof("0 < sin(sin(pi/6) - 1/2)^2"), "can't tell"),
    (proof("sum(x) <= sum(x if x > 1)"), GAP),
    (proof("sum(x^2) <= sum(x if x)"), GAP),
    (proof("sum(x) <= sum(x[j] for j from 2 to n)"), GAP),
    (proof("max(x) <= max(x if x < 1)"), GAP),
    (by("member", "x <= max(x if x < 1)"), "not an entry"),
    (proof("0*E(x) < 1", by=[("linear", "0 < n"), ("linear", "0 < 1")]), "can't be mixed"),
    (proof("0*E(x) < 1", by=[("linear", "0 < i"), ("linear", "0 < 1")]), "can't be mixed"),
    (for_all("0 <= a^p", by=[("linear", "a^p*log(a) <= a^p*log(a)")], a=ZEROS, p=ZEROS), UNDEFINED),
    (for_all("a^p <= a^p", by=[("z3", "a^p <= 2*a^p")]), "where a number is needed"),
    (proof("1 <= (a*log(exp(sqrt(1/a^2 + b))))^2", a=ZEROS), GAP),
    (proof("0 < sum(x^2)", "a*log(sum(x)) <= 1", a=ZEROS, x=ZEROS), GAP),
    (proof("x <= 0", "x[1] == 0", x=REAL), GAP),
    (proof("0 <= floor(2^1e12)"), GAP),
    (proof("floor(pi/pi + sin(1)^2 + cos(1)^2) <= 0"), GAP),
    (cases("max(a, b) <= a", "a <= c", "a > c", c=POSITIVE), GAP),
    (cases("max(a, b, c) <= a + b", "a <= b", "a > b"), GAP),
    (by("product", "1 <= t", "b <= b", weights="1", t=POSITIVE), "don't multiply"),
    (by("knowing", "0 < a", subproofs=[part([], ("linear", "0 < a"), u=REAL)]), "just its"),
    (by("pairing", PAIRED, "x^2 <= y", "0 <= y", weights="xy"), "three premises"),
    (by("substitute", "(a - c)/abs(a - c) <= 1", "1 <= 2", "a == b"), UNDEFINED),
    (calculus("log(a) < a - 1", "1", "1 <= a", first=[*UP, ("linear", "0 <= 0")]), "equality is"),
    (with_step(calculus("2 <= b + log(a)", "1", "1 <= a", "2 != b"), uses=["A2"]), "at the anchor"),
    (with_step(calculus("log(a) <= 0", "1", "a <= 1"), weights=["a"]), "a name and an anchor"),
    (calculus("0 <= a", "1", "a <= 1", "a*log(b) <= 1"), "not linear"),
    (proof("0*E(x) < 1", "x[i + 1] <= x"), "can't be mixed"),
    (by("substitute", "a <= 2", "2 <= 2", "a^2 == 4", a=REAL), "one quantity"),
    (by("substitute", "a <= 2", "2 <= 2", "a^2/2 == 4"), "one quantity"),
    (by("substitute", "a <= 2", "2 <= 2", "a^2*b^2 == 4"), "one quantity"),
    (by("substitute", "a <= 2", "2 <= 2", "a^2 == 4*b^2"), "one quantity"),
    *((unguarded(value), "not positive") for value in ("1", "-1", "log(2)")),
    # Neighbours
    (by("linear", "x <= x[i + 1]", "x <= x[i + 1]", weights="1"), "neighbouring entries"),
    (proof("x[i + 1] <= x[i + 1]"), "neighbouring entries"),
    (proof("0 < x", "0 < x + 0*x[i + 1]", x=REAL), GAP),
    (proof("0*E(x) < x[1]"), "can't be mixed"),
    (proof("0*E(x) < prod(x)"), "can't be mixed"),
    (proof("0 < a") | {"functions": {"a": CONVEX["functions"]["f"]}}, "two roles"),
]


def test_a_lemma_has_no_index():
    with pytest.raises(CertificateError, match="about numbers"):
        lemma_context({"u": REAL}, [Relation(Var("u"), "<=", Index())])


def test_a_logarithm_that_hides_a_divisor_has_no_derivative():
    statement = read_statement(HIDDEN, ["c >= 0"])
    context = Context.of(statement)
    with pytest.raises(CertificateError, match="a divisor in it may be 0"):
        differentiated(context, context.fact(statement.claim[0]).gap, Symbol("a"))


@pytest.mark.parametrize(("domain", "sign"), [("c > 0", 1), ("c >= 0", None)])
def test_a_sign_passes_only_through_a_divisor_that_is_not_0(domain, sign):
    statement = read_statement("a*c < 1", [domain])
    context = case_context(Context.of(statement), statement.claim)
    bracket = quotient(ONE, alone(Symbol("c"))) - alone(Symbol("a"))
    assert context.evident_sign(context.group(bracket)) == sign


def test_only_a_proof_that_asks_z3_trusts_it():
    inside = lemma("0 < a", "0 < u", "a", steps=[("z3", "0 < u")])
    certificates = by("z3", "0 < a"), inside, for_all("0 < a^p"), proof("0 < a")
    assert [check(x).trusts for x in certificates] == [("z3",)] * 3 + [()]
