"""Prove an inequality at each entry, and sum it. A tangent may be taken off first."""

from collections.abc import Iterator
from fractions import Fraction
from itertools import product

from prover.kernel.algebra import LENGTH, ONE, ZERO, Poly, alone, quotient, total
from prover.kernel.atoms import Atom, Symbol, is_reduced
from prover.kernel.ratios import fixed
from prover.kernel.rules.calculus import differentiated
from prover.kernel.terms import FIRST
from prover.search.proofs.derivation import over_all_entries
from prover.search.proofs.equations import fixed_totals
from prover.search.proofs.knowledge import Knowledge, all_atoms
from prover.search.proofs.lemmas import Lemma, without
from prover.search.proofs.tactics.common import Multiples, Prove, linear_factors, prove_gap
from prover.search.proofs.tactics.tangents import (
    at_entries,
    sequences_in,
    slope_in,
    summand_of,
    tangent_of,
)

_MOST_SHARED = 3


def sum_entries(knowledge: Knowledge, gap: Poly, op: str, prove: Prove) -> Multiples:
    """A goal that is one sum may hold entry by entry."""
    return summed(knowledge, summand_of(knowledge, gap), op, prove)


def sum_one_factor(knowledge: Knowledge, gap: Poly, op: str, prove: Prove) -> Multiples:
    """The square of a sum is the sum of its terms, each times the whole."""
    summand = ZERO
    for part in () if gap.varies else gap.terms():
        monomial = part.single()[0]
        powers = (a for a, e in monomial.items() if e in (2, 3, 4) and a != LENGTH)
        if whole := next((a for a in powers if is_reduced(a, knowledge.sum_kind)), None):
            summand += without(knowledge.context, part, whole) * whole.parts[0]
        else:
            summand += summand_of(knowledge, part)
    return [] if summand == summand_of(knowledge, gap) else summed(knowledge, summand, op, prove)


def sum_above_tangent(knowledge: Knowledge, gap: Poly, op: str, prove: Prove) -> Multiples:
    """Each entry may lie above the tangent at the point where all entries are equal."""
    summand = summand_of(knowledge, gap)
    tangent, constraints = tangent_of(knowledge, summand)
    multiples = summed(knowledge, summand - tangent, op, prove) if tangent else []
    return multiples and multiples + constraints


def sum_slopes(knowledge: Knowledge, gap: Poly, op: str, prove: Prove) -> Multiples:
    """A gap that doubles when each entry is repeated is the sum of its sums times its slopes.

    That is Euler's identity. It opens sums under roots, as in Minkowski's inequality.
    """
    context, kind = knowledge.context, knowledge.sum_kind
    sums = [atom for atom in all_atoms([gap]) if is_reduced(atom, kind)]
    is_linear = all(sum(fixed(e) for a, e in m.items() if a in sums) == 1 for m in gap)
    if gap.varies or is_linear or any(a in sums for x in sums for a in all_atoms(x.parts)):
        return []
    for atom in (a for m in gap for a, e in m.items() if 0 < fixed(e) < 1 and not a.constant):
        # A root has no slope at 0. Asking for it here lets the search split that case off.
        context.raised(alone(atom), Fraction(-1), FIRST)
    # A gap of means stays the same when each entry is repeated, so n times it doubles.
    for size in (ONE, alone(LENGTH)) if LENGTH in sums else (ONE,):
        slopes = (differentiated(context, gap * size, atom) * atom.parts[0] for atom in sums)
        summand = total(slopes) * quotient(ONE, size)
        if context.same(context.over_entries(kind, summand), gap):
            return summed(knowledge, summand, op, prove)
    return []


def sum_weighted(knowledge: Knowledge, gap: Poly, op: str, prove: Prove) -> Multiples:
    """Share the terms that are no sums among the entries by weights, and not evenly.

    If the weights are a factor of the whole summand, the tangent is that at the weighted mean.
    """
    context, kind = knowledge.context, knowledge.sum_kind
    terms = [x for x in gap.terms() if set(linear_factors(knowledge, x, kind)) <= {LENGTH}]
    # A multiple of n is a sum already, of equal terms.
    choices = total(terms), total(x for x in terms if not linear_factors(knowledge, x, kind))
    has_sums = not gap.varies and len(terms) < len(gap)
    for weight, whole, equation in _weights(knowledge, gap) if has_sums else ():
        for plain in filter(None, dict.fromkeys(choices)):
            inverse = context.raised(whole, Fraction(-1), FIRST)
            summand = summand_of(knowledge, gap - plain) + plain * weight * inverse
            for tangent, rise in _weighted_tangents(knowledge, summand, weight, inverse):
                if multiples := summed(knowledge, summand - tangent, op, prove):
                    turn = -ONE if equation and equation.small == whole else ONE
                    factor = (plain * inverse + rise) * turn
                    return multiples + ([(equation, factor)] if equation else [])
    return []


def sum_with_own_weights(knowledge: Knowledge, gap: Poly, op: str, prove: Prove) -> Multiples:
    """With two distributions, each of a few terms that are no sums may be shared by another."""
    plain = [x for x in gap.terms() if not linear_factors(knowledge, x, knowledge.sum_kind)]
    weights = [(w, whole, h) for w, whole, h in _weights(knowledge, gap) if h and whole == ONE]
    if gap.varies or len(weights) != 2 or len(plain) > min(_MOST_SHARED, len(gap) - 1):
        return []
    for chosen in (x for x in product(weights, repeat=len(plain)) if len(set(x)) > 1):
        summand, equations = summand_of(knowledge, gap - total(plain)), []
        for part, (weight, whole, equation) in zip(plain, chosen, strict=True):
            summand += part * weight
            equations.append((equation, -part if equation.small == whole else part))
        if multiples := summed(knowledge, summand, op, prove):
            return multiples + equations
    return []


def _weighted_tangents(
    knowledge: Knowledge, summand: Poly, weight: Poly, inverse: Poly
) -> Iterator[tuple[Poly, Poly]]:
    """None, and then the tangent at the weighted mean, with its slope times that mean."""
    context, tangent, rise = knowledge.context, ZERO, ZERO
    yield tangent, rise
    function = context.group(summand) * quotient(ONE, weight)
    moving = sequences_in(context.expand(function))
    if moving and set(moving).isdisjoint(sequences_in(weight)):
        shares = {x: weight * inverse * context.signed(x) for x in moving}
        means = {x: context.over_entries(knowledge.sum_kind, share) for x, share in shares.items()}
        for x in moving:
            slope = at_entries(knowledge, slope_in(context, function, x), means)
            tangent += slope * weight * (context.signed(x) - means[x])
            rise += slope * means[x]
        yield tangent, rise


def _weights(knowledge: Knowledge, gap: Poly) -> Iterator[tuple[Poly, Poly, Lemma | None]]:
    """Summands that are never negative, each with its total and the equation that fixes that.

    The totals are those with a value, in a divisor or inside a function. The last may be 0.
    """
    context, (equations, values) = knowledge.context, fixed_totals(knowledge)
    totals: list[tuple[Atom, Poly, Lemma | None]] = [
        (atom, value, equation)
        for equation, (atom, value) in zip(equations, values.items(), strict=True)
        if len(value) == 1 and context.is_positive(value)
    ]
    operands = [part for atom in all_atoms([gap]) for part in atom.parts]
    divisors = [a for x in (gap, *operands) for m in x for a, e in m.items() if e < 0]
    inside = [a for x in operands for a in x.atoms() if _is_power_sum(a)]
    inside.sort(key=context.nonzero, reverse=True)
    totals += [(a, alone(a), None) for a in dict.fromkeys(divisors + inside) if a not in values]
    for atom, value, equation in totals:
        is_plain = is_reduced(atom, knowledge.sum_kind) and not (atom.signed or atom.has_brackets)
        if is_plain and atom != LENGTH:
            yield atom.parts[0], value, equation


def _is_power_sum(atom: Atom) -> bool:
    return is_reduced(atom, "sum", "E") and all(isinstance(x, Symbol) for x in atom.body)


def summed(knowledge: Knowledge, summand: Poly, op: str, prove: Prove) -> Multiples:
    """The sum of ``0 op summand``, if that holds at each entry."""
    lemma = prove_gap(summand, op, prove) if summand.varies else None
    return [(over_all_entries(knowledge.context, knowledge.sum_kind, lemma), ONE)] if lemma else []
