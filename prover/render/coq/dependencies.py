"""The library's commands, and which commands a proof needs, told by the words in them."""

import re
from collections.abc import Iterable, Sequence
from functools import cache
from importlib.resources import files

# Each of the library's files rests on those before it. The first has the words of the theorems.
LIBRARY = "words signs forms sums positions pairs means constants calculus remainders".split()
_WORD = re.compile(r"[A-Za-z_][\w']*")
_COMMENT = re.compile(r"(?s)\(\*.*?\*\)")
_DEFINED = re.compile(r"(?:Lemma|Definition|Fixpoint|Inductive|Ltac|Hypothesis) ([\w']+)")
_CONSTRUCTOR = re.compile(r"(?::=|\|)\s*(\w+)")


@cache
def library(name: str) -> list[str]:
    """The definitions and lemmas in one of its files."""
    source = files(__package__).joinpath("library", f"{name}.v").read_text(encoding="ascii")
    return source.strip().split("\n\n")


def defined_by(command: str) -> list[str]:
    code = _COMMENT.sub("", command).strip()
    constructors = _CONSTRUCTOR.findall(code) if code.startswith("Inductive") else []
    return _DEFINED.findall(code)[:1] + constructors


def words_in(text: str) -> set[str]:
    return set(_WORD.findall(_COMMENT.sub("", text)))


def needed(commands: Sequence[str], users: Iterable[str]) -> list[str]:
    """The commands that define a word in the ``users``, and those on which they rest, in order."""
    kept, words = [], words_in(" ".join(users))
    for command in reversed(commands):
        if not words.isdisjoint(defined_by(command)):
            words |= words_in(command)
            kept.append(command)
    return kept[::-1]
