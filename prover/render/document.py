"""A small document model, so that each thing is worded once for every output format."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from prover.kernel.statement import Relation, Statement
from prover.kernel.terms import Term


@dataclass(frozen=True)
class Vector:
    """A name set equal to a list of values."""

    name: str
    values: Sequence[Term]


@dataclass(frozen=True)
class Approximately:
    """A decimal such as 1.518e-4."""

    digits: str


@dataclass(frozen=True)
class Whole:
    """An expression whose sequences are meant as wholes, so they carry no index."""

    expr: Term


Inline = str | Term | Relation | Vector | Approximately | Whole


@dataclass(frozen=True)
class Paragraph:
    """Prose and formulas, after a ``lead`` in bold such as "Proof."."""

    parts: Sequence[Inline]
    lead: str = ""


@dataclass(frozen=True)
class Line:
    """One relation of a display, with its right side and the reason for it."""

    op: str
    expr: Term
    note: str = ""
    aside: str = ""

    @property
    def full_note(self) -> str:
        """The note with its aside, for where there is room."""
        return f"{self.note} ({self.aside})" if self.aside else self.note


@dataclass(frozen=True)
class Display:
    """``first`` and what it is compared with, one relation a line."""

    first: Term
    lines: Sequence[Line]

    @classmethod
    def of(cls, *links: Relation, note: str = "") -> "Display":
        return cls(links[0].left, [Line(link.op, link.right, note) for link in links])


@dataclass(frozen=True)
class Table:
    header: Sequence[Inline]
    rows: Sequence[Sequence[Inline]]


@dataclass(frozen=True)
class Heading:
    text: str


Block = Paragraph | Display | Table | Heading


@dataclass(frozen=True)
class Document:
    """``notation`` says which names are sequences, and how sums are indexed."""

    notation: Statement
    blocks: Sequence[Block]


def listed(items: Iterable[Inline | list[Inline]], last: str = " and ") -> list[Inline]:
    """The items as "a, b and c", with ``last`` before the last. An item may have several parts."""
    groups = [item if isinstance(item, list) else [item] for item in items]
    parts: list[Inline] = []
    for position, group in enumerate(groups):
        if position:
            parts.append(last if position == len(groups) - 1 else ", ")
        parts += group
    return parts
