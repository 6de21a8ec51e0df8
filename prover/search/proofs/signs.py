"""Signs that follow from the hypotheses, but that the kernel does not see by itself."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from fractions import Fraction
from functools import partial
from itertools import chain, combinations, product

from prover.kernel.algebra import LENGTH, ONE, Poly, term, total
from prover.kernel.atoms import Atom, Bracket, Opaque, is_applied, is_reduced
from prover.kernel.context import Context
from prover.kernel.meaning import PI
from prover.kernel.steps import is_evident
from prover.kernel.terms import Pow
from prover.search.proofs.derivation import over_all_entries
from prover.search.proofs.entries import at_each_entry, below_its_sum, two_sided
from prover.search.proofs.factoring import by_factoring, factors_of
from prover.search.proofs.knowledge import Knowledge, all_atoms
from prover.search.proofs.lemmas import Lemma, by_adding, confirmed, sides_of

# Pairs are formed of so many facts.
_PAIRED = 8


def basic_facts(knowledge: Knowledge, atoms: list[Atom]) -> list[Lemma]:
    """The hypotheses, what holds of every entry, and the sums of these."""
    facts = [*map(partial(_strict, knowledge.context), knowledge.hypotheses)]
    facts += [*two_sided(knowledge), *at_each_entry(knowledge, atoms)]
    at_entries = [x for x in facts if x.gap.varies and x.op != "=="]
    for atom in (a for a in atoms if isinstance(a, Bracket) and a.varies and a.signed):
        if knowledge.context.is_positive(inside := atom.parts[0]):
            small, big = sides_of(inside)
            at_entries.append(by_adding(small, "<", big))
    for whole in (a for a in atoms if is_reduced(a, "sum") and not a.signed and a != LENGTH):
        largest = over_all_entries(knowledge.context, "max", below_its_sum(knowledge, whole))
        facts += [largest] if set(largest.small.atoms()) <= set(atoms) else []
    return facts + [_summed(knowledge, fact) for fact in at_entries]


def _summed(knowledge: Knowledge, fact: Lemma) -> Lemma:
    """Over all entries, with the sums multiplied out."""
    whole = over_all_entries(knowledge.context, knowledge.sum_kind, fact)
    return replace(whole, small=knowledge.expanded(whole.small), big=knowledge.expanded(whole.big))


def _strict(context: Context, given: Lemma) -> Lemma:
    """A bound on each entry is strict if the kernel has learned that it is never reached."""
    is_strict = given.op == "<=" and given.gap.varies and context.is_positive(given.gap)
    return by_adding(given.small, "<", given.big) if is_strict else given


def plain_sign(knowledge: Knowledge, atom: Atom, facts: list[Lemma]) -> Lemma | None:
    """The sign of the atom's quantity, if a fact or two leave only what is plain."""
    context = knowledge.context
    inside = atom.parts[0] if isinstance(atom, Bracket) else context.signed(atom)
    usable = [fact for fact in facts if inside.varies or not fact.gap.varies]
    weak = None
    for gap in (inside, -inside):
        options = [x for fact in usable for x in _multiples(context, gap, fact)]
        for chosen in chain(combinations(options, 1), combinations(options[:_PAIRED], 2)):
            rest = gap - total(fact.gap * factor for fact, factor in chosen)
            if is_evident(context, rest, strict=False):
                small, big = sides_of(gap)
                if confirmed(context, strict := by_adding(small, "<", big, chosen)):
                    return strict
                weak = weak or by_adding(small, "<=", big, chosen)
            if weak and len(chosen) > 1:
                break
    return _by_its_factors(knowledge, inside) or weak


def _by_its_factors(knowledge: Knowledge, inside: Poly) -> Lemma | None:
    """The strict sign of a bracket such as n^2 - 1, if the kernel knows those of its factors."""
    found = (by_factoring(knowledge, gap, "<", lambda *_: None) for gap in (inside, -inside))
    return next(filter(None, found), None)


def _multiples(context: Context, gap: Poly, fact: Lemma) -> Iterator[tuple[Lemma, Poly]]:
    """The multiples of the fact that take a negative term off the gap, or have a term of it."""
    if any(monomial and gap.get(monomial) == number for monomial, number in fact.gap.items()):
        yield fact, ONE
    for part, piece in product(gap.terms(), fact.gap.terms()):
        (own, number), (other, times) = part.single(), piece.single()
        if (number < 0 or own.signed) and all(context.nonzero(a) or a in own for a in other):
            factor = part * term(1 / times, [(atom, -power) for atom, power in other.items()])
            is_defined = all(e > 0 or context.nonzero(a) for a, e in factor.single()[0].items())
            is_related = not other or other.keys() & own.keys() or fact.gap * factor == gap
            if (factor.unsigned or fact.op == "==") and is_defined and is_related:
                yield fact, factor


def _deciding(context: Context, atom: Atom) -> list[Poly]:
    """What the kernel must know the sign of, to open a power, a quotient or a sine."""
    if isinstance(atom, Opaque) and isinstance(atom.term, Pow):
        return [context.value(atom.term.base)]
    if isinstance(atom, Bracket) and not context.known_sign(atom):
        # With the sign of 1/x - 1 comes that of 1 - x, which a logarithm or a root may need.
        above, below = context.as_quotient(atom.parts[0])
        factors = [x for x, _ in factors_of(context, above) if len(x) > 1]
        is_quotient = below != ONE or any(e < 0 for m in above for e in m.values())
        return factors if is_quotient or factors[1:] else []
    if is_applied(atom, "sin", "cos") and not context.known_sign(atom):
        angle = atom.parts[0] + PI.scaled(Fraction(atom.function == "cos", 2))
        return [angle, PI - angle]
    return []


def missing_signs(knowledge: Knowledge, polys: Iterable[Poly]) -> list[Lemma]:
    """Lemmas for the brackets in them that may be negative or 0, as far as the kernel knows."""
    context, atoms = knowledge.context, all_atoms(polys)
    for _ in range(2):
        atoms += all_atoms(context.group(x) for atom in atoms for x in _deciding(context, atom))
    atoms = list(dict.fromkeys(atoms))
    doubtful = [
        a
        for a in atoms
        if isinstance(a, Bracket) and not (context.known_sign(a) and context.nonzero(a))
    ]
    facts = basic_facts(knowledge, atoms) if doubtful else []
    found = ((atom, plain_sign(knowledge, atom, facts)) for atom in doubtful)
    return [
        lemma
        for atom, lemma in found
        if lemma and (lemma.op == "<" or not context.known_sign(atom))
    ]
