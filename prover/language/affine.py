"""Subscripts and limits such as ``n + 1 - i``, in a form in which they can be compared."""

from collections.abc import Mapping
from dataclasses import dataclass

from prover.kernel.terms import Add, Mul, Neg, Number, Term, Var
from prover.language import build


@dataclass(frozen=True)
class Affine:
    """A whole number, plus whole multiples of letters. No slope is 0."""

    constant: int = 0
    slopes: tuple[tuple[str, int], ...] = ()

    @classmethod
    def of(cls, constant: int, slopes: Mapping[str, int]) -> "Affine":
        """The form with these slopes by letter, of which those that are 0 are dropped."""
        return cls(constant, tuple(sorted(item for item in slopes.items() if item[1])))

    @property
    def letters(self) -> list[str]:
        return [letter for letter, _ in self.slopes]

    def slope(self, letter: str) -> int:
        for own, slope in self.slopes:
            if own == letter:
                return slope
        return 0

    def __add__(self, other: "Affine | int") -> "Affine":
        if isinstance(other, int):
            return Affine(self.constant + other, self.slopes)
        slopes = {x: self.slope(x) + other.slope(x) for x in self.letters + other.letters}
        return Affine.of(self.constant + other.constant, slopes)

    def __mul__(self, factor: int) -> "Affine":
        return Affine.of(self.constant * factor, {x: k * factor for x, k in self.slopes})

    def __sub__(self, other: "Affine | int") -> "Affine":
        return self + other * -1

    def put(self, letter: str, value: "Affine") -> "Affine":
        """The form with ``value`` in place of the letter."""
        slope = self.slope(letter)
        return self + (value - variable(letter)) * slope if slope else self

    def term(self) -> Term:
        """The form as a term, with its negative parts last."""
        parts = [
            (k < 0, Var(x) if abs(k) == 1 else build.mul([build.number(abs(k)), Var(x)]))
            for x, k in self.slopes
        ]
        if self.constant:
            parts.append((self.constant < 0, build.number(abs(self.constant))))
        parts.sort(key=lambda part: part[0])
        return build.add(Neg(size) if negative else size for negative, size in parts)


def variable(letter: str) -> Affine:
    return Affine(0, ((letter, 1),))


def affine(term: Term) -> Affine | None:
    """The term as an affine form, or None if it is none."""
    if isinstance(term, Number):
        return Affine(int(term.value)) if term.value.denominator == 1 else None
    if isinstance(term, Var):
        return variable(term.name)
    if not isinstance(term, Add | Neg | Mul):
        return None
    total = Affine(1 if isinstance(term, Mul) else 0)
    for part in map(affine, term.args):
        if part is None:
            return None
        if not isinstance(term, Mul):
            total += part
        elif part.slopes and total.slopes:
            return None
        else:
            total = part * total.constant if part.slopes else total * part.constant
    return total * -1 if isinstance(term, Neg) else total


def plus(term: Term, amount: int) -> Term:
    """``term + amount``, simplified if it is affine."""
    if (form := affine(term)) is not None:
        return (form + amount).term()
    return build.add([term, build.number(amount)]) if amount else term
