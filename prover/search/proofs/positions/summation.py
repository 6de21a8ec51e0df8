"""Sums that can be carried out: a recurrence that telescopes, Abel's summation, closed forms."""

from collections.abc import Iterator
from contextlib import suppress
from fractions import Fraction

from prover.errors import CertificateError, InputError
from prover.kernel.algebra import LENGTH, ONE, Poly, alone, quotient, term, total
from prover.kernel.atoms import Before, Position, is_applied, is_reduced
from prover.kernel.context import Context
from prover.kernel.neighbours import wrapped
from prover.kernel.partial_sums import BEFORE
from prover.kernel.ratios import fixed
from prover.kernel.rules.induction import between_entries
from prover.kernel.rules.substitution import rewritten
from prover.kernel.statement import Relation
from prover.kernel.terms import FIRST, PREVIOUS, Entry, Reduce, Var, at_index
from prover.language import build
from prover.search.proofs.factoring import simplified
from prover.search.proofs.knowledge import Knowledge, all_atoms
from prover.search.proofs.lemmas import claim_of, sides_of, without
from prover.search.proofs.positions.facts import UP_TO, between_neighbours, has_next_entry, orders
from prover.search.proofs.tactics.tangents import summand_of

_HIGHEST_DEGREE = 8


def telescoped(knowledge: Knowledge) -> Iterator[Relation]:
    """Each recurrence, summed up to i. Its terms in the next entry cancel against their own."""
    context, spell = knowledge.context, knowledge.spell
    for given in between_neighbours(knowledge):
        with suppress(CertificateError, InputError):
            for fact in between_entries(context, claim_of(spell, given)):
                gap = knowledge.expanded(fact.gap)
                later = total(part for part in gap.terms() if has_next_entry(part))
                own = -one_entry_earlier(knowledge, later)
                if (rest := gap - later - own) and not any(map(has_next_entry, own.terms())):
                    lost, gained = (
                        [Reduce("sum", spell(side), BEFORE)] if side else []
                        for side in sides_of(rest)
                    )
                    left, right = [*lost, spell(own)], [*gained, at_index(spell(own), FIRST)]
                    yield Relation(build.add(left), "<=", build.add(right))


def one_entry_earlier(knowledge: Knowledge, poly: Poly) -> Poly:
    length = Var(knowledge.context.statement.length)
    return knowledge.context.value(wrapped(at_index(knowledge.spell(poly), PREVIOUS), length))


def by_parts(knowledge: Knowledge, gap: Poly) -> Iterator[Relation]:
    """Guesses that Abel's summation would prove, if the partial sums of v have one sign.

    They compare the sum of x*v up to i with x[i] times that of v, for a sequence x in order.
    """
    context, spell = knowledge.context, knowledge.spell
    if not any(isinstance(a, Before) for a in all_atoms(h.gap for h in knowledge.hypotheses)):
        return
    for x in (Entry(claim_of(spell, order).names()[0]) for order in orders(knowledge)):
        atom, parts = (
            context.value(x).atoms()[0],
            summand_of(knowledge, knowledge.expanded(gap)).terms(),
        )
        if other := total(without(context, t, atom) for t in parts if t.single()[0].get(atom) == 1):
            weighted = Reduce("sum", build.mul([x, spell(other)]), UP_TO)
            yield Relation(build.mul([x, Reduce("sum", spell(other), UP_TO)]), "<=", weighted)


def closed_forms(knowledge: Knowledge, gap: Poly) -> Iterator[Relation]:
    """For each sum of i^d * r^i: that it is at most its closed form, and at least that."""
    context, spell = knowledge.context, knowledge.spell
    for whole in (a for a in all_atoms([knowledge.expanded(gap)]) if is_reduced(a, "sum")):
        with suppress(CertificateError, InputError):
            if whole != LENGTH and (primitive := _primitive(context, whole.parts[0])):
                ends = (
                    rewritten(context, primitive, {Position(): x}) for x in (alone(LENGTH), Poly())
                )
                value = spell(next(ends) - next(ends))
                yield from (Relation(spell.quantity(whole), op, value) for op in ("<=", ">="))


def _primitive(context: Context, summand: Poly) -> Poly | None:
    """F with F(i) - F(i - 1) equal to the summand, found from the highest power of i down."""
    i, monomial = Position(), summand.single()[0]
    growth = term(Fraction(1), [(a, e) for a, e in monomial.items() if is_applied(a, "exp")])
    if (summand * quotient(ONE, growth)).atoms() not in ([], [i]):
        return None
    if monomial.get(i, 0) not in range(_HIGHEST_DEGREE):
        return None

    def step(poly: Poly) -> Poly:
        """(F(i) - F(i - 1)) / r^i, for F = poly * r^i."""
        earlier = rewritten(context, poly * growth, {i: alone(i) - ONE})
        return context.expand(poly - earlier * quotient(ONE, growth))

    def coefficient(poly: Poly, degree: int) -> Poly:
        parts = (t for t in poly.terms() if t.single()[0].get(i, 0) == degree)
        return total(parts) * term(Fraction(1), [(i, Fraction(-degree))])

    left, found = summand * quotient(ONE, growth), Poly()
    for degree in reversed(range(int(fixed(monomial.get(i, Fraction(0)))) + 1)):
        power = term(Fraction(1), [(i, Fraction(degree + (growth == ONE)))])
        if (leading := coefficient(step(power), degree)).varies:
            return None
        inverse = context.raised(simplified(context, leading), Fraction(-1), FIRST)
        share = simplified(context, context.product([coefficient(left, degree), inverse]))
        left, found = left - context.expand(share * step(power)), found + share * power
    return found * growth
