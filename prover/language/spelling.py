"""Normal forms written out as terms again, in the user's letters."""

from collections import defaultdict
from fractions import Fraction
from math import floor
from typing import assert_never

from prover.kernel.algebra import LENGTH, ONE, Poly, constant, power_product, quotient, total
from prover.kernel.atoms import (
    Applied,
    Atom,
    Bracket,
    Declared,
    Opaque,
    Position,
    Prime,
    Raised,
    Reduced,
    Sign,
    Symbol,
    is_applied,
)
from prover.kernel.context import Context
from prover.kernel.meaning import Meaning, sign_part
from prover.kernel.ratios import Exponent
from prover.kernel.terms import Apply, Call, Entry, Index, Inv, Neg, Pow, Reduce, Term, Var
from prover.language import build
from prover.language.parameters import spell_number

# A number past this size is written as a product of powers, where it has that form.
_LONG_NUMBER = 10**7
# In that form, the rest has a numerator and a denominator below this.
_SHORT_NUMBER = 1000
_ZERO = Fraction(0)


class Speller:
    """Call it on a normal form of ``meaning`` for a term that has this form."""

    def __init__(self, meaning: Meaning) -> None:
        self._meaning = meaning
        self._quantities: dict[Atom, Term] = {}
        self._rank: dict[str, int] = {}
        if isinstance(meaning, Context):
            names = [*meaning.statement.scalars, "", *meaning.statement.sequences]
            self._rank = {name: k for k, name in enumerate(names)}

    def __call__(self, poly: Poly) -> Term:
        if len(poly) == 1:
            return self._term(poly, is_alone=True)
        terms = (self._term(part, is_alone=False) for part in poly.terms())
        return build.add(sorted(terms, key=lambda x: isinstance(x, Neg)))

    def _term(self, part: Poly, is_alone: bool) -> Term:
        """One monomial with its coefficient, as a product or a quotient.

        If it ``is_alone``, a minus sign may go into a bracket.
        """
        monomial, coefficient = part.single()
        above: list[Term] = []
        below: list[Term] = []
        exponents: list[Poly] = []
        atoms = dict.fromkeys(atom.of or atom for atom in monomial) if monomial.signed else monomial
        for atom in sorted(atoms, key=self._position):
            power = monomial.get(atom, _ZERO)
            numerator, denominator = power.as_integer_ratio()
            is_odd = denominator == 1 and numerator % 2 == 1
            if is_applied(atom, "exp") and isinstance(power, Fraction):
                if not (product := self._as_product(atom)):
                    exponents.append(atom.parts[0].scaled(power))
                    continue
                base, power = product[0], power * product[1]
            elif atom.signed and atom.sign in monomial:
                if not is_odd:
                    above += self._signed_power(atom, power)
                    continue
                base = self.quantity(atom)
                if is_alone and coefficient < 0 and isinstance(atom, Bracket):
                    base, coefficient = self(-atom.parts[0]), -coefficient
            elif is_odd and not isinstance(atom, Bracket) and self._meaning.known_sign(atom) == -1:
                base, coefficient = self.quantity(atom), -coefficient
            else:
                base = self._size(atom, power)
            is_negative = power.numerator < 0 if isinstance(power, Fraction) else power < 0
            if is_negative and _divides(atom, power):
                below.append(_raised(base, -power))
            else:
                above.append(_raised(base, power))
        above += self._exponentials(total(exponents))
        is_positive = coefficient.numerator > 0
        size = coefficient if is_positive else -coefficient
        if below and size.denominator != 1:
            below, size = _number(Fraction(size.denominator)) + below, Fraction(size.numerator)
        if size != 1 or not above:
            above = _number(size) + above
        whole = build.mul([*above, Inv(build.mul(below))] if below else above)
        return whole if is_positive else Neg(whole)

    def _exponentials(self, exponent: Poly) -> list[Term]:
        """exp of it, with each r*log(u) in it as the factor u^r."""
        powers: dict[Atom, Poly] = defaultdict(Poly)
        # Within a region, a power with a parameter would be read as another atom.
        has_powers = isinstance(self._meaning, Context) and not self._meaning.region
        for part in exponent.terms() if has_powers else ():
            logs = [a for a in part.atoms() if is_applied(a, "log") and part.single()[0][a] == 1]
            if len(logs) == 1 and all(map(self._meaning.nonzero, logs[0].body)):
                log = self._meaning.signed(logs[0])
                if (times := part * quotient(ONE, log) * sign_part(log)).atoms():
                    powers[logs[0]] += times
                    exponent -= part
        factors: list[Term] = [
            Pow(self(log.parts[0]), self(times)) for log, times in powers.items()
        ]
        return factors + ([build.apply("exp", self(exponent))] if exponent else [])

    def _position(self, atom: Atom) -> tuple[int, int]:
        """The key that sorts factors: numbers, names, the length, totals, brackets, logarithms."""
        if isinstance(atom, Symbol | Position):
            return 1, self._rank.get(atom.name if isinstance(atom, Symbol) else "", 0)
        if is_applied(atom, "log"):
            return 5, 0
        return (0 if atom.constant else 2 if atom == LENGTH else 4 if atom.varies else 3), 0

    def _as_product(self, exp: Atom) -> tuple[Term, Fraction] | None:
        """prod(x) and its power, if the atom is exp(sum(log(x))) or the reciprocal of that."""
        match self(exp.parts[0]):
            case Reduce("sum", Apply("log", (x,))):
                return Reduce("prod", x), Fraction(1)
            case Reduce("sum", Neg(Apply("log", (x,)))):
                return Reduce("prod", x), Fraction(-1)
        return None

    def _size(self, atom: Atom, power: Exponent) -> Term:
        """A term whose power is that of the atom's magnitude."""
        base, sign = self.quantity(atom), self._meaning.known_sign(atom)
        if sign == -1 and isinstance(atom, Bracket):
            return self(-atom.parts[0])
        if sign == 1 or (isinstance(power, Fraction) and power % 2 == 0):
            return base
        return build.apply("abs", base)

    def _signed_power(self, atom: Atom, power: Exponent) -> list[Term]:
        """Factors that make a power of the atom's magnitude, times its sign."""
        root = Fraction(1)
        if isinstance(power, Fraction):
            if power.numerator % 2 and power.denominator % 2:
                return [build.power(self.quantity(atom), power)]
            # An odd root carries the sign, and must not leave a negative power of what may be 0.
            root = Fraction(1, 2 * floor(1 / power) + 1) if 0 < power < 1 else root
        rest = power - root
        return [build.power(self.quantity(atom), root), _raised(self._size(atom, rest), rest)]

    def quantity(self, atom: Atom) -> Term:
        """What the atom is the magnitude of."""
        if atom not in self._quantities:
            self._quantities[atom] = self._spell_quantity(atom)
        return self._quantities[atom]

    def _spell_quantity(self, atom: Atom) -> Term:
        match atom:
            case Prime():
                return build.number(atom.number)
            case Symbol():
                return Entry(atom.name) if atom.varies else Var(atom.name)
            case Position():
                return Index()
            case Bracket():
                return self(atom.parts[0])
            case Reduced():
                if atom == LENGTH and isinstance(self._meaning, Context):
                    return Var(self._meaning.statement.length)
                return Reduce(atom.kind, self(atom.parts[0]))
            case Applied():
                return Apply(atom.function, tuple(map(self, atom.parts)))
            case Declared():
                return Call(atom.function, self(atom.parts[0]))
            case Raised() if atom.base.unsigned and self._meaning.group(atom.exponent).unsigned:
                return Pow(self(atom.base), self(atom.exponent))
            case Opaque():
                return atom.term
            case Sign():
                raise ValueError("a sign is written with its magnitude")
        assert_never(atom)


def _raised(base: Term, power: Exponent) -> Term:
    return base if power == 1 else Pow(base, spell_number(power))


def _divides(atom: Atom, power: Exponent) -> bool:
    """Whether a negative power is written as a divisor: x/y and 1/n, but y^(-2/3) and 2^-40."""
    if isinstance(atom, Symbol | Position) and atom.varies:
        return isinstance(power, Fraction) and power.denominator == 1
    return not isinstance(atom, Prime)


def _number(size: Fraction) -> list[Term]:
    """The factors of a positive number: itself, or a short one and a power of 10 or of 2."""
    if max(size.numerator, size.denominator) > _LONG_NUMBER:
        for base in (10, 2):
            for whole, direction in ((size, 1), (1 / size, -1)):
                numerator, exponent = whole.numerator, 0
                while numerator % base == 0:
                    numerator, exponent = numerator // base, exponent + 1
                whole /= base**exponent
                if exponent > 1 and max(whole.numerator, whole.denominator) < _SHORT_NUMBER:
                    rest = [build.number(whole**direction)] if whole != 1 else []
                    return [*rest, build.power(build.number(base), direction * exponent)]
    return [build.number(size)]


def power_of(base: int, exponent: Fraction) -> Poly:
    """The normal form of a rational power of a whole number."""
    return power_product([(constant(base), exponent)])
