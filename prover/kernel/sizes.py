"""Refusing a reading that grows far past its text. No verdict rests on what is here."""

from collections.abc import Iterable, Mapping
from fractions import Fraction
from math import lcm

from prover import limits
from prover.errors import Place, TooLargeError
from prover.kernel.algebra import UNITY
from prover.kernel.ratios import Exponent
from prover.kernel.terms import Entry, Term, Var

_BITS = limits.COMPUTED_DIGITS * 10 // 3


def check_number(value: Exponent | int, place: Place | None = None) -> None:
    if max(map(int.bit_length, value.as_integer_ratio())) > _BITS:
        message = f"this works out to a number of over {limits.COMPUTED_DIGITS:,} digits"
        raise TooLargeError(message, place)


def check_product(values: Iterable[Fraction]) -> None:
    """Each partial product, before the values are multiplied."""
    partial = UNITY
    for value in values:
        if value != 1:
            partial *= value
            check_number(partial)


def check_denominator(values: Iterable[Fraction], place: Place | None) -> None:
    """The common denominator, before the values are added."""
    common = 1
    for value in values:
        if value.denominator != 1:
            common = lcm(common, value.denominator)
            check_number(common, place)


def check_definitions(definitions: Mapping[str, Term]) -> None:
    """Written out, each must be within the limits on an expression."""
    known: dict[str, tuple[int, int]] = {}

    def measure(term: Term, above: int) -> tuple[int, int]:
        """The depth and the size."""
        if above > limits.NESTING:
            depth, size = 0, 0
        elif isinstance(term, Var | Entry) and term.name in definitions:
            if term.name not in known:
                known[term.name] = measure(definitions[term.name], above + 1)
            depth, size = known[term.name]
        else:
            parts = [(0, 0), *(measure(arg, above + 1) for arg in term.args)]
            depth, size = max(part[0] for part in parts), sum(part[1] for part in parts)
        if above + depth > limits.NESTING:
            raise TooLargeError(f"definitions nest more than {limits.NESTING} deep", term.place)
        if size > limits.NODES:
            message = f"with the definitions put in, this has over {limits.NODES:,} symbols"
            raise TooLargeError(message, term.place)
        return depth + 1, size + 1

    for meaning in definitions.values():
        measure(meaning, 0)
