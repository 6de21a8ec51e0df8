"""Numbers as people type them: 1,200 and 1 200, 0,5 and 12.5%, 1e3 and 1/6."""

import re
import unicodedata
from collections.abc import Iterable
from dataclasses import dataclass
from fractions import Fraction

from estimators.samples.options import quoted, spell
from estimators.samples.tally import MOST_DRAWS
from prover import InputError

_MISSING = re.compile(r"|n/?a|nan|null|none|[-+]?inf(inity)?|[-–—?.]+|#[a-z/0]+[!?]?", re.I)
_WHOLE_PART = r"\d*|[1-9]\d{0,2}(?:[ '’_G]\d{3})+|[1-9]\d?(?:G\d\d)+G\d{3}"
_FORMS = {
    mark: re.compile(
        rf"([-+]?(?=[{mark}]?\d)(?:{_WHOLE_PART.replace('G', re.escape(group))}))"
        rf"(?:[{mark}](\d*))?([eE][-+]?\d{{1,3}})?"
    )
    for mark, group in (".,", ",.")
}
_LONGEST = 400


def value_of(text: str, decimal: str) -> Fraction | None:
    text = unicodedata.normalize("NFKC", text).strip().replace("−", "-").replace("⁄", "/")
    if len(text) > _LONGEST:
        return None
    if ratio := re.fullmatch(r"(-?\d+) ?/ ?(0*[1-9]\d*)", text):
        return Fraction(int(ratio[1]), int(ratio[2]))
    if not (match := _FORMS[decimal].fullmatch(text.removesuffix("%").rstrip())):
        return None
    if match[3] and re.search(r"[.,]", match[1]):  # 1.200E+03 has no thousands separator.
        return None
    whole = re.sub(r"[^-\d]", "", match[1])
    value = Fraction(f"{whole}.{match[2] or 0}{match[3] or ''}")
    return value / 100 if text.endswith("%") else value


def is_number(text: str) -> bool:
    if text.isdecimal():
        return True
    return not text[:1].isalpha() and any(value_of(text, mark) is not None for mark in ".,")


def is_whole(text: str) -> bool:
    values = (value_of(text, mark) for mark in ".,")
    return text.isdecimal() or any(v is not None and v.denominator == 1 for v in values)


def is_missing(text: str) -> bool:
    return bool(_MISSING.fullmatch(text))


def decimal_mark(cells: Iterable[str]) -> str | None:
    """The mark that the cells which can be read only one way agree on."""
    marks: set[str] = set()
    for cell in cells:
        if "." in cell or "," in cell:
            fitting = [mark for mark in ".," if value_of(cell, mark) is not None]
            marks.update(fitting if len(fitting) == 1 else ())
    return marks.pop() if len(marks) == 1 else None


@dataclass(frozen=True)
class Numerals:
    decimal: str | None
    # Semicolons separate fields where the comma is the decimal mark, so nothing is presumed.
    semicolons: bool

    def count(self, text: str) -> int:
        if len(text) < 19 and text.isdecimal():
            return int(text)
        value = self._value(text, "count", presumed=",")
        if value.denominator != 1 or "%" in text:
            raise InputError(
                f"the count {quoted(text)} is not a whole number of draws: proportions have lost "
                "the sample size, so give the raw counts"
            )
        if value > MOST_DRAWS:
            raise InputError(f"the count {quoted(text)} is 2^63 or more")
        return int(value)

    def weight(self, text: str) -> float:
        value = self._value(text, "weight", presumed=".")
        if value > 1e300:
            raise InputError(f"the weight {quoted(text)} is above 1e300")
        return float(value)

    def _value(self, text: str, name: str, presumed: str) -> Fraction:
        """A cell with the ``presumed`` character is read the English way: 1,200 or 1.200."""
        marks = self.decimal or (".," if "." in text or "," in text else ".")
        values = [value for mark in marks if (value := value_of(text, mark)) is not None]
        if not text.strip():
            raise InputError(f"the {name} is empty")
        if not values:
            raise InputError(f"the {name} {quoted(text)} is not a number")
        if values[0] < 0:
            raise InputError(f"the {name} {quoted(text)} is negative")
        if len(set(values)) > 1 and (self.semicolons or presumed not in text):
            raise InputError(
                f"the {name} {quoted(text)} may have a decimal mark or a thousands separator: "
                f"give {spell(decimal='.')} or {spell(decimal=',')}"
            )
        return values[0]
