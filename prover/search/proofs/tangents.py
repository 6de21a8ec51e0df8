"""Jensen's inequality by tangents: a summand lies on one side of its tangent at the means."""

from collections.abc import Callable
from fractions import Fraction

from prover.kernel.algebra import ONE, ZERO, Atom, Poly, alone, quotient, term, total
from prover.kernel.context import Context
from prover.kernel.syntax import AGGREGATES, Expr
from prover.language import build
from prover.search.proofs.derivation import over_all_entries
from prover.search.proofs.knowledge import Knowledge
from prover.search.proofs.lemmas import Lemma, by_adding


def jensen(
    knowledge: Knowledge,
    whole: Atom,
    convex: bool,
    prove: Callable[[Poly, str, Poly], Lemma | None],
) -> Lemma | None:
    """Bound the sum ``whole`` by the sum of its summand's value at the means."""
    context, kind, summand = knowledge.context, knowledge.sum_kind, whole.parts[0]
    varying = [atom for atom in _outside_sums(summand) if atom.varies]
    smooth = all(a.kind in ("name", "group") and context.known_sign(a) for a in varying)
    names = [atom for atom in varying if atom.kind == "name"]
    if not smooth or names == varying or any(context.known_sign(a) != 1 for a in names):
        return None
    count = context.over_entries(kind, ONE)
    totals = {name: _total(knowledge, name) for name in names}
    means = {name: context.product([totals[name][0], quotient(ONE, count)]) for name in names}
    written = {str(name.label): knowledge.spell(mean) for name, mean in means.items()}

    def at_means(poly: Poly) -> Poly:
        def change(node: Expr) -> Expr | None:
            return node if node.op in AGGREGATES else written.get(node.name)

        return context.value(build.rewrite(knowledge.spell(poly), change))

    height = at_means(summand)
    slopes = {name: at_means(_derivative(context, summand, name)) for name in names}
    tangent = height + total(slopes[name] * (alone(name) - means[name]) for name in names)
    turn = 1 if convex else -1
    lower, upper = (tangent, summand)[::turn]
    if not (entrywise := prove(lower, "<=", upper)):
        return None
    multiples = [(over_all_entries(context, kind, entrywise), ONE)]
    for name, (_, equations) in totals.items():
        multiples += [
            (lemma, (sign * slopes[name]).scaled(Fraction(turn))) for lemma, sign in equations
        ]
    small, big = (height * count, alone(whole))[::turn]
    return by_adding(small, "<=", big, multiples)


def _total(knowledge: Knowledge, name: Atom) -> tuple[Poly, list[tuple[Lemma, Poly]]]:
    """The sequence's sum, or the number that a hypothesis gives for it, with that hypothesis."""
    whole = knowledge.context.over_entries(knowledge.sum_kind, alone(name))
    for lemma in knowledge.hypotheses:
        for side, other, sign in ((lemma.big, lemma.small, ONE), (lemma.small, lemma.big, -ONE)):
            if lemma.op == "==" and side == whole and not other.varies:
                return other, [(lemma, sign)]
    return whole, []


def _outside_sums(poly: Poly) -> list[Atom]:
    found = [atom.of or atom for atom in poly.atoms()]
    inner = [x for atom in found if atom.kind == "group" for x in _outside_sums(atom.parts[0])]
    return list(dict.fromkeys(found + inner))


def _derivative(context: Context, poly: Poly, name: Atom) -> Poly:
    parts = []
    for monomial, coefficient in poly.items():
        for atom, power in monomial.items():
            inner = _derivative(context, atom.parts[0], name) if atom.kind == "group" else ZERO
            inner = -inner if inner and context.known_sign(atom) == -1 else inner
            outer = term(coefficient * power, [*monomial.items(), (atom, Fraction(-1))])
            parts.append(outer if atom == name else outer * inner)
    return total(parts)
