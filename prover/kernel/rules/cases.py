"""Subproofs about the statement itself, with more known: in two cases, or with more signs."""

from collections.abc import Sequence

from prover.kernel.atoms import is_reduced
from prover.kernel.context import Context
from prover.kernel.inference import Fact
from prover.kernel.statement import Relation
from prover.kernel.steps import CheckSteps, Step, demand, is_evident, labelled


def cases(
    check_steps: CheckSteps, context: Context, step: Step, claim: Fact, premises: list[Fact]
) -> None:
    """The claim holds if it does where a <= b and where b < a.

    If plainly b <= a, the first case may be a == b.
    In each case A1 is its condition, and A2, A3, ... are the premises.
    """
    demand(
        all(len(x.assume) == 1 and not x.fresh for x in step.subproofs), "a case has one condition"
    )
    first, second = (context.fact(case.assume[0]) for case in step.subproofs)
    demand(not any(case.assume[0].up_to_constant for case in step.subproofs), "a condition has <~")
    demand(not first.written.is_entrywise, "the entries may fall into different cases")
    demand(first.written.sides == second.written.sides[::-1], "the cases compare different things")
    if first.op == "==":
        demand(
            second.op in ("<", "<=") and is_evident(context, second.gap, False),
            "the cases leave a gap",
        )
    else:
        demand(
            sorted([first.op, second.op]) in (["<", "<="], ["<=", "<="]), "the cases leave a gap"
        )
    for case in step.subproofs:
        assumed = [*case.assume, *(premise.written for premise in premises)]
        check_steps(case_context(context, assumed), case.steps, labelled(assumed), [step.claim])


def knowing(
    check_steps: CheckSteps, context: Context, step: Step, claim: Fact, premises: list[Fact]
) -> None:
    """The subproof has the premises as A1, A2, ..., and is read with the signs that they fix."""
    (subproof,) = step.subproofs
    demand(not (subproof.assume or subproof.fresh), "it assumes just its premises")
    assumed = [premise.written for premise in premises]
    check_steps(case_context(context, assumed), subproof.steps, labelled(assumed), [step.claim])


def case_context(context: Context, assumed: Sequence[Relation]) -> Context:
    """The context with more relations known.

    If the first forces one atom to 0, that is read as 0. If the atom is sum(|u|^k), so is u.
    """
    zeros = {*context.signs.zeros}
    for condition in (context.fact(x) for x in assumed[:1] if x.op == "=="):
        factors = [
            atom for atom in context.group(condition.gap).atoms() if not context.nonzero(atom)
        ]
        zeros.update(factors if len(factors) == 1 else ())
    for whole in [atom for atom in zeros if is_reduced(atom, "sum", "E") and not atom.signed]:
        zeros.update(whole.body if len(whole.body) == 1 else ())
    return Context(context.statement, [*context.hypotheses, *assumed], context.region, zeros)
