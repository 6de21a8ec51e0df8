"""Other normal forms of the same text: multiplied out, without divisors, or with values put in."""

from abc import abstractmethod
from collections.abc import Callable, Iterator, Mapping
from dataclasses import replace
from fractions import Fraction
from functools import reduce
from math import floor

from prover import limits
from prover.kernel.algebra import ONE, Poly, term
from prover.kernel.atoms import Applied, Atom, Bracket, Declared, Reduced, is_applied
from prover.kernel.ratios import fixed
from prover.render.coq.atoms import Atoms, boolean, factor_text, factors, rational
from prover.render.coq.facts import Kind, Known, Value, sure
from prover.render.coq.refusals import demand
from prover.render.coq.script import call
from prover.render.coq.totals import Totals

# The kernel clears fractions within fractions to this depth.
_NESTED_DIVISORS = 5

# Another normal form of an atom's quantity, or None if the atom stays.
Change = Callable[[Atom], Value | None]


class Rewriting(Totals):
    def __init__(self, atoms: Atoms) -> None:
        super().__init__(atoms)
        self._opened: dict[Atom, Value] = {}

    @abstractmethod
    def learn_nonzero(self, known: Known) -> None:
        """Notes that no factor of the value is 0."""

    def forget(self) -> None:
        super().forget()
        self._opened.clear()

    def declared(self, function: str, operand: Value) -> Value:
        """A function of the statement's own, at the operand."""
        operand = self.expanded(operand)
        word = self.atoms.notation.names[function]
        return self.applied(word, Declared(function, operand.poly), [operand])

    def expanded(self, value: Value) -> Value:
        for _ in range(limits.NESTING):
            before, value = value.poly, self._rebuilt(value, self.opened)
            if value.poly == before:
                break
        return value

    def opened(self, atom: Atom) -> Value | None:
        """The atom's quantity with all inside it multiplied out, if it has a bracket."""
        if not atom.has_brackets or (isinstance(atom, Reduced) and atom.kind == "prod"):
            return None
        if atom not in self._opened:
            if isinstance(atom, Reduced):
                scope = self.everywhere
                body = scope.expanded(scope.written(atom.parts[0]))
                is_sum = atom.kind == "sum"
                value = scope.sum_by_terms(body) if is_sum else scope.total(atom.kind, body)
            else:
                value = self.expanded(self.inside(atom))
            self._opened[atom] = self.settled(replace(value, text=self.atoms.text(atom)))
        return self._opened[atom]

    def _rebuilt(self, value: Value, change: Change) -> Value:
        """The value with each of its outermost atoms changed, and multiplied out again."""
        atoms = dict.fromkeys(atom.of or atom for atom in value.poly.atoms())
        changes = {atom: other for atom in atoms if (other := change(atom))}
        if not changes:
            return value
        old, new = [], []
        for monomial, coefficient in value.poly.items():
            staying = [x for x in factors(monomial) if x.atom not in changes]
            moving = [x for x in factors(monomial) if x.atom in changes]
            kept = self.term_of(coefficient, staying)
            old.append(reduce(self.times, (self.atom_power(*x) for x in moving), kept))
            new.append(
                reduce(self.times, (self._factor(changes[x.atom], *x) for x in moving), kept)
            )
        if (whole := self.plus(new)).poly == value.poly:
            return value
        demand(len(whole.poly) <= limits.EXPANDED_TERMS, "it multiplies out to too many terms")
        return self.settled(self.via(value, self.plus(old), whole))

    def _factor(self, quantity: Value, atom: Atom, power: Fraction, signed: bool) -> Value:
        """The atom's factor, from another normal form of its quantity."""
        text, exponent = factor_text(quantity.text, power, signed), call("Q2R", rational(power))
        if power.denominator == 1 and 0 < power <= limits.EXPANDED_POWER:
            if signed == bool(power % 2):
                return self._multiplied_out(quantity, int(power))
            if not signed and (sign := self.sign(atom)) and sign.direction:
                lemma = "unsigned" if sign.direction > 0 else "unsigned_opposite"
                whole = self._multiplied_out(self.directed(quantity, sign.direction), int(power))
                return self.equal(text, call(lemma, exponent, sign.proof), whole)
        if power <= 0:
            self.learn_nonzero(Known(quantity, Kind.Apart, sure(self.nonzero(atom))))
        if not power:
            return self.atom_power(atom, power, signed)
        return self.raised(quantity, power, signed=signed)

    def _multiplied_out(self, base: Value, times: int) -> Value:
        """A whole power of the base, with the text of a factor."""
        base, result = self.settled(base), self.number(1)
        for done in range(1, times + 1):
            result = replace(self.times(base, result), text=f"({base.text} ^ {done})")
        text = factor_text(base.text, Fraction(times), bool(times % 2))
        return self.equal(text, call("eq_sym", whole_power(base, times)), result)

    def cleared(self, value: Value) -> Iterator[tuple[Value, Known]]:
        """Multiples of the value that divide by ever fewer brackets, each with its last factor."""
        for level in range(_NESTED_DIVISORS):
            # The outermost go first, as multiplying out inside them would hide their signs.
            divisor = self._bracket_divisor(value.poly)
            if level and divisor == ONE:
                return
            factor = sure(self.plainly(self.of(divisor), Kind.Strict))
            value = self.expanded(self.times(value, factor.value))
            yield value, factor

    def _bracket_divisor(self, poly: Poly) -> Poly:
        """The positive product of brackets that clears them from the terms' denominators."""
        powers = []
        for atom in (a for a in poly.atoms() if isinstance(a, Bracket)):
            times = -floor(min(Fraction(0), *(fixed(m[atom]) for m in poly if atom in m)))
            # Only an even power opens a bracket of unknown sign.
            powers.append((atom, Fraction(times + (0 if self.sign(atom) else times % 2))))
        return term(Fraction(1), powers)

    def substituted(self, value: Value, values: Mapping[Atom, Value]) -> Value:
        """With other normal forms for the quantities of some atoms, at any depth."""
        return self._rebuilt(self.expanded(value), lambda atom: self._changed(atom, values))

    def _changed(self, atom: Atom, values: Mapping[Atom, Value]) -> Value | None:
        """The atom's quantity with the values put in, or None if it has none of their atoms."""
        if atom in values:
            return values[atom]
        if is_applied(atom, "log"):
            parts = [self.quantity(operand) for operand in atom.body]
        else:
            parts = list(map(self.written, atom.parts))
        new = [self.substituted(part, values) for part in parts]
        if [x.poly for x in new] == [self.expanded(part).poly for part in parts]:
            return None
        if isinstance(atom, Reduced):
            value = self.total(atom.kind, new[0])
        elif is_applied(atom, "log"):
            nonzero = sure(self.plainly(parts[0], Kind.Apart))
            value = self.log(replace(nonzero, value=new[0]))
        elif is_applied(atom, "exp"):
            value = self.exp(new[0])
        elif isinstance(atom, Applied):
            value = self.function(atom.function, *new)
        else:
            value = self.declared(atom.function, new[0]) if isinstance(atom, Declared) else new[0]
        return replace(value, text=self.atoms.text(atom))


def whole_power(base: Value, times: int) -> str:
    """A proof that Coq's ^ is the factor with this power."""
    arguments = base.text, times - 1, times, boolean(bool(times % 2)), "eq_refl eq_refl"
    return call("pow_factor", *arguments)
