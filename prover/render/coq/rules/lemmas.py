"""Subproofs about fresh numbers, which then hold for whatever is put in their place."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

from prover.kernel.rules.lemmas import lemma_context
from prover.kernel.statement import Relation
from prover.kernel.steps import Step, Subproof, labelled
from prover.kernel.terms import Term, substituted
from prover.render.coq.assumptions import Given
from prover.render.coq.atoms import Atoms
from prover.render.coq.conditions import DOMAINS, Condition, conditions_of
from prover.render.coq.facts import Kind, Known, holds, sure
from prover.render.coq.names import identifier
from prover.render.coq.notation import ATOM
from prover.render.coq.refusals import demand
from prover.render.coq.rules.common import Replay, claimed
from prover.render.coq.scope import Scope
from prover.render.coq.script import call, head_of
from prover.render.coq.spellings import sealed


def lemma(replay: Replay, scope: Scope, step: Step, premises: Sequence[Given]) -> Known:
    (subproof,) = step.subproofs
    values = values_of(subproof, step.weights)
    pairs = zip(subproof.assume, map(scope.read, premises), strict=True)
    proofs = [assumption(scope, at_values(needed, values), known) for needed, known in pairs]
    return claimed(scope, step, proved(replay, scope, subproof).applied(scope, values, proofs))


@dataclass(frozen=True)
class Lemma:
    """A proof about fresh numbers, as a Coq function of them and of all that it assumes."""

    subproof: Subproof
    conditions: Sequence[Condition]
    function: str

    def applied(self, scope: Scope, values: dict[str, Term], proofs: Iterable[str]) -> Known:
        """Its claim at the values, from a proof of each assumption there."""
        fresh, claim = self.subproof.fresh, self.subproof.steps[-1].claim
        arguments = [scope.notation(value, ATOM) for value in values.values()]
        for name in (name for name in fresh if fresh[name] != "real"):
            arguments.append(scope.require(values[name], DOMAINS[fresh[name]]).proof)
        arguments += proofs
        for condition in self.conditions:
            term, *guards = (substituted(x, values) for x in (condition.term, *condition.guards))
            arguments.append(_condition_met(scope, term, condition.kind, guards))
        return scope.read(Given(at_values(claim, values), call(self.function, *arguments)))


def _condition_met(scope: Scope, term: Term, kind: Kind, guards: Sequence[Term]) -> str:
    """A proof that the term has this kind of sign wherever none of the guards is 0."""
    if not guards:
        return scope.require(term, kind).proof
    inner, name = scope.where_apart(scope.value(guards[0]), varies=True)
    return inner.discharged(name, _condition_met(inner, term, kind, guards[1:]))


def values_of(subproof: Subproof, weights: Iterable[Term]) -> dict[str, Term]:
    """What is put in for each of its fresh numbers."""
    return dict(zip(subproof.fresh, map(sealed, weights), strict=True))


def at_values(relation: Relation, values: dict[str, Term]) -> Relation:
    return relation.changed(lambda side: substituted(side, values))


def proved(replay: Replay, outer: Scope, subproof: Subproof) -> Lemma:
    """The lemma sees nothing of the statement, and has atoms of its own."""
    script, suffix = outer.script, outer.script.fresh("'")
    names = {x: f"{identifier(x)}{suffix}_{k}" for k, x in enumerate(subproof.fresh, 1)}
    context = lemma_context(subproof.fresh, subproof.assume)
    atoms = Atoms(script, replace(outer.notation, context=context, names=names), [*names.values()])
    scope = Scope(atoms, context)
    scope.in_subproof = True

    def assumed(claim: str) -> str:
        scope.binders[name := script.fresh("A")] = claim
        return name

    for name, domain in subproof.fresh.items():
        if domain != "real":
            scope.premises["domain", name] = assumed(holds(DOMAINS[domain], names[name]))
    scope.givens = [Given(x, assumed(scope.claim(x))) for x in subproof.assume]
    conditions = conditions_of(subproof.assume, scope.notation)
    for condition in conditions:
        guards = (holds(Kind.Apart, scope.notation(x, ATOM)) for x in condition.guards)
        own = holds(condition.kind, scope.notation(condition.term, ATOM))
        scope.conditions[condition] = assumed(" -> ".join([*guards, own]))
    scope.study()
    given = dict(zip(labelled(subproof.assume), scope.givens, strict=True))
    proof = replay(scope, subproof.steps, given)[-1].proof
    atoms.close()
    # The last step is a lemma with all of the binders, of which the first two are i and Hi.
    return Lemma(subproof, conditions, f"{head_of(proof)} i Hi")


def assumption(scope: Scope, needed: Relation, known: Known) -> str:
    """A proof of what a lemma needs, from the premise that says as much."""
    goal, kind = scope.gap(needed), Kind.of_gap(needed)
    if known.kind is kind and (equal := scope.evident(scope.minus(goal, known.value), Kind.Null)):
        return call("by_parts", equal.proof, known.proof)
    demand(kind in (Kind.Weak, Kind.Strict))
    return sure(scope.restated(goal, kind, known)).proof
