"""Time limits in processor time, so that a busy machine gives the findings of an idle one."""

import time
from collections.abc import Iterator
from contextlib import contextmanager

# The prover's clock is that on the wall. It is never given more than so many times the limit.
_MOST_SLOWDOWN = 5
# The slowdown is measured over about the last so many seconds of work.
_MEMORY = 1.0


class Budget:
    """The seconds that are left of a limit."""

    def __init__(self, seconds: float) -> None:
        self._end = time.process_time() + seconds

    @property
    def left(self) -> float:
        return self._end - time.process_time()


class Pace:
    """How much slower this process runs than it would alone."""

    def __init__(self) -> None:
        self._wall = self._work = _MEMORY / 10

    @contextmanager
    def stretching(self, seconds: float) -> Iterator[float]:
        """The time on the wall in which the block should get so many seconds of work."""
        wall, work = time.monotonic(), time.process_time()
        try:
            yield seconds * min(max(self._wall / self._work, 1), _MOST_SLOWDOWN)
        finally:
            kept = min(1, _MEMORY / self._work)
            self._wall = kept * self._wall + time.monotonic() - wall
            self._work = kept * self._work + time.process_time() - work
