"""Which columns of a long table hold the labels, the counts and the sites."""

from collections.abc import Sequence

from estimators.samples.columns import ASIDE, ascends, having, lacking, only
from estimators.samples.layout import Long
from estimators.samples.names import Role
from estimators.samples.options import quoted, spell
from estimators.samples.table import Column, Table
from prover import InputError


def long_layout(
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
        named = having(free, Role.COUNT) or having(free, Role.MAYBE_COUNT, numeric=True)
        if len(named) > 1 and not (len(free) == 2 and all(c.numeric for c in free)):
            raise InputError(
                f"choose the counts among {_names(named)} with {spell(count_column=...)}"
            )
        count = only(named)
    label = label or only(having(rest(), Role.LABEL))
    text = lacking([c for c in rest() if not c.numeric and any(c.cells)], Role.SITE, Role.DETAIL)
    label = label or only(text) or only(lacking(text, Role.INDEX))
    if label and layout != "counts":
        site = site or only(having(rest(), Role.SITE))
    if layout == "long" and not (label or site) and len(rest()) >= 2:
        site, label = lacking(rest(), Role.INDEX)[:2] if len(rest()) > 2 else rest()
    if layout == "long" and not site:
        site = only(lacking([c for c in rest() if not c.numeric], *ASIDE))
        site = site or only(lacking(rest(), *ASIDE))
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
    return Long(label, count, site, having(rest(), Role.UNKNOWN) if may_group else ())


def _unnamed_label(table: Table, rest: list[Column], count: Column | None) -> Column:
    layout = table.options.layout
    if count or layout == "draws":
        label = only(rest) or only(lacking(rest, *ASIDE))
        if label and (layout or label.whole or not label.numeric):
            return label
    elif label := only(having(rest, Role.SITE)):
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
        c for c in numeric if c.role not in ASIDE or (c.name == "" and c.index > label.index)
    ]
    count = only(unknown) or only([column for column in unknown if column.whole])
    if not unknown and not label.repeats:
        count = only(having(numeric, Role.WEIGHT))  # Reading it gives the error on proportions.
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
    is_index = count and count.index < label.index and ascends(count, by_one=True)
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
        if ascends(climbs) and climbs.cells[0] == "1" and all(map(str.isdecimal, falls.cells)):
            if len(falls.cells[0]) < 19 and int(falls.cells[0]) >= 2 * int(falls.cells[-1][:19]):
                raise _counts_or_fingerprint()


def _counts_or_fingerprint(more: str = "") -> InputError:
    return InputError(
        f"two columns of numbers could be labels and their counts, {spell(layout='counts')}, or "
        f"counts and the numbers of labels seen that often, {spell(layout='fingerprint')}{more}"
    )


def _names(columns: Sequence[Column]) -> str:
    return quoted(*(column.name or "" for column in columns))
