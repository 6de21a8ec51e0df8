"""Whether new labels turn up as they would if the order of the draws were random."""

import math
from enum import Enum

import numpy as np
from scipy import ndimage

from estimators.arrays import Ints
from estimators.learning.bins import fingerprint_arrays
from estimators.learning.rarefaction import rarefied
from estimators.samples.sample import Sample

# The shares of the draws at which the discovery curve is held against rarefaction.
_CHECKPOINTS = (1 / 32, 1 / 16, 1 / 8, 1 / 4, 1 / 2, 3 / 4)
# Their gaps are correlated, and add up to at most about this share of the largest variance.
_CORRELATION = 0.5
# In nats of Bernstein's bound. Independent draws stray this far under once in 100 times.
_EVIDENCE, _EVIDENCE_AT_ONE = 3, 8
# A sorted file's runs are its counts. A few labels may be out of place.
_OUT_OF_PLACE = 0.2
# A few shuffles clear most samples. Clumps are shown if the sample outdoes all of the many.
_FEW_SHUFFLES, _MANY_SHUFFLES = 19, 199
# A p-value from the few may be too high by about this much.
_ROUGHNESS = 0.2
# Prose, which clumps the least, gives a p-value under this over n about 9 times in 10.
_PROSE, _MOST_DOUBT = 80, 0.2
# With fewer singletons, the labels have all but stopped turning up, and have no pace to test.
_LEAST_SINGLETONS = 20
# Even counts have no room for hidden clumps. Texts of 300 words have over this many times the
# repeats of equal labels with as many singletons.
_UNEVEN = 2
# A burst of new labels lasts about this many draws: a sentence, or a few lines of code.
_BURST = 20
# Of late discoveries, of bursts, and of the tie between neighbours.
_WEIGHTS = np.array([1, 0.5, 0.3])


class Clumps(Enum):
    """``POSSIBLE`` is for a sample that leans toward clumps, and is too short to settle it."""

    NO_SIGN = 0
    POSSIBLE = 1
    SHOWN = 2


def clumps_in(sample: Sample) -> Clumps:
    """What the order of the draws says. An unknown or a sorted order says nothing."""
    discoveries = sample.discoveries
    if discoveries is None or _is_sorted(sample, *discoveries):
        return Clumps.NO_SIGN
    found, counts = discoveries
    if _leaves_rarefaction(sample, found):
        return Clumps.SHOWN
    return _by_shuffling(sample, found, counts)


def _leaves_rarefaction(sample: Sample, found: Ints) -> bool:
    """Whether the discovery curve strays from that of a random order by more than chance.

    ``found`` has the draws that showed a new label.
    """
    sizes = [round(share * sample.n) for share in _CHECKPOINTS]
    means, variances = np.array([rarefied(sample, m) for m in sizes]).T
    lags = means - np.searchsorted(found, sizes, side="right")
    # Clumps make the curve lag throughout. A source that changes can also put it ahead in places.
    lag = max(0.0, float(lags.sum()))
    throughout = lag**2 > 2 * _EVIDENCE * (_CORRELATION * np.sqrt(variances).sum() ** 2 + lag / 3)
    return bool(throughout or np.any(lags**2 > 2 * _EVIDENCE_AT_ONE * (variances + abs(lags) / 3)))


def _by_shuffling(sample: Sample, found: Ints, counts: Ints) -> Clumps:
    """What a permutation test says, for a sample so short that the curve's lag may be noise."""
    doubt, least = min(_MOST_DOUBT, _PROSE / sample.n), 1 / (1 + _MANY_SHUFFLES)
    if doubt < least or sample.fingerprint.get(1, 0) < _LEAST_SINGLETONS:
        return Clumps.NO_SIGN
    if _pvalue(found, counts, _FEW_SHUFFLES) > doubt + _ROUGHNESS:
        return Clumps.NO_SIGN
    pvalue = _pvalue(found, counts, _MANY_SHUFFLES)
    if pvalue <= least:
        return Clumps.SHOWN
    return Clumps.POSSIBLE if pvalue <= doubt and _is_uneven(sample) else Clumps.NO_SIGN


def _is_uneven(sample: Sample) -> bool:
    """Whether the counts spread as those of words do, far more than those of equal labels.

    If all labels have the rate r, a draw has r repeats on average, and none with the chance e^-r.
    """
    counts, labels = fingerprint_arrays(sample)
    repeats = float(labels @ (counts * (counts - 1))) / sample.n
    return repeats > _UNEVEN * math.log(sample.n / sample.fingerprint[1])


def _pvalue(found: Ints, counts: Ints, shuffles: int) -> float:
    """The share of orders, the sample's and random ones, with its signs of clumps or stronger.

    The score treats all the orders alike, so the p-value is exact.
    """
    n, starts, rng = int(counts.sum()), np.cumsum(counts) - counts, np.random.default_rng(0)
    shuffled = (np.minimum.reduceat(rng.permutation(n), starts) for _ in range(shuffles))
    firsts = np.array([found - 1, *shuffled])
    is_new = np.zeros((len(firsts), n))
    np.put_along_axis(is_new, firsts, 1, axis=1)
    surplus = is_new - is_new.mean(axis=0)
    beside = ndimage.uniform_filter1d(surplus, 3, mode="constant") * 3
    around = ndimage.uniform_filter1d(surplus, 2 * _BURST + 1, mode="constant") * (2 * _BURST + 1)
    signs = np.array(
        [
            # A label whose draws come together turns up later than its count makes likely.
            -np.log1p(-firsts / n) @ (counts - 1),
            np.einsum("ij,ij->i", surplus, around - beside),
            np.einsum("ij,ij->i", surplus, beside - surplus),
        ]
    )
    signs -= signs.mean(axis=1, keepdims=True)
    late, bursts, neighbours = signs / (signs.std(axis=1, keepdims=True) + 1e-9)
    # Grammar can keep new words apart as well as put them side by side.
    scores = _WEIGHTS @ [late, bursts, abs(neighbours)]
    return float(np.mean(scores >= scores[0]))


def _is_sorted(sample: Sample, found: Ints, counts: Ints) -> bool:
    """Whether the draws of each label stand together."""
    misplaced = abs(np.diff(found, append=sample.n + 1) - counts).sum()
    return bool(misplaced <= _OUT_OF_PLACE * (sample.n - sample.distinct))
