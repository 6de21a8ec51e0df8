"""What the testers' analyses share: the search for a large enough constant, and the last step."""

from collections.abc import Callable
from fractions import Fraction

from estimators.analysis.record import Step

# Of the error of 1/3, this much is kept for running short of draws.
RUNNING_SHORT = Fraction(1, 100)
ERROR = Fraction(1, 3) - RUNNING_SHORT
SPARE_DEVIATIONS = 10
_LARGEST_CONSTANT = 4096


def smallest_constant(suffices: Callable[[int], bool]) -> int | None:
    """The least whole c that suffices, where any larger one does too."""
    high = 1
    while not suffices(high):
        if (high := 2 * high) > _LARGEST_CONSTANT:
            return None
    low = high // 2
    while high - low > 1:
        middle = (low + high) // 2
        low, high = (low, middle) if suffices(middle) else (middle, high)
    return high


def fixed_size_step() -> Step:
    prose = (
        f"Given `m + {SPARE_DEVIATIONS}*sqrt(m)` draws, pick a Poisson number with mean `m` and "
        "use only that many. By Chebyshev's inequality there are too few with probability at "
        f"most `{RUNNING_SHORT}`. With the error of `{ERROR}` above, that makes `1/3`."
    )
    return Step("A sample of fixed size", "cited", [prose])
