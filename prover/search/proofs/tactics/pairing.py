"""Cauchy-Schwarz after an inequality at each entry, as in Pinsker's and Le Cam's inequalities.

The goal is sum(u)^2 <= L1 * L2, where L1 and L2 are linear in the sums. If L1 = sum(g), L2 = sum(h)
and u^2 <= g*h at each entry, it holds. The totals that hypotheses fix leave a choice of g and h.
"""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from fractions import Fraction
from itertools import product

from prover.errors import CertificateError
from prover.kernel.algebra import LENGTH, ONE, ZERO, Poly, constant, quotient, total
from prover.kernel.atoms import Atom, Reduced, is_reduced
from prover.kernel.statement import Relation
from prover.kernel.terms import Mul, Reduce
from prover.language import build
from prover.search.proofs.equations import fixed_totals
from prover.search.proofs.factoring import factors_of
from prover.search.proofs.knowledge import Knowledge, all_atoms
from prover.search.proofs.lemmas import Lemma, confirmed, stated
from prover.search.proofs.tactics.common import Multiples, Prove
from prover.search.proofs.tactics.tangents import summand_of, tangent_of

# The share of the first of two fixed totals in a constant.
_SHARES = [Fraction(x) for x in "1/2 1/3 2/3 1 0 1/4 3/4".split()]


@dataclass(frozen=True)
class _Factor:
    """``linear`` is the sum of ``summand``, once the ``equations`` are used."""

    linear: Poly
    summand: Poly
    equations: list[Lemma]


def pair_up(knowledge: Knowledge, gap: Poly, op: str, prove: Prove) -> Multiples:
    context, kind = knowledge.context, knowledge.sum_kind
    for part in gap.terms() if op == "<=" and not gap.varies else ():
        monomial, number = part.single()
        whole = next(iter(monomial), LENGTH)
        if number > 0 or monomial != {whole: 2} or not is_reduced(whole, kind):
            continue
        factors = factors_of(context, context.expand((gap - part).scaled(-1 / number)))
        pieces = [x for x, times in factors for _ in range(times)]
        linear = [x for x in pieces if any(is_reduced(a, kind) and a != LENGTH for a in x.atoms())]
        scale = context.product([x for x in pieces if x not in linear])
        if len(linear) not in (1, 2):
            continue
        for turn in (ONE, -ONE):
            first, second = linear[0] * turn, (linear[1] if linear[1:] else ONE) * scale * turn
            for g, h in product(
                _summands(knowledge, whole, first), _summands(knowledge, whole, second)
            ):
                if lemma := _by_cauchy_schwarz(knowledge, whole, g, h, prove):
                    return [(lemma, constant(-number))]
    return []


def _summands(knowledge: Knowledge, whole: Atom, linear: Poly) -> Iterator[_Factor]:
    """The ways to write ``linear`` as one sum."""
    context, (equations, values) = knowledge.context, fixed_totals(knowledge)
    number = total(x for x in linear.terms() if x.constant)
    usable = [
        (x, atom) for x, atom in zip(equations, values, strict=True) if values[atom].rational
    ][:2]
    # With one total, the rest of a constant is shared evenly, as by the uniform distribution.
    is_shared = usable[1:] or LENGTH in all_atoms(whole.parts)
    if not number or not usable:
        yield _Factor(linear, summand_of(knowledge, linear), [])
        yield from _above_tangent(knowledge, linear)
        return
    for share in _SHARES if is_shared else [Fraction(1)]:
        multiples = []
        for (equation, atom), part in zip(usable, (share, 1 - share), strict=False):
            turn = 1 if equation.small == context.signed(atom) else -1
            multiples.append((equation, quotient(ONE, values[atom]) * number.scaled(turn * part)))
        rest = linear - total(x.gap * factor for x, factor in multiples)
        yield _Factor(linear, summand_of(knowledge, rest), [x for x, factor in multiples if factor])
    yield from _above_tangent(knowledge, linear)


def _above_tangent(knowledge: Knowledge, linear: Poly) -> Iterator[_Factor]:
    """The summand less its tangent where all entries are equal, if it has one."""
    with suppress(CertificateError):
        summand = summand_of(knowledge, linear)
        tangent, multiples = tangent_of(knowledge, summand)
        if tangent:
            rest = knowledge.context.expand(summand - tangent)
            yield _Factor(linear, rest, [x for x, _ in multiples])


def _by_cauchy_schwarz(
    knowledge: Knowledge,
    whole: Reduced,
    first: _Factor,
    second: _Factor,
    prove: Prove,
) -> Lemma | None:
    context, kind, spell = knowledge.context, knowledge.sum_kind, knowledge.spell
    u, g, h = whole.parts[0], first.summand, second.summand
    if not (bound := prove(u * u, "<=", context.product([g, h]))):
        return None
    signs = [prove(ZERO, "<=", x) for x in (g, h)]
    if not (signs[0] and signs[1]):
        return None
    totals = [Reduce(kind, spell(x)) for x in (g, h)]
    claim = Relation(build.power(spell.quantity(whole), 2), "<=", Mul(tuple(totals)))
    paired = replace(
        stated(context, "pairing", claim, [u, g, h]), premises=(bound, signs[0], signs[1])
    )
    premises = paired, *dict.fromkeys(first.equations + second.equations)
    both = context.product([first.linear, second.linear])
    goal = Lemma(paired.small, "<=", both, "substitute", premises)
    return goal if confirmed(context, paired) and confirmed(context, goal) else None
