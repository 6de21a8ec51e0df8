"""A chain with dots as a hypothesis, such as 0 < a_1 <= a_2 <= ... <= a_n."""

from prover.errors import InputError
from prover.kernel.statement import Relation
from prover.kernel.terms import Range, Term
from prover.language import dots, letters
from prover.language.affine import variable
from prover.language.dots import Pattern
from prover.language.draft import Draft
from prover.language.latex.scope import Reader, Scope
from prover.language.latex.tree import (
    Tree,
)
from prover.language.parsing import Formula

_MIRRORED = {"<": ">", "<=": ">=", ">": "<", ">=": "<=", "==": "=="}


def suppose(reader: Reader, formula: Formula[Tree]) -> None:
    """Adds to the draft a hypothesis on neighbours for each stretch of dots, and the rest."""
    if any(len(items) > 1 for items in formula.lists):
        raise InputError("expected one condition at a time", formula.relations[0].place)
    items = [reader.term(x, Scope()) for x in formula.items]
    # Link k joins the items k and k + 1. These are the links that no hypothesis covers yet.
    links = dict(enumerate(map(str, formula.relations)))
    for pattern in [x for x in dots.pieces(items) if isinstance(x, Pattern)]:
        _suppose_stretch(reader.draft, pattern, items, links)
    for k, op in links.items():
        reader.draft.suppose(Relation(items[k], op, items[k + 1]))


def _suppose_stretch(
    draft: Draft, pattern: Pattern, items: list[Term], links: dict[int, str]
) -> None:
    """Adds the order along one pattern, and any bounds at its ends. Their links are removed."""
    first, last = _with_one_relation(pattern, items, links)
    op, before, after = links[first], first - pattern.first, pattern.last - last
    if pattern.backward:
        start, end, rising = pattern.start + after, pattern.end - before, _MIRRORED[op]
    else:
        start, end, rising = pattern.start + before, pattern.end - after, op
    entry, following = pattern.general, pattern.at(variable(pattern.letter) + 1)
    all_but_last = ((pattern.letter, Range((start.term(), (end - 1).term()))),)
    draft.suppose(Relation(entry, rising, following), all_but_last)

    # A bound on the least or the greatest entry is one on all, and so can give their sign.
    each = ((pattern.letter, Range((start.term(), end.term()))),)
    if links.get(first - 1, "").startswith(op[0]) and not letters.has_entries(items[first - 1]):
        draft.suppose(Relation(items[first - 1], links.pop(first - 1), entry), each)
    if links.get(last, "").startswith(op[0]) and not letters.has_entries(items[last + 1]):
        draft.suppose(Relation(entry, links.pop(last), items[last + 1]), each)
    for k in range(first, last):
        del links[k]


def _with_one_relation(
    pattern: Pattern, items: list[Term], links: dict[int, str]
) -> tuple[int, int]:
    """The first and the last item of the stretch around the dots that has one relation."""
    at = next(k for k in range(pattern.first, pattern.last) if dots.is_dots(items[k]))
    op = links.get(at)
    if op not in _MIRRORED or links.get(at - 1) != op:
        raise InputError("expected the same inequality on both sides of the dots", items[at].place)
    first, last = at - 1, at + 1
    while first > pattern.first and links.get(first - 1) == op:
        first -= 1
    while last < pattern.last and links.get(last) == op:
        last += 1
    return first, last
