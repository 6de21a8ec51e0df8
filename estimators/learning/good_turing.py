"""The estimators that give a label seen r times about (r + 1) F_(r+1) / (n F_r)."""

import numpy as np
from scipy import special

from estimators.arrays import Floats
from estimators.learning.bins import fingerprint_arrays
from estimators.learning.fit import Fit
from estimators.samples.sample import Sample

# Good-Turing replaces the frequencies when a third of the draws, beyond a few, are singletons.
_SPARSE, _FEW_SINGLETONS = 3, 3
# Counts that may be equal go this share of the way to it. Below this p-value the share fades.
_ALIKE, _UNEQUAL = 0.6, 0.15
# Gale and Sampson switch to the power law once Turing's ratio is within so many deviations of it.
_AGREEMENT = 1.96


def empirical(sample: Sample) -> Fit:
    """Each label gets its frequency, and the unseen ones nothing."""
    return Fit.from_probabilities(sample, fingerprint_arrays(sample)[0] / sample.n)


def denoising(sample: Sample) -> Fit:
    """Algorithm 1.2 as printed. A label seen i times gets 0 if no label was seen i + 1 times."""
    n, fingerprint = sample.n, sample.fingerprint
    probabilities = [
        (i + 1) / (n - i) * fingerprint.get(i + 1, 0) / labels if i**3 < n else i / n
        for i, labels in fingerprint.items()
    ]
    return Fit.from_probabilities(sample, probabilities, _missing_mass(sample))


def simple(sample: Sample) -> Fit:
    """Simple Good-Turing (Gale and Sampson, 1995): Turing's ratio until a power law agrees."""
    counts, labels = fingerprint_arrays(sample)
    smoothed = counts * (1 + 1 / counts) ** (slope(counts, labels) + 1)
    following = np.array([sample.fingerprint.get(count + 1, 0) for count in sample.fingerprint])
    turing = (counts + 1) * following / labels
    noise = (counts + 1) / labels * np.sqrt(following * (1 + following / labels))
    switched = np.logical_or.accumulate(
        (following == 0) | (abs(turing - smoothed) <= _AGREEMENT * noise)
    )
    adjusted = np.where(switched, smoothed, turing)
    missing = _missing_mass(sample)
    return Fit.from_probabilities(sample, adjusted / (adjusted @ labels) * (1 - missing), missing)


def hedged(sample: Sample) -> Floats:
    """A probability for each count, between its frequency and Simple Good-Turing's.

    Smoothing gains where much of the mass is missing, and where the labels may be equally likely.
    The frequencies win where a few labels plainly differ.
    """
    (counts, labels), once = fingerprint_arrays(sample), sample.fingerprint.get(1, 0)
    frequencies, equal, smoothed = counts / sample.n, 1 / sample.distinct, simple(sample).medians
    if not once:
        # A power law through a few close counts can be so steep as to part them or swap them.
        smoothed = smoothed.clip(np.minimum(frequencies, equal), np.maximum(frequencies, equal))
    chi_squared = sample.n * (labels @ (frequencies - equal) ** 2) / equal
    pvalue = special.chdtrc(max(1.0, sample.distinct - 1.0), chi_squared)
    alike = _ALIKE * min(1, pvalue / _UNEQUAL)
    sparse = min(1, _SPARSE * max(0, once - _FEW_SINGLETONS) / sample.n)
    return np.asarray(smoothed + (1 - sparse) * (1 - alike) * (frequencies - smoothed))


def slope(counts: Floats, labels: Floats) -> float:
    """The slope of log F_r against log r, with each F_r averaged over the gap around r."""
    if len(counts) < 2:
        return -1.0
    around = np.concatenate([[0], counts, [2 * counts[-1] - counts[-2]]])
    return float(np.polyfit(np.log(counts), np.log(2 * labels / (around[2:] - around[:-2])), 1)[0])


def _missing_mass(sample: Sample) -> float:
    # With only singletons, F_1 / n would leave nothing for the labels that were seen.
    return min(sample.fingerprint.get(1, 0) / sample.n, sample.n / (sample.n + 1))
