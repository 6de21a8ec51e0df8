"""What a method returns."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from estimators.arrays import Floats
from estimators.learning.bins import fingerprint_arrays, poisson
from estimators.learning.histogram import Histogram, chance_of_showing
from estimators.learning.medians import medians
from estimators.samples.sample import Sample

# Past this count the relative noise is under 5%, and a label keeps its frequency.
_LARGEST_DENOISED = 500
# A count that the spectrum expects fewer labels to have falls back on its frequency.
_STRAY_WEIGHT = 1e-4


@dataclass(frozen=True)
class Fit:
    """A spectrum, and a probability for each count of the fingerprint, in ascending order.

    ``medians`` serve the l1 loss. ``means`` serve KL, and add to 1 with the missing mass.
    ``notes`` say what is amiss with the sample.
    """

    histogram: Histogram
    medians: Floats
    means: Floats
    notes: Sequence[str] = ()

    @classmethod
    def from_probabilities(
        cls, sample: Sample, probabilities: ArrayLike, missing_mass: float = 0.0
    ) -> "Fit":
        """From one probability for each count of the fingerprint.

        In the spectrum, the missing mass is split evenly among Chao's number of unseen labels.
        """
        labels = fingerprint_arrays(sample)[1]
        given = np.asarray(probabilities, dtype=float)
        if given.shape != labels.shape or not np.all(given >= 0) or not 0 <= missing_mass <= 1:
            raise ValueError("expected a probability for each count of the fingerprint")
        means = scaled(given, labels, 1 - missing_mass)
        others = max(1.0, chao1(sample) - sample.distinct)
        histogram = Histogram.from_rates(
            np.append(means, missing_mass / others),
            np.append(labels, 0),
            np.append(0 * labels, others),
        )
        return cls(histogram, given, means)

    @classmethod
    def from_spectrum(
        cls, sample: Sample, probabilities: ArrayLike, multiplicities: ArrayLike, blur: float = 0.0
    ) -> "Fit":
        """From a spectrum, by Algorithm 1.1: each label gets the median, given its count.

        For those medians, ``blur`` smooths each spike by that share of a count's noise.
        """
        values, numbers = np.asarray(probabilities, float), np.asarray(multiplicities, float)
        if values.shape != numbers.shape or not (np.all(values > 0) and np.all(numbers >= 0)):
            raise ValueError("expected positive probabilities, and how many labels have each")
        values = values / (values @ numbers)
        shown = chance_of_showing(values, sample.n)
        histogram = Histogram.from_rates(values, numbers * shown, numbers * (1 - shown))

        counts, labels = fingerprint_arrays(sample)
        light = counts[counts <= _LARGEST_DENOISED]
        near = (values * sample.n < 2 * _LARGEST_DENOISED) & (numbers > 0)
        rates, widths, weights = _blurred(values[near] * sample.n, numbers[near], blur)
        joint = np.hstack(
            [poisson(light[:, None], rates) * weights, _STRAY_WEIGHT * np.eye(len(light))]
        )
        rates, widths = np.concatenate([rates, light]), np.pad(widths, (0, len(light)))
        middles = np.concatenate([medians(joint, rates, widths), counts[len(light) :]])
        means = np.concatenate([joint @ rates / joint.sum(axis=1), counts[len(light) :]])
        return cls(
            histogram,
            np.minimum(1, middles / sample.n),
            scaled(means, labels, 1 - histogram.missing_mass),
        )


def chao1(sample: Sample, *, bias_corrected: bool = False) -> float:
    """Chao's lower bound on the number of labels, from the singletons and the doubletons."""
    once, twice = sample.fingerprint.get(1, 0), sample.fingerprint.get(2, 0)
    corrected = once * (once - 1) / (2 * (twice + 1))
    if bias_corrected:
        return sample.distinct + corrected
    return sample.distinct + (1 - 1 / sample.n) * (once**2 / (2 * twice) if twice else corrected)


def scaled(values: Floats, labels: Floats, mass: float) -> Floats:
    """The values, scaled so that ``labels[i]`` labels with each have this mass in all."""
    total = values @ labels
    return values * (mass / total) if total else np.full(len(values), mass / labels.sum())


def _blurred(rates: Floats, numbers: Floats, blur: float) -> tuple[Floats, Floats, Floats]:
    """Each spike as a few nearby ones: their rates, their widths on a log scale, their labels."""
    offsets = np.linspace(-2, 2, 9) if blur else np.zeros(1)
    spread = blur / np.sqrt(1 + rates[:, None])
    shares = np.exp(-(offsets**2) / 2)
    return (
        (rates[:, None] * np.exp(spread * offsets - spread**2 / 2)).ravel(),
        np.repeat(spread / 2, len(offsets)),
        np.outer(numbers, shares / shares.sum()).ravel(),
    )
