"""The bounds that authors use without a word, such as 1 + u <= exp(u) and Bernoulli's inequality.

One of them takes a power or a logarithm out of the claim. The sample says which is good enough.
"""

from collections import defaultdict
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from fractions import Fraction
from functools import cache

from prover.errors import CertificateError, InputError
from prover.kernel.algebra import (
    ONE,
    ZERO,
    Monomial,
    Poly,
    alone,
    constant,
    magnitude,
    power_product,
    quotient,
    term,
    total,
)
from prover.kernel.atoms import Bracket, Opaque, Symbol, is_applied
from prover.kernel.context import Context
from prover.kernel.ratios import fixed
from prover.kernel.statement import Relation
from prover.kernel.terms import Pow, Term, substituted
from prover.language.binding import Roles
from prover.language.plain import parse_links
from prover.search import effort
from prover.search.proofs.knowledge import Knowledge
from prover.search.proofs.lemmas import (
    Lemma,
    by_adding,
    confirmed,
    in_the_words_of,
    sides_of,
    unless_plain,
    without,
)
from prover.search.proofs.numbers.abstraction import as_one_number, by_lemma
from prover.search.proofs.numbers.sampling import Sample
from prover.search.proofs.subproofs import Within

# Each has the quantity on its left, and its conditions after it. The crudest come first.
_OF_POWERS = [
    "u^r <= 1; u <= 1; 0 <= r",
    "u^r >= 1; 1 <= u; 0 <= r",
    "u^r <= u; u <= 1; 1 <= r",
    "u^r >= u; u <= 1; 0 <= r; r <= 1",
    "u^r >= 1 + r*(u - 1); 1 <= r",
    "u^r <= 1 + r*(u - 1); 0 <= r; r <= 1",
    "u^r >= 1 + r*(u - 1); r <= 0",
    "u^r <= exp(r*(u - 1)); 0 <= r",
    "u^r >= exp(r*(1 - 1/u)); 0 <= r",
]
# v is the bound on u that the triangle inequality gives.
_OF_SIZES = ["u^r <= v^r; u <= v; 0 <= r"]
_OF_EXPONENTIALS = [
    "exp(u) <= 1; u <= 0",
    "exp(u) >= 1; 0 <= u",
    "exp(u) >= 1 + u",
    "exp(u) <= 1/(1 - u); u < 1",
]
_OF_LOGARITHMS = ["log(u) <= u - 1", "log(u) >= 1 - 1/u"]
_EFFORT_A_BOUND = 1


@dataclass(frozen=True)
class _Quantity:
    """A gap has ``factor`` times it. The ``values`` of u and r say what it is in the ``bounds``."""

    factor: Poly
    values: dict[str, Poly]
    bounds: list[str]


def by_textbook_bound(
    knowledge: Knowledge,
    sample: Sample,
    gap: Poly,
    op: str,
    prove: Callable[[Poly, str], Lemma | None],
    within: Within,
) -> Lemma | None:
    """``0 op gap``. ``within`` proves the bound itself, and ``prove`` all else."""
    context, (small, big) = knowledge.context, sides_of(gap)
    for quantity in _quantities(context, knowledge.expanded(gap)):
        signs = sample.signs(quantity.factor)
        values = {x: as_one_number(knowledge.spell(y)) for x, y in quantity.values.items()}
        for text in quantity.bounds if len(signs) == 1 else ():
            claim, *conditions = (_put(relation, values) for relation in _parsed(text))
            if (1 in signs) != (claim.op == ">=") or not effort.affords(_EFFORT_A_BOUND):
                continue
            with suppress(CertificateError, InputError):
                factor = context.group(quantity.factor.scaled(Fraction(max(signs))))
                needs = [context.fact(x) for x in conditions]
                if any(-1 in sample.signs(need.gap) for need in needs):
                    continue
                rest = knowledge.expanded(gap - context.product([factor, context.fact(claim).gap]))
                if -1 in sample.signs(rest) or _is_the_bound(quantity, rest):
                    continue
                found = [prove(need.gap, need.op) for need in needs]
                facts = [
                    in_the_words_of(context, x, y)
                    for x, y in zip(found, conditions, strict=True)
                    if x
                ]
                bound = all(found) and by_lemma(knowledge, claim, facts, within)
                if bound and (multiple := _times(context, bound, factor, prove)):
                    if lemma := prove(rest, op):
                        whole = by_adding(small, op, big, [multiple, *unless_plain(lemma)])
                        return whole if confirmed(context, whole) else None
    return None


@cache
def _parsed(text: str) -> list[Relation]:
    roles = Roles(scalars="urv")
    return [roles.bind_relation(parse_links(part, "a bound")[0]) for part in text.split(";")]


def _put(relation: Relation, values: dict[str, Term]) -> Relation:
    return relation.changed(lambda side: substituted(side, values))


def _is_the_bound(quantity: _Quantity, rest: Poly) -> bool:
    """Whether the claim only restates it, in which case it is no step toward a proof."""
    values = quantity.values.values()
    atoms = (atom.of or atom for value in values for atom in value.atoms())
    are_names = all(len(x) == 1 for x in values) and all(isinstance(x, Symbol) for x in atoms)
    return are_names and not rest


def _times(
    context: Context, bound: Lemma, factor: Poly, prove: Callable[[Poly, str], Lemma | None]
) -> tuple[Lemma, Poly] | None:
    if factor.unsigned:
        return bound, factor
    if not (sign := prove(factor, "<=")):
        return None
    product = context.product([bound.gap, sign.gap])
    return Lemma(ZERO, "<=", product, "multiply", (bound, sign), (ONE,)), ONE


def _quantities(context: Context, opened: Poly) -> Iterator[_Quantity]:
    """The powers, exponentials, their quotients and the logarithms that the gap is linear in."""
    factors: dict[Poly, Poly] = defaultdict(Poly)
    for part in opened.terms():
        monomial = part.single()[0]
        growth = term(Fraction(1), [(a, e) for a, e in monomial.items() if is_applied(a, "exp")])
        factors[growth] += part * quotient(ONE, growth)
    for growth, factor in ((x, y) for x, y in factors.items() if not x.constant):
        for unit in dict.fromkeys([ONE, *(other for other in factors if other != growth)]):
            exponent = context.expand(context.log(quotient(growth, unit)))
            yield from _as_powers(context, exponent, factor * unit)
            yield _Quantity(factor * unit, {"u": exponent}, _OF_EXPONENTIALS)
    for atom in opened.atoms():
        terms = (x for x in opened.terms() if x.single()[0].get(atom) == 1)
        factor = total(without(context, x, atom) for x in terms)
        if isinstance(atom, Opaque) and isinstance(atom.term, Pow) and not atom.signed:
            base, power = map(context.value, atom.term.args)
            for inside in (
                a.parts[0]
                for a in base.atoms()
                if base == alone(a) and a.signed and isinstance(a, Bracket)
            ):
                yield _Quantity(factor, {"u": base, "r": power, "v": magnitude(inside)}, _OF_SIZES)
            yield _Quantity(factor, {"u": base, "r": power}, _OF_POWERS)
        elif is_applied(atom, "log") and not atom.constant:
            yield _Quantity(factor, {"u": atom.parts[0]}, _OF_LOGARITHMS)


def _as_powers(context: Context, exponent: Poly, factor: Poly) -> Iterator[_Quantity]:
    """exp(r*log(u)) as u^r. The normal form keeps whole powers of u apart, so some are put back."""
    weights: dict[Poly, Poly] = defaultdict(Poly)
    for part in exponent.terms():
        logs = [atom for atom in part.atoms() if is_applied(atom, "log")]
        if len(logs) != 1 or part.single()[0][logs[0]] != 1:
            return
        weights[context.signed(logs[0])] += without(context, part, logs[0])
    first = next(iter(weights.values()))
    lead = min(first, key=Monomial.order)
    shares = {log: weight.get(lead, Fraction(0)) / first[lead] for log, weight in weights.items()}
    if any(first.scaled(shares[log]) != weight for log, weight in weights.items()):
        return
    base = context.exp(total(log.scaled(share) for log, share in shares.items()))
    for turn in (Fraction(1), Fraction(-1)):
        u, r = power_product([(base, turn)]), first.scaled(turn)
        beside = {e for monomial in factor for atom, e in monomial.items() if atom in u.atoms()}
        for whole in dict.fromkeys([*sorted(map(fixed, beside)), Fraction(0), Fraction(1)]):
            rest = factor * power_product([(u, -whole)])
            yield _Quantity(rest, {"u": u, "r": r + constant(whole)}, _OF_POWERS)
