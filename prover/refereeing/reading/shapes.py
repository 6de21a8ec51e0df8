"""What the shape of a formula tells: its terms, the letters that it binds, and what is applied."""

from collections import Counter
from itertools import takewhile

from prover.refereeing.paper.nodes import (
    BIG_OPERATORS,
    RANDOM_OPERATORS,
    Node,
    Nodes,
    has_dots,
    has_relation,
    is_random_operator,
    is_sum,
    latex,
    letters,
    listed,
    rows,
    sides,
    split,
    symbols,
    walk,
)
from prover.refereeing.paper.notation import COUNTS, Notation
from prover.refereeing.paper.rows import CONNECTIVES
from prover.refereeing.reading.names import Bounds, UnreadableError

FUNCTION_LETTERS = frozenset("f g h F G H phi varphi psi Phi Psi Gamma ell zeta".split())
_ORDER_LETTERS = ("O", "o", "Omega", "Theta", "omega", "poly", "polylog", "negl")
_IMPLIED_INDICES = ("i", "j")


def terms(nodes: Nodes) -> tuple[list[Nodes], list[Node]]:
    """The products of a row, and the signs, commas and relations between them."""
    return split(nodes, lambda x: x.head in ("+", "-", ",", ":") or x.kind == "relation")


def bound_by(operator: Node, operand: Nodes = ()) -> set[str]:
    """The letters that a big operator may bind. If in doubt, a letter is among them."""
    if not operator.sub or not letters(operator.sub):
        return {x for x in _IMPLIED_INDICES if x in letters(operand)}
    found: set[str] = set()
    for part in split(operator.sub, lambda x: x.head in (":", r"\mid", "|"))[0][:1]:
        parts, relations = sides(part)
        if not relations or relations[0].head in (
            "=",
            r"\in",
            r"\notin",
            r"\subseteq",
            r"\sim",
            r"\to",
        ):
            found |= letters(parts[0])
            parts = parts[2:]
        found |= {x.head for side in parts for x in _bare(side) if x.name not in COUNTS - {"k"}}
        if len(relations) > 1 and relations[0].head != r"\in":
            found -= letters(parts[-1] if parts else ())
    return found


def _bare(side: Nodes) -> list[Node]:
    return [x[0] for x in listed(side) if len(x) == 1 and x[0].kind == "letter" and not x[0].sub]


def free_in(term: Nodes) -> frozenset[str]:
    """The letters of a term that no operator in it binds."""
    operators = (x for x in walk(term) if x.head in BIG_OPERATORS)
    return letters(term).difference(*(bound_by(x, term) for x in operators))


def with_whole_operands(nodes: Nodes, bound: frozenset[str]) -> Nodes:
    """The row with brackets around the a_i + b_i of "sum a_i + b_i", as each has the index.

    Raises UnreadableError where it is not so plain how far an operator reaches.
    """
    if not any(x.head in BIG_OPERATORS for x in nodes):
        return nodes
    parts, signs = terms(nodes)
    for first, term in enumerate(parts):
        reach = list(
            takewhile(lambda k: signs[k - 1].head in ("+", "-"), range(first + 1, len(parts)))
        )
        for at, operator in enumerate(term):
            later = [k for k in reach if _binds(operator, term[at:]) - bound & free_in(parts[k])]
            if not later:
                continue
            is_added = not at and (not first or signs[first - 1].head != "-")
            is_run = later == reach[: len(later)] and all(parts[k] != term[1:] for k in later)
            if not (is_added and is_run and (operator.sub or "int" in operator.head)) or any(
                x.head in BIG_OPERATORS for x in term[1:]
            ):
                raise UnreadableError(f"it is not clear how far {operator.latex} reaches")
            start = sum(len(x) + 1 for x in parts[:first]) + 1
            end = sum(len(x) + 1 for x in parts[: later[-1] + 1]) - 1
            operand = Node("bracket", "(", (nodes[start:end],), close=")")
            return with_whole_operands((*nodes[:start], operand, *nodes[end:]), bound)
    return nodes


def cancelled(left: Nodes, right: Nodes, notation: Notation) -> tuple[Nodes, Nodes]:
    """The two sides without the terms that both have. Raises UnreadableError if there are none."""
    plus = Node("sign", "+")
    signed = []
    for side in (left, right):
        demand_one_value(side, notation)
        parts, signs = terms(with_whole_operands(side, frozenset()))
        if has_dots(side) or not all(parts[1:]) or any(x.head not in ("+", "-") for x in signs):
            raise UnreadableError
        signed.append(
            Counter((sign, *x) for sign, x in zip([plus, *signs], parts, strict=True) if x)
        )
    if not (common := signed[0] & signed[1]):
        raise UnreadableError
    one, other = (tuple(x for term in (side - common).elements() for x in term) for side in signed)
    return one or (Node("number", "0"),), other or (Node("number", "0"),)


def _binds(operator: Node, term: Nodes) -> set[str]:
    """The letters that show a later term to be in an operator's reach: its indices, or a d."""
    if operator.head not in BIG_OPERATORS or (
        not operator.sub and operator.head in (r"\max", r"\min")
    ):
        return set()
    if "int" in operator.head:
        return set() if any(x.name in ("d", "dd") for x in walk(term)) else {"d", r"\mathrm{d}"}
    return bound_by(operator, term)


def is_label(script: Nodes) -> bool:
    """Whether a superscript is a part of a name, as in x^{(t)} and x^+, and no power."""
    if len(script) == 1 and script[0].is_in("(", "[") and not script[0].sup:
        return True
    return bool(script) and all(x.kind in ("sign", "text", "word") for x in script)


def is_transposed(node: Node) -> bool:
    return latex(node.sup) in (r"\top", r"\mathsf{T}", r"\mathrm{T}", r"\text{T}", r"\dagger")


def is_affine(script: Nodes) -> bool:
    """Whether a subscript is like i or n - i + 1, and not like ij or i, j."""
    parts, signs = terms(script)
    is_plain = all(
        x.kind in ("letter", "number") and not (x.sub or x.sup) for part in parts for x in part
    )
    is_linear = all(sum(x.kind == "letter" for x in part) <= 1 for part in parts)
    return is_plain and is_linear and all(x.head in ("+", "-") for x in signs)


def is_factor(head: Node, bracket: Node, notation: Notation) -> bool:
    """Whether a letter before a bracket is surely a number, so that the two are a product."""
    content = bracket.content
    is_bold = head.is_bold and not notation.is_probability(head)
    if head.kind != "letter" or is_bold or len(listed(content)) > 1 or has_relation(content):
        return False
    if head.name in FUNCTION_LETTERS or notation.kind(head) in ("function", "matrix", "vector"):
        return False
    if head.head in notation.applied or head.head not in notation.bare:
        return False
    is_number = head.head in notation.positive or notation.kind(head) in ("number", "count", "real")
    if head.name[0].isupper() and not is_number:
        return False
    has_big_operator = any(x.head in BIG_OPERATORS for x in content)
    return is_sum(content) or has_big_operator or any(x.kind == "command" for x in content)


def bounds_of(nodes: Nodes) -> Bounds:
    """What an unknown number is by its form."""
    first = nodes[0]
    if len(nodes) == 1 and first.is_in("|", r"\|"):
        return "nonnegative"
    if is_indicator(first) and (len(nodes) == 2 or (len(nodes) == 1 and first.sub)):
        return "unit"
    if not is_random_operator(first) or first.sup or len(nodes) != 2:
        return ""
    kind = RANDOM_OPERATORS[first.name]
    if kind == "Pr" and nodes[1].kind == "bracket":
        return "unit"
    inner = nodes[1].content if nodes[1].is_in("(", "[") else nodes[1:]
    is_of_nonnegative = kind == "E" and bool(inner and (_is_square(inner) or bounds_of(inner)))
    return "nonnegative" if kind == "Var" or is_of_nonnegative else ""


def _is_square(nodes: Nodes) -> bool:
    is_one = len(nodes) == 1 and (nodes[0].is_in("(") or nodes[0].kind == "letter")
    return is_one and latex(nodes[0].sup) in ("2", "4")


def is_indicator(node: Node) -> bool:
    is_styled = node.kind in ("word", "letter") and "{" in node.head
    return is_styled and (node.name == "1" or node.head == r"\mathbb{I}")


def demand_one_value(nodes: Nodes, notation: Notation) -> None:
    """Refuse what may stand for another value each time that it is written."""
    for row in rows(nodes):
        for node, following in zip(row, (*row[1:], None), strict=False):
            if node.kind == "flaw":
                raise UnreadableError(node.head)
            if node.kind == "sign" and (
                "@" in node.head or node.head in (r"\pm", r"\mp", "\ufffd")
            ):
                raise UnreadableError(f"{node.head.partition('@')[0]} can't be followed")
            is_order = node.kind in ("letter", "word", "text") and node.name in _ORDER_LETTERS
            if is_order and node.name not in notation.own and following and following.is_in("("):
                raise UnreadableError(f"{node.latex}(...) hides a constant")
            if node.kind == "text" and row is nodes and node.name.partition(" ")[0] in CONNECTIVES:
                raise UnreadableError(f"the word '{node.name}' stands within a side")
        if has_dots(row) and not any(map(symbols, listed(row)[:1])) and len(row) < 3:
            raise UnreadableError("its dots stand for something left out")
