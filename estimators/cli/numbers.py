"""Numbers as people type them."""

from dataclasses import dataclass
from fractions import Fraction

import click

_SUFFIXES = {"k": 10**3, "m": 10**6, "g": 10**9, "b": 10**9, "t": 10**12}
# In characters: a power, its base, and what follows an e. Longer ones take for ever to write out.
_LONGEST_POWER, _LONGEST_BASE, _LONGEST_SCALE = 3, 40, 4
# Times any sample's size, this stays within the 1e100 draws that an estimate takes.
_LARGEST_SIZE = 1e80


@dataclass(frozen=True)
class Size:
    """A number of draws, or if ``relative`` a multiple of the sample's."""

    number: Fraction
    relative: bool = False

    def draws(self, n: int) -> int:
        return round(self.number * (n if self.relative else 1))


def number(_: click.Context, __: click.Parameter, text: str | None) -> float | int | None:
    """A callback for options that take 1/6, 2^32 or 1e6."""
    if text is None:
        return None
    try:
        value = _exact(text)
        return int(value) if value.denominator == 1 else float(value)
    except (ValueError, ArithmeticError):
        raise click.BadParameter(f"expected a number, such as 1/6 or 2^32, not {text!r}") from None


def size(text: str, option: str) -> Size:
    """The size in a text such as 5000, 1e6, 50M or 10n. ``option`` is named if it is none."""
    digits, last = text[:-1].rstrip("* "), text[-1:].lower()
    try:
        if last == "n":
            found = Size(_exact(digits or "1"), relative=True)
        else:
            found = Size(_exact(digits) * _SUFFIXES[last] if last in _SUFFIXES else _exact(text))
        if 0 <= found.number < _LARGEST_SIZE:
            return found
    except (ValueError, ArithmeticError):
        pass
    raise click.BadParameter(f"expected 5000, 1e6, 50M or 10n, not {text!r}", param_hint=option)


def _exact(text: str) -> Fraction:
    base, _, power = text.replace("**", "^").partition("^")
    scale = base.lower().partition("e")[2]
    if len(power) > _LONGEST_POWER or len(base) > _LONGEST_BASE or len(scale) > _LONGEST_SCALE:
        raise ValueError(text)
    return Fraction(base) ** int(power or 1)
