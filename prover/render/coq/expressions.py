"""From expressions as written to their logarithms and normal forms.

Coq's ``Rpower``, ``sqrt`` and ``/`` return junk outside their domains. Every base and divisor
passes through ``log``, which proves it positive or refuses, so no exported theorem meets the junk.
"""

from fractions import Fraction
from functools import reduce

from prover.kernel.algebra import Atom, constant
from prover.kernel.syntax import Expr
from prover.language import build
from prover.language.printing import show
from prover.render.coq import logarithms
from prover.render.coq.logarithms import Log, combination
from prover.render.coq.notation import EXTREMES, is_square_root, number, whole_power
from prover.render.coq.polynomials import Polynomials, Value, chained
from prover.render.coq.script import Uncovered, call, folded

_LONGEST_QUOTE = 60


class Expressions:
    def __init__(self, polys: Polynomials, definitions: dict[str, str]) -> None:
        """``definitions`` has, for each defined name, a proof that it equals its meaning."""
        self.polys, self.logs, self.notation = polys, polys.logs, polys.logs.notation
        self.context, self._definitions = self.notation.context, definitions
        self._logs: dict[Expr, Log] = {}
        self._values: dict[Expr, Value] = {}

    def log(self, expr: Expr) -> Log:
        if expr not in self._logs:
            log = self._log(expr)
            is_aggregate = expr.op in ("sum", "mean", "max", "min", "norm")
            self._logs[expr] = self.logs.recorded(self.notation(expr), log) if is_aggregate else log
        return self._logs[expr]

    def _log(self, expr: Expr) -> Log:
        args = expr.args
        match expr.op:
            case "number" if expr.value:
                return self.logs.of_number(expr.value)
            case "name":
                return self._name(expr.name)
            case "mul" if not any(map(self._may_be_negative, args)):
                return logarithms.product([self.log(arg) for arg in args])
            case "inv":
                return logarithms.inverse(self.log(args[0]))
            case "pow":
                return self._power(expr)
            case "abs":
                inner = self.log(args[0])
                return Log(inner.powers, call("log_abs", inner.proof))
            case "sum" | "max" | "min":
                return self.logs.aggregate(expr.op, self.log(args[0]))
            case "mean":
                length = build.name(self.context.statement.length)
                return self._log(Expr("mul", (Expr("sum", args), Expr("inv", (length,)))))
            case "norm":
                return self._norm(Expr("abs", args[:1]), args[1])
            case "greatest" | "least":
                return self._extreme(expr)
        value = self._positive_value(expr)
        log = self.polys.log_of(value.poly)
        return self.logs.recorded(
            self.notation(expr), Log(log.powers, call("eq_trans", value.proof, log.proof))
        )

    def _may_be_negative(self, expr: Expr) -> bool:
        poly = self.context.value(expr)
        return not (poly and poly.unsigned)

    def _positive_value(self, expr: Expr) -> Value:
        value = self.value(expr)
        if not (value.poly and value.poly.unsigned):
            text = show(expr)
            text = text if len(text) <= _LONGEST_QUOTE else text[:_LONGEST_QUOTE] + "..."
            raise Uncovered(
                f"{text} is not plainly positive, as a base, divisor or summand must be"
            )
        return value

    def _name(self, name: str) -> Log:
        if name in self._definitions:
            meaning = self.log(self.context.definitions[name])
            return Log(meaning.powers, call("eq_trans", self._definitions[name], meaning.proof))
        (atom,) = self.context.value(build.name(name)).atoms()
        return self.logs.of_atom(atom)

    def _power(self, expr: Expr) -> Log:
        base, exponent = self.log(expr.args[0]), expr.args[1]
        if (times := whole_power(exponent)) is not None:
            return logarithms.whole(base, times)
        lemma = (
            "log_sqrt" if is_square_root(expr) else f"log_power {self.notation.exponent(exponent)}"
        )
        return _raised(base, self.context.exponent(exponent), lemma)

    def _norm(self, size: Expr, order: Expr) -> Log:
        if order.op == "infinity":
            return self.logs.aggregate("max", self.log(size))
        written, value = self.notation.exponent(order), self.context.exponent(order)
        powers = self.logs.aggregate("sum", _raised(self.log(size), value, f"log_power {written}"))
        return _raised(powers, 1 / value, f"log_power (/ {written})")

    def _extreme(self, expr: Expr) -> Log:
        join, options = EXTREMES[expr.op], [self._positive_value(arg) for arg in expr.args]
        parts = tuple(option.poly for option in options)
        atom = Atom(expr.op, parts, varies=any(part.varies for part in parts))
        if atom not in self.logs:
            quantity = folded(join, (f"({self.polys.text(part)})" for part in parts))
            positive = folded(f"{expr.op}_positive", map(self.polys.positive, parts))
            self.logs.name_quantity(atom, quantity, positive)
        same = folded(f"f_equal2 {join}", (option.proof for option in options))
        return Log({atom: Fraction(1)}, call("eq_trans", same, self.logs.of_atom(atom).proof))

    def value(self, expr: Expr) -> Value:
        if expr not in self._values:
            self._values[expr] = self._value(expr)
        return self._values[expr]

    def _value(self, expr: Expr) -> Value:
        polys, written = self.polys, self.notation(expr)
        match expr.op:
            case "number":
                return polys.recorded(number(expr.value), constant(expr.value), "_")
            case "add":
                return polys.added(written, map(self.value, expr.args))
            case "neg":
                inner = self.value(expr.args[0])
                proof = call("eq_trans", call("f_equal Ropp", inner.proof), "_")
                return polys.recorded(written, -inner.poly, proof)
            case "name" if expr.name in self._definitions:
                meaning = self.value(self.context.definitions[expr.name])
                return chained(self._definitions[expr.name], meaning)
            case "mul" if self._is_multiplied_out(expr):
                value = reduce(polys.times, map(self.value, expr.args))
            case _:
                value = polys.value_of(self.log(expr))
        return polys.recorded(written, value.poly, value.proof)

    def _is_multiplied_out(self, expr: Expr) -> bool:
        return len(self.context.value(expr)) > 1 or any(map(self._may_be_negative, expr.args))


def _raised(base: Log, exponent: Fraction, lemma: str) -> Log:
    return Log(combination([(base.powers, exponent)]), call(lemma, base.proof))
