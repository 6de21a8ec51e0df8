"""Finds a table's header among its first rows, past any title or comments."""

import re
from collections import Counter
from collections.abc import Collection, Sequence
from typing import NamedTuple

from estimators.samples.columns import ENOUGH_ROWS, Role, columns_of, role_of
from estimators.samples.grid import Grid, Head
from estimators.samples.numerals import is_number, is_word
from estimators.samples.options import Options, doubt, quoted

# A header is sought in this many rows, after any that begin with #.
_LONGEST_TITLE = 30
# So many rows from the middle of the head show which columns hold numbers.
_DATA_ROWS = 50
_COMMENT = re.compile("# |sep=.?$")
# A header with numbers in it, as in "species,2020" or "#OTU ID,12", with tabs between its cells.
_NUMBERED = re.compile(r".*\t(19|20)\d\d|.*[ _]id\t.*", re.I)
# The share of singletons estimates the chance that a draw is seen just once. Below these shares, a
# first line that never recurs is asked about: in a file that is named as a table, and in any other.
_RARE_IN_A_TABLE, _RARE_IN_A_LIST = 0.2, 0.01


class _Merit(NamedTuple):
    """What speaks for a row as the header. Merits compare field by field."""

    names_all_numbers: bool
    is_known_and_above_data: bool
    known_names: int
    cells: int


def top_of(head: Head) -> Head:
    """The rows among which a header may be."""
    comments = next((i for i, cells in enumerate(head.values()) if cells[0][:1] != "#"), 0)
    return dict(list(head.items())[: comments + _LONGEST_TITLE])


def find_header(grid: Grid, head: Head, options: Options) -> int | None:
    """The header's line, or None if the first row is data. Asks if it may be either."""
    top, width, first = top_of(head), usual_width(grid, head.values()), min(head)
    # A full row has every column, but for an index, a margin, or a few beside the table.
    full = [at for at, row in top.items() if 2 * sum(map(bool, row)) + (not row[0]) > width]
    keys = [options.label_column, *options.count_column, options.site_column]
    if asked := {key.casefold() for key in keys if isinstance(key, str) and not key.isdecimal()}:
        for line in full:
            if asked <= set(map(str.casefold, top[line])):
                return line

    start = next((line for line in full if not _COMMENT.match(top[line][0])), first)
    if width == 1:
        found, is_doubtful = (None, False) if options.header else _of_list(grid, head)
    else:
        late = list(head.values())[len(head) // 2 :][:_DATA_ROWS]
        numeric = [column.index for column in columns_of([], late, width) if column.numeric]
        found = _of_table(top, full, width, numeric)
        is_numbered = bool(_NUMBERED.fullmatch("\t".join(top[first])))
        is_doubtful = is_numbered and role_of(top[first][0]) is Role.LABEL
        is_doubtful |= bool(options.label_column and not numeric)
    if found or options.header:
        return found or start

    cause = f"{grid.at(first)}: {quoted(*top[first])} could be"
    if start > first and not any(map(is_number, top[first])):
        raise doubt(f"{cause} a title or data", skip=start - 1, header=False)
    if is_doubtful:
        raise doubt(f"{cause} a header or data", header=(True, False))
    return None


def names_in(header: list[str], body: Sequence[list[str]], width: int, separator: str) -> list[str]:
    """The columns' names, with an empty one where a header of text has a cell too few.

    R gives its row names no heading, and pandas none to its counts.
    """
    given, is_csv = "".join(header), separator == ","
    if width == 2 and given in header and role_of(given) is Role.LABEL and not is_csv:
        if not any(is_number(row[0]) for row in body):
            return [given, ""]
    is_short = width > len(header) and all(len(row) == len(header) + 1 for row in body)
    # In "oak,1,200" the extra cell comes from a stray comma.
    has_comma = is_csv and width == 3 and all(re.fullmatch(r"\d{3}", row[-1]) for row in body)
    return ["", *header] if is_short and not has_comma else header


def usual_width(grid: Grid, rows: Collection[list[str]]) -> int:
    """The usual number of cells in a row, less any columns at the end that are all empty."""
    longest, widths = max(map(filled_width, rows)), Counter(map(len, rows))
    usual = max(widths, key=lambda width: (width > 1, widths[width], width))
    return min(usual, longest) if grid.separator else longest


def filled_width(cells: Sequence[str]) -> int:
    """The number of cells up to the last that isn't empty."""
    return max((position for position, cell in enumerate(cells, 1) if cell), default=0)


def _of_table(top: Head, full: list[int], width: int, numeric: list[int]) -> int | None:
    """The line of the best row of names, or None. ``numeric`` has the columns of numbers.

    Below data, or the details of an export, a header needs a gap above it and a known name.
    """
    merits, is_below_data = {}, False
    for line, cells in top.items():
        known = sum(role_of(cell) is not None for cell in cells)
        has_corner = not cells[0] or role_of(cells[0]) is not None
        if line not in full or len(cells) == width - 1:  # R gives row names no heading.
            is_short = len(cells) == width - 1 and all(map(is_word, cells))
            is_names = is_short and (width > 2 or known > 0 or cells == ["x"])
        elif not numeric:
            is_names, known = known > 0 or has_corner, min(known, 1)
        elif width == 2:  # In "the,5" above "1984,2", the word is a label. pandas writes ",0".
            is_names = cells[:2] == ["", "0"] or all(is_word(c) for c in cells if c)
        else:  # Sites may be numbered, beside a corner that is empty, or known and no row's name.
            is_own = all(r == cells or r[0] != cells[0] for at, r in top.items() if at > line)
            has_word = any(is_word(cells[i]) for i in numeric if i < len(cells))
            is_names = has_word or not cells[0] or (has_corner and is_own)

        if is_names and (not is_below_data or (known and line - 1 not in top)):
            is_complete = line in full and all(i < len(cells) and cells[i] for i in numeric if i)
            merits[line] = _Merit(is_complete, known > 0 and not is_below_data, known, len(cells))
        elif line in full and cells[0][:1] != "#":
            is_below_data |= bool(numeric) or line > min(top)
    return max(merits, key=lambda line: merits[line], default=None)


def _of_list(grid: Grid, head: Head) -> tuple[int | None, bool]:
    """For a single column: the header's line or None, and whether the first line is in doubt."""
    first, *rest = (cells[0] for cells in head.values())

    # A title is a few lines of several words, and then a gap.
    gap = next((line for line in list(head)[1 : ENOUGH_ROWS + 1] if line - 1 not in head), None)
    if gap and first not in rest and all(" " in head[line][0] for line in head if line < gap):
        if role_of(head[gap][0]):
            return gap, True
        if len(head) + gap - 2 == max(head):
            return None, True

    # R calls a lone column x.
    is_name = bool(role_of(first) and len(first) > 1) or (first == "x" and grid.separator == ",")
    is_above_numbers = is_word(first) and any(map(is_number, rest)) and not any(map(is_word, rest))
    if is_name and grid.named_as_table:
        return min(head), False
    if is_above_numbers and (is_name or len(rest) >= ENOUGH_ROWS):
        return min(head), False
    if is_name and role_of(first) is not Role.DETAIL:
        return None, True

    singletons = sum(count == 1 for count in Counter(rest).values())
    if grid.named_as_table:
        is_rare = len(rest) >= ENOUGH_ROWS and singletons < _RARE_IN_A_TABLE * len(rest)
    else:
        is_rare = (singletons + 1) / len(head) <= _RARE_IN_A_LIST
    # pandas calls a lone column 0.
    from_pandas = grid.named_as_table and first == "0" and not any(map(is_number, rest or ["0"]))
    is_odd = is_above_numbers or from_pandas or (is_rare and not is_number(first))
    return None, is_odd and first not in rest
