"""Expands a paper's macros and takes in its files, within limits."""

import os
import warnings
from collections.abc import Callable, Iterable, Sequence
from functools import cache
from pathlib import Path
from typing import TypeVar

from prover import limits
from prover.errors import InputError, TooLargeError
from prover.language.latex.macros import files
from prover.language.latex.macros.conditionals import UNDECIDED, Conditionals
from prover.language.latex.macros.definitions import DEFINERS, Builtin, Macro, Meaning
from prover.language.latex.macros.stream import Stream
from prover.language.latex.macros.tokens import (
    DIRECTIVE,
    PARAGRAPH,
    Token,
    is_command,
    spelled,
    tokenize,
)

# It follows the name of a command whose meaning we can't follow, so that no one else reads it.
UNFOLLOWED = "@unfollowed"
_END_OF_FILE = r"\end of file"

_Item = TypeVar("_Item")

# A style may change how these look, but not what they are.
_FIXED_COMMANDS = (
    "begin end [ ] ( ) left right item label ref eqref cref Cref autoref cite footnote caption par "
    "part chapter section subsection subsubsection paragraph subparagraph appendix maketitle "
    "input include usepackage newtheorem tag text \\ proof endproof"
)
_FIXED_ENVIRONMENTS = (
    "document proof itemize enumerate description equation equation* align align* eqnarray "
    "eqnarray* gather multline figure table abstract thebibliography cases theorem lemma"
)
_FIXED = {f"\\{name}" for name in _FIXED_COMMANDS.split()} | {
    f"{side} {name}" for name in _FIXED_ENVIRONMENTS.split() for side in ("begin", "end")
}
_INTERNALS_WE_KNOW = {r"\@", r"\@ifstar", r"\@ifnextchar", r"\@ifmtarg", r"\@empty"}
# What common packages define, as far as it bears on the meaning.
_PRELUDE = r"""
\def\empty{}\def\@empty{}\def\xspace{}\def\protect{}\def\long{}\def\mathpalette#1#2{#1\textstyle{#2}}
\def\mleft{\left}\def\mright{\right}\def\delimsize{}\def\mathchoice#1#2#3#4{#1}
\newcommand\textcolor[3][]{{#3}}\newcommand\color[2][]{}\newcommand\colorbox[3][]{{#3}}
\newcommand\mathcolor[3][]{{#3}}\def\texorpdfstring#1#2{#1}\def\newtoggle#1{\newbool{#1}}
\def\newbool#1{\expandafter\newif\csname if#1\endcsname}\def\newboolean#1{\newbool{#1}}
\def\setbool#1#2{\csname#1#2\endcsname}\let\setboolean\setbool\let\settoggle\setbool
\def\booltrue#1{\setbool{#1}{true}}\def\boolfalse#1{\setbool{#1}{false}}
\let\toggletrue\booltrue\let\togglefalse\boolfalse\def\AtBeginDocument#1{#1}
\def\import#1#2{\input{#1/#2}}\let\subimport\import\def\subfile{\input}
\def\NewCommandCopy#1#2{\let#1#2}\let\LetLtxMacro\NewCommandCopy
"""


class Macros:
    """The definitions in force. Files are looked for in ``folder``."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._meanings: dict[str, Meaning] = {}
        # For each open group, the meanings that its end brings back.
        self._groups: list[dict[str, Meaning]] = []
        self._open_files: list[str] = []
        self._only = ""
        self.parts: set[str] = set()
        self._packages: set[Path] = set()
        self._is_global = False
        self._tokens_left = limits.PAPER_TOKENS
        self._nesting = 0
        self.expand(tokenize(_PRELUDE, in_package=True))

    def learn(self, path: Path) -> None:
        """Take in the definitions of a file that may lie anywhere, and of those beside it."""
        folder, self._folder = self._folder, path.parent
        self.expand_file(path)
        self._folder = folder

    def expand_file(self, path: Path, only: Path | None = None) -> list[Token]:
        """The text up to the end of ``only``. That file and those in it become the ``parts``."""
        self._open_files = [os.path.realpath(path)]
        self._only = os.path.realpath(only or path)
        self.parts = {os.path.normpath(path)} if self._only in self._open_files else set()
        return self.expand(files.read_tokens(path))

    def expand_all(self, items: Iterable[_Item]) -> list[_Item]:
        """Statements and hypotheses with these macros expanded. What is no text stays as it is."""
        return [
            type(x)(self._expand_text(x)) if isinstance(x, str) and "\\" in x else x for x in items
        ]

    def _expand_text(self, text: str) -> str:
        self._tokens_left = limits.PAPER_TOKENS
        self._begin_group()
        tokens = self.expand(tokenize(text, "the statement"))
        self._end_group()
        for token in (x for x in tokens if x.text.endswith(UNFOLLOWED) or x.text == UNDECIDED):
            raise InputError(f"the definition of {token.text.partition('@')[0]} can't be followed")
        return spelled(
            _without_idle_braces([x for x in tokens if x.text not in (r"\ensuremath", PARAGRAPH)])
        )

    def expand(self, tokens: Sequence[Token]) -> list[Token]:
        """The tokens with their definitions carried out and their macros replaced."""
        stream, done = Stream(tokens), list[Token]()
        conditionals = Conditionals(stream, self._meanings, self._as_text)
        while stream:
            token = stream.pop()
            if is_command(token.text):
                done += self._command(token, stream, conditionals)
                continue
            if token.text == "{":
                self._groups.append({})
            elif token.text == "}":
                self._end_group()
            done.append(token)
        return done

    def _as_text(self, tokens: Sequence[Token]) -> str:
        if self._nesting > limits.MACRO_DEPTH:
            raise TooLargeError(f"{tokens[0].where if tokens else ''}: macros nest too deeply")
        self._nesting += 1
        try:
            return spelled(self.expand(tokens))
        finally:
            self._nesting -= 1

    def _meaning(self, name: str) -> Meaning:
        return self._meanings.get(name, Builtin(name))

    def _command(self, call: Token, stream: Stream, conditionals: Conditionals) -> list[Token]:
        """Carry out a command, and return what it leaves in the text."""
        meaning = self._meaning(call.text)
        if isinstance(meaning, Macro) and call.depth > limits.MACRO_DEPTH:
            meaning = self._meanings[call.text] = None
        if meaning is None or (isinstance(meaning, Macro) and self._is_low_level(meaning)):
            return call.saying(call.text + UNFOLLOWED)
        if isinstance(meaning, Macro):
            self._push(stream, meaning.expand(stream, call), call)
            return []
        name = meaning.name
        if name in DEFINERS or name == r"\let":
            self._define(name, stream, conditionals.in_doubt)
            return []
        if name in _ACTIONS:
            return _ACTIONS[name](self, call._replace(text=name), stream) or []
        left = conditionals.follow(name, call)
        return call.saying(name) if left is None else left

    def _is_low_level(self, macro: Macro) -> bool:
        """Whether it rests on LaTeX's internals, which would leave only debris in the text."""
        return any(x not in self._meanings for x in _internals(macro))

    def _push(self, stream: Stream, tokens: Sequence[Token], call: Token) -> None:
        self._tokens_left -= len(tokens) + limits.TOKENS_A_MACRO
        if self._tokens_left < 0:
            limit = f"{limits.PAPER_TOKENS:,} tokens"
            raise TooLargeError(f"{call.where}: with {call.text} the paper expands to over {limit}")
        stream.push(tokens)

    # Definitions

    def _define(self, command: str, stream: Stream, in_doubt: bool) -> None:
        if command == r"\let":
            name = stream.name()
            stream.takes("=")
            stream.skip_spaces()
            other = stream.pop().text
            definitions = [(name, self._meaning(other) if is_command(other) else Macro((other,)))]
        else:
            definitions = DEFINERS[command](stream)
        is_global, self._is_global = self._is_global or command in (r"\gdef", r"\xdef"), False
        for name, meaning in definitions:
            old = self._meaning(name)
            is_taken = old not in (Builtin(name), Builtin(r"\relax"), Builtin(r"\undefined"))
            if (
                name in _FIXED
                or not is_command(name)
                or (is_taken and "provide" in command.lower())
            ):
                continue
            if command in (r"\edef", r"\xdef") and isinstance(meaning, Macro):
                body = self._as_text([Token(text) for text in meaning.body])
                meaning = Macro(
                    tuple(x.text for x in tokenize(body, in_package=True)), meaning.parameters
                )
            if self._groups and not is_global:
                self._groups[-1].setdefault(name, old)
            self._meanings[name] = None if in_doubt and is_taken and old != meaning else meaning

    def _global(self, call: Token, stream: Stream) -> None:
        self._is_global = stream.upcoming() in (r"\let", *DEFINERS)

    def _begin_group(self, *_: object) -> None:
        self._groups.append({})

    def _end_group(self, *_: object) -> None:
        for name, meaning in (self._groups.pop() if self._groups else {}).items():
            self._meanings[name] = meaning
            if meaning == Builtin(name):
                del self._meanings[name]

    def _environment(self, call: Token, stream: Stream) -> list[Token]:
        name, side = self._as_text(stream.argument()), call.text[1:]
        # What the document defines outlasts it, for the statements that borrow its macros.
        if name != "document":
            (self._begin_group if side == "begin" else self._end_group)()
        marks = call.saying(call.text, "{", *name, "}")
        own = self._meanings.get(f"{side} {name}")
        if side == "end" and name == "document" and len(self._open_files) == 1:
            stream.clear()
        if not isinstance(own, Macro) or call.depth > limits.MACRO_DEPTH:
            return marks
        # The paper's own environment stays around what it stands for, as it bounds conditions.
        inner = [] if self._is_low_level(own) else own.expand(stream, call)
        if side == "end":
            self._push(stream, [*inner, *call.saying(r"\end@own"), *marks[1:]], call)
            return []
        self._push(stream, inner, call)
        return marks

    def _end_own(self, call: Token, stream: Stream) -> list[Token]:
        return call.saying(r"\end")

    def _csname(self, call: Token, stream: Stream) -> None:
        self._push(stream, call.saying("\\" + self._as_text(stream.until(r"\endcsname"))), call)

    def _expandafter(self, call: Token, stream: Stream) -> None:
        stream.skip_spaces()
        first = stream.pop()
        stream.skip_spaces()
        if stream.peek() == r"\csname":
            self._csname(stream.pop(), stream)
        elif isinstance(meaning := self._meaning(stream.peek()), Macro):
            self._push(stream, meaning.expand(stream, stream.pop()), call)
        stream.push([first])

    def _directive(self, call: Token, stream: Stream) -> list[Token]:
        """A comment to us, expanded alone so that no macro in it reaches past its end."""
        return [*call.saying(DIRECTIVE, "{"), *self.expand(stream.argument()), *call.saying("}")]

    # Files

    def _input(self, call: Token, stream: Stream) -> None:
        is_bare = stream.upcoming() != "{"
        written = stream.argument()
        while is_bare and len(stream.peek()) == 1 and stream.peek() not in " }":
            written.append(stream.pop())
        name = self._as_text(written)
        path = files.find(self._folder, name, ".tex")
        if path and os.path.realpath(path) not in self._open_files:
            self._open(path, call, stream)
        elif not call.file.endswith((".sty", ".cls")):
            problem = "takes itself in" if path else "is not in the paper's folder"
            warnings.warn(f"{call.where}: {name} {problem}, and is left out", stacklevel=1)

    def _package(self, call: Token, stream: Stream) -> None:
        stream.optional()
        ending = ".cls" if "class" in call.text.lower() else ".sty"
        for name in reversed(self._as_text(stream.argument()).split(",")):
            path = files.find(self._folder, name, ending)
            if path and path not in self._packages:
                self._packages.add(path)
                self._open(path, call, stream)

    def _open(self, path: Path, call: Token, stream: Stream) -> None:
        self._open_files.append(os.path.realpath(path))
        if self._only in self._open_files:
            self.parts.add(os.path.normpath(path))
        self._push(stream, [*files.read_tokens(path), *call.saying(_END_OF_FILE)], call)

    def _close(self, call: Token, stream: Stream) -> list[Token]:
        if self._open_files[-1:] == [self._only]:
            stream.clear()
        del self._open_files[-1:]
        return call.saying(" ")

    def _endinput(self, call: Token, stream: Stream) -> None:
        while stream.peek() not in ("", _END_OF_FILE):
            stream.pop()


def _without_idle_braces(tokens: Sequence[Token]) -> list[Token]:
    """The tokens with {x} for the {{x}} that macros leave, which the reader counts as nesting."""
    kept: list[Token] = []
    for token in tokens:
        kept.append(token)
        last = [x.text for x in kept[-5:]]
        if last[:2] == ["{", "{"] and last[3:] == ["}", "}"] and last[2] not in "{}":
            del kept[-5], kept[-1]
    return kept


@cache
def _internals(macro: Macro) -> frozenset[str]:
    return frozenset(x for x in macro.body if is_command(x) and "@" in x) - _INTERNALS_WE_KNOW


_ACTIONS: dict[str, Callable[[Macros, Token, Stream], list[Token] | None]] = {
    r"\begin": Macros._environment,
    r"\end": Macros._environment,
    r"\end@own": Macros._end_own,
    r"\begingroup": Macros._begin_group,
    r"\endgroup": Macros._end_group,
    r"\global": Macros._global,
    r"\csname": Macros._csname,
    r"\expandafter": Macros._expandafter,
    r"\input": Macros._input,
    r"\include": Macros._input,
    r"\endinput": Macros._endinput,
    r"\usepackage": Macros._package,
    r"\RequirePackage": Macros._package,
    r"\documentclass": Macros._package,
    r"\LoadClass": Macros._package,
    _END_OF_FILE: Macros._close,
    DIRECTIVE: Macros._directive,
}


def load(path: str | os.PathLike[str]) -> Macros:
    """The definitions of a paper, a preamble or a style file, with those of its own files."""
    macros = Macros(Path(path).parent)
    macros.learn(Path(path))
    return macros
