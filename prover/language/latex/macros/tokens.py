"""TeX's tokens, each with the place that it came from. pylatexenc finds them."""

import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from pylatexenc.latexwalker import LatexWalker, LatexWalkerEndOfStream

PARAGRAPH = r"\par"
# It stands before the text of a comment that speaks to us, which follows in braces.
DIRECTIVE = r"\pegprover@comment"

_ORDINARY = re.compile(r"[^\\%\s]+|[^\S\n]+")
_REST_OF_NAME = re.compile(r"[A-Za-z@]*")
_DIRECTIVE = re.compile(r"[%\s]*pegprover\s*:(.*)", re.IGNORECASE)
_VERBATIM = re.compile(
    r"\\begin\s*\{((?:[vV]erbatim|lstlisting|minted|comment|filecontents|alltt)\*?)\}"
    r"(?s:.*?)(?:\\end\s*\{\1\}|\Z)"
    r"|\\(?:verb\*?|lstinline)([^A-Za-z\s{\[]).*?\2|\\(?:url|href)\s*\{[^{}#]*\}"
)


class Token(NamedTuple):
    """A command with its backslash, or one character. ``depth`` counts the macros that made it."""

    text: str
    file: str = ""
    line: int = 0
    depth: int = 0

    @property
    def where(self) -> str:
        return f"{self.file}:{self.line}"

    def saying(self, *texts: str) -> list["Token"]:
        """Other tokens at the same place."""
        return [self._replace(text=text) for text in texts]


def tokenize(
    source: str, file: str = "", line: int = 1, *, in_package: bool = False
) -> list[Token]:
    """The tokens of a text, without comments and verbatim text. In a package, @ is a letter."""
    walker = LatexWalker(source)
    state = walker.make_parsing_state()
    tokens: list[Token] = []
    position, at_is_letter = 0, in_package
    while position < len(source):
        if run := _ORDINARY.match(source, position):
            tokens += [Token(x, file, line) for x in run[0].strip() or " "]
            position = run.end()
            continue
        end, texts = position + 1, [" "]
        if source[position] == "\n":
            texts = [PARAGRAPH if _is_blank_line(source, end) else " "]
        elif verbatim := _VERBATIM.match(source, position):
            end = verbatim.end()
        else:
            try:
                found = walker.get_token(position, environments=False, parsing_state=state)
            except LatexWalkerEndOfStream:
                break
            if found.tok == "comment":
                end += len(found.arg)
                # A comment takes the end of its line with it.
                end, texts = end + (not _is_blank_line(source, end + 1)), []
                tokens += _directive(found.arg, file, line)
            else:
                name = found.arg if found.tok == "macro" else found.arg[1:]
                if at_is_letter and (name.isalpha() or name == "@"):
                    name += _REST_OF_NAME.findall(source, end + len(name), end + 200)[0]
                end, texts = end + len(name), ["\\" + (name.strip() or " ")]
                if name in ("makeatletter", "makeatother"):
                    at_is_letter = in_package or name == "makeatletter"
        tokens += [Token(text, file, line) for text in texts]
        line += source.count("\n", position, end)
        position = end
    return list(_without_idle_spaces(tokens))


def _is_blank_line(source: str, start: int) -> bool:
    end = source.find("\n", start)
    return end >= 0 and not source[start:end].strip()


def _directive(comment: str, file: str, line: int) -> list[Token]:
    if not (match := _DIRECTIVE.match(comment)):
        return []
    # A second % begins an ordinary comment.
    words = tokenize(re.split(r"(?<!\\)%", match[1])[0].strip(), file, line)
    return [Token(DIRECTIVE, file, line), Token("{", file, line), *words, Token("}", file, line)]


def _without_idle_spaces(tokens: Iterable[Token]) -> Iterator[Token]:
    previous = ""
    for token in tokens:
        if token.text != " " or previous != " ":
            yield token
        previous = token.text


def is_command(text: str) -> bool:
    return len(text) > 1


def spelled(tokens: Iterable[Token]) -> str:
    """The tokens as LaTeX text."""
    parts, previous = [], ""
    for token in tokens:
        if token.text.isalpha() and is_command(previous) and previous[-1].isalpha():
            parts.append(" ")
        parts.append(previous := token.text)
    return "".join(parts).strip()
