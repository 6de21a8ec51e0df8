"""The plain syntax, as in ``sum(x*y)^2 <= sum(x^2) * sum(y^2)``."""

import re
from collections.abc import Iterator
from fractions import Fraction
from itertools import pairwise
from typing import Any

from prover.errors import InputError, Place
from prover.kernel.syntax import Expr, Relation
from prover.language import build, vocabulary
from prover.language.parsing import (
    RELATIONS,
    SUPERSCRIPTS,
    Builder,
    Formula,
    Grammar,
    Lexeme,
    check_length,
    lexeme,
    superscript,
)

_RULES = """
    formula: items (RELATION items)* WORD?
    items: sum (_COMMA sum)*
    ?sum: SIGN* product (SIGN+ product)*
    ?product: power ((TIMES | SLASH) signed)*
    ?signed: power | SIGN+ power -> sum
    ?power: atom (POWER signed)?
    ?atom: NUMBER -> number
         | NAME -> name
         | NAME OPEN items CLOSE -> call
         | OPEN sum CLOSE -> brackets
    %declare RELATION WORD _COMMA SIGN TIMES SLASH POWER NUMBER NAME OPEN CLOSE
"""
_TOKEN = re.compile(
    rf"""\s*(?:
        (?P<NUMBER>(?:[0-9]+(?:\.[0-9]*)?|\.[0-9]+)(?:[eE][-+]?[0-9]+)?)
      | (?P<ACCENTED>[A-Za-z][A-Za-z0-9]*(?:['′]|\^\*))
      | (?P<NAME>[A-Za-z][A-Za-z0-9_]*)
      | (?P<POWER>\^|\*\*) | (?P<TIMES>[*·×⋅]) | (?P<SLASH>/) | (?P<SIGN>[-+−])
      | (?P<OPEN>[(\[]) | (?P<CLOSE>[)\]]) | (?P<_COMMA>,)
      | (?P<RELATION>{"|".join(sorted(RELATIONS, key=len, reverse=True))})
      | (?P<SUPERSCRIPT>[{SUPERSCRIPTS}]+)
      | (?P<OTHER>\S)(?P<SUFFIX>[A-Za-z0-9_]*)
    )""",
    re.VERBOSE,
)
_ONE_ARGUMENT = ("sum", "mean", "E", "abs", "sqrt", "Var")
FUNCTIONS = (*_ONE_ARGUMENT, "max", "min", "norm", "Cov")


def parse(text: str, source: str) -> Formula:
    """A call of anything but FUNCTIONS is left as a "call" node, for a named sum."""
    check_length(text, source)
    return _GRAMMAR.parse(_tokens(text, source), Place(source, text, len(text.rstrip())))


def parse_expression(text: str, source: str) -> Expr:
    formula = parse(text, source)
    if formula.relations or len(formula.lists[0]) > 1:
        raise InputError("expected one expression", Place(source, text, 0))
    return formula.lists[0][0]


def parse_links(text: str, source: str) -> tuple[Relation, ...]:
    """A relation or a chain of them."""
    formula = parse(text, source)
    lists, relations = formula.lists, formula.relations
    if not 0 < len(relations) < len(lists) or any(len(items) > 1 for items in lists):
        raise InputError("expected an inequality", Place(source, text, 0))
    pairs = zip(pairwise(lists), relations, strict=True)
    return tuple(Relation(left, str(op), right) for ((left,), (right,)), op in pairs)


def covariance(first: Expr, second: Expr) -> Expr:
    centred = [build.add([x, build.neg(build.call("E", x))]) for x in (first, second)]
    return build.call("E", build.power(centred[0], 2) if first == second else build.mul(centred))


def _tokens(text: str, source: str) -> Iterator[Lexeme]:
    previous = ""
    for match in _TOKEN.finditer(text.rstrip()):
        kind = "OTHER" if match["OTHER"] else str(match.lastgroup)
        word, place = match[kind], Place(source, text, match.start(kind))
        if kind == "OTHER":
            kind, word = "NAME", _letter(word, place) + match["SUFFIX"]
        if kind == "ACCENTED":
            kind, word = "NAME", word[:-2] + "_star" if word[-1] == "*" else word[:-1] + "_prime"
        if kind == "NAME" and not vocabulary.NAME.fullmatch(word):
            raise InputError("expected a name of at most 40 characters", place)
        if previous == "NAME" and (
            word in vocabulary.DOMAIN_WORDS or word in vocabulary.ROLE_WORDS
        ):
            kind = "WORD"
        if kind == "SUPERSCRIPT":
            yield from superscript(word, place)
        else:
            yield lexeme(kind, RELATIONS.get(word, "-" if word == "−" else word), place)
        previous = kind


def _letter(character: str, place: Place) -> str:
    if character == "∞":
        return "inf"
    if character == "!":
        raise vocabulary.outside(vocabulary.OUTSIDE["!"], place)
    if (name := vocabulary.greek_name(character)) is None:
        raise InputError(
            f"expected a number, a name or an operator, but found {character!a}", place
        )
    return name


class _Builder(Builder):
    def product(self, children: list[Any]) -> Expr:
        pairs = zip(children[1::2], children[2::2], strict=True)
        return build.mul([children[0], *(build.inv(x) if op == "/" else x for op, x in pairs)])

    def power(self, children: list[Any]) -> Expr:
        return build.call("pow", children[0], children[2])

    def brackets(self, children: list[Any]) -> Any:
        opening, content, closing = children
        if (wanted := ")" if opening == "(" else "]") != closing:
            raise InputError(f"expected '{wanted}', but found '{closing}'", closing.place)
        return content

    def call(self, children: list[Any]) -> Expr:
        function, args = str(children[0]), self.brackets(children[1:])
        place = children[0].place
        if function in vocabulary.OUTSIDE:
            raise vocabulary.outside(vocabulary.OUTSIDE[function], place)
        if children[1] == "[" and function not in FUNCTIONS:
            raise InputError("expected no index: write sum(x) for the sum of all x[i]", place)
        if function in _ONE_ARGUMENT and len(args) > 1:
            raise InputError(f"expected one argument of {function}", args[1].place)
        if function == "norm":
            return _norm(args, place)
        if function == "sqrt":
            return build.power(args[0], Fraction(1, 2))
        if function in ("Var", "Cov") and len(args) == 1 + (function == "Cov"):
            return covariance(args[0], args[-1])
        if function in ("max", "min") and len(args) > 1:
            return Expr("greatest" if function == "max" else "least", args, place=place)
        if function in FUNCTIONS and function != "Cov":
            return Expr(function, args, place=place)
        return Expr("call", args, name=function, place=place)


def _norm(args: tuple[Expr, ...], place: Place) -> Expr:
    if len(args) > 2:
        raise InputError("expected norm(x) or norm(x, p)", args[2].place)
    order = args[1] if len(args) == 2 else build.number(2)
    if order.op == "name" and order.name in vocabulary.INFINITY_WORDS:
        order = Expr("infinity", place=order.place)
    return Expr("norm", (args[0], order), place=place)


_GRAMMAR = Grammar(
    _RULES, _Builder(), lambda allowed: "a number, a name or '('" if "NUMBER" in allowed else ""
)
