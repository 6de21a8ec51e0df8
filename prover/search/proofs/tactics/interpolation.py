"""Bound one sum of f(x) by the totals of a simpler function, and go on with that bound.

The simpler function is a tangent, as in Jensen's inequality; the chord between the ends of the
range of x, as in Hoeffding's lemma; or a parabola through one end, as in Bennett's inequality.
"""

from collections.abc import Iterator, Mapping
from contextlib import nullcontext, suppress
from dataclasses import dataclass
from fractions import Fraction
from functools import partial

from prover.errors import CertificateError, InputError
from prover.kernel.algebra import LENGTH, ONE, ZERO, Poly, magnitude, power_product, quotient, total
from prover.kernel.atoms import Atom, Symbol, is_reduced
from prover.kernel.rules.substitution import rewritten
from prover.kernel.statement import Relation
from prover.kernel.terms import Add, Entry, Mul, Term, replaced
from prover.language import build
from prover.search.proofs.derivation import over_all_entries
from prover.search.proofs.entries import bounds
from prover.search.proofs.equations import put_in, with_values
from prover.search.proofs.factoring import simplified
from prover.search.proofs.knowledge import Knowledge, all_atoms
from prover.search.proofs.lemmas import (
    Lemma,
    by_adding,
    by_product,
    claim_of,
    confirmed,
    in_the_words_of,
    restated,
    sides_of,
)
from prover.search.proofs.numbers.abstraction import as_one_number, by_lemma
from prover.search.proofs.numbers.calculus import transcendental_in, zeros_of
from prover.search.proofs.numbers.interpolants import interpolant
from prover.search.proofs.reductions import by_boards
from prover.search.proofs.tactics.common import Multiples, Provers, prove_gap
from prover.search.proofs.tactics.tangents import (
    at_entries,
    equal_point,
    is_kinked,
    means_of,
    sequences_in,
    slope_in,
    summand_of,
)


@dataclass(frozen=True)
class _End:
    """A bound on each entry. The ``side`` is 1 for an upper one, and -1 for a lower one."""

    value: Poly
    side: int
    lemma: Lemma


def flatten(knowledge: Knowledge, gap: Poly, op: str, provers: Provers) -> Multiples:
    """Replace one sum by its value where all entries are equal, as Jensen may allow."""
    context, kind = knowledge.context, knowledge.sum_kind
    sums = _smooth_sums(knowledge, gap)
    for whole in (a for a in sums if sums[1:] or a not in gap.atoms() or a.has_brackets):
        function = whole.parts[0]
        for values in _equal_values(knowledge, function, gap):
            height = context.over_entries(kind, at_entries(knowledge, function, values))
            rest, above = _with_value(knowledge, gap, whole, height), context.signed(whole) - height
            is_lower = rest != gap and provers.is_plausible(*_sides(gap - rest, "<="))
            if is_lower and (lemma := prove_gap(rest, op, provers.further)):
                bounds = (prove_gap(side, "<=", provers.further) for side in (above, -above))
                if bound := next(filter(None, bounds), None):
                    return _joined(knowledge, gap - rest, bound, lemma, provers)
    return []


def _equal_values(
    knowledge: Knowledge, function: Poly, gap: Poly
) -> Iterator[Mapping[Symbol, Poly]]:
    point = equal_point(knowledge, function)
    yield {x: value for x, (value, _, _) in point.items()}
    for x, (value, _, _) in point.items() if len(point) == 1 else ():
        yield from ({x: mean} for mean, _ in means_of(knowledge, x, gap) if mean != value)


def level(knowledge: Knowledge, gap: Poly, op: str, provers: Provers) -> Multiples:
    """Make all entries equal to a mean of theirs, in all the sums at once. That is Jensen."""
    context, kind = knowledge.context, knowledge.sum_kind
    function = total(part for part in summand_of(knowledge, gap).terms() if part.varies)
    if len(moving := sequences_in(function)) != 1 or is_kinked(context, function):
        return []
    for mean, feature in means_of(knowledge, moving[0], gap):
        height = at_entries(knowledge, function, {moving[0]: mean})
        rest = knowledge.expanded(gap - context.over_entries(kind, function - height))
        if not context.same(rest, gap) and provers.is_plausible(*_sides(rest, op)):
            if entrywise := _above_tangent(knowledge, function, feature, moving[0], mean, provers):
                if lemma := prove_gap(rest, op, provers.of_numbers(knowledge)):
                    return [(over_all_entries(context, kind, entrywise), ONE), (lemma, ONE)]
    return []


def _above_tangent(
    knowledge: Knowledge, function: Poly, feature: Poly, x: Symbol, mean: Poly, provers: Provers
) -> Lemma | None:
    """The function lies above the multiple of the feature that touches it at the mean.

    If it can be, that is shown for any point in the range of x, and not only for the mean.
    """
    context, spell, point = knowledge.context, knowledge.spell, as_one_number(knowledge.spell(mean))

    def there(written: Term) -> Term:
        return replaced(
            written, lambda y, _: point if y == Entry(x.name) else y if y.bound else None
        )

    slopes = slope_in(context, function, x), slope_in(context, feature, x)
    slope = simplified(
        context, context.product([slopes[0], context.raised(slopes[1], Fraction(-1), point)])
    )
    moving = spell(total(part for part in feature.terms() if part.varies))
    rise = Mul((there(spell(slope)), build.minus(moving, there(moving))))
    claim = Relation(Add((there(spell(function)), rise)), "<=", spell(function))
    fact, bounds = context.fact(claim), list[Lemma]()
    if not provers.is_plausible(fact.small, "<=", fact.big):
        return None
    for given in (h for h in knowledge.hypotheses if h.op != "==" and sequences_in(h.gap) == [x]):
        at_mean = context.fact(claim_of(spell, given).changed(there))
        if lemma := provers.further(at_mean.small, at_mean.op, at_mean.big):
            bounds += [given, in_the_words_of(context, lemma, at_mean.written)]
    closed = [h for h in knowledge.hypotheses if not h.gap.varies]
    lemma = by_lemma(knowledge, claim, [*bounds, *closed], provers.in_a_lemma)
    return lemma or provers.of_numbers(knowledge)(fact.small, "<=", fact.big)


def interpolate(knowledge: Knowledge, gap: Poly, op: str, provers: Provers) -> Multiples:
    """Replace one sum of a function such as exp by that of its chord, or of a parabola."""
    for whole in (a for a in all_atoms([gap]) if is_reduced(a, knowledge.sum_kind)):
        function = whole.parts[0]
        if len(moving := sequences_in(function)) != 1 or not _is_curved(function, moving[0]):
            continue
        for nodes, ends in _nodes(knowledge, moving[0], gap):
            with suppress(CertificateError, InputError) if len(ends) < 2 else nullcontext():
                if multiples := _below_curve(knowledge, gap, op, provers, whole, nodes, ends):
                    return multiples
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
    rest = _with_value(knowledge, gap, whole, height)
    if not (provers.is_plausible(*_sides(rest, op)) and provers.is_plausible(rest, "<=", gap)):
        return []
    bounded = provers.of_numbers(knowledge.extended(end.lemma for end in ends))
    for turn in (ONE, -ONE):
        if entrywise := prove_gap((polynomial - function) * turn, "<=", bounded):
            if lemma := _of_totals(knowledge, rest, op, ends, provers):
                bound = over_all_entries(context, kind, entrywise)
                return _joined(knowledge, gap - rest, bound, lemma, provers)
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
            bounds = tuple(
                by_adding(
                    small, "<=", big, [(end, ONE), (over_all_entries(context, kind, other), share)]
                )
                for small, big, end, other in (
                    (here, mean, high.lemma, low.lemma),
                    (mean, here, low.lemma, high.lemma),
                )
            )
            if lemma := with_values(
                knowledge, rewritten(context, gap, {x: mean}), op, provers.further
            ):
                small, big = sides_of(gap)
                whole = Lemma(small, op, big, "substitute", (lemma, *bounds))
                return (
                    [(whole, ONE)] if all(confirmed(context, y) for y in (*bounds, whole)) else []
                )
    return []


def _sides(gap: Poly, op: str) -> tuple[Poly, str, Poly]:
    small, big = sides_of(gap)
    return small, op, big


def _smooth_sums(knowledge: Knowledge, gap: Poly) -> list[Atom]:
    sums = [a for a in all_atoms([gap]) if is_reduced(a, knowledge.sum_kind) and a != LENGTH]
    return [atom for atom in sums if not is_kinked(knowledge.context, atom.parts[0])]


def _with_value(knowledge: Knowledge, gap: Poly, whole: Atom, value: Poly) -> Poly:
    spell = knowledge.spell
    changed = total(part for part in gap.terms() if whole in all_atoms([part]))
    written = build.swapped(spell(changed), spell.quantity(whole), spell(value))
    others = knowledge.context.value(written)
    # A sum of logarithms is spelled as a product.
    others = rewritten(knowledge.context, changed, {whole: value}) if others == changed else others
    return gap - changed + others


def _joined(
    knowledge: Knowledge, change: Poly, bound: Lemma, rest: Lemma, provers: Provers
) -> Multiples:
    """The ``change`` that the bound on one sum makes to the gap is not negative."""
    if knowledge.context.same(change, bound.gap):
        return [(bound, ONE), (rest, ONE)]
    small, big = sides_of(knowledge.expanded(bound.gap))
    more = knowledge.extended([restated(bound, small, big)])
    lemma = prove_gap(change, "<=", provers.of_numbers(more)) or by_boards(more, change, "<=")
    return [(lemma, ONE), (rest, ONE)] if lemma else []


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
