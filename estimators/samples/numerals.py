"""Numbers as people type them: 1,200 and 1 200, 0,5 and 12.5%, 1e3 and 1/6."""

import re
import unicodedata
from collections.abc import Callable, Collection
from fractions import Fraction

from estimators.samples.options import doubt, quoted
from estimators.samples.tally import whole
from prover import InputError

MISSING = re.compile(r"|n/?a|nan|null|none|[-+]?inf(inity)?|[-–—?.]+|#n/a|#[a-z/0]+[!?]", re.I)
# A number with a remark, such as "about 5", ">100" or "12?".
_ATTEMPT = re.compile(r"(about|approx\.?|ca?\.|[<>~≈])? ?-?[\d.,]+ ?[a-z+*?]{0,3}", re.I)
# Digits in groups of three, or in the Indian way. G stands for the mark between groups.
_WHOLE_PART = r"\d*|[1-9]\d{0,2}(?:[ '’_G]\d{3})+|[1-9]\d?(?:G\d\d)+G\d{3}"
# By decimal mark, a pattern whose groups are the whole part, the decimals and the exponent.
_FORMS = {
    mark: re.compile(
        rf"([-+]?(?=[{mark}]?\d)(?:{_WHOLE_PART.replace('G', re.escape(group))}))"
        rf"(?:[{mark}](\d*))?([eE][-+]?\d{{1,3}})?"
    )
    for mark, group in (".,", ",.")
}
_PLAIN_DECIMAL = re.compile(r"[0-9]{1,20}\.[0-9]{1,30}|[0-9](\.[0-9]{1,30})?[eE][-+]?[0-9]{1,2}")
# Rounded shares add up to their total within this part of it.
ROUNDING = 0.02
# Longer text is no number, which keeps exact arithmetic on it quick.
_LONGEST = 400
# A whole number of up to so many digits fits in 64 bits.
MOST_DIGITS = 18
# Weights up to this can be added without overflow.
_LARGEST_WEIGHT = 1e300


def values_of(text: str, marks: str = ".,") -> dict[str, Fraction]:
    """The number that the text is, under each decimal mark that makes it one."""
    text = unicodedata.normalize("NFKC", text).strip().replace("−", "-").replace("⁄", "/")
    if len(text) > _LONGEST or text[:1].isalpha():
        return {}
    if ratio := re.fullmatch(r"(-?\d+) ?/ ?(0*[1-9]\d*)", text):
        return dict.fromkeys(marks, Fraction(int(ratio[1]), int(ratio[2])))
    values = {}
    for mark in marks:
        match = _FORMS[mark].fullmatch(text.removesuffix("%").rstrip())
        if match and not (match[3] and re.search(r"[.,]", match[1])):  # As in 1.200E+03
            digits = re.sub(r"[^-\d]", "", match[1])
            value = Fraction(f"{digits}.{match[2] or 0}{match[3] or ''}")
            values[mark] = value / 100 if text.endswith("%") else value
    return values


def is_number(text: str) -> bool:
    return text.isdecimal() or bool(values_of(text))


def is_word(text: str) -> bool:
    """Whether it is neither a number nor a failed try at one, such as "n/a" or "about 5"."""
    return not (is_number(text) or MISSING.fullmatch(text) or _ATTEMPT.fullmatch(text))


def number_reader(
    cells: Collection[str], decimal: str | None, separator: str | None, is_weight: bool = False
) -> Callable[[str], float]:
    """A function from a cell to its count or weight, which raises InputError for any other text.

    It uses the ``decimal`` mark that was given, or else the one that ``cells`` agree on.
    """
    readings = (values_of(cell) for cell in cells if "." in cell or "," in cell)
    marks = "".join({mark for values in readings if len(values) == 1 for mark in values})
    if decimal:
        marks = decimal
    elif len(marks) != 1:
        marks = ".," if separator else "."  # Only text is typed with either mark.
    # The count 1,200 and the weight 1.200 are read the English way, unless between semicolons.
    name, english = ("weight", ".") if is_weight else ("count", ",")
    has_percents = is_weight and any("%" in cell for cell in cells)
    takes_floats = is_weight and marks == "." and not has_percents

    def read(text: str) -> float:
        if len(text) <= MOST_DIGITS and text.isdecimal() and not has_percents:
            return int(text)
        # Exact fractions are slow, and a plain decimal weight has the same nearest float.
        if takes_floats and _PLAIN_DECIMAL.fullmatch(text):
            return float(text)
        values, it = list(values_of(text, marks).values()), f"the {name} {quoted(text)}"
        if not values:
            raise InputError(f"{it} is not a number" if text.strip() else f"the {name} is empty")
        if len(set(values)) > 1 and (separator == ";" or english not in text):
            raise doubt(f"in {it}, the mark may be for decimals or thousands", decimal=(".", ","))
        most = 1 if has_percents and "%" not in text else _LARGEST_WEIGHT
        if is_weight and not 0 <= values[0] <= most:
            raise InputError(f"{it} is negative, too large, or lacks the % sign that others have")
        if "%" in text and not is_weight:
            raise InputError(f"{it} is no count: proportions have lost the sample size")
        return float(values[0]) if is_weight else whole(values[0], it)

    return read
