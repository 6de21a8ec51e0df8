"""Aggregates in normal form, for sequences of which only some signs are known."""

from abc import abstractmethod
from collections.abc import Collection
from fractions import Fraction
from math import floor

from prover.kernel.algebra import LENGTH, ONE, UNITY, Monomial, Poly, alone, term, total
from prover.kernel.atoms import Atom, Before, Bracket, Position, Reduced, is_reduced
from prover.kernel.meaning import Meaning
from prover.kernel.ratios import Exponent
from prover.kernel.signs import Signs
from prover.kernel.statement import Domain
from prover.kernel.terms import Reduction

_NESTED_DIVISORS = 5


def _is_past_a_root(power: Exponent | None) -> bool:
    return isinstance(power, Fraction) and 1 < power < 2


class Aggregates(Meaning):
    def __init__(self, expectations: bool, zeros: Collection[Atom]) -> None:
        super().__init__()
        self.expectations, self.signs = expectations, Signs(expectations, zeros)
        # Sums and E never mix, so the rules speak of one or the other.
        self.sum_kind: Reduction = "E" if expectations else "sum"

    @abstractmethod
    def unsettled(self) -> None:
        """Called where a better form would exist if more were known not to be 0."""

    def known_sign(self, atom: Atom) -> int | None:
        sign = self.signs.sign(atom)
        return self._sign_of_tail(atom) if sign is None and isinstance(atom, Bracket) else sign

    def _sign_of_tail(self, bracket: Bracket) -> int | None:
        """The terms from or after i are a total less a partial sum, which hides a sign."""
        inside = bracket.parts[0]
        for before in (a for a in inside.atoms() if isinstance(a, Before) and a.kind == "sum"):
            tail = self.over_entries("sum", before.entry) - alone(before)
            for turn in () if before.signed else (1, -1):
                if inside.scaled(Fraction(turn)) in (tail, tail - before.entry):
                    return turn
        return None

    def nonzero(self, atom: Atom, given: Collection[Atom] = ()) -> bool:
        return self.signs.nonzero(atom, given)

    def evident_sign(self, poly: Poly) -> int | None:
        """1 if poly > 0 term by term, 0 if only poly >= 0 is plain, else None."""
        return self.signs.evident(poly)

    def is_positive(self, poly: Poly) -> bool:
        return self.evident_sign(self.group(poly)) == 1

    def domain(self, poly: Poly) -> Domain:
        """The narrowest in which it plainly lies."""
        sign = self.evident_sign(self.group(poly))
        return "real" if sign is None else "positive" if sign else "nonnegative"

    def same(self, first: Poly, second: Poly) -> bool:
        return first == second or not self.with_simple_roots(self.cleared(first - second))

    def with_simple_roots(self, poly: Poly) -> Poly:
        """With (a + b)^(3/2) as a*sqrt(a + b) + b*sqrt(a + b)."""
        for atom in (a for a in poly.atoms() if isinstance(a, Bracket)):
            if sign := self.known_sign(atom):
                inside, lower = (
                    atom.parts[0].scaled(Fraction(sign)),
                    term(Fraction(1), [(atom, Fraction(-1))]),
                )
                high = Poly({m: c for m, c in poly.items() if _is_past_a_root(m.get(atom))})
                poly = poly - high + self.expand(high * lower * inside) if high else poly
        return poly

    def cleared(self, poly: Poly) -> Poly:
        return self.as_quotient(poly)[0]

    def as_quotient(self, poly: Poly) -> tuple[Poly, Poly]:
        """A numerator, multiplied out, that divides by no bracket; and its positive denominator."""
        denominator = ONE
        for level in range(_NESTED_DIVISORS):
            # The outermost go first, as multiplying out inside them would hide their signs.
            poly, divisors = self.expand(poly) if level else poly, []
            for atom in (a for a in poly.atoms() if isinstance(a, Bracket)):
                powers = [m[atom] for m in poly if atom in m]
                times = -floor(min([Fraction(0), *(e for e in powers if isinstance(e, Fraction))]))
                # Only an even power opens a bracket of unknown sign.
                divisors.append(
                    (atom, Fraction(times + (0 if self.known_sign(atom) else times % 2)))
                )
            if (divisor := term(Fraction(1), divisors)) == ONE and level:
                break
            poly, denominator = poly * divisor, denominator * divisor
        return poly, denominator

    def over_entries(self, kind: Reduction, body: Poly) -> Poly:
        """The aggregate of ``body``, with the factors that all entries share taken out."""
        body = self.group(body)
        if kind == "prod":
            return self._product_over_entries(body)
        if not body.varies:
            return body * alone(LENGTH) if kind == "sum" else body
        outside, atom = self.factored(kind, body)
        plainer = None if self.expectations else self._plainer(atom)
        return outside * self.signed(atom) if plainer is None else self.product([outside, plainer])

    def _plainer(self, whole: Reduced) -> Poly | None:
        """max(u^2) is max(u)^2 for u >= 0. Some sums over pairs need no partial sums."""
        if whole.kind != "sum":
            (base, power), *others = whole.body.items()
            if others or not (isinstance(power, Fraction) and 0 < power != 1):
                return None
            return term(Fraction(1), [(Reduced(whole.kind, alone(base)), power)])
        for before in (a for a in whole.body if isinstance(a, Before) and a.kind == "sum"):
            entry, earlier = self.group(before.entry), self.signed(before)
            if whole.parts[0] == earlier:
                later_places = alone(LENGTH) - alone(Position())
                return self.over_entries("sum", self.product([later_places, entry]))
            if whole.parts[0] == earlier * entry:
                added, squares = (self.over_entries("sum", x) for x in (entry, entry * entry))
                return (self.product([added, added]) - squares).scaled(Fraction(1, 2))
        return None

    def _product_over_entries(self, body: Poly) -> Poly:
        if self.is_positive(body):
            return self.exp(self.over_entries("sum", self.log(body)))
        self.unsettled()
        return body and self.signed(Reduced("prod", body))

    def factored(self, kind: Reduction, body: Poly) -> tuple[Poly, Reduced]:
        monomial, coefficient = body.single()
        linear = kind in ("sum", "E")
        # A factor of unknown sign could turn a maximum into a minimum, so it stays inside.
        stays = set() if linear else {atom.of for atom in monomial if atom.of}
        inside = Monomial((a, e) for a, e in monomial.items() if a.varies or (a.of or a) in stays)
        if coefficient < 0 and not linear:
            kind = "min" if kind == "max" else "max"
        outside = term(coefficient, [(a, e) for a, e in monomial.items() if a not in inside])
        return outside, Reduced(kind, Poly({inside: UNITY}))

    def reopened(self, atom: Atom) -> Poly:
        if is_reduced(atom, "sum", "E"):
            parts = self.expand(atom.parts[0]).terms()
            return total(self.over_entries(atom.kind, part) for part in parts)
        if is_reduced(atom, "max", "min"):
            return self.over_entries(atom.kind, self.expand(atom.parts[0]))
        return super().reopened(atom)
