"""From a statement about fresh sequences to a step by the kernel's rule for a part."""

from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace

from prover.errors import CertificateError, InputError
from prover.kernel import parts
from prover.kernel.context import Context
from prover.kernel.rules.lemmas import lemma_context
from prover.kernel.rules.sequences import empty_case
from prover.kernel.statement import Domain, Relation
from prover.kernel.steps import Step, Subproof
from prover.kernel.terms import FIRST, Entry, Range, Reduce, Term, Var
from prover.language import build, vocabulary
from prover.search.proofs.knowledge import Knowledge
from prover.search.proofs.lemmas import (
    Lemma,
    in_the_words_of,
    stated,
    steps_from,
    to_steps,
    with_fewest,
)
from prover.search.proofs.subproofs import Within


@dataclass(frozen=True)
class Methods:
    """``inside`` proves the statement about the part, and ``plainly`` what its premises need."""

    inside: Within
    plainly: Within
    of_numbers: Within


class Restriction:
    """Fresh names for a part: the sums over ``ranges``, without the entries ``left_out``."""

    _rule, _kind = "part", parts.Part

    def __init__(
        self, knowledge: Knowledge, ranges: Sequence[Range], left_out: Sequence[Term] = ()
    ) -> None:
        self.knowledge, self.context = knowledge, knowledge.context
        self._ranges, self._left_out = ranges, left_out
        statement = self.context.statement
        self._taken = {*statement.sequences, *statement.scalars, *statement.functions, "e"}
        self._taken |= {statement.length, statement.index}
        self.length = Var(self._fresh("mkNL"))
        self._scalars: dict[Term, str] = {}
        self._sequences: dict[str, tuple[Term, Domain]] = {}
        self._assumed: dict[Relation, Lemma | None] = {}

    def _fresh(self, letters: str) -> str:
        self._taken.add(name := vocabulary.fresh(letters, self._taken))
        return name

    def scalar(self, value: Term) -> Term:
        if value not in self._scalars:
            self._scalars[value] = value.name if isinstance(value, Var) else self._fresh("cdstwr")
        return Var(self._scalars[value])

    def sequence(self, value: Term, domain: Domain, letters: str = "yzuvw") -> Term:
        """A name from the ``letters`` for ``value``, which lies under the indices of the part."""
        self._sequences[name := self._fresh(letters)] = self._over_part(value), domain
        return Entry(name)

    def _over_part(self, body: Term) -> Term:
        for span in reversed(self._ranges):
            body = Reduce(self.knowledge.sum_kind, body, span)
        return body

    def assume(self, relation: Relation, premise: Lemma | None = None) -> None:
        """Without a ``premise``, the relation is assumed only if one is found for it."""
        if relation.left != relation.right:
            self._assumed.setdefault(relation, premise)

    def prove(self, claim: Relation, methods: Methods) -> Lemma | None:
        """The claim, as it reads on the part."""
        context = self.context
        fresh = {
            name: context.domain(context.value(value)) for value, name in self._scalars.items()
        }
        domains = {name: domain for name, (_, domain) in self._sequences.items()}
        blank = Subproof((), (Step("", claim),), fresh, domains, self.length.name)
        totals = (whole for whole, _ in self._sequences.values())
        weights = self._count(), *self._scalars, *totals, *self._left_out
        part = self._kind(context, blank, weights)
        shell = replace(stated(context, self._rule, part.put(claim)), weights=weights)
        premises = dict(self._premises(part, methods))
        assumed, size = list(premises), self._size(part, methods)
        whole = replace(blank, assume=tuple(assumed))
        inner = Context.of(parts.statement_of(context, whole, claim))
        if not (size and (main := _Found.of(inner, assumed, claim, methods.inside))):
            return None
        cited, empty = main.cited(), None
        closed = [x for x in assumed if not x.is_entrywise]
        if size.op == "<=":
            emptied, goal = empty_case(whole)
            if not (
                empty := _Found.of(lemma_context(fresh, emptied), emptied, goal, methods.of_numbers)
            ):
                return None
            cited += [closed[emptied.index(x)] for x in empty.cited()]

        def assuming(kept: list[Relation]) -> Lemma:
            subproofs = [replace(blank, assume=tuple(kept), steps=main.steps(assumed, kept))]
            if empty:
                steps = empty.steps(closed, [x for x in kept if x in closed])
                subproofs.append(Subproof((), steps, fresh))
            given = size, *(premises[x] for x in kept)
            return replace(shell, premises=given, subproofs=tuple(subproofs))

        return with_fewest(context, assuming, assumed, cited)

    def _count(self) -> Term:
        return self._over_part(FIRST)

    def _size(self, part: parts.Part, methods: Methods) -> Lemma | None:
        """The rule's first premise: that the part has an entry, or else that it may have none."""
        sizes = (Relation(build.number(0), op, part.count) for op in ("<", "<="))
        return next(filter(None, (methods.plainly(self.knowledge, x) for x in sizes)), None)

    def _premises(self, part: parts.Part, methods: Methods) -> Iterable[tuple[Relation, Lemma]]:
        for relation, known in self._assumed.items():
            with suppress(CertificateError, InputError):
                outside = part.put(relation)
                self.context.fact(outside)
                if premise := known or methods.plainly(self.knowledge, outside):
                    yield relation, premise


def as_the_goal(context: Context, lemma: Lemma, goal: Relation) -> Lemma | None:
    """A lemma about a part in the words of the goal, if the translation has kept its meaning."""
    fact = context.fact(goal)
    if not context.same(lemma.gap, fact.gap):
        return None
    return replace(lemma, small=fact.small, big=fact.big, written=goal)


@dataclass(frozen=True)
class _Found:
    context: Context
    assumed: list[Relation]
    lemma: Lemma

    @classmethod
    def of(
        cls, context: Context, assumed: list[Relation], claim: Relation, within: Within
    ) -> "_Found | None":
        lemma = within(Knowledge(context, assumed), claim)
        return cls(context, assumed, in_the_words_of(context, lemma, claim)) if lemma else None

    def cited(self) -> list[Relation]:
        return [self.assumed[k - 1] for k in to_steps(self.context, [self.lemma])[1]]

    def steps(self, assumed: list[Relation], kept: list[Relation]) -> tuple[Step, ...]:
        return steps_from(self.context, [self.lemma], assumed, kept)
