"""Jensen's inequality: a sum is compared with its value where all entries equal a mean."""

from collections.abc import Iterator, Mapping
from fractions import Fraction

from prover.kernel.algebra import LENGTH, ONE, Poly, total
from prover.kernel.atoms import Atom, Symbol, is_reduced
from prover.kernel.statement import Relation
from prover.kernel.terms import Add, Entry, Mul, Term, replaced
from prover.language import build
from prover.search.proofs.derivation import over_all_entries
from prover.search.proofs.factoring import simplified
from prover.search.proofs.knowledge import Knowledge, all_atoms
from prover.search.proofs.lemmas import (
    Lemma,
    as_claim,
    claim_of,
    in_the_words_of,
)
from prover.search.proofs.numbers.abstraction import as_one_number, by_lemma
from prover.search.proofs.tactics.common import Multiples, Provers, prove_gap
from prover.search.proofs.tactics.replacing import joined, with_value
from prover.search.proofs.tactics.tangents import (
    at_entries,
    equal_point,
    is_kinked,
    means_of,
    sequences_in,
    slope_in,
    summand_of,
)


def flatten(knowledge: Knowledge, gap: Poly, op: str, provers: Provers) -> Multiples:
    """Replace one sum by its value where all entries are equal, as Jensen may allow."""
    context, kind = knowledge.context, knowledge.sum_kind
    sums = _smooth_sums(knowledge, gap)
    for whole in sums:
        if sums == [whole] and whole in gap.atoms() and not whole.has_brackets:
            continue  # ``level`` does that
        function = whole.parts[0]
        for values in _equal_values(knowledge, function, gap):
            height = context.over_entries(kind, at_entries(knowledge, function, values))
            rest, above = with_value(knowledge, gap, whole, height), context.signed(whole) - height
            is_lower = rest != gap and provers.is_plausible(*as_claim(gap - rest, "<="))
            if is_lower and (lemma := prove_gap(rest, op, provers.further)):
                bounds = (prove_gap(side, "<=", provers.further) for side in (above, -above))
                if bound := next(filter(None, bounds), None):
                    return joined(knowledge, gap - rest, bound, lemma, provers)
    return []


def _smooth_sums(knowledge: Knowledge, gap: Poly) -> list[Atom]:
    sums = [a for a in all_atoms([gap]) if is_reduced(a, knowledge.sum_kind) and a != LENGTH]
    return [atom for atom in sums if not is_kinked(knowledge.context, atom.parts[0])]


def _equal_values(
    knowledge: Knowledge, function: Poly, gap: Poly
) -> Iterator[Mapping[Symbol, Poly]]:
    point = equal_point(knowledge, function)
    yield {x: value for x, (value, _, _) in point.items()}
    if len(point) == 1:
        ((x, (value, _, _)),) = point.items()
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
        if not context.same(rest, gap) and provers.is_plausible(*as_claim(rest, op)):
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
