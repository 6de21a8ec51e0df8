"""The prover's speed, parsing and exact check included, against references in the same run."""

import random
import statistics
import subprocess
import sys
import time
from collections.abc import Callable
from fractions import Fraction
from pathlib import Path

import cvxpy as cp
import numpy as np

sys.path.insert(0, str(Path(__file__).parents[1] / "tests"))

from generators import CASES, case, lost_board, won_board

from prover import InputError, prove


def seconds(action: Callable[[], object], repeats: int = 3) -> float:
    times = []
    for _ in range(repeats):
        start = time.perf_counter()
        action()
        times.append(time.perf_counter() - start)
    return statistics.median(times)


def dense_lp(rows: list[tuple]) -> bool:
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


def board_of_size(sums: int, holds: bool, seed: int) -> list[tuple]:
    for moves in range(sums // 8, sums):
        rng = random.Random(seed)
        reach = 6 + sums // 20
        rows = won_board(rng, moves, 2, reach) if holds else lost_board(rng, moves, 2, Fraction(1))
        if len({row[:-1] for row in rows}) >= sums:
            return rows
    raise ValueError(f"no board of {sums} sums")


def case_files() -> None:
    times = []
    for known in CASES:
        try:
            times.append(seconds(lambda c=known: prove(c["statement"], c["assume"])))
        except InputError:
            continue
    print(
        f"case files: median {1e3 * statistics.median(times):.1f} ms over {len(times)} statements"
    )
    tiny = case("example-1-14-tiny")["statement"]
    print(f"Example 1.14 at eps = 1e-12: {1e3 * seconds(lambda: prove(tiny)):.0f} ms")


def against_dense(sums: int) -> None:
    for holds in (True, False):
        ours, theirs = [], []
        for seed in range(3):
            rows = board_of_size(sums, holds, seed)
            assert bool(prove(rows)) == holds
            ours.append(seconds(lambda r=rows: prove(r)))
            theirs.append(seconds(lambda r=rows: dense_lp(r), 1))
        mine, dense = statistics.median(ours), statistics.median(theirs)
        kind = "true" if holds else "false"
        print(f"{sums} sums, {kind}: {mine:.2f} s, dense LP {dense:.2f} s, {dense / mine:.0f}x")


def cold_start() -> None:
    def run(*command: str) -> float:
        return seconds(lambda: subprocess.run(command, check=True, capture_output=True), 5)

    command = str(Path(sys.executable).with_name("pegprover"))
    cold = run(command, "prove", case("eq-1-3")["statement"])
    imports = run(sys.executable, "-c", "import cvxpy, sympy")
    print(f"cold prove: {cold:.2f} s, {cold / imports:.2f} times importing cvxpy and sympy")
    print(f"--help: {run(command, '--help'):.2f} s")


if __name__ == "__main__":
    case_files()
    cold_start()
    against_dense(170)
