"""A table of labels and their weights, such as a reference distribution."""

import math
import os
import unicodedata
from collections.abc import Mapping
from typing import Any

from estimators.samples import totals
from estimators.samples.names import Role
from estimators.samples.options import Options, quoted, spell
from estimators.samples.reading import describe, opened
from estimators.samples.table import Column, Table
from prover import InputError

# Rounded percentages seldom add up to exactly 100.
_ROUNDING = 0.02


class Weights(dict[str, float]):
    """Label -> weight, in the file's order. ``reading`` says how the file was read."""

    reading: str = ""


def read_weights(path: str | os.PathLike[str], **options: Any) -> Weights:
    """Probabilities, weights or expected counts. Zeros are kept, and nothing is normalised.

    The options are those of ``Sample.read``, with ``count_column`` for the weights.
    """
    chosen = Options.of(options)
    if chosen.layout not in (None, "counts") or chosen.site or chosen.site_column or chosen.pool:
        raise InputError("a table of weights has one layout and no sites")
    with opened(path, chosen) as (_, table):
        label, weight = _columns(table)
        if chosen.fold:
            raise InputError(f"{spell(fold=True)} doesn't apply to weights")
        weights, lines, percents = _rows(table, label, weight)
        dropped = _totals(weights, chosen.totals)
        for name in dropped:
            del weights[name]
        if "" in weights:
            raise table.error(lines[""], "the label is empty")
        plain = [name for name in weights if name not in percents and weights[name] > 1]
        if plain and percents - set(dropped):
            raise table.error(lines[plain[0]], "other weights have a % sign, and this one has none")
        if not any(weights.values()):
            raise InputError("every weight is 0")
        notes = [f"left out the totals {quoted(*dropped)}"] if dropped else []
        contents = f"labels in {label} and weights in {weight}"
        weights.reading = describe(table, contents, [label, weight], notes)
        return weights


def _columns(table: Table) -> tuple[Column, Column]:
    options = table.options
    label, weight = table.column(options.label_column), table.column(options.count_column)
    taken = {label, weight, *map(table.column, options.ignore_column)}
    free = [column for column in table.columns if column not in taken]
    if len(table.columns) < 2 or (label and label is weight):
        raise InputError("expected a column of labels and a column of weights")
    if any(column.role is Role.LABELS_SEEN for column in free if column.numeric):
        if not label and all(column.numeric for column in free):
            raise InputError("this is a fingerprint, which has no labels")
    numeric = [column for column in free if column.numeric]
    weight = weight or _first_single(
        [c for c in free if c.role is Role.WEIGHT],
        [c for c in free if c.role is Role.COUNT],
        [c for c in numeric if c.role not in (Role.LABEL, Role.INDEX, Role.DETAIL)],
        free[1:] if len(free) == len(numeric) == 2 else [],
    )
    free = [column for column in free if column is not weight]
    label = label or _first_single(
        [c for c in free if c.role is Role.LABEL],
        [c for c in free if not c.numeric and c.role is not Role.DETAIL],
        [c for c in free if c.role is not Role.INDEX],
        free,
    )
    if not (label and weight):
        raise InputError(
            f"choose the labels and the weights among the columns {table.column_list} with "
            f"{spell(label_column=...)} and {spell(count_column=...)}"
        )
    return label, weight


def _first_single(*groups: list[Column]) -> Column | None:
    return next((group[0] for group in groups if len(group) == 1), None)


def _rows(table: Table, label: Column, weight: Column) -> tuple[Weights, dict[str, int], set[str]]:
    """The weights, the line of each, and which of them are percentages."""
    read = table.numerals([weight]).weight
    weights, lines, percents = Weights(), dict[str, int](), set()
    for line, cells in table.rows():
        name, cell = cells[label.index], cells[weight.index]
        if table.trims:
            name = unicodedata.normalize("NFC", name.strip() or name)
        if name == "" and name in lines:
            raise table.error(lines[name], "the label is empty")
        if name in lines:
            raise table.error(
                line, f"{quoted(name)} has a weight in {table.grid.at(lines[name])} too"
            )
        try:
            weights[name], lines[name] = read(cell), line
        except InputError as error:
            raise table.error(line, error.message) from None
        if "%" in cell:
            percents.add(name)
    return weights, lines, percents


def _totals(weights: Mapping[str, float], choice: bool | None) -> list[str]:
    names = set(filter(totals.is_total_name, weights))
    rest = [weight for name, weight in weights.items() if name not in names]
    if not rest:
        return []
    whole, largest = math.fsum(rest), max(rest)
    return [
        name
        for name in sorted(names)
        if weights[name] >= largest
        and totals.is_total(name, weights[name], whole, largest, choice, _ROUNDING)
    ]
