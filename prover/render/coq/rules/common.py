"""What all rules share."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from fractions import Fraction

from prover.kernel.statement import Relation
from prover.kernel.steps import Step
from prover.kernel.terms import Term
from prover.language import build
from prover.render.coq.assumptions import Given
from prover.render.coq.facts import Kind, Known, Value, sure
from prover.render.coq.notation import ATOM
from prover.render.coq.scope import Scope
from prover.render.coq.script import of_entry
from prover.render.coq.spellings import sealed

# It returns what the step claims of its larger side less its smaller, or raises Uncovered.
Rule = Callable[[Scope, Step, Sequence[Given]], Known]
# A rule with subproofs is first given the replay of steps from labelled facts.
Replay = Callable[[Scope, Sequence[Step], Mapping[str, Given]], list[Given]]


def claimed(scope: Scope, step: Step, *candidates: Known) -> Known:
    """The step's claim, from the first of the facts that says as much."""
    goal, kind = scope.gap(step.claim), Kind.of_gap(step.claim)
    found = (scope.restated(goal, kind, known) for known in candidates)
    return sure(next(filter(None, found), None))


def follows(scope: Scope, goal: Value, kind: Kind, premises: Iterable[Known]) -> Known | None:
    """That the goal has this sign, by one of the premises or evidently."""
    for premise in (x for x in premises if x.kind is not Kind.Apart):
        if known := scope.restated(goal, kind, premise):
            return known
    return scope.deduced(goal, kind, [])


def weak(scope: Scope, term: Term, proof: str) -> Known:
    """A lemma's conclusion, that the term is not negative."""
    return Known(scope.value(term), Kind.Weak, proof)


def difference(first: Term, second: Term) -> Term:
    """Written as a difference even if it is i - 1."""
    return build.minus(sealed(first), second)


def entries(scope: Scope, term: Term) -> str:
    """The term as a Coq function of the index."""
    return of_entry(scope.notation(term, ATOM))


def exponents(scope: Scope, weights: Iterable[Term]) -> list[Fraction]:
    """The weights as rational numbers."""
    return [sure(scope.notation.rational(weight)) for weight in weights]


def concluded(scope: Scope, steps: Sequence[Given], goal: Relation) -> str:
    """A proof of the goal, from the step that says the same."""
    wanted = scope.context.fact(goal)
    step = next(x for x in reversed(steps) if scope.context.fact(x.relation) == wanted)
    if step.relation == goal:
        return step.proof
    return sure(scope.restated(scope.gap(goal), Kind.of_gap(goal), scope.read(step))).proof
