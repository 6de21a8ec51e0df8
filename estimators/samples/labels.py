"""A file's labels, kept on disk until someone asks for them if there are many."""

import os
import shutil
import tempfile
import weakref
from collections import defaultdict
from collections.abc import Callable
from functools import partial
from pathlib import Path

from estimators.samples.database import Database, literal, open_database

MOST_IN_MEMORY = 200_000
_ORDER = "ORDER BY n DESC, label"

Loader = Callable[[], dict[str, int]]


def keep_labels(database: Database, relation: str, rows: int) -> Callable[[str], Loader]:
    """For each site of ``relation (site, label, n)``, a loader that outlives the database."""
    if rows > MOST_IN_MEMORY:
        store = _Store(database, relation)
        return lambda site: partial(store.counts, site)
    sites: dict[str, dict[str, int]] = defaultdict(dict)
    for site, label, n in database.all(f"SELECT site, label, n FROM {relation} {_ORDER}"):
        sites[site][label] = n
    return lambda site: partial(dict, sites[site])


class _Store:
    """A Parquet file that lasts as long as a sample refers to it."""

    def __init__(self, database: Database, relation: str) -> None:
        folder = tempfile.mkdtemp(prefix="pegprover-")
        weakref.finalize(self, _remove, folder, os.getpid())
        self._path = literal(Path(folder, "labels.parquet"))
        database.all("SET preserve_insertion_order = false")
        database.all(f"COPY (SELECT site, label, n FROM {relation}) TO {self._path}")

    def counts(self, site: str) -> dict[str, int]:
        source = f"read_parquet({self._path}, hive_partitioning = false)"
        with open_database() as database:
            query = f"SELECT label, n FROM {source} WHERE site = {literal(site)} {_ORDER}"
            return dict(database.each(query))


def _remove(folder: str, owner: int) -> None:
    if os.getpid() == owner:  # A forked child leaves the file to its parent.
        shutil.rmtree(folder, ignore_errors=True)
