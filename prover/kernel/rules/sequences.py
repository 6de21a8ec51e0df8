"""Subproofs about fresh sequences, put on a part of the range or on weighted means."""

from fractions import Fraction

from prover.kernel import parts
from prover.kernel.context import Context
from prover.kernel.inference import Fact
from prover.kernel.rules.lemmas import demand_numbers, demand_within, lemma_context
from prover.kernel.statement import Relation
from prover.kernel.steps import CheckSteps, Step, Subproof, demand, gives, labelled
from prover.kernel.terms import (
    FIRST,
    Number,
)


def on_part(
    check_steps: CheckSteps, context: Context, step: Step, claim: Fact, premises: list[Fact]
) -> None:
    """What is proved for fresh sequences holds for a ``Part`` of the range in their place.

    The first premise is that the count is positive, and each assumption has one more. The count may
    be 0 if a second subproof shows the claim with no entries.
    """
    subproof, *empty = step.subproofs
    part = parts.Part(context, subproof, step.weights)
    size = Relation(Number(Fraction(0)), "<=" if empty else "<", part.count)
    demand(premises and gives(context, premises[0], context.fact(size)), "a premise differs")
    _put_on(check_steps, context, part, subproof, claim, premises[1:])
    for case in empty:
        assumed, goal = empty_case(subproof)
        check_steps(lemma_context(subproof.fresh, assumed), case.steps, labelled(assumed), [goal])


def weighted(
    check_steps: CheckSteps, context: Context, step: Step, claim: Fact, premises: list[Fact]
) -> None:
    """What is proved for fresh random variables holds for sequences, with sum(w*u) for E(u).

    The first premise is sum(w) == 1, and each assumption has one more.
    """
    (subproof,) = step.subproofs
    means = parts.WeightedMeans(context, subproof, step.weights)
    whole = context.fact(Relation(means.count, "==", FIRST))
    demand(premises and gives(context, premises[0], whole), "the weights may not add up to 1")
    _put_on(check_steps, context, means, subproof, claim, premises[1:])


def _put_on(
    check_steps: CheckSteps,
    context: Context,
    part: parts.Part,
    subproof: Subproof,
    claim: Fact,
    premises: list[Fact],
) -> None:
    """Check a lemma about sequences, and that on the part the premises make it the claim."""
    demand(subproof.steps and subproof.length, "a lemma needs steps and a length of its own")
    demand(len(premises) == len(subproof.assume), "each assumption needs one premise")
    inner = parts.statement_of(context, subproof, conclusion := subproof.steps[-1].claim)
    demand(inner.has_expectation == part.expectations, "sums and E don't mix")
    check_steps(Context.of(inner), subproof.steps, labelled(subproof.assume), [])
    for name, domain in {**subproof.fresh, **subproof.sequences}.items():
        value = inner.term_of(name)
        demand_within(context, name, part.put(Relation(value, "==", value)).left, domain)
    for needed, premise in zip(map(part.put, subproof.assume), premises, strict=True):
        demand(gives(context, premise, context.fact(needed)), "a premise differs")
    demand(gives(context, context.fact(part.put(conclusion)), claim), "the claim is another")


def empty_case(lemma: Subproof) -> tuple[list[Relation], Relation]:
    """What a lemma about sequences assumes of its totals, and its claim, if they are empty."""
    closed = [*(x for x in lemma.assume if not x.is_entrywise), lemma.steps[-1].claim]
    *assumed, claim = (parts.with_no_entries(x, lemma.length) for x in closed)
    demand_numbers(claim.walk())
    return assumed, claim
