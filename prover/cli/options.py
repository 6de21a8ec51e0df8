"""What every command, a plugin's too, has in common."""

from collections.abc import Callable
from typing import Any, TypeVar

import click

EXIT_STATUS = {"proved": 0, "refuted": 1, "unknown": 3}

_Command = TypeVar("_Command", bound=Callable[..., Any])


def format_option(*formats: str) -> Callable[[_Command], _Command]:
    """``--format``, passed as ``form``. The first format is the default."""
    choice = click.Choice(formats, case_sensitive=False)
    return click.option("--format", "form", type=choice, default=formats[0], show_default=True)


def output_option(command: _Command) -> _Command:
    """``-o``, passed as ``output``, for ``write_output``."""
    return click.option("-o", "--output", metavar="FILE", help="Write to FILE.")(command)
