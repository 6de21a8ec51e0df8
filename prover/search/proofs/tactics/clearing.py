"""Rid a goal of divisors and of roots."""

from fractions import Fraction
from math import lcm

from prover.kernel.algebra import (
    ONE,
    Poly,
    alone,
    constant,
    magnitude,
    power_product,
    quotient,
    term,
)
from prover.kernel.atoms import Atom, Bracket, Reduced
from prover.kernel.ratios import fixed
from prover.kernel.statement import Relation
from prover.language import build
from prover.search.proofs.factoring import common_divisor
from prover.search.proofs.knowledge import Knowledge, all_atoms
from prover.search.proofs.lemmas import Lemma, by_adding, by_product, confirmed, sides_of
from prover.search.proofs.tactics.common import Multiples, Prove, prove_gap

_HIGHEST_ROOT = 6


def clear_divisors(knowledge: Knowledge, gap: Poly, op: str, prove: Prove) -> Multiples:
    """Multiply by the brackets that the goal divides by, so that they can be opened."""
    divisor = common_divisor(gap, (a for a in gap.atoms() if isinstance(a, Bracket)))
    if divisor == ONE:
        return []
    # A bracket that ends up alone is read back as its terms, which the divisor won't cancel.
    cleared = gap * quotient(ONE, divisor)
    if any(m == {a: 1} for m in cleared for a in m if isinstance(a, Bracket)):
        divisor *= term(Fraction(1), [(divisor.atoms()[0], Fraction(-2))])
    lemma = prove_gap(gap * quotient(ONE, divisor), op, prove)
    return [(lemma, divisor)] if lemma else []


def clear_variances(knowledge: Knowledge, gap: Poly, op: str, prove: Prove) -> Multiples:
    """Multiply by divisors such as Var(X), which lose their sign once they are multiplied out."""
    totals = (a for a in gap.atoms() if isinstance(a, Reduced) and a.has_brackets and not a.signed)
    divisor = common_divisor(gap, totals)
    lemma = prove_gap(gap * quotient(ONE, divisor), op, prove) if divisor != ONE else None
    return [(lemma, divisor)] if lemma else []


def clear_roots(knowledge: Knowledge, gap: Poly, op: str, prove: Prove) -> Multiples:
    """Raise both sides to a power that takes the roots off the brackets."""
    small, big = sides_of(gap)
    roots = [
        fixed(power).denominator
        for monomial in gap
        for atom, power in monomial.items()
        if any(isinstance(inner, Bracket) for inner in all_atoms([alone(atom)]))
    ]
    order = Fraction(lcm(*roots))
    if not (1 < order <= _HIGHEST_ROOT and small and big and small.unsigned and big.unsigned):
        return []
    lower, upper = (power_product([(knowledge.context.group(x), order)]) for x in (small, big))
    if op == "<" and not all(map(knowledge.context.nonzero, upper.atoms())):
        return []
    lemma = prove(lower, op, upper)
    return [(by_product(small, op, big, [(lemma, 1 / order)]), ONE)] if lemma else []


def take_roots(knowledge: Knowledge, gap: Poly, op: str, prove: Prove) -> Multiples:
    """A power of a sum of roots, as (sqrt(a) + sqrt(b))^2, is better left closed."""
    small, big = sides_of(gap)
    if op != "<=" or not all(len(x) == 1 and x.unsigned for x in (small, big)):
        return []
    for atom, power in (*big.single()[0].items(), *small.single()[0].items()):
        if isinstance(atom, Bracket) and fixed(power) > 1:
            if any(fixed(e) % 1 for monomial in atom.parts[0] for e in monomial.values()):
                roots = (power_product([(x, 1 / power)]) for x in (small, big))
                # Read again, a bracket that stands alone is its terms.
                lower, upper = (knowledge.context.value(knowledge.spell(x)) for x in roots)
                lemma = prove(lower, op, upper)
                return [(by_product(small, op, big, [(lemma, power)]), ONE)] if lemma else []
    return []


def isolate_root(knowledge: Knowledge, gap: Poly, op: str, prove: Prove) -> Multiples:
    """Put one square root, or one absolute value, alone on a side, and square."""
    context, two = knowledge.context, Fraction(2)
    for part in gap.terms():
        monomial = part.single()[0]
        is_root = any(
            isinstance(e, Fraction) and e.denominator == 2 and not a.constant
            for a, e in monomial.items()
        )
        is_size = any(
            a.signed and not a.varies and not context.known_sign(a) and e == 1
            for a, e in monomial.items()
        )
        size, rest = magnitude(part), context.group(gap - part)
        if monomial.signed or not (is_root or is_size) or not rest:
            continue
        lower, upper = (magnitude(rest), size) if part.unsigned else (size, magnitude(rest))
        sides = [power_product([(side, two)]) for side in (lower, upper)]
        if len(_under_roots(knowledge, sides[1] - sides[0])) >= len(_under_roots(knowledge, gap)):
            continue
        if not (squares := prove(sides[0], op, sides[1])):
            continue
        roots = by_product(lower, op, upper, [(squares, 1 / two)])
        if not confirmed(context, roots):
            continue
        if part.unsigned:
            below_its_size = Lemma(-rest, "<=", lower, "absolute")
            return [(roots, ONE)] if -rest == lower else [(roots, ONE), (below_its_size, ONE)]
        if rest.unsigned:
            return [(roots, ONE)]
        small, big = sides_of(gap - part)
        if sign := prove(small, "<=", big):
            return [(roots, ONE), (_size_of_positive(knowledge, rest, sign), ONE)]
    return []


def _under_roots(knowledge: Knowledge, gap: Poly) -> set[Atom]:
    """The quantities that stand under a root or in an absolute value, once it is multiplied out."""
    opened = knowledge.expanded(gap)
    inside = (
        part for atom in all_atoms([opened]) if isinstance(atom, Bracket) for part in atom.parts
    )
    return {
        atom
        for poly in (opened, *inside)
        for monomial in poly
        for atom, power in monomial.items()
        if not atom.of and not atom.constant
        if fixed(power) % (1 if knowledge.context.known_sign(atom) else 2)
        != (atom.sign in monomial)
    }


def _size_of_positive(knowledge: Knowledge, value: Poly, sign: Lemma) -> Lemma:
    """|u| <= u, from 0 <= u."""
    written = knowledge.spell(value)
    both = by_adding(value, "<=", value), by_adding(-value, "<=", value, [(sign, constant(2))])
    claim = Relation(build.apply("abs", written), "<=", written)
    return Lemma(magnitude(value), "<=", value, "each", both, written=claim)
