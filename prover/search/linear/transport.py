"""The board's columns that move weight from a sum to a sink: one for each pair.

There may be a million, so they are made as one float matrix, and exactly only on demand.
"""

from collections.abc import Callable, Hashable, Mapping
from fractions import Fraction
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from prover.kernel.atoms import Atom, Reduced
from prover.kernel.ratios import Exponent
from prover.search.floats import Floats, rough
from prover.search.linear.solver import TOLERANCE

_ZERO, _PLUS, _MINUS = Fraction(0), Fraction(1), Fraction(-1)
# A sink starts with so many near sources and so many in line, and a round adds so many more.
_NEAR, _IN_LINE, _ADDED = 20, 24, 8
# Each source starts with so many near sinks, so that its weight has somewhere to go.
_NEAR_SINKS = 2
_SAME_ANGLE = 1e-10
# A move that is not in line costs as much as one of so many times the mean length.
_DETOUR = 30
# Longer moves cost no more, so that no cost is lost in the rounding of another.
_LONGEST = 1e3


class Transport:
    """The columns, sink by sink. Each takes a unit of a source, and adds its peg to the sink's."""

    def __init__(
        self,
        sinks: list[Reduced],
        sources: list[Reduced],
        row: Callable[[Hashable], int],
        goal: Mapping[Atom, Exponent] | None = None,
    ):
        """``row`` numbers the board's equations by their keys.

        ``goal`` has the powers in a product that is to be at most 1, if no facts bear on it.
        """
        self.sinks, self.sources, self._goal = sinks, sources, goal
        self.axes = list(dict.fromkeys(atom for peg in sinks + sources for atom in peg.body))
        self._source_rows = [row(source) for source in sources]
        self.sink_rows = [[row((sink, x)) for x in (*self.axes, "mass")] for sink in sinks]

    @cached_property
    def here(self) -> Floats:
        """Where the sinks are."""
        return self._places(self.sinks)

    @cached_property
    def there(self) -> Floats:
        """Where the sources are."""
        return self._places(self.sources)

    @cached_property
    def weights(self) -> Floats | None:
        """Of the sinks (negative) and then the sources, if the goal has no other factors."""
        goal = self._goal
        if goal is None or not goal.keys() <= {*self.sinks, *self.sources}:
            return None
        below = [-max(rough(goal.get(sink, _ZERO)), 0) for sink in self.sinks]
        return np.array(below + [-min(rough(goal.get(x, _ZERO)), 0) for x in self.sources])

    def _places(self, pegs: list[Reduced]) -> NDArray[np.float64]:
        places = [[rough(peg.body.get(atom, _ZERO)) for atom in self.axes] for peg in pegs]
        return np.array(places).reshape(len(pegs), len(self.axes))

    def __len__(self) -> int:
        return len(self.sinks) * len(self.sources)

    def ends(self, index: int) -> tuple[Reduced, Reduced]:
        """The sink and the source of a column."""
        sink, source = divmod(index, len(self.sources))
        return self.sinks[sink], self.sources[source]

    def column(self, index: int) -> dict[int, Exponent]:
        """The exact entries of a column, by row."""
        sink, source = divmod(index, len(self.sources))
        body, (*rows, mass) = self.sources[source].body, self.sink_rows[sink]
        column = {row: body[x] for row, x in zip(rows, self.axes, strict=True) if x in body}
        return column | {mass: _PLUS, self._source_rows[source]: _MINUS}

    def entries(self) -> tuple[Floats, NDArray[np.int32], NDArray[np.int64]]:
        """The float entries of all columns in turn, their rows, and how many each column has."""
        count, entries = len(self.sources), len(self.axes) + 2
        data = np.hstack([self.there, np.ones((count, 1)), -np.ones((count, 1))])
        indices = np.empty((len(self.sinks), count, entries), dtype=np.int32)
        indices[:, :, :-1] = np.reshape(self.sink_rows, (len(self.sinks), 1, entries - 1))
        indices[:, :, -1] = self._source_rows
        return np.tile(data.ravel(), len(self.sinks)), indices.ravel(), np.full(len(self), entries)

    def efforts(self) -> Floats:
        """A cost for each column: its length, as short moves make the simpler proofs."""
        return np.ravel(self._distances).clip(max=_LONGEST)

    def detours(self) -> Floats:
        """A further cost for each column that is not in line, as it makes a step of more pegs."""
        return np.where(self._in_line.ravel(), 0.0, _DETOUR * self.efforts().mean())

    @cached_property
    def _distances(self) -> Floats:
        squares = np.zeros((len(self.sinks), len(self.sources)))
        for here, there in zip(self.here.T, self.there.T, strict=True):
            squares += (here[:, None] - there) ** 2
        return np.sqrt(squares)

    @cached_property
    def _in_line(self) -> NDArray[np.bool_]:
        """For each sink, the sources that face another source, or the origin, across it.

        Such a pair bounds the sink in one Hölder step, and the origin stands for monotonicity.
        """
        count = len(self.axes)
        # The pegs are projected on a generic plane, whose points are complex numbers.
        plane = np.random.default_rng(0).normal(size=count) + 1j * np.cos(np.arange(count))
        rays = self.there @ plane - (self.here @ plane)[:, None]
        # Monotonicity takes a source on the origin's side, so that is what the ray must face.
        angles = np.angle(np.column_stack([rays, self.here @ plane]))
        order = np.argsort(angles % np.pi, axis=1)
        angles = np.take_along_axis(angles, order, axis=1)
        starts = np.diff(angles % np.pi, axis=1, prepend=-np.inf) > _SAME_ANGLE
        lines = starts.cumsum().reshape(angles.shape)
        upward = np.bincount(lines.ravel(), angles.ravel() > 0)
        has_both_sides = (upward > 0) & (upward < np.bincount(lines.ravel()))
        faces = np.zeros(angles.shape, dtype=bool)
        np.put_along_axis(faces, order, has_both_sides[lines], axis=1)
        return faces[:, :-1]

    def likely(self) -> NDArray[np.bool_]:
        """Whether each column is worth starting with: its source is near, or in line."""
        nearness = 1 / (1 + self._distances)
        chosen = _largest(nearness, _NEAR) | _largest(nearness * self._in_line, _IN_LINE)
        return np.ravel(chosen | _largest(nearness.T, _NEAR_SINKS).T)

    def best(self, gains: Floats) -> NDArray[np.bool_]:
        """The moves that gain most, for each sink and for each source."""
        table = np.where(gains > TOLERANCE, gains, 0).reshape(self._distances.shape)
        return np.ravel(_largest(table, _ADDED) | _largest(table.T, 1).T)

    def most_to_gain(self, flows: Floats, gains: Floats) -> float:
        """The gain if each source sent all that it sends in ``flows`` by its best move."""
        shape = self._distances.shape
        return float(flows.reshape(shape).sum(axis=0) @ gains.reshape(shape).max(axis=0).clip(0))


def _largest(table: Floats, count: int) -> NDArray[np.bool_]:
    """A mask of the ``count`` largest entries of each row, less those that are not positive."""
    chosen = np.zeros(table.shape, dtype=bool)
    count = min(count, table.shape[1])
    np.put_along_axis(chosen, np.argpartition(-table, count - 1, axis=1)[:, :count], True, axis=1)
    return chosen & (table > 0)
