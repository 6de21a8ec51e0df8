"""Formulas with commas in them, and those that only say where some symbols lie."""

import re

from prover.refereeing.paper.nodes import (
    Node,
    Nodes,
    has_dots,
    has_relation,
    letters,
    listed,
    sides,
    symbols,
)


def formulas_in(nodes: Nodes) -> list[Nodes]:
    """The formulas of a list. "a > 0, b > 0" is two, and "a, b > 0" or "i = 1, ..., n" is one."""
    found: list[Nodes] = []
    waiting: Nodes = ()
    for part in filter(None, listed(nodes)):
        if not has_relation(part):
            waiting = _joined(waiting, part)
            continue
        if found and (has_dots(waiting) and found[-1][-1].kind == "number"):
            found[-1] = _joined(found[-1], waiting)
            waiting = ()
        joined = _joined(waiting, part)
        if found and _is_one_formula(found[-1], joined):
            found[-1] = _joined(found[-1], joined)
        else:
            found.append(joined)
        waiting = ()
    if waiting:
        found.append(_joined(found.pop(), waiting) if found else waiting)
    return found


def _joined(first: Nodes, second: Nodes) -> Nodes:
    return (*first, Node("sign", ","), *second) if first else second


def _is_one_formula(first: Nodes, second: Nodes) -> bool:
    """Whether the comma between them is that of 1,000 or of 0 < a, b < 1."""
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
