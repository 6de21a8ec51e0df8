"""The named methods, and those that other packages add."""

from collections.abc import Callable
from importlib.metadata import entry_points

from estimators.learning import good_turing, recovery
from estimators.learning.fit import Fit
from estimators.learning.model import Model
from estimators.samples.sample import Sample
from prover import InputError

# The group of entry points through which other packages add methods.
PLUGINS = "pegprover.methods"

Method = Callable[[Sample], Fit]


METHODS: dict[str, Method] = {
    "auto": lambda sample: Model(sample).fit(),
    "empirical": good_turing.empirical,
    "good-turing": good_turing.denoising,
    "simple-good-turing": good_turing.simple,
    "spectrum": recovery.spectrum,
    "instance-optimal": recovery.instance_optimal,
}


def is_default(method: str) -> bool:
    return method.lower() == "auto"


def run(method: str, sample: Sample, k: int | None = None) -> Fit:
    """The fit of the named method. Only the default uses ``k``, the size of a known alphabet."""
    if is_default(method):
        return Model(sample, k).fit()
    name = method.lower().replace("_", "-")
    if name in METHODS:
        return METHODS[name](sample)
    added = entry_points(group=PLUGINS)
    if method not in added.names:
        names = ", ".join([*METHODS, *sorted(added.names)])
        raise InputError(f"there is no method {method!r}; expected one of {names}")
    fit: Fit = added[method].load()(sample)
    return fit
