"""A lemma that carries a claim from one entry to the next, or from i - 1 entries to i."""

from collections.abc import Iterator, Mapping
from contextlib import suppress
from fractions import Fraction
from functools import partial

from prover.errors import CertificateError
from prover.kernel.algebra import ONE
from prover.kernel.context import Context
from prover.kernel.inference import Fact
from prover.kernel.neighbours import following, wrapped
from prover.kernel.partial_sums import BEFORE
from prover.kernel.rules.lemmas import applied, at_values
from prover.kernel.statement import Relation
from prover.kernel.steps import CheckSteps, Step, demand, gives
from prover.kernel.terms import (
    FIRST,
    PREVIOUS,
    Index,
    Number,
    Range,
    Reduce,
    Term,
    Var,
    at_index,
)


def induction(
    check_steps: CheckSteps, context: Context, step: Step, claim: Fact, premises: list[Fact]
) -> None:
    """A lemma carries its first assumption, the invariant, from i - 1 entries to i.

    The weights are the lemma's, and last the start, 0 or 1. The first premise is the invariant at
    the start. The lemma's second assumption is that i - 1 is at least the start, and the others
    have a premise each. The claim is the invariant at n, at i, or, from the start 0, at i - 1.
    """
    (subproof,) = step.subproofs
    demand(step.weights and premises, "it takes a start and a base case")
    *weights, start = step.weights
    demand(start in (Number(Fraction(0)), FIRST), "the start is 0 or 1")
    givens = [context.fact(Relation(start, "<=", PREVIOUS)), *premises[1:]]
    conclusion = applied(
        check_steps, context, subproof, weights, subproof.assume[1:], [[x] for x in givens]
    )
    values = dict(zip(subproof.fresh, weights, strict=True))

    def at(last: Term) -> Fact:
        return context.fact(invariant_at(subproof.assume[0], values, last))

    demand(gives(context, premises[0], at(start)), "the base case is another")
    demand(gives(context, conclusion, at(Index())), "the lemma does not carry the invariant on")
    ends: list[Term] = [Index()] if start == FIRST else [Index(), PREVIOUS]
    lasts: list[Term] = ends if step.claim.is_entrywise else [Var(context.statement.length)]
    demand(any(gives(context, at(x), claim) for x in lasts), "the claim is not the invariant")


def invariant_at(invariant: Relation, values: Mapping[str, Term], last: Term) -> Relation:
    """After ``last`` entries. Each of its values is constant, or i - 1, or a total up to i - 1."""

    def advanced(value: Term) -> Term:
        if isinstance(value, Reduce) and value.range == BEFORE and value.body.free <= {0}:
            return Reduce(value.kind, value.body, Range((FIRST, last)))
        demand(value == PREVIOUS or not value.free, "the invariant depends on one entry")
        return last if value.free else value

    demand(values.keys() >= set(invariant.names()), "a name is not the lemma's")
    return at_values(invariant, {name: advanced(values[name]) for name in invariant.names()})


def recurrence(
    check_steps: CheckSteps, context: Context, step: Step, claim: Fact, premises: list[Fact]
) -> None:
    """A claim about each entry holds at the first, and a lemma carries it from i to i + 1.

    The first premise is the claim at 1, and the lemma's first assumption is the claim at i. The
    others have a premise each, which is taken at i or at i + 1, and may speak of those neighbours.
    """
    (subproof,), length = step.subproofs, Var(context.statement.length)
    demand(premises, "it takes a base case")
    first = context.fact(step.claim.changed(lambda side: at_index(side, FIRST)))
    demand(gives(context, premises[0], first), "the base case is another")
    givens = [[claim], *(list(between_entries(context, x.written)) for x in premises[1:])]
    conclusion = applied(check_steps, context, subproof, step.weights, subproof.assume, givens)
    later = context.fact(step.claim.changed(lambda side: following(side, length)))
    demand(gives(context, conclusion, later), "the lemma does not carry the claim on")


def between_entries(context: Context, relation: Relation) -> Iterator[Fact]:
    """What a relation about each entry says of i and i + 1, for every i below n."""
    length = Var(context.statement.length)
    offsets = {context.value(x.index) - context.value(Index()) for x in relation.neighbours}
    for moved, reach in ((wrapped, ONE), (following, -ONE)):
        if offsets <= {reach}:
            with suppress(CertificateError):
                yield context.fact(relation.changed(partial(moved, length=length)))
