"""The text of a Coq proof as it grows.

Each fact is a lemma of its own in one section, as tactics slow down sharply in a long context. All
are stated for each entry i, even those that hold no sequence, so that all are cited alike.
"""

import re
import textwrap
from collections import Counter
from collections.abc import Iterable

WIDTH = 100
# What this module and the theorem call things, which a user's name must not shadow.
OWN_NAME = re.compile(r"H\d+|Hn|Hi|(fact|step|log|positive)_\d+|inequality|claim")


class Uncovered(Exception):
    """The export has no way to state or to prove this. The message completes a sentence."""


def wrapped(text: str, indent: str = "", further: str = "  ") -> str:
    return textwrap.fill(
        text,
        WIDTH,
        initial_indent=indent,
        subsequent_indent=indent + further,
        break_long_words=False,
        break_on_hyphens=False,
    )


def comment(text: str, indent: str = "") -> str:
    """Coq nests comments and reads strings inside them, so neither may open or close here."""
    plain = re.sub(r'[^ -~]|"', "?", text)
    plain = re.sub(r"(?<=\()(?=\*)|(?<=\*)(?=\))", " ", plain)
    return wrapped(f"(* {plain} *)", indent, "   ")


def call(function: str, *arguments: object) -> str:
    return f"({' '.join([function, *map(str, arguments)])})"


def folded(function: str, arguments: Iterable[str]) -> str:
    """The binary function over all the arguments, from the left."""
    result, *rest = arguments
    for argument in rest:
        result = call(function, result, argument)
    return result


def linear_from(proofs: Iterable[str]) -> str:
    """A proof of whatever follows from these by linear arithmetic, left for ``lra`` to find."""
    result = "_"
    for proof in proofs:
        result = call("given", proof, result)
    return result


class Script:
    def __init__(self, length: str, index: str) -> None:
        self.length, self.index = length, index
        self.lines: list[str] = []
        self._counts: Counter[str] = Counter()

    def fresh(self, kind: str) -> str:
        self._counts[kind] += 1
        return f"{kind}_{self._counts[kind]}"

    def command(self, text: str) -> None:
        self.lines.append(wrapped(text, "  "))

    def remark(self, text: str) -> None:
        self.lines += ["", comment(text, "  ")]

    def for_each(self, claim: str) -> str:
        return f"forall {self.index}, ({self.index} < {self.length})%nat -> {claim}"

    def function(self, body: str) -> str:
        return f"(fun {self.index} => {body})"

    def at_each(self, proof: str) -> str:
        return f"(fun {self.index} (Hi : ({self.index} < {self.length})%nat) => {proof})"

    def here(self, name: str) -> str:
        """A fact about each entry, at the entry in hand."""
        return call(name, self.index, "Hi")

    def fact(self, claim: str, proof: str, kind: str = "fact") -> str:
        """Records the claim, and returns a short proof. Each ``_`` in ``proof`` goes to lra."""
        script = f"intros {self.index} Hi; refine {proof}; arithmetic"
        return self.here(self.lemma(self.fresh(kind), self.for_each(claim), script))

    def lemma(self, name: str, claim: str, script: str) -> str:
        self.command(f"Lemma {name} : {claim}.")
        self.command(f"Proof using All. {script}. Qed.")
        return name

    def define(self, kind: str, body: str) -> str:
        name = self.fresh(kind)
        self.command(f"Definition {name} := {body}.")
        return name
