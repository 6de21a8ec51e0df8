"""What follows from the places of the entries: one entry, a rotation, pairs, and an order."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction
from itertools import combinations, permutations
from typing import Self

from prover.kernel.partial_sums import BEFORE
from prover.kernel.rules.positions import split_square
from prover.kernel.steps import Step
from prover.kernel.terms import FIRST, Index, Inv, Mul, Pow, Reduce, Term, at_index
from prover.language import build
from prover.render.coq.assumptions import Given
from prover.render.coq.facts import Kind, Known, sure
from prover.render.coq.notation import number
from prover.render.coq.places import HAS_NEXT, Place, at_first, at_next
from prover.render.coq.ranges import at_last
from prover.render.coq.refusals import demand
from prover.render.coq.rules.common import claimed, difference, entries, exponents, weak
from prover.render.coq.scope import Scope
from prover.render.coq.script import at_each, call
from prover.render.coq.spellings import sealed


def entry(scope: Scope, step: Step, premises: Sequence[Given]) -> Known:
    """A premise about each entry, at the first, at the last, or further round the circle."""
    (given,), (index,) = premises, step.weights
    place = Place.of(index, scope.notation.length_term)
    demand(place.wraps or not place.offset)
    gap = difference(*given.relation.sides[::-1])
    if place == Place(scope.notation.length_term):
        there = at_last(scope, gap)
    else:
        there = scope.value(at_first(gap) if place == Place(FIRST) else at_index(gap, index))
    proof = scope.at_place(at_each(given.proof), index)
    return claimed(scope, step, Known(there, Kind.of_gap(given.relation), proof))


def rotation(scope: Scope, step: Step, premises: Sequence[Given]) -> Known:
    summand, index = step.weights
    place = Place.of(index, scope.notation.length_term)
    demand(place.wraps and place.origin == Index())
    gap = difference(Reduce("sum", summand), Reduce("sum", at_index(summand, index)))
    proof = call("rotation", f"({place.steps('n')})", entries(scope, summand), "Hn")
    return claimed(scope, step, Known(scope.value(gap), Kind.Null, proof))


def pairs(scope: Scope, step: Step, premises: Sequence[Given]) -> Known:
    proof = call("pairs n", *(entries(scope, x) for x in step.weights))
    split = split_square(*map(sealed, step.weights))
    return claimed(scope, step, scope.read(Given(split, proof)))


def order(scope: Scope, step: Step, premises: Sequence[Given]) -> Known:
    """The kernel's bounds on monotone sequences, but for those with a sum over the later ones."""
    pairs = zip(premises, exponents(scope, step.weights), strict=True)
    sequences = [_power_of(scope, given, power) for given, power in pairs]
    facts = [x for u in sequences for x in (*u.within_ends(scope), u.beyond_mean(scope, FIRST))]
    for u, v in permutations(sequences, 2):
        if scope.signed(scope.value(v.term), Kind.Weak):
            facts.append(u.beyond_mean(scope, v.term))
    indices = _Monotone.of(scope.with_next(), Index(), 1, [])
    facts += [u.chebyshev(scope, v) for u, v in combinations([*sequences, indices], 2)]
    return claimed(scope, step, *facts)


@dataclass(frozen=True)
class _Monotone:
    """``proof`` shows that the term rises with i, or for the direction -1 that it falls."""

    term: Term
    direction: int
    proof: str

    @classmethod
    def of(cls, later: Scope, term: Term, direction: int, knowns: Sequence[Known]) -> Self:
        """From what is known of the step to the next entry, in a scope that has one."""
        change = difference(at_next(term, later.notation.length_term), term)
        known = sure(later.deduced(later.value(_directed(change, direction)), Kind.Weak, knowns))
        steps = at_each(later.discharged(HAS_NEXT, known.proof))
        proof = call("ordered_by_steps", number(Fraction(direction)), entries(later, term), steps)
        return cls(sealed(term), direction, proof)

    def within_ends(self, scope: Scope) -> Iterator[Known]:
        first, last = (at_index(self.term, end) for end in (FIRST, scope.notation.length_term))
        yield self._bound(scope, difference(self.term, first), "ordered_first")
        yield self._bound(scope, difference(last, self.term), "ordered_last")

    def beyond_mean(self, scope: Scope, weight: Term) -> Known:
        """It is beyond the mean of the entries before it, which have these weights."""
        total, moment = (Reduce("sum", x, BEFORE) for x in (weight, Mul((self.term, weight))))
        gap = _directed(difference(Mul((self.term, total)), moment), self.direction)
        signs = at_each(scope.require(weight, Kind.Weak).proof)
        proof = call("ordered_before", entries(scope, weight), self.proof, "Hi", signs)
        return weak(scope, gap, proof)

    def chebyshev(self, scope: Scope, other: Self) -> Known:
        u, v = self.term, other.term
        together = Mul((scope.notation.length_term, Reduce("sum", Mul((u, v)))))
        gap = difference(together, Mul((Reduce("sum", u), Reduce("sum", v))))
        signed = Mul((build.number(self.direction), build.number(other.direction), gap))
        return weak(scope, signed, call("chebyshev", self.proof, other.proof))

    def _bound(self, scope: Scope, gap: Term, lemma: str) -> Known:
        return weak(scope, _directed(gap, self.direction), call(lemma, self.proof, "Hi"))


def _directed(term: Term, direction: int) -> Term:
    return Mul((build.number(direction), term))


def _power_of(scope: Scope, given: Given, power: Fraction) -> _Monotone:
    """The power of the sequence whose neighbours the premise compares."""
    later, (small, big) = scope.with_next(), given.relation.sides
    direction, here, there = (1, small, big) if big.args else (-1, big, small)
    change = later.value(_directed(difference(there, here), direction))
    known = sure(later.restated(change, Kind.Weak, later.read(given)))
    if power == 1:
        return _Monotone.of(later, here, direction, [known])
    demand(power)
    bases, proof = (here, there), known.proof
    if power < 0:
        proof = call(
            "inverse_ordered", *(later.require(x, Kind.Strict).proof for x in bases), proof
        )
        bases = Inv(there), Inv(here)
    a, b = (later.require(x, Kind.Weak) for x in bases)
    size = sure(later.plainly(later.rational(abs(power)), Kind.Strict))
    proof = call("power_ordered", size.value.text, a.proof, b.proof, proof, size.proof)
    gap = later.minus(later.raised(b.value, abs(power)), later.raised(a.value, abs(power)))
    known = Known(later.times(later.number(direction), gap), Kind.Weak, proof)
    raised = Pow(here, build.number(power))
    return _Monotone.of(later, raised, direction if power > 0 else -direction, [known])
