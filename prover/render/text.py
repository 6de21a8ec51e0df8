"""Documents as terminal text. Formulas are in the plain syntax, so they can be pasted back."""

import re
import textwrap
from dataclasses import replace

from prover.kernel.statement import Relation
from prover.language.printing import show, show_relation
from prover.render.document import (
    Approximately,
    Display,
    Document,
    Heading,
    Inline,
    Paragraph,
    Table,
    Vector,
    Whole,
)

WIDTH = 100
_INDENT = "    "
_UNBROKEN = "\N{NO-BREAK SPACE}"


def to_text(document: Document) -> str:
    lines: list[str] = []
    index = document.notation.index
    for block in document.blocks:
        if isinstance(block, Paragraph):
            if block.lead and lines:
                lines.append("")
            prose = "".join(_kept_whole(part, index) for part in block.parts)
            lines += _wrapped(f"{block.lead} {prose}".strip(), "", "")
        elif isinstance(block, Heading):
            lines += [block.text, "-" * len(block.text)]
        else:
            lines += _display(block, index) if isinstance(block, Display) else _table(block)
    return "\n".join(lines).replace(_UNBROKEN, " ")


def inline(part: Inline, index: str = "i") -> str:
    """One part of a paragraph. ``index`` is the statement's letter for the index."""
    match part:
        case str():
            return part
        case Relation():
            return show_relation(part, index).replace(" == ", " = ")
        case Vector(name, values):
            return f"{name} = ({', '.join(map(show, values))})"
        case Approximately(digits):
            return digits
        case Whole(expr):
            return show(expr, index)
    return show(part, index)


def _kept_whole(part: Inline, index: str) -> str:
    """As ``inline``, but no line will break inside a short formula."""
    text = inline(part, index)
    return text if isinstance(part, str) or len(text) > WIDTH // 2 else text.replace(" ", _UNBROKEN)


def _wrapped(text: str, first: str, later: str) -> list[str]:
    return textwrap.wrap(
        text,
        WIDTH,
        initial_indent=first,
        subsequent_indent=later,
        break_long_words=False,
        break_on_hyphens=False,
    )


def _formula(text: str, first: str, later: str) -> list[str]:
    """Lines break before a + or -, or failing that, before a * or /."""
    terms = re.split(r" (?=[-+] )", text)
    room = WIDTH - len(later)
    joined = [
        t.replace(" ", _UNBROKEN) if len(t) <= room else re.sub(r" (?![*/] )", _UNBROKEN, t)
        for t in terms
    ]
    return _wrapped(" ".join(joined), first, later)


def _display(display: Display, index: str) -> list[str]:
    first = show(display.first, index)
    display = Display(
        display.first, [replace(x, op=x.op.replace("==", "=")) for x in display.lines]
    )
    width = max(len(line.op) for line in display.lines)
    rows = [
        (f"{line.op:>{width}} {show(line.expr, index)}", line.full_note) for line in display.lines
    ]
    widest = len(_INDENT + first) + 1 + max(len(row) for row, _ in rows)
    if widest + max(len(f"   {note}".rstrip()) for _, note in rows) <= WIDTH:
        starts = [first] + [" " * len(first)] * (len(rows) - 1)
        return [
            f"{f'{_INDENT}{start} {row}':<{widest}}   {note}".rstrip()
            for start, (row, note) in zip(starts, rows, strict=True)
        ]
    lines = _formula(first, _INDENT, _INDENT * 2)
    for line in display.lines:
        lines += _formula(show(line.expr, index), f"{_INDENT}  {line.op} ", _INDENT * 3)
        lines[-1] += f"   {line.full_note}".rstrip()
    return lines


def _table(table: Table) -> list[str]:
    rows = [[inline(cell) for cell in row] for row in (table.header, *table.rows)]
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    return [(_INDENT + "   ".join(map(str.ljust, row, widths))).rstrip() for row in rows]
