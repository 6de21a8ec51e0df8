"""The kernel's checks, each with a certificate that it alone stops.

Single steps without parameters are in test_rules.py. Nothing here searches, so
benchmarks/mutate_kernel.py can run it once for every check.
"""

from dataclasses import replace
from fractions import Fraction

import pytest
from certifying import POSITIVE, REAL, ZEROS, family, for_all, proof, refutation

from prover import CertificateError
from prover.errors import TooLargeError
from prover.kernel.algebra import ONE, alone, constant, term
from prover.kernel.atoms import Bracket
from prover.kernel.balls import GROWING, eventual_sign
from prover.kernel.certificate import verify
from prover.kernel.statement import Relation
from prover.kernel.terms import Add, Index, Var
from prover.language.certificate_json import read


def cancelling(statement, *assume, **domains):
    """The first hypothesis, divided through. The others only show what is positive."""
    uses = [f"H{k}" for k in range(1, len(assume) + 1)]
    by = [("product", statement, uses, ["1"] + ["0"] * (len(assume) - 1))]
    return proof(statement, *assume, by=by, **domains)


def young(claim, bound="p <= 1", weights=("p", "1 - p")):
    return for_all(claim, bound, by=[("am-gm", claim, [], weights)])


def up_to(statement, constant, claim, make=proof):
    return make(statement, by=[("linear", claim)], constant=constant)


def constants_by_case(statement):
    """It holds with the constant 1 where p <= 1, and with 2 elsewhere."""
    small, big = statement.split(" <~ ")
    whole = for_all(statement, by=[("linear", f"{small} <= {big}")], constant="1")
    twice = {"constant": "2", "steps": [{"rule": "linear", "claim": f"{small} <= 2*({big})"}]}
    first = whole["cases"][0] | {"when": ["p <= 1"]}
    return whole | {"cases": [first, first | twice | {"when": ["p > 1"]}]}


def summed(count, pattern="a^{}"):
    return " + ".join(pattern.format(k) for k in range(1, count + 1))


def defining(count, meaning):
    """Each name is defined by the next."""
    hypotheses = [f"a{k} == {meaning.format(f'a{k + 1}')}" for k in range(count)]
    return proof("0 < 1", *hypotheses, **{f"a{k}": REAL for k in range(count + 1)})


GAP, NO_COVER, CASES = "the terms don't add up", "don't cover", "only if there are parameters"
NO_CONSTANT, NO_ESCAPE = "not a positive number", "does not beat every constant"
NO_COUNT, NO_QUOTIENT = "positive whole count", "quotient of polynomials"
CANCELS = "cancels a quantity that may be 0"
TWO_BLOCKS = {"counts": ["1", "1"], "x": ["1", "2"]}
WIDE = f"({summed(45)})*({summed(45, 'b^{}')})"
# So large that no ball at any of the precisions excludes 0.
HUGE = "(((2^1e4000)^1e4000)^1e4000)"

ACCEPTED = [
    proof("1.414 <= sqrt(2)"),
    proof("sqrt(2) <= 1.415"),
    proof("1.5 < sqrt(1 + sqrt(2))"),
    proof("2*3 <= 6"),
    proof("0 < a^p"),
    proof("0 <= max(a, b)", b=REAL),
    proof("1.4*abs(a - b) <= sqrt(2)*abs(a - b) + c"),
    # Too large to multiply out, so the 2 must be distributed as it is read.
    proof(f"2*{WIDE} <= 2*({WIDE} + c)"),
    proof("0 <= a", "a >= 0", a=REAL),
    proof("a <= 0", "a <= 0", a=REAL),
    proof("0 < b", "a == b", b=REAL),
    proof("b <= c", "a == b", "a == c", a=REAL, b=REAL, c=REAL),
    proof("a <= a", "a == 2*b", "b == a/2", a=REAL, b=REAL),
    proof("0 < max(a, b)", b=ZEROS),
    proof("0 < sum(x^2)", "sum(x) > 0", x=ZEROS),
    proof("a == a", by=[("linear", "a <= a")]),
    proof("a <= a", constant="2"),
    up_to("2*a <~ a", "2", "2*a <= 2*a"),
    for_all("0 < (1 + 2^p)*a"),
    constants_by_case("a^p <~ a^p"),
    for_all("a^p <= a", "p == 1", "2*p == 2"),
    for_all("a^p <= a^q", "p == 1", "q == 1"),
    young("a^p*b^(1 - p) <= p*a + (1 - p)*b"),
    proof("a <= a + 0", by=[("am-gm", "a <= a + 0", [], ["1", "0"])]),
    for_all("a^(p^-1) <= a^(1/p)"),
    for_all("a^p <= a^(q^2)", "p == q^2"),
    for_all("0 < a^p", "sum(x)^2 <= p", "p <= x"),
    proof("0 < a^p", cases=[["p <= 1"], ["p > 1"]]),
    refutation("sum(x)^2 <= sum(x^2)", **TWO_BLOCKS),
    refutation("max(x) <= min(x)", **TWO_BLOCKS),
    refutation("sum(i) <= n", counts=["2"]),
    family("a^2 <~ a", a="t"),
    family("-1 <~ -a", a="t"),
    family("a <~ 0", a="1"),
]

FALSE_PROOFS = [
    # The claim and the steps
    (proof("a <= b", by=[]), "don't end in the claim"),
    (proof("0 < a", by=[("linear", "0 <= a")], a=ZEROS), "don't end in the claim"),
    (proof("0 == a", by=[("linear", "0 <= a")]), "don't end in the claim"),
    (proof("0 <= a <= 1", by=[("linear", "0 <= a")]), "don't end in the claim"),
    (proof("a != a", by=[("linear", "a <= a")]), "nothing here can establish !="),
    (proof("a <~ b", by=[]), "nothing here can establish <~"),
    (proof("2*a <= a", by=[("linear", "2*a <= 2*a")], constant="2"), "don't end in the claim"),
    (proof("a <= b", "a <~ b", by=[("linear", "a <= b", ["H1"], ["1"])]), "without <~"),
    (proof("0 <= 1") | {"used": ["H1"]}, "does not match"),
    (proof("0 <= a", "0 <= a", a=REAL) | {"used": []}, GAP),
    (up_to("0 <~ -1", "0", "0 <= 0"), NO_CONSTANT),
    (up_to("1 <~ -1", "-1", "1 <= 1"), NO_CONSTANT),
    (up_to("n <~ 1", "sum(1)", "n <= n"), NO_CONSTANT),
    (up_to("2^p <~ 1", "2^p", "2^p <= 2^p", for_all), NO_CONSTANT),
    (proof("sqrt(2) <= 1.414"), GAP),
    (cancelling("1 <= a", "b <= b"), "don't multiply to the claim"),
    (proof("abs(2*a)*b <= a*b"), GAP),
    (proof("0 < E(x)", "a <= b", by=[("sum", "a <= b", ["H1"])], x=POSITIVE), "don't mix"),
    # Names
    (proof("1 <= n", by=[("holder", "1 <= n")], n=REAL), "two roles"),
    (proof("0 < z"), "z is not declared"),
    (proof("0*E(x) < n"), "can't be mixed"),
    (proof("0*E(x) < sum(x)"), "can't be mixed"),
    (proof("0 < 1", by=[("linear", "0 < E(x)"), ("linear", "0 < 1")], x=POSITIVE), "E does not"),
    (proof("a <= b", "a <= b", by=[("product", "a <= b", ["H1"], ["a"])]), "a rational exponent"),
    # Zeros
    (proof("0 < sum(x)^2", "x != 0", x=REAL), GAP),
    (proof("0 < max(a - b, c)", c=ZEROS), GAP),
    (proof("0 < max(a, b)", a=ZEROS, b=ZEROS), GAP),
    (proof("0 < min(a, b)", b=ZEROS), GAP),
    (proof("0 < a*sum(x)", x=ZEROS), GAP),
    (proof("0 < sum(x)", "sum(y) > 0", x=ZEROS, y=ZEROS), GAP),
    (proof("0 < min(x)", "sum(x) > 0", x=ZEROS), GAP),
    (proof("0 < x", "max(x) > 0", x=ZEROS), GAP),
    (proof("0 < min(abs(x))", "min(x) != 0", x=REAL), GAP),
    (proof("0 < x^2", "min(x) != 0", x=REAL), GAP),
    (proof("0 < a", "b <= a", a=ZEROS, b=ZEROS), GAP),
    (cancelling("min(x) <= 1", "min(x)*min(x*y) <= min(x*y)", "E(y) == 1", x=ZEROS), CANCELS),
    (cancelling("c <= 1", "a*c <= a", "a <= b", a=ZEROS), CANCELS),
    # Signs
    (proof("0 <= a", "0 != a", a=REAL), GAP),
    (proof("0 <= a", "b <= a", a=REAL, b=REAL), GAP),
    (proof("b <= a", "a <= b", a=REAL, b=REAL), GAP),
    (proof("0 <= a", "a*b > 0", a=REAL, b=REAL), GAP),
    (proof("0 <= max(a, b)", a=REAL, b=REAL), GAP),
    (proof("0 <= min(a, b)", a=REAL), GAP),
    (proof("0 < (sqrt(2) + sqrt(3) - sqrt(5 + 2*sqrt(6)))^2"), "can't tell whether"),
    # What is undefined
    (proof("1/0 <= 0"), "divides by 0"),
    (proof("0 < sqrt(-a)"), "even root of a negative"),
    (proof("0 < 1", "a != 0", by=[("linear", "0 < sqrt(a)")], a=REAL), "may not be nonnegative"),
    (proof("1 <= 1/((a + 1)^2 - a^2 - 2*a - 1)^2"), "divides by 0"),
    (proof("0 <= f(a)"), "a known function"),
    (proof("0 <= norm(x, 0)"), "0-norm"),
    (proof("a^sqrt(2) <= 1"), GAP),
    # Parameters
    (constants_by_case("-2*a^p <~ -a^p"), "need one constant"),
    (for_all("0 < a"), CASES),
    (for_all("a^p <= 1"), f"case 1: .*{GAP}"),
    (proof("a^p <= a", cases=[["p == 1"]]), NO_COVER),
    (proof("0 < a^p", cases=[["p < 1"], ["p > 1"]]), NO_COVER),
    (proof("0 < a^p", cases=[["p/p == 1"]], p=ZEROS), NO_COVER),
    (proof("0 < a^p", "p < 0", cases=[]), NO_COVER),
    (for_all("0 <= a^p", a=REAL), "base that can't be negative"),
    (for_all("0^p <= 0", p=ZEROS), "base that can't be negative"),
    (for_all("0 < a", "a^p > 0", a=ZEROS, p=ZEROS), GAP),
    (for_all("0 < a", "a^(-p) > 0", a=ZEROS, p=ZEROS), GAP),
    (for_all("0 < sum(x)", "sum(x^p) > 0", x=ZEROS, p=ZEROS), GAP),
    (for_all("0 < (2^p - 2)^2"), "can't tell whether"),
    (cancelling("a^p <= b", "a*a^p <= a*b", cases=[[]], a=ZEROS, p=ZEROS), CANCELS),
    (cancelling("1 <= a", "a <= a^2", "1 <= a^p", cases=[[]], a=ZEROS, p=ZEROS), CANCELS),
    (young("a^p*b^(1 - p) <= p*a + (1 - p)*b", "p <= 2"), "no distribution"),
    (young("a^p + b^(1 - p) <= p*a + (1 - p)*b"), "each term needs one factor"),
    (young("a^p*b^(1 - p)*c <= p*a + (1 - p)*b"), "each term needs one factor"),
    (young("max(a, p)*b^(1 - p) <= p*a + (1 - p)*b"), "not a power"),
    (young("a^p*b^p <= p*a + (1 - p)*b"), "a power differs"),
    (young("a^p*b^(1 - p) <= p*b + (1 - p)*a"), "not weight"),
    (
        young(
            "a^(p/3)*b^(2/3 - p/3)*(-c)^(1/3) <= p/3*a + (2/3 - p/3)*b + (-c)/3",
            weights=["p/3", "2/3 - p/3", "1/3"],
        ),
        "a base may be negative",
    ),
    (for_all("0 <= a^p", by=[("linear", "0 <= a^(-p)")], a=ZEROS), "may not be nonzero"),
    (for_all("0 <= a^p", by=[("linear", "0 <= a^(p/p)")], p=ZEROS), "may divide by 0"),
    *((for_all(f"a^(p + q) <= a^{x}", "p*q == 0", p=REAL, q=REAL), GAP) for x in "pq"),
    (proof("a^p <= a^p", cases=[["p^(1/2) <= 1"]]), NO_QUOTIENT),
    (proof("a^p <= a^p", cases=[["p^p <= 1"]]), NO_QUOTIENT),
    (for_all("a^(p/0) <= 1"), "divides by 0"),
    (for_all("a^p <= 1", "p == 0", "1/p == q", p=REAL), "no values of the parameters"),
    (proof("0 < a^p", cases=[["p <~ 1"]]), "can't use <~"),
]

FALSE_REFUTATIONS = [
    (refutation("a <= a", a="1"), "the claim holds"),
    (refutation("0 <= a*b", a="sqrt(2) - 1", b="sqrt(3)"), "the claim holds"),
    (refutation("0 <= a*b", a="2 - sqrt(2)", b="sqrt(3)"), "the claim holds"),
    (refutation("a <= 1", a="2") | {"link": "2"}, "no such link"),
    (refutation("a <= a", a="1") | {"counterexample": None}, "no counterexample"),
    (refutation("a <= 1", "a <= 1", a="2"), "H1 fails"),
    (refutation("0 < a", a="0", domain=POSITIVE), "must be positive"),
    (refutation("0 <= a", a="-1", domain=ZEROS), "must be nonnegative"),
    (refutation("0 < a^2 <= a^2 + 1/a^2", a="0"), "undefined there"),
    (refutation("a >= 0*sqrt(a)", a="-1"), "undefined there"),
    (refutation("1 <= n", n="0"), "two roles"),
    (refutation("1 <= n", x=["1"]) | {"sequences": {}}, "values for exactly"),
    (refutation("a <= 1", a="t"), "t has no value"),
    (refutation("a <= 1", a="sum(2)"), "can't hold sum"),
    (refutation("min(x) <= x", **TWO_BLOCKS), "the claim holds"),
    (refutation("x <= max(x)", **TWO_BLOCKS), "the claim holds"),
    (refutation("1 <= n", counts=[]), NO_COUNT),
    *((refutation("1 <= n", counts=[count]), NO_COUNT) for count in ("0", "-1", "1/2", "2^-9999")),
    (refutation("n^2 != 2", counts=["sqrt(2)"]), NO_COUNT),
    (family("n <~ 1", counts=["t*(t - sqrt(2))"]), NO_COUNT),
    (refutation("sqrt(2) + sqrt(3) <= sqrt(5 + 2*sqrt(6))"), "sign can't be decided"),
    (refutation("0 <= a", a=f"{HUGE} + 1"), "sign can't be decided"),
    (family("a <~ 1", a=HUGE), "growth can't be decided"),
    (family("a <~ 1", "a <= 1", a="t"), "H1 fails"),
    (family("2*a <~ a", a="t"), NO_ESCAPE),
    (family("a <~ a^2", a="t"), NO_ESCAPE),
    (family("-a <~ -1", a="t"), NO_ESCAPE),
    (family("-1 <~ a", a="t"), NO_ESCAPE),
    (family("a <~ a", a="0"), NO_ESCAPE),
    (refutation("a != 1", a="1") | family("a != 1", a="t"), NO_ESCAPE),
    (refutation("2*a <~ a", a="1") | {"counterexample": None}, "a family, and nothing else"),
    (refutation("a <~ 1", a="1") | family("a <~ 1", a="t"), "a family, and nothing else"),
]

TOO_LARGE = [
    (proof(f"0 < {'abs(' * 101}a{')' * 101}"), "nested more than"),
    (proof(" <= ".join("0" * 102), by=[]), "100 links"),
    (proof("0 < 1e4000*1e4000*1e4000*1e4000*1e4000*1e4000"), "20,000 digits"),
    (defining(60, "abs({})"), "definitions nest"),
    (defining(20, "{0} + {0}"), "with the definitions put in"),
    (for_all(f"0 < a^({summed(13, 'p{}')})", **{f"p{k + 1}": REAL for k in range(13)}), "12 param"),
    (proof("0 < a^p", cases=[["p^33 <= 1"]]), NO_QUOTIENT),
    (for_all("0 < a^(p^32*p)"), "too complicated"),
    (for_all("0 < a^((p + q + r + 1)^13)"), "too complicated"),
    (for_all("0 < a^(p*1e2000)"), "too large"),
    (for_all("0 < a^(p + 0*1e4000^2)"), "too large"),
    (proof(f"({summed(5)})^64 <= 1"), "products"),
    (family("sum(i) <~ n", counts=["t"]), "where order matters"),
    (refutation("sum(i) <= n", counts=["1001"]), "over 1000 entries"),
    (
        proof("0 < 1", f"0 < {summed(150)}", by=[("linear", "0 < 1", ["H1"], [summed(150)])]),
        "expands to more than",
    ),
    (proof(f"{WIDE} <= 1"), "expands to over"),
]


REJECTED = FALSE_PROOFS + FALSE_REFUTATIONS + TOO_LARGE


def test_what_json_cannot_say_is_rejected_too():
    proved, refuted = read(proof("0 < a")), read(refutation("a <= 1", a="2"))
    unbound = Relation(Index(1), "<=", Index(1))
    for certificate, reason in [
        (replace(proved, statement=replace(proved.statement, claim=())), "needs a claim"),
        (replace(proved, when=proved.statement.claim), CASES),
        (replace(proved, statement=replace(proved.statement, claim=(unbound,))), "not bound"),
        (replace(refuted, link=0), "no such link"),
    ]:
        with pytest.raises(CertificateError, match=reason):
            verify(certificate)


@pytest.mark.parametrize(("width", "levels", "reason"), [(2, 20, "symbols"), (1, 100, "nested")])
def test_an_expression_has_a_largest_size_and_depth(width, levels, reason):
    expr = Var("a")
    with pytest.raises(TooLargeError, match=reason):
        for _ in range(levels):
            expr = Add((expr,) * width)


def test_a_bracket_whose_leading_terms_cancel_has_no_known_degree():
    t = alone(GROWING)
    one = Bracket(alone(Bracket(t + ONE)) - t)
    # Taking the bracket to grow like t would make 1/2 - 1/1 positive.
    assert (
        eventual_sign(constant(Fraction(1, 2)) - term(Fraction(1), [(one, Fraction(-1))])) is None
    )
