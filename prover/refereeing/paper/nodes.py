"""A formula as it is printed: a row of nodes with scripts. Any formula has this shape."""

import re
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Literal, TypeAlias

from prover.language import vocabulary
from prover.language.latex.macros.tokens import Token

# A "word" is an upright name, and a "text" may also be prose. A "block" is an environment. A
# "flaw" stands where the formula can't be followed, and its head says why.
Kind = Literal[
    "letter", "number", "word", "text", "bracket", "command", "relation", "sign",
    "open", "close", "bar", "gap", "tag", "label", "block", "flaw",
]  # fmt: skip

GREEK = vocabulary.GREEK | {"varpi", "varsigma", "varkappa", "hbar"}
BIG_OPERATORS = frozenset(
    r"\sum \prod \max \min \sup \inf \int \iint \oint \lim \limsup \liminf \bigcup \bigcap".split()
)
ORDERS = frozenset((r"\le", r"\ge", "<", ">"))
DEFINING = frozenset((":=", "=:"))
RANDOM_OPERATORS = {"E": "E", "P": "Pr", "Pr": "Pr", "Prob": "Pr", "Cov": "Cov", "cov": "Cov"}
RANDOM_OPERATORS |= dict.fromkeys(("V", "Var", "var"), "Var")
_DECORATION = re.compile(r"\\[A-Za-z]+\{|[{}'^*]")
_IDLE_SPACE = re.compile(r" (?=[,(\[])(?<![-+=<>,] )(?<!\\le )(?<!\\ge )(?<!\\in )")


@dataclass(frozen=True)
class Node:
    """A letter's ``head`` holds its font, accents and primes. ``tokens`` are those of a text."""

    kind: Kind
    head: str
    args: tuple["Nodes", ...] = ()
    sub: "Nodes" = ()
    sup: "Nodes" = ()
    close: str = ""
    line: int = field(default=0, compare=False)
    tokens: tuple[Token, ...] = field(default=(), compare=False)

    @property
    def name(self) -> str:
        """The letter or the word without what decorates it, as p or alpha."""
        return self.head if self.head.isalpha() else _DECORATION.sub("", self.head).lstrip("\\")

    @property
    def content(self) -> "Nodes":
        return self.args[0] if self.args else ()

    @property
    def is_bold(self) -> bool:
        return any(font in self.head for font in (r"\mathbf", r"\boldsymbol", r"\vec"))

    @property
    def is_operand(self) -> bool:
        return self.kind in ("letter", "number", "word", "bracket", "command", "block", "text")

    def at_line(self, line: int) -> "Node":
        """A copy with this line. It is made for each node, and ``replace`` is much slower."""
        return Node(
            self.kind, self.head, self.args, self.sub, self.sup, self.close, line, self.tokens
        )

    def is_in(self, *openings: str) -> bool:
        return self.kind == "bracket" and self.head in openings

    @cached_property
    def latex(self) -> str:
        if self.kind == "bracket":
            text = f"{_spaced(self.head)}{latex(self.content)}{self.close}"
        elif self.head == r"\sqrt" and self.args[1:]:
            text = rf"\sqrt[{latex(self.args[1])}]{{{latex(self.content)}}}"
        elif self.kind in ("command", "sign"):
            text = self.head + "".join(f"{{{latex(x)}}}" for x in self.args)
        else:
            text = self.close if self.kind == "flaw" else self.head
        return text + _script("_", self.sub) + _script("^", self.sup)

    @cached_property
    def fingerprint(self) -> str:
        """A text that is equal only for equal nodes."""
        parts = ([x.fingerprint for x in part] for part in (self.sub, self.sup, *self.args))
        inner = "".join(f"({' '.join(part)})" for part in parts)
        return f"{self.kind}{self.head!r}{self.close!r}{inner}"

    @cached_property
    def letters(self) -> frozenset[str]:
        """The heads of all letters and words in it."""
        inner = (x.letters for part in (*self.args, self.sub, self.sup) for x in part)
        return frozenset([self.head] if self.kind in ("letter", "word", "text") else []).union(
            *inner
        )


Nodes: TypeAlias = tuple[Node, ...]


def _spaced(text: str) -> str:
    return text + " " if re.search(r"\\[A-Za-z]+$", text) else text


def _script(mark: str, nodes: Nodes) -> str:
    text = latex(nodes)
    return text and (f"{mark}{text}" if len(text) == 1 else f"{mark}{{{text}}}")


def latex(nodes: Nodes) -> str:
    """One spelling for all that print alike, but for spaces and the sizes of brackets."""
    text = " ".join(node.latex for node in nodes)
    return _IDLE_SPACE.sub("", text)


def letters(nodes: Nodes) -> frozenset[str]:
    """The heads of all letters and words in a row."""
    return frozenset().union(*[node.letters for node in nodes])


def rows(nodes: Nodes) -> Iterator[Nodes]:
    """The row itself, and each row within it."""
    yield nodes
    for node in nodes:
        for part in (*node.args, node.sub, node.sup):
            if part:
                yield from rows(part)


def walk(nodes: Nodes) -> Iterator[Node]:
    return (node for row in rows(nodes) for node in row)


def split(nodes: Nodes, at: Callable[[Node], bool]) -> tuple[list[Nodes], list[Node]]:
    """The stretches between such nodes, and those nodes."""
    cuts = [k for k, node in enumerate(nodes) if at(node)]
    if not cuts:
        return [nodes], []
    ends = zip([-1, *cuts], [*cuts, len(nodes)], strict=True)
    return [nodes[start + 1 : end] for start, end in ends], [nodes[k] for k in cuts]


def listed(nodes: Nodes) -> list[Nodes]:
    return split(nodes, lambda node: node.head == ",")[0]


def sides(nodes: Nodes) -> tuple[list[Nodes], list[Node]]:
    return split(nodes, lambda node: node.kind == "relation")


def has_relation(nodes: Nodes) -> bool:
    return any(node.kind == "relation" for node in nodes)


def has_dots(nodes: Nodes) -> bool:
    return any(node.head == r"\dots" for node in nodes)


def is_symbol(nodes: Nodes) -> bool:
    """Whether it is one letter or word, perhaps with a subscript."""
    is_name = len(nodes) == 1 and nodes[0].kind in ("letter", "word", "text")
    return is_name and (not nodes[0].sup or nodes[0].sup[0].is_in("("))


def is_name(nodes: Nodes) -> bool:
    """Whether it is a symbol or a symbol's value, such as x_t, f(x) or E[Z]."""
    is_applied = len(nodes) == 2 and nodes[1].is_in("(", "[") and not nodes[1].sup
    if is_applied and is_sum(nodes[1].content) and not is_random_operator(nodes[0]):
        return False
    return is_symbol(nodes[:1] if is_applied else nodes)


def is_sum(nodes: Nodes) -> bool:
    return any(node.head in ("+", "-") for node in nodes[1:])


def is_derivative(node: Node) -> bool:
    """Whether it is like d/dx or dy/dx."""
    firsts = [x[0].name if x else "" for x in node.args]
    return (
        node.head == r"\frac"
        and firsts[0] == firsts[1] in ("d", "partial", "delta")
        and len(node.args[1]) > 1
    )


def is_random_operator(node: Node) -> bool:
    """Whether it is E, Pr, Var or Cov. In a font of its own, so is P or V."""
    if node.kind not in ("letter", "word", "text") or r"\mathcal" in node.head:
        return False
    is_styled = node.head != node.name and "{" in node.head and "hat" not in node.head
    return node.name in RANDOM_OPERATORS and (is_styled or node.name not in ("P", "V"))


def symbols(nodes: Nodes) -> list[Node]:
    """The symbols of a list such as a, b or x_1, ..., x_n. For anything else, none."""
    items = [x for x in listed(nodes) if not (len(x) == 1 and has_dots(x))]
    return [x[0] for x in items] if all(map(is_symbol, items)) else []


def indices(nodes: Nodes) -> set[str]:
    """The letters in the subscripts of letters, and those alone in brackets, as the i of p(i)."""
    found: set[str] = set()
    for node in walk(nodes):
        if node.kind == "letter":
            found |= letters(node.sub)
        elif node.is_in("(") and is_symbol(node.content):
            found |= letters(node.content)
    return found


def substituted(nodes: Nodes, values: Mapping[str, Nodes]) -> Nodes:
    """With rows for the letters that have no subscript. A letter's power goes to its last node."""
    done: list[Node] = []
    for node in nodes:
        args = tuple(substituted(x, values) for x in node.args)
        below, above = substituted(node.sub, values), substituted(node.sup, values)
        if node.kind == "letter" and node.head in values and not below:
            *first, last = values[node.head]
            done += [*first, replace(last, sup=above or last.sup)]
        else:
            done.append(replace(node, args=args, sub=below, sup=above))
    return tuple(done)


def flaw(reason: str, written: str = "", line: int = 0) -> Node:
    return Node("flaw", reason, close=written, line=line)
