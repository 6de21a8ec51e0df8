"""Normal forms written out as expressions again, in the user's letters."""

from fractions import Fraction
from math import floor

from prover.kernel.algebra import LENGTH, Atom, Poly, constant, power_product
from prover.kernel.context import Context
from prover.kernel.meaning import Meaning
from prover.kernel.ratios import is_fixed
from prover.kernel.syntax import Expr
from prover.language import build
from prover.language.parameters import spell_number

# A number past this size is written as a product of powers, where it has that form.
_LONG_NUMBER = 10**7


class Speller:
    def __init__(self, meaning: Meaning) -> None:
        self._meaning = meaning
        self._quantities: dict[Atom, Expr] = {}
        self._rank: dict[str | int, int] = {}
        if isinstance(meaning, Context):
            statement = meaning.statement
            names = [*statement.scalars, statement.index, *statement.sequences]
            self._rank = {name: k for k, name in enumerate(names)}

    def __call__(self, poly: Poly) -> Expr:
        terms = sorted(poly.terms(), key=lambda part: part.single()[1] < 0)
        return build.add(map(self._term, terms))

    def _term(self, part: Poly) -> Expr:
        monomial, coefficient = part.single()
        if not is_fixed(coefficient):
            return spell_number(coefficient)
        above: list[Expr] = []
        below: list[Expr] = []
        atoms = sorted(dict.fromkeys(atom.of or atom for atom in monomial), key=self._position)
        for atom in atoms:
            power = monomial.get(atom, Fraction(0))
            if atom.signed and atom.sign in monomial:
                above += self._signed_power(atom, power)
            elif power < 0 and _divides(atom, power):
                below.append(self._power(atom, -power))
            else:
                above.append(self._power(atom, power))
        size = abs(coefficient)
        if size.numerator == 1 and not above and below:
            below, size = [build.number(size.denominator)] * (size != 1) + below, Fraction(1)
        if size != 1 or not above:
            above = _number(size) + above
        product = build.mul(above + ([build.inv(build.mul(below))] if below else []))
        return product if coefficient > 0 else build.neg(product)

    def _position(self, atom: Atom) -> tuple[int, int]:
        if atom.kind == "name":
            return 1, self._rank.get(atom.label, 0)
        return (0 if atom.constant else 2 if atom == LENGTH else 4 if atom.varies else 3), 0

    def _power(self, atom: Atom, power: Fraction) -> Expr:
        """A power of the atom's magnitude."""
        base, sign = self.quantity(atom), self._meaning.known_sign(atom)
        if sign == -1 and atom.kind == "group":
            base = self(-atom.parts[0])
        elif sign != 1 and not (is_fixed(power) and power % 2 == 0):
            base = build.call("abs", base)
        return base if power == 1 else build.call("pow", base, spell_number(power))

    def _signed_power(self, atom: Atom, power: Fraction) -> list[Expr]:
        if not is_fixed(power):
            return [self.quantity(atom), self._power(atom, power - 1)]
        if power.numerator % 2 and power.denominator % 2:
            return [build.power(self.quantity(atom), power)]
        # An odd root carries the sign, and must not leave a negative power of what may be 0.
        root = Fraction(1, 2 * floor(1 / power) + 1) if 0 < power < 1 else Fraction(1)
        return [build.power(self.quantity(atom), root), self._power(atom, power - root)]

    def quantity(self, atom: Atom) -> Expr:
        """What the atom is the magnitude of."""
        if atom not in self._quantities:
            self._quantities[atom] = self._spell_quantity(atom)
        return self._quantities[atom]

    def _spell_quantity(self, atom: Atom) -> Expr:
        if atom == LENGTH and isinstance(self._meaning, Context):
            return build.name(self._meaning.statement.length)
        if not atom.parts:
            label = atom.label
            return build.number(label) if isinstance(label, int) else build.name(label)
        parts = [self(part) for part in atom.parts]
        return parts[0] if atom.kind == "group" else build.call(atom.kind, *parts)


def _divides(atom: Atom, power: Fraction) -> bool:
    """x/y and 1/n read better as quotients; y^(-2/3) and 2^-40 as powers."""
    if atom.kind == "name" and atom.varies:
        return is_fixed(power) and power.denominator == 1
    return atom.kind != "number"


def _number(size: Fraction) -> list[Expr]:
    if max(size.numerator, size.denominator) > _LONG_NUMBER:
        for base in (10, 2):
            for whole, direction in ((size, 1), (1 / size, -1)):
                exponent = 0
                while whole.numerator % base == 0:
                    whole, exponent = whole / base, exponent + 1
                if exponent > 1 and max(whole.numerator, whole.denominator) < 1000:
                    rest = [build.number(whole**direction)] if whole != 1 else []
                    return [*rest, build.power(build.number(base), direction * exponent)]
    return [build.number(size)]


def power_of(base: int, exponent: Fraction) -> Poly:
    return power_product([(constant(base), exponent)])
