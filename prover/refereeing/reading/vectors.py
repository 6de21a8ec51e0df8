"""Norms and inner products, whose operands are sums of multiples of vectors."""

from dataclasses import replace
from typing import TYPE_CHECKING

from prover.refereeing.paper.nodes import (
    Node,
    Nodes,
    latex,
    letters,
    listed,
    walk,
)
from prover.refereeing.reading import shapes
from prover.refereeing.reading.names import UnreadableError

if TYPE_CHECKING:
    from prover.refereeing.reading.translation import Translator, Within

_COEFFICIENT_LETTERS = frozenset("alpha beta gamma eta lambda tau rho kappa".split())
_ORDER_LETTERS = {*"pqrsjk", r"\alpha", r"\beta"}
_PRODUCT_SIGNS = (r"\cdot", "/")


def bracketed(translator: "Translator", node: Node, at: "Within") -> str:
    """The text of a norm or of an inner product in angle brackets."""
    names, operands, is_norm = translator.names, listed(node.content), node.is_in(r"\|")
    if (
        translator.mode != "sums"
        or translator.hides_norms
        or len(operands) != (1 if is_norm else 2)
    ):
        raise UnreadableError
    order = node.sub
    if order and order[0].head == r"\ell":
        order = order[0].sub or order[0].sup
    if order and not (is_norm and _is_exponent(order)):
        raise UnreadableError
    if is_norm and not order:
        if translator.notation.has_any_norm:
            raise UnreadableError
        names.conventions.add("a norm with no subscript is the Euclidean one")
    names.orders.add(latex(order) or "2")
    names.ranges.add("")
    with names.grouping():
        texts = [vector(translator, x, at) for x in operands]
    if is_norm:
        return rf"\lVert {texts[0]} \rVert_{{{translator.row(order, at) if order else 2}}}"
    return rf"\langle {texts[0]}, {texts[1]} \rangle"


def _is_exponent(order: Nodes) -> bool:
    """Whether a norm's subscript is the p of a p-norm, and no name such as F, A or *."""
    if any(x.letters and x.kind not in ("letter", "command") for x in walk(order)):
        return False
    return letters(order) <= _ORDER_LETTERS and latex(order) not in ("0", "*", r"\star")


def inner_product(translator: "Translator", nodes: Nodes, at: "Within") -> tuple[str, int] | None:
    """The text of a product such as x^T y or x . y, and its count of nodes. None if it is none."""
    if len(nodes) > 2 and nodes[1].head == r"\cdot":
        if all(_is_known_vector(translator, x) for x in (nodes[0], nodes[2])):
            return _paired(translator, nodes, nodes[:1], nodes[2:], at), len(nodes)
    end = _end_of_first_vector(nodes)
    last, right = nodes[end], nodes[end + 1 :]
    # A plain T may be an exponent, as it is in (1 - x)^T and e^T.
    has_number = any(x.kind == "number" for x in last.content)
    may_be_power = not right or has_number or last.kind == "sign" or last.name == "e"
    if not (shapes.is_transposed(last) or (latex(last.sup) == "T" and not may_be_power)):
        return None
    is_sure = bool(end) or not last.is_in("(") or shapes.is_transposed(last)
    is_sure = is_sure or any(_is_known_vector(translator, x) for x in last.content)
    left = (*nodes[:end], replace(last, sup=())) if is_sure else ()
    return _paired(translator, nodes, left, right, at), len(nodes)


def _end_of_first_vector(nodes: Nodes) -> int:
    """The position of the last node of the x, g(x) or nabla f(x) that opens a product."""
    first = nodes[0]
    if first.head == r"\nabla" and len(nodes) > 2:
        return 2
    return int(first.kind == "letter" and len(nodes) > 1 and nodes[1].is_in("(") and not first.sup)


def _paired(translator: "Translator", whole: Nodes, left: Nodes, right: Nodes, at: "Within") -> str:
    """The inner product of two single vectors. Otherwise the ``whole`` is an unknown number."""
    is_gradient = len(right) == 3 and right[0].head == r"\nabla" and right[2].is_in("(")
    if left and (len(right) == 1 or is_gradient) and not right[-1].sup:
        pair = Node("bracket", r"\langle", ((*left, Node("sign", ","), *right),), close=r"\rangle")
        if text := translator.attempt(lambda: bracketed(translator, pair, at)):
            return text
    if not any(x.is_operand for x in right):
        raise UnreadableError(f"{latex(whole)} is a vector or a matrix")
    return translator.unknown(whole, at)


def _is_known_vector(translator: "Translator", node: Node) -> bool:
    is_declared = node.is_bold or translator.notation.kind(node) in ("vector", "uniform")
    return node.kind == "letter" and (is_declared or node.latex in translator.names.vectors)


def has_bare_vector(translator: "Translator", nodes: Nodes) -> bool:
    """Whether the row is itself a vector, as one stands in it outside every norm and bracket."""
    for node, following in zip(nodes, (*nodes[1:], None), strict=False):
        is_applied = following is not None and following.is_in("(", "[")
        if _is_known_vector(translator, node) and not is_applied and not shapes.is_transposed(node):
            return True
    return False


def vector(
    translator: "Translator", nodes: Nodes, at: "Within", allows_number: bool = False
) -> str:
    """The text of a sum of multiples of vectors. With ``allows_number`` it may be 0 or the like."""
    parts, signs = shapes.terms(nodes)
    if any(x.head not in ("+", "-") for x in signs):
        raise UnreadableError
    operators = [x for x in nodes if x.head in (r"\sum", r"\int") or x.name == "E"]
    if (
        operators
        and len(parts) > 1
        and any(shapes.bound_by(x, nodes) & shapes.free_in(y) for x in operators for y in parts)
    ):
        return unknown(translator, nodes, at)
    starts = [_start_of_vector(translator, part, at) for part in parts]
    if not allows_number and all(
        start == len(part) for start, part in zip(starts, parts, strict=True)
    ):
        raise UnreadableError
    texts = [
        _multiple(translator, part, start, at) for part, start in zip(parts, starts, strict=True)
    ]
    return " ".join(
        x for pair in zip(texts, [*(x.head for x in signs), ""], strict=True) for x in pair if x
    )


def _start_of_vector(translator: "Translator", term: Nodes, at: "Within") -> int:
    """The position in a term at which its coefficient ends and its vector begins."""
    for position, node in enumerate(term):
        if position and term[position - 1].head == "/":
            continue
        is_applied = (
            term[position + 1 : position + 2]
            and term[position + 1].is_in("(")
            and node.kind == "letter"
        )
        if is_applied and node.head in translator.notation.applied:
            return position
        if not _is_number(translator, node, at, is_last=position == len(term) - 1):
            return position
    return len(term)


def _is_number(translator: "Translator", node: Node, at: "Within", is_last: bool) -> bool:
    """Whether a factor of a term is surely a number. The last one is mostly the vector."""
    if node.kind == "letter":
        bare = replace(node, sup=())
        kind = translator.notation.kind(bare)
        if _is_known_vector(translator, bare) or kind in ("matrix", "object", "function"):
            return False
        if bare.latex in translator.names.numbers or (node.head in at.bound and not node.sub):
            return True
        is_customary = (
            node.name in _COEFFICIENT_LETTERS or node.head in translator.notation.positive
        )
        return not is_last and (is_customary or kind in ("number", "count"))
    if node.kind == "command" or node.is_in("("):
        inner = (x for part in node.args[:1] for x in part)
        is_ours = node.head in (r"\frac", r"\sqrt", r"\binom", "(")
        return is_ours and all(
            x.head in ("+", "-") or _is_number(translator, x, at, is_last) for x in inner
        )
    return node.kind == "number" or node.head in _PRODUCT_SIGNS or node.is_in(r"\|", r"\langle")


def _multiple(translator: "Translator", term: Nodes, start: int, at: "Within") -> str:
    """The text of one term, whose vector begins at ``start``."""
    coefficient, rest = term[:start], term[start:]
    if not rest:
        return translator.row(term, at) if term else ""
    coefficient = (
        coefficient[:-1] if coefficient and coefficient[-1].head == r"\cdot" else coefficient
    )
    divisor: Nodes = rest[2:] if len(rest) == 3 and rest[1].head == "/" else ()
    node = rest[0]
    if len(rest) > 1 and not divisor:
        text = unknown(translator, rest, at)
    elif node.kind == "letter":
        text = symbol(translator, node, at)
    elif node.is_in("(", "[") and not (node.sub or node.sup):
        text = f"({vector(translator, node.content, at)})"
    elif node.head == r"\frac" and not node.sup:
        text, divisor = f"({vector(translator, node.content, at)})", divisor or node.args[1]
        if len(rest) > 1:
            raise UnreadableError
    else:
        text = unknown(translator, rest[:1], at)
    if divisor:
        text = rf"\frac{{{text}}}{{{translator.row(divisor, at)}}}"
    if any(x.head == "/" for x in coefficient):
        return f"({translator.row(coefficient, at)}) {text}"
    return f"{translator.row(coefficient, at)} {text}" if coefficient else text


def symbol(
    translator: "Translator", node: Node, at: "Within", is_distribution: bool = False
) -> str:
    """The name of a letter as a vector. Its scripts are a part of that, as in x^{k+1}."""
    kind = translator.notation.kind(node)
    is_capital = node.name[0].isupper() and kind != "vector" and not is_distribution
    if (
        kind in ("matrix", "number", "count")
        or is_capital
        or node.latex in translator.names.numbers
    ):
        raise UnreadableError
    if node.sup and not shapes.is_label(node.sup) and not letters(node.sup):
        return unknown(translator, (node,), at)
    _refuse_index(translator, (node,), at)
    translator.names.vectors.add(node.latex)
    return translator.names.of((node,), "sequence", node).latex


def unknown(translator: "Translator", nodes: Nodes, at: "Within") -> str:
    """The name that stands for these nodes as a vector, unless they look like a matrix."""
    shapes.demand_one_value(nodes, translator.notation)
    _refuse_index(translator, nodes, at)
    last = nodes[-1]
    first, kind = nodes[0], translator.notation.kind
    is_matrix = last.kind == "letter" and (last.name[0].isupper() or kind(last) == "matrix")
    is_hessian = first.head == r"\nabla" and bool(first.sup)
    is_matrix_valued = len(nodes) == 2 and last.kind != "letter" and kind(first) == "matrix"
    is_matrix_valued &= first.name[:1].isupper()
    if is_matrix or is_hessian or is_matrix_valued or last.kind == "block":
        raise UnreadableError
    if shapes.is_transposed(last):
        raise UnreadableError
    return translator.names.of(nodes, "sequence").latex


def _refuse_index(translator: "Translator", nodes: Nodes, at: "Within") -> None:
    """The prover has no sequences of vectors, so none may depend on an index."""
    used = letters(nodes)
    if at.is_dotted or at.bound & used.union(
        *(translator.notation.depends.get(x, ()) for x in used)
    ):
        raise UnreadableError
