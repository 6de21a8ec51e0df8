"""How the interval of an estimate is made."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from statistics import NormalDist

import numpy as np

from estimators.arrays import Floats
from estimators.estimate import Estimate, Interval
from estimators.learning.histogram import Histogram
from estimators.learning.model import Model

# For shapes that the prior lacks, and for the error of Laplace's approximation.
_ALLOWANCE = 1.2
# In a sample of a few times this many draws, the prior says more than the counts.
_TINY = 4
# Heavy labels come in clumps too, which makes their counts about this many times noisier.
_CLUMPED_ALLOWANCE = 3
# Where little mass is missing, the unseen labels are a tail that need not follow the bulk's shape.
_TAIL_SHARE, _TAIL_MASS = 0.35, 0.04
# Between these numbers of labels, the families' own error comes to outweigh the noise.
_MANY_LABELS = (1e5, 1e6)
# A smaller share of the way to an extreme spectrum is not worth the search for it.
_LEAST_SHARE = 0.01
# Two numbers of labels that are as good as infinite.
_ENDLESS = (1e140, 1e280)


@dataclass(frozen=True)
class Quantity:
    """Something to estimate, as a function of the spectrum.

    ``of`` gives its value for each stacked histogram. It rises or falls with the sum of ``term(p)``
    over the labels, which guides the search for its extremes. Labels are taken to be no rarer than
    1/n^2, or than ``rarest``. A quantity that ``counts_labels`` gets room for a hidden tail.
    """

    of: Callable[[Histogram], Floats]
    term: Callable[[Floats], Floats]
    rarest: float = 1.0
    counts_labels: bool = False


def deviations_at(level: float) -> float:
    """The half-width of a normal interval at this level, in standard deviations."""
    return -NormalDist().inv_cdf((1 - level) / 2)


def estimate(
    model: Model,
    histogram: Histogram,
    name: str,
    quantity: Quantity,
    limits: Interval = (-math.inf, math.inf),
) -> Estimate:
    """The quantity's value for the histogram, with the model's interval, both within limits."""

    def within(value: float) -> float:
        return float(min(max(value, limits[0]), limits[1]))

    def interval(level: float) -> Interval:
        low, high = ends(model, quantity, level)
        return within(low), within(high)

    return Estimate(name, within(float(quantity.of(histogram))), interval, model.notes)


def ends(model: Model, quantity: Quantity, level: float) -> Interval:
    """The posterior's interval, widened as the quantity comes to rest on what can't be seen.

    It widens toward the most extreme spectra that fit the data, and takes in whatever the tests of
    the fit and of the order leave open.
    """
    fitted, n, dispersion = model.posterior, model.sample.n, model.diagnosis.dispersion
    allowance = _CLUMPED_ALLOWANCE if model.is_clumped else _ALLOWANCE
    allowance *= math.sqrt(dispersion) * (1 + _TINY / n)
    low, high = _credible(quantity.of(model.draws), level, allowance)

    # Rates may differ by more than the counts can show.
    centre = float(quantity.of(model.within(fitted.histogram)))
    hidden = abs(float(quantity.of(model.within(fitted.spread(deviations_at(level))))) - centre)
    low, high = min(low, centre - hidden), max(high, centre + hidden)

    # How far to go toward the extremes: ``blind`` at both ends, and at least ``tail`` at the top.
    dust = min(quantity.rarest, 1 / n**2, fitted.bins.rates[0] / n)
    missing = fitted.histogram.missing_mass
    many = np.interp(math.log(1 + fitted.bins.labels), np.log(_MANY_LABELS), (0, 1))
    doubted = fitted.is_free or dispersion > 1
    blind = 1.0 if doubted else max(_blindness(quantity.term, n, dust), missing**3, float(many))
    tail = _TAIL_SHARE * math.exp(-missing / _TAIL_MASS) if quantity.counts_labels else 0.0
    deviations = deviations_at(level) * math.sqrt(dispersion)
    if max(blind, tail) > _LEAST_SHARE:
        # A count of labels rises with its terms, so the tail's room takes one search.
        signs = (-1, 1) if blind > _LEAST_SHARE else (1,)
        far = [_extreme(model, quantity, sign, deviations, dust) for sign in signs]
        low += blind * min(0, min(far) - low)
        high += max(blind, tail) * max(0, max(far) - high)

    others = [float(quantity.of(histogram)) for histogram in model.outside(dust)]
    if model.sample.distinct == n:
        others += _without_repeats(model, quantity, level)
    return min([low, *others]), max([high, *others])


def _without_repeats(model: Model, quantity: Quantity, level: float) -> list[float]:
    """The quantity's extremes over the uniform sources that a sample with no repeat allows."""
    n = model.sample.n
    if model.k is not None:
        # The source may use the whole alphabet, or as few labels as can go without a repeat.
        fewest = min(model.k, max(n, n * (n - 1) / (2 * math.log(2 / (1 - level)))))
        return [float(quantity.of(_uniform(size, n))) for size in (fewest, model.k)]
    # Every label may be as rare as you like, so the quantity reaches its limit, or has none.
    near, further = (float(quantity.of(_uniform(size, n))) for size in _ENDLESS)
    if math.isclose(near, further, abs_tol=1e-100):
        return [further]
    return [math.copysign(math.inf, further - near)]


def _extreme(model: Model, quantity: Quantity, sign: int, deviations: float, dust: float) -> float:
    """The quantity for the spectrum that fits, with the largest sum of ``sign`` times its terms."""
    fitted, n = model.posterior, model.sample.n
    unseen = fitted.mixture.extreme(
        lambda rates: sign * quantity.term(np.minimum(1, rates / n)), deviations, dust * n
    )
    return float(quantity.of(model.within(fitted.with_unseen(*unseen))))


def _credible(values: Floats, level: float, allowance: float) -> Interval:
    """The central interval of the posterior's values, stretched by the factor ``allowance``."""
    ordered = np.sort(values)
    shares = np.array([0.5, (1 - level) / 2, (1 + level) / 2, 0.025, 0.975])
    centre, *points = np.interp(shares * len(values) - 0.5, np.arange(len(values)), ordered)
    reach, usual = np.reshape(points, (2, 2)) - centre
    # Too few draws lie past 95%, so further out the ends also grow as a normal's would.
    scaled = usual * deviations_at(level) / deviations_at(0.95)
    low, high = centre + allowance * np.where(abs(scaled) > abs(reach), scaled, reach)
    return float(low), float(high)


def _blindness(term: Callable[[Floats], Floats], n: int, dust: float) -> float:
    """From 0 to 1: how much more a unit of mass counts as dust than at the limit of sight.

    Theorem 1.10 puts that limit at the probability 1 / (n log n).
    """
    points = np.array([dust, 1 / (n * max(1, math.log(n)))])
    as_dust, in_sight = abs(term(points) / points)
    return 1.0 if as_dust > 3 * in_sight else max(0, (as_dust / (in_sight or 1) - 1) / 2) ** 2


def _uniform(size: float, seen: int) -> Histogram:
    """The histogram of ``size`` equally likely labels, of which so many were seen."""
    return Histogram(np.array([1 / size]), np.array([float(seen)]), np.array([float(size - seen)]))
