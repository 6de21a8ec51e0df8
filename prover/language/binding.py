"""From a term in letters, as the grammars give it, to one in which each name has its role.

In letters, every bare name is a ``Var``, be it a scalar, a sequence, an index or a constant. An
aggregate binds its ``letter``, or else the statement's own index.
"""

from collections.abc import Collection
from dataclasses import dataclass

from prover.errors import InputError
from prover.kernel.statement import Relation, Statement
from prover.kernel.terms import Apply, Defined, Entry, Index, Pow, Reduce, Term, Var, with_args
from prover.language import build


@dataclass(frozen=True)
class Roles:
    """The names of a statement. Unless they are among them, ``e`` and ``pi`` are the constants."""

    sequences: Collection[str] = ()
    scalars: Collection[str] = ()
    index: str = "i"

    @classmethod
    def of(cls, statement: Statement) -> "Roles":
        return cls(statement.sequences, {*statement.scalars, statement.length}, statement.index)

    def bind(self, term: Term) -> Term:
        """The term in letters as a term of the kernel, outside every aggregate."""
        return self._bound(term, (self.index,))

    def bind_relation(self, relation: Relation) -> Relation:
        return build.on_sides(relation, self.bind)

    def _bound(self, term: Term, letters: tuple[str, ...]) -> Term:
        """``bind``, where ``letters`` are those of the indices in scope, the innermost first."""
        if isinstance(term, Var):
            return self._name(term, letters)
        if isinstance(term, Entry):
            if term.name not in self.sequences or term.name in letters:
                raise InputError(f"{term.name} has an index, but is not a sequence", term.place)
            return Entry(term.name, self._bound(term.index, letters), place=term.place)
        if isinstance(term, Pow) and term.base == Var("e") and self._is_free("e", letters):
            return Apply("exp", (self._bound(term.exponent, letters),), place=term.place)
        inner = (term.letter if isinstance(term, Reduce) and term.letter else self.index, *letters)
        args = [
            self._bound(x, inner if k < term.bound else letters) for k, x in enumerate(term.args)
        ]
        if isinstance(term, Defined) and any(x.free - {0} for x in args[: term.bound]):
            raise InputError("expected no outer index in here; write it out as a sum", term.place)
        return with_args(term, args)

    def _name(self, term: Var, letters: tuple[str, ...]) -> Term:
        """A bare name as an index, an entry, a constant or a scalar."""
        if term.name in letters:
            return Index(letters.index(term.name), place=term.place)
        if term.name in self.sequences:
            return Entry(term.name, place=term.place)
        if term.name == "pi" and self._is_free("pi", letters):
            return Apply("pi", place=term.place)
        if term.name == "e" and self._is_free("e", letters):
            return Apply("exp", (build.number(1),), place=term.place)
        return term

    def _is_free(self, name: str, letters: tuple[str, ...]) -> bool:
        """Whether the statement has no other use for this name."""
        return not (name in self.sequences or name in self.scalars or name in letters)
