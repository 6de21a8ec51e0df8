"""What the replay passes around: numbers and their signs, each with a Coq proof."""

from dataclasses import dataclass
from enum import Enum
from typing import NamedTuple, TypeVar

from prover.kernel.algebra import Poly
from prover.kernel.atoms import Atom
from prover.kernel.statement import Relation
from prover.render.coq.refusals import UNMATCHED, Uncovered, demand
from prover.render.coq.script import call

_Found = TypeVar("_Found")


class Kind(Enum):
    """The signs that a number may have, from the narrowest kind to the widest."""

    Null = frozenset([0])
    Strict = frozenset([1])
    Weak = frozenset([0, 1])
    Apart = frozenset([-1, 1])
    Any = frozenset([-1, 0, 1])

    def __str__(self) -> str:
        return self.name

    def implies(self, other: "Kind") -> bool:
        return self.value <= other.value

    def plus(self, other: "Kind") -> "Kind":
        if Kind.Null in (self, other):
            return self if other is Kind.Null else other
        if -1 in self.value | other.value:
            return Kind.Any
        return Kind.Weak if self is other is Kind.Weak else Kind.Strict

    def times(self, other: "Kind") -> "Kind":
        signs = {a * b for a in self.value for b in other.value}
        return next(kind for kind in Kind if signs <= kind.value)

    @staticmethod
    def of_gap(relation: Relation) -> "Kind":
        """That of its larger side less its smaller."""
        kinds = {"==": Kind.Null, "!=": Kind.Apart}
        return kinds.get(relation.op, Kind.Strict if relation.strict else Kind.Weak)


@dataclass(frozen=True)
class Value:
    """``proof`` shows that the number ``text`` is the normal form ``poly``.

    Unless ``cancelled`` is None, Coq has yet to collect terms, and to drop those atoms' powers 0.
    """

    text: str
    poly: Poly
    proof: str
    cancelled: frozenset[Atom] | None = None


@dataclass(frozen=True)
class Known:
    """``proof`` shows that the value's text has a sign of this kind."""

    value: Value
    kind: Kind
    proof: str

    def weakened(self, kind: Kind) -> "Known":
        demand(self.kind.implies(kind))
        if kind is self.kind:
            return self
        return Known(self.value, kind, weakened(self.proof, kind))


class AtomSign(NamedTuple):
    """``proof`` shows that a quantity is not negative (1), not positive (-1), or 0 (0)."""

    direction: int
    proof: str


def weakened(proof: str, kind: Kind) -> str:
    """The proof of a sign, as one of a kind that it implies."""
    return call("weaken", kind, proof, "eq_refl")


def holds(kind: Kind, text: str) -> str:
    return f"holds {kind} {text}"


def sure(found: _Found | None) -> _Found:
    """Refuses if nothing was found."""
    if found is None:
        raise Uncovered(UNMATCHED)
    return found
