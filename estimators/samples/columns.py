"""Picking among a table's columns."""

from collections.abc import Sequence
from itertools import pairwise

from estimators.samples.names import Role
from estimators.samples.table import Column

# Columns with these roles hold neither labels nor counts, unless nothing else could.
ASIDE = (Role.INDEX, Role.DETAIL, Role.WEIGHT)


def ascends(column: Column, by_one: bool = False) -> bool:
    if not all(cell.isdecimal() and len(cell) < 19 for cell in column.cells):
        return False
    steps = [b - a for a, b in pairwise(map(int, column.cells))]
    if by_one:
        return len(steps) > 1 and set(steps) == {1} and int(column.cells[0]) <= 1
    return bool(steps) and min(steps) > 0


def having(columns: Sequence[Column], *roles: Role, numeric: bool = False) -> list[Column]:
    return [c for c in columns if c.role in roles and (c.numeric or not numeric)]


def lacking(columns: Sequence[Column], *roles: Role) -> list[Column]:
    return [column for column in columns if column.role not in roles]


def only(columns: Sequence[Column]) -> Column | None:
    return columns[0] if len(columns) == 1 else None
