"""Splits a display into chains of links, across its rows and past its remarks.

A side is never cut short in silence: where a row may or may not go on, the side gets a flaw.
"""

from collections.abc import Sequence
from dataclasses import dataclass, field

from prover import limits
from prover.refereeing.paper.brackets import UNPAIRED, is_unpaired
from prover.refereeing.paper.lists import is_simple_bound
from prover.refereeing.paper.nodes import (
    Node,
    Nodes,
    flaw,
    has_relation,
    letters,
    split,
)
from prover.refereeing.paper.phrases import Inline, Piece
from prover.refereeing.paper.rows import BINARY, CUES, PUNCTUATION, Cutter, Run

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
    return is_short and first is not None and (first.kind == "relation" or first.head in BINARY)


class _Builder:
    """Adds the chains and the remarks of a display to it, row by row."""

    def __init__(self, display: Display, is_one_formula: bool) -> None:
        self._display, self._is_one_formula = display, is_one_formula
        self._cutter = Cutter(display.file, display.line, display.conditions)
        self._is_broken = is_unpaired(display.nodes)
        # The chains that the latest row with mathematics in it began or went on with.
        self._latest: list[Chain] = []
        self._is_closed = False

    def take_row(self, number: int, row: Nodes, has_columns: bool) -> None:
        display, runs = self._display, list(self._cutter.runs(row, has_columns))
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
            self._is_closed = printed[-1].head in PUNCTUATION or printed[-1].kind == "text"

    def _begin(self, run: Run, words: list[Piece], in_row: list[Chain], number: int) -> Chain:
        """A new chain from the run. The words go to it, or to the chain before."""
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

    def _goes_on(self, run: Run, row: Nodes) -> bool:
        """Whether the row goes on with the chain before it. If that is unsure, it gets a flaw."""
        if not self._latest:
            return False
        first, before = run.nodes[0], tuple(self._latest[-1].nodes)
        is_open = before[-1].kind == "relation" or before[-1].head in BINARY
        if first.kind == "relation" or is_open:
            is_sure = len(self._latest) == 1
        elif run.words or (self._is_closed and first.head not in BINARY):
            return False
        elif first.head in BINARY:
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
        self, run: Run, words: Sequence[Piece], in_row: list[Chain], is_last: bool
    ) -> bool:
        """Whether a run is a condition or a reason beside the claim, and no claim of its own."""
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
        if CUES.intersection(spoken) or "(" in spoken or follows_remark:
            return bool(in_row or self._latest) or not is_last
        if in_row and spoken and not has_relation(run.nodes):
            return True
        is_claim = bool(in_row) and not is_simple_bound(tuple(in_row[-1].nodes))
        shared = letters(run.nodes) & letters(tuple(in_row[-1].nodes if in_row else ()))
        return is_claim and bool(shared) and not spoken and is_simple_bound(run.nodes)
