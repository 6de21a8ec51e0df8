"""Rows of exponents: (a, b, c) is the factor sum(x^a * y^b)^c of a product that is >= 1."""

import math
from collections.abc import Iterable
from fractions import Fraction
from numbers import Rational, Real

from prover.errors import CertificateError, InputError
from prover.kernel.statement import Relation, Statement
from prover.kernel.terms import Entry, Reduce, Term, Var
from prover.kernel.valuation import Numbers
from prover.language import build, plain

# A float that is nearest to a fraction with such a denominator is meant as that fraction.
_SMALL_DENOMINATOR = 10**6


def exact(value: float) -> Fraction:
    """The simple fraction that this float is the nearest double to, or else its decimal."""
    if not math.isfinite(value):
        raise InputError(f"expected a finite number, but found {value}")
    simple = Fraction(value).limit_denominator(_SMALL_DENOMINATOR)
    return simple if float(simple) == value else Fraction(repr(value))


def read_rows(rows: object) -> Statement:
    """The statement that the product of the rows' factors is at least 1, for positive sequences."""
    expected = "expected text, a sympy relation, or rows of exponents that each end in a power"
    if not isinstance(rows, Iterable) or isinstance(rows, bytes):
        raise InputError(f"{expected}, but found {type(rows).__name__}")
    table: list[list[Fraction]] = []
    for number, row in enumerate(rows.tolist() if hasattr(rows, "tolist") else rows, 1):
        if not isinstance(row, Iterable) or isinstance(row, str | bytes):
            raise InputError(f"row {number}: {expected}")
        table.append([read_number(x, f"row {number}, entry {k}") for k, x in enumerate(row, 1)])
        if len(table[-1]) != len(table[0]) or not table[0]:
            wanted, found = len(table[0]) or "some", len(table[-1])
            raise InputError(f"row {number}: expected {wanted} entries, but found {found}")
    if not table:
        raise InputError("expected at least one row")
    names = ["xyz"[k] if k < 3 else f"x{k + 1}" for k in range(len(table[0]) - 1)]
    entries = [Entry(name) for name in names]
    product = build.mul(build.power(_power_sum(entries, row[:-1]), row[-1]) for row in table)
    claim = Relation(product, ">=", build.number(1))
    return Statement((claim,), (), dict.fromkeys(names, "positive"), {})


def _power_sum(entries: list[Entry], exponents: list[Fraction]) -> Term:
    """The sum of the product of the entries to these powers. With all powers 0 it is n."""
    factors = [build.power(x, e) for x, e in zip(entries, exponents, strict=True) if e]
    return Reduce("sum", build.mul(factors)) if factors else Var("n")


def read_number(cell: object, source: str) -> Fraction:
    """The exact value of an int, a Fraction, a float or a text. ``source`` names it in errors."""
    if type(cell) is Fraction:
        return cell
    if isinstance(cell, Rational) and not isinstance(cell, bool):
        return Fraction(int(cell.numerator), int(cell.denominator))
    if isinstance(cell, Real) and not isinstance(cell, bool):
        return exact(float(cell))
    if isinstance(cell, str):
        return value_of(plain.parse_expression(cell, source))
    raise InputError(f"{source}: expected an int, a Fraction, a float or a string, not {cell!r}")


def value_of(term: Term) -> Fraction:
    """The rational that a term without names stands for."""
    if (value := build.literal(term)) is not None:
        return value
    if names := term.names():
        raise InputError(f"expected a number, but found {names[0]}", term.place)
    try:
        return Numbers({}).exponent(term)
    except CertificateError:
        raise InputError("this divides by 0, or is not a rational", term.place) from None
