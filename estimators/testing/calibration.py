"""How a calibrated test comes by its p-value: by simulation where that reaches, else by a bound."""

import math
from collections.abc import Callable

from estimators.arguments import a_whole_number
from prover import InputError

# Below this level, the tail bound decides.
LOWEST_SIMULATED = 1e-4
# Counts drawn in all, which is some minutes of work.
_MOST_WORK = 4e9
# Their statistics are all kept, and this many take about 1 GB.
_MOST_SIMULATIONS = 10**7
BY_BOUND = "by a proven tail bound"


def simulations_for(alpha: float, work: float, asked: int | None = None) -> int:
    """How many null samples to draw, each of ``work`` counts. 0 leaves it to the tail bound."""
    if asked is not None:
        if (a_whole_number(asked, "simulations") + 1) * alpha < 1:
            least = math.ceil(1 / alpha) - 1
            raise InputError(f"to reject at level {alpha:g} takes at least {least:,} simulations")
        if asked > _MOST_SIMULATIONS:
            raise InputError(
                f"simulations must be at most {_MOST_SIMULATIONS:,}; left out, it is chosen to "
                "suit the level"
            )
        return int(asked)
    if alpha < LOWEST_SIMULATED:
        return 0
    affordable = _MOST_WORK / work
    for per_rejection in (20, 5):
        wanted = max(100 * per_rejection - 1, math.ceil(per_rejection / alpha) - 1)
        if wanted <= affordable:
            return wanted
    return 0


def refine(pvalue: float, simulations: int, bound: Callable[[], float]) -> tuple[float, str]:
    """Where no null sample was as extreme, the bound may say more. The level stays exact."""
    if pvalue * (simulations + 1) < 1.5 and (proven := bound()) < pvalue:
        return proven, BY_BOUND
    return pvalue, f"from {simulations:,} simulations"
