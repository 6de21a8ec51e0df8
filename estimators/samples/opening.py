"""From a path to a grid: what kind of file it is, by its first bytes."""

import re
import shutil
import sys
from contextlib import nullcontext
from pathlib import Path
from typing import Any, cast

from xopen import xopen

from estimators.samples import json_files, text, typed_files, workbooks
from estimators.samples.database import Database
from estimators.samples.grid import Grid
from estimators.samples.options import Options, spell
from prover import InputError

COMPRESSED = r"(\.(gz|bz2|xz|zst))?$"
_JSON = rb'(\xef\xbb\xbf)?\s*((\[\s*)?\{\s*"[^"\n]*"\s*:|\[\r?\n[ \t]+["\d\[])'
# A saved object, a vector, or a table(): names above counts, each line with a space at its end.
_R = rb"RD[AX]\d\n|X\n\0| *\[1\] |(\S*\r?\n.*|.*[^\d\s].*(?!.*\n.*\n *\d)) \r?\n( *\d+ ){2,}\r?\n"
# By its signature, a kind of file and its reader, or else how to convert it.
_KINDS: dict[bytes, tuple[str, Any]] = {
    rb"PAR1\x15": ("Parquet", typed_files.parquet),
    rb"\x93NUMPY": ("a NumPy array", typed_files.npy),
    rb"%%MatrixMarket": ("Matrix Market", typed_files.matrix_market),
    _JSON: ("JSON", json_files.records),
    rb"\x89HDF": ("HDF5", "convert a BIOM table with `biom convert --to-json`, or export CSV"),
    rb"\xd0\xcf\x11\xe0": ("an old or locked Excel file", "save it as xlsx, with no password"),
    _R: ("R's own file or printout", f"use write.csv, or {spell(separator='none')} for a list"),
    rb"version https://git-lfs": ("a pointer to a file in Git LFS", "run `git lfs pull`"),
    rb"SQLite format 3\0|ARROW1\0": ("SQLite or Arrow", "export the table as CSV or Parquet"),
    rb"(?s).{257}ustar[\0 ]": ("a tar archive", "unpack it, and name the file"),
}


def open_grid(name: str, options: Options, database: Database) -> Grid:
    """The cells of a file, a folder of Parquet parts, or standard input for "-"."""
    path, kind = Path(name).absolute(), "a file, or a folder of Parquet parts"
    try:
        if name != "-" and path.is_dir():
            return typed_files.parquet(path, database)
        with (path := _uncompressed(name, path, database.folder / "input")).open("rb") as file:
            start = file.read(512)
        if start.startswith(b"PK\x03\x04"):
            kind = "an xlsx workbook (unpack any other zip)"
            return workbooks.workbook(path, options)
        is_json = re.search(rf"\.(ndjson|jsonl?){COMPRESSED}", name, re.I)
        signature = next((s for s in _KINDS if re.match(s, start)), _JSON if is_json else None)
        if signature and options.separator != "none":
            kind, read = _KINDS[signature]
            if isinstance(read, str):
                raise InputError(f"it is {kind}: {read}")
            return cast(Grid, read(path, database))
    except InputError:
        raise
    except Exception as error:  # On a damaged file, each library raises whatever its parsers do.
        cause = getattr(error, "strerror", None) or str(error).partition("\n")[0]
        raise InputError(f"can't read it as {kind}: {cause}") from None
    by_mark = "utf-16" if start[:2] in (b"\xff\xfe", b"\xfe\xff") else "utf-8-sig"
    named_as_table = bool(re.search(rf"\.[ct]sv{COMPRESSED}", name, re.I))
    return text.read(path, options.encoding or by_mark, options, named_as_table)


def _uncompressed(name: str, path: Path, copy: Path) -> Path:
    """The user's own file if DuckDB can read it in place, and otherwise ``copy``."""
    if name == "-" and sys.stdin is None:
        raise InputError("it is closed")
    opened: Any = nullcontext(sys.stdin.buffer) if name == "-" else path.open("rb")
    with opened as raw:
        if name != "-":
            raw.raw.name = ""  # With no name to go by, xopen goes by the content.
        stream = xopen(raw, "rb", threads=0)
        if stream is raw and name != "-" and path.is_file() and str(path).isprintable():
            return path
        with copy.open("wb") as target:
            shutil.copyfileobj(stream, target)
    return copy
