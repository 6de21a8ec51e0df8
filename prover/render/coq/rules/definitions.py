"""What holds by definition: of a partial sum, an extreme, a subset's mark or an indicator."""

from collections.abc import Iterator, Sequence

from prover.kernel.partial_sums import BEFORE
from prover.kernel.statement import Relation
from prover.kernel.steps import Step
from prover.kernel.terms import ALL, FIRST, Add, Apply, Entry, Mul, Reduce, Term
from prover.language import build
from prover.render.coq.assumptions import Given
from prover.render.coq.facts import Kind, Known
from prover.render.coq.functions import DECIDING, marks
from prover.render.coq.notation import ATOM, MARKS
from prover.render.coq.refusals import Uncovered, quoted
from prover.render.coq.rules.common import claimed, difference, entries, weak
from prover.render.coq.rules.extremes import aggregated
from prover.render.coq.scope import Scope
from prover.render.coq.script import at_each, call
from prover.render.coq.spellings import sealed, unfolded


def definition(scope: Scope, step: Step, premises: Sequence[Given]) -> Known:
    term = unfolded(step.weights[0], scope.context.statement)
    if isinstance(term, Reduce) and term.kind == "sum" and term.range == BEFORE:
        return claimed(scope, step, _partial_sum(scope, term))
    if isinstance(term, Reduce) and term.kind in ("max", "min") and term.range == ALL:
        return claimed(scope, step, _extreme(scope, term))
    if isinstance(term, Entry) and (proof := scope.premise("subset", term)):
        square = weak(scope, difference(Mul((term, term)), term), call("mark_square", proof))
        return claimed(scope, step, _at_most_one(scope, term, proof), square)
    if isinstance(term, Apply) and term.function in MARKS:
        return claimed(scope, step, *_indicator(scope, term))
    raise Uncovered(f"it has no definition of {quoted(term)}")


def _partial_sum(scope: Scope, before: Reduce) -> Known:
    """With the entry in hand it is at most the whole sum."""
    signs = at_each(scope.require(before.body, Kind.Weak).proof)
    gap = build.minus(Reduce("sum", before.body), Add((before, sealed(before.body))))
    return weak(scope, gap, call("sum_so_far", entries(scope, before.body), "Hi", signs))


def _extreme(scope: Scope, extreme: Reduce) -> Known:
    """The mean lies between the minimum and the maximum."""
    bound = Relation(extreme.body, "<=" if extreme.kind == "max" else ">=", extreme)
    return aggregated(
        scope, "sum", Given(bound, scope.member(extreme.kind, scope.value(extreme.body)))
    )


def _at_most_one(scope: Scope, mark: Term, zero_or_one: str) -> Known:
    return weak(scope, build.minus(FIRST, mark), call("mark_below", zero_or_one))


def _indicator(scope: Scope, mark: Apply) -> Iterator[Known]:
    """It is at most 1. Where it is 1, or 0, it fixes the sign of its operands' difference."""
    (a, b), (yes, no) = mark.operands, DECIDING[mark.function]
    proof = marks(mark.function, scope.notation(a, ATOM), scope.notation(b, ATOM))
    yield _at_most_one(scope, mark, call("marks_mark", proof))
    if yes is not Kind.Apart:
        inside = scope.value(Mul((mark, difference(b, a))))
        yield Known(inside, Kind.Weak.times(yes), call("marks_inside", proof))
    if no is not Kind.Apart:
        outside = scope.value(Mul((build.minus(FIRST, mark), difference(a, b))))
        yield Known(outside, Kind.Weak.times(no), call("marks_outside", proof))
