"""A picture as plain shapes, so that SVG and TikZ show the same thing. y grows downward."""

import math
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

Place = tuple[float, float]
Ink = Literal["plain", "faint", "positive", "negative", "move"]

COLOURS: dict[Ink, str] = {
    "plain": "1a1a1a",
    "faint": "8a8f98",
    "positive": "1f5fbf",
    "negative": "c0392b",
    "move": "1d7a46",
}
LINE_HEIGHT = 15.0
# The width of a scene that a phone shows at about its own size.
NARROW = 300
# Of an average character, on the wide side for the fonts of both formats.
_CHARACTER = 7.3
# The narrow and the wide characters, against that.
_WIDTHS = dict.fromkeys(" \N{NO-BREAK SPACE},.()/:;il", 0.6) | dict.fromkeys("+-=MWmw~", 1.3)

# Labels are tried on rings around their anchor: above, below, beside, and then in between.
_NEAREST, _BETWEEN_RINGS = 9, 7
_DIRECTIONS = [
    (math.cos(sixteenths * math.pi / 8), math.sin(sixteenths * math.pi / 8))
    for sixteenths in (4, 12, 0, 8, 2, 6, 10, 14, *range(1, 16, 2))
]
# A label that is further away gets a leader, which starts clear of the anchor's dot.
_NEAR, _LEADER_GAPS = 20, (6, 0)
# A leader is tested at these shares of its way. If it is blocked, it counts as so much longer.
_LEADER_MARKS, _BLOCKED_LEADER = (3 / 8, 4 / 8, 5 / 8, 6 / 8), 40
# To a label, a stroke is a row of small squares.
_BETWEEN_MARKS, _THIN, _THICK = 9, 2, 6


@dataclass(frozen=True)
class Dot:
    at: Place
    radius: float
    ink: Ink
    hollow: bool = False


@dataclass(frozen=True)
class Stroke:
    start: Place
    end: Place
    ink: Ink
    arrow: bool = False


@dataclass(frozen=True)
class Text:
    """One line, centred on ``at``."""

    at: Place
    text: str
    ink: Ink = "plain"


class Box(NamedTuple):
    """A rectangle around the centre (x, y)."""

    x: float
    y: float
    width: float
    height: float

    def meets(self, others: Iterable["Box"]) -> bool:
        x, y, width, height = self
        for u, v, w, h in others:
            if abs(y - v) < (height + h) / 2 and abs(x - u) < (width + w) / 2:
                return True
        return False

    def overlap(self, others: Iterable["Box"]) -> float:
        """How far it reaches into each of them across, times how far down, added up."""
        x, y, width, height = self
        return sum(
            across * down
            for u, v, w, h in others
            if (down := (height + h) / 2 - abs(y - v)) > 0
            and (across := (width + w) / 2 - abs(x - u)) > 0
        )

    def nearest(self, place: Place) -> Place:
        """Its point that is nearest to the place."""
        return (
            min(max(place[0], self.x - self.width / 2), self.x + self.width / 2),
            min(max(place[1], self.y - self.height / 2), self.y + self.height / 2),
        )


def text_width(text: str) -> float:
    """An estimate, in pixels."""
    return sum(_WIDTHS.get(character, 1) for character in text) * _CHARACTER


@dataclass
class Scene:
    """``caption`` is set under the drawing, by the format's own means."""

    width: float
    height: float
    caption: str = ""
    shapes: list[Dot | Stroke | Text] = field(default_factory=list)
    # A label must keep off dots and texts, and had better keep off the marks along the strokes.
    _taken: list[Box] = field(default_factory=list)
    _crossed: list[Box] = field(default_factory=list)

    def dot(self, dot: Dot) -> None:
        self.shapes.append(dot)
        self._taken.append(Box(*dot.at, 2 * dot.radius + 2, 2 * dot.radius + 2))

    def stroke(self, stroke: Stroke, gaps: tuple[float, float] = (0, 0)) -> None:
        """``gaps`` are left free at its two ends."""
        length = math.dist(stroke.start, stroke.end)
        if length > sum(gaps) + 1:
            start = _along(stroke.start, stroke.end, gaps[0] / length)
            end = _along(stroke.start, stroke.end, 1 - gaps[1] / length)
            self.shapes.append(Stroke(start, end, stroke.ink, stroke.arrow))
            marks = int(length / _BETWEEN_MARKS) + 1
            size = _THIN if stroke.ink == "faint" else _THICK
            places = (_along(start, end, k / marks) for k in range(marks + 1))
            self._crossed += [Box(x, y, size, size) for x, y in places]

    def write(self, centre: Place, lines: Sequence[tuple[str, Ink]]) -> Box:
        """Write the lines around the centre, and return the box that they take."""
        top = centre[1] - (len(lines) - 1) * LINE_HEIGHT / 2
        for row, (text, ink) in enumerate(lines):
            self.shapes.append(Text((centre[0], top + row * LINE_HEIGHT), text, ink))
        self._taken.append(box := Box(*centre, *_size(lines)))
        return box

    def label(self, anchor: Place, lines: Sequence[tuple[str, Ink]]) -> None:
        """Write the lines in the nearest free place, if any, with a leader if that is far."""
        least, best = math.inf, None
        # What is near the anchor is the likeliest to be in the way.
        self._taken.sort(key=lambda box: math.dist(anchor, (box.x, box.y)))
        for distance, box in self._places(anchor, *_size(lines)):
            if distance >= least:
                break
            if not box.meets(self._taken) and (cost := self._cost(anchor, distance, box)) < least:
                least, best = cost, (distance, box)
        if best:
            distance, box = best
            if distance > _NEAR:
                self.stroke(Stroke(anchor, box.nearest(anchor), "faint"), _LEADER_GAPS)
            self.write((box.x, box.y), lines)

    def _cost(self, anchor: Place, distance: float, box: Box) -> float:
        """Of a label in this box: its distance, and more if it or its leader is in the way."""
        cost = distance + box.overlap(self._crossed) / 2
        if distance > _NEAR:
            leader = (Box(*_along(anchor, (box.x, box.y), x), _THIN, _THIN) for x in _LEADER_MARKS)
            if any(mark.meets(self._taken) for mark in leader):
                cost += _BLOCKED_LEADER
        return cost

    def _places(self, anchor: Place, width: float, height: float) -> Iterator[tuple[float, Box]]:
        """Boxes of this size within the scene, ever further from the anchor, with that distance."""
        for distance in range(_NEAREST, int(self.width), _BETWEEN_RINGS):
            for across, up in _DIRECTIONS:
                reach = max(abs(across), abs(up))
                x = anchor[0] + across * distance + across / reach * width / 2
                y = anchor[1] - up * distance - up / reach * height / 2
                if width / 2 <= x <= self.width - width / 2:
                    if height / 2 <= y <= self.height - height / 2:
                        yield distance, Box(x, y, width, height)


def _size(lines: Sequence[tuple[str, Ink]]) -> tuple[float, float]:
    """The width and the height that the lines take, with a margin."""
    return max(text_width(text) for text, _ in lines) + 4, len(lines) * LINE_HEIGHT + 2


def _along(start: Place, end: Place, share: float) -> Place:
    return start[0] + share * (end[0] - start[0]), start[1] + share * (end[1] - start[1])
