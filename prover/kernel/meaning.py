"""What the operators mean, as arithmetic on normal forms.

Proofs (Context) and exact values (Numbers) share this reading. They differ in what a name and an
aggregate stand for, and in how a sign becomes known.
"""

from abc import abstractmethod
from fractions import Fraction
from math import gcd, lcm
from typing import Literal

from prover import limits
from prover.errors import CertificateError, InputError, TooLargeError
from prover.kernel import sizes
from prover.kernel.algebra import (
    ONE,
    UNIT,
    UNITY,
    ZERO,
    Monomial,
    Poly,
    alone,
    constant,
    magnitude,
    power_product,
    prime_powers,
    term,
    total,
)
from prover.kernel.atoms import Applied, Atom, Bracket, all_parts, is_applied
from prover.kernel.balls import exact_value
from prover.kernel.fold import Fold
from prover.kernel.functions import FUNCTIONS
from prover.kernel.ratios import Exponent, Ratio, fixed, is_fixed
from prover.kernel.terms import Add, Apply, Inv, Neg, Number, Pow, Term

# "nonzero at times" is for a power whose sign depends on the parameters.
Condition = Literal["nonzero", "nonzero at times", "nonnegative", "positive"]

PI = alone(Applied("pi", (), signed=False))
_TOO_MANY_PRODUCTS = f"multiplying out a term takes over {limits.EXPANSION_PRODUCTS:,} products"


class Meaning(Fold[Poly]):
    def __init__(self) -> None:
        # How many more products the term being multiplied out may take, and those that ran out.
        self._products_left: int | None = None
        self._too_large: set[Monomial] = set()

    @abstractmethod
    def known_sign(self, atom: Atom) -> int | None:
        """1 if the atom's quantity is never negative, -1 if never positive, 0 if it is 0."""

    @abstractmethod
    def nonzero(self, atom: Atom) -> bool: ...

    @abstractmethod
    def require(self, base: Poly, condition: Condition, at: Term) -> None:
        """``at`` is defined only where ``base``, a single term, meets the condition."""

    @abstractmethod
    def rational(self, exponent: Term) -> Exponent | None:
        """The value of an exponent, if that is rational."""

    @abstractmethod
    def real_power(self, power: Pow) -> Poly:
        """A power whose exponent is not rational."""

    @abstractmethod
    def weight(self, exponent: Exponent) -> Poly:
        """An exponent as a factor."""

    def exponent(self, written: Term) -> Exponent:
        if (value := self.rational(written)) is None:
            raise InputError("expected a rational exponent of moderate size", written.place)
        return value

    # Arithmetic

    def number(self, term: Number) -> Poly:
        return constant(term.value)

    def add(self, term: Add) -> Poly:
        return total(map(self.value, term.terms))

    def negate(self, term: Neg) -> Poly:
        return -self.value(term.operand)

    def invert(self, term: Inv) -> Poly:
        return self.raised(self.value(term.operand), Fraction(-1), term)

    def power(self, term: Pow) -> Poly:
        if (exponent := self.rational(term.exponent)) is None:
            return self.real_power(term)
        raised = self.raised(self.value(term.base), exponent, term)
        for power in (e for monomial in raised for e in monomial.values()):
            sizes.check_number(power, term.place)
        return raised

    def product(self, factors: list[Poly]) -> Poly:
        """A rational factor is distributed over a sum; any other leaves it in brackets."""
        coefficient, others = UNITY, []
        for factor in factors:
            if factor is ONE:
                continue
            if (rational := factor.rational) is None:
                others.append(factor)
            else:
                coefficient *= rational
        if len(others) <= 1 or not coefficient:
            return (others[0] if others else ONE).scaled(coefficient)
        powers: list[tuple[Atom, Exponent]] = []
        for factor in map(self.group, others):
            if not factor:
                return ZERO
            monomial, scale = factor.single()
            coefficient = coefficient if scale == 1 else coefficient * scale
            powers += monomial.items()
        return term(coefficient, powers)

    def raised(self, base: Poly, exponent: Exponent, at: Term) -> Poly:
        """x^0 is 1, an odd root keeps the sign, and an even root needs x >= 0."""
        if not exponent:
            return ONE
        base = self.group(base)
        if base == ONE:
            return ONE
        if isinstance(exponent, Ratio):
            return self._varying_power(base, exponent, at)
        if exponent.numerator < 0:
            self.require(base, "nonzero", at)
        if exponent.denominator % 2 == 0:
            self.require(base, "nonnegative", at)
        if not base:
            return ZERO
        size = power_product([(base, exponent)])
        if exponent.denominator % 2 and exponent.numerator % 2 and not base.unsigned:
            return size * sign_part(base)
        return size

    def _varying_power(self, base: Poly, exponent: Ratio, at: Term) -> Poly:
        if not base.unsigned or not (base or exponent > 0):
            raise CertificateError("a power with a parameter needs a base that can't be negative")
        if not exponent >= 0:
            self.require(base, "nonzero" if exponent < 0 else "nonzero at times", at)
        return power_product([(base, exponent)]) if base else ZERO

    # Functions

    def apply(self, term: Apply) -> Poly:
        return self.applied(term.function, [self.value(x) for x in term.operands], term)

    def applied(self, name: str, values: list[Poly], at: Term) -> Poly:
        if FUNCTIONS[name].domain == "positive":
            for value in values:
                self.require(self.group(value), "positive", at)
        if name == "abs":
            return magnitude(self.group(values[0]))
        if name == "exp":
            return self.exp(values[0])
        if name in ("log", "log_base"):
            above, *below = map(self.log, values)
        elif name in ("sinh", "cosh", "tanh"):
            up, down = (self.exp(values[0].scaled(Fraction(turn))) for turn in (1, -1))
            above = (up + down if name == "cosh" else up - down).scaled(Fraction(1, 2))
            below = [(up + down).scaled(Fraction(1, 2))] if name == "tanh" else []
        elif name == "tan":
            above, *below = self.function("sin", values), self.function("cos", values)
        else:
            return self.function(name, values)
        return self.product([above, *(self.raised(x, Fraction(-1), at) for x in below)])

    def function(self, name: str, values: list[Poly]) -> Poly:
        """A function that the normal form has no laws for."""
        if name in ("sin", "cos") and values[0].keys() == PI.keys():
            quarters = 2 * values[0].single()[1] + (name == "cos")
            if quarters.denominator == 1:
                return constant((0, 1, 0, -1)[int(quarters) % 4])
        if (number := exact_value(FUNCTIONS[name], values)) is not None:
            return constant(number)
        return self.signed(Applied(name, tuple(values), signed=FUNCTIONS[name].sign == "real"))

    def log(self, value: Poly) -> Poly:
        """The logarithm of the magnitude of a value that is not 0, factor by factor."""
        monomial, coefficient = self.group(value).single()
        powers = [(atom, Fraction(power)) for atom, power in prime_powers(coefficient)]
        return total(
            self.weight(power) * self.log_of_atom(atom)
            for atom, power in (*powers, *monomial.items())
            if not atom.of
        )

    def log_of_atom(self, atom: Atom) -> Poly:
        if is_applied(atom, "exp"):
            return atom.parts[0]
        return self.signed(Applied("log", (alone(atom),), signed=True))

    def exp(self, value: Poly) -> Poly:
        """A product with one factor for each term of the value."""
        powers: list[tuple[Atom, Exponent]] = []
        for monomial, coefficient in self.expand(value).items():
            unit = Poly({monomial: Fraction(1)})
            log = next((atom for atom in monomial if is_applied(atom, "log")), None)
            if log and self.signed(log) in (unit, -unit) and self._is_defined(log):
                turn = self.signed(log).single()[1]
                powers += [(atom, turn * coefficient) for atom in log.body]
            else:
                powers.append((Applied("exp", (unit,), signed=False), coefficient))
        return term(Fraction(1), powers)

    def _is_defined(self, log: Applied) -> bool:
        return all(map(self.nonzero, log.body)) and not self.hides_divisor(log)

    def hides_divisor(self, atom: Atom) -> bool:
        """c*log(1 + 1/c) is 0 at c = 0, but opening the logarithm would let 1/c cancel a c."""
        monomials = (m for inner in all_parts([atom]) for part in inner.parts for m in part)
        return not all(e >= 0 or self.nonzero(a) for m in monomials for a, e in m.items())

    # Brackets

    def signed(self, atom: Atom) -> Poly:
        """The quantity whose magnitude is ``atom``."""
        # A bracket that is 0 must vanish here: later, a number's atoms count as positive.
        if (sign := self.known_sign(atom)) is not None:
            return alone(atom) if sign == 1 else alone(atom).scaled(Fraction(sign))
        return alone(atom) * alone(atom.sign)

    def group(self, poly: Poly) -> Poly:
        """``poly`` as one term (or 0): its common factors, times the rest in brackets."""
        if len(poly) <= 1:
            return poly
        common: dict[Atom, Exponent] = {}
        with_sign = {atom.of for atom in poly.atoms()}
        for atom in next(iter(poly)):
            if not atom.of and atom not in with_sign and all(atom in m for m in poly):
                powers = [monomial[atom] for monomial in poly]
                if all(map(is_fixed, powers)) and len({power > 0 for power in powers}) == 1:
                    common[atom] = min(map(fixed, powers), key=abs)
        rest = poly * term(Fraction(1), [(atom, -power) for atom, power in common.items()])
        if not rest:
            return rest
        scale = Fraction(
            gcd(*(c.numerator for c in rest.values())), lcm(*(c.denominator for c in rest.values()))
        )
        # p - q and q - p must be one atom.
        if any(c < 0 for c in rest.values()):
            # A constant term comes first in that order, and spares sorting the others.
            first = rest.get(UNIT) or rest[min(rest, key=Monomial.order)]
            scale = scale if first > 0 else -scale
        rest = rest.scaled(1 / scale)
        if len(rest) > 1:
            rest = self.signed(Bracket(rest))
        return term(scale, common.items()) * rest

    def reopened(self, atom: Atom) -> Poly:
        """The atom's quantity, sign included, with everything inside it multiplied out."""
        return self.expand(atom.parts[0]) if isinstance(atom, Bracket) else self.signed(atom)

    def expand(self, poly: Poly) -> Poly:
        """An equal normal form, with whole powers of brackets multiplied out."""
        if not any(atom.has_brackets for monomial in poly for atom in monomial):
            return poly
        for _ in range(limits.NESTING):
            expanded = total(self._expand_term(part) for part in poly.terms())
            if expanded == poly:
                break
            poly = expanded
        return poly

    def _expand_term(self, part: Poly) -> Poly:
        monomial, coefficient = part.single()
        if not any(atom.has_brackets for atom in monomial):
            return part
        if monomial in self._too_large:
            raise TooLargeError(_TOO_MANY_PRODUCTS)
        if self._products_left is not None:
            return self._multiplied_out(monomial, coefficient)
        self._products_left = limits.EXPANSION_PRODUCTS
        try:
            return self._multiplied_out(monomial, coefficient)
        except TooLargeError:
            self._too_large.add(monomial)
            raise
        finally:
            self._products_left = None

    def _spend(self, products: int) -> None:
        self._products_left = (self._products_left or 0) - products
        if self._products_left < 0:
            raise TooLargeError(_TOO_MANY_PRODUCTS)

    def _multiplied_out(self, monomial: Monomial, coefficient: Fraction) -> Poly:
        closed = [(a, e) for a, e in monomial.items() if not (a.of or a).parts]
        result = term(coefficient, closed)
        for atom in dict.fromkeys(a.of or a for a in monomial if (a.of or a).parts):
            power = monomial.get(atom, Fraction(0))
            opened, has_sign = self.reopened(atom), atom.signed and atom.sign in monomial
            sign = self.known_sign(atom)
            times = int(power) if isinstance(power, Fraction) and power.denominator == 1 else 0
            if 0 < times <= limits.EXPANDED_POWER and has_sign == bool(times % 2 and not sign):
                for _ in range(times):
                    self._spend(len(result) * len(opened))
                    result *= opened.scaled(Fraction(sign or 1))
                    if len(result) > limits.EXPANDED_TERMS:
                        raise TooLargeError(f"expands to over {limits.EXPANDED_TERMS:,} terms")
            elif grouped := self.group(opened):
                self._spend(len(result) + len(opened))
                result *= power_product([(grouped, power)])
                result *= sign_part(grouped) if has_sign else ONE
            elif power > 0:
                return ZERO
            else:
                raise InputError("the statement divides by 0")
        return result


def sign_part(single: Poly) -> Poly:
    monomial, coefficient = single.single()
    signs = [(atom, power) for atom, power in monomial.items() if atom.of]
    return term(Fraction(1 if coefficient > 0 else -1), signs)
