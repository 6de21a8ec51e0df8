"""The replay of a list of steps, and the table of the rules."""

from collections.abc import Iterable, Mapping, Sequence
from functools import partial

from prover.errors import TooLargeError
from prover.kernel.steps import Step
from prover.language.printing import show_relation
from prover.render.coq.assumptions import Given
from prover.render.coq.facts import Known
from prover.render.coq.refusals import Uncovered, demand
from prover.render.coq.rules import (
    arithmetic,
    calculus,
    cases,
    convexity,
    definitions,
    extremes,
    induction,
    lemmas,
    means,
    positions,
)
from prover.render.coq.rules.common import Rule
from prover.render.coq.scope import Scope


def check_rules(steps: Iterable[Step]) -> None:
    """Refuses the first rule that has no counterpart here."""
    for step in steps:
        demand(step.rule in RULES, f"the proof uses the rule {step.rule!r}")
        for subproof in step.subproofs:
            check_rules(subproof.steps)


def replayed(scope: Scope, steps: Sequence[Step], given: Mapping[str, Given]) -> list[Given]:
    """Each step's claim, with its proof."""
    facts, index = dict(given), scope.context.statement.index
    for number, step in enumerate(steps, 1):
        remark = f"By {step.rule}: {show_relation(step.claim, index)}"
        here = scope.with_next() if step.claim.neighbours else scope
        try:
            proof = _applied(here, step, facts).proof
        except (Uncovered, TooLargeError) as error:
            reason = error.message if isinstance(error, TooLargeError) else error
            raise Uncovered(f"in step S{number} ({step.rule!r}), {reason}") from None
        facts[f"S{number}"] = Given(step.claim, here.fact(here.claim(step.claim), proof, remark))
    return [facts[f"S{number}"] for number in range(1, len(steps) + 1)]


def _applied(scope: Scope, step: Step, facts: Mapping[str, Given]) -> Known:
    rule, premises = RULES[step.rule], [facts[label] for label in step.uses]
    try:
        return rule(scope, step, premises)
    except Uncovered:
        # Where the kernel took a sign from the statement's being defined, a premise may show it.
        if not (new := [given for given in premises if given not in scope.givens]):
            raise
    scope.givens += new
    scope.study()
    return rule(scope, step, premises)


RULES: dict[str, Rule] = {
    "holder": means.holder,
    "am-gm": means.am_gm,
    "cauchy-schwarz": means.cauchy_schwarz,
    "pairing": means.pairing,
    "log-sum": means.log_sum,
    "entropy": means.entropy,
    "jensen": convexity.jensen,
    "chord": convexity.chord,
    "absolute": extremes.absolute,
    "triangle": extremes.triangle,
    "member": extremes.member,
    "summand": extremes.summand,
    **dict.fromkeys(("sum", "max", "min"), extremes.both_sides),
    "each": extremes.each,
    "definition": definitions.definition,
    "entry": positions.entry,
    "rotation": positions.rotation,
    "pairs": positions.pairs,
    "order": positions.order,
    "linear": arithmetic.linear,
    "multiply": arithmetic.multiply,
    "product": arithmetic.product,
    "log": arithmetic.logarithm,
    "exp": arithmetic.exponential,
    "substitute": arithmetic.substitute,
    "derivative": calculus.derivative,
    "remainder": calculus.remainder,
    "cases": partial(cases.cases, replayed),
    "knowing": partial(cases.knowing, replayed),
    "lemma": partial(lemmas.lemma, replayed),
    "induction": partial(induction.induction, replayed),
    "recurrence": partial(induction.recurrence, replayed),
}
