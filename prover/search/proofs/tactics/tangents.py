"""The summand of a goal, the point where all entries are equal, and the tangent there."""

from collections.abc import Iterator, Mapping
from contextlib import suppress
from fractions import Fraction

from prover.errors import CertificateError
from prover.kernel.algebra import LENGTH, ONE, ZERO, Poly, alone, quotient, term, total
from prover.kernel.atoms import Atom, Bracket, Symbol, all_parts, is_applied, is_reduced
from prover.kernel.context import Context
from prover.kernel.functions import INDICATORS
from prover.kernel.rules.calculus import differentiated
from prover.kernel.rules.cases import case_context
from prover.kernel.statement import Relation
from prover.kernel.terms import Add, Term, Var
from prover.language import build
from prover.search.proofs.equations import fixed_totals
from prover.search.proofs.factoring import common_divisor, simplified
from prover.search.proofs.knowledge import Knowledge, all_atoms, extreme_side
from prover.search.proofs.lemmas import Lemma, by_adding, without
from prover.search.proofs.numbers.splitting import has_corner
from prover.search.proofs.tactics.common import Multiples, linear_factors

# For each sequence: its value if all entries are equal, and a summand that is 0 there. That comes
# with the hypothesis on this sequence alone that gave it, or else its sum is 0.
EqualPoint = dict[Symbol, tuple[Poly, Poly, Lemma | None]]

_MOST_MEANS = 3


def summand_of(knowledge: Knowledge, gap: Poly) -> Poly:
    """What sums to the gap, with one sum of each term opened. It is 0 if the gap varies."""
    kind, summands = knowledge.sum_kind, []
    for part in () if gap.varies else gap.terms():
        if sums := [a for a in linear_factors(knowledge, part, kind) if a != LENGTH]:
            # The other sums are frozen, so the most involved one is opened.
            whole = max(reversed(sums), key=lambda atom: len(all_parts([atom])))
            summands.append(without(knowledge.context, part, whole) * whole.parts[0])
        else:
            summands.append(part * quotient(ONE, alone(LENGTH)) if kind == "sum" else part)
    return total(summands)


def tangent_of(knowledge: Knowledge, summand: Poly) -> tuple[Poly, Multiples]:
    """A function of the entry with the summand's slope at the equal point, whose sum is known.

    That sum is the given multiples of the hypotheses. It is 0 if the tangent is taken at a mean.
    """
    context, point = knowledge.context, equal_point(knowledge, summand)
    values = {x: value for x, (value, _, _) in point.items()}
    smooth = total(x for x in summand.terms() if not is_kinked(context, x))
    tangent, multiples = ZERO, []
    for x, (_, feature, constraint) in point.items():
        above, below = (
            at_entries(knowledge, slope_in(context, f, x), values) for f in (smooth, feature)
        )
        slope = context.product([above, context.raised(below, Fraction(-1), Var(x.name))])
        multiplier = simplified(context, slope)
        tangent += multiplier * feature
        if constraint and multiplier:
            multiples.append(_multiple(knowledge, constraint, multiplier))
    return tangent, multiples


def _multiple(knowledge: Knowledge, constraint: Lemma, multiplier: Poly) -> tuple[Lemma, Poly]:
    """An inequality takes no negative factor, but may have come from an equation."""
    context = knowledge.context
    if constraint.op == "==" or context.group(multiplier).unsigned:
        return constraint, multiplier
    for other in constraints_of(knowledge):
        if other.gap == -constraint.gap and context.group(-multiplier).unsigned:
            return other, -multiplier
    raise CertificateError("the tangent's slope has no known sign")


def at_entries(knowledge: Knowledge, poly: Poly, values: Mapping[Symbol, Poly]) -> Poly:
    """Where the entries have these values. The totals stay as they are."""
    spell = knowledge.spell
    written = {spell.quantity(atom): spell(value) for atom, value in values.items()}
    context = knowledge.context

    def change(part: Term) -> Term | None:
        if part.bound or not part.free:
            return part
        if isinstance(part, Add):
            # As one quotient, 1 - 1/n shows its sign, and its root is that of n - 1 over that of n.
            terms = (context.value(build.rewrite(x, change)) for x in part.terms)
            return spell(_as_one_quotient(context, total(terms)))
        return written.get(part)

    return total(context.value(build.rewrite(spell(x), change)) for x in poly.terms())


def _as_one_quotient(context: Context, poly: Poly) -> Poly:
    """In factors, unless its numerator is a bracket whose sign is known, as n^2 - 1 may be."""
    divisor = common_divisor(poly, poly.atoms())
    above = context.group(poly * quotient(ONE, divisor))
    is_known = any(atom.signed for atom in above.atoms()) and context.is_positive(above)
    return above * divisor if is_known else simplified(context, poly)


def slope_in(context: Context, poly: Poly, x: Symbol) -> Poly:
    """Only a suggestion, so it may be taken where the kernel can't see that it exists."""
    positive = _positive(context, poly)
    return differentiated(case_context(context, positive) if positive else context, poly, x)


def _positive(context: Context, poly: Poly) -> list[Relation]:
    doubtful = [
        a
        for a in all_atoms([poly])
        if isinstance(a, Symbol) and not a.signed and not context.nonzero(a)
    ]
    return [
        Relation(build.number(0), "<", context.statement.term_of(atom.name)) for atom in doubtful
    ]


def is_kinked(context: Context, part: Poly) -> bool:
    atoms = [atom for atom in all_atoms([part]) if atom.varies]
    return any(
        has_corner(context, a, part) or extreme_side(a) or is_applied(a, *INDICATORS)
        for a in atoms
        if not is_applied(a, "log")
    )


def equal_point(knowledge: Knowledge, summand: Poly) -> EqualPoint:
    """From a hypothesis on the totals of each sequence, or else at its mean."""
    point: EqualPoint = {}
    for x in sequences_in(summand):
        point[x] = *_centred(knowledge, knowledge.context.signed(x), x), None
        # A strict bound on a total is never reached, so it is no case of equality.
        reached = (h for h in constraints_of(knowledge) if h.op != "<")
        for hypothesis in sorted(reached, key=lambda h: h.op != "=="):
            feature = summand_of(knowledge, hypothesis.gap)
            if sequences_in(feature) == [x]:
                if (value := _root(knowledge.context, feature, x)) is not None:
                    point[x] = value, feature, hypothesis
                    break
    return point


def means_of(knowledge: Knowledge, x: Symbol, gap: Poly) -> list[tuple[Poly, Poly]]:
    """Means of x, such as the geometric one, each with a summand that is 0 there and in total.

    They come from the sums that stand inside a function or a power, and last from that of x.
    """
    sums = [a for a in all_atoms([gap]) if is_reduced(a, knowledge.sum_kind)]
    bodies = [whole.parts[0] for whole in sums if not _is_plain_factor(whole, gap)]
    means = []
    for body in dict.fromkeys([*bodies, knowledge.context.signed(x)]):
        with suppress(CertificateError):
            means.append(_centred(knowledge, body, x))
    return means[-_MOST_MEANS:]


def _centred(knowledge: Knowledge, body: Poly, x: Symbol) -> tuple[Poly, Poly]:
    context, kind = knowledge.context, knowledge.sum_kind
    share = quotient(ONE, context.over_entries(kind, ONE))
    feature = body - context.over_entries(kind, body) * share
    if sequences_in(body) != [x] or (value := _root(context, feature, x)) is None:
        raise CertificateError("the sum is no mean of the sequence")
    return value, feature


def _is_plain_factor(whole: Atom, gap: Poly) -> bool:
    in_others = whole in all_atoms(part for atom in gap.atoms() for part in atom.parts)
    return not in_others and all(monomial.get(whole, 1) == 1 for monomial in gap)


def constraints_of(knowledge: Knowledge) -> Iterator[Lemma]:
    """The hypotheses on totals, with a product's replaced by its logarithm."""
    context, (equations, values) = knowledge.context, fixed_totals(knowledge)
    for equation, (atom, value) in zip(equations, values.items(), strict=True):
        if (whole := context.signed(atom)) not in (equation.small, equation.big):
            # A norm of 1 is a sum of 1.
            premises = by_adding(value, "<=", value), equation
            yield Lemma(whole, "<=", value, "substitute", premises)
            yield Lemma(value, "<=", whole, "substitute", premises)
    for given in (h for h in knowledge.hypotheses if not h.gap.varies):
        if not any(is_applied(atom, "exp") for atom in given.gap.atoms()):
            yield given
        elif context.is_positive(given.small) and context.is_positive(given.big):
            small, big = context.log(given.small), context.log(given.big)
            yield Lemma(small, "<=", big, "log", (given,))
            if given.op == "==":
                yield Lemma(big, "<=", small, "log", (given,))


def sequences_in(poly: Poly) -> list[Symbol]:
    """Those that stand outside every aggregate."""
    found = []
    for atom in (a.of or a for a in poly.atoms() if a.varies):
        if isinstance(atom, Symbol):
            found.append(atom)
        for part in atom.parts:
            found += sequences_in(part)
    return list(dict.fromkeys(found))


def _root(context: Context, feature: Poly, x: Symbol) -> Poly | None:
    """The x at which a constant plus a multiple of x^e, (x + c)^e or log(x) is 0."""
    moving = [part for part in feature.terms() if part.varies]
    if len(moving) != 1:
        return None
    monomial, number = moving[0].single()
    atoms = [atom for atom in monomial if atom.varies and not atom.of]
    factor = term(number, [(a, e) for a, e in monomial.items() if not a.varies])
    if len(atoms) != 1 or not all(map(context.nonzero, factor.atoms())):
        return None
    (atom,), nowhere = atoms, Var(x.name)
    value = context.product([moving[0] - feature, context.raised(factor, Fraction(-1), nowhere)])
    sign = Fraction(context.known_sign(atom) or 1)
    value = context.raised(value, 1 / monomial[atom], nowhere).scaled(sign)
    if is_applied(atom, "log"):
        return _root(context, atom.parts[0] - context.exp(value), x)
    if isinstance(atom, Bracket):
        return _root(context, atom.parts[0] - value, x)
    return value if atom == x else None
