"""What follows from the places of the entries: one entry, a rotation, pairs, and an order."""

from collections.abc import Sequence
from itertools import combinations, permutations

from prover.errors import CertificateError
from prover.kernel.context import Context
from prover.kernel.inference import Fact
from prover.kernel.partial_sums import BEFORE
from prover.kernel.statement import Relation
from prover.kernel.steps import Step, demand, demand_one_of
from prover.kernel.terms import (
    FIRST,
    NEXT,
    PREVIOUS,
    Add,
    Apply,
    Entry,
    Index,
    Mul,
    Neg,
    Number,
    Pow,
    Range,
    Reduce,
    Term,
    Var,
    at_index,
)


def entry(context: Context, step: Step, claim: Fact, premises: list[Fact]) -> None:
    """What holds at each entry holds at the weight: 1, n, or another place."""
    demand(len(step.weights) == len(premises) == 1, "it takes a premise and a place")
    demand(context.is_place(step.weights[0]), "there may be no such entry")
    there = premises[0].written.changed(lambda side: at_index(side, step.weights[0]))
    demand_one_of(context, claim, [there])


def rotation(context: Context, step: Step, claim: Fact, premises: list[Fact]) -> None:
    """sum(u) stays the same if i gives way to wrap(i + k, n). The weights are u and that place."""
    demand(len(step.weights) == 2, "it takes a summand and a place")
    demand_one_of(context, claim, [rotated_sum(context, *step.weights)])


def rotated_sum(context: Context, summand: Term, place: Term) -> Relation:
    is_round = isinstance(place, Apply) and context.is_place(place)
    shift = context.value(place.args[0]) - context.value(Index()) if is_round else None
    demand(shift is not None and not shift.varies, "the place is no rotation")
    return Relation(Reduce("sum", at_index(summand, place)), "==", Reduce("sum", summand))


def pairs(context: Context, step: Step, claim: Fact, premises: list[Fact]) -> None:
    """sum(u) * sum(v) is its parts above, below and on the diagonal, for the weights u and v."""
    demand(len(step.weights) == 2, "it takes two sequences")
    demand_one_of(context, claim, [split_square(*step.weights)])


def split_square(u: Term, v: Term) -> Relation:
    summands = Mul((u, Reduce("sum", v, BEFORE))), Mul((v, Reduce("sum", u, BEFORE))), Mul((u, v))
    parts = Add(tuple(Reduce("sum", summand) for summand in summands))
    return Relation(parts, "==", Mul((Reduce("sum", u), Reduce("sum", v))))


def order(context: Context, step: Step, claim: Fact, premises: list[Fact]) -> None:
    """Each premise compares neighbours of one sequence, and its weight is a power of that."""
    demand(len(step.weights) == len(premises), "each premise needs one power")
    given = [premise.written for premise in premises]
    demand_one_of(context, claim, from_order(context, given, step.weights))


def from_order(
    context: Context, given: Sequence[Relation], powers: Sequence[Term]
) -> list[Relation]:
    """Bounds on each term that rises with i, and Chebyshev's sum inequality for any two of them.

    It lies between its means before and after i, also if another of the terms weights those.
    """
    n, found = Var(context.statement.length), []
    rising = [_rising(context, *pair) for pair in zip(given, powers, strict=True)]
    for u in rising:
        rest = Reduce("sum", u, Range((NEXT, n)))
        found += [
            Relation(at_index(u, FIRST), "<=", u),
            Relation(u, "<=", at_index(u, n)),
            Relation(Reduce("sum", u, BEFORE), "<=", Mul((PREVIOUS, u))),
            Relation(Mul((Add((n, Neg(Index()))), u)), "<=", rest),
        ]
    for u, v in permutations(rising, 2):
        size, weight = (x.operand if isinstance(x, Neg) else x for x in (u, v))
        for span, is_earlier in ((BEFORE, True), (Range((NEXT, n)), False)):
            op = "<=" if is_earlier == (size is u) else ">="
            sides = (
                Reduce("sum", Mul((size, weight)), span),
                Mul((size, Reduce("sum", weight, span))),
            )
            found += [Relation(sides[0], op, sides[1])] if context.value(weight).unsigned else []
    for u, v in combinations([*rising, Index()], 2):
        apart = Mul((Reduce("sum", u), Reduce("sum", v)))
        found.append(Relation(apart, "<=", Mul((n, Reduce("sum", Mul((u, v)))))))
    return found


def _rising(context: Context, relation: Relation, power: Term) -> Term:
    """The power of the relation's sequence, or its negative if that falls."""
    small, big = relation.sides
    if not (isinstance(small, Entry) and isinstance(big, Entry) and small.name == big.name):
        raise CertificateError("a premise is not about one sequence")
    demand(relation.op != "!=", "a premise gives no order")
    steps: list[tuple[Term, Term]] = [(Index(), NEXT), (PREVIOUS, Index())]
    rises, x = (small.index, big.index) in steps, Entry(small.name)
    demand(rises or (big.index, small.index) in steps, "a premise is not about neighbours")
    size = power.operand if isinstance(power, Neg) else power
    demand(isinstance(size, Number), "a power is not a number")
    demand(power == FIRST or context.value(x).unsigned, "a base may be negative")
    u = x if power == FIRST else Pow(x, power)
    # Reading it shows that it is defined at every entry.
    context.value(u)
    return u if rises == (size is power) else Neg(u)
