"""One condition in LaTeX: a comparison, a chain with dots, a membership or a declaration."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise, product

from prover.errors import InputError
from prover.kernel.statement import Relation, check_counts
from prover.kernel.terms import ALL, Defined, Entry, Range, Term, Var
from prover.language import build, dots, letters, sets, vocabulary
from prover.language.affine import affine, variable
from prover.language.dots import Pattern
from prover.language.draft import infinity
from prover.language.guesses import Guess
from prover.language.latex import events, quantities
from prover.language.latex.lowering import Lowering
from prover.language.latex.scope import Scope
from prover.language.latex.tree import (
    Letter,
    NumberSet,
    Sub,
    Sup,
    Tree,
    inside,
    is_dots,
    labelled,
    listed,
    name_of,
    split_power,
)
from prover.language.latex.vectors import is_vector
from prover.language.letters import INFINITY, UNNAMED, Binder
from prover.language.parsing import COMPARISONS, Formula, end_of
from prover.language.printing import show

_SCOPE = Scope()
_MIRRORED = {"<": ">", "<=": ">=", ">": "<", ">=": "<=", "==": "=="}
_MOST_VALUES = 4

# A term of a list, and the index that it runs over if it stands for a stretch with dots.
_Member = tuple[Term, tuple[Binder, ...]]


class Conditions:
    """Takes conditions into the draft."""

    def __init__(self, lowering: Lowering) -> None:
        self._lowering, self._draft, self._survey = lowering, lowering.draft, lowering.survey

    def take(self, formula: Formula[Tree]) -> None:
        lists, relations = formula.lists, formula.relations
        if not relations:
            raise InputError("expected a relation such as <=, or 'real'", end_of(lists[0][0].place))
        self._lowering.loose.clear()
        count = len(self._draft.hypotheses)
        if relations[-1].type == "WORD":
            # As in "n >= 2 is an integer".
            self._declare(next((x for x in lists if x[0].letters()), lists[0]), str(relations[-1]))
            if relations[:-1]:
                self.take(Formula(lists, relations[:-1]))
        elif relations[0] in ("subset", "supset") or self._is_about_sets(formula):
            self._compare_sets(formula)
        elif relations[0] == "==" and self._names_a_tuple(lists[0], lists[1]):
            if relations[1:]:
                self.take(Formula(lists[1:], relations[1:]))
        elif relations == ("in",) and len(lists[1]) == 1:
            self._membership(lists[0], lists[1][0])
        elif not COMPARISONS.issuperset(relations):
            raise InputError("expected one condition at a time", relations[-1].place)
        elif relations == ("==",) and name_of(lists[0][0]) and events.span(lists[1]):
            self._between(self._members(lists[0]), *self._ends(lists[1]), whole=True)
        elif relations == ("==",) and (first := events.first_of_endless(lists[1])):
            self._from(lists[0], first)
        elif any(len(items) == 1 and is_dots(items[0]) for items in lists):
            self._ordered(formula)
        elif self._is_about_vectors(formula):
            self._differ(formula)
        else:
            self._compare(formula)
        self._take_loose_letters(count)

    def _take_loose_letters(self, count: int) -> None:
        """In x_i \\le M the index tells that M is a number."""
        clauses = self._draft.hypotheses[count:]
        entries = [
            (x, around)
            for c in clauses
            for x, around in replace(c, over=()).scoped()
            if isinstance(x, Entry)
        ]
        indices = self._survey.indices | {letter for c in clauses for letter, _ in c.over}
        if any(
            x in indices and not letters.is_bound(x, around)
            for entry, around in entries
            for x in entry.index.names()
        ):
            for letter in self._lowering.loose:
                if letter.name not in self._survey.likely_vectors | indices:
                    self._draft.roles.setdefault(letter.name, "scalar")

    def _term(self, tree: Tree) -> Term:
        return self._lowering.term(tree, _SCOPE)

    def _ends(self, items: Sequence[Tree]) -> tuple[Term, str, str, Term]:
        low, high = events.span(items) or items
        return self._term(low), "<=", "<=", self._term(high)

    def _members(self, items: Sequence[Tree]) -> list[_Member]:
        return [
            (x.general, ((x.letter, x.range),)) if isinstance(x, Pattern) else (x, ())
            for x in dots.pieces([self._term(item) for item in items])
        ]

    def _declare(self, items: Sequence[Tree], word: str) -> None:
        if word == "nonempty":
            for item in items:
                size = sets.size(events.in_set(self._lowering, Var(UNNAMED), item, _SCOPE))
                self._draft.suppose(Relation(size, ">=", build.number(1)))
            return
        if word in ("subset", "scalar", "sequence", "cyclic", "continued") and all(
            map(name_of, items)
        ):
            members: list[_Member] = [(Var(name_of(x), place=x.place), ()) for x in items]
        else:
            members = self._members(items)
        for subject, over in members:
            if over and isinstance(subject, Entry):
                self._draft.note_range(over[0][1])
                self._draft.set_role(subject.name, "sequence", subject.place)
            if word in ("positive", "nonnegative") and not isinstance(subject, Var):
                op = "<" if word == "positive" else "<="
                self._draft.suppose(Relation(build.number(0), op, subject), over)
            else:
                self._draft.declare(subject, word)

    def _compare(self, formula: Formula[Tree]) -> None:
        lists = [self._members(items) for items in formula.lists]
        for (lefts, rights), op in zip(pairwise(lists), formula.relations, strict=True):
            check_counts(hypotheses=len(lefts) * len(rights))
            for (left, first), (right, second) in product(lefts, rights):
                if first and second:
                    raise InputError("expected dots on one side only", op.place)
                self._draft.suppose(Relation(left, str(op), right), first + second)

    def _is_about_vectors(self, formula: Formula[Tree]) -> bool:
        survey = self._survey
        if formula.relations != ("!=",) or survey.random:
            return False
        return any(is_vector(x, survey.likely_vectors, survey) for x in formula.items)

    def _differ(self, formula: Formula[Tree]) -> None:
        """Vectors differ if some entries do."""
        for pair in product(*formula.lists):
            left, right = (self._lowering.term(x, _SCOPE.whole("norm")) for x in pair)
            gap = left if build.literal(right) == 0 else build.minus(left, right)
            size = Defined("norm", (gap,), (build.number(2),))
            self._draft.suppose(Relation(size, ">", build.number(0)))
            doubt = f"{show(left)} != {show(right)} may be about the vector or about each entry"
            self._draft.guesses.append(Guess(doubt, f"{show(size)} > 0", (f"{show(gap)} != 0",)))

    def _names_a_tuple(self, left: Sequence[Tree], right: Sequence[Tree]) -> bool:
        """Whether they are the sides of x = (x_1, ..., x_n), which only gives the length."""
        found = len(left) == len(right) == 1 and quantities.as_vector(self._lowering, right[0])
        return bool(found) and found == Var(name_of(left[0]))

    def _ordered(self, formula: Formula[Tree]) -> None:
        """A chain such as 0 < a_1 <= a_2 <= ... <= a_n."""
        if any(len(items) > 1 for items in formula.lists):
            raise InputError("expected one condition at a time", formula.relations[0].place)
        items, ops = [self._term(x) for x in formula.items], [str(x) for x in formula.relations]
        patterns = [x for x in dots.pieces(items) if isinstance(x, Pattern)]
        for pattern in patterns:
            first, last = self._same_relation(pattern, items, ops)
            op = _MIRRORED[ops[first]] if pattern.backward else ops[first]
            start, end = pattern.start, pattern.end
            skipped = first - pattern.first, pattern.last - last
            start, end = start + skipped[pattern.backward], end - skipped[not pattern.backward]
            following = pattern.at(variable(pattern.letter) + 1)
            span = Range((start.term(), (end - 1).term()))
            self._draft.suppose(Relation(pattern.general, op, following), ((pattern.letter, span),))
            each = ((pattern.letter, Range((start.term(), end.term()))),)
            # A bound on the least or the greatest entry is one on all, and so can give their sign.
            for at, bound in ((first - 1, first - 1), (last, last + 1)):
                if (
                    0 <= at < len(ops)
                    and ops[at][0] == ops[first][0]
                    and not letters.has_entries(items[bound])
                ):
                    sides = (
                        (items[bound], pattern.general)
                        if bound < first
                        else (pattern.general, items[bound])
                    )
                    self._draft.suppose(Relation(sides[0], ops[at], sides[1]), each)
                    ops[at] = ""
            ops[first:last] = [""] * (last - first)
        for (left, right), op in zip(pairwise(items), ops, strict=True):
            if op:
                self._draft.suppose(Relation(left, op, right))

    @staticmethod
    def _same_relation(pattern: Pattern, items: list[Term], ops: list[str]) -> tuple[int, int]:
        """The first and the last item of the stretch around the dots that has one relation."""
        at = next(k for k in range(pattern.first, pattern.last) if dots.is_dots(items[k]))
        if ops[at - 1] != ops[at] or ops[at] not in _MIRRORED:
            raise InputError(
                "expected the same inequality on both sides of the dots", items[at].place
            )
        first, last = at - 1, at + 1
        while first > pattern.first and ops[first - 1] == ops[at]:
            first -= 1
        while last < pattern.last and ops[last] == ops[at]:
            last += 1
        return first, last

    def _membership(self, items: Sequence[Tree], members: Tree) -> None:
        vectors = [quantities.as_vector(self._lowering, item) for item in items]
        items = [
            Letter(x.name, place=item.place) if x else item
            for x, item in zip(vectors, items, strict=True)
        ]
        base = split_power(members)[0]
        if name_of(base.base if isinstance(base, Sub) else base) == "Delta":
            for item in items:
                self._simplex(item, members)
            return
        if isinstance(members, Sup):
            for item in items:
                if not labelled(item) or (
                    isinstance(item, Sub) and self._survey.indices & {*item.script.letters()}
                ):
                    raise vocabulary.outside("sequences of vectors", item.place)
                self._draft.set_role(labelled(item), "sequence", item.place)
                self._draft.dimensions.append((labelled(item), self._term(members.script)))
            items, members = [Letter(labelled(x), place=x.place) for x in items], members.base
        elif not self._survey.random:
            for item in items:
                if (
                    name_of(item)
                    and name_of(item) in self._survey.in_norms - self._survey.likely_vectors
                ):
                    self._draft.set_role(name_of(item), "scalar", item.place)
        if isinstance(members, NumberSet) and members.name != "empty":
            self._declare(items, members.name)
        elif name_of(members) in self._draft.named_intervals:
            self._declare(items, "real")
        elif found := events.interval(self._lowering, members, _SCOPE):
            self._between(self._members(items), *found)
        elif ends := events.whole_numbers(self._lowering, members, _SCOPE):
            self._between(self._members(items), ends[0], "<=", "<=", ends[1], whole=True)
        elif content := inside(members, "\\{\\}"):
            if first := events.first_of_endless(listed(content)):
                self._from(items, first)
            else:
                self._among(self._members(items), content)
        else:
            raise InputError("expected \\mathbb{R}, \\mathbb{R}^n or an interval", members.place)

    def _simplex(self, point: Tree, simplex: Tree) -> None:
        name = labelled(point)
        if not name:
            raise InputError("expected the name of a vector", point.place)
        if isinstance(simplex, Sub | Sup):
            size = self._term(simplex.script)
            # The simplex of dimension n - 1 has n coordinates; elsewhere n counts them itself.
            if (form := affine(size)) and form.slopes and form.constant == -1:
                size = (form + 1).term()
            self._draft.dimensions.append((name, size))
        self._draft.declare(Var(name, place=point.place), "distribution")

    def _between(
        self,
        members: list[_Member],
        low: Term,
        lower: str,
        upper: str,
        high: Term,
        whole: bool = False,
    ) -> None:
        for subject, over in members:
            if isinstance(subject, Var | Entry):
                self._draft.declare(subject, "whole" if whole else "real")
                if whole and (build.literal(low) or 0) <= 0:
                    self._draft.declare(subject, "real")
            elif whole:
                raise InputError("expected a name here", subject.place)
            if infinity(low) != -1:
                self._draft.suppose(Relation(low, lower, subject), over)
            if infinity(high) != 1:
                self._draft.suppose(Relation(subject, upper, high), over)

    def _from(self, items: Sequence[Tree], first: Tree) -> None:
        """Take in that the items are whole numbers from ``first`` upward."""
        self._between(self._members(items), self._term(first), "<=", "<", INFINITY, whole=True)

    def _among(self, members: list[_Member], content: Tree) -> None:
        """To be one of a few values is to be a root of a polynomial."""
        values = [self._term(x) for x in listed(content)]
        if len(values) > _MOST_VALUES or any(map(dots.is_dots, values)):
            raise vocabulary.outside("such finite sets of values", content.place, "give bounds")
        for subject, over in members:
            self._draft.declare(subject, "real")
            factors = (
                subject if build.literal(x) == 0 else build.minus(subject, x) for x in values
            )
            self._draft.suppose(Relation(build.mul(factors), "==", build.number(0)), over)

    def _is_about_sets(self, formula: Formula[Tree]) -> bool:
        last = formula.lists[-1][0]
        is_empty = isinstance(last, NumberSet) and last.name == "empty"
        return is_empty or (
            len(formula.relations) == 1
            and any(labelled(x) in self._survey.sets for x in formula.items[:1])
        )

    def _compare_sets(self, formula: Formula[Tree]) -> None:
        draft, index = self._draft, Var("i")
        for (lefts, rights), op in zip(pairwise(formula.lists), formula.relations, strict=False):
            for pair in product(lefts, rights):
                small, big = pair[::-1] if op == "supset" else pair
                if op not in ("subset", "supset", "==", "!="):
                    raise InputError(
                        "expected a relation between sets, such as \\subseteq", op.place
                    )
                if isinstance(big, NumberSet) and big.name == "empty":
                    size = sets.size(events.in_set(self._lowering, Var(UNNAMED), small, _SCOPE))
                    draft.suppose(
                        Relation(size, ">=" if op == "!=" else "==", build.number(int(op == "!=")))
                    )
                    continue
                member = events.in_set(self._lowering, index, small, _SCOPE)
                ends = events.whole_numbers(self._lowering, big, _SCOPE)
                if op == "!=":
                    raise InputError(
                        "expected a relation between sets, such as \\subseteq", op.place
                    )
                if ends and op != "==" and build.literal(ends[0]) == 1:
                    draft.dimensions.append(("", ends[1]))
                else:
                    other = events.in_set(self._lowering, index, big, _SCOPE)
                    draft.suppose(
                        Relation(member, "==" if op == "==" else "<=", other), (("i", ALL),)
                    )
                if op != "==":
                    draft.subsets.update(x.name for x in member.walk() if isinstance(x, Entry))
