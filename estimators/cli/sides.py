"""Reads the two sides of ``pegprover test``: samples, and tables of weights."""

import shlex
from pathlib import Path

import click

import estimators
import prover
from estimators.cli import files
from estimators.cli.files import Reading, file_options, read_reference


def with_empty(reading: Reading) -> Reading:
    """The options with an empty value as a label: to a test, a column gone blank has changed."""
    return {**reading, "keep_empty": True}


def sample_in(path: str, reading: Reading) -> "estimators.Sample":
    return files.read_sample(path, with_empty(reading))


def two_samples(
    file: str, other: str | None, extra: str | None, reading: Reading
) -> "dict[str, estimators.Sample]":
    """The samples of two files, or the two sites of one, by name. ``extra`` is for ``other``."""
    one_standard_input(file, other)
    if other is not None:
        second = reading if extra is None else _reading(extra)
        return {"first": sample_in(file, reading), "second": sample_in(other, second)}
    sites = files.read_samples(file, with_empty(reading))
    if len(sites) != 2:
        raise click.UsageError(
            f"expected a second file, or two sites in this one, which has {len(sites)}. To "
            "choose two: FILE FILE --site A --other-options '--site B'"
        )
    return sites


def weights_in(path: str, extra: str, normalise: bool) -> tuple[dict[str, float], str]:
    """The weights by label, and how they were read."""
    try:
        weights = read_reference(path, with_empty(_reading(extra)))
    except prover.InputError as error:
        advice = " (for this file, inside --reference-options '...')" if " --" in str(error) else ""
        raise prover.InputError(f"{error}{advice}") from None
    scale = sum(weights.values()) if normalise else 1
    return {label: weight / scale for label, weight in weights.items()}, weights.reading


def has_fractions(path: str, extra: str) -> bool:
    """Whether a file is a table of weights that no sample could have as its counts."""
    if not Path(path).is_file():  # A pipe can be read only once.
        return False
    try:
        weights = read_reference(path, with_empty(_reading(extra)))
    except prover.InputError:
        return False
    return not all(weight.is_integer() for weight in weights.values())


def one_standard_input(*paths: str | None) -> None:
    """Raises a usage error if several of the paths are "-"."""
    if paths.count("-") > 1:
        raise click.UsageError("only one file can be standard input")


def _reading(words: str) -> Reading:
    """The options for reading a second file, from one quoted argument."""
    parser = click.command("options", add_help_option=False)(file_options(lambda reading: reading))
    try:
        reading: Reading = parser.main(shlex.split(words), "options", standalone_mode=False)
    except ValueError as error:
        raise click.UsageError(f"{error} in {words!r}") from None
    return reading
