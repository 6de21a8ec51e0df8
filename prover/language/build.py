"""Constructors that give each expression the one shape that reading its text would give."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import replace
from fractions import Fraction
from functools import lru_cache

from prover import limits
from prover.errors import Place
from prover.kernel.syntax import Expr, Relation

_TOO_LONG = 10**limits.DIGITS


def number(value: Fraction | int, place: Place | None = None) -> Expr:
    if place is None:
        return _unplaced_number(value.numerator, value.denominator)
    size = Expr("number", value=abs(Fraction(value)), place=place)
    return size if value >= 0 else neg(size)


@lru_cache(maxsize=4096)
def _unplaced_number(numerator: int, denominator: int) -> Expr:
    size = Expr("number", value=Fraction(abs(numerator), denominator))
    return size if numerator >= 0 else neg(size)


def name(text: str, place: Place | None = None) -> Expr:
    return Expr("name", name=text, place=place)


def call(op: str, *args: Expr) -> Expr:
    return Expr(op, args, place=args[0].place)


def neg(expr: Expr) -> Expr:
    return call("neg", expr)


def inv(expr: Expr) -> Expr:
    return call("inv", expr)


def add(terms: Iterable[Expr]) -> Expr:
    terms = list(terms) or [number(0)]
    return terms[0] if len(terms) == 1 else call("add", *terms)


def mul(factors: Iterable[Expr]) -> Expr:
    """A product, in which a leading 2/3 is one number and no divisor comes first."""
    first, *rest = list(factors) or [number(1)]
    if first.op == "inv":
        first, rest = number(1, first.place), [first, *rest]
    while first.op == "number" and rest and rest[0].op == "inv" and rest[0].args[0].value:
        quotient = first.value / rest[0].args[0].value
        # A longer number could be printed, but not read again.
        if max(quotient.as_integer_ratio()) >= _TOO_LONG:
            break
        first, rest = number(quotient, first.place), rest[1:]
    return call("mul", first, *rest) if rest else first


def power(base: Expr, exponent: Fraction | int) -> Expr:
    return base if exponent == 1 else call("pow", base, number(exponent))


def literal(expr: Expr) -> Fraction | None:
    """The value of a number, with or without a minus sign."""
    if expr.op == "neg":
        return -expr.args[0].value if expr.args[0].op == "number" else None
    return expr.value if expr.op == "number" else None


def rewrite(expr: Expr, change: Callable[[Expr], Expr | None]) -> Expr:
    """Replace each outermost node for which ``change`` gives something."""
    if (changed := change(expr)) is not None:
        return changed
    args = tuple(rewrite(arg, change) for arg in expr.args)
    if all(new is old for new, old in zip(args, expr.args, strict=True)):
        return expr
    return mul(args) if expr.op == "mul" else replace(expr, args=args)


def tidy(expr: Expr) -> Expr:
    """Without the powers 0 and 1, and without factors 1."""
    one = number(1)

    def change(node: Expr) -> Expr | None:
        if node.op == "pow" and literal(node.args[1]) in (0, 1):
            return tidy(node.args[0]) if literal(node.args[1]) else one
        if node.op == "mul":
            return mul(x for x in map(tidy, node.args) if x not in (one, inv(one)))
        return None

    return rewrite(expr, change)


def substitute(expr: Expr, values: Mapping[str, Expr]) -> Expr:
    return rewrite(expr, lambda node: values.get(node.name) if node.op == "name" else None)


def on_sides(relation: Relation, change: Callable[[Expr], Expr]) -> Relation:
    return Relation(change(relation.left), relation.op, change(relation.right))
