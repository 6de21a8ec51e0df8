"""A large board's program, solved on few of its moves.

A vertex uses few. So it starts from the likely ones, and adds those that the prices ask for.
"""

import numpy as np
from scipy import sparse

from prover.search.floats import Floats
from prover.search.linear.solver import MANY_ROWS, nearest
from prover.search.linear.transport import Transport

_MOST_ROUNDS = 60


def generate(
    matrix: sparse.csc_array, target: Floats, costs: Floats, moves: Transport, *, hasty: bool
) -> tuple[Floats, Floats]:
    """As ``nearest``. The moves are the matrix's last columns, and the costs only break ties.

    If ``hasty``, it stops once the prices show that the target is out of reach.
    """
    first = len(costs) - len(moves)
    chosen = np.concatenate([np.ones(first, dtype=bool), moves.likely()])

    def solve(weight: float) -> tuple[Floats, Floats]:
        x = np.zeros(len(costs))
        x[chosen], prices = nearest(
            matrix[:, chosen], target, weight * costs[chosen], vertex=weight > 0
        )
        return x, prices

    for turn in range(_MOST_ROUNDS):
        # After the first try only the prices matter, and a tidy vertex would cost more time.
        x, prices = solve(0 if turn else 1)
        gains = (prices @ matrix)[first:]
        added = moves.best(np.where(chosen[first:], 0, gains))
        hopeless = moves.most_to_gain(x[first:], gains) < 0.8 * prices @ target
        if not added.any() or (hasty and hopeless):
            break
        chosen[first:] |= added
    needs_vertex = turn and len(target) >= MANY_ROWS and not (hasty and prices.any())
    return solve(1e-2) if needs_vertex else (x, prices)
