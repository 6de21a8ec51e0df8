"""A sheet of an xlsx workbook as a grid."""

import re
import warnings
import zipfile
from pathlib import Path
from typing import Any

from estimators.samples.grid import Grid, cell_text
from estimators.samples.options import Options, doubt, quoted

# Sheets with such names describe the data.
_NOTES = re.compile(r"read[ _-]?me|notes?|about|info|metadata|legend", re.I)
# A streamed sheet shows neither formulas nor merged cells, so its XML is searched for them.
_FORMULA = re.compile(rb'<c r="(\w+)"([^>]*)><f(?:[^>]*/>|[^>]*>[^<]*</f>)(?:<v>([^<]*))?')
_MERGED = re.compile(rb'mergeCell ref="(\w+:\w+)"')


def workbook(path: Path, options: Options) -> Grid:
    """The saved values of the one sheet with data, or of the sheet that was asked for."""
    from openpyxl import load_workbook, utils

    with path.open("rb") as file, warnings.catch_warnings(action="ignore"):
        sheet = _sheet(load_workbook(file, read_only=True, data_only=True), options.sheet)
        rows, archive = [list(map(cell_text, row)) for row in sheet.values], zipfile.ZipFile(file)
        xml = archive.read(sheet._worksheet_path)
        # A program that can't calculate may save 0, and ask Excel to calculate on opening.
        is_stale = b'fullCalcOnLoad="1"' in archive.read("xl/workbook.xml")
    grid = Grid(f"sheet {quoted(sheet.title)}", lambda: enumerate(rows, 1))
    for cell, attributes, value in _FORMULA.findall(xml):
        if (is_stale and value == b"0") or not (value or b't="str"' in attributes):
            column, row, *_ = utils.range_boundaries(cell.decode())
            rows[row - 1][column - 1] = "0"  # An empty column would be passed over.
            advice = "is a formula with no saved value: open the workbook and save it"
            grid.unusable.setdefault(column - 1, f"{cell.decode()} {advice}")
    # A merged name holds for each of its rows. A merged count belongs to no one of them.
    for span in map(bytes.decode, _MERGED.findall(xml)):
        left, top, _, bottom = utils.range_boundaries(span)
        for cells in rows[top - 1 : bottom]:
            cells += [""] * (left - len(cells))
            cells[left - 1] = rows[top - 1][left - 1]
            if top > 1 and cells[left - 1].isdecimal():
                grid.uncountable[left - 1] = f"the merged cells {span} share a count: unmerge them"
    rows[:] = [cells if i >= options.skip and any(cells) else [] for i, cells in enumerate(rows)]
    return grid


def _sheet(book: Any, name: str | None) -> Any:
    """The sheet with this name or, if that is None, the only visible one with data."""
    for sheet in book.worksheets:
        sheet.reset_dimensions()  # Some writers store a size that would cut rows off.
    filled = [s for s in book.worksheets if any(c is not None for row in s.values for c in row)]
    chosen = [sheet for sheet in filled if sheet.sheet_state == "visible"]
    chosen = [sheet for sheet in chosen if not _NOTES.fullmatch(sheet.title)] or chosen
    if name is not None:
        chosen = [sheet for sheet in filled if sheet.title.casefold() == name.casefold()]
    if filled and len(chosen) != 1:
        raise doubt(f"choose one of the sheets {quoted(*(s.title for s in filled))}", sheet=...)
    return (chosen or book.worksheets)[0]
