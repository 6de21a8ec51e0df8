"""The entries other than the one in hand, and terms moved to them.

A proof may use three names of Coq's: ``Hn`` that 0 < n, ``Hi`` that i < n, and, in a scope that
has a next entry, ``Hs`` that 1 + i < n.
"""

from dataclasses import dataclass, replace
from typing import Self

from prover.kernel.neighbours import is_wrap
from prover.kernel.partial_sums import BEFORE
from prover.kernel.statement import Relation
from prover.kernel.terms import (
    FIRST,
    NEXT,
    PREVIOUS,
    Add,
    Apply,
    Entry,
    Index,
    Mul,
    Neg,
    Number,
    Pow,
    Reduce,
    Term,
    at_index,
    replaced,
    shifted,
)
from prover.language import build
from prover.render.coq.refusals import Uncovered, demand, quoted
from prover.render.coq.spellings import sealed

HAS_NEXT = "Hs"
# Coq's indices are numbers in unary.
_LARGEST_OFFSET = 100


@dataclass(frozen=True)
class Place:
    """So many entries after the ``origin``, which is an index, 1 or the length.

    If it ``wraps``, the first entry comes after the last.
    """

    origin: Term
    offset: int = 0
    wraps: bool = False

    @classmethod
    def of(cls, index: Term, length: Term) -> Self:
        """Refuses any other index, and a neighbour that is not next to the entry in hand."""
        wraps = is_wrap(index) and index.args[1] == length
        letters, offset = _split(index.args[0] if wraps else index)
        origin, *others = letters or [FIRST]
        offset -= 0 if letters else 1
        is_origin = origin in (FIRST, length) or isinstance(origin, Index)
        is_neighbour = origin == Index() and abs(offset) == 1
        is_near = abs(offset) <= _LARGEST_OFFSET if wraps else is_neighbour or not offset
        if others or not (is_origin and is_near):
            raise Uncovered(f"it has no notation for the index {quoted(index)}")
        return cls(origin, offset, wraps and offset != 0)

    def index(self, length: Term) -> Term:
        """The same for all ways to write the place."""
        moved = Add((self.origin, build.number(self.offset))) if self.offset else self.origin
        return Apply("wrap", (moved, length)) if self.wraps else moved

    def steps(self, length: str) -> str:
        """The offset as a natural number. On the circle, one step back is n - 1 steps on."""
        if self.offset >= 0:
            return str(self.offset)
        return f"pred {length}" if self.offset == -1 else f"{-self.offset} * pred {length}"

    def text(self, origin: str, length: str) -> str:
        """From that of its origin. With the offset first, Coq sees 1 + i to be S i."""
        if self.wraps:
            return f"({self.steps(length)} + {origin}) mod {length}"
        return {0: origin, 1: f"1 + {origin}", -1: f"pred {origin}"}[self.offset]

    @property
    def within(self) -> str:
        """A proof that there is such an entry, if it is no neighbour."""
        if self.wraps:
            return "(wrap_entry _ Hn)"
        return {Index(): "Hi", FIRST: "Hn"}.get(self.origin, "(last_entry Hn)")


def _split(index: Term) -> tuple[list[Term], int]:
    """The summands that are not whole numbers, and the sum of those that are."""
    match index:
        case Number(value) if value.denominator == 1:
            return [], int(value)
        case Neg(Number(value)) if value.denominator == 1:
            return [], -int(value)
        case Add(terms):
            parts = list(map(_split, terms))
            return [x for letters, _ in parts for x in letters], sum(whole for _, whole in parts)
    return [index], 0


def direction_of(relation: Relation, length: Term) -> int:
    """1 if its neighbours come after the entry in hand, -1 if before, and 0 if it has none."""
    offsets = {Place.of(entry.index, length).offset for entry in relation.neighbours}
    demand(len(offsets) <= 1, "a relation speaks of the entries on both sides of one")
    return next(iter(offsets), 0)


def at_first(term: Term) -> Term:
    """The term at the first entry, written so that Coq sees it to be that."""

    def change(part: Term, under: int) -> Term | None:
        if isinstance(part, Pow) and part.exponent.free:
            return Pow(
                replaced(part.base, change, under), sealed(replaced(part.exponent, change, under))
            )
        return build.number(0) if part == shifted(PREVIOUS, under) else None

    return at_index(replaced(term, change), FIRST)


def at_next(term: Term, length: Term) -> Term:
    """The term at i + 1, written so that Coq sees it to be that."""

    def change(part: Term, under: int) -> Term | None:
        if not part.free:
            return part
        if part == PREVIOUS:
            return sealed(Index())
        if isinstance(part, Entry):
            place = Place.of(part.index, length)
            demand(place.offset > 0 or not place.wraps)
            return Entry(part.name, replace(place, offset=place.offset + 1).index(length))
        if isinstance(part, Reduce):
            demand(part.range.ends and part.body.free <= {0})
            last = part.body if part.range == BEFORE else at_next(part.body, length)
            return (Add if part.kind == "sum" else Mul)((part, sealed(last)))
        return NEXT if isinstance(part, Index) else None

    return replaced(term, change)
