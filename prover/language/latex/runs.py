"""Factors side by side in LaTeX that have a second reading, besides their product."""

from collections.abc import Collection, Sequence
from itertools import pairwise

from prover.errors import InputError
from prover.kernel.syntax import AGGREGATES, Expr
from prover.language import vocabulary
from prover.language.latex import limits as latex_limits

_FUNCTION_LETTERS = {*"fghFGH", "phi", "varphi", "psi", "Phi", "Psi", "Gamma"}
_ORDER_LETTERS = {"O", "Omega", "Theta"}


def argument(item: Expr) -> Expr | None:
    """What a letter before this item would be applied to."""
    bracket = item.args[0] if item.op == "pow" else item
    return bracket.args[0] if bracket.op == "brackets" and bracket.name in ("()", "[]") else None


def unapplied_letters(nodes: Sequence[Expr]) -> set[str]:
    """The letters that stand somewhere with no bracket behind them, so they are no functions."""
    applied = {id(first) for first, second in _neighbours(nodes) if argument(second)}
    return {node.name for node in nodes if node.op == "name" and id(node) not in applied}


def refuse_function(letter: Expr, content: Expr, numbers: Collection[str]) -> None:
    if content.op == "chain":
        raise vocabulary.outside(vocabulary.OUTSIDE["Pr"], letter.place)
    if letter.name in numbers:
        return
    if letter.name in _ORDER_LETTERS:
        raise vocabulary.outside("O, Omega and Theta", letter.place, "write \\lesssim")
    random = letter.name in ("V", "D") and any(map(str.isupper, content.names()))
    if random or letter.name in _FUNCTION_LETTERS or content.op in ("name", "sub", "number"):
        advice = "for a variance, write Var; " * random
        advice += f"for a product, write {letter.name} \\cdot (...)"
        raise vocabulary.outside("unknown functions", letter.place, advice)


def refuse_second_readings(nodes: Sequence[Expr]) -> None:
    """2\\frac12 may be 5/2, and \\Delta p_i one name."""
    prefixes = set()
    for first, second in _neighbours(nodes):
        numbers = first, *second.args
        if second.op == "fraction" and all(x.op == "number" for x in numbers):
            message = "this may be a mixed number or a product; write + or \\cdot"
            raise InputError(message, second.place)
        entry = second.args[0] if second.op == "pow" else second
        if entry.op == "sub" and entry.args[0].op == "name":
            prefixes.add(id(first))
    deltas = [node for node in nodes if node.op == "name" and node.name == "Delta"]
    if deltas and all(id(delta) in prefixes for delta in deltas):
        message = "\\Delta may be a factor or part of a name; write \\cdot, or use one letter"
        raise InputError(message, deltas[0].place)


def refuse_open_divisor(factors: Sequence[Expr], item: Expr) -> None:
    """``item`` follows a divisor. Only 1/n \\sum x_i and its like have one reading."""
    base = item
    while base.op in ("pow", "sub"):
        base = base.args[0]
    is_coefficient = not any(node.op in AGGREGATES for x in factors for node in x.walk())
    if not (is_coefficient and (latex_limits.operator(item) or base.name == "||||")):
        raise InputError("a/bc may be a/(bc) or (a/b)c; add brackets or use \\frac", item.place)


def _neighbours(nodes: Sequence[Expr]) -> list[tuple[Expr, Expr]]:
    return [pair for node in nodes if node.op == "run" for pair in pairwise(node.args)]
