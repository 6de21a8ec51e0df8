"""Parameters: their rational functions as terms, and statements and proofs at given values."""

import weakref
from collections.abc import Iterable, Mapping
from contextlib import suppress
from dataclasses import replace
from fractions import Fraction
from typing import cast

from flint import fmpq_mpoly

from prover.errors import CertificateError, InputError
from prover.kernel.algebra import constant
from prover.kernel.certificate import Cases, Proof
from prover.kernel.ratios import COMPARE, Exponent, Ratio, fraction
from prover.kernel.region import Region
from prover.kernel.statement import Relation, Statement, is_rational_in
from prover.kernel.terms import Inv, Neg, Term, Var
from prover.kernel.valuation import Numbers
from prover.language import build

# For each region, the terms in which its statement writes some rational functions.
_wordings: weakref.WeakKeyDictionary[Region, dict[Exponent, Term]] = weakref.WeakKeyDictionary()


def spell_number(value: Exponent) -> Term:
    """A number, or a rational function in the shortest of the ways that the statement suggests."""
    if not isinstance(value, Ratio):
        return build.number(value)
    region = cast(Region, value.region)
    if region not in _wordings:
        _wordings[region] = _suggested(region)
    known = _wordings[region]
    options = [known[value]] if value in known else []
    options += [Neg(known[-value])] if -value in known else []
    return min([*options, _quotient(value, region.names)], key=lambda term: term.size)


def _suggested(region: Region) -> dict[Exponent, Term]:
    """The statement's own terms for some rational functions, and for their reciprocals.

    After 1/p + 1/q == 1 has put p/(p - 1) for q, the reader still wants to see q.
    """
    known: dict[Exponent, Term] = {}
    written = [*map(Var, region.names), *region.statement.exponents]
    for term in sorted([*written, *(build.mul([Inv(x)]) for x in written)], key=lambda x: x.size):
        with suppress(CertificateError, InputError):
            known.setdefault(region.value(term), term)
    return known


def _quotient(value: Ratio, names: tuple[str, ...]) -> Term:
    """The rational function as a quotient of factored polynomials."""
    if value.below.is_one():
        return spell_polynomial(value.above, names)
    above, below = value.above, value.below
    if all(coefficient < 0 for coefficient in above.coeffs()) and len(below) > 1:
        above, below = -above, -below
    (top, upper), (bottom, lower) = (_factors(part, names) for part in (above, below))
    scale = top / bottom
    upper, lower = _unless_one(abs(scale.numerator)) + upper, _unless_one(scale.denominator) + lower
    whole = build.mul([*upper, Inv(build.mul(lower))])
    return whole if scale > 0 else Neg(whole)


def _unless_one(number: int) -> list[Term]:
    """The number as a list of factors, which is empty for 1."""
    return [] if number == 1 else [build.number(number)]


def _factors(polynomial: fmpq_mpoly, names: tuple[str, ...]) -> tuple[Fraction, list[Term]]:
    """A polynomial's constant factor, and its other factors as terms."""
    content, factors = polynomial.factor()
    scale, written = fraction(content), []
    for factor, times in factors:
        if scale < 0 and times % 2 and min(factor.coeffs()) < 0:
            scale, factor = -scale, -factor
        written.append(build.power(spell_polynomial(factor, names), int(times)))
    return scale, written


def spell_polynomial(polynomial: fmpq_mpoly, names: tuple[str, ...]) -> Term:
    """The polynomial as a sum in the letters ``names``, with its negative terms last."""
    terms = []
    for powers, coefficient in sorted(polynomial.terms(), key=lambda term: term[1] < 0):
        letters = [build.power(Var(x), int(k)) for x, k in zip(names, powers, strict=True) if k]
        size = abs(fraction(coefficient))
        below = map(Inv, _unless_one(size.denominator))
        product = build.mul([*_unless_one(size.numerator), *letters, *below])
        terms.append(product if coefficient > 0 else Neg(product))
    return build.add(terms)


def spell_condition(polynomial: fmpq_mpoly, op: str, names: tuple[str, ...]) -> Relation:
    """The relation ``polynomial op 0``, with its terms on the sides that make them positive."""
    if sum(any(powers) for powers in polynomial.monoms()) == 1:  # 2*p > 1 is p > 1/2.
        polynomial /= abs(polynomial.leading_coefficient())
    if polynomial.leading_coefficient() < 0:
        polynomial, op = -polynomial, op.translate(str.maketrans("<>", "><"))
    ring = polynomial.context()
    left = ring.from_dict({k: c for k, c in polynomial.terms() if c > 0 and any(k)})
    return Relation(spell_polynomial(left, names), op, spell_polynomial(left - polynomial, names))


def put_in(term: Term, values: Mapping[str, Fraction]) -> Term:
    """The expression with values for some parameters, and each exponent worked out."""
    numbers = {name: build.number(value) for name, value in values.items()}

    def change(node: Term) -> Term | None:
        if node.names() and is_rational_in(node, values):
            try:
                return build.number(Numbers({}).exponent(build.substitute(node, numbers)))
            except CertificateError:
                raise InputError("this divides by 0 at those values", node.place) from None
        return None

    return build.rewrite(term, change)


def _put_in_all(
    relations: Iterable[Relation], values: Mapping[str, Fraction]
) -> tuple[Relation, ...]:
    return tuple(build.on_sides(x, lambda side: put_in(side, values)) for x in relations)


def statement_at(statement: Statement, values: Mapping[str, Fraction]) -> Statement:
    """The statement at these values, without the hypotheses on those parameters alone."""
    return replace(
        statement,
        claim=_put_in_all(statement.claim, values),
        hypotheses=_put_in_all(kept_hypotheses(statement, values).values(), values),
        scalars={name: domain for name, domain in statement.scalars.items() if name not in values},
        whole=statement.whole - values.keys(),
    )


def kept_hypotheses(statement: Statement, values: Mapping[str, Fraction]) -> dict[int, Relation]:
    """By their numbers from 1, the hypotheses that are not on these parameters alone."""
    numbered = enumerate(statement.hypotheses, 1)
    return {k: h for k, h in numbered if not (h.names() and set(h.names()) <= values.keys())}


def _meets(conditions: Iterable[Relation], values: Mapping[str, Fraction]) -> bool:
    """Whether every condition is defined and true at these values."""
    reader = Numbers({name: constant(value) for name, value in values.items()})
    try:
        return all(
            COMPARE[x.op](reader.exponent(x.left), reader.exponent(x.right)) for x in conditions
        )
    except CertificateError:
        return False


def proof_at(whole: Cases, values: Mapping[str, Fraction]) -> Proof:
    """The case that holds at these values, as an ordinary proof. It has yet to be verified."""
    old = whole.statement
    signs = {"positive": ">", "nonnegative": ">="}
    required = [h for h in old.hypotheses if old.bounds_parameters(h)] + [
        Relation(Var(name), signs[old.scalars[name]], build.number(0))
        for name in values
        if old.scalars[name] in signs
    ]
    case = next(
        (case for case in whole.cases if _meets([*required, *(case.when or ())], values)), None
    )
    if case is None or any(values[x].denominator != 1 for x in old.whole & values.keys()):
        raise InputError("these values don't meet the hypotheses")
    cited = {label for step in case.steps for label in step.uses}
    kept = [k for k in range(1, len(old.hypotheses) + 1) if f"H{k}" in cited]
    kept = sorted({*kept, *kept_hypotheses(old, values)})
    statement = replace(
        statement_at(old, values),
        hypotheses=_put_in_all((old.hypotheses[k - 1] for k in kept), values),
    )
    labels = {f"H{k}": f"H{new}" for new, k in enumerate(kept, 1)}
    steps = [
        replace(
            step,
            claim=_put_in_all([step.claim], values)[0],
            uses=tuple(labels.get(label, label) for label in step.uses),
            weights=tuple(put_in(weight, values) for weight in step.weights),
        )
        for step in case.steps
    ]
    used = tuple(new for new, k in enumerate(kept, 1) if k in case.used)
    return Proof(statement, tuple(steps), used, case.constant)
