"""Proofs at each entry, by squares and by calculus."""

import json
from pathlib import Path

import pytest
from oracle import confirm_refutation

from prover import check, prove

CASES = Path(__file__).parents[2] / "cases"
SHARP = [x for x in (CASES / "sharp.txt").read_text("utf-8").splitlines() if x[0] != "#"]
OUTSIDE = [json.loads(x) for x in (CASES / "outside/reach.jsonl").read_text("utf-8").splitlines()]


@pytest.mark.parametrize("line", SHARP)
def test_a_sharp_inequality_is_proved_and_a_stronger_one_is_not(line):
    statement, *assume = line.split(" ;; ")
    result = prove(statement.removeprefix("C*"), assume)
    assert check(result.to_json()).verdict == "proved"
    assert str(result) and result.latex()
    stronger = prove(statement.replace("C*", "1.001*"), assume, timeout=2)
    assert stronger.verdict != "proved"
    if stronger.verdict == "refuted":
        confirm_refutation(stronger)


def test_slips_from_outside_are_refuted():
    slips = [case for case in OUTSIDE if not case["holds"]]
    results = [prove(case["statement"], case["assume"]) for case in slips]
    assert not any(results)
    refuted = [result for result in results if result.verdict == "refuted"]
    assert len(refuted) >= 30
    for result in refuted:
        confirm_refutation(result)


def test_a_proof_cites_a_standard_bound_and_the_certificate_derives_it():
    result = prove("sum((1 - p)^m) >= n*(1 - 1/n)^m", ["sum(p) == 1", "m >= 1"])
    assert "By the convexity of a power" in str(result) and "Case" not in str(result)
    assert '"cases"' in result.to_json()
    # Where the bound is the claim itself, to cite it would prove nothing.
    assert "derivative" in str(prove("log(u) <= u - 1"))


def test_a_result_says_whether_it_rests_on_z3():
    assert prove("(sqrt(a) - sqrt(b))^2 <= abs(a - b)").trusts == ()
    assert prove("sum(x^p) <= sum(x)^p", ["p >= 1"]).trusts == ("z3",)


def test_a_rule_is_stated_without_idle_symbols():
    samuelson = str(prove("max(x) <= mean(x) + sqrt((n - 1)*mean((x - mean(x))^2))", ["x real"]))
    assert "<= (n - 1)*(sum(x^2) - max(x)^2)" in samuelson
    norms = str(prove("norm(x, 1)*norm(x, inf) <= (1 + sqrt(n))/2*norm(x, 2)^2", ["x real"]))
    assert "Proved" in norms and not any(x in norms for x in ("abs(abs(", "sum(1)", "1/1"))
