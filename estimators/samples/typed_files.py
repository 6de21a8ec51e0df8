"""Parquet, NumPy and Matrix Market files, whose cells have types, as a grid."""

from pathlib import Path
from typing import Any

import numpy as np

from estimators.samples.database import Database, file_literal
from estimators.samples.formats import MATRIX_COLUMNS
from estimators.samples.grid import Grid, of_query
from estimators.samples.options import quoted
from prover import InputError


def parquet(path: Path, database: Database) -> Grid:
    """A Parquet file, or a folder of parts, in which a folder like ``site=A`` gives a column."""
    inside = sorted(file.relative_to(path) for file in path.rglob("*") if file.is_file())
    parts = [part for part in inside if not any(name[0] in "._" for name in part.parts)]
    # A Delta table keeps the parts that it has deleted.
    if (path / "_delta_log").exists() or {part.suffix for part in parts} - {"", ".parquet", ".pq"}:
        raise InputError("a folder must hold plain Parquet parts; name other files one by one")
    files = file_literal(*([path / part for part in parts] or [path]))
    hive = f"hive_partitioning = {any('=' in str(part.parent) for part in parts)}"
    source = f"read_parquet({files}, union_by_name = true, {hive}, hive_types_autocast = false)"
    names = [name for name, *_ in database.all(f"DESCRIBE FROM {source}")]
    grid = of_query(database, "Parquet", names, [f"#{i + 1}" for i in range(len(names))], source)
    # DuckDB reads longer decimals as floats, which would merge labels.
    long = database.all(f"SELECT name FROM parquet_schema({files}) WHERE precision > 38")
    for i in (i for i, name in enumerate(names) if (name,) in long):
        grid.unusable[i] = f"{quoted(names[i])} has decimals of over 38 digits: save them as text"
    return grid


def npy(path: Path, database: Database) -> Grid:
    """An array of one or two dimensions. Objects are refused, since loading them runs code."""
    array = np.atleast_1d(np.load(path, allow_pickle=False).squeeze())
    if array.ndim > 2 or array.dtype.kind not in "biufSU":
        raise InputError(f"expected a list or table, not {array.dtype} of the shape {array.shape}")
    kind = str if array.dtype.kind in "SU" else array.dtype.newbyteorder("=")
    columns = np.ascontiguousarray(np.atleast_2d(array.T), kind)
    return _of_arrays(database, "a NumPy array", [], *columns)


def matrix_market(path: Path, database: Database) -> Grid:
    """A row for each entry. Rows and columns are numbered from 1, as in the file."""
    from scipy import io, sparse

    with path.open("rb") as file:
        m = sparse.coo_array(io.mmread(file))
    return _of_arrays(database, "Matrix Market", MATRIX_COLUMNS, m.row + 1, m.col + 1, m.data)


def _of_arrays(database: Database, form: str, names: list[str], *arrays: Any) -> Grid:
    """The grid that has these arrays as its columns."""
    columns = {f"a{i}": array for i, array in enumerate(arrays)}
    database.connection.register("arrays", columns).execute("CREATE TABLE stored AS FROM arrays")
    return of_query(database, form, names, list(columns), "stored")
