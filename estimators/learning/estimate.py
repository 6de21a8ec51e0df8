"""A number with an interval, and how the interval is made."""

import math
from collections.abc import Callable
from dataclasses import dataclass, field
from statistics import NormalDist

import numpy as np

from estimators.arguments import a_fraction
from estimators.arrays import Floats
from estimators.learning.extremes import extremes
from estimators.learning.histogram import Histogram
from estimators.learning.methods import posterior
from estimators.samples.sample import Sample
from estimators.tables import Table, Tabular

# For shapes that the prior lacks, and for the error of Laplace's approximation.
_ALLOWANCE = 1.2
# Where little mass is missing, the unseen labels are a tail that need not follow the bulk's shape.
_TAIL_SHARE, _TAIL_MASS = 0.3, 0.03

Interval = tuple[float, float]


@dataclass(frozen=True, repr=False)
class Estimate(Tabular):
    """``float(estimate)`` is its value."""

    name: str
    value: float
    _ends: Callable[[float], Interval] = field(compare=False)

    def __float__(self) -> float:
        return self.value

    def __round__(self, digits: int | None = None) -> float:
        return round(self.value, digits)

    def __format__(self, specification: str) -> str:
        return format(self.value, specification) if specification else str(self)

    def interval(self, level: float = 0.95) -> Interval:
        """Low and high, bias included. An end that the data can't bound is infinite."""
        low, high = self._ends(a_fraction(level, "the level"))
        return float(min(low, self.value)), float(max(high, self.value))

    def table(self) -> Table:
        return estimates_table([self])

    def __repr__(self) -> str:
        return f"<Estimate of {self.name}: {self.value:.6g}>"


def estimates_table(estimates: list[Estimate], level: float = 0.95, caption: str = "") -> Table:
    rows = [(estimate.name, estimate.value, *estimate.interval(level)) for estimate in estimates]
    note = f"Low and high are the ends of a {100 * level:g}% interval."
    return Table(("quantity", "estimate", "low", "high"), rows, caption, note)


def ends(
    sample: Sample,
    quantity: Callable[[Histogram], float],
    term: Callable[[Floats], Floats],
    level: float,
    rarest: float = 1.0,
    counts_labels: bool = False,
) -> Interval:
    """An interval for a ``quantity`` that moves with the sum of ``term(p)`` over the labels.

    It starts as the posterior's, and widens toward the most extreme spectra that fit the data as
    the quantity comes to rest on what can't be seen. Labels are taken to be no rarer than
    1/n^2, or than ``rarest``. A quantity that ``counts_labels`` gets room for a hidden tail.
    """
    fitted, n = posterior(sample), sample.n
    deviations = NormalDist().inv_cdf((1 + level) / 2)
    low, high = _credible(np.array([quantity(draw) for draw in fitted.draws]), level, deviations)

    dust = min(rarest, 1 / n**2, fitted.bins.rates[0] / n)
    blind = max(_blindness(term, n, dust), fitted.histogram.missing_mass**3)
    far = extremes(fitted, lambda rates: term(np.minimum(1, rates / n)), deviations, dust * n)
    values = [quantity(histogram) for histogram in far]
    tail = counts_labels * _TAIL_SHARE * math.exp(-fitted.histogram.missing_mass / _TAIL_MASS)
    low += blind * min(0, min(values) - low)
    high += max(blind, tail) * max(0, max(values) - high)

    if sample.distinct == n:
        # With no repeat, every label may be as rare as you like.
        near, further = (quantity(_uniform(size, n)) for size in (1e140, 1e280))
        settled = math.isclose(near, further, abs_tol=1e-100)
        limit = further if settled else math.copysign(math.inf, further - near)
        low, high = min(low, limit), max(high, limit)
    return low, high


def _credible(values: Floats, level: float, deviations: float) -> Interval:
    centre = np.median(values)
    # Too few draws lie past 95%, so further out the ends also grow as a normal's would.
    reach = np.quantile(values, [(1 - level) / 2, (1 + level) / 2]) - centre
    scaled = (np.quantile(values, [0.025, 0.975]) - centre) * deviations / 1.96
    low, high = centre + _ALLOWANCE * np.where(abs(scaled) > abs(reach), scaled, reach)
    return float(low), float(high)


def _blindness(term: Callable[[Floats], Floats], n: int, dust: float) -> float:
    """From 0 to 1: how much more a unit of mass counts as dust than at the limit of sight.

    Theorem 1.10 puts that limit at the probability 1 / (n log n).
    """
    points = np.array([dust, 1 / (n * max(1, math.log(n)))])
    as_dust, in_sight = abs(term(points) / points)
    return 1.0 if as_dust > 3 * in_sight else max(0, (as_dust / (in_sight or 1) - 1) / 2) ** 2


def _uniform(size: float, seen: int) -> Histogram:
    return Histogram(np.array([1 / size]), np.array([float(seen)]), np.array([size]))
