"""A lemma that carries a claim from one entry to the next, or from i - 1 entries to i.

The kernel's rules of the same names have the layout of the steps.
"""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import Self

from prover.kernel.rules.induction import invariant_at
from prover.kernel.statement import Relation
from prover.kernel.steps import Step, Subproof
from prover.kernel.terms import FIRST, PREVIOUS, Index, Term, Var
from prover.render.coq.assumptions import Given
from prover.render.coq.conditions import conditions_of
from prover.render.coq.facts import Kind, Known, sure
from prover.render.coq.places import HAS_NEXT, at_first, at_next
from prover.render.coq.refusals import Uncovered, demand
from prover.render.coq.rules.common import Replay, claimed
from prover.render.coq.rules.lemmas import assumption, at_values, proved, values_of
from prover.render.coq.scope import Scope
from prover.render.coq.script import at_each, call, of_entry


def induction(replay: Replay, scope: Scope, step: Step, premises: Sequence[Given]) -> Known:
    (subproof,), (*weights, start) = step.subproofs, step.weights
    lemma, invariant = proved(replay, scope, subproof), _Invariant.of(scope, subproof, weights)
    values, before = values_of(subproof, weights), invariant.claim(scope, PREVIOUS)
    begun = Relation(start, "<=", PREVIOUS)
    later, counted = scope.assuming(scope.claim(begun), varies=True)
    later, assumed = later.assuming(before, varies=True)
    *defined, so_far = invariant.split(assumed, PREVIOUS)
    later.givens += [Given(begun, counted), *defined]
    later.study()
    knowns = map(later.read, [Given(begun, counted), *premises[1:]])
    pairs = zip(subproof.assume[1:], knowns, strict=True)
    proofs = [so_far.proof, *(assumption(later, at_values(x, values), known) for x, known in pairs)]
    onward = invariant.shown(later, Index(), lemma.applied(later, values, proofs))
    onward = at_each(later.discharged(counted, later.discharged(assumed, onward)))
    base = invariant.shown(scope, start, scope.read(premises[0]))
    proof = call("@onward n", scope.notation(start), of_entry(before), base, onward)
    ends = _ends(scope, start == FIRST, step.claim.is_entrywise)
    found = (scope.read(invariant.split(call(proof, end), last)[-1]) for last, end in ends.items())
    return claimed(scope, step, *found)


@dataclass(frozen=True)
class _Invariant:
    """A conjunction: that the lemma's first assumption is defined, and last that it holds."""

    parts: list[Relation]
    weights: dict[str, Term]

    @classmethod
    def of(cls, scope: Scope, subproof: Subproof, weights: Sequence[Term]) -> Self:
        conditions = conditions_of(subproof.assume[:1], scope.notation)
        parts = [*(x.relations[-1] for x in conditions if not x.guards), subproof.assume[0]]
        # With its names sealed, the text is the lemma's at whatever is put in.
        names = values_of(subproof, map(Var, subproof.fresh))
        own = dict(zip(subproof.fresh, weights, strict=True))
        return cls([at_values(part, names) for part in parts], own)

    def after(self, count: Term) -> list[Relation]:
        """Its parts, after so many entries."""
        return [invariant_at(part, self.weights, count) for part in self.parts]

    def claim(self, scope: Scope, count: Term) -> str:
        return " /\\ ".join(map(scope.claim, self.after(count)))

    def shown(self, scope: Scope, count: Term, known: Known) -> str:
        """A proof of the conjunction, from a fact that gives its last part."""
        *defined, last = self.after(count)
        proof = sure(scope.restated(scope.gap(last), Kind.of_gap(last), known)).proof
        for relation in reversed(defined):
            own = sure(scope.evident(scope.gap(relation), Kind.of_gap(relation)))
            proof = call("conj", own.proof, proof)
        return proof

    def split(self, proof: str, count: Term) -> list[Given]:
        """Its parts, from a proof of the conjunction."""
        (*defined, last), givens = self.after(count), []
        for relation in defined:
            givens.append(Given(relation, call("proj1", proof)))
            proof = call("proj2", proof)
        return [*givens, Given(last, proof)]


def _ends(scope: Scope, from_one: bool, is_entrywise: bool) -> dict[Term, str]:
    """The numbers of entries that a claim may speak of, with proofs that they are in range."""
    if not is_entrywise:
        reached = "Hn" if from_one else "(Nat.le_0_l n)"
        return {Var(scope.context.statement.length): f"n {reached} (le_n n)"}
    if from_one:
        return {Index(): "(S i) (Nat.lt_0_succ i) Hi"}
    return {
        Index(): "(S i) (Nat.le_0_l _) Hi",
        PREVIOUS: "i (Nat.le_0_l i) (Nat.lt_le_incl i n Hi)",
    }


def recurrence(replay: Replay, scope: Scope, step: Step, premises: Sequence[Given]) -> Known:
    (subproof,), length = step.subproofs, scope.notation.length_term
    lemma, values = proved(replay, scope, subproof), values_of(subproof, step.weights)
    base = assumption(scope, step.claim.changed(at_first), scope.read(premises[0]))
    later, assumed = scope.with_next().assuming(scope.claim(step.claim), varies=True)
    so_far, *others = (at_values(needed, values) for needed in subproof.assume)
    proofs = [assumption(later, so_far, later.read(Given(step.claim, assumed)))]
    proofs += [_here_or_next(later, *pair) for pair in zip(others, premises[1:], strict=True)]
    following = step.claim.changed(lambda side: at_next(side, length))
    onward = assumption(later, following, lemma.applied(later, values, proofs))
    onward = at_each(later.discharged(HAS_NEXT, later.discharged(assumed, onward)))
    proof = call("recurrence", of_entry(scope.claim(step.claim)), base, onward, "i Hi")
    return scope.read(Given(step.claim, proof))


def _here_or_next(later: Scope, needed: Relation, given: Given) -> str:
    """A proof of what the lemma needs, from the premise at the entry in hand or at the next."""
    with suppress(Uncovered):
        return assumption(later, needed, later.read(given))
    demand(not given.relation.neighbours)
    moved = given.relation.changed(lambda side: at_next(side, later.notation.length_term))
    proof = call(at_each(given.proof), "(S i)", HAS_NEXT)
    return assumption(later, needed, later.read(Given(moved, proof)))
