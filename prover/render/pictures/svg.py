"""Scenes as one SVG picture."""

import math
import textwrap
from collections.abc import Sequence
from dataclasses import replace
from xml.etree.ElementTree import Element, SubElement, tostring

from prover.render.pictures.scene import COLOURS, LINE_HEIGHT, Dot, Scene, Stroke, Text, text_width

# The width of a row in pixels. Scenes wider than _LARGE get a wider row, so that two fit in it.
_PAGE, _WIDE_PAGE, _LARGE = 940, 1240, 400
_PADDING = 10
_TITLE_LINES, _UNDER_TITLE = 6, 6


def to_svg(scenes: Sequence[Scene], title: str = "") -> str:
    """The scenes in rows under the title, each over its caption."""
    cell = max(scene.width for scene in scenes) + _PADDING
    page = _WIDE_PAGE if cell > _LARGE else _PAGE
    across = min(len(scenes), max(1, int(page // cell)))
    width = across * cell + _PADDING
    root = Element("svg", xmlns="http://www.w3.org/2000/svg", role="img")
    SubElement(root, "title").text = " ".join([title, *(scene.caption for scene in scenes)]).strip()
    SubElement(root, "rect", width="100%", height="100%", fill="white")
    top: float = _PADDING
    if title:
        top += _paragraph(root, title, width / 2, top, width, _TITLE_LINES) + _UNDER_TITLE
    for start in range(0, len(scenes), across):
        heights = []
        for column, scene in enumerate(scenes[start : start + across]):
            group = SubElement(
                root, "g", transform=f"translate({_PADDING + column * cell:g} {top:g})"
            )
            for shape in scene.shapes:
                _draw(group, shape)
            caption = _paragraph(
                group, scene.caption, scene.width / 2, scene.height + 4, scene.width
            )
            heights.append(scene.height + caption)
        top += max(heights) + 2 * _PADDING
    root.attrib |= {
        "viewBox": f"0 0 {width:g} {top:g}",
        "width": f"{width:g}",
        "height": f"{top:g}",
        "font-family": "Helvetica, Arial, sans-serif",
        "font-size": "12",
        "text-anchor": "middle",
    }
    return str(tostring(root, encoding="us-ascii").decode())


def _paragraph(
    parent: Element, text: str, centre: float, top: float, width: float, most: int = 40
) -> float:
    """Add the text in at most ``most`` centred lines, and return their height."""
    characters = int(0.95 * width * len(text) / text_width(text)) if text else 80
    lines = textwrap.wrap(text, characters, max_lines=most, break_on_hyphens=False)
    for row, line in enumerate(lines):
        _draw(parent, Text((centre, top + (row + 0.5) * LINE_HEIGHT), line))
    return len(lines) * LINE_HEIGHT


def _draw(parent: Element, shape: Dot | Stroke | Text) -> None:
    colour = f"#{COLOURS[shape.ink]}"
    if isinstance(shape, Dot):
        place = {"cx": f"{shape.at[0]:.1f}", "cy": f"{shape.at[1]:.1f}", "r": f"{shape.radius:g}"}
        SubElement(parent, "circle", place, stroke=colour, fill="none" if shape.hollow else colour)
    elif isinstance(shape, Text):
        place = {"x": f"{shape.at[0]:.1f}", "y": f"{shape.at[1] + 4:.1f}"}
        SubElement(parent, "text", place, fill=colour).text = shape.text
    else:
        (x, y), (u, v) = shape.start, shape.end
        thickness = {"stroke-width": "0.8" if shape.ink == "faint" else "1.8"}
        SubElement(parent, "path", thickness, d=f"M{x:.1f} {y:.1f}L{u:.1f} {v:.1f}", stroke=colour)
        for turn in (-0.4, 0.4) if shape.arrow else ():
            angle = math.atan2(v - y, u - x) + turn
            barb = (u - 8 * math.cos(angle), v - 8 * math.sin(angle))
            _draw(parent, replace(shape, start=barb, arrow=False))
