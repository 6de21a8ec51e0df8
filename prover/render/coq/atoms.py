"""The kernel's atoms as Coq definitions, and its normal forms as Coq data."""

from collections.abc import Iterator, Sequence
from fractions import Fraction
from typing import NamedTuple

from prover.kernel.algebra import LENGTH, Monomial, Poly
from prover.kernel.atoms import (
    Applied,
    Atom,
    Before,
    Bracket,
    Declared,
    Opaque,
    Position,
    Prime,
    Raised,
    Reduced,
    Symbol,
    is_applied,
)
from prover.kernel.ratios import fixed
from prover.kernel.terms import Entry, Index, Pow, Var
from prover.render.coq.notation import AGGREGATES, ATOM, FUNCTIONS, Notation, number
from prover.render.coq.script import Script, call, of_entry


class RealPower(Raised):
    """It varies only if its normal forms do, as Coq's text is made of those."""

    def __init__(self, term: Pow, base: Poly, exponent: Poly) -> None:
        super().__init__(term, base, exponent)
        self.varies = base.varies or exponent.varies


class Factor(NamedTuple):
    """A power of the atom's magnitude, times the atom's sign if ``signed``."""

    atom: Atom
    power: Fraction
    signed: bool


def factors(monomial: Monomial) -> Iterator[Factor]:
    for atom in dict.fromkeys(x.of or x for x in monomial):
        yield Factor(atom, fixed(monomial.get(atom, Fraction(0))), atom.sign in monomial)


def rational(value: Fraction) -> str:
    return number(value, "#")


def boolean(value: bool) -> str:
    return "true" if value else "false"


def factor_text(quantity: str, power: Fraction, signed: bool) -> str:
    return call("factor", quantity, call("Q2R", rational(power)), boolean(signed))


class Atoms:
    """Numbers each atom when it is first met. A lemma has its own, in its ``variables``."""

    def __init__(self, script: Script, notation: Notation, variables: Sequence[str] = ()) -> None:
        self.script, self.notation, self.variables = script, notation, variables
        self._name = script.fresh("atoms")
        self.table = call(self._name, "i", *variables)
        self._numbers: dict[Atom, int] = {}
        self._texts: dict[Atom, str] = {}

    def text(self, atom: Atom) -> str:
        """Its quantity. Only one that varies mentions the index, so the others can leave a sum."""
        if isinstance(atom, Prime):
            return number(Fraction(atom.number))
        if atom not in self._texts:
            body, name = self._quantity(atom), self.script.fresh("t")
            self.script.definitions.append(
                f"Definition {name} {self._binders(atom.varies)}:= {body}."
            )
            self._texts[atom] = call(name, *(["i"] if atom.varies else []), *self.variables)
            self._numbers[atom] = len(self._numbers) + 1
        return self._texts[atom]

    def key(self, atom: Atom) -> int:
        self.text(atom)
        return -atom.number if isinstance(atom, Prime) else self._numbers[atom]

    def close(self) -> None:
        """Defines the table, once every atom is known."""
        rows = "".join(f"\n  | {self._numbers[a]}%positive => {x}" for a, x in self._texts.items())
        self.script.definitions.append(
            f"Definition {self._name} {self._binders(True)}(k : positive) : R := match k with"
            f"{rows}\n  | _ => 0 end.\nStrategy expand [{self._name}]."
        )

    def _binders(self, varies: bool) -> str:
        return ("(i : nat) " if varies else "") + "".join(
            f"({name} : R) " for name in self.variables
        )

    def _quantity(self, atom: Atom) -> str:
        if atom == LENGTH:
            return "INR n"
        if is_applied(atom, "log"):
            (operand,) = atom.body
            return f"ln (Rabs {self.text(operand)})"
        parts = list(map(self.written, atom.parts))
        match atom:
            case Symbol():
                return self.notation(Entry(atom.name) if atom.varies else Var(atom.name))
            case Position():
                return self.notation(Index())
            case Bracket():
                return parts[0]
            case Reduced():
                return call(AGGREGATES[atom.kind], "n", of_entry(parts[0]))
            case Applied():
                return call(FUNCTIONS[atom.function], *parts)
            case Declared():
                return call(self.notation.names[atom.function], *parts)
            case RealPower():
                return call("real_power", self.written(atom.base), self.written(atom.exponent))
            case Before():
                return call(AGGREGATES[atom.kind], "i", of_entry(self.written(atom.entry)))
        assert isinstance(atom, Opaque)
        return self.notation(atom.term, ATOM)

    def in_order(self, monomial: Monomial) -> list[Factor]:
        return sorted(factors(monomial), key=lambda factor: self.key(factor.atom))

    def _terms(self, poly: Poly) -> list[tuple[list[Factor], Fraction]]:
        """In one order for equal normal forms, as Coq compares their texts."""
        terms = [(self.in_order(monomial), c) for monomial, c in poly.items()]
        return sorted(terms, key=lambda term: [(self.key(a), e, s) for a, e, s in term[0]])

    def monomial_data(self, monomial: Sequence[Factor]) -> str:
        opened = (
            f"(Times {number(Fraction(self.key(atom)))} {rational(power)} {boolean(signed)} "
            for atom, power, signed in monomial
        )
        return f"{''.join(opened)}One{')' * len(monomial)}"

    def data(self, poly: Poly) -> str:
        opened = (f"(Plus {rational(c)} {self.monomial_data(m)} " for m, c in self._terms(poly))
        return f"{''.join(opened)}Zero{')' * len(poly)}"

    def written(self, poly: Poly) -> str:
        """What Coq's ``value`` of the data unfolds to."""

        def product(monomial: list[Factor]) -> str:
            opened = (f"({factor_text(self.text(a), e, s)} * " for a, e, s in monomial)
            return f"{''.join(opened)}1{')' * len(monomial)}"

        opened = (f"(Q2R {rational(c)} * {product(m)} + " for m, c in self._terms(poly))
        return f"{''.join(opened)}0{')' * len(poly)}"
