"""Sums within sums, read as the kernel's ``partial_sums`` reads them."""

from dataclasses import replace
from itertools import chain, product
from math import prod

from prover.kernel.algebra import alone
from prover.kernel.atoms import Position, Reduced
from prover.kernel.functions import INDICATORS
from prover.kernel.partial_sums import BEFORE, is_over_pairs, later_index_outside
from prover.kernel.terms import (
    ALL,
    FIRST,
    SECOND,
    Add,
    Apply,
    Index,
    Inv,
    Mul,
    Neg,
    Pow,
    Range,
    Reduce,
    Term,
    shifted,
)
from prover.language import build
from prover.render.coq.assumptions import Assumptions
from prover.render.coq.facts import Value
from prover.render.coq.notation import ATOM, MARKS
from prover.render.coq.ranges import aggregate
from prover.render.coq.refusals import Uncovered, demand, quoted
from prover.render.coq.script import call, folded, of_entry
from prover.render.coq.spellings import sealed, unfolded

# Coq's ring multiplies them out again.
_MOST_PRODUCTS = 100
_SO_FAR = Range((FIRST, Index()))


def double_sum(scope: Assumptions, term: Reduce) -> Value | None:
    """An inner sum whose body has the outer index, or a sum over pairs. Else None."""
    if term.body.free - {0}:
        demand(term.kind == "sum", f"it can't take apart {quoted(term)}")
        return _by_order(scope, term) or _separated(scope, term)
    pairs = later_index_outside(term)
    if pairs is term and not is_over_pairs(term):
        return None
    whole = aggregate(scope, pairs)
    if is_over_pairs(pairs):
        whole = _with_indices_added(scope, whole)
    return whole if pairs is term else _from_pairs(scope, term, pairs, whole)


def _from_pairs(scope: Assumptions, term: Reduce, pairs: Reduce, whole: Value) -> Value:
    """A sum with a condition on i and j, from the same with j running up to i - 1 or i."""
    written, inner = term.body, pairs.body
    assert isinstance(written, Reduce) and written.range.condition and isinstance(inner, Reduce)
    condition = Apply("<" if inner.range == BEFORE else "<=", (Index(0), Index(1)))
    marked = scope.value(replace(inner, range=Range(condition=condition)))
    whole = scope.via(scope.total("sum", marked), aggregate(scope, pairs), whole)
    if unfolded(written.range.condition, scope.context.statement) == condition:
        return whole
    summand = scope.notation.function(Mul((written.range.condition, written.body)))
    return scope.equal("", call("sum_exchange n", of_entry(summand)), whole)


def _with_indices_added(scope: Assumptions, value: Value) -> Value:
    """With n(n + 1)/2 for the sum of the indices, which a constant summand leaves."""
    length = scope.notation.length_term
    count = scope.value(Mul((length, Add((length, FIRST)), Inv(SECOND))))
    indices = scope.value(Reduce("sum", Index()))
    atom = Reduced("sum", alone(Position()))
    law = call("eq_trans", scope.same(scope.quantity(atom), indices), "(sum_indices n)")
    return scope.substituted(value, {atom: scope.equal(scope.atoms.text(atom), law, count)})


def _by_order(scope: Assumptions, term: Reduce) -> Value | None:
    """If a factor compares j with i: the parts before, at and after i, each times 0 or 1."""
    if not (term.range == ALL and isinstance(term.body, Mul) and len(term.body.args) == 2):
        return None
    mark, body = unfolded(term.body.args[0], scope.context.statement), term.body.args[1]
    if not (
        isinstance(mark, Apply)
        and mark.function in MARKS
        and set(mark.args) == {Index(0), Index(1)}
    ):
        return None
    # The sign of the mark's second operand less its first, where j is before i.
    sign, operands = (1, "j i") if mark.args[0] == Index(0) else (-1, "i j")
    weights = [int(x in INDICATORS[mark.function]) for x in (sign, 0, -sign)]
    word = MARKS[mark.function]
    claim = call("by_order", f"(fun j i : R => {word} {operands})", *weights)
    decided = scope.fact_by(claim, f"unfold by_order, {word}; branches")
    before, so_far, every = (Reduce("sum", body, x) for x in (BEFORE, _SO_FAR, ALL))
    parts = before, build.minus(so_far, before), build.minus(every, so_far)
    whole = Add(tuple(Mul((build.number(w), x)) for w, x in zip(weights, parts, strict=True)))
    law = call("sum_by_order", scope.notation.function(body), decided, "Hi")
    return scope.equal("", law, scope.value(whole))


def _separated(scope: Assumptions, term: Reduce) -> Value:
    """A body that is a sum of products u(i) * v(j), with each u taken out of its sum."""
    notation, count = scope.notation, scope.notation.count(term)
    inside, outside, laws = [], [], []
    for factors in _multiplied_out(scope, term.body):
        v = Mul((FIRST, *(x for x in factors if 0 in x.free)))
        u = shifted(Mul((FIRST, *(x for x in factors if 0 not in x.free))), -1)
        inside.append(Mul((sealed(shifted(u, 1)), v)))
        outside.append(Mul((u, replace(term, body=v))))
        laws.append(call("sum_times", count, notation(u, ATOM), notation.function(v)))
    old, new = map(notation.function, (term.body, Add(tuple(inside))))
    equal = scope.fact_by(
        f"forall j : nat, {old} j = {new} j", "intros; cbv beta; unfold Rdiv; ring"
    )
    same = call("@sum_same", count, old, new, f"(fun j _ => {equal} j)")
    law = call("eq_trans", same, folded("sum_plus", laws))
    return scope.equal("", law, scope.value(Add(tuple(outside))))


def _multiplied_out(scope: Assumptions, term: Term) -> list[tuple[Term, ...]]:
    """The term as a sum of products, of which no factor has both indices."""
    term = unfolded(term, scope.context.statement)
    if len(term.free) < 2:
        return [(term,)]
    if isinstance(term, Add):
        return [factors for part in term.args for factors in _multiplied_out(scope, part)]
    parts = term.args
    if isinstance(term, Neg):
        parts = build.number(-1), term.operand
    elif isinstance(term, Pow) and (times := scope.notation.times(term)) is not None:
        parts = (term.base,) * times
    elif not isinstance(term, Mul):
        raise Uncovered("it has a double sum whose summand is no sum of products u(i)*v(j)")
    sums = [_multiplied_out(scope, part) for part in parts]
    demand(prod(map(len, sums)) <= _MOST_PRODUCTS, "a double sum multiplies out to too many terms")
    return [tuple(chain(*choice)) for choice in product(*sums)]
