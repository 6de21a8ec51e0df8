"""Decimals for exact numbers of any size, with enough digits to tell two of them apart."""

from prover.kernel.algebra import Poly
from prover.kernel.balls import PRECISIONS, leading_term, precision

_DIGITS = (4, 7, 10, 16, 24, 32, 48)


def decimal(value: Poly, digits: int = _DIGITS[0]) -> str:
    """The value to so many significant digits, such as 1.518e-4."""
    for bits in PRECISIONS[1:]:
        with precision(bits):
            _, ball = leading_term(value)
            if ball.rel_accuracy_bits() > 4 * digits + 10:
                break
    mantissa, _, exponent = str(ball.str(digits, radius=False)).partition("e")
    mantissa = mantissa.rstrip("0").rstrip(".") if "." in mantissa else mantissa
    return mantissa + (f"e{exponent.lstrip('+')}" if exponent else "")


def distinct_decimals(first: Poly, second: Poly) -> tuple[str, str]:
    """Both, with the fewest digits that tell them apart; or short, if no number of them does."""
    for digits in _DIGITS:
        if (pair := (decimal(first, digits), decimal(second, digits)))[0] != pair[1]:
            return pair
    return decimal(first), decimal(second)
