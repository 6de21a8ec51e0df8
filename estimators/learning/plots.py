"""Figures of a spectrum: its fit to the fingerprint, itself, and the discovery curve."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.ticker import FuncFormatter

from estimators.arguments import a_whole_number
from estimators.arrays import Floats
from estimators.learning.spectrum import Spectrum
from estimators.tables import printable
from prover import InputError

# The fingerprint is drawn up to this count, unless its least count is near that.
_COUNTS_SHOWN = 400
# Up to so many sites each get a colour. Of more, a few do, and the rest are grey.
_MOST_COLOURED, _COLOURED_OF_MANY = 8, 5
# matplotlib's usual colours, without its grey.
_COLOURS = ("C0", "C1", "C2", "C3", "C4", "C5", "C6", "C8")
_LONGEST_NAME = 24
# Far out an interval can be many times its curve. The axis ends at this multiple of the highest.
_HEADROOM = 1.6
# Where labels of curves would touch, they are moved this share of the height apart.
_LINE_HEIGHT = 0.045

Spectra = Spectrum | Mapping[str, Spectrum]


@dataclass(frozen=True)
class _Site:
    """A spectrum to draw, as far as ``end`` draws. With no colour it is one of the grey many."""

    name: str
    spectrum: Spectrum
    end: int
    colour: str | None

    @property
    def style(self) -> dict[str, Any]:
        if self.colour is None:
            return {"color": "0.7", "linewidth": 0.6, "zorder": 1}
        return {"color": self.colour, "zorder": 3}


def plot(
    spectra: Spectra, level: float = 0.95, *, draws: float | Mapping[str, float] | None = None
) -> Figure:
    """A matplotlib figure with three views of one spectrum, or of several by name.

    The discovery curve is as in ``plot_discovery``.
    """
    sites = _sites(spectra, draws)
    figure = Figure(figsize=(14, 4.2), layout="constrained")
    fit, mass, discovery = figure.subplots(1, 3)
    for site in sites:
        if site.colour is not None:
            _fingerprint(fit, site.spectrum, site.colour)
            _mass(mass, site.spectrum, site.colour)
    fit.set(xscale="log", yscale="log", xlabel="count", ylabel="labels with that count")
    fit.set(title="Fingerprint: seen (dots) and fitted", ylim=(0.3, None))
    mass.set(xscale="log", xlabel="probability", ylabel="mass of the labels up to it")
    mass.set(title="Spectrum: fitted, and frequencies (dotted)", ylim=(0, 1.02))
    _discovery(discovery, sites, level)
    return figure


def plot_discovery(
    spectra: Spectra, level: float = 0.95, *, draws: float | Mapping[str, float] | None = None
) -> Figure:
    """A matplotlib figure of distinct labels against draws, for one spectrum or several by name.

    A curve is solid up to its sample's size and dashed beyond. It ends at ``draws``, which may be
    given for each name, or else at ten times that size. Of more than eight sites, five are named:
    those that end highest, lowest and at the quartiles. Their intervals are then left out.
    """
    figure = Figure(figsize=(8, 5), layout="constrained")
    _discovery(figure.subplots(), _sites(spectra, draws), level)
    return figure


def _sites(spectra: Spectra, draws: float | Mapping[str, float] | None) -> list[_Site]:
    named = spectra if isinstance(spectra, Mapping) else {"": spectra}
    if not named or not all(isinstance(spectrum, Spectrum) for spectrum in named.values()):
        raise InputError("expected what unseen returns, or a mapping from names to that")
    ends = {}
    for name, spectrum in named.items():
        end = draws.get(name) if isinstance(draws, Mapping) else draws
        ends[name] = 10 * spectrum.sample.n if end is None else a_whole_number(end, "draws")
    chosen = list(named)
    if len(named) > _MOST_COLOURED:
        ranked = sorted(named, key=lambda name: -named[name].distinct(ends[name]).value)
        chosen = [ranked[round(i)] for i in np.linspace(0, len(ranked) - 1, _COLOURED_OF_MANY)]
    colours = dict(zip(chosen, _COLOURS, strict=False))
    return [_Site(str(name), named[name], ends[name], colours.get(name)) for name in named]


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


def _stairs(axes: Axes, x: Floats, y: Floats, colour: str, style: str) -> None:
    axes.step(np.append(x[0], x), np.append(0, y), style, where="post", color=colour)


def _discovery(axes: Axes, sites: list[_Site], level: float) -> None:
    others = sum(site.colour is None for site in sites)
    tips = [_curve(axes, site, None if others else level) for site in sites]
    top = min(axes.get_ylim()[1], _HEADROOM * max(y for _, y in tips))
    axes.set(xlabel="draws", ylabel="distinct labels", ylim=(0, top))
    right, interval = max(x for x, _ in tips), "" if others else f", with {100 * level:g}% interval"
    axes.set(xlim=(0, right), title=f"Discovery curve{interval}")
    axes.locator_params(axis="x", nbins=5)  # or long numbers run together
    for axis in axes.xaxis, axes.yaxis:
        axis.set_major_formatter(FuncFormatter(lambda number, _: _short(number)))
    keys: dict[str, dict[str, Any]] = {
        "interpolated": {},
        "observed": {"marker": "o", "linestyle": ""},
        "extrapolated": {"linestyle": "--"},
    }
    handles = [Line2D([], [], color="0.2", label=label, **style) for label, style in keys.items()]
    if others:
        handles.append(Line2D([], [], color="0.7", linewidth=0.6, label=f"{others:,} other sites"))
    axes.legend(handles=handles, loc="lower right", fontsize="small")
    ends = [(x / right, y / top, site) for (x, y), site in zip(tips, sites, strict=True)]
    _name_curves(axes, ends)


def _curve(axes: Axes, site: _Site, level: float | None) -> tuple[float, float]:
    """Draws one site's curve, with its interval if there is a level, and returns its end."""
    spectrum, n = site.spectrum, site.spectrum.sample.n
    steps = np.linspace(0, 1, 40 if site.colour else 12) ** 2
    stretches = [(0, min(n, site.end), "-")]
    if site.end > n:
        stretches.append((n, site.end, "--"))
    for start, stop, dashes in stretches:
        sizes = sorted({stop, *(start + int((stop - start) * step) for step in steps[:-1])})
        found = [spectrum.distinct(m) for m in sizes]
        x = np.array(sizes, dtype=float)
        axes.plot(x, [point.value for point in found], dashes, **site.style)
        if level is not None:
            low, high = zip(*(point.interval(level) for point in found), strict=True)
            axes.fill_between(x, low, high, color=site.colour, alpha=0.15, linewidth=0, zorder=2)
    if n <= site.end:
        size = 6 if site.colour else 2
        axes.plot(float(n), spectrum.sample.distinct, "o", markersize=size, **site.style)
    return x[-1], found[-1].value


def _name_curves(axes: Axes, ends: list[tuple[float, float, _Site]]) -> None:
    """Writes each name where its curve ends, in shares of the axes, or above the one below."""
    place = -np.inf
    for x, height, site in sorted(ends, key=lambda end: end[1]):
        if site.colour is not None and site.name:
            place = max(height, place + _LINE_HEIGHT)
            name = printable(site.name).replace("\n", " ")
            name = name if len(name) <= _LONGEST_NAME else name[: _LONGEST_NAME - 1] + "…"
            text = axes.text(
                x + 0.01, place, name, color=site.colour, va="center", parse_math=False
            )
            text.set(transform=axes.transAxes, bbox={"color": "white", "alpha": 0.8, "pad": 1})


def _short(number: float) -> str:
    for size, suffix in (1e15, ""), (1e12, "T"), (1e9, "G"), (1e6, "M"):
        if number >= size:
            return f"{number / size:g}{suffix}" if suffix else f"{number:g}"
    return f"{number:,g}"
