"""Bounds on the total variation distance from counts. docs/distance.md derives them."""

import math
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy import special

from estimators.arrays import Floats

# A label goes by its own count once the guess at its deviation is this many times its noise, or
# this many times its expected count.
_CLEAR, _TINY = 1.3, 6
# Leaving out counts this far above their mean biases no bound. The estimate can afford less.
_SAFE_REACH, _BOLD_REACH = 6, 3
# Counts are whole, and a normal tail holds for them only this many draws further out.
_ROUNDING = 0.5
# The guesses at the deviations are tried at scales this far apart.
_SCALE_STEP = 1.25
# The sign of a deviation is guessed by a normal curve of this share of its noise.
_SOFTNESS = 0.6
# The estimate takes this many deviations off the squared ones, so that noise alone seldom shows,
# and lies this share of the way from the sum that errs low to the one that errs high.
_THRESHOLD, _BETWEEN = 0.5, 0.75


@dataclass(frozen=True)
class Deviations:
    """A sample beside what it is compared with. A *shortfall* is an expected count less the seen.

    ``times[i]`` labels were drawn ``counts[i]`` times each, against ``expected[i]``.

    Against a known p, the expected counts descend, ``trials`` is n and ``share`` is 0. Against a
    second sample, ``trials`` are the pooled counts and ``share`` is the first one's, at most 1/2.
    """

    counts: Floats
    expected: Floats
    trials: Floats
    times: Floats
    share: float = 0.0

    @cached_property
    def _unit(self) -> float:
        """The sum of shortfalls that is a distance of 1: n, or nm / (n + m) for two samples."""
        return float(self.times @ self.counts) * (1 - self.share)

    @cached_property
    def _shortfalls(self) -> Floats:
        return np.maximum(0, self.expected - self.counts)

    @cached_property
    def _impossible(self) -> float:
        """The draws of labels that p rules out. All of their mass is part of the distance."""
        return float(self.times @ (self.counts * (self.expected == 0)))

    @property
    def plug_in(self) -> float:
        """The distance of the frequencies."""
        return min(1, float(self.times @ self._shortfalls) / self._unit)

    def interval(self, level: float) -> tuple[float, float]:
        return self.lower((1 - level) / 2), self.upper((1 - level) / 2)

    def upper(self, tail: float) -> float:
        """A bound that the distance exceeds with a chance of at most ``tail``."""
        hoeffding = self.plug_in + math.sqrt(-math.log(tail) / (2 * self._unit))
        sums, variances = self._safe_squares
        # The rest of the noise is that of the number of draws in one set of labels.
        squares = np.min(sums - special.ndtri(tail) * np.sqrt(variances + self._unit / 4))
        return float(np.clip(min(hoeffding, (squares + _ROUNDING) / self._unit), 0, 1))

    def lower(self, tail: float) -> float:
        """A bound that the distance falls below with a chance of at most ``tail``."""
        z = -special.ndtri(0.75 * tail)
        # The sums err low and their variances high, which pays for most of taking the largest.
        # The z^2 keeps a variance of 0, from a few draws that all agree, from being believed.
        bounds = [gain - z * math.sqrt(variance + z**2) for gain, variance in self._by_signs]
        if not self.share:
            bounds.append(self._largest_gap - math.sqrt(self._unit * math.log(2 / tail) / 2))
        if self._impossible:
            # A binomial count is at most a Poisson one with the mean -n log(1 - mass).
            mean = special.gammaincinv(self._impossible, tail / 2)
            bounds.append(-self._unit * math.expm1(-mean / self._unit))
        return float(np.clip(max(bounds) / self._unit, 0, 1))

    def estimate(self) -> float:
        """The distance, between a sum that errs low and one that errs high."""
        low = max(0, *(gain for gain, _ in self._by_signs)) / self._unit
        sums, variances = self._squares(_BOLD_REACH)
        high = float(np.min(sums - _THRESHOLD * np.sqrt(variances))) / self._unit
        if self.share:
            # Labels seen once in all say nothing, so they are taken to differ as the others do.
            once = self.times @ (self._shortfalls * (self.trials == 1)) / self._unit
            high = (high - once) / (1 - once) if once < 1 - 1e-9 else 0.5
        value = max(low + _BETWEEN * max(0, high - low), self._impossible / self._unit)
        return min(value, self.plug_in)

    def _squares(self, reach: float) -> tuple[Floats, Floats]:
        """For each scale, a sum with a mean of at least the true shortfalls', and its variance.

        For any a > 0, a shortfall d is at most (d + a)^2 / 4a, which has an unbiased estimate. A
        label that is ``reach`` deviations too high has no shortfall, and is left out.
        """
        usable = (self.trials > 1) & (self.expected > 0)
        x, mean, trials, times, own = (
            part[usable]
            for part in (self.counts, self.expected, self.trials, self.times, self._shortfalls)
        )
        shape, noise = mean ** (2 / 3), np.sqrt(mean * (1 - self.share))
        ceilings = np.minimum(_CLEAR * noise, _TINY * mean) / shape
        few = (1 - self.share) ** 2 * trials / (trials - 1)
        plain = float(self.times @ self._shortfalls)
        sums, variances = [plain], [0.0]
        # Below this scale the noise of the squares outweighs any gain.
        scale = 0.3 * float(times @ shape + 1) ** -0.25
        while scale < ceilings.max(initial=0):
            used = scale < ceilings
            a, centre, count = scale * shape[used], mean[used], x[used]
            # No shortfall is above the expected count, so past that a flatter parabola will do.
            curve = np.where(a < centre, 1 / (4 * a), centre / (centre + a) / (centre + a))
            kept = count <= centre + a + reach * np.sqrt(centre + a) + reach**2 / 9
            pairs = kept * count * (count - 1)
            squares = kept * ((centre + a - count) ** 2 - count) + pairs / (trials[used] - 1)
            sums.append(plain + times[used] @ (curve * squares - own[used]))
            # The variance where the bound is tight, or that which the counts show if it is more.
            weights = 2 * times[used] * few[used] * curve
            tight = weights @ (curve * (centre**2 + a * np.minimum(a, centre)))
            variances.append(max(tight, weights @ (curve * pairs)))
            scale *= _SCALE_STEP
        return np.array(sums), np.array(variances)

    @cached_property
    def _safe_squares(self) -> tuple[Floats, Floats]:
        return self._squares(_SAFE_REACH)

    @cached_property
    def _by_signs(self) -> list[tuple[float, float]]:
        """Sums whose means are at most that of the true excesses, and their variances.

        Each draw counts for its label as far as the other draws say that the label is in excess.
        """
        x, times = self.counts, self.times
        if not self.share:

            def gain(count: Floats) -> Floats:
                by_others, by_all = (_guess(c, self.expected, 1) for c in (count - 1, count))
                return count * by_others - self.expected * by_all

            return [(float(times @ gain(x)), _jackknife(gain(x) - gain(x - 1), x * times))]
        y = self.trials - x
        return [_gain_over(x, y, times, self.share), _gain_over(y, x, times, 1 - self.share)]

    @cached_property
    def _largest_gap(self) -> float:
        """Kolmogorov's statistic: the largest gap between the heaviest labels and their mean."""
        running = np.cumsum(self.times * (self.counts - self.expected))
        return float(abs(running[np.diff(self.expected, append=-1) != 0]).max())


def _guess(counts: Floats, expected: Floats, dispersion: float) -> Floats:
    """From 0 to 1: whether a label with these counts is drawn more often than expected."""
    expected = np.maximum(expected, 0)
    width = np.maximum(0.2, _SOFTNESS * np.sqrt(expected * dispersion))
    return np.asarray(special.ndtr((counts - expected - np.exp(-expected) / 2) / width))


def _gain_over(x: Floats, y: Floats, times: Floats, share: float) -> tuple[float, float]:
    """The sum and its variance for the excess of one sample, with ``share`` of the draws."""
    odds = share / (1 - share)

    def gain(x: Floats, y: Floats) -> Floats:
        ours = (1 - share) * x * _guess(x - 1, y * odds, 1 + odds)
        return ours - share * y * _guess(x, (y - 1) * odds, 1 + odds)

    whole = gain(x, y)
    variance = _jackknife(whole - gain(x - 1, y), x * times)
    return float(times @ whole), variance + _jackknife(whole - gain(x, y - 1), y * times)


def _jackknife(changes: Floats, draws: Floats) -> float:
    """The variance of a sum that changes so when one of so many draws is left out. It errs high."""
    return float(draws @ (changes - draws @ changes / draws.sum()) ** 2)
