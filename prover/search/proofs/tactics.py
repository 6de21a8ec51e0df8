"""The search for a proof: the boards first, then ways to reduce a goal to an easier one."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from fractions import Fraction
from functools import partial
from math import lcm

from prover import clock
from prover.errors import CertificateError, InputError, TooLargeError
from prover.kernel.algebra import (
    LENGTH,
    ONE,
    Atom,
    Poly,
    alone,
    constant,
    power_product,
    quotient,
    term,
    total,
)
from prover.kernel.rules import is_evident
from prover.kernel.syntax import Relation
from prover.language import build
from prover.search.proofs import brackets, pool, tangents
from prover.search.proofs.derivation import over_all_entries
from prover.search.proofs.factoring import by_factoring
from prover.search.proofs.knowledge import Knowledge, all_atoms
from prover.search.proofs.lemmas import Lemma, by_adding, by_product, sides_of
from prover.search.proofs.termwise import Comparison

# Work is counted in boards, not seconds, so that a verdict is the same on every machine.
_BOARDS = 400.0
_DEPTH = 3
_MOST_TERMS = 60
_HIGHEST_ROOT = 6

Prove = Callable[[Poly, str, Poly], Lemma | None]
Tactic = Callable[[Poly, str, Prove], list[tuple[Lemma, Poly]]]


class Prover:
    def __init__(self, knowledge: Knowledge, plausible: Callable[[Relation], bool]) -> None:
        """``plausible`` is a quick numeric test, which spares the boards most false subgoals."""
        self.knowledge, self.context, self._plausible = knowledge, knowledge.context, plausible
        self._comparisons: dict[tuple[Poly, ...], Comparison] = {}
        self._failed: dict[tuple[Poly, str], int] = {}
        self._studied: set[tuple[Poly, Poly]] = set()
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
        for comparison in self.comparisons(small, big):
            if lemma := comparison.prove(small, op, big, thorough=thorough):
                return lemma
        return None

    def _is_evident(self, gap: Poly, op: str) -> bool:
        try:
            return is_evident(self.context, gap, op == "<")
        except TooLargeError:
            return False

    def study(self, small: Poly, big: Poly) -> None:
        """Learn more about the goal's brackets, for the boards that come after."""
        if (small, big) not in self._studied:
            self._studied.add((small, big))
            if brackets.learn_bounds(self.knowledge, big - small):
                self._comparisons.clear()

    def by_any_means(self, small: Poly, op: str, big: Poly) -> Lemma | None:
        self._budget = _BOARDS
        self.study(small, big)
        if lemma := self.directly(small, op, big, thorough=True):
            return lemma
        for depth in range(1, _DEPTH + 1):
            if lemma := self._reduce(small, op, big, depth):
                return lemma
            # Algebra needs no boards, but their proofs are the more telling ones.
            if depth == 1 and (lemma := self._by_algebra(small, op, big)):
                return lemma
        return None

    def _by_algebra(self, small: Poly, op: str, big: Poly) -> Lemma | None:
        tactics = (self._entrywise, self._jensen)
        lemma = self._factor(small, op, big)
        return lemma or self._apply(tactics, small, op, big, self._factor)

    def _factor(self, small: Poly, op: str, big: Poly) -> Lemma | None:
        factor = partial(by_factoring, self.knowledge)
        with suppress(TooLargeError):
            return factor(small, op, big) or self._apply([self._clear], small, op, big, factor)
        return None

    def _subgoal(self, small: Poly, op: str, big: Poly, depth: int) -> Lemma | None:
        clock.remaining()
        key, spell = (big - small, op), self.knowledge.spell
        if self._failed.get(key, -1) >= depth or self._budget <= 0 or len(key[0]) > _MOST_TERMS:
            return None
        is_new, self._failed[key] = key not in self._failed, depth
        self._budget -= 0.1
        if is_new and not self._plausible(Relation(spell(small), op, spell(big))):
            self._failed[key] = _DEPTH
            return None
        lemma = (self.directly(small, op, big) or self._factor(small, op, big)) if is_new else None
        lemma = lemma or (self._reduce(small, op, big, depth) if depth else None)
        if lemma:
            del self._failed[key]
        return lemma

    def _reduce(self, small: Poly, op: str, big: Poly, depth: int) -> Lemma | None:
        prove = partial(self._subgoal, depth=depth - 1)
        tactics = (
            self._extremes,
            self._both_signs,
            self._entrywise,
            self._subtract,
            self._clear,
            self._raise,
        )
        return self._apply(tactics, small, op, big, prove)

    def _apply(
        self, tactics: Iterable[Tactic], small: Poly, op: str, big: Poly, prove: Prove
    ) -> Lemma | None:
        for tactic in tactics:
            for gap in dict.fromkeys([big - small, self.knowledge.expanded(big - small)]):
                try:
                    if multiples := tactic(gap, op, prove):
                        return by_adding(small, op, big, multiples)
                except (InputError, CertificateError):
                    continue  # too large, or the kernel can't see that a subgoal is defined
        return None

    # Each tactic gives multiples of lemmas that add up to the gap.

    def _subtract(self, gap: Poly, op: str, prove: Prove) -> list[tuple[Lemma, Poly]]:
        for fact in pool.facts_for(self.knowledge, gap):
            for factor, rest in pool.multiples(self.knowledge, gap, fact):
                strict = fact.op == "<" and self.context.evident_sign(factor) == 1
                rest_op = "<=" if strict else op
                if self.context.evident_sign(rest) in ((1,) if rest_op == "<" else (0, 1)):
                    return [(fact, factor)]
                small, big = sides_of(rest)
                if lemma := prove(small, rest_op, big):
                    return [(fact, factor), (lemma, ONE)]
        return []

    def _entrywise(self, gap: Poly, op: str, prove: Prove) -> list[tuple[Lemma, Poly]]:
        """A goal that is one sum may hold entry by entry."""
        kind = self.knowledge.sum_kind
        if gap.varies:
            return []
        summands = []
        for part in gap.terms():
            if sums := [a for a in self._linear_factors(part, kind) if a != LENGTH]:
                summands.append(self._without(part, sums[-1]) * sums[-1].parts[0])
            else:
                summands.append(part * quotient(ONE, alone(LENGTH)) if kind == "sum" else part)
        small, big = sides_of(total(summands))
        if (small.varies or big.varies) and (lemma := prove(small, op, big)):
            return [(over_all_entries(self.context, kind, lemma), ONE)]
        return []

    def _jensen(self, gap: Poly, op: str, prove: Prove) -> list[tuple[Lemma, Poly]]:
        """Replace a sum of a convex or concave summand by its value at the means."""
        for part in gap.terms():
            for atom in self._linear_factors(part, self.knowledge.sum_kind):
                factor = self._without(part, atom)
                size = factor if factor.unsigned else -factor
                if not size.unsigned or atom.signed:
                    continue
                if bound := tangents.jensen(self.knowledge, atom, factor.unsigned, prove):
                    small, big = sides_of(gap - size * bound.gap)
                    if rest := prove(small, op, big) or self.directly(small, op, big):
                        return [(bound, size), *[(rest, ONE)] * bool(rest.premises or rest.gap)]
        return []

    def _extremes(self, gap: Poly, op: str, prove: Prove) -> list[tuple[Lemma, Poly]]:
        """A maximum is small enough if all that it chooses from are; a minimum likewise."""
        for part in gap.terms():
            for atom in self._linear_factors(part, "max", "greatest", "min", "least"):
                factor, upper = self._without(part, atom), atom.kind in ("max", "greatest")
                factor = -factor if upper else factor
                if self.context.evident_sign(factor) != 1 or (gap.varies and not atom.varies):
                    continue
                rest = (gap - part) * quotient(ONE, factor)
                goals = [(x, op, rest) if upper else (-rest, op, x) for x in atom.parts]
                if len(lemmas := [x for goal in goals if (x := prove(*goal))]) < len(goals):
                    continue
                if atom.kind in ("max", "min"):
                    whole = over_all_entries(self.context, atom.kind, lemmas[0])
                else:
                    whole = self._each(atom, rest if upper else -rest, op, lemmas)
                if whole.op == op:
                    return [(whole, factor)]
        return []

    def _both_signs(self, gap: Poly, op: str, prove: Prove) -> list[tuple[Lemma, Poly]]:
        """|u| is small enough if u and -u are."""
        for part in gap.terms():
            monomial, coefficient = part.single()
            atom = next(iter(monomial), None)
            if atom and atom.kind == "group" and monomial == {atom: 1} and coefficient < 0:
                limit, inside = (gap - part).scaled(-1 / coefficient), atom.parts[0]
                if atom.signed and (up := prove(inside, op, limit)):
                    if down := prove(-inside, op, limit):
                        size = build.call("abs", self.knowledge.spell.quantity(atom))
                        claim = Relation(size, op, self.knowledge.spell(limit))
                        whole = Lemma(alone(atom), op, limit, "each", (up, down), written=claim)
                        return [(whole, constant(-coefficient))]
        return []

    def _each(self, atom: Atom, limit: Poly, op: str, lemmas: list[Lemma]) -> Lemma:
        turn = 1 if atom.kind == "greatest" else -1
        small, big = (self.context.signed(atom), limit)[::turn]
        left, right = (self.knowledge.spell.quantity(atom), self.knowledge.spell(limit))[::turn]
        return Lemma(small, op, big, "each", tuple(lemmas), written=Relation(left, op, right))

    def _linear_factors(self, part: Poly, *kinds: str) -> list[Atom]:
        """The atoms of these kinds of which the term is a multiple, sign included."""
        monomial = part.single()[0]
        return [
            atom
            for atom, power in monomial.items()
            if atom.kind in kinds and power == 1
            if self.context.known_sign(atom) or atom.sign in monomial
        ]

    def _without(self, part: Poly, atom: Atom) -> Poly:
        monomial, sign = self.context.signed(atom).single()
        return part * term(sign, [(factor, -power) for factor, power in monomial.items()])

    def _clear(self, gap: Poly, op: str, prove: Prove) -> list[tuple[Lemma, Poly]]:
        """Multiply by the brackets that the goal divides by, so that they can be opened."""
        lowest = [(a, min(m.get(a, Fraction(0)) for m in gap)) for a in gap.atoms()]
        divisor = term(Fraction(1), [(a, e) for a, e in lowest if e < 0 and a.kind == "group"])
        if divisor == ONE:
            return []
        # A bracket that ends up alone is read back as its terms, which the divisor won't cancel.
        cleared = gap * quotient(ONE, divisor)
        if any(m == {a: 1} for m in cleared for a in m if a.kind == "group"):
            divisor *= term(Fraction(1), [(divisor.atoms()[0], Fraction(-2))])
        small, big = sides_of(gap * quotient(ONE, divisor))
        return [(lemma, divisor)] if (lemma := prove(small, op, big)) else []

    def _raise(self, gap: Poly, op: str, prove: Prove) -> list[tuple[Lemma, Poly]]:
        """Raise both sides to a power that takes the roots off the brackets."""
        small, big = sides_of(gap)
        roots = [
            power.denominator
            for monomial in gap
            for atom, power in monomial.items()
            if any(inner.kind == "group" for inner in all_atoms([alone(atom)]))
        ]
        order = Fraction(lcm(*roots))
        if not (1 < order <= _HIGHEST_ROOT and small and big and small.unsigned and big.unsigned):
            return []
        lower, upper = (power_product([(self.context.group(x), order)]) for x in (small, big))
        if op == "<" and not all(map(self.context.nonzero, upper.atoms())):
            return []
        lemma = prove(lower, op, upper)
        return [(by_product(small, op, big, [(lemma, 1 / order)]), ONE)] if lemma else []
