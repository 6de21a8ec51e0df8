"""The prior of the default method: families of shapes that a spectrum may have.

A family's prior is a mixture of Gaussians. Each is narrow where the data say little, such as at
the lower end of a power law, so that Laplace's approximation holds within it.
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from itertools import product

import numpy as np

from estimators.arrays import Floats
from estimators.learning.bins import Bins

# A spectrum with more distinct probabilities is left to the smooth families.
_MOST_STEPS = 9
# Spikes whose merging costs less than this, by Ward's rule, are too close to be two steps.
_LEAST_COST = 2
# A prior that had not seen the data would put about this much of its weight so near to each step.
_NEARNESS = 0.3


@dataclass(frozen=True)
class Family:
    """A shape with parameters, and a prior on those that is a mixture of Gaussians.

    ``shape`` maps parameters to rates, which are None for the grid's, and the relative numbers of
    labels at them. ``means``, ``deviations`` and ``weights`` have a row for each Gaussian. If the
    log of the numbers is linear in the last parameters, ``basis`` has its slope in each.
    """

    name: str
    shape: Callable[[Floats], tuple[Floats | None, Floats]]
    means: Floats
    deviations: Floats
    weights: Floats
    basis: Floats | None = None


# A weight, and the mean and deviation of each parameter.
Gaussian = tuple[float, list[tuple[float, float]]]

# Of a bump's log sharpness and its skew.
_BUMPS: list[Gaussian] = [
    (share * part, [sharpness, skew])
    for share, skew in [(2, (1, 0.03)), (1, (0.01, 0.03)), (1, (0.3, 0.7))]
    for part, sharpness in [(1, (-1.2, 0.7)), (2, (0.5, 0.6)), (1, (2.3, 0.9))]
]
# The same for gamma shapes, near those of Dirichlet's distributions.
_DIRICHLET: list[Gaussian] = [(5, [(0.5, 0.6), (1, 0.03)]), (1, [(0.1, 0.1), (1, 0.03)])]


def _family(
    name: str,
    shape: Callable[[Floats], tuple[Floats | None, Floats]],
    gaussians: list[Gaussian],
    weight: float,
) -> Family:
    """The family whose Gaussians share its prior ``weight`` in proportion to their own."""
    weights = np.array([share for share, _ in gaussians])
    moments = np.array([parameters for _, parameters in gaussians])
    return Family(name, shape, moments[..., 0], moments[..., 1], weight * weights / weights.sum())


def families(bins: Bins, rates: Floats, numbers: Floats) -> list[Family]:
    """The families to fit to these bins. The number given to each is its weight in the prior.

    The best fit of any shape has ``numbers`` of labels at ``rates``. Families that often win come
    first, so that the others can be given up early.
    """
    # An alphabet that someone can list is most often shaped as Dirichlet's distributions are.
    listed = [_bump(bins, 36, _DIRICHLET)] if bins.edges[0] == 0 else []
    return [
        *listed,
        _bump(bins, 3, _BUMPS),
        _curve(bins, 2.6),
        _power_law(bins, 2),
        _few_steps(bins, 1, 3),
        _capped(bins, 0.15),
        _few_steps(bins, 2, 2.5),
        _few_steps(bins, 3, 0.4),
        _power_law_and_bump(bins, 0.7),
        *_many_steps(bins, rates, numbers, 0.1),
    ]


def _columns(theta: Floats) -> list[Floats]:
    """Each parameter apart, in a shape that broadcasts against the grid."""
    return [theta[..., i, None] for i in range(theta.shape[-1])]


def _on_grid(bins: Bins, log_density: Floats) -> tuple[None, Floats]:
    """What a ``shape`` returns for this log density of labels over the log rates of the grid."""
    relative = log_density - log_density.max(axis=-1, keepdims=True)
    return None, np.exp(np.maximum(relative, -300)) * bins.widths


def _above(bins: Bins, edge: Floats, side: int = 1) -> Floats:
    """The logarithm of a step at ``edge``, as sharp as the grid allows."""
    x = side * (bins.logs - edge) / (0.35 * bins.widths)
    return np.minimum(x, 0) - np.log1p(np.exp(-np.abs(x)))


def _lower_ends(bins: Bins) -> list[tuple[float, tuple[float, float]]]:
    """Where a power law may end below: weights, each with a mean and deviation of the log rate."""
    ends, spacing = np.linspace(bins.logs[0] + 0.5, bins.typical + 0.5, 9, retstep=True)
    return [(np.exp(0.15 * end), (end, 0.55 * spacing)) for end in ends]


def _steps(bins: Bins, gaussians: list[Gaussian], weight: float) -> Family:
    """A family of a few distinct probabilities.

    Its parameters are the logs of the first rate, of each later rate over the one before it, and of
    each later mass over the first.
    """
    number = (len(gaussians[0][1]) + 1) // 2

    def shape(theta: Floats) -> tuple[Floats, Floats]:
        logs = theta[..., :number].cumsum(axis=-1).clip(bins.logs[0], bins.logs[-1])
        shares = np.concatenate([np.zeros_like(logs[..., :1]), theta[..., number:]], axis=-1)
        return np.exp(logs), np.exp(shares.clip(-50, 50) - logs)

    return _family(f"{number} steps", shape, gaussians, weight)


def _few_steps(bins: Bins, number: int, weight: float) -> Family:
    """The family of so many steps, with a Gaussian for each choice of gaps between them."""
    gaussians: list[Gaussian] = []
    for gaps in product([(0.8, 0.3), (1.5, 0.45), (2.8, 0.8)], repeat=number - 1):
        first = (bins.typical - sum(gap for gap, _ in gaps) / 3, 1.5)
        gaussians.append((1, [first, *gaps, *[(0, 1.2)] * len(gaps)]))
    return _steps(bins, gaussians, weight)


def _many_steps(bins: Bins, rates: Floats, numbers: Floats, weight: float) -> Iterator[Family]:
    """Families of four steps or more, each with a prior around merged spikes of the best fit."""
    masses = (rates * numbers)[numbers > 0]
    rates = np.maximum(rates[numbers > 0], np.exp(bins.typical) / 8)
    while len(rates) > 3:
        # Ward's rule, on the scale where counts have equal noise.
        labels = masses / np.maximum(rates, 1)
        cost = np.diff(np.sqrt(rates)) ** 2 / (1 / labels[1:] + 1 / labels[:-1])
        pair = int(np.argmin(cost))
        if len(rates) <= _MOST_STEPS and cost[pair] > _LEAST_COST:
            logs = np.diff(np.log(rates), prepend=0)
            near = [*((x, 0.3) for x in logs), *((x, 0.8) for x in np.log(masses[1:] / masses[0]))]
            yield _steps(bins, [(1, near)], weight * _NEARNESS ** len(rates))
        rates[pair] = np.average(rates[pair : pair + 2], weights=masses[pair : pair + 2])
        masses[pair] += masses[pair + 1]
        rates, masses = np.delete(rates, pair + 1), np.delete(masses, pair + 1)


def _bump(bins: Bins, weight: float, kinds: list[Gaussian]) -> Family:
    """Generalised gamma: a skew of 1 is a gamma (Dirichlet) shape, and 0 is log-normal."""

    def shape(theta: Floats) -> tuple[None, Floats]:
        centre, log_sharpness, skew = _columns(theta)
        x = (skew * (bins.logs - centre)).clip(-50, 50)
        # The mode is that of the mass, which the data fix better than that of the labels.
        return _on_grid(
            bins, -np.exp(np.minimum(log_sharpness, 8)) * (np.expm1(x) - x) / skew**2 - bins.logs
        )

    gaussians = [(share, [(bins.typical + 0.5, 1.5), *rest]) for share, rest in kinds]
    return _family("bump", shape, gaussians, weight)


def _power_law(bins: Bins, weight: float) -> Family:
    """Zipf's law on finitely many labels."""

    def shape(theta: Floats) -> tuple[None, Floats]:
        slope, end = _columns(theta)
        return _on_grid(bins, slope * bins.logs + _above(bins, end))

    gaussians: list[Gaussian] = [(share, [(-1.1, 0.6), end]) for share, end in _lower_ends(bins)]
    return _family("power law", shape, gaussians, weight)


def _power_law_and_bump(bins: Bins, weight: float) -> Family:
    """Two populations, such as words and typing errors, or a power law on a floor."""

    def shape(theta: Floats) -> tuple[None, Floats]:
        slope, end, centre, log_width, height = _columns(theta)
        width = np.exp(np.minimum(log_width, 5)) + np.interp(centre, bins.logs, bins.widths) / 2
        law = slope * (bins.logs - centre) + _above(bins, end)
        bump = height - ((bins.logs - centre) / width) ** 2 / 2 - np.log(width)
        return _on_grid(bins, np.logaddexp(law, bump))

    gaussians: list[Gaussian] = [
        (
            1,
            [
                (-0.9, 0.6),
                (centre - below, 0.3 + below / 4),
                (centre, 0.7),
                (-1.3, 0.8),
                (0.5, 1.2),
            ],
        )
        for centre in bins.typical + np.array([-1.5, 0, 1.5])
        for below in (0, 1.5, 4)
    ]
    return _family("power law and bump", shape, gaussians, weight)


def _capped(bins: Bins, weight: float) -> Family:
    """A power law up to a largest probability: geometric decay has slope 0, and linear has 1."""

    def shape(theta: Floats) -> tuple[None, Floats]:
        slope, cap = _columns(theta)
        return _on_grid(bins, slope * bins.logs + _above(bins, cap, -1))

    top = np.log(max(1, bins.edges[np.flatnonzero(bins.observed)[-1]]) / 2)
    gaussians: list[Gaussian] = [(1, [slope, (top, 1.5)]) for slope in [(0, 0.05), (0.3, 0.7)]]
    return _family("capped", shape, gaussians, weight)


def _curve(bins: Bins, weight: float) -> Family:
    """Any shape: a power law whose exponent wanders, at one of several speeds."""
    knots = np.interp(np.linspace(0.08, 0.92, 16), np.linspace(0, 1, len(bins.logs)), bins.logs)
    spacing = np.gradient(knots)
    outward = np.where(knots > bins.typical, 1, -1)[:, None] * (bins.logs - knots[:, None])
    soft = 0.3 * spacing[:, None]
    basis = np.vstack([bins.logs, soft * np.logaddexp(0, outward / soft)])

    def shape(theta: Floats) -> tuple[None, Floats]:
        return _on_grid(bins, theta[..., 1:] @ basis + _above(bins, theta[..., :1]))

    gaussians: list[Gaussian] = [
        (share * part, [end, (-0.7, 0.8 + speed), *((0, speed * s**0.5) for s in spacing)])
        for share, end in _lower_ends(bins)
        for part, speed in [(1, 0.1), (1, 0.3), (0.5, 1), (0.1, 3.5)]
    ]
    return replace(_family("curve", shape, gaussians, weight), basis=basis)
