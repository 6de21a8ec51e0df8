"""Level, power and speed of the tests, beside SciPy."""

import argparse
import sys
import time
import tracemalloc
from functools import partial
from pathlib import Path

import numpy as np
from scipy import stats

from estimators import Sample, closeness_test, identity_test
from estimators.tables import Table
from estimators.testing.alternatives import alternatives
from estimators.testing.calibrated import Null
from estimators.testing.planning import draws_needed, power_function
from estimators.testing.simulation import Ranking, batches

sys.path.insert(0, str(Path(__file__).parents[1] / "tests"))
from shapes import draw, exercise_1_5, two_tiers, uniform, zipf

K, TV, ALPHA = 10_000, 0.25, 0.05
NULLS = {
    "uniform": uniform(K),
    "Zipf 1": zipf(K),
    "Exercise 1.5": exercise_1_5(K),
    "100 cells hold 99%": two_tiers(K),
}


def show(header, rows, caption):
    print(Table(header, rows, caption).text(), end="\n\n", flush=True)


def level(rng):
    rows = []
    for name, p in NULLS.items():
        for n in (20, 200, 2000, K, 10 * K):
            null, rejected = Null("auto", p, n), []
            for _ in range(5):
                # The test's own steps, with one set of null samples serving 400 trials.
                ranking = Ranking(list(null.simulate(1999, rng)))
                values = np.hstack([null.values(batch) for batch in batches(p, n, 400, rng)])
                rejected += [ranking.pvalue(column) <= ALPHA for column in values.T]
            peer = [stats.chisquare(rng.multinomial(n, p), n * p).pvalue for _ in range(500)]
            rows.append((name, n, np.mean(rejected), np.mean(np.array(peer) <= ALPHA)))
    show(("null", "n", "identity_test", "chisquare"), rows, "False rejections, of 2,000 and 500")

    rows = []
    for name, p in NULLS.items():
        for sizes in (100, 2000), (2000, 2000):
            ours, peer = [], []
            for _ in range(1000):
                counts = np.array([rng.multinomial(n, p) for n in sizes])
                samples = map(Sample.from_counts, counts)
                ours.append(closeness_test(*samples, rng=rng, simulations=99).reject)
                peer.append(stats.chi2_contingency(counts[:, counts.any(axis=0)]).pvalue <= ALPHA)
            rows.append((name, str(sizes), np.mean(ours), np.mean(peer)))
    show(("null", "sizes", "closeness_test", "chi2_contingency"), rows, "Of 1,000 pairs")


def needs(p, others, rng, test="identity", method="auto", alpha=ALPHA, trials=600):
    power = power_function(p, test, method, alpha, trials, rng)
    return {name: draws_needed(partial(power, q), 0.8) for name, q in others.items()}


def power(rng):
    rows, wins = [], []
    for name, p in NULLS.items():
        others = alternatives(p, TV, rng)
        ours, pearson = needs(p, others, rng), needs(p, others, rng, method="pearson")
        proven = needs(p, others, rng, alpha=1e-9, trials=100)
        worst = [max(found.values()) for found in (ours, pearson, proven)]
        rows.append((name, *worst, round(worst[2] / worst[0], 1)))
        wins += [(name, q, ours[q], pearson[q]) for q in others if ours[q] > 1.2 * pearson[q]]
    header = ("null", "identity_test", "calibrated Pearson", "at 1e-9", "ratio")
    show(header, rows, "Draws for 80% power against the worst alternative")
    show(("null", "alternative", "identity_test", "Pearson"), wins, "Where Pearson wins")

    rows = []
    for name in ("uniform", "Zipf 1"):
        p = NULLS[name]
        q = alternatives(p, TV, rng)["pairs, by the 2/3 power"]

        def peer_power(n, p=p, q=q):
            tables = (np.array([rng.multinomial(n, p), rng.multinomial(n, q)]) for _ in range(300))
            return np.mean([stats.chi2_contingency(t[:, t.any(0)]).pvalue <= ALPHA for t in tables])

        ours = needs(p, {"q": q}, rng, test="closeness", trials=400)["q"]
        rows.append((name, ours, draws_needed(peer_power, 0.8)))
    show(("null", "closeness_test", "chi2_contingency"), rows, "Draws a side for 80% power")


def speed(rng):
    def seconds(action):
        start = time.perf_counter()
        action()
        return time.perf_counter() - start

    n, simulations = 10_000, 1999
    for name, p in ("uniform", uniform(10**6)), ("Zipf 1", zipf(10**6)):
        counts = rng.multinomial(n, p)
        run = partial(identity_test, Sample.from_counts(counts), p, simulations=simulations)
        ours = seconds(run)
        tracemalloc.start()
        run()
        peak = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        peer = seconds(
            partial(
                stats.monte_carlo_test,
                counts,
                lambda size, p=p: rng.multinomial(n, p, size[0]),
                lambda x, axis, p=p: ((x - n * p) ** 2 / (n * p)).sum(axis),
                n_resamples=simulations,
                batch=10,
                alternative="greater",
            )
        )
        print(
            f"k = 1e6, n = 1e4, {name}: {ours:.2f} s and {peak / 1e6:.0f} MB, "
            f"{peer / ours:.0f} times faster than monte_carlo_test"
        )
    large = partial(identity_test, draw(zipf(100), 10**9, rng), zipf(100))
    print(f"k = 100, n = 1e9: {seconds(large):.3f} s")


PARTS = {"level": level, "power": power, "speed": speed}


def main(arguments=None):
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", choices=PARTS)
    only = parser.parse_args(arguments).only
    for part in [only] if only else PARTS:
        PARTS[part](np.random.default_rng(0))


if __name__ == "__main__":
    main()
