"""The positions that the sequences of a statement share, and the letter for how many there are."""

from dataclasses import dataclass, field

from prover.errors import Place
from prover.kernel.statement import Relation
from prover.kernel.terms import Entry, Term
from prover.language import vocabulary
from prover.language.affine import Affine, affine
from prover.language.letters import FIRST, LAST, Binder
from prover.language.printing import show


@dataclass(frozen=True)
class Interval:
    """The whole numbers from ``first`` to ``last``, in the author's own numbering."""

    first: int
    last: Affine
    place: Place | None = field(default=None, compare=False)

    @property
    def size(self) -> Affine:
        return self.last - (self.first - 1)

    def __str__(self) -> str:
        return f"{self.first}..{show(self.last.term())}"


@dataclass
class Layout:
    """``whole`` has all positions, and ``written`` those that a sum without limits runs over.

    ``summed`` holds the ranges of the sums alone. ``letter`` is the one in their ends, if there is
    one, and ``ties`` relate it to the ``length``. ``index`` is that of a sum that names none.
    """

    whole: Interval
    written: Interval
    summed: Interval
    letter: str
    index: str
    length: str = ""
    ties: list[Relation] = field(default_factory=list)
    is_numbered: bool = False
    # The other letters in limits and subscripts.
    cuts: set[str] = field(default_factory=set)
    # The sequences that have entries outside ``summed``.
    longer: set[str] = field(default_factory=set)
    # Those of the longer ones for which an index gets there, and not only a single subscript.
    runs_longer: set[str] = field(default_factory=set)
    cyclic: set[str] = field(default_factory=set)

    _beyond: dict[object, list[Affine]] = field(default_factory=dict)

    @property
    def shift(self) -> int:
        """How much greater a position is in the author's numbering than when counted from 1."""
        return self.whole.first - 1

    def is_cyclic(self, name: str) -> bool:
        return not self.cyclic.isdisjoint((name, vocabulary.EVERY_SEQUENCE))

    def reach(self, index: Term, around: tuple[Binder, ...], upward: bool) -> Affine | None:
        """The greatest value of a subscript if ``upward``, or else its least. None if unknown."""
        form = self.form(index)
        for letter, span in reversed(around):
            if form and form.slope(letter):
                first, last = span.ends or (FIRST, LAST)
                end = self.form(last if (form.slope(letter) > 0) == upward else first)
                form = end and form.put(letter, end)
        return form if form and set(form.letters) <= {self.letter} else None

    def form(self, position: Term) -> Affine | None:
        """A subscript or a limit as an affine form, with FIRST and LAST filled in, or else None."""
        form, first = affine(position), Affine(self.written.first)
        return form and form.put(FIRST.name, first).put(LAST.name, self.written.last)

    def beyond(self, entry: Entry, around: tuple[Binder, ...], within: Interval) -> list[Affine]:
        """Those of an entry's least and greatest position that lie outside the interval."""
        key = entry.index, tuple((x, span.ends) for x, span in around), within, self.written
        if key not in self._beyond:
            self._beyond[key] = self._outside(entry.index, around, within)
        return self._beyond[key]

    def _outside(self, index: Term, around: tuple[Binder, ...], within: Interval) -> list[Affine]:
        low, high = (self.reach(index, around, upward) for upward in (False, True))
        found = [low] if low and order(low) < order(Affine(within.first)) else []
        return found + ([high] if high and order(high) > order(within.last) else [])


def order(form: Affine) -> tuple[int, int]:
    """A key by which forms in one letter compare as they do for its large values."""
    return sum(slope for _, slope in form.slopes), form.constant
