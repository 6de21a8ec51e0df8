"""Jensen's inequality and chords, for a function that is only declared convex or concave."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from fractions import Fraction
from functools import partial
from itertools import permutations

from prover.kernel.algebra import ONE, ZERO, Poly, magnitude, term, total
from prover.kernel.atoms import Atom, Declared, all_parts, is_reduced
from prover.kernel.rules.logarithms import chord_claim, jensen_claim
from prover.kernel.rules.substitution import rewritten
from prover.kernel.terms import FIRST, Call
from prover.language import build
from prover.search.proofs.arrows.forms import opened_atoms
from prover.search.proofs.derivation import over_all_entries
from prover.search.proofs.equations import fixed_totals, put_in
from prover.search.proofs.factoring import simplified
from prover.search.proofs.knowledge import Knowledge
from prover.search.proofs.lemmas import Lemma, by_adding, confirmed, sides_of, stated, without
from prover.search.proofs.tactics.common import Multiples, Prove, prove_gap


def declared_jensen(knowledge: Knowledge, gap: Poly, op: str, prove: Prove) -> Multiples:
    """Replace a weighted sum of values of the function by its value at the mean."""
    context, (equations, values) = knowledge.context, fixed_totals(knowledge)
    for pairs, factor in _weighted_values(knowledge, gap):
        weights = [
            x
            for weight, value in pairs
            for x in (knowledge.spell(weight), knowledge.spell.quantity(value))
        ]
        claim = build.on_sides(jensen_claim(context, weights), build.tidy)
        lemma = replace(stated(context, "jensen", claim), weights=tuple(weights))
        atoms = opened_atoms(context, lemma.gap)
        if used := [x for x, atom in zip(equations, values, strict=True) if atom in atoms]:
            small, big = (rewritten(context, x, values) for x in (lemma.small, lemma.big))
            lemma = Lemma(small, "<=", big, "substitute", (lemma, *used))
        small, big = sides_of(gap - factor * lemma.gap)
        if confirmed(context, lemma) and (rest := prove(small, op, big)):
            return [(lemma, factor), *([(rest, ONE)] if context.cleared(rest.gap) else [])]
    return []


def declared_chord(knowledge: Knowledge, gap: Poly, op: str, prove: Prove) -> Multiples:
    """Replace a value of the function, or a weighted sum of them, by the chord over its range."""
    context = knowledge.context
    for part in gap.terms():
        for atom in (a for a in part.atoms() if part.single()[0][a] == 1):
            is_sum = is_reduced(atom, knowledge.sum_kind)
            factor = -without(context, part, atom)
            for value in (a for a in (atom.body if is_sum else [atom]) if isinstance(a, Declared)):
                if not (factor * _turn(knowledge, value)).unsigned:
                    continue
                for low, high in _ends(knowledge, value, gap, prove):
                    lemma, width = _chord(knowledge, value, low, high), low.gap + high.gap
                    if is_sum:
                        weight = without(context, atom.parts[0], value)
                        each = by_adding(ZERO, "<=", weight * lemma.gap, [(lemma, weight)])
                        lemma = put_in(
                            knowledge, over_all_entries(context, knowledge.sum_kind, each)
                        )
                    share = magnitude(factor) * context.raised(width, Fraction(-1), FIRST)
                    rest = _collected(knowledge, gap - share * knowledge.expanded(lemma.gap))
                    if confirmed(context, lemma) and (others := prove_gap(rest, op, prove)):
                        return [(lemma, share), (others, ONE)]
    return []


def _collected(knowledge: Knowledge, gap: Poly) -> Poly:
    """With one coefficient in lowest terms for each value of a declared function."""
    context, factors = knowledge.context, defaultdict[Poly, Poly](Poly)
    for part in gap.terms():
        has_value = (
            a for a in part.atoms() if any(isinstance(x, Declared) for x in all_parts([a]))
        )
        atom = next((a.of or a for a in has_value), None)
        value = context.signed(atom) if atom else ONE
        factors[value] += without(context, part, atom) if atom else part
    return total(value * simplified(context, factor) for value, factor in factors.items())


def _turn(knowledge: Knowledge, value: Declared) -> Poly:
    """1 for a convex function, and -1 for a concave one."""
    is_convex = knowledge.context.statement.functions[value.function].curvature == "convex"
    return ONE if is_convex else -ONE


def _ends(
    knowledge: Knowledge, value: Declared, gap: Poly, prove: Prove
) -> Iterator[tuple[Lemma, Lemma]]:
    """a <= x and x <= b, for the value f(x) and other values f(a) and f(b) in the gap."""
    others = [a for a in gap.atoms() if isinstance(a, Declared) and a.function == value.function]
    x, points = value.parts[0], [a.parts[0] for a in others if a != value]
    for a, b in permutations(points, 2):
        if (low := prove(a, "<=", x)) and (high := prove(x, "<=", b)):
            yield low, high


def _chord(knowledge: Knowledge, value: Declared, low: Lemma, high: Lemma) -> Lemma:
    points = low.small, value.parts[0], high.big
    weights = tuple(Call(value.function, knowledge.spell(x)) for x in points)
    fact = knowledge.context.fact(chord_claim(knowledge.context, weights))
    return Lemma(fact.small, "<=", fact.big, "chord", (low, high), weights)


def _at_a_mean(
    knowledge: Knowledge, value: Declared, factor: Poly
) -> Iterator[tuple[list[tuple[Poly, Atom]], Poly]]:
    """f(sum(w*x)) has the weights w, if their sum is 1, whether or not sum(w*f(x)) is in sight."""
    context, (_, totals) = knowledge.context, fixed_totals(knowledge)
    means = [a for a in value.parts[0].atoms() if is_reduced(a, knowledge.sum_kind)]
    weights = [a.parts[0] for a, whole in totals.items() if whole == ONE and a.parts]
    for weight in [ONE] if context.expectations else weights:
        if factor.unsigned and len(means) == 1 and value.parts[0] == context.signed(means[0]):
            entry = means[0].parts[0] * term(
                Fraction(1), ((a, -e) for a, e in weight.single()[0].items())
            )
            yield [(weight, Declared(value.function, entry))], factor


def _weighted_values(
    knowledge: Knowledge, gap: Poly
) -> Iterator[tuple[list[tuple[Poly, Atom]], Poly]]:
    """The weights and values on the side that the curvature bounds, and a factor of them all."""
    context, single = knowledge.context, defaultdict[str, dict[Atom, Poly]](dict)
    turn = partial(_turn, knowledge)
    for part in gap.terms():
        for atom in (a for a in part.atoms() if part.single()[0][a] == 1):
            if isinstance(atom, Declared):
                yield from _at_a_mean(knowledge, atom, -without(context, part, atom) * turn(atom))
                known = single[atom.function]
                known[atom] = known.get(atom, ZERO) + without(context, part, atom) * turn(atom)
            elif is_reduced(atom, knowledge.sum_kind):
                for inner in (a for a in atom.body if isinstance(a, Declared)):
                    if (factor := without(context, part, atom) * turn(inner)).unsigned:
                        yield [(without(context, atom.parts[0], inner), inner)], factor
    for known in single.values():
        pairs = [(w, value) for value, w in known.items() if context.group(w).unsigned]
        if len(pairs) > 1:
            yield pairs, ONE
