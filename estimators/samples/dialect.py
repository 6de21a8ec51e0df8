"""Whether a text is a list or a table, and how its lines split into cells.

CSV sniffers presume a table: they split words at commas, and pass over lines that don't fit.
"""

import csv
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import NamedTuple

from estimators.samples.names import is_known
from estimators.samples.numerals import is_number
from estimators.samples.options import SPLITS
from prover import InputError

_DELIMITERS = "\t;|,"
_IN_WORDS = {"\t": "tab", ";": "semicolon", ",": "comma", "|": "bar"}
_ONE_SPLIT = {
    "uniq": re.compile(r" *(\S*) ?(.*)"),
    "first-space": re.compile(r"\s*(\S*)\s*(.*)"),
    "last-space": re.compile(r"(.*?)\s*(\S*)\s*"),
}


class Row(NamedTuple):
    line: int
    cells: list[str]


@dataclass(frozen=True)
class Dialect:
    separator: str
    quotes: bool = False
    padded: bool = False

    def rows(self, lines: Iterable[str]) -> Iterator[Row]:
        if self.separator == "none":
            yield from (Row(i, [line.rstrip("\n")]) for i, line in enumerate(lines, 1))
        elif pattern := _ONE_SPLIT.get(self.separator):
            for i, line in enumerate(lines, 1):
                match = pattern.fullmatch(line.rstrip("\n"))
                yield Row(i, list(match.groups()) if match else [line])
        elif self.separator == "space":
            yield from self._parsed((line.replace("\t", " ").strip() for line in lines), " ")
        else:
            yield from self._parsed(lines, self.separator)

    def _parsed(self, lines: Iterable[str], delimiter: str) -> Iterator[Row]:
        reader = csv.reader(
            lines,
            delimiter=delimiter,
            quoting=csv.QUOTE_MINIMAL if self.quotes else csv.QUOTE_NONE,
            skipinitialspace=self.padded,
            strict=True,
        )
        start = 1
        try:
            for cells in reader:
                yield Row(start, cells)
                start = reader.line_num + 1
        except csv.Error as error:
            raise InputError(f"line {start}: a quote is unpaired or misplaced ({error})") from None

    def __str__(self) -> str:
        if self.separator in (*SPLITS, "uniq"):
            return {"none": "text", "uniq": "uniq -c output"}.get(
                self.separator, "space-separated text"
            )
        return f"{_IN_WORDS.get(self.separator, repr(self.separator))}-separated text"


def dialect_of(head: Sequence[str], separator: str | None, named_as_table: bool) -> Dialect:
    """``head`` is the first lines. Text that nothing splits into a table is a list."""
    if separator == "space":
        return Dialect("space", quotes=True, padded=True)
    if separator is not None:
        return Dialect(separator) if separator in SPLITS else _delimited(head, separator)
    lines = [line for line in head if line.strip()]
    if _is_from_uniq(lines):
        return Dialect("uniq")
    dialects = [_delimited(head, d) for d in _DELIMITERS if any(d in line for line in lines)]
    fits = {dialect: fit for dialect in dialects if (fit := _fit(_cells(dialect, head)))}
    if fits:
        return max(fits, key=lambda dialect: fits[dialect])
    return _spaced(lines) or _listed(lines, named_as_table)


def _is_from_uniq(lines: Sequence[str]) -> bool:
    """uniq -c pads counts to 7 places, or to 4 on BSD, and puts one space after them."""
    matches = [re.match(r"( *)\d+(?= (?! +\d+$)|$)", line) for line in lines]
    widths = {match.end() for match in matches if match and match[1]}
    return all(matches) and widths in ({4}, {7}) and any(len(s.split()) > 1 for s in lines)


def _delimited(head: Sequence[str], delimiter: str) -> Dialect:
    padded = any(re.search(f'{re.escape(delimiter)} +"[^"]*"', line) for line in head)
    with_quotes, bare = Dialect(delimiter, True, padded), Dialect(delimiter)
    if not any('"' in line for line in head):
        return bare if delimiter == "\t" else with_quotes
    # In a table of words, a quote may be a word. Then every line is a whole row.
    rows = _cells(bare, head)
    is_regular = len(set(map(len, rows))) == 1 and len(rows[0]) > 1
    return bare if is_regular and len(_cells(with_quotes, head)) < len(rows) else with_quotes


def _cells(dialect: Dialect, lines: Sequence[str]) -> list[list[str]]:
    """The rows that aren't empty, up to the first that can't be parsed."""
    rows = []
    with suppress(InputError):
        for row in dialect.rows(lines):
            if any(cells := [cell.strip() for cell in row.cells]):
                rows.append(cells)
    return rows


def _fit(rows: list[list[str]]) -> tuple[float, bool] | None:
    """How well the rows make a table, or None if they don't."""
    split = [row for row in rows if len(row) > 1]
    filled = [row for row in split if sum(map(bool, row)) > 1]
    if not split:
        return None
    has_header = any(sum(map(is_known, row)) > 1 for row in filled[:5])
    if not (len(split) == len(rows) > 1 or 2 * len(filled) > len(rows) or has_header):
        return None
    ((_, usual),) = Counter(map(len, split)).most_common(1)
    return usual / len(rows), any(map(is_number, split[-1]))


def _spaced(lines: Sequence[str]) -> Dialect | None:
    """Spaces split a table only if its rows begin or end with a number."""
    words = [line.split() for line in lines]
    body = words[1:] or words

    def mostly_numbers(at: int) -> bool:
        numbers = sum(len(row) > 1 and is_number(row[at]) for row in body)
        return numbers > 0.6 * len(body)

    if mostly_numbers(-1):
        dialect = Dialect("space", quotes=True, padded=True)
        rows = _cells(dialect, lines)
        if len(rows) == len(lines) and len(set(map(len, rows[1:]))) == 1:
            if len(rows[0]) == len(rows[1]) or (len(rows[0]) < len(rows[1]) and '"' in lines[0]):
                return dialect
        if not mostly_numbers(0) or len(words[-1]) == 2:
            return Dialect("last-space")
    return Dialect("first-space") if mostly_numbers(0) else None


def _listed(lines: Sequence[str], named_as_table: bool) -> Dialect:
    """Quotes are part of a word, unless a CSV writer put them there."""
    opened = [line.startswith('"') for line in lines]
    if all(opened) or (named_as_table and any(opened)):
        rows = _cells(Dialect(",", quotes=True), lines)
        is_headed = named_as_table and rows and is_known(rows[0][0]) and _parses(lines)
        if is_headed or len(rows) >= len([s for s in lines if s.strip() != '""']):
            if all(len(row) == 1 for row in rows):
                return Dialect(",", quotes=True)
    return Dialect("none")


def _parses(lines: Sequence[str]) -> bool:
    try:
        return bool(list(Dialect(",", quotes=True).rows(lines)))
    except InputError:
        return False
