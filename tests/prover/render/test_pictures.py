"""The peg game as a view of a proof, and its pictures."""

import random
import re
from fractions import Fraction
from pathlib import Path
from xml.etree import ElementTree

import nbformat
import pytest
from deciding import decided
from generators import CASES, case, lost_board, won_board
from nbclient import NotebookClient

from prover import InputError, prove
from prover.cli.main import main
from prover.render.boards import games
from prover.render.pictures.panels import scenes

ROOT = Path(__file__).parents[3]


def known(name):
    return decided(case(name)["statement"], *case(name)["assume"])


def test_the_moves_are_the_chapters_and_clear_the_statements_board():
    rng, legal = random.Random(0), []
    for _ in range(40):
        rows = won_board(rng, rng.randint(1, 4), 2)
        (game,) = games(prove(rows)._outcome)
        assert sorted(game.start.values()) == sorted(row[-1] for row in rows)
        assert list(game.boards)[-1] == {}
        for board, move in zip(game.boards, game.moves, strict=False):
            legal.append(move.is_legal(board))
            weights = [weight for _, weight in move.taken]
            if move.kind == "length":
                assert weights[0] > 0 and not any(move.taken[0][0])
                continue
            # Both moves keep the weighted sum of the places.
            place, weight = move.put
            for k, x in enumerate(place):
                assert sum(point[k] * w for point, w in move.taken) == x * weight
            assert (
                weight == sum(weights) and min(weights) > 0
                if move.kind == "holder"
                else weight < weights[0] < 0
            )
    assert all(legal)


def test_the_moves_of_a_large_proof_clear_its_board():
    rows = won_board(random.Random(0), 50, 2, reach=12)
    (game,) = games(prove(rows)._outcome)
    assert len(game.start) == len(rows) and list(game.boards)[-1] == {}


def test_eq_1_3_is_played_as_in_figure_1_5():
    (game,) = games(known("eq-1-3")._outcome)
    assert [move.kind for move in game.moves] == ["holder", "monotonicity", "holder"]
    assert game.moves[1].put == ((Fraction(4, 3), Fraction(-2, 9)), Fraction(-3, 2))


def test_the_arrows_of_a_refutation_send_the_product_to_0():
    rng = random.Random(1)
    for _ in range(15):
        (game,) = games(prove(lost_board(rng, 3, 2, Fraction(1, 10)))._outcome)

        def growth(point, game=game):
            return max(
                x.size + sum(map(Fraction.__mul__, x.direction, point)) for x in game.escapes
            )

        assert sum(weight * growth(point) for point, weight in game.start.items()) < 0


@pytest.mark.parametrize(
    ("statement", "shows"),
    [
        ("sum(x*y*z)^3 <= sum(x^3) * sum(y^3) * sum(z^3)", "(1,\xa01,\xa01)"),
        ("sum(x*y*z) <= sum(x) * sum(y) * sum(z)", "The steps of the proof"),
        ("sum(x^2) <= sum(x)^2", "at 2"),
        ("sum(x^2) >= sum(x)^2", "No moves win"),
        ("a * sum(x^2) <= sum(x)^2", "do not show the fault"),
        ("sum(x*y*z) <= sum(x) * sum(y) * sum(z)", "monotonicity"),
        ("sum(x^2*y) <= max(x) * sqrt(sum(x^2) * sum(y^2))", "Step "),
    ],
)
def test_the_kind_of_picture(statement, shows):
    assert shows in " ".join(ElementTree.fromstring(prove(statement).svg()).itertext())


@pytest.mark.parametrize(
    ("statement", "assume"),
    [
        ("sum(x)^2 <= sum(x^2)", []),
        ("2 * sum(x*y)^2 <= sum(x^2) * sum(y^2)", []),
        ("sum(x)^2 >~ sum(x^2)", ["x real"]),
    ],
)
def test_the_page_of_a_false_claim_has_no_game(statement, assume):
    page = prove(statement, assume).html()
    assert "A false claim" in page and "Play the game" not in page and "proved that" not in page


@pytest.mark.parametrize(
    ("statement", "captions"),
    [
        (case("eq-1-3")["statement"], ["Step 1. Hölder", "Step 2. Mono", "Step 3. Hölder"]),
        ("sum(x*y*z)^3 <= sum(x^3)*sum(y^3)*sum(z^3)", ["Step 1, move 1.", "Step 1, move 2."]),
        ("sum(x^2) <= sum(x)^2", ["Move 1. Mono"]),
        # Its steps 2 and 4 put in the hypothesis.
        ("entropy(p) >= entropy(p, 2)/2", ["Step 1. Tangent", "Step 3. Entropy"]),
    ],
)
def test_moves_are_numbered_as_the_steps(statement, captions):
    drawn = scenes(decided(statement)._outcome)
    assert [x.caption[: len(y)] for x, y in zip(drawn, captions, strict=True)] == captions


def test_a_picture_states_its_hypotheses():
    assert "sum(p) == 1" in prove("sum(p^2) >= 1/n", ["sum(p) == 1"]).svg()


def test_every_case_has_a_picture_and_a_page(compile_latex):
    fragments = []
    for entry in CASES:
        try:
            result = known(entry["id"])
        except InputError:
            continue
        ElementTree.fromstring(result.svg())
        typeset = re.findall("<math.*?</math>", result.html())
        assert typeset and not any(
            "\\" in "".join(ElementTree.fromstring(x).itertext()) for x in typeset
        )
        fragments.append(result.tikz())
    preamble = r"\documentclass{article}\usepackage{tikz}"
    assert compile_latex("\n".join(fragments), preamble) == []


def test_the_whole_document_compiles(compile_latex, capsys):
    assert main(["prove", case("eq-1-3")["statement"], "--format", "tex"]) == 0
    document = capsys.readouterr().out
    assert "tikzpicture" in document and compile_latex(document) == []


def test_the_readme_shows_the_current_picture():
    assert (ROOT / "docs" / "eq-1-3.svg").read_text().count("<circle") == known(
        "eq-1-3"
    ).svg().count("<circle")


def test_the_tutorial_notebook_runs_and_every_result_shows_itself():
    notebook = nbformat.read(ROOT / "examples" / "tutorial.ipynb", as_version=4)
    NotebookClient(notebook, timeout=300).execute()
    for cell in (cell for cell in notebook.cells if cell.cell_type == "code"):
        assert {"text/html", "image/svg+xml", "image/png"} & cell.outputs[-1]["data"].keys()
