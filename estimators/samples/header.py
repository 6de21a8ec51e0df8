"""Which of a file's first rows are a title, the header and data."""

import re
from collections import Counter
from collections.abc import Sequence
from itertools import takewhile

from estimators.samples.dialect import Row
from estimators.samples.grid import Grid
from estimators.samples.names import Role, is_known, role_of
from estimators.samples.numerals import is_missing, is_number
from estimators.samples.options import Options, quoted, spell
from prover import InputError

_LONGEST_TITLE = 30


def find_header(grid: Grid, head: Sequence[Row], width: int, options: Options) -> int | None:
    """The header's index in ``head``, which holds the first rows that aren't empty, trimmed."""
    if options.header is False or (grid.dialect and grid.dialect.separator == "uniq"):
        return None
    keys = (options.label_column, options.count_column, options.site_column)
    asked = {key.casefold() for key in keys if isinstance(key, str) and not key.isdecimal()}
    for i, row in enumerate(head[:_LONGEST_TITLE]):
        if asked and asked <= {cell.casefold() for cell in row.cells} and _is_full(row, width):
            return i
    if width == 1:
        return 0 if options.header else _of_list(grid, head)
    return _of_table(grid, head, width, options)


def _of_list(grid: Grid, head: Sequence[Row]) -> int | None:
    first, *rest = (row.cells[0] for row in head)
    recurs = first in rest
    if not recurs and len(rest) > 1:
        for i in range(1, min(len(head) - 1, 6)):
            if _follows_gap(head, i) and all(" " in row.cells[0] for row in head[:i]):
                if is_known(head[i].cells[0]):
                    return i
        if first.startswith("# ") or (" " in first and _follows_gap(head, 1)):
            if not any(_follows_gap(head, i) for i in range(2, len(head))):
                marked = takewhile(lambda row: row.cells[0].startswith("# "), head[:-1])
                raise _title_or_data(grid, head, max(1, len(list(marked))))
    numbers = sum(map(is_number, rest))
    if not recurs and numbers and not is_number(first) and not is_missing(first):
        if all(is_number(cell) or is_missing(cell) for cell in rest):
            if is_known(first) or len(rest) >= 5:
                return 0
            raise _header_or_data(grid, head[0])
    in_quotes = grid.dialect is not None and grid.dialect.quotes
    is_name = (is_known(first) and len(first) > 1) or (first == "x" and in_quotes and not recurs)
    if is_name and grid.named_as_table and not recurs:
        return 0
    if is_name and (grid.named_as_table or role_of(first) is not Role.DETAIL):
        raise _header_or_data(grid, head[0])
    if not recurs:
        # The share of singletons estimates the chance that a draw is seen just once.
        singletons = sum(count == 1 for count in Counter(rest).values())
        if grid.named_as_table:
            is_rare = len(rest) >= 5 and singletons < 0.2 * len(rest)
        else:
            # Of lists in random order that have no header, this stops at most 1 in 100.
            is_rare = 100 * (singletons + 1) <= len(head)
        from_pandas = grid.named_as_table and first == "0" and rest and not numbers
        if from_pandas or (is_rare and not is_number(first)):
            raise _header_or_data(grid, head[0])
    return None


def _of_table(grid: Grid, head: Sequence[Row], width: int, options: Options) -> int | None:
    late = [row.cells for row in head[len(head) // 2 :][:50]]
    numeric = [
        i
        for i in range(width)
        if (cells := [row[i] for row in late if i < len(row) and not is_missing(row[i])])
        and 2 * sum(map(is_number, cells)) >= len(cells)
    ]

    def names_columns(row: Row) -> bool:
        if len(row.cells) == width - 1 and grid.dialect and len(late[-1]) == width:
            if width == 2 and row.cells != ["x"]:
                return False
            return all(row.cells) and not any(map(is_number, row.cells))  # R's write.table
        if not _is_full(row, width):
            return False
        over_numbers = [row.cells[i] for i in numeric if i < len(row.cells)]
        if not numeric:
            return not row.cells[0] or any(map(is_known, row.cells))
        # In "the,5" above "1984,2", the word is a label.
        if any(map(_is_word, over_numbers)) and (width > 2 or not any(map(is_number, row.cells))):
            return True
        # Sites may be numbered, and pandas calls an unnamed column 0.
        corner = row.cells[0]
        if width == 2:
            return not corner and (row.cells[1] == "0" or _is_word(row.cells[1]))
        return not corner or is_known(corner)

    best: tuple[int, bool, int, int] | None = None
    after_data = False
    for i, row in enumerate(head[:_LONGEST_TITLE]):
        known = sum(map(is_known, row.cells))
        if names_columns(row):
            is_new = all(row.cells != above.cells for above in head[:i])
            if is_new and (not after_data or (known and _follows_gap(head, i))):
                rank = (known, _follows_gap(head, i), sum(map(bool, row.cells)), -i)
                best = max(best or rank, rank)
                if known and not numeric:
                    break
        elif sum(map(bool, row.cells)) > 1:
            if best and best[0] and -best[-1] == i - 1 and not _follows_gap(head, i):
                break
            after_data = after_data or any(map(is_number, row.cells))
    if best:
        return -best[-1]
    first = next((i for i, row in enumerate(head) if sum(map(bool, row.cells)) > 1), 0)
    if options.header:
        return first
    if first and not any(map(is_number, head[0].cells)):
        raise _title_or_data(grid, head, first)
    if options.header is None:
        cells = head[0].cells
        is_year = re.fullmatch(r"(19|20)\d\d", cells[-1]) and role_of(cells[0]) is Role.LABEL
        if is_year or (not numeric and options.label_column is not None):
            raise _header_or_data(grid, head[0])
    return None


def _is_full(row: Row, width: int) -> bool:
    """All columns are named, but for an index, a margin, or a few beside the table."""
    named = sum(map(bool, row.cells))
    return any(row.cells[1:]) if width == 2 else 2 * named > width


def _is_word(cell: str) -> bool:
    """Not a number, and not a failed try at one, such as "n/a" or "about 5"."""
    is_attempt = re.fullmatch(
        r"(?i)(about|approx\.?|ca?\.|[<>~≈])? ?-?[\d.,]+ ?[a-z+*?]{0,3}", cell
    )
    return not (is_number(cell) or is_missing(cell) or is_attempt)


def _follows_gap(head: Sequence[Row], i: int) -> bool:
    return i > 0 and head[i].line > head[i - 1].line + 1


def _header_or_data(grid: Grid, row: Row) -> InputError:
    return InputError(
        f"{grid.at(row.line)}: {quoted(*row.cells)} could be a header or data: give "
        f"{spell(header=True)} or {spell(header=False)}"
    )


def _title_or_data(grid: Grid, head: Sequence[Row], first: int) -> InputError:
    return InputError(
        f"{grid.at(head[0].line)}: {quoted(head[0].cells[0])} could be a title or data: give "
        f"{spell(skip=head[first].line - 1)} or {spell(header=False)}"
    )
