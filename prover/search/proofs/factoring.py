"""Goals that are plain once they are factored, such as t*(1 - t)*(x - y)^2 >= 0."""

from collections.abc import Callable, Iterable
from fractions import Fraction
from math import lcm

from flint import fmpq, fmpq_mpoly_ctx

from prover.kernel.algebra import ONE, ZERO, Poly, quotient, term, total
from prover.kernel.atoms import Applied, Atom, Bracket, is_applied
from prover.kernel.context import Context
from prover.kernel.meaning import sign_part
from prover.kernel.ratios import fixed, fraction, is_fixed
from prover.search.proofs.knowledge import Knowledge
from prover.search.proofs.lemmas import Lemma, by_adding, confirmed, sides_of, without

_MOST_TERMS = 400
_HIGHEST_DEGREE = 40


def by_factoring(
    knowledge: Knowledge, gap: Poly, op: str, prove: Callable[[Poly, str], Lemma | None]
) -> Lemma | None:
    """``prove`` is asked for the sign of each factor whose sign matters and is not plain."""
    context, (small, big) = knowledge.context, sides_of(gap)
    numerator, divisor = context.as_quotient(gap)
    if not numerator:
        return by_adding(small, op, big) if op == "<=" else None
    if not (factors := factors_of(context, numerator)):
        return None
    pieces = [context.group(factor) for factor in _keeping_exponentials(factors)]
    whole = context.product([*pieces, quotient(ONE, divisor)])
    if not (single := context.group(whole)):
        return None
    monomial, coefficient = single.single()
    doubtful = [atom.of for atom in monomial if atom.of]
    # Clearing a divisor helps with polynomials, but only hides a logarithm's coefficient.
    is_algebraic = not any(isinstance(a, Applied) for a in numerator.atoms())
    proper = [x for x in pieces if not x.constant and (is_algebraic or not _is_divisor(x))]
    if doubtful and len(proper) < 2 and not (is_algebraic and divisor != ONE):
        return None
    signs, rest = [], Poly({monomial: coefficient})
    for atom in doubtful:
        inside = atom.parts[0] if isinstance(atom, Bracket) else context.signed(atom)
        if context.same(inside, gap) or context.same(-inside, gap):
            return None
        need = "<" if op == "<" and not context.nonzero(atom) else "<="
        found = ((turn, prove(inside.scaled(Fraction(turn)), need)) for turn in (1, -1))
        turn, lemma = next((x for x in found if x[1]), (0, None))
        if lemma is None:
            return None
        signs.append(lemma)
        rest = without(context, rest, atom).scaled(Fraction(turn))
    if context.evident_sign(rest) not in ((1,) if op == "<" else (0, 1)):
        return None
    product = (
        Lemma(ZERO, op, whole, "multiply", tuple(signs), (rest,))
        if signs
        else by_adding(ZERO, op, whole)
    )
    lemma = by_adding(small, op, big, [(product, ONE)])
    return lemma if confirmed(context, product) and confirmed(context, lemma) else None


def _keeping_exponentials(factors: list[tuple[Poly, int]]) -> list[Poly]:
    """Each factor, as often as it counts. A single bracket is not multiplied by exponentials.

    The derivatives of 1 + u - exp(-u) get simpler, and those of (1 + u)*exp(u) - 1 do not.
    """
    content, *others = [factor for factor, times in factors for _ in range(times)]
    if len(brackets := [x for x in others if len(x) > 1]) != 1:
        return [content, *others]
    growth = term(Fraction(1), [x for x in content.single()[0].items() if is_applied(x[0], "exp")])
    singles = (x for x in others if len(x) == 1)
    return [content * quotient(ONE, growth), *singles, brackets[0] * growth]


def _is_divisor(single: Poly) -> bool:
    return all(power < 0 for atom, power in single.single()[0].items() if not atom.of)


def common_divisor(poly: Poly, atoms: Iterable[Atom]) -> Poly:
    """The product of those of the atoms that the poly divides by, each to its lowest power."""
    lowest = ((a, min(fixed(m.get(a, Fraction(0))) for m in poly)) for a in atoms)
    return term(Fraction(1), [(atom, power) for atom, power in lowest if power < 0])


def simplified(context: Context, poly: Poly) -> Poly:
    """The same value as one quotient in lowest terms, or as it is if that may be undefined."""
    above, below = context.as_quotient(poly)
    while (deeper := context.as_quotient(below))[1] != ONE:
        above, below = context.expand(above * deeper[1]), deeper[0]
    factors = [factors_of(context, context.expand(x)) for x in (above, below)]
    if not all(factors):
        return poly if above else ZERO
    top, bottom = (
        context.product([context.group(x) for x, k in part for _ in range(k)]) for part in factors
    )
    whole = context.product(
        [top, quotient(ONE, context.group(bottom)), sign_part(context.group(bottom))]
    )
    is_defined = all(e > 0 or context.nonzero(a) for m in whole for a, e in m.items())
    return whole if is_defined and context.same(whole, poly) else poly


def factors_of(context: Context, poly: Poly) -> list[tuple[Poly, int]]:
    """Irreducible factors and how often each divides it, or none if it is no polynomial.

    The variables are the atoms, each with its sign, or the roots of them that occur.
    """
    atoms = [atom for atom in poly.atoms() if not atom.of]
    signed = {atom.of for atom in poly.atoms()}
    if len(poly) <= 1:
        return [(poly, 1)] if poly else []
    if len(poly) > _MOST_TERMS or not all(is_fixed(e) for m in poly for e in m.values()):
        return []
    table = [{atom: fixed(monomial.get(atom, Fraction(0))) for atom in atoms} for monomial in poly]
    roots = {atom: lcm(*(row[atom].denominator for row in table)) for atom in atoms}
    lowest = {atom: min(Fraction(0), *(row[atom] for row in table)) for atom in atoms}
    terms: dict[tuple[int, ...], fmpq] = {}
    for (monomial, coefficient), row in zip(poly.items(), table, strict=True):
        powers = tuple(int((row[a] - lowest[a]) * roots[a]) for a in atoms)
        mixed = any(row[a] % 2 != (a.sign in monomial) for a in atoms if a in signed)
        if mixed or sum(powers) > _HIGHEST_DEGREE:
            return []
        terms[powers] = fmpq(coefficient.numerator, coefficient.denominator)

    def value(coefficient: Fraction, exponents: dict[Atom, Fraction]) -> Poly:
        signs = [(atom.sign, power) for atom, power in exponents.items() if atom in signed]
        return term(coefficient, [*exponents.items(), *signs])

    content, factors = fmpq_mpoly_ctx.get(("v", len(atoms)), "lex").from_dict(terms).factor()
    found = [(value(fraction(content), lowest), 1)]
    for factor, times in factors:
        parts = (
            value(
                fraction(c),
                {a: Fraction(int(e), roots[a]) for a, e in zip(atoms, powers, strict=True)},
            )
            for powers, c in factor.to_dict().items()
        )
        found.append((total(parts), int(times)))
    return found
