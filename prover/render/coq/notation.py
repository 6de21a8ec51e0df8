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
from prover.kernel.definitions import meaning_of
from prover.kernel.functions import INDICATORS
from prover.kernel.ratios import fixed
from prover.kernel.statement import Relation, Statement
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
from prover.render.coq.refusals import Uncovered, quoted

_SUM, _PRODUCT, _POWER, _CALL, ATOM = range(5)
# Coq's ^ takes a number in unary.
LARGEST_WHOLE_POWER = 100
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


def sealed(term: Term) -> Term:
    """The term in a product of its own, which is written as the term is in any surroundings.

    So Coq's text of a formula at a sealed value is that of the formula, with the value put in.
    """
    return Mul((term,))


def unfolded(term: Term, statement: Statement) -> Term:
    """What a term stands for if Coq has no word for it, and else the term itself."""
    match term:
        case Mul((only,)):
            return unfolded(only, statement)
        case Defined(kind) if kind not in ("mean", "norm"):
            return unfolded(meaning_of(term), statement)
        case Apply("log_base", (operand, base)):
            return Mul((Apply("log", (operand,)), Inv(Apply("log", (base,)))))
        case Apply("greatest" | "least" as extreme, (*earlier, last)) if len(earlier) > 1:
            return Apply(extreme, (Apply(extreme, tuple(earlier)), last))
        case Apply(">" | ">=" as op, (left, right)):
            return Apply(op.replace(">", "<"), (right, left))
        case Reduce("sum", body, within) if (mark := within.condition) and not within.ends:
            is_member = isinstance(mark, Entry) and mark.name in statement.subsets
            if not (is_member or (isinstance(mark, Apply) and mark.function in INDICATORS)):
                mark = Apply("!=", (mark, build.number(0)))
            return Reduce("sum", Mul((mark, body)))
    return term


@dataclass(frozen=True)
class Notation:
    """``names`` has the Coq name of each name, and ``index`` that of the index in hand."""

    context: Context
    names: Mapping[str, str]
    length: str = "n"
    index: str = "i"

    def __call__(self, term: Term, tightness: int = _SUM) -> str:
        text, binds = self._written(unfolded(term, self.context.statement))
        return text if binds >= tightness else f"({text})"

    def relation(self, relation: Relation) -> str:
        op = _RELATIONS.get(relation.op, relation.op)
        return f"{self(relation.left)} {op} {self(relation.right)}"

    def rational(self, exponent: Term) -> Fraction | None:
        """None for a power that is written with real_power. It stays so when values are put in."""
        if any(isinstance(part, Mul) and len(part.args) == 1 for part in exponent.walk()):
            return None
        value = self.context.rational(exponent)
        return None if value is None else fixed(value)

    def order(self, norm: Defined) -> Fraction:
        if (value := self.rational(norm.parameters[0])) is None:
            raise Uncovered("it has a norm whose order is not a rational number")
        return value

    def _written(self, term: Term) -> tuple[str, int]:
        if term == PREVIOUS:
            return f"INR {self.index}", _CALL
        match term:
            case Number(value):
                return digits(value), ATOM if value.denominator == 1 else _PRODUCT
            case Var(name) if name not in self.names:
                return f"INR {self.length}", _CALL
            case Var(name):
                return self.names[name], ATOM
            case Index(0):
                return f"INR (1 + {self.index})", _CALL
            case Index():
                raise Uncovered("it has a double sum whose summand has both indices")
            case Entry(name, index):
                return f"{self.names[name]}[{self.place(index)}]", ATOM
            case Neg(operand):
                # Coq would read - 0 as one number.
                return "- " + re.sub("^0$", "(0)", self(operand, _POWER)), _SUM
            case Inv(operand):
                return "/ " + self(operand, _CALL), _SUM
            case Add(args):
                first = self(args[0], _SUM if isinstance(args[0], Neg) else _PRODUCT)
                return first + self._later(args, "+", Neg, "-", _PRODUCT), _SUM
            case Mul(args):
                return self(args[0], _PRODUCT) + self._later(args, "*", Inv, "/", _POWER), _PRODUCT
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
                return f"{kind} {self.length} {self._function(term.body)}{order}", _CALL
            case Reduce():
                return self._aggregate(term), _CALL
        assert_never(term)

    def place(self, index: Term) -> str:
        """Coq counts entries from 0."""
        places = {Index(): self.index, FIRST: "0", self._length_term: f"pred {self.length}"}
        if index not in places:
            raise Uncovered("it has shifted entries, or single ones other than the first and last")
        return places[index]

    @property
    def _length_term(self) -> Term:
        return Var(self.context.statement.length)

    def _power(self, power: Pow) -> tuple[str, int]:
        base, exponent = self(power.base, ATOM), self.rational(power.exponent)
        if exponent is None:
            return f"real_power {base} {self(power.exponent, ATOM)}", _CALL
        if exponent in range(LARGEST_WHOLE_POWER + 1):
            return f"{base} ^ {exponent}", _POWER
        if exponent == Fraction(1, 2):
            return f"sqrt {base}", _CALL
        return f"{'odd_power' if is_odd(exponent) else 'power'} {base} {number(exponent)}", _CALL

    def _aggregate(self, term: Reduce) -> str:
        if term.kind in AGGREGATES and term.range == ALL:
            return f"{AGGREGATES[term.kind]} {self.length} {self._function(term.body)}"
        counts = {build.number(0): "0", FIRST: "1", self._length_term: self.length}
        counts |= {PREVIOUS: self.index, Index(): f"(1 + {self.index})"}
        first, last = term.range.ends or (None, None)
        if term.kind not in ("sum", "prod") or term.range.condition or first != FIRST:
            raise Uncovered(f"it has no notation for {quoted(term)}")
        if last not in counts:
            raise Uncovered(f"it has no notation for the range of {quoted(term)}")
        letter = vocabulary.fresh("jklrs", {*self.names.values(), self.length, self.index})
        entries = replace(self, index=letter)._function(term.body)
        return f"{AGGREGATES[term.kind]} {counts[last]} {entries}"

    def _function(self, body: Term) -> str:
        if body.free - {0}:
            raise Uncovered("it has a double sum whose summand has both indices")
        return f"(fun {self.index} => {self(body)})"

    def _later(self, args: tuple[Term, ...], op: str, undo: type, undone: str, tight: int) -> str:
        return "".join(
            f" {undone} {self(x.args[0], tight)}" if type(x) is undo else f" {op} {self(x, tight)}"
            for x in args[1:]
        )
