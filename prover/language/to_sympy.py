"""Users' text as a sympy expression, without the ``eval`` that sympify would run on it."""

from collections.abc import Iterable
from fractions import Fraction

import sympy

from prover.errors import TooLargeError
from prover.kernel.context import Context
from prover.kernel.syntax import Expr, Statement
from prover.language.printing import FUNCTION_NAMES
from prover.language.reading import read_expression

# sympy evaluates every power of a number, however large.
_HIGHEST_POWER = 1000


def to_sympy(
    text: str, *, sequences: Iterable[str] = (), source: str = "the expression"
) -> sympy.Expr:
    """An expression in plain syntax or LaTeX, with a positive Symbol for each name.

    sum, norm, abs and the like become undefined functions of those names, so ``str`` of the
    result is plain syntax again. ``source`` names the text in error messages.

    >>> to_sympy(r"\\frac{x_i^2}{2} + \\|x\\|_1")
    x**2/2 + norm(x, 1)
    """
    return _convert(read_expression(text, source, sequences), Fraction(1))


def _convert(expr: Expr, raised_to: Fraction) -> sympy.Expr:
    if expr.op == "pow":
        exponent = Context(Statement((), (), {}, {}), ()).exponent(expr.args[1])
        raised_to *= max(abs(exponent.numerator), exponent.denominator)
        if raised_to > _HIGHEST_POWER:
            raise TooLargeError(f"a power or root beyond {_HIGHEST_POWER}", expr.args[1].place)
        return _convert(expr.args[0], raised_to) ** sympy.Rational(exponent)
    args = [_convert(arg, raised_to) for arg in expr.args]
    match expr.op:
        case "number":
            return sympy.Rational(expr.value)
        case "name" | "infinity":
            return sympy.Symbol(expr.name or "inf", positive=True)
        case "add":
            return sympy.Add(*args)
        case "mul":
            return sympy.Mul(*args)
        case "neg":
            return -args[0]
        case "inv":
            return 1 / args[0]
    return sympy.Function(FUNCTION_NAMES.get(expr.op, expr.op))(*args)
