"""The letters of an analysis as sympy symbols, and expressions in them as plain syntax."""

import sympy
from sympy.core.function import AppliedUndef

from prover import to_sympy

X, Y, m, n, p, q = sympy.symbols("X Y m n p q", positive=True)
DELTA = sympy.Symbol("Delta", real=True)
# Of a statistic in the counts, and of the numbers that an indicator compares a count with.
HIGHEST_DEGREE = 6
# The sum of its argument over the cells; and, inside that, over the other cells j.
TOTAL, OTHERS = sympy.Function("total"), sympy.Function("others")


class _Printer(sympy.printing.str.StrPrinter):  # type: ignore[misc]
    def _as_ordered_terms(self, expr: sympy.Expr, order: None = None) -> list[sympy.Expr]:
        return sorted(expr.as_ordered_terms(), key=lambda term: term.could_extract_minus_sign())

    def _print_Function(self, expr: sympy.Expr) -> str:
        operands = self.stringify(expr.args, ", ")
        if expr.func == OTHERS:
            return f"sum({operands} for j if j != i)"
        if is_indicator(expr):
            return f"[{self.stringify(expr.args, f' {expr.func} ')}]"
        return f"{expr.func}({operands})"


def plain(expr: sympy.Expr) -> str:
    """The expression in the prover's plain syntax."""
    return str(_Printer().doprint(expr)).replace("**", "^")


def number(text: str | None) -> sympy.Expr:
    """A constant in plain syntax as a sympy expression, and 0 for None."""
    return to_sympy(text or "0")


def is_indicator(expr: sympy.Expr) -> bool:
    """Whether it is an indicator: a function named for its relation, which sympy leaves alone."""
    return isinstance(expr, AppliedUndef) and str(expr.func) in ("==", "!=", "<", "<=", ">", ">=")


def is_aggregate(expr: sympy.Expr) -> bool:
    """Whether it is a sum, a norm or the like, and so the same in every cell."""
    if not isinstance(expr, AppliedUndef):
        return False
    name = str(expr.func)
    if name in ("max", "min"):
        return len(expr.args) == 1
    return name in ("total", "sum", "prod", "mean", "norm", "entropy", "E", "Var")


def depends_on_cell(expr: sympy.Expr) -> bool:
    if is_aggregate(expr):
        return False
    return expr in (p, q, DELTA) or expr.func == OTHERS or any(map(depends_on_cell, expr.args))


def in_cell(expr: sympy.Expr, index: str) -> sympy.Expr:
    """The expression with the index written on p, q and Delta, as a double sum needs."""
    if expr in (p, q, DELTA):
        return sympy.Symbol(f"{expr}[{index}]", real=True)
    if not depends_on_cell(expr):
        return expr
    return expr.func(*(in_cell(part, index) for part in expr.args))
