"""Fits a family to binned counts: the mode and the evidence under each Gaussian of its prior."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from estimators.arrays import Floats
from estimators.learning.bins import Bins
from estimators.learning.shapes import Family

# The most rounds of Fisher scoring, and the step for numerical slopes, in the prior's deviations.
_ROUNDS, _NUDGE = 60, 1e-6
# A row has settled when a full step promises less than this, in nats, or its steps are this short.
_SETTLED, _SHORTEST = 0.2, 1e-3
# No step moves a parameter by more of its prior's deviations than this.
_LONGEST = 1.5
# After a few rounds, a row is given up if this many promised steps leave it hopelessly behind.
_GRACE_ROUNDS, _PROMISES, _HOPELESS = 1, 10, 8
# A row's evidence is about this many nats below its peak, at most, once its width is paid for.
_OCCAM = 10
# The log of a proposal's weight is capped, so that one in a heavy tail can't take every draw.
_HEAVIEST = 1.5
# Proposals for each draw, and the least share of them that must carry weight.
_PROPOSALS, _LEAST_USEFUL = 2, 0.1

Rows = NDArray[np.intp]


@dataclass(frozen=True)
class Modes:
    """A family's best fits: row i is that under the Gaussian ``rows[i]`` of its prior.

    The ``curvatures`` of the log posterior are in units of that Gaussian's deviations.
    """

    family: Family
    rows: Rows
    parameters: Floats
    curvatures: Floats
    log_evidence: Floats

    def __getitem__(self, chosen: Rows) -> "Modes":
        parts = self.rows, self.parameters, self.curvatures, self.log_evidence
        return Modes(self.family, *(part[chosen] for part in parts))  # type: ignore[arg-type]


def labels_at_rates(
    family: Family, bins: Bins, theta: Floats
) -> tuple[Floats | None, Floats, Floats]:
    """For the parameters ``theta``: the rates, the labels at each, and those expected in each bin.

    The rates are None if they are the grid's. The labels are scaled to the number that was seen.
    """
    rates, numbers = family.shape(theta)
    if rates is None:
        expected = numbers.reshape(-1, numbers.shape[-1]) @ bins.kernel
        expected = expected.reshape(*numbers.shape[:-1], -1)
    else:
        expected = (numbers[..., None, :] @ bins.chances(rates))[..., 0, :]
    scale = bins.labels / (expected.sum(axis=-1, keepdims=True) + 1e-200)
    return rates, numbers * scale, expected * scale + bins.stray_counts


def find_modes(family: Family, bins: Bins, rival: float) -> Modes:
    """The best fit under each Gaussian of the family's prior.

    Those that can't come near the best log evidence, or the ``rival`` one, are left unfinished.
    """
    rows = np.arange(len(family.means))
    observed = np.broadcast_to(bins.observed, (len(rows), len(bins.observed)))
    return _climb(family, bins, rows, observed, family.means, family.means, rival)


def draw_parameters(modes: Modes, bins: Bins, rng: np.random.Generator) -> Floats:
    """Parameters from the posterior, as many as there are modes, which may repeat.

    They are resampled from the Gaussian at each mode. Where the posterior is too far from that,
    each is instead a refit to noisy counts under a noisy prior.
    """
    family, size = modes.family, len(modes.rows)
    means, deviations = family.means[modes.rows], family.deviations[modes.rows]
    _, first, which = np.unique(modes.rows, return_index=True, return_inverse=True)
    roots = np.linalg.inv(np.linalg.cholesky(modes.curvatures[first]))[which]
    normal = rng.normal(size=(size, _PROPOSALS, means.shape[1]))
    normal = np.concatenate([np.zeros_like(normal[:, :1]), normal], axis=1)
    theta = modes.parameters[:, None] + deviations[:, None] * (normal @ roots)
    z = (theta - means[:, None]) / deviations[:, None]
    expected = labels_at_rates(family, bins, theta)[2]
    logs = _log_posterior(bins.observed, expected, z) + (normal * normal).sum(axis=-1) / 2
    weights = np.exp(np.clip(logs[:, 1:] - logs[:, :1], -100, _HEAVIEST)).ravel()
    if weights.mean() > _LEAST_USEFUL:
        marks = (np.arange(size) + rng.random()) / size * weights.sum()
        chosen = np.searchsorted(np.cumsum(weights)[:-1], marks)
        return np.asarray(theta[:, 1:].reshape(len(weights), -1)[chosen])
    observed = rng.gamma(np.tile(bins.observed, (size, 1)))
    observed *= bins.labels / observed.sum(axis=1, keepdims=True)
    noisy = rng.normal(means, deviations)
    return _climb(family, bins, modes.rows, observed, noisy, modes.parameters).parameters


def _log_posterior(observed: Floats, expected: Floats, z: Floats) -> Floats:
    """The Poisson log likelihood of the bins, plus the log prior of the standardised ``z``."""
    # Measured from a perfect fit, so that it keeps its digits with 1e15 labels.
    excess = expected - observed
    fit = observed * np.log(expected / np.maximum(observed, 1e-100)) - excess
    return np.asarray(fit.sum(axis=-1) - (z * z).sum(axis=-1) / 2)


def _linearised(family: Family, bins: Bins) -> Callable[[Floats, Floats], tuple[Floats, Floats]]:
    """A function from parameters and their units to the expected bins and their logs' slopes."""
    size, basis = family.means.shape[1], family.basis
    nudged = size if basis is None else size - len(basis)
    nudges = _NUDGE * np.eye(nudged + 1, size, -1)
    products = None
    if basis is not None:
        products = (basis.T[:, :, None] * bins.kernel[:, None]).reshape(len(bins.rates), -1)

    def linearise(theta: Floats, units: Floats) -> tuple[Floats, Floats]:
        _, numbers, expected = labels_at_rates(
            family, bins, theta[:, None] + units[:, None] * nudges
        )
        centre = expected[:, :1]
        slopes = (expected[:, 1:] / centre - 1) / _NUDGE
        if products is not None:
            moved = (numbers[:, 0] @ products).reshape(len(theta), size - nudged, -1)
            moved -= moved.sum(axis=-1, keepdims=True) * (centre - bins.stray_counts) / bins.labels
            slopes = np.concatenate([slopes, moved * units[:, nudged:, None] / centre], axis=1)
        return centre[:, 0], slopes

    return linearise


def _climb(
    family: Family,
    bins: Bins,
    rows: Rows,
    observed: Floats,
    means: Floats,
    start: Floats,
    rival: float | None = None,
) -> Modes:
    """The modes, by damped Fisher scoring from ``start``, for many priors at once.

    Row i has the prior mean ``means[i]``, the deviations of the Gaussian ``rows[i]``, and the bins
    ``observed[i]``. With a ``rival`` log evidence, hopeless rows are given up.
    """
    deviations, identity = family.deviations[rows], np.eye(means.shape[-1])
    linearise = _linearised(family, bins)

    def assess(active: Rows, z: Floats) -> tuple[Floats, Floats, Floats]:
        """The log posterior, its gradient and its curvature, in units of the prior."""
        seen, units = observed[active], deviations[active]
        centre, slopes = linearise(means[active] + units * z, units)
        gradient = (slopes @ (seen - centre)[..., None])[..., 0] - z
        # Where a shape is far too thin, the observed count keeps the step in proportion.
        weighted = slopes * np.maximum(centre, (centre + seen) / 2)[:, None]
        curvature = weighted @ slopes.swapaxes(1, 2)
        # With huge counts, rounding would swamp the prior's part.
        floor = 1 + 1e-13 * curvature.max(axis=(1, 2), keepdims=True)
        return _log_posterior(seen, centre, z), gradient, curvature + floor * identity

    z = (start - means) / deviations
    active = np.arange(len(z))
    value, gradient, curvature = assess(active, z)
    reach = np.ones(len(z))
    for turn in range(_ROUNDS):
        step = np.linalg.solve(curvature[active], gradient[active][..., None])[..., 0]
        promise = (step * gradient[active]).sum(axis=-1)
        going = (promise > _SETTLED) & (reach[active] > _SHORTEST)
        if rival is not None and turn >= _GRACE_ROUNDS:
            hope = value[active] + _PROMISES * promise + _HOPELESS
            going &= hope > max(rival, value.max() - _OCCAM)
        active, step = active[going], step[going]
        if not len(active):
            break
        step *= (reach[active] / np.maximum(1, np.abs(step).max(axis=-1) / _LONGEST))[:, None]
        trial = assess(active, z[active] + step)
        better = trial[0] > value[active]
        moved = active[better]
        z[moved] += step[better]
        value[moved], gradient[moved], curvature[moved] = (part[better] for part in trial)
        reach[active] = np.where(better, np.minimum(1, reach[active] * 2), reach[active] / 4)
    # Half of what the next step promises is what it would gain, if the row has settled.
    step = np.linalg.solve(curvature, gradient[..., None])[..., 0]
    promise = (step * gradient).sum(axis=-1)
    settled = promise <= _SETTLED
    z[settled], value[settled] = (z + step)[settled], (value + promise / 2)[settled]
    evidence = value - np.linalg.slogdet(curvature)[1] / 2
    return Modes(family, rows, means + deviations * z, curvature, evidence)
