"""``closeness_test``: do two samples come from one distribution?"""

from estimators.arguments import Seed, a_fraction, a_generator, a_sample_to_test
from estimators.arrays import Ints
from estimators.samples.sample import Sample
from estimators.testing import tail_bound
from estimators.testing.calibration import Calibration
from estimators.testing.cells import side_by_side
from estimators.testing.dealing import Deal
from estimators.testing.distances import tolerant_test
from estimators.testing.findings import Findings
from estimators.testing.result import TestResult
from estimators.testing.simulation import Batch
from prover import InputError


def closeness_test(
    sample: Sample,
    other: Sample,
    alpha: float = 0.05,
    rng: Seed = None,
    *,
    tolerance: float = 0.0,
    simulations: int | None = None,
    progress: bool | None = None,
) -> TestResult:
    """Test whether two samples, of any sizes, were drawn from the same distribution.

    The null is simulated by dealing the pooled draws out again, so the level is exact. A
    contributor's counts are those of the first sample. With a ``tolerance``, the hypothesis is
    that the two distributions are within that total variation distance.

    >>> before = Sample.from_counts({"ok": 950, "slow": 45, "error": 5})
    >>> after = Sample.from_counts({"ok": 440, "slow": 25, "error": 35})
    >>> result = closeness_test(after, before, rng=0)
    >>> result.reject, result.contributors[0].label
    (True, 'error')
    """
    alpha = a_fraction(alpha, "alpha")
    if tolerance:
        if simulations is not None:
            raise InputError("a test with a tolerance takes no simulations")
        return tolerant_test(sample, a_sample_to_test(other, "other"), tolerance, alpha)
    labels, first, second = side_by_side(sample, other)
    calibration = Calibration(alpha, a_generator(rng), simulations, progress)
    pvalue, basis = closeness_pvalue(first, second, calibration)
    null = Deal(first + second, sample.n)
    observed = null.observed(first)
    notes, contributors = Findings(null, observed, labels).report(alpha, pvalue <= alpha)
    # Added up in an order that does not depend on that of the labels.
    statistic = float(null.statistic(Batch.stacked([observed.distinct_entries()]))[0])
    return TestResult.at_level(
        alpha,
        pvalue,
        basis,
        statistic=statistic,
        n=sample.n,
        method="auto",
        hypothesis=f"the {sample.n:,} and the {other.n:,} draws come from one distribution",
        statistics={"unbiased statistic": statistic},
        contributors=contributors,
        notes=notes,
    )


def closeness_pvalue(first: Ints, second: Ints, calibration: Calibration) -> tuple[float, str]:
    """The p-value for two samples' counts of each label, and words for where it comes from."""
    totals = first + second
    counts, totals = min(first, second, key=lambda side: side.sum())[totals > 0], totals[totals > 0]
    null = Deal(totals, int(counts.sum()))
    observed = null.observed(counts)
    return calibration.pvalue(
        null.scores(observed)[0],
        null.simulate,
        null.work,
        lambda: tail_bound.closeness_pvalue(null, observed),
    )
