"""The order of the methods that use the places of the entries."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial

from prover.errors import CertificateError, InputError
from prover.kernel.algebra import LENGTH, ONE, Poly, magnitude, total
from prover.kernel.atoms import is_reduced
from prover.kernel.statement import Relation, Statement
from prover.kernel.terms import Entry, Index, Pow, Reduce, Var, substituted
from prover.search import effort
from prover.search.proofs.knowledge import Knowledge, all_atoms
from prover.search.proofs.lemmas import (
    Lemma,
    by_adding,
    claim_of,
    confirmed,
    in_the_words_of,
    sides_of,
    stated,
)
from prover.search.proofs.parts.complements import of_complements
from prover.search.proofs.parts.others import without_an_end
from prover.search.proofs.parts.pairs import above_the_geometric_mean, over_pairs
from prover.search.proofs.parts.restriction import Methods
from prover.search.proofs.positions import facts
from prover.search.proofs.positions.companions import (
    bounds_on_totals,
    floors_of_totals,
    integral_tests,
)
from prover.search.proofs.positions.induction import OfNumbers, by_induction, with_potential
from prover.search.proofs.positions.recurrence import (
    at_each_entry,
    at_the_end,
    by_recurrence,
    of_neighbours,
)
from prover.search.proofs.positions.summation import by_parts, closed_forms, telescoped
from prover.search.proofs.signs import missing_signs
from prover.search.proofs.subproofs import Within, by_knowing
from prover.search.proofs.tactics.zeros import split_off_zero

_EFFORT = 1500


def has_positions(statement: Statement) -> bool:
    nested = any(isinstance(x, Reduce) and (x.kind == "prod" or x.free) for x in statement.parts)
    return (statement.is_positional or nested) and not statement.has_expectation


def _has_neighbours(relation: Relation) -> bool:
    return any(isinstance(x, Entry) and x.args and x.free for x in relation.walk())


def _has_nth_root(knowledge: Knowledge, goal: Relation) -> bool:
    exponents = (
        knowledge.context.value(x.exponent)
        for x in goal.walk()
        if isinstance(x, Pow) and not x.free
    )
    return any(monomial.get(LENGTH, 0) < 0 for poly in exponents for monomial in poly)


def _has_running_total(relation: Relation) -> bool:
    return relation.is_entrywise and any(x.bound and x.free for x in relation.walk())


def by_ties(knowledge: Knowledge, goal: Relation, within: Within) -> Lemma | None:
    """With n - 1 put in for T, where the sequences have the T + 1 entries x_0, ..., x_T."""
    length = knowledge.context.statement.length
    for tie in knowledge.hypotheses:
        given = claim_of(knowledge.spell, tie)
        if given.op == "==" and isinstance(given.left, Var) and given.right.names() == [length]:
            changed = goal.changed(partial(substituted, values={given.left.name: given.right}))
            if changed != goal and not given.right.bound and (lemma := within(knowledge, changed)):
                whole = replace(
                    stated(knowledge.context, "substitute", goal), premises=(lemma, tie)
                )
                return whole if confirmed(knowledge.context, whole) else None
    return None


@dataclass(frozen=True)
class PositionProver:
    """``otherwise`` proves a goal by all the other methods."""

    of_numbers: OfNumbers
    otherwise: Within
    methods: Methods
    plausible: Callable[[Relation], bool]

    def prove(self, knowledge: Knowledge, goal: Relation) -> Lemma | None:
        if goal.neighbours:
            with suppress(CertificateError, InputError), effort.allowing(_EFFORT, afresh=True):
                return of_neighbours(knowledge, goal, self.methods.of_numbers)
            return None
        if lemma := by_ties(knowledge, goal, self.prove):
            return lemma
        methods: list[Within] = [
            partial(over_pairs, methods=self.methods),
            self._by_pairs,
            self._at_a_cut,
            self._by_induction,
            self._by_recurrence,
            partial(without_an_end, methods=self.methods),
        ]
        # A step of induction changes a root of order n, and is then hard and seldom true.
        methods.insert(0 if _has_nth_root(knowledge, goal) else len(methods), self._by_facts)
        for method in methods:
            with suppress(CertificateError, InputError), effort.allowing(_EFFORT, afresh=True):
                if lemma := method(knowledge, goal):
                    return lemma
        return None

    def _at_a_cut(self, knowledge: Knowledge, goal: Relation) -> Lemma | None:
        """A goal about the entries up to some place k may hold for every i in place of k."""
        context = knowledge.context
        for cut in (Var(name) for name in goal.names() if name in context.statement.whole):
            claim = goal.changed(partial(substituted, values={cut.name: Index()}))
            if context.is_place(cut) and not goal.is_entrywise and self.plausible(claim):
                if lemma := self.prove(knowledge, claim):
                    each = in_the_words_of(context, lemma, claim)
                    return replace(stated(context, "entry", goal), premises=(each,), weights=(cut,))
        return None

    def _by_recurrence(self, knowledge: Knowledge, goal: Relation) -> Lemma | None:
        guesses = filter(self.plausible, floors_of_totals(knowledge, goal))
        floors = list(filter(None, (at_each_entry(knowledge, x, self.of_numbers) for x in guesses)))
        given = knowledge.context.statement.hypotheses
        is_recurrent = any(_has_neighbours(x) or _has_running_total(x) for x in given)
        if not (floors or is_recurrent or goal.is_entrywise or _has_neighbours(goal)):
            return None
        return by_recurrence(knowledge.extended(floors), goal, self.of_numbers)

    def _by_pairs(self, knowledge: Knowledge, goal: Relation) -> Lemma | None:
        fact, spell = knowledge.context.fact(goal), knowledge.spell
        if not (multiples := facts.without_pairs(knowledge, knowledge.expanded(fact.gap))):
            return None
        rest = fact.gap - total(lemma.gap * factor for lemma, factor in multiples)
        small, big = sides_of(knowledge.expanded(rest))
        if not (lemma := self.otherwise(knowledge, Relation(spell(small), fact.op, spell(big)))):
            return None
        return by_adding(fact.small, fact.op, fact.big, [*multiples, (lemma, ONE)])

    def _by_induction(self, knowledge: Knowledge, goal: Relation) -> Lemma | None:
        if goal.is_entrywise or _has_neighbours(goal):
            return None
        knowledge = knowledge.extended(facts.below_the_totals(knowledge))
        if lemma := self._inductively(knowledge, goal):
            return lemma
        guesses = filter(self.plausible, bounds_on_totals(knowledge, goal))
        found = [by_induction(knowledge, x, self.of_numbers, before=True) for x in guesses]
        companions = [x for x in found if x]
        lemma = self._inductively(knowledge.extended(companions), goal) if companions else None
        return lemma or with_potential(knowledge, goal, self.of_numbers)

    def _inductively(self, knowledge: Knowledge, goal: Relation) -> Lemma | None:
        def of_numbers(inner: Knowledge, small: Poly, op: str, big: Poly) -> Lemma | None:
            # The base case may speak of the first entry.
            more = list(facts.at_places(inner, big - small))
            return self.of_numbers(inner.extended(more) if more else inner, small, op, big)

        return by_induction(knowledge, goal, of_numbers)

    def _by_facts(self, knowledge: Knowledge, goal: Relation) -> Lemma | None:
        """The other methods, with more facts. Some of those need a product that is not 0."""
        if not any(facts.between_neighbours(knowledge)):
            if lemma := split_off_zero(knowledge, goal, self._with_facts):
                return lemma
            gap = knowledge.context.fact(goal).gap
            if any(is_reduced(a, "prod") for a in all_atoms([gap])):
                if signs := missing_signs(knowledge, [gap]):
                    return by_knowing(knowledge, goal, signs, self._with_facts)
        return self._with_facts(knowledge, goal)

    def _with_facts(self, knowledge: Knowledge, goal: Relation) -> Lemma | None:
        gap, found = knowledge.context.fact(goal).gap, list[Lemma]()
        maclaurin = partial(above_the_geometric_mean, methods=self.methods)
        means = maclaurin, partial(of_complements, methods=self.methods)
        of_places = facts.rotations, facts.from_orders, facts.within_totals
        for source in (self._integrals, self._summed, *means, *of_places):
            with suppress(CertificateError, InputError):
                found.extend(source(knowledge, gap))
        # Those facts may bring in further sums and entries.
        polys = [gap, *(fact.gap for fact in found), *facts.partners(knowledge, gap)]
        in_sight = total(map(magnitude, polys))
        for source in (self._closed_forms, facts.at_places, facts.below_eulers_sum):
            with suppress(CertificateError, InputError):
                found.extend(source(knowledge, in_sight))
        sound = [x for x in found if x.gap and confirmed(knowledge.context, x)]
        return self.otherwise(knowledge.extended(sound), goal)

    def _summed(self, knowledge: Knowledge, gap: Poly) -> Iterator[Lemma]:
        guesses = filter(self.plausible, by_parts(knowledge, gap))
        for claim in [*telescoped(knowledge), *guesses] if not gap.varies else ():
            yield from filter(None, [at_the_end(knowledge, claim, self.of_numbers)])

    def _closed_forms(self, knowledge: Knowledge, gap: Poly) -> Iterator[Lemma]:
        claims = closed_forms(knowledge, gap)
        yield from filter(None, (self._inductively(knowledge, claim) for claim in claims))

    def _integrals(self, knowledge: Knowledge, gap: Poly) -> Iterator[Lemma]:
        for bounds in integral_tests(knowledge, gap):
            yield from filter(None, (self._inductively(knowledge, x) for x in bounds))
