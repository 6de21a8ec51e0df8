"""A grid: a file of any kind as rows of text cells, and the first of those rows."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field

from estimators.samples.database import Database
from prover import InputError

# This many rows decide the header and the layout.
HEAD_ROWS = 2000
# Of very long rows fewer do, though enough to get past a title.
_HEAD_CHARACTERS, _FEWEST_ROWS = 1 << 20, 32

# A line's number, from 1, and its cells.
Row = tuple[int, list[str]]
Head = dict[int, list[str]]


@dataclass(frozen=True)
class Grid:
    """``form`` names the kind of file for the user. Each call of ``rows`` starts from the top."""

    form: str
    rows: Callable[[], Iterable[Row]]
    # Names that the format stores apart from its rows. None if a header may be among them.
    names: list[str] | None = None
    # Given lines to skip and a width, SQL for the columns c0, c1, ..., if DuckDB can split them.
    relation: Callable[[int, int], str] | None = None
    # Only text has one.
    separator: str | None = None
    # Whether the file's name or format leads one to expect a header.
    named_as_table: bool = True
    # Why a column, by its index, can't be used at all, or can't be used as counts.
    unusable: dict[int, str] = field(default_factory=dict)
    uncountable: dict[int, str] = field(default_factory=dict)

    def at(self, line: int) -> str:
        """A line's number in words, for a message."""
        return f"{'line' if self.separator else 'row'} {line}"


def head_of(rows: Iterable[Row], spaces: str | None = None) -> Head:
    """The first rows that aren't empty, by line, with no ``spaces`` around their cells."""
    head, size = {}, 0
    for line, cells in rows:
        if (text := "".join(cells)).strip():
            head[line], size = [cell.strip(spaces) for cell in cells], size + len(text) + len(cells)
        if len(head) >= (HEAD_ROWS if size < _HEAD_CHARACTERS else _FEWEST_ROWS):
            break
    if not head:
        raise InputError("it is empty")
    return head


def of_query(db: Database, form: str, names: list[str], cells: list[str], source: str) -> Grid:
    """The grid whose columns are the SQL expressions ``cells`` of the relation ``source``."""
    relation = f"(SELECT {', '.join(f'{c} AS c{i}' for i, c in enumerate(cells))} FROM {source})"
    texts = f"SELECT coalesce(COLUMNS(*)::VARCHAR, '') FROM {relation}"
    return Grid(form, lambda: enumerate(map(list, db.each(texts)), 1), names, lambda *_: relation)


def cell_text(value: object) -> str:
    """A stored value as it would be typed: 3.0 is "3", and None is empty."""
    if isinstance(value, float) and value.is_integer():
        return f"{value:.0f}"
    return "" if value is None else str(value)
