"""Tests of the fit: whether the counts are those of independent draws from any distribution."""

from dataclasses import dataclass

import numpy as np
from scipy import special

from estimators.learning.bins import bin_counts, fingerprint_arrays
from estimators.learning.ensemble import ensemble
from estimators.learning.mixture import Mixture, deviance
from estimators.learning.posterior import Posterior
from estimators.samples.sample import Sample

# Each test of the fit raises a false alarm about this often.
_LEVEL = 1e-3
# Rare counts that are off by less than this share are noisier than they should be, but usable.
_FAR_OFF = 0.15
# If no label is rare, though the other counts call for this many, the rare ones may have been cut.
# Small samples are seldom filtered, so they take more evidence.
_DUE = {200: 5.0, 5000: 1.5}
# Nobody filters at a higher count than this.
_HIGHEST_CUT = 10


@dataclass(frozen=True)
class Diagnosis:
    """``dispersion`` is how many times noisier the bins are than independent draws make them.

    ``unfit`` says that no spectrum comes near the rare counts. ``filtered`` says that they
    can't be trusted, for that reason or because they are absent. ``note`` says so in words.
    """

    dispersion: float = 1.0
    unfit: bool = False
    filtered: bool = False
    note: str = ""


def diagnose(sample: Sample, posterior: Posterior) -> Diagnosis:
    """The first thing amiss: rare counts that fit nothing, or are absent, or bins too noisy."""
    bins, mixture = posterior.bins, posterior.mixture
    lowest = min(sample.fingerprint)
    advice = "so the intervals allow for unseen labels with up to half of the probability."
    misfit = deviance(bins.observed, mixture.expected + bins.stray_counts)
    rare = int(np.searchsorted(bins.edges, max(3, min(lowest, _HIGHEST_CUT))))
    observed, expected = bins.observed[:rare], mixture.expected[:rare]
    if abs(observed - expected).sum() > _FAR_OFF * (observed + expected).sum():
        if special.chdtrc(2, mixture.gain_without(rare)) < _LEVEL:
            worst = np.argmax(abs(observed - expected))
            note = (
                "No distribution gives these rare counts in independent draws: the nearest has "
                f"{expected[worst]:,.0f} labels with the count {bins.edges[worst]:.0f}, and the "
                f"sample has {observed[worst]:,.0f}. They may be filtered or duplicated, {advice}"
            )
            return Diagnosis(unfit=True, filtered=True, note=note)
    enough = np.interp(np.log(float(sample.n)), np.log(list(_DUE)), list(_DUE.values()))
    if 1 < lowest <= _HIGHEST_CUT and (due := _due_below(sample, posterior, lowest)) > enough:
        note = (
            f"No label was seen fewer than {lowest} times, though the other counts call for about "
            f"{due:,.0f}. Rare labels may have been filtered out, {advice}"
        )
        return Diagnosis(filtered=True, note=note)
    freedom = max(1, int(np.sum(np.maximum(bins.observed, mixture.expected) > 0.5)) - 2)
    if special.chdtrc(freedom, misfit) < _LEVEL:
        note = (
            "The counts are more uneven than independent draws from any distribution make them "
            f"(deviance {misfit:,.0f} on {freedom} degrees of freedom), so the intervals are wider."
        )
        return Diagnosis(dispersion=misfit / freedom, note=note)
    return Diagnosis()


def _due_below(sample: Sample, posterior: Posterior, lowest: int) -> float:
    """The labels with a count below ``lowest``, by a fit that does not look at those counts."""
    counts, labels = fingerprint_arrays(sample)
    limit = int(posterior.bins.edges[-1]) - 1
    light = counts <= limit
    fitted = ensemble(Mixture(bin_counts(counts[light], labels[light], limit, lowest)))
    rates, numbers = fitted.shapes.on_one_axis()
    due = numbers @ (special.pdtr(lowest - 1, rates) - np.exp(-rates))
    # The number whose absence is as surprising. The mean of the fits would follow the wildest.
    return float(-special.logsumexp(-due, b=fitted.weights))
