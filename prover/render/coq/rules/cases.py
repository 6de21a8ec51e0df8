"""Subproofs that assume more than their step does: two cases, or the premises' signs."""

from collections.abc import Sequence

from prover.kernel.rules.cases import case_context
from prover.kernel.statement import Relation
from prover.kernel.steps import Step, Subproof, labelled
from prover.render.coq.assumptions import Given
from prover.render.coq.facts import Kind, Known, sure
from prover.render.coq.rules.common import Replay, concluded
from prover.render.coq.scope import Scope
from prover.render.coq.script import call


def _within(
    replay: Replay, scope: Scope, subproof: Subproof, assumed: Sequence[Given], goal: Relation
) -> str:
    """A proof of the goal by the subproof, in a new scope that learns from what is assumed."""
    relations = [given.relation for given in assumed]
    if assumed and relations[0].op == "==":
        scope.learn_zero(scope.read(assumed[0]))
    scope.context, scope.in_subproof = case_context(scope.context, relations), True
    scope.givens += assumed
    scope.study()
    given = dict(zip(labelled(relations), assumed, strict=True))
    return concluded(scope, replay(scope, subproof.steps, given), goal)


def cases(replay: Replay, scope: Scope, step: Step, premises: Sequence[Given]) -> Known:
    branches = []
    for case in step.subproofs:
        inner, name = scope.assuming(scope.claim(case.assume[0]), varies=False)
        proof = _within(replay, inner, case, [Given(case.assume[0], name), *premises], step.claim)
        branches.append(inner.discharged(name, f"({proof} : {scope.claim(step.claim)})"))
    first, second = (case.assume[0] for case in step.subproofs)
    if first.op == "==":
        order = sure(scope.evident(scope.gap(second), Kind.Weak))
        proof = call("either_zero", *branches, order.proof, "eq_refl")
    else:
        proof = call("either", *branches, "eq_refl")
    return Known(scope.gap(step.claim), Kind.of_gap(step.claim), proof)


def knowing(replay: Replay, scope: Scope, step: Step, premises: Sequence[Given]) -> Known:
    proof = _within(replay, scope.copied(), step.subproofs[0], premises, step.claim)
    return Known(scope.gap(step.claim), Kind.of_gap(step.claim), proof)
