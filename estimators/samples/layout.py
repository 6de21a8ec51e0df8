"""Which columns hold the labels, the counts and the sites. In doubt, it asks."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

from estimators.samples.names import Role
from estimators.samples.numerals import is_missing, value_of
from estimators.samples.options import quoted, spell
from estimators.samples.table import Column, Table
from prover import InputError

_COUNTS = (Role.COUNT, Role.MAYBE_COUNT)
_ASIDE = (Role.INDEX, Role.DETAIL, Role.WEIGHT)


@dataclass(frozen=True)
class Long:
    """A row for each draw, or for each count. Counts with no label are labelled 1, 2, 3, ..."""

    label: Column | None
    count: Column | None = None
    site: Column | None = None
    # Unused columns that may be sites, should a label turn out to have several rows.
    groups: Sequence[Column] = ()

    @property
    def used(self) -> list[Column]:
        return [column for column in (self.site, self.label, self.count) if column]

    def __str__(self) -> str:
        sites = f"sites in {self.site}, " if self.site else ""
        if self.count is None:
            return f"{sites}one draw a row in {self.label}"
        labels = f"labels in {self.label}" if self.label else "labels numbered from 1"
        return f"{sites}{labels} and counts in {self.count}"


@dataclass(frozen=True)
class Wide:
    names: Column | None
    counts: list[Column]
    sites_in_rows: bool

    @property
    def used(self) -> list[Column]:
        return [self.names, *self.counts] if self.names else self.counts

    def __str__(self) -> str:
        row, column = ("site", "label") if self.sites_in_rows else ("label", "site")
        names = f"named in {self.names}" if self.names else "numbered from 1"
        return f"a {row} in each row, {names}, and a {column} in each of {len(self.counts)} columns"


@dataclass(frozen=True)
class Fingerprint:
    count: Column
    labels: Column

    @property
    def used(self) -> list[Column]:
        return [self.count, self.labels]

    def __str__(self) -> str:
        return f"a fingerprint, with counts in {self.count} and numbers of labels in {self.labels}"


Layout = Long | Wide | Fingerprint


def layout_of(table: Table) -> Layout:
    options = table.options
    keys = (options.label_column, options.count_column, options.site_column)
    label, count, site = map(table.column, keys)
    chosen = [column for column in (label, count, site) if column]
    if len(set(chosen)) < len(chosen):
        raise InputError("one column can't hold two of the labels, the counts and the sites")
    taken = {*chosen, *map(table.column, options.ignore_column)}
    free = [column for column in table.columns if column not in taken]
    if not free and not chosen:
        raise InputError("every column is ignored")
    if options.layout == "fingerprint":
        return _fingerprint(table, free, count)
    if options.layout in ("sites-in-rows", "sites-in-columns"):
        in_rows = options.layout == "sites-in-rows"
        return _wide(table, free, site if in_rows else label, in_rows)
    if table.grid.form.startswith("uniq") and len(free) == 2 and options.layout != "draws":
        return Long(free[1], free[0])
    if len(free) == 1 and not chosen:
        return _one_column(table, free[0])
    if options.layout is None and not label:
        if _with(free, Role.LABELS_SEEN, numeric=True) and not site:
            if all(column.numeric or column.role is Role.DETAIL for column in free):
                if count or _with(free, *_COUNTS) or len(_without(free, *_ASIDE)) == 2:
                    return _fingerprint(table, free, count)
            elif _with(free, Role.COUNT, numeric=True) and not _with(free, Role.LABEL, Role.SITE):
                return _fingerprint(table, free, count)
    if options.layout is None and not count and (wide := _as_wide(table, free, label, site)):
        return wide
    return _long(table, free, label, count, site)


def _one_column(table: Table, column: Column) -> Long:
    layout = table.options.layout
    if layout == "long":
        raise InputError("a long table has a column of sites and a column of labels")
    if layout == "counts" or (layout is None and column.numeric and column.role in _COUNTS):
        return Long(None, column)
    if layout is None and len(column.cells) == 1 and len(column.cells[0].split()) > 1:
        raise table.error(
            table.head[0].line,
            f"this is the only line: put each draw on its own, or give {spell(layout='draws')}",
        )
    if layout is None and column.numeric and not column.whole:
        total = sum(value_of(cell, ".") or value_of(cell, ",") or 0 for cell in column.cells)
        if column.role is Role.WEIGHT or 0.98 < total < 1.02 or 98 < total < 102:
            raise table.error(
                table.head[0].line,
                "these look like proportions, which have lost the sample size: give the raw "
                f"counts, or {spell(layout='draws')} if each number is a draw",
            )
    return Long(column)


def _fingerprint(table: Table, free: list[Column], count: Column | None) -> Fingerprint:
    numeric = [column for column in free if column.numeric]
    if len(numeric) + bool(count) > 2:
        numeric = _without(numeric, *_ASIDE)
    labels = _only(_with(numeric, Role.LABELS_SEEN))
    others = [column for column in numeric if column is not labels]
    if not count and others:
        if table.grid.form.startswith("uniq"):
            count = others[-1]
        else:
            count = (labels and _only(_with(others, *_COUNTS))) or others[0]
    labels = labels or _only([column for column in others if column is not count])
    if not (count and labels):
        raise InputError(
            "a fingerprint has two columns of numbers, a count and the number of labels seen "
            f"that often; the columns are {table.column_list}"
        )
    return Fingerprint(count, labels)


def _as_wide(
    table: Table, free: list[Column], label: Column | None, site: Column | None
) -> Wide | None:
    label = label or _only(_with(free, Role.LABEL))
    site = site or _only(_with(free, Role.SITE))
    values = _without([c for c in free if c.numeric and c not in (label, site)], *_ASIDE)
    if len(values) < 2 or (label and site and not (label.numeric or site.numeric)):
        return None
    if len(_with(values, Role.COUNT)) == 1 or sum(column.whole for column in values) == 1:
        return None
    if values[0].name is None and len(values) == len(free) == 2:
        return None
    names = min(filter(None, (label, site)), key=lambda column: column.index, default=None)
    if names is None and len(values) == len(free) == 2 and len(table.head) > 1:
        return None
    is_clear = names and not names.repeats and not _with(values, Role.COUNT)
    if names and is_clear and all(c.name != "n" for c in values):
        return _wide(table, [c for c in free if c is not names], names, names is site)
    raise InputError(
        f"the columns {table.column_list} could be read several ways: give "
        f"{spell(layout='sites-in-rows')} if each row is a site, "
        f"{spell(layout='sites-in-columns')} if each column is, {spell(count_column=...)} if one "
        f"column holds the counts, or {spell(layout='draws')} if each row is a draw"
    )


def _wide(table: Table, free: list[Column], names: Column | None, sites_in_rows: bool) -> Wide:
    if names is None and free:
        text = [column for column in free if not column.numeric and any(column.cells)]
        named = _with(free, Role.SITE if sites_in_rows else Role.LABEL)
        names = next(iter(named or _without(text, Role.DETAIL) or _with(free, Role.INDEX)), None)
        if names is None and free[0].name and not free[0].repeats and "0" not in free[0].cells:
            option = spell(site_column=1) if sites_in_rows else spell(label_column=1)
            if len(free[0].cells) > 2 and _ascends(free[0]):
                raise InputError(f"{free[0]} looks like the rows' names: give {option}")
    counts = [
        column
        for column in _without(free, Role.INDEX, Role.DETAIL)
        if column is not names and (column.numbers or all(map(is_missing, column.cells)))
    ]
    if not counts:
        raise InputError(f"no column holds counts; the columns are {table.column_list}")
    return Wide(names, counts, sites_in_rows)


def _long(
    table: Table,
    free: list[Column],
    label: Column | None,
    count: Column | None,
    site: Column | None,
) -> Long:
    layout = table.options.layout
    if count and layout == "draws":
        raise InputError(f"draws have no counts, so {spell(count_column=...)} doesn't apply")
    label_was_given = label is not None

    def rest() -> list[Column]:
        return [column for column in free if column not in (label, count, site)]

    if layout != "draws" and not count:
        named = _with(free, Role.COUNT) or _with(free, Role.MAYBE_COUNT, numeric=True)
        if len(named) > 1 and not (len(free) == 2 and all(c.numeric for c in free)):
            raise InputError(
                f"choose the counts among {_names(named)} with {spell(count_column=...)}"
            )
        count = _only(named)
    label = label or _only(_with(rest(), Role.LABEL))
    text = _without([c for c in rest() if not c.numeric and any(c.cells)], Role.SITE, Role.DETAIL)
    label = label or _only(text) or _only(_without(text, Role.INDEX))
    if label and layout != "counts":
        site = site or _only(_with(rest(), Role.SITE))
    if layout == "long" and not (label or site) and len(rest()) >= 2:
        site, label = _without(rest(), Role.INDEX)[:2] if len(rest()) > 2 else rest()
    if layout == "long" and not site:
        site = _only(_without([c for c in rest() if not c.numeric], *_ASIDE))
        site = site or _only(_without(rest(), *_ASIDE))
        if not site:
            raise InputError(
                f"choose the sites among {table.column_list} with {spell(site_column=...)}"
            )
    if not label:
        label = _unnamed_label(table, rest(), count)
    if layout != "draws" and not count:
        count = _unnamed_count(table, rest(), label, site, label_was_given)
    if count and layout is None and not label_was_given:
        _check_not_fingerprint(label, count)
    may_group = count and not site and not (layout or table.options.pool)
    return Long(label, count, site, _with(rest(), Role.UNKNOWN) if may_group else ())


def _unnamed_label(table: Table, rest: list[Column], count: Column | None) -> Column:
    layout = table.options.layout
    if count or layout == "draws":
        label = _only(rest) or _only(_without(rest, *_ASIDE))
        if label and (layout or label.whole or not label.numeric):
            return label
    elif label := _only(_with(rest, Role.SITE)):
        return label
    elif len(rest) == 2 and all(column.numeric for column in rest):
        if layout == "counts" or not rest[1].whole:
            return rest[0]
        if rest[0].role is Role.INDEX:
            raise InputError(
                f"{rest[1]} could hold draws or counts: give {spell(layout='draws')} or "
                + spell(layout="counts")
            )
        raise _counts_or_fingerprint(table.or_lines)
    raise InputError(
        f"choose the labels among the columns {table.column_list} with "
        f"{spell(label_column=...)}{table.or_lines}"
    )


def _unnamed_count(
    table: Table, rest: list[Column], label: Column, site: Column | None, label_was_given: bool
) -> Column | None:
    layout = table.options.layout
    numeric = [column for column in rest if column.numeric]
    # A heading left blank marks an index only if it comes first.
    unknown = [
        c for c in numeric if c.role not in _ASIDE or (c.name == "" and c.index > label.index)
    ]
    count = _only(unknown) or _only([column for column in unknown if column.whole])
    if not unknown and not label.repeats:
        count = _only(_with(numeric, Role.WEIGHT))  # Reading it gives the error on proportions.
    if layout == "counts" and not count:
        raise InputError(
            f"choose the counts among {table.column_list} with {spell(count_column=...)}"
        )
    if not (count or unknown):
        return None
    if count and layout in ("counts", "long"):
        return count
    keys = list(zip(label.cells, site.cells if site else label.cells, strict=True))
    repeats = len(set(keys)) < len(keys)
    is_index = count and count.index < label.index and _ascends(count, by_one=True)
    if repeats and (is_index or (label_was_given and len(rest) > 1)):
        return None
    if count and not repeats and not is_index:
        return count
    doubtful = count or unknown[0]
    raise InputError(
        f"{doubtful} may or may not hold counts: give "
        f"{spell(count_column=doubtful.name or doubtful.index + 1)}, or {spell(layout='draws')} "
        f"if each row is one draw of {label}{table.or_lines}"
    )


def _check_not_fingerprint(label: Column, count: Column) -> None:
    """In a fingerprint, one column climbs from 1 while the other falls away."""
    pairs = [(count, label)] if count.index < label.index else []
    if label.role is not Role.LABEL:
        pairs.append((label, count))
    for climbs, falls in pairs:
        if _ascends(climbs) and climbs.cells[0] == "1" and all(map(str.isdecimal, falls.cells)):
            if len(falls.cells[0]) < 19 and int(falls.cells[0]) >= 2 * int(falls.cells[-1][:19]):
                raise _counts_or_fingerprint()


def _counts_or_fingerprint(more: str = "") -> InputError:
    return InputError(
        f"two columns of numbers could be labels and their counts, {spell(layout='counts')}, or "
        f"counts and the numbers of labels seen that often, {spell(layout='fingerprint')}{more}"
    )


def _ascends(column: Column, by_one: bool = False) -> bool:
    if not all(cell.isdecimal() and len(cell) < 19 for cell in column.cells):
        return False
    steps = [b - a for a, b in pairwise(map(int, column.cells))]
    if by_one:
        return len(steps) > 1 and set(steps) == {1} and int(column.cells[0]) <= 1
    return bool(steps) and min(steps) > 0


def _with(columns: Sequence[Column], *roles: Role, numeric: bool = False) -> list[Column]:
    return [c for c in columns if c.role in roles and (c.numeric or not numeric)]


def _without(columns: Sequence[Column], *roles: Role) -> list[Column]:
    return [column for column in columns if column.role not in roles]


def _only(columns: Sequence[Column]) -> Column | None:
    return columns[0] if len(columns) == 1 else None


def _names(columns: Sequence[Column]) -> str:
    return quoted(*(column.name or "" for column in columns))
