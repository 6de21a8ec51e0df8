"""A long expression in pieces, between any two of which a line may break."""

import re

from prover.kernel.terms import Add, Aggregate, Apply, Call, Inv, Mul, Neg, Number, Pow, Term
from prover.language import build
from prover.render.boxes import (
    ATOM,
    DOT,
    EMPTY,
    MINUS,
    OPERATOR,
    POWER,
    PRODUCT,
    SCRIPT,
    SLASH,
    SUM,
    Box,
    fences,
    script,
)
from prover.render.typeset import Typesetter, above_and_below, signed_terms

# The room that a piece leaves for the sign or the dot before it.
_SIGN = 13
# An exponent that is no wider stays whole, however little room there is.
_SHORT_EXPONENT = 70
# A long number goes in groups of digits, and no group is very short.
_DIGITS = re.compile(r".{16}(?=.{4})|.+")
_ONE = build.number(1)
_TIMES = Box(r"\,", DOT.width, on_break=r"\times")


def pieces(setter: Typesetter, expr: Term, width: float, tightness: int = SUM) -> list[Box]:
    """The expression in boxes that each fit the width, as far as it can be broken."""
    box = setter.box(expr, tightness)
    if box.width <= width:
        return [box]
    if isinstance(expr, Number) and _DIGITS.findall(setter.small(expr).latex)[1:]:
        setter = setter.flat()
        box = setter.box(expr, tightness)
    elif not expr.args:
        return [box]
    if setter.box(expr).binds < tightness:
        before, after = fences("(", ")", box.height)
        return _between(before, pieces(setter, expr, width - 2 * before.width), after)
    match expr:
        case Number():
            each = box.width / len(box.latex)
            return [Box(digits, each * len(digits)) for digits in _DIGITS.findall(box.latex)]
        case Add():
            return _of_terms(setter, signed_terms(expr), width)
        case Neg(operand):
            return _of_terms(setter, [(MINUS, operand)], width)
        case Mul() | Inv():
            return _of_product(setter, expr if isinstance(expr, Mul) else Mul((expr,)), width)
        case Pow():
            return _of_power(setter, expr, width)
    return (
        _of_operands(setter, expr, width) if isinstance(expr, Apply | Call | Aggregate) else [box]
    )


def _of_terms(setter: Typesetter, terms: list[tuple[Box, Term]], width: float) -> list[Box]:
    parts = (_between(sign, pieces(setter, x, width - _SIGN, OPERATOR)) for sign, x in terms)
    return [piece for part in parts for piece in part]


def _of_product(setter: Typesetter, product: Mul, width: float) -> list[Box]:
    above, below = above_and_below(product)
    if below and not setter.display:
        top, divisor = (x[0] if len(x) == 1 else Mul(tuple(x)) for x in (above or [_ONE], below))
        dividend = _between(EMPTY, pieces(setter, top, width - SLASH.width, PRODUCT), SLASH)
        return dividend + pieces(setter, divisor, width, POWER)
    # A stacked fraction can't be broken, so what is below the line gets a negative power.
    factors = [*above, *map(_reciprocal, below)]
    boxes, *later = (pieces(setter, x, width - _SIGN, PRODUCT) for x in factors)
    for factor in later:
        boxes += _between(DOT if factor[0].latex[0].isdigit() else _TIMES, factor)
    return boxes


def _reciprocal(expr: Term) -> Term:
    power = build.literal(expr.args[1]) if isinstance(expr, Pow) else None
    return build.power(expr.args[0], -power) if power else build.power(expr, -1)


def _of_power(setter: Typesetter, power: Pow, width: float) -> list[Box]:
    """A long exponent goes on at its own height, over an invisible copy of the base's bracket."""
    room = max(width / 2, _SHORT_EXPONENT) / SCRIPT
    first, *later = (script("^", x) for x in pieces(setter.flat(), power.exponent, room))
    base = pieces(setter, power.base, width - first.width, ATOM)
    _, bracket = fences("(", ")", base[-1].height)
    strut = Box(rf"{{\vphantom{{{bracket.latex}}}}}", 0, bracket.height)
    return [*_between(EMPTY, base, first), *(strut + x for x in later)]


def _of_operands(setter: Typesetter, expr: Apply | Call | Aggregate, width: float) -> list[Box]:
    frame = setter.frame(expr)
    room = width - max(frame.before.width, frame.after.width, frame.comma.width)
    *earlier, last = (pieces(frame.inner, x, room) for x in frame.operands)
    parts = [piece for x in earlier for piece in _between(EMPTY, x, frame.comma)]
    return _between(frame.before, parts + last, frame.after)


def _between(before: Box, boxes: list[Box], after: Box = EMPTY) -> list[Box]:
    """The boxes, with one more joined to the first and one to the last."""
    boxes = [before + boxes[0], *boxes[1:]]
    return [*boxes[:-1], boxes[-1] + after]
