"""The calls to cvxpy. Its failures are ordinary, because nothing rests on its answers.

cvxpy and the parts of scipy load on first use. They take longer to load than all else, and many
statements need neither.
"""

from __future__ import annotations

import math
from typing import TYPE_CHECKING, Any

import numpy as np
import scipy
from numpy.typing import NDArray

from prover import clock
from prover.search.floats import Floats

if TYPE_CHECKING:
    import cvxpy as cp

Mask = NDArray[np.bool_]

# From here on an interior point, moved to a vertex afterwards, beats the simplex method.
MANY_ROWS = 900
# HiGHS's own, for both the equations and the duals.
TOLERANCE = 1e-7
_PANIC = "PanicException"


def attempt(problem: cp.Problem, solver: str, **options: Any) -> bool:
    """Whether the solver found an optimum."""
    import cvxpy as cp

    if (seconds := clock.remaining()) < math.inf:
        options["time_limit"] = seconds
    # These are the steps of problem.solve, less its warnings, which only a change to the whole
    # process could silence.
    try:
        data, chain, inverse = problem.get_problem_data(solver, solver_opts=options)
        answer = chain.solve_via_data(problem, data, solver_opts=options)
        problem.unpack(chain.invert(answer, inverse))
    except BaseException as error:
        # Clarabel's panics are no Exceptions, and their class can't be imported.
        if isinstance(error, cp.SolverError | ValueError) or type(error).__name__ == _PANIC:
            return False
        raise
    return problem.status in (cp.OPTIMAL, cp.OPTIMAL_INACCURATE)


def minimise(
    matrix: scipy.sparse.csc_array,
    target: Floats,
    costs: Floats,
    free: Mask | None = None,
    *,
    vertex: bool = True,
) -> tuple[Floats | None, Floats | None]:
    """A best x >= 0 with matrix x = target, and row prices. Without x, they are a ray.

    The ``free`` entries of x may be negative.
    """
    import cvxpy as cp

    if free is not None and free.any():
        x = cp.Variable(len(costs), bounds=[np.where(free, -np.inf, 0), np.inf])
    else:
        x = cp.Variable(len(costs), nonneg=True)
    balance = matrix @ x == target
    problem = cp.Problem(cp.Minimize(costs @ x), [balance])
    # A board has nothing to presolve and is well scaled, so both steps only cost time.
    options: dict[str, Any] = {"presolve": "off", "simplex_scale_strategy": 0}
    options["run_crossover"] = "on" if vertex else "off"
    for method in ("simplex",) if len(target) < MANY_ROWS else ("ipm", "simplex"):
        if attempt(problem, cp.HIGHS, highs_options=options | {"solver": method}):
            return x.value, -np.asarray(balance.dual_value)
    ray = balance.dual_value if problem.status == cp.INFEASIBLE else None
    return None, None if ray is None else ray * np.sign(ray @ target)


def nearest(
    matrix: scipy.sparse.csc_array,
    target: Floats,
    costs: Floats,
    free: Mask | None = None,
    *,
    vertex: bool = True,
) -> tuple[Floats, Floats]:
    """The x that misses the target least; and if it misses, the row prices that say why."""
    rows, size = matrix.shape
    slack = scipy.sparse.eye_array(rows, format="csc")
    penalty = 1 / np.maximum(1, abs(matrix).max(axis=1).toarray().ravel())
    # Or else giving up the goal altogether may be the cheapest miss, and its prices say nothing.
    penalty *= np.where(target, 1 + rows, 1)
    elastic = scipy.sparse.hstack([matrix, slack, -slack], "csc")
    costs = np.concatenate([costs, penalty, penalty])
    free = None if free is None else np.pad(free, (0, 2 * rows))
    x, prices = minimise(elastic, target, costs, free, vertex=vertex)
    if x is None or prices is None:
        return np.zeros(size), np.zeros(rows)
    return x[:size], prices if x[size:].sum() > TOLERANCE else np.zeros(rows)
