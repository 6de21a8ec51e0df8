"""From the author's numbering to the positions 1..N."""

from dataclasses import replace

from prover.errors import InputError
from prover.kernel.terms import Apply, Entry, Range, Reduce, Term, Var, with_args
from prover.language import build, letters, vocabulary
from prover.language.affine import Affine, affine, plus, variable
from prover.language.layout import Layout, order
from prover.language.letters import LENGTH, Binder

_COMPUTED_POSITIONS = ("wrap", "floor", "ceil")


def has_position(term: Term) -> bool:
    """Whether the node has a subscript or limits, which renumbering may change."""
    return isinstance(term, Entry) or (isinstance(term, Reduce) and bool(term.range.ends))


def renumbered(term: Term, around: tuple[Binder, ...], layout: Layout) -> Term:
    """The term with each index counted from 1, and no limits on a range that is the whole.

    ``around`` are the indices in scope.
    """
    if isinstance(term, Var):
        is_moved = layout.shift and letters.is_bound(term.name, around)
        return plus(term, layout.shift) if is_moved else term
    if isinstance(term, Entry):
        index = _subscript(term, around, layout)
        return term if index is term.index else Entry(term.name, index, place=term.place)
    if not term.args:
        return term
    inner = (*around, letters.binder_of(term, layout.index)) if term.bound else around
    args = [
        renumbered(x, inner if k < term.bound else around, layout) for k, x in enumerate(term.args)
    ]
    moved = with_args(term, args)
    if not (isinstance(term, Reduce) and isinstance(moved, Reduce) and term.range.ends):
        return moved
    first, last = term.range.ends
    if term.kind in ("max", "min"):
        fewest = layout.reach(build.minus(last, first), around, upward=False)
        if fewest and order(fewest) < (0, 0):
            message = f"this {term.kind} is over no entries at one end of the range"
            raise InputError(message, term.place)
    low, high = _position(first, around, layout), _position(last, around, layout)
    is_whole = affine(low) == Affine(1) and (high == LENGTH or affine(high) == layout.whole.size)
    return replace(moved, range=Range(None if is_whole else (low, high), moved.range.condition))


def _position(index: Term, around: tuple[Binder, ...], layout: Layout) -> Term:
    """A subscript or a limit, counted from 1."""
    if not layout.shift and isinstance(index, Var) and letters.is_bound(index.name, around):
        return index
    form = layout.form(index)
    if form is None:
        return plus(renumbered(index, around, layout), -layout.shift)
    moves = sum(slope for letter, slope in form.slopes if letters.is_bound(letter, around))
    moved, size = form + (moves - 1) * layout.shift, layout.whole.size
    is_tied = size.constant and size.slopes == ((layout.letter, 1),)
    if is_tied and not letters.is_bound(layout.letter, around):
        moved = moved.put(layout.letter, variable(LENGTH.name) - size.constant)
    return index if moved == affine(index) else moved.term()


def _subscript(entry: Entry, around: tuple[Binder, ...], layout: Layout) -> Term:
    """An entry's subscript counted from 1, and wrapped if it leaves a cyclic range."""
    index = entry.index
    if not (affine(index) or (isinstance(index, Apply) and index.function in _COMPUTED_POSITIONS)):
        raise vocabulary.outside("permuted and computed subscripts", index.place or entry.place)
    if layout.shift and isinstance(index, Apply) and index.function == "wrap":
        raise vocabulary.outside("cyclic and open indices in one statement", entry.place)
    position = _position(index, around, layout)
    if not layout.beyond(entry, around, layout.whole):
        return position
    if not layout.is_cyclic(entry.name):
        message = "this entry lies outside the range at one end; give limits for its index"
        raise InputError(message, entry.place)
    if layout.whole != layout.written:
        raise vocabulary.outside("cyclic and open indices in one statement", entry.place)
    return build.apply("wrap", position, LENGTH)
