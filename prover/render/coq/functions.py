"""Brackets, powers and functions of normal forms, as the kernel works them out."""

from abc import abstractmethod
from collections.abc import Sequence
from dataclasses import replace
from fractions import Fraction
from functools import reduce

from prover.kernel.algebra import ONE, ZERO, Poly, alone, power_product, prime_powers, term
from prover.kernel.atoms import Applied, Atom, Bracket, is_applied
from prover.kernel.context import Context
from prover.kernel.meaning import sign_part
from prover.kernel.statement import Statement
from prover.render.coq.atoms import Factor, boolean, factor_text, factors, rational
from prover.render.coq.facts import Kind, Known, Value, sure
from prover.render.coq.forms import Forms
from prover.render.coq.notation import FUNCTIONS, MARKS
from prover.render.coq.refusals import demand
from prover.render.coq.script import call

_UNITY = Fraction(1)
# The sign of b - a at which [a op b] is 1, and that of a - b at which it is 0.
DECIDING = {
    "<=": (Kind.Weak, Kind.Strict),
    "<": (Kind.Strict, Kind.Weak),
    "==": (Kind.Null, Kind.Apart),
    "!=": (Kind.Apart, Kind.Null),
}


def marks(op: str, first: str, second: str) -> str:
    """A proof that those signs decide the indicator of the two texts."""
    return call(f"{MARKS[op]}_marks", first, second)


class _Shapes(Context):
    """Tells how the kernel factors a normal form. It knows no signs, which need proofs here."""

    def known_sign(self, atom: Atom) -> None:
        return None


SHAPES = _Shapes(Statement((), (), {}, {}), ())


class Functions(Forms):
    @abstractmethod
    def expanded(self, value: Value) -> Value:
        """With whole powers of brackets multiplied out, also inside aggregates."""

    def inside(self, bracket: Atom) -> Value:
        """The bracket's quantity, as its terms."""
        return replace(self.written(bracket.parts[0]), text=self.atoms.text(bracket))

    def grouped(self, value: Value) -> Value:
        """As one term, or 0: its common factors, times the rest in brackets."""
        if len(value.poly) <= 1:
            return value
        monomial, coefficient = SHAPES.group(value.poly).single()
        # The new bracket is the only one whose sign is among the factors.
        bracket = sure(next((atom.of for atom in monomial if isinstance(atom.of, Bracket)), None))
        others = [(atom, power) for atom, power in monomial.items() if not atom.of]
        common = self.of(term(coefficient, [*others, (bracket, Fraction(-1))]))
        forms = self.inside(bracket), self.quantity(bracket)
        return self.via(value, *(x if common.poly == ONE else self.times(common, x) for x in forms))

    def product(self, values: Sequence[Value]) -> Value:
        """A rational factor is distributed over a sum; any other leaves it in brackets."""
        if sum(value.poly.rational is None for value in values) > 1:
            values = list(map(self.grouped, values))
        return reduce(self.times, values)

    def signed(self, value: Value, kind: Kind) -> Known | None:
        """That it has this kind of sign, if that is plain once it is one term."""
        return self.plainly(value, kind) or self.plainly(self.grouped(value), kind)

    def best(self, value: Value) -> Known | None:
        """That it is plainly positive, or else that it is plainly not negative."""
        return self.plainly(value, Kind.Strict) or self.plainly(value, Kind.Weak)

    def _as_unit(self, single: Value) -> tuple[str, list[Factor], str]:
        """One term as 1 or -1 times factors, among which are the primes of its coefficient.

        Returns Coq's boolean for the -1, the factors, and a proof of that form.
        """
        single = self.settled(single)
        monomial, coefficient = single.poly.single()
        negative, own = boolean(coefficient < 0), self.atoms.in_order(monomial)
        if abs(coefficient) == 1:
            return negative, own, single.proof
        numbers = [(atom, Fraction(power)) for atom, power in prime_powers(coefficient)]
        turn = coefficient / abs(coefficient)
        is_small = term(turn, [*monomial.items(), *numbers]) == single.poly
        demand(is_small, "it has a number that is too large to factor")
        own += [Factor(atom, power, False) for atom, power in numbers]
        unit = call("unit_term", negative, self.atoms.monomial_data(own))
        claim = f"is {self.atoms.table} {single.text} {unit}"
        return negative, own, self.fact(claim, call("settle", single.proof, self.apart(()), "_"))

    def raised(self, base: Value, power: Fraction, *, signed: bool = False) -> Value:
        """A power, other than 0, of its magnitude; if ``signed``, with its sign."""
        base, text = self.grouped(base), factor_text(base.text, power, signed)
        if not base.poly:
            arguments = call("Q2R", rational(power)), boolean(signed), self.settled(base).proof
            return Value(text, ZERO, call("is_factor_zero", *arguments))
        negative, own, proof = self._as_unit(base)
        poly = power_product([(base.poly, power)]) * (sign_part(base.poly) if signed else ONE)
        gone = frozenset(atom for atom, exponent, _ in own if not (exponent or signed))
        proof = call("is_factor", rational(power), boolean(signed), negative, proof)
        value = Value(text, poly, proof, gone)
        return self.settled(value) if any(atom.constant for atom, _, _ in own) else value

    def size(self, value: Value) -> Value:
        equation = call("size_factor", value.text)
        return self.equal(call("Rabs", value.text), equation, self.raised(value, _UNITY))

    def log(self, nonzero: Known) -> Value:
        """The logarithm of the magnitude of a value that is not 0, factor by factor."""
        single = self.grouped(nonzero.value)
        demand(single.poly)
        negative, own, proof = self._as_unit(single)
        logs = self.number(0)
        for atom, power, _ in reversed(own):
            weight = self.rational(power)
            if not power:
                weight = replace(weight, cancelled=frozenset())
            logs = self.plus([self.times(weight, self._log_of_atom(atom)), logs])
        equation = call("ln_factors", negative, proof, nonzero.weakened(Kind.Apart).proof)
        return self.settled(self.equal(f"(ln (Rabs {single.text}))", equation, logs))

    def _log_of_atom(self, atom: Atom) -> Value:
        if not is_applied(atom, "exp"):
            return self.quantity(Applied("log", (alone(atom),), signed=True))
        power = self.written(atom.parts[0])
        text = f"(ln (Rabs {self.atoms.text(atom)}))"
        return self.equal(text, call("ln_size_exp", power.text), power)

    def exp(self, value: Value) -> Value:
        """The exponential, with one factor for each term of the value."""
        value = self.expanded(value)
        exponent, result = self.number(0), self.equal("(exp 0)", "exp_0", self.number(1))
        for part in value.poly.terms():
            coefficient, unit, base = self._exp_of_term(part)
            own = self.times(self.rational(coefficient), unit)
            law = call("exp_times", call("Q2R", rational(coefficient)), unit.text)
            factor = self.equal(call("exp", own.text), law, self.raised(base, coefficient))
            law, exponent = call("exp_plus", exponent.text, own.text), self.plus([exponent, own])
            result = self.equal(call("exp", exponent.text), law, self.times(result, factor))
        equation = call("f_equal exp", self.same(value, exponent))
        return self.settled(self.equal(call("exp", value.text), equation, result))

    def _exp_of_term(self, part: Poly) -> tuple[Fraction, Value, Value]:
        """The term as a number times a unit, and the exponential of the unit."""
        monomial, coefficient = part.single()
        for log in (atom for atom in monomial if is_applied(atom, "log")):
            unit, (operand,) = self.quantity(log), log.body
            if set(unit.poly) == {monomial}:
                if nonzero := self.plainly(self.quantity(operand), Kind.Apart):
                    law, size = call("exp_ln_size", nonzero.proof), self.size(nonzero.value)
                    base = self.equal(call("exp", unit.text), law, size)
                    return coefficient / unit.poly[monomial], unit, base
        unit = self.written(Poly({monomial: _UNITY}))
        return coefficient, unit, self.quantity(Applied("exp", (unit.poly,), signed=False))

    def applied(self, word: str, atom: Atom, operands: Sequence[Value]) -> Value:
        """A function that has no laws here, at operands whose normal forms are the atom's parts."""
        equations = (self.same(x, self.written(x.poly)) for x in operands)
        equation = call("f_equal2" if len(operands) == 2 else "f_equal", word, *equations)
        return self.equal(call(word, *(x.text for x in operands)), equation, self.quantity(atom))

    def function(self, name: str, first: Value, second: Value) -> Value:
        """An indicator, or the greater or the less of two. A known sign may decide it."""
        word, up, down = FUNCTIONS[name], self.minus(second, first), self.minus(first, second)
        # Each has a gap, its deciding sign, the lemma for that, and the function's value then.
        outcomes: list[tuple[Value, Kind, str, Value]] = []
        if name in DECIDING:
            (yes, no), mark = DECIDING[name], marks(name, first.text, second.text)
            outcomes.append((up, yes, f"marks_yes {mark}", self.number(1)))
            outcomes.append((down, no, f"marks_no {mark}", self.number(0)))
        elif self.in_subproof:
            left, right = (down, up) if name == "greatest" else (up, down)
            outcomes.append((left, Kind.Weak, f"{name}_is_left", first))
            outcomes.append((right, Kind.Weak, f"{name}_is_right", second))
        for gap, kind, lemma, value in outcomes:
            if known := self.signed(gap, kind):
                text = call(word, first.text, second.text)
                return self.equal(text, call(lemma, known.proof), value)
        return self.applied(
            word, Applied(name, (first.poly, second.poly), signed=True), [first, second]
        )

    def term_of(self, coefficient: Fraction, own: Sequence[Factor]) -> Value:
        powers = [(a, e) for a, e, _ in own] + [(a.sign, _UNITY) for a, _, signed in own if signed]
        return self.of(term(coefficient, powers))

    def split(self, single: Poly, atom: Atom) -> tuple[Value, Value]:
        """The atom's factor in one term, and the rest of the term."""
        monomial, coefficient = single.single()
        (own,) = (factor for factor in factors(monomial) if factor.atom == atom)
        others = [factor for factor in factors(monomial) if factor != own]
        return self.atom_power(*own), self.term_of(coefficient, others)
