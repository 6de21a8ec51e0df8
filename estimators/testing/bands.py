"""Nested bands of labels, by how heavy they are."""

from dataclasses import dataclass

import numpy as np

from estimators.arrays import Floats, Ints

# The tails that are tested shrink by this factor in mass, and the heads by its square.
_STEP = 2**0.5
# A band in the middle gets this much of the share of a head or a tail, since there are more.
_MIDDLE = 0.2


@dataclass(frozen=True)
class Bands:
    """Runs of labels whose total count is tested: heads, tails and stretches between.

    Band i has the groups from ``starts[i]`` up to, but without, ``stops[i]``. It holds
    ``masses[i]`` of the probability, at most about half, and gets ``shares[i]`` of the level.

    ``groups`` has the group of each class. The classes are in order, the heaviest first.
    """

    groups: Ints
    starts: Ints
    stops: Ints
    masses: Floats
    shares: Floats

    @classmethod
    def of(cls, masses: Floats, n: float) -> "Bands":
        """The bands for classes with these masses, in n draws. No cut splits a class."""
        groups = _groups(masses, n)
        size, fine = int(groups[-1]) + 1, np.bincount(groups, masses)
        # Summing from the light end keeps the digits of a tiny tail.
        tails = np.append(np.cumsum(fine[::-1])[::-1], 0)
        ends = [(0, cut) if tails[cut] > 0.5 else (cut, size) for cut in range(1, size)]
        middles = [
            (start, start + width)
            for width in 2 ** np.arange(size.bit_length())
            for start in range(1, size - width, width)
            if tails[start] - tails[start + width] <= 0.5
        ]
        starts, stops = np.array(ends + middles, dtype=np.int64).reshape(-1, 2).T
        sums = np.array([fine[start:stop].sum() for start, stop in zip(starts, stops, strict=True)])
        # A lighter band matters less, and has fewer draws to show anything with.
        shares = np.where(np.arange(len(sums)) < len(ends), 1, _MIDDLE) / np.log(2 / sums)
        return cls(groups, starts, stops, sums, shares / (shares.sum() or 1))

    def totals(self, classes: Ints, draws: Floats) -> Floats:
        """The draws in each band, for each row of ``draws``, whose entries are in ``classes``."""
        rows, size = len(draws), int(self.groups[-1]) + 2
        places = self.groups[classes] + 1 + size * np.arange(rows)[:, None]
        fine = np.bincount(places.ravel(), draws.ravel(), rows * size).reshape(rows, size)
        running = np.cumsum(fine, axis=1, dtype=float)
        return np.asarray(running[:, self.stops] - running[:, self.starts])

    def members(self, band: int) -> slice:
        """The classes in a band."""
        return slice(*np.searchsorted(self.groups, [self.starts[band], self.stops[band]]).tolist())


def _groups(masses: Floats, n: float) -> Ints:
    """Each class's group. Cuts lie around each class where a head or tail reaches a set mass."""
    levels = 0.5 / _STEP ** np.arange(2 + np.log(n) / np.log(_STEP))
    from_head = np.searchsorted(np.cumsum(masses), levels[::2])
    from_tail = len(masses) - 1 - np.searchsorted(np.cumsum(masses[::-1]), levels)
    reached = np.concatenate([from_head, from_tail])
    begins = np.zeros(len(masses) + 1, dtype=np.int64)
    begins[reached] = begins[reached + 1] = 1
    return np.asarray(np.cumsum(begins[:-1]) - begins[0])
