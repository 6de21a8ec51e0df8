"""Goals with a maximum, a minimum or an absolute value."""

from fractions import Fraction

from prover.kernel.algebra import ONE, Poly, alone, constant, magnitude, quotient
from prover.kernel.atoms import Atom, is_reduced
from prover.kernel.statement import Relation
from prover.language import build
from prover.search.proofs.derivation import over_all_entries
from prover.search.proofs.knowledge import Knowledge, extreme_side
from prover.search.proofs.lemmas import Lemma, without
from prover.search.proofs.tactics.common import Multiples, Prove, linear_factors, prove_gap


def each_option(knowledge: Knowledge, gap: Poly, op: str, prove: Prove) -> Multiples:
    """A maximum is small enough if all that it chooses from are; a minimum likewise."""
    for part in gap.terms():
        for atom in linear_factors(knowledge, part, "max", "greatest", "min", "least"):
            factor, upper = without(knowledge.context, part, atom), extreme_side(atom) > 0
            factor = -factor if upper else factor
            if knowledge.context.evident_sign(factor) != 1 or (gap.varies and not atom.varies):
                continue
            rest = (gap - part) * quotient(ONE, factor)
            goals = [(x, op, rest) if upper else (-rest, op, x) for x in atom.parts]
            if len(lemmas := [x for goal in goals if (x := prove(*goal))]) < len(goals):
                continue
            if is_reduced(atom, "max", "min"):
                whole = over_all_entries(knowledge.context, atom.kind, lemmas[0])
            else:
                whole = _each(knowledge, atom, rest if upper else -rest, op, lemmas)
            if whole.op == op:
                return [(whole, factor)]
    return []


def both_signs(knowledge: Knowledge, gap: Poly, op: str, prove: Prove) -> Multiples:
    """|u| is small enough if u and -u are."""
    for part in gap.terms():
        monomial, coefficient = part.single()
        atom = next(iter(monomial), None)
        if atom and atom.signed and monomial == {atom: 1} and coefficient < 0:
            limit, written = (gap - part).scaled(-1 / coefficient), knowledge.spell.quantity(atom)
            inside = knowledge.context.value(written)
            if len(inside) == 1 and knowledge.context.known_sign(atom):
                continue
            if (up := prove(inside, op, limit)) and (down := prove(-inside, op, limit)):
                claim = Relation(build.apply("abs", written), op, knowledge.spell(limit))
                whole = Lemma(alone(atom), op, limit, "each", (up, down), written=claim)
                return [(whole, constant(-coefficient))]
    return []


def by_absolute_values(knowledge: Knowledge, gap: Poly, op: str, prove: Prove) -> Multiples:
    """Under a sum, write max(a, b) as (a + b + |a - b|)/2, and the minimum likewise."""
    context, kind = knowledge.context, knowledge.sum_kind
    for part in gap.terms():
        for whole in linear_factors(knowledge, part, kind):
            corner = next(iter(whole.body), whole)
            if len(corner.parts) != 2 or whole.parts[0] != context.signed(corner):
                continue
            if not (side := extreme_side(corner)):
                continue
            factor, (a, b) = without(context, part, whole), corner.parts
            width = magnitude(context.group(a - b)).scaled(Fraction(side))
            change = whole.parts[0] - (a + b + width).scaled(Fraction(1, 2))
            change = change if factor.unsigned else -change
            rest = gap - magnitude(factor) * context.expand(context.over_entries(kind, change))
            if not factor.single()[0].signed and (lemma := prove_gap(rest, op, prove)):
                if each := prove_gap(change, "<=", prove):
                    return [
                        (over_all_entries(context, kind, each), magnitude(factor)),
                        (lemma, ONE),
                    ]
    return []


def _each(knowledge: Knowledge, atom: Atom, limit: Poly, op: str, lemmas: list[Lemma]) -> Lemma:
    turn = extreme_side(atom)
    small, big = (knowledge.context.signed(atom), limit)[::turn]
    left, right = (knowledge.spell.quantity(atom), knowledge.spell(limit))[::turn]
    return Lemma(small, op, big, "each", tuple(lemmas), written=Relation(left, op, right))
