"""Rows and columns that are no data: totals, summaries, remarks and footers."""

import re
from collections.abc import Iterator

from estimators.samples.columns import Column
from estimators.samples.counted import Counted, Side
from estimators.samples.database import literal
from estimators.samples.formats import SUMMARY_ROWS
from estimators.samples.numerals import ROUNDING
from estimators.samples.options import NOT_OF_DRAWS, WEIGHTS, doubt, quoted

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
# A total is among so many of the largest sums.
_LARGEST = 1000
# Totals, remarks and footers stand among so many rows or columns at an end.
_LAST = 4
# With no telling name, a sum of fewer draws may be chance. So may one of fewer cells, unless late.
_FEWEST_DRAWS, _FEWEST_CELLS = 10, 7
# Whether a label is the sum of the rest in each site, or a site for each label; and all cells.
_IN_EACH = """SELECT bool_and(it = rest) FILTER (rest > 0), sum(cells) FROM (SELECT
    sum(n) FILTER ({side} = {it}) AS it, sum(n) FILTER ({side} NOT IN ({left})) AS rest,
    count_if(n > 0) AS cells FROM counted GROUP BY {by})"""


def drop_totals(counted: Counted) -> None:
    """Deletes the summary rows of known tools, and the totals of labels and of sites."""
    groups = [names.split() for names in SUMMARY_ROWS]
    found = counted.labels(f"label IN ({literal(*(x for names in groups for x in names))})")
    _drop(
        counted, "label", [x for names in groups if names[0] in found for x in names if x in found]
    )
    _drop(counted, "label", _Totals(counted, "label").find())
    if counted.layout.has_sites:
        _drop(counted, "site", _Totals(counted, "site").find())


def refuse_remarks(counted: Counted) -> None:
    """Raises InputError for a row that may be a remark on counts, or a footer below draws."""
    for column, cell in _remarks(counted) if counted.layout.counts else _footers(counted):
        cause = f"the row {quoted(cell)} may be a total, remark or footer to skip, or data"
        raise doubt(cause, where=f"{column.key}!={cell}", totals=False)


def _drop(counted: Counted, side: Side, names: list[str]) -> None:
    if names:
        counted.sql(f"DELETE FROM counted WHERE {side} IN ({literal(*names)})")
        counted.notes.append(f"left out the totals {quoted(*names)}")


class _Totals:
    """Seeks labels, or sites, that are sums of the rest.

    Arithmetic finds them, and only a name like Total makes that sure. Anything less is asked about,
    unless the option ``totals`` has the answer.
    """

    def __init__(self, counted: Counted, side: Side) -> None:
        layout = counted.layout
        self.counted, self.layout, self.side = counted, layout, side
        self.is_confirmed = bool(layout.options.totals)
        column = layout.label if side == "label" else layout.site
        in_order = list(column.cells) if column else [str(c.key) for c in layout.counts]
        # The last few names. A total has at least two others before it.
        self.late = in_order[2:][-_LAST:]
        grouped = f"sum(n) FROM counted GROUP BY {side}" if layout.has_sites else "n FROM counted"
        self.sums = dict(counted.sql(f"SELECT {side}, {grouped} ORDER BY 2 DESC LIMIT {_LARGEST}"))
        self.named = [name for name, n in self.sums.items() if n and re.fullmatch(_TOTAL, name)]
        ((self.whole,),) = counted.sql("SELECT sum(n) FROM counted")

    def find(self) -> list[str]:
        """The names to leave out."""
        for name in self.named[:1] + list(self.sums)[:1]:
            following = self.late[self.late.index(name) :] if name in self.late else []
            for others in [], self.named, following:
                left_out = list(dict.fromkeys([name, *others]))
                if self._is_total(name, left_out):
                    return left_out
        if self.is_confirmed:
            return [name for name in self.named if name]
        for name in self.named:
            self._refuse_wrong_total(name)
        return []

    def _is_total(self, name: str, left_out: list[str]) -> bool:
        """Whether ``name`` is the sum of all but those ``left_out``, of which it is one."""
        layout, n = self.layout, self.sums[name]
        rest = self.whole - sum(self.sums.get(x, 0) for x in left_out)
        parts = len(self.sums.keys() - left_out)
        is_sum = abs(n - rest) <= (ROUNDING * rest if layout.kind == WEIGHTS else 0)
        may_be_subtotal = name in self.named and layout.has_sites and not name.islower()
        if not (is_sum or may_be_subtotal) or (parts < 2 and not name[:1].isupper()):
            return False

        across = "site" if self.side == "label" else "label"
        query = _IN_EACH.format(
            side=self.side, it=literal(name), left=literal(*left_out), by=across
        )
        ((holds_in_each, cells),) = self.counted.sql(query)
        if set(left_out) <= set(self.named):
            if holds_in_each or (is_sum and self.side == "label"):
                return True

        is_telling = n >= _FEWEST_DRAWS and (name in self.late or cells >= _FEWEST_CELLS)
        if not (holds_in_each and is_telling and parts > 1) or layout.kind in NOT_OF_DRAWS:
            return False
        if self.is_confirmed:
            return True
        cause = f"{quoted(name)} is the sum of the rest, as a total is; to leave out"
        raise doubt(f"{cause} {quoted(*left_out)}", totals=(True, False))

    def _refuse_wrong_total(self, name: str) -> None:
        """Asks about a name like Total that the rest don't add up to.

        A label passes, like the word "total" in a text, unless it is the most frequent one in some
        site or, like "Total species", counts the others.
        """
        if name.casefold() in ("", "all"):
            return
        it, most = (f"max(n) FILTER (label {test} {literal(name)})" for test in ("=", "<>"))
        leads = f"{it} > {most} OR ({' ' in name} AND {it} + 1 = count_if(n > 0))"
        query = f"SELECT 1 FROM counted GROUP BY site HAVING {leads}"
        if self.side == "site" or self.counted.sql(query):
            sizes = (
                f"it is {self.sums[name]:,} and the rest add up to {self.whole - self.sums[name]:,}"
            )
            raise doubt(f"{quoted(name)} looks like a total, but {sizes}", totals=(True, False))


def _remarks(counted: Counted) -> Iterator[tuple[Column, str]]:
    """Rows like "Year,2020" at an end of typed counts, and a few that a gap sets off below."""
    layout, table = counted.layout, counted.layout.table
    column = layout.used[0]
    if table.grid.names is not None or column in layout.counts:
        return
    ends = [*(column.cells[:_LAST] if layout.is_wide else ()), *column.cells[-_LAST:]]
    names = [name for name in ends if re.fullmatch(_REMARK, name)]
    # What stands above the gap must be over twice as long.
    if len(table.set_off) <= _LAST and 3 * len(table.set_off) < len(column.cells):
        if not column.repeats:
            names += [row[column.index] for row in table.set_off if column.index < len(row)]
    for name in names:
        if name and counted.labels(f"{literal(name)} IN (site, label)"):
            yield column, name


def _footers(counted: Counted) -> Iterator[tuple[Column, str]]:
    """Those of the last draws that are like "Total", or say how many stand above them."""
    label, leftmost = counted.layout.used[-1], counted.layout.table.columns[0]
    for cell in leftmost.cells[-_LAST:]:
        if leftmost.cells.count(cell) == 1 and re.fullmatch(_FOOTER, cell):
            yield leftmost, cell
    last = f"FROM counted WHERE n = 1 AND first > (SELECT sum(n) FROM counted) - {_LAST}"
    for cell, row in counted.sql(f"SELECT label, first {last}"):
        is_below_words = row > _LAST and not re.search(r"\d", "".join(label.cells[: row - 1]))
        if re.fullmatch(_FOOTER, cell) or (is_below_words and re.search(rf"\b{row - 1}\b", cell)):
            yield label, cell
