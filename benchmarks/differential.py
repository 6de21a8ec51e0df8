"""The tests' search for a contradicted verdict, on more random statements than they have time for.

python benchmarks/differential.py [COUNT [--violated]]
"""

import sys
from collections import Counter
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parents[1] / "tests"))
sys.path.insert(0, str(Path(__file__).parents[1] / "tests" / "prover" / "search"))

from generators import AnalyticStatements, Statements
from test_differential import admissible_points, examine, holds_where_defined

from prover import InputError, prove
from prover.language.printing import show_claim, show_hypotheses
from prover.language.reading import read_statement

# The tests take the seeds below it.
FIRST_SEED = 1000
TRIES, SECONDS, BATCH = 12, 2, 500
KINDS = Statements, AnalyticStatements


def is_violated(seed, kind):
    """Whether the independent evaluator finds a point at which the statement fails."""
    statement, assume = kind(seed).draw()
    try:
        read = read_statement(statement, assume)
    except InputError:
        return False
    names = {"sequences": read.sequences, "scalars": read.scalars}
    points = admissible_points(names | {"assume": show_hypotheses(read)}, seed, TRIES)
    claim = show_claim(read)
    return "~" not in claim and not all(holds_where_defined(point, claim) for point in points)


def verdicts_on(seeds, kind):
    """Only a statement with such a point can have a violated proof, so only those are searched."""
    verdicts = Counter()
    for seed in seeds:
        try:
            if not is_violated(seed, kind):
                continue
            verdict = prove(*kind(seed).draw(), timeout=SECONDS).verdict
        except InputError:
            verdict = "refused"
        except Exception as error:
            # One fault must not end an hour's run.
            verdict = f"raised {error!r}"
        verdicts[verdict] += 1
        if verdict not in ("refuted", "unknown", "refused"):
            print(verdict, kind.__name__, seed, kind(seed).draw(), flush=True)
    return verdicts


def hunt(count):
    """So many statements of each kind, on all cores, with the totals so far after each batch."""
    seeds = range(FIRST_SEED, FIRST_SEED + count)
    batches = [(seeds[k : k + BATCH], kind) for k in range(0, count, BATCH) for kind in KINDS]
    drawn, verdicts = 0, Counter()
    with ProcessPoolExecutor() as pool:
        for (batch, _), found in zip(
            batches, pool.map(verdicts_on, *zip(*batches, strict=True)), strict=True
        ):
            drawn, verdicts = drawn + len(batch), verdicts + found
            print(drawn, "drawn; those violated:", dict(verdicts), flush=True)
    return "proved" in verdicts


def main(count=250):
    for kind in KINDS:
        seeds = range(FIRST_SEED, FIRST_SEED + int(count))
        print(kind.__name__, dict(Counter(examine(seed, kind) for seed in seeds)), flush=True)


if __name__ == "__main__":
    if "--violated" in sys.argv:
        sys.exit(hunt(int(sys.argv[1])))
    else:
        main(*sys.argv[1:])
