"""What hypotheses define, such as ``F_k = \\sum_i m_i^k`` or ``f(x) == x*log(x)``."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import partial

from prover import clock, limits
from prover.errors import InputError, Place, TooLargeError
from prover.kernel.statement import Relation
from prover.kernel.terms import Apply, Call, Entry, Term, Var
from prover.language import build, letters, vocabulary
from prover.language.affine import affine
from prover.language.letters import Binder


@dataclass(frozen=True)
class _Definition:
    """``vectors`` says of each of the ``formals`` whether it stands for a whole sequence."""

    formals: tuple[str, ...]
    vectors: tuple[bool, ...]
    body: Term


class Definitions:
    """Keeps the definitions, and puts them in where they are used.

    The argument of a *family* may also be written as a subscript.
    """

    def __init__(self) -> None:
        self.families: set[str] = set()
        # The letters in the subscripts of a family that may be a sequence, as a_k = k^2 may.
        self.subscripts: set[str] = set()
        # What is asked of the formals, as in "for x >= 1", by the name and the number of formals.
        self.conditions: dict[tuple[str, int], list[Relation]] = {}
        self._known: dict[tuple[str, int], _Definition] = {}
        self._symbols_put_in = self._depth = self._uses = 0

    def __bool__(self) -> bool:
        return bool(self._known)

    def is_family(self, name: str) -> bool:
        return name in self.families

    def define(self, name: str, formals: Sequence[str], body: Term, place: Place | None) -> None:
        """Keeps ``name(formals) = body``, once for each number of arguments."""
        if (name, len(formals)) in self._known:
            raise InputError(f"{name} is defined twice", place)
        whole = {
            node.name
            for node, around in letters.scoped(body)
            if isinstance(node, Entry) or (isinstance(node, Var) and around and not around[-1][0])
        }
        vectors = tuple(formal in whole and name not in self.families for formal in formals)
        self._known[name, len(formals)] = _Definition(tuple(formals), vectors, body)

    def vector_arguments(self, name: str, count: int) -> tuple[bool, ...] | None:
        """For each argument, whether it is a sequence. None if no definition has so many."""
        definition = self._known.get((name, count))
        return definition.vectors if definition else None

    def expand(self, term: Term) -> Term:
        """The term with the body of each definition in place of its uses."""
        return build.rewrite(term, self._meaning) if self else term

    def required(
        self, term: Term, around: tuple[Binder, ...]
    ) -> Iterator[tuple[str, Relation, tuple[Binder, ...]]]:
        """The conditions of each use, also within bodies, with its name and the indices around."""
        for node, inner in letters.scoped(term, around):
            name, args = self._use(node)
            if definition := self._known.get((name, len(args))):
                values = dict(zip(definition.formals, map(self.expand, args), strict=True))
                put_in = partial(_with_arguments, values=values, place=node.place)
                for condition in self.conditions.get((name, len(args)), ()):
                    yield name, build.on_sides(condition.changed(self.expand), put_in), inner
                yield from self.required(put_in(letters.relettered(definition.body, "#")), inner)

    def _use(self, term: Term) -> tuple[str, tuple[Term, ...]]:
        """The name and the arguments if the term may use a definition, and else "" and none."""
        if isinstance(term, Apply) and term.function.startswith(vocabulary.OWN):
            return term.function.removeprefix(vocabulary.OWN), term.operands
        if isinstance(term, Call):
            return term.function, (term.operand,)
        if isinstance(term, Entry) and term.name in self.families:
            return term.name, (term.index,)
        if not isinstance(term, Var):
            return "", ()
        family, _, suffix = term.name.rpartition("_")
        if family in self.families and suffix.isdigit():
            return family, (build.number(int(suffix)),)
        if family in self.families and suffix[:1].isalpha():
            return family, (Var(suffix),)
        return "", ()

    def _meaning(self, use: Term) -> Term | None:
        """What a use of a definition stands for, fully expanded, or None if it is no such use."""
        name, args = self._use(use)
        if (definition := self._known.get((name, len(args)))) is None:
            return None
        clock.remaining()
        self._uses += 1
        if isinstance(use, Var | Entry) and not letters.has_aggregate(definition.body):
            self.subscripts.update(name for arg in args for name in arg.names())
        body = letters.relettered(definition.body, f"#{self._uses}")
        values = dict(zip(definition.formals, args, strict=True))
        meaning = _with_arguments(body, values, use.place)
        if any(arg == build.number(1) for arg in args):
            meaning = build.tidy(meaning)
        self._symbols_put_in += meaning.size
        self._depth += meaning.depth
        if self._symbols_put_in > limits.NODES:
            message = f"the named sums stand for over {limits.NODES:,} symbols"
            raise TooLargeError(message, use.place)
        if self._depth > limits.NESTING:
            message = f"a named sum is defined in terms of itself, or {limits.NESTING} deep"
            raise TooLargeError(message, use.place)
        expanded = self.expand(meaning)
        self._depth -= meaning.depth
        return expanded


def _with_arguments(body: Term, values: dict[str, Term], place: Place | None) -> Term:
    """A definition's body with the arguments in place of its formals."""
    innermost: dict[int, tuple[Binder, ...]] = {id(x): around for x, around in letters.scoped(body)}

    def change(node: Term) -> Term | None:
        if isinstance(node, Var):
            return values.get(node.name)
        if not isinstance(node, Entry):
            return None
        index = build.rewrite(node.index, change)
        index = form.term() if (form := affine(index)) else index
        argument = values.get(node.name, Var(node.name))
        if isinstance(argument, Var):
            return Entry(argument.name, index, place=node.place)
        # A bare name stands for its entry at the innermost index, and at no other.
        if [index] != [Var(letter) for letter, _ in innermost[id(node)][-1:]]:
            raise InputError("expected the name of a sequence as this argument", place)
        return argument

    return build.rewrite(body, change)
