"""The chapter's peg game (Section 1.4.1): boards, moves, and an order in which to make them."""

import heapq
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from itertools import accumulate, takewhile
from operator import itemgetter
from typing import Literal

from prover.kernel.terms import Term

Point = tuple[Fraction, ...]
Peg = tuple[Point, Fraction]
Board = Mapping[Point, Fraction]


@dataclass(frozen=True)
class Move:
    """The pegs ``taken`` leave the board, and ``put`` lands on it.

    "holder" joins two positive pegs at their weighted mean. "monotonicity" pushes a negative peg
    toward the origin. "length" takes a positive peg off the origin, as n >= 1. ``step`` is the
    title that the written proof gives the step of which this is a part.
    """

    kind: Literal["holder", "monotonicity", "length"]
    taken: tuple[Peg, ...]
    put: Peg | None
    step: str = ""

    @property
    def points(self) -> list[Point]:
        """Where it changes the board."""
        return [peg[0] for peg in (*self.taken, self.put) if peg]

    def is_legal(self, board: Board) -> bool:
        """Whether the board has all the weight that it takes."""
        return all(board.get(point, 0) / weight >= 1 for point, weight in self.taken)

    def after(self, board: Board) -> Board:
        """The board once the move is made."""
        changes = [(point, -weight) for point, weight in self.taken]
        return with_pegs(board, changes + ([self.put] if self.put else []))


@dataclass(frozen=True)
class Escape:
    """A block of a refuting family: t^size entries, at which the axes are t^direction."""

    size: Fraction
    direction: Point


@dataclass(frozen=True)
class Game:
    """A weight c at the point v is the factor sum(axes^v)^c of a product that should be >= 1.

    ``step`` names the steps of the proof that it plays, if that is not the whole. With neither
    moves nor escapes, the claim fails for a reason that the board does not show.
    """

    axes: Sequence[Term]
    start: Board
    expectations: bool
    moves: Sequence[Move] = ()
    escapes: Sequence[Escape] = ()
    step: str = ""

    @property
    def boards(self) -> Iterator[Board]:
        """Before each move, and after the last."""
        return accumulate(self.moves, lambda board, move: move.after(board), initial=self.start)

    @property
    def is_playable(self) -> bool:
        """Whether its moves win it, none of them with borrowed weight."""
        return bool(self.moves) and all(map(Move.is_legal, self.moves, self.boards))


def move_titles(steps: Sequence[str]) -> list[str]:
    """For moves that belong to these steps: "Step 1", "Step 2, move 1", "Step 2, move 2".

    Where the written proof numbers no step, they are "Move 1", "Move 2", ...
    """
    seen: Counter[str] = Counter()
    counts, titles = Counter(steps), []
    for number, step in enumerate(steps, 1):
        seen[step] += 1
        if not step.startswith("Step"):
            titles.append(f"Move {number}")
        else:
            titles.append(step if counts[step] == 1 else f"{step}, move {seen[step]}")
    return titles


def with_pegs(board: Board, pegs: Iterable[Peg]) -> Board:
    """A new board, with these weights added. A peg whose weight comes to 0 is gone."""
    weights, touched = dict(board), set()
    for point, weight in pegs:
        weights[point] = weights.get(point, 0) + weight
        touched.add(point)
    for point in touched:
        if not weights[point]:
            del weights[point]
    return weights


def in_legal_order(start: Board, moves: Sequence[Move]) -> list[Move]:
    """The moves in their own order as far as that is legal, or else as a player might make them.

    If no such order is legal, a move borrows weight that a later one returns, which is as sound.
    """
    for preference in (_as_they_come, _cancelling):
        legal = takewhile(itemgetter(1), _played(start, moves, preference))
        if len(ordered := [move for move, _ in legal]) == len(moves):
            return ordered
    return [move for move, _ in _played(start, moves, _lining_up)]


def _played(
    board: Board, moves: Sequence[Move], preference: Callable[[Move, Board], tuple[bool, ...]]
) -> Iterator[tuple[Move, bool]]:
    """Each move, and whether it is legal. The next is the first that is legal and most preferred.

    A move is ranked again only when one of its points changes, as there may be thousands.
    """
    moves_at: dict[Point, list[int]] = defaultdict(list)
    for number, move in enumerate(moves):
        for point in move.points:
            moves_at[point].append(number)

    def rank(number: int) -> tuple[list[bool], int]:
        merits = moves[number].is_legal(board), *preference(moves[number], board)
        return [not merit for merit in merits], number

    pending = {number: rank(number) for number in range(len(moves))}
    queue = sorted(pending.values())
    while pending:
        faults, number = first = heapq.heappop(queue)
        if pending.get(number) != first:
            continue
        del pending[number]
        yield moves[number], not faults[0]
        board = moves[number].after(board)
        for other in {k for point in moves[number].points for k in moves_at[point] if k in pending}:
            pending[other] = rank(other)
            heapq.heappush(queue, pending[other])


def _as_they_come(move: Move, board: Board) -> tuple[bool, ...]:
    return ()


def _cancelling(move: Move, board: Board) -> tuple[bool, ...]:
    """A player cancels what can be. That can backfire."""
    cancels = move.put is None or board.get(move.put[0], 0) * move.put[1] < 0
    return cancels, move.kind == "monotonicity"


def _lining_up(move: Move, board: Board) -> tuple[bool, ...]:
    """A player first pushes the negative pegs to where positive ones will land."""
    return (move.kind == "monotonicity",)
