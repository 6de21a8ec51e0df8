"""One condition in LaTeX: a comparison, a chain with dots, a membership or a declaration."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise, product

from prover.errors import InputError
from prover.kernel.statement import Relation, check_counts
from prover.kernel.terms import Defined, Entry, Term, Var
from prover.language import build, dots, letters, vocabulary
from prover.language.affine import affine
from prover.language.dots import Pattern
from prover.language.draft import WHOLE_NUMBERS, infinity
from prover.language.guesses import Guess
from prover.language.latex import events, orders, quantities, set_relations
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
from prover.language.letters import INFINITY, Binder
from prover.language.parsing import COMPARISONS, Formula, end_of
from prover.language.printing import show

_SCOPE = Scope()
# These are said of a name, whatever it stands for elsewhere.
_OF_NAMES = ("subset", "scalar", "sequence", "cyclic", "continued")
# A finite set of values becomes an equation, of this degree at most.
_MOST_VALUES = 4

# A term of a list, and the index that it runs over if it stands for a stretch with dots.
_Member = tuple[Term, tuple[Binder, ...]]


class Conditions:
    """Takes conditions into the draft."""

    def __init__(self, lowering: Lowering) -> None:
        self._lowering, self._draft, self._survey = lowering, lowering.draft, lowering.survey

    def take(self, formula: Formula[Tree]) -> None:
        """Adds one condition to the draft, as hypotheses or declarations."""
        lists, relations = formula.lists, formula.relations
        if not relations:
            raise InputError("expected a relation such as <=, or 'real'", end_of(lists[0][0].place))
        self._lowering.loose.clear()
        count = len(self._draft.hypotheses)
        if relations[-1].type == "WORD":
            # As in "n >= 2 is an integer".
            subjects = next((x for x in lists if x[0].letters()), lists[0])
            self._declare(subjects, str(relations[-1]))
            self._declare_kin(subjects, formula)
            if relations[:-1]:
                self.take(Formula(lists, relations[:-1]))
        elif set_relations.is_about_sets(formula, self._survey):
            set_relations.suppose(self._lowering, formula)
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
            orders.suppose(self._lowering, formula)
        elif self._is_about_vectors(formula):
            self._differ(formula)
        else:
            self._compare(formula)
        self._take_loose_letters(count)

    def _take_loose_letters(self, count: int) -> None:
        r"""Makes M a scalar after x_i \le M, where the index shows that.

        ``count`` is the number of hypotheses that the draft had before this condition.
        """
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
        """The bounds and their relations, for a list such as 1, ..., n."""
        low, high = events.span(items) or items
        return self._term(low), "<=", "<=", self._term(high)

    def _members(self, items: Sequence[Tree]) -> list[_Member]:
        """The terms of a list, with one for each stretch such as a_1, ..., a_n."""
        return [
            (x.general, ((x.letter, x.range),)) if isinstance(x, Pattern) else (x, ())
            for x in dots.pieces([self._term(item) for item in items])
        ]

    def _declare(self, items: Sequence[Tree], word: str) -> None:
        """Says of each item that it is what the word says, such as "real" or "nonempty"."""
        if word == "nonempty":
            for item in items:
                set_relations.suppose_size(self._lowering, item, is_empty=False)
            return
        if word in _OF_NAMES and all(map(name_of, items)):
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
                self._draft.declare(subject, word, over)

    def _declare_kin(self, subjects: Sequence[Tree], formula: Formula[Tree]) -> None:
        """Takes the word of "real x > y" or "integers a >= b >= 1" to the chain's like letters."""
        draft, word, first = self._draft, str(formula.relations[-1]), name_of(subjects[0])
        for item in (x for x in formula.items if x not in subjects):
            name = name_of(item)
            if name == "n" or not vocabulary.are_near(first, name, 3):
                continue
            if word in ("real", "nonnegative"):
                self._declare([item], word)
            elif word in WHOLE_NUMBERS:
                # It may also be a real bound on the whole number.
                doubt = f"{name} may be a whole number too; declare {first} on its own, or else"
                draft.guesses.append(Guess(doubt, "", (f"{name} whole",)))
                if WHOLE_NUMBERS[word] == "real":
                    draft.unrestricted.add(name)

    def _compare(self, formula: Formula[Tree]) -> None:
        """Adds a hypothesis for each link, and each pair of members of the lists on its sides."""
        lists = [self._members(items) for items in formula.lists]
        for (lefts, rights), op in zip(pairwise(lists), formula.relations, strict=True):
            check_counts(hypotheses=len(lefts) * len(rights))
            for (left, first), (right, second) in product(lefts, rights):
                if first and second:
                    raise InputError("expected dots on one side only", op.place)
                if op == "==" and second and not letters.has_entries(right):
                    raise InputError("expected a list that rises in steps of 1", op.place)
                self._draft.suppose(Relation(left, str(op), right), first + second)

    def _is_about_vectors(self, formula: Formula[Tree]) -> bool:
        r"""Whether it is like x \ne 0 for a vector x."""
        survey = self._survey
        if formula.relations != ("!=",) or survey.random:
            return False
        return any(is_vector(x, survey.likely_vectors, survey) for x in formula.items)

    def _differ(self, formula: Formula[Tree]) -> None:
        """Adds that two vectors differ in some entry, and the guess that this is meant."""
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

    def _membership(self, items: Sequence[Tree], members: Tree) -> None:
        """Takes in that the items lie in a simplex, a set of numbers or a power of such a set."""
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
            # In a norm, a letter that lies in a set of numbers is a factor.
            for item in items:
                if name_of(item) in self._survey.in_norms - self._survey.likely_vectors:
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
        """Declares the point a distribution, with the length that the simplex gives."""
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
        """Adds that each member lies between two bounds, by the relations given."""
        if whole and (build.literal(low) or 0) % 1:
            raise InputError("expected a whole number at the start of this list", low.place)
        for subject, over in members:
            if isinstance(subject, Var | Entry):
                self._draft.declare(subject, "whole" if whole else "real", over)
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
        """Adds that each member is one of a few values, as the root of a polynomial."""
        values = [self._term(x) for x in listed(content)]
        if len(values) > _MOST_VALUES or any(map(dots.is_dots, values)):
            raise vocabulary.outside("such finite sets of values", content.place, "give bounds")
        for subject, over in members:
            self._draft.declare(subject, "real")
            factors = (
                subject if build.literal(x) == 0 else build.minus(subject, x) for x in values
            )
            self._draft.suppose(Relation(build.mul(factors), "==", build.number(0)), over)
