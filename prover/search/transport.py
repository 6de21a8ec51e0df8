"""The board's columns that move weight from a sum to a sink: one for each pair.

There may be a million, so they are made as one float matrix, and exactly only on demand.
"""

from collections.abc import Callable, Hashable
from fractions import Fraction

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from prover.kernel.algebra import Atom
from prover.search.floats import rough

_PLUS, _MINUS = Fraction(1), Fraction(-1)


class Transport:
    def __init__(self, sinks: list[Atom], sources: list[Atom], row: Callable[[Hashable], int]):
        self.sinks, self.sources = sinks, sources
        self._axes = list(dict.fromkeys(atom for peg in sinks + sources for atom in peg.body))
        self._source_rows = [row(source) for source in sources]
        self._sink_rows = [[row((sink, x)) for x in (*self._axes, "mass")] for sink in sinks]
        self._there, self._here = self._places(sources), self._places(sinks)

    def _places(self, pegs: list[Atom]) -> NDArray[np.float64]:
        places = [[rough(peg.body.get(atom, 0)) for atom in self._axes] for peg in pegs]
        return np.array(places).reshape(len(pegs), len(self._axes))

    def __len__(self) -> int:
        return len(self.sinks) * len(self.sources)

    def ends(self, index: int) -> tuple[Atom, Atom]:
        sink, source = divmod(index, len(self.sources))
        return self.sinks[sink], self.sources[source]

    def column(self, index: int) -> dict[int, Fraction]:
        sink, source = divmod(index, len(self.sources))
        body, (*rows, mass) = self.sources[source].body, self._sink_rows[sink]
        column = {row: body[x] for row, x in zip(rows, self._axes, strict=True) if x in body}
        return column | {mass: _PLUS, self._source_rows[source]: _MINUS}

    def matrix(self, rows: int) -> sparse.csc_array:
        count, entries = len(self.sources), len(self._axes) + 2
        data = np.hstack([self._there, np.ones((count, 1)), -np.ones((count, 1))])
        indices = np.empty((len(self.sinks), count, entries), dtype=np.int32)
        indices[:, :, :-1] = np.reshape(self._sink_rows, (len(self.sinks), 1, entries - 1))
        indices[:, :, -1] = self._source_rows
        starts = np.arange(len(self) + 1) * entries
        parts = np.tile(data.ravel(), len(self.sinks)), indices.ravel(), starts
        return sparse.csc_array(parts, shape=(rows, len(self)))

    def efforts(self) -> NDArray[np.float64]:
        """Short moves make the simpler proofs."""
        offsets = self._here[:, None, :] - self._there[None, :, :]
        return np.ravel(np.linalg.norm(offsets, axis=2)).clip(max=1e3)
