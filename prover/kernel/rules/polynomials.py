"""The one rule that rests on z3: a claim that follows from its premises by real algebra."""

from collections.abc import Collection, Iterable
from fractions import Fraction

from prover import limits
from prover.errors import CertificateError
from prover.kernel.algebra import LENGTH, Poly, term
from prover.kernel.atoms import Atom, Bracket, Prime, Symbol, is_applied
from prover.kernel.balls import rational_bounds
from prover.kernel.context import Context
from prover.kernel.functions import INDICATORS
from prover.kernel.inference import Fact
from prover.kernel.ratios import fixed
from prover.kernel.real_arithmetic import compared, is_empty, none_of, numeral
from prover.kernel.steps import Step, demand


def real_algebra(context: Context, step: Step, claim: Fact, premises: list[Fact]) -> None:
    demand(
        follows(context, claim.gap, claim.op, [(x.gap, x.op) for x in premises]),
        "z3 does not confirm it",
    )


def follows(
    context: Context,
    gap: Poly,
    op: str,
    given: Iterable[tuple[Poly, str]],
    seconds: float = limits.SECONDS_A_SIGN,
) -> bool:
    """Whether ``0 op gap`` wherever the same holds of the pairs ``given``."""
    encoding = _Encoding(context)
    known = [encoding.relation(*pair) for pair in given]
    against = none_of([encoding.relation(gap, op)])
    return is_empty(*known, against, *encoding.constraints, seconds=seconds)


class _Encoding:
    """Brackets, roots, extremes and indicators are spelled out. Any other atom is an unknown."""

    def __init__(self, context: Context) -> None:
        self.context = context
        self.constraints: list[str] = []
        self._quantities: dict[Atom, str] = {}
        self._roots: dict[tuple[Atom, int], str] = {}
        self._count = 0

    def relation(self, gap: Poly, op: str) -> str:
        return compared("0.0", op, self._fraction(self.context.expand(gap))[0])

    def _fresh(self) -> str:
        self._count += 1
        return f"v{self._count - 1}"

    def _fraction(self, poly: Poly) -> tuple[str, str]:
        """A numerator, and a positive denominator."""
        lowest = [(a, min(fixed(m.get(a, Fraction(0))) for m in poly)) for a in poly.atoms()]
        divisor = term(Fraction(1), [(atom, -power) for atom, power in lowest if power < 0])
        return self._polynomial(poly * divisor), self._polynomial(divisor)

    def _polynomial(self, poly: Poly) -> str:
        terms = []
        for monomial, coefficient in poly.items():
            magnitudes = dict.fromkeys(atom.of or atom for atom in monomial)
            factors = (
                self._power(a, fixed(monomial.get(a, Fraction(0))), a.sign in monomial)
                for a in magnitudes
            )
            terms.append(f"(* {numeral(coefficient)} {' '.join(factors)})")
        return f"(+ 0.0 {' '.join(terms)})"

    def _power(self, atom: Atom, power: Fraction, with_sign: bool) -> str:
        if max(power.as_integer_ratio()) > limits.EXPANDED_POWER:
            raise CertificateError("a power is too high for z3")
        quantity = self._quantity(atom)
        if power.denominator == 1 and power.numerator % 2 == with_sign:
            return " ".join([quantity] * power.numerator)
        sign = [f"(ite (< {quantity} 0.0) (- 1.0) 1.0)"] if with_sign else []
        return " ".join([*sign, *[self._root(atom, power.denominator)] * power.numerator])

    def _root(self, atom: Atom, order: int) -> str:
        """Of the atom's magnitude."""
        quantity, sign = self._quantity(atom), self.context.known_sign(atom)
        size = (
            f"(* {numeral(Fraction(sign))} {quantity})"
            if sign
            else f"(ite (< {quantity} 0.0) (- {quantity}) {quantity})"
        )
        if order > 1 and (atom, order) not in self._roots:
            root = self._roots[atom, order] = self._fresh()
            self.constraints += [
                compared(root, ">="),
                compared(f"(* {' '.join([root] * order)})", "==", size),
            ]
        return self._roots.get((atom, order), size)

    def _quantity(self, atom: Atom) -> str:
        if atom not in self._quantities:
            quantity = self._quantities[atom] = self._spelled_out(atom)
            if sign := self.context.known_sign(atom):
                self.constraints.append(compared(quantity, ">=" if sign > 0 else "<="))
            if self.context.nonzero(atom):
                self.constraints.append(compared(quantity, "!="))
        return self._quantities[atom]

    def _spelled_out(self, atom: Atom) -> str:
        if isinstance(atom, Prime):
            return numeral(Fraction(atom.number))
        if isinstance(atom, Bracket):
            return self._value(atom.parts[0])
        if is_applied(atom, *INDICATORS):
            left, right = map(self._value, atom.parts)
            return f"(ite {compared(left, atom.function, right)} 1.0 0.0)"
        unknown = self._fresh()
        if is_applied(atom, "greatest", "least"):
            options, op = (
                list(map(self._value, atom.parts)),
                ">=" if atom.function == "greatest" else "<=",
            )
            self.constraints += [compared(unknown, op, option) for option in options]
            self.constraints.append(none_of([none_of(compared(unknown, "==", x) for x in options)]))
        elif atom == LENGTH or _is_named(atom, self.context.statement.whole):
            self.constraints.append(_is_no_small_fraction(unknown))
        elif _is_named(atom, self.context.statement.subsets):
            self.constraints.append(compared(f"(* {unknown} {unknown})", "==", unknown))
        elif atom.constant:
            low, high = rational_bounds(self.context.signed(atom))
            self.constraints += [
                compared(unknown, ">=", numeral(low)),
                compared(unknown, "<=", numeral(high)),
            ]
        return unknown

    def _value(self, poly: Poly) -> str:
        above, below = self._fraction(poly)
        if all(power > 0 for monomial in poly for power in monomial.values()):
            return above
        unknown = self._fresh()
        self.constraints.append(compared(f"(* {unknown} {below})", "==", above))
        return unknown


def _is_named(atom: Atom, names: Collection[str]) -> bool:
    return isinstance(atom, Symbol) and atom.name in names


def _is_no_small_fraction(unknown: str) -> str:
    """A whole number lies in none of the gaps between 0, 1, 2 and 3."""
    gaps = (f"(and (> {unknown} {k}.0) (< {unknown} {k + 1}.0))" for k in range(3))
    return none_of(gaps)
