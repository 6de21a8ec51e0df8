"""How many draws a test needs."""

import math
from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from functools import lru_cache, partial
from typing import Any

import numpy as np

from estimators.arguments import Seed, a_distance, a_fraction, a_generator, a_whole_number
from estimators.arrays import Floats
from estimators.progress import tracked
from estimators.tables import Table, Tabular
from estimators.testing import tail_bound
from estimators.testing.alternatives import alternatives
from estimators.testing.calibration import Calibration, finest_level, lowered
from estimators.testing.cells import Cells, reference
from estimators.testing.closeness import closeness_pvalue
from estimators.testing.simulation import LIGHT, Batch, Sampler, batch_sizes
from estimators.testing.statistics import CALIBRATED, Identity
from estimators.testing.two_thirds import trimmed_norm
from prover import InputError, TooLargeError

_MOST_DRAWS = 10**15
# The search for a sample size ends when its bounds are within this factor.
_PRECISION = 1.04
# Null samples past the threshold, which fix it well enough to serve many trials.
_NULL_REJECTIONS = 20


def sample_complexity(p: Any, *, tv: float | None = None, l1: float | None = None) -> float:
    """f(p, eps) of Theorem 1.12, with eps in l1: how the draws needed scale, up to constants.

    As a sample size it is far too small; ``plan`` gives one.

    >>> round(sample_complexity([1 / 1000] * 1000, l1=0.1))
    2696
    """
    eps = 2 * a_distance(tv, l1)
    return max(1 / eps, trimmed_norm(reference(p).p, eps) / eps**2)


@dataclass(frozen=True)
class Plan(Tabular):
    """With ``n`` draws in each sample, the test has these powers against the alternatives."""

    n: int
    alpha: float
    powers: Mapping[str, float]

    def __int__(self) -> int:
        return self.n

    def table(self) -> Table:
        caption = f"Take {self.n:,} draws in each sample, to test at level {self.alpha:g}."
        note = "The powers are simulated, so each is off by a few points."
        return Table(("alternative", "power"), list(self.powers.items()), caption, note)


def plan(
    p: Any,
    *,
    tv: float | None = None,
    l1: float | None = None,
    q: Any = None,
    power: float = 0.8,
    alpha: float = 0.05,
    test: str = "identity",
    method: str = "auto",
    trials: int = 400,
    rng: Seed = None,
    progress: bool | None = None,
) -> Plan:
    """The draws with which a test of p has this power, by simulation.

    The power is against the distribution ``q``, or else the worst of seven at the given distance.
    ``test`` is "identity" or "closeness".

    >>> 100 < plan([1 / 100] * 100, tv=0.25, rng=0).n < 220
    True
    """
    null, generator = reference(p), a_generator(rng)
    power, alpha = a_fraction(power, "the power"), a_fraction(alpha, "alpha")
    if q is None:
        others = alternatives(null.p, a_distance(tv, l1), generator)
    elif tv is None and l1 is None:
        given = reference(q)
        by_label = dict(zip(given.labels, given.p, strict=True))
        others = {"q": np.array([by_label.pop(label, 0) for label in null.labels])}
        if by_label:
            raise InputError(f"q has the label {next(iter(by_label))!r}, which p rules out")
    else:
        raise InputError("give q or a distance, not both")
    if not others or all(np.allclose(x, null.p, 1e-9, 0) for x in others.values()):
        raise InputError("there is no alternative to tell from p at that distance")
    power_at = power_function(null.p, test, method, alpha, trials, generator)

    n = 1
    for other in tracked(others.values(), "alternatives", progress):
        n = draws_needed(partial(power_at, other), power, n)
    return Plan(n, alpha, {name: power_at(other, n) for name, other in others.items()})


def power_function(
    p: Floats, test: str, method: str, alpha: float, trials: int, rng: np.random.Generator
) -> Callable[[Floats, int], float]:
    """A function from an alternative and a sample size to the share of trials that reject p."""
    trials, finest = a_whole_number(trials, "trials"), finest_level(len(p))
    simulated = alpha >= 2 * finest
    if test not in ("identity", "closeness"):
        raise InputError(f"the test must be 'identity' or 'closeness', not {test!r}")
    allowed = list(CALIBRATED) if test == "identity" and simulated else ["auto"]
    if method not in allowed:
        raise InputError(f"this plan takes the method {' or '.join(allowed)}, not {method!r}")
    distinct, sizes, listed = Cells.of(p, np.zeros(len(p), dtype=np.int64)).by_class()

    @lru_cache(maxsize=1)
    def calibrated(n: int) -> tuple[Identity, float]:
        """The null, and the score that rejects it. One simulation serves all the trials."""
        null = CALIBRATED[method](distinct, sizes, n)
        if not simulated:
            return null, math.inf
        runs = math.ceil(min(1 / finest, _NULL_REJECTIONS / min(alpha, 0.01))) - 1
        scores = np.hstack([null.simulate(size, rng) for size in batch_sizes(runs, null.work)])
        return null, np.sort(scores)[-max(1, math.floor(alpha * (runs + 1) + 1e-9))]

    def power(q: Floats, n: int) -> float:
        draw = partial(rng.multinomial, n)
        if test == "closeness":
            deals = math.ceil(10 / alpha) - 1 if simulated else None
            calibration = Calibration(alpha, rng, deals, progress=False)
            pairs = ((draw(p), draw(q)) for _ in range(trials))
            return float(np.mean([closeness_pvalue(*x, calibration)[0] <= alpha for x in pairs]))
        null, threshold = calibrated(n)
        if not simulated:
            samples = (replace(listed, counts=draw(q)[None].astype(float)) for _ in range(trials))
            return float(np.mean([tail_bound.identity_pvalue(null, x) <= alpha for x in samples]))
        # Labels that p expects to see must be listed, however light q makes them.
        drawn = Sampler(q, n, rates=n * p).batches(trials, rng)
        light = int(np.count_nonzero(n * distinct >= LIGHT))
        scores = [
            null.scores(Batch(x.counts, listed.whose[x.whose], x.times, light)) for x in drawn
        ]
        return float(np.mean(lowered(np.hstack(scores)) > threshold))

    return power


def draws_needed(power_at: Callable[[int], float], power: float, start: int = 1) -> int:
    """About the least sample size, from ``start`` up, at which the test has this power."""
    low, high = start, start
    while power_at(high) < power:
        low, high = high, high * (4 if start == 1 else 2)
        if high > _MOST_DRAWS:
            raise TooLargeError(f"that takes more than {_MOST_DRAWS:.0e} draws")
    while high > max(low + 1, low * _PRECISION):
        middle = max(low + 1, math.isqrt(low * high))
        low, high = (low, middle) if power_at(middle) >= power else (middle, high)
    return high
