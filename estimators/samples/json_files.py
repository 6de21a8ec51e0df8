"""JSON, JSON Lines and BIOM as a grid."""

import json
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from estimators.samples.database import Database, file_literal, literal
from estimators.samples.formats import MATRIX_COLUMNS
from estimators.samples.grid import HEAD_ROWS, Grid, cell_text, of_query
from estimators.samples.options import quoted
from prover import InputError

# So much of the start tells a single object from JSON Lines.
_FIRST_CHARACTERS = 1 << 20


def records(path: Path, database: Database) -> Grid:
    """A row for each record of a JSON array or of JSON Lines, or each key of a single object."""
    with path.open(encoding="utf-8-sig") as file:
        start = file.read(_FIRST_CHARACTERS).lstrip()
        # Only between two records does a bracket or brace follow another with no comma.
        is_lines = re.search(r"[]}][ \t]*\n\s*[{[]", start)
        if start[:1] == "{" and not is_lines:
            return _of_object(start + file.read())
    forms = {"{": "auto", "[": "unstructured" if is_lines else "array"}
    form = forms.get(start[:1], "unstructured")
    plain = "compression = 'uncompressed', hive_partitioning = false"
    source = f"read_json_objects({file_literal(path)}, format = '{form}', {plain})"
    head = [json.loads(text) for (text,) in database.all(f"FROM {source} LIMIT {HEAD_ROWS}")]
    values = [x for row in head if row not in (None, {}) for x in _fields(row, "")] or [("", {})]
    pointers = list(dict.fromkeys(pointer for pointer, _ in values))
    names = [p[1:].replace("/", ".").replace("~1", "/").replace("~0", "~") for p in pointers]
    cells = [f"(json ->> {literal(pointer or '$')})" for pointer in pointers]
    has_names = any(isinstance(row, dict) for row in head)
    grid = of_query(database, "JSON", names if has_names else [], cells, source)
    for i in {pointers.index(p) for p, value in values if isinstance(value, dict | list)}:
        grid.unusable[i] = f"{quoted(names[i])} holds arrays or objects: flatten it, as with jq"
    return grid


def _fields(value: Any, pointer: str) -> Iterator[tuple[str, Any]]:
    """Each cell of a record, after its JSON pointer. A record may be a list of cells."""
    if value and (isinstance(value, dict) or (isinstance(value, list) and not pointer)):
        for key, inner in value.items() if isinstance(value, dict) else enumerate(value):
            yield from _fields(inner, f"{pointer}/{str(key).replace('~', '~0').replace('/', '~1')}")
    else:
        yield pointer, value


def _of_object(text: str) -> Grid:
    """The grid of a single JSON object: a BIOM table, or labels and their counts."""
    # Objects stay pairs, so that a repeated key is a repeated label, as in any other table.
    rows = json.loads(text, parse_int=str, parse_float=str, object_pairs_hook=tuple)
    form, names, document = "JSON", list[str](), dict(rows)
    if {"rows", "columns", "data", "matrix_type"} <= document.keys():
        labels, sites = ([dict(x)["id"] for x in document[side]] for side in ("rows", "columns"))
        entries = document["data"]
        if document["matrix_type"] == "dense":
            entries = ((i, j, n) for i, row in enumerate(entries) for j, n in enumerate(row))
        form, names = "BIOM", MATRIX_COLUMNS
        rows = [(labels[int(i)], sites[int(j)], n) for i, j, n in entries]
    elif any(isinstance(value, tuple | list) for _, value in rows):
        advice = "pick it out, as with `jq .data`, or in pandas save with orient='records'"
        raise InputError(f"the table is somewhere inside this JSON: {advice}")
    return Grid(form, lambda: enumerate((list(map(cell_text, row)) for row in rows), 1), names)
