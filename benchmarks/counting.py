"""Memory and time to count a file of draws, beside collections.Counter.

Run: python benchmarks/counting.py [DRAWS]. Each count runs in its own process. Needs Linux.
"""

import multiprocessing
import re
import sys
import tempfile
import time
from collections import Counter
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

import numpy as np

from estimators import Sample

BATCH = 1_000_000


def write_draws(path, draws):
    """Zipf's law over as many labels as draws, which makes about a fifth of them distinct."""
    rng = np.random.default_rng(0)
    with path.open("w") as file:
        for start in range(0, draws, BATCH):
            ranks = (draws ** rng.random(min(BATCH, draws - start))).astype(int)
            file.write("".join(f"w{rank}\n" for rank in ranks.tolist()))


def with_sample(path):
    return dict(Sample.read(path).fingerprint)


def with_counter(path):
    with path.open() as file:
        return dict(Counter(Counter(file).values()))


def measured(count, path):
    start = time.perf_counter()
    fingerprint = count(path)
    seconds = time.perf_counter() - start
    # getrusage would include the parent's peak.
    kilobytes = re.search(r"VmHWM:\s*(\d+)", Path("/proc/self/status").read_text())[1]
    return fingerprint, seconds, int(kilobytes) * 1024 / 1e9


def in_a_new_process(count, path):
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
        return pool.submit(measured, count, path).result()


def main(draws):
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "draws.txt")
        write_draws(path, draws)
        ours, seconds, peak = in_a_new_process(with_sample, path)
        theirs, peer_seconds, peer_peak = in_a_new_process(with_counter, path)
        assert ours == theirs, "the fingerprints differ"
        print(f"{draws:,} draws, {sum(ours.values()):,} labels, {path.stat().st_size / 1e6:.0f} MB")
    print(f"Sample.read  {peak:.2f} GB  {seconds:.1f} s  ({seconds / peer_seconds:.2f} of Counter)")
    print(f"Counter      {peer_peak:.2f} GB  {peer_seconds:.1f} s")


if __name__ == "__main__":
    main(int(float(sys.argv[1])) if sys.argv[1:] else 10**8)
