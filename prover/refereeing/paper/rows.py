"""Cuts a row of a display into runs of mathematics, with the words between them."""

from collections.abc import Iterator
from dataclasses import dataclass

from prover.refereeing.paper import phrases
from prover.refereeing.paper.lists import formulas_in
from prover.refereeing.paper.nodes import Node, Nodes, has_relation, is_symbol, split
from prover.refereeing.paper.phrases import Inline, Piece

# These words open a remark on a formula.
CUES = frozenset(
    "for if when whenever where since with by using as because provided such st given from due "
    "unless while whence some subject only".split()
)
CONNECTIVES = CUES | set(
    "and or so then thus hence therefore ie as ae whp wp otherwise else which that in on is are "
    "almost we but implies".split()
)
BINARY = frozenset(("+", "-", r"\cdot", r"\times", "/", r"\pm"))
PUNCTUATION = frozenset(",.;")
_SIGN_WORDS = {
    r"\forall": ["for", "all"], r"\exists": ["for", "some"], r"\implies": ["implies"],
    r"\iff": ["iff"], r"\land": ["and"], r"\lor": ["or"], r"\therefore": ["so"],
    r"\because": ["since"],
}  # fmt: skip


@dataclass
class Run:
    """A stretch of mathematics, and the words since the one before it."""

    words: list[Piece]
    nodes: Nodes


class Cutter:
    """For the display at that place. The formulas of bracketed remarks go to ``conditions``."""

    def __init__(self, file: str, line: int, conditions: list[Nodes]) -> None:
        self._file, self._line, self._conditions = file, line, conditions

    def runs(self, row: Nodes, has_columns: bool) -> Iterator[Run]:
        """The row, cut at words and at the gaps between two operands."""
        words: list[Piece] = []
        nodes: list[Node] = []
        tags: list[Piece] = []
        ampersands, after_gap = 0, False
        for position, node in enumerate(row):
            if node.kind == "gap":
                ampersands += node.head == "&"
                after_gap |= node.head != "&" or (has_columns and ampersands % 2 == 0)
                continue
            if node.kind == "tag" or (node.kind == "relation" and node.args):
                tags += self._spoken(node.content) if node.args else phrases.pieces(node.tokens)
                if node.kind == "tag":
                    continue
            is_complete = (
                bool(nodes) and nodes[-1].kind != "relation" and nodes[-1].head not in BINARY
            )
            is_apart = after_gap and is_complete
            following = next((x for x in row[position + 1 :] if x.kind != "gap"), None)
            aside = self._aside(node, following, is_apart) if is_complete or not nodes else None
            if aside is not None or (
                is_apart and node.kind != "relation" and node.head not in BINARY | PUNCTUATION
            ):
                if nodes:
                    yield from _cut(words, nodes)
                    words, nodes = [], []
                words += aside or []
            if aside is None:
                nodes.append(node)
            after_gap = False
        yield from _cut(words, nodes)
        yield Run(["(", "since", *tags] if tags else [], ())

    def _aside(self, node: Node, following: Node | None, is_apart: bool) -> list[Piece] | None:
        """The words that a node stands for, if it is no part of a formula."""
        if node.head in _SIGN_WORDS:
            return [*_SIGN_WORDS[node.head]]
        if node.head in (":", ";"):
            return [node.head]
        if node.is_in("(", "[") and not (node.sub or node.sup):
            inner = node.content
            is_worded = bool(inner) and (
                inner[0].head in _SIGN_WORDS or (inner[0].kind == "text" and " " in inner[0].head)
            )
            is_mark = all(x.kind == "sign" for x in inner)
            is_last = following is None or following.head in PUNCTUATION
            if is_last and (
                is_mark
                or is_worded
                or (is_apart and (has_relation(inner) or inner[0].kind == "text"))
            ):
                self._conditions += (x for x in _stretches(inner) if has_relation(x))
                return ["(", *self._spoken(inner), ")"]
        if node.kind != "text" or node.sub or node.sup:
            return None
        spoken = phrases.pieces(node.tokens)
        first = spoken[0].lower() if spoken and isinstance(spoken[0], str) else ""
        is_name = following is not None and (
            following.kind in ("relation", "bracket") or following.head in BINARY
        )
        return spoken if first in CONNECTIVES | {"(", ","} or (is_apart and not is_name) else None

    def _spoken(self, nodes: Nodes) -> list[Piece]:
        """The words and the formulas of a remark."""
        found: list[Piece] = []
        for part in _stretches(nodes):
            if part[0].kind == "text":
                found += phrases.pieces(part[0].tokens)
            elif part[0].head in _SIGN_WORDS:
                found += _SIGN_WORDS[part[0].head]
            elif not is_symbol(part) or found:
                found.append(Inline(part, self._file, part[0].line or self._line))
        return found


def _stretches(nodes: Nodes) -> list[Nodes]:
    """Each text alone, and the mathematics between the texts."""
    parts, texts = split(nodes, lambda x: x.kind == "text" or x.head in _SIGN_WORDS)
    mixed = (
        x
        for part, text in zip(parts, [*texts, None], strict=True)
        for x in (part, text and (text,))
    )
    return [x for x in mixed if x]


def _cut(words: list[Piece], nodes: list[Node]) -> Iterator[Run]:
    """A run for each formula among the nodes. The first has the words."""
    while nodes and nodes[-1].head in PUNCTUATION:
        nodes = nodes[:-1]
    first, *others = formulas_in(tuple(nodes)) or [()]
    yield Run(words, first)
    yield from (Run([], x) for x in others)
