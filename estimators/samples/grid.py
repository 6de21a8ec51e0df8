"""Any file as rows of text cells."""

import csv
import gzip
import io
import os
import re
import shutil
import sys
import warnings
import zlib
from collections.abc import Callable, Iterator
from contextlib import ExitStack
from dataclasses import dataclass
from itertools import chain, islice
from pathlib import Path
from typing import IO, Any

from estimators.samples.database import Database, literal
from estimators.samples.dialect import Dialect, Row, dialect_of
from estimators.samples.options import Options, quoted, spell
from estimators.samples.progress import watching
from prover import InputError

HEAD_ROWS = 2000
_HEAD_CHARACTERS = 1 << 20
_CHUNK = 1 << 20
_NOTES = re.compile(r"read[ _-]?me|notes?|about|info|metadata|legend", re.I)


@dataclass(frozen=True)
class Grid:
    form: str
    rows: Callable[[], Iterator[Row]]
    # SQL for the rows after a line, given their width, if DuckDB can split them.
    relation: Callable[[int, int], str | None] = lambda line, width: None
    # None for a format that has cells of its own.
    dialect: Dialect | None = None
    # Whether the file's name or format leads one to expect a header.
    named_as_table: bool = True
    names: list[str] | None = None

    def at(self, line: int) -> str:
        return f"{'line' if self.dialect else 'row'} {line}"


def open_grid(path: str, options: Options, database: Database) -> Grid:
    """DuckDB reads only a copy, so it never takes a user's path for a glob or a URL."""
    if path == "-" and sys.stdin is None:
        raise InputError("it is closed")
    copy = database.folder / "input"
    try:
        with ExitStack() as stack:
            raw: Any = sys.stdin.buffer if path == "-" else stack.enter_context(_opened(path))
            size = 0 if path == "-" else os.fstat(raw.fileno()).st_size
            percent = (lambda: 100 * raw.tell() / size) if size and raw.seekable() else None
            stack.enter_context(watching("reading", percent, options.progress))
            stream = raw if hasattr(raw, "peek") else io.BufferedReader(raw)
            if stream.peek(2)[:2] == b"\x1f\x8b":
                stream = stack.enter_context(gzip.open(stream))
            start = stream.peek(8)[:8]
            is_parquet, is_workbook = start[:5] == b"PAR1\x15", start[:4] == b"PK\x03\x04"
            if is_parquet or is_workbook:
                with copy.open("wb") as target:
                    shutil.copyfileobj(stream, target, _CHUNK)
            else:
                _copy_text(stream, copy, options.encoding)
    except (OSError, EOFError, zlib.error) as error:
        raise InputError(f"can't read it: {getattr(error, 'strerror', None) or error}") from None
    if is_workbook:
        return _workbook(copy, options)
    if options.sheet is not None:
        raise InputError(f"it isn't a workbook, so {spell(sheet=...)} doesn't apply")
    if is_parquet:
        return _parquet(copy, database)
    return _text(copy, options, bool(re.search(r"\.[ct]sv(\.gz)?$", path, re.I)))


def _opened(path: str) -> IO[bytes]:
    if "\0" in path:
        raise InputError("a path can't hold a NUL character")
    return Path(path).open("rb")


def _copy_text(stream: IO[bytes], copy: Path, encoding: str) -> None:
    try:
        text = io.TextIOWrapper(stream, encoding)
    except LookupError:
        raise InputError(f"there is no text encoding {quoted(encoding)}") from None
    try:
        with copy.open("w", encoding="utf-8", newline="\n") as target:
            shutil.copyfileobj(text, target, _CHUNK)
    except UnicodeError:
        raise InputError(
            f"expected {encoding.removesuffix('-sig').upper()} text, gzip, Parquet or xlsx; for "
            f"text in another encoding, name it with {spell(encoding=...)}"
        ) from None
    finally:
        text.detach()  # Standard input stays open.


def _text(copy: Path, options: Options, named_as_table: bool) -> Grid:
    skip, separator = options.skip, options.separator

    def lines() -> Iterator[str]:
        with copy.open(encoding="utf-8", newline="\n") as file:
            # Skipped lines read as empty, which keeps the line numbers.
            yield from chain(("\n" for _ in islice(file, skip)), file)

    if declared := re.fullmatch(r'"?sep=([^"])"?\n', next(lines(), ""), re.I):
        skip, separator = 1, separator or declared[1]
    head, size = [], 0
    for number, line in enumerate(lines(), 1):
        if "\0" in line:
            raise InputError(
                f"line {number}: a NUL character, so this isn't plain text; if it is UTF-16, give "
                + spell(encoding=...)
            )
        if line.strip():
            head.append(line)
            size += len(line)
        if len(head) >= HEAD_ROWS or (size > _HEAD_CHARACTERS and len(head) > 30):
            break
    if head and head[0].startswith("```") and separator is None:
        raise InputError("it starts with a Markdown code fence (```): delete the fence lines")
    dialect = dialect_of(head, separator, named_as_table)

    def relation(line: int, width: int) -> str | None:
        delimiter = "\x01" if dialect.separator == "none" else dialect.separator
        if len(delimiter) > 1 or dialect.padded:
            return None
        quote = literal('"' if dialect.quotes else "")
        columns = ", ".join(f"c{i}: 'VARCHAR'" for i in range(width))
        return (
            f"read_csv({literal(copy)}, auto_detect = false, header = false, skip = {line}, "
            f"delim = {literal(delimiter)}, quote = {quote}, escape = {quote}, "
            f"columns = {{{columns}}}, hive_partitioning = false)"
        )

    return Grid(str(dialect), lambda: dialect.rows(lines()), relation, dialect, named_as_table)


def _parquet(copy: Path, database: Database) -> Grid:
    source = f"read_parquet({literal(copy)}, hive_partitioning = false)"
    names = [name for name, *_ in database.all(f"DESCRIBE FROM {source}")]
    aliases = ", ".join(f"c{i}" for i in range(len(names)))
    relation = f"(SELECT coalesce(COLUMNS(*)::VARCHAR, '') FROM {source} t({aliases})) u({aliases})"

    def rows() -> Iterator[Row]:
        return (Row(i, list(row)) for i, row in enumerate(database.each(f"FROM {relation}"), 1))

    return Grid("Parquet", rows, lambda line, width: relation, names=names)


def _workbook(copy: Path, options: Options) -> Grid:
    import openpyxl

    table = copy.with_name("sheet")
    try:
        with copy.open("rb") as file, warnings.catch_warnings(action="ignore"):
            book = openpyxl.load_workbook(file, read_only=True, data_only=True)
            sheet = _sheet(book, options.sheet)
            with table.open("w", encoding="utf-8", newline="") as target:
                writer = csv.writer(target)
                with watching("reading", None, options.progress):
                    writer.writerows(map(_cell_text, row) for row in sheet.values)
    except InputError:
        raise
    except Exception as error:  # openpyxl passes on whatever its zip and XML readers raise.
        raise InputError(f"can't read it as an xlsx workbook: {error}") from None

    def rows() -> Iterator[Row]:
        with table.open(encoding="utf-8", newline="") as file:
            numbered = map(Row, range(1, sys.maxsize), csv.reader(file))
            yield from islice(numbered, options.skip, None)

    return Grid(f"sheet {quoted(sheet.title)}", rows)


def _sheet(book: Any, name: str | None) -> Any:
    for sheet in book.worksheets:
        sheet.reset_dimensions()  # Some writers store a size that would cut rows off.
    filled = [s for s in book.worksheets if any(c is not None for row in s.values for c in row)]
    if name is None:
        chosen = [sheet for sheet in filled if sheet.sheet_state == "visible"]
        chosen = [sheet for sheet in chosen if not _NOTES.fullmatch(sheet.title)] or chosen
    else:
        chosen = [sheet for sheet in filled if sheet.title.casefold() == name.casefold()]
    if not filled:
        raise InputError("the workbook is empty")
    if len(chosen) != 1:
        titles = quoted(*(sheet.title for sheet in filled))
        raise InputError(f"choose one of the sheets {titles} with {spell(sheet=...)}")
    return chosen[0]


def _cell_text(value: object) -> str:
    if isinstance(value, float) and value.is_integer():
        return str(int(value))
    return "" if value is None else str(value)
