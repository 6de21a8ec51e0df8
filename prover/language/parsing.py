"""What the two grammars share: tokens with places, numbers, and messages for syntax errors."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from itertools import chain

from flint import fmpz
from lark import Lark, Token, Transformer, UnexpectedToken

from prover import limits
from prover.errors import InputError, Place, TooLargeError
from prover.kernel.syntax import Expr
from prover.language import build

RELATIONS = {
    **{op: op for op in ("<=", ">=", "<", ">", "==", "!=", "<~", ">~")},
    **{"=": "==", ":=": "==", "≤": "<=", "⩽": "<=", "≦": "<=", "≥": ">=", "⩾": ">=", "≧": ">="},
    **{"≠": "!=", "≲": "<~", "≳": ">~"},
}
SUPERSCRIPTS = "⁰¹²³⁴⁵⁶⁷⁸⁹"
BRACKETS = {"OPEN": 1, "CLOSE": -1, "BEGIN": 1, "END": -1}


class Lexeme(Token):
    """A token that knows its place in the user's text."""

    __slots__ = ("place",)
    place: Place


def lexeme(kind: str, text: str, place: Place) -> Lexeme:
    token = Lexeme(kind, text)
    token.place = place
    return token


def superscript(text: str, place: Place) -> list[Lexeme]:
    digits = "".join(str(SUPERSCRIPTS.index(character)) for character in text)
    return [lexeme("POWER", "^", place), lexeme("NUMBER", digits, place)]


@dataclass(frozen=True)
class Formula:
    """Comma-separated lists with relations between them. A declaration has one relation more."""

    lists: tuple[tuple[Expr, ...], ...]
    relations: tuple[Lexeme, ...]


def _digits(number: Lexeme) -> int:
    """About how many digits it has when written without an exponent."""
    mantissa, _, scale = number.lower().partition("e")
    return len(mantissa) + (abs(int(scale or 0)) if len(scale) <= 6 else limits.DIGITS)


def read_number(token: Lexeme) -> Expr:
    if _digits(token) > limits.DIGITS:
        raise TooLargeError(f"a number has more than {limits.DIGITS:,} digits", token.place)
    mantissa, _, scale = token.lower().partition("e")
    whole, _, decimals = mantissa.partition(".")
    # Python's own conversion stops at 4,300 digits.
    value, shift = int(fmpz(whole + decimals)), int(scale or 0) - len(decimals)
    return build.number(value * Fraction(10) ** shift if shift else value, token.place)


def check_length(text: str, source: str) -> None:
    if len(text) > limits.CHARACTERS:
        raise TooLargeError(f"{source} is longer than {limits.CHARACTERS:,} characters")


class Builder(Transformer):  # type: ignore[type-arg]
    """The rules that both grammars have. Lark calls these as it reduces."""

    def formula(self, children: list[Lexeme | tuple[Expr, ...]]) -> Formula:
        return Formula(
            tuple(child for child in children if isinstance(child, tuple)),
            tuple(child for child in children if isinstance(child, Lexeme)),
        )

    def items(self, children: list[Expr]) -> tuple[Expr, ...]:
        return tuple(children)

    def sum(self, children: list[Lexeme | Expr]) -> Expr:
        terms, negative = [], False
        for child in children:
            if isinstance(child, Expr):
                terms.append(build.neg(child) if negative else child)
                negative = False
            else:
                negative ^= child == "-"
        return build.add(terms)

    def number(self, children: list[Lexeme]) -> Expr:
        return read_number(children[0])

    def name(self, children: list[Lexeme]) -> Expr:
        return build.name(str(children[0]), children[0].place)


class Grammar:
    """An LALR grammar that is fed tokens of our own."""

    def __init__(self, rules: str, builder: Builder, expected: Callable[[set[str]], str]) -> None:
        self._rules, self._builder, self._expected = rules, builder, expected

    @cached_property
    def _parser(self) -> Lark:
        return Lark(self._rules, parser="lalr", transformer=self._builder, start="formula")

    def parse(self, tokens: Iterable[Lexeme], end: Place) -> Formula:
        parser = self._parser.parse_interactive("")
        unclosed: list[Lexeme] = []
        digits = 0
        for token in chain(tokens, [lexeme("$END", "", end)]):
            digits += min(_digits(token), limits.DIGITS) if token.type == "NUMBER" else 0
            if digits > limits.CHARACTERS:
                message = f"the numbers have more than {limits.CHARACTERS:,} digits in all"
                raise TooLargeError(message, token.place)
            try:
                result = parser.feed_token(token)
            except UnexpectedToken as error:
                message = self._complaint(token, set(error.expected), unclosed)
                raise InputError(message, token.place) from None
            if BRACKETS.get(token.type) == 1:
                unclosed.append(token)
            elif token.type in BRACKETS:
                unclosed.pop()
            if len(unclosed) > limits.NESTING:
                raise TooLargeError(f"nested more than {limits.NESTING} deep", token.place)
        assert isinstance(result, Formula)
        return result

    def _complaint(self, token: Lexeme, allowed: set[str], unclosed: Sequence[Lexeme]) -> str:
        found = f"'{token[:20]}'" if token else "the end"
        if wanted := self._expected(allowed):
            return f"expected {wanted}, but found {found}"
        if unclosed:
            opened = f"the '{unclosed[-1]}' at column {unclosed[-1].place.column}"
            return f"expected an operator or a bracket to close {opened}, but found {found}"
        if token.type in BRACKETS:
            return f"{found} closes no bracket; expected an operator or a relation"
        return f"expected an operator such as * or +, or a relation such as <=, but found {found}"
