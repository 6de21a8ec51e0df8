import random
from pathlib import Path

import pytest

from prover import InputError, referee
from prover.language.latex.macros.expansion import Macros
from prover.language.latex.macros.tokens import tokenize
from prover.refereeing.paper import walking
from prover.refereeing.paper.outline import outline
from prover.refereeing.reading.names import UnreadableError
from prover.refereeing.reading.readings import problem_of

TRUE = r"\[ 2ab \le a^2 + b^2 \]"
NOTE = (Path(__file__).parents[2] / "cases" / "note.tex").read_text("utf-8")


def places(review):
    return [(Path(x.file).name, x.line, x.status) for x in review.links]


@pytest.fixture
def book(write):
    write(r"\newcommand{\sq}[1]{#1^2}", "mine.sty")
    write("\n\\[ 2ab \\le \\sq a + \\sq b \\]\n\\input{parts/inner}", "one.tex")
    write(TRUE, "parts/inner.tex")
    write(r"\[ 2ab \le \sq{a} \]", "two.tex")
    body = r"\begin{document}\input one \include{two}\end{document}" + TRUE
    return write(r"\documentclass{book}\usepackage{amsmath,mine}" + body, "book.tex")


def test_a_paper_is_read_with_its_files(book):
    assert places(referee(book))[:2] == [("one.tex", 2, "proved"), ("inner.tex", 1, "proved")]
    assert [x[0] for x in places(referee(book))] == ["one.tex", "inner.tex", "two.tex"]


def test_a_chapter_is_read_as_a_part_of_its_book(book):
    assert places(referee(book.with_name("one.tex"))) == places(referee(book))[:2]
    assert places(referee(book.parent / "parts/inner.tex", main=book)) == [
        ("inner.tex", 1, "proved")
    ]
    with pytest.raises(InputError, match="does not take in"):
        referee(book.with_name("two.tex"), main=book.with_name("one.tex"))


@pytest.mark.parametrize("name", ["../outside", "link", "{outside}", "paper", "a\\b" * 200])
def test_nothing_outside_the_folder_is_read_and_nothing_twice(name, write):
    outside = write(TRUE, "outside.tex")
    paper = write(rf"\input{{{name.replace('{outside}', str(outside))}}}", "own/paper.tex")
    paper.with_name("link.tex").symlink_to(outside)
    with pytest.warns(UserWarning, match="paper.tex:1: .* left out"):
        assert referee(paper).links == []


@pytest.mark.parametrize(
    "data",
    [
        ("\ufeffLet $x ≥ 1$.\r\n\r\n\\[ x^2 ≥ x \\]\r\n").encode(),
        b"Let $x \\ge 1$, caf\xe9.\r\r\\[ x^2 \\ge x \\]",
        b"\tLet~\\(x\\ge1\\).%\n\n$$x^2\\geqslant\\,x$$",
    ],
)
def test_a_file_as_people_save_it(data, write):
    assert places(referee(write(data, "paper.tex"))) == [("paper.tex", 3, "proved")]


@pytest.mark.parametrize(
    ("data", "message"),
    [
        ("a\n% pegprover: asume x > 0", "paper.tex:2: expected 'assume'"),
        ("% pegprover: assume x", "paper.tex:1: expected a condition"),
        ("%PDF-1.5", "expected LaTeX source"),
        (TRUE.encode("utf-16"), "expected LaTeX source"),
        (r"\begin{a}" * 200, "nested"),
        ("a\n\\[ x^{2 \\ge 0 \\]" + TRUE, "paper.tex:2: this display, or a brace in it"),
        (r"\begin{align} x \ge 0" + TRUE, "paper.tex:1: this display"),
    ],
)
def test_bad_input_says_where(data, message, links):
    with pytest.raises(InputError, match=message):
        links(data)


def test_a_stray_dollar_that_hides_a_display_is_named(links):
    with pytest.warns(UserWarning, match="paper.tex:1: a formula is never closed"):
        assert [x.line for x in links(f"Let $x > 0. {TRUE}\n\nAlso {TRUE}")] == [3]


@pytest.mark.parametrize(
    "deep", ["{" * 5000, "(" * 5000, r"\frac" * 5000, "x^{" * 3000, r"\sum_i " * 400]
)
def test_a_deep_formula_spoils_only_itself(deep, links):
    found = links(rf"\begin{{equation}} 1 \le {deep} x \end{{equation}} {TRUE}")
    assert found[-1].status == "proved"
    assert "proved" not in [x.status for x in found[:-1]]


@pytest.mark.filterwarnings("ignore:.*never closed")
def test_a_mangled_paper_never_crashes_the_reading(tmp_path):
    rng, tokens = random.Random(18), tokenize(NOTE, "note.tex")
    read = 0
    for _ in range(40):
        mangled = list(tokens)
        for _ in range(8):
            at = rng.randrange(len(mangled))
            mangled[at : at + rng.randrange(3)] = rng.sample(tokens, rng.randrange(3))
        try:
            steps = walking.steps(outline(Macros(tmp_path).expand(mangled)), [])
        except InputError:
            continue
        for step in steps:
            try:
                read += bool(problem_of(step, "sums"))
            except UnreadableError:
                continue
    assert read > 40
