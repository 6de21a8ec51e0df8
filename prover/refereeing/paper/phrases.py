"""Prose as a list of words, formulas and references."""

import re
import warnings
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import TypeAlias

from prover.language.latex.macros.conditionals import UNDECIDED
from prover.language.latex.macros.stream import Stream
from prover.language.latex.macros.tokens import PARAGRAPH, Token
from prover.refereeing.paper import formulas
from prover.refereeing.paper.nodes import Node, Nodes, has_relation, symbols

_REFERENCES = {rf"\{x}" for x in "ref eqref cref Cref autoref vref".split()}
# Their argument is no part of the sentence.
_SILENT = {
    rf"\{x}"
    for x in "index marginnote marginpar todo vspace hspace includegraphics bibliography sout st "
    "nomenclature Comment COMMENT tcp bibliographystyle cite citep citet citealp parencite".split()
}
# These print their argument as a part of the sentence.
_PRINTING = re.compile(
    r"text\w*|emph|\w*box|underline|uline|hl|added|(no)?indent|par|\w*skip|em|bf|it|newline"
)
_PUNCTUATION = frozenset(",;:()?!.")
_ALGORITHMIC = {rf"\{x}": x.lower() for x in "If IF ElsIf ELSIF Else ELSE While WHILE".split()}


@dataclass(frozen=True)
class Inline:
    nodes: Nodes
    file: str
    line: int


@dataclass(frozen=True)
class Reference:
    label: str


# A string is a word or a mark of punctuation.
Piece: TypeAlias = str | Inline | Reference


def pieces(tokens: Sequence[Token]) -> list[Piece]:
    stream, found = Stream(tokens), list[Piece]()
    while stream:
        found += read_piece(stream.pop(), stream)
    return found


def lowered(parts: Iterable[Piece]) -> list[Piece]:
    return [x.lower() if isinstance(x, str) else x for x in parts]


def is_relation(part: Piece) -> bool:
    return isinstance(part, Inline) and has_relation(part.nodes)


def named_in(parts: Iterable[Piece]) -> list[Node]:
    """The symbols that stand alone among the words."""
    return [x for part in parts if isinstance(part, Inline) for x in symbols(part.nodes)]


def read_piece(token: Token, stream: Stream) -> Iterator[Piece]:
    """The word, formula or reference that begins with this token. Layout gives none."""
    text = token.text
    if text.isalpha():
        # The stops of i.e. and the hyphen of non-negative are no part of the word.
        while stream.peek().isalpha() or stream.peek() in ("'", "’", "-"):
            text += stream.pop().text
        while len(text.rpartition(".")[2]) == 1 and stream.peek() == ".":
            stop = stream.pop()
            if not stream.peek().isalpha():
                stream.push([] if "." in text else [stop])
                break
            text += "." + stream.pop().text
        yield text.replace(".", "").replace("-", "").replace("’", "'").rstrip("'")
    elif text.isdigit():
        while stream.peek().isdigit():
            text += stream.pop().text
        yield text
    elif text in _PUNCTUATION:
        if not (text == "." and stream.peek().isdigit()):
            yield text
    elif text in ("$", r"\(", r"\ensuremath"):
        closing = {"$": "$", r"\(": r"\)"}.get(text)
        nodes = formulas.parse(_formula(token, stream, closing) if closing else stream.argument())
        has_stop = bool(nodes) and nodes[-1].head in ".,;"
        yield Inline(
            nodes[:-1] if has_stop else nodes,
            token.file,
            nodes[0].line or token.line if nodes else token.line,
        )
        if has_stop:
            yield nodes[-1].head
    elif text in _REFERENCES:
        stream.takes("*")
        yield from (Reference(label.strip()) for label in stream.name().split(","))
    elif text in _SILENT:
        stream.takes("*")
        stream.optional()
        stream.optional()
        stream.argument()
    elif text in _ALGORITHMIC:
        yield _ALGORITHMIC[text]
    elif text == UNDECIDED:
        yield "perhaps"
    elif text[1:].isalpha() and not _PRINTING.fullmatch(text[1:]) and stream.peek() == "{":
        # A command that we don't know may strike its argument out, or make a note of it.
        stream.push(list(_doubted(stream.argument())))


def _doubted(tokens: Sequence[Token]) -> Iterator[Token]:
    """The tokens, with a doubt at the start of each sentence if they hold a formula."""
    has_formula, is_due = any(x.text in ("$", r"\(") for x in tokens), True
    for token in tokens:
        if has_formula and is_due and token.text.isalpha():
            yield Token(UNDECIDED, token.file, token.line)
        is_due = token.text == "." or (is_due and token.text == " ")
        yield token


def _formula(opening: Token, stream: Stream, closing: str) -> list[Token]:
    """The tokens of an inline formula. As in TeX, an unclosed one ends with its paragraph."""
    taken: list[Token] = []
    depth = 0
    while stream.peek() not in ("", PARAGRAPH):
        token = stream.pop()
        if token.text == closing and depth <= 0:
            return taken
        depth += {"{": 1, "}": -1}.get(token.text, 0)
        taken.append(token)
    if any(x.text in (r"\[", r"\begin") for x in taken):
        problem = "a formula is never closed, so the rest of its paragraph is not read"
        warnings.warn(f"{opening.where}: {problem}", stacklevel=1)
    return taken
