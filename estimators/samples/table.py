"""A file's columns, as its first rows show them, and its data rows."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

from estimators.samples.dialect import Row
from estimators.samples.grid import HEAD_ROWS, Grid
from estimators.samples.header import find_header
from estimators.samples.names import Role, role_of
from estimators.samples.numerals import Numerals, decimal_mark, is_missing, is_number, is_whole
from estimators.samples.options import ColumnKey, Options, quoted, spell
from prover import InputError

_HEAD_CELLS = 200_000


@dataclass(frozen=True, eq=False)
class Column:
    index: int
    name: str | None
    cells: list[str]

    @cached_property
    def role(self) -> Role:
        return Role.UNKNOWN if self.name is None else role_of(self.name)

    @cached_property
    def numbers(self) -> list[str]:
        return [cell for cell in self.cells if is_number(cell)]

    @cached_property
    def numeric(self) -> bool:
        """Mostly so: a stray word among counts is an error to report, not a label."""
        present = sum(cell.isdecimal() or not is_missing(cell) for cell in self.cells)
        return bool(self.numbers) and 2 * len(self.numbers) >= present

    @property
    def whole(self) -> bool:
        return self.numeric and all(map(is_whole, self.numbers))

    @property
    def repeats(self) -> bool:
        return len(set(self.cells)) < len(self.cells)

    def __str__(self) -> str:
        return f"column {quoted(self.name) if self.name else self.index + 1}"


@dataclass(frozen=True)
class Table:
    grid: Grid
    options: Options
    columns: list[Column]
    header: Row | None
    # The first data rows, trimmed.
    head: list[Row]
    width: int
    has_title: bool = False

    def rows(self) -> Iterator[Row]:
        """The data rows, each ``width`` cells long."""
        width, first = self.width, self.head[0].line
        # Files that were joined end to end repeat their header.
        names = self.header.cells if self.header and len(self.header.cells) > 1 else [None]
        for row in self.grid.rows():
            cells = row.cells
            if row.line < first or not "".join(cells).strip():
                continue
            if cells[0].strip() == names[0] and _trimmed(cells) == names:
                continue
            if len(cells) != width:
                if any(map(str.strip, cells[width:])) or (len(cells) < width and self.grid.dialect):
                    raise self.error(
                        row.line,
                        f"expected {width} cells, not {len(cells)}, in {quoted(*cells)}: mend or "
                        f"quote the row{self.or_lines}",
                    )
                row = Row(row.line, (cells + [""] * width)[:width])
            yield row

    def column(self, key: ColumnKey | None) -> Column | None:
        if key is None:
            return None
        text = str(key).strip()
        named = [c for c in self.columns if isinstance(key, str) and c.name is not None]
        found = (
            [c for c in named if c.name == text]
            or [c for c in named if (c.name or "").casefold() == text.casefold()]
            or [c for c in self.columns if str(c.index + 1) == text]
        )
        if len(found) != 1:
            problem = "several columns are named" if found else "there is no column"
            raise InputError(f"{problem} {quoted(text)}; the columns are {self.column_list}")
        return found[0]

    def numerals(self, columns: Sequence[Column]) -> Numerals:
        dialect = self.grid.dialect
        mark = self.options.decimal or decimal_mark(c for col in columns for c in col.cells)
        return Numerals(mark or (None if dialect else "."), str(dialect).startswith("semicolon"))

    def error(self, line: int, message: str) -> InputError:
        return InputError(f"{self.grid.at(line)}: {message}")

    @property
    def trims(self) -> bool:
        """Parquet is written by programs, so its spaces are meant."""
        return self.grid.names is None if self.options.trim is None else self.options.trim

    @property
    def column_list(self) -> str:
        return quoted(*(column.name or str(column.index + 1) for column in self.columns))

    @property
    def or_lines(self) -> str:
        may_be_list = self.grid.dialect and self.options.separator is None
        return f"; if each line is one draw, give {spell(separator='none')}" if may_be_list else ""

    def __str__(self) -> str:
        if self.grid.names or self.grid.form.startswith("uniq"):
            return self.grid.form
        if self.header is None:
            return f"{self.grid.form} with no header ({quoted(self.head[0].cells[0])} is data)"
        title = ", below a title" if self.has_title else ""
        return f"{self.grid.form} with a header in {self.grid.at(self.header.line)}{title}"


def table_of(grid: Grid, options: Options) -> Table:
    head, widths, size = [], Counter[int](), 0
    for row in grid.rows():
        if cells := _trimmed(row.cells):
            head.append(Row(row.line, cells))
            widths[len(row.cells)] += 1
            size += len(cells)
        if len(head) >= HEAD_ROWS or (size > _HEAD_CELLS and len(head) > 30):
            break
    if not head:
        raise InputError("it is empty")
    longest = max(len(row.cells) for row in head)
    usual = max(widths, key=lambda width: (width > 1, widths[width], width))
    width = min(usual, longest) if grid.dialect else longest
    if grid.names:
        at, header, width = None, None, len(grid.names)
    else:
        at = find_header(grid, head, width, options)
        header = None if at is None else head[at]
    body = head if at is None else head[at + 1 :]
    if not body:
        raise InputError("it is empty, but for a header")
    names = grid.names
    if header:
        names = header.cells
        if grid.dialect:
            given = next(len(row.cells) for row in grid.rows() if row.line == header.line)
            if given == width - 1 and all(len(row.cells) == width for row in body):
                if not all(row.cells[-1].isdigit() and len(row.cells[-1]) == 3 for row in body):
                    names = ["", *names]  # R's write.table gives row names no heading.
                    given = width
            width = max(min(given, longest), len(names))
        names = names + [""] * (width - len(names))
    padded = [row.cells + [""] * (width - len(row.cells)) for row in body]
    columns = [
        Column(i, names[i] if names else None, [cells[i] for cells in padded]) for i in range(width)
    ]
    columns = [column for column in columns if column.name or any(column.cells)]
    return Table(grid, options, columns, header, body, width, has_title=bool(at))


def _trimmed(cells: list[str]) -> list[str]:
    cells = [cell.strip() for cell in cells]
    while cells and not cells[-1]:
        cells.pop()
    return cells
