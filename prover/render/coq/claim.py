"""The proof of the theorem's claim: from its premises, through the steps, to each link."""

from contextlib import suppress

from prover.kernel.statement import Relation
from prover.render.coq.assumptions import Given
from prover.render.coq.atoms import Atoms
from prover.render.coq.facts import Kind
from prover.render.coq.notation import ATOM
from prover.render.coq.places import HAS_NEXT, at_next, direction_of
from prover.render.coq.refusals import Uncovered
from prover.render.coq.replay import replayed
from prover.render.coq.rules.common import concluded
from prover.render.coq.scope import Scope
from prover.render.coq.script import Script, at_each, call
from prover.render.coq.theorem import Theorem


def proof_of(theorem: Theorem, script: Script, conditions: set[str]) -> str:
    """A Coq term for the claim, from at most these conditions. The script gets its lemmas."""
    proof, atoms = theorem.proof, Atoms(script, theorem.inner)
    scope, given = Scope(atoms, theorem.inner.context), {}
    scope.premises = theorem.declarations
    for label, hypothesis in theorem.hypotheses.items():
        if label in theorem.used:
            given[label] = _assumed(scope, label, hypothesis)
        else:
            with suppress(Uncovered):
                scope.spare.append(_assumed(scope, label, hypothesis))
    scope.givens = list(given.values())
    for label, condition in theorem.conditions.items():
        if label in conditions:
            scope.conditions[condition] = f"{label} i Hi" if condition.is_entrywise else label
    scope.study()
    steps = replayed(scope, proof.steps, given)
    *earlier, conclusion = (_link(scope, steps, link) for link in theorem.links)
    for link in reversed(earlier):
        conclusion = call("conj", link, conclusion)
    atoms.close()
    return conclusion


def _assumed(scope: Scope, label: str, relation: Relation) -> Given:
    """A hypothesis at the entry in hand. One about i - 1 and i is taken at the next entry."""
    length = scope.notation.length_term
    proof = call(label, "i Hi") if relation.is_entrywise else label
    if (direction := direction_of(relation, length)) > 0:
        proof = call(label, "i", HAS_NEXT)
    elif direction < 0:
        proof = call(label, "(S i)", call("conj (Nat.lt_0_succ i)", HAS_NEXT))
        relation = relation.changed(lambda side: at_next(side, length))
    proof = call("Rge_le _ _", proof) if relation.op == ">=" else proof
    sides = (scope.notation(side, ATOM) for side in relation.sides)
    return Given(relation, call("gap_of", Kind.of_gap(relation), *sides, proof))


def _link(scope: Scope, steps: list[Given], link: Relation) -> str:
    """A proof of the link as the theorem writes it. Steps hold at each entry, so at the first."""

    def ordered(goal: Relation) -> str:
        # Reading the sides refuses a power that Coq's notation would misstate.
        small, big = (scope.value(side).text for side in goal.sides)
        return call("of_gap", Kind.of_gap(goal), small, big, concluded(scope, steps, goal))

    if link.op == "==":
        both = (ordered(Relation(a, "<=", b)) for a, b in (link.sides, link.sides[::-1]))
        proof = call("Rle_antisym _ _", *both)
    else:
        proof = call("Rle_ge _ _", ordered(link)) if link.op == ">=" else ordered(link)
    return at_each(proof) if link.is_entrywise else call(at_each(proof), "0%nat Hn")
