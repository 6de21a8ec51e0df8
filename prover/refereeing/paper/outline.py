"""A paper as a list of sentences, between marks for its sections and environments."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Literal, TypeAlias

from prover import limits
from prover.errors import InputError
from prover.language.latex.macros.stream import Stream
from prover.language.latex.macros.tokens import DIRECTIVE, PARAGRAPH, Token, spelled
from prover.refereeing.paper import formulas, phrases
from prover.refereeing.paper.displays import Display, goes_on, read_display
from prover.refereeing.paper.nodes import Node
from prover.refereeing.paper.phrases import Piece

_DISPLAYS = frozenset(
    "equation align alignat flalign gather multline eqnarray displaymath IEEEeqnarray dmath "
    "xalignat".split()
)
_WITH_A_LAYOUT = ("alignat", "xalignat", "IEEEeqnarray")
# These change only how their text looks.
_TRANSPARENT = frozenset(
    "document subequations small footnotesize center samepage linenomath".split()
)
_PICTURES = frozenset("tikzpicture tikzcd picture axis forest thebibliography".split())
LEVELS = {
    rf"\{name}": level
    for level, name in enumerate(
        "part chapter section subsection subsubsection paragraph subparagraph".split()
    )
}
_ABBREVIATIONS = frozenset(
    "cf eq eqs eqn resp al sec fig thm lem prop def vs etc ch no wrt".split()
)
_EMPHASES = {rf"\{x}" for x in "textbf textit textsc emph underline".split()}
_NEW_LINE = {
    rf"\{x}" for x in "State STATE Require REQUIRE Ensure ENSURE EndIf ENDIF For FOR".split()
}


@dataclass(frozen=True)
class Directive:
    """A comment that speaks to us."""

    verb: str
    tokens: tuple[Token, ...]
    file: str
    line: int


@dataclass
class Sentence:
    """``is_open`` says that something cut it short of its stop, as a list may."""

    parts: list[Piece | Display | Directive] = field(default_factory=list)
    is_open: bool = False


@dataclass(frozen=True)
class Mark:
    """``title`` is what follows an environment's name in brackets."""

    kind: Literal["begin", "end", "section", "item", "paragraph", "heading", "label"]
    name: str = ""
    title: tuple[Piece, ...] = ()


Event: TypeAlias = Sentence | Mark


def outline(tokens: Sequence[Token]) -> list[Event]:
    """The events of a paper. An environment from ``\\newtheorem`` goes by its title, as "lemma"."""
    return _Outline(tokens, {}, 0).events()


class _Outline:
    def __init__(self, tokens: Sequence[Token], titles: dict[str, str], depth: int) -> None:
        # Only a display that is never closed takes the last space.
        self._stream, self._titles, self._depth = Stream([*tokens, Token(" ")]), titles, depth
        self._events: list[Event] = []
        self._sentence = Sentence()
        # Footnotes and captions wait for the end of their sentence.
        self._asides: list[Event] = []

    def events(self) -> list[Event]:
        while self._stream:
            token = self._stream.pop()
            if token.text != " " and not self._structure(token):
                for piece in phrases.read_piece(token, self._stream):
                    self._add(piece)
        self._end_sentence()
        return self._events

    def _last(self) -> Piece | Display | None:
        spoken = (x for x in reversed(self._sentence.parts) if not isinstance(x, Directive))
        return next(spoken, None)

    def _add(self, piece: Piece) -> None:
        last = self._last()
        if isinstance(last, Display) and isinstance(piece, str) and piece[:1].isupper():
            self._end_sentence()
        if piece == "." and isinstance(last, str) and last in _ABBREVIATIONS:
            return
        self._sentence.parts.append(piece.lower() if isinstance(piece, str) else piece)
        if piece in (".", "?", "!"):
            self._end_sentence()

    def _end_sentence(self, is_open: bool = False) -> None:
        if self._sentence.parts:
            self._sentence.is_open = is_open
            self._events.append(self._sentence)
        self._events += self._asides
        self._sentence, self._asides = Sentence(), []

    def _mark(self, mark: Mark) -> None:
        self._end_sentence(is_open=True)
        self._events.append(mark)

    def _structure(self, token: Token) -> bool:
        """Take in what begins with the token, unless that is a part of the running text."""
        text, stream = token.text, self._stream
        if text == r"\[" or (text == "$" and stream.peek() == "$"):
            if text == "$":
                stream.pop()
            self._display(
                token, "equation", stream.until(*(("$", "$") if text == "$" else (r"\]",)))
            )
        elif len(text) == 1:
            return False
        elif text in (r"\begin", r"\end"):
            self._environment(token, stream.name())
        elif text == PARAGRAPH:
            # A blank line beside a display is often only for the eye.
            last, upcoming = self._last(), stream.upcoming()
            is_after = isinstance(last, Display) and upcoming.islower() and len(upcoming) == 1
            is_before = bool(last) and upcoming in (r"\[", r"\begin", "$", PARAGRAPH)
            if not (is_after or is_before):
                self._mark(Mark("paragraph"))
        elif text in LEVELS:
            stream.takes("*")
            stream.optional()
            title = phrases.pieces(stream.argument())
            self._mark(Mark("section", text, tuple(title)))
            self._sentence.parts += phrases.lowered(title)
            self._end_sentence()
        elif text == r"\item":
            self._mark(Mark("item"))
            self._sentence.parts += phrases.lowered(phrases.pieces(stream.optional() or []))
        elif text == r"\label":
            self._events.append(Mark("label", stream.name()))
        elif text in (r"\footnote", r"\footnotetext", r"\caption", r"\thanks"):
            stream.optional()
            tokens = stream.argument() if self._depth < limits.FORMULA_DEPTH else []
            inner = _Outline(tokens, self._titles, self._depth + 1).events()
            self._asides += [Mark("begin", "footnote"), *inner, Mark("end", "footnote")]
        elif text == r"\newtheorem":
            stream.takes("*")
            name = stream.name()
            stream.optional()
            self._titles[name] = stream.name().lower()
        elif text == DIRECTIVE:
            self._sentence.parts.append(_directive(token, stream))
        elif text in _EMPHASES and self._last() is None:
            heading = stream.argument()
            if spelled(heading).rstrip().endswith((".", ":")) or stream.peek() in (".", ":"):
                self._events.append(Mark("heading"))
            stream.push(heading)
        elif text in (r"\bf", r"\bfseries") and self._last() is None:
            self._events.append(Mark("heading"))
        elif text in _NEW_LINE:
            self._end_sentence()
        else:
            return False
        return True

    def _environment(self, token: Token, name: str) -> None:
        stream, plain = self._stream, name.rstrip("*")
        title = self._titles.get(name, plain).lower()
        if plain in _TRANSPARENT:
            return
        if token.text == r"\end":
            self._mark(Mark("end", title))
        elif plain in _DISPLAYS:
            if plain in _WITH_A_LAYOUT:
                stream.argument()
            self._display(token, name, formulas.environment_body(stream, name))
        elif plain in _PICTURES:
            formulas.environment_body(stream, name)
        else:
            written = phrases.pieces(stream.optional() or [])
            self._mark(Mark("begin", title, tuple(phrases.lowered(written))))

    def _display(self, opening: Token, environment: str, tokens: list[Token]) -> None:
        if not self._stream:
            raise InputError(f"{opening.where}: this display, or a brace in it, is never closed")
        stream, body = Stream(tokens), list[Token]()
        own: list[Directive] = []
        while stream:
            if (token := stream.pop()).text == DIRECTIVE:
                own.append(_directive(token, stream))
            else:
                body.append(token)
        nodes, parts, place = (
            formulas.parse(body),
            self._sentence.parts,
            (opening.file, opening.line),
        )
        if parts and isinstance(last := parts[-1], Display) and not own and goes_on(last, nodes):
            parts.pop()
            nodes, place = (*last.nodes, Node("gap", r"\\"), *nodes), (last.file, last.line)
        display = read_display(nodes, environment, *place)
        # What a comment inside the display assumes ends with it.
        self._sentence.parts += (
            Directive("suppose", x.tokens, x.file, x.line) if x.verb == "assume" else x for x in own
        )
        self._sentence.parts.append(display)
        if display.ends_sentence:
            self._end_sentence()


def _directive(token: Token, stream: Stream) -> Directive:
    words = Stream(stream.argument())
    verb = spelled(words.until(" ")).lower().rstrip(".:,")
    rest = tuple(words.until(""))
    if verb not in ("assume", "check", "skip") or (verb == "assume" and not rest):
        expected = "'assume' and a condition, 'check' or 'skip'"
        raise InputError(f"{token.where}: expected {expected} after 'pegprover:', not '{verb}'")
    return Directive(verb, rest, token.file, token.line)
