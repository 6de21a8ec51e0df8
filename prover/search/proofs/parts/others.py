"""Split off an entry: the first, the last, a largest or a smallest. The others are a sequence.

It also does what smoothing does: with an extreme entry apart, the others may all be made equal.
"""

from collections.abc import Iterator
from contextlib import suppress
from functools import partial

from prover.errors import CertificateError, InputError
from prover.kernel.algebra import LENGTH, ONE
from prover.kernel.atoms import Atom, Opaque, Reduced, Symbol, is_reduced
from prover.kernel.definitions import meaning_of
from prover.kernel.statement import Relation
from prover.kernel.terms import (
    ALL,
    FIRST,
    SECOND,
    Add,
    Defined,
    Entry,
    Index,
    Neg,
    Range,
    Reduce,
    Term,
    Var,
)
from prover.language import build
from prover.language.affine import affine, variable
from prover.search.proofs.derivation import over_all_entries
from prover.search.proofs.entries import several_entries, within_its_sum
from prover.search.proofs.knowledge import Knowledge, all_atoms
from prover.search.proofs.lemmas import Lemma, by_adding, claim_of
from prover.search.proofs.parts.restriction import Methods, Restriction, as_the_goal
from prover.search.proofs.subproofs import Within, by_cases
from prover.search.proofs.tactics.tangents import sequences_in


class _NoTranslationError(CertificateError):
    """The term depends on the places of the other entries."""


def without_an_end(knowledge: Knowledge, goal: Relation, methods: Methods) -> Lemma | None:
    """For a goal with x[1], or with x[n], beside totals."""
    length, atoms = Var(knowledge.context.statement.length), _atoms(knowledge, goal)
    places = {a.term.index for a in atoms if isinstance(a, Opaque) and isinstance(a.term, Entry)}
    rests = {FIRST: Range((SECOND, length)), length: Range((FIRST, build.minus(length, FIRST)))}
    if len(places) != 1 or not places <= rests.keys() or not _sums(atoms):
        return None
    (place,) = places
    part, names = Restriction(knowledge, [rests[place]]), knowledge.context.statement.sequences
    rest = {
        x: part.sequence(Entry(x), knowledge.context.domain(knowledge.context.value(Entry(x))))
        for x in names
    }
    return _Split(part, rest, [{x: Entry(x, place) for x in names}]).prove(goal, methods)


def without_extremes(knowledge: Knowledge, goal: Relation, methods: Methods) -> Lemma | None:
    """For a goal about one sequence: without the extremes that it names, or else without one."""
    context, atoms = knowledge.context, _atoms(knowledge, goal)
    sequences = {x for whole in _sums(atoms) for x in sequences_in(whole.parts[0])}
    if len(sequences) != 1 or context.expectations or goal.is_entrywise:
        return None
    for left_out in _extremes(knowledge, sequences.pop(), atoms):
        with suppress(CertificateError, InputError):
            part, body = Restriction(knowledge, [ALL], left_out), left_out[0].args[0]
            (name,) = body.names()
            rest = part.sequence(body, context.domain(context.value(body)))
            for extreme in left_out:
                is_largest = isinstance(extreme, Reduce) and extreme.kind == "max"
                part.assume(Relation(rest, "<=" if is_largest else ">=", part.scalar(extreme)))
            split = _Split(part, {name: rest}, [{name: extreme} for extreme in left_out])
            if lemma := split.prove(goal, methods):
                return lemma
    return None


def with_one_entry_apart(knowledge: Knowledge, goal: Relation, within: Within) -> Lemma | None:
    """For a goal with the largest and the smallest entry, which are two entries only if n >= 2.

    For n < 2 the search is given that the slack of each bound is at most its own sum.
    """
    context, atoms = knowledge.context, _atoms(knowledge, goal)
    largest = [a for a in atoms if is_reduced(a, "max") and Reduced("min", a.parts[0]) in atoms]
    if len(largest) != 1 or context.expectations or several_entries(knowledge):
        return None
    entry, length = largest[0].parts[0], Var(context.statement.length)
    conditions = Relation(SECOND, "<=", length), Relation(SECOND, ">", length)

    def in_a_case(inner: Knowledge, goal: Relation) -> Lemma | None:
        facts = []
        for extreme in (largest[0], Reduced("min", entry)) if not several_entries(inner) else ():
            slack = within_its_sum(inner, inner.members(extreme)[0])
            # Solved for the entry, it is a bound on the other extreme.
            if extreme == largest[0]:
                bound = by_adding(entry - slack.gap, "<=", entry, [(slack, ONE)])
            else:
                bound = by_adding(entry, "<=", entry + slack.gap, [(slack, ONE)])
            facts.append(
                over_all_entries(inner.context, "min" if extreme == largest[0] else "max", bound)
            )
        return within(inner.extended(facts), goal)

    return (
        None
        if conditions[1] in context.hypotheses
        else by_cases(knowledge, goal, conditions, in_a_case)
    )


def _atoms(knowledge: Knowledge, goal: Relation) -> list[Atom]:
    return all_atoms([knowledge.context.fact(goal).gap, *(h.gap for h in knowledge.hypotheses)])


def _sums(atoms: list[Atom]) -> list[Atom]:
    return [atom for atom in atoms if is_reduced(atom, "sum") and atom != LENGTH]


def names_an_extreme(knowledge: Knowledge, goal: Relation) -> bool:
    return any(is_reduced(atom, "max", "min") for atom in _atoms(knowledge, goal))


def _extremes(knowledge: Knowledge, x: Symbol, atoms: list[Atom]) -> Iterator[list[Term]]:
    named = [a for a in atoms if is_reduced(a, "max", "min") and set(a.body) <= {x, x.sign}]
    if len({atom.parts[0] for atom in named}) == 1:
        yield [knowledge.spell.quantity(atom) for atom in named]
    elif not named:
        yield [Reduce("max", Entry(x.name))]
        yield [Reduce("min", Entry(x.name))]


def _solved(relation: Relation) -> Relation:
    """c + sum(y) == 1 as sum(y) == 1 - c, which gives the total of the others its value."""
    if relation.op != "==" or not (isinstance(relation.left, Add) and relation.left.args[-1].bound):
        return relation
    *apart, rest = relation.left.args
    return Relation(rest, "==", build.add([relation.right, *map(Neg, apart)]))


class _Split:
    """``rest`` has each sequence on the part, and ``apart`` its value at each entry split off."""

    def __init__(
        self, part: Restriction, rest: dict[str, Term], apart: list[dict[str, Term]]
    ) -> None:
        self.part, self.rest, self.apart = part, rest, apart
        self.statement = part.context.statement

    def prove(self, goal: Relation, methods: Methods) -> Lemma | None:
        knowledge, part = self.part.knowledge, self.part
        claim = self._put(goal, self.rest)
        for hypothesis in knowledge.hypotheses:
            with suppress(_NoTranslationError):
                given = claim_of(knowledge.spell, hypothesis)
                part.assume(_solved(self._put(given, self.rest)), hypothesis)
                for entry in self.apart if given.is_entrywise else ():
                    part.assume(self._put(given, entry))
        lemma = part.prove(claim, methods)
        return lemma and as_the_goal(part.context, lemma, goal)

    def _put(self, relation: Relation, entries: dict[str, Term]) -> Relation:
        return relation.changed(lambda side: self._term(side, entries))

    def _term(self, term: Term, entries: dict[str, Term]) -> Term:
        return build.rewrite(term, partial(self._change, entries=entries))

    def _change(self, term: Term, entries: dict[str, Term]) -> Term | None:
        part = self.part
        if isinstance(term, Defined):
            return self._term(meaning_of(term), entries)
        if isinstance(term, Var | Entry) and term.name in part.context.definitions:
            return self._term(part.context.definitions[term.name], entries)
        length = self.statement.length
        form = variable(length) if term == Reduce("sum", FIRST) else affine(term)
        if form and form.letters == [length]:
            return form.put(length, variable(part.length.name) + len(self.apart)).term()
        if isinstance(term, Entry) and not term.args and term.name in entries:
            value = entries[term.name]
            return value if entries is self.rest else part.scalar(value)
        if term.free and isinstance(term, Entry | Index | Reduce):
            raise _NoTranslationError
        if not isinstance(term, Reduce):
            return part.scalar(term) if isinstance(term, Var | Entry) else None
        if term.range != ALL:
            raise _NoTranslationError
        if term.kind in ("max", "min"):
            spelled = part.knowledge.spell(part.context.value(term))
            return part.scalar(term) if spelled == term else self._term(spelled, entries)
        rest = Reduce(term.kind, self._term(term.body, self.rest))
        apart = [self._term(term.body, entry) for entry in self.apart]
        return (build.add if term.kind == "sum" else build.mul)([*apart, rest])
