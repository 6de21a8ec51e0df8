"""Compares terms by their values modulo a prime, so that ``a_1`` is the same as ``1 * a_1^1``.

Each letter, entry and function gets a value that is arbitrary but fixed. Equal terms then have
equal values, and others almost never do.
"""

import hashlib
from math import prod
from typing import assert_never

from prover.kernel.terms import (
    Add,
    Apply,
    Call,
    Defined,
    Entry,
    Index,
    Inv,
    Mul,
    Neg,
    Number,
    Pow,
    Reduce,
    Term,
    Var,
)

PRIME = 2**61 - 1
# Sums of up to so many terms are written out, and a cyclic index wraps from so far past an end.
_FEW = 8
# Sums within sums are written out only so deep, as each level multiplies the work.
_UNROLLED_LEVELS = 2
# A larger exponent is taken for the value of a letter.
_LARGEST_EXACT_POWER = 10**6


def _arbitrary(*key: object) -> int:
    """A number that depends on the key alone, in every process."""
    return int.from_bytes(hashlib.blake2b(repr(key).encode(), digest_size=7).digest())


def probe(term: Term, bound: dict[str, int]) -> int:
    """The term's value. ``bound`` has the values of the indices in scope."""
    if isinstance(term, Reduce):
        return _reduced(term, bound)
    args = [probe(arg, bound) for arg in term.args]
    match term:
        case Number(value):
            return value.numerator * _inverse(value.denominator) % PRIME
        case Var(name):
            return bound[name] if name in bound else _arbitrary(name)
        case Add():
            return sum(args) % PRIME
        case Neg():
            return -args[0] % PRIME
        case Mul():
            return prod(args) % PRIME
        case Inv():
            return _inverse(args[0])
        case Pow():
            return _power(*args)
        case Apply("wrap"):
            if -args[0] % PRIME < _FEW:
                return (args[0] + args[1]) % PRIME
            beyond = (args[0] - args[1]) % PRIME
            return beyond if 0 < beyond <= _FEW else args[0]
        case Apply() | Call():
            return _arbitrary(term.function, args)
        case Entry():
            return _arbitrary(term.name, args)
        case Defined():
            return _arbitrary(term.kind, args)
        case Index():
            return _arbitrary(term.level)
    assert_never(term)


def _inverse(value: int) -> int:
    return pow(value, -1, PRIME) if value % PRIME else _arbitrary("1/0")


def _power(base: int, exponent: int) -> int:
    if exponent <= _LARGEST_EXACT_POWER or base == 1:
        return pow(base, exponent, PRIME)
    if PRIME - exponent <= _LARGEST_EXACT_POWER:
        return _inverse(pow(base, PRIME - exponent, PRIME))
    return _arbitrary(base, exponent)


def _reduced(term: Reduce, bound: dict[str, int]) -> int:
    """The value of a sum, product, maximum or minimum. A short sum or product is written out."""
    ends = [probe(end, bound) for end in term.range.ends or ()]
    count = (ends[1] - ends[0] + 1) % PRIME if ends else PRIME
    is_short = count <= _FEW and len(bound) <= _UNROLLED_LEVELS and not term.range.condition
    if is_short and term.kind in ("sum", "prod"):
        values = [probe(term.body, bound | {term.letter: ends[0] + k}) for k in range(count)]
        return (sum(values) if term.kind == "sum" else prod(values)) % PRIME
    inner = bound | {term.letter: _arbitrary(term.depth)}
    return _arbitrary(term.kind, ends, [probe(x, inner) for x in term.args[: term.bound]])
