"""Terms in letters, as the grammars give them: which letters are bound, and which are free."""

import operator
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import cached_property

from prover.kernel.statement import Relation
from prover.kernel.terms import ALL, Defined, Entry, Pow, Range, Reduce, Term, Var, with_args
from prover.language import build

# Stand-ins, which no user can write: the number of entries, and the first and the last position.
LENGTH, FIRST, LAST = Var("#length"), Var("#first"), Var("#last")
INFINITY, DOTS = Var("#infinity"), Var("#dots")
# The letter of an index that the author did not name.
UNNAMED = "#"
# The index of a factorial or a binomial coefficient, whose range says nothing of the length.
COUNTER = "#counter"

Binder = tuple[str, Range]


@dataclass(frozen=True)
class Clause:
    """A relation that is said to hold for each value of the indices in ``over``."""

    relation: Relation
    over: tuple[Binder, ...] = ()

    @property
    def terms(self) -> tuple[Term, ...]:
        """Its two sides, and the limits and conditions of its indices."""
        limits = (x for _, span in self.over for x in (*(span.ends or ()), span.condition) if x)
        return self.relation.left, self.relation.right, *limits

    @cached_property
    def _parts(self) -> list[Term]:
        return [node for term in self.terms for node in term.walk()]

    @cached_property
    def _scoped(self) -> dict[str, list[tuple[Term, tuple[Binder, ...]]]]:
        return {}

    def walk(self) -> list[Term]:
        return self._parts

    def scoped(self, own: str = "") -> list[tuple[Term, tuple[Binder, ...]]]:
        """Each of its parts with the indices around it, as the function ``scoped`` gives them."""
        if own not in self._scoped:
            self._scoped[own] = [x for term in self.terms for x in scoped(term, self.over, own)]
        return self._scoped[own]

    def changed(self, change: Callable[[Term], Term]) -> "Clause":
        """The clause with ``change`` applied to each of its ``terms``, or itself if all stay."""
        over = tuple((letter, changed_range(span, change)) for letter, span in self.over)
        new = Clause(build.on_sides(self.relation, change), over)
        return self if all(map(operator.is_, new.terms, self.terms)) else new

    def rewritten(self, change: Callable[[Term], Term | None]) -> "Clause":
        """The clause with ``build.rewrite`` applied to each of its ``terms``."""
        return self.changed(lambda term: build.rewrite(term, change))


def changed_range(span: Range, change: Callable[[Term], Term]) -> Range:
    ends = span.ends and (change(span.ends[0]), change(span.ends[1]))
    return Range(ends, span.condition and change(span.condition))


def scoped(
    term: Term, around: tuple[Binder, ...] = (), own: str = ""
) -> Iterator[tuple[Term, tuple[Binder, ...]]]:
    """Each part in the order of the text, with the aggregates around it, the innermost last.

    An aggregate without a letter binds ``own``, the index of the whole statement.
    """
    pending = [(term, around)]
    while pending:
        node, around = pending.pop()
        yield node, around
        inner = (*around, binder_of(node, own)) if node.bound else around
        for position in range(len(node.args) - 1, -1, -1):
            pending.append((node.args[position], inner if position < node.bound else around))


def binder_of(aggregate: Term, own: str) -> Binder:
    """The letter that an aggregate binds, which is ``own`` if it names none, and its range."""
    if isinstance(aggregate, Reduce):
        return aggregate.letter or own, aggregate.range
    return own, ALL


def is_bound(name: str, around: tuple[Binder, ...]) -> bool:
    return any(letter == name for letter, _ in around)


def free_letters(term: Term) -> set[str]:
    """The bare names that no aggregate in the term binds."""
    return {
        node.name
        for node, around in scoped(term)
        if isinstance(node, Var) and not is_bound(node.name, around)
    }


def free_in(clause: Clause) -> set[str]:
    """The bare names that neither an aggregate nor the clause's own indices bind."""
    names = {x for term in clause.terms for x in free_letters(term)}
    return names - {letter for letter, _ in clause.over}


def put(term: Term, values: dict[str, Term]) -> Term:
    """The term with ``values`` for free letters. The caller makes sure that none is captured."""
    if isinstance(term, Var):
        return values.get(term.name, term)
    inner = values
    if isinstance(term, Reduce) and term.letter in values:
        inner = {name: value for name, value in values.items() if name != term.letter}
    args = [put(x, inner if k < term.bound else values) for k, x in enumerate(term.args)]
    return with_args(term, args)


def relettered(term: Term, suffix: str) -> Term:
    """The term with a suffix on each bound letter, so that nothing put into it is captured."""
    term = with_args(term, [relettered(x, suffix) for x in term.args])
    if not isinstance(term, Reduce) or not term.letter:
        return term
    values: dict[str, Term] = {term.letter: Var(term.letter + suffix)}
    args = [put(x, values) if k < term.bound else x for k, x in enumerate(term.args)]
    renamed = with_args(term, args)
    assert isinstance(renamed, Reduce)
    return replace(renamed, letter=term.letter + suffix)


def nested(aggregate: Reduce, over: tuple[Binder, ...]) -> Term:
    """One aggregate of this kind for each index, the first outermost, around the same body."""
    term = aggregate.body
    for letter, span in reversed(over):
        term = Reduce(aggregate.kind, term, span, letter, place=aggregate.place)
    return term


def has_entries(term: Term) -> bool:
    return any(isinstance(node, Entry) for node in term.walk())


def has_aggregate(term: Term) -> bool:
    return any(isinstance(node, Reduce | Defined) for node in term.walk())


def is_aggregate(term: Term) -> bool:
    """Whether it is a sum, a norm or the like, or a power of one."""
    return isinstance(term.base if isinstance(term, Pow) else term, Reduce | Defined)


def numbers_in(clause: Clause, own: str = "") -> set[str]:
    """The free letters that stand outside every subscript."""
    nodes = list(clause.scoped(own))
    below = {id(x) for node, _ in nodes if isinstance(node, Entry) for x in node.index.walk()}
    return {
        node.name
        for node, around in nodes
        if isinstance(node, Var) and id(node) not in below
        if not is_bound(node.name, around)
    }
