"""Which columns hold the labels, the counts and the sites.

What the options or a known format name is settled. Otherwise a column takes a part if it is the
only one named for it, or else the only one that could take it. Where two readings remain, the error
names the option that settles it.
"""

import re
from itertools import groupby

from estimators.samples import columns
from estimators.samples.columns import ASIDE, COUNTS, Column, Role, having, lacking, listed, only
from estimators.samples.formats import Format, matches
from estimators.samples.numerals import ROUNDING, values_of
from estimators.samples.options import FINGERPRINT, IN_COLUMNS, IN_ROWS, WEIGHTS, doubt, quoted
from estimators.samples.table import Table
from prover import InputError

# What the rows of each wide layout are named for.
_SIDES = {IN_ROWS: [Role.SITE], IN_COLUMNS: [Role.LABEL]}
_PLAIN_COUNT = r"counts?|freq|frequency|abundance"
_TOTAL_OF_CLASSES = r"n|all|both|sum|tot|(grand_)?total(_\w+)?"
# Such as "oak:40", "oak (40)" and "oak 40 (62%)".
_MARKED_COUNT = re.compile(r"\D.*([:=\x01\uff0c]\d+|\(\d+\)|\d \([\d.]+%\))")


class Layout:
    """The columns ``label``, ``site`` and ``counts``, and the ``kind`` of layout, if it is known.

    Rows with no ``counts`` are one draw each. Rows with no name are numbered from 1. A fingerprint
    is read as a table whose labels are the counts, and whose counts are of labels.
    """

    def __init__(self, table: Table) -> None:
        """The parts that the options name, or else the format. ``complete`` finds the rest."""
        options, ignored = table.options, set(table.span(*table.options.ignore_column))
        self.table, self.options, self.kind = table, options, options.layout
        self.columns = [column for column in table.columns if column not in ignored]
        label, site = table.span(options.label_column), table.span(options.site_column)
        self.label, self.site = only(label), only(site)
        self.counts = [c for c in table.span(*options.count_column) if c not in ignored]
        if len(set(self.used)) < len(label + site + self.counts) or not self.columns:
            raise InputError("the labels, the counts and the sites each need their own column")
        if table.format:
            self._take_format(table.format)
        # A column that the filter holds to one value says nothing more, unless it is the labels.
        fixed = [
            index for (index, no), values in table.filters.items() if not no and len(values) == 1
        ]
        others = [column for column in self.free if column.index not in fixed]
        if self.label or table.format or any(c.text or c.role is Role.LABEL for c in others):
            self.columns = others

    @property
    def used(self) -> list[Column]:
        """The columns that have a part."""
        return [column for column in (self.site, self.label, *self.counts) if column]

    @property
    def free(self) -> list[Column]:
        """The columns that have no part so far."""
        used = set(self.used)
        return [column for column in self.columns if column not in used]

    @property
    def is_wide(self) -> bool:
        return self.kind in (IN_ROWS, IN_COLUMNS)

    @property
    def has_sites(self) -> bool:
        return self.is_wide or self.site is not None

    def reading(self, notes: list[str]) -> str:
        """The sentence on how the file was read, which ends in the ``notes``."""
        table = self.table
        said = [f"Read {self._form()}: {self._parts()}"]
        said += (f"took the rows with {quoted(condition)}" for condition in table.where)
        taken = {column.index for column in self.used} | {index for index, _ in table.filters}
        if unused := [column for column in table.columns if column.index not in taken]:
            said.append(
                f"ignored the {'columns' if len(unused) > 1 else 'column'} {listed(unused)}"
            )
        return "; ".join(dict.fromkeys(said + notes)) + "."

    def _form(self) -> str:
        """In words, the kind of file and where its header is."""
        table, grid = self.table, self.table.grid
        form = grid.form
        if table.format and grid.names is None:
            form = f"{table.format.name} in {form}"
        if table.header:
            return f"{form} with a header in {grid.at(table.start - 1)}"
        if grid.names is None and not table.format:
            return f"{form} with no header ({quoted(table.columns[0].cells[0])} is data)"
        return form

    def _parts(self) -> str:
        """In words, where the sites, the labels and the counts are."""
        label, counts = self.label, self.counts
        if self.kind == FINGERPRINT:
            return f"a fingerprint, with counts in {label} and numbers of labels in {counts[0]}"
        # Names that no column holds are in the header of a wide table, or else number the rows.
        sites = self.site or ("the header" if self.kind == IN_COLUMNS else "the rows' numbers")
        labels = label or ("the header" if self.kind == IN_ROWS else "the rows' numbers")
        values = "one draw a row"
        if counts:
            where = only(counts) or f"{len(counts)} columns"
            values = f"{WEIGHTS if self.kind == WEIGHTS else 'counts'} in {where}"
        parts = f"labels in {labels} and {values}"
        return f"sites in {sites}, {parts}" if self.has_sites else parts

    def complete(self) -> None:
        """Finds the parts that are still open, or raises InputError with the options that would."""
        free = self.free
        if not self.options.label_column and self.kind != "draws":
            self._require_one_view()
        if self._take_fingerprint():
            return
        if len(free) == 1 and not self.used and self.kind in (None, "draws", "counts"):
            self._take_lone(free[0])
            return
        if len(free) == 2 and all(column.numeric for column in free) and not self.used:
            self._take_pair(free)
        if not (self.counts or self.is_wide or self.options.site or self.kind == "draws"):
            self._take_total_of_classes()
        if self.is_wide or (not self.kind and self._has_many_counts()):
            self._take_wide()
        else:
            self._take_long()

    def _take_format(self, known: Format) -> None:
        """Takes from a known format the parts that the options left open."""
        self.kind = self.kind or known.layout
        if self.options.site or not (self.label and self.counts):
            self.site = self.site or only(self._named(known.site, "site_column"))
        self.label = self.label or only(self._named(known.label, "label_column"))
        if self.kind != "draws":
            self.counts = self.counts or self._named(known.counts, "count_column")
        if not (self.kind or self.counts):
            self.kind = "draws"

    def _has_many_counts(self) -> bool:
        """Whether several columns hold counts, and not one of them beside other numbers."""
        if self.counts:
            return len(self.counts) > 1
        numbers = self._numbers()
        # Beside other numbers, "N" or "F" may be a site, and "Total" their sum.
        has_named = any(not column.is_named(columns.SHORT) for column in having(numbers, *COUNTS))
        if has_named or any(column.name == "n" for column in self.free):
            return False
        if self.label and (self.site or self.label.repeats):
            return False
        return len(numbers) > 1

    def _named(self, patterns: str, option: str) -> list[Column]:
        """The free columns that match the first of a format's patterns that any matches.

        If there are several where one is wanted, the error offers ``option``.
        """
        is_counts = option == "count_column"
        usable = [c for c in self.free if c.numeric or (c.text and not is_counts)]
        groups = ([c for c in usable if matches(p, c.name or "")] for p in patterns.split())
        found: list[Column] = next(filter(None, groups), [])
        if len(found) > 1 and not (is_counts and self.is_wide):
            raise doubt(f"it has {listed(found)} to choose among", **{option: ...})
        return found

    def _numbers(self) -> list[Column]:
        """The columns that could hold counts. Beside one of whole numbers, fractions are shares."""
        numbers = lacking(self.free, *ASIDE, Role.LABEL, Role.SITE)
        numbers = [column for column in numbers if column.numeric or column.role is Role.COUNT]
        whole = [column for column in numbers if column.whole]
        return whole if len(whole) == 1 else numbers

    def _require_one_view(self) -> None:
        """Asks for one rank of a taxonomy or one cutoff, since each counts the same draws."""
        known = self.table.format
        for column in self.free:
            is_rank = column.text and column.is_named(r"(tax\w*)?rank") and self._numbers()
            if is_rank or (known and matches(known.views, str(column.key))):
                views = list(dict.fromkeys(r[column.index].strip() for _, r in self.table.rows()))
                if len(views) > 1:
                    cause = f"{quoted(*views)} in {column} may each count the same draws"
                    raise doubt(cause, where=f"{column.key}={views[0]}")

    def _take_lone(self, column: Column) -> None:
        """Takes a table's only column for counts or for draws, or asks if it may hold neither."""
        at, cells, is_open = self.table.grid.at(self.table.start), column.cells, self.kind is None
        if self.kind == "counts" or (is_open and column.role in COUNTS and column.numeric):
            self.counts = [column]
            return
        if is_open and column.numeric and not column.whole:
            total = float(sum(min(values_of(cell).values(), default=0) for cell in cells))
            adds_to_all = any(abs(total / whole - 1) < ROUNDING for whole in (1, 100))
            if column.role is Role.WEIGHT or adds_to_all:
                raise doubt(f"{at}: these are proportions, or else draws", layout="draws")
        is_tally = (
            len(cells) > 2 and not column.repeats and all(map(_MARKED_COUNT.fullmatch, cells))
        )
        is_one_phrase = len(cells) == 1 and " " in cells[0]
        if is_open and self.table.or_lines and (is_tally or is_one_phrase):
            cause = "may hold a count, to be set off by a tab" if is_tally else "is the only line"
            raise doubt(f"{at}: this {cause}, and as it stands it is one draw", separator="none")
        self.label = column

    def _take_fingerprint(self) -> bool:
        """Takes the table for a fingerprint if it is one, and returns whether it is.

        Beside a column of names, as in "genus,n_species,count", its counts must also ascend.
        """
        numbers = [column for column in self.free if column.numeric]
        numbers = lacking(numbers, *ASIDE) if len(numbers + self.used) > 2 else numbers
        labels = self.label or only(having(numbers, Role.LABELS_SEEN))
        rest = [column for column in numbers if column is not labels]
        count = only(self.counts, having(rest, *COUNTS) if labels else [], rest)
        if self.kind != FINGERPRINT:
            names = [c for c in lacking(self.free, *ASIDE) if c.text or c.role is Role.SITE]
            is_other = self.kind or self.label or self.site or having(rest, Role.LABEL, Role.INDEX)
            if is_other or not (labels and count) or (names and not count.ascends):
                return False
        count = count or only(rest[-1:] if self.table.grid.separator == "uniq" else rest[:1])
        if not (count and (labels := labels or only([c for c in rest if c is not count]))):
            raise self._which("the counts, and how many have each", "count_column", "label_column")
        self.kind, self.label, self.counts, self.site = FINGERPRINT, count, [labels], None
        return True

    def _take_pair(self, pair: list[Column]) -> None:
        """Asks about two columns of numbers that have no telling name, or may be a fingerprint."""
        count, named = only(having(pair, *COUNTS)), having(pair, Role.LABEL, Role.SITE)
        climbs = any(a.climbs_past(b) and a not in named for a, b in (pair, pair[::-1]))
        if not self.kind and ((count and climbs) or not (count or named)):
            cause = "two columns of numbers could be labels and counts, a fingerprint, or draws"
            raise doubt(cause, layout=("counts", FINGERPRINT, "draws"))
        if self.kind == "counts":
            first, second = pair
            self.counts = [count or (first if named == [second] else second)]

    def _take_total_of_classes(self) -> None:
        """Takes the total of "species,male,female,total" for the count. With none, it asks."""
        numbers = self._numbers()
        totals = [column for column in numbers if column.is_named(_TOTAL_OF_CLASSES)]
        classes = [column for column in numbers if column not in totals]
        if not columns.is_breakdown(classes) or (self.label and self.label.repeats and not totals):
            return
        if len(totals) == 1:
            self.counts = totals
        elif not (self.options.pool or having(numbers, Role.COUNT)):
            cause = f"{listed(classes)} may be parts of one count to add up, or sites to keep apart"
            raise doubt(cause, pool=True, layout=IN_COLUMNS)

    def _take_wide(self) -> None:
        """Finds the column that names the rows, which way the table runs, and its counts."""
        named = having(self.free, *_SIDES.get(self.kind or "", [Role.SITE, Role.LABEL]))
        text = lacking([column for column in self.free if column.text], Role.DETAIL)
        first = having(self.free[:1], Role.SITE, Role.LABEL, Role.INDEX)
        side = self.label or self.site or only(named[:1], text[:1], first)
        if not self.kind and side and (self.counts or not (side.repeats or side.name is None)):
            self.kind = self._orientation(side)
        if not self.kind:
            cause = f"under {listed(self.table.columns)}, the rows could be sites, labels or draws"
            raise doubt(cause, layout=(*_SIDES, "draws"), label_column=..., count_column=...)
        if across := self.label if self.kind == IN_ROWS else self.site:
            raise InputError(f"the layout {self.kind!r} has no use for {across}")
        self.site, self.label = (side, None) if self.kind == IN_ROWS else (None, side)
        self.counts = self.counts or self._block(side or self.table.columns[0])

    def _orientation(self, side: Column) -> str | None:
        """Which way a wide table runs, if its corner and the names on both sides agree."""
        corner = Role.SITE if self.site or side.is_named(columns.HABITAT) else side.role
        rows = {corner, columns.look_like(side.cells)}
        top = columns.look_like([str(c.key) for c in self.counts or self._numbers()])
        in_rows = Role.SITE in rows or top is Role.LABEL
        in_columns = Role.LABEL in rows or top is Role.SITE
        if in_rows == in_columns:
            return None
        return IN_ROWS if in_rows else IN_COLUMNS

    def _block(self, left: Column) -> list[Column]:
        """A wide table's counts: its numbers, if they adjoin and none may be a covariate.

        ``left`` is the column that names the rows, or else the first.
        """
        runs = groupby(self.free, lambda c: c.text or c.role in (Role.INDEX, Role.DETAIL))
        blocks = [list(run) for is_aside, run in runs if not is_aside]
        counts = max(blocks, key=lambda run: sum(c.numeric for c in run), default=[])
        doubtful = [column for column in counts if column.is_named(columns.MAY_BE_COVARIATE)]
        if 2 * len(doubtful) > len(counts) and columns.are_a_series(doubtful):
            doubtful = []  # Day 1 and Day 2 are sites.
        # Where nothing names the rows, rising numbers on the left may.
        doubtful += [c for c in counts if c.numbers_rows or (c.ascends and c.name and c is left)]
        doubtful += [c for block in blocks if block is not counts for c in block if c.numeric]
        if doubtful or not counts:
            rest = [column for column in counts if column not in doubtful] or counts or self.columns
            cause = f"{listed(doubtful or self.free)} may or may not be among the columns of counts"
            span = f"{rest[0].index + 1}:{rest[-1].index + 1}"
            raise doubt(cause, count_column=span, ignore_column=...)
        return counts

    def _take_long(self) -> None:
        """Finds the labels, any sites and any counts of a table with one label in each row."""
        options, kind, is_named = self.options, self.kind, self.label is not None
        if len(self.counts) > 1 or (self.counts and kind == "draws"):
            raise InputError(f"the layout {kind!r} has no use for counts in {listed(self.counts)}")
        label = self.label = self.label or self._label()
        habitats = [c for c in self.free if c.is_named(columns.HABITAT) and c.text]
        named = having(self.free, Role.SITE) or [c for c in habitats if c.splits(label)][:1]
        if is_asked := bool(self.site or kind == "long" or options.site is not None):
            others = lacking(self.free, *ASIDE, *COUNTS) if kind else []
            self.site = self.site or only(named, [c for c in others if c.text], others)
        elif kind != "counts" and not (is_named and options.count_column):
            self.site = only(named) if all(c.may_group(label) for c in named) else None
            is_asked = bool(named) and not (is_named or options.pool)
        if is_asked and not self.site:
            raise self._which("the sites, if any", "site_column", "ignore_column")
        if not self.counts and kind != "draws":
            self.counts = self._counts(label, is_named)
        # Among the many fields of a record, a name alone doesn't split the user's labels by site.
        if not (self.counts or is_asked) and is_named and lacking(self.free, *ASIDE):
            self.site = None
        if not is_named and any(c.is_named("genus") and c.splits(label) for c in self.free):
            cause = f"one name in {label} stands under several genera; join them, or choose"
            raise doubt(cause, label_column=label.key)

    def _label(self) -> Column:
        """The column named like labels, or else the only one that could hold them."""
        free = lacking(self.free, *COUNTS) or self.free
        others, has_counts = lacking(free, *ASIDE) or free, self.counts or free != self.free
        text = lacking([column for column in free if column.text], Role.SITE, Role.DETAIL)
        text = [c for c in text if c.role is not Role.INDEX or (c.repeats and c.name)] or text
        is_forced = has_counts or self.kind or having(others, Role.SITE)
        label = only(having(free, Role.LABEL), text, others if is_forced else [])
        if label and (has_counts or text in ([], [label]) or not label.is_named(columns.VAGUE)):
            return label
        if self.kind == "long" and len(others) > 1:
            return only(lacking(others, Role.SITE)) or others[1]
        raise self._which("the labels", "label_column", **self.table.or_lines)

    def _counts(self, label: Column, is_named: bool) -> list[Column]:
        """The column of counts in a long table, as a list that is empty if each row is one draw.

        It is the one plainly named so, or else the only numbers beside labels that don't repeat.
        ``is_named`` says that an option or a format chose the labels.
        """
        keys = set(zip(label.cells, (self.site or label).cells, strict=True))
        numbers, repeats = self._numbers(), len(keys) < len(label.cells)
        plain = [column for column in numbers if column.role is Role.COUNT or column.name == "n"]
        named = only([column for column in plain if column.whole], plain)
        # Among the fields of a record, "reads" or "hits" may describe one draw.
        if named and named.name != "n" and (not is_named or named.is_named(_PLAIN_COUNT)):
            return [named]
        is_index = len(numbers) == 1 and numbers[0].numbers_rows
        is_record = is_named and not named and len(lacking(self.free, *ASIDE)) > 1
        is_sure = self.kind or not (repeats or is_index or is_record)
        if only(numbers) and (is_sure or numbers[0].is_named(columns.SHORT)):
            return numbers
        if repeats and not self.kind and (is_named or is_index):
            numbers = having(numbers, *COUNTS)
        elif not (numbers or repeats or is_named):  # Then a weight or detail was meant as a count.
            is_long = len(label.cells) > columns.ENOUGH_ROWS
            roles = (Role.WEIGHT, Role.DETAIL) if is_long else (Role.WEIGHT,)
            numbers = [column for column in having(self.free, *roles) if column.numeric]
            if only(numbers) and numbers[0].role is Role.WEIGHT and not numbers[0].whole:
                return numbers  # Reading them gives the error on proportions.
        if numbers or self.kind == "counts":
            cause = f"{listed(numbers or self.free)} may hold counts, or each row may be one draw"
            kinds = ("draws", IN_COLUMNS) if len(numbers) > 1 else "draws"
            raise doubt(cause, count_column=numbers[0].key if only(numbers) else ..., layout=kinds)
        return []

    def _which(self, part: str, *options: str, **others: str) -> InputError:
        """The error that asks which column holds a part, and offers these options."""
        cause = f"which of {listed(self.table.columns)} holds {part}?"
        return doubt(cause, **dict.fromkeys(options, ...), **others)
