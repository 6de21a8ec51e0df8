"""Lemmas whose proof is a subproof: in two cases, or with more signs known."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace

from prover.kernel.context import Context
from prover.kernel.rules.cases import case_context
from prover.kernel.statement import Relation
from prover.kernel.steps import Step, Subproof
from prover.search.proofs.knowledge import Knowledge
from prover.search.proofs.lemmas import (
    Lemma,
    claim_of,
    in_the_words_of,
    stated,
    to_steps,
    with_fewest,
)

# It is given what is known in a subproof and the goal, and looks for a lemma of that goal.
Within = Callable[[Knowledge, Relation], Lemma | None]


def by_cases(
    knowledge: Knowledge, goal: Relation, conditions: Sequence[Relation], within: Within
) -> Lemma | None:
    """The goal, if ``within`` proves it under each of the two conditions."""
    premises: list[Lemma] = []
    subproofs = []
    for condition in conditions:
        if not (found := _Found.of(knowledge, goal, [condition], within)):
            return None
        subproofs.append(Subproof((condition,), found.steps([condition], premises)))
    whole = stated(knowledge.context, "cases", goal)
    return replace(whole, premises=tuple(premises), subproofs=tuple(subproofs))


def by_knowing(
    knowledge: Knowledge, goal: Relation, signs: Sequence[Lemma], within: Within
) -> Lemma | None:
    """The goal, if ``within`` proves it once the kernel knows these signs."""
    known = {claim_of(knowledge.spell, lemma): lemma for lemma in signs}
    if not (found := _Found.of(knowledge, goal, list(known), within)):
        return None

    def knowing(kept: list[Relation]) -> Lemma:
        more: list[Lemma] = []
        subproof = Subproof((), found.steps(kept, more))
        premises = (*(replace(known[x], written=x) for x in kept), *more)
        return replace(
            stated(knowledge.context, "knowing", goal), premises=premises, subproofs=(subproof,)
        )

    cited = to_steps(found.context, [found.lemma])[1]
    needed = [x for number, x in enumerate(known, 1) if number in cited]
    return with_fewest(knowledge.context, knowing, list(known), needed)


@dataclass(frozen=True)
class _Found:
    """A lemma in an inner context. ``outer`` has the hypotheses from outside, by their words."""

    context: Context
    lemma: Lemma
    outer: Mapping[Relation, Lemma]

    @classmethod
    def of(
        cls, knowledge: Knowledge, goal: Relation, assumed: list[Relation], within: Within
    ) -> "_Found | None":
        outer = {x.written: x for x in knowledge.hypotheses if x.written}
        inner = case_context(knowledge.context, assumed)
        lemma = within(Knowledge(inner, [*assumed, *outer]), goal)
        return cls(inner, in_the_words_of(inner, lemma, goal), outer) if lemma else None

    def steps(self, assumed: list[Relation], premises: list[Lemma]) -> tuple[Step, ...]:
        """The hypotheses from outside that they cite are added to ``premises``."""

        def cite(lemma: Lemma) -> str:
            assert lemma.written is not None
            if lemma.written in assumed:
                return f"A{1 + assumed.index(lemma.written)}"
            if self.outer[lemma.written] not in premises:
                premises.append(self.outer[lemma.written])
            return f"A{1 + len(assumed) + premises.index(self.outer[lemma.written])}"

        return tuple(to_steps(self.context, [self.lemma], cite)[0])
