"""Runs one of the papers' procedures on the parts of a sample, and takes the majority."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np

from estimators.binomial import upper_tail
from estimators.testing.cells import Cells
from estimators.testing.procedures import Procedure
from estimators.testing.result import TooFewDrawsError
from estimators.testing.shuffling import subsample

# The rate of false rejections is simulated on between so many samples, at about this many counts.
_FEWEST_SIMULATIONS, _MOST_SIMULATIONS, _MOST_WORK = 100, 2000, 2e8


@dataclass(frozen=True)
class Vote:
    reject: bool
    statistic: float
    false_rejection_rate: float
    notes: list[str]


def vote(
    procedure: Procedure, cells: Cells, delta: float, strict: bool, rng: np.random.Generator
) -> Vote:
    """The majority's decision, with the median statistic and a simulated rate of false alarms.

    Raises TooFewDrawsError if the sample can't be split or, if ``strict``, lacks the guarantee.
    """
    parts, needed = procedure.parts, procedure.parts * procedure.needed
    size = cells.n // parts
    rate, rate_note = 0.0, "It is too small to split."
    if size:
        samples = int(
            np.clip(_MOST_WORK / min(size, cells.k), _FEWEST_SIMULATIONS, _MOST_SIMULATIONS)
        )
        rejected = sum(int(batch.sum()) for batch in procedure.under_null(size, samples, rng))
        # One is added to each side, so that the rate is never understated as 0.
        rate = upper_tail(parts // 2 + 1, parts, (rejected + 1) / (samples + 1))
        about = "about" if rejected else "at most about"
        rate_note = f"At this size it rejects a true null at a rate of {about} {rate:.2g}."
    guarantee = f"To err with chance at most {delta:.3g}, this procedure takes {needed:,} draws"
    shortfall = f"{guarantee}, and the sample has {cells.n:,}. {rate_note}"
    if not size or (strict and cells.n < needed):
        advice = "The default method is valid at any size."
        raise TooFewDrawsError(f"{shortfall} {advice}", needed, rate)
    outcomes = [procedure.decide(part, rng) for part in _split(cells, parts, rng)]
    against = sum(rejects for _, rejects in outcomes)
    notes = [shortfall if cells.n < needed else f"{guarantee}. {rate_note}"]
    if parts > 1:
        notes.append(f"{against} of {parts} parts of the sample rejected.")
    return Vote(against > parts // 2, float(np.median([s for s, _ in outcomes])), rate, notes)


def _split(cells: Cells, parts: int, rng: np.random.Generator) -> Iterator[Cells]:
    """The draws in so many random parts of equal size."""
    if parts == 1:
        yield cells
        return
    size, drawn = cells.n // parts, cells.counts > 0
    if not cells.labels:
        # Cells that were never drawn stay in one row.
        times = np.where(drawn, cells.times, 1).astype(np.int64)
        weights = np.repeat(np.where(drawn, 1, cells.times), times)
        cells = replace(
            cells, p=np.repeat(cells.p, times), counts=np.repeat(cells.counts, times), times=weights
        )
    left = cells.counts
    for _ in range(parts):
        taken = subsample(left, size, rng)[0]
        left = left - taken
        yield replace(cells, counts=taken, n=size)
