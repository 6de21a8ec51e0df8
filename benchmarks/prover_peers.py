"""Other ways to decide a board. Each takes rows, and returns whether the inequality holds."""

import math
from fractions import Fraction

import cvxpy as cp
import numpy as np
import z3
from valiant_valiant_inequality_prover.prover import ineq_solver


def package(rows):
    """valiant-valiant-inequality-prover: floats, two sequences, and no counterexamples."""
    table = [row if len(row) == 3 else (row[0], 0, row[1]) for row in rows]
    return bool(ineq_solver(np.matrix(table, dtype=np.float64)).eq_valid)


def dense_lp(rows):
    """The chapter's program, in floats: a supporting plane at every peg, r^2 constraints."""
    table = np.array(rows, dtype=float)
    points, weights = table[:, :-1], table[:, -1]
    heights, slopes = cp.Variable(len(rows)), cp.Variable(points.shape)
    intercepts = heights - cp.sum(cp.multiply(slopes, points), axis=1)
    planes = slopes @ points.T + intercepts[:, None]
    constraints = [planes <= heights[None, :], intercepts >= 0, weights @ heights >= -1]
    problem = cp.Problem(cp.Minimize(weights @ heights), constraints)
    problem.solve(solver=cp.HIGHS, canon_backend=cp.SCIPY_CANON_BACKEND)
    return problem.value > -0.5


def z3_at_length(rows, length, seconds):
    """For sequences of one length, with all roots cleared. None if time runs out."""
    *inner, outer = (
        [int(x * math.lcm(*(Fraction(y).denominator for y in column))) for x in column]
        for column in zip(*rows, strict=True)
    )
    entries = [[z3.Real(f"x{axis}_{i}") for axis in range(len(inner))] for i in range(length)]

    def monomial(letters, powers):
        factors = [
            (x if e > 0 else 1 / x)
            for x, e in zip(letters, powers, strict=True)
            for _ in range(abs(e))
        ]
        return math.prod(factors, start=z3.RealVal(1))

    sums = [sum(monomial(entry, point) for entry in entries) for point in zip(*inner, strict=True)]
    solver = z3.SolverFor("QF_NRA")
    solver.set("timeout", 1000 * seconds)
    solver.add([x > 0 for entry in entries for x in entry])
    solver.add(
        monomial(sums, [max(e, 0) for e in outer]) < monomial(sums, [max(-e, 0) for e in outer])
    )
    return {"unsat": True, "sat": False}.get(str(solver.check()))
