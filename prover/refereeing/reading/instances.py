"""The instances of a general premise, such as x_i > 0 or f(x) = x^2, that a link may need."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import pairwise

from prover.refereeing.paper.conditions import Premise, is_full_range
from prover.refereeing.paper.nodes import (
    BIG_OPERATORS,
    Node,
    Nodes,
    indices,
    is_name,
    is_symbol,
    latex,
    letters,
    listed,
    rows,
    sides,
    substituted,
    symbols,
    walk,
)
from prover.refereeing.reading import shapes
from prover.refereeing.reading.translation import Translator

_INDEX_LETTERS = frozenset(("i", "j", "k", "l", "s", "t", "x", r"\ell"))


def versions(
    premise: Premise, link: Nodes, translator: Translator
) -> Iterator[tuple[Premise, frozenset[str]]]:
    """The ways in which a premise may bear on the link, each with the indices that it runs over."""
    formula = premise.left + premise.right
    free = indices(formula) & _INDEX_LETTERS & shapes.free_in(formula)
    named = (
        letters(sides(premise.each)[0][len(sides(premise.each)[1]) > 1]) if premise.each else None
    )
    free = free & named if named else free - translator.notation.counts
    is_for_all = premise.each is not None and (not premise.each or is_full_range(premise.each))
    if is_for_all or premise.each is None:
        yield premise, frozenset()
    is_sign = is_name(premise.left) and not letters(premise.right) and not premise.is_derived
    # Beside a sum over a part, "since x_i < 1" may be said of that part alone.
    is_implied = premise.is_general and (
        premise.defines or is_sign or translator.names.ranges <= {""}
    )
    if len(free) == 1 and (premise.each is not None or is_implied):
        yield premise, frozenset(free)
        if is_for_all or (premise.each is None and is_sign):
            yield from ((x, frozenset()) for x in _at_entries(premise, min(free), link))
    if premise.defines and premise.is_general and not premise.each:
        yield from _at_arguments(premise, link, translator)


def _at_entries(premise: Premise, index: str, link: Nodes) -> Iterator[Premise]:
    """What is said of each x_i, at the entries that the link names."""
    entries = [x for x in walk(premise.left + premise.right) if latex(x.sub) == index]
    if sum(x.head == index for x in walk(premise.left + premise.right)) == len(entries):
        heads = {x.head for x in entries}
        scripts = (x.sub for x in walk(link) if x.head in heads and x.sub and latex(x.sub) != index)
        for script in dict.fromkeys(
            x for x in scripts if is_symbol(x) or (shapes.is_affine(x) and not premise.each)
        ):
            yield replace(
                premise,
                left=substituted(premise.left, {index: script}),
                right=substituted(premise.right, {index: script}),
                each=None,
            )


def _at_arguments(
    premise: Premise, link: Nodes, translator: Translator
) -> Iterator[tuple[Premise, frozenset[str]]]:
    """A function's definition, at the arguments that the link gives it."""
    if len(premise.left) != 2 or not premise.left[1].is_in("("):
        return
    head, formals = premise.left[0], symbols(premise.left[1].content)
    if not formals or any(
        x.sub or x.is_bold or x.head not in letters(premise.right) for x in formals
    ):
        return
    own = {
        x
        for node in walk(premise.right)
        if node.head in BIG_OPERATORS
        for x in shapes.bound_by(node)
    }
    is_scripted = any(x.sub and x.head in letters(tuple(formals)) for x in walk(premise.right))
    pairs = (pair for row in rows(link) for pair in pairwise(row))
    for bracket in dict.fromkeys(
        replace(b, sup=()) for a, b in pairs if a == head and b.is_in("(")
    ):
        arguments = listed(bracket.content)
        if (
            len(arguments) == len(formals)
            and all(arguments)
            and not is_scripted
            and own.isdisjoint(bracket.letters)
        ):
            wrapped = (
                x if is_name(x) else (Node("bracket", "(", (x,), close=")"),) for x in arguments
            )
            values = dict(zip((x.head for x in formals), wrapped, strict=True))
            instance = replace(
                premise, left=(head, bracket), right=substituted(premise.right, values), each=None
            )
            yield instance, frozenset(bracket.letters & translator.names.index_letters)
