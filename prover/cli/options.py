"""What every command, a plugin's too, has in common."""

from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar

import click

from prover.cli.streams import check_writable

EXIT_STATUS = {"proved": 0, "refuted": 1, "unknown": 3}
BAD_INPUT, CRASH = 2, 70

# The formats that a file's ending asks for, best first. Any other ending is a format's own name.
_ENDINGS = {"tex": ("tex", "latex"), "v": ("coq",), "htm": ("html",), "jsonl": ("json",)}
_BINARY = ("png", "jpg", "jpeg", "gif", "pdf", "docx", "xls", "xlsx", "parquet", "gz", "zip")

_Command = TypeVar("_Command", bound=Callable[..., Any])


def format_option(*formats: str) -> Callable[[_Command], _Command]:
    """``--format``, passed as ``form``. By default the ending of ``-o``, or else the first."""

    def settle(context: click.Context, _: click.Parameter, form: str | None) -> str:
        ending = Path(context.params.get("output") or "").suffix[1:].lower()
        if form is None and ending in _BINARY:
            raise click.UsageError(
                f"-o can't write .{ending}; the formats are {', '.join(formats)}"
            )
        fitting = (name for name in _ENDINGS.get(ending, (ending,)) if name in formats)
        return form or next(fitting, formats[0])

    choice = click.Choice(formats, case_sensitive=False)
    default = f"By default as the -o FILE ends, or else {formats[0]}."
    return click.option("--format", "form", type=choice, callback=settle, help=default)


def output_option(command: _Command) -> _Command:
    """``-o``, passed as ``output``, for ``write_output``."""

    def check(_: click.Context, __: click.Parameter, path: str | None) -> str | None:
        check_writable(path)
        return path

    # It is eager, so that --format finds it.
    return click.option(
        "-o", "--output", metavar="FILE", is_eager=True, callback=check, help="Write to FILE."
    )(command)
