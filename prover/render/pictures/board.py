"""The peg board before each move, or with the directions in which a counterexample escapes."""

import math
from collections.abc import Iterator
from fractions import Fraction

from prover.kernel.algebra import constant
from prover.language.printing import show, show_number
from prover.matrices import echelon
from prover.render.decimals import decimal
from prover.render.game import Board, Escape, Game, Move, Point
from prover.render.pictures.scene import Dot, Ink, Place, Scene, Stroke

_MOST_PANELS = 24
_MOST_LABELS = 40
_MARGIN = 52
_RADIUS = 5
_COMMA = ",\N{NO-BREAK SPACE}"


def plane(game: Game) -> list[int] | None:
    """The one or two coordinates that tell all points of the game apart; None if two can't."""
    if len(game.axes) <= 2:
        return list(range(len(game.axes)))
    first, *others = _points(game)
    for extra in ([(Fraction(0),) * len(first)], []):
        rows = echelon([[a - b for a, b in zip(x, first, strict=True)] for x in (*others, *extra)])
        if len(rows) <= 2:
            return [next(k for k, x in enumerate(row) if x) for row in rows]
    return None


def panels(game: Game, coordinates: list[int], *, won: bool = False) -> Iterator[Scene]:
    """With ``won``, the empty board comes last."""
    view = _View(game, coordinates)
    opening = f"{game.step}. " if game.step else ""
    for number, (board, move) in enumerate(
        zip(game.boards, game.moves[:_MOST_PANELS], strict=False), 1
    ):
        left = len(game.moves) - number if number == _MOST_PANELS else 0
        more = f" {left} more moves follow." if left else ""
        more += "" if move.is_legal(board) else " It borrows weight that a later move returns."
        yield view.scene(board, f"{opening}Move {number}. {describe(move)}{more}", move)
    if won and game.moves:
        yield view.scene({}, f"{opening}The board is empty, so the game is won.")
    if not game.moves:
        yield view.scene(game.start, _describe_loss(game))


def describe(move: Move) -> str:
    taken = " and ".join(f"{_short(weight)} at {_position(point)}" for point, weight in move.taken)
    if move.put is None:
        return f"As n is at least 1, remove {taken}."
    put = f"{_short(move.put[1])} at {_position(move.put[0])}"
    if move.kind == "holder":
        return f"Hölder: {taken} join as {put}."
    return f"Monotonicity: {taken} moves toward the origin, and becomes {put}."


def _describe_loss(game: Game) -> str:
    if not game.escapes:
        return "The pegs. They do not show the fault: a constant, a scalar, a sign or a zero."
    blocks = []
    for letter, escape in _lettered(game):
        size = "a few entries" if escape.size == 0 else f"about {_power_of_t(escape.size)} entries"
        pairs = zip(game.axes, escape.direction, strict=True)
        values = ", ".join(f"{show(axis)} = {_power_of_t(power)}" for axis, power in pairs)
        blocks.append(f"{size} with {values}" + f" (arrow {letter})" * bool(letter))
    return f"No moves win. As t grows, the claim fails on {'; '.join(blocks)}."


def _lettered(game: Game) -> Iterator[tuple[str, Escape]]:
    letters = (chr(ord("A") + k % 26) for k in range(len(game.escapes)))
    return ((next(letters) if any(x.direction) else "", x) for x in game.escapes)


def _power_of_t(power: Fraction) -> str:
    return "1" if not power else "t" if power == 1 else f"t^({_short(power)})"


def _short(number: Fraction) -> str:
    small = max(abs(number.numerator), number.denominator) < 10_000
    return show_number(number) if small else "~" + decimal(constant(number))


def _position(point: Point) -> str:
    return _short(point[0]) if len(point) == 1 else f"({_COMMA.join(map(_short, point))})"


def _points(game: Game) -> list[Point]:
    moved = [peg[0] for move in game.moves for peg in (*move.taken, move.put) if peg]
    return list(dict.fromkeys([*game.start, *moved]))


class _View:
    def __init__(self, game: Game, coordinates: list[int]) -> None:
        self.game, self.coordinates = game, coordinates
        crowded = len(game.start) > 6 or (len(coordinates) < 2 and len(game.start) > 4)
        self.width = 590 if crowded else 300
        self.height = self.width * 0.9 if len(coordinates) == 2 else 130 + 50 * bool(game.escapes)
        self.height += 70 * (len(coordinates) < 2 and len(game.start) > 7)
        values = [[Fraction(0), *(point[k] for point in _points(game))] for k in coordinates]
        self._ranges = [(min(x), max(x) - min(x) or Fraction(1)) for x in values]

    def place(self, point: Point) -> Place:
        shares = [
            float((point[k] - low) / size)
            for k, (low, size) in zip(self.coordinates, self._ranges, strict=True)
        ]
        across, up = [*shares, 0.5, 0.5][:2]
        return (
            _MARGIN + across * (self.width - 2 * _MARGIN),
            self.height - _MARGIN - up * (self.height - 2 * _MARGIN),
        )

    def scene(self, board: Board, caption: str, move: Move | None = None) -> Scene:
        scene = Scene(self.width, self.height, caption)
        origin = self.place((Fraction(0),) * len(self.game.axes))
        ends = [
            ((8, origin[1]), (self.width - 8, origin[1])),
            ((origin[0], self.height - 8), (origin[0], 8)),
        ]
        for start, end in ends[: len(self.coordinates)]:
            scene.stroke(Stroke(start, end, "faint", arrow=True))
        scene.stroke(Stroke((origin[0], origin[1] - 4), (origin[0], origin[1] + 4), "faint"))
        tips = self._escapes(scene) if not move else self._move(scene, move)
        for point, weight in board.items():
            scene.dot(Dot(self.place(point), _RADIUS, _ink(weight)))
        for k, (_, end) in zip(self.coordinates, ends, strict=False):
            scene.label(end, [(f"power of {show(self.game.axes[k])[:20]}", "faint")])
        if move and move.put and move.put[0] not in board:
            scene.dot(Dot(self.place(move.put[0]), _RADIUS, "move", hollow=True))
            tips.append((self.place(move.put[0]), _position(move.put[0])))
        for point, weight in board.items() if len(board) <= _MOST_LABELS else ():
            signed = "+" * (weight > 0) + _short(weight)
            where = ("at " if len(point) == 1 else "") + _position(point)
            scene.label(self.place(point), [(signed, _ink(weight)), (where, "plain")])
        for place, text in tips:
            scene.label(place, [(text, "move")])
        return scene

    def _move(self, scene: Scene, move: Move) -> list[tuple[Place, str]]:
        for point, _ in move.taken:
            start = self.place(point)
            if move.put is None:
                scene.dot(Dot(start, 2 * _RADIUS, "move", hollow=True))
                continue
            # On a line, an arrow would run through the pegs that it passes.
            drop = 13 * (len(self.coordinates) < 2)
            end = self.place(move.put[0])
            arrow = Stroke((start[0], start[1] + drop), (end[0], end[1] + drop), "move", arrow=True)
            scene.stroke(arrow, (0, 2) if drop else (_RADIUS + 1, _RADIUS + 3))
        return []

    def _escapes(self, scene: Scene) -> list[tuple[Place, str]]:
        """Each arrow points to where a block makes the sums grow fastest."""
        tips: list[tuple[Place, str]] = []
        flat = len(self.coordinates) < 2
        for letter, escape in _lettered(self.game):
            spans = (self.width - 2 * _MARGIN, self.height - 2 * _MARGIN)
            largest = max(map(abs, escape.direction), default=0) or 1
            # A gradient stretches against the axes' scales.
            slopes = [
                float(escape.direction[k] / largest * size / max(s for _, s in self._ranges)) / span
                for k, (_, size), span in zip(self.coordinates, self._ranges, spans, strict=False)
            ]
            across, up = [*slopes, 0.0, 0.0][:2]
            if length := math.hypot(across, up):
                centre = (self.width / 2, self.height / 2 + flat * (45 + 16 * (len(tips) // 2)))
                reach = self.width / 5 / length
                tip = (centre[0] + across * reach, centre[1] - up * reach)
                scene.stroke(Stroke(centre, tip, "move", arrow=True), (3, 0))
                tips.append((tip, letter))
        return tips


def _ink(weight: Fraction) -> Ink:
    return "positive" if weight > 0 else "negative"
