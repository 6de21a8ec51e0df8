"""Finds the positions that a statement's sequences run over, from its limits and subscripts.

The result is a ``Layout``. A statement whose ranges have two readings is refused.
"""

from collections.abc import Collection, Iterator
from dataclasses import dataclass

from prover import limits
from prover.errors import InputError, Place, TooLargeError
from prover.kernel.statement import Relation
from prover.kernel.terms import Apply, Entry, Inv, Mul, Range, Reduce, Term, Var
from prover.language import build, continuing, letters, vocabulary
from prover.language.affine import Affine, affine, variable
from prover.language.draft import Draft
from prover.language.layout import Interval, Layout, order
from prover.language.letters import FIRST, LAST, LENGTH, Binder, Clause
from prover.language.printing import show

# Letters that are more often a place within a range than its end.
_CUTS = frozenset("jklmrst")
# An entry, a position outside the range that it reaches, and its clause.
_Reach = tuple[Entry, Affine, Clause]


def lay_out(draft: Draft, names: Collection[str], index_set: str) -> Layout:
    """The layout of the draft, which loses its cyclic hypotheses and learns its whole numbers.

    ``names`` are all that it uses, and ``index_set`` names the set that its sums run over, if any.
    """
    ranges = _Ranges(draft)
    for name in sorted(ranges.cuts & draft.real_numbers - draft.whole):
        if draft.domains[name] == "real":
            message = f"{name} is declared real, but a limit or a subscript must be whole; "
            raise InputError(message + f"write its floor, or assume '{name} whole'")
    default = draft.length_letter or _default_length(draft, names, index_set, ranges)
    layout = ranges.written(default)
    _take_cyclic_hypotheses(draft, layout)
    ranges.extend(layout)
    ranges.refuse_doubtful(layout)
    size = layout.whole.size
    if size == variable(layout.letter) and layout.letter != LENGTH.name:
        layout.length = layout.letter
    else:
        layout.length = draft.length_letter or vocabulary.fresh("nNL", {*names, layout.letter})
    length = Var(layout.length)
    if size.slopes == ((layout.letter, 1),) and size.constant:
        layout.ties = [
            Relation(Var(layout.letter), "==", build.add([length, build.number(-size.constant)]))
        ]
    elif size not in (variable(layout.length), variable(LENGTH.name)):
        layout.ties = [Relation(length, "==", size.term())]
        draft.whole.update(size.letters)
    layout.cuts = ranges.cuts - {layout.letter}
    draft.whole.update(layout.cuts)
    return layout


def _default_length(draft: Draft, names: Collection[str], index_set: str, ranges: "_Ranges") -> str:
    """The letter for the length if no limit gives one: n, unless that means something else."""
    is_taken = "n" in draft.stated_roles | draft.real_numbers - draft.whole
    if is_taken or _is_any_whole_number(draft) or draft.roles.get("n") in ("sequence", "index"):
        return vocabulary.fresh("NLM", names)
    if (index_set or (draft.sets and not ranges.spans and not draft.dimensions)) and "n" in names:
        if LENGTH.name not in names:
            name, place = next(iter(draft.sets.items()), (index_set, None))
            message = f"n may or may not be |{name}|: write |{name}|, or assume n = |{name}|"
            raise InputError(message, place)
        return vocabulary.fresh("NLM", names)
    last_steps = [x for x in ranges.cuts if x.isupper()]
    has_range = ranges.spans or ranges.bare or "n" in names
    return last_steps[0] if len(last_steps) == 1 and not has_range else "n"


def _is_any_whole_number(draft: Draft) -> bool:
    """Whether nothing has a length, and n is allowed to be below 1. It is then declared whole."""
    if any(x.bound or isinstance(x, Entry) for x in draft.walk()):
        return False
    is_low = draft.domains.get("n", "positive") != "positive"
    for bound in (x.relation for x in draft.hypotheses if x.relation.op in ("<=", "<", ">=", ">")):
        if bound.sides[1] == Var("n") and (least := build.literal(bound.sides[0])) is not None:
            if least > 0:
                return False
            is_low = is_low or least <= -1 or not bound.strict
    if is_low:
        draft.whole.add("n")
    return is_low


def _take_cyclic_hypotheses(draft: Draft, layout: Layout) -> None:
    """Removes each hypothesis like x_{n+1} = x_1, and marks its sequence as cyclic."""
    kept = []
    for clause in draft.hypotheses:
        left, right = clause.relation.sides
        if clause.relation.op == "==" and isinstance(left, Entry) and isinstance(right, Entry):
            first, second = affine(left.index), affine(right.index)
            if left.name == right.name and first and second:
                if layout.written.size in (first - second, second - first):
                    layout.cyclic.add(left.name)
                    continue
        kept.append(clause)
    draft.hypotheses = kept
    for side in (side for clause in kept if not clause.over for side in clause.relation.sides):
        if isinstance(side, Entry) and side.name in layout.cyclic:
            if layout.beyond(side, (), layout.written):
                raise vocabulary.outside("cyclic and open indices in one statement", side.place)


@dataclass(frozen=True)
class _Span:
    """Limits as written. ``names`` are the sequences under them; a quantifier has none."""

    first: int | None
    last: Affine | None
    lower_letters: frozenset[str]
    names: frozenset[str] | None
    place: Place | None


class _Ranges:
    """All that a statement says about ranges."""

    def __init__(self, draft: Draft) -> None:
        self.draft = draft
        self.spans: list[_Span] = []
        # The aggregates with no upper limit.
        self.bare: list[Term] = []
        self.entries: list[tuple[Entry, tuple[Binder, ...], Clause]] = []
        # The free letters in limits and subscripts, which are whole numbers.
        self.cuts: set[str] = set()
        # Whether no upper limit is known to hold all others.
        self._is_loose = False
        # Whether the length is declared, as by x in R^n.
        self._has_size = bool(draft.dimensions or draft.length_letter)
        for over in [*draft.quantifiers, *(clause.over for clause in draft.clauses)]:
            for _, span in over:
                self._note(span, over, None)
        for clause in draft.clauses:
            for node, around in clause.scoped(draft.index):
                if isinstance(node, Entry):
                    self.entries.append((node, around, clause))
                    self._note_cuts(node.index, around)
                elif isinstance(node, Reduce) and node.range.ends:
                    self._note(node.range, around, node)
                    if LAST in node.range.ends[1].walk():
                        self.bare.append(node)
                elif node.bound:
                    self.bare.append(node)
        # Limits that no sequence runs between matter only if there are no others.
        if any(span.names != frozenset() for span in self.spans) or self.bare or self._has_size:
            self.spans = [span for span in self.spans if span.names != frozenset()]

    def _note_cuts(self, term: Term, around: tuple[Binder, ...]) -> None:
        """Adds the free letters of a limit or a subscript to ``cuts``."""
        if isinstance(term, Var):
            if not (term.name.startswith("#") or letters.is_bound(term.name, around)):
                self.cuts.add(term.name)
        elif not (term.bound or (isinstance(term, Apply) and term.function in ("floor", "ceil"))):
            for arg in term.args:
                self._note_cuts(arg, around)

    def _note(self, span: Range, around: tuple[Binder, ...], aggregate: Reduce | None) -> None:
        """Adds the limits of an aggregate to ``spans``, or those of a quantifier if it is None."""
        if not span.ends:
            return
        for end in span.ends:
            self._note_cuts(end, around)
        low, high = affine(span.ends[0]), affine(span.ends[1]) or _bound_of_part(span.ends[1])
        place = span.ends[1].place or (aggregate.place if aggregate else None)
        if any(x and abs(x.constant) >= 10**limits.RANGE_DIGITS for x in (low, high)):
            raise TooLargeError(
                f"a limit of a sum has more than {limits.RANGE_DIGITS} digits", place
            )
        if aggregate and aggregate.letter == letters.COUNTER:
            return
        if high and any(x == LAST.name or letters.is_bound(x, around) for x in high.letters):
            high = Affine()
        names = None
        if aggregate:
            parts = [x for part in aggregate.args[: aggregate.bound] for x in part.walk()]
            names = frozenset(
                x.name for x in parts if isinstance(x, Var | Entry) and self._may_vary(x)
            )
        first = low.constant if low and not low.slopes else None
        is_fixed = high and high.constant and not high.slopes
        if high and is_fixed and first is not None and high.constant < first:
            raise InputError("expected a range with at least one entry", place)
        self.spans.append(_Span(first, high, frozenset(low.letters if low else ()), names, place))

    def _may_vary(self, name: Var | Entry) -> bool:
        """Whether the name is a sequence, or may still become one."""
        if isinstance(name, Entry) or self.draft.roles.get(name.name) == "sequence":
            return True
        return name.name in self.draft.plain_names and name.name not in self.draft.roles

    def written(self, default: str) -> Layout:
        """The layout of the least interval that holds all written ranges.

        ``default`` is the letter for its end if no limit has one.
        """
        draft = self.draft
        size = self._dimension()
        letter = "".join(size.letters) if size else self._largest_letter(default)
        whole = self._hull(self.spans, letter)
        first, last = whole.first, whole.last
        if size:
            first = first if whole.size == size else min(first, 1)
            hull, whole = whole, Interval(first, size + (first - 1))
            if self._lasts(self.spans, letter) and order(last) > order(whole.last):
                raise _two_ranges(hull, whole, hull.place)
            self._refuse_unrelated_letters(letter)
        elif self._is_loose:
            whole = Interval(min(first, 1), variable(letter) + min(first - 1, 0))
        elif _is_part(whole) and not self._is_one_range():
            usual = variable(letter) + min(first - 1, 0) if letter else last
            whole = Interval(min(first, 1), max(last, usual, key=order))
        sums = [span for span in self.spans if span.names is not None]
        usual_sums = [x for x in sums if (x.first, x.last) == (1, variable(letter))]
        summed = self._hull(usual_sums or sums, letter) if self._lasts(sums, letter) else whole
        layout = Layout(whole, whole, summed, letter, draft.index, cyclic=set(draft.cyclic))
        layout.is_numbered = bool(draft.dimensions or self.spans)
        return layout

    def _is_one_range(self) -> bool:
        """Whether there is a sum, and all limits are the same."""
        has_sum = any(span.names is not None for span in self.spans)
        return has_sum and len({(span.first, span.last) for span in self.spans}) == 1

    def _lasts(self, spans: list[_Span], letter: str) -> list[Affine]:
        """The known upper limits that have no letter but this one."""
        lasts = [span.last for span in spans if span.last and span.last != Affine()]
        return [last for last in lasts if set(last.letters) <= {letter}]

    def _hull(self, spans: list[_Span], letter: str) -> Interval:
        """The least interval that holds the spans, as far as their limits can be compared."""
        first = min((span.first for span in spans if span.first is not None), default=1)
        last = max(self._lasts(spans, letter), key=order, default=variable(letter))
        return Interval(first, last, spans[0].place if spans else None)

    def _dimension(self) -> Affine | None:
        """The length if it is declared, as by x in R^n, and otherwise None."""
        draft = self.draft
        if draft.length_letter and not draft.dimensions:
            return variable(draft.length_letter)
        sizes = []
        for _, term in draft.dimensions:
            size = affine(term)
            if not size or len(size.slopes) > 1 or order(size) <= (0, 0):
                raise InputError("expected a dimension such as n, n + 1 or 3", term.place)
            sizes.append(size)
            if size != sizes[0]:
                raise _two_ranges(Interval(1, sizes[0]), Interval(1, size), term.place)
        return sizes[0] if sizes else None

    def _largest_letter(self, default: str) -> str:
        """The letter of the upper limit that holds all others, or else a stand-in for one."""
        lasts = [span.last for span in self.spans]
        found = {x for last in lasts if last for x, slope in last.slopes if slope > 0}
        largest = [x for x in found if found <= self._at_most(x)]
        is_simple = all(last and sum(slope > 0 for _, slope in last.slopes) < 2 for last in lasts)
        if is_simple and not found:
            has_numbers = any(last != Affine() for last in lasts)
            is_cut = any(default in x.lower_letters for x in self.spans) or (
                self.bare and default in self.cuts
            )
            return "" if has_numbers and not is_cut else default
        if is_simple and largest:
            return min(largest)
        self._is_loose = True
        return LENGTH.name

    def _at_most(self, letter: str) -> set[str]:
        """The letters that the hypotheses or the limits show to be no greater."""
        pairs = [
            (x, y) for s in self.spans if s.last for x in s.lower_letters for y in s.last.letters
        ]
        for clause in self.draft.hypotheses:
            small, big = (affine(side) for side in clause.relation.sides)
            if clause.relation.op != "!=" and small and big and len(small.slopes) == 1:
                if order(small) >= order(big) and len(big.slopes) == 1 and order(big)[0] == 1:
                    pairs.append((small.letters[0], big.letters[0]))
        found = {letter}
        while more := {small for small, big in pairs if big in found} - found:
            found |= more
        return found

    def _refuse_unrelated_letters(self, letter: str) -> None:
        """Refuses a sum of other sequences up to m beside x in R^n: that does not imply m <= n."""
        vectors, within = {name for name, _ in self.draft.dimensions}, self._at_most(letter)
        if not vectors:
            return
        for span in self.spans:
            if span.names and vectors.isdisjoint(span.names) and "" not in vectors:
                if not span.last or {x for x, slope in span.last.slopes if slope > 0} - within:
                    what = "sums over different ranges, of which neither holds the other,"
                    raise vocabulary.outside(what, span.place, "assume which is the longer")

    def extend(self, layout: Layout) -> None:
        """Makes room for the entries beside the range, such as x_0, that the statement names."""
        written, usual = layout.written, self._usual(layout)
        reached, named = self._outside(layout)
        first, last = written.first, written.last
        for entry, position, clause in reached:
            if not self._is_meant(entry, position, clause, usual, named[entry.name]):
                raise _no_such_entry(entry, position)
            first = first if position.slopes else min(first, position.constant)
            last = max(last, position, key=order)
        layout.whole = Interval(first, last, written.place)
        if layout.whole == usual:
            layout.written = layout.whole

    def _outside(self, layout: Layout) -> tuple[list[_Reach], dict[str, list[Affine]]]:
        """Each reach past the written range, and by sequence those that a fixed subscript makes.

        The layout is told which sequences are longer than their sums.
        """
        written = layout.written
        reached: list[_Reach] = []
        named: dict[str, list[Affine]] = {}
        for entry, around, clause in self.entries:
            used = [x for x in entry.index.names() if letters.is_bound(x, around)]
            if self._is_loose and used and (affine(entry.index) or Affine()).constant > 0:
                raise _no_such_entry(entry, None)
            if layout.is_cyclic(entry.name):
                continue
            # A relation without limits speaks of those i for which its entries exist.
            if any(x in used and not _is_closed(span) for x, span in clause.over):
                summed = self._summed()
                if not continuing.recurrence_runs_on(
                    self.draft, entry, clause, summed, layout.letter
                ):
                    continue
                whole = Range((build.number(written.first), written.last.term()))
                around = tuple((x, whole if x in used else span) for x, span in around)
            if layout.beyond(entry, around, layout.summed):
                layout.longer.add(entry.name)
                if used:
                    layout.runs_longer.add(entry.name)
            positions = layout.beyond(entry, around, written)
            reached += ((entry, position, clause) for position in positions)
            named.setdefault(entry.name, []).extend(() if used else positions)
        return reached, named

    def _is_meant(
        self, entry: Entry, position: Affine, clause: Clause, usual: Interval, named: list[Affine]
    ) -> bool:
        """Whether the sequence has an entry at this position, outside the written range.

        ``named`` are the positions out there that its fixed subscripts name.
        """
        known = [Affine(usual.first), usual.last, *([] if self._has_size else named)]
        if order(position)[0] < 0:
            return False
        if min(map(order, known)) <= order(position) <= max(map(order, known)):
            return True
        if self._has_size:
            return False
        # a_{2n} is no neighbour of the range, so it can't be meant as cyclic.
        if order(position)[0] > order(usual.last)[0]:
            return True
        is_next = position in (usual.last + 1, Affine(usual.first - 1))
        return is_next and not self.bare and continuing.has_one_more(self.draft, entry.name, clause)

    def _summed(self) -> set[str]:
        """The sequences under sums, if all sums have limits."""
        return set() if self.bare else {x for span in self.spans for x in span.names or ()}

    def _usual(self, layout: Layout) -> Interval:
        """The positions that go without saying: those written, and the rest of 1..n."""
        written = layout.written
        if self._has_size or not _is_part(written):
            return written
        last = variable(layout.letter) if layout.letter else written.last
        return Interval(min(written.first, 1), max(written.last, last, key=order))

    def _has_bare_of_shorter(self, letter: str) -> bool:
        """Whether a bare sum has a b that other sums take only to m, while they take a to n."""
        sums = [(x.last.letters, x.names) for x in self.spans if x.last and x.names]
        long = {name for ends, names in sums if letter in ends for name in names}
        # A sum to k is a prefix, and shows no length.
        short = {name for ends, names in sums if {*ends} - {letter, "k"} for name in names} - long
        bare = ({*x.names()} for x in self.bare)
        return bool(long) and any(names & short and not names & long for names in bare)

    def refuse_doubtful(self, layout: Layout) -> None:
        """Refuses a limit whose letter may be one or each, and a bare sum among two ranges."""
        draft, whole = self.draft, layout.whole
        in_claim = {
            x for clause in draft.claim for term in clause.terms for x in letters.free_letters(term)
        }
        for span in self.spans:
            for letter in span.last.letters if span.last else ():
                if letter not in in_claim | draft.whole | draft.stated_roles | {layout.letter}:
                    message = f"this may be for one {letter} or for each; add 'for {letter} = 1..n'"
                    raise InputError(f"{message}, or assume '{letter} whole'", span.place)
        if not self.bare or self._has_size:
            return
        place, letter = self.bare[0].place, layout.letter
        is_usual = whole == Interval(1, variable(letter))
        is_the_one = all(x.first == whole.first and x.last == whole.last for x in self.spans)
        is_extended = whole != layout.written
        is_clear = is_usual or (is_the_one and not _is_part(whole))
        if self._is_loose or is_extended or not is_clear or self._has_bare_of_shorter(letter):
            message = "this has no limits, and the statement has different ranges; "
            raise InputError(message + "write its limits, or say which letter is the length", place)
        if letter in _CUTS and letter in self._at_most("n"):
            message = f"this may run to {letter} or to n; assume '{letter} length' or 'n length'"
            raise InputError(message, place)


def _is_closed(span: Range) -> bool:
    """Whether both limits are written."""
    return bool(span.ends) and FIRST not in _parts(span) and LAST not in _parts(span)


def _parts(span: Range) -> Iterator[Term]:
    for end in span.ends or ():
        yield from end.walk()


def _is_part(interval: Interval) -> bool:
    """Whether it looks like a part of 1..n, as 2..n and 1..n-1 do."""
    size = interval.size
    return interval.first > 1 or (bool(size.slopes) and size.constant < 0)


def _bound_of_part(end: Term) -> Affine | None:
    """The n of a limit n/2, or of its floor or ceiling."""
    if isinstance(end, Apply) and end.function in ("floor", "ceil"):
        return affine(end.args[0]) or _bound_of_part(end.args[0])
    if isinstance(end, Mul) and len(end.args) == 2 and isinstance(end.args[1], Inv):
        above, divisor = affine(end.args[0]), build.literal(end.args[1].operand) or 0
        if above and len(above.slopes) == 1 and order(above) <= (1, 1) and divisor >= 2:
            return variable(above.letters[0])
    return None


def _two_ranges(first: Interval, second: Interval, place: Place | None) -> InputError:
    return vocabulary.outside(f"sequences over different ranges ({first} and {second})", place)


def _no_such_entry(entry: Entry, position: Affine | None) -> InputError:
    name = entry.name
    where = f"{name}[{show(position.term())}]" if position else "an entry"
    message = f"this reaches {where}, outside the range; assume '{name} cyclic' or "
    return InputError(f"{message}'{name} continued', or say what that entry is", entry.place)
