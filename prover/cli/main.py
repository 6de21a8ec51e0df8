"""The command group, its plugins, and the exit status of every way that a command can end."""

import io
import sys
import traceback
from collections.abc import Sequence
from importlib.metadata import entry_points

import click

from prover.cli.commands import bound, check, prove, solve
from prover.errors import CertificateError, InputError

PLUGINS = "pegprover.commands"
BAD_INPUT, CRASH, INTERRUPTED = 2, 70, 130


class _WithPlugins(click.Group):
    """Other packages add commands through the entry-point group PLUGINS."""

    def list_commands(self, ctx: click.Context) -> list[str]:
        return [*self.commands, *sorted(entry_points(group=PLUGINS).names - set(self.commands))]

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name in self.commands:
            return self.commands[cmd_name]
        return next((point.load() for point in entry_points(group=PLUGINS, name=cmd_name)), None)


@click.group(cls=_WithPlugins, commands=[prove, check, solve, bound])
@click.version_option(package_name="pegprover")
def pegprover() -> None:
    """Prove or refute inequalities between power sums, for sequences of any length."""


def main(arguments: Sequence[str] | None = None) -> int:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="replace")
    words = list(map(_not_an_option, sys.argv[1:] if arguments is None else arguments))
    try:
        return int(pegprover.main(words, "pegprover", standalone_mode=False) or 0)
    except click.ClickException as error:
        error.show()
        return BAD_INPUT
    except InputError as error:
        click.echo(f"error: {error}", err=True)
        return BAD_INPUT
    except CertificateError as error:
        click.echo(f"certificate rejected: {error}", err=True)
        return BAD_INPUT
    except click.Abort:
        return INTERRUPTED
    except Exception:
        traceback.print_exc()
        click.echo("pegprover crashed; this is a bug, and no verdict", err=True)
        return CRASH


def _not_an_option(word: str) -> str:
    """-sum(x) <= 0 is a statement."""
    is_formula = word[:1] == "-" and word[:2] != "--" and any(c in word for c in "<>\\≤≥ ")
    return " " + word if is_formula else word
