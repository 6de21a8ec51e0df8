"""The ways that a table can hold a sample."""

from collections.abc import Sequence
from dataclasses import dataclass

from estimators.samples.table import Column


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
