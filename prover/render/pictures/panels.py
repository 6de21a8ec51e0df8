"""Which pictures a result gets."""

from dataclasses import dataclass
from typing import Literal

from prover.kernel.certificate import Cases, Outcome, Proof
from prover.render.arrows import arrow_game
from prover.render.boards import games
from prover.render.game import Game
from prover.render.pictures.arrows import arrow_panels
from prover.render.pictures.board import panels, plane
from prover.render.pictures.derivation import derivation_panels
from prover.render.pictures.scene import NARROW, Scene

Kind = Literal["moves", "escapes", "pegs", "arrows", "steps", "none"]


@dataclass(frozen=True)
class Picture:
    """Its panels, and what they show."""

    kind: Kind
    scenes: list[Scene]


def scenes(outcome: Outcome) -> list[Scene]:
    """The panels of the result's picture."""
    return picture(outcome, games(outcome)).scenes


def picture(
    outcome: Outcome, played: list[Game], *, won: bool = False, narrow: bool = False
) -> Picture:
    """The outcome's games, ``played``, if each fits a plane; or else the graph of a proof's steps.

    With ``won``, a single game ends in its empty board. ``narrow`` panels fit a phone.
    """
    found = [(game, plane(game)) for game in played]
    if found and all(coordinates is not None for _, coordinates in found):
        first, won = found[0][0], won and len(found) == 1
        boards = [x for game, at in found for x in panels(game, at or [], won=won, narrow=narrow)]
        return Picture("moves" if first.moves else "escapes" if first.escapes else "pegs", boards)
    if isinstance(outcome, Proof) and (game := arrow_game(outcome)):
        if drawn := arrow_panels(game, outcome, narrow=narrow):
            return Picture("arrows", drawn)
    if isinstance(outcome, Proof | Cases):
        return Picture("steps", derivation_panels(outcome, narrow=narrow))
    why = "The pegs lie in no plane" if found else "This result has no peg board"
    return Picture("none", [Scene(NARROW, 0, f"{why}, so there is no picture.")])
