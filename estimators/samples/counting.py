"""Grouping a table's rows by site and label, out of core, into the table ``counted``."""

import csv
from collections.abc import Iterator
from contextlib import suppress

import duckdb

from estimators.samples.columns import Column
from estimators.samples.database import Database, csv_source, literal, trimmed
from estimators.samples.layout import Layout
from estimators.samples.numerals import number_reader
from estimators.samples.options import IN_ROWS, WEIGHTS, spell
from prover import InputError

# DuckDB keeps 2,048 rows of every column at once, so wider tables are left to Python.
_MOST_COLUMNS = 500
# DuckDB numbers rows in parallel only once they are stored, which so few threads don't repay.
_FEW_THREADS = 2
# So many draws fit in the first row group of most Parquet files.
_FIRST_DRAWS = 120_000
# So many rows show whether DuckDB splits a text as Python does.
_ROWS_COMPARED = 20
_COUNTED = "CREATE OR REPLACE TABLE counted (site, label, n, first, times) AS"
_NUMBER = "CREATE OR REPLACE VIEW draws AS SELECT label, row_number() OVER () - 1 AS rowid FROM"
_STORE = "DROP VIEW draws; CREATE TABLE draws AS SELECT label FROM"
_LONG_LINES = f"new_line = '\\n', max_line_size = {1 << 26}, buffer_size = {1 << 26}"


def count_labels(database: Database, layout: Layout) -> None:
    """Fills the table that ``Counted`` describes, with sites and labels as they were typed.

    A list of draws also leaves the relation ``draws``, numbered as far as the last new label.
    """
    grid, path = layout.table.grid, database.folder / "entries"
    for flaws, columns in (grid.unusable, layout.used), (grid.uncountable, layout.counts):
        if flawed := flaws.keys() & {column.index for column in columns}:
            raise InputError(flaws[min(flawed)])
    # A wide table's entries come by column and then by row, whichever way it runs.
    names = "label, site, n" if layout.kind == IN_ROWS else "site, label, n"
    side = layout.site if layout.kind == IN_ROWS else layout.label
    # DuckDB alone reads a tidy file. Anything odd in it leaves the file to Python.
    with suppress(duckdb.InvalidInputException, duckdb.DataError, duckdb.NotSupportedError):
        if relation := _direct_entries(database, layout, side):
            return _group(database, layout, f"{relation} AS entries({names})")
    with path.open("w", encoding="utf-8", newline="") as file:
        writer = csv.writer(file, quoting=csv.QUOTE_NONNUMERIC, lineterminator="\n")
        writer.writerows(_entries(layout, side))
    source = csv_source(path, 4, ",", True, _LONG_LINES)
    _group(database, layout, f"{source} AS entries(line, {names})")


def _group(database: Database, layout: Layout, relation: str) -> None:
    """Fills ``counted`` from SQL for entries with a ``site``, a ``label`` and a count ``n``."""
    if not (layout.counts or layout.site):
        _group_in_order(database, relation)
        return
    site, keys = ("site", "site, label") if layout.has_sites else ("''", "label")
    # Counting rows costs time, and with no other column a repeated label tells nothing.
    times = "count(*)" if layout.free or layout.kind else "1"
    n = "sum(n::DOUBLE), min(line::INT)" if layout.kind == WEIGHTS else "sum(n::INT8)::INT8, 0"
    # Numbers group faster than their text, so labels become text afterwards.
    grouped = f"SELECT {site}, label::VARCHAR, {n}, {times} FROM {relation} GROUP BY {keys}"
    database.all(f"{_COUNTED} {grouped}")


def _group_in_order(database: Database, relation: str) -> None:
    """Counts a list of draws, and finds the first draw of each label.

    Numbering rows is slow. If labels soon stop being new, it is enough to number the first rows.
    """
    counted = f"{_COUNTED} SELECT '', label::VARCHAR, n, first, 1"
    firsts = "(SELECT label, count(*) AS n, min(rowid) + 1 AS first FROM draws GROUP BY label)"
    early = f"{_NUMBER} {relation} LIMIT {_FIRST_DRAWS}; CREATE OR REPLACE TABLE early AS {firsts}"
    ((last_new,),) = database.all(f"{early}; SELECT max(first) FROM early")
    if (last_new or 0) < _FIRST_DRAWS // 2:
        ((all_are_early,),) = database.all(
            f"{counted} FROM (SELECT label, count(*) AS n FROM {relation} GROUP BY label) "
            "LEFT JOIN (SELECT label AS seen, first FROM early) "
            "ON label IS NOT DISTINCT FROM seen; SELECT count(first) = count(*) FROM counted"
        )
        if all_are_early:
            return
    is_serial = database.all("SELECT current_setting('threads')")[0][0] <= _FEW_THREADS
    database.all(f"{_NUMBER if is_serial else _STORE} {relation}; {counted} FROM {firsts}")


def _entries(layout: Layout, side: Column | None) -> Iterator[tuple[int, str, str, float]]:
    """Each entry's line, site or column, name in ``side``, and count or weight, all checked."""
    table, is_wide = layout.table, layout.is_wide
    cells = {cell for column in layout.counts for cell in column.cells}
    read = number_reader(cells, table.options.decimal, table.grid.separator, layout.kind == WEIGHTS)
    for number, (line, row) in enumerate(table.rows(), 1):
        site = row[layout.site.index] if layout.site else ""
        name = row[side.index] if side else str(number)
        if not layout.counts:
            yield line, site, name, 1
        for column in layout.counts:
            # Of a wide table's zeros, enough are kept that a site with no draws is still known.
            is_zero = is_wide and row[column.index].strip() in ("", "0", "0.0")
            if is_zero and number > 1 and column is not layout.counts[0]:
                continue
            try:
                value = 0 if is_zero else read(row[column.index])
            except InputError as error:
                advice = f"; if it holds no counts, give {spell(ignore_column=column.key)}"
                message = f"in {column}, {error.message}{advice}" if is_wide else error.message
                raise InputError(f"{table.grid.at(line)}: {message}") from None
            yield line, str(column.key) if is_wide else site, name, value


def _direct_entries(database: Database, layout: Layout, side: Column | None) -> str | None:
    """SQL for the entries that ``_entries`` gives, or None if DuckDB might split rows otherwise."""
    table, grid, width = layout.table, layout.table.grid, layout.table.width
    if not grid.relation or width > _MOST_COLUMNS or layout.kind == WEIGHTS:
        return None
    cells = [f"coalesce(c{i}::VARCHAR, '')" for i in range(width)]
    # A row of empty cells may pass as a draw with no label, unless those count.
    tests = ["c0 IS NOT NULL" if grid.separator and width == 1 else "true"]
    if grid.separator and table.options.keep_empty:
        is_filled = trimmed(f"concat({', '.join(cells)})") + " <> ''"
        tests.append(f"(c0 BETWEEN '!' AND '~' OR {is_filled} OR (c0 = '' AND {width == 1}))")
    if len(names := table.header[:width]) > 1:
        # Each column costs time, and the first and the last tell a repeat of the header.
        ends = [(cells[i], literal(names[i])) for i in (0, len(names) - 1)]
        same = " AND ".join(f"""trim({trimmed(cell)}, '"') = {name}""" for cell, name in ends)
        tests.append(f"if(contains({', '.join(ends[1])}), NOT ({same}), true)")
    for (index, negated), values in table.filters.items():
        tests.append(
            f"{trimmed(cells[index], '')} {'NOT IN' if negated else 'IN'} ({literal(*values)})"
        )
    rows = f"{grid.relation(table.start - 1, width)} WHERE {' AND '.join(tests)}"
    if grid.separator:  # DuckDB may count the lines to skip in another way.
        first = database.all(f"SELECT {', '.join(cells)} FROM {rows} LIMIT {_ROWS_COMPARED}")
        if not first or any(list(a) != b for a, (_, b) in zip(first, table.rows(), strict=False)):
            return None
    site = cells[layout.site.index] if layout.site else "''"
    name = f"c{side.index}" if side else "row_number() OVER ()"
    count = ", ".join(
        f"CASE WHEN typeof(c{i}) LIKE '%INT%' AND c{i} IS NOT NULL THEN c{i}::UBIGINT::BIGINT "
        f"WHEN try_cast(c{i} AS UINTEGER)::VARCHAR = {cells[i]} THEN {cells[i]}::BIGINT "
        rf"WHEN regexp_full_match({cells[i]}, ' *\d{{1,15}}(\.0)?') THEN {cells[i]}::BIGINT "
        f"WHEN {cells[i]} = '' AND {layout.is_wide} THEN 0 ELSE error('not a plain count') END"
        for i in (column.index for column in layout.counts)
    )
    if layout.is_wide:
        site = f"unnest([{literal(*(str(column.key) for column in layout.counts))}])"
        name, count = f"coalesce({name}::VARCHAR, '')", f"unnest([{count}])"
    return f"(SELECT {site}, {name}, {count or 1} FROM {rows})"
