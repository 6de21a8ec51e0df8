"""Claims that are tight at several points, as for a chord: k zeros, and a k-th derivative."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from fractions import Fraction
from itertools import combinations

from prover.errors import CertificateError, InputError
from prover.kernel.algebra import ONE, Poly, constant, quotient
from prover.kernel.atoms import Symbol, is_applied
from prover.kernel.rules.calculus import differentiated
from prover.kernel.rules.substitution import rewritten
from prover.kernel.statement import Relation
from prover.kernel.terms import Var
from prover.search import effort
from prover.search.proofs.knowledge import Knowledge
from prover.search.proofs.lemmas import Lemma, adding_up_to, by_adding, restated, sides_of
from prover.search.proofs.numbers.calculus import (
    ProveIn,
    anchors_of,
    limits_on,
    transcendental_in,
    with_premises,
    zeros_of,
)
from prover.search.proofs.numbers.interpolants import interpolant
from prover.search.proofs.numbers.sampling import Sample
from prover.search.proofs.subproofs import by_cases

_MOST_ZEROS = 4
_EFFORT_A_CURVE = 10
_FAILURES = (CertificateError, InputError)


def curves_of(knowledge: Knowledge, sample: Sample, gap: Poly, prove: ProveIn) -> Iterator["Curve"]:
    """The gap as a function of each number, as it stands and without its divisors."""
    numerator, divisor = knowledge.context.as_quotient(gap)
    functions = {ONE: gap} if divisor == ONE else {ONE: gap, divisor: numerator}
    for x in transcendental_in(gap):
        for multiple, function in functions.items():
            with suppress(*_FAILURES):
                if effort.affords(_EFFORT_A_CURVE):
                    yield Curve(knowledge, sample, function, multiple, x, prove)


def by_zeros(curves: Iterable["Curve"], gap: Poly, op: str) -> Lemma | None:
    """``0 op gap``, from one of its curves."""
    small, big = sides_of(gap)
    for curve in curves:
        if lemma := curve.lemma(op):
            return by_adding(small, op, big, [(lemma, quotient(ONE, curve.multiple))])
    return None


def between_zeros(
    knowledge: Knowledge, curves: Iterable["Curve"], gap: Poly, op: str, prove: ProveIn
) -> Lemma | None:
    """The same, with the two sides of a zero taken apart."""

    def within(inner: Knowledge, goal: Relation) -> Lemma | None:
        fact = inner.context.fact(goal)
        lemma = by_zeros(curves_of(inner, Sample(inner), fact.gap, prove), fact.gap, op)
        return lemma and restated(lemma, fact.small, fact.big)

    small, big = map(knowledge.spell, sides_of(gap))
    for name, zero in (pair for curve in curves for pair in curve.inner_zeros()):
        point = knowledge.spell(zero)
        conditions = Relation(name, "<=", point), Relation(name, ">", point)
        return by_cases(knowledge, Relation(small, op, big), conditions, within)
    return None


class Curve:
    """A ``multiple`` of a gap, as a function of x. Its ``zeros`` stand as often as they count."""

    def __init__(
        self,
        knowledge: Knowledge,
        sample: Sample,
        function: Poly,
        multiple: Poly,
        x: Symbol,
        prove: ProveIn,
    ) -> None:
        self.multiple = multiple
        self.knowledge, self.context, self.sample = knowledge, knowledge.context, sample
        self.x, self.here, self._prove = x, knowledge.context.signed(x), prove
        self._derivatives, self._limits = [function], limits_on(self.context, x)
        points = anchors_of(knowledge, function, self._derivative(1), x)
        self.zeros: list[Poly] = []
        for point in filter(self._is_within, dict.fromkeys([*points, constant(Fraction(1, 2))])):
            # The same point may be written in two ways.
            if all(sample.signs(point - other) for other in self.zeros):
                self.zeros += [point] * self._order_at(point)
        ends = filter(self._is_within, zeros_of(self.context, self._limits, x))
        self.ends = [end for end in ends if all(sample.signs(end - x) for x in self.zeros)]

    def _derivative(self, order: int) -> Poly:
        while len(self._derivatives) <= order:
            self._derivatives.append(differentiated(self.context, self._derivatives[-1], self.x))
        return self._derivatives[order]

    def _at(self, order: int, point: Poly) -> Poly:
        return rewritten(self.context, self._derivative(order), {self.x: point})

    def _limits_at(self, point: Poly) -> list[Poly]:
        return [rewritten(self.context, gap, {self.x: point}) for gap in self._limits]

    def _is_within(self, point: Poly) -> bool:
        return not any(-1 in self.sample.signs(gap) for gap in self._limits_at(point))

    def _order_at(self, point: Poly) -> int:
        order = 0
        with suppress(*_FAILURES):
            while order < _MOST_ZEROS and not self.context.cleared(self._at(order, point)):
                order += 1
        return order

    def suits_one_anchor(self) -> bool:
        """Whether the derivative rule would be as short: from a fixed zero, or in one step."""
        if len(set(self.zeros)) > 1:
            return False
        if len(self.zeros) > 2:
            # A quotient beside an exponential grows with each derivative, and this zero takes many.
            is_cleared = self.multiple != ONE and not transcendental_in(self.multiple)
            return not (
                is_cleared and any(is_applied(a, "exp") for a in self._derivative(0).atoms())
            )
        is_algebraic = self.x not in transcendental_in(self._derivative(1))
        return is_algebraic or all(zero.constant for zero in self.zeros)

    def inner_zeros(self) -> list[tuple[Var, Poly]]:
        """Those with x on either side, if there is another zero as well."""
        apart = list(dict.fromkeys(self.zeros))
        inner = [x for x in apart if apart[1:] and len(self.sample.signs(self.here - x)) == 2]
        return [(Var(self.x.name), point) for point in inner]

    def lemma(self, op: str) -> Lemma | None:
        """At an end where the function is not 0, the polynomial through the points is taken off."""
        for nodes in self._choices():
            with suppress(*_FAILURES):
                spread = self.context.product([self.here - node for node in nodes])
                signs = self.sample.signs(spread) | self.sample.signs(self._derivative(len(nodes)))
                polynomial = interpolant(self.context, self._at, nodes, self.here)
                polynomial = polynomial if self.context.cleared(polynomial) else Poly()
                if len(signs) == 1 and -1 not in self.sample.signs(polynomial):
                    if lemma := self._above(polynomial, op, nodes, constant(signs.pop())):
                        return lemma
        return None

    def _choices(self) -> Iterator[list[Poly]]:
        for count in range(len(self.ends) + 1):
            for ends in combinations(self.ends, count):
                if 2 <= len(nodes := [*self.zeros, *ends]) <= _MOST_ZEROS:
                    yield nodes
        # The second derivative may have a sign where a higher one has not.
        if len(self.zeros) > 2 and len(set(self.zeros)) == 1:
            yield self.zeros[:2]

    def _above(self, polynomial: Poly, op: str, nodes: Sequence[Poly], turn: Poly) -> Lemma | None:
        context, apart, function = self.context, list(dict.fromkeys(nodes)), self._derivative(0)
        if not (below := self._prove(self.knowledge, polynomial, op)):
            return None
        needs = [(gap, "<=") for node in apart for gap in self._limits_at(node)]
        for first, second in combinations(apart, 2):
            is_larger = 1 in self.sample.signs(first - second)
            needs.append((first - second if is_larger else second - first, "<"))
        needs.append((context.product([self.here - node for node in nodes]) * turn, "<="))
        needs.append((self._derivative(len(nodes)) * turn, "<="))
        small, big = sides_of(function - polynomial)
        shell = Lemma(small, "<=", big, "remainder", (), (Var(self.x.name), *nodes))
        lemma = with_premises(self.knowledge, shell, needs, self._prove)
        if not (lemma and polynomial):
            return lemma
        return adding_up_to(function, op, [(lemma, ONE), (below, ONE)])
