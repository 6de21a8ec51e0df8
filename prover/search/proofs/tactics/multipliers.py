"""An inequality at each entry, found by a linear program on sample points.

The summand may shed any multiple of what has a known sum: that of a hypothesis on the totals, or
g(x[i + 1]) - g(x[i]) on a circle, which telescopes, or g(x) - g(mean(x)) for a convex g.
A multiplier may hold n and the scalars.
"""

from collections.abc import Iterator
from contextlib import suppress
from fractions import Fraction

from prover.errors import CertificateError
from prover.kernel.algebra import LENGTH, ONE, ZERO, Poly, alone, quotient, term, total
from prover.kernel.atoms import Bracket, Position, is_reduced
from prover.kernel.statement import Relation
from prover.kernel.terms import Entry, Term, at_index
from prover.language import build
from prover.search.proofs.knowledge import Knowledge, all_atoms
from prover.search.proofs.lemmas import Lemma
from prover.search.proofs.numbers.abstraction import Abstraction
from prover.search.proofs.numbers.facts import facts_about
from prover.search.proofs.numbers.fitting import fit, units_in
from prover.search.proofs.numbers.sampling import Sample
from prover.search.proofs.positions.facts import has_next_entry, places_in, rotated
from prover.search.proofs.tactics.common import Multiples, Prove, Provers, linear_factors
from prover.search.proofs.tactics.entrywise import summed
from prover.search.proofs.tactics.tangents import (
    at_entries,
    constraints_of,
    sequences_in,
    summand_of,
)

_MOST_OPTIONS, _MOST_NUMBERS = 12, 7

# A summand, with lemmas that its sum is at least 0, and if so that it is at most 0.
_Feature = tuple[Poly, list[Lemma]]


def sum_with_multipliers(knowledge: Knowledge, gap: Poly, op: str, prove: Prove) -> Multiples:
    features = [*_round_the_circle(knowledge, gap), *_of_hypotheses(knowledge)]
    return _shedding(knowledge, gap, op, [*features, *_centred(knowledge, gap)], prove)


def sum_with_jensen(knowledge: Knowledge, gap: Poly, op: str, provers: Provers) -> Multiples:
    """For a goal that bounds a sum about the mean by one that is not, as centring lemmas do."""
    features = list(_above_the_mean(knowledge, gap, provers.further))
    return _shedding(knowledge, gap, op, features, provers.of_numbers(knowledge))


def _shedding(
    knowledge: Knowledge, gap: Poly, op: str, features: list[_Feature], prove: Prove
) -> Multiples:
    context, spell, summand = knowledge.context, knowledge.spell, summand_of(knowledge, gap)
    pairs = ((x, scale) for scale in _scales(knowledge, summand) for x in features)
    options = [(x, scale) for x, scale in pairs if scale.unsigned or _is_zero(x)][:_MOST_OPTIONS]
    if not (summand.varies and options):
        return []
    written = [spell(context.product([-feature, scale])) for (feature, _), scale in options]
    everything = Relation(spell(summand), "<=", build.add(written))
    numbers = Abstraction(knowledge, [everything])
    if len(numbers.fresh) > _MOST_NUMBERS:
        return []
    numbers.assume(facts_about(knowledge, summand + total(x for x, _ in features)))
    batch, base = Sample(numbers.inner(everything)).batch, numbers.renamed(everything.left)
    is_free = (_is_zero(x) or len(x[1]) > 1 for x, _ in options)
    columns = list(zip(map(numbers.renamed, written), is_free, strict=True))
    found = fit(batch, base, columns, units_in(summand), strict=op == "<")
    multiples: Multiples = []
    for ((feature, lemmas), scale), coefficient in zip(options, found or (), strict=False):
        summand -= coefficient * scale * feature
        if coefficient.unsigned or _is_zero((feature, lemmas)):
            multiples += [(x, coefficient * scale) for x in lemmas[:1] if coefficient]
        else:
            multiples.append((lemmas[1], -coefficient * scale))
    rest = summed(knowledge, summand, op, prove) if any(found or ()) else []
    return rest and rest + multiples


def _is_zero(feature: _Feature) -> bool:
    """Whether its sum is 0 by one equation, or by itself."""
    return all(lemma.op == "==" for lemma in feature[1])


def _centred(knowledge: Knowledge, gap: Poly) -> Iterator[_Feature]:
    """The brackets such as x - E(x), whose sum is 0."""
    context = knowledge.context
    for atom in (a for a in all_atoms([gap]) if isinstance(a, Bracket) and a.varies):
        if context.same(context.over_entries(knowledge.sum_kind, atom.parts[0]), ZERO):
            yield atom.parts[0], []


def _above_the_mean(knowledge: Knowledge, gap: Poly, prove: Prove) -> Iterator[_Feature]:
    """g(x) - g(mean(x)), for each sum of a g that the gap gains by, if another sum has the mean."""
    context, kind = knowledge.context, knowledge.sum_kind
    sums = [atom for atom in gap.atoms() if is_reduced(atom, kind)]
    for part in (x for x in gap.terms() if x.unsigned):
        for whole in linear_factors(knowledge, part, kind):
            function = whole.parts[0]
            if len(moving := sequences_in(function)) != 1:
                continue
            first = context.over_entries(kind, context.signed(moving[0]))
            with_mean = [a for a in sums if set(first.atoms()) & set(all_atoms(a.parts))]
            if with_mean and whole not in with_mean:
                mean = first * quotient(ONE, context.over_entries(kind, ONE))
                height = at_entries(knowledge, function, {moving[0]: mean})
                if lemma := prove(context.over_entries(kind, height), "<=", context.signed(whole)):
                    yield function - height, [lemma]


def _of_hypotheses(knowledge: Knowledge) -> Iterator[_Feature]:
    given = [x for x in constraints_of(knowledge) if x.rule != "rotation"]
    for position, lemma in enumerate(given):
        is_new = all(other.gap != -lemma.gap for other in given[:position])
        if is_new and (feature := summand_of(knowledge, lemma.gap)).varies:
            yield feature, [lemma, *(other for other in given if other.gap == -lemma.gap)]


def _round_the_circle(knowledge: Knowledge, gap: Poly) -> Iterator[_Feature]:
    context = knowledge.context
    places, summand = [x for x in places_in(knowledge, gap) if x.free], summand_of(knowledge, gap)
    # The summand's own terms in one entry are the likeliest to telescope.
    own = (
        _varying(part) for part in knowledge.expanded(summand).terms() if not has_next_entry(part)
    )
    shapes: list[Term] = [knowledge.spell(shape) for shape in own if shape != ONE]
    for x in (Entry(symbol.name) for symbol in sequences_in(summand)):
        shapes = [x, *shapes, build.power(x, 2)]
        if context.is_positive(context.value(x)):
            shapes += [build.apply("log", x), build.power(x, -1)]
    for here in dict.fromkeys(map(context.value, shapes)) if places else ():
        for place in places:
            with suppress(CertificateError):
                there = context.value(at_index(knowledge.spell(here), place))
                yield here - there, rotated(knowledge, here, place)


def _varying(part: Poly) -> Poly:
    return term(Fraction(1), [(atom, e) for atom, e in part.single()[0].items() if atom.varies])


def _scales(knowledge: Knowledge, summand: Poly) -> list[Poly]:
    """1, the factors that the summand's terms have at every entry, and n if that is in sight."""
    closed = (
        term(Fraction(1), [(a, e) for a, e in monomial.items() if not (a.varies or a.constant)])
        for monomial in (*summand, *knowledge.expanded(summand))
    )
    scales = [ONE, *sorted(closed, key=lambda x: not x.unsigned)]
    if not {LENGTH, Position()}.isdisjoint(all_atoms([summand])):
        scales += [alone(LENGTH), quotient(ONE, alone(LENGTH))]
    return list(dict.fromkeys(scales))
