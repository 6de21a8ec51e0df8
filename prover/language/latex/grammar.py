"""From LaTeX text to trees."""

from collections.abc import Collection, Iterator
from dataclasses import dataclass, replace
from typing import Any, cast

from prover import limits
from prover.errors import InputError, Place, TooLargeError
from prover.language import vocabulary
from prover.language.latex.clauses import clauses
from prover.language.latex.tokens import tokenize
from prover.language.latex.tree import (
    Chain,
    Font,
    Function,
    Group,
    Letter,
    Listing,
    Mark,
    MarkKind,
    Negated,
    NumberSet,
    Numeral,
    Operator,
    OperatorKind,
    Root,
    Row,
    Stacked,
    Sub,
    Sup,
    Terms,
    Tree,
    inside,
    unbraced,
)
from prover.language.parsing import (
    Builder,
    Formula,
    Grammar,
    Lexeme,
    check_length,
    lexeme,
    read_number,
    signed,
)

_RULES = """
    formula: items (RELATION items)* WORD?
    items: sum (_COMMA sum)*
    ?sum: SIGN* run (SIGN+ run)*
    ?run: factor (separator? factor)*
    separator: SEPARATOR
    ?factor: primary script*
    script: POWER argument | POWER SIGN argument | BELOW argument | BELOW SIGN argument | PRIME
    ?primary: argument
            | ROOT argument -> root
            | ROOT INDEX_OPEN sum INDEX_CLOSE argument -> root
    ?argument: NUMBER -> number
             | ONE -> one
             | NAME -> name
             | MARK -> mark
             | SET -> number_set
             | OPERATOR -> operator
             | FUNCTION -> function
             | FRACTION argument argument -> fraction
             | WRAP argument -> wrapped
             | BEGIN formula END -> braces
             | BEGIN sum OVER sum END -> fraction
             | OPEN formula CLOSE -> brackets
    %declare RELATION WORD _COMMA SIGN SEPARATOR POWER BELOW PRIME MARK SET ROOT INDEX_OPEN ONE
    %declare INDEX_CLOSE NUMBER NAME OPERATOR FUNCTION FRACTION WRAP BEGIN END OVER OPEN CLOSE
"""
_PAIRS = {"()", "[]", "(]", "[)", "\\{\\}", "||", "||||", "<>", "⌊⌋", "⌈⌉"}
_WRAPPERS = {"#": "#", "abs": "||", "norm": "||||", "floor": "⌊⌋", "ceil": "⌈⌉"}


@dataclass(frozen=True)
class Phrase:
    """One formula of a text, and the word or the sign that leads to it, such as "for"."""

    opener: str
    formula: Formula[Tree]


def parse(text: str, source: str, apart: Collection[str] = ()) -> list[Phrase]:
    """The formulas of a text such as ``a \\le b \\text{ for } a > 0``, the conclusion first.

    The letters in ``apart``, such as "X cal", have their font made a part of their name.
    """
    check_length(text, source)
    end = Place(source, text, len(text.rstrip()))
    try:
        return _parse(tokenize(text, source, apart), end)
    except InputError as error:
        if "||" not in text or isinstance(error, TooLargeError):
            raise
        try:
            return _parse(tokenize(text, source, apart, double_bars=False), end)
        except InputError:
            raise error from None


def _parse(tokens: list[Lexeme], end: Place) -> list[Phrase]:
    found = clauses(tokens, end)
    if len(found) > limits.HYPOTHESES + 1:
        raise TooLargeError(f"more than {limits.HYPOTHESES:,} hypotheses", found[-1][1][0].place)
    return [Phrase(opener, _GRAMMAR.parse(_mark_root_indices(x), end)) for opener, x in found]


def _mark_root_indices(tokens: list[Lexeme]) -> Iterator[Lexeme]:
    r"""Gives the brackets of ``\sqrt[3]`` their own kinds of token."""
    is_index: list[bool] = []
    previous = ""
    for token in tokens:
        if token.type == "OPEN":
            is_index.append(token == "[" and previous == "ROOT")
            token = lexeme("INDEX_OPEN", "[", token.place) if is_index[-1] else token
        elif token.type == "CLOSE" and is_index and is_index.pop():
            token = lexeme("INDEX_CLOSE", "]", token.place)
        previous = token.type
        yield token


def _content(formula: Formula[Tree]) -> Tree:
    """What stands in a bracket: a chain of relations, a list, or one expression."""
    if formula.relations:
        return Chain(formula, place=formula.relations[0].place)
    items = formula.items
    return Listing(items, place=items[0].place) if items[1:] else items[0]


class _Builder(Builder):
    """Makes trees as lark reduces. Each method is named for a rule of the grammar."""

    def sum(self, children: list[Any]) -> Tree:
        items = [Negated(x, place=x.place) if minus else x for minus, x in signed(children)]
        return Terms(tuple(items), place=items[0].place) if items[1:] else items[0]

    def run(self, children: list[Tree]) -> Tree:
        return Row(tuple(children), place=children[0].place)

    def number(self, children: list[Lexeme]) -> Tree:
        return Numeral(read_number(children[0]), place=children[0].place)

    def one(self, children: list[Lexeme]) -> Tree:
        return Numeral(read_number(children[0]), bold=True, place=children[0].place)

    def name(self, children: list[Lexeme]) -> Tree:
        name, _, font = str(children[0]).partition(" ")
        return Letter(name, cast(Font, font), place=children[0].place)

    def mark(self, children: list[Lexeme]) -> Tree:
        return Mark(cast(MarkKind, str(children[0])), place=children[0].place)

    separator = mark

    def number_set(self, children: list[Lexeme]) -> Tree:
        return NumberSet(str(children[0]), place=children[0].place)

    def operator(self, children: list[Lexeme]) -> Tree:
        return Operator(cast(OperatorKind, str(children[0])), place=children[0].place)

    def function(self, children: list[Lexeme]) -> Tree:
        return Function(str(children[0]), place=children[0].place)

    def script(self, children: list[Any]) -> tuple[Lexeme, Tree | None]:
        return children[0], self.sum(children[1:]) if children[1:] else None

    def factor(self, children: list[Any]) -> Tree:
        base: Tree = children[0]
        scripts: dict[str, Tree] = {}
        for mark, script in children[1:]:
            if mark in ("!", "+"):
                base, scripts = Group(str(mark), _scripted(base, scripts), place=base.place), {}
            elif script is None:
                base = _accented(base, "star" if mark == "*" else "prime", mark.place)
            elif mark == "^" and _is_label(script):
                advice = "give each sequence its own letter, or drop the brackets for a power"
                raise vocabulary.outside("superscript labels", script.place, advice)
            elif str(mark) in scripts:
                raise InputError(f"expected braces: this is a second '{mark}'", mark.place)
            else:
                scripts[str(mark)] = unbraced(script)
        return _scripted(base, scripts)

    def fraction(self, children: list[Any]) -> Tree:
        above, below = (x for x in children if not isinstance(x, Lexeme))
        is_binomial = any(isinstance(x, Lexeme) and x == "binom" for x in children)
        return Stacked("binom" if is_binomial else "frac", above, below, place=children[0].place)

    def root(self, children: list[Any]) -> Tree:
        return Root(children[-1], children[2] if children[2:] else None, place=children[0].place)

    def wrapped(self, children: list[Any]) -> Tree:
        command, content = children
        if command in _WRAPPERS:
            return Group(_WRAPPERS[command], unbraced(content), place=command.place)
        if command == "bar" and not isinstance(content, Letter | Sub):
            return Group("bar", unbraced(content), place=command.place)
        return _accented(content, str(command), command.place)

    def braces(self, children: list[Any]) -> Tree:
        content = _content(children[1])
        if isinstance(content, Row | Terms | Negated):
            return Group("{}", content, place=children[0].place)
        return content

    def brackets(self, children: list[Any]) -> Tree:
        opening, formula, closing = children
        if opening + closing not in _PAIRS:
            message = f"expected a bracket to close the '{opening}' at column "
            raise InputError(f"{message}{opening.place.column}, not '{closing}'", closing.place)
        return Group(opening + closing, unbraced(_content(formula)), place=opening.place)


def _scripted(base: Tree, scripts: dict[str, Tree]) -> Tree:
    """The base with its scripts, which are by "_" and "^". An operator takes them as limits."""
    if isinstance(base, Operator | Function):
        if base.children and scripts:
            raise InputError("expected all limits on the operator itself", base.place)
        return replace(base, below=scripts.get("_"), above=scripts.get("^"))
    if "_" in scripts:
        base = Sub(base, scripts["_"], place=base.place)
    return Sup(base, scripts["^"], place=base.place) if "^" in scripts else base


def _is_label(script: Tree) -> bool:
    """Whether it is the (2) of x^{(2)}. Without braces, as in x^(2), the brackets only group."""
    if not isinstance(inside(script, "()"), Letter | Numeral):
        return False
    return script.place.text[script.place.offset - 1] != "^"


def _accented(base: Tree, accent: str, place: Place) -> Tree:
    """The letter with the accent as a part of its name, as in p_hat."""
    if isinstance(base, Sub):
        return replace(base, base=_accented(base.base, accent, place))
    if not isinstance(base, Letter):
        raise InputError("expected a letter under this accent", place)
    if not vocabulary.NAME.fullmatch(name := f"{base.name}_{accent}"):
        raise InputError("expected fewer accents on one letter", place)
    return replace(base, name=name)


_GRAMMAR = Grammar(
    _RULES,
    _Builder(),
    lambda allowed: "a number, a letter, a sum or a bracket" if "NUMBER" in allowed else "",
)
