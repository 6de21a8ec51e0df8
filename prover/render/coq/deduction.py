"""The sign of a value, from the signs of its terms and from other facts."""

from collections import defaultdict
from collections.abc import Callable, Iterable
from contextlib import suppress
from dataclasses import replace
from fractions import Fraction

from prover.errors import TooLargeError
from prover.kernel.algebra import Monomial, Poly, term, total
from prover.render.coq.constants import positive_constant
from prover.render.coq.facts import Kind, Known, Value
from prover.render.coq.refusals import demand
from prover.render.coq.script import call
from prover.render.coq.signs import Signs


class Deduction(Signs):
    def evident(self, value: Value, kind: Kind) -> Known | None:
        """That the sign shows term by term: in one of its forms, or with its divisors cleared."""
        for form in self._forms():
            with suppress(TooLargeError):
                if known := self._by_like_terms(form(value), kind):
                    return replace(known, value=value)
        divisors = []
        for multiple, divisor in self.cleared(value):
            divisors.append(divisor.proof)
            if known := self._by_like_terms(multiple, kind) or self.signed(multiple, kind):
                proof = known.proof
                for positive in reversed(divisors):
                    proof = call("cancel", proof, positive)
                return Known(value, kind, proof)
        return None

    def _forms(self) -> list[Callable[[Value], Value]]:
        """As it is, as one term, multiplied out, and that as one term. The cheap ones are first."""
        return [lambda x: x, self.grouped, self.expanded, lambda x: self.grouped(self.expanded(x))]

    def _by_like_terms(self, value: Value, kind: Kind) -> Known | None:
        """Terms that differ only by a constant factor count together."""
        if known := self.plainly(value, kind):
            return known
        like_terms: dict[Monomial, list[Poly]] = defaultdict(list)
        for monomial, coefficient in value.poly.items():
            variable = Monomial((a, e) for a, e in monomial.items() if not a.constant)
            numbers = [(a, e) for a, e in monomial.items() if a.constant]
            like_terms[variable].append(term(coefficient, numbers))
        if len(like_terms) == len(value.poly) or not Kind.Strict.implies(kind):
            return None
        parts = []
        for variable, coefficients in like_terms.items():
            own = self.best(self.of(Poly({variable: Fraction(1)})))
            if not (own and (factor := positive_constant(self, self.of(total(coefficients))))):
                return None
            parts.append(self.product_of(factor, own))
        known = self.moved(value, self.sum_of(parts))
        return known.weakened(kind) if known.kind.implies(kind) else None

    def deduced(self, goal: Value, kind: Kind, knowns: Iterable[Known]) -> Known | None:
        """That the goal has this sign, as it is evidently at least the sum of the others."""
        knowns = list(knowns)
        given = self.sum_of(knowns) if knowns else None
        demand(not given or given.kind.implies(Kind.Weak))
        rest = self.settled(self.minus(goal, given.value) if given else goal)
        # A strict goal needs a strict fact, a value that is known not to be 0, or a positive rest.
        is_strict_enough = kind is Kind.Weak or (given and given.kind is Kind.Strict)
        apart = None if is_strict_enough else self.signed(goal, Kind.Apart)
        known = self.evident(rest, Kind.Weak if is_strict_enough or apart else Kind.Strict)
        if not known:
            return None
        if given:
            known = Known(
                goal, known.kind.plus(given.kind), call("by_parts", known.proof, given.proof)
            )
        if apart and known.kind is Kind.Weak:
            known = Known(goal, Kind.Strict, call("sharpen", known.proof, apart.proof))
        return replace(known, value=goal).weakened(kind)

    def restated(self, goal: Value, kind: Kind, known: Known) -> Known | None:
        """The goal from one fact, which if it is an equation may be turned round."""
        if known.kind.implies(kind) and goal.poly == known.value.poly:
            return self.moved(goal, known).weakened(kind)
        found = self.deduced(goal, kind, [known])
        if not found and known.kind is Kind.Null:
            return self.deduced(goal, kind, [self.turned(known)])
        return found

    def turned(self, equation: Known) -> Known:
        """The same equation, with its sides exchanged."""
        return self.product_of(self.anything(self.number(-1)), equation)
