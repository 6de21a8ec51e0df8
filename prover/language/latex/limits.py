"""Big operators in LaTeX: what their limits say, and how far their operands reach."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import pairwise

from prover.errors import InputError, Place
from prover.kernel.syntax import Expr
from prover.language import build, vocabulary


@dataclass(frozen=True)
class Operator:
    """Runs over ``set_name``, or from ``start`` to ``end``, or else over the one range."""

    kind: str
    place: Place | None
    index: str = ""
    set_name: str = ""
    start: Expr = field(default_factory=lambda: build.number(1))
    end: Expr | None = None


def unwrapped(node: Expr) -> Expr:
    return node.args[0] if node.op == "brackets" and node.name == "{}" else node


def operator(node: Expr) -> Operator | None:
    """The operator that ``node`` is, with its limits."""
    if node.op != "operator":
        return None
    below, above = [None if x.op == "nothing" else unwrapped(x) for x in node.args] or [None] * 2
    if node.name not in ("sum", "max", "min") and (above or below):
        message = f"expected {node.name} without a subscript or a power: there is one distribution"
        raise InputError(message, node.place)
    if below is None or below.op == "number":
        if below and not above:
            raise InputError("expected an upper limit", node.place)
        return Operator(node.name, node.place, start=below or build.number(1), end=above)
    return limits(node.name, below, above)


def limits(kind: str, below: Expr, above: Expr | None) -> Operator:
    place, relations = below.place, below.name.split() if below.op == "chain" else []
    parts = below.args if relations else (below,)
    letters = [part.name if part.op == "name" else "" for part in parts]
    word = "".join(x.name for x in below.args) if below.op == "run" else letters[0]
    if word in vocabulary.CYCLIC:
        raise vocabulary.outside("cyclic and symmetric sums", place, "write the terms out")
    if not relations and word.isalpha() and len(word) > 2 and word not in vocabulary.GREEK:
        raise vocabulary.outside("sums with a condition on the index", place)
    if not relations and letters[0]:
        return Operator(kind, place, letters[0], end=above)
    if relations == ["=="] and letters[0]:
        if above:
            return Operator(kind, place, letters[0], start=parts[1], end=above)
        if span := _span(parts[1]):
            return Operator(kind, place, letters[0], start=span[0], end=span[1])
        raise InputError("expected an upper limit", place)
    if relations == ["in"] and letters[0] and not above:
        members = parts[1]
        if members.op == "name":
            return Operator(kind, place, letters[0], set_name=members.name)
        if members.op == "brackets" and members.name == "[]" and members.args[0].op != "list":
            return Operator(kind, place, letters[0], end=members.args[0])
        if members.op == "brackets" and (span := _span(members.args[0])):
            return Operator(kind, place, letters[0], start=span[0], end=span[1])
    if relations == ["<=", "<="] and letters[1] and parts[0].op == "number" and not above:
        return Operator(kind, place, letters[1], start=parts[0], end=parts[2])
    if relations == ["<="] and letters[0] and letters[1] not in ("i", "j") and not above:
        return Operator(kind, place, letters[0], end=parts[1])
    if relations in ([">="], [">"]) and parts[1].op == "number":
        return Operator(kind, place, letters[0], start=parts[1], end=Expr("infinity", place=place))
    raise vocabulary.outside("nested sums and sums over pairs or special index sets", place)


def _span(members: Expr) -> tuple[Expr, Expr] | None:
    """The ends of 1, ..., n or 1, 2, ..., n or 1..n."""
    items = members.args if members.op in ("list", "run") else ()
    if len(items) < 3 or items[-2].op != "dots":
        return None
    first = items[0].value
    in_order = all(x.op == "number" and x.value == first + k for k, x in enumerate(items[:-2]))
    return (items[0], items[-1]) if in_order else None


def mark_expectations(items: Sequence[Expr]) -> list[Expr]:
    """A plain E is an expectation before a bracket, a bar or a capital letter."""
    marked = list(items)
    for position, (item, following) in enumerate(pairwise(items)):
        while following.op in ("pow", "sub"):
            following = following.args[0]
        is_capital = following.op == "name" and following.name[0].isupper()
        if item.op == "name" and item.name == "E" and (is_capital or following.op == "brackets"):
            marked[position] = Expr("operator", name="E", place=item.place)
    return marked


def reach(outer: Operator, rest: Sequence[Expr]) -> Sequence[Expr]:
    """The items up to the next operator; for E, only those side by side."""
    for position, item in enumerate(rest):
        runs_over = operator(item) and not chooses(item, rest[position + 1 : position + 2])
        if runs_over or (outer.kind == "E" and item.op in ("times", "slash")):
            if position == 0:
                raise vocabulary.outside("nested sums", item.place)
            return rest[: position - (rest[position - 1].op in ("times", "slash"))]
    return rest


def chooses(item: Expr, following: Sequence[Expr]) -> bool:
    """Whether this is the max of max(a, b), which runs over no entries."""
    if item.name not in ("max", "min") or item.args or not following:
        return False
    bracket = following[0].args[0] if following[0].op == "pow" else following[0]
    options = bracket.args[0] if bracket.op == "brackets" else bracket
    return options.op == "list" and all(option.op != "dots" for option in options.args)


def norm_order(script: Expr) -> Expr:
    """The 2 of a norm's subscript \\ell^2 or \\ell_2."""
    space = script.args[0].name if script.op in ("pow", "sub") else ""
    if space == "L":
        advice = "write E[|X|^2]^{1/2} for a random variable, or \\|x\\|_2 for a sequence"
        raise vocabulary.outside("norms of functions", script.place, advice)
    return script.args[1] if space in ("ell", "l") else script


def trimmed(body: Sequence[Expr], index: str) -> Sequence[Expr]:
    """Without the last factors, if they don't hold the index."""
    holding = [position for position, item in enumerate(body) if index in item.names()]
    return body[: holding[-1] + 1] if holding else body
