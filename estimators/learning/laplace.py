"""Fits a family to binned counts: the mode and the evidence under each Gaussian of its prior."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from estimators.arrays import Floats
from estimators.learning.bins import Bins
from estimators.learning.shapes import Family

_ROUNDS = 60
_NUDGE = 1e-6


@dataclass(frozen=True)
class Modes:
    parameters: Floats
    log_evidence: Floats


def labels_at_rates(
    family: Family, bins: Bins, theta: Floats
) -> tuple[Floats | None, Floats, Floats]:
    """Rates, the numbers of labels at them, and the labels that each bin then expects."""
    rates, numbers = family.shape(theta)
    if rates is None:
        expected = (numbers.reshape(-1, numbers.shape[-1]) @ bins.kernel).reshape(
            *numbers.shape[:-1], -1
        )
    else:
        expected = np.einsum("...a,...ab->...b", numbers, bins.chances(rates))
    scale = bins.observed.sum() / (expected.sum(axis=-1, keepdims=True) + 1e-200)
    return rates, numbers * scale, expected * scale + bins.strays @ bins.kernel


def find_modes(
    family: Family,
    bins: Bins,
    observed: Floats,
    means: Floats,
    deviations: Floats,
    start: Floats,
    rival: float | None = None,
) -> Modes:
    """Damped Fisher scoring for many priors at once, each with a row of ``observed``.

    A row is given up when it can no longer come near the best evidence, or the ``rival``'s.
    """
    size = means.shape[-1]
    identity = np.eye(size)
    nudges = _NUDGE * np.vstack([np.zeros(size), identity])

    def assess(rows: NDArray[np.intp], z: Floats) -> tuple[Floats, Floats, Floats]:
        """The log posterior, its gradient and its curvature, in units of the prior."""
        theta = means[rows, None] + deviations[rows, None] * (z[:, None] + nudges)
        expected = labels_at_rates(family, bins, theta)[2]
        seen, centre = observed[rows], expected[:, 0]
        slopes = (expected[:, 1:] / centre[:, None] - 1) / _NUDGE
        value = (seen * np.log(centre) - centre).sum(axis=-1) - (z * z).sum(axis=-1) / 2
        gradient = (slopes @ (seen - centre)[..., None])[..., 0] - z
        # Where a shape is far too thin, the observed count keeps the step in proportion.
        weighted = slopes * np.maximum(centre, (centre + seen) / 2)[:, None]
        return value, gradient, weighted @ slopes.swapaxes(1, 2) + identity

    z = (start - means) / deviations
    active = np.arange(len(z))
    value, gradient, curvature = assess(active, z)
    reach = np.ones(len(z))
    for turn in range(_ROUNDS):
        step = np.linalg.solve(curvature[active], gradient[active][..., None])[..., 0]
        promise = (step * gradient[active]).sum(axis=-1)
        going = (promise > 0.02) & (reach[active] > 1e-3)
        if rival is not None and turn > 4:
            going &= value[active] + 10 * promise + 15 > max(rival, value.max() - 10)
        active, step = active[going], step[going]
        if not len(active):
            break
        step *= (reach[active] / np.maximum(1, np.abs(step).max(axis=-1) / 1.5))[:, None]
        trial = assess(active, z[active] + step)
        better = trial[0] > value[active]
        moved = active[better]
        z[moved] += step[better]
        value[moved], gradient[moved], curvature[moved] = (part[better] for part in trial)
        reach[active] = np.where(better, np.minimum(1, reach[active] * 2), reach[active] / 4)
    return Modes(means + deviations * z, value - np.linalg.slogdet(curvature)[1] / 2)
