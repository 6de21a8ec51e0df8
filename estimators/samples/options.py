"""The options for reading a file, and how messages spell them."""

import os
import re
import shlex
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, fields
from typing import Any, Self

from prover import InputError

FINGERPRINT, IN_ROWS, IN_COLUMNS = "fingerprint", "sites-in-rows", "sites-in-columns"
LAYOUTS = ("draws", "counts", FINGERPRINT, "long", IN_ROWS, IN_COLUMNS)
# Only read_weights has this layout.
WEIGHTS = "weights"
# In these layouts the numbers count no draws, so none is a total by chance and no row may repeat.
NOT_OF_DRAWS = FINGERPRINT, WEIGHTS
SEPARATORS = {"comma": ",", "semicolon": ";", "tab": "\t", "\\t": "\t", " ": "space"}
_SEPARATOR = r'[^"\n\r\0]|none|(first-|last-)?space'
# The column, a "!" if the condition is negated, and the value.
CONDITION = re.compile(r"\s*([^=]*?)\s*(?<![<>])(!?)=\s*(.*?)\s*\Z", re.S)

Paths = str | os.PathLike[str] | Sequence[str | os.PathLike[str]]
# A name in the header, or a position from 1.
ColumnKey = str | int


@dataclass(frozen=True, kw_only=True)
class Options:
    """None leaves a choice to the reader. docs/samples.md describes each option."""

    layout: str | None = None
    label_column: ColumnKey | None = None
    count_column: Sequence[ColumnKey] = ()
    site_column: ColumnKey | None = None
    ignore_column: Sequence[ColumnKey] = ()
    where: Sequence[str] = ()
    site: str | None = None
    pool: bool = False
    header: bool | None = None
    totals: bool | None = None
    trim: bool | None = None
    fold: bool | None = None
    keep_empty: bool = False
    separator: str | None = None
    decimal: str | None = None
    skip: int = 0
    sheet: str | None = None
    encoding: str | None = None
    progress: bool = False

    @classmethod
    def of(cls, given: Mapping[str, Any]) -> Self:
        """The options for keyword arguments, where one value may stand for a list of one."""
        known = [field.name for field in fields(cls)]
        if unknown := given.keys() - known:
            raise InputError(f"there is no option {min(unknown)!r}; there are {', '.join(known)}")
        values = {name: value for name, value in given.items() if value is not None}
        for name in {"site", "sheet", "separator", "encoding"} & values.keys():
            values[name] = str(values[name])
        values["separator"] = SEPARATORS.get(values.get("separator", ""), values.get("separator"))
        if isinstance(where := values.get("where"), Mapping):
            values["where"] = [f"{column}={value}" for column, value in where.items()]
        for name in {"count_column", "ignore_column", "where"} & values.keys():
            if isinstance(values[name], str) or not hasattr(values[name], "__iter__"):
                values[name] = [values[name]]
        return cls(**values)

    def __post_init__(self) -> None:
        splits = self.separator is None or re.fullmatch(_SEPARATOR, self.separator)
        is_condition = [isinstance(text, str) and CONDITION.fullmatch(text) for text in self.where]
        switches = ("pool", "header", "totals", "trim", "fold", "keep_empty")
        for name, is_right, expected in (
            ("layout", self.layout in (None, *LAYOUTS), f"one of {', '.join(LAYOUTS)}"),
            ("separator", splits, "one character, tab, space, first-space, last-space or none"),
            ("decimal", self.decimal in (None, ".", ","), "'.' or ','"),
            ("skip", isinstance(self.skip, int) and self.skip >= 0, "a number of lines"),
            ("where", all(is_condition), "COLUMN=VALUE or COLUMN!=VALUE"),
            *((s, isinstance(getattr(self, s), bool | None), "True or False") for s in switches),
        ):
            if not is_right:
                raise InputError(f"{name} must be {expected}, not {getattr(self, name)!r}")
        if self.pool and self.site is not None:
            raise InputError(f"give {spell(site=...)} or {spell(pool=True)}, not both")


def spell(**options: object) -> str:
    """Options for the command and for Python. A tuple is several values, and ``...`` is any.

    >>> spell(header=(True, False), skip=...)
    '--header (header=True) or --no-header (header=False) or --skip (skip=)'
    """
    spelled = []
    for name, values in options.items():
        for value in values if isinstance(values, tuple) else [values]:
            flag = ("--no-" if value is False else "--") + name.replace("_", "-")
            if value is not ... and not isinstance(value, bool):
                flag += f" {shlex.quote(str(value))}"
            spelled.append(f"{flag} ({name}={'' if value is ... else repr(value)})")
    return " or ".join(spelled)


def doubt(cause: str, **options: object) -> InputError:
    """The error for two readings, with the options that settle it in the order of the readings."""
    return InputError(f"{cause}{' Give' if cause.endswith('?') else ': give'} {spell(**options)}")


def quoted(*texts: str, most: int = 6) -> str:
    """Users' text for a message: short, and with control characters spelled out."""
    shown = [repr(text if len(text) <= 40 else text[:37] + "...") for text in texts[:most]]
    return ", ".join(shown) + (f" and {len(texts) - most:,} more" if len(texts) > most else "")
