"""Sums and products over a part of the range, in terms of the totals and of what comes before i."""

from collections.abc import Iterable
from fractions import Fraction
from itertools import product
from math import prod

from prover import limits
from prover.errors import CertificateError
from prover.kernel.aggregates import Aggregates
from prover.kernel.algebra import LENGTH, ONE, ZERO, Poly, alone, quotient, total
from prover.kernel.atoms import Before, Position, Reduced
from prover.kernel.neighbours import wrapped
from prover.kernel.terms import (
    ALL,
    FIRST,
    PREVIOUS,
    Add,
    Apply,
    Entry,
    Index,
    Inv,
    Mul,
    Neg,
    Number,
    Pow,
    Range,
    Reduce,
    Reduction,
    Term,
    at_index,
    is_logarithmic,
    replaced,
    sealed,
    shifted,
)

BEFORE = Range((FIRST, PREVIOUS))

_I, _N = alone(Position()), alone(LENGTH)
# The ranges of j that a condition "j op i" gives, each as the place before it and its last place.
_BY_CONDITION = {
    "<": [(ZERO, _I - ONE)],
    "<=": [(ZERO, _I)],
    ">": [(_I, _N)],
    ">=": [(_I - ONE, _N)],
    "!=": [(ZERO, _N), (_I, _I - ONE)],
}
_TURNED = {"<": ">", "<=": ">=", ">": "<", ">=": "<=", "!=": "!="}
_IN_ORDER = [(_I - ONE, _I), (ONE, _I), (_I - ONE, _N - ONE)]
_CLOSED = "the sum can't be opened"


def opened(context: Aggregates, term: Reduce, length: Term) -> Poly:
    """Raises unless the range is a known one, and the body is defined at every entry."""
    parts = _parts_of_range(context, term.range)
    if term.kind == "E" and term.range != ALL:
        raise CertificateError(_CLOSED)
    if term.kind == "prod" and term.body.free <= {0} and [low for low, _ in parts] == [ZERO]:
        return _up_to(context, "prod", term.body, parts[0][1], length)
    if term.kind not in ("sum", "E") or term.free - {0}:
        raise CertificateError(_CLOSED)

    def over_range(body: Term) -> Poly:
        if term.kind == "E":
            return context.over_entries("E", context.value(body))
        return total(
            _up_to(context, "sum", body, high, length) - _up_to(context, "sum", body, low, length)
            for low, high in parts
        )

    return total(
        context.product([context.value(outer), over_range(inner)])
        for outer, inner in _separated(term.body)
    )


def _parts_of_range(context: Aggregates, within: Range) -> list[tuple[Poly, Poly]]:
    if within == ALL:
        return [(ZERO, _N)]
    if within.ends and not within.condition:
        low, high = context.value(within.ends[0]) - ONE, context.value(within.ends[1])
        # A range that runs backward is empty, and is not the difference of two partial sums.
        if low in (ZERO, high) or high == _N or (low, high) in _IN_ORDER:
            return [(low, high)]
    if op := _comparison(within):
        return _BY_CONDITION[op]
    raise CertificateError(_CLOSED)


def _comparison(within: Range) -> str | None:
    """The op of a range that is just "j op i"."""
    condition = None if within.ends else within.condition
    if not isinstance(condition, Apply) or condition.function not in _TURNED:
        return None
    ops = {
        (Index(0), Index(1)): condition.function,
        (Index(1), Index(0)): _TURNED[condition.function],
    }
    return next((op for operands, op in ops.items() if operands == condition.operands), None)


def _up_to(context: Aggregates, kind: Reduction, body: Term, last: Poly, length: Term) -> Poly:
    entry = context.value(on_circle := wrapped(body, length))
    if last == ZERO:
        return ZERO if kind == "sum" else ONE
    if last == ONE:
        return context.value(at_index(on_circle, FIRST))
    if last == _N:
        return context.over_entries(kind, entry)
    if last == _N - ONE:
        whole, final = context.over_entries(kind, entry), at_index(on_circle, length)
        if kind == "sum":
            return whole - context.value(final)
        return context.product([whole, context.value(Inv(final))])
    if last not in (_I, _I - ONE):
        raise CertificateError(_CLOSED)
    if kind == "sum" and not entry.varies:
        return context.product([entry, last])
    atom = Before(Reduce(kind, body, BEFORE), entry, signed=not context.group(entry).unsigned)
    if kind == "prod" and context.is_positive(entry):
        context.signs.add_nonzero(atom)
    before = context.signed(atom)
    if last != _I:
        return before
    return before + entry if kind == "sum" else context.product([before, entry])


def _separated(body: Term) -> list[tuple[Term, Term]]:
    """A summand in i and j as a sum of products u(i) * v(j), defined wherever all those are."""
    if isinstance(body, Neg):
        return [(Neg(u), v) for u, v in _separated(body.operand)]
    if 1 not in body.free:
        return [(FIRST, body)]
    if 0 not in body.free:
        return [(shifted(body, -1), FIRST)]
    if isinstance(body, Add):
        return [pair for part in body.terms for pair in _separated(part)]
    if isinstance(body, Mul):
        return _multiplied_out([_as_factor(x, _separated(x)) for x in body.factors])
    if isinstance(body, Inv) and len(pairs := _separated(body.operand)) == 1:
        return [(Inv(u), Inv(v)) for u, v in pairs]
    if isinstance(body, Pow) and isinstance(power := body.exponent, Number):
        if len(pairs := _separated(body.base)) == 1:
            return [(Pow(u, power), Pow(v, power)) for u, v in pairs]
        if power.value in range(1, limits.EXPANDED_POWER):
            return _multiplied_out([_as_factor(body.base, pairs)] * int(power.value))
    raise CertificateError(_CLOSED)


def _as_factor(factor: Term, pairs: list[tuple[Term, Term]]) -> list[tuple[Term, Term]]:
    """u*(log(u) + v) is undefined at u = 0, so its logarithm may not come to stand beside u."""
    return pairs if is_logarithmic(factor) else [(sealed(u), sealed(v)) for u, v in pairs]


def _multiplied_out(factors: list[list[tuple[Term, Term]]]) -> list[tuple[Term, Term]]:
    def times(pieces: Iterable[Term]) -> Term:
        first, *others = [x for x in pieces if x not in (FIRST, sealed(FIRST))] or [FIRST]
        return Mul((first, *others)) if others else first

    if prod(map(len, factors)) > limits.EXPANDED_TERMS:
        raise CertificateError(_CLOSED)
    choices = (zip(*choice, strict=True) for choice in product(*factors))
    return [(times(us), times(vs)) for us, vs in choices]


def is_over_pairs(term: Reduce) -> bool:
    """Whether it is a double sum over j < i."""
    inner = term.body
    is_double = isinstance(inner, Reduce) and term.kind == inner.kind == "sum"
    return isinstance(inner, Reduce) and is_double and (term.range, inner.range) == (ALL, BEFORE)


def counting_pairs(context: Aggregates, whole: Poly) -> Poly:
    """A sum over pairs, with n(n + 1)/2 for the sum of indices that its constant terms leave."""
    indices, opened = Reduced("sum", _I), context.expand(whole)
    multiple = total(part for part in opened.terms() if part.single()[0].get(indices) == 1)
    ratio = (_N * (_N + ONE)).scaled(Fraction(1, 2)) * quotient(ONE, alone(indices))
    return opened + multiple * (ratio - ONE) if multiple else whole


def later_index_outside(term: Reduce) -> Reduce:
    """A double sum over i < j or j < i, as one over i and the j before it. Any other stays."""
    inner = term.body
    is_double = isinstance(inner, Reduce) and term.kind == inner.kind == "sum"
    if not (isinstance(inner, Reduce) and is_double and term.range == ALL and not term.free):
        return term
    if (op := _comparison(inner.range)) == "<":
        return Reduce("sum", Reduce("sum", inner.body, BEFORE))
    if op not in (">", ">="):
        return term

    def exchange(part: Term, under: int) -> Term | None:
        if isinstance(part, Entry):
            return Entry(part.name, replaced(part.index, exchange, under))
        if isinstance(part, Index) and part.level >= under:
            return Index(2 * under + 1 - part.level)
        return None

    earlier = Range((FIRST, PREVIOUS if op == ">" else Index()))
    return Reduce("sum", Reduce("sum", replaced(inner.body, exchange), earlier))
