"""How a calibrated test comes by its p-value: from a bound if that settles it, else by simulation.

docs/testing.md says why the level is exact, and why a rejection holds at every higher level.
"""

import itertools
import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass

import numpy as np

from estimators.arguments import a_whole_number
from estimators.arrays import Floats
from estimators.progress import tracked
from estimators.testing.simulation import batch_size
from prover import InputError

# Counts drawn in all, which is some minutes of work.
_MOST_WORK = 2e9
# Below the first number of simulations, or for p-values below one in the second, a bound decides.
_FEWEST_USEFUL, _MOST_USEFUL = 200, 100_000
# This much work takes a fraction of a second, and is spent on the digits of the p-value.
_CHEAP_WORK, _CHEAP_SIMULATIONS = 2e6, 1999
# The simulation stops once this many null samples are as extreme. More gain under 1% in power.
_ENOUGH = 10
# At higher levels the work is that of this one, so that they all give one p-value.
_USUAL_LEVEL = 0.05
# A caller may ask for no more simulations than this.
_MOST_ASKED = 10**7
# Equal scores that were added up in another order must count as ties.
_TIE = 1e-7
_BY_BOUND = "by a proven tail bound"


@dataclass(frozen=True)
class Calibration:
    """A test's level, and how it may simulate. ``simulations`` fixes their number."""

    alpha: float
    rng: np.random.Generator
    simulations: int | None = None
    progress: bool | None = None

    def __post_init__(self) -> None:
        if self.simulations is None:
            return
        if (a_whole_number(self.simulations, "simulations") + 1) * self.alpha < 1:
            least = math.ceil(1 / self.alpha) - 1
            raise InputError(
                f"to reject at level {self.alpha:g} takes at least {least:,} simulations"
            )
        if self.simulations > _MOST_ASKED:
            raise InputError(
                f"simulations must be at most {_MOST_ASKED:,}; left out, it is chosen to suit "
                "the level"
            )

    def pvalue(
        self,
        score: float,
        simulate: Callable[[int, np.random.Generator], Floats],
        work: float,
        bound: Callable[[], float] | None,
    ) -> tuple[float, str]:
        """The p-value of a score, and the words for where it comes from.

        ``simulate`` scores so many null samples, each at the cost of ``work`` counts. ``bound``
        gives a p-value that is valid by itself.
        """
        reached = self._reaching(score, simulate, work)
        if self.simulations is not None:
            runs = int(self.simulations)
            extreme = sum(itertools.islice(reached, runs))
            pvalue = (extreme + 1) / (runs + 1)
            # Where no null sample was as extreme, the bound may say more at no cost in level.
            if bound and not extreme and (proven := bound()) < pvalue:
                return proven, _BY_BOUND
            return pvalue, f"from {runs:,} simulations"

        finest = finest_level(work)
        if bound is None:
            if self.alpha < finest or finest == 1:
                raise InputError("this test has no tail bound, and that is too much to simulate")
            return _sequential(reached, work, self.alpha, finest)
        if (proven := bound()) <= finest:
            return proven, _BY_BOUND
        if self.alpha < 2 * finest:
            return min(1, max(proven, 2 * finest)), _BY_BOUND
        # The bound has used up ``finest`` of the level.
        pvalue, basis = _sequential(reached, work, self.alpha - finest, finest)
        return min(1, pvalue + finest), basis

    def _reaching(
        self, score: float, simulate: Callable[[int, np.random.Generator], Floats], work: float
    ) -> Iterator[bool]:
        """Whether each of endless null samples is as extreme. They don't depend on the level."""
        size = min(batch_size(work), int(self.simulations or _CHEAP_SIMULATIONS))
        batches = (simulate(size, self.rng) for _ in itertools.count())
        flags = (flag for scores in batches for flag in (scores >= lowered(score)).tolist())
        yield from tracked(flags, "simulating", self.progress)


def lowered(scores: Floats | float) -> Floats:
    """The score that a null sample must reach to count as being as extreme, ties included."""
    return np.asarray(scores * (1 - _TIE * np.sign(scores)) - _TIE)


def finest_level(work: float) -> float:
    """The least p-value that simulation can reach, at ``work`` counts a sample. 1 if none."""
    affordable = min(_MOST_USEFUL, math.floor(_MOST_WORK / work))
    return 1 / affordable if affordable >= _FEWEST_USEFUL else 1.0


def _sequential(
    reached: Iterator[bool], work: float, level: float, finest: float
) -> tuple[float, str]:
    """Besag and Clifford's (1991) p-value, after a first run of fixed length."""
    runs = min(_CHEAP_SIMULATIONS, int(_CHEAP_WORK / work))
    most = min(round(1 / finest) - 1, math.ceil(_ENOUGH / min(level, _USUAL_LEVEL - finest)))
    extreme = sum(itertools.islice(reached, runs))
    while extreme < _ENOUGH and runs < most:
        extreme, runs = extreme + next(reached), runs + 1
        if extreme == _ENOUGH:
            return extreme / runs, f"from {runs:,} simulations"
    return (extreme + 1) / (runs + 1), f"from {runs:,} simulations"
