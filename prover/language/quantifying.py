"""Relations that hold for some or all indices, in the form that the kernel has for them.

There a relation has at most one free index, which runs over all positions at which its neighbours
exist. Any other becomes the relation that the number of its failures is 0.
"""

from dataclasses import replace
from functools import partial

from prover.errors import InputError
from prover.kernel.statement import Relation
from prover.kernel.terms import ALL, Apply, Entry, Range, Reduce, Term, Var
from prover.language import build, letters, vocabulary
from prover.language.affine import Affine, affine, plus, variable
from prover.language.continuing import is_order
from prover.language.draft import Draft
from prover.language.guesses import Guess
from prover.language.layout import Layout, order
from prover.language.letters import FIRST, LAST, Binder, Clause, numbers_in
from prover.language.positions import has_position, renumbered
from prover.language.printing import show_relation

_NEGATED = {"<=": ">", "<": ">=", ">=": "<", ">": "<=", "==": "!=", "!=": "=="}

_Ends = tuple[Term, Term]


class Quantifying:
    """Puts the clauses of a draft on the positions of its layout."""

    def __init__(self, draft: Draft, layout: Layout) -> None:
        self._draft, self._layout = draft, layout
        self._summed: _Ends = build.number(layout.summed.first), layout.summed.last.term()
        # For each sequence, the values that hypotheses give it outside the range of the sums.
        self._pinned: dict[str, list[Term]] = {}
        for clause in draft.hypotheses:
            for entry, value in build.both_ways(clause.relation):
                if isinstance(entry, Entry) and not clause.over and clause.relation.op == "==":
                    if layout.beyond(entry, (), layout.summed):
                        self._pinned.setdefault(entry.name, []).append(value)

    def placed(self, clause: Clause, in_claim: bool) -> Clause:
        """The clause on the positions 1..N, with at most one index, which has no limits."""
        clause = _between_neighbours(clause)
        if self._layout.cyclic and is_order(clause) and not clause.over[0][1].ends:
            # Unless its limits say so, an order does not go round the circle: all would be equal.
            straight = replace(self._layout, cyclic=set(), _beyond={})
            return Quantifying(self._draft, straight).placed(clause, in_claim)
        if not clause.over:
            if not (self._layout.shift or any(map(has_position, clause.walk()))):
                return clause
            return Clause(self._renumbered(clause.relation, ()))
        letter, span = clause.over[0]
        if len(clause.over) == 1 and not span.condition:
            usual = self._usual_ends(clause)
            ends = self._given_ends(clause, usual)
            if [*map(affine, ends)] == [*map(affine, usual)] or self._extends(clause, ends):
                relation = self._renumbered(clause.relation, ((letter, Range(usual)),))
                return Clause(relation, ((letter, ALL),))
            if not (in_claim or span.ends):
                self._doubt_further_entries(clause.relation, letter)
            clause = replace(clause, over=((letter, Range(ends)),))
        if not in_claim:
            self._note_sign(clause)
        return Clause(self._without_failures(clause, in_claim))

    def _renumbered(self, relation: Relation, around: tuple[Binder, ...]) -> Relation:
        return build.on_sides(relation, lambda side: renumbered(side, around, self._layout))

    def _without_failures(self, clause: Clause, in_claim: bool) -> Relation:
        """The relation that the clause fails at none of its indices, as a count of failures."""
        relation = clause.relation
        if relation.up_to_constant or (in_claim and len(self._draft.claim) > 1):
            advice = "state one <= at a time, or declare the indices as in 'j whole'"
            raise vocabulary.outside("such claims about some entries", relation.left.place, advice)
        fails = Apply(_NEGATED[relation.op], (relation.left, relation.right))
        count = renumbered(letters.nested(Reduce("sum", fails), clause.over), (), self._layout)
        return Relation(count, "<=" if in_claim else "==", build.number(0))

    def _doubt_further_entries(self, relation: Relation, letter: str) -> None:
        """Notes that a_i <= 1, which is read for the i of the sums, may hold for a_0 as well."""
        whole, summed = self._layout.whole, self._layout.summed
        names = {x.name for x in relation.walk() if isinstance(x, Entry)}
        if not names <= self._layout.longer or not names.isdisjoint(self._pinned):
            return
        ends = (Affine(whole.first), Affine(summed.first)), (whole.last, summed.last)
        for place in (outer.term() for outer, inner in ends if outer != inner):
            there = show_relation(relation.changed(partial(letters.put, values={letter: place})))
            doubt = f"{there} may be meant too; give the range of {letter}, or else"
            self._draft.guesses.append(Guess(doubt, "", (there,)))

    def _note_sign(self, clause: Clause) -> None:
        """Tells the draft what a lower bound on only some entries says of a sequence's sign.

        It may be real. If the other entries are given and not negative, it is non-negative.
        """
        small, big = clause.relation.sides
        if not isinstance(big, Entry) or small.names():
            return
        self._draft.partly_signed.add(big.name)
        values = [build.literal(x) for x in (small, *self._pinned.get(big.name, []))]
        is_rest = clause.over[0][1].ends == self._summed and clause.relation.op != "!="
        is_one_more = self._layout.whole.size == self._layout.summed.size + (len(values) - 1)
        if is_rest and is_one_more and all(x is not None and x >= 0 for x in values):
            self._draft.restrict(big.name, "nonnegative")

    def _usual_ends(self, clause: Clause) -> _Ends:
        """The least and the greatest value of its index at which all its neighbours exist."""
        own, layout = variable(clause.over[0][0]), self._layout
        shifts = [0]
        for node, around in clause.scoped(layout.index):
            if isinstance(node, Entry) and len(around) == 1 and not layout.is_cyclic(node.name):
                if (form := affine(node.index)) and form.slopes == own.slopes:
                    shifts.append(form.constant)
        first, last = Affine(layout.whole.first - min(shifts)), layout.whole.last - max(shifts)
        return first.term(), last.term()

    def _given_ends(self, clause: Clause, usual: _Ends) -> _Ends:
        """The ends of the clause's index: those written, or else those that must be meant."""
        if ends := clause.over[0][1].ends:
            values = {FIRST.name: usual[0], LAST.name: usual[1]}
            first, last = (letters.put(end, values) for end in ends)
            low, high = affine(first), affine(last)
            is_comparable = low and high and low.slopes and low.letters == high.letters
            if ends[1] == LAST and low and high and is_comparable and order(low) >= order(high):
                # "For k >= n" is said of a sequence that goes on, and not of its last entry.
                advice = "give the last index, as in k = n..N"
                raise InputError(f"this starts where the sequences end; {advice}", ends[0].place)
            return first, last
        # Beside a_0 = 0, the hypothesis a_i > 0 is not about a_0.
        apart = self._pinned.keys() | self._layout.longer - self._layout.runs_longer
        has_pinned = not apart.isdisjoint(clause.relation.names())
        has_neighbours = any(isinstance(x, Entry) and x.index.args for x in clause.walk())
        if has_pinned and not has_neighbours and not self._holds_where_pinned(clause.relation):
            return self._summed
        # Nor is one about g_i also about a g_0 that only the place of x_0 has brought in.
        names = {x.name for x in clause.walk() if isinstance(x, Entry)}
        if self._layout.longer and names - self._layout.longer and not has_neighbours:
            return self._summed
        return usual

    def _holds_where_pinned(self, relation: Relation) -> bool:
        """Whether it is a bound by a number that the given entries outside the sums meet."""
        small, big = relation.sides
        bound = build.literal(small)
        if bound is None or not isinstance(big, Entry) or relation.op in ("==", "!="):
            return False
        values = [build.literal(x) for x in self._pinned.get(big.name, [])]
        holds = [x is not None and (x > bound if relation.strict else x >= bound) for x in values]
        return bool(holds) and all(holds)

    def _extends(self, clause: Clause, ends: _Ends) -> bool:
        """Whether it may as well hold at the further positions, as none of its entries is there."""
        if ends != self._summed:
            return False
        layout, relation = self._layout, clause.relation
        is_short = layout.longer.isdisjoint(relation.names())
        return is_short and clause.over[0][0] not in numbers_in(Clause(relation), layout.index)


def _between_neighbours(clause: Clause) -> Clause:
    """The clause as a_i <= a_{i+1} if it is like a_i <= a_j for all i < j, and else as it is."""
    if len(clause.over) != 2 or clause.relation.op == "!=":
        return clause
    (first, outer), (second, inner) = clause.over
    ordered = [Apply("<", (Var(first), Var(second)))]
    if not clause.relation.strict:
        ordered.append(Apply("<=", (Var(first), Var(second))))
    sides = clause.relation.left, clause.relation.right
    left, right = (letters.put(side, {second: Var(first)}) for side in sides)
    is_apart = all(len({first, second} & letters.free_letters(x)) == 1 for x in sides)
    if outer.condition or outer.ends != inner.ends or inner.condition not in ordered:
        return clause
    if left != right or not is_apart or any(x.bound for side in sides for x in side.walk()):
        return clause
    relation = build.on_sides(
        clause.relation, lambda x: letters.put(x, {second: plus(Var(first), 1)})
    )
    ends = outer.ends and (outer.ends[0], plus(outer.ends[1], -1))
    return Clause(relation, ((first, Range(ends)),))
