"""The pattern behind dots, as in ``a_1 a_2 + a_2 a_3 + ... + a_n a_1``.

Each subscript of the last item, a *slot*, may move with the position or stay. A choice is right if
it gives the items that are written, which ``probing`` tests.
"""

import itertools
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from math import prod
from typing import NamedTuple

from prover import clock, limits
from prover.errors import InputError
from prover.kernel.terms import (
    Apply,
    Entry,
    Neg,
    Number,
    Range,
    Reduce,
    Reduction,
    Term,
    Var,
    with_args,
)
from prover.language import build, letters, vocabulary
from prover.language.affine import Affine, affine, variable
from prover.language.letters import DOTS
from prover.language.probing import PRIME, probe

# People write out no more than so many items on either side of the dots.
_SHOWN = 8
# The last item of a pattern is among so many after the dots.
_AFTER_DOTS = 3
# A subscript or a number this near to another may belong to the same position.
_NEAR = 2
# An item whose slots can move in more ways than this is given up.
_MOST_CHOICES = 300


class _Slot(NamedTuple):
    """A part of an item that may move. It ``is_position`` if it is a subscript or a limit."""

    form: Affine
    is_position: bool


@dataclass(frozen=True)
class Pattern:
    """The items ``first`` to ``last`` are ``general``, as ``letter`` runs from start to end.

    With ``backward`` they are written from the end to the start.
    """

    general: Term
    letter: str
    start: Affine
    end: Affine
    first: int
    last: int
    backward: bool = False

    @property
    def range(self) -> Range:
        return Range((self.start.term(), self.end.term()))

    def at(self, position: Affine) -> Term:
        """The item at this position."""

        def change(node: Term) -> Term | None:
            form = affine(node)
            return form.put(self.letter, position).term() if form and form.slopes else None

        return build.rewrite(self.general, change)


def is_dots(item: Term) -> bool:
    return (item.operand if isinstance(item, Neg) else item) == DOTS


def gathered(kind: Reduction, items: Sequence[Term]) -> list[Term]:
    """The items, with one sum, product, maximum or minimum for each stretch around dots."""
    done: list[Term] = []
    for piece in pieces(items):
        if not isinstance(piece, Pattern):
            done.append(piece)
            continue
        general, place = piece.general, items[piece.first].place
        if kind == "sum" and isinstance(general, Neg):
            done.append(Neg(Reduce(kind, general.operand, piece.range, piece.letter, place=place)))
        else:
            done.append(Reduce(kind, general, piece.range, piece.letter, place=place))
    return done


def pieces(items: Sequence[Term]) -> Iterator[Term | Pattern]:
    """The items that stand for themselves, and a pattern for each stretch around dots."""
    marks = [position for position, item in enumerate(items) if is_dots(item)]
    done = 0
    for at, following in itertools.pairwise([*marks, len(items) + 1]):
        low, high = max(done, at - _SHOWN), min(following - 1, at + 1 + _SHOWN)
        pattern = _pattern(items[low : max(high, at + 1)], at - low)
        pattern = replace(pattern, first=pattern.first + low, last=pattern.last + low)
        yield from items[done : pattern.first]
        yield pattern
        done = pattern.last + 1
    yield from items[done:]


def _pattern(items: Sequence[Term], at: int) -> Pattern:
    """The pattern around the dots at the position ``at``, forward or backward, or an error."""
    if found := _best(items, at):
        return found
    count = len(items) - 1
    if found := _best(items[::-1], count - at):
        return replace(found, first=count - found.last, last=count - found.first, backward=True)
    message = "expected terms that show one pattern around the dots, such as a_1 + ... + a_n"
    raise InputError(message, items[at].place)


def _best(items: Sequence[Term], at: int) -> Pattern | None:
    """The pattern that explains the most items, if there is just one."""
    if any(item.size > limits.TERM_BESIDE_DOTS for item in items[max(at - 1, 0) : at + 2]):
        return None
    parts = [node for item in items for node in item.walk()]
    taken = {x.name for x in parts if isinstance(x, Var | Entry)}
    letter = vocabulary.fresh("ijklr", taken | {x.letter for x in parts if isinstance(x, Reduce)})
    values = [probe(x, {}) if x.size <= limits.TERM_BESIDE_DOTS else -1 for x in items]
    found = [
        _from_its_subscript(pattern)
        for last in range(at + 1, min(at + 1 + _AFTER_DOTS, len(items)))
        if at and values[last] >= 0
        if isinstance(items[at], Neg) == isinstance(items[last], Neg)
        for general, end in _generalisations(items[last], letter)
        for pattern in _fits(Pattern(general, letter, end, end, at, last), items, values)
    ]

    def rank(pattern: Pattern) -> tuple[int, bool, int]:
        wraps = sum(isinstance(x, Apply) and x.function == "wrap" for x in pattern.general.walk())
        return pattern.last - pattern.first, pattern.start == Affine(1), -wraps

    best = [pattern for pattern in found if rank(pattern) == max(map(rank, found))]
    meanings = {(probe(x.general, {}), x.start, x.end) for x in best}
    # a_1 + ... + a_{2n-1} may take every entry or every other.
    strides = {x.end.slopes for x in found if best and rank(x)[0] == rank(best[0])[0]}
    if len(meanings) != 1 or len(strides) != 1 or _skips_items(best[0], values):
        return None
    return best[0]


def _generalisations(item: Term, letter: str) -> Iterator[tuple[Term, Affine]]:
    """Each term in ``letter`` that gives the item at some end, with that end."""
    names = sorted(letters.free_letters(item))
    numbers = [x.value for x in item.walk() if isinstance(x, Number)]
    largest = max((int(x) for x in numbers if x.denominator == 1), default=0)
    forms = [affine(x) for x in item.walk()]
    compound = [Affine(0, x.slopes) for x in forms if x and x.slopes and x.letters[0] in names]
    ends = [*map(variable, names), *compound, *([Affine(largest)] if largest > _NEAR else [])]
    for end in dict.fromkeys(ends):
        slots = list(_slots(item, end))
        # Equal subscripts move together, but the two n of a_n / n need not.
        keys = [slot if slot.is_position else k for k, slot in enumerate(slots)]
        options = {key: _options(slot, end, letter) for key, slot in zip(keys, slots, strict=True)}
        if prod(map(len, options.values())) > _MOST_CHOICES:
            continue
        for choice in itertools.product(*options.values()):
            clock.remaining()
            chosen = dict(zip(options, choice, strict=True))
            picks = [chosen[key] for key in keys]
            if any(x and _has_end(slot.form, end) for x, slot in zip(picks, slots, strict=True)):
                yield _filled(item, end, iter(picks)), end


def _has_end(form: Affine, end: Affine) -> bool:
    """Whether the form moves with the end: it has the end's letter, or is a number near it."""
    if end.slopes:
        return bool(_rate(form, end))
    return not form.slopes and form.constant >= max(end.constant - _NEAR, _NEAR + 1)


def _rate(form: Affine, end: Affine) -> int:
    """By how much the form grows with the end: 2 for 2n - 1 and n, and 1 for 2n - 1 and 2n."""
    if not end.slopes or form.slopes == end.slopes:
        return 1
    return form.slope(end.letters[0]) if end == variable(end.letters[0]) else 0


def _slot(term: Term, end: Affine, is_position: bool) -> _Slot | None:
    """The term as a slot, or None if it can't move."""
    form = affine(term)
    if form and (_has_end(form, end) or (is_position and not form.slopes)):
        return _Slot(form, is_position)
    return None


def _is_position(term: Term, argument: int) -> bool:
    """Whether this argument of the term is a subscript or a limit."""
    return isinstance(term, Entry | Reduce) and argument >= term.bound


def _slots(term: Term, end: Affine, is_position: bool = False) -> Iterator[_Slot]:
    """The outermost slots of a term, in the order of the text."""
    if slot := _slot(term, end, is_position):
        yield slot
        return
    for k, arg in enumerate(term.args):
        yield from _slots(arg, end, _is_position(term, k))


def _filled(
    term: Term, end: Affine, picks: Iterator[Term | None], is_position: bool = False
) -> Term:
    """The term with the next of ``picks`` in each of its slots. A pick of None keeps the slot."""
    if _slot(term, end, is_position):
        return next(picks) or term
    args = [_filled(x, end, picks, _is_position(term, k)) for k, x in enumerate(term.args)]
    return with_args(term, args)


def _options(slot: _Slot, end: Affine, letter: str) -> list[Term | None]:
    """What a slot may be at the position ``letter``. None says that it stays."""
    form, step = slot.form, variable(letter) - end
    if _has_end(form, end):
        moved = (form + step * _rate(form, end)).term()
        is_before = slot.is_position and form.slopes == end.slopes and form.constant < 0
        return [None, moved, *([build.apply("wrap", moved, end.term())] if is_before else [])]
    around = build.apply("wrap", (variable(letter) + form).term(), end.term())
    return [None, around, (form - step).term()]


def _fits(pattern: Pattern, items: Sequence[Term], values: Sequence[int]) -> Iterator[Pattern]:
    """The pattern with each start that the items show.

    As it is given, its ``first`` is where the dots are. ``values`` are the items' probes.
    """
    at, last = pattern.first, pattern.last
    if any(_at(pattern, pattern.end - (last - k)) != values[k] for k in range(at + 1, last)):
        return
    forms = [affine(node) for node in items[at - 1].walk()]
    far = [x for x in forms if x and (x.slopes or x.constant >= _SHOWN)]
    near = [x + shift for x in far for shift in range(-_NEAR, _NEAR + 1)]
    for position in dict.fromkeys([*map(Affine, range(_SHOWN + _NEAR)), *near]):
        gap = pattern.end - position
        if all(slope < 0 for _, slope in gap.slopes) and (gap.slopes or gap.constant <= last - at):
            continue
        shown = 0
        while shown < at and _at(pattern, position - shown) == values[at - 1 - shown]:
            shown += 1
        if shown:
            yield replace(pattern, start=position - (shown - 1), first=at - shown)


def _from_its_subscript(pattern: Pattern) -> Pattern:
    """The same pattern, counted so that its lowest subscript is the letter itself."""
    positions = [
        affine(x) for node in pattern.general.walk() if isinstance(node, Entry | Reduce)
        for x in node.args[node.bound :]
    ]  # fmt: skip
    own = variable(pattern.letter)
    shift = min((x.constant for x in positions if x and x.slopes == own.slopes), default=0)
    general = pattern.at(own - shift) if shift else pattern.general
    return replace(pattern, general=general, start=pattern.start + shift, end=pattern.end + shift)


def _skips_items(pattern: Pattern, values: Sequence[int]) -> bool:
    """Whether an earlier item is of the pattern too, as in a_1 + a_3 + ... or a_1 - a_2 + a_3."""
    if not pattern.first:
        return False
    earlier = {_at(pattern, pattern.start - k) for k in range(1, _SHOWN)}
    return any({value, -value % PRIME} & earlier for value in values[: pattern.first])


def _at(pattern: Pattern, position: Affine) -> int:
    """The probe of the pattern's item at a position."""
    return probe(pattern.general, {pattern.letter: probe(position.term(), {})})
