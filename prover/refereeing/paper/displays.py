"""Splits a display into chains of links, across its rows and past its remarks.

A side is never cut short in silence: where a row may or may not go on, the side gets a flaw.
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from prover import limits
from prover.refereeing.paper import phrases
from prover.refereeing.paper.brackets import UNPAIRED, is_unpaired
from prover.refereeing.paper.nodes import (
    Node,
    Nodes,
    flaw,
    has_dots,
    has_relation,
    is_symbol,
    letters,
    listed,
    sides,
    split,
    symbols,
)
from prover.refereeing.paper.phrases import Inline, Piece

_CUES = frozenset(
    "for if when whenever where since with by using as because provided such st given from due "
    "unless while whence some subject only".split()
)
CONNECTIVES = _CUES | set(
    "and or so then thus hence therefore ie as ae whp wp otherwise else which that in on is are "
    "almost we but implies".split()
)
_BINARY = frozenset(("+", "-", r"\cdot", r"\times", "/", r"\pm"))
_PUNCTUATION = frozenset(",.;")
_SIGN_WORDS = {
    r"\forall": ["for", "all"], r"\exists": ["for", "some"], r"\implies": ["implies"],
    r"\iff": ["iff"], r"\land": ["and"], r"\lor": ["or"], r"\therefore": ["so"],
    r"\because": ["since"],
}  # fmt: skip
_UNSURE_BREAK = "it is not clear whether this side goes on past the break"


@dataclass
class Chain:
    """``before`` and ``after`` hold the remarks on it, those after it by their row."""

    nodes: list[Node]
    rows: list[int]
    before: list[Piece] = field(default_factory=list)
    after: dict[int, list[Piece]] = field(default_factory=dict)

    def remarks(self, position: int) -> list[Piece]:
        """Those on the link at this position. The only remark, in the last row, is on all."""
        ends = [
            row for node, row in zip(self.nodes, self.rows, strict=True) if node.kind == "relation"
        ]
        first = ends[position]
        last = max(first, ends[position + 1] - 1) if ends[position + 1 :] else self.rows[-1]
        if all(row >= self.rows[-1] for row in self.after):
            first = last = self.rows[-1]
        is_last = last == self.rows[-1]
        own = (x for row, x in self.after.items() if first <= row and (row <= last or is_last))
        return [piece for remark in own for piece in remark]


@dataclass
class Display:
    """``conditions`` are the formulas among the remarks. ``words`` are all words in it."""

    nodes: Nodes
    file: str
    line: int
    chains: list[Chain] = field(default_factory=list)
    conditions: list[Nodes] = field(default_factory=list)
    words: set[str] = field(default_factory=set)
    labels: list[str] = field(default_factory=list)
    ends_sentence: bool = False


@dataclass
class _Run:
    """A stretch of mathematics, and the words since the one before it."""

    words: list[Piece]
    nodes: Nodes


def read_display(nodes: Nodes, environment: str, file: str, line: int) -> Display:
    """The chains, remarks and labels of a display, from its nodes."""
    display = Display(nodes, file, line, labels=[x.head for x in nodes if x.kind == "label"])
    printed = [x for x in nodes if x.kind not in ("label", "gap", "tag")]
    display.ends_sentence = bool(printed) and printed[-1].latex.rstrip("}").endswith(".")
    builder = _Builder(display, is_one_formula=environment.startswith("multline"))
    has_columns = "align" in environment or not environment.endswith(("array", "array*"))
    for number, row in enumerate(split(nodes, lambda x: x.head == r"\\")[0]):
        builder.take_row(number, tuple(x for x in row if x.kind != "label"), has_columns)
    display.chains = [x for x in display.chains if has_relation(tuple(x.nodes))]
    return display


def goes_on(display: Display, nodes: Nodes) -> bool:
    """Whether the nodes, which come right after a display, are one more row of it."""
    first = next((x for x in nodes if x.kind not in ("label", "gap", "tag")), None)
    is_short = len(display.nodes) + len(nodes) <= limits.LINK_SYMBOLS
    return is_short and first is not None and (first.kind == "relation" or first.head in _BINARY)


def formulas_in(nodes: Nodes) -> list[Nodes]:
    """Cuts a > 0, b > 0 in two, and keeps a, b > 0 and 0 < a, b < 1 and i = 1, ..., n whole."""
    comma = (Node("sign", ","),)
    found: list[Nodes] = []
    waiting: Nodes = ()
    for part in filter(None, listed(nodes)):
        if not has_relation(part):
            waiting += comma * bool(waiting) + part
            continue
        if found and (has_dots(waiting) and found[-1][-1].kind == "number"):
            found[-1] += comma + waiting
            waiting = ()
        joined = waiting + comma * bool(waiting) + part
        if found and _is_one_formula(found[-1], joined):
            found[-1] += comma + joined
        else:
            found.append(joined)
        waiting = ()
    if waiting:
        found[-1:] = [found[-1] + comma + waiting if found else waiting]
    return found


def _is_one_formula(first: Nodes, second: Nodes) -> bool:
    if first[-1].kind == second[0].kind == "number" and re.fullmatch(r"\d{3}", second[0].head):
        return True
    (left, before), (right, after) = sides(first), sides(second)
    is_rising = {before[-1].head, after[0].head} <= {"<", r"\le"}
    return (
        is_rising
        and not letters(left[0])
        and bool(symbols(left[-1]) and symbols(right[0]))
        and len(left) == len(right) == 2
    )


def is_simple_bound(nodes: Nodes) -> bool:
    """Whether it only says where some symbols lie, as x > 0 and i = 1, ..., n do."""
    parts, relations = sides(nodes)
    if not relations or not any(map(symbols, parts)):
        return False
    if relations[0].head == r"\in" or any(map(has_dots, parts)):
        return bool(symbols(parts[0]))
    is_order = all(x.head in ("<", ">", r"\le", r"\ge", r"\ne") for x in relations)
    return is_order and all(symbols(x) or not letters(x) for x in parts)


class _Builder:
    def __init__(self, display: Display, is_one_formula: bool) -> None:
        self._display, self._is_one_formula = display, is_one_formula
        self._is_broken = is_unpaired(display.nodes)
        # The chains that the latest row with mathematics in it began or went on with.
        self._latest: list[Chain] = []
        self._is_closed = False

    def take_row(self, number: int, row: Nodes, has_columns: bool) -> None:
        display, runs = self._display, list(self._runs(row, has_columns))
        in_row: list[Chain] = []
        words: list[Piece] = []
        last_formula = max((k for k, x in enumerate(runs) if has_relation(x.nodes)), default=-1)
        for position, run in enumerate(runs):
            spoken = [x.lower() for x in run.words if isinstance(x, str)]
            display.words.update(spoken)
            words += run.words
            if not run.nodes:
                continue
            if not position and self._goes_on(run, row):
                chain = self._latest[-1]
                self._extend(chain, run.nodes, number)
            elif in_row and run.nodes[0].kind == "relation":
                self._extend(chain := in_row[-1], run.nodes, number)
            elif self._is_remark(run, words, in_row, is_last=position >= last_formula):
                words.append(Inline(run.nodes, display.file, run.nodes[0].line or display.line))
                display.conditions += [run.nodes] if has_relation(run.nodes) else []
                continue
            elif (
                in_row
                and not spoken
                and not (has_relation(run.nodes) and has_relation(tuple(in_row[-1].nodes)))
            ):
                self._extend(chain := in_row[-1], (flaw(_UNSURE_BREAK), *run.nodes), number)
            else:
                chain = self._begin(run, words, in_row, number)
                words = []
            in_row += [] if any(x is chain for x in in_row) else [chain]
        for chain in in_row[-1:] or self._latest[-1:]:
            if words:
                chain.after.setdefault(number, []).extend(words)
        if in_row:
            self._latest = in_row
            printed = [x for x in row if x.kind not in ("gap", "tag")]
            self._is_closed = printed[-1].head in _PUNCTUATION or printed[-1].kind == "text"

    def _begin(self, run: _Run, words: list[Piece], in_row: list[Chain], number: int) -> Chain:
        display, chain = self._display, Chain([], [])
        earlier = in_row or self._latest
        if "implies" in words and earlier:
            chain.before = [
                "if",
                Inline(tuple(earlier[-1].nodes), display.file, earlier[-1].nodes[0].line),
            ]
        elif in_row and words:
            in_row[-1].after.setdefault(number, []).extend(words)
        elif not in_row:
            chain.before = words
        display.chains.append(chain)
        self._extend(chain, run.nodes, number)
        return chain

    def _extend(self, chain: Chain, nodes: Nodes, number: int) -> None:
        for node in nodes:
            # With a bracket left open, any relation may stand inside it.
            added = (
                [node, flaw(UNPAIRED)] if self._is_broken and node.kind == "relation" else [node]
            )
            chain.nodes += added
            chain.rows += [number] * len(added)

    def _goes_on(self, run: _Run, row: Nodes) -> bool:
        """Whether the row goes on with the chain before it. If that is unsure, it gets a flaw."""
        if not self._latest:
            return False
        first, before = run.nodes[0], tuple(self._latest[-1].nodes)
        is_open = before[-1].kind == "relation" or before[-1].head in _BINARY
        if first.kind == "relation" or is_open:
            is_sure = len(self._latest) == 1
        elif run.words or (self._is_closed and first.head not in _BINARY):
            return False
        elif first.head in _BINARY:
            has_own_left_side = row[0].kind != "gap" and any(x.head == "&" for x in row)
            if has_own_left_side and has_relation(run.nodes) and has_relation(before):
                return False
            is_indented = row[0].kind == "gap" or self._is_one_formula
            is_sure = (
                is_indented
                or first.head != "-"
                or not (has_relation(run.nodes) and has_relation(before))
            )
        elif has_relation(run.nodes) and has_relation(before) and not self._is_one_formula:
            return False
        else:
            is_sure = False
        if not is_sure:
            run.nodes = (flaw(_UNSURE_BREAK), *run.nodes)
        return True

    def _is_remark(
        self, run: _Run, words: Sequence[Piece], in_row: list[Chain], is_last: bool
    ) -> bool:
        spoken = [x.lower() for x in run.words if isinstance(x, str)]
        follows_remark = any(isinstance(x, Inline) for x in words)
        if {"implies", "iff", "then", "so", "hence", "thus", ":"}.intersection(spoken):
            return False
        if (
            not in_row
            and follows_remark
            and is_last
            and "and" not in spoken
            and not is_simple_bound(run.nodes)
        ):
            return False
        if _CUES.intersection(spoken) or "(" in spoken or follows_remark:
            return bool(in_row or self._latest) or not is_last
        if in_row and spoken and not has_relation(run.nodes):
            return True
        is_claim = bool(in_row) and not is_simple_bound(tuple(in_row[-1].nodes))
        shared = letters(run.nodes) & letters(tuple(in_row[-1].nodes if in_row else ()))
        return is_claim and bool(shared) and not spoken and is_simple_bound(run.nodes)

    def _runs(self, row: Nodes, has_columns: bool) -> Iterator[_Run]:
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
                bool(nodes) and nodes[-1].kind != "relation" and nodes[-1].head not in _BINARY
            )
            is_apart = after_gap and is_complete
            following = next((x for x in row[position + 1 :] if x.kind != "gap"), None)
            aside = self._aside(node, following, is_apart) if is_complete or not nodes else None
            if aside is not None or (
                is_apart and node.kind != "relation" and node.head not in _BINARY | _PUNCTUATION
            ):
                if nodes:
                    yield from _cut(words, nodes)
                    words, nodes = [], []
                words += aside or []
            if aside is None:
                nodes.append(node)
            after_gap = False
        yield from _cut(words, nodes)
        yield _Run(["(", "since", *tags] if tags else [], ())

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
            is_last = following is None or following.head in _PUNCTUATION
            if is_last and (
                is_mark
                or is_worded
                or (is_apart and (has_relation(inner) or inner[0].kind == "text"))
            ):
                self._display.conditions += (x for x in _stretches(inner) if has_relation(x))
                return ["(", *self._spoken(inner), ")"]
        if node.kind != "text" or node.sub or node.sup:
            return None
        spoken = phrases.pieces(node.tokens)
        first = spoken[0].lower() if spoken and isinstance(spoken[0], str) else ""
        is_name = following is not None and (
            following.kind in ("relation", "bracket") or following.head in _BINARY
        )
        return spoken if first in CONNECTIVES | {"(", ","} or (is_apart and not is_name) else None

    def _spoken(self, nodes: Nodes) -> list[Piece]:
        found: list[Piece] = []
        for part in _stretches(nodes):
            if part[0].kind == "text":
                found += phrases.pieces(part[0].tokens)
            elif part[0].head in _SIGN_WORDS:
                found += _SIGN_WORDS[part[0].head]
            elif not is_symbol(part) or found:
                found.append(Inline(part, self._display.file, part[0].line or self._display.line))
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


def _cut(words: list[Piece], nodes: list[Node]) -> Iterator[_Run]:
    while nodes and nodes[-1].head in _PUNCTUATION:
        nodes = nodes[:-1]
    first, *others = formulas_in(tuple(nodes)) or [()]
    yield _Run(words, first)
    yield from (_Run([], x) for x in others)
