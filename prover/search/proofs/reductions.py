"""The boards, and the plain ways to reduce a goal until they can decide it."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from functools import partial
from typing import TypeVar

from prover import clock
from prover.errors import CertificateError, InputError, TooLargeError
from prover.kernel.algebra import Poly
from prover.kernel.inference import UnknownSignError
from prover.kernel.statement import Relation
from prover.kernel.steps import is_evident
from prover.search.proofs import brackets
from prover.search.proofs.factoring import by_factoring
from prover.search.proofs.knowledge import Knowledge
from prover.search.proofs.lemmas import Lemma, by_adding, confirmed, restated, sides_of
from prover.search.proofs.numbers.facts import from_one_hypothesis
from prover.search.proofs.tactics.clearing import clear_divisors, clear_roots, take_roots
from prover.search.proofs.tactics.common import Multiples, Prove, Provers, Tactic
from prover.search.proofs.tactics.entrywise import sum_entries
from prover.search.proofs.tactics.extremes import both_signs, each_option
from prover.search.proofs.tactics.logarithms import (
    exponentiate,
    has_logarithms,
    play_arrows,
    take_logarithms,
)
from prover.search.proofs.tactics.subtraction import subtract
from prover.search.proofs.termwise import Comparison

# Work is counted in boards, not seconds, so that a verdict is the same on every machine.
_BOARDS = 400.0
DEPTH = 3
_MOST_TERMS = 60

# A quick numeric test, which spares the search most false subgoals.
Plausible = Callable[[Relation], bool]
_Means = TypeVar("_Means", Prove, Provers)

REDUCTIONS: list[Tactic] = [
    each_option,
    both_signs,
    sum_entries,
    subtract,
    clear_divisors,
    clear_roots,
    take_logarithms,
    exponentiate,
]


def by_boards(knowledge: Knowledge, gap: Poly, op: str) -> Lemma | None:
    small, big = sides_of(gap)
    return Reducer(knowledge).directly(small, op, big)


class Reducer:
    def __init__(self, knowledge: Knowledge, plausible: Plausible = lambda _: True) -> None:
        self.knowledge, self.context, self._plausible = knowledge, knowledge.context, plausible
        self._comparisons: dict[tuple[Poly, ...], Comparison] = {}
        self._failed: dict[tuple[Poly, str], int] = {}
        self._studied: set[tuple[Poly, Poly]] = set()
        # What a tactic wanted to divide by, or to take a root or a logarithm of.
        self._unsigned: list[Poly] = []
        self._budget = _BOARDS

    def comparisons(self, small: Poly, big: Poly, *, cancel: bool = True) -> Iterator[Comparison]:
        """The goal as it stands, multiplied out, and with each side in brackets.

        Without ``cancel``, a term on both sides stays, as it must while a constant is open.
        """
        seen = []
        changes: list[Callable[[Poly], Poly]] = [Poly, self.knowledge.expanded, self.context.group]
        for change in changes:
            lower, upper = change(small), change(big)
            form = tuple((upper - lower).terms() if cancel else upper.terms() + (-lower).terms())
            if form not in seen and len(form) <= _MOST_TERMS:
                seen.append(form)
                if form not in self._comparisons:
                    self._comparisons[form] = Comparison(self.knowledge, form)
                    self._budget -= len(self._comparisons[form].boards)
                yield self._comparisons[form]

    def directly(self, small: Poly, op: str, big: Poly, *, thorough: bool = False) -> Lemma | None:
        if self._is_evident(big - small, op):
            return by_adding(small, op, big)
        if has_logarithms(self.knowledge, big - small) and (
            lemma := self._by_logarithms(small, op, big, thorough)
        ):
            return lemma
        for comparison in self.comparisons(small, big):
            if lemma := comparison.prove(small, op, big, thorough=thorough):
                return lemma
        return None

    def _by_logarithms(self, small: Poly, op: str, big: Poly, thorough: bool) -> Lemma | None:
        def by_arrows(small: Poly, op: str, big: Poly) -> Lemma | None:
            if self._is_evident(big - small, op):
                return by_adding(small, op, big)
            if given := from_one_hypothesis(
                self.knowledge, self.knowledge.expanded(big - small), op
            ):
                return restated(given, small, big)
            with suppress(CertificateError, InputError, ZeroDivisionError):
                if lemma := play_arrows(self.knowledge, big - small, op, thorough=thorough):
                    return restated(lemma, small, big)
            return None

        def by_plain_board(small: Poly, op: str, big: Poly) -> Lemma | None:
            found = (x.prove(small, op, big, thorough=False) for x in self.comparisons(small, big))
            return next(filter(None, found), None)

        if given := from_one_hypothesis(self.knowledge, self.knowledge.expanded(big - small), op):
            return restated(given, small, big)
        return (
            self._apply([exponentiate], small, op, big, by_plain_board)
            or by_arrows(small, op, big)
            or self._apply([take_logarithms], small, op, big, by_arrows)
        )

    def _is_evident(self, gap: Poly, op: str) -> bool:
        try:
            return is_evident(self.context, gap, op == "<")
        except TooLargeError:
            return False

    def _is_plausible(self, small: Poly, op: str, big: Poly) -> bool:
        return self._plausible(Relation(self.knowledge.spell(small), op, self.knowledge.spell(big)))

    def study(self, small: Poly, big: Poly) -> None:
        """Learn more about the goal's brackets, for the boards that come after."""
        if (small, big) not in self._studied:
            self._studied.add((small, big))
            if brackets.learn_bounds(self.knowledge, big - small):
                self._comparisons.clear()

    def _by_one_reduction(self, goal: Relation) -> Lemma | None:
        self._budget, fact = _BOARDS, self.context.fact(goal)
        sides = fact.small, fact.op, fact.big
        self.study(fact.small, fact.big)
        return (
            self.directly(*sides, thorough=True)
            or self._apply([take_roots], *sides, partial(self._subgoal, depth=1))
            or self._reduce(*sides, 1)
        )

    def _factor(self, small: Poly, op: str, big: Poly) -> Lemma | None:
        with suppress(CertificateError, InputError):
            lemma = by_factoring(self.knowledge, big - small, op, lambda *_: None)
            return lemma and restated(lemma, small, big)
        return None

    def _subgoal(self, small: Poly, op: str, big: Poly, depth: int) -> Lemma | None:
        clock.remaining()
        key, spell = (big - small, op), self.knowledge.spell
        if self._failed.get(key, -1) >= depth or self._budget <= 0 or len(key[0]) > _MOST_TERMS:
            return None
        is_new, self._failed[key] = key not in self._failed, depth
        self._budget -= 0.1
        if is_new and not self._plausible(Relation(spell(small), op, spell(big))):
            self._failed[key] = DEPTH
            return None
        lemma = (self.directly(small, op, big) or self._factor(small, op, big)) if is_new else None
        lemma = lemma or (self._reduce(small, op, big, depth) if depth else None)
        if lemma:
            del self._failed[key]
        return lemma

    def _reduce(self, small: Poly, op: str, big: Poly, depth: int) -> Lemma | None:
        prove = partial(self._subgoal, depth=depth - 1)
        return self._apply(REDUCTIONS, small, op, big, prove)

    def _apply(
        self,
        tactics: Iterable[Callable[[Knowledge, Poly, str, _Means], Multiples]],
        small: Poly,
        op: str,
        big: Poly,
        prove: _Means,
    ) -> Lemma | None:
        for tactic in tactics:
            for gap in dict.fromkeys([big - small, self.knowledge.expanded(big - small)]):
                try:
                    if multiples := tactic(self.knowledge, gap, op, prove):
                        lemma = restated(by_adding(small, op, big, multiples), small, big)
                        if confirmed(self.context, lemma):
                            return lemma
                except UnknownSignError as error:
                    self._unsigned.append(error.single)
                except (InputError, CertificateError):
                    continue  # too large, or the kernel can't see that a subgoal is defined
        return None
