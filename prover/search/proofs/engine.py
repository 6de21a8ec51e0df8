"""The order of the search for a proof: the boards first, and then the dearer methods."""

from collections.abc import Callable
from contextlib import suppress

from prover.errors import CertificateError, InputError
from prover.kernel.algebra import LENGTH, Poly
from prover.kernel.atoms import Reduced, is_reduced
from prover.kernel.statement import Relation
from prover.search import effort
from prover.search.proofs.analysis import Analyst
from prover.search.proofs.knowledge import Knowledge, all_atoms
from prover.search.proofs.lemmas import Lemma, restated, worded
from prover.search.proofs.numbers.engine import NumberProver
from prover.search.proofs.parts.centring import centred
from prover.search.proofs.parts.others import (
    names_an_extreme,
    with_one_entry_apart,
    without_extremes,
)
from prover.search.proofs.parts.pairs import with_two_entries
from prover.search.proofs.parts.restriction import Methods
from prover.search.proofs.parts.weights import as_expectations
from prover.search.proofs.positions.facts import at_places
from prover.search.proofs.positions.induction import by_induction
from prover.search.proofs.positions.search import PositionProver, has_positions
from prover.search.proofs.reductions import DEPTH, by_boards
from prover.search.proofs.signs import missing_signs
from prover.search.proofs.subproofs import by_knowing
from prover.search.proofs.tactics.clearing import isolate_root
from prover.search.proofs.tactics.entrywise import sum_entries
from prover.search.proofs.tactics.jensen import level
from prover.search.proofs.tactics.zeros import split_off_divisor, split_off_empty, split_off_zero

_ROUNDS_OF_SIGNS = 3
_EFFORT = 2400


class Prover(Analyst):
    def goal(self, goal: Relation, hard: bool) -> Lemma | None:
        """A lemma in the words of the goal. Unless ``hard``, only the boards are tried."""
        if hard and has_positions(self.context.statement):
            lemma = self._by_positions(goal)
            return lemma and worded(lemma, goal)
        return self._as_a_whole(goal, hard)

    def _as_a_whole(self, goal: Relation, hard: bool) -> Lemma | None:
        """With no regard to the places of the entries."""

        def within(knowledge: Knowledge, goal: Relation) -> Lemma | None:
            return self._knowing(knowledge)._as_a_whole(goal, hard)

        # The kernel refuses a subgoal that it can't see to be defined.
        with suppress(CertificateError, InputError), effort.allowing(_EFFORT):
            fact = self.context.fact(goal)
            lemma = split_off_zero(self.knowledge, goal, within)
            if lemma is None:
                lemma = (
                    self._by_any_means(goal)
                    if hard
                    else self.directly(fact.small, fact.op, fact.big)
                )
            return lemma and worded(lemma, goal)
        return None

    def _by_any_means(self, goal: Relation) -> Lemma | None:
        """The boards' proofs are the more telling ones, until they need several reductions."""
        fact, lemma = self.context.fact(goal), self._centred(goal) or self._by_one_reduction(goal)
        sides = fact.small, fact.op, fact.big
        lemma = lemma or self._with_signs(goal, _ROUNDS_OF_SIGNS, last_resort=False)
        lemma = lemma or self._by_induction(goal)
        for depth in range(2, DEPTH + 1):
            lemma = lemma or self._reduce(*sides, depth)
        with effort.allowing(_EFFORT, afresh=True):
            return lemma or self._with_signs(goal, 1, last_resort=True)

    def _centred(self, goal: Relation) -> Lemma | None:
        with suppress(CertificateError, InputError):
            return centred(self.knowledge, goal, self._methods(Prover._by_all_methods))
        return None

    def _by_induction(self, goal: Relation) -> Lemma | None:
        """For plain sums inside a function, as in log(1 + sum(x)) <= sum(log(1 + x))."""
        context, gap = self.context, self.context.fact(goal).gap
        inside = all_atoms(x for a in gap.atoms() if not isinstance(a, Reduced) for x in a.parts)
        has_totals = any(x.bound for h in context.hypotheses for x in h.walk())
        if has_totals or has_positions(context.statement) or context.expectations or gap.varies:
            return None
        if LENGTH in inside or not any(is_reduced(atom, "sum") for atom in inside):
            return None
        with suppress(CertificateError, InputError), effort.allowing(_EFFORT // 3, afresh=True):
            return by_induction(self.knowledge, goal, NumberProver(by_boards).prove)
        return None

    def _by_positions(self, goal: Relation) -> Lemma | None:
        with suppress(CertificateError, InputError):
            if lemma := self._by_one_reduction(goal):
                return lemma
        numbers, methods = NumberProver(by_boards).prove, self._methods(Prover._by_all_methods)
        return PositionProver(numbers, self._anew, methods, self._plausible).prove(
            self.knowledge, goal
        )

    def _methods(self, inside: Callable[["Prover", Relation], Lemma | None]) -> Methods:
        """For a part of the range, whose statement has counterexamples of its own to rule out."""

        def on_part(knowledge: Knowledge, goal: Relation) -> Lemma | None:
            prover = _OnAPart(self.knowledge, self._plausible, self._trials)._knowing(knowledge)
            fact = knowledge.context.fact(goal)
            with effort.allowing(_EFFORT, afresh=True):
                lemma = inside(prover, goal) if prover._plausible(goal) else None
            return lemma and restated(lemma, fact.small, fact.big)

        def plainly(knowledge: Knowledge, goal: Relation) -> Lemma | None:
            fact = knowledge.context.fact(goal)
            more = knowledge.extended(at_places(knowledge, fact.gap))
            return self._knowing(more)._subgoal(fact.small, fact.op, fact.big, 1)

        def of_numbers(knowledge: Knowledge, goal: Relation) -> Lemma | None:
            fact = knowledge.context.fact(goal)
            with effort.allowing(_EFFORT // 3, afresh=True):
                return NumberProver(by_boards).prove(knowledge, fact.small, fact.op, fact.big)

        return Methods(on_part, plainly, of_numbers)

    def _by_parts(self, goal: Relation) -> Lemma | None:
        """With weights as probabilities, over all pairs, or with an extreme entry apart."""
        is_named = names_an_extreme(self.knowledge, goal)
        for method, inside in (
            (as_expectations, Prover._by_all_methods),
            (with_two_entries, Prover._entry_by_entry),
            (without_extremes, Prover._by_all_methods if is_named else Prover._entry_by_entry),
        ):
            with suppress(CertificateError, InputError):
                if lemma := method(self.knowledge, goal, self._methods(inside)):
                    return lemma
        fact = self.context.fact(goal)
        return self._apply([isolate_root], fact.small, fact.op, fact.big, self._over_pairs)

    def _over_pairs(self, small: Poly, op: str, big: Poly) -> Lemma | None:
        goal = Relation(self.knowledge.spell(small), op, self.knowledge.spell(big))
        lemma = with_two_entries(self.knowledge, goal, self._methods(Prover._entry_by_entry))
        return lemma and restated(lemma, small, big)

    def _with_signs(self, goal: Relation, rounds: int, last_resort: bool) -> Lemma | None:
        """Prove the signs of the goal's brackets first, and then those that a tactic missed."""
        fact = self.context.fact(goal)

        def within(knowledge: Knowledge, goal: Relation) -> Lemma | None:
            inner, fact = self._knowing(knowledge), knowledge.context.fact(goal)
            inner.study(fact.small, fact.big)
            lemma = None if last_resort else inner.directly(fact.small, fact.op, fact.big)
            return lemma or inner._with_signs(goal, rounds - 1, last_resort)

        missing = missing_signs(self.knowledge, [fact.small, fact.big]) if rounds else []
        if not missing:
            if lemma := self._by_analysis(fact.small, fact.op, fact.big, DEPTH, last_resort):
                return lemma
            if not last_resort and (lemma := self._by_parts(goal)):
                return lemma
            may_split = rounds and not last_resort
            if may_split and (
                lemma := with_one_entry_apart(self.knowledge, goal, self._parts_first)
            ):
                return lemma
            if may_split and (lemma := split_off_empty(self.knowledge, goal, within)):
                return lemma
            missing = missing_signs(self.knowledge, self._unsigned) if rounds else []
            if may_split and not missing:
                return split_off_divisor(self.knowledge, goal, self._unsigned, within)
        return by_knowing(self.knowledge, goal, missing, within) if missing else None

    def _parts_first(self, knowledge: Knowledge, goal: Relation) -> Lemma | None:
        """For a case of a goal that the other methods have just failed on."""
        inner, fact = self._knowing(knowledge), knowledge.context.fact(goal)
        with effort.allowing(_EFFORT, afresh=True):
            lemma = without_extremes(knowledge, goal, inner._methods(Prover._by_all_methods))
            return lemma or inner._by_analysis(fact.small, fact.op, fact.big, 1, last_resort=True)

    def _anew(self, knowledge: Knowledge, goal: Relation) -> Lemma | None:
        """By all the methods that ignore places, with other facts and an allowance of its own."""
        with effort.allowing(_EFFORT, afresh=True):
            return self._knowing(knowledge)._as_a_whole(goal, hard=True)

    def _by_all_methods(self, goal: Relation) -> Lemma | None:
        return self._as_a_whole(goal, hard=False) or self._as_a_whole(goal, hard=True)

    def _entry_by_entry(self, goal: Relation) -> Lemma | None:
        fact = self.context.fact(goal)
        sides = fact.small, fact.op, fact.big
        lemma = self._apply([sum_entries], *sides, self._of_numbers)
        return lemma or self._apply([level], *sides, self._provers(self.directly))


class _OnAPart(Prover):
    """A part is not split again."""

    def _by_parts(self, goal: Relation) -> None:
        return None
