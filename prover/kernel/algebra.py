"""The normal form: sums of rational multiples of products of rational powers of atoms.

Where a quantity u may be negative it is written sign(u) * |u|, so that x^2 and |x|^2 are one
monomial. A sign only ever stands beside a positive power of its magnitude, or a magnitude that is
not 0, so sign(0) never matters.

An exponent may be a Ratio, and then be 0 at some values of the parameters; 0^0 is 1.
"""

from collections.abc import Iterable, Mapping
from fractions import Fraction
from functools import lru_cache
from math import floor

from flint import fmpz

from prover import clock, limits
from prover.errors import TooLargeError
from prover.kernel.atoms import Atom, Prime, Reduced, Sign
from prover.kernel.ratios import Exponent, Ratio

# Larger powers of a number stay unevaluated: a counterexample may hold 2^(10^13).
_EVALUATED_BITS = 4096
_SHORT = 2**64
# Fractions are slow to make and to compare, so the commonest one is shared.
UNITY, _MINUS_ONE = Fraction(1), Fraction(-1)


class Monomial(dict[Atom, Exponent]):
    """Atoms and their exponents, none 0. Never changed once made."""

    __slots__ = ("_hash", "signed")

    def __init__(self, powers: Mapping[Atom, Exponent] | Iterable[tuple[Atom, Exponent]] = ()):
        self.update(powers)
        hashes, self.signed = 0, False
        for atom, power in self.items():
            hashes += hash((atom._hash, power.as_integer_ratio()))
            if atom.of:
                self.signed = True
        self._hash = hashes >> 8

    def __hash__(self) -> int:  # type: ignore[override]
        return self._hash

    def order(self) -> tuple[object, ...]:
        powers = ((1, e.key) if isinstance(e, Ratio) else (0, e) for e in self.values())
        return tuple(sorted(zip((atom.order() for atom in self), powers, strict=True)))


class Poly(dict[Monomial, Fraction]):
    """Monomials and their coefficients, none 0. Never changed once made."""

    __slots__ = ()

    def __hash__(self) -> int:  # type: ignore[override]
        return sum([hash((m._hash, c.as_integer_ratio())) for m, c in self.items()]) >> 8

    def __add__(self, other: "Poly") -> "Poly":
        return total([self, other])

    def __neg__(self) -> "Poly":
        return Poly({monomial: -c for monomial, c in self.items()})

    def __sub__(self, other: "Poly") -> "Poly":
        return total([self, -other])

    def __mul__(self, other: "Poly") -> "Poly":
        if self == ONE or other == ONE:
            return other if self == ONE else self
        clock.remaining()
        if min(len(self), len(other)) > 1 and len(self) * len(other) > 10 * limits.EXPANDED_TERMS:
            raise TooLargeError(f"expands to more than {limits.EXPANDED_TERMS:,} terms")
        return total(
            term(b if a is UNITY else a if b is UNITY else a * b, [*left.items(), *right.items()])
            for left, a in self.items()
            for right, b in other.items()
        )

    def scaled(self, factor: Fraction) -> "Poly":
        if factor.as_integer_ratio() == (1, 1):
            return self
        return Poly({m: c * factor for m, c in self.items()} if factor else {})

    def terms(self) -> list["Poly"]:
        return [Poly({monomial: coefficient}) for monomial, coefficient in self.items()]

    def single(self) -> tuple[Monomial, Fraction]:
        (only,) = self.items()
        return only

    def atoms(self) -> list[Atom]:
        return list(dict.fromkeys(atom for monomial in self for atom in monomial))

    @property
    def varies(self) -> bool:
        return any(atom.varies for monomial in self for atom in monomial)

    @property
    def constant(self) -> bool:
        return all(atom.constant for monomial in self for atom in monomial)

    @property
    def rational(self) -> Fraction | None:
        return None if any(self) else self[UNIT] if self else Fraction(0)

    @property
    def unsigned(self) -> bool:
        """No term can be negative."""
        for monomial, coefficient in self.items():
            if monomial.signed or coefficient.numerator <= 0:
                return False
        return True

    def order(self) -> tuple[object, ...]:
        return tuple(sorted((monomial.order(), c) for monomial, c in self.items()))


UNIT = Monomial()
ZERO = Poly()
ONE = Poly({UNIT: UNITY})
LENGTH = Reduced("sum", ONE)


def constant(value: Fraction | int) -> Poly:
    return ONE if value == 1 else Poly({UNIT: value * UNITY} if value else {})


def alone(atom: Atom) -> Poly:
    return Poly({Monomial({atom: UNITY}): UNITY})


def total(polys: Iterable[Poly]) -> Poly:
    terms: dict[Monomial, Fraction] = {}
    for poly in polys:
        for monomial, coefficient in poly.items():
            terms[monomial] = terms[monomial] + coefficient if monomial in terms else coefficient
    return Poly({monomial: c for monomial, c in terms.items() if c})


def term(coefficient: Fraction, factors: Iterable[tuple[Atom, Exponent]]) -> Poly:
    """One term, with equal atoms merged and whole powers of numbers in the coefficient."""
    factors = list(factors)
    powers = dict(factors)
    if len(powers) < len(factors):
        powers = {}
        for atom, power in factors:
            powers[atom] = _plus(powers[atom], power) if atom in powers else power
    for atom, power in powers.items():
        if not (atom.of or atom.constant) or isinstance(power, Ratio):
            continue
        if isinstance(atom, Sign):
            powers[atom] = power % 2
        elif isinstance(atom, Prime) and _is_small(atom.number, power):
            coefficient *= Fraction(atom.number) ** floor(power)
            powers[atom] = power % 1
    if not all(powers.values()):
        powers = {atom: power for atom, power in powers.items() if power}
    return Poly({Monomial(powers): coefficient})


def vanishing_factors(single: Poly) -> list[Atom]:
    """The atoms that make a term 0 if they are. A power with a parameter may be 0^0 = 1."""
    return [atom for monomial in single for atom, power in monomial.items() if power > 0]


def magnitude(poly: Poly) -> Poly:
    """The sum of the absolute values of the terms."""
    if poly.unsigned:
        return poly
    return total(
        Poly({Monomial((a, e) for a, e in monomial.items() if not a.of): abs(c)})
        for monomial, c in poly.items()
    )


def power_product(factors: Iterable[tuple[Poly, Exponent]]) -> Poly:
    """The product of powers of the magnitudes of single terms."""
    powers: list[tuple[Atom, Exponent]] = []
    for base, exponent in factors:
        ((monomial, coefficient),) = base.items()
        powers += [(a, _times(e, exponent)) for a, e in monomial.items() if not a.of]
        if coefficient is not UNITY and coefficient != 1:
            powers += [(a, e * exponent) for a, e in prime_powers(coefficient)]
    return term(UNITY, powers)


def quotient(above: Poly, below: Poly) -> Poly:
    return power_product([(above, UNITY), (below, _MINUS_ONE)])


def prime_powers(value: Fraction) -> list[tuple[Atom, int]]:
    """The factors of the magnitude of a rational that is not 0."""
    return _factors(abs(value.numerator)) + [(a, -e) for a, e in _factors(value.denominator)]


def _times(first: Exponent, second: Exponent) -> Exponent:
    if first is UNITY or second is UNITY:
        return second if first is UNITY else first
    (a, b), (c, d) = first.as_integer_ratio(), second.as_integer_ratio()
    return _fraction(a * c, b * d) if 0 < b * d < _SHORT else first * second


def _plus(first: Exponent, second: Exponent) -> Exponent:
    (a, b), (c, d) = first.as_integer_ratio(), second.as_integer_ratio()
    return _fraction(a * d + c * b, b * d) if 0 < b * d < _SHORT else first + second


# Making a Fraction costs several times what looking one up does. A Ratio has the denominator 0.
_fraction = lru_cache(maxsize=4096)(Fraction)


def _is_small(base: int, power: Fraction) -> bool:
    whole = abs(power.numerator) // power.denominator
    return whole <= 1 or base.bit_length() * whole <= _EVALUATED_BITS


@lru_cache(maxsize=4096)
def _factors(number: int) -> list[tuple[Atom, int]]:
    # A large cofactor is left whole. That can hide an equality, but never makes a false one.
    whole = fmpz(number)
    factors = whole.factor() if number.bit_length() <= 62 else whole.factor(trial_limit=500)
    return [(Prime(int(base)), int(power)) for base, power in factors]
