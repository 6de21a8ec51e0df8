"""One proof of a statement from proofs of claims on the way to it, or of its cases."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace

import numpy as np

from prover.errors import CertificateError
from prover.kernel.certificate import Proof, goals, verify
from prover.kernel.context import Context
from prover.kernel.statement import Relation, Statement
from prover.kernel.steps import Step, Subproof
from prover.search.decide import decide
from prover.search.proofs.conclusion import checked_proof
from prover.search.proofs.engine import Prover
from prover.search.proofs.knowledge import Knowledge


def proof_by_boards(statement: Statement) -> Proof | None:
    """For one inequality. Unlike ``decide``, it spends no time on counterexamples."""
    with np.errstate(all="ignore"), suppress(CertificateError):
        context, (goal,) = Context.of(statement), goals(statement, None)
        lemma = Prover(Knowledge(context)).goal(goal, hard=False)
        return checked_proof(context, [lemma]) if lemma else None
    return None


def proof_in_stages(statement: Statement, stages: Sequence[Relation]) -> Proof | None:
    """Each stage, and then the claim, is proved with the stages before it as hypotheses."""
    steps: list[Step] = []
    used: set[int] = set()
    given = statement.hypotheses
    proved: dict[str, str] = {}
    for claim in (*stages, *statement.claim):
        found = decide(replace(statement, claim=(claim,), hypotheses=given))
        if not isinstance(found, Proof):
            return None
        labels = {f"S{k}": f"S{k + len(steps)}" for k in range(1, len(found.steps) + 1)} | proved
        steps += _relabelled(found.steps, labels)
        used.update(k for k in found.used if k <= len(statement.hypotheses))
        given = (*given, claim)
        proved[f"H{len(given)}"] = f"S{len(steps)}"
    return _checked(Proof(statement, tuple(steps), tuple(sorted(used))))


def proof_by_cases(statement: Statement, cases: Sequence[tuple[Relation, Proof]]) -> Proof | None:
    """Each of two proofs has its condition, and otherwise the statement's hypotheses only."""
    subproofs = []
    for condition, proof in cases:
        assumed = [condition, *statement.hypotheses]
        given = enumerate(proof.statement.hypotheses, 1)
        labels = {f"H{k}": f"A{assumed.index(x) + 1}" for k, x in given}
        subproofs.append(Subproof((condition,), _relabelled(proof.steps, labels)))
    used = tuple(range(1, len(statement.hypotheses) + 1))
    step = Step("cases", statement.claim[0], tuple(f"H{k}" for k in used), (), tuple(subproofs))
    return _checked(Proof(statement, (step,), used))


def _relabelled(steps: Sequence[Step], labels: dict[str, str]) -> tuple[Step, ...]:
    return tuple(replace(x, uses=tuple(labels.get(y, y) for y in x.uses)) for x in steps)


def _checked(proof: Proof) -> Proof | None:
    try:
        verify(proof)
    except CertificateError:
        # A step may have leant on a relation for a sign, without citing it.
        return None
    return proof
