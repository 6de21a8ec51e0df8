"""That an irrational constant is positive, by rational bounds that Coq checks.

Balls only suggest each bound. It is confirmed exactly, in Coq's own way, before it is written.
"""

from contextlib import suppress
from dataclasses import dataclass
from fractions import Fraction
from math import floor

from flint import arb

from prover.kernel.algebra import UNIT, Poly
from prover.kernel.atoms import Atom, Bracket, Prime, is_applied
from prover.kernel.balls import ball, eventual_sign, precision
from prover.render.coq.atoms import rational
from prover.render.coq.facts import Kind, Known, Value, sure
from prover.render.coq.functions import Functions
from prover.render.coq.refusals import Uncovered, demand
from prover.render.coq.script import call

_TOO_CLOSE = "the proof compares irrational constants that are too close or too large"
# Coq's time grows with the cube of the precision.
_PRECISIONS = (12, 32, 64, 128, 192)
# Beyond exp(500), the numbers that Coq squares grow too long.
_LARGEST_EXPONENT = 500
# Further squarings, which make up for the size of the exponent.
_SPARE_SQUARINGS = 24


def positive_constant(forms: Functions, value: Value) -> Known | None:
    """That the constant value is positive, or None if it is not."""
    if known := forms.plainly(value, Kind.Strict):
        return known
    if eventual_sign(value.poly) != 1:
        return None
    if len(value.poly) != 2 or any(is_applied(atom, "log") for atom in value.poly.atoms()):
        return _by_bounds(forms, value)
    # Logarithms compare two terms of any size.
    big, small = sorted(value.poly.terms(), key=lambda part: part.single()[1] < 0)
    low, high = (sure(forms.plainly(forms.of(x), Kind.Strict)) for x in (-small, big))
    logs = forms.minus(forms.log(high), forms.log(low))
    known = forms.plainly(logs, Kind.Strict) or _by_bounds(forms, logs)
    proof = call("by_logs", low.proof, high.proof, known.proof)
    return forms.moved(value, Known(forms.minus(high.value, low.value), Kind.Strict, proof))


def _by_bounds(forms: Functions, value: Value) -> Known:
    for bits in _PRECISIONS:
        with suppress(Uncovered):
            if (bounds := _Bounder(forms, bits).of(value)).low > 0:
                proof = call("within_strict", bounds.proof, "_")
                return Known(value, Kind.Strict, forms.fact(f"holds Strict {value.text}", proof))
    raise Uncovered(_TOO_CLOSE)


@dataclass(frozen=True)
class _Bounds:
    """``proof`` shows that a number lies between the two."""

    low: Fraction
    high: Fraction
    proof: str

    def scaled(self, factor: Fraction) -> "_Bounds":
        low, high = sorted([factor * self.low, factor * self.high])
        return _Bounds(low, high, call("within_scale", rational(factor), self.proof))

    def plus(self, other: "_Bounds") -> "_Bounds":
        proof = call("within_plus", self.proof, other.proof)
        return _Bounds(self.low + other.low, self.high + other.high, proof)

    def moved(self, equation: str) -> "_Bounds":
        return _Bounds(self.low, self.high, call("within_equal", equation, self.proof))


class _Bounder:
    """Encloses constant values, with a margin of 2^-bits at each logarithm and exponential."""

    def __init__(self, forms: Functions, bits: int) -> None:
        self.forms, self.bits, self.squarings = forms, bits, bits + _SPARE_SQUARINGS

    def of(self, value: Value) -> _Bounds:
        forms, bounds, terms = self.forms, _ZERO, self.forms.number(0)
        for monomial, coefficient in value.poly.items():
            part = forms.rational(coefficient)
            own = _exactly(coefficient)
            if monomial != UNIT:
                unit = forms.of(Poly({monomial: Fraction(1)}))
                part, own = forms.times(part, unit), self._unit(unit).scaled(coefficient)
            bounds, terms = bounds.plus(own), forms.plus([terms, part])
        return bounds.moved(forms.same(value, terms))

    def _unit(self, unit: Value) -> _Bounds:
        """Bounds on a product of powers, as the exponential of the sum of their logarithms."""
        logs = _ZERO
        for atom, power, _ in reversed(self.forms.atoms.in_order(unit.poly.single()[0])):
            logs = self._log(atom).scaled(power).plus(logs)
        positive = sure(self.forms.plainly(unit, Kind.Strict))
        return self._exp(logs).moved(call("as_exp", unit.proof, positive.proof))

    def _quantity(self, atom: Atom) -> _Bounds:
        if isinstance(atom, Prime):
            return self.of(self.forms.quantity(atom))
        if is_applied(atom, "log"):
            return self._log(next(iter(atom.body)))
        inner = self.of(self.forms.written(atom.parts[0]))
        return inner if isinstance(atom, Bracket) else self._exp(inner)

    def _log(self, atom: Atom) -> _Bounds:
        """Bounds on the logarithm of the atom's magnitude."""
        bounds = self._quantity(atom)
        if is_negative := bounds.high < 0:
            bounds = bounds.scaled(Fraction(-1))
        demand(bounds.low > 0)
        margin = Fraction(1, 2**self.bits)
        with precision(2 * self.squarings):
            low, high = (self._rounded(ball(x).log()) for x in (bounds.low, bounds.high))
        low, high = low - margin, high + margin
        demand(self._is_below(1 / bounds.low, -low) and self._is_below(bounds.high, high))
        logs = self._cited("within_ln", low, high, bounds)
        return logs.moved(call("ln_turned", self.forms.atoms.text(atom))) if is_negative else logs

    def _exp(self, bounds: _Bounds) -> _Bounds:
        demand(max(-bounds.low, bounds.high) <= _LARGEST_EXPONENT)
        margin = Fraction(1, 2**self.bits)
        with precision(2 * self.squarings):
            low, high = (self._rounded(ball(x).exp()) for x in (bounds.low, bounds.high))
        low, high = low * (1 - margin), high * (1 + margin)
        demand(high > 0)
        demand(self._is_below(low, bounds.low) and self._is_below(1 / high, -bounds.high))
        return self._cited("within_exp", low, high, bounds)

    def _cited(self, lemma: str, low: Fraction, high: Fraction, given: _Bounds) -> _Bounds:
        arguments = self.squarings, rational(low), rational(high), given.proof, "_"
        return _Bounds(low, high, call(lemma, *arguments))

    def _rounded(self, value: arb) -> Fraction:
        scale = 2**self.squarings
        return Fraction(int((value.mid() * scale).floor().mid().unique_fmpz() or 0), scale)

    def _is_below(self, value: Fraction, exponent: Fraction) -> bool:
        """Whether value <= exp(exponent) shows by ``below_exp`` of library/constants.v."""
        places = 2 * self.squarings
        reached = floor(2**places + 2**self.squarings * exponent)
        if abs(exponent) > _LARGEST_EXPONENT or reached < 0:
            return False
        for _ in range(self.squarings):
            reached = reached * reached >> places
        return bool(2**places * value <= reached)


def _exactly(value: Fraction) -> _Bounds:
    return _Bounds(value, value, call("within_rational", rational(value)))


_ZERO = _Bounds(Fraction(0), Fraction(0), "within_zero")
