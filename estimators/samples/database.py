"""A private DuckDB in a temporary folder, with bounded memory and no way to the network."""

import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import duckdb

from estimators.samples.progress import watching
from prover import InputError

_SETTINGS = {
    "memory_limit": "1GB",
    "autoinstall_known_extensions": "false",
    "autoload_known_extensions": "false",
}
# Each thread needs its own buffers, and they share the memory limit.
_MOST_THREADS = 4


@dataclass(frozen=True)
class Database:
    connection: duckdb.DuckDBPyConnection
    folder: Path
    progress: bool

    def all(self, query: str) -> list[Any]:
        with watching("counting", self.connection.query_progress, self.progress):
            return self.connection.execute(query).fetchall()

    def each(self, query: str) -> Iterator[Any]:
        with self.connection.cursor() as cursor:
            cursor.execute(query)
            while batch := cursor.fetchmany(10_000):
                yield from batch


@contextmanager
def open_database(progress: bool = False) -> Iterator[Database]:
    try:
        with tempfile.TemporaryDirectory(prefix="pegprover-", ignore_cleanup_errors=True) as folder:
            spill = str(Path(folder, "spill"))
            with duckdb.connect(config={**_SETTINGS, "temp_directory": spill}) as connection:
                connection.execute(
                    f"SET threads = least(current_setting('threads'), {_MOST_THREADS});"
                    f"SET enable_progress_bar = {progress}; SET enable_progress_bar_print = false"
                )
                yield Database(connection, Path(folder), progress)
    except (duckdb.Error, OSError) as error:
        raise InputError(f"can't read it: {str(error).splitlines()[0]}") from None
    except RuntimeError as error:
        if str(error) == "Query interrupted":  # This is how DuckDB reports Ctrl-C.
            raise KeyboardInterrupt from None
        raise


def literal(text: str | Path) -> str:
    """Text for SQL. Bound parameters would make DuckDB import pandas."""
    parts = str(text).replace("'", "''").split("\0")
    return " || chr(0) || ".join(f"'{part}'" for part in parts)
