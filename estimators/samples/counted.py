"""The table ``counted``, which ``counting`` fills and ``tidying`` mends."""

from dataclasses import dataclass, field
from typing import Any, Literal

from estimators.samples.database import Database
from estimators.samples.layout import Layout

# One of the two columns of names.
Side = Literal["label", "site"]
# A check needs no more examples than this.
_MOST_FOUND = 99


@dataclass(frozen=True)
class Counted:
    """A row for each ``site`` and ``label``, with their count ``n``, and ``notes`` on each change.

    ``times`` is the number of the file's rows that were added up. For weights, and for draws with
    no sites, ``first`` says where the label first appears.
    """

    database: Database
    layout: Layout
    notes: list[str] = field(default_factory=list)

    def sql(self, query: str) -> list[Any]:
        return self.database.all(query)

    def holds(self, query: str) -> bool:
        """The value of a query for one boolean."""
        return self.sql(query) == [(True,)]

    def labels(self, test: str) -> list[str]:
        """Some of the labels whose rows pass a test in SQL."""
        query = f"SELECT DISTINCT label FROM counted WHERE {test} LIMIT {_MOST_FOUND}"
        return [label for (label,) in self.sql(query)]
