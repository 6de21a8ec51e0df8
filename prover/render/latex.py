"""Documents as LaTeX fragments that need amsmath only, and fit a 10pt article's line."""

import re
from dataclasses import replace
from itertools import zip_longest

from prover.kernel.statement import Relation, Statement
from prover.kernel.terms import Term, Var
from prover.render.boxes import Box
from prover.render.document import (
    Approximately,
    Block,
    Display,
    Document,
    Heading,
    Inline,
    Paragraph,
    Table,
    Vector,
    Whole,
)
from prover.render.line_breaks import pieces
from prover.render.typeset import RELATIONS, Typesetter

# Widths in points: a line, the longest unbroken formula within prose, and a relation's sign.
_LINE, _INLINE, _RELATION = 335.0, 170.0, 14.0
# The indent of a continued line, a letter of prose, and the gap between a table's columns.
_INDENT, _LETTER, _GUTTER = 20.0, 5.5, 12.0
_TEXT = {
    **{character: "\\" + character for character in "&%$#_{}"},
    **{"\\": r"\textbackslash{}", "^": r"\^{}", "~": r"\~{}", "<": "$<$", ">": "$>$", "|": "$|$"},
    **{"ö": r"\"o", "l_p": r"$\ell_p$", "Cauchy-Schwarz": "Cauchy--Schwarz", "AM-GM": "AM--GM"},
    "Step ": "Step~",
}
_SPECIAL = re.compile("|".join(map(re.escape, sorted(_TEXT, key=len, reverse=True))))


def escape(text: str) -> str:
    """Prose as LaTeX that prints it, with a few names set as they should be."""
    return _SPECIAL.sub(lambda match: _TEXT[match[0]], text)


def tag(note: str) -> str:
    """What sets the note, if there is one, beside a line of a display."""
    return rf" \tag*{{{escape(note)}}}" if note else ""


def to_latex(document: Document) -> str:
    writer, lines = Writer(document.notation), []
    for block, following in zip_longest(document.blocks, document.blocks[1:]):
        if isinstance(block, Paragraph):
            lead = block.lead and rf"\par\smallskip\noindent\textbf{{{escape(block.lead)}}} "
            lines.append((lead + "".join(map(writer.inline, block.parts))).rstrip())
        elif isinstance(block, Heading):
            lines.append(rf"\subsection*{{{escape(block.text)}}}")
        elif isinstance(block, Display):
            lines.append(writer.display(block, "," if _continues(following) else "."))
        else:
            lines.append(writer.table(block))
    body = "\n".join(filter(None, lines)).replace("\n\\end{gather*}\n\\begin{gather*}", r" \\")
    # These two come with amssymb, which the paper may not load.
    symbols = [
        rf"\providecommand{{{name}}}{{\mathrel{{\underset{{\sim}}{{{sign}}}}}}}"
        for name, sign in ((r"\lesssim", "<"), (r"\gtrsim", ">"))
        if name in body
    ]
    return "\n".join([r"\begingroup\sloppy\allowdisplaybreaks", *symbols, body, r"\par\endgroup"])


def whole_document(body: str, packages: str = "amsmath,amssymb,amsthm") -> str:
    preamble = rf"\documentclass{{article}}{chr(10)}\usepackage{{{packages}}}"
    return "\n".join([preamble, r"\begin{document}", body, r"\end{document}"])


def _continues(block: Block | None) -> bool:
    """Whether the block carries on the sentence before it."""
    if isinstance(block, Paragraph):
        return not block.lead and str(block.parts[0])[:1].islower()
    return isinstance(block, Display)


class Writer:
    """The blocks of a document as LaTeX, for a statement that gives the notation."""

    def __init__(self, notation: Statement) -> None:
        self.notation = notation
        self.small = Typesetter(notation, display=False)
        self.large = Typesetter(notation, display=True)

    def inline(self, part: Inline) -> str:
        match part:
            case str():
                return escape(part)
            case Whole(expr):
                return self._math(Typesetter(self.notation, display=False, whole=True), expr)
            case Relation(left, op, right):
                return f"{self.inline(left)[:-1]} {RELATIONS[op]} {self.inline(right)[1:]}"
            case Vector(name, values):
                entries = r",\allowbreak ".join(self.inline(value)[1:-1] for value in values)
                return f"{self.inline(Whole(Var(name)))[:-1]} = ({entries})$"
            case Approximately(digits):
                mantissa, _, exponent = digits.partition("e")
                return f"${mantissa}" + (rf" \times 10^{{{exponent}}}$" if exponent else "$")
        return self._math(self.small, part)

    def _math(self, typesetter: Typesetter, expr: Term) -> str:
        return (
            "$" + r"\allowbreak ".join(box.latex for box in pieces(typesetter, expr, _INLINE)) + "$"
        )

    def display(self, display: Display, stop: str) -> str:
        """An environment for the relations, which ends in the punctuation mark ``stop``."""
        first, lines = self.large.box(display.first), display.lines
        boxes = [self.large.box(line.expr) for line in lines]
        width = first.width + _RELATION + max(box.width for box in boxes)
        notes = [line.full_note for line in lines]
        if width + _LETTER * max(map(len, notes)) > _LINE - _INDENT:
            notes = [line.note for line in lines]
        room = _LINE - _LETTER * max(map(len, notes))
        # The relations line up after the first expression, or under it if it is too wide.
        beside = width <= room or first.width <= 2 * _INDENT
        rows = [] if beside else self._rows(display.first, "&", _LINE - _RELATION)
        room -= _RELATION + (first.width if beside else _INDENT / 2)
        for position, (line, note) in enumerate(zip(lines, notes, strict=True), 1):
            opening = f"{first.latex} &" if not rows else "&" if beside else r"&\quad "
            rows += self._rows(line.expr, f"{opening}{RELATIONS[line.op]} ", room)
            rows[-1] += (stop if position == len(lines) else "") + tag(note)
        if len(rows) == 1:
            return "\n".join([r"\begin{gather*}", rows[0].replace("&", "", 1), r"\end{gather*}"])
        return "\n".join([r"\begin{align*}", " \\\\\n".join(rows), r"\end{align*}"])

    def _rows(self, expr: Term, opening: str, width: float) -> list[str]:
        """The lines of one expression, of which the first begins with ``opening``."""
        rows: list[Box] = []
        whole = self.large.box(expr)
        for piece in [whole] if whole.width <= width else pieces(self.large, expr, width - _INDENT):
            if not rows:
                rows.append(replace(piece, latex=opening + piece.latex))
            elif rows[-1].width + piece.width <= width:
                rows[-1] += piece
            else:
                rows.append(Box(rf"&\qquad {{}}{piece.on_break} ", _INDENT) + piece)
        return [row.latex for row in rows]

    def table(self, table: Table) -> str:
        """A tabular, or a list of the rows if that would be too wide."""
        cells = [[self.inline(cell) for cell in row] for row in (table.header, *table.rows)]
        columns = zip(table.header, *table.rows, strict=True)
        if sum(max(map(self._width, column)) + _GUTTER for column in columns) > _LINE:
            items = [
                ", ".join(f"{a}: {b}" for a, b in zip(cells[0], row, strict=True))
                for row in cells[1:]
            ]
            return "\n".join(
                [r"\begin{itemize}", *(rf"\item {x}" for x in items), r"\end{itemize}"]
            )
        header, *rows = (" & ".join(row) + r" \\" for row in cells)
        opening = r"\begin{center}\renewcommand{\arraystretch}{1.3}\begin{tabular}"
        opening += f"{{{'c' * len(table.header)}}}"
        return "\n".join([opening, header + r" \hline", *rows, r"\end{tabular}\end{center}"])

    def _width(self, cell: Inline) -> float:
        return (
            self.small.box(cell).width
            if isinstance(cell, Term)
            else _LETTER * len(self.inline(cell))
        )
