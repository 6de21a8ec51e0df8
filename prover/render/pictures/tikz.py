"""Scenes as a LaTeX fragment that needs the tikz package."""

import re
from collections.abc import Sequence

from prover.render.latex import escape
from prover.render.pictures.scene import COLOURS, Dot, Place, Scene, Stroke, Text

# Two small scenes, or one large one, fit the 345pt line of a 10pt article.
_POINTS = 0.56
_LINE = 340
_EXPONENT = re.compile(r"\^\((-?[\d/]+)\)")


def to_tikz(scenes: Sequence[Scene]) -> str:
    colours = [
        rf"\definecolor{{peg{ink}}}{{HTML}}{{{code.upper()}}}" for ink, code in COLOURS.items()
    ]
    return "\n".join([r"\begin{center}", *colours, *map(_panel, scenes), r"\end{center}"])


def _panel(scene: Scene) -> str:
    width = min(_LINE, scene.width * _POINTS)
    drawing = [
        rf"\resizebox{{{width:.0f}pt}}{{!}}{{%",
        rf"\begin{{tikzpicture}}[x={_POINTS}pt, y=-{_POINTS}pt, font=\scriptsize, >=stealth]",
        rf"\useasboundingbox (0, 0) rectangle {_place((scene.width, scene.height))};",
        *map(_shape, scene.shapes),
        r"\end{tikzpicture}}\par",
    ]
    opening = rf"\begin{{minipage}}[t]{{{width:.0f}pt}}\centering\footnotesize\vspace{{0pt}}"
    ending = r"\medskip\end{minipage}\allowbreak"
    return "\n".join([opening, *(drawing if scene.shapes else []), _text(scene.caption), ending])


def _shape(shape: Dot | Stroke | Text) -> str:
    colour = f"peg{shape.ink}"
    if isinstance(shape, Dot):
        command = "draw" if shape.hollow else "filldraw"
        return rf"\{command}[{colour}] {_place(shape.at)} circle ({shape.radius * _POINTS:.1f}pt);"
    if isinstance(shape, Text):
        return rf"\node[{colour}, inner sep=0] at {_place(shape.at)} {{{_text(shape.text)}}};"
    style = [colour, "->"] if shape.arrow else [colour]
    if shape.ink != "faint":
        style.append("thick")
    return rf"\draw[{', '.join(style)}] {_place(shape.start)} -- {_place(shape.end)};"


def _text(text: str) -> str:
    pieces = _EXPONENT.split(text)
    return "".join(f"$^{{{piece}}}$" if k % 2 else _plain(piece) for k, piece in enumerate(pieces))


def _plain(text: str) -> str:
    signed = re.sub(r"(?<![A-Za-z])-", "$-$", escape(text))
    return signed.replace(r"\~{}", r"$\approx$").replace("\N{NO-BREAK SPACE}", "~")


def _place(place: Place) -> str:
    return f"({place[0]:.1f}, {place[1]:.1f})"
