"""What only the whole file shows: spaces, totals, empty names, and one name typed two ways."""

import re
from collections.abc import Iterator

from estimators.samples import columns
from estimators.samples.columns import Column, Role, lacking
from estimators.samples.database import Database, literal, trimmed
from estimators.samples.formats import SUMMARY_ROWS
from estimators.samples.layout import Layout
from estimators.samples.numerals import is_word
from estimators.samples.options import FINGERPRINT, WEIGHTS, doubt, quoted
from prover import InputError

_FULL_WIDTH_TO_ASCII = ["".join(chr(first + i) for i in range(94)) for first in (0xFF01, 0x21)]
_NO_DRAWS = FINGERPRINT, WEIGHTS
# The empty name is a total that nobody labelled.
_TOTAL = (
    r"|NULL|\\N|A(ll|LL)|(?i:(grand |sub-?)?total[set]?|total[ _].*|.*[ _.](total|sum)|(row)?sums?"
    r"|overall|summe|gesamt\w*|(eind)?totaal|somme|suma|razem|итого|合計):?"
)
_FOOTER = r"\(?\d+ rows?\b.*|(Grand |GRAND )?(Total|TOTAL)\b.*"
# Rows that describe a table. In lower case, these are words like any other.
_REMARK = (
    r"# .*|(Year|Elevation|Altitude|Depth|Area|Effort|pH|Temperature|Max|Min|Richness"
    r"|Species [Rr]ichness|(No\.?|Number) of \w+)(:| \(.*\))?"
)
# A total is among so many of the largest sums. Rows such as richness follow it only in the last.
_LARGEST, _LAST = 1000, 4
# With no telling name, a sum of fewer draws may be chance. So may one of fewer cells, unless late.
_FEWEST_DRAWS, _FEWEST_CELLS = 10, 7
# Rounded percentages seldom add up to exactly 100.
_ROUNDING = 0.02
# Whether a label is the sum of the rest in each site, or a site for each label.
_IN_EACH = """SELECT bool_and(it = rest) FILTER (rest > 0), sum(cells) FROM (SELECT
    sum(n) FILTER ({kind} = {it}) AS it, sum(n) FILTER ({kind} NOT IN ({left})) AS rest,
    count_if(n > 0) AS cells FROM counted GROUP BY {by})"""
# Most counts are in the lowest sixth of their range. Dice and hashes spread evenly.
_LIKE_COUNTS = """SELECT min(x) >= 0 AND max(x) >= 3 AND sum(n) >= 5
    AND 2 * sum(n) FILTER (x > 0 AND 6 * (x - 1) <= top - 1) > sum(n) FILTER (x > 0)
    FROM (SELECT try_cast(label AS DOUBLE) AS x, n, max(x) OVER () AS top FROM counted)"""
# Some label was seen once, and half of the counts are in the lowest third of their range.
_FALL_FROM_ONE = """SELECT min(n) = 1 AND 3 * (quantile_disc(n, 0.5) - 1) <= max(n) - 1
    FROM counted WHERE n > 0"""


class Tidying:
    """Mends the table ``counted``, with a note on each change. A ``kind`` is "label" or "site"."""

    def __init__(self, database: Database, layout: Layout) -> None:
        self.sql, self.layout, self.table = database.all, layout, layout.table
        self.options, self.notes = layout.options, list[str]()

    def run(self) -> list[str]:
        """Makes every change and check, and returns the notes."""
        layout, options, grid = self.layout, self.options, self.table.grid
        # What uniq -c counted were the lines of a list, so its rules apply. wc ends in a total.
        is_uniq = grid.separator == "uniq" and self.table.columns[-1].cells[-1] != "total"
        is_table = bool(layout.counts) and not is_uniq
        if layout.has_sites:
            self._rename("site", trimmed("site"))
        # Parquet and JSON are written by programs, so their spaces are meant.
        trims = (grid.names is None or grid.separator) if options.trim is None else options.trim
        # In a table of letters, a space is one.
        keeps_space = is_table and not layout.is_wide
        if is_uniq:
            keeps_space = not self._labels("length(label) > 1")
        label = f"if(label = ' ' AND {keeps_space}, label, {trimmed('label')})"
        if joined := self._rename("label", f"coalesce({label if trims else 'label'}, '')"):
            note = f"labels that differ only in spaces or Unicode form, such as {quoted(joined)}"
            if layout.counts and options.trim is None:
                raise doubt(f"it has {note}", trim=(True, False))
            self.notes.append(f"joined {note}")
        if is_uniq and not options.keep_empty:
            self._refuse_empty_lines()
        if not (options.keep_empty or is_table):
            self._drop_empty()
        if options.totals is not False and is_table:
            found = self._labels(f"label IN ({literal(*' '.join(SUMMARY_ROWS).split())})")
            groups = [names for names in map(str.split, SUMMARY_ROWS) if names[0] in found]
            self._drop("label", [name for names in groups for name in names if name in found])
            for kind in ["label", "site"][: 1 + layout.has_sites]:
                self._drop(kind, self._totals(kind))
        if options.totals is not False:
            for column, cell in self._remarks() if layout.counts else self._footers():
                cause = f"the row {quoted(cell)} may be a total, remark or footer to skip, or data"
                raise doubt(cause, where=f"{column.key}!={cell}", totals=False)
        self._refuse_flaws()
        if not (options.layout or layout.kind in _NO_DRAWS):
            self._refuse_records()
        if not (options.layout or options.pool or layout.kind in _NO_DRAWS):
            self._refuse_second_readings()
        self._fold("site", ask=layout.has_sites and not options.pool)
        # Words may differ only in case. A species that does is a typo, and a false singleton.
        is_species = re.search(r"species|tax(on|a)\b|scientific", str(layout.label), re.I)
        self._fold("label", ask=bool(is_species) and layout.kind != WEIGHTS)
        return self.notes

    def _labels(self, test: str) -> list[str]:
        """Some of the labels that pass a test in SQL."""
        return [x for (x,) in self.sql(f"SELECT DISTINCT label FROM counted WHERE {test} LIMIT 99")]

    def _drop(self, kind: str, names: list[str]) -> None:
        if names:
            self.sql(f"DELETE FROM counted WHERE {kind} IN ({literal(*names)})")
            self.notes.append(f"left out the totals {quoted(*names)}")

    def _rename(self, kind: str, new: str, source: str = "counted") -> str | None:
        """Gives each site or label its name in the SQL ``new``. Returns one that now joins two."""
        names = f"(SELECT {kind} AS old, {new} AS new FROM {source}) WHERE new IS DISTINCT FROM old"
        if self.sql(f"CREATE OR REPLACE TABLE {kind}s AS SELECT DISTINCT * FROM {names}") == [(0,)]:
            return None
        ((joined,),) = self.sql(f"""
            UPDATE counted SET {kind} = new FROM {kind}s WHERE {kind} IS NOT DISTINCT FROM old;
            CREATE OR REPLACE TABLE counted AS SELECT site, label, sum(n) AS n, sum(times) AS times,
                min(first) AS first, count(*) > 1 AS joined FROM counted GROUP BY site, label;
            SELECT min({kind}) FROM counted WHERE joined AND {kind} <> ''; """)
        return joined and str(joined)

    def _fold(self, kind: str, ask: bool) -> None:
        if not (ask if self.options.fold is None else self.options.fold):
            return
        key = f"lower(rtrim(translate({kind}, {literal(*_FULL_WIDTH_TO_ASCII)}), '.'))"
        usual = f"first({kind}) OVER (PARTITION BY {key} ORDER BY n DESC, {kind})"
        self._rename(kind, usual, f"(SELECT {kind}, sum(n) AS n FROM counted GROUP BY 1)")
        for pair in (quoted(*pair) for pair in self.sql(f"FROM {kind}s ORDER BY old LIMIT 1")):
            if self.options.fold is None:
                raise doubt(f"the {kind}s {pair} may be one name", fold=(True, False))
            self.notes.append(f"joined {kind}s such as {pair}")

    def _refuse_empty_lines(self) -> None:
        """Asks about the count that uniq -c gives for empty lines.

        A single one is no draw: splitting a text into words leaves it before the first word.
        """
        for (n,) in self.sql("SELECT n FROM counted WHERE label = '' AND n > 1"):
            label = self.table.columns[-1]
            at = self.table.where_is(label, "")[0]
            cause = f"{at}: {n:,} lines had an empty label, which may be no draws, or one label"
            raise doubt(cause, where=f"{label.key}!=", keep_empty=True)

    def _drop_empty(self) -> None:
        if empty := self.sql("DELETE FROM counted WHERE label = '' RETURNING n, first"):
            self.notes.append(f"left out {sum(n for n, _ in empty):,} with no label")
            if self.layout.used == [self.layout.label]:  # The draws after an empty one move up.
                self.sql("""
                    CREATE OR REPLACE TABLE counted AS SELECT * REPLACE (first - coalesce(gaps, 0)
                    AS first) FROM counted ASOF LEFT JOIN (SELECT rowid + 1 AS gap, rank() OVER
                    (ORDER BY rowid) AS gaps FROM draws WHERE coalesce(label::VARCHAR, '') IN
                    (SELECT '' UNION SELECT old FROM labels WHERE new = '')) ON first > gap""")

    def _totals(self, kind: str) -> list[str]:
        """Sums of the rest. Arithmetic finds them, and only a name like Total makes that sure."""
        layout, choice = self.layout, self.options.totals
        column, across = (layout.label, "site") if kind == "label" else (layout.site, "label")
        late = list(column.cells if column else [str(c.key) for c in layout.counts])[2:][-_LAST:]
        grouped = f"sum(n) FROM counted GROUP BY {kind}" if layout.has_sites else "n FROM counted"
        sums = dict(self.sql(f"SELECT {kind}, {grouped} ORDER BY 2 DESC LIMIT {_LARGEST}"))
        named = [name for name in sums if sums[name] and re.fullmatch(_TOTAL, name)]
        ((whole,),) = self.sql("SELECT sum(n) FROM counted")
        for name in named[:1] + list(sums)[:1]:
            for others in [], named, late[late.index(name) :] if name in late else []:
                left, n = list(dict.fromkeys([name, *others])), sums[name]
                rest, parts = whole - sum(sums.get(x, 0) for x in left), len(sums.keys() - left)
                is_sum = abs(n - rest) <= _ROUNDING * rest * (layout.kind == WEIGHTS)
                may_be_subtotal = name in named and layout.has_sites and not name.islower()
                if not (is_sum or may_be_subtotal) or (parts < 2 and not name[:1].isupper()):
                    continue
                query = _IN_EACH.format(kind=kind, it=literal(name), left=literal(*left), by=across)
                ((holds_in_each, cells),) = self.sql(query)
                if set(left) <= set(named) and (holds_in_each or (is_sum and kind == "label")):
                    return left
                is_telling = n >= _FEWEST_DRAWS and (name in late or cells >= _FEWEST_CELLS)
                if holds_in_each and is_telling and parts > 1 and layout.kind not in _NO_DRAWS:
                    if choice:
                        return left
                    cause = f"{quoted(name)} is the sum of the rest, as a total is; to leave out"
                    raise doubt(f"{cause} {quoted(*left)}", totals=(True, False))
        for name in (name for name in named if name.casefold() not in ("", "all") and not choice):
            # Like the word "total" in a text, a label may neither lead nor count the rest.
            it, most = (f"max(n) FILTER (label {test} {literal(name)})" for test in ("=", "<>"))
            leads = f"{it} > {most} OR ({' ' in name} AND {it} + 1 = count_if(n > 0))"
            if kind == "site" or self.sql(f"SELECT 1 FROM counted GROUP BY site HAVING {leads}"):
                sizes = f"it is {sums[name]:,} and the rest add up to {whole - sums[name]:,}"
                raise doubt(f"{quoted(name)} looks like a total, but {sizes}", totals=(True, False))
        return [name for name in named if name and choice]

    def _remarks(self) -> list[tuple[Column, str]]:
        """Rows like "Year,2020" at an end of typed counts, and a few that a gap sets off below."""
        layout, rows, side = self.layout, self.table.set_off, self.layout.used[0]
        ends = [*side.cells[: _LAST * layout.is_wide], *side.cells[-_LAST:]]
        names = [name for name in ends if re.fullmatch(_REMARK, name)]
        if len(rows) <= _LAST and 3 * len(rows) < len(side.cells) and not side.repeats:
            names += [row[side.index] for row in rows if any(row[side.index : side.index + 1])]
        names = names if self.table.grid.names is None and side not in layout.counts else []
        return [(side, name) for name in names if self._labels(f"{literal(name)} IN (site, label)")]

    def _footers(self) -> Iterator[tuple[Column, str]]:
        """Those of the last draws that are like "Total", or say how many stand above them."""
        label, side = self.layout.used[-1], self.table.columns[0]
        last = f"FROM counted WHERE n = 1 AND first > (SELECT sum(n) FROM counted) - {_LAST}"
        rows = [(side, cell, 0) for cell in side.cells[-_LAST:] if side.cells.count(cell) == 1]
        rows += [(label, cell, row) for cell, row in self.sql(f"SELECT label, first {last}")]
        for column, cell, row in rows:
            is_tally = row > _LAST and not re.search(r"\d", "".join(label.cells[: row - 1]))
            if re.fullmatch(_FOOTER, cell) or (is_tally and re.search(rf"\b{row - 1}\b", cell)):
                yield column, cell

    def _refuse_flaws(self) -> None:
        layout, table, options, label = self.layout, self.table, self.options, self.layout.label
        may_be_empty = {"label": options.keep_empty or not layout.counts, "site": options.pool}
        for kind, column in ("label", label), ("site", layout.site):
            if column and not may_be_empty[kind] and self._labels(f"{kind} = '' AND n > 0"):
                cause = (
                    f"{table.where_is(column, '')[0]}: {column} is empty; fill it, or to skip it"
                )
                raise doubt(cause, where=f"{column.key}!=")
        for name in self._labels("times > 1") if layout.kind in _NO_DRAWS else ():
            lines = table.where_is(layout.used[0], name)
            raise InputError(f"{lines[-1]}: {quoted(name)} has a row already, in {lines[0]}")
        if table.header and table.width == 1 and not (options.header or options.label_column):
            for name in self._labels(f"label = {literal(table.header[0])}"):
                cause = f"{quoted(name)} recurs, as the header of a joined file, or else as a draw"
                raise doubt(cause, where=f"1!={name}", header=(True, False))

    def _refuse_records(self) -> None:
        """Refuses "name,age": numbers that are counts only because no other column could be.

        Numbers under an unknown name pass if that name is like a tally's, if the labels are named
        like those of a sample, or if the numbers fall away from 1 as counts do.
        """
        layout, label = self.layout, self.layout.label
        is_settled = self.options.count_column or self.table.format or layout.is_wide
        if is_settled or not (label and layout.counts):
            return
        (numbers,) = layout.counts
        if numbers.role or not numbers.name or not is_word(numbers.name):
            return
        if not numbers.is_named(columns.MAY_BE_MEASURE):
            is_of_sample = label.role is Role.LABEL and not label.is_named(columns.VAGUE)
            is_tally = numbers.is_named(columns.MAY_BE_TALLY)
            if is_of_sample or is_tally or self.sql(_FALL_FROM_ONE) == [(True,)]:
                return
        cause = f"{numbers} may hold counts, or may describe a record that is one draw"
        raise doubt(cause, count_column=numbers.key, layout="draws")

    def _refuse_second_readings(self) -> None:
        """Sites look like a detail, presences like counts, and counts like draws, in a few rows."""
        layout, options, label = self.layout, self.options, self.layout.label
        is_settled = self.table.format or (options.label_column and options.count_column)
        if layout.counts and not (layout.has_sites or is_settled):
            if (others := lacking(layout.free, *Role)) and self._labels("times > 1"):
                cause = f"labels repeat, so {others[0]} may hold sites, or each row may be one draw"
                raise doubt(cause, site_column=others[0].key, pool=True, layout="draws")
        if layout.is_wide and not options.site and self.sql("SELECT max(n) FROM counted") == [(1,)]:
            cause = "the 0s and 1s could be presences to add up over the sites, or counts"
            raise doubt(cause, pool=True, layout=layout.kind)
        is_bare = label and label.whole and not label.role and not options.label_column
        if is_bare and layout.used == [label] and self.sql(_LIKE_COUNTS) == [(True,)]:
            raise doubt("each number could be a draw, or a count", layout=("draws", "counts"))
