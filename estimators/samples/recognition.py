"""Which layout a table has. In doubt, it asks."""

from estimators.samples.columns import ASIDE, ascends, having, lacking, only
from estimators.samples.layout import Fingerprint, Layout, Long, Wide
from estimators.samples.long_layout import long_layout
from estimators.samples.names import Role
from estimators.samples.numerals import is_missing, value_of
from estimators.samples.options import spell
from estimators.samples.table import Column, Table
from prover import InputError

_COUNTS = (Role.COUNT, Role.MAYBE_COUNT)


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
        if having(free, Role.LABELS_SEEN, numeric=True) and not site:
            if all(column.numeric or column.role is Role.DETAIL for column in free):
                if count or having(free, *_COUNTS) or len(lacking(free, *ASIDE)) == 2:
                    return _fingerprint(table, free, count)
            elif having(free, Role.COUNT, numeric=True) and not having(free, Role.LABEL, Role.SITE):
                return _fingerprint(table, free, count)
    if options.layout is None and not count and (wide := _as_wide(table, free, label, site)):
        return wide
    return long_layout(table, free, label, count, site)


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
        numeric = lacking(numeric, *ASIDE)
    labels = only(having(numeric, Role.LABELS_SEEN))
    others = [column for column in numeric if column is not labels]
    if not count and others:
        if table.grid.form.startswith("uniq"):
            count = others[-1]
        else:
            count = (labels and only(having(others, *_COUNTS))) or others[0]
    labels = labels or only([column for column in others if column is not count])
    if not (count and labels):
        raise InputError(
            "a fingerprint has two columns of numbers, a count and the number of labels seen "
            f"that often; the columns are {table.column_list}"
        )
    return Fingerprint(count, labels)


def _as_wide(
    table: Table, free: list[Column], label: Column | None, site: Column | None
) -> Wide | None:
    label = label or only(having(free, Role.LABEL))
    site = site or only(having(free, Role.SITE))
    values = lacking([c for c in free if c.numeric and c not in (label, site)], *ASIDE)
    if len(values) < 2 or (label and site and not (label.numeric or site.numeric)):
        return None
    if len(having(values, Role.COUNT)) == 1 or sum(column.whole for column in values) == 1:
        return None
    if values[0].name is None and len(values) == len(free) == 2:
        return None
    names = min(filter(None, (label, site)), key=lambda column: column.index, default=None)
    if names is None and len(values) == len(free) == 2 and len(table.head) > 1:
        return None
    is_clear = names and not names.repeats and not having(values, Role.COUNT)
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
        named = having(free, Role.SITE if sites_in_rows else Role.LABEL)
        names = next(iter(named or lacking(text, Role.DETAIL) or having(free, Role.INDEX)), None)
        if names is None and free[0].name and not free[0].repeats and "0" not in free[0].cells:
            option = spell(site_column=1) if sites_in_rows else spell(label_column=1)
            if len(free[0].cells) > 2 and ascends(free[0]):
                raise InputError(f"{free[0]} looks like the rows' names: give {option}")
    counts = [
        column
        for column in lacking(free, Role.INDEX, Role.DETAIL)
        if column is not names and (column.numbers or all(map(is_missing, column.cells)))
    ]
    if not counts:
        raise InputError(f"no column holds counts; the columns are {table.column_list}")
    return Wide(names, counts, sites_in_rows)
