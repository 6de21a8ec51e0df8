"""What holds by definition: of indicators, subsets, whole numbers, some sums and functions."""

from fractions import Fraction

from prover.kernel.context import Context
from prover.kernel.functions import INDICATORS
from prover.kernel.inference import Fact
from prover.kernel.partial_sums import BEFORE
from prover.kernel.statement import Relation
from prover.kernel.steps import Step, demand, demand_one_of
from prover.kernel.terms import (
    FIRST,
    SECOND,
    Add,
    Apply,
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

_ZERO, _ONE = Number(Fraction(0)), Number(Fraction(1))
INVERSE_SQUARES = Reduce("sum", Mul((FIRST, Inv(Pow(Index(), SECOND)))))


def by_definition(context: Context, step: Step, claim: Fact, premises: list[Fact]) -> None:
    """One of the ``consequences`` of the weight."""
    demand(len(step.weights) == 1, "it takes one term")
    demand(not premises, "it takes no premise")
    demand_one_of(context, claim, consequences(context, step.weights[0]))


def consequences(context: Context, mark: Term) -> list[Relation]:
    """Bounds on the term. Where an indicator is 1, or 0, it also fixes the sign of a difference."""
    found = [Relation(mark, "<=", _ONE)]
    context.value(mark)
    if isinstance(mark, Reduce) and mark.kind == "sum" and mark.range == BEFORE:
        is_part = mark.body.free <= {0} and context.group(context.value(mark.body)).unsigned
        return [Relation(Add((mark, mark.body)), "<=", Reduce("sum", mark.body))] if is_part else []
    if isinstance(mark, Reduce) and mark.kind in ("max", "min") and not context.expectations:
        count, whole = (Reduce("sum", body, mark.range) for body in (FIRST, mark.body))
        return [Relation(whole, "<=" if mark.kind == "max" else ">=", Mul((count, mark)))]
    if mark == INVERSE_SQUARES:
        # Euler's sum of the whole series.
        return [Relation(mark, "<", Mul((Pow(Apply("pi"), SECOND), Inv(Number(Fraction(6))))))]
    if not isinstance(mark, Apply):
        if is_whole(context, mark):
            return [_no_small_fraction(context, mark)]
        is_mark = isinstance(mark, Entry) and mark.name in context.statement.subsets
        return [*found, Relation(mark, "<=", Pow(mark, SECOND))] if is_mark else []
    if mark.function in ("sin", "cos"):
        squares = Add(tuple(Pow(Apply(wave, mark.operands), SECOND) for wave in ("sin", "cos")))
        circle = [Relation(squares, "<=", _ONE), Relation(_ONE, "<=", squares)]
        return [*found, Relation(Neg(_ONE), "<=", mark), *circle]
    if mark.function in ("floor", "ceil"):
        lower, upper = (
            (mark, *mark.operands) if mark.function == "floor" else (*mark.operands, mark)
        )
        within_one = Relation(lower, "<=", upper), Relation(upper, "<", Add((lower, _ONE)))
        return [*within_one, _no_small_fraction(context, mark)]
    if mark.function not in INDICATORS:
        return []
    (left, right), inside = mark.operands, set(INDICATORS[mark.function])
    for where, signs in ((mark, inside), (Add((_ONE, Neg(mark))), {-1, 0, 1} - inside)):
        if -1 not in signs:
            found.append(Relation(_ZERO, "<=", Mul((where, Add((right, Neg(left)))))))
        if 1 not in signs:
            found.append(Relation(_ZERO, "<=", Mul((where, Add((left, Neg(right)))))))
    return found


def is_whole(context: Context, term: Term) -> bool:
    """Whether it is made of whole numbers by adding, subtracting and multiplying."""
    if isinstance(term, Var | Entry):
        return term.name in context.statement.whole
    if isinstance(term, Number):
        return term.value.denominator == 1
    if isinstance(term, Apply):
        return term.function in ("floor", "ceil")
    return isinstance(term, Add | Neg | Mul) and all(is_whole(context, x) for x in term.args)


def _no_small_fraction(context: Context, whole: Term) -> Relation:
    """No whole number lies between 0 and 1."""
    if context.is_positive(context.value(whole)):
        return Relation(_ONE, "<=", whole)
    return Relation(whole, "<=", Pow(whole, SECOND))
