"""The peg board before each move, or with the directions in which a counterexample escapes."""

import math
from collections.abc import Iterator, Sequence
from fractions import Fraction

from prover.kernel.algebra import constant
from prover.kernel.terms import Term
from prover.language.printing import show, show_number
from prover.matrices import echelon
from prover.render.decimals import decimal
from prover.render.game import Board, Escape, Game, Move, Point, move_titles
from prover.render.pictures.scene import NARROW, Dot, Ink, Place, Scene, Stroke

MOST_PANELS = 24
_MOST_LABELS = 40
# A number with more digits is rounded.
_SHORT = 10_000
# In pixels: the margin around the pegs, a crowded panel's width, and how far an arrow is set aside.
_MARGIN, _WIDE, _ASIDE = 52, 590, 13
RADIUS = 5
# With more pegs than these, a plane or a number line is crowded.
_ROOMY_PLANE, _ROOMY_LINE = 6, 4
# A number line's height, and what it gains for a further row of labels past so many pegs.
_LINE_HEIGHT, _FURTHER_ROW, _PEGS_A_ROW = 130, 70, 7
# A plane's height against its width, and how much taller a crowded panel is if it must be narrow.
_ASPECT, _TALLER = 0.9, 1.6
_COMMA = ",\N{NO-BREAK SPACE}"


def plane(game: Game) -> list[int] | None:
    """The one or two coordinates that tell all points of the game apart; None if two can't."""
    return list(range(len(game.axes))) if len(game.axes) <= 2 else plane_of(_points(game))


def plane_of(points: Sequence[Point]) -> list[int] | None:
    """As ``plane``, for these points. If it can be, the plane is one through the origin."""
    first, *others = points
    if len(first) <= 2:
        return list(range(len(first)))
    for extra in ([(Fraction(0),) * len(first)], []):
        rows = echelon([[a - b for a, b in zip(x, first, strict=True)] for x in (*others, *extra)])
        if len(rows) <= 2:
            return [next(k for k, x in enumerate(row) if x) for row in rows]
    return None


def panels(
    game: Game, coordinates: list[int], *, won: bool = False, narrow: bool = False
) -> Iterator[Scene]:
    """With ``won``, the empty board comes last. ``narrow`` panels fit a phone."""
    view = _View(game, coordinates, narrow)
    titles = move_titles([move.step for move in game.moves])
    shown = zip(game.boards, game.moves[:MOST_PANELS], titles, strict=False)
    for number, (board, move, title) in enumerate(shown, 1):
        left = len(game.moves) - number if number == MOST_PANELS else 0
        more = f" {left} more moves follow." if left else ""
        more += "" if move.is_legal(board) else " It borrows weight that a later move returns."
        yield view.scene(board, f"{title}. {describe(move)}{more}", move)
    if won and game.moves:
        yield view.scene({}, "The board is empty, so the game is won.")
    if not game.moves:
        yield view.scene(game.start, _describe_loss(game))


def describe(move: Move) -> str:
    """The move in one sentence."""
    taken = " and ".join(f"{short(weight)} at {position(point)}" for point, weight in move.taken)
    if move.put is None:
        return f"As n is at least 1, remove {taken}."
    put = f"{short(move.put[1])} at {position(move.put[0])}"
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
        blocks.append(f"{size} with {values}" + (f" (arrow {letter})" if letter else ""))
    return f"No moves win. As t grows, the claim fails on {'; '.join(blocks)}."


def _lettered(game: Game) -> Iterator[tuple[str, Escape]]:
    """Each block of the family, with a letter if it has a direction to draw."""
    letters = (chr(ord("A") + k % 26) for k in range(len(game.escapes)))
    return ((next(letters) if any(x.direction) else "", x) for x in game.escapes)


def _power_of_t(power: Fraction) -> str:
    return "1" if not power else "t" if power == 1 else f"t^({short(power)})"


def short(number: Fraction) -> str:
    """The number exactly if it is short, and else rounded and marked with ~."""
    small = max(abs(number.numerator), number.denominator) < _SHORT
    return show_number(number) if small else "~" + decimal(constant(number))


def position(point: Point) -> str:
    return short(point[0]) if len(point) == 1 else f"({_COMMA.join(map(short, point))})"


def _points(game: Game) -> list[Point]:
    moved = [point for move in game.moves for point in move.points]
    return list(dict.fromkeys([*game.start, *moved]))


class Frame:
    """Where the points of a board lie in each panel. A number line gets ``room`` to spare.

    A crowded board grows wider, or if it must stay ``narrow``, taller.
    """

    def __init__(
        self,
        axes: Sequence[Term],
        points: Sequence[Point],
        coordinates: list[int],
        *,
        pegs: int,
        room: int,
        narrow: bool,
    ) -> None:
        self.axes, self.coordinates = axes, coordinates
        is_plane = len(coordinates) == 2
        crowded = pegs > (_ROOMY_PLANE if is_plane else _ROOMY_LINE)
        self.width = _WIDE if crowded and not narrow else NARROW
        self.height = self.width * _ASPECT if is_plane else _LINE_HEIGHT + room
        if not is_plane and pegs > _PEGS_A_ROW:
            self.height += _FURTHER_ROW
        if crowded and narrow:
            self.height *= _TALLER
        values = [[Fraction(0), *(point[k] for point in points)] for k in coordinates]
        self._ranges = [(min(x), max(x) - min(x) or Fraction(1)) for x in values]
        self._origin = self.place((Fraction(0),) * len(axes))
        self.ends: list[Place] = [(self.width - 8, self._origin[1]), (self._origin[0], 8)]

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

    def step(self, vector: Point) -> Place:
        """A way across and down the panel that has the direction of the vector."""
        spans = (self.width - 2 * _MARGIN, 2 * _MARGIN - self.height)
        shares = [
            vector[k] / size for k, (_, size) in zip(self.coordinates, self._ranges, strict=True)
        ]
        largest = max(map(abs, shares)) or 1
        across, down = [
            *(float(x / largest) * span for x, span in zip(shares, spans, strict=False)),
            0.0,
        ][:2]
        return across, down

    def with_axes(self, caption: str) -> Scene:
        """A new panel that has only the axes."""
        scene, (x, y) = Scene(self.width, self.height, caption), self._origin
        starts = [(8, y), (x, self.height - 8)][: len(self.coordinates)]
        for start, end in zip(starts, self.ends, strict=False):
            scene.stroke(Stroke(start, end, "faint", arrow=True))
        scene.stroke(Stroke((x, y - 4), (x, y + 4), "faint"))
        return scene

    def name_axes(self, scene: Scene) -> None:
        for k, end in zip(self.coordinates, self.ends, strict=False):
            scene.label(end, [(f"power of {show(self.axes[k])[:20]}", "faint")])

    def shift(self, scene: Scene, source: Point, target: Point, *, aside: bool = False) -> None:
        """The arrow of a move. With ``aside`` it runs beside the pegs in a plane too."""
        start, end = self.place(source), self.place(target)
        across, down = 0.0, 0.0
        if len(self.coordinates) < 2:
            # On a line, an arrow would run through the pegs that it passes.
            down = _ASIDE
        elif aside and (length := math.dist(start, end)):
            across, down = (
                _ASIDE * (end[1] - start[1]) / length,
                _ASIDE * (start[0] - end[0]) / length,
            )
        start, end = ((x + across, y + down) for x, y in (start, end))
        gaps = (0, 2) if across or down else (RADIUS + 1, RADIUS + 3)
        scene.stroke(Stroke(start, end, "move", arrow=True), gaps)

    def lines(self, point: Point, weight: Fraction) -> list[tuple[str, Ink]]:
        """The label of a peg."""
        where = ("at " if len(point) == 1 else "") + position(point)
        return [(("+" if weight > 0 else "") + short(weight), ink_of(weight)), (where, "plain")]


class _View(Frame):
    def __init__(self, game: Game, coordinates: list[int], narrow: bool) -> None:
        pegs, room = len(game.start), 50 if game.escapes else 0
        super().__init__(game.axes, _points(game), coordinates, pegs=pegs, room=room, narrow=narrow)
        self.game = game

    def scene(self, board: Board, caption: str, move: Move | None = None) -> Scene:
        scene = self.with_axes(caption)
        tips = [] if move else self._escapes(scene)
        if move:
            self._move(scene, move)
        for point, weight in board.items():
            scene.dot(Dot(self.place(point), RADIUS, ink_of(weight)))
        self.name_axes(scene)
        if move and move.put and move.put[0] not in board:
            scene.dot(Dot(self.place(move.put[0]), RADIUS, "move", hollow=True))
            tips.append((self.place(move.put[0]), position(move.put[0])))
        for point, weight in board.items() if len(board) <= _MOST_LABELS else ():
            scene.label(self.place(point), self.lines(point, weight))
        for place, text in tips:
            scene.label(place, [(text, "move")])
        return scene

    def _move(self, scene: Scene, move: Move) -> None:
        for point, _ in move.taken:
            if move.put is None:
                scene.dot(Dot(self.place(point), 2 * RADIUS, "move", hollow=True))
            else:
                self.shift(scene, point, move.put[0])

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
                # Under a number line, each pair of arrows has a row of its own.
                below = 45 + 16 * (len(tips) // 2) if flat else 0
                centre = (self.width / 2, self.height / 2 + below)
                reach = self.width / 5 / length
                tip = (centre[0] + across * reach, centre[1] - up * reach)
                scene.stroke(Stroke(centre, tip, "move", arrow=True), (3, 0))
                tips.append((tip, letter))
        return tips


def ink_of(weight: Fraction) -> Ink:
    return "positive" if weight > 0 else "negative"
