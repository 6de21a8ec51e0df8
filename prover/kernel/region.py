"""The values that the parameters may take, and what holds at all of them.

A sign is known if z3's complete procedure for real arithmetic finds no point against it.
"""

import math
import operator
from collections.abc import Iterable, Sequence
from fractions import Fraction
from functools import reduce
from typing import Any

import z3
from flint import fmpq_mpoly, fmpq_mpoly_ctx

from prover import clock, limits
from prover.errors import CertificateError, InputError, TooLargeError
from prover.kernel.ratios import COMPARE, Ratio, is_fixed, ratio
from prover.kernel.syntax import Expr, Relation, Statement


class Region:
    """Where the domains and the ``hypotheses`` on parameters hold, and all exponents are defined.

    The conditions ``when`` narrow it to one case of a proof.
    """

    def __init__(
        self, statement: Statement, hypotheses: Sequence[Relation], when: Sequence[Relation] = ()
    ) -> None:
        self.statement, self.names = statement, statement.parameters
        if len(self.names) > limits.PARAMETERS:
            raise TooLargeError(f"more than {limits.PARAMETERS} parameters")
        ring = fmpq_mpoly_ctx.get(("v", len(self.names)))
        self.values = [ratio(letter, ring.constant(1), self) for letter in ring.gens()]
        self.variables = [z3.Real(f"v{k}") for k in range(len(self.names))]
        # Each is (value, op), for value op 0.
        self.conditions: list[tuple[Fraction, str]] = []
        self._known: dict[tuple[Fraction, str], bool] = {}
        for name, value in zip(self.names, self.values, strict=True):
            if statement.scalars[name] != "real":
                self.conditions.append(
                    (value, ">" if statement.scalars[name] == "positive" else ">=")
                )
        for node in (x for relation in (*statement.claim, *hypotheses) for x in relation.walk()):
            if node.op in ("pow", "norm") and node.args[1].names():
                exponent = self._value(node.args[1], self.conditions)
                self.conditions += [(exponent, "!=")] * (node.op == "norm")
        for relation in (*filter(statement.bounds_parameters, hypotheses), *when):
            self.conditions += self.read(relation)
        self.formula = self.conjunction(self.conditions)
        for value in [value for value, op in self.conditions if op == "=="]:
            self._eliminate(value)

    def read(self, relation: Relation) -> list[tuple[Fraction, str]]:
        """The conditions under which the relation is defined and true."""
        if relation.op not in COMPARE:
            raise InputError(f"a condition on parameters can't use {relation.op}")
        needed: list[tuple[Fraction, str]] = []
        gap = self._value(relation.left, needed) - self._value(relation.right, needed)
        return [*needed, (gap, relation.op)]

    def value(self, expr: Expr) -> Fraction:
        """An exponent, which must be defined throughout."""
        needed: list[tuple[Fraction, str]] = []
        value = self._value(expr, needed)
        if not all(self.holds(*condition) for condition in needed):
            raise CertificateError("an exponent may divide by 0")
        return value

    def _value(self, expr: Expr, needed: list[tuple[Fraction, str]]) -> Fraction:
        if expr.op == "number":
            return expr.value
        if expr.op == "name" and expr.name in self.names:
            return self.values[self.names.index(expr.name)]
        if expr.is_rational_in(self.names):
            parts = [self._value(arg, needed) for arg in expr.args]
            if expr.op in ("add", "mul", "neg"):
                whole = math.prod(parts) if expr.op == "mul" else sum(parts)
                return -whole if expr.op == "neg" else whole  # type: ignore[return-value]
            times = -1 if expr.op == "inv" else int(parts[1])
            if times < 0 and parts[0] == 0:
                raise InputError("this divides by 0", expr.place)
            needed += [(parts[0], "!=")] * (times < 0)
            size = math.prod([parts[0]] * abs(times), start=Fraction(1))
            if is_fixed(size) and max(map(abs, size.as_integer_ratio())) >> 4 * limits.DIGITS:
                raise TooLargeError("a number in an exponent is too large", expr.place)
            return 1 / size if times < 0 else size
        raise InputError("expected a quotient of polynomials in the parameters", expr.place)

    def holds(self, value: Fraction, op: str) -> bool:
        """Whether ``value op 0`` throughout."""
        if is_fixed(value):
            return bool(COMPARE[op](value, 0))
        if (value, op) not in self._known:
            against = z3.Not(self.conjunction([(value, op)]))
            self._known[value, op] = is_empty(self.formula, against)
        return self._known[value, op]

    def outside(self, cases: Iterable[Sequence[Relation]]) -> Any:
        """The formula of the points that meet none of the cases."""
        inside = [
            self.conjunction(x for relation in when for x in self.read(relation)) for when in cases
        ]
        return z3.And(self.formula, z3.Not(z3.Or(inside)))

    def is_covered_by(self, cases: Iterable[Sequence[Relation]]) -> bool:
        return is_empty(self.outside(cases))

    def conjunction(self, conditions: Iterable[tuple[Fraction, str]]) -> Any:
        parts = []
        for value, op in conditions:
            if isinstance(value, Ratio):
                # A quotient has the sign of the product, where it is defined.
                above, below = self._polynomial(value.above), self._polynomial(value.below)
                parts += [
                    below != 0,
                    COMPARE[op](above if op in ("==", "!=") else above * below, 0),
                ]
            else:
                parts.append(z3.BoolVal(COMPARE[op](value, 0)))
        return z3.And(parts)

    def _polynomial(self, polynomial: fmpq_mpoly) -> Any:
        terms = []
        for powers, coefficient in polynomial.terms():
            factors = [
                v for v, times in zip(self.variables, powers, strict=True) for _ in range(times)
            ]
            terms.append(reduce(operator.mul, factors, z3.RealVal(str(coefficient))))
        return reduce(operator.add, terms)

    def _eliminate(self, zero: Fraction) -> None:
        """Solve an equation for one parameter, so that exponents equal by it become identical."""
        try:
            zero = zero.at(self.values) if isinstance(zero, Ratio) else zero
            if not isinstance(zero, Ratio):
                return
            one = zero.above.context().constant(1)
            linear = [k for k, degree in enumerate(zero.above.degrees()) if degree == 1]
            for k in sorted(linear, key=lambda k: (len(zero.above.derivative(k)), -k)):
                slope = ratio(zero.above.derivative(k), one, self)
                if self.holds(slope, "!="):
                    point = list(self.values)
                    point[k] -= ratio(zero.above, one, self) / slope
                    self.values = [x.at(point) if isinstance(x, Ratio) else x for x in self.values]
                    return
        except ZeroDivisionError:
            raise CertificateError("no values of the parameters meet the conditions") from None


def solver(*formulas: Any) -> Any:
    prepared = z3.Then("simplify", "qfnra-nlsat").solver()
    prepared.set("timeout", 1 + int(1000 * min(clock.remaining(), limits.SECONDS_A_SIGN)))
    # z3 would take Ctrl-C for itself, and answer as if it had given up.
    prepared.set("ctrl_c", False)
    prepared.add(*formulas)
    return prepared


def is_empty(*formulas: Any) -> bool:
    """False also if z3 gives up."""
    return bool(solver(*formulas).check() == z3.unsat)
