"""Sums and lists written with dots, such as ``a_1^2 + \\cdots + a_n^2``."""

from collections.abc import Sequence
from dataclasses import dataclass

from prover import limits
from prover.errors import InputError
from prover.kernel.syntax import Expr
from prover.language import build
from prover.language.ranges import INDEX


@dataclass(frozen=True)
class Pattern:
    """The items ``first`` to ``last`` are ``general``, with INDEX from ``start`` to ``end``."""

    general: Expr
    start: Expr
    end: Expr
    first: int
    last: int


def is_dots(item: Expr) -> bool:
    return (item.args[0] if item.op == "neg" else item).op == "dots"


def find_pattern(items: Sequence[Expr]) -> Pattern:
    """The pattern around the first dots. Each written item must fit it."""
    at = next(position for position, item in enumerate(items) if is_dots(item))
    for last in range(min(at + 3, len(items) - 1), at, -1):
        if items[last].size > limits.TERM_BESIDE_DOTS:
            continue
        for general, end in _generalisations(items[last]):
            ends = [_shifted(end, k - last) for k in range(at + 1, last + 1)]
            fits_end = all(_fits(items[k], general, e) for k, e in enumerate(ends, at + 1))
            same_sign = (items[at].op == "neg") == (general.op == "neg")
            if fits_end and same_sign and (opening := _opening(items[:at], general)):
                start, first = opening
                return Pattern(general, build.number(start), end, first, last)
    message = "expected terms that show one pattern around the dots, such as a_1 + ... + a_n"
    raise InputError(message, items[at].place)


def _generalisations(item: Expr) -> list[tuple[Expr, Expr]]:
    """n a_n is i a_i, but a_n / n may be a_i / n: try the subscripts alone, then all."""
    found = []
    for end in dict.fromkeys(node.args[1] for node in item.walk() if node.op == "sub"):
        only_subscripts = _with_subscript(item, end)
        found += [(only_subscripts, end), (_replaced(only_subscripts, end), end)]
    return found + [(_replaced(item, build.name(n)), build.name(n)) for n in item.names()]


def _with_subscript(item: Expr, end: Expr) -> Expr:
    def change(node: Expr) -> Expr | None:
        if node.op == "sub" and node.args[1] == end and node.args[0].op == "name":
            return build.call("sub", node.args[0], build.name(INDEX, end.place))
        return None

    return build.rewrite(item, change)


def _replaced(item: Expr, end: Expr) -> Expr:
    return build.rewrite(item, lambda node: build.name(INDEX) if node == end else None)


def _opening(before: Sequence[Expr], general: Expr) -> tuple[int, int] | None:
    """The first index and the position of the first item, going back from the dots."""
    for index in range(6):
        shown = 0
        while shown < len(before) and _fits(
            before[-1 - shown], general, build.number(index - shown)
        ):
            shown += 1
        if shown:
            return index - shown + 1, len(before) - shown
    return None


def _shifted(end: Expr, by: int) -> Expr:
    return build.add([end, build.number(by)]) if by else end


def _fits(item: Expr, general: Expr, index: Expr) -> bool:
    return _plain(item) == _plain(build.substitute(general, {INDEX: index}))


def _plain(expr: Expr) -> Expr:
    """Without what people leave out of a first term: brackets, 1 a_1, a_1 / 1 and 1^2."""
    args, one = [_plain(arg) for arg in expr.args], build.number(1)
    if expr.op == "brackets" and expr.name in ("()", "{}"):
        return args[0]
    if expr.op == "run":
        kept: list[Expr] = []
        for arg in args:
            if arg == one and kept and kept[-1].op == "slash":
                kept.pop()
            elif arg != one and arg.op != "times":
                kept.append(arg)
        args = kept or [one]
    if (expr.op == "run" and len(args) == 1) or (expr.op == "fraction" and args[1] == one):
        return args[0]
    if expr.op == "pow" and args[0] == one:
        return one
    return Expr(expr.op, tuple(args), expr.name, expr.value)
