"""A polyhedron held both by its inequalities and by its corners, in exact arithmetic.

This is Motzkin's double description method. A ray (1, x) is a point and (0, x) a direction. A cut
(c, a) is the half-space c + a . x >= 0.
"""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property, reduce
from math import gcd, lcm
from operator import and_, mul

from prover import clock
from prover.matrices import echelon

Vector = tuple[Fraction, ...]
# Rays and cuts matter only up to a positive factor, and whole numbers are far quicker.
_Whole = tuple[int, ...]

# A direction is tried this far out.
_FAR = 1000
_MOST_TRIALS = 1000


@dataclass
class _Ray:
    """Bit k of ``tight`` is set if the ray lies on the boundary of cut k."""

    vector: _Whole
    tight: int

    @cached_property
    def corner(self) -> Vector:
        scale, *place = self.vector
        return tuple(Fraction(x, scale) for x in place)


class Polyhedron:
    """All of space, until it is cut."""

    def __init__(self, dimension: int) -> None:
        size = range(dimension + 1)
        origin, *self._lines = [tuple(int(i == j) for j in size) for i in size]
        self._rays = [_Ray(origin, 0)]
        self._cuts: list[Vector] = [tuple(map(Fraction, origin))]

    @property
    def corners(self) -> list[Vector]:
        """No corners if it is empty. If it holds whole lines, a point on each smallest face."""
        return [ray.corner for ray in self._rays if ray.vector[0]]

    @property
    def directions(self) -> list[Vector]:
        """Those in which it is unbounded, each with a largest coordinate of 1 or -1."""
        vectors = [*(ray.vector for ray in self._rays), *self._lines, *map(_minus, self._lines)]
        return [tuple(Fraction(x, max(map(abs, v))) for x in v[1:]) for v in vectors if not v[0]]

    def cut(self, cut: Vector) -> None:
        """Keep the points x with cut[0] + cut[1:] . x >= 0."""
        normal, bit = _whole(cut), 1 << len(self._cuts)
        if line := next((line for line in self._lines if _height(normal, line)), None):
            self._cut_line(normal, bit, line)
        else:
            self._cut_rays(normal, bit)
        self._cuts.append(cut)

    def _cut_line(self, normal: _Whole, bit: int, line: _Whole) -> None:
        """Half of the line is left as a ray. All else slides along it onto the cut."""
        self._lines.remove(line)
        half = line if _height(normal, line) > 0 else _minus(line)
        self._lines = [_between(normal, half, other) for other in self._lines]
        self._rays = [_Ray(_between(normal, half, x.vector), x.tight | bit) for x in self._rays]
        self._rays.append(_Ray(half, bit - 1))

    def _cut_rays(self, normal: _Whole, bit: int) -> None:
        """The rays outside give way to the points at which edges cross the cut."""
        heights = [(ray, _height(normal, ray.vector)) for ray in self._rays]
        inside = [ray for ray, height in heights if height > 0]
        outside = [ray for ray, height in heights if height < 0]
        crossings = [
            _Ray(_between(normal, first.vector, second.vector), first.tight & second.tight | bit)
            for first, second in self._edges(inside, outside)
        ]
        for ray in (ray for ray, height in heights if not height):
            ray.tight |= bit
        self._rays = [ray for ray, height in heights if height >= 0] + crossings

    def _edges(self, inside: list[_Ray], outside: list[_Ray]) -> Iterator[tuple[_Ray, _Ray]]:
        """The pairs that are the only two rays on all the cuts that they share."""
        if not outside:
            return
        # An edge has two dimensions in the cone of rays, and each cut takes away at most one.
        fewest = len(self._cuts[0]) - len(self._lines) - 2
        # For each cut, a bit for each ray that lies on it.
        holders: dict[int, int] = defaultdict(int)
        for number, ray in enumerate(self._rays):
            for cut in _bits(ray.tight):
                holders[cut] |= 1 << number
        every = (1 << len(self._rays)) - 1
        for first in inside:
            clock.remaining()
            for second in outside:
                if (shared := first.tight & second.tight).bit_count() >= fewest:
                    if reduce(and_, (holders[k] for k in _bits(shared)), every).bit_count() == 2:
                        yield first, second

    def touches(self, cut: Vector) -> frozenset[_Whole]:
        """The rays of the face on which one of its cuts is an equation."""
        normal = _whole(cut)
        return frozenset(ray.vector for ray in self._rays if not _height(normal, ray.vector))

    def lies_on(self, cut: Vector) -> bool:
        """Whether one of its cuts is an equation throughout."""
        return len(self.touches(cut)) == len(self._rays)

    def description(self) -> tuple[list[Vector], list[Vector]]:
        """Independent equations, and the inequalities that are needed beside them."""
        touched = {cut: self.touches(cut) for cut in self._cuts}
        flat = list(filter(self.lies_on, touched))
        # With the constant last, the unknowns are the pivots.
        equations = [(row[-1], *row[:-1]) for row in echelon([(*c[1:], c[0]) for c in flat])]
        faces = {rays: cut for cut, rays in touched.items() if cut not in flat}
        inequalities = []
        for rays, cut in faces.items():
            if any(ray[0] for ray in rays) and not any(rays < other for other in faces):
                for equation in equations:
                    share = next(c for c, x in zip(cut[1:], equation[1:], strict=True) if x)
                    cut = tuple(c - share * x for c, x in zip(cut, equation, strict=True))
                inequalities.append(cut)
        return equations, inequalities


def carve(polyhedron: Polyhedron, examine: Callable[[Vector], list[Vector] | str]) -> str:
    """Cut it until ``examine`` has no cut for its corners, nor far along its directions.

    Returns what was in the way, if that could not be done.
    """
    passed: set[Vector] = set()
    for _ in range(_MOST_TRIALS):
        corners = polyhedron.corners
        far = [
            tuple(x + _FAR * step for x, step in zip(corner, direction, strict=True))
            for corner in corners[:1]
            for direction in polyhedron.directions
        ]
        point = next((x for x in (*corners, *far) if x not in passed), None)
        if point is None:
            return ""
        if isinstance(cuts := examine(point), str):
            return cuts
        if not cuts:
            passed.add(point)
        for cut in cuts:
            polyhedron.cut(cut)
    return "the set has too many faces"


def violates(point: Sequence[Fraction], cut: Vector) -> bool:
    """Whether the cut excludes the point."""
    return cut[0] + sum(a * x for a, x in zip(cut[1:], point, strict=True)) < 0


def dot(first: Vector, second: Vector) -> Fraction:
    return sum((a * b for a, b in zip(first, second, strict=True) if a and b), Fraction(0))


def _bits(mask: int) -> Iterator[int]:
    """The positions of the bits that are set."""
    while mask:
        yield (position := mask.bit_length() - 1)
        mask ^= 1 << position


def _whole(vector: Vector) -> _Whole:
    scale = lcm(*(x.denominator for x in vector))
    return tuple(x.numerator * (scale // x.denominator) for x in vector)


def _minus(vector: _Whole) -> _Whole:
    return tuple(-x for x in vector)


def _height(normal: _Whole, vector: _Whole) -> int:
    return sum(map(mul, normal, vector))


def _between(normal: _Whole, inside: _Whole, other: _Whole) -> _Whole:
    """The other vector plus the multiple of the one inside that brings it onto the cut."""
    above, below = _height(normal, inside), _height(normal, other)
    mixture = [above * x - below * y for x, y in zip(other, inside, strict=True)]
    common = gcd(*mixture)
    return tuple(x // common for x in mixture)
