"""A proof with symbolic exponents, by the boards at one sample of the parameters."""

from collections.abc import Iterator

from prover.kernel.algebra import ONE, Poly
from prover.kernel.atoms import Bracket, is_reduced
from prover.kernel.certificate import Proof, goals
from prover.kernel.context import Context
from prover.kernel.inference import Fact
from prover.kernel.statement import Relation, Statement
from prover.language import build
from prover.search.exponents.young import by_young
from prover.search.proofs.engine import Prover
from prover.search.proofs.knowledge import Knowledge
from prover.search.proofs.lemmas import Lemma, by_adding, stated, to_steps, worded


def lifted_proof(context: Context) -> Proof | None:
    """A proof by the signs at the sample of the context's region. It has yet to be checked."""
    statement = context.statement
    # Hypotheses that are not needed would bring in constants with symbolic powers.
    for with_hypotheses in (False, True):
        knowledge = Knowledge(context)
        if with_hypotheses and not knowledge.given:
            break
        knowledge.given = knowledge.given if with_hypotheses else []
        prover = Prover(knowledge)
        for factor in _constants(prover):
            written = knowledge.spell(factor) if factor else None
            lemmas = [_prove(prover, goal) for goal in goals(statement, written)]
            if len(found := [lemma for lemma in lemmas if lemma]) == len(lemmas):
                steps = tuple(to_steps(context, found)[0])
                return Proof(statement, steps, all_hypotheses(statement), written, ())
    return None


def all_hypotheses(statement: Statement) -> tuple[int, ...]:
    return tuple(range(1, len(statement.hypotheses) + 1))


def _constants(prover: Prover) -> Iterator[Poly | None]:
    """Constants to try for a ``<~``; for any other claim, just None."""
    links = [link for link in prover.context.statement.claim if link.up_to_constant]
    yield ONE if links else None
    for fact in map(prover.context.fact, links):
        found = (x.constant() for x in prover.comparisons(fact.small, fact.big, cancel=False))
        yield from filter(None, found)


def _prove(prover: Prover, goal: Relation) -> Lemma | None:
    fact = prover.context.fact(goal)
    lemma = _minkowski(prover.knowledge, fact) or prover.goal(goal, hard=False)
    lemma = lemma or by_young(prover, goal)
    return lemma and worded(lemma, goal)


def _minkowski(knowledge: Knowledge, goal: Fact) -> Lemma | None:
    """The goal by Minkowski's inequality, whether it has norms or roots of sums."""
    for atom in goal.small.atoms() if goal.op == "<=" else ():
        if not is_reduced(atom, knowledge.sum_kind) or len(atom.body) != 1:
            continue
        ((bracket, power),) = atom.body.items()
        if isinstance(bracket, Bracket) and power >= 1:
            inside = bracket.parts[0]
            whole, *pieces = (knowledge.norm(x, power) for x in (inside, *inside.terms()))
            lemma = stated(knowledge.context, "triangle", Relation(whole, "<=", build.add(pieces)))
            if lemma.gap == goal.big - goal.small:
                return by_adding(goal.small, "<=", goal.big, [(lemma, ONE)])
    return None
