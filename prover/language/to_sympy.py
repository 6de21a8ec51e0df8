"""Users' text as a sympy expression, without the ``eval`` that sympify would run on it."""

from collections.abc import Iterable
from fractions import Fraction
from typing import assert_never

import sympy

from prover.errors import InputError, TooLargeError
from prover.kernel.functions import INDICATORS
from prover.kernel.terms import (
    ALL,
    Add,
    Apply,
    Call,
    Defined,
    Entry,
    Index,
    Inv,
    Mul,
    Neg,
    Number,
    Pow,
    Reduce,
    Term,
    Var,
)
from prover.language import notation
from prover.language.reading import read_expression
from prover.language.rows import value_of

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


def _convert(term: Term, raised_to: Fraction) -> sympy.Expr:
    """The term in sympy. ``raised_to`` is the product of the powers and roots around it."""
    if isinstance(term, Pow):
        exponent = value_of(term.exponent)
        raised_to *= max(abs(exponent.numerator), exponent.denominator)
        if raised_to > _HIGHEST_POWER:
            raise TooLargeError(f"a power or root beyond {_HIGHEST_POWER}", term.exponent.place)
        return _convert(term.base, raised_to) ** sympy.Rational(exponent)
    is_positional = isinstance(term, Entry) and term.index != Index()
    if is_positional or (isinstance(term, Reduce) and term.range != ALL):
        raise InputError("expected sums over all entries, with one index", term.place)
    args = [_convert(arg, raised_to) for arg in term.args]
    match term:
        case Number():
            return sympy.Rational(term.value)
        case Var() | Entry():
            return sympy.Symbol(term.name, positive=True)
        case Add():
            return sympy.Add(*args)
        case Mul():
            return sympy.Mul(*args)
        case Neg():
            return -args[0]
        case Inv():
            return 1 / args[0]
        case Reduce():
            return sympy.Function(term.kind)(*args)
        case Defined():
            args += [sympy.Symbol("inf", positive=True)] if term.kind == "max_norm" else []
            return sympy.Function(notation.QUANTITIES[term.kind].plain)(*args)
        case Apply() if term.function in INDICATORS:
            return sympy.Function(term.function)(*args)
        case Apply() if term.function in notation.FUNCTIONS and args:
            return sympy.Function(notation.FUNCTIONS[term.function].plain)(*args)
        case Apply() | Call() | Index():
            raise InputError("expected no index or constant here", term.place)
    assert_never(term)
