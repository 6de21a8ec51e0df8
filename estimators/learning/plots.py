"""Three views of a spectrum: its fit to the fingerprint, itself, and the discovery curve."""

from collections.abc import Mapping

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from estimators.learning.spectrum import Spectrum

_COUNTS_SHOWN = 400
_NAMED_SITES = 10


def plot(spectra: Spectrum | Mapping[str, Spectrum], level: float = 0.95) -> Figure:
    """A matplotlib figure of one spectrum, or of several by name."""
    named = spectra if isinstance(spectra, Mapping) else {"": spectra}
    figure = Figure(figsize=(13, 4), layout="constrained")
    fit, mass, discovery = figure.subplots(1, 3)
    for index, spectrum in enumerate(named.values()):
        colour = f"C{index}"
        _fingerprint(fit, spectrum, colour)
        _mass(mass, spectrum, colour)
        _discovery(discovery, spectrum, colour, level if len(named) <= _NAMED_SITES else None)
    fit.set(xscale="log", yscale="log", xlabel="count", ylabel="labels with that count")
    fit.set(title="Fingerprint: seen (dots) and fitted", ylim=(0.3, None))
    mass.set(xscale="log", xlabel="probability", ylabel="mass of the labels up to it")
    mass.set(title="Spectrum: fitted, and frequencies (dotted)", ylim=(0, 1.02))
    discovery.set(xlabel="draws", ylabel="distinct labels", xlim=(0, None), ylim=(0, None))
    discovery.set(title=f"Discovery curve, with {level:.0%} interval")
    if 1 < len(named) <= _NAMED_SITES:
        legend = fit.legend(fit.get_lines()[1::2], list(named))
        for text in legend.get_texts():
            text.set_parse_math(False)
    return figure


def _fingerprint(axes: Axes, spectrum: Spectrum, colour: str) -> None:
    fingerprint = spectrum.sample.fingerprint
    seen = [count for count in fingerprint if count <= max(_COUNTS_SHOWN, 4 * min(fingerprint))]
    axes.plot(seen, [fingerprint[count] for count in seen], ".", color=colour)
    counts = np.unique(np.geomspace(max(1, seen[0] // 2), seen[-1] + 1, 200).round())
    axes.plot(counts, spectrum.expected_fingerprint(counts), color=colour)


def _mass(axes: Axes, spectrum: Spectrum, colour: str) -> None:
    order = np.argsort(spectrum.probabilities)
    p = spectrum.probabilities[order]
    running = np.cumsum(p * spectrum.multiplicities[order])
    visible = (running > 1e-4) & (np.append(0, running[:-1]) < 1 - 1e-4)
    _stairs(axes, p[visible], running[visible], colour, "-")
    counts, labels = np.array(list(spectrum.sample.fingerprint.items()), dtype=float).T
    frequencies = counts / spectrum.sample.n
    _stairs(axes, frequencies, np.cumsum(frequencies * labels), colour, ":")


def _stairs(axes: Axes, x: np.ndarray, y: np.ndarray, colour: str, style: str) -> None:
    axes.step(np.append(x[0], x), np.append(0, y), style, where="post", color=colour)


def _discovery(axes: Axes, spectrum: Spectrum, colour: str, level: float | None) -> None:
    n = spectrum.sample.n
    shares = [0, 0.02, 0.05, 0.1, 0.2, 0.35, 0.6, 1, 1.5, 2, 3, 4, 6, 8, 10]
    sizes = sorted({round(share * n) for share in shares})
    estimates = [spectrum.distinct(m) for m in sizes]
    axes.plot(sizes, list(map(float, estimates)), color=colour)
    axes.plot(n, spectrum.sample.distinct, "o", color=colour)
    axes.locator_params(axis="x", nbins=5)  # or long numbers run together
    if level is not None:
        low, high = zip(*(estimate.interval(level) for estimate in estimates), strict=True)
        axes.fill_between(sizes, low, high, color=colour, alpha=0.2, linewidth=0)
