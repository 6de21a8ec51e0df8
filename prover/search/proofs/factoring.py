"""Goals that are plain once they are factored, such as t*(1 - t)*(x - y)^2 >= 0."""

from fractions import Fraction
from math import lcm

from flint import fmpq, fmpq_mpoly_ctx

from prover.kernel.algebra import ONE, ZERO, Atom, Poly, constant, term, total
from prover.search.proofs.knowledge import Knowledge
from prover.search.proofs.lemmas import Lemma, by_adding

_MOST_TERMS = 200
_HIGHEST_DEGREE = 24


def by_factoring(knowledge: Knowledge, small: Poly, op: str, big: Poly) -> Lemma | None:
    context, gap = knowledge.context, knowledge.expanded(big - small)
    if not gap:
        return by_adding(small, op, big) if op == "<=" else None
    product = _factored(knowledge, gap) if 1 < len(gap) <= _MOST_TERMS else None
    if product is None or context.evident_sign(product) not in ((1,) if op == "<" else (0, 1)):
        return None
    if not context.same(product, gap):
        return None
    return by_adding(small, op, big, [(by_adding(ZERO, op, product), ONE)])


def _factored(knowledge: Knowledge, gap: Poly) -> Poly | None:
    """The variables are the atoms, each with its sign, or the roots of them that occur."""
    context = knowledge.context
    atoms = [atom for atom in gap.atoms() if atom.kind != "sign"]
    powers = {atom: [monomial.get(atom, Fraction(0)) for monomial in gap] for atom in atoms}
    signed = {atom.of for atom in gap.atoms()}
    roots = {atom: lcm(*(power.denominator for power in powers[atom])) for atom in atoms}
    lowest = {atom: min([Fraction(0), *powers[atom]]) for atom in atoms}
    rows: dict[tuple[int, ...], fmpq] = {}
    for monomial, coefficient in gap.items():
        row = tuple(int((monomial.get(a, 0) - lowest[a]) * roots[a]) for a in atoms)
        mixed = any(monomial.get(a, 0) % 2 != (a.sign in monomial) for a in atoms if a in signed)
        if mixed or sum(row) > _HIGHEST_DEGREE:
            return None
        rows[row] = fmpq(coefficient.numerator, coefficient.denominator)

    def value(coefficient: Fraction, exponents: dict[Atom, Fraction]) -> Poly:
        signs = [(atom.sign, power) for atom, power in exponents.items() if atom in signed]
        return term(coefficient, [*exponents.items(), *signs])

    ring = fmpq_mpoly_ctx.get(("v", len(atoms)), "lex")
    content, factors = ring.from_dict(rows).factor()
    pieces = [
        constant(_fraction(content)),
        value(Fraction(1), lowest),
    ]
    for factor, multiplicity in factors:
        bracket = total(
            value(
                _fraction(c),
                {a: Fraction(int(e), roots[a]) for a, e in zip(atoms, row, strict=True)},
            )
            for row, c in factor.to_dict().items()
        )
        pieces += [bracket] * int(multiplicity)
    return context.product(pieces)


def _fraction(number: fmpq) -> Fraction:
    return Fraction(int(number.p), int(number.q))
