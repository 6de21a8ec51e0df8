"""``homogeneity_test``: do many samples come from one distribution?"""

from collections.abc import Hashable, Iterable, Mapping
from typing import Any

import numpy as np

from estimators.arguments import Seed, a_fraction, a_generator, a_sample_to_test
from estimators.arrays import Ints
from estimators.matching import spelled_like
from estimators.samples.sample import Sample
from estimators.testing.calibration import Calibration
from estimators.testing.contingency import Contingency
from estimators.testing.evidence import Sign, weighed
from estimators.testing.findings import SPREAD, draws_against
from estimators.testing.result import LISTED, Contributor, TestResult
from estimators.testing.simulation import Batch
from prover import InputError

# A sign with such a p-value is named at any level: far out, rough ones fall short of the bound.
_CLEAR = 1e-3


def homogeneity_test(
    samples: Iterable[Sample] | Mapping[Any, Sample],
    alpha: float = 0.05,
    rng: Seed = None,
    *,
    simulations: int | None = None,
    progress: bool | None = None,
) -> TestResult:
    """Test whether samples, in a list or by name, were all drawn from the same distribution.

    With a sample for each value of one column of a table, that is the test that the two columns
    are independent. The draws are dealt out again, so the level is exact however sparse they are.
    A contributor's label is a pair: the sample's name or index, and the label.

    >>> days = [[50, 30, 20], [48, 33, 19], [20, 30, 50]]
    >>> result = homogeneity_test([Sample.from_counts(day) for day in days], rng=0)
    >>> result.reject, result.contributors[0].label
    (True, (2, 2))
    """
    alpha, named = a_fraction(alpha, "alpha"), _named(samples)
    calibration = Calibration(alpha, a_generator(rng), simulations, progress)
    labels, cells, counts = _table(list(named.values()))
    totals = np.zeros(len(labels), dtype=np.int64)
    np.add.at(totals, cells // len(named), counts)
    null = Contingency(totals, np.array([sample.n for sample in named.values()]))
    observed = null.observed(cells, counts)
    pvalue, basis = calibration.pvalue(
        null.scores(observed)[0], null.simulate, null.work, lambda: null.bound(observed)
    )
    statistic, n = float(null.by_sample(observed)[0] @ (1 - null.shares)), int(totals.sum())
    contributors = _contributors(null, observed, list(named), labels)
    notes = _findings(null, observed, list(named), contributors, alpha) if pvalue <= alpha else []
    return TestResult.at_level(
        alpha,
        pvalue,
        basis,
        statistic=statistic,
        n=n,
        method="auto",
        hypothesis=f"the {len(named):,} samples, of {n:,} draws in all, come from one distribution",
        statistics={"unbiased statistic": statistic},
        contributors=contributors,
        notes=notes,
    )


def _named(samples: Iterable[Sample] | Mapping[Any, Sample]) -> dict[Hashable, Sample]:
    """The samples by name or index, checked."""
    if not isinstance(samples, Iterable):
        raise InputError(f"expected a list or mapping of samples, not {type(samples).__name__}")
    named = dict(samples.items() if isinstance(samples, Mapping) else enumerate(samples))
    if len(named) < 2:
        raise InputError(f"expected at least two samples to compare, not {len(named)}")
    for name, sample in named.items():
        if not a_sample_to_test(sample, f"sample {name!r}").labelled:
            raise InputError(f"sample {name!r} is a fingerprint, and has no labels to compare")
    a_sample_to_test(Sample.from_fingerprint({sum(x.n for x in named.values()): 1}), "the table")
    return named


def _table(samples: list[Sample]) -> tuple[list[Hashable], Ints, Ints]:
    """The labels in a fixed order, and the cells with draws and their counts."""
    known: set[Hashable] = set()
    columns = []
    for sample in samples:
        # Samples from one file are spelled alike already, and "a" and "A" are then two labels.
        alike = bool(sample.reading) and sample.reading == samples[0].reading
        columns.append(sample.counts if alike else spelled_like(sample.counts, known, strict=False))
        known.update(columns[-1])
    labels = sorted(known, key=repr)
    rows = {label: index * len(samples) for index, label in enumerate(labels)}
    cells = [rows[label] + index for index, column in enumerate(columns) for label in column]
    return labels, np.array(cells), np.array([c for column in columns for c in column.values()])


def _contributors(
    null: Contingency, observed: Batch, names: list[Hashable], labels: list[Hashable]
) -> list[Contributor]:
    """The cells that are furthest out, if by more than a standard deviation."""
    divergences, found = null.divergences(observed)[0], []
    for entry in np.argsort(-divergences, kind="stable")[:LISTED]:
        row, column = divmod(int(observed.whose[entry]), len(names))
        count, expected = int(observed.counts[0, entry]), null.totals[row] * null.shares[column]
        if (count - expected) ** 2 > expected:
            found.append(Contributor((names[column], labels[row]), count, float(expected)))
    return found


def _findings(
    null: Contingency,
    observed: Batch,
    names: list[Hashable],
    contributors: list[Contributor],
    alpha: float,
) -> list[str]:
    """Sentences on what a rejected table shows."""
    strength, notes = weighed(null.surprises(observed)), []
    clear = -np.log(max(alpha, _CLEAR))
    if strength[Sign.SAMPLE][0] >= clear and len(names) > 2:
        furthest = names[int(np.argmax(null.apart(null.by_sample(observed))))]
        notes.append(f"The sample {furthest!r} differs most from the rest.")
    if strength[Sign.LABEL][0] >= clear and contributors:
        cell, count, expected = contributors[0]
        notes.append(f"The sample and label {cell!r} {draws_against(count, expected)}.")
    return notes or [SPREAD]
