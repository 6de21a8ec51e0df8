"""A private DuckDB in a temporary folder, with bounded memory and no way to the network."""

import glob
import os
import tempfile
import threading
import weakref
from collections import defaultdict
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import Any, NamedTuple

import duckdb

from prover import InputError

SPACES = " \t\r\n\xa0\u2009\u202f\u3000\ufeff"
# With more labels than this, they stay on disk until they are asked for.
MOST_IN_MEMORY = 200_000
_SETTINGS = {"autoinstall_known_extensions": False, "autoload_known_extensions": False}
# Each thread needs its own buffers, and they share the memory limit.
_LIMITS = "SET memory_limit = '1GB'; SET threads = least(current_setting('threads'), 4)"


class Database(NamedTuple):
    """A connection, and the temporary folder that goes with it."""

    connection: duckdb.DuckDBPyConnection
    folder: Path

    def all(self, query: str) -> list[Any]:
        """The rows of a query, or of the last of several."""
        return self.connection.execute(query).fetchall()

    def each(self, query: str) -> Iterator[Any]:
        """The rows, fetched only as they are used."""
        return iter(self.connection.cursor().execute(query).fetchone, None)


@contextmanager
def open_database(progress: bool = False) -> Iterator[Database]:
    """A new database, whose errors become InputError. With ``progress``, slow work shows a bar."""
    done = threading.Event()

    def draw() -> None:
        from tqdm import tqdm

        form = "reading |{bar}| {elapsed}"
        with tqdm(total=100, bar_format=form, delay=1, miniters=0, leave=False) as bar:
            while not done.wait(0.2):
                bar.update(max(connection.query_progress(), 0) - bar.n)

    try:
        temporary = tempfile.TemporaryDirectory(prefix="pegprover-", ignore_cleanup_errors=True)
        settings: Any = {**_SETTINGS, "temp_directory": str(Path(temporary.name, "spill"))}
        with temporary, duckdb.connect(config=settings) as connection, ExitStack() as ending:
            connection.execute(f"{_LIMITS}; SET enable_progress_bar = {progress}")
            connection.execute("SET enable_progress_bar_print = false")
            if progress:
                ending.enter_context(ThreadPoolExecutor()).submit(draw)
                ending.callback(done.set)
            yield Database(connection, Path(temporary.name))
    except (duckdb.Error, OSError) as error:
        raise InputError(f"can't read it: {str(error).splitlines()[0]}") from None
    except RuntimeError as error:
        if str(error) == "Query interrupted":  # This is how DuckDB reports Ctrl-C.
            raise KeyboardInterrupt from None
        raise


def keep_labels(database: Database, rows: int) -> Callable[[str], dict[str, int]]:
    """A function from a site in ``counted`` to its counts. Many labels wait for it on disk."""
    kept, order = "SELECT site, label, n::BIGINT AS n FROM counted WHERE n > 0", "n DESC, label"
    if rows <= MOST_IN_MEMORY:
        by_site = defaultdict[str, dict[str, int]](dict)
        for site, label, n in database.all(f"{kept} ORDER BY {order}"):
            by_site[site][label] = n
        return by_site.__getitem__
    handle, name = tempfile.mkstemp(prefix="pegprover-", suffix=".parquet")
    os.close(handle)
    path, owner = Path(name), os.getpid()

    def counts(site: str) -> dict[str, int]:
        source = f"read_parquet({file_literal(path)}, hive_partitioning = false)"
        query = f"SELECT label, n FROM {source} WHERE site = {literal(site)} ORDER BY {order}"
        with open_database() as later:
            return dict(later.each(query))

    # The file lasts as long as a sample refers to that function. A forked child leaves it alone.
    weakref.finalize(counts, lambda: path.unlink(True) if os.getpid() == owner else None)
    quickly = "COMPRESSION uncompressed, DICTIONARY_SIZE_LIMIT 1000, PRESERVE_ORDER false"
    database.all(f"COPY ({kept}) TO {literal(path)} ({quickly})")
    return counts


def literal(*texts: str | Path) -> str:
    """Texts for SQL, with commas between. Bound parameters would make DuckDB import pandas."""
    escaped = (str(text).replace("'", "''").replace("\0", "' || chr(0) || '") for text in texts)
    return ", ".join(f"'{text}'" for text in escaped)


def file_literal(*paths: Path) -> str:
    """Absolute paths for SQL, which DuckDB then takes for neither globs nor URLs."""
    return f"[{literal(*(glob.escape(str(path)) for path in paths))}]"


def csv_source(path: Path, width: int, delimiter: str, quotes: bool, more: str) -> str:
    """SQL for a file's cells as the text c0, c1, ..., with nothing detected."""
    columns, quote = (
        ", ".join(f"c{i}: 'VARCHAR'" for i in range(width)),
        literal('"' if quotes else ""),
    )
    return (
        f"read_csv({file_literal(path)}, auto_detect = false, header = false, {more}, "
        f"delim = {literal(delimiter)}, quote = {quote}, escape = {quote}, allow_quoted_nulls ="
        f" false, columns = {{{columns}}}, compression = 'none', hive_partitioning = false)"
    )


def trimmed(text: str, function: str = "nfc_normalize") -> str:
    """SQL for text with no spaces around it. Trimming is slow, and most text plainly needs none."""
    is_plain = f"strlen({text}) = length({text}) AND {text} >= '!' AND {text}[-1] >= '!'"
    return f"CASE WHEN {is_plain} THEN {text} ELSE {function}(trim({text}, {literal(SPACES)})) END"
