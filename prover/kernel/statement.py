"""Relations between terms, and the statements that are made of them."""

from collections.abc import Callable, Collection, Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import Literal

from prover import limits
from prover.errors import TooLargeError
from prover.kernel.definitions import OF_RANDOM_VARIABLES, meaning_of
from prover.kernel.neighbours import is_wrap
from prover.kernel.terms import (
    ALL,
    Add,
    Defined,
    Entry,
    Index,
    Inv,
    Mul,
    Neg,
    Number,
    Pow,
    Reduce,
    Term,
    Var,
    is_logarithmic,
)

Domain = Literal["positive", "nonnegative", "real"]
DOMAIN_SIGNS: dict[Domain, tuple[int, ...]] = {
    "positive": (1,),
    "nonnegative": (0, 1),
    "real": (-1, 0, 1),
}


def is_rational_in(term: Term, names: Collection[str]) -> bool:
    """Whether it is a quotient of polynomials in these scalars."""
    if isinstance(term, Pow):
        times = term.exponent.operand if isinstance(term.exponent, Neg) else term.exponent
        whole = isinstance(times, Number) and times.value in range(limits.EXPONENT_DEGREE + 1)
        return whole and is_rational_in(term.base, names)
    if isinstance(term, Number | Add | Neg | Mul | Inv):
        return all(is_rational_in(arg, names) for arg in term.args)
    return isinstance(term, Var) and term.name in names


def exponents_in(term: Term, *, everywhere: bool = False) -> Iterator[Term]:
    """The exponents in it, those in the meaning of a norm or the like included.

    With ``everywhere``, only those that are defined wherever the term is.
    """
    pending = [term]
    while pending:
        node = pending.pop()
        if isinstance(node, Pow):
            yield node.exponent
        if isinstance(node, Defined) and node.parameters:
            blank = Defined(node.kind, (Entry(""),) * len(node.vectors), node.parameters)
            yield from exponents_in(meaning_of(blank))
        may_skip = is_logarithmic(node) or (isinstance(node, Reduce) and node.range != ALL)
        if everywhere and isinstance(node, Defined) and node.kind == "kl":
            # Its second distribution stands only under the logarithm.
            pending.append(node.body)
        elif not (everywhere and may_skip):
            pending += reversed(node.args)


@dataclass(frozen=True)
class Relation:
    """``left op right``, where op is one of <= < >= > == != <~ >~."""

    left: Term
    op: str
    right: Term

    @property
    def strict(self) -> bool:
        return self.op in ("<", ">")

    @property
    def up_to_constant(self) -> bool:
        return self.op in ("<~", ">~")

    @property
    def sides(self) -> tuple[Term, Term]:
        """The smaller side, then the larger."""
        return (self.right, self.left) if self.op[0] == ">" else (self.left, self.right)

    @property
    def is_entrywise(self) -> bool:
        """With a free index it speaks of each i from 1 to n at which its ``neighbours`` exist."""
        return bool(self.left.free or self.right.free)

    @property
    def neighbours(self) -> list[Entry]:
        """The entries such as x[i + 1] that stand outside every aggregate, and may not exist."""
        pending, found = [self.left, self.right], []
        while pending:
            node = pending.pop()
            if isinstance(node, Entry) and node.args and node.free:
                found += [] if is_wrap(node.index) else [node]
            elif node.free and not node.bound:
                pending += node.args
        return found

    def changed(self, change: Callable[[Term], Term]) -> "Relation":
        """The same relation, between what ``change`` makes of the sides."""
        return Relation(change(self.left), self.op, change(self.right))

    def walk(self) -> Iterator[Term]:
        yield from self.left.walk()
        yield from self.right.walk()

    def names(self) -> list[str]:
        return list(dict.fromkeys(self.left.names() + self.right.names()))

    def is_rational_in(self, names: Collection[str]) -> bool:
        return is_rational_in(self.left, names) and is_rational_in(self.right, names)


@dataclass(frozen=True)
class Shape:
    """All that is known of a declared function: how it bends, and where it is defined."""

    curvature: Literal["convex", "concave"]
    domain: Domain = "real"


def _names_behind(term: Term, definitions: Mapping[str, Term]) -> set[str]:
    """Its names and, in turn, those in their definitions."""
    pending, seen = term.names(), set()
    while pending:
        if (name := pending.pop()) not in seen and name in definitions:
            pending += definitions[name].names()
        seen.add(name)
    return seen


def check_counts(links: int = 0, hypotheses: int = 0, names: int = 0) -> None:
    for count, limit, what in (
        (links, limits.LINKS, "links in its chain"),
        (hypotheses, limits.HYPOTHESES, "hypotheses"),
        (names, limits.NAMES, "names"),
    ):
        if count > limit:
            raise TooLargeError(f"the statement has more than {limit:,} {what}")


@dataclass(frozen=True)
class Statement:
    """Every link of ``claim`` holds wherever the hypotheses do and all of it is defined.

    The sequences share one length, at least 1, named ``length``. With ``E`` they are random
    variables on any one probability space. The names in ``whole`` take whole values only. Those
    in ``subsets`` are sequences of 0s and 1s, which mark the members of a set.
    ``index`` and ``index_set`` are notation only: the i and the S of a sum over i in S.
    """

    claim: tuple[Relation, ...]
    hypotheses: tuple[Relation, ...]
    sequences: Mapping[str, Domain]
    scalars: Mapping[str, Domain]
    length: str = "n"
    index: str = "i"
    index_set: str = ""
    whole: frozenset[str] = frozenset()
    subsets: frozenset[str] = frozenset()
    functions: Mapping[str, Shape] = field(default_factory=dict)

    def __post_init__(self) -> None:
        check_counts(len(self.claim), len(self.hypotheses), len(self.sequences) + len(self.scalars))

    def walk(self) -> Iterator[Term]:
        for relation in self.claim + self.hypotheses:
            yield from relation.walk()

    @cached_property
    def parts(self) -> list[Term]:
        """Every term in it, once."""
        return list(dict.fromkeys(self.walk()))

    @cached_property
    def exponents(self) -> list[Term]:
        """The exponents with a name in them that are quotients of polynomials in the scalars."""
        if not self.scalars:
            return []
        sides = (x for relation in self.claim + self.hypotheses for x in relation.sides)
        written = dict.fromkeys(x for side in sides for x in exponents_in(side))
        return [x for x in written if is_rational_in(x, self.scalars) and x.names()]

    @cached_property
    def parameters(self) -> tuple[str, ...]:
        """The scalars in ``exponents``, and those that hypotheses on scalars alone tie to them."""
        found = {name for exponent in self.exponents for name in exponent.names()}
        ties = [set(h.names()) for h in self.hypotheses if found and h.is_rational_in(self.scalars)]
        while more := [names for names in ties if names & found and names - found]:
            found.update(*more)
        return tuple(name for name in self.scalars if name in found)

    def term_of(self, name: str) -> Var | Entry:
        """A scalar, or a sequence at the entry in hand."""
        return Entry(name) if name in self.sequences else Var(name)

    def definitions_in(self, hypotheses: Iterable[Relation]) -> dict[str, Term]:
        """``name == term`` lets the term stand for a real name, unless that leads in a circle."""
        found: dict[str, Term] = {}
        for equation in (h for h in hypotheses if h.op == "=="):
            for named, meaning in (equation.sides, equation.sides[::-1]):
                if isinstance(named, Var) and not meaning.free:
                    domain = self.scalars.get(named.name)
                elif isinstance(named, Entry) and named.index == Index():
                    domain = self.sequences.get(named.name)
                else:
                    continue
                if domain == "real" and named.name not in {*found, *_names_behind(meaning, found)}:
                    found[named.name] = meaning
                    break
        return found

    def bounds_parameters(self, hypothesis: Relation) -> bool:
        return hypothesis.is_rational_in(self.parameters)

    @cached_property
    def uses_length(self) -> bool:
        return Var(self.length) in self.parts

    @cached_property
    def has_expectation(self) -> bool:
        kinds = {x.kind for x in self.parts if isinstance(x, Reduce | Defined)}
        return not kinds.isdisjoint({"E", *OF_RANDOM_VARIABLES})

    @cached_property
    def is_positional(self) -> bool:
        """Whether the order of the entries can matter, so that equal entries are not alike."""
        return any(
            isinstance(x, Index)
            or (isinstance(x, Entry) and x.args)
            or (isinstance(x, Reduce) and x.range.ends)
            for x in self.parts
        )
