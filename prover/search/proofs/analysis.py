"""Proofs entry by entry and by squares."""

from collections.abc import Callable
from functools import partial
from typing import Self

from prover.errors import CertificateError, InputError
from prover.kernel.algebra import LENGTH, Poly
from prover.kernel.atoms import Declared, Reduced, is_applied
from prover.kernel.context import Context
from prover.kernel.statement import Relation
from prover.search import effort
from prover.search.proofs.entries import bounds
from prover.search.proofs.equations import with_values
from prover.search.proofs.knowledge import Knowledge, all_atoms
from prover.search.proofs.lemmas import Lemma, by_adding, claim_of, restated
from prover.search.proofs.numbers.abstraction import leaves
from prover.search.proofs.numbers.calculus import transcendental_in
from prover.search.proofs.numbers.engine import NumberProver
from prover.search.proofs.numbers.facts import from_one_hypothesis
from prover.search.proofs.reductions import DEPTH, Plausible, Reducer, by_boards
from prover.search.proofs.squares.search import by_real_algebra, by_squares
from prover.search.proofs.tactics.clearing import clear_variances, isolate_root
from prover.search.proofs.tactics.common import Prove, Provers, Tactic
from prover.search.proofs.tactics.convexity import declared_chord, declared_jensen
from prover.search.proofs.tactics.entrywise import (
    sum_above_tangent,
    sum_entries,
    sum_one_factor,
    sum_slopes,
    sum_weighted,
    sum_with_own_weights,
)
from prover.search.proofs.tactics.extremes import both_signs, by_absolute_values, each_option
from prover.search.proofs.tactics.interpolation import interpolate, pin
from prover.search.proofs.tactics.jensen import flatten, level
from prover.search.proofs.tactics.logarithms import (
    between_means,
    exponentiate,
    linearise,
    over_the_largest_mean,
    take_logarithms,
)
from prover.search.proofs.tactics.multipliers import sum_with_jensen, sum_with_multipliers
from prover.search.proofs.tactics.pairing import pair_up
from prover.search.proofs.tactics.powers import power_means

_WIDENINGS = 3
# A goal with more terms, once multiplied out, has been made worse by the way to it.
_MOST_TERMS, _EFFORT_A_TERM = 30, 8

_AT_EACH_ENTRY: list[Tactic] = [
    sum_entries,
    sum_above_tangent,
    sum_weighted,
    sum_with_own_weights,
    pair_up,
    sum_slopes,
    sum_one_factor,
    sum_with_multipliers,
]
_UNWRAPPING: list[Tactic] = [
    declared_jensen,
    declared_chord,
    clear_variances,
    each_option,
    isolate_root,
    both_signs,
    by_absolute_values,
    over_the_largest_mean,
    between_means,
    take_logarithms,
    linearise,
    exponentiate,
]


class Analyst(Reducer):
    def __init__(
        self,
        knowledge: Knowledge,
        plausible: Plausible = lambda _: True,
        trials: Callable[[Context], Plausible] | None = None,
    ) -> None:
        """``trials`` gives the numeric test for a case or a part, where more is plausible."""
        super().__init__(knowledge, plausible)
        self._trials = trials
        self._analysed: dict[tuple[Poly, str, bool], int] = {}
        self._number_lemmas: dict[tuple[Poly, str], Lemma | None] = {}

    def _knowing(self, knowledge: Knowledge) -> Self:
        """The same search, with other facts."""
        is_new = knowledge.context is not self.context
        plausible = self._trials(knowledge.context) if self._trials and is_new else self._plausible
        return type(self)(knowledge, plausible, self._trials)

    def _by_analysis(
        self, small: Poly, op: str, big: Poly, depth: int, last_resort: bool
    ) -> Lemma | None:
        """Entry by entry, or by squares, perhaps after roots and logarithms are taken off.

        As a ``last_resort``, z3 takes the place of those two.
        """
        knowledge, gap = self.knowledge, big - small
        given = [h.gap for h in knowledge.hypotheses if not h.gap.varies]
        is_about_sums = any(
            isinstance(a, Reduced | Declared) and a != LENGTH for a in all_atoms([gap, *given])
        )
        if gap.varies or not is_about_sums:
            return None if last_resort else self._widely(small, op, big)

        self._analysed[knowledge.expanded(gap), op, last_resort] = depth

        def further(small: Poly, op: str, big: Poly, depth: int = depth - 1) -> Lemma | None:
            # Logarithms and exponentials undo each other, so a goal may come round again.
            key = knowledge.expanded(big - small), op, last_resort
            if self._analysed.get(key, -1) >= depth or not self._is_plausible(small, op, big):
                return None
            if len(key[0]) > _MOST_TERMS or not effort.affords(_EFFORT_A_TERM * len(key[0])):
                return None
            lemma = from_one_hypothesis(knowledge, key[0], op)
            lemma = restated(lemma, small, big) if lemma else self.directly(small, op, big)
            return lemma or self._by_analysis(small, op, big, depth, last_resort)

        lemma, provers = None, self._provers(partial(further, depth=0))
        if not last_resort:
            # For a function such as log, a tangent at any point is the simpler thing to show.
            first = [pin, level] if transcendental_in(gap) else []
            lemma = self._factor(small, op, big)
            if depth == DEPTH:
                lemma = lemma or self._apply([power_means], small, op, big, self._provers(further))
            lemma = lemma or self._apply(first, small, op, big, provers)
            lemma = lemma or self._apply(_AT_EACH_ENTRY, small, op, big, self._of_numbers)
        if depth:
            lemma = lemma or self._apply(_UNWRAPPING, small, op, big, further)
        if any(is_applied(atom, "log", "exp") and not atom.constant for atom in gap.atoms()):
            lemma = lemma or (None if last_resort else self._of_numbers(small, op, big))
        else:
            algebra = by_real_algebra if last_resort else by_squares
            lemma = lemma or algebra(knowledge, gap, op, by_boards)
        if not last_resort:
            last = [] if transcendental_in(gap) else [level]
            last += [flatten] if depth == DEPTH else []
            last += [interpolate] if depth >= DEPTH - 1 else []
            lemma = lemma or self._apply(last, small, op, big, provers)
        if not last_resort and depth == DEPTH:
            lemma = lemma or self._apply([sum_with_jensen], small, op, big, self._provers(further))
        return lemma and restated(lemma, small, big)

    def _widely(self, small: Poly, op: str, big: Poly) -> Lemma | None:
        """As a claim about numbers, if need be with some that only its hypotheses speak of."""
        if (lemma := self._of_numbers(small, op, big)) or not self.context.statement.sequences:
            return lemma
        spell = self.knowledge.spell
        own = set(leaves(Relation(spell(small), op, spell(big))))
        facts = [*self.knowledge.hypotheses, *bounds(self.knowledge, all_atoms([big - small]))]
        given = (leaves(claim_of(spell, fact)) for fact in facts)
        extras = (tuple(x for x in some if x not in own) for some in given if own & set(some))
        choices = sorted(filter(None, dict.fromkeys(extras)), key=len)[:_WIDENINGS]
        for also in choices if choices and self._is_plausible(small, op, big) else ():
            if lemma := NumberProver(by_boards).prove(self.knowledge, small, op, big, also):
                return lemma
        return None

    def _provers(self, further: Prove) -> Provers:
        in_a_lemma = NumberProver(by_boards).in_a_lemma
        return Provers(further, lambda x: self._knowing(x)._widely, in_a_lemma, self._is_plausible)

    def _of_numbers(self, small: Poly, op: str, big: Poly) -> Lemma | None:
        key = big - small, op
        if key not in self._number_lemmas:
            is_plausible = self._is_plausible(small, op, big)
            self._number_lemmas[key] = self._number_lemma(small, op, big) if is_plausible else None
        lemma = self._number_lemmas[key]
        return lemma and restated(lemma, small, big)

    def _number_lemma(self, small: Poly, op: str, big: Poly) -> Lemma | None:
        if self._is_evident(big - small, op):
            return by_adding(small, op, big)
        prove = partial(NumberProver(by_boards).prove, self.knowledge)
        try:
            return with_values(self.knowledge, big - small, op, prove)
        except (CertificateError, InputError):
            # The value of a total, such as 1 - c, may not show the sign that the total has.
            return prove(small, op, big)
