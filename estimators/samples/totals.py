"""Telling a row of totals from the word "total"."""

import re

from estimators.samples.options import quoted, spell
from prover import InputError

# Both Python and DuckDB match this. The empty name is a total that nobody labelled.
NAMES = r"|All|(?i:(grand |sub-?)?totals?|total .*|.* total|sum|summe|gesamt|totale|totaal):?"


def is_total_name(name: str) -> bool:
    return bool(re.fullmatch(NAMES, name))


def is_total(
    name: str, value: float, rest: float, largest: float, choice: bool | None, slack: float = 0
) -> bool:
    """``rest`` and ``largest`` are the sum and the maximum of the other values."""
    adds_up = abs(value - rest) <= slack * rest
    if choice is False or not name:
        return choice is not False and adds_up and value > largest
    if choice or (adds_up and (value > largest or name[0].isupper())):
        return True
    if value <= largest or not rest or name == "All":
        return False
    raise InputError(
        f"{quoted(name)} looks like a total, but it is {value:,} and the rest add up to {rest:,}: "
        f"give {spell(totals=True)} to leave it out, or {spell(totals=False)} to keep it"
    )
