"""Subproofs about fresh numbers, which then hold for whatever is put in their place."""

from collections.abc import Iterable, Mapping, Sequence

from prover.kernel.context import Context
from prover.kernel.inference import Fact
from prover.kernel.statement import Domain, Relation, Statement
from prover.kernel.steps import CheckSteps, Step, Subproof, demand, gives, is_evident, labelled
from prover.kernel.terms import (
    Term,
    sealed,
    substituted,
)


def lemma(
    check_steps: CheckSteps, context: Context, step: Step, claim: Fact, premises: list[Fact]
) -> None:
    """What is proved for fresh numbers holds for the ``weights`` in their place, at each entry.

    The subproof sees nothing of the statement. There is one premise for each assumption.
    """
    (subproof,) = step.subproofs
    conclusion = applied(
        check_steps, context, subproof, step.weights, subproof.assume, [[x] for x in premises]
    )
    demand(gives(context, conclusion, claim), "the claim is not the lemma's at these values")


def applied(
    check_steps: CheckSteps,
    context: Context,
    subproof: Subproof,
    weights: Sequence[Term],
    needed: Sequence[Relation],
    premises: list[list[Fact]],
) -> Fact:
    """A lemma's claim at the weights, if it checks and the premises give what is ``needed``.

    Each premise comes as a list of facts, of which one must serve.
    """
    demand(subproof.steps and subproof.fresh, "a lemma needs steps and numbers of its own")
    demand(len(weights) == len(subproof.fresh), "each name needs a value")
    demand(len(premises) == len(needed), "each assumption needs one premise")
    demand_numbers(subproof.steps[-1].claim.walk())
    inner = lemma_context(subproof.fresh, subproof.assume)
    check_steps(inner, subproof.steps, labelled(subproof.assume), [])
    values = dict(zip(subproof.fresh, weights, strict=True))
    for name, value in values.items():
        demand_within(context, name, value, subproof.fresh[name])
    # Reading these refuses a value at which the lemma is undefined, and so says nothing.
    for assumption, facts in zip(needed, premises, strict=True):
        wanted = context.fact(at_values(assumption, values))
        demand(any(gives(context, fact, wanted) for fact in facts), "a premise differs")
    return context.fact(at_values(subproof.steps[-1].claim, values))


def lemma_context(fresh: Mapping[str, Domain], assume: Sequence[Relation]) -> Context:
    """It learns from the assumptions alone. Its exponents are numbers, and no parameters."""
    demand(not any(x.up_to_constant for x in assume), "an assumption has <~")
    statement = Statement((), tuple(assume), {}, fresh, "#length", "#index")
    demand_numbers(statement.parts)
    return Context(statement, assume, zeros=set())


def at_values(relation: Relation, values: dict[str, Term]) -> Relation:
    put_in = {name: sealed(value) for name, value in values.items()}
    return relation.changed(lambda side: substituted(side, put_in))


def demand_within(context: Context, name: str, value: Term, domain: Domain) -> None:
    poly = context.value(value)
    is_within = domain == "real" or is_evident(context, poly, domain == "positive")
    demand(is_within, f"{name} must be {domain}")


def demand_numbers(parts: Iterable[Term]) -> None:
    demand(not any(x.free or x.bound for x in parts), "a lemma is about numbers, not sequences")
