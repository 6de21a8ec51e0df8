"""Inequalities that hold whatever the goal is, about the atoms that are in it."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from fractions import Fraction
from functools import partial
from itertools import combinations, product

from prover.errors import CertificateError
from prover.kernel.algebra import ONE, ZERO, Poly, alone, power_product, quotient, term
from prover.kernel.atoms import Atom, Symbol, is_applied, is_reduced
from prover.kernel.context import Context
from prover.kernel.functions import INDICATORS
from prover.kernel.rules.means import cauchy_schwarz_claim
from prover.kernel.terms import Defined, Reduce, Term, with_args
from prover.language import build
from prover.search.proofs.derivation import over_all_entries
from prover.search.proofs.entries import bounds, within_its_sum
from prover.search.proofs.knowledge import Knowledge, all_atoms
from prover.search.proofs.lemmas import Lemma, by_adding, stated
from prover.search.proofs.numbers.splitting import has_corner

_MOST_SUMMANDS = 12


def of_corners(knowledge: Knowledge, polys: list[Poly]) -> Iterator[Lemma]:
    """An absolute value is at least its operand, and at least the negative of that."""
    context = knowledge.context
    for atom in all_atoms(polys):
        if any(has_corner(context, atom, poly) for poly in polys):
            value = context.signed(atom)
            yield from (Lemma(x, "<=", alone(atom), "absolute") for x in (value, -value))


def of_totals(knowledge: Knowledge, gap: Poly, summands: set[Poly]) -> Iterator[Lemma]:
    """Sums of squares as they are written, and Cauchy-Schwarz wherever it needs no new sum."""
    context, kind, spell = knowledge.context, knowledge.sum_kind, knowledge.spell
    atoms = all_atoms([gap, *(hypothesis.gap for hypothesis in knowledge.hypotheses)])
    for atom in atoms:
        if is_reduced(atom, kind) and atom.has_brackets and not atom.signed:
            yield by_adding(ZERO, "<=", alone(atom))
    if len(summands) > _MOST_SUMMANDS:
        return
    yield from _squared_slacks(knowledge, atoms, summands) if kind == "sum" else ()
    yield from _under_slacks(knowledge, atoms, summands)
    ordered = sorted(summands, key=Poly.order)
    roots = [root for summand in ordered for root in _square_roots(context, summand)]
    for mark in (
        a for a in atoms if a.varies and is_indicator(context, a) and alone(a) in summands
    ):
        yield from _on_a_set(
            knowledge, mark, [u for u in roots if not (u.constant or mark in u.atoms())]
        )
    pairs = [(u, v) for u, v in combinations(roots, 2) if u * v in summands and u * u != v * v]
    places = [spell.quantity(a) for a in atoms if is_reduced(a, "max", "min") and kind == "sum"]
    for u, v in pairs:
        yield _cauchy_schwarz(knowledge, spell(u), spell(v))
        for place in places:
            with suppress(CertificateError):
                yield _cauchy_schwarz(knowledge, spell(u), spell(v), place)
    for triple in combinations(roots, 3):
        if all(pair in pairs for pair in combinations(triple, 2)) and not any(
            u.constant for u in triple
        ):
            yield _gram_determinant(knowledge, *triple)
    centred = [u for pair in pairs if ONE in pair for u in pair if u != ONE]
    for u, v in (pair for pair in pairs if pair[0] in centred and pair[1] in centred):
        mean = Reduce("E", spell(u)) if kind == "E" else Defined("mean", (spell(u),))
        other = with_args(mean, [spell(v)])
        yield _cauchy_schwarz(knowledge, build.minus(spell(u), mean), build.minus(spell(v), other))


def _squared_slacks(
    knowledge: Knowledge, atoms: list[Atom], summands: set[Poly]
) -> Iterator[Lemma]:
    """sum(g^2) <= sum(g)^2, for the slack g >= 0 of a bound on each entry."""
    context = knowledge.context
    for bound in bounds(knowledge, atoms):
        squares = context.expand(context.over_entries("sum", bound.gap * bound.gap))
        if all(a.parts[0] in summands for a in squares.atoms() if is_reduced(a, "sum")):
            within = within_its_sum(knowledge, bound)
            value = context.product([bound.gap, within.gap])
            each = Lemma(ZERO, "<=", value, "multiply", (bound, within), (ONE,))
            yield over_all_entries(context, "sum", each)


def _under_slacks(knowledge: Knowledge, atoms: list[Atom], summands: set[Poly]) -> Iterator[Lemma]:
    """sum(g*x)^2 <= sum(g) * sum(g*x^2), for the slack g >= 0 of a bound on each entry."""
    context = knowledge.context
    for bound, x in product(bounds(knowledge, atoms), (x for x in summands if x.varies)):
        g, weights = bound.gap, (bound.gap * x, bound.gap, bound.gap * x * x)
        u, *others = (context.expand(context.over_entries(knowledge.sum_kind, w)) for w in weights)
        sums = (a for y in (u, *others) for a in y.atoms() if is_reduced(a, knowledge.sum_kind))
        if all(a.parts[0] in summands for a in sums):
            square = context.product([g * x, g * x])
            signed = by_adding(ZERO, "<=", weights[2], [(bound, x * x)])
            premises = by_adding(square, "<=", square), bound, signed
            whole = context.product(others)
            yield Lemma(context.product([u, u]), "<=", whole, "pairing", premises, weights)


def _gram_determinant(knowledge: Knowledge, x: Poly, y: Poly, z: Poly) -> Lemma:
    """Cauchy-Schwarz for y and z, each less its projection on x."""
    spell, whole = knowledge.spell, partial(knowledge.context.over_entries, knowledge.sum_kind)
    residuals = (spell(whole(x * x) * u - whole(x * u) * x) for u in (y, z))
    return _cauchy_schwarz(knowledge, *residuals)


def is_indicator(context: Context, atom: Atom) -> bool:
    return is_applied(atom, *INDICATORS) or (
        isinstance(atom, Symbol) and atom.name in context.statement.subsets
    )


def is_size_of_a_set(context: Context, atom: Atom) -> bool:
    """Or the probability of an event."""
    return (
        is_reduced(atom, "sum", "E") and len(atom.body) == 1 and is_indicator(context, *atom.body)
    )


def _on_a_set(knowledge: Knowledge, mark: Atom, roots: list[Poly]) -> Iterator[Lemma]:
    """Cauchy-Schwarz between the set's indicator and each root, or what its condition compares."""
    context, kind, one = knowledge.context, knowledge.sum_kind, alone(mark)
    at_most_one, *conditions = knowledge.members(mark)
    yield from (over_all_entries(context, kind, lemma) for lemma in conditions)
    compared = context.group(mark.parts[1] - mark.parts[0]) if mark.parts else ZERO
    for u in filter(None, [*roots, compared]):
        yield _paired(knowledge, u, one, one, [(at_most_one, u * u * one)])
    share = quotient(ONE, context.over_entries(kind, ONE))
    for u in roots:
        # With I^2 <= I, the variance of an indicator I of mean P is at most P*(1 - P).
        centred = context.group(u - context.over_entries(kind, u) * share)
        chance = context.over_entries(kind, one) * share
        above = one - (one * chance).scaled(Fraction(2)) + chance * chance
        square = by_adding(ZERO, "<=", context.product([one - chance, one - chance]))
        sign = by_adding(ZERO, "<=", above, [(square, ONE), (at_most_one, one)])
        yield _paired(
            knowledge, centred, one - chance, above, [(at_most_one, centred * centred * one)], sign
        )


def _paired(
    knowledge: Knowledge,
    u: Poly,
    v: Poly,
    above: Poly,
    why: list[tuple[Lemma, Poly]],
    sign: Lemma | None = None,
) -> Lemma:
    """sum(u*v)^2 <= sum(u^2) * sum(above), where ``why`` shows that u^2 v^2 <= u^2 * above."""
    context, both = knowledge.context, knowledge.context.product([u, v])
    bound = by_adding(both * both, "<=", context.product([u * u, above]), why)
    inside, *whole = (context.over_entries(knowledge.sum_kind, x) for x in (both, u * u, above))
    premises = bound, by_adding(ZERO, "<=", u * u), sign or by_adding(ZERO, "<=", above)
    return Lemma(
        inside * inside, "<=", context.product(whole), "pairing", premises, (both, u * u, above)
    )


def _square_roots(context: Context, summand: Poly) -> Iterator[Poly]:
    """Its positive root, and that root with the signs of its factors."""
    if summand.unsigned:
        yield (root := power_product([(summand, Fraction(1, 2))]))
        odd = [
            a
            for a, e in root.single()[0].items()
            if not context.known_sign(a) and e in range(1, 99, 2)
        ]
        if odd:
            yield root * term(Fraction(1), [(atom.sign, Fraction(1)) for atom in odd])


def _cauchy_schwarz(knowledge: Knowledge, *weights: Term) -> Lemma:
    claim = build.on_sides(cauchy_schwarz_claim(knowledge.context, *weights), build.tidy)
    return replace(stated(knowledge.context, "cauchy-schwarz", claim), weights=weights)
