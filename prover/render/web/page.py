"""One self-contained page: the typeset result, its moves, and the game to play."""

import json
from collections.abc import Iterable, Sequence
from fractions import Fraction
from html import escape
from importlib.resources import files
from string import Template

from prover.kernel.certificate import Outcome
from prover.language.printing import show, show_claim, show_number
from prover.render.document import Document
from prover.render.game import Game, games
from prover.render.pictures.board import describe, panels, plane
from prover.render.pictures.panels import scenes
from prover.render.pictures.scene import Scene
from prover.render.pictures.svg import to_svg
from prover.render.web.mathml import to_html

_MOST_PEGS = 52


def to_page(outcome: Outcome, documents: Sequence[Document]) -> str:
    found = [game for game in games(outcome) if len(game.start) <= _MOST_PEGS]
    if len(found) == 1 and (coordinates := plane(found[0])) is not None:
        pictures = list(panels(found[0], coordinates, won=True))
    else:
        pictures = scenes(outcome)
    # Otherwise a reader could clear the board of a false claim.
    playable = [game for game in found if game.moves or game.escapes]
    return Template(_asset("page.html")).substitute(
        title=escape(show_claim(outcome.statement)[:100]),
        style=_asset("page.css"),
        result="\n".join(map(to_html, documents)),
        frames="\n".join(map(_frame, pictures)),
        # In a script element, only "<" can end the data early.
        games=json.dumps(list(map(_game, playable))).replace("<", r"\u003c"),
        script="\n".join(map(_asset, ("rules.js", "drawing.js", "controls.js"))),
    )


def _asset(name: str) -> str:
    return files(__package__).joinpath(name).read_text(encoding="utf-8")


def _frame(scene: Scene) -> str:
    caption, scene.caption = scene.caption, ""
    drawing = to_svg([scene]).replace("<title />", f"<title>{escape(caption)}</title>")
    # Shrunk any further, its labels could not be read.
    sized = f'<div style="min-width: {0.85 * scene.width:.0f}px">{drawing}</div>'
    picture = f'<div class="scrolls">{sized}</div>' * bool(scene.shapes)
    return f"<figure>{picture}<figcaption>{escape(caption)}</figcaption></figure>"


def _game(game: Game) -> dict[str, object]:
    def numbers(values: Iterable[Fraction]) -> list[str]:
        return list(map(show_number, values))

    return {
        "name": game.step or "The statement",
        "axes": list(map(show, game.axes)),
        "plane": plane(game),
        "expectations": game.expectations,
        "pegs": [[numbers(point), show_number(weight)] for point, weight in game.start.items()],
        "solution": list(map(describe, game.moves)),
    }
