"""The options and helpers of every command that reads a data file."""

import functools
import sys
from collections.abc import Callable, Mapping, Sequence
from typing import TYPE_CHECKING, Any

import click

import estimators
from estimators.samples.options import LAYOUTS

if TYPE_CHECKING:
    from estimators.samples.reading import Weights
    from estimators.samples.sample import Sample

Reading = Mapping[str, Any]

_OPTIONS: dict[str, dict[str, Any]] = {
    "--layout": {
        "type": click.Choice(LAYOUTS, case_sensitive=False),
        "metavar": "LAYOUT",
        "help": f"One of {', '.join(LAYOUTS)}. Needed only if the file leaves it in doubt.",
    },
    "--where": {
        "metavar": "COLUMN=VALUE",
        "multiple": True,
        "help": "Use only such rows, or with != the others. May be repeated.",
    },
    "--site": {"metavar": "NAME", "help": "Use only this site."},
    "--pool": {"is_flag": True, "help": "Add up all sites."},
    "--label-column": {"metavar": "COLUMN", "help": "A name, or a position from 1."},
    "--count-column": {"metavar": "COLUMN", "help": "The column of counts, or FIRST:LAST."},
    "--site-column": {"metavar": "COLUMN", "help": "The column of sites."},
    "--ignore-column": {"metavar": "COLUMN", "multiple": True, "help": "May be repeated."},
    "--header/--no-header": {"default": None, "help": "Whether a row names the columns."},
    "--totals/--no-totals": {"default": None, "help": "Whether to leave out what may be a total."},
    "--trim/--no-trim": {"default": None, "help": "Whether to drop spaces around labels."},
    "--fold/--no-fold": {"default": None, "help": "Whether to ignore letter case in names."},
    "--keep-empty": {"is_flag": True, "help": "Count an empty value as a label."},
    "--separator": {"metavar": "CHAR", "help": "Or tab, space, first-space, last-space, none."},
    "--decimal": {"type": click.Choice([".", ","]), "help": "The decimal mark."},
    "--skip": {"type": click.IntRange(0), "metavar": "N", "help": "Pass over the first N lines."},
    "--sheet": {"metavar": "NAME", "help": "The sheet of a workbook."},
    "--encoding": {"metavar": "NAME", "help": "The text encoding, if it isn't UTF-8."},
}


def file_options(command: Callable[..., Any]) -> Callable[..., Any]:
    """A decorator that adds the options for reading a file, passed together as ``reading``."""
    names = [flag.split("/")[0].removeprefix("--").replace("-", "_") for flag in _OPTIONS]

    @functools.wraps(command)
    def gathered(*arguments: Any, **given: Any) -> Any:
        reading = {name: given.pop(name) for name in names}
        return command(*arguments, reading=reading, **given)

    for flag, settings in reversed(_OPTIONS.items()):
        click.option(flag, **settings)(gathered)
    return gathered


def read_samples(path: str | Sequence[str], reading: Reading) -> "dict[str, Sample]":
    """A sample for each site, or file. Pooled sites, or a file with none, have the name ""."""
    return estimators.Sample.read_sites(path, **reading, progress=sys.stderr.isatty())


def read_sample(path: str, reading: Reading) -> "Sample":
    return estimators.Sample.read(path, **reading, progress=sys.stderr.isatty())


def read_reference(path: str, reading: Reading | None = None) -> "Weights":
    """A table of labels and weights."""
    return estimators.read_weights(path, **(reading or {}), progress=sys.stderr.isatty())
