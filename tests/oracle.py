"""An evaluator for plain syntax that shares no code with the prover.

It reads formulas with Python's own parser, and computes with mpmath at 400 digits.
"""

import ast
import json
import operator
import re

from mpmath import mp, mpf

mp.dps = 400
TINY = mpf(10) ** -300


def _total(terms):
    """A sum, without the rounding error that an exact cancellation leaves."""
    total = sum(terms)
    return total if abs(total) > TINY * max(map(abs, terms)) else mpf(0)


_ARITHMETIC = {
    ast.Add: lambda a, b: _total([a, b]),
    ast.Sub: lambda a, b: _total([a, -b]),
    ast.Mult: operator.mul,
}


class UndefinedError(Exception):
    pass


def _parse(text):
    return ast.parse(
        re.sub(r"\blambda\b", "lambda_", text.replace("^", "**")).strip(), mode="eval"
    ).body


def _power(base, exponent):
    if exponent == 0:
        return mpf(1)
    if base == 0 and exponent < 0:
        raise UndefinedError
    if base >= 0:
        return base**exponent
    for denominator in range(1, 200, 2):
        numerator = mp.nint(exponent * denominator)
        if abs(numerator - exponent * denominator) < TINY:
            return (-base) ** exponent * (-1) ** int(numerator)
    raise UndefinedError


class Point:
    """Blocks as (count, {name: value}), and scalars."""

    def __init__(self, blocks, scalars=None, length="n", index="i"):
        self.blocks, self.scalars = blocks, dict(scalars or {})
        self.size = self.scalars[length] = sum(count for count, _ in blocks)
        if self.size <= 1000:
            rows = [values for count, values in blocks for _ in range(int(count))]
            self.blocks = [(mpf(1), {index: mpf(k), **row}) for k, row in enumerate(rows, 1)]

    def value(self, text, block=0):
        return self._value(_parse(text), self.blocks[block][1])

    def _value(self, node, row):
        match node:
            case ast.Constant():
                return mpf(repr(node.value))
            case ast.Name():
                name = node.id.replace("lambda_", "lambda")
                return (
                    mp.inf
                    if name == "inf"
                    else self.scalars[name]
                    if name in self.scalars
                    else row[name]
                )
            case ast.UnaryOp(op=ast.USub()):
                return -self._value(node.operand, row)
            case ast.BinOp():
                left, right = self._value(node.left, row), self._value(node.right, row)
                if isinstance(node.op, ast.Pow):
                    return _power(left, right)
                if isinstance(node.op, ast.Div):
                    return left * _power(right, -1)
                return _ARITHMETIC[type(node.op)](left, right)
        return self._call(node.func.id, node.args, row)

    def _call(self, function, args, row):
        if function in ("abs", "sqrt") or (function in ("max", "min") and len(args) > 1):
            values = [self._value(arg, row) for arg in args]
            if function == "sqrt":
                return _power(values[0], mpf(1) / 2)
            return (
                abs(values[0]) if function == "abs" else {"max": max, "min": min}[function](values)
            )
        entries = [(count, self._value(args[0], values)) for count, values in self.blocks]
        if function == "norm":
            order = self._value(args[1], row) if len(args) > 1 else mpf(2)
            if order == mp.inf:
                return max(abs(x) for _, x in entries)
            return _power(sum(count * _power(abs(x), order) for count, x in entries), 1 / order)
        if function in ("max", "min"):
            return {"max": max, "min": min}[function](x for _, x in entries)
        total = _total([count * x for count, x in entries])
        return total if function == "sum" else total / self.size

    def holds(self, relation):
        """Whether a relation or chain holds at every entry. Raises where it is undefined."""
        parts = re.split(r"(<=|>=|==|!=|<|>)", relation)
        verdicts = []
        for block in range(len(self.blocks)):
            sides = [self.value(side, block) for side in parts[::2]]
            for left, op, right in zip(sides, parts[1::2], sides[1:], strict=False):
                scale = abs(left) + abs(right)
                gap = 0 if abs(left - right) <= TINY * scale else left - right
                verdicts.append(
                    {
                        "<=": gap <= 0,
                        ">=": gap >= 0,
                        "<": gap < 0,
                        ">": gap > 0,
                        "==": gap == 0,
                        "!=": gap != 0,
                    }[op]
                )
        return all(verdicts)


def point_of(certificate, key="counterexample", t=None):
    instance = certificate[key]
    constants = Point([(mpf(1), {})], {"t": t})

    def values(written):
        return {name: constants.value(text) for name, text in written.items()}

    blocks = [(constants.value(b["count"]), values(b["values"])) for b in instance["blocks"]]
    return Point(blocks, values(instance["scalars"]), certificate["length"], certificate["index"])


def in_domain(certificate, point):
    signs = {"positive": "> 0", "nonnegative": ">= 0"}
    domains = {**certificate["sequences"], **certificate["scalars"]}
    rows = [{**values, **point.scalars} for _, values in point.blocks]
    test = {"positive": lambda x: x > 0, "nonnegative": lambda x: x > -TINY}
    return all(test[d](row[v]) for row in rows for v, d in domains.items() if d in signs)


def confirm_refutation(result, statement=None):
    """Assert that the witness is admissible and breaks the statement, as typed if given."""
    certificate = json.loads(result.to_json())
    statement = statement or certificate["statement"]
    if "~" in statement:
        statement = re.sub(r"<~(.*)", r"<= 1000 * (\1)", statement)
        statement = re.sub(r"(.*)>~", r"1000 * (\1) >=", statement)
        point = point_of(certificate, "family", t=mpf(2) ** 1100)
    else:
        point = point_of(certificate)
    assert in_domain(certificate, point)
    assert all(point.holds(hypothesis) for hypothesis in certificate["assume"])
    assert not point.holds(statement)
