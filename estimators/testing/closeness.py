"""``closeness_test``: do two samples come from one distribution?"""

import numpy as np

from estimators.arguments import Seed, a_fraction, a_generator, a_sample_to_test
from estimators.arrays import Floats, Ints
from estimators.samples.sample import Sample
from estimators.testing import tail_bound
from estimators.testing.calibration import BY_BOUND, refine, simulations_for
from estimators.testing.cells import spelled_like
from estimators.testing.result import LISTED, Contributor, TestResult
from estimators.testing.shuffling import subsample
from estimators.testing.simulation import Ranking, batch_sizes
from prover import InputError


def closeness_test(
    sample: Sample,
    other: Sample,
    alpha: float = 0.05,
    rng: Seed = None,
    *,
    simulations: int | None = None,
    progress: bool = False,
) -> TestResult:
    """Test whether two samples, of any sizes, were drawn from the same distribution.

    The null is simulated by dealing the pooled draws out again, so the level is exact. A
    contributor's counts are those of the first sample.

    >>> before = Sample.from_counts({"ok": 950, "slow": 45, "error": 5})
    >>> after = Sample.from_counts({"ok": 440, "slow": 25, "error": 35})
    >>> result = closeness_test(after, before, rng=0)
    >>> result.reject, result.contributors[0].label
    (True, 'error')
    """
    alpha = a_fraction(alpha, "alpha")
    if not (a_sample_to_test(sample).labelled and a_sample_to_test(other, "other").labelled):
        raise InputError("a fingerprint has no labels to compare")
    ours, theirs = sample.counts, spelled_like(other.counts, sample.counts)
    labels = sorted(ours.keys() | theirs.keys(), key=repr)
    first = np.array([ours.get(label, 0) for label in labels])
    second = np.array([theirs.get(label, 0) for label in labels])
    generator = a_generator(rng)
    pvalue, basis = closeness_pvalue(first, second, alpha, generator, simulations, progress)

    totals, share = first + second, sample.n / (sample.n + other.n)
    terms = _unbiased(first, totals, share)
    values = _statistics(first, totals, 0, 0, share)
    return TestResult(
        reject=pvalue <= alpha,
        pvalue=pvalue,
        statistic=float(values[0]),
        n=sample.n,
        method="auto",
        alpha=alpha,
        hypothesis=f"the {sample.n:,} and the {other.n:,} draws come from one distribution",
        basis=basis,
        statistics={"unbiased statistic": float(values[0]), "chi-squared": float(values[1])},
        contributors=[
            Contributor(labels[i], int(first[i]), float(totals[i] * share))
            for i in np.argsort(-terms, kind="stable")[:LISTED]
            if terms[i] > 1e-9
        ],
    )


def closeness_pvalue(
    first: Ints,
    second: Ints,
    alpha: float,
    rng: np.random.Generator,
    simulations: int | None = None,
    progress: bool = False,
) -> tuple[float, str]:
    smaller = min(first, second, key=np.sum)
    order = np.argsort(-(first + second), kind="stable")[: np.count_nonzero(first + second)]
    counts, totals = smaller[order], (first + second)[order]
    n, share = int(counts.sum()), counts.sum() / totals.sum()
    repeated = int(np.count_nonzero(totals > 1))
    samples = simulations_for(alpha, 1 + repeated, simulations)
    if not samples:
        return tail_bound.closeness_pvalue(counts, totals), BY_BOUND

    # Labels seen once count only through how many of them fall to each sample.
    pooled = np.append(totals[:repeated], len(totals) - repeated)

    def values(dealt: Ints) -> Floats:
        return _statistics(dealt[..., :-1], pooled[:-1], dealt[..., -1], pooled[-1], share)

    sizes = batch_sizes(samples, len(pooled), progress)
    null = np.hstack([values(subsample(pooled, n, rng, size)) for size in sizes])
    observed = values(np.append(counts[:repeated], counts[repeated:].sum()))
    pvalue = Ranking(list(null)).pvalue(observed)
    return refine(pvalue, samples, lambda: tail_bound.closeness_pvalue(counts, totals))


def _unbiased(counts: Ints, totals: Ints, share: float) -> Floats:
    """At equal sizes, ((X - Y)^2 - X - Y) / (X + Y)."""
    noise = counts * (1 - share) ** 2 + (totals - counts) * share**2
    return np.asarray(((counts - totals * share) ** 2 - noise) / (totals * share * (1 - share)))


def _statistics(
    counts: Ints, totals: Ints, ones: Ints | int, all_ones: int, share: float
) -> Floats:
    """The unbiased statistic and Pearson's. At equal sizes they differ by a constant."""
    pearson = ((counts - totals * share) ** 2 / (totals * share * (1 - share))).sum(axis=-1)
    pearson = pearson + ones * (1 - share) / share + (all_ones - ones) * share / (1 - share)
    return np.array([_unbiased(counts, totals, share).sum(axis=-1), pearson])
