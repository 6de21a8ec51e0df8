"""Tables for the terminal, spreadsheets and notebooks. Users' labels stay text in each."""

import csv
import html
import io
import re
from collections.abc import Sequence
from dataclasses import dataclass

# How a cell begins that a spreadsheet would run, unless it is a plain number.
_FORMULA = re.compile(r"\s*[=+\-@]|[\t\r]")
_NUMBER = re.compile(r"[+-]?\d+(\.\d+)?")


@dataclass(frozen=True)
class Table:
    """Rows under a header, with a ``caption`` above and a ``note`` below."""

    header: Sequence[str]
    rows: Sequence[Sequence[object]]
    caption: str = ""
    note: str = ""

    def text(self) -> str:
        cells = [list(self.header), *([shown(cell) for cell in row] for row in self.rows)]
        widths = [max(map(len, column)) for column in zip(*cells, strict=True)]
        numeric = [
            not any(isinstance(row[i], str) for row in self.rows) for i in range(len(widths))
        ]
        lines = [
            "  ".join(
                cell.rjust(width) if right else cell.ljust(width)
                for cell, width, right in zip(row, widths, numeric, strict=True)
            ).rstrip()
            for row in cells
        ]
        parts = [printable(self.caption), "\n".join(lines) if self.rows else "", self.note]
        return "\n\n".join(filter(None, parts))

    def csv(self) -> str:
        output = io.StringIO()
        writer = csv.writer(output, lineterminator="\n")
        writer.writerows([_inert(cell) for cell in row] for row in (self.header, *self.rows))
        return output.getvalue().removesuffix("\n")

    def html(self) -> str:
        def line(tag: str, row: Sequence[object]) -> str:
            return "<tr>" + "".join(f"<{tag}>{_html(shown(c))}</{tag}>" for c in row) + "</tr>"

        body = "".join(line("td", row) for row in self.rows)
        table = f"<table><thead>{line('th', self.header)}</thead><tbody>{body}</tbody></table>"
        caption, note = (
            f"<p>{_html(text)}</p>" if text else "" for text in (self.caption, self.note)
        )
        # These classes keep a notebook from typesetting a label with dollar signs in it.
        opening = '<div class="tex2jax_ignore mathjax_ignore">'
        return f"{opening}{caption}{table if self.rows else ''}{note}</div>"


class Tabular:
    """A result that shows itself as its table, in print and in Jupyter."""

    def table(self) -> Table:
        raise NotImplementedError

    def __str__(self) -> str:
        return self.table().text()

    def _repr_html_(self) -> str:
        return self.table().html()


def shown(cell: object) -> str:
    """A cell's text for a reader: a number rounded, and a label on one line."""
    if isinstance(cell, float):
        return f"{cell:,.0f}" if 1e4 <= abs(cell) < 1e15 else f"{cell:.5g}"
    if isinstance(cell, int) and not isinstance(cell, bool):
        return f"{cell:,}"
    return "" if cell is None else printable(str(cell)).replace("\n", "\\n")


def counted(number: float, noun: str) -> str:
    """A whole number of things in words, as "1 draw" or "1,200 draws"."""
    digits = f"{number:,}" if isinstance(number, int) else f"{number:,.0f}"
    return f"{digits} {noun}" if number == 1 else f"{digits} {noun}s"


def printable(text: str) -> str:
    """The text with control characters spelled out, so that a label can't steer the terminal."""
    return "".join(c if c.isprintable() or c == "\n" else ascii(c)[1:-1] for c in text)


def _html(text: str) -> str:
    return html.escape(text).replace("\n", "<br>")


def _inert(cell: object) -> object:
    """The cell for CSV, after an apostrophe if a spreadsheet would run it as a formula."""
    risky = isinstance(cell, str) and _FORMULA.match(cell) and not _NUMBER.fullmatch(cell)
    return f"'{cell}" if risky else cell
