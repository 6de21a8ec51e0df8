"""``pegprover learn`` and ``pegprover unseen``."""

import io
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

import click

import estimators
import prover
from estimators.cli import numbers, sites
from estimators.cli.files import Reading, file_options, read_sample, read_samples
from estimators.progress import tracked
from estimators.tables import Table

_PICTURES = ("png", "pdf", "svg")


def _picture_path(_: click.Context, __: click.Parameter, path: str | None) -> str | None:
    if path is not None and Path(path).suffix[1:].lower() not in _PICTURES:
        raise click.BadParameter(f"expected a name that ends in .{', .'.join(_PICTURES)}")
    return path


def _shared_options(command: Callable[..., Any]) -> Callable[..., Any]:
    methods = "auto, instance-optimal, spectrum, simple-good-turing, good-turing or empirical."
    for option in (
        file_options,
        click.option("--plot", metavar="FILE", callback=_picture_path, help="PNG, PDF or SVG."),
        prover.output_option,
        prover.format_option("text", "json", "csv"),
        click.option("--method", default="auto", metavar="NAME", help=methods),
    ):
        command = option(command)
    return command


@click.command()
@click.argument("files", nargs=-1, required=True, metavar="FILE...")
@click.option("--loss", type=click.Choice(["l1", "kl"], case_sensitive=False), default="l1")
@click.option("--top", type=click.IntRange(0), default=20, help="Rows of text; 0 for all.")
@click.option("--labels", metavar="A,B,...", help="The alphabet, if it is known.")
@click.option("--alphabet", metavar="FILE", help="Or a file of it, with one label a line.")
@_shared_options
def learn(
    files: tuple[str, ...],
    loss: str,
    top: int,
    labels: str | None,
    alphabet: str | None,
    method: str,
    form: str,
    output: str | None,
    plot: str | None,
    reading: Reading,
) -> None:
    """Estimate the probability of each label in FILE.

    FILE has one draw a line, labels and counts, a fingerprint, or sites by species. It may be
    text, xlsx, JSON or Parquet, or - for standard input. Several files are several sites. With
    --loss kl the probabilities add to 1 with the missing mass. With a known alphabet, each of its
    labels gets one.
    """
    samples, known = read_samples(files, reading), _alphabet(labels, alphabet)
    tables, facts = {}, {}
    for site, sample in tracked(samples.items(), "sites"):
        learned = estimators.learn(sample, method, loss, labels=known)
        tables[site] = learned.table(top or None if form == "text" else None)
        facts[site] = {
            "method": method,
            "loss": loss,
            "missing_mass": learned.missing_mass,
            "notes": learned.notes,
        }
    if plot is not None:
        k = None if known is None else len(known)
        spectra = {site: estimators.unseen(sample, method, k=k) for site, sample in samples.items()}
        _save(estimators.plot(spectra), plot)
    prover.write_output(sites.as_tables(samples, tables, facts, "probabilities", form), output)


@click.command()
@click.argument("files", nargs=-1, required=True, metavar="FILE...")
@click.option("--draws", multiple=True, metavar="M", help="As 5000, 50M or 10n. May be repeated.")
@click.option("--order", type=float, multiple=True, metavar="Q", help="Of a Hill number, too.")
@click.option("--reach", multiple=True, metavar="LABELS", help="Say how many draws show so many.")
@click.option("--coverage", type=float, help="Compare sites at this coverage, one row each.")
@click.option("--size", metavar="M", help="Or at this number of draws.")
@click.option("--curve", is_flag=True, help="Give the discovery curve, up to the largest --draws.")
@click.option("-k", "--k", callback=numbers.number, help="The size of the alphabet, if known.")
@click.option("--level", type=float, default=0.95, show_default=True, help="Of the intervals.")
@_shared_options
def unseen(
    files: tuple[str, ...],
    draws: tuple[str, ...],
    order: tuple[float, ...],
    reach: tuple[str, ...],
    coverage: float | None,
    size: str | None,
    curve: bool,
    k: int | None,
    level: float,
    method: str,
    form: str,
    output: str | None,
    plot: str | None,
    reading: Reading,
) -> None:
    """Estimate entropy, coverage and labels yet to be seen.

    FILE is read as by learn. --draws asks how many distinct labels M draws in all would show, and
    --order for the Hill number and the Renyi entropy of order Q. With --curve, --plot draws the
    discovery curve alone.
    """
    from estimators.arguments import a_fraction

    if [coverage is not None, size is not None, curve, bool(reach)].count(True) > 1:
        raise click.UsageError("give only one of --coverage, --size, --curve and --reach")
    sizes = [numbers.size(text, "--draws") for text in draws or ("2n", "10n")]
    goals = [numbers.size(text, "--reach") for text in reach]
    common = None if size is None else numbers.size(size, "--size")
    level, samples = a_fraction(level, "the level"), read_samples(files, reading)
    ends = {site: max(1, *(m.draws(sample.n) for m in sizes)) for site, sample in samples.items()}
    spectra, tables, rows, facts = {}, {}, {}, {}
    for site, sample in tracked(samples.items(), "sites"):
        spectrum = estimators.unseen(sample, method, k=k)
        facts[site] = {"method": method, "level": level, "notes": spectrum.notes}
        if plot is not None:
            spectra[site] = spectrum
        if curve:
            tables[site] = spectrum.curve(ends[site], level).table()
        elif coverage is None and common is None:
            tables[site] = _summary(spectrum, sizes, goals, order, level)
        else:
            m = common.draws(sample.n) if common else None
            rows[site] = _at_effort(spectrum, order or (0, 1, 2), coverage, m, level)
    if plot is not None:
        figure = estimators.plot_discovery if curve else estimators.plot
        _save(figure(spectra, level, draws=ends), plot)
    if rows:
        effort = f"{size} draws" if coverage is None else f"coverage {coverage:g}"
        text = sites.as_rows(samples, rows, facts, effort, form)
    else:
        text = sites.as_tables(samples, tables, facts, "curve" if curve else "estimates", form)
    prover.write_output(text, output)


def _alphabet(labels: str | None, path: str | None) -> list[str] | None:
    """The labels that --labels or --alphabet gives, or None."""
    if path is None:
        return None if labels is None else [label.strip() for label in labels.split(",")]
    if labels is not None:
        raise click.UsageError("give --labels or --alphabet, not both")
    return list(read_sample(path, {"layout": "draws", "separator": "none", "header": False}).counts)


def _summary(
    spectrum: "estimators.Spectrum",
    sizes: Sequence[numbers.Size],
    goals: Sequence[numbers.Size],
    orders: Sequence[float],
    level: float,
) -> Table:
    """The table that ``unseen`` prints for a site, unless it is asked for a curve or an effort."""
    from estimators.estimate import estimates_table

    n = spectrum.sample.n
    rows = [spectrum.entropy(), spectrum.missing_mass(), spectrum.coverage()]
    rows += [spectrum.distinct(size.draws(n)) for size in sizes]
    rows += [spectrum.draws_for(labels=goal.draws(n)) for goal in goals]
    rows += [spectrum.support(), *map(spectrum.hill_number, orders or (1, 2))]
    rows += map(spectrum.renyi_entropy, orders)
    return estimates_table(rows, level, spectrum.caption)


def _at_effort(
    spectrum: "estimators.Spectrum",
    orders: Sequence[float],
    coverage: float | None,
    draws: int | None,
    level: float,
) -> dict[str, object]:
    """A site's row: its own figures, then each estimate at the coverage or size, with its ends."""
    if coverage is None:
        found = {"coverage": spectrum.coverage(draws)}
    else:
        found = {"draws_needed": spectrum.draws_for(coverage=coverage)}
    for order in orders:
        found[f"hill_{order:g}"] = spectrum.hill_number(order, draws=draws, coverage=coverage)
    row: dict[str, object] = {"n": spectrum.sample.n, "distinct": spectrum.sample.distinct}
    row["coverage_now"] = spectrum.coverage().value
    for name, estimate in found.items():
        row[name] = estimate.value
        row[f"{name}_low"], row[f"{name}_high"] = estimate.interval(level)
    return row


def _save(figure: Any, path: str) -> None:
    picture = io.BytesIO()
    figure.savefig(picture, format=Path(path).suffix[1:].lower())
    prover.write_output(picture.getvalue(), path)
