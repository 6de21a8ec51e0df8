"""Facts that bring the places of the entries to the boards."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from fractions import Fraction
from itertools import combinations, combinations_with_replacement, permutations

from prover.errors import CertificateError
from prover.kernel.algebra import LENGTH, ONE, ZERO, Poly, alone, magnitude, power_product, quotient
from prover.kernel.atoms import Atom, Before, Opaque, Position, Symbol, is_reduced
from prover.kernel.partial_sums import BEFORE
from prover.kernel.ratios import fixed
from prover.kernel.rules.definitions import INVERSE_SQUARES, consequences
from prover.kernel.rules.positions import from_order, rotated_sum, split_square
from prover.kernel.statement import Relation
from prover.kernel.terms import FIRST, Entry, Index, Range, Reduce, Term, at_index
from prover.language import build
from prover.search.proofs.knowledge import Knowledge, all_atoms
from prover.search.proofs.lemmas import Lemma, by_adding, claim_of, sides_of, stated, without
from prover.search.proofs.tactics.common import Multiples

# The range of a running total.
UP_TO = Range((FIRST, Index()))


def _atoms(knowledge: Knowledge, gap: Poly) -> list[Opaque]:
    polys = [gap, *(h.gap for h in knowledge.hypotheses)]
    return [atom for atom in all_atoms(polys) if isinstance(atom, Opaque)]


def places_in(knowledge: Knowledge, gap: Poly) -> list[Term]:
    """Such as 1 in x[1], and wrap(i + 1, n)."""
    indices = (x.term.index for x in _atoms(knowledge, gap) if isinstance(x.term, Entry))
    return list(dict.fromkeys(filter(knowledge.context.is_place, indices)))


def has_next_entry(part: Poly) -> bool:
    neighbours = (atom for atom in all_atoms([part]) if isinstance(atom, Opaque) and atom.varies)
    return any(isinstance(atom.term, Entry) for atom in neighbours)


def below_the_totals(knowledge: Knowledge) -> Iterator[Lemma]:
    """A bound on a sum of terms that are not negative is one on its partial sums."""
    for given in (h for h in knowledge.hypotheses if not h.gap.varies):
        for turn in (ONE, -ONE) if given.op == "==" else (ONE,):
            whole, bound = sides_of(given.gap * turn)
            for atom in (a for a in whole.atoms() if is_reduced(a, "sum") and whole == alone(a)):
                before = Reduce("sum", knowledge.spell(atom.parts[0]), BEFORE)
                for within in _within_total(knowledge, before) if atom != LENGTH else ():
                    op = "<" if given.op == "<" else "<="
                    yield by_adding(within.small, op, bound, [(within, ONE), (given, turn)])


def at_places(knowledge: Knowledge, gap: Poly) -> Iterator[Lemma]:
    """What holds at each entry, at the places that the goal names."""
    atoms = all_atoms([gap])
    general = [x for x in knowledge.hypotheses if x.gap.varies]
    general += [x for a in atoms if is_reduced(a, "max", "min") for x in knowledge.members(a)]
    sums = [a for a in atoms if is_reduced(a, "sum") and not a.signed and a != LENGTH]
    for place in places_in(knowledge, gap):
        members = [knowledge.entry_of_sum(a).lemma for a in sums if not place.free]
        for fact in [*general, *members]:
            given = claim_of(knowledge.spell, fact)
            with suppress(CertificateError):
                if not any(isinstance(x, Entry) and x.args and x.free for x in given.walk()):
                    left, right = (at_index(side, place) for side in given.sides)
                    claim = Relation(left, "<" if given.strict else "<=", right)
                    lemma = stated(knowledge.context, "entry", claim)
                    yield replace(lemma, premises=(replace(fact, written=given),), weights=(place,))


def within_totals(knowledge: Knowledge, gap: Poly) -> Iterator[Lemma]:
    """A partial sum is at most the whole, and a mean lies between the extremes."""
    for atom in (a for a in _atoms(knowledge, gap) if isinstance(a.term, Reduce)):
        yield from _within_total(knowledge, atom.term)


def partners(knowledge: Knowledge, gap: Poly) -> Iterator[Poly]:
    """The sums of powers of i that Cauchy-Schwarz needs, between sum(i^a*x) and sum(i^b*x^2)."""
    atoms = all_atoms([gap, *(h.gap for h in knowledge.hypotheses)])
    bodies = [atom.parts[0] for atom in atoms if is_reduced(atom, "sum") and atom != LENGTH]
    for first, second in permutations(bodies, 2):
        ratio = quotient(first * first, second), power_product([(first * second, Fraction(1, 2))])
        for body in (x for x in ratio if x.atoms() == [Position()]):
            yield knowledge.context.over_entries("sum", body)


def below_eulers_sum(knowledge: Knowledge, gap: Poly) -> Iterator[Lemma]:
    """That the sum of 1/i^2, if it is in the gap, is below pi^2/6."""
    if set(knowledge.context.value(INVERSE_SQUARES).atoms()) <= set(all_atoms([gap])):
        yield from _within_total(knowledge, INVERSE_SQUARES)


def _within_total(knowledge: Knowledge, before: Term) -> list[Lemma]:
    claims = consequences(knowledge.context, before)
    return [replace(stated(knowledge.context, "definition", x), weights=(before,)) for x in claims]


def _both_ways(knowledge: Knowledge, rule: str, equation: Relation, *weights: Term) -> list[Lemma]:
    orders = equation.sides, equation.sides[::-1]
    claims = (Relation(small, "<=", big) for small, big in orders)
    return [replace(stated(knowledge.context, rule, x), weights=weights) for x in claims]


def rotated(knowledge: Knowledge, summand: Poly, place: Term) -> list[Lemma]:
    """The sum at the place is at most the sum as it stands; and the reverse."""
    written = knowledge.spell(summand)
    equation = rotated_sum(knowledge.context, written, place)
    return _both_ways(knowledge, "rotation", equation, written, place)


def rotations(knowledge: Knowledge, gap: Poly) -> Iterator[Lemma]:
    """Of the power that a summand has in its rotated entry, and in all. The power 0 is log."""
    context = knowledge.context
    for place in (x for x in places_in(knowledge, gap) if x.free):
        summands: dict[Poly, None] = {}
        for whole in (a for a in all_atoms([knowledge.expanded(gap)]) if is_reduced(a, "sum")):
            degree = sum(fixed(e) for a, e in whole.body.items() if not a.of)
            for atom, power in whole.body.items():
                if isinstance(atom, Opaque) and isinstance(atom.term, Entry):
                    x = context.value(Entry(atom.term.name))
                    summands[context.raised(x, fixed(power), place)] = None
                    if degree or not context.is_positive(x):
                        summands[context.raised(magnitude(x), Fraction(degree), place)] = None
                    else:
                        summands[context.log(x)] = None
        for summand in (x for x in summands if x.varies):
            yield from rotated(knowledge, summand, place)


def from_orders(knowledge: Knowledge, gap: Poly) -> Iterator[Lemma]:
    """What the order of a sequence says of the atoms in the goal, and of their powers."""
    context, atoms = knowledge.context, all_atoms([gap, *(h.gap for h in knowledge.hypotheses)])
    ordered = [(x, power) for x in orders(knowledge) for power in _powers(knowledge, x, gap)]
    pairs = (combinations_with_replacement if gap.varies else combinations)(ordered, 2)
    for chosen in [*combinations(ordered, 1), *pairs]:
        premises, powers = tuple(x for x, _ in chosen), tuple(e for _, e in chosen)
        claims = from_order(context, [claim_of(knowledge.spell, x) for x in premises], powers)
        # Of two sequences, Chebyshev's inequality is new, and the weighted means at each entry.
        for claim in (x for x in claims if len(chosen) == 1 or x.is_entrywise == gap.varies):
            fact = context.fact(claim)
            small, big = sides_of(fact.gap)
            lemma = Lemma(small, "<=", big, "order", premises, powers)
            rare = [a for a in all_atoms([fact.gap]) if isinstance(a, Opaque) or _is_mixed(a)]
            known = [atom in atoms for atom in rare]
            if all(known) or (gap.varies and all(isinstance(a, Before) for a in rare)):
                yield lemma
            elif Position() in atoms and claim.left in _prefixes(claim):
                yield from _below_the_mean(knowledge, lemma)


def _prefixes(claim: Relation) -> list[Term]:
    return [x for x in claim.sides if isinstance(x, Reduce) and x.range == BEFORE]


def _is_mixed(atom: Atom) -> bool:
    """Whether it is a sum with more than one factor, as Chebyshev's inequality has."""
    return is_reduced(atom, "sum") and sum(not factor.of for factor in atom.body) > 1


def _below_the_mean(knowledge: Knowledge, earlier: Lemma) -> Iterator[Lemma]:
    """i * u <= sum(u), from (i - 1) * u <= the sum of the earlier entries."""
    for atom in (a for a in earlier.big.atoms() if isinstance(a, Before)):
        for within in _within_total(knowledge, atom.term):
            small, big = sides_of(knowledge.expanded(earlier.gap + within.gap))
            yield by_adding(small, "<=", big, [(earlier, ONE), (within, ONE)])


def between_neighbours(knowledge: Knowledge) -> Iterator[Lemma]:
    """The hypotheses on neighbours. Only the rules that look at their wording can cite them."""
    for number, given in enumerate(knowledge.context.statement.hypotheses, 1):
        if given.neighbours and given.op != "!=":
            yield Lemma(ZERO, "<=", ZERO, "hypothesis", written=given, number=number)


def orders(knowledge: Knowledge) -> Iterator[Lemma]:
    """The hypotheses that make a sequence rise or fall."""
    for lemma in between_neighbours(knowledge):
        sides = claim_of(knowledge.spell, lemma).sides
        if all(isinstance(x, Entry) for x in sides) and sides[0].names() == sides[1].names():
            yield lemma


def _powers(knowledge: Knowledge, order: Lemma, gap: Poly) -> list[Term]:
    x = Symbol(claim_of(knowledge.spell, order).names()[0])
    bodies = (a.body for a in all_atoms([gap]) if is_reduced(a, "sum"))
    powers = [fixed(body[x]) for body in bodies if x in body]
    if not knowledge.context.value(Entry(x.name)).unsigned:
        powers = []  # the squares of real numbers are not in order
    return [build.number(e) for e in dict.fromkeys([Fraction(1), *powers])]


def without_pairs(knowledge: Knowledge, gap: Poly) -> Multiples:
    """Multiples of the identity for sum(u) * sum(v) that rid the gap of sums over pairs."""
    multiples: Multiples = []
    for _ in range(len(gap)):
        found = (
            (part, whole, atom)
            for part in gap.terms()
            for whole in part.atoms()
            if is_reduced(whole, "sum") and part.single()[0][whole] == 1
            for atom in whole.body
            if isinstance(atom, Before) and atom.kind == "sum" and whole.body[atom] == 1
        )
        if not (chosen := next(found, None)):
            return multiples
        part, whole, atom = chosen
        context = knowledge.context
        other, factor = without(context, whole.parts[0], atom), without(context, part, whole)
        weights = knowledge.spell(other), atom.term.args[0]
        lower, upper = _both_ways(knowledge, "pairs", split_square(*weights), *weights)
        share = Fraction(1, 2 if other == context.value(weights[1]) else 1)
        lemma = upper if factor.unsigned else lower
        multiples.append((lemma, magnitude(factor).scaled(share)))
        gap = knowledge.expanded(gap - lemma.gap * multiples[-1][1])
    return []
