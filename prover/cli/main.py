"""The command group, its plugins, and the exit status of every way that a command can end."""

import atexit
import gc
import io
import os
import sys
import traceback
import warnings
from collections.abc import Sequence
from contextlib import suppress
from importlib.metadata import entry_points

import click

from prover.cli import interrupts
from prover.cli.commands import bound, check, prove, referee, solve
from prover.cli.options import BAD_INPUT, CRASH
from prover.cli.streams import CLOSED_PIPE, drop_unwritten, tell
from prover.errors import CertificateError, InputError

PLUGINS = "pegprover.commands"
INTERRUPTED = 130
_LEAST_ADDRESS_SPACE = 500_000_000
# At Python's 700, looking for garbage takes up to a quarter of the time of a large proof.
_OBJECTS_BETWEEN_COLLECTIONS = 30_000


class _WithPlugins(click.Group):
    """Other packages add commands through the entry-point group PLUGINS."""

    def list_commands(self, ctx: click.Context) -> list[str]:
        return [*self.commands, *sorted(entry_points(group=PLUGINS).names - set(self.commands))]

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name in self.commands:
            return self.commands[cmd_name]
        return next((point.load() for point in entry_points(group=PLUGINS, name=cmd_name)), None)


@click.group(cls=_WithPlugins, commands=[prove, referee, check, solve, bound])
@click.version_option(package_name="pegprover")
@click.pass_context
def pegprover(context: click.Context) -> None:
    """Decide inequalities between power sums, and learn and test distributions."""
    if context.invoked_subcommand != "check":
        _require_memory()
    # The referee has processes of its own to end.
    if context.invoked_subcommand in pegprover.commands.keys() - {"referee"}:
        context.with_resource(interrupts.at_once())


def main(arguments: Sequence[str] | None = None) -> int:
    if arguments is None:
        arguments = sys.argv[1:]
        # Each BLAS thread reserves memory as it loads, and no command has dense work for it.
        os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
        gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS)
        # Or else Python would look through every loaded module for garbage as it exits.
        atexit.register(gc.freeze)
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="replace")
    status = _run(list(map(_not_an_option, arguments)))
    drop_unwritten()
    return status


def _run(words: list[str]) -> int:
    """Nothing may escape, as Python's own status for that is 1, which means "refuted"."""
    try:
        with interrupts.unwinding(), warnings.catch_warnings():
            warnings.showwarning = lambda message, *_, **__: tell(f"warning: {message}")
            return int(pegprover.main(words, "pegprover", standalone_mode=False) or 0)
    except click.ClickException as error:
        with suppress(OSError):
            error.show()
        return BAD_INPUT
    except InputError as error:
        tell(f"error: {error}")
        return BAD_INPUT
    except CertificateError as error:
        tell(f"certificate rejected: {error}")
        return BAD_INPUT
    except (click.Abort, KeyboardInterrupt):
        return INTERRUPTED
    except SystemExit as stop:
        # A command returns its status. It is click that exits with 1, on a closed pipe.
        if stop.code in (1, CLOSED_PIPE):
            return CLOSED_PIPE
        raise
    except MemoryError:
        message = "pegprover ran out of memory; there is no verdict"
    except Exception:
        message = f"{traceback.format_exc()}pegprover crashed; this is a bug, and no verdict"
    # Only here has the traceback let go of what filled the memory.
    tell(message)
    return CRASH


def _require_memory() -> None:
    """If OpenBLAS finds no room to load, it exits with 1, which means "refuted"."""
    if sys.platform != "win32":
        import resource

        if 0 <= resource.getrlimit(resource.RLIMIT_AS)[0] < _LEAST_ADDRESS_SPACE:
            raise MemoryError


def _not_an_option(word: str) -> str:
    """-sum(x) <= 0 is a statement."""
    is_formula = word[:1] == "-" and word[:2] != "--" and any(c in word for c in "<>\\≤≥ ")
    return " " + word if is_formula else word
