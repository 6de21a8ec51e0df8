"""Text as a grid: whether it is a list or a table, and how its lines split into cells.

CSV sniffers presume a table: they split words at commas, and pass over lines that don't fit.
"""

import csv
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

from estimators.samples.columns import ENOUGH_ROWS, MOST, role_of
from estimators.samples.database import csv_source
from estimators.samples.grid import Grid, Row, head_of
from estimators.samples.numerals import is_number
from estimators.samples.options import Options, doubt, quoted, spell
from prover import InputError

# A header of 100,000 sequences fits, and a file with no line ends is refused early.
LONGEST_LINE = 50_000_000
_DELIMITERS = {"\t": "tab", ";": "semicolon", "|": "bar", ",": "comma"}
# The ways to split a line that are no single character. Both Python and DuckDB match these.
_PATTERNS = {
    "none": "(.+)",
    "uniq": r"^ *(\S*) ?(.*)",
    "first-space": r"^\s*(\S*)\s*(.*)",
    "last-space": r"^(?:(.*\S)\s+)?(\S+)\s*$",
}
# N-grams and species have few words. A line of a log has more, and may end in any number.
_MOST_WORDS = 7


class Dialect(NamedTuple):
    """How lines split into cells: at one character, at "space", or by a named pattern."""

    separator: str
    quotes: bool = False
    # Whether spaces may stand before a quote.
    padded: bool = False

    def rows(self, lines: Iterable[str]) -> Iterator[Row]:
        """Each row's first line and its cells. A quoted cell may span lines."""
        if pattern := _PATTERNS.get(self.separator):
            for i, match in enumerate(map(re.compile(pattern).search, lines), 1):
                yield i, list(match.groups("")) if match else []
            return
        delimiter, start = self.separator, 1
        if delimiter == "space":
            delimiter, lines = " ", (line.replace("\t", " ").strip() for line in lines)
        form: Any = {"delimiter": delimiter, "quotechar": '"' if self.quotes else None}
        reader = csv.reader(lines, strict=True, skipinitialspace=self.padded, **form)
        try:
            for cells in reader:
                yield start, cells
                start = reader.line_num + 1
        except csv.Error as error:
            raise InputError(f"line {start}: a quote is unpaired or misplaced ({error})") from None

    def relation(self, path: Path, skip: int, width: int) -> str:
        """SQL that splits the lines after ``skip`` as ``rows`` does, or else fails."""
        if not (pattern := _PATTERNS.get(self.separator)):
            delimiter = self.separator.replace("space", " ")
            return csv_source(path, width, delimiter, self.quotes, f"skip = {skip}")
        source = csv_source(path, 1, "\x01", False, f"skip = {skip}")
        split = f"(SELECT unnest(regexp_extract(c0, '{pattern}', ['c0', 'c1'])) FROM {source})"
        return source if self.separator == "none" else split


def read(path: Path, encoding: str, options: Options, named_as_table: bool) -> Grid:
    """The grid of a text file, split as the options say or as its first lines suggest."""
    csv.field_size_limit(max(csv.field_size_limit(), LONGEST_LINE))
    lines = partial(_lines, path, encoding, options.skip)
    head = [f"{text}\n" for (text,) in head_of(Dialect("none").rows(lines()), spaces="").values()]
    dialect = _dialect(head, options.separator, named_as_table)
    separator = dialect.separator
    word = _DELIMITERS.get(separator, "space" if "space" in separator else repr(separator))
    is_direct = re.match("utf.?8", encoding, re.I) and (separator == "space" or not dialect.padded)
    form = {"none": "text", "uniq": "uniq -c output"}.get(separator, f"{word}-separated text")
    names = ["count", "label"] if separator == "uniq" else None
    relation = partial(dialect.relation, path) if is_direct else None
    return Grid(form, lambda: dialect.rows(lines()), names, relation, separator, named_as_table)


def _lines(path: Path, encoding: str, skip: int) -> Iterator[str]:
    """The lines of a file. The first ``skip`` read as empty, which keeps the lines' numbers."""
    advice = f"for text in another encoding, name it with {spell(encoding=...)}"
    try:
        with path.open(encoding=encoding) as file:
            for number, line in enumerate(iter(partial(file.readline, LONGEST_LINE + 1), ""), 1):
                if len(line) > LONGEST_LINE:
                    raise InputError(f"line {number}: it has over {LONGEST_LINE:,} characters")
                if "\0" in line:
                    raise InputError(f"line {number}: a NUL character isn't plain text; {advice}")
                yield line if number > skip else "\n"
    except LookupError:
        raise InputError(f"there is no text encoding {quoted(encoding)}") from None
    except UnicodeError:
        raise InputError(f"it isn't {encoding.removesuffix('-sig').upper()}; {advice}") from None


def _dialect(head: Sequence[str], separator: str | None, named_as_table: bool) -> Dialect:
    """The dialect of a given separator, or else the one that makes the best table of ``head``.

    ``head`` is the first lines that aren't empty. What nothing splits into a table is a list.
    """
    if separator is not None:
        return Dialect(separator) if separator in _PATTERNS else _delimited(head, separator)
    if _is_from_uniq(head):
        return Dialect("uniq")
    lines = [line for line in head if not re.match("#[ #]", line)] or head
    # For each dialect that gives a table: how regular that is, and whether it ends in numbers.
    fits = {}
    for dialect in (_delimited(lines, d) for d in _DELIMITERS if any(d in s for s in lines)):
        rows = _cells(dialect, lines)
        split = [row for row in rows if len(row) > 1]
        filled = [row for row in split if sum(map(bool, row)) > 1]
        has_header = any(len(list(filter(role_of, row))) > 1 for row in filled[:ENOUGH_ROWS])
        if len(split) == len(rows) > 1 or 2 * len(filled) > len(rows) or has_header:
            usual = max(Counter(map(len, split)).values())
            fits[dialect] = usual / len(rows), any(map(is_number, split[-1]))
    return max(fits, key=lambda dialect: fits[dialect]) if fits else _spaced(lines, named_as_table)


def _is_from_uniq(lines: Sequence[str]) -> bool:
    """uniq -c pads its counts to 7 places, or to 4 on BSD, and puts one space after them."""
    counts = [re.match(r"( *)\d+(?= (?! +\d+$)|$)", line) for line in lines]
    widths = {match.end() for match in counts if match and match[1]}
    return all(counts) and widths in ({4}, {7}) and any(len(line.split()) > 1 for line in lines)


def _delimited(lines: Sequence[str], delimiter: str) -> Dialect:
    """The dialect with this delimiter, and with quotes unless the lines show them to be data."""
    padded = any(re.search(f'{re.escape(delimiter)} +"[^"]*"', line) for line in lines)
    with_quotes, bare = Dialect(delimiter, True, padded or delimiter == "space"), Dialect(delimiter)
    if delimiter == "space" or not any('"' in line for line in lines):
        return bare if delimiter == "\t" else with_quotes
    # In a table of words, a quote may be a word. Then every line is a whole row.
    rows = _cells(bare, lines)
    is_regular = len(set(map(len, rows))) == 1 and len(rows[0]) > 1
    return bare if is_regular and len(_cells(with_quotes, lines)) < len(rows) else with_quotes


def _spaced(lines: Sequence[str], named_as_table: bool) -> Dialect:
    """The dialect of lines with no delimiter: a table split by spaces, or a list.

    Spaces split a table only on evidence: numbers at one end, quotes, or known names.
    """
    words = [line.split() for line in lines[1:] or lines]
    ends = [[len(row) > 1 and is_number(row[i]) for row in words] for i in (0, -1)]
    begin, end = (sum(numbers) > MOST * len(words) for numbers in ends)
    opened = [line.startswith('"') for line in lines]
    if len(rows := _cells(spaces := _delimited(lines, "space"), lines)) == len(lines):
        # Row names have no heading. R's write.table quotes them, and R and pandas print a blank.
        has_names = opened[0] or lines[0].startswith(" " * (len(words[-1][0]) + 1))
        is_regular = set(map(len, rows[1:])) in ({len(rows[0])}, {len(rows[0]) + has_names})
        if is_regular and rows[-1][1:] and (end or all(opened) or all(map(role_of, rows[0]))):
            return spaces
    # In a list, quotes are part of a word, unless a CSV writer put them there.
    listed = Dialect(",", quotes=True)
    rows = _cells(listed, lines) if all(opened) or (named_as_table and any(opened)) else []
    is_whole = len(rows) >= sum(line.strip() != '""' for line in lines)
    if set(map(len, rows)) == {1} and (is_whole or role_of(rows[0][0])):
        return listed
    split = "last-space" if end and (not begin or len(words[-1]) == 2) else "first-space"
    if (begin or end) and sum(map(len, words)) > _MOST_WORDS * len(words):
        raise doubt("each line may hold a count, or be one draw", separator=(split, "none"))
    return Dialect(split if begin or end else "none")


def _cells(dialect: Dialect, lines: Sequence[str]) -> list[list[str]]:
    """The rows that aren't empty, up to the first that can't be parsed."""
    rows: list[list[str]] = []
    with suppress(InputError):
        rows.extend([cell.strip() for cell in cells] for _, cells in dialect.rows(lines))
    return list(filter(any, rows))
