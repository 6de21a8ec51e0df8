"""The discovery curve: distinct labels against draws."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from estimators.estimate import footnote
from estimators.learning.effort import Effort
from estimators.tables import Table, Tabular

# Points on each side of the sample's own size, both evenly spaced and on a log scale.
_EVEN, _GEOMETRIC = 8, 5
# A curve that goes to over this many times the sample's size bends within its first even step.
_FAR = 5
# A round number within this share of n or of the end would add nothing.
_BESIDE = 0.05


class Point(NamedTuple):
    """``kind`` is "interpolated", "observed" or "extrapolated"."""

    draws: int
    distinct: float
    low: float
    high: float
    coverage: float
    kind: str


@dataclass(frozen=True)
class Curve(Tabular):
    """``points`` ascend from 0 draws. Their intervals have the given ``level``."""

    points: Sequence[Point]
    level: float
    caption: str
    notes: Sequence[str]

    def table(self) -> Table:
        return Table(Point._fields, self.points, self.caption, footnote(self.level, self.notes))


def discovery_curve(effort: Effort, end: int, level: float, caption: str) -> Curve:
    """The curve from 0 to ``end`` draws, with intervals at the ``level``."""
    n, points = effort.model.sample.n, []
    for m in _sizes(n, end):
        found = effort.distinct(m)
        kind = "observed" if m == n else "interpolated" if m < n else "extrapolated"
        points.append(
            Point(m, found.value, *found.interval(level), 1 - effort.deficit(m).value, kind)
        )
    return Curve(points, level, caption, effort.model.notes)


def _sizes(n: int, end: int) -> list[int]:
    """Round numbers from 0 to the end, closer where the curve bends, with n and the end itself."""
    own = min(n, end)
    sizes = [*np.linspace(0, float(own), _EVEN + 1), *own / 2 ** np.arange(4, _GEOMETRIC + 2)]
    if end > n:
        sizes += [*np.linspace(float(n), float(end), _EVEN + 1)]
    if end > _FAR * n:
        sizes += [*np.geomspace(float(n), n + (end - n) / _EVEN, _GEOMETRIC)]
    rounded = {round(float(f"{size:.2g}")) for size in sizes}
    apart = {m for m in rounded if m < (1 - _BESIDE) * end and abs(m - n) > _BESIDE * n}
    return sorted(apart | {0, own, end})
