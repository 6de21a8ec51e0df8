"""Bound one sum of f(x) by the totals of a simpler function, and go on with that bound.

The simpler function is a tangent; the chord between the ends of the range of x, as in Hoeffding's
lemma; or a parabola through one end, as in Bennett's inequality.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial

from prover.errors import CertificateError, InputError
from prover.kernel.algebra import ONE, ZERO, Poly, magnitude, power_product, quotient
from prover.kernel.atoms import Atom, Symbol, is_reduced
from prover.kernel.rules.substitution import rewritten
from prover.search.proofs.derivation import over_all_entries
from prover.search.proofs.entries import bounds
from prover.search.proofs.equations import put_in, with_values
from prover.search.proofs.knowledge import Knowledge, all_atoms
from prover.search.proofs.lemmas import Lemma, as_claim, by_adding, by_product, confirmed
from prover.search.proofs.numbers.calculus import transcendental_in, zeros_of
from prover.search.proofs.numbers.interpolants import interpolant
from prover.search.proofs.tactics.common import Multiples, Provers, prove_gap
from prover.search.proofs.tactics.replacing import joined, with_value
from prover.search.proofs.tactics.tangents import at_entries, sequences_in, slope_in


@dataclass(frozen=True)
class _End:
    """A bound on each entry. The ``side`` is 1 for an upper one, and -1 for a lower one."""

    value: Poly
    side: int
    lemma: Lemma


def interpolate(knowledge: Knowledge, gap: Poly, op: str, provers: Provers) -> Multiples:
    """Replace one sum of a function such as exp by that of its chord, or of a parabola."""
    for whole in (a for a in all_atoms([gap]) if is_reduced(a, knowledge.sum_kind)):
        function = whole.parts[0]
        if len(moving := sequences_in(function)) != 1 or not _is_curved(function, moving[0]):
            continue
        for nodes, ends in _nodes(knowledge, moving[0], gap):
            try:
                if multiples := _below_curve(knowledge, gap, op, provers, whole, nodes, ends):
                    return multiples
            except (CertificateError, InputError):
                # A chord divides by its width. The search then splits off the case that it is 0.
                if len(ends) == 2:
                    raise
    return []


def _is_curved(function: Poly, x: Symbol) -> bool:
    """Whether it is more than a parabola in x, whose sum the squares already know."""
    powers = (e for monomial in function for atom, e in monomial.items() if atom.varies)
    has_more = any(a.varies and (a.of or a) != x for a in function.atoms())
    return x in transcendental_in(function) or has_more or any(e not in (1, 2) for e in powers)


def _below_curve(
    knowledge: Knowledge,
    gap: Poly,
    op: str,
    provers: Provers,
    whole: Atom,
    nodes: list[Poly],
    ends: list[_End],
) -> Multiples:
    """With the polynomial through the ``nodes`` in place of the summand of ``whole``."""
    context, kind, function = knowledge.context, knowledge.sum_kind, whole.parts[0]
    (x,) = sequences_in(function)
    polynomial = interpolant(
        context, partial(_derivative_at, knowledge, function, x), nodes, context.signed(x)
    )
    height = context.expand(context.over_entries(kind, polynomial))
    rest = with_value(knowledge, gap, whole, height)
    if not (provers.is_plausible(*as_claim(rest, op)) and provers.is_plausible(rest, "<=", gap)):
        return []
    bounded = provers.of_numbers(knowledge.extended(end.lemma for end in ends))
    for turn in (ONE, -ONE):
        if entrywise := prove_gap((polynomial - function) * turn, "<=", bounded):
            if lemma := _of_totals(knowledge, rest, op, ends, provers):
                bound = over_all_entries(context, kind, entrywise)
                return joined(knowledge, gap - rest, bound, lemma, provers)
    return []


def pin(knowledge: Knowledge, gap: Poly, op: str, provers: Provers) -> Multiples:
    """In the case that the two ends of its range meet, each entry equals the mean."""
    context, kind = knowledge.context, knowledge.sum_kind
    share = quotient(ONE, context.over_entries(kind, ONE))
    for x in (a for a in all_atoms([gap]) if isinstance(a, Symbol) and a.varies):
        here = context.signed(x)
        mean = context.over_entries(kind, here) * share
        for low, high in _ranges(list(_ends(knowledge, x, gap))):
            if context.group(high.value - low.value):
                continue
            mean_above, mean_below = (over_all_entries(context, kind, y.lemma) for y in (low, high))
            at_most = by_adding(here, "<=", mean, [(high.lemma, ONE), (mean_above, share)])
            at_least = by_adding(mean, "<=", here, [(low.lemma, ONE), (mean_below, share)])
            at_the_mean = rewritten(context, gap, {x: mean})
            if lemma := with_values(knowledge, at_the_mean, op, provers.further):
                whole = Lemma(*as_claim(gap, op), "substitute", (lemma, at_most, at_least))
                is_sound = all(confirmed(context, y) for y in (at_most, at_least, whole))
                return [(whole, ONE)] if is_sound else []
    return []


def _derivative_at(knowledge: Knowledge, function: Poly, x: Symbol, order: int, at: Poly) -> Poly:
    for _ in range(order):
        function = slope_in(knowledge.context, function, x)
    return at_entries(knowledge, function, {x: at})


def _nodes(knowledge: Knowledge, x: Symbol, gap: Poly) -> Iterator[tuple[list[Poly], list[_End]]]:
    """The points of the tangents at 0 and at 1, of a chord, and of a parabola that touches at 0."""
    context, ends = knowledge.context, list(_ends(knowledge, x, gap))
    yield from (([point, point], []) for point in (ZERO, ONE))
    for low, high in _ranges(ends):
        if context.group(high.value - low.value):
            yield [low.value, high.value], [low, high]
    square = context.over_entries(knowledge.sum_kind, context.signed(x) * context.signed(x))
    if set(square.atoms()) <= set(all_atoms([gap, *(h.gap for h in knowledge.hypotheses)])):
        yield from (([ZERO, ZERO, end.value], [end]) for end in ends)


def _ranges(ends: list[_End]) -> Iterator[tuple[_End, _End]]:
    return ((low, high) for low in ends for high in ends if low.side < high.side)


def _ends(knowledge: Knowledge, x: Symbol, gap: Poly) -> Iterator[_End]:
    """From the hypotheses and the domain, and from the maxima and norms that are in the gap."""
    context, here = knowledge.context, knowledge.context.signed(x)
    atoms = all_atoms([gap, *(h.gap for h in knowledge.hypotheses)])
    facts = bounds(knowledge, atoms)
    facts += [by_adding(ZERO, "<=", here)] if here.unsigned else []
    for fact in (y for y in facts if sequences_in(y.gap) == [x]):
        for value in zeros_of(context, [fact.gap], x):
            yield _End(value, 1 if (fact.gap + here) == value else -1, fact)
    for whole in (a for a in atoms if is_reduced(a, "sum") and list(a.body) == [x]):
        if (root := 1 / whole.body[x]) > 0:
            norm, size = power_product([(context.signed(whole), root)]), magnitude(here)
            member = by_product(size, "<=", norm, [(knowledge.entry_of_sum(whole).lemma, root)])
            signed = [] if size == here else [(Lemma(here, "<=", size, "absolute"), ONE)]
            yield _End(norm, 1, by_adding(here, "<=", norm, [(member, ONE), *signed]))


def _of_totals(
    knowledge: Knowledge, gap: Poly, op: str, ends: list[_End], provers: Provers
) -> Lemma | None:
    """A claim about the totals, of which the mean lies between the ends. Known ones are put in."""
    summed = (over_all_entries(knowledge.context, knowledge.sum_kind, end.lemma) for end in ends)
    more = knowledge.extended(put_in(knowledge, lemma) for lemma in summed)
    return with_values(knowledge, gap, op, provers.of_numbers(more))
