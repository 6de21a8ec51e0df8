"""Hypotheses that compare sets of indices, as relations between the sets' indicators."""

from itertools import pairwise, product

from prover.errors import InputError
from prover.kernel.statement import Relation
from prover.kernel.terms import ALL, Entry, Var
from prover.language import build, sets
from prover.language.guesses import Guess
from prover.language.latex import events
from prover.language.latex.lexicon import INCLUSIONS
from prover.language.latex.scope import Reader, Scope
from prover.language.latex.survey import Survey
from prover.language.latex.tree import (
    NumberSet,
    Tree,
    labelled,
)
from prover.language.letters import UNNAMED
from prover.language.parsing import Formula
from prover.language.printing import show


def is_about_sets(formula: Formula[Tree], survey: Survey) -> bool:
    """Whether it is an inclusion, ends in the empty set, or compares a known set with something."""
    if formula.relations[0] in INCLUSIONS or _is_empty_set(formula.lists[-1][0]):
        return True
    return len(formula.relations) == 1 and labelled(formula.items[0]) in survey.sets


def suppose(reader: Reader, formula: Formula[Tree]) -> None:
    """Adds each link of the formula to the draft."""
    for (lefts, rights), op in zip(pairwise(formula.lists), formula.relations, strict=False):
        for left, right in product(lefts, rights):
            small, big = (right, left) if op in ("supset", "⊃") else (left, right)
            if _is_empty_set(big) and op in (*INCLUSIONS, "==", "!="):
                suppose_size(reader, small, is_empty=op != "!=")
            elif op in (*INCLUSIONS, "=="):
                _suppose_inclusion(reader, small, big, str(op))
            else:
                raise InputError("expected a relation between sets, such as \\subseteq", op.place)


def suppose_size(reader: Reader, members: Tree, is_empty: bool) -> None:
    """Adds to the draft that a set is empty, or that it is not."""
    size = sets.size(events.in_set(reader, Var(UNNAMED), members, Scope()))
    op, number = ("==", 0) if is_empty else (">=", 1)
    reader.draft.suppose(Relation(size, op, build.number(number)))


def _suppose_inclusion(reader: Reader, small: Tree, big: Tree, op: str) -> None:
    draft, index, is_equal = reader.draft, Var("i"), op == "=="
    member = events.in_set(reader, index, small, Scope())
    ends = events.whole_numbers(reader, big, Scope())
    if ends and not is_equal and build.literal(ends[0]) == 1:
        draft.dimensions.append(("", ends[1]))  # To be a subset of [n] only gives the length.
        room = show(ends[1])
    else:
        other = events.in_set(reader, index, big, Scope())
        draft.suppose(Relation(member, "==" if is_equal else "<=", other), (("i", ALL),))
        room = f"sum({show(sets.unindexed(other))})"
    if op in ("⊂", "⊃"):
        doubt = "the subset may be meant as proper; write \\subseteq, or else"
        draft.guesses.append(Guess(doubt, "", (f"sum({show(sets.unindexed(member))}) < {room}",)))
    if not is_equal:
        draft.subsets.update(x.name for x in member.walk() if isinstance(x, Entry))


def _is_empty_set(tree: Tree) -> bool:
    return isinstance(tree, NumberSet) and tree.name == "empty"
