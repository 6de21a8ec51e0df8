"""The quantities that the normal form does not open.

An atom stands for the *magnitude* of its quantity. The normal form works at one entry at a time:
an atom that ``varies`` has a free index of level 0, and whatever needs more indices is Opaque.
"""

from collections import deque
from collections.abc import Iterable
from typing import TYPE_CHECKING, TypeAlias, TypeGuard, cast

from prover.kernel.functions import FUNCTIONS
from prover.kernel.terms import Reduce, Reduction, Term

if TYPE_CHECKING:
    from prover.kernel.algebra import Monomial, Poly


class _Atom:
    def __init__(
        self,
        label: str | int | Term,
        parts: tuple["Poly", ...] = (),
        *,
        signed: bool = False,
        varies: bool = False,
        constant: bool = False,
    ) -> None:
        self.parts = parts  # the operands
        self.signed = signed  # may be negative
        self.varies = varies  # differs from entry to entry
        self.constant = constant  # a number that balls can enclose, and never 0
        self.of: Atom | None = None  # for a Sign, whose it is
        inner = [atom.has_brackets for part in parts for monomial in part for atom in monomial]
        self.has_brackets: bool = any(inner)
        self._key = type(self).__name__, label, parts
        self._hash: int = hash(self._key)

    def __hash__(self) -> int:
        return self._hash

    def __eq__(self, other: object) -> bool:
        return self is other or (isinstance(other, _Atom) and self._key == other._key)

    @property
    def sign(self) -> "Sign":
        return Sign(cast("Atom", self))

    @property
    def body(self) -> "Monomial":
        """What an aggregate runs over."""
        (monomial,) = self.parts[0]
        return monomial

    def order(self) -> tuple[object, ...]:
        """A sort key that is the same in every run."""
        return self._key[0], self._key[1], tuple(part.order() for part in self.parts)


class Prime(_Atom):
    """A prime, or a large number that was not factored."""

    def __init__(self, number: int) -> None:
        super().__init__(number, constant=True)
        self.number = number


class Symbol(_Atom):
    """A scalar, or a sequence at the entry in hand."""

    def __init__(self, name: str, *, signed: bool = False, varies: bool = False) -> None:
        super().__init__(name, signed=signed, varies=varies)
        self.name = name


class Position(_Atom):
    """The index of the entry in hand, from 1 to the length."""

    def __init__(self) -> None:
        super().__init__("", varies=True)


class Sign(_Atom):
    """1 or -1, as the quantity of another atom is positive or negative."""

    def __init__(self, of: "Atom") -> None:
        super().__init__("", varies=of.varies)
        self.of, self.has_brackets, self._whose = of, of.has_brackets, of
        self._hash = of._hash ^ 1

    def __hash__(self) -> int:
        return self._hash

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Sign) and self.of == other.of

    def order(self) -> tuple[object, ...]:
        return "Sign", "", (self._whose.order(),)


class Bracket(_Atom):
    """A sum of several terms."""

    def __init__(self, inside: "Poly") -> None:
        signed, varies, constant = not inside.unsigned, inside.varies, inside.constant
        super().__init__("", (inside,), signed=signed, varies=varies, constant=constant)
        self.has_brackets = True


class Reduced(_Atom):
    """An aggregate of one term over all entries."""

    def __init__(self, kind: Reduction, entry: "Poly") -> None:
        super().__init__(kind, (entry,), signed=not entry.unsigned)
        self.kind = kind


class Applied(_Atom):
    """A function of the table. Where it is undefined, the atom is 0.

    Beside a factor that may be 0, as in c*log(1 + 1/c), a logarithm's operand may be undefined too.
    No rule may then open the logarithm, or learn from its operand.
    """

    def __init__(self, function: str, parts: tuple["Poly", ...], *, signed: bool) -> None:
        is_smooth = FUNCTIONS[function].derivative is not None or not parts
        constant = is_smooth and all(part.constant for part in parts)
        varies = any(part.varies for part in parts)
        super().__init__(function, parts, signed=signed, varies=varies, constant=constant)
        self.function, self.has_brackets = function, False


class Declared(_Atom):
    """A function that is only declared convex or concave."""

    def __init__(self, function: str, operand: "Poly") -> None:
        super().__init__(function, (operand,), signed=True, varies=operand.varies)
        self.function, self.has_brackets = function, False


class Opaque(_Atom):
    """A term as it was written, of which nothing is known but perhaps its sign."""

    def __init__(self, term: Term, *, signed: bool = True) -> None:
        super().__init__(term, signed=signed, varies=bool(term.free))
        self.term = term

    def order(self) -> tuple[object, ...]:
        return "Opaque", repr(self.term), ()


class Before(Opaque):
    """The sum or product of the entries before the one in hand, however its body is written."""

    def __init__(self, term: Reduce, entry: "Poly", *, signed: bool) -> None:
        super().__init__(term, signed=signed)
        self.kind, self.entry = term.kind, entry
        self._key = "Before", term.kind, (entry,)
        self._hash = hash(self._key)

    def order(self) -> tuple[object, ...]:
        return "Before", self.kind, (self.entry.order(),)


class Raised(Opaque):
    """A real power of what may be 0 or negative, however its base and its exponent are written.

    Its ``term`` is one of those spellings. That may divide by 0 where another does not.
    """

    def __init__(self, term: Term, base: "Poly", exponent: "Poly") -> None:
        super().__init__(term, signed=not base.unsigned)
        self.base, self.exponent = base, exponent
        self._key = "Raised", "", (base, exponent)
        self._hash = hash(self._key)

    def order(self) -> tuple[object, ...]:
        return "Raised", "", (self.base.order(), self.exponent.order())


Atom: TypeAlias = Prime | Symbol | Position | Sign | Bracket | Reduced | Applied | Declared | Opaque


def all_parts(atoms: Iterable[Atom]) -> list[Atom]:
    """The atoms and, in turn, those of their operands. A sign gives way to its magnitude."""
    found: dict[Atom, None] = {}
    pending = deque(atoms)
    while pending:
        atom = pending.popleft()
        if (atom := atom.of or atom) not in found:
            found[atom] = None
            pending.extend(inner for part in atom.parts for inner in part.atoms())
    return list(found)


def is_reduced(atom: Atom, *kinds: str) -> TypeGuard[Reduced]:
    """Whether it is an aggregate of one of these kinds."""
    return isinstance(atom, Reduced) and atom.kind in kinds


def is_applied(atom: Atom, *functions: str) -> TypeGuard[Applied]:
    return isinstance(atom, Applied) and atom.function in functions
