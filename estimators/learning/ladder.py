"""Entropies of all orders, with intervals whose ends never rise with the order.

Rényi's entropy never rises with its order, but intervals that are worked out one by one may. So
they are worked out only at a few orders, the rungs, going outward from order 1, and each is held
to the one before it. Between two rungs the ends are interpolated.
"""

import math
from bisect import bisect
from collections.abc import Callable
from functools import cache

from estimators.estimate import Estimate, Interval

RUNGS = (0, 0.25, 0.5, 0.75, 1, 1.5, 2, 3, 5, 10, math.inf)
# Values that differ by less are equal but for rounding.
_FLAT = 1e-9


class Ladder:
    """``alone(order)`` estimates one entropy, with no regard to those of other orders."""

    def __init__(self, alone: Callable[[float], Estimate]) -> None:
        self._alone, self._rung = alone, cache(self._new_rung)

    def entropy(self, order: float) -> Estimate:
        """The value that ``alone`` gives, with an interval that agrees with all other orders."""
        return self._rung(order) if order in RUNGS else self._between(order)

    def _new_rung(self, order: float) -> Estimate:
        alone = self._alone(order)
        interval = cache(lambda level: self._held(order, alone.interval(level), level))
        return Estimate(alone.name, alone.value, interval, alone.notes)

    def _held(self, order: float, ends: Interval, level: float) -> Interval:
        """A rung's own ends, moved as far as the next rung toward order 1 requires."""
        if order == 1:
            return ends
        step, outer = (1, max) if order < 1 else (-1, min)
        inner = self._rung(RUNGS[RUNGS.index(order) + step]).interval(level)
        return outer(ends[0], inner[0]), outer(ends[1], inner[1])

    def _between(self, order: float) -> Estimate:
        """The ends lie between those of two rungs as the value lies between their values."""
        place = bisect(RUNGS, order)
        above, below = self._rung(RUNGS[place - 1]), self._rung(RUNGS[place])
        alone, drop = self._alone(order), above.value - below.value

        def end(top: float, bottom: float) -> float:
            if top == math.inf:
                return top
            return bottom + (top - bottom) * min(1, max(0, (alone.value - below.value) / drop))

        def interval(level: float) -> Interval:
            tops, bottoms = above.interval(level), below.interval(level)
            if drop < _FLAT:
                return bottoms[0], tops[1]
            return end(tops[0], bottoms[0]), end(tops[1], bottoms[1])

        return Estimate(alone.name, alone.value, interval, alone.notes)
