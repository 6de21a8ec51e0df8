"""What stands below and above a sum, or after "for all": its indices, and the range of each."""

from collections.abc import Collection, Iterator
from dataclasses import dataclass, field
from itertools import pairwise

from prover.errors import InputError, Place
from prover.kernel.terms import Apply, Range, Term, Var
from prover.language import build, letters, vocabulary
from prover.language.affine import affine, plus
from prover.language.latex import events
from prover.language.latex.scope import Reader, Scope
from prover.language.latex.survey import subscript_letters
from prover.language.latex.tree import (
    Chain,
    Letter,
    Numeral,
    Tree,
    item_kind,
    label,
    listed,
    name_of,
)
from prover.language.letters import FIRST, LAST, Binder
from prover.language.parsing import Formula, separate

CYCLIC = frozenset({"cyc", "cycl", "cyclic"})
_SYMMETRIC = frozenset({"sym", "symm", "symmetric", "perm"})
_MIRRORED = {">": "<", ">=": "<=", "!=": "!="}


def conditions_in(below: Tree) -> list[Formula[Tree]]:
    """The parts of a subscript such as ``i = 1, i \\ne j`` or ``i : p_i > q_i``."""
    if not isinstance(below, Chain):
        return [Formula((listed(below),), ())]
    lists, relations = below.formula.lists, below.formula.relations
    cuts = [-1, *(k for k, relation in enumerate(relations) if relation == "|"), len(relations)]
    halves = [Formula(lists[a + 1 : b + 1], relations[a + 1 : b]) for a, b in pairwise(cuts)]
    if halves[1:] and not halves[-1].relations:
        raise vocabulary.outside("sums over divisors", below.place)
    return [part for half in halves for part in separate(half, item_kind)]


@dataclass
class Limits:
    """Reads the conditions on the indices of one operator.

    ``used`` are the letters in the subscripts of its operand. ``earlier`` are the indices of the
    sums before it in the same product, which it may bind anew.
    """

    reader: Reader
    scope: Scope
    used: Collection[str]
    earlier: Collection[str] = ()
    indices: list[str] = field(default_factory=list)
    _lows: dict[str, Term] = field(default_factory=dict)
    _highs: dict[str, Term] = field(default_factory=dict)
    _conditions: list[Term] = field(default_factory=list)

    def read(self, parts: list[Formula[Tree]], above: Tree | None = None) -> tuple[Binder, ...]:
        """The indices, the outermost first, each with its range."""
        place = parts[0].items[0].place
        for part in parts:
            self.indices += [x for x in dict.fromkeys(self._new(part)) if x not in self.indices]
        if not self.indices:
            raise InputError("expected an index here, as in \\sum_{i=1}^n", place)
        self.scope = self.scope.under(*self.indices)
        for part in parts:
            self._take(part, has_above=above is not None)
        if above:
            self._take_above(above)
        return tuple(self._binders(place))

    def _new(self, part: Formula[Tree]) -> list[str]:
        """The letters that this condition introduces as indices."""
        first = [name_of(x) for x in part.lists[0]]
        if not part.relations:
            return [_index_letter(x) for x in part.lists[0]]
        if part.relations[0] in ("==", "in", "notin") and all(first):
            return first
        inner = [name_of(x) for items in part.lists[1:-1] for x in items]
        mentioned = [name for item in part.items for name in item.letters()]
        own = subscript_letters(part.items, self.reader.survey.indices)
        ends = self.reader.survey.ends - self.reader.survey.indices | {"n"}
        wanted = [x for x in mentioned if x in inner or (x in (*self.used, *own) and x not in ends)]
        if self.indices:
            return [x for x in wanted if x in inner and x not in self.scope.letters]
        taken = self.scope.letters | self.scope.hidden
        # In \sum_i x_i \sum_{i<j} x_i x_j the second sum has an i of its own.
        is_anew = bool(wanted) and wanted[0] in self.earlier and len(set(wanted)) > 1
        fresh = [
            x for x in wanted if x not in taken or (x in self.earlier and (is_anew or x in inner))
        ]
        return fresh or [x for x in first[:1] if x]

    def _take(self, part: Formula[Tree], has_above: bool) -> None:
        """Notes one condition: as the limits of an index if it can be, and else as an indicator."""
        lists, relations = part.lists, [str(x) for x in part.relations]
        names = [name_of(x) for x in lists[0]]
        is_own = all(name in self.indices for name in names)
        if not relations:
            return
        if part.relations[-1].type == "WORD":
            self._conditions += events.indicators(self.reader, part, self.scope)
        elif relations == ["=="] and is_own and not any(x in self._lows for x in names):
            ends = events.span(lists[1])
            if not ends and not (has_above and len(lists[1]) == 1):
                raise InputError("expected an upper limit", lists[0][0].place)
            self._lows |= dict.fromkeys(names, self._limit(ends[0] if ends else lists[1][0]))
            if ends:
                self._highs |= dict.fromkeys(names, self._limit(ends[1]))
        elif relations == ["in"] and is_own and len(lists[1]) == 1:
            for name in names:
                span = events.members(self.reader, Var(name), lists[1][0], self.scope)
                if span.ends:
                    self._lows[name], self._highs[name] = span.ends
                if span.condition:
                    self._conditions.append(span.condition)
        elif set(relations) <= {*_MIRRORED} and set(relations) != {"!="}:
            self._take_order(part, lists[::-1], [_MIRRORED[x] for x in relations[::-1]])
        else:
            self._take_order(part, lists, relations)

    def _take_order(
        self, part: Formula[Tree], lists: tuple[tuple[Tree, ...], ...], relations: list[str]
    ) -> None:
        """Notes the limits in a rising chain such as 1 <= i < j <= n, or else its indicator."""
        is_index = [all(name_of(x) in self.indices for x in items) for items in lists]
        has_low, has_high = (self._is_limit(lists[k]) for k in (0, -1))
        middle = slice(1 if has_low else 0, -1 if has_high else None)
        names = [name_of(x) for items in lists[middle] for x in items]
        excludes_a_limit = (has_low and relations[0] == "!=") or (
            has_high and relations[-1] == "!="
        )
        is_order = set(relations) <= {"<", "<=", "!="} and not excludes_a_limit
        if relations.count("!=") > 1:
            raise InputError("write each pair that must differ on its own", part.relations[0].place)
        given = {*(self._lows if has_low else ()), *(self._highs if has_high else ())}
        if not (is_order and names and all(is_index[middle])) or given.intersection(names):
            self._conditions += events.indicators(self.reader, part, self.scope)
            return
        if has_low:
            low = _whole(self._limit(lists[0][0]), "ceil", relations[0] == "<")
            self._lows |= dict.fromkeys(names, low)
        if has_high:
            high = _whole(self._limit(lists[-1][0]), "floor", relations[-1] == "<")
            self._highs |= dict.fromkeys(names, high)
        links = zip(pairwise(lists[middle]), relations[middle.start :], strict=False)
        for (lefts, rights), op in links:
            pairs = ((Var(name_of(a)), Var(name_of(b))) for a in lefts for b in rights)
            self._conditions += (Apply(op, pair) for pair in pairs)

    def _is_limit(self, items: tuple[Tree, ...]) -> bool:
        """Whether the items are one expression that has none of the indices."""
        return len(items) == 1 and set(self.indices).isdisjoint(items[0].letters())

    def _limit(self, tree: Tree) -> Term:
        return self.reader.term(tree, self.scope.for_number())

    def _take_above(self, above: Tree) -> None:
        """Notes what stands above the operator as the upper limit of each index."""
        if isinstance(above, Chain) and above.formula.relations == ("==",):
            if [name_of(x) for x in above.formula.items[:-1]] == self.indices:
                above = above.formula.items[-1]
        if self._highs or not set(self.indices).isdisjoint(above.letters()):
            raise InputError("expected one upper limit, without the index in it", above.place)
        self._highs = dict.fromkeys(self.indices, self._limit(above))

    def _binders(self, place: Place) -> Iterator[Binder]:
        """Each index with its range. A condition goes with the last index that it mentions."""
        pending = self._conditions
        for position, name in enumerate(self.indices):
            later = set(self.indices[position + 1 :])
            ready = [x for x in pending if later.isdisjoint(letters.free_letters(x))]
            pending = [x for x in pending if x not in ready]
            has_ends = name in self._lows or name in self._highs
            ends = (self._lows.get(name, FIRST), self._highs.get(name, LAST)) if has_ends else None
            if any({name, *later} & letters.free_letters(end) for end in ends or ()):
                raise InputError(f"expected limits of {name} that don't depend on it", place)
            yield name, Range(ends, build.mul(ready) if ready else None)


def with_members(over: tuple[Binder, ...], place: Place) -> tuple[Binder, ...]:
    """The ranges for a maximum over pairs, where each value of the outer index needs a partner."""
    if len(over) == 1 or not any(span.condition for _, span in over[1:]):
        return over
    (outer, span), (inner, rest) = over[:2]
    low, high = span.ends or (FIRST, LAST)
    pair = Var(outer), Var(inner)
    ends: dict[Term | None, tuple[Term, Term] | None] = {
        Apply("<", pair): (low, plus(high, -1)),
        Apply("<", pair[::-1]): (plus(low, 1), high),
        **{Apply(op, x): span.ends for op in ("<=", "!=") for x in (pair, pair[::-1])},
    }
    if len(over) == 2 and rest.condition:
        if rest.condition in ends and not span.condition:
            return (outer, Range(ends[rest.condition])), over[1]
        # With one condition on both, as in "i, j in S", each i is its own partner.
        if letters.put(rest.condition, {inner: pair[0]}) == span.condition:
            return over
    raise vocabulary.outside("maxima over such sets of pairs", place)


def is_numbered(below: Tree | None) -> bool:
    """Whether only numbers stand at the operator, as in \\sum_1^n, so it names no index."""
    return below is None or isinstance(below, Numeral) or label(below) in CYCLIC


def infinite_series(place: Place | None) -> InputError:
    return InputError("expected an upper limit; for an infinite series, write \\infty", place)


def _index_letter(tree: Tree) -> str:
    if label(tree) in _SYMMETRIC:
        raise vocabulary.outside("cyclic and symmetric sums", tree.place, "write the terms out")
    if not isinstance(tree, Letter) or tree.font:
        message = "expected an index, or a condition on the index such as i < j"
        raise InputError(message, tree.place)
    return tree.name


def _whole(bound: Term, rounding: str, strict: bool) -> Term:
    """The nearest whole number within a lower bound ("ceil") or an upper one ("floor")."""
    if strict:
        other = "floor" if rounding == "ceil" else "ceil"
        return plus(_whole(bound, other, False), 1 if rounding == "ceil" else -1)
    return bound if affine(bound) else build.apply(rounding, bound)
