"""Mends the counted names: spaces around them, empty ones, and one name typed in two ways."""

import re

from estimators.samples import checks, totals
from estimators.samples.counted import Counted, Side
from estimators.samples.database import literal, trimmed
from estimators.samples.options import WEIGHTS, doubt, quoted

# The full-width forms of the printable ASCII characters, and those characters.
_FULL_WIDTH_TO_ASCII = ["".join(chr(first + i) for i in range(94)) for first in (0xFF01, 0x21)]


def tidy(counted: Counted) -> None:
    """Makes every change and check that needs the whole file, with a note on each change."""
    layout, table, options = counted.layout, counted.layout.table, counted.layout.options
    # What uniq -c counted were the lines of a list, so a list's rules apply. wc ends in a total.
    is_uniq = table.grid.separator == "uniq" and table.columns[-1].cells[-1] != "total"
    is_list = is_uniq or not layout.counts

    # Among counts of letters, a space is one.
    if is_uniq:
        _trim(counted, keeps_space=not counted.labels("length(label) > 1"))
    else:
        _trim(counted, keeps_space=not (is_list or layout.is_wide))
    if is_list and not options.keep_empty:
        if is_uniq:
            _refuse_empty_lines(counted)
        _drop_empty(counted)

    if options.totals is not False:
        if not is_list:
            totals.drop_totals(counted)
        totals.refuse_remarks(counted)
    checks.refuse_flaws(counted)
    checks.refuse_second_readings(counted)

    _fold(counted, "site", ask=layout.has_sites and not options.pool)
    # Words may differ only in case. A species that does is a typo, and a false singleton.
    is_species = re.search(r"species|tax(on|a)\b|scientific", str(layout.label), re.I)
    _fold(counted, "label", ask=bool(is_species) and layout.kind != WEIGHTS)


def _trim(counted: Counted, keeps_space: bool) -> None:
    """Drops the spaces around names and composes their accents, or asks if that joins counts."""
    layout, grid, choice = counted.layout, counted.layout.table.grid, counted.layout.options.trim
    if layout.has_sites:
        _rename(counted, "site", trimmed("site"))
    # Parquet and JSON are written by programs, so their spaces are meant.
    is_typed = grid.names is None or bool(grid.separator)
    label = "label"
    if is_typed if choice is None else choice:
        label = f"if(label = ' ' AND {keeps_space}, label, {trimmed('label')})"
    if joined := _rename(counted, "label", f"coalesce({label}, '')"):
        note = f"labels that differ only in spaces or Unicode form, such as {quoted(joined)}"
        if layout.counts and choice is None:
            raise doubt(f"it has {note}", trim=(True, False))
        counted.notes.append(f"joined {note}")


def _fold(counted: Counted, side: Side, ask: bool) -> None:
    """Joins names that differ only in case, if told to. If told nothing, it may ``ask`` of them."""
    choice = counted.layout.options.fold
    if not (ask if choice is None else choice):
        return
    key = f"lower(rtrim(translate({side}, {literal(*_FULL_WIDTH_TO_ASCII)}), '.'))"
    usual = f"first({side}) OVER (PARTITION BY {key} ORDER BY n DESC, {side})"
    _rename(counted, side, usual, f"(SELECT {side}, sum(n) AS n FROM counted GROUP BY 1)")
    if renamed := counted.sql(f"FROM {side}s ORDER BY old LIMIT 1"):
        if choice is None:
            raise doubt(f"the {side}s {quoted(*renamed[0])} may be one name", fold=(True, False))
        counted.notes.append(f"joined {side}s such as {quoted(*renamed[0])}")


def _rename(counted: Counted, side: Side, new: str, source: str = "counted") -> str | None:
    """Gives each site or label the name that the SQL ``new`` gives it in ``source``.

    Returns a name that now joins two rows, if any does. The table ``sites`` or ``labels`` is left
    with the ``old`` and the ``new`` name of each that changed.
    """
    names = f"(SELECT {side} AS old, {new} AS new FROM {source}) WHERE new IS DISTINCT FROM old"
    ((changed,),) = counted.sql(
        f"CREATE OR REPLACE TABLE {side}s AS SELECT DISTINCT * FROM {names}"
    )
    if not changed:
        return None
    ((joined,),) = counted.sql(f"""
        UPDATE counted SET {side} = new FROM {side}s WHERE {side} IS NOT DISTINCT FROM old;
        CREATE OR REPLACE TABLE counted AS SELECT site, label, sum(n) AS n, sum(times) AS times,
            min(first) AS first, count(*) > 1 AS joined FROM counted GROUP BY site, label;
        SELECT min({side}) FROM counted WHERE joined AND {side} <> ''; """)
    return joined and str(joined)


def _refuse_empty_lines(counted: Counted) -> None:
    """Asks about the count that uniq -c gives for empty lines.

    A single one is no draw: splitting a text into words leaves it before the first word.
    """
    if empty := counted.sql("SELECT n FROM counted WHERE label = '' AND n > 1"):
        table = counted.layout.table
        label = table.columns[-1]
        cause = f"{empty[0][0]:,} lines had an empty label, which may be no draws, or one label"
        at = table.where_is(label, "")[0]
        raise doubt(f"{at}: {cause}", where=f"{label.key}!=", keep_empty=True)


def _drop_empty(counted: Counted) -> None:
    """Deletes the draws with no label. In the order of the draws, those after them move up."""
    if empty := counted.sql("DELETE FROM counted WHERE label = '' RETURNING n"):
        counted.notes.append(f"left out {sum(n for (n,) in empty):,} with no label")
        if counted.layout.used == [counted.layout.label]:
            counted.sql("""
                CREATE OR REPLACE TABLE counted AS SELECT * REPLACE (first - coalesce(gaps, 0)
                AS first) FROM counted ASOF LEFT JOIN (SELECT rowid + 1 AS gap, rank() OVER
                (ORDER BY rowid) AS gaps FROM draws WHERE coalesce(label::VARCHAR, '') IN
                (SELECT '' UNION SELECT old FROM labels WHERE new = '')) ON first > gap""")
