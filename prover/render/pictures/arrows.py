"""The board with arrows before each move."""

import math
from collections.abc import Iterator, Mapping
from fractions import Fraction

from prover.kernel.algebra import magnitude
from prover.kernel.certificate import Proof
from prover.kernel.ratios import fixed
from prover.kernel.terms import Term
from prover.render.arrows import ArrowGame, ArrowMove, Load
from prover.render.game import Point, move_titles
from prover.render.pictures.board import (
    MOST_PANELS,
    RADIUS,
    Frame,
    ink_of,
    plane_of,
    position,
    short,
)
from prover.render.pictures.scene import Dot, Place, Scene, Stroke
from prover.render.proof import ProofWriter

# With its arrow, a label has three lines.
_MOST_PEGS = 12
# The longest arrow of the game fits in the margin.
_LONGEST, _SHORTEST = 42, 20


def arrow_panels(game: ArrowGame, proof: Proof, *, narrow: bool = False) -> list[Scene]:
    """No panels if the pegs are too many, or they and their arrows lie in no plane."""
    points = list(dict.fromkeys(point for move in game.moves for point, _ in move.taken))
    # The arrow of an entropy move points at the origin.
    needs_origin = any(move.other is None for move in game.moves)
    coordinates = plane_of([*points, (Fraction(0),) * len(game.axes)] if needs_origin else points)
    if coordinates is None or len(points) > _MOST_PEGS:
        return []
    frame = Frame(game.axes, points, coordinates, pegs=len(points) + 1, room=40, narrow=narrow)
    return list(_View(game, frame).panels(move_titles(_steps_of(game, proof))))


def _steps_of(game: ArrowGame, proof: Proof) -> list[str]:
    """For each move, the title of the step between the same pegs."""
    writer = ProofWriter.of(proof)
    axes = [magnitude(writer.context.value(axis)).atoms()[0] for axis in game.axes]

    def place(summand: Term) -> Point:
        powers, _ = writer.context.group(writer.context.value(summand)).single()
        return tuple(fixed(powers.get(axis, Fraction(0))) for axis in axes)

    titles = {
        tuple(map(place, step.weights)): writer.title(position)
        for position, step in enumerate(proof.steps, 1)
        if step.rule in ("log-sum", "entropy")
    }
    return [titles.get(tuple(peg for peg, _ in move.taken), "") for move in game.moves]


def describe(move: ArrowMove, expectations: bool) -> str:
    amount, peg = short(move.amount), position(move.peg)
    if move.other is None and not any(move.peg):
        return f"As n is at least 1, remove {amount} at {peg}."
    arrow = f"the arrow {position(move.taken[0][1].arrow)}"
    if move.other is None:
        return f"Entropy: as no entry exceeds the sum, remove {amount} and {arrow} at {peg}."
    name = "log-sum" if any(move.peg) else "Jensen" if expectations else "AM-GM"
    return (
        f"Tangent ({name}): a weight of {amount} moves from {position(move.other)} to {peg}, "
        f"and removes {arrow} there."
    )


class _View:
    def __init__(self, game: ArrowGame, frame: Frame) -> None:
        self.game, self.frame = game, frame
        self.boards = [game.board(played) for played in range(len(game.moves))]
        arrows = [load.arrow for board in self.boards for load in board.values()]
        self._largest = max(abs(x) for arrow in arrows for x in arrow) or Fraction(1)

    def panels(self, titles: list[str]) -> Iterator[Scene]:
        game = self.game
        for number, move in enumerate(game.moves[:MOST_PANELS], 1):
            caption = f"{titles[number - 1]}. {describe(move, game.expectations)}"
            if number == len(game.moves):
                caption += " That clears the board."
            elif number == MOST_PANELS:
                caption += f" {len(game.moves) - number} more moves follow."
            if number == 1 and not game.whole:
                caption = f"The pegs are those that the hypotheses leave. {caption}"
            yield self._scene(self.boards[number - 1], move, caption)

    def _scene(self, board: Mapping[Point, Load], move: ArrowMove, caption: str) -> Scene:
        frame = self.frame
        scene = frame.with_axes(caption)
        if move.other is None:
            scene.dot(Dot(frame.place(move.peg), 2 * RADIUS, "move", hollow=True))
        else:
            frame.shift(scene, move.other, move.peg, aside=True)
        for point in (x for x, _ in move.taken if x not in board):
            scene.dot(Dot(frame.place(point), RADIUS, "move", hollow=True))
        for point, load in board.items():
            place = frame.place(point)
            scene.dot(Dot(place, RADIUS, ink_of(load.weight) if load.weight else "plain"))
            if any(load.arrow):
                arrow = Stroke(place, self._tip(point, load.arrow), "plain", arrow=True)
                scene.stroke(arrow, (RADIUS, 0))
        frame.name_axes(scene)
        for point, load in board.items():
            weight, where = frame.lines(point, load.weight)
            lines = [weight, where] if load.weight else [where]
            if any(load.arrow):
                lines.append((f"arrow {position(load.arrow)}", "plain"))
            scene.label(frame.place(point), lines)
        for point in (x for x, _ in move.taken if x not in board):
            scene.label(frame.place(point), [(position(point), "move")])
        return scene

    def _tip(self, point: Point, arrow: Point) -> Place:
        """The direction is true to the axes. A longer arrow is only drawn longer."""
        size = max(map(abs, arrow))
        start = self.frame.place(point)
        across, down = self.frame.step(tuple(x / size for x in arrow))
        length = _SHORTEST + (_LONGEST - _SHORTEST) * float(size / self._largest)
        reach = length / (math.hypot(across, down) or 1)
        return start[0] + across * reach, start[1] + down * reach
