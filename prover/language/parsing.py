"""What the two grammars share: tokens with places, numbers, and messages for syntax errors."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from itertools import chain, pairwise
from typing import Any, Generic, Literal, TypeVar

from flint import fmpz
from lark import Lark, Token, Transformer, UnexpectedToken

from prover import clock, limits
from prover.errors import InputError, Place, TooLargeError
from prover.kernel.statement import check_counts
from prover.language.vocabulary import are_near

RELATIONS = {
    **{op: op for op in ("<=", ">=", "<", ">", "==", "!=", "<~", ">~")},
    **{"=": "==", ":=": "==", "≤": "<=", "⩽": "<=", "≦": "<=", "≥": ">=", "⩾": ">=", "≧": ">="},
    **{"≠": "!=", "≲": "<~", "≳": ">~"},
}
COMPARISONS = frozenset(RELATIONS.values())
SUPERSCRIPTS = "⁰¹²³⁴⁵⁶⁷⁸⁹"
BRACKETS = {"OPEN": 1, "CLOSE": -1, "BEGIN": 1, "END": -1}
_TOKENS_BETWEEN_LOOKS_AT_THE_CLOCK = 500
# A longer exponent after the e of a number is too large, whatever it says.
_LONGEST_SCALE = 6

Item = TypeVar("Item")
ItemKind = Literal["number", "entry", "dots", "other"]


class Lexeme(Token):
    """A token that knows its place in the user's text."""

    __slots__ = ("place",)
    place: Place


def lexeme(kind: str, text: str, place: Place) -> Lexeme:
    token = Lexeme(kind, text)
    token.place = place
    return token


def superscript(text: str, place: Place) -> list[Lexeme]:
    """The tokens of a power that is typed in raised digits, as in x²."""
    digits = "".join(str(SUPERSCRIPTS.index(character)) for character in text)
    return [lexeme("POWER", "^", place), lexeme("NUMBER", digits, place)]


@dataclass(frozen=True)
class Formula(Generic[Item]):
    """Comma-separated lists with relations between them. A declaration has one relation more."""

    lists: tuple[tuple[Item, ...], ...]
    relations: tuple[Lexeme, ...]
    # The positions of the lists that are no lists, as the word "and" ends a condition in them.
    breaks: frozenset[int] = frozenset()

    @property
    def items(self) -> tuple[Item, ...]:
        return tuple(item for items in self.lists for item in items)


def separate(formula: Formula[Item], kind: Callable[[Item], ItemKind]) -> Iterator[Formula[Item]]:
    """The conditions in a formula: ``x > 0, y > 0`` is two, and ``0 < x, y < 1`` is one.

    ``kind`` says what an item is. Raises InputError where a comma could be read in either way.
    """
    lists, relations, start = list(formula.lists), formula.relations, 0
    # Each list between two relations may hold the end of one condition and the start of the next.
    # The next may be a declaration, as in "x > 0, y real", whose word has no list after it.
    for position in range(1, len(relations)):
        items, before = lists[position], kind(lists[position - 1][-1])
        kinds = [kind(item) for item in items]
        is_span = relations[position - 1] == "==" and kinds[0] != "entry" and "dots" in kinds
        cut = kinds.index("dots") + 2 if is_span else 1
        after = lists[position + 1][:1] if lists[position + 1 :] else ()
        is_bounded = before == "number" and "number" not in kinds
        if set(kinds) <= {"entry", "dots"}:
            is_bounded |= "entry" not in (before, *map(kind, after))
        # In "1 < x, y > 2", "0 < x, y == 1" and "0 < x, y < x" the list lies between no two bounds.
        ops = relations[position - 1][0] + relations[position][0]
        is_bounded &= position not in formula.breaks
        is_bounded &= ops not in ("<>", "><", "<=", ">=", "==") and not any(
            x in items for x in after
        )
        if len(items) <= cut or (is_bounded and _are_alike(items, kinds)):
            continue
        if kinds[0] != "number" and relations[position - 1] != "in" and len(items) > cut + 1:
            raise InputError("expected one condition at a time", relations[position].place)
        is_open = after and position not in formula.breaks
        if is_bounded or (is_open and _may_be_a_list(lists[position - 1][-1], *items[:2])):
            message = "this may be two conditions or one on both; give each as a hypothesis"
            raise InputError(message, relations[position].place)
        yield Formula((*lists[start:position], items[:cut]), relations[start:position])
        lists[position], start = items[cut:], position
    last = [kind(item) for item in lists[-1]]
    if relations and len(last) > 1 and set(last) == {"number"}:
        raise InputError("expected one number; write 0.5 for 0,5", relations[-1].place)
    for (lefts, rights), op in zip(pairwise(lists[start:]), relations[start:], strict=False):
        if op in COMPARISONS and len(lefts) == len(rights) > 1:
            if "dots" not in map(kind, (*lefts, *rights)):
                message = "this may compare all pairs or each in turn; give each as a hypothesis"
                raise InputError(message, op.place)
    yield Formula(tuple(lists[start:]), relations[start:])


def _are_alike(items: Sequence[object], kinds: Sequence[ItemKind]) -> bool:
    """Whether the items may form one list, unlike x and xy, x_i and t, or x and the count n."""
    names = [
        getattr(x, "name", "") for x, kind in zip(items, kinds, strict=True) if kind == "other"
    ]
    if "n" in names and not all(x.lower() in "dijklmn" for x in names):
        return False
    return len({*map(bool, names)}) + ("entry" in kinds) < 2


def _may_be_a_list(*items: object) -> bool:
    """Whether, as in ``m <= a, b <= M``, the letters around the comma look like a pair."""
    bound, first, second = (getattr(item, "name", "") for item in items)
    is_pair = are_near(first, second) and not are_near(bound, first)
    return bool(bound) and is_pair and bound != second


def _digits(number: Lexeme) -> int:
    """About how many digits it has when written without an exponent."""
    mantissa, _, scale = number.lower().partition("e")
    return len(mantissa) + (abs(int(scale or 0)) if len(scale) <= _LONGEST_SCALE else limits.DIGITS)


def read_number(token: Lexeme) -> Fraction:
    """The exact value of a number's token, such as 0.5 or 1e-3."""
    if _digits(token) > limits.DIGITS:
        raise TooLargeError(f"a number has more than {limits.DIGITS:,} digits", token.place)
    mantissa, _, scale = token.lower().partition("e")
    whole, _, decimals = mantissa.partition(".")
    # Python's own conversion stops at 4,300 digits.
    value, shift = int(fmpz(whole + decimals)), int(scale or 0) - len(decimals)
    return value * Fraction(10) ** shift if shift else Fraction(value)


def check_chain(formula: Formula[Item], place_of: Callable[[Item], Place | None]) -> None:
    """Refuse a claim that is not one relation or one chain of them."""
    for items in formula.lists:
        if len(items) > 1:
            message = "expected one inequality at a time; give conditions as hypotheses"
            raise InputError(message, place_of(items[1]))
    check_counts(links=len(formula.relations))
    if not formula.relations or not COMPARISONS.issuperset(formula.relations):
        end = end_of(place_of(formula.items[0]))
        raise InputError("expected a relation such as <= or >=", end)


def end_of(place: Place | None) -> Place | None:
    """The end of the text that the place is in."""
    return place and Place(place.source, place.text, len(place.text.rstrip()))


def check_length(text: str, source: str) -> None:
    if len(text) > limits.CHARACTERS:
        raise TooLargeError(f"{source} is longer than {limits.CHARACTERS:,} characters")


class Builder(Transformer):  # type: ignore[type-arg]
    """The rules that both grammars have. Lark calls these as it reduces."""

    def formula(self, children: list[Any]) -> Formula[Any]:
        return Formula(
            tuple(child for child in children if isinstance(child, tuple)),
            tuple(child for child in children if isinstance(child, Lexeme)),
        )

    def items(self, children: list[Item]) -> tuple[Item, ...]:
        return tuple(children)


def signed(children: Iterable[Lexeme | Item]) -> Iterator[tuple[bool, Item]]:
    """The terms of a sum, each with whether the signs before it make a minus."""
    negative = False
    for child in children:
        if isinstance(child, Lexeme):
            negative ^= child == "-"
        else:
            yield negative, child
            negative = False


class Grammar:
    """An LALR grammar that is fed tokens of our own.

    ``expected`` puts a set of allowed tokens in words, or returns "" to leave that to the grammar.
    """

    def __init__(self, rules: str, builder: Builder, expected: Callable[[set[str]], str]) -> None:
        self._rules, self._builder, self._expected = rules, builder, expected

    @cached_property
    def _parser(self) -> Lark:
        return Lark(self._rules, parser="lalr", transformer=self._builder, start="formula")

    def parse(self, tokens: Iterable[Lexeme], end: Place) -> Formula[Any]:
        """The formula, or an InputError at the first wrong token or at the text's ``end``."""
        parser = self._parser.parse_interactive("")
        unclosed: list[Lexeme] = []
        digits = 0
        for count, token in enumerate(chain(tokens, [lexeme("$END", "", end)])):
            if not count % _TOKENS_BETWEEN_LOOKS_AT_THE_CLOCK:
                clock.remaining()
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
        """The message for a token that can't come next, given the brackets that are still open."""
        found = f"'{token[:20]}'" if token else "the end"
        if wanted := self._expected(allowed):
            return f"expected {wanted}, but found {found}"
        if unclosed:
            opened = f"the '{unclosed[-1]}' at column {unclosed[-1].place.column}"
            return f"expected an operator or a bracket to close {opened}, but found {found}"
        if token.type in BRACKETS:
            return f"{found} closes no bracket; expected an operator or a relation"
        return f"expected an operator such as * or +, or a relation such as <=, but found {found}"
