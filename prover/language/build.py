"""Constructors that give each term the one shape that reading its text would give."""

from collections.abc import Callable, Iterable
from fractions import Fraction
from functools import lru_cache

from prover import limits
from prover.errors import Place
from prover.kernel.statement import Relation
from prover.kernel.terms import (
    Add,
    Apply,
    Defined,
    Inv,
    Mul,
    Neg,
    Number,
    Pow,
    Term,
    substituted,
    with_args,
)

_TOO_LONG = 10**limits.DIGITS


def number(value: Fraction | int, place: Place | None = None) -> Term:
    """A number of either sign. A negative one is the ``Neg`` of its size."""
    if place is None:
        return _unplaced_number(value.numerator, value.denominator)
    if value.numerator < 0:
        return Neg(number(-value, place))
    return Number(value if type(value) is Fraction else Fraction(value), place=place)


@lru_cache(maxsize=4096)
def _unplaced_number(numerator: int, denominator: int) -> Term:
    size = Number(Fraction(abs(numerator), denominator))
    return size if numerator >= 0 else Neg(size)


def apply(function: str, *operands: Term) -> Term:
    return Apply(function, operands)


def norm(vector: Term, order: Term) -> Term:
    return Defined("norm", (vector,), (order,))


def add(terms: Iterable[Term]) -> Term:
    terms = tuple(terms) or (number(0),)
    return terms[0] if len(terms) == 1 else Add(terms)


def minus(first: Term, second: Term) -> Term:
    return Add((first, Neg(second)))


def mul(factors: Iterable[Term]) -> Term:
    """The product, in which a leading 2/3 is one number and no divisor comes first."""
    first, *rest = list(factors) or [number(1)]
    if isinstance(first, Inv):
        first, rest = number(1, first.place), [first, *rest]
    while isinstance(first, Number) and rest and isinstance(rest[0], Inv):
        divisor = rest[0].operand
        if not isinstance(divisor, Number) or not divisor.value:
            break
        quotient = first.value / divisor.value
        # A longer number could be printed, but not read again.
        if max(quotient.as_integer_ratio()) >= _TOO_LONG:
            break
        first, rest = number(quotient, first.place), rest[1:]
    return Mul((first, *rest)) if rest else first


def over(above: Term, below: Term) -> Term:
    return mul([*factors_of(above), Inv(below)])


def power(base: Term, exponent: Fraction | int) -> Term:
    return base if exponent == 1 else Pow(base, number(exponent))


def factors_of(term: Term) -> tuple[Term, ...]:
    return term.factors if isinstance(term, Mul) else (term,)


def literal(term: Term) -> Fraction | None:
    """The value of a number, with or without a minus sign, and None for any other term."""
    if isinstance(term, Neg):
        return -term.operand.value if isinstance(term.operand, Number) else None
    return term.value if isinstance(term, Number) else None


def rewrite(term: Term, change: Callable[[Term], Term | None]) -> Term:
    """The term with each outermost part replaced for which ``change`` returns a term."""
    if (changed := change(term)) is not None:
        return changed
    rebuilt = with_args(term, [rewrite(arg, change) for arg in term.args])
    return mul(rebuilt.args) if isinstance(rebuilt, Mul) and rebuilt is not term else rebuilt


def swapped(term: Term, old: Term, new: Term) -> Term:
    """The term with ``new`` wherever ``old`` stands in it."""
    return rewrite(term, lambda part: new if part == old else None)


def tidy(term: Term) -> Term:
    """The term without the powers 0 and 1, and without factors 1."""
    one = number(1)

    def change(node: Term) -> Term | None:
        if isinstance(node, Pow) and literal(node.exponent) in (0, 1):
            return tidy(node.base) if literal(node.exponent) else one
        if isinstance(node, Mul):
            return mul(x for x in map(tidy, node.factors) if x not in (one, Inv(one)))
        return None

    return rewrite(term, change)


def substitute(term: Term, values: dict[str, Term]) -> Term:
    """The term with ``values`` put in for names, and its products in their usual shape."""

    def reshaped(node: Term) -> Term | None:
        return mul(rewrite(x, reshaped) for x in node.factors) if isinstance(node, Mul) else None

    changed = substituted(term, values)
    return term if changed is term else rewrite(changed, reshaped)


def on_sides(relation: Relation, change: Callable[[Term], Term]) -> Relation:
    """The relation with ``change`` applied to each side."""
    return Relation(change(relation.left), relation.op, change(relation.right))


def both_ways(relation: Relation) -> tuple[tuple[Term, Term], tuple[Term, Term]]:
    """Its sides with the smaller first, and then with the larger first."""
    small, big = relation.sides
    return (small, big), (big, small)


def is_marked(term: Term) -> bool:
    """Whether it is a product of one factor, which marks a term to be kept whole."""
    return isinstance(term, Mul) and len(term.args) == 1
