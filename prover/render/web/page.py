"""One self-contained page: the typeset result, its picture, and the game to play."""

import json
from collections.abc import Sequence
from html import escape
from importlib.resources import files
from string import Template

from prover.kernel.certificate import Outcome, Refutation, Undecided
from prover.language.printing import show, show_claim, show_number
from prover.render.boards import games
from prover.render.document import Document
from prover.render.game import Game, Peg, move_titles
from prover.render.pictures.board import plane
from prover.render.pictures.panels import Kind, picture
from prover.render.pictures.scene import NARROW, Scene
from prover.render.pictures.svg import to_svg
from prover.render.web.mathml import to_html

# A board with more pegs is too crowded to play.
_MOST_PEGS = 52
_LONGEST_TITLE = 100
# Labels can be read in a scene that is shrunk or enlarged by no more than these factors.
_SMALLEST, _LARGEST = 0.87, 1.5
_PEGS = """Move every factor to the larger side, so that a product should be at least 1. Each sum in
it is a <b>peg</b>. Its place gives the powers inside the sum, and its weight is the power outside:
(&sum; <i>x</i><sup>2</sup><i>y</i>)<sup>3</sup> is a weight of +3 at (2, 1). Positive weights are
<span class="positive">blue</span>, and negative ones <span class="negative">red</span>. """
_GREEN = '<b class="move">green arrow</b>'
_LEGENDS: dict[Kind, str] = {
    "moves": f"""{_PEGS}A {_GREEN} carries weight to a new place, where opposite weights cancel. No
move makes the product larger, and an empty board is 1.""",
    "escapes": f"""{_PEGS}In the counterexample the red pegs outgrow the blue ones, so the product
tends to 0. A {_GREEN} is a group of large or small entries, and points to the sums that it makes
grow.""",
    "pegs": _PEGS,
    "arrows": f"""In logarithms, the claim is that a total is at least 0. A <b>peg</b> of weight
<i>c</i> at <i>v</i> adds <i>c</i> log &sum; <i>x<sup>v</sup></i> to it, and is
<span class="positive">blue</span> if <i>c</i> is positive and <span class="negative">red</span> if
negative. A <b>black arrow</b> <i>u</i> on it adds the mean of log <i>x<sup>u</sup></i> with the
weights <i>x<sup>v</sup></i>, as an entropy does. A {_GREEN} or ring is a move. No move makes the
total larger, and an empty board is 0.""",
    "steps": """An arrow leads from a <span class="positive">sum or hypothesis</span>, or from a
<span class="move">step</span>, to a step that uses it.""",
}


def to_page(outcome: Outcome, documents: Sequence[Document]) -> str:
    """The HTML of the documents that describe the outcome, with its picture and its games."""
    played = games(outcome)
    playable = [x for x in played if len(x.start) <= _MOST_PEGS and x.is_playable]
    scripts = ["reading.js"]
    if playable:
        scripts += ["fractions.js", "rules.js", "drawing.js", "controls.js"]
    # In a script element, only "<" can end the data early.
    data = json.dumps(list(map(_game, playable))).replace("<", r"\u003c")
    return Template(_asset("page.html")).substitute(
        title=escape(show_claim(outcome.statement)[:_LONGEST_TITLE]),
        heading=_heading(outcome),
        style=_asset("page.css"),
        result="\n".join(map(to_html, documents)),
        picture=_picture(outcome, played),
        game=Template(_asset("game.html")).substitute(games=data) if playable else "",
        script="\n".join(map(_asset, scripts)),
    )


def _asset(name: str) -> str:
    return files(__package__).joinpath(name).read_text(encoding="utf-8")


def _heading(outcome: Outcome) -> str:
    if isinstance(outcome, Refutation):
        return "A false claim, and why it fails"
    if isinstance(outcome, Undecided):
        return "A claim that is undecided"
    return "A claim, and its proof"


def _picture(outcome: Outcome, played: list[Game]) -> str:
    """The section with the panels, or nothing if there is nothing to draw."""
    wide = narrow = picture(outcome, played, won=True)
    if not any(scene.shapes for scene in wide.scenes):
        return ""
    if any(scene.width > NARROW for scene in wide.scenes):
        narrow = picture(outcome, played, won=True, narrow=True)
    frames = "\n".join(map(_frame, wide.scenes, narrow.scenes))
    return Template(_asset("picture.html")).substitute(legend=_LEGENDS[wide.kind], frames=frames)


def _frame(wide: Scene, narrow: Scene) -> str:
    """A wide scene has a narrow twin, which a screen shows if it is too small for the first."""
    drawings = _drawing(narrow, "narrow") if narrow.shapes else ""
    if wide.width > NARROW:
        drawings = _drawing(wide, "wide") + drawings
    return f"<figure>{drawings}<figcaption>{escape(wide.caption)}</figcaption></figure>"


def _drawing(scene: Scene, kind: str) -> str:
    bare = Scene(scene.width, scene.height, shapes=scene.shapes)
    svg = to_svg([bare]).replace("<title />", f"<title>{escape(scene.caption)}</title>")
    size = f'data-least="{_SMALLEST * scene.width:.0f}"'
    return (
        f'<div class="{kind}" {size} style="max-width:{_LARGEST * scene.width:.0f}px">{svg}</div>'
    )


def _game(game: Game) -> dict[str, object]:
    def exact(peg: Peg) -> list[object]:
        return [list(map(show_number, peg[0])), show_number(peg[1])]

    titles = move_titles([move.step for move in game.moves])
    return {
        "name": game.step,
        "axes": list(map(show, game.axes)),
        "plane": plane(game),
        "expectations": game.expectations,
        "pegs": list(map(exact, game.start.items())),
        "solution": [
            [title, move.kind, list(map(exact, move.taken)), move.put and exact(move.put)]
            for title, move in zip(titles, game.moves, strict=True)
        ],
    }
