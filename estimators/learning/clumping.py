"""Draws that come in clumps, as words in running text do, and what their order says."""

import math
from dataclasses import dataclass

import numpy as np
from scipy import special

from estimators.learning.bins import fingerprint_arrays
from estimators.learning.histogram import Histogram
from estimators.learning.order import Clumps, clumps_in
from estimators.samples.sample import Sample

# The exponent of Heaps' law falls as a text grows. Over the next tenfold it is about this much of
# what it was over the last.
_FADING = 0.9
# Frequent labels come in clumps too, which the discoveries don't show. On prose and code, the
# spectrum of the whole is within about this power of that of a part, for each draw in a clump.
_TILT = 0.14
# Clumps vary more than geometric ones. Their mean is at most about this many times size^2.
_LARGER_CLUMPS = 1.5
# Clumps too mild to show are at most about this many times the size that the curve suggests.
_HIDDEN_CLUMPS = 2.5
# Heaps' exponent and the missing mass must stay below 1.
_STEEPEST = _MOST_MISSING = 0.99
# The exponent is measured over the draws since this share of them.
_EARLY = 1 / 8


@dataclass(frozen=True)
class Clumping:
    """How a sample's labels come in clumps, by its discovery curve.

    Of late, the labels have grown as the draws to the power ``exponent``, and a draw showed a new
    label with a chance between ``slowest`` and ``fastest``. A rare label comes in clumps of about
    ``size`` draws. Clumps that are not ``shown`` are only possible.
    """

    sample: Sample
    exponent: float
    slowest: float
    fastest: float
    size: float
    shown: bool

    @classmethod
    def of(cls, sample: Sample) -> "Clumping | None":
        """The sample's clumping, or None if the order of its draws gives no sign of any."""
        clumps = clumps_in(sample)
        if clumps is Clumps.NO_SIGN or (discoveries := sample.discoveries) is None:
            return None
        found, n = discoveries[0], sample.n

        def since(share: float) -> int:
            return sample.distinct - int(np.searchsorted(found, share * n, side="right"))

        exponent = math.log(sample.distinct / max(1, sample.distinct - since(_EARLY))) / -math.log(
            _EARLY
        )
        slopes = [since(share) / (n - share * n) for share in (1 / 2, 3 / 4, 7 / 8)]
        # Labels with one clump number exponent * distinct. If the sizes of clumps are geometric,
        # one in ``size`` of those labels has a single draw.
        lone = exponent * sample.distinct
        size = lone / (1 + sample.fingerprint.get(1, 0))
        # If every draw is repeated they are not, and the counts of the rarest labels say more.
        counts, labels = fingerprint_arrays(sample)
        rare_count = float(counts[np.searchsorted(np.cumsum(labels), min(lone, sample.distinct))])
        size = max(1, min(size, rare_count))
        return cls(
            sample, min(_STEEPEST, exponent), min(slopes), max(slopes), size, clumps is Clumps.SHOWN
        )

    def continued(self, histogram: Histogram) -> Histogram:
        """The histogram with unseen labels that carry on the discovery curve, if steeper."""
        steeper = self._heaps(histogram, _FADING * self.exponent, self.size)
        return max(histogram, steeper, key=lambda h: float(h.new_labels(self.sample.n)))

    def extremes(self, histogram: Histogram, dust: float) -> list[Histogram]:
        """Spectra whose discoveries keep their fastest recent pace, or die away from the slowest.

        Two more have frequent labels that are more and less frequent than in the sample.
        Clumps that are only possible are mild, and have milder extremes.
        """
        n, distinct = self.sample.n, self.sample.distinct
        if not self.shown:
            return self._mild_extremes(histogram)
        pace = min(1, max(self.fastest, self.exponent * distinct / n) + 2 * math.sqrt(distinct) / n)
        mass = max(pace, min(_MOST_MISSING, pace * _LARGER_CLUMPS * self.size**2))
        found = [
            histogram.with_dust(mass, dust, mass / pace),
            self._heaps(histogram, min(_STEEPEST, self.slowest * n / distinct / 2), 1),
        ]
        tilt = _TILT * min(3, self.size)
        for power in 1 - tilt, 1 + tilt:
            rates = histogram.probabilities * n
            rates = np.where(rates > 1, rates**power, rates)
            found.append(Histogram.from_rates(rates, histogram.seen, histogram.unseen))
        return found

    def _mild_extremes(self, histogram: Histogram) -> list[Histogram]:
        """Two spectra: with more unseen labels, by Heaps' law, and with more mass on the same."""
        exponent = min(_STEEPEST, self.exponent + 1 / math.sqrt(self.sample.distinct))
        mass = self._heaps(histogram, exponent, _HIDDEN_CLUMPS * self.size).missing_mass
        size = max(1, mass / histogram.missing_mass)
        return [
            self._heaps(histogram, exponent, 1),
            histogram.with_unseen(size * histogram.probabilities, histogram.unseen, size),
        ]

    def _heaps(self, histogram: Histogram, exponent: float, size: float) -> Histogram:
        """The histogram with unseen labels that make the labels grow as the draws to the power b.

        Of D labels seen, D b r^(-b-1) e^(-r) / Gamma(1-b) unseen ones have r clumps in n draws, so
        they have b D clumps in all, spread as a gamma distribution of shape 1 - b.
        """
        n, clumps = self.sample.n, exponent * self.sample.distinct
        edges = np.geomspace(1e-7, 30, 90)
        shares = np.diff(special.gammainc(1 - exponent, edges[1:]), prepend=0)
        rates = np.sqrt(edges[1:] * edges[:-1])
        # The mass that is missing and the mass that was seen add to 1.
        size = max(1, size / (1 + (size - 1) * clumps / n))
        return histogram.with_unseen(size * rates / n, clumps * shares / rates, size)
