"""A stronger claim for an induction: the goal with room for a potential, such as n^2/sum(a).

Hardy's inequality and its kin need one. It is a multiple of a last summand, or of n times that.
"""

from collections.abc import Iterator

from prover.kernel.statement import Relation
from prover.kernel.terms import ALL, FIRST, Entry, Index, Reduce, Term, Var, replaced
from prover.search.proofs.knowledge import Knowledge
from prover.search.proofs.positions.facts import UP_TO


def potentials(knowledge: Knowledge, goal: Relation) -> list[Term]:
    """Terms in the totals and the length, none of them negative."""
    length, found = Var(knowledge.context.statement.length), list[Term]()
    for whole in goal.walk():
        if isinstance(whole, Reduce) and whole.kind == "sum" and whole.range == ALL:
            for last in _at_the_end(whole.body, length) if not whole.free else ():
                if (value := knowledge.context.group(knowledge.context.value(last))).unsigned:
                    longer = value * knowledge.context.value(length)
                    found += map(knowledge.spell, (longer, value))
    return list(dict.fromkeys(found))


def _at_the_end(summand: Term, length: Term) -> Iterator[Term]:
    """The summand at i = n, with 1 for its own entry."""

    def change(part: Term, under: int) -> Term | None:
        if isinstance(part, Reduce) and part.range == UP_TO:
            return Reduce(part.kind, part.body)
        if isinstance(part, Entry):
            return FIRST if part.free else part
        return length if part == Index() else part if part.bound else None

    has_state = any(isinstance(x, Index) or (x.bound and x.free) for x in summand.walk())
    if has_state and not (last := replaced(summand, change)).free:
        yield last
