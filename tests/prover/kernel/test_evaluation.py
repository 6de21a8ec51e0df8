"""Counterexamples with functions, ranges and single entries: values, and what is undefined."""

from fractions import Fraction

import pytest
from certifying import POSITIVE, ZEROS, family, refutation
from flint import arb

from prover import CertificateError, InputError, check
from prover.kernel.balls import precision
from prover.kernel.enclosure import Enclosure
from prover.kernel.functions import FUNCTIONS
from prover.kernel.terms import Apply, Defined, Entry, Index, Number, Reduce, Var
from prover.kernel.valuation import Numbers, Valuation
from prover.language.certificate_json import read

ENTRIES = {"counts": ["1", "2", "1"], "x": ["3", "1/2", "0"]}
HOLDS, UNDEFINED = "the claim holds", "undefined there"
NEARLY_0 = "sqrt(2) - 1.41421356237309504880168872420969807856967"
VEE = {"f": [["-1", "0"], ["1", "0"]]}

# Each is worked out on paper, at x = (3, 1/2, 1/2, 0).
VALUES = {
    "sum(x*sum(x[j] for j from 1 to i))": "9 + 7/4 + 2",
    "sum(sum(x[i]*x[j] for j if j < i))": "13/4",
    "sum(x*x[wrap(i + 1, n)]) + x[wrap(0, n)]": "7/4",
    "sum(x[j] for j from 3 to 2) + prod(x if x > 5)": "1",
    "sum(k for k from -2 to 4)": "7",
    "prod(x if x > 0) + prod(x)": "3/4",
    "max(x if x < 1) + min(x[j] for j from 1 to 2)": "1",
    "sum(x*log2(x) if x < 1) + sum(x*log(x)^2 if x < 1/2)": "-1",
    "entropy(x/4)": "3/4*log(4/3) + 3/4*log(2)",
    "sum(x^x if x < 1)": "1 + sqrt(2)",
    "sum(x^pi if x < 1/2) + sum(floor(x) + ceil(x))": "8",
    "sum([x == 1/2] + [x != 0] + [x >= 3])": "6",
    "(-8)^(1/3) + cos(0) + exp(2*log(3))": "8",
}


def with_function(certificate, curvature="convex", domain="real", lines=VEE):
    certificate["counterexample"]["functions"] = lines
    return certificate | {"functions": {"f": {"curvature": curvature, "domain": domain}}}


ACCEPTED = [
    refutation("x <= x[i + 1]", **ENTRIES),
    refutation("x[1] < 3", "x >= x[i + 1]", **ENTRIES),
    refutation("1 < 1 + 0*log(0)"),
    refutation("0 < a*log(1/a)", a="0"),
    refutation("a^2 < 2", a="sqrt(2)"),
    refutation("0 < a*(log(a) - 1)", a="0"),
    refutation("a <= 1", a="2") | {"whole": ["a"]},
    with_function(refutation("f(a) <= 0", a="-1")),
    with_function(refutation("0 <= f(a)", a="1"), "concave"),
    family("log(a) <~ 1", a="t"),
    family("a*log(a) <~ a", a="t + 1"),
    family("exp(1/a) <~ 1/a", a="t"),
]

REJECTED = [
    (refutation("x >= x[i + 1]", **ENTRIES), HOLDS),
    (refutation("x[5] < 0", **ENTRIES), UNDEFINED),
    (refutation("x[0] < 0", **ENTRIES), UNDEFINED),
    (refutation("x[1/2] < 0", **ENTRIES), "not a number"),
    (refutation("x[sqrt(2)] < 0", **ENTRIES), "not a number"),
    (refutation("sum(x[i + 1]) < 0", **ENTRIES), UNDEFINED),
    (refutation("max(x if x > 5) < 0", **ENTRIES), UNDEFINED),
    (refutation("sum(k for k from 1 to 2000000) < 0"), "terms in all"),
    (refutation("sum(log(x)) < -9", **ENTRIES), UNDEFINED),
    (refutation("1 < a^(-1)", a="0"), UNDEFINED),
    (refutation("1 < a^(-pi)", a="0"), UNDEFINED),
    (refutation("1 < a^pi", a="-1"), UNDEFINED),
    (refutation("1 < log(2, a)", a="1"), UNDEFINED),
    (refutation("1 < 0*log(a) + log(a)", a="0"), UNDEFINED),
    (refutation("1 < 0 < 1/(a^2 - 2)", a="sqrt(2)"), UNDEFINED),
    (refutation("1 < 0 < sum(z[j] for j from 1 to 1)", **ENTRIES), "not a sequence"),
    (refutation("1/2 < sin(a)", a="pi/6"), "sign can't be decided"),
    (refutation("1 < wrap(1/2, 3)"), "can't be decided"),
    (refutation("a^2 <= 2", a="sqrt(2)"), HOLDS),
    (refutation("log(6) <= log(2) + log(3)"), HOLDS),
    (refutation("a <= 1", "a^2 < 2", a="sqrt(2)"), "H1 fails"),
    (refutation("a <= 1", a="3/2") | {"whole": ["a"]}, "a whole number"),
    (refutation("a <= 1", a="pi") | {"whole": ["a"]}, "a whole number"),
    (refutation("x <= 1", x=["2"], domain=ZEROS) | {"subsets": ["x"]}, "0 or 1"),
    (with_function(refutation("0 <= f(a)", a="-1")), HOLDS),
    (with_function(refutation("f(a) <= 0", a="-1"), domain=POSITIVE), UNDEFINED),
    (with_function(refutation("f(log(a)) < 0", a="0"), lines={"f": [["0", "0"]]}), UNDEFINED),
    (with_function(refutation("f(a) <= 0", a="-1"), lines={}), "expected lines"),
    (with_function(refutation("f(a) <= 0", a="-1"), lines={"f": []}), "expected lines"),
    (with_function(refutation("f(a) <= 0", a="-1"), lines={"f": [["a", "0"]]}), "no value"),
    (refutation("1 < sum(f(k) for k from 1 to 2)"), "not a known function"),
    (family("log(a) <~ log(a^2)", a="t"), "does not beat"),
    (family("log(a) <~ a", a="t"), "does not beat"),
    (family("a <~ exp(a)", a="t"), "can't be decided"),
    (family("1 <~ log(log(a))", a="t"), "can't be decided"),
    (family("a <~ floor(1 + sin(1)^2 + cos(1)^2)", a="t"), "value of floor can't be decided"),
    (family("exp(1/a) - 2 <~ 0", a="t"), "does not beat"),
    (family("a^2 <~ 1", a="-t", domain=POSITIVE), "must be positive"),
    (refutation("1 < a*log(100)^100", a=NEARLY_0), HOLDS),
    (family("a <~ floor(a)", a="t"), "can't be decided"),
    (refutation("x[2^1e12] < 0", **ENTRIES), "not a number"),
    *(
        (refutation(f"0 < a*{factor}", a="0"), UNDEFINED)
        for factor in ("sin(1/a)", "log(a)^(1/2)", "(1/a)^2", "(log(2) + 1/a)")
    ),
]


@pytest.mark.parametrize(("term", "value"), VALUES.items())
def test_exact_values_and_balls_agree_with_the_value_on_paper(term, value):
    claim = read(refutation(f"{term} < {value}", **ENTRIES))
    statement, instance = claim.statement, claim.counterexample
    exact = Valuation.of(statement, instance)
    ((left, right),) = exact.sides(statement.claim[0])
    assert exact.entries[0].sign(left - right) == 0
    if "1/3" not in term:
        with precision(200):
            ((left, right),) = Enclosure(statement, instance).sides(statement.claim[0])
            assert abs(left - right) < 1e-50


def test_a_fault_in_exact_arithmetic_does_not_get_past_the_balls(monkeypatch):
    monkeypatch.setattr(Numbers, "sign", lambda self, value: 1)
    monkeypatch.setattr(Valuation, "violation", lambda self, relation: relation.op == "<=")
    for certificate, reason in [
        (refutation("a <= 2", a="1"), HOLDS),
        (refutation("0 <= a", a="-1", domain=ZEROS), "must be nonnegative"),
        (refutation("0 <= a", "1 < a", a="-1"), "H1 fails"),
        (refutation("1 <= 0*(1 + a*log(a))", a="-1"), UNDEFINED),
        (refutation("1 <= (a - 1)^(-1)", a="1"), UNDEFINED),
    ]:
        with pytest.raises(CertificateError, match=reason):
            check(certificate)


@pytest.mark.parametrize("name", [name for name, x in FUNCTIONS.items() if x.derivative])
def test_each_derivative_in_the_table_is_the_slope_of_the_function(name):
    claim = read(refutation("a < a", a="3/5"))
    with precision(200):
        reader, step = Enclosure(claim.statement, claim.counterexample).entries[0], arb(10) ** -20
        ends = [FUNCTIONS[name].ball(arb(3) / 5 + x) for x in (step, -step)]
        slope = reader.value(FUNCTIONS[name].derivative(Var("a")))
        assert abs((ends[0] - ends[1]) / (2 * step) - slope) < 1e-30


@pytest.mark.parametrize(
    ("term", "reason"),
    [
        (Apply("gamma", (Number(Fraction(1)),)), "no function gamma"),
        (Apply("log", ()), "no function log"),
        (Apply("greatest", (Number(Fraction(1)),)), "no function greatest"),
        (Defined("kl", (Entry("x"),)), "wrong number"),
        (Defined("Var", (Entry("x", Index(1)),)), "index outside"),
        (Entry("z"), UNDEFINED),
        (Reduce("sum", Index(2)), "not bound"),
    ],
)
def test_a_term_that_no_text_gives_is_refused(term, reason):
    claim = read(refutation("x < x", **ENTRIES))
    with pytest.raises((CertificateError, InputError), match=reason):
        Valuation.of(claim.statement, claim.counterexample).entries[0].value(term)
