"""Pairs the brackets and the bars of a row."""

from collections.abc import Sequence
from dataclasses import replace

from prover import limits
from prover.refereeing.paper.nodes import Node, Nodes, flaw

UNPAIRED = "its brackets don't pair up"
# An interval may open with one kind and close with the other.
_CLOSES = {"(": ")]", "[": ")]", "|": ("|",), r"\|": (r"\|",), r"\{": (r"\}",)} | {
    rf"\l{x}": (rf"\r{x}",) for x in ("angle", "floor", "ceil")
}


def paired(row: Sequence[Node]) -> Nodes:
    """The row with a node for each pair. A || is a norm's bar if all pairs up that way."""
    if not any(node.kind in ("open", "close", "bar") for node in row):
        return tuple(row)
    found = _paired(row, double_bars=True)
    return _paired(row, double_bars=False) if is_unpaired(found) else found


def is_unpaired(nodes: Nodes) -> bool:
    return any(node.head == UNPAIRED for node in nodes)


def _paired(row: Sequence[Node], double_bars: bool) -> Nodes:
    done: list[Node] = []
    # Where in ``done`` each open bracket stands.
    opened: list[int] = []
    waiting = list(reversed(row))
    while waiting:
        node = waiting.pop()
        ends_operand = bool(done) and (
            done[-1].is_operand or done[-1].head in ("!", r"\cdot", r"\infty")
        )
        innermost = done[opened[-1]].head if opened and ends_operand else ""
        is_double = node.kind == "bar" and node.head == "|" and not (node.sub or node.sup)
        if double_bars and is_double and innermost != "|" and waiting and waiting[-1].head == "|":
            node = replace(waiting.pop(), head=r"\|")
        if node.kind == "open" or (node.kind == "bar" and innermost != node.head):
            if len(opened) > limits.FORMULA_DEPTH:
                return (flaw(UNPAIRED),)
            opened.append(len(done))
        elif node.kind in ("close", "bar"):
            # A bar that is still open divides the bracket around it, as in Pr[A | B].
            while opened and done[opened[-1]].kind == "bar" and done[opened[-1]].head != node.head:
                start = opened.pop()
                done[start] = replace(done[start], kind="sign")
            if opened and node.head in _CLOSES[done[opened[-1]].head]:
                start = opened.pop()
                first, *content = done[start:]
                if not (first.sub or first.sup):
                    inner = tuple(x for x in content if x.kind not in ("gap", "tag", "label"))
                    node = replace(
                        node,
                        kind="bracket",
                        head=first.head,
                        args=(inner,),
                        close=node.head,
                        line=first.line,
                    )
                    del done[start:]
        done.append(node)
    is_left = ("open", "close", "bar")
    return tuple(flaw(UNPAIRED, x.latex, x.line) if x.kind in is_left else x for x in done)
