"""The named methods, and those that other packages add."""

from collections.abc import Callable
from functools import lru_cache
from importlib.metadata import entry_points

from estimators.learning import good_turing, recovery
from estimators.learning.fit import Fit
from estimators.learning.posterior import Posterior
from estimators.samples.sample import Sample
from prover import InputError

PLUGINS = "pegprover.methods"

Method = Callable[[Sample], Fit]


def posterior(sample: Sample) -> Posterior:
    """Kept for a while, because learn, unseen and every interval start from it."""
    return _posterior(tuple(sample.fingerprint.items()))


@lru_cache(maxsize=4)
def _posterior(fingerprint: tuple[tuple[int, int], ...]) -> Posterior:
    return Posterior(Sample.from_fingerprint(dict(fingerprint)))


def _auto(sample: Sample) -> Fit:
    fitted = posterior(sample)
    return Fit(fitted.histogram, fitted.medians, fitted.means)


METHODS: dict[str, Method] = {
    "auto": _auto,
    "empirical": good_turing.empirical,
    "good-turing": good_turing.denoising,
    "simple-good-turing": good_turing.simple,
    "spectrum": recovery.spectrum,
    "instance-optimal": recovery.instance_optimal,
}


def run(method: str, sample: Sample) -> Fit:
    name = method.lower().replace("_", "-")
    if name in METHODS:
        return METHODS[name](sample)
    added = entry_points(group=PLUGINS)
    if method not in added.names:
        names = ", ".join([*METHODS, *sorted(added.names)])
        raise InputError(f"there is no method {method!r}; expected one of {names}")
    fit: Fit = added[method].load()(sample)
    return fit
