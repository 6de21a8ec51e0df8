"""Plain text for terms and statements. Reading it gives the same thing back."""

from collections.abc import Collection
from dataclasses import dataclass
from fractions import Fraction
from typing import assert_never

from flint import fmpz

from prover.kernel.functions import INDICATORS
from prover.kernel.statement import Domain, Relation, Statement
from prover.kernel.terms import (
    Add,
    Aggregate,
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
from prover.language import build, notation, vocabulary

# How tightly a text binds, from the loosest.
_SUM, _PRODUCT, _POWER, _ATOM = range(4)
_DOMAIN_SUFFIX: dict[Domain, str] = {"positive": "> 0", "nonnegative": ">= 0", "real": "real"}
_BASE_NAMES = {build.number(2): "log2", build.number(10): "log10"}


def show_number(value: Fraction) -> str:
    """The number as digits or as a fraction, however long. Python's own ``str`` has a limit."""
    numerator = str(fmpz(value.numerator))
    return numerator if value.denominator == 1 else f"{numerator}/{fmpz(value.denominator)}"


def show(term: Term, index: str = "i") -> str:
    """The text of a term in a statement whose own index has this letter."""
    return _Printer(term, (index,)).text(term)


def inner_letter(term: Reduce, letters: Collection[str], whole: Term) -> str:
    """A letter for the index of ``term`` that hides no index around it, and no name."""
    taken = {*letters, *whole.names()}
    is_usable = vocabulary.NAME.fullmatch(term.letter) and term.letter not in taken
    return term.letter if is_usable else vocabulary.fresh("ijklrs", taken)


def is_self_contained(term: Reduce) -> bool:
    """Whether it runs over 1..n with no use of an outer index, so that it needs no own letter."""
    return not (term.free or term.range.ends)


@dataclass(frozen=True)
class _Printer:
    """``letters`` name the indices in scope, by level. The last is the statement's own."""

    whole: Term
    letters: tuple[str, ...]
    bare_entries: bool = True

    def text(self, term: Term, tightness: int = _SUM) -> str:
        """The term's text, in brackets if it binds less tightly than its place needs."""
        text, binds = self._written(term)
        return text if binds >= tightness else f"({text})"

    def _written(self, term: Term) -> tuple[str, int]:
        """The term's text, and how tightly that binds."""
        match term:
            case Number(value):
                return show_number(value), _ATOM if value.denominator == 1 else _PRODUCT
            case Var(name):
                return name, _ATOM
            case Index(level):
                return self.letters[level], _ATOM
            case Entry(name, index):
                is_bare = self.bare_entries and index == Index()
                return name if is_bare else f"{name}[{self.text(index)}]", _ATOM
            case Neg(operand):
                return "-" + self.text(operand, _PRODUCT), _SUM
            case Inv(operand):
                return "1/" + self.text(operand, _POWER), _PRODUCT
            case Add((first, *later)):
                opening = self.text(first, _SUM if isinstance(first, Neg) else _PRODUCT)
                return opening + "".join(map(self._later_term, later)), _SUM
            case Mul((first, *later)):
                is_long = any(x.depth > 2 and _is_aggregate_power(x) for x in term.factors)
                space = " " if is_long else ""
                opening = self.text(first, _PRODUCT if isinstance(first, Number) else _POWER)
                return opening + "".join(self._later_factor(x, space) for x in later), _PRODUCT
            case Add() | Mul():
                return "1" if isinstance(term, Mul) else "0", _ATOM
            case Pow():
                return self._power(term)
            case Apply():
                return self._applied(term), _ATOM
            case Call(function, operand):
                return f"{function}({self.text(operand)})", _ATOM
            case Reduce():
                return self._reduced(term), _ATOM
            case Defined():
                return self._defined(term), _ATOM
        assert_never(term)

    def _later_term(self, term: Term) -> str:
        if isinstance(term, Neg):
            return " - " + self.text(term.operand, _PRODUCT)
        return " + " + self.text(term, _PRODUCT)

    def _later_factor(self, factor: Term, space: str) -> str:
        if isinstance(factor, Inv):
            return f"{space}/{space}{self.text(factor.operand, _POWER)}"
        return f"{space}*{space}{self.text(factor, _POWER)}"

    def _power(self, term: Pow) -> tuple[str, int]:
        base, exponent = term.base, term.exponent
        if build.literal(exponent) == Fraction(1, 2) and not isinstance(base, Aggregate):
            return f"sqrt({self.text(base)})", _ATOM
        bare = isinstance(exponent, Neg) and self._written(exponent.operand)[1] == _ATOM
        return f"{self.text(base, _ATOM)}^{self.text(exponent, _SUM if bare else _ATOM)}", _POWER

    def _applied(self, term: Apply) -> str:
        if term.function in INDICATORS:
            return f"[{self._condition(term)}]"
        name, operands = notation.FUNCTIONS[term.function].plain, term.operands
        if term.function == "log_base" and operands[1] in _BASE_NAMES:
            name, operands = _BASE_NAMES[operands[1]], operands[:1]
        return f"{name}({', '.join(map(self.text, operands))})" if operands else name

    def _condition(self, term: Term) -> str:
        """An indicator as its bare relation, and any other term as usual."""
        if isinstance(term, Apply) and term.function in INDICATORS:
            return f" {term.function} ".join(map(self.text, term.operands))
        return self.text(term)

    def _reduced(self, term: Reduce) -> str:
        inner, clause = self._under_own_index(), ""
        if not is_self_contained(term):
            letter = inner_letter(term, self.letters, self.whole)
            inner, clause = _Printer(self.whole, (letter, *self.letters), False), f" for {letter}"
        if term.range.ends:
            clause += " from {} to {}".format(*map(self.text, term.range.ends))
        if term.range.condition:
            clause += f" if {inner._condition(term.range.condition)}"
        return f"{term.kind}({inner.text(term.body)}{clause})"

    def _under_own_index(self) -> "_Printer":
        """The printer for the body of an aggregate that is written with no index."""
        return _Printer(self.whole, (self.letters[-1], *self.letters))

    def _defined(self, term: Defined) -> str:
        inner = self._under_own_index()
        args = list(map(inner._condition if term.kind == "Pr" else inner.text, term.vectors))
        args += ["inf"] if term.kind == "max_norm" else map(self.text, term.parameters)
        return f"{notation.QUANTITIES[term.kind].plain}({', '.join(args)})"


def _is_aggregate_power(term: Term) -> bool:
    while isinstance(term, Pow | Inv):
        term = term.args[0]
    return isinstance(term, Aggregate)


def show_relation(relation: Relation, index: str = "i") -> str:
    return f"{show(relation.left, index)} {relation.op} {show(relation.right, index)}"


def show_claim(statement: Statement) -> str:
    links = "".join(f" {link.op} {show(link.right, statement.index)}" for link in statement.claim)
    return show(statement.claim[0].left, statement.index) + links


def show_hypotheses(statement: Statement) -> list[str]:
    return [show_relation(hypothesis, statement.index) for hypothesis in statement.hypotheses]


def show_assumptions(statement: Statement) -> list[str]:
    """The ``assume`` with which ``show_claim`` reads as this very statement."""
    lines = [f"{statement.length} length", f"{statement.index} index"]
    # Beside an equation for x, the reader would take x > 0 for one more hypothesis.
    equated = {side for h in statement.hypotheses if h.op == "==" for side in h.sides}
    for role, domains in (("sequence", statement.sequences), ("scalar", statement.scalars)):
        for name, domain in domains.items():
            suffix = domain if statement.term_of(name) in equated else _DOMAIN_SUFFIX[domain]
            lines += [f"{name} {role}", f"{name} {suffix}"]
            if name in statement.whole:
                lines.append(f"{name} whole")
            if name in statement.subsets:
                lines.append(f"{name} subset")
    for name, shape in statement.functions.items():
        where = "" if shape.domain == "real" else f" on {shape.domain} numbers"
        lines.append(f"{name} {shape.curvature}{where}")
    return lines + show_hypotheses(statement)
