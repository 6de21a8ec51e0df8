"""Sums, products and extremes over finitely many entries, and the ranges below them."""

from dataclasses import replace
from typing import TYPE_CHECKING

from prover.refereeing.paper.nodes import (
    ORDERS,
    Node,
    Nodes,
    has_dots,
    is_symbol,
    latex,
    letters,
    listed,
    sides,
)
from prover.refereeing.reading import shapes
from prover.refereeing.reading.names import UnreadableError

if TYPE_CHECKING:
    from prover.refereeing.reading.translation import Translator, Within

_MOST_INDICES = 5
_EXTREMES = (r"\max", r"\min")


def aggregate(translator: "Translator", operator: Node, operand: Nodes, at: "Within") -> str:
    """The text of a big operator with its operand. Raises UnreadableError if it is no such one."""
    if translator.mode != "sums" or operator.head not in (r"\sum", r"\prod", *_EXTREMES):
        raise UnreadableError
    outer = at.bound - letters(sides(operator.sub)[0][0])
    indices = shapes.bound_by(operator, operand) - outer
    has_limits = bool(operator.sup) or any(x.is_in("[") or x.head == "1" for x in operator.sub)
    if not indices or len(indices | at.bound) > _MOST_INDICES or r"\infty" in operator.latex:
        raise UnreadableError
    if not all(len(x) == 1 or x == r"\ell" for x in indices):
        raise UnreadableError
    # With no limits, the operand must show the range. The x of max_x may run over a continuum.
    is_over_points = operator.head in _EXTREMES and not indices <= {*"ijk"}
    if not has_limits and (is_over_points or indices.isdisjoint(letters(operand))):
        raise UnreadableError
    inner, names = replace(at, bound=at.bound | indices), translator.names
    below = limits(translator, operator.sub, inner) if operator.sub else ",".join(sorted(indices))
    if operator.sub and not letters(operator.sub):
        below = f"{min(indices)} = {below}"
    above = translator.power(operator.sup, at)
    names.index_letters |= indices
    names.limits |= letters(operator.sup + operator.sub) - inner.bound
    names.ranges.add(_range(operator))
    with names.grouping(has_limits):
        return f"{operator.head}_{{{below}}}{above} {translator.product(operand, inner)}"


def limits(translator: "Translator", below: Nodes, at: "Within") -> str:
    """The text of what stands below an operator, such as i = 1, i < j or i in S."""
    parts, relations = sides(below)
    if [x.head for x in relations] not in ([r"\in"], [r"\notin"]):
        return translator.row(below, at, (",", ":", "=", r"\ne", *ORDERS))
    if len(parts[1]) != 1 or parts[1][0].sup:
        raise UnreadableError
    members = _index_set(translator, parts[1][0], letters(parts[0]), at)
    return f"{translator.row(parts[0], at, (',',))} {relations[0].head} {members}"


def _index_set(translator: "Translator", node: Node, own: frozenset[str], at: "Within") -> str:
    """The [n], {1, ..., n} or S over which the indices ``own`` run. It may depend on no other."""
    if node.is_in("[", r"\{") and (len(listed(node.content)) == 1 or has_dots(node.content)):
        return f"{node.head}{translator.row(node.content, at, (',',))}{node.close}"
    if node.head == r"\mathcal{X}" and not node.sub:
        return node.head
    if not is_symbol((node,)) or r"\mathbb" in node.head or at.bound & node.letters:
        raise UnreadableError
    if at.bound & translator.notation.depends.get(node.head, frozenset()) - own:
        raise UnreadableError
    return translator.names.of((node,), "set", node).latex


def _range(operator: Node) -> str:
    """The text of an operator's range, and nothing for one that looks like all there is."""
    parts, relations = sides(operator.sub)
    if not relations:
        return ""
    last = parts[-1]
    is_from_one = latex(last) == "1" and is_symbol(operator.sup)
    is_whole = latex(last) == r"\mathcal{X}" or (len(last) == 1 and last[0].is_in("["))
    return "" if len(relations) == 1 and (is_from_one or is_whole) else operator.latex
