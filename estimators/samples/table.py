"""The table in a grid: its header, its columns, and the rows of data that pass the filter."""

from collections import defaultdict
from collections.abc import Iterator

from estimators.samples.columns import Column, columns_of, listed
from estimators.samples.database import SPACES
from estimators.samples.formats import format_of
from estimators.samples.grid import Grid, Row, head_of
from estimators.samples.header import filled_width, find_header, names_in, top_of, usual_width
from estimators.samples.options import CONDITION, ColumnKey, Options, doubt, quoted, spell
from prover import InputError


class Table:
    """The data begin at the line ``start``, and have ``width`` cells a row.

    ``header`` is empty if there is none, and ``format`` is the known format, if any. ``columns``
    hold only the first rows, and ``rows`` gives them all.
    """

    def __init__(self, grid: Grid, options: Options) -> None:
        self.grid, self.options, head = grid, options, head_of(grid.rows())
        # The option to offer if what was split into cells may be a list after all.
        self.or_lines = {"separator": "none"} if grid.separator and not options.separator else {}

        may_be_names = top_of(head) if grid.names is None else {0: grid.names}
        self.format, line = format_of({} if options.separator == "none" else may_be_names, options)
        if grid.names is None and not self.format and options.header is not False:
            line = find_header(grid, head, options)
        if line:
            self.header, self.start = head[line], line + 1
        else:
            self.header, self.start = [], min(head) if grid.names is None else 1

        lines = [at for at in head if at >= self.start]
        if not (body := [head[at] for at in lines]):
            raise InputError("it is empty, but for a header")
        # The rows below the first gap in the data.
        self.set_off = [head[at] for i, at in enumerate(lines) if at > lines[0] + i]

        width = usual_width(grid, body)
        names = self.header or grid.names or (self.format.header.split() if self.format else [])
        if self.header and grid.separator:
            names = names_in(self.header, body, width, grid.separator)
            width = min(width, len(names))
        self.width = max(width, filled_width(names))
        self.columns = [c for c in columns_of(names, body, self.width) if c.name or any(c.cells)]

        self.where = self._conditions()
        # By a column's index, the values that a row must have one of, or with True none of.
        self.filters = defaultdict[tuple[int, bool], list[str]](list)
        if self.where:
            self._filter(names)

    def _conditions(self) -> list[str]:
        """The user's conditions on rows, and the known format's.

        The format's is meant for its own counts, and yields to one on the same column.
        """
        given, known = list(self.options.where), self.format
        if known and known.where and set(self.options.count_column) <= {known.counts}:
            if self._parse(known.where)[0] not in (self._parse(text)[0] for text in given):
                given.append(known.where)
        return given

    def _filter(self, names: list[str]) -> None:
        """Fills ``filters``, and keeps in ``columns`` only the rows that pass them."""
        for column, is_negated, value in map(self._parse, self.where):
            self.filters[column.index, is_negated].append(value)
            # To miss "true" with "True", or "2020.0" with "2020", would keep or lose rows unseen.
            alike = [c for c in column.cells if c.lower() in (value.lower(), f"{value}.0")]
            rows = (row for _, row in self.grid.rows() if column.index < len(row))
            if alike and all(row[column.index].strip() != value for row in rows):
                raise doubt(f"{column} has {quoted(alike[0])} but no {quoted(value)}", where=...)
        if not any(self.rows()):
            seen = f"{column} has {quoted(*dict.fromkeys(column.cells))}"
            raise doubt(f"no row passes the filter; {seen}", where=...)
        passed = columns_of(names, head_of(self.rows()).values(), self.width)
        self.columns = [passed[column.index] for column in self.columns]

    def rows(self) -> Iterator[Row]:
        """The data rows that pass the filter, each ``width`` cells long."""
        width, filters, header = self.width, self.filters.items(), self.header
        # A sheet omits a row's last empty cells, and mothur the labels that a cutoff lacks.
        may_be_short = not self.grid.separator or (self.format and self.format.views)
        for line, cells in self.grid.rows():
            # In a lone column, "" or a null is an empty value. An empty line never is.
            is_filled = "".join(cells).strip() or (cells == [""] and self.options.keep_empty)
            # Files that were joined end to end repeat their header, and its byte-order mark.
            may_repeat = is_filled and width > 1 and header and header[0] in cells[0]
            is_repeat = may_repeat and [cell.strip(SPACES + '"') for cell in cells] == header
            if line < self.start or not is_filled or is_repeat:
                continue
            if "".join(cells[width:]).strip() or (len(cells) < width and not may_be_short):
                problem = f"expected {width} cells, not {quoted(*cells)}: mend or quote the row"
                advice = f", or give {spell(**self.or_lines)} for a list" if self.or_lines else ""
                raise InputError(f"{self.grid.at(line)}: {problem}{advice}")
            cells = cells[:width] + [""] * (width - len(cells))
            if not filters or all((cells[i].strip(SPACES) in v) != no for (i, no), v in filters):
                yield line, cells

    def where_is(self, column: Column, text: str) -> list[str]:
        """The lines that have this text in the column, for a message. It reads the file again."""
        lines = [line for line, cells in self.rows() if cells[column.index].strip() == text.strip()]
        return list(map(self.grid.at, lines or [self.start]))

    def span(self, *keys: ColumnKey | None) -> list[Column]:
        """The columns for some names, positions from 1, or ranges "FIRST:LAST"."""
        columns = []
        for key, text in ((key, str(key).strip()) for key in keys if key is not None):
            named = [c for c in self.columns if c.name is not None and isinstance(key, str)]
            named = [column for column in named if str(column.name).casefold() == text.casefold()]
            found = [column for column in named if column.name == text] or named
            found = found or [column for column in self.columns if str(column.index + 1) == text]
            if not found and ":" in text:
                ends = [column.index for column in self.span(*text.split(":", 1))]
                found = [c for c in self.columns if min(ends) <= c.index <= max(ends)]
            elif len(found) != 1:
                cause = "several columns are named" if found else "there is no column"
                raise InputError(f"{cause} {quoted(text)}; the columns are {listed(self.columns)}")
            columns += found
        return columns

    def _parse(self, condition: str) -> tuple[Column, bool, str]:
        """The column of "COLUMN=VALUE" or "COLUMN!=VALUE", whether it has !=, and the value."""
        _, key, negation, value, _ = CONDITION.split(condition, maxsplit=1)
        return self.span(key)[0], bool(negation), value
