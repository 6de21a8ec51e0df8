"""The board with arrows, as a second view of a proof by log-sum and entropy steps.

With L(v) = log(sum(axes^v)) and its gradient G, a board is the sum over its pegs v of
weight * L(v) + arrow . G(v), which should not be negative.
"""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from fractions import Fraction

from prover.errors import CertificateError, InputError
from prover.kernel.algebra import ONE, Poly, alone, power_product, quotient
from prover.kernel.certificate import Outcome, Proof
from prover.kernel.context import Context
from prover.kernel.ratios import fixed
from prover.kernel.rules.substitution import rewritten, values_from
from prover.kernel.terms import Term
from prover.render.boards import Axes
from prover.render.game import Point


@dataclass(frozen=True)
class Load:
    """What lies on one peg."""

    weight: Fraction
    arrow: Point


@dataclass(frozen=True)
class ArrowMove:
    """``amount`` times the tangent from ``peg`` to ``other``, or the entropy move at ``peg``."""

    peg: Point
    other: Point | None
    amount: Fraction

    @property
    def taken(self) -> list[tuple[Point, Load]]:
        """L(other) - L(peg) - G(peg) . (other - peg), or else L(peg) - G(peg) . peg."""
        amount = self.amount
        if self.other is None:
            return [(self.peg, Load(amount, tuple(-amount * v for v in self.peg)))]
        arrow = tuple(amount * (v - w) for v, w in zip(self.peg, self.other, strict=True))
        no_arrow = (Fraction(0),) * len(arrow)
        return [(self.peg, Load(-amount, arrow)), (self.other, Load(amount, no_arrow))]


@dataclass(frozen=True)
class ArrowGame:
    """The pegs are what the moves clear. It is ``whole`` if they are all that the claim has."""

    axes: Sequence[Term]
    expectations: bool
    moves: Sequence[ArrowMove]
    whole: bool

    def board(self, played: int) -> Mapping[Point, Load]:
        """After so many moves."""
        loads: dict[Point, list[Load]] = defaultdict(list)
        for move in self.moves[played:]:
            for point, load in move.taken:
                loads[point].append(load)
        board = {point: _sum(x) for point, x in loads.items()}
        return {point: load for point, load in board.items() if load.weight or any(load.arrow)}


def _sum(loads: list[Load]) -> Load:
    columns = zip(*((x.weight, *x.arrow) for x in loads), strict=True)
    weight, *arrow = (sum(column, Fraction(0)) for column in columns)
    return Load(weight, tuple(arrow))


def arrow_game(outcome: Outcome) -> ArrowGame | None:
    """None unless the proof adds up such steps, and its pegs and their weights are numbers."""
    if isinstance(outcome, Proof) and not outcome.statement.parameters:
        if any(step.rule in ("log-sum", "entropy") for step in outcome.steps):
            with suppress(CertificateError, InputError):
                return _Reader(outcome).game()
    return None


class _Reader:
    def __init__(self, proof: Proof) -> None:
        self.proof, self.context = proof, Context.of(proof.statement, proof.used)
        self.steps = {f"S{number}": step for number, step in enumerate(proof.steps, 1)}
        # The summand of each move's peg and of the other peg, and the factor of that step.
        self.moves: list[tuple[Poly, Poly | None, Poly]] = []
        self.equations: list[str] = []
        self.whole = True

    def _follow(self, label: str, factor: Poly) -> None:
        """Collect the moves behind a step that counts ``factor`` times."""
        context, step = self.context, self.steps.get(label)
        if step is None:
            self.whole = False
        elif step.rule in ("log-sum", "entropy"):
            peg, *other = (context.group(context.value(x)) for x in step.weights)
            self.moves.append((peg, other[0] if other else None, factor))
        elif step.rule == "linear" and step.uses:
            for use, weight in zip(step.uses, step.weights, strict=True):
                self._follow(use, context.product([factor, context.value(weight)]))
        elif step.rule in ("substitute", "exp") and step.uses:
            self.equations += [x for x in step.uses[1:] if x not in self.equations]
            self._follow(step.uses[0], factor)
        elif context.fact(step.claim).gap == self._total(ONE) * context.log(self._total(ONE)):
            # That n*log(n) >= 0 is the entropy move at the origin.
            self.moves.append((ONE, None, factor))
        else:
            raise CertificateError("the proof has a step that is no move")

    def _total(self, summand: Poly) -> Poly:
        return self.context.over_entries("E" if self.context.expectations else "sum", summand)

    def _amounts(self) -> list[Fraction]:
        """A step is its move times the total of its peg. A factor common to all is dropped."""
        context, given = self.context, self.proof.statement.hypotheses
        facts = [context.fact(given[int(x[1:]) - 1]) for x in self.equations if x[0] == "H"]
        values = values_from(context, facts) if facts else {}
        sizes = [
            context.group(rewritten(context, factor * self._total(peg), values))
            for peg, _, factor in self.moves
        ]
        if not all(size and size.unsigned for size in sizes):
            raise CertificateError("a move may have no weight")
        common = quotient(sizes[0], ONE.scaled(sizes[0].single()[1]))
        amounts = [quotient(size, common).rational for size in sizes]
        if None in amounts:
            raise CertificateError("the weights are not numbers")
        return [x for x in amounts if x]

    def game(self) -> ArrowGame | None:
        if len(self.proof.statement.claim) > 1 or self.proof.statement.claim[0].op == "==":
            return None
        self._follow(f"S{len(self.steps)}", ONE)
        summands = [x for peg, other, _ in self.moves for x in (peg, other) if x is not None]
        if not summands or not all(x and x == _varying(x) for x in summands):
            return None
        axes = Axes(self.context, map(self._total, summands))

        def place(summand: Poly) -> Point:
            return tuple(fixed(summand.single()[0].get(x, Fraction(0))) for x in axes.atoms)

        moves = [
            ArrowMove(place(peg), None if other is None else place(other), amount)
            for (peg, other, _), amount in zip(self.moves, self._amounts(), strict=True)
        ]
        game = ArrowGame(axes.written, self.context.expectations, _in_order(moves), self.whole)
        return game if axes.atoms and game.board(0) else None


def _varying(single: Poly) -> Poly:
    """Without the factors that all entries share, which have no place on the board."""
    return power_product((alone(a), e) for a, e in single.single()[0].items() if a.varies)


def _in_order(moves: Iterable[ArrowMove]) -> list[ArrowMove]:
    """The tangents come first. Any order is as sound."""
    return sorted(moves, key=lambda move: move.other is None)
