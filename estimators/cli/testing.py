"""``pegprover test``."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Any

import click

import estimators
import prover
from estimators.cli import files, sides
from estimators.cli.files import Reading, file_options
from estimators.cli.numbers import number
from estimators.cli.output import to_json

# The exit status, beside 0 for not rejected and 1 for rejected.
TOO_FEW_DRAWS = 3

_Command = Callable[..., Any]


def _options(*options: Callable[[_Command], _Command]) -> Callable[[_Command], _Command]:
    """One decorator that adds all these options, in this order."""

    def add(command: _Command) -> _Command:
        for option in reversed(options):
            command = option(command)
        return command

    return add


_level = click.option("--alpha", type=float, default=0.05, show_default=True, help="The level.")
_seed = click.option("--seed", "rng", type=click.IntRange(0), default=0, show_default=True)
_simulations = click.option("--simulations", type=int, help="Null samples to draw.")
_tolerance = click.option(
    "--tolerance", type=float, default=0.0, help="Accept this much total variation distance."
)
_output = _options(prover.format_option("text", "json"), prover.output_option)
_distance = _options(
    click.option("--tv", type=float, help="The distance to detect, in total variation."),
    click.option("--l1", type=float, help="Or in l1, which is twice that."),
)
_guarantee = _options(
    click.option("--delta", type=float, help="The chance to err; 1/3 unless given."),
    click.option("--strict/--no-strict", default=True, help="Refuse too few draws."),
)
_METHODS = "auto or pearson; or, with a distance, two-thirds, collisions, learning or reduction."
_method = _options(
    click.option("--method", default="auto", metavar="NAME", help=_METHODS),
    *(_level, _tolerance, _seed, _simulations, _distance, _guarantee),
)
_other = click.option("--other-options", "extra", help="How to read OTHER, quoted, if not as FILE.")
_normalise = click.option("--normalise", is_flag=True, help="Accept probabilities not adding to 1.")
_reference = _options(
    _normalise,
    click.option("--reference-options", "extra", default="", help="How to read REFERENCE, quoted."),
)


@click.group()
def test() -> None:
    """Test whether distributions differ, and by how much.

    Exit status: 0 not rejected, 1 rejected, 2 bad input, 3 too few draws. To reject the
    hypothesis of the equivalence test is to show that the two are close.
    """


@test.command()
@click.argument("file")
@click.argument("reference")
@_options(_method, _reference, _output, file_options)
def identity(
    file: str, reference: str, normalise: bool, extra: str, reading: Reading, **options: Any
) -> int:
    """Test whether the draws in FILE come from REFERENCE.

    REFERENCE has a row for each label, with its probability, weight or expected count. If it is
    itself a sample, use closeness.
    """
    sides.one_standard_input(file, reference)
    sample, (p, how) = sides.sample_in(file, reading), sides.weights_in(reference, extra, normalise)
    notes = []
    if all(weight.is_integer() for weight in p.values()) and len(set(p.values())) > 1:
        notes = ["The reference is taken as exact. If its counts are a sample, use test closeness."]

    def run(**given: Any) -> "estimators.TestResult":
        result = estimators.identity_test(sample, p, **given)
        return replace(_measured(result, sample, p), notes=[*result.notes, *notes])

    return _report(run, {"sample": sample.reading, "reference": how}, **options)


@test.command()
@click.argument("file")
@click.option("-k", "--k", required=True, callback=number, help="How many labels there could be.")
@_options(_method, _output, file_options)
def uniformity(file: str, k: int, reading: Reading, **options: Any) -> int:
    """Test whether the draws in FILE are uniform on k labels."""
    sample = sides.sample_in(file, reading)
    return _report(
        lambda **given: _measured(estimators.uniformity_test(sample, k, **given), sample, k),
        {"sample": sample.reading},
        **options,
    )


@test.command()
@click.argument("file")
@click.argument("other", required=False)
@_options(_other, _level, _tolerance, _seed, _simulations, _output, file_options)
def closeness(
    file: str, other: str | None, extra: str | None, reading: Reading, **options: Any
) -> int:
    """Test whether FILE and OTHER come from one distribution.

    Without OTHER, FILE must have two sites, and they are compared.
    """
    sites = sides.two_samples(file, other, extra, reading)
    ours, theirs = sites.values()
    return _report(
        lambda **given: _measured(estimators.closeness_test(ours, theirs, **given), ours, theirs),
        {name: sample.reading for name, sample in sites.items()},
        **options,
    )


@test.command()
@click.argument("file")
@click.argument("other", required=False)
@click.option("--tv", type=float, default=0.05, show_default=True, help="The distance to rule out.")
@click.option("--exact", is_flag=True, help="OTHER's whole numbers are weights, and not a sample.")
@click.option("-k", "--k", callback=number, help="Or the uniform distribution on k labels.")
@_options(_other, _normalise, _level, _output, file_options)
def equivalence(
    file: str,
    other: str | None,
    exact: bool,
    k: int | None,
    extra: str | None,
    normalise: bool,
    reading: Reading,
    **options: Any,
) -> int:
    """Show that FILE is within a distance of OTHER.

    OTHER is a second sample, or a table of probabilities. Without it, FILE must have two sites.
    The hypothesis is that they are at least that far apart, so exit status 1 means shown.
    """
    sides.one_standard_input(file, other)
    against: Any
    if k is not None:
        if other is not None:
            raise click.UsageError("give OTHER or -k, not both")
        sample, against = sides.sample_in(file, reading), k
        readings = {"sample": sample.reading}
    elif other is not None and (exact or sides.has_fractions(other, extra or "")):
        sample, (against, how) = (
            sides.sample_in(file, reading),
            sides.weights_in(other, extra or "", normalise),
        )
        readings = {"sample": sample.reading, "reference": how}
    else:
        sites = sides.two_samples(file, other, extra, reading)
        (sample, against), readings = sites.values(), {x: sites[x].reading for x in sites}
    return _report(partial(estimators.equivalence_test, sample, against), readings, **options)


@test.command()
@click.argument("paths", metavar="FILE...", nargs=-1, required=True)
@_options(_level, _seed, _simulations, _output, file_options)
def homogeneity(paths: tuple[str, ...], reading: Reading, **options: Any) -> int:
    """Test whether many samples come from one distribution.

    The samples are the sites of one FILE, or the FILEs.
    """
    sides.one_standard_input(*paths)
    samples = files.read_samples(paths, sides.with_empty(reading))
    if len(samples) < 2:
        raise click.UsageError("expected several files, or a file with sites (--site-column)")
    readings = {"samples": " ".join(dict.fromkeys(x.reading for x in samples.values()))}
    return _report(partial(estimators.homogeneity_test, samples), readings, **options)


@test.command()
@click.argument("file")
@click.argument("first")
@click.argument("second")
@_options(_level, _seed, _simulations, _output, file_options)
def independence(file: str, first: str, second: str, reading: Reading, **options: Any) -> int:
    """Test whether two columns of FILE are independent.

    FIRST and SECOND are their names, or positions from 1. Each row is one draw, unless the table
    has a column of counts.
    """
    columns = {"site_column": first, "label_column": second}
    samples = files.read_samples(file, sides.with_empty({**reading, **columns}))
    if len(samples) < 2:
        raise prover.InputError(f"column {first!r} has only one value")

    def run(**given: Any) -> "estimators.TestResult":
        hypothesis = f"columns {first!r} and {second!r} are independent"
        return replace(estimators.homogeneity_test(samples, **given), hypothesis=hypothesis)

    return _report(run, {"table": next(iter(samples.values())).reading}, **options)


@test.command()
@click.argument("file")
@click.option("--heads", required=True, metavar="LABEL", help="The label that counts as heads.")
@click.option("--bias", default="1/2", callback=number, show_default=True, help="Its probability.")
@click.option("--eps", type=float, help="Tell it from bias + eps (Theorem 51).")
@click.option("--relative-eps", type=float, help="Or from bias * (1 + eps) (Theorem 52).")
@_options(_level, _guarantee, _output, file_options)
def coin(file: str, reading: Reading, **options: Any) -> int:
    """Test the probability of one label in FILE."""
    sample = sides.sample_in(file, reading)
    return _report(
        lambda **given: estimators.coin_test(sample, **given), {"sample": sample.reading}, **options
    )


@test.command()
@click.argument("reference", required=False)
@click.option("-k", "--k", callback=number, help="Or the uniform distribution on k labels.")
@click.option("--power", type=float, default=0.8, show_default=True)
@click.option("--test", type=click.Choice(["identity", "closeness"]), default="identity")
@_options(_distance, _level, _seed, _reference, _output)
def plan(
    reference: str | None,
    k: int | None,
    normalise: bool,
    extra: str,
    form: str,
    output: str | None,
    **options: Any,
) -> None:
    """Say how many draws a test of REFERENCE needs."""
    if (reference is None) == (k is None):
        raise click.UsageError("give a REFERENCE, or -k")
    if reference is None and not (isinstance(k, int) and 2 <= k <= 10**7):
        raise click.UsageError("-k must be a whole number from 2 to 10^7")
    p = [1.0] * (k or 0) if reference is None else sides.weights_in(reference, extra, normalise)[0]
    found = estimators.plan(p, **options)
    prover.write_output(to_json(found) if form == "json" else str(found), output)


def _measured(
    result: "estimators.TestResult", sample: "estimators.Sample", against: Any
) -> "estimators.TestResult":
    """The result with the distance too, since a large sample rejects however small that is."""
    if result.distance is not None or (isinstance(against, int) and sample.distinct > against):
        return result
    return replace(result, distance=estimators.distance(sample, against))


def _report(
    run: "Callable[..., estimators.TestResult]",
    readings: dict[str, str],
    form: str,
    output: str | None,
    **options: Any,
) -> int:
    """Runs a test with the options, writes its result, and returns the exit status.

    ``readings`` says how each file was read.
    """
    from estimators.tables import printable

    try:
        result = run(**options)
    except estimators.TooFewDrawsError as error:
        click.echo(f"too few draws: {error}", err=True)
        return TOO_FEW_DRAWS
    if form == "json":
        listed: dict[str, object] = {"contributors": [x._asdict() for x in result.contributors]}
        if result.distance is not None:
            low, high = result.distance.interval()
            listed["distance"] = {"estimate": result.distance.value, "low": low, "high": high}
        text = to_json({**vars(result), **listed, "reading": readings})
    else:
        lines = [f"{printable(name)}: {reading}" for name, reading in readings.items()]
        text = "\n".join([*lines, "", str(result)])
    prover.write_output(text, output)
    return int(result.reject)
