import re
from fractions import Fraction
from pathlib import Path

import pytest

from prover import check, prove, referee

CASES = Path(__file__).parents[2] / "cases"
ALLOWED = {"open": {"question", "unknown", "skipped"}, "quiet": {"unknown", "skipped"}}
PAPERS = [
    pytest.param(*line.split(" :: ", 1), id=f"line{number}")
    for number, line in enumerate((CASES / "papers.txt").read_text("utf-8").splitlines(), 1)
    if line and not line.startswith("#")
]


@pytest.mark.parametrize(("expected", "text"), PAPERS)
def test_a_short_paper(expected, text, links):
    found = links(re.sub(r"(?<!\\)\|", "\n", text), cache=False)
    assert len(found) == len(expected.split())
    for link, wanted in zip(found, expected.split(), strict=True):
        assert link.status in ALLOWED.get(wanted, {wanted}), (link.statement, link.reason)


def test_each_line_of_the_note_gets_the_status_in_its_comment():
    lines = enumerate((CASES / "note.tex").read_text("utf-8").splitlines(), 1)
    wanted = [(k, x[1]) for k, line in lines if (x := re.search(r"  % (\w+)$", line))]
    review = referee(CASES / "note.tex", jobs=1)
    assert [(x.line, x.status) for x in review.links] == wanted
    by_line = {x.line: x for x in review.links}
    assert [(x.line, x.source) for x in by_line[32].assume] == [(28, "theorem")]
    assert by_line[45].unknowns == {"E_Z": r"\mathbb{E}[Z]"}
    for link in (x for x in review.links if x.result is not None):
        assert bool(check(link.result.to_json())) == (link.status == "proved")


def test_a_proof_lists_the_conditions_that_it_needs_and_no_other(links):
    (link,) = links(
        "Let $y \\ge 5$.\nLet $x \\ge 1$\nand $x \\le 9$. Then\n\\[ x^2 + y \\ge x + y. \\]"
    )
    assert [(x.text, x.line) for x in link.assume] == [(r"x \ge 1", 2)]


def test_a_question_has_a_counterexample_and_a_condition_that_suffices(links):
    (link,) = links(r"Then \[ \frac{3}{\varepsilon} + 1 \le \frac{3}{\varepsilon^2} + 1. \]")
    assert link.status == "question"
    assert Fraction(link.counterexample.scalars["eps"]) > 1
    assert link.suffices == ("eps <= 1",)
    assert prove(link.statement, link.suffices)


def test_a_proof_does_not_stand_on_a_display_in_question(links):
    first, second, third = links(
        "We have \\[ f(x) \\le (a+b)^2 \\le a^2 + b^2. \\]\nHence \\[ 2 f(x) \\le 2a^2 + 2b^2. \\]"
    )
    assert (first.status, second.status, third.status) == ("skipped", "question", "unknown")
    assert "line 1" in third.reason


def test_contradictory_conditions_are_named(links):
    (link,) = links("Let $x \\ge 2$\nand $x \\le 1$. Then \\[ x^2 \\le x - 7. \\]")
    assert link.status == "unknown"
    assert all(x in link.reason for x in ("contradict", "line 1", "line 2"))


def test_conditions_for_the_whole_paper_may_use_its_macros(links):
    text = r"\newcommand{\size}{x} \section{A} Then \[ x^2 \ge x. \]"
    for condition in (r"\size \ge 1", "x >= 1"):
        (link,) = links(text, assume=[condition])
        assert (link.status, [x.source for x in link.assume]) == ("proved", ["option"])


def test_a_condition_from_before_a_turn_is_named_and_a_comment_restores_it(links):
    text = "Let $x \\ge 1$.\nLight items are packed greedily.\n%s\nThen \\[ x^2 \\ge x. \\]"
    (link,) = links(text % "")
    assert link.status == "unknown"
    assert r"x \ge 1 (line 1)" in link.reason
    (link,) = links(text % "% pegprover: assume x >= 1")
    assert (link.status, [x.source for x in link.assume]) == ("proved", ["comment"])
