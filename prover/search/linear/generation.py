"""A large board's program, solved on few of its moves.

A vertex uses few. So it starts from the likely ones, and adds those that the prices ask for.
"""

from __future__ import annotations

import numpy as np
import scipy

from prover.search.floats import Floats
from prover.search.linear.planes import refuting_pair
from prover.search.linear.solver import MANY_ROWS, Mask, nearest
from prover.search.linear.transport import Transport

_MOST_ROUNDS = 60
# The moves that are left out can't make up a miss of which they could gain only this share.
_HOPELESS = 0.8
# So much of the costs still breaks ties, and is never worth a miss.
_FAINT = 1e-2


class Generation:
    """The moves are the matrix's last columns. Those that were once chosen stay so."""

    def __init__(self, matrix: scipy.sparse.csc_array, moves: Transport) -> None:
        self._matrix, self._moves, self._first = matrix, moves, matrix.shape[1] - len(moves)
        self._chosen = np.concatenate([np.ones(self._first, dtype=bool), moves.likely()])

    def with_detours(self, costs: Floats) -> Floats:
        """Costs that favour steps of three pegs, with which both solver and proof are quicker."""
        return costs + np.pad(self._moves.detours(), (self._first, 0))

    def nearest(
        self, target: Floats, costs: Floats, free: Mask | None = None, *, hasty: bool = False
    ) -> tuple[Floats, Floats]:
        """As ``solver.nearest``, but the costs only break ties.

        If ``hasty``, it stops once the prices show that the target is out of reach.
        """
        matrix, moves, first, chosen = self._matrix, self._moves, self._first, self._chosen
        free = np.zeros(len(costs), dtype=bool) if free is None else free
        chosen |= free

        def solve(weight: float, *, vertex: bool) -> tuple[Floats, Floats]:
            x = np.zeros(len(costs))
            x[chosen], prices = nearest(
                matrix[:, chosen], target, weight * costs[chosen], free[chosen], vertex=vertex
            )
            return x, prices

        x, prices = solve(1, vertex=True)
        for turn in range(_MOST_ROUNDS):
            if not prices.any():
                is_vertex = not turn or (len(target) < MANY_ROWS and not free.any())
                return (x, prices) if is_vertex else solve(_FAINT, vertex=True)
            if hasty and (pair := refuting_pair(moves, prices)) is not None:
                return x, pair
            gains = (prices @ matrix)[first:]
            if hasty and moves.most_to_gain(x[first:], gains) < _HOPELESS * prices @ target:
                return x, prices
            if not (added := moves.best(np.where(chosen[first:], 0, gains))).any():
                break
            chosen[first:] |= added
            # From here on only the prices matter, and a tidy vertex would cost more time.
            x, prices = solve(0, vertex=False)
        # Costs, and a point that is no vertex, both blur the prices.
        return solve(0, vertex=True)
