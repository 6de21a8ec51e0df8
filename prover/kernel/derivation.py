"""The check of a list of steps, and the table of the rules."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import partial

from prover.errors import CertificateError
from prover.kernel.context import Context
from prover.kernel.inference import Fact
from prover.kernel.neighbours import wrapped
from prover.kernel.rules import (
    arithmetic,
    calculus,
    cases,
    definitions,
    extremes,
    induction,
    intervals,
    lemmas,
    logarithms,
    means,
    polynomials,
    positions,
    sequences,
    substitution,
)
from prover.kernel.statement import Relation
from prover.kernel.steps import Rule, Step, demand
from prover.kernel.terms import (
    Var,
)


def check_steps(
    context: Context,
    steps: Sequence[Step],
    given: Mapping[str, Relation],
    goals: Iterable[Relation],
) -> None:
    """Return only if the steps lead from the labelled relations to each of the goals."""
    facts = {label: context.fact(x) for label, x in given.items()}
    established: set[Fact] = set()
    for number, step in enumerate(steps, 1):
        try:
            if missing := [label for label in step.uses if label not in facts]:
                raise CertificateError(f"{missing[0]!r} is no earlier step or used hypothesis")
            fact = check_step(context, step, [facts[label] for label in step.uses])
        except CertificateError as error:
            raise CertificateError(f"step S{number} ({step.rule!r}): {error}") from None
        facts[f"S{number}"] = fact
        established.add(fact)
    demand(all(context.fact(x) in established for x in goals), "the steps don't end in the claim")


def check_step(context: Context, step: Step, premises: list[Fact]) -> Fact:
    """The fact that the step establishes."""
    demand(step.rule in RULES, "there is no such rule")
    rule = RULES[step.rule]
    demand(step.claim.op in ("<=", "<", ">=", ">"), "a step must claim an inequality")
    demand(rule.premises or not (step.claim.strict or premises), "it is an axiom of <=")
    demand(rule.weights or not step.weights, "the rule takes no weights")
    demand(len(step.subproofs) in rule.subproofs, "it has the wrong number of subproofs")
    if step.claim.neighbours:
        return _between_neighbours(context, step, premises)
    is_partial = any(premise.written.neighbours for premise in premises)
    demand(rule.neighbours or not is_partial, "a premise may not speak of every entry")
    claim = context.fact(step.claim)
    rule.check(context, step, claim, premises)
    return claim


def _between_neighbours(context: Context, step: Step, premises: list[Fact]) -> Fact:
    """A lemma, at the entries that have all the claim's neighbours. Its premises have no others."""
    demand(step.rule == "lemma", "no rule but a lemma speaks of neighbouring entries")
    places = {entry.index for entry in step.claim.neighbours}
    others = (x.index for premise in premises for x in premise.written.neighbours)
    demand(places.issuperset(others), "a premise may not speak of every entry")
    on_circle = partial(wrapped, length=Var(context.statement.length))
    claim, *given = (
        context.fact(x.changed(on_circle)) for x in (step.claim, *(y.written for y in premises))
    )
    lemmas.lemma(check_steps, context, step, claim, given)
    return context.fact(step.claim)


@dataclass(frozen=True)
class Signature:
    """What a step by a rule may have. Without ``premises`` the rule is an axiom of <=.

    With ``neighbours``, a premise may be a relation that says nothing of the entries at an end.
    """

    check: Rule
    premises: bool = True
    weights: bool = False
    subproofs: tuple[int, ...] = (0,)
    neighbours: bool = False


RULES: dict[str, Signature] = {
    "holder": Signature(means.holder, premises=False),
    "am-gm": Signature(means.am_gm, premises=False, weights=True),
    "absolute": Signature(extremes.absolute, premises=False),
    "triangle": Signature(extremes.triangle, premises=False),
    "member": Signature(extremes.member, premises=False),
    "summand": Signature(extremes.summand),
    **dict.fromkeys(("sum", "E", "max", "min"), Signature(extremes.both_sides)),
    "each": Signature(extremes.each),
    "product": Signature(arithmetic.product, weights=True),
    "linear": Signature(arithmetic.linear, weights=True),
    "log-sum": Signature(logarithms.log_sum, premises=False, weights=True),
    "entropy": Signature(logarithms.entropy, premises=False, weights=True),
    "jensen": Signature(logarithms.jensen, premises=False, weights=True),
    "chord": Signature(logarithms.chord, weights=True),
    **dict.fromkeys(("log", "exp"), Signature(logarithms.take_logarithms)),
    "substitute": Signature(substitution.substitute),
    "multiply": Signature(arithmetic.multiply, weights=True),
    "cauchy-schwarz": Signature(means.cauchy_schwarz, premises=False, weights=True),
    "pairing": Signature(means.pairing, weights=True),
    "definition": Signature(definitions.by_definition, weights=True),
    "derivative": Signature(calculus.derivative, weights=True),
    "remainder": Signature(calculus.remainder, weights=True),
    "intervals": Signature(intervals.intervals, weights=True),
    "z3": Signature(polynomials.real_algebra),
    "entry": Signature(positions.entry, weights=True),
    "rotation": Signature(positions.rotation, premises=False, weights=True),
    "pairs": Signature(positions.pairs, premises=False, weights=True),
    "order": Signature(positions.order, weights=True, neighbours=True),
    "cases": Signature(partial(cases.cases, check_steps), subproofs=(2,)),
    "knowing": Signature(partial(cases.knowing, check_steps), subproofs=(1,)),
    "lemma": Signature(partial(lemmas.lemma, check_steps), weights=True, subproofs=(1,)),
    "induction": Signature(partial(induction.induction, check_steps), weights=True, subproofs=(1,)),
    "recurrence": Signature(
        partial(induction.recurrence, check_steps), weights=True, subproofs=(1,), neighbours=True
    ),
    "part": Signature(partial(sequences.on_part, check_steps), weights=True, subproofs=(1, 2)),
    "weighted": Signature(partial(sequences.weighted, check_steps), weights=True, subproofs=(1,)),
}
