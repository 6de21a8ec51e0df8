"""Documents as HTML, with formulas in MathML, which browsers typeset with no script or font."""

import re
from functools import lru_cache
from html import escape

from latex2mathml.converter import convert

from prover.kernel.statement import Relation, Statement
from prover.kernel.terms import Term, Var
from prover.render import line_breaks
from prover.render.document import (
    Approximately,
    Block,
    Display,
    Document,
    Heading,
    Inline,
    Paragraph,
    Vector,
    Whole,
)
from prover.render.latex import Writer
from prover.render.typeset import RELATIONS, Typesetter

# Long formulas come in pieces of about this many points, between which a line may break.
# With its indent, the widest piece fits a screen of 320 pixels.
_PIECE = 125.0
# A side of a relation moves to the next line whole, and is broken only if it is too wide even then.
# Its later lines hang further in, so that they read as its continuation.
_SIDE = "display:inline-block;padding:.15em 0 .15em {0}em;text-indent:-{0}em"
# The opening tag of a bar or a slash.
_TIGHT = re.compile(r"<mo(?=[^>]*>(?:&#x0007C;|\||&#x0002F;)</mo>)")
_CLOSING = re.compile(r"\\[bB]igg?r(?:\\[a-zA-Z]+ ?|.)")


def to_html(document: Document) -> str:
    writer = _Writer(document.notation)
    return "\n".join(map(writer.block, document.blocks))


class _Writer:
    def __init__(self, notation: Statement) -> None:
        self._latex = Writer(notation)
        self._whole = Typesetter(notation, display=False, whole=True)

    def block(self, block: Block) -> str:
        if isinstance(block, Heading):
            return f"<h3>{escape(block.text)}</h3>"
        if isinstance(block, Paragraph):
            lead = f"<strong>{escape(block.lead)}</strong> " if block.lead else ""
            return f"<p>{lead}{''.join(map(self._inline, block.parts))}</p>"
        if isinstance(block, Display):
            return self._display(block)
        rows = [
            "".join(f"<{tag}>{self._inline(cell)}</{tag}>" for cell in row)
            for tag, row in [("th", block.header), *(("td", row) for row in block.rows)]
        ]
        return _scrolling(f"<table>{''.join(f'<tr>{row}</tr>' for row in rows)}</table>")

    def _inline(self, part: Inline) -> str:
        if isinstance(part, str):
            return escape(part).replace("l_p", "&#8467;<sub>p</sub>")
        return "<wbr>".join(map(_math, self._inline_pieces(part)))

    def _inline_pieces(self, part: Term | Relation | Vector | Approximately | Whole) -> list[str]:
        """LaTeX, between any two pieces of which a line may break."""
        match part:
            case Approximately():
                return [self._latex.inline(part)[1:-1]]
            case Whole(expr):
                return _pieces(self._whole, expr)
            case Relation(left, op, right):
                return self._inline_pieces(left) + _pieces(self._latex.small, right, op)
            case Vector(name, values):
                pieces = [f"{self._whole.box(Var(name)).latex} = ("]
                for position, value in enumerate(values, 1):
                    *earlier, last = self._inline_pieces(value)
                    pieces += [*earlier, last + (")" if position == len(values) else ",")]
                return pieces
        return _pieces(self._latex.small, part)

    def _display(self, display: Display) -> str:
        rows = [self._side(display.first)]
        for line in display.lines:
            side = self._side(line.expr, line.op)
            rows.append(side + _note(line.full_note) if line.note else side)
        if len(rows) == 2:
            rows = ["<wbr>".join(rows)]
        return _scrolling("".join(f'<div style="margin:.3em 0 .3em .5em">{x}</div>' for x in rows))

    def _side(self, expr: Term, op: str = "") -> str:
        pieces = _pieces(self._latex.large, expr, op)
        large = (r"\displaystyle " + x.replace(r"\sum_", r"\sum\limits_") for x in pieces)
        return f'<span style="{_SIDE.format(1)}">{"<wbr>".join(map(_math, large))}</span>'


def _note(text: str) -> str:
    """A line's reason. It is indented, whether it follows the formula or moves below it."""
    return f'<wbr><span style="{_SIDE.format(0)};margin-left:1em">{escape(text)}</span>'


def _pieces(typesetter: Typesetter, expr: Term, op: str = "") -> list[str]:
    """The expression in pieces of LaTeX. The first begins with the relation ``op``, if any."""
    first, *others = (box.latex for box in line_breaks.pieces(typesetter, expr, _PIECE))
    # Without an operand before it, a sign would be spaced as that of a negative number.
    others = ["{}" + x if x.startswith((" +", " -")) else x for x in others]
    return [f"{{}}{RELATIONS[op]} {first}" if op else first, *others]


def _scrolling(html: str) -> str:
    return f'<div class="scrolls" style="overflow-x:auto;overflow-y:hidden">{html}</div>'


# The same sum comes up in many steps of a proof.
@lru_cache(maxsize=4096)
def _math(latex: str) -> str:
    latex = re.sub(r"\\[lr]([vV])ert ?", lambda bar: "|" if bar[1] == "v" else "‖", latex)
    # Without braces the converter drops the size of a bracket that has a power.
    mathml = str(convert(_CLOSING.sub(r"{\g<0>}", latex)))
    # A browser would space a slash like a plus, and each bar as that of "a divides b".
    return _TIGHT.sub('<mo lspace="0" rspace="0"', mathml)
