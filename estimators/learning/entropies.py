"""Rényi's entropies of a histogram, and bounds on them that hold for any independent draws."""

import math

import numpy as np
from scipy import optimize, special

from estimators.arrays import Floats
from estimators.binomial import binomial_pvalue, upper_bound
from estimators.learning.bins import fingerprint_arrays
from estimators.learning.histogram import Histogram
from estimators.learning.intervals import Quantity
from estimators.samples.sample import Sample

# Nearer to order 1 than this, the general formula is all rounding.
_NEAR_SHANNON = 1e-7
# In nats: rarer than any label that 2^63 draws could show twice.
_RAREST = 150
# The exponential of more would soon overflow.
_LARGEST_LOG = 700


def effective_number(entropy: float) -> float:
    """The exponential, rounded so that log k gives k, and endless where it would overflow."""
    return float(f"{math.exp(entropy):.14g}") if entropy < _LARGEST_LOG else math.inf


def is_shannon(order: float) -> bool:
    return abs(order - 1) < _NEAR_SHANNON


def renyi(order: float) -> Quantity:
    """The entropy of an order from 0 to infinity, in nats."""
    if is_shannon(order):
        return Quantity(
            lambda h: _not_below_least(h, h.total(special.entr(h.probabilities))), special.entr
        )
    return Quantity(lambda h: _renyi(h, order), lambda p: p ** min(order, 10))


def least_entropy(sample: Sample, level: float) -> float:
    """A lower end for Shannon's entropy that holds for any independent draws, in nats.

    The entropy of the frequencies is too low on average, and one draw moves it by at most
    log(e n) / n, so McDiarmid's inequality bounds its excess (Antos and Kontoyiannis, 2001).
    """
    (counts, labels), n = fingerprint_arrays(sample), float(sample.n)
    excess = (1 + math.log(n)) * math.sqrt(math.log(2 / (1 - level)) / (2 * n))
    return float(labels @ special.entr(counts / n)) - excess


def least_min_entropy(sample: Sample, level: float) -> float:
    """The lower end of an exact interval for the min-entropy, in nats.

    The likeliest label was drawn at most as often as the most frequent one, so Clopper and
    Pearson's bound for that count holds with no correction for the number of labels.
    """
    top = max(sample.fingerprint)
    return -math.log(upper_bound(top, sample.n, (1 - level) / 2))


def most_min_entropy(sample: Sample, level: float) -> float:
    """The upper end of an exact interval for the min-entropy, in nats.

    If no probability is above x, the chance that any label is drawn as often as the most frequent
    one is at most 1/x times the chance for a label of probability x.
    """
    top = float(max(sample.fingerprint))

    def surplus(entropy: float) -> float:
        chance = math.exp(-entropy)
        return float(binomial_pvalue([top], sample.n, chance)[0] - (1 - level) * chance)

    own = math.log(sample.n / top)
    if top == 1:
        return math.inf
    return own if surplus(own) <= 0 else float(optimize.brentq(surplus, own, _RAREST))


def _renyi(histogram: Histogram, order: float) -> Floats:
    if order == math.inf:
        return _min_entropy(histogram)
    logs = np.where(histogram.multiplicities > 0, np.log(histogram.probabilities), -1e3)
    top = logs.max(axis=-1, keepdims=True)
    total = histogram.total(np.exp(order * (logs - top)))
    return _not_below_least(histogram, (np.log(total) + order * top[..., 0]) / (1 - order))


def _not_below_least(histogram: Histogram, entropy: Floats) -> Floats:
    """The entropy, but at least the min-entropy, which a sliver of a label could undercut."""
    if histogram.probabilities.ndim > 1:  # The posterior's draws have whole labels.
        return entropy
    return np.maximum(entropy, _min_entropy(histogram))


def _min_entropy(histogram: Histogram) -> Floats:
    """-log of the heaviest label's probability: where, from the top, half a label is counted."""
    downward = np.argsort(-histogram.probabilities, axis=-1)
    labels = np.cumsum(np.take_along_axis(histogram.multiplicities, downward, -1), axis=-1)
    top = np.take_along_axis(downward, np.argmax(labels >= 0.5, axis=-1)[..., None], -1)
    return np.asarray(-np.log(np.take_along_axis(histogram.probabilities, top, -1)[..., 0]))
