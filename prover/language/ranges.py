"""The one range that all sums of a statement run over, and the letter for its length."""

from collections.abc import Collection
from dataclasses import dataclass, field

from prover import limits
from prover.errors import InputError, Place, TooLargeError
from prover.kernel.syntax import Expr, Relation
from prover.language import build, vocabulary

# Stand-ins until the letters are settled. No user can write them.
LENGTH, INDEX = "#length", "#index"


@dataclass(frozen=True)
class Range:
    """A named set, or the whole numbers from ``start`` to ``letter + offset``."""

    letter: str = ""
    offset: int = 0
    start: int = 1
    set_name: str = ""
    place: Place | None = field(default=None, compare=False)

    @property
    def surplus(self) -> int:
        """How many more entries there are than the letter says."""
        return self.offset - self.start + 1

    def __str__(self) -> str:
        end = f"{self.letter}{self.offset:+}" if self.offset else self.letter
        return self.set_name or f"{self.start}..{end if self.letter else self.offset}"


def interval(start: Expr, end: Expr) -> Range:
    """The range between two limits, such as 0 and n - 1."""
    place = end.place or start.place
    if any(node.op == "infinity" for limit in (start, end) for node in limit.walk()):
        advice = "write a finite range (a true <= passes to the limit)"
        raise vocabulary.outside("infinite series", place, advice)
    if INDEX in start.names() + end.names():
        raise vocabulary.outside("nested sums", place)
    first, terms = build.literal(start), end.args if end.op == "add" else (end,)
    letters = [term.name for term in terms if term.op == "name"]
    offsets = [value for term in terms if (value := build.literal(term)) is not None]
    if (
        first is None
        or any(value.denominator != 1 for value in [first, *offsets])
        or len(letters) > 1
        or len(letters) + len(offsets) != len(terms)
    ):
        raise InputError("expected a range from a whole number to n, n - 1 or the like", place)
    if any(abs(value) >= 10**limits.RANGE_DIGITS for value in [first, *offsets]):
        raise TooLargeError(f"a limit of a sum has more than {limits.RANGE_DIGITS} digits", place)
    found = Range("".join(letters), int(sum(offsets)), int(first), place=place)
    if not letters and found.surplus < 1:
        raise InputError("expected a range with at least one entry", place)
    return found


@dataclass(frozen=True)
class Layout:
    """The letter for the length, and what ties it to the range as written."""

    length: str
    start: int = 1
    index_set: str = ""
    ties: tuple[Relation, ...] = ()


@dataclass
class Ranges:
    """What a statement says about ranges, gathered while it is read."""

    of_sums: list[Range] = field(default_factory=list)
    dimensions: list[Range] = field(default_factory=list)
    whole_vectors: list[Expr] = field(default_factory=list)
    # Where the sums, maxima and minima stand that name their set.
    on_set: set[Place | None] = field(default_factory=set)
    length_letter: str = ""

    def settle(self, names: Collection[str]) -> Layout:
        """``names`` are all that the statement uses."""
        named = self.of_sums + self.dimensions
        if not named:
            return Layout(self.length_letter or "n")
        first = named[0]
        for other in named[1:]:
            same_size = (other.letter, other.surplus) == (first.letter, first.surplus)
            if other != first and not (same_size and any(other is d for d in self.dimensions)):
                raise _two_ranges(str(first), str(other), other.place)
        is_part = first.set_name or first.start > 1 or (first.letter and first.surplus < 0)
        if self.whole_vectors and is_part:
            raise _two_ranges(str(first), "the whole vector", self.whole_vectors[0].place)
        if first.set_name:
            if "n" in names and not self.length_letter and LENGTH not in names:
                size = f"|{first.set_name}|"
                message = f"n may or may not be {size}: write {size}, or assume n = {size}"
                raise InputError(message, first.place)
            return Layout(self.length_letter or vocabulary.fresh("nN", names), 1, first.set_name)
        if first.letter and not first.surplus:
            return Layout(first.letter, first.start)
        length = vocabulary.fresh("nNL", {*names, first.letter})
        if first.letter:
            shorter = build.add([build.name(length), build.number(-first.surplus)])
            tie = Relation(build.name(first.letter), "==", shorter)
        else:
            tie = Relation(build.name(length), "==", build.number(first.surplus))
        return Layout(length, first.start, ties=(tie,))


def _two_ranges(first: str, second: str, place: Place | None) -> InputError:
    return vocabulary.outside(f"sums over different ranges ({first} and {second})", place)
