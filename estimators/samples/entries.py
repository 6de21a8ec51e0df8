"""The careful way through a table: row by row, with the line of each mistake."""

from collections import Counter
from collections.abc import Iterator

from estimators.samples.layout import Fingerprint, Long, Wide
from estimators.samples.table import Column, Table
from estimators.samples.totals import is_total_name
from prover import InputError

# The line, site, label and count. Sites and labels are as typed.
Entry = tuple[int, str, str, int]


def entries(table: Table, layout: Long | Wide) -> Iterator[Entry]:
    return _long(table, layout) if isinstance(layout, Long) else _wide(table, layout)


def _long(table: Table, layout: Long) -> Iterator[Entry]:
    label, count, site = layout.label, layout.count, layout.site
    read = table.numerals([count] if count else []).count
    for number, (line, cells) in enumerate(table.rows(), 1):
        try:
            times = read(cells[count.index]) if count else 1
        except InputError as error:
            raise table.error(line, error.message + _if_units(table, line)) from None
        name = cells[label.index] if label else str(number)
        yield line, cells[site.index] if site else "", name, times


def _wide(table: Table, layout: Wide) -> Iterator[Entry]:
    read = table.numerals(layout.counts).count
    columns = [(column.index, _name(column), column) for column in layout.counts]
    for number, (line, cells) in enumerate(table.rows(), 1):
        row = cells[layout.names.index] if layout.names else str(number)
        for position, (i, name, column) in enumerate(columns):
            cell = cells[i]
            try:
                times = read(cell) if cell != "0" and cell.strip() else 0
            except InputError as error:
                message = f"in {column}, {error.message}{_if_units(table, line)}"
                raise table.error(line, message) from None
            # A few zeros are kept, so that a site with no draws is still known.
            if times or (position == 0 if layout.sites_in_rows else number == 1):
                yield (line, row, name, times) if layout.sites_in_rows else (line, name, row, times)


def fingerprint_of(table: Table, layout: Fingerprint) -> tuple[Counter[int], list[str]]:
    """The fingerprint, and the names of the totals that were left out."""
    read = table.numerals(layout.used).count
    fingerprint, totals = Counter[int](), []
    for line, cells in table.rows():
        count, labels = cells[layout.count.index].strip(), cells[layout.labels.index]
        name = next(filter(None, map(str.strip, cells)))
        if is_total_name(name) and table.options.totals is not False:
            totals.append(name)
            continue
        try:
            times = read(count)
            if times in fingerprint:
                raise InputError(f"the count {times} has a row already, and a fingerprint has one")
            fingerprint[times] = read(labels)
        except InputError as error:
            raise table.error(line, error.message + _if_units(table, line)) from None
    del fingerprint[0]
    return +fingerprint, totals


def _name(column: Column) -> str:
    return column.name or str(column.index + 1)


def _if_units(table: Table, line: int) -> str:
    first = table.head[0]
    has_units = any(cell.startswith(("(", "[")) or cell == "-" for cell in first.cells)
    if table.header and line == first.line and has_units:
        return "; if this row holds units or more of the header, delete it"
    return ""
