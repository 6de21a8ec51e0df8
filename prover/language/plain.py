"""The plain syntax, as in ``sum(x*y)^2 <= sum(x^2) * sum(y^2)``. Its terms are in letters."""

import re
from collections.abc import Iterator
from fractions import Fraction
from itertools import pairwise
from typing import Any, get_args

from prover.errors import InputError, Place
from prover.kernel.definitions import SIGNATURES
from prover.kernel.functions import FUNCTIONS, INDICATORS
from prover.kernel.statement import Relation
from prover.kernel.terms import (
    ALL,
    Apply,
    Call,
    Defined,
    Entry,
    Inv,
    Neg,
    Pow,
    Range,
    Reduce,
    Reduction,
    Term,
    Var,
)
from prover.language import build, notation, vocabulary
from prover.language.parsing import (
    RELATIONS,
    SUPERSCRIPTS,
    Builder,
    Formula,
    Grammar,
    Lexeme,
    check_length,
    lexeme,
    read_number,
    signed,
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
         | NAME OPEN arguments CLOSE -> call
         | OPEN condition CLOSE -> brackets
    arguments: condition (_COMMA condition)* [_FOR NAME [_FROM sum _TO sum]] [_IF condition]
    ?condition: sum (RELATION sum)*
    %declare _FOR _FROM _TO _IF
    %declare RELATION WORD _COMMA SIGN TIMES SLASH POWER NUMBER NAME OPEN CLOSE
"""
_TOKEN = re.compile(
    rf"""\s*(?:
        (?P<NUMBER>(?:[0-9]+(?:\.[0-9]*)?|\.[0-9]+)(?:[eE][-+]?[0-9]+)?)
      | (?P<WORD>con(?:vex|cave)\s+on\s+(?:positive|nonnegative)\s+numbers\b)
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
_KEYWORDS = {"for": "_FOR", "from": "_FROM", "to": "_TO", "if": "_IF"}
_REDUCTIONS: dict[str, Reduction] = {kind: kind for kind in get_args(Reduction)}
_SPELLED = [
    (word, name)
    for table in (notation.FUNCTIONS, notation.QUANTITIES)
    for name, spelling in table.items()
    for word in (spelling.plain, *spelling.also)
    if word != "pi"
]
WORDS = tuple(dict.fromkeys([*_REDUCTIONS, "sqrt", "dot", *dict(_SPELLED), *notation.BASES]))


def parse(text: str, source: str) -> Formula[Term]:
    """The formula in a text, which ``source`` names in messages.

    A function that is none of the WORDS is left for a hypothesis to explain. With one argument it
    is a Call, and with more an Apply whose name begins with OWN.
    """
    check_length(text, source)
    return _GRAMMAR.parse(_tokens(text, source), Place(source, text, len(text.rstrip())))


def parse_expression(text: str, source: str) -> Term:
    """The one expression in a text that has no relation."""
    formula = parse(text, source)
    if formula.relations or len(formula.lists[0]) > 1:
        raise InputError("expected one expression", Place(source, text, 0))
    return formula.lists[0][0]


def parse_links(text: str, source: str) -> tuple[Relation, ...]:
    """The links of a text that is one relation or a chain of them."""
    formula = parse(text, source)
    lists, relations = formula.lists, formula.relations
    if not 0 < len(relations) < len(lists) or any(len(items) > 1 for items in lists):
        raise InputError("expected an inequality", Place(source, text, 0))
    pairs = zip(pairwise(lists), relations, strict=True)
    return tuple(Relation(left, str(op), right) for ((left,), (right,)), op in pairs)


def _tokens(text: str, source: str) -> Iterator[Lexeme]:
    previous = ""
    for match in _TOKEN.finditer(text.rstrip()):
        kind = "OTHER" if match["OTHER"] else str(match.lastgroup)
        word, place = match[kind], Place(source, text, match.start(kind))
        if kind == "OTHER":
            kind, word = "NAME", _letter(word, place) + match["SUFFIX"]
        if kind == "WORD":
            word = " ".join(word.split()[::2])
        if kind == "ACCENTED":
            kind, word = "NAME", word[:-2] + "_star" if word[-1] == "*" else word[:-1] + "_prime"
        if kind == "NAME" and not vocabulary.NAME.fullmatch(word):
            raise InputError("expected a name of at most 40 characters", place)
        if previous == "NAME" and word in vocabulary.DECLARATIONS:
            kind = "WORD"
        # After an operand no name can stand, so these words stay free as names.
        if previous in ("NAME", "NUMBER", "CLOSE", "SUPERSCRIPT") and word in _KEYWORDS:
            kind = _KEYWORDS[word]
        if kind == "SUPERSCRIPT":
            yield from superscript(word, place)
        else:
            yield lexeme(kind, RELATIONS.get(word, "-" if word == "−" else word), place)
        previous = kind


def _letter(character: str, place: Place) -> str:
    """The name for a character that begins no other token, such as a Greek letter."""
    if character == "∞":
        return "inf"
    if character == "!":
        raise InputError("for a factorial, write prod(j for j from 1 to n)", place)
    if (name := vocabulary.greek_name(character)) is None:
        raise InputError(
            f"expected a number, a name or an operator, but found {character!a}", place
        )
    return name


class _Builder(Builder):
    """Makes terms as lark reduces. Each method is named for a rule of the grammar."""

    def sum(self, children: list[Any]) -> Term:
        return build.add(Neg(term) if negative else term for negative, term in signed(children))

    def number(self, children: list[Lexeme]) -> Term:
        return build.number(read_number(children[0]), children[0].place)

    def name(self, children: list[Lexeme]) -> Term:
        return Var(str(children[0]), place=children[0].place)

    def product(self, children: list[Any]) -> Term:
        pairs = zip(children[1::2], children[2::2], strict=True)
        return build.mul([children[0], *(Inv(x) if op == "/" else x for op, x in pairs)])

    def power(self, children: list[Any]) -> Term:
        return Pow(children[0], children[2])

    def brackets(self, children: list[Any]) -> Any:
        opening, content, closing = children
        if (wanted := ")" if opening == "(" else "]") != closing:
            raise InputError(f"expected '{wanted}', but found '{closing}'", closing.place)
        return content

    def condition(self, children: list[Any]) -> Term:
        """The indicator of a relation, or of a chain of them."""
        for relation in children[1::2]:
            if relation not in INDICATORS:
                raise InputError(f"expected no {relation} in a condition", relation.place)
        links = zip(children[::2], children[1::2], children[2::2], strict=False)
        return build.mul(Apply(str(op), (left, right)) for left, op, right in links)

    def arguments(self, children: list[Any]) -> tuple[tuple[Term, ...], str, Range]:
        *args, letter, first, last, condition = children
        return tuple(args), str(letter or ""), Range(first and (first, last), condition)

    def call(self, children: list[Any]) -> Term:
        word, place = str(children[0]), children[0].place
        args, letter, span = self.brackets(children[1:])
        if word in _REDUCTIONS and len(args) == 1:
            return Reduce(_REDUCTIONS[word], args[0], span, letter, place=place)
        if letter or span != ALL:
            raise InputError("expected 'for' and 'if' only in sum, prod, max, min or E", place)
        if word in WORDS:
            return _function(word, args, place)
        if word in vocabulary.OUTSIDE:
            raise vocabulary.outside(vocabulary.OUTSIDE[word], place)
        if len(args) > 1:
            return Apply(vocabulary.OWN + word, args, place=place)
        return (Entry if children[1] == "[" else Call)(word, args[0], place=place)


def _function(word: str, args: tuple[Term, ...], place: Place) -> Term:
    """What one of the WORDS means with so many arguments."""
    match word, args:
        case "sqrt", (operand,):
            return build.power(operand, Fraction(1, 2))
        case "dot", (_, _):
            return Reduce("sum", build.mul(args), place=place)
        case "norm", (_,):
            return Defined("norm", args, (build.number(2),), place=place)
        case "norm", (vector, Var(order)) if order in vocabulary.INFINITY_WORDS:
            return Defined("max_norm", (vector,), place=place)
        case _, (operand,) if word in notation.BASES:
            return Apply("log_base", (operand, build.number(notation.BASES[word])), place=place)
    meanings = {name for spelled, name in _SPELLED if spelled == word}
    for name, function in FUNCTIONS.items():
        if name in meanings and len(args) == (function.arity or max(2, len(args))):
            return Apply(name, args, place=place)
    for kind, (vectors, numbers) in SIGNATURES.items():
        if kind in meanings and len(args) == vectors + numbers:
            return Defined(kind, args[:vectors], args[vectors:], place=place)
    if word in _REDUCTIONS:
        raise InputError(f"expected one argument of {word}", args[1].place)
    count = "fewer" if len(args) > 1 else "more"
    raise InputError(f"expected {count} arguments of {word}", args[-1].place)


_GRAMMAR = Grammar(
    _RULES, _Builder(), lambda allowed: "a number, a name or '('" if "NUMBER" in allowed else ""
)
