"""Flaws and second readings that show once the whole file is counted. Each is an InputError."""

from estimators.samples import columns
from estimators.samples.columns import Role
from estimators.samples.counted import Counted
from estimators.samples.database import literal
from estimators.samples.numerals import is_word
from estimators.samples.options import NOT_OF_DRAWS, doubt, quoted
from prover import InputError

# Most counts are in the lowest sixth of their range. Dice and hashes spread evenly.
_LIKE_COUNTS = """SELECT min(x) >= 0 AND max(x) >= 3 AND sum(n) >= 5
    AND 2 * sum(n) FILTER (x > 0 AND 6 * (x - 1) <= top - 1) > sum(n) FILTER (x > 0)
    FROM (SELECT try_cast(label AS DOUBLE) AS x, n, max(x) OVER () AS top FROM counted)"""
# Some label was seen once, and half of the counts are in the lowest third of their range.
_FALL_FROM_ONE = """SELECT min(n) = 1 AND 3 * (quantile_disc(n, 0.5) - 1) <= max(n) - 1
    FROM counted WHERE n > 0"""


def refuse_flaws(counted: Counted) -> None:
    """Refuses a count with no name, a weight given twice, and a header that recurs in a list."""
    layout, table, options = counted.layout, counted.layout.table, counted.layout.options
    may_be_empty = {"label": options.keep_empty or not layout.counts, "site": options.pool}
    for side, column in ("label", layout.label), ("site", layout.site):
        if column and not may_be_empty[side] and counted.labels(f"{side} = '' AND n > 0"):
            cause = f"{table.where_is(column, '')[0]}: {column} is empty; fill it, or to skip it"
            raise doubt(cause, where=f"{column.key}!=")
    if layout.kind in NOT_OF_DRAWS and (twice := counted.labels("times > 1")):
        lines = table.where_is(layout.used[0], twice[0])
        raise InputError(f"{lines[-1]}: {quoted(twice[0])} has a row already, in {lines[0]}")
    if table.header and table.width == 1 and not (options.header or options.label_column):
        if counted.labels(f"label = {literal(name := table.header[0])}"):
            cause = f"{quoted(name)} recurs, as the header of a joined file, or else as a draw"
            raise doubt(cause, where=f"1!={name}", header=(True, False))


def refuse_second_readings(counted: Counted) -> None:
    """Refuses a layout that the first rows suggested, and that all the counts put in doubt."""
    layout, options, label = counted.layout, counted.layout.options, counted.layout.label
    if options.layout or layout.kind in NOT_OF_DRAWS:
        return
    _refuse_records(counted)
    if options.pool:
        return
    is_settled = layout.table.format or (options.label_column and options.count_column)
    if layout.counts and not (layout.has_sites or is_settled):
        unknown = [column for column in layout.free if column.role is None]
        if unknown and counted.labels("times > 1"):
            cause = f"labels repeat, so {unknown[0]} may hold sites, or each row may be one draw"
            raise doubt(cause, site_column=unknown[0].key, pool=True, layout="draws")
    if layout.is_wide and not options.site and counted.holds("SELECT max(n) = 1 FROM counted"):
        cause = "the 0s and 1s could be presences to add up over the sites, or counts"
        raise doubt(cause, pool=True, layout=layout.kind)
    is_bare = label and label.whole and not label.role and not options.label_column
    if is_bare and layout.used == [label] and counted.holds(_LIKE_COUNTS):
        raise doubt("each number could be a draw, or a count", layout=("draws", "counts"))


def _refuse_records(counted: Counted) -> None:
    """Refuses "name,age": numbers that are counts only because no other column could be.

    Numbers under an unknown name pass if that name is like a tally's, if the labels are named like
    those of a sample, or if the numbers fall away from 1 as counts do.
    """
    layout, label = counted.layout, counted.layout.label
    is_settled = layout.options.count_column or layout.table.format or layout.is_wide
    if is_settled or not (label and layout.counts):
        return
    (numbers,) = layout.counts
    if numbers.role or not numbers.name or not is_word(numbers.name):
        return
    if not numbers.is_named(columns.MAY_BE_MEASURE):
        is_of_sample = label.role is Role.LABEL and not label.is_named(columns.VAGUE)
        if is_of_sample or numbers.is_named(columns.MAY_BE_TALLY) or counted.holds(_FALL_FROM_ONE):
            return
    cause = f"{numbers} may hold counts, or may describe a record that is one draw"
    raise doubt(cause, count_column=numbers.key, layout="draws")
