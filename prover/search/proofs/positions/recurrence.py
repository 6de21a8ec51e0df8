"""Induction from each entry to the next, for claims and hypotheses about neighbours."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from fractions import Fraction
from functools import partial

from prover.errors import CertificateError, InputError
from prover.kernel.algebra import ONE, ZERO, Poly, total
from prover.kernel.atoms import Before
from prover.kernel.definitions import meaning_of
from prover.kernel.inference import Fact
from prover.kernel.neighbours import following, wrapped
from prover.kernel.partial_sums import BEFORE
from prover.kernel.rules.induction import between_entries
from prover.kernel.statement import Relation
from prover.kernel.steps import is_evident
from prover.kernel.terms import (
    ALL,
    FIRST,
    NEXT,
    PREVIOUS,
    SECOND,
    Apply,
    Defined,
    Entry,
    Index,
    Range,
    Reduce,
    Term,
    Var,
    at_index,
    replaced,
)
from prover.language import build
from prover.search.proofs.equations import with_values
from prover.search.proofs.knowledge import Knowledge
from prover.search.proofs.lemmas import (
    Lemma,
    by_adding,
    claim_of,
    restated,
    sides_of,
    stated,
    unless_plain,
)
from prover.search.proofs.numbers.abstraction import Abstraction, leaves
from prover.search.proofs.numbers.elimination import by_elimination
from prover.search.proofs.numbers.facts import facts_about
from prover.search.proofs.numbers.sampling import Sample
from prover.search.proofs.positions import facts
from prover.search.proofs.positions.facts import UP_TO
from prover.search.proofs.positions.induction import OfNumbers
from prover.search.proofs.positions.summation import one_entry_earlier
from prover.search.proofs.subproofs import Within

_MOST_ELIMINATED = 3
_SHARES = Fraction(1, 2), Fraction(1)


def by_recurrence(knowledge: Knowledge, goal: Relation, of_numbers: OfNumbers) -> Lemma | None:
    """The goal, from the same claim about the first i entries, or from a stronger one."""
    context, length = knowledge.context, Var(knowledge.context.statement.length)
    wanted = context.fact(goal)
    if goal.is_entrywise:
        lemma = at_each_entry(knowledge, goal, of_numbers)
        for claim in () if lemma else _strengthened(knowledge, goal):
            left_over = wanted.gap - context.fact(claim).gap
            if rest := _near(knowledge, left_over, "<=", of_numbers):
                if stronger := at_each_entry(knowledge, claim, of_numbers):
                    parts = [(stronger, ONE), *unless_plain(rest)]
                    return by_adding(wanted.small, wanted.op, wanted.big, parts)
        return lemma
    for last in (length, build.minus(length, FIRST)):
        for claim in _claims(knowledge, goal, last) if context.is_place(last) else ():
            with suppress(CertificateError, InputError):
                at_last = stated(context, "entry", claim.changed(partial(at_index, index=last)))
                left_over = wanted.gap - at_last.gap
                rest = _near(knowledge, knowledge.expanded(left_over), "<=", of_numbers)
                if rest and (lemma := at_each_entry(knowledge, claim, of_numbers)):
                    end = replace(at_last, premises=(lemma,), weights=(last,))
                    if context.same(left_over, ZERO):
                        return restated(end, wanted.small, wanted.big)
                    return by_adding(
                        wanted.small, wanted.op, wanted.big, [(end, ONE), *unless_plain(rest)]
                    )
    return None


def _near(knowledge: Knowledge, gap: Poly, op: str, of_numbers: OfNumbers) -> Lemma | None:
    """``0 op gap``, for a gap that may speak of the first or the last entry."""
    more = knowledge.extended(facts.at_places(knowledge, gap))
    return with_values(knowledge, gap, op, partial(of_numbers, more))


def _claims(knowledge: Knowledge, goal: Relation, last: Term) -> Iterator[Relation]:
    """The goal with i for ``last``. Then stronger claims."""
    length = Var(knowledge.context.statement.length)
    is_short = last != length
    if is_short and not any(isinstance(x, Entry) and x.index == last for x in goal.walk()):
        return
    with suppress(CertificateError):
        claim = goal.changed(partial(_up_to_i, length=length, is_short=is_short))
        yield claim
        yield from _strengthened(knowledge, claim)


def _strengthened(knowledge: Knowledge, claim: Relation) -> Iterator[Relation]:
    """With what Abel's summation leaves at the end; or for an entry, the total that bounds it."""
    small, big = claim.sides
    op = "<" if claim.strict else "<="
    if ends := _dangling(knowledge, claim):
        yield Relation(small, op, build.add([big, knowledge.spell(-ends)]))
    for whole in leaves(claim) if ends else ():
        # A sum without neighbours may keep a share of its last term for the step to spend.
        if isinstance(whole, Reduce) and whole.range == UP_TO and whole.kind == "sum":
            for share in _SHARES:
                less = build.minus(whole, build.mul([build.number(share), whole.body]))
                yield claim.changed(partial(build.swapped, old=whole, new=less))
    for given in (claim_of(knowledge.spell, h) for h in knowledge.hypotheses):
        if given.sides[0] == small and any(x.bound and x.free for x in given.walk()):
            yield Relation(given.sides[1], op, big)


def _up_to_i(term: Term, length: Term, is_short: bool) -> Term:
    before_last = build.minus(length, FIRST)
    ranges = {
        ALL: UP_TO,
        Range((FIRST, before_last)): BEFORE,
        Range((SECOND, length)): Range((SECOND, Index())),
    }
    places: dict[Term, Term] = {length: Index(), before_last: PREVIOUS}
    if is_short:
        ranges, places = {Range((FIRST, before_last)): UP_TO}, {length: NEXT, before_last: Index()}
    after = Apply("wrap", (NEXT, length))

    def change(part: Term, under: int) -> Term | None:
        if isinstance(part, Defined):
            return replaced(meaning_of(part), change)
        if not (isinstance(part, Reduce) and part.kind in ("sum", "prod")):
            return part if part.bound else places.get(part)
        if part.range not in ranges:
            raise CertificateError("it is no running total")
        if part.range == ALL and after in part.body.walk():
            # The circle is cut open, and the first entry follows the last so far.
            closing = build.swapped(part.body, after, FIRST)
            opened = replace(part, body=build.swapped(part.body, after, NEXT), range=BEFORE)
            return (build.add if part.kind == "sum" else build.mul)([opened, closing])
        return replace(part, range=ranges[part.range])

    return wrapped(replaced(term, change), length)


def _dangling(knowledge: Knowledge, claim: Relation) -> Poly:
    """The terms of the gap's last summands that have the entry after their own."""
    context, length = knowledge.context, Var(knowledge.context.statement.length)
    gap, ends = context.fact(claim).gap, Poly()
    for whole in leaves(claim):
        if isinstance(whole, Reduce) and whole.range in (BEFORE, UP_TO) and whole.kind == "sum":
            more = claim.changed(partial(build.swapped, old=whole, new=build.add([whole, FIRST])))
            factor = knowledge.expanded(context.fact(more).gap - gap)
            summand = knowledge.expanded(context.value(wrapped(whole.body, length)))
            later = total(part for part in summand.terms() if facts.has_next_entry(part))
            last = one_entry_earlier(knowledge, later) if whole.range == BEFORE else later
            ends += factor * last if not factor.varies else ZERO
    return ends


def of_neighbours(knowledge: Knowledge, goal: Relation, within: Within) -> Lemma | None:
    """A claim about an entry and its neighbours, as one about so many numbers."""
    on_circle = partial(wrapped, length=Var(knowledge.context.statement.length))
    plain, places = partial(_plainly, knowledge, goal), {entry.index for entry in goal.neighbours}
    given = [(claim_of(knowledge.spell, x), x) for x in facts.between_neighbours(knowledge)]
    near = [
        (plain(x.changed(on_circle)), y)
        for x, y in given
        if {e.index for e in x.neighbours} <= places
    ]
    claim = plain(goal.changed(on_circle))
    numbers = Abstraction(knowledge, [claim, *(relation for relation, _ in near)])
    for relation, fact in near:
        numbers.assume_as(relation, fact)
    gap = knowledge.context.fact(claim).gap
    numbers.assume([*facts_about(knowledge, gap), *facts.at_places(knowledge, gap)])
    return numbers.prove(stated(knowledge.context, "lemma", goal), claim, within)


def at_the_end(knowledge: Knowledge, claim: Relation, of_numbers: OfNumbers) -> Lemma | None:
    """The claim at the last entry, if induction shows it at each."""
    length = Var(knowledge.context.statement.length)
    with suppress(CertificateError, InputError):
        if lemma := at_each_entry(knowledge, claim, of_numbers):
            there = stated(
                knowledge.context, "entry", claim.changed(partial(at_index, index=length))
            )
            return replace(there, premises=(lemma,), weights=(length,))
    return None


def at_each_entry(knowledge: Knowledge, claim: Relation, of_numbers: OfNumbers) -> Lemma | None:
    """A claim about each entry: it holds at the first, and passes from each to the next."""
    context, length = knowledge.context, Var(knowledge.context.statement.length)
    first, whole = (
        context.fact(claim.changed(partial(at_index, index=FIRST))),
        stated(context, "recurrence", claim),
    )
    if not (base := _near(knowledge, first.gap, first.op, of_numbers)):
        return None
    plain = partial(_plainly, knowledge, claim)
    later = plain(claim.changed(lambda side: following(side, length)))
    between = [
        (plain(x.written), y)
        for y in facts.between_neighbours(knowledge)
        for x in _between(knowledge, y)
    ]
    numbers = Abstraction(knowledge, [plain(claim), later, *(x for x, _ in between)])
    numbers.assume_as(plain(claim), whole)
    sources = facts_about, facts.from_orders, facts.at_places
    for fact in (x for source in sources for x in source(knowledge, whole.gap)):
        between += [(plain(x.written), fact) for x in _between(knowledge, fact)]
    for relation, fact in between:
        numbers.assume_as(relation, fact)
    within = partial(_step, of_numbers=of_numbers)
    return numbers.prove(replace(whole, premises=(base,)), later, within, own=1)


def _between(knowledge: Knowledge, fact: Lemma) -> Sequence[Fact]:
    with suppress(InputError):
        return list(between_entries(knowledge.context, claim_of(knowledge.spell, fact)))
    return []


def _plainly(knowledge: Knowledge, claim: Relation, relation: Relation) -> Relation:
    """With each entry written in one way, and each running sum as the claim has it."""
    context, own = knowledge.context, [x for x in leaves(claim) if isinstance(x, Reduce)]

    def change(part: Term) -> Term | None:
        if isinstance(part, Entry):
            return knowledge.spell(context.value(part))
        if isinstance(part, Reduce) and part not in own:
            for other in (x for x in own if x.free and x.kind == part.kind == "sum"):
                difference = context.value(part) - context.value(other)
                if not any(isinstance(atom, Before) for atom in difference.atoms()):
                    return build.add([other, knowledge.spell(difference)]) if difference else other
        return part if part.bound else None

    return relation.changed(lambda side: build.rewrite(side, change))


def _step(inner: Knowledge, goal: Relation, of_numbers: OfNumbers) -> Lemma | None:
    """Mostly the assumptions bound the running totals and the next entry, one after another."""

    def prove(gap: Poly, op: str, depth: int) -> Lemma | None:
        small, big = sides_of(gap)
        if is_evident(inner.context, gap, op == "<"):
            return by_adding(small, op, big)
        if -1 in sample.signs(gap):
            return None
        further = partial(prove, depth=depth - 1)
        lemma = by_elimination(inner, gap, op, further) if depth else None
        return lemma or of_numbers(inner, small, op, big)

    fact, sample = inner.context.fact(goal), Sample(inner)
    lemma = prove(fact.gap, fact.op, _MOST_ELIMINATED)
    return lemma and restated(lemma, fact.small, fact.big)
