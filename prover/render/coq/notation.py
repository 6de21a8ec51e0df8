"""Terms in Coq's notation, as the user wrote them.

Some brackets are left out, but Coq's tree is always ours, joined from the left. Wherever a term is
defined, Coq gives its text the same value; ``scope`` sees to that for ``real_power``.
"""

import re
from collections.abc import Mapping
from dataclasses import dataclass, replace
from fractions import Fraction
from typing import assert_never

from prover.kernel.context import Context
from prover.kernel.ratios import fixed
from prover.kernel.statement import Relation
from prover.kernel.terms import (
    ALL,
    FIRST,
    PREVIOUS,
    Add,
    Apply,
    Call,
    Defined,
    Entry,
    Index,
    Inv,
    Mul,
    Neg,
    Number,
    Pow,
    Reduce,
    Term,
    Var,
)
from prover.language import build, vocabulary
from prover.render.coq.places import Place
from prover.render.coq.refusals import Uncovered, quoted
from prover.render.coq.spellings import unfolded

# How tightly a text binds. One that binds less tightly than its place asks gets brackets.
_SUM, _PRODUCT, _POWER, _CALL, ATOM = range(5)
# Coq's ^ takes a number in unary.
_LARGEST_WHOLE_POWER = 100
# Coq multiplies whole numbers bit by bit.
_LARGEST_BITS = 4000
AGGREGATES = {"sum": "sum", "prod": "product", "max": "maximum", "min": "minimum"}
MARKS = {"<=": "if_le", "<": "if_lt", "==": "if_eq", "!=": "if_ne"}
FUNCTIONS = {"abs": "Rabs", "greatest": "Rmax", "least": "Rmin", "log": "ln", "exp": "exp", **MARKS}
_RELATIONS = {"==": "=", "!=": "<>"}


def digits(value: Fraction, bar: str = "/") -> str:
    if (value.numerator * value.denominator).bit_length() > _LARGEST_BITS:
        raise Uncovered(f"it has a number of more than {_LARGEST_BITS:,} bits")
    return str(value).replace("/", bar)


def number(value: Fraction, bar: str = "/") -> str:
    """As a real number, or with the bar "#" as one of Coq's rationals."""
    text = digits(value, bar)
    return text if text.isdigit() else f"({text})"


def is_odd(exponent: Fraction) -> bool:
    """Whether the power keeps the sign of its base."""
    return bool(exponent.numerator % 2 and exponent.denominator % 2)


@dataclass(frozen=True)
class Notation:
    """``names`` has the Coq name of each name, and ``index`` that of the index in hand.

    Those of the sums further out are the ``outer`` ones, from the inside.
    """

    context: Context
    names: Mapping[str, str]
    length: str = "n"
    index: str = "i"
    outer: tuple[str, ...] = ()

    def __call__(self, term: Term, tightness: int = _SUM) -> str:
        text, binds = self._written(unfolded(term, self.context.statement))
        return text if binds >= tightness else f"({text})"

    def relation(self, relation: Relation) -> str:
        op = _RELATIONS.get(relation.op, relation.op)
        return f"{self(relation.left)} {op} {self(relation.right)}"

    def rational(self, exponent: Term) -> Fraction | None:
        """The exponent's value, or None if the power is written with real_power.

        Putting in a sealed value or a place must not change which, as Coq compares the texts.
        """
        if any(map(build.is_marked, exponent.walk())) or exponent.free:
            return None
        value = self.context.rational(exponent)
        return None if value is None else fixed(value)

    def times(self, power: Pow) -> int | None:
        """The exponent of a power that is written with ^, and None for any other."""
        value = self.rational(power.exponent)
        if value is None or value.denominator != 1:
            return None
        return int(value) if 0 <= value <= _LARGEST_WHOLE_POWER else None

    def order(self, norm: Defined) -> Fraction:
        if (value := self.rational(norm.parameters[0])) is None:
            raise Uncovered("it has a norm whose order is not a rational number")
        return value

    def _written(self, term: Term) -> tuple[str, int]:
        match term:
            case Add((Index(level), last)) if last == Neg(FIRST):
                return f"INR {self._letter(level)}", _CALL
            case Number(value):
                return digits(value), ATOM if value.denominator == 1 else _PRODUCT
            case Var(name) if name not in self.names:
                return f"INR {self.length}", _CALL
            case Var(name):
                return self.names[name], ATOM
            case Index(level):
                return f"INR (1 + {self._letter(level)})", _CALL
            case Entry(name, index):
                return f"{self.names[name]}[{self.place(index)}]", ATOM
            case Neg(operand):
                # Coq would read - 0 as one number.
                return "- " + re.sub("^0$", "(0)", self(operand, _POWER)), _SUM
            case Inv(operand):
                return "/ " + self(operand, _CALL), _SUM
            case Add(args):
                first = self(args[0], _SUM if isinstance(args[0], Neg) else _PRODUCT)
                return " ".join([first, *map(self._summand, args[1:])]), _SUM
            case Mul(args):
                return " ".join([self(args[0], _PRODUCT), *map(self._factor, args[1:])]), _PRODUCT
            case Pow():
                return self._power(term)
            case Apply(function) if function not in FUNCTIONS:
                raise Uncovered(f"it has no notation for {quoted(term)}")
            case Apply(function, operands):
                return " ".join([FUNCTIONS[function], *(self(x, ATOM) for x in operands)]), _CALL
            case Call(function, operand):
                return f"{self.names[function]} {self(operand, ATOM)}", _CALL
            case Defined(kind):
                order = f" {number(self.order(term))}" if term.parameters else ""
                return f"{kind} {self.length} {self.function(term.body)}{order}", _CALL
            case Reduce():
                return self._aggregate(term), _CALL
        assert_never(term)

    def place(self, index: Term) -> str:
        """Coq counts entries from 0."""
        place = Place.of(index, self.length_term)
        if isinstance(place.origin, Index):
            return place.text(self._letter(place.origin.level), self.length)
        return place.text("0" if place.origin == FIRST else f"pred {self.length}", self.length)

    def _letter(self, level: int) -> str:
        return (self.index, *self.outer)[level]

    @property
    def length_term(self) -> Term:
        return Var(self.context.statement.length)

    def _power(self, power: Pow) -> tuple[str, int]:
        base, exponent = self(power.base, ATOM), self.rational(power.exponent)
        if exponent is None:
            return f"real_power {base} {self(power.exponent, ATOM)}", _CALL
        if self.times(power) is not None:
            return f"{base} ^ {exponent}", _POWER
        if exponent == Fraction(1, 2):
            return f"sqrt {base}", _CALL
        return f"{'odd_power' if is_odd(exponent) else 'power'} {base} {number(exponent)}", _CALL

    def _aggregate(self, term: Reduce) -> str:
        count = self.count(term)
        entries = self.function(term.body, rename=term.range != ALL)
        return f"{AGGREGATES[term.kind]} {count} {entries}"

    def count(self, term: Reduce) -> str:
        """How many entries it runs over. They must be the first ones."""
        if term.kind in AGGREGATES and term.range == ALL:
            return self.length
        counts = {
            build.number(0): "0",
            build.minus(FIRST, FIRST): "0",
            FIRST: "1",
            PREVIOUS: self.index,
            Index(): f"(1 + {self.index})",
            build.minus(self.length_term, FIRST): f"(pred {self.length})",
            self.length_term: self.length,
        }
        ends, is_total = term.range.ends, term.kind in ("sum", "prod") and not term.range.condition
        if not (is_total and ends and ends[0] == FIRST and ends[1] in counts):
            raise Uncovered(f"it has no notation for the range of {quoted(term)}")
        return counts[ends[1]]

    def function(self, body: Term, *, rename: bool = False) -> str:
        """An aggregate's body as a Coq function. Its index may hide one that it does not use."""
        letter = self.index
        if rename or body.free - {0}:
            taken = {*self.names.values(), self.length, self.index, *self.outer}
            letter = vocabulary.fresh("jklrs", taken)
        inner = replace(self, index=letter, outer=(self.index, *self.outer))
        return f"(fun {letter} => {inner(body)})"

    def _summand(self, term: Term) -> str:
        """One that is not the first, with its sign."""
        if isinstance(term, Neg):
            return f"- {self(term.operand, _PRODUCT)}"
        return f"+ {self(term, _PRODUCT)}"

    def _factor(self, term: Term) -> str:
        """One that is not the first, with its operator."""
        if isinstance(term, Inv):
            return f"/ {self(term.operand, _POWER)}"
        return f"* {self(term, _POWER)}"
