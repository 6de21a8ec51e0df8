"""What is assumed at one place in a proof, and the signs that are learned from it."""

from abc import abstractmethod
from contextlib import suppress
from dataclasses import dataclass
from typing import Self

from prover.errors import TooLargeError
from prover.kernel.context import Context
from prover.kernel.statement import Relation
from prover.kernel.terms import Term
from prover.render.coq.atoms import Atoms
from prover.render.coq.conditions import Condition
from prover.render.coq.deduction import Deduction
from prover.render.coq.facts import Kind, Known, Value, holds
from prover.render.coq.notation import ATOM
from prover.render.coq.places import HAS_NEXT
from prover.render.coq.refusals import Uncovered, demand, quoted
from prover.render.coq.script import call

_WORDS = {Kind.Strict: "positive", Kind.Weak: "at least 0", Kind.Apart: "other than 0"}


@dataclass(frozen=True)
class Given:
    """``proof`` shows the sign of the relation's larger side less its smaller, at the entry.

    If the relation has neighbours, they come next, and the proof needs a scope ``with_next``.
    """

    relation: Relation
    proof: str


class Assumptions(Deduction):
    """``context`` is the kernel's for the same place. It tells which names are defined.

    ``premises`` names the proof of each name's domain, and of what else the theorem says of it.
    ``spare`` are hypotheses that serve only to show that a term is defined.
    """

    def __init__(self, atoms: Atoms, context: Context) -> None:
        super().__init__(atoms)
        self.context, self.notation = context, atoms.notation
        self.premises: dict[tuple[str, str], str] = {}
        self.givens: list[Given] = []
        self.spare: list[Given] = []
        self.conditions: dict[Condition, str] = {}
        # Reading a relation may ask what they imply, so only those that were read before count.
        self._gaps: dict[Given, Known] = {}
        self._in_hand: set[Condition] = set()
        self._met: dict[tuple[Term, Kind], str] = {}

    @abstractmethod
    def value(self, term: Term) -> Value:
        """The term's normal form. Raises if the term may be undefined."""

    def gap(self, relation: Relation) -> Value:
        small, big = map(self.value, relation.sides)
        return self.minus(big, small)

    def claim(self, relation: Relation) -> str:
        """The relation as it is stated in a ``Given``."""
        small, big = (self.notation(side, ATOM) for side in relation.sides)
        return holds(Kind.of_gap(relation), f"({big} - {small})")

    def read(self, given: Given) -> Known:
        demand(HAS_NEXT in self.binders or not given.relation.neighbours)
        return Known(self.gap(given.relation), Kind.of_gap(given.relation), given.proof)

    def with_next(self) -> Self:
        """A scope in which the entry in hand is not the last."""
        return self.assuming("(1 + i < n)%nat", varies=True, name=HAS_NEXT)[0]

    def study(self) -> None:
        """A sign learned late simplifies what was read early, so read until nothing is new."""
        for name in (name for role, name in self.premises if role == "domain"):
            self.value(self.context.statement.term_of(name))
        lessons = -1
        while lessons < self.lessons:
            lessons = self.lessons
            self.forget()
            for given in self.givens:
                with suppress(Uncovered, TooLargeError):
                    self._learn_from(given)
            if lessons == self.lessons and self.conditions:
                for given in [*self.givens, *self.spare]:
                    with suppress(Uncovered, TooLargeError):
                        self._gaps[given] = self.read(given)
                self._learn_conditions()

    def _learn_from(self, given: Given) -> None:
        """The gap has a sign, and so has the larger side if the smaller is not negative."""
        gap, (small, big) = self.read(given), map(self.value, given.relation.sides)
        orders = [(small, big, gap)] if gap.kind is not Kind.Apart else []
        if gap.kind is Kind.Null:
            orders.append((big, small, self.turned(gap)))
        else:
            self.learn(gap)
            if self.in_subproof and (divisor := self.divisor(gap.value)):
                self.learn(self.product_of(gap, divisor))
        for lower, upper, room in orders:
            if (known := self.best(lower)) and not self.plainly(upper, known.kind.plus(room.kind)):
                self.learn(self.moved(upper, self.sum_of([room, known])))

    def _learn_conditions(self, *, signs: bool = True) -> None:
        """Takes in each condition whose guards are known not to be 0.

        Reading one may open a scope that looks at the conditions again, and skips those in hand.
        """
        in_hand = self.everywhere._in_hand
        pending = {x: proof for x, proof in self.conditions.items() if x not in in_hand}
        in_hand.update(pending)
        try:
            for condition, proof in pending.items():
                if self._take_in(condition, proof, signs=signs):
                    del self.conditions[condition]
                in_hand.remove(condition)
        finally:
            in_hand.difference_update(pending)

    def _take_in(self, condition: Condition, proof: str, *, signs: bool) -> bool:
        """Learns from the condition. False if it must be read again once more is known."""
        try:
            guards = [self.require(guard, Kind.Apart).proof for guard in condition.guards]
            value = self.value(condition.term)
        except (Uncovered, TooLargeError):
            return False
        if self.signed(value, condition.kind):
            return True
        implied = self._implied(value, condition.kind)
        proof = implied.proof if implied else call(proof, *guards)
        known = Known(value, condition.kind, self.fact(holds(condition.kind, value.text), proof))
        self._met[condition.term, condition.kind] = known.proof
        if signs:
            self.learn(known)
        elif condition.kind.implies(Kind.Apart):
            self.learn_nonzero(known)
        # With new signs its atoms may be others.
        return not signs

    def _implied(self, value: Value, kind: Kind) -> Known | None:
        """A condition that follows from one hypothesis need not be a premise of the theorem."""
        wanted = Kind.Weak if kind is Kind.Weak else Kind.Strict
        for gap in self._gaps.values():
            with suppress(Uncovered, TooLargeError):
                if known := self.restated(value, wanted, gap):
                    return known.weakened(kind)
        return None

    def where_apart(self, value: Value, *, varies: bool) -> tuple[Self, str]:
        inner, name = super().where_apart(value, varies=varies)
        inner.conditions = {x: proof for x, proof in self.conditions.items() if x.guards}
        # A sign that holds only here would give normal forms that hold only here.
        inner._learn_conditions(signs=False)
        return inner, name

    def require(self, term: Term, kind: Kind) -> Known:
        """That the term has this kind of sign. Raises unless that is evident or assumed."""
        value = self.value(term)
        if known := self.signed(value, kind):
            return known
        for met in (x for x in Kind if x.implies(kind) and (term, x) in self._met):
            return Known(value, met, self._met[term, met]).weakened(kind)
        if kind is not Kind.Apart and (known := self.evident(value, kind)):
            return known
        raise Uncovered(f"it can't show that {quoted(term)} is {_WORDS[kind]}")
