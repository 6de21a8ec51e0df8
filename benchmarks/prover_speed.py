"""The prover's speed, parsing and exact check included, against its peers in the same run."""

import multiprocessing
import random
import re
import resource
import statistics
import subprocess
import sys
import time
from concurrent.futures import ProcessPoolExecutor
from fractions import Fraction
from functools import partial
from itertools import product
from pathlib import Path
from tempfile import TemporaryDirectory

from prover_peers import dense_lp, package, z3_at_length

from estimators.tables import Table
from prover import InputError, Result, bound, check, prove, solve

sys.path.insert(0, str(Path(__file__).parents[1] / "tests"))
from generators import CASES, board_of_size, case, lost_board, rows_as_text, won_board

HALF, THIRD = Fraction(1, 2), Fraction(1, 3)
Z3_SECONDS = 10
COMMAND = str(Path(sys.executable).with_name("pegprover"))
USAGE = """
import resource, subprocess, sys
status = subprocess.call(sys.argv[1:], stdout=subprocess.DEVNULL)
used = resource.getrusage(resource.RUSAGE_CHILDREN)
print(status, used.ru_utime + used.ru_stime, used.ru_maxrss)
"""
# The code was tuned on boards with other seeds.
SEEDS = (501, 502, 503)
QUANTITIES = [
    "sum(x^3)",
    "sum(y^3)",
    "n",
    "sum(x*y^2)",
    "sum(x^5*y)",
    "max(y)",
    "min(x)",
    "sum(x/y)",
]
VARIANCE = ["3*sqrt(k)/(eps^2*m)", "k/(eps^3*m^2)", "2*k^2/(eps*m^3)", "5/(eps^4*m)", "k^4/m^5"]


def example_1_14(eps):
    return [(-2, -1), (-1, 3), (0, -2 - eps), (1, 3), (2, -1)]


PAPER = {
    "Cauchy-Schwarz": [(2, 0, HALF), (0, 2, HALF), (1, 1, -1)],
    "Hölder": [(3, 0, THIRD), (0, 3 * HALF, 2 * THIRD), (1, 1, -1)],
    "monotonicity": [(2, -HALF), (1, 1)],
    "Eq. 1.3": [(2, -2 * THIRD, 2), (2, -THIRD, -1), (1, 0, -2), (0, 2 * THIRD, 3 * HALF)],
    "Example 1.14, eps = 0": example_1_14(0),
    "Example 1.14, eps = 0.1": example_1_14(Fraction(1, 10)),
    "Example 1.14, eps = 1e-12": example_1_14(Fraction(1, 10**12)),
}


def processor_seconds():
    """Of this process and those it has waited for. Other work on the machine adds little."""
    children = resource.getrusage(resource.RUSAGE_CHILDREN)
    return time.process_time() + children.ru_utime + children.ru_stime


def timed(action, repeats=5):
    """Its answer, and the median of the seconds."""
    times = []
    for _ in range(repeats):
        start = processor_seconds()
        answer = action()
        times.append(processor_seconds() - start)
    return answer, statistics.median(times)


def show(header, rows, caption):
    print(Table(header, rows, caption).text(), end="\n\n", flush=True)


def case_files():
    times = {}
    for known in CASES:
        try:
            times[known["id"]] = timed(
                partial(prove, known["statement"], known["assume"], timeout=3), 3
            )[1]
        except InputError:
            continue
    slowest = max(times[known["id"]] for known in CASES if known["tier"] == "parameters")
    print(f"{len(times)} cases: median {1e3 * statistics.median(times.values()):.1f} ms")
    print(f"the slowest with parameters: {slowest:.2f} s")


def cold_start():
    def run(*words):
        return timed(partial(subprocess.run, words, check=True, capture_output=True))[1]

    cold = run(COMMAND, "prove", case("eq-1-3")["statement"])
    imports = run(sys.executable, "-c", "import cvxpy, sympy")
    print(f"cold prove: {cold:.2f} s, {cold / imports:.2f} times importing cvxpy and sympy")
    print(f"--help: {run(COMMAND, '--help'):.2f} s\n")


def papers_examples():
    table = []
    for name, rows in PAPER.items():
        ours, mine = timed(partial(prove, rows), 21)
        theirs, peer = timed(partial(package, rows), 21)
        table.append((name, bool(ours), theirs, round(1e3 * mine, 1), round(peer / mine, 2)))
    show(
        ("board", "holds", "the package says", "ms", "times faster"), table, "The paper's examples"
    )

    table = []
    for name in ("Cauchy-Schwarz", "Eq. 1.3", "Example 1.14, eps = 0"):
        mine = timed(partial(prove, PAPER[name]))[1]
        for length in (2, 3, 4):
            holds, peer = timed(partial(z3_at_length, PAPER[name], length, Z3_SECONDS), 1)
            table.append(
                (name, length, "timed out" if holds is None else str(holds), round(peer / mine, 1))
            )
    show(("board", "length", "z3 says", "times faster"), table, "z3 at one length, against all")


def against(peer, sums):
    for kind in ("true", "false", "skewed false"):
        ours, theirs, wrong = [], [], 0
        for seed in SEEDS:
            rows = board_of_size(random.Random(seed), sums, kind)
            result, mine = timed(partial(prove, rows), 3)
            holds, other = timed(partial(peer, rows), 1)
            assert bool(result) == (kind == "true")
            wrong += holds != bool(result)
            ours.append(mine)
            theirs.append(other)
        mine, other = statistics.median(ours), statistics.median(theirs)
        yield peer.__name__, sums, kind, round(mine, 3), round(other / mine, 1), wrong


def largest(kind):
    rows = board_of_size(random.Random(0), 2000, kind)
    result, seconds = timed(partial(prove, rows), 1)
    kilobytes = re.search(r"VmHWM:\s*(\d+)", Path("/proc/self/status").read_text())[1]
    return kind, len(rows), result.verdict, round(seconds, 1), int(kilobytes) // 1024


def by_a_hair(seed):
    """A skewed board of about 1,200 sums that is false by 1e-20."""
    rows = lost_board(random.Random(seed), 250, 2, Fraction(1, 10**20), reach=66)
    result, seconds = timed(partial(prove, [(10 * x + 9 * y, x + y, w) for x, y, w in rows]), 1)
    return len(rows), result.verdict, round(seconds, 1)


def features():
    """What can be asked of a result, each on a fresh one."""
    asked = {
        "text": str,
        "LaTeX": Result.latex,
        "SVG": Result.svg,
        "HTML": Result.html,
        "Coq": lambda result: result and result.coq(),
        "save and check": lambda result: check(result.to_json()),
    }
    for ask in asked.values():
        ask(prove(PAPER["Eq. 1.3"]))
    table = []
    for sums, kind in product((8, 40, 300), ("true", "skewed false")):
        decide = partial(prove, rows_as_text(board_of_size(random.Random(SEEDS[0]), sums, kind)))
        times = [
            timed(decide, 3)[1],
            *(timed(partial(ask, decide()), 1)[1] for ask in asked.values()),
        ]
        table.append((sums, kind, *(round(1e3 * seconds) for seconds in times)))
    show(("sums", "board", "prove", *asked), table, "Milliseconds, from plain text")


def command(*words):
    """The seconds and the megabytes of one run."""
    # A process starts with the peak memory of its parent, so a small one comes in between.
    done = subprocess.run([sys.executable, "-c", USAGE, COMMAND, *words], capture_output=True)
    status, seconds, kilobytes = done.stdout.split()
    assert int(status) in (0, 1), words
    return round(float(seconds), 2), int(kilobytes) // 1024


def questions(folder):
    """Each as a name, a call in Python, and the words of the same command."""
    for count in (2, 5):
        powers = (f"{x}^{name}" for x, name in zip(QUANTITIES[:count], "abcdf", strict=False))
        claim = f"sum(x^2*y) <= {' * '.join(powers)}"
        yield f"solve, {count} exponents", partial(solve, claim), ["solve", claim]
    for count in (2, 8):
        using = ", ".join(QUANTITIES[:count])
        words = ["bound", "sum(x^2*y)", "--using", using]
        yield f"bound, {count} quantities", partial(bound, "sum(x^2*y)", using), words
    for count in (1, 3, 5):
        claim = f"{' + '.join(VARIANCE[:count])} <= 1/6"
        words = ["solve", claim, "--for", "m"]
        yield f"sample size, terms: {count}", partial(solve, claim, "m"), words
    for sums in (8, 300):
        claim = rows_as_text(board_of_size(random.Random(SEEDS[0]), sums, "true"))
        yield f"prove, {sums} sums", partial(prove, claim), ["prove", claim]
        (saved := folder / f"{sums}.json").write_text(certificate := prove(claim).to_json())
        yield f"check, {sums} sums", partial(check, certificate), ["check", saved]
    for count in (100, 2000):
        rng = random.Random(SEEDS[0])
        boards = (won_board(rng, 2, 2) if k % 2 else lost_board(rng, 1, 2, 1) for k in range(count))
        lines = list(map(rows_as_text, boards))
        (batch := folder / f"{count}.txt").write_text("\n".join(lines))
        yield f"batch, {count} lines", partial(decide_each, lines), ["prove", "--batch", batch]


def decide_each(lines):
    return [prove(line).verdict for line in lines]


def commands():
    solve("k/m + 1/m^2 <= 1", "m")  # loads sympy
    with TemporaryDirectory() as folder:
        table = [
            (name, round(timed(partial(written, call), 1)[1], 2), *command(*words))
            for name, call, words in questions(Path(folder))
        ]
    show(("task", "Python", "command", "MB"), table, "Seconds, the text of the answer included")


def written(call):
    return str(call())


def main():
    case_files()
    cold_start()
    papers_examples()
    table = [*against(package, 20), *against(dense_lp, 170), *against(dense_lp, 300)]
    header = ("peer", "sums", "board", "seconds", "times faster", "peer wrong")
    show(header, table, "Random boards, the median of three")
    show(("sums", "verdict", "seconds"), list(map(by_a_hair, range(3))), "False by 1e-20")
    features()
    commands()
    with ProcessPoolExecutor(
        1, multiprocessing.get_context("spawn"), max_tasks_per_child=1
    ) as pool:
        table = list(pool.map(largest, ("true", "false", "skewed false")))
    show(("board", "sums", "verdict", "seconds", "MB"), table, "The largest boards")


if __name__ == "__main__":
    main()
