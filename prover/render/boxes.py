"""Pieces of LaTeX with estimated widths, so that long formulas can be broken into lines.

Widths are in points at 10pt, and err on the wide side. Brackets have fixed sizes rather than
\\left and \\right, so a line may break between them.
"""

from dataclasses import dataclass, replace

from prover.language import vocabulary

# How tightly a box holds together, from a sum of terms to a single symbol.
SUM, OPERATOR, PRODUCT, POWER, ATOM = range(5)
# The size of a subscript or an exponent, against that of the line.
SCRIPT = 0.8
# For each height, what enlarges an opening and a closing bracket, and the width of one.
_SIZES = [
    ("", "", 4.0),
    (r"\bigl", r"\bigr", 4.8),
    (r"\Bigl", r"\Bigr", 6.2),
    (r"\biggl", r"\biggr", 7.6),
]


@dataclass(frozen=True)
class Box:
    """``height`` is the size of bracket that it needs. ``on_break`` begins a line before it."""

    latex: str
    width: float
    height: int = 0
    binds: int = ATOM
    on_break: str = ""

    def __add__(self, other: "Box") -> "Box":
        height = max(self.height, other.height)
        return replace(
            self, latex=self.latex + other.latex, width=self.width + other.width, height=height
        )


EMPTY = Box("", 0)
MINUS = Box("-", 8)
SLASH = Box("/", 5)
DOT = Box(r" \cdot ", 7.5)


def joined(boxes: list[Box], binds: int = ATOM) -> Box:
    """The boxes side by side."""
    latex, width = "".join(box.latex for box in boxes), sum(box.width for box in boxes)
    return Box(latex, width, max(box.height for box in boxes), binds)


def separated(boxes: list[Box], separator: Box) -> list[Box]:
    """With the separator between each two."""
    return [x for box in boxes for x in (separator, box)][1:]


def fences(left: str, right: str, height: int) -> tuple[Box, Box]:
    """Two brackets, of the size that suits this height."""
    opening, closing, width = _SIZES[min(height, len(_SIZES) - 1)]
    width += 2 * ("Vert" in left)
    return Box(opening + left, width, height), Box(closing + right, width, height)


def bracketed(box: Box) -> Box:
    opening, closing = fences("(", ")", box.height)
    return joined([opening, box, closing])


def script(mark: str, box: Box) -> Box:
    """The box as an exponent if the mark is ^, or as a subscript if it is _."""
    latex = box.latex if len(box.latex) == 1 else f"{{{box.latex}}}"
    return Box(mark + latex, box.width * SCRIPT + 0.5)


def word(text: str) -> Box:
    """A letter, the name of a Greek one, digits, or an upright word."""
    if text in vocabulary.GREEK or text == "eps":
        return Box(
            f"\\{'varepsilon' if text == 'eps' else text} ", 8.5 if text[0].isupper() else 6.7
        )
    width = sum(10.8 if c in "MWm" else 8.8 if c.isupper() or c == "w" else 6 for c in text)
    return Box(text if len(text) == 1 or text.isdigit() else rf"\mathrm{{{text}}}", width)
