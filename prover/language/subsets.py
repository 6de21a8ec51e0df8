"""A bare sum beside a sum over a set S may run over S, or over a larger whole.

It is read as running over S. That is refused where the other reading is another claim.
"""

from collections.abc import Iterator

from prover.errors import CertificateError, InputError
from prover.kernel.context import Context
from prover.kernel.syntax import Expr, Relation, Statement
from prover.language.ranges import Ranges

_OVER_A_RANGE = ("sum", "max", "min")


def refuse_two_readings(statement: Statement, ranges: Ranges) -> None:
    """The readings agree if more entries in a bare sum only help the claim.

    Then the claim for S gives the claim for the whole, and S may be the whole.
    """
    nodes = [node for node in statement.walk() if node.op in _OVER_A_RANGE]
    on_set = {node for node in nodes if node.place in ranges.on_set}
    letter, index = statement.index_set, statement.index
    # Authors write x in X, or omega in Omega, for all there is.
    if not ranges.on_set or letter == "Omega" or letter.lower() == index != letter:
        return
    if all(node.place in ranges.on_set for node in nodes):
        return
    try:
        context = Context.of(statement, range(1, len(statement.hypotheses) + 1))
    except CertificateError as error:
        raise InputError(str(error)) from None
    for relations, helpful in ((statement.claim, 1), (statement.hypotheses, -1)):
        for relation in relations:
            for node, slope in _slopes(context, relation):
                growth = {"max": 1, "min": -1}.get(node.op) or _sign(context, node.args[0])
                twice = helpful == 1 and node in on_set
                if node.place not in ranges.on_set and (twice or slope * growth != helpful):
                    message = (
                        f"this may run over {letter} or over more than {letter}; for {letter}, "
                        f"write {index} \\in {letter} (different ranges are outside the language)"
                    )
                    raise InputError(message, node.place)


def _slopes(context: Context, relation: Relation) -> Iterator[tuple[Expr, int]]:
    """Each sum or extreme, with 1 if its growth helps the relation, -1 if it harms it, else 0."""
    ordered = relation.op not in ("==", "!=")
    pending = list(zip(relation.sides, (-ordered, +ordered), strict=True))
    while pending:
        node, slope = pending.pop()
        if node.op in _OVER_A_RANGE:
            yield node, slope
        for position, arg in enumerate(node.args):
            pending.append((arg, slope and slope * _slope(context, node, position)))


def _slope(context: Context, node: Expr, position: int) -> int:
    match node.op:
        case "neg":
            return -1
        case "mul":
            others = node.args[:position] + node.args[position + 1 :]
            return _sign(context, Expr("mul", others))
        case "inv" | "pow" | "abs" | "norm":
            power = context.exponent(node.args[1]) if node.op == "pow" else 1
            turn = -1 if node.op == "inv" or power < 0 else int(power >= 0)
            return turn * (_sign(context, node.args[0]) == 1)
    return 1


def _sign(context: Context, expr: Expr) -> int:
    value = context.group(context.value(expr))
    return 1 if value.unsigned else -1 if (-value).unsigned else 0
