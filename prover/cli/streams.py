"""Reading and writing for commands: whole or not at all, and with errors that name the file."""

import os
import sys
from pathlib import Path

import click

from prover.errors import InputError, TooLargeError

CLOSED_PIPE = 141


def read_text(path: str, limit: int) -> str:
    """The text of a file, or of standard input for "-"."""
    name = "standard input" if path == "-" else path
    try:
        with click.open_file(path, encoding="utf-8-sig") as file:
            text: str = file.read(limit + 1)
    except OSError as error:
        raise InputError(f"can't read {name}: {error.strerror}") from None
    except UnicodeDecodeError:
        raise InputError(f"can't read {name}: expected UTF-8 text") from None
    if len(text) > limit:
        raise TooLargeError(f"{name} is longer than {limit:,} characters")
    return text


def write_output(text: str | bytes, path: str | None = None) -> None:
    """Print the text, or put it in a file. A file is replaced in one step, or left as it was."""
    data = text if isinstance(text, bytes) else (text + "\n").encode("utf-8", "replace")
    try:
        if path is None or path == "-":
            click.echo(text, nl=isinstance(text, str))
        elif Path(path).exists() and not Path(path).is_file():
            Path(path).write_bytes(data)
        else:
            _replace(Path(path).resolve(), data)
    except BrokenPipeError:
        # Python would flush again at exit, and complain.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        raise SystemExit(CLOSED_PIPE) from None
    except OSError as error:
        raise InputError(f"can't write {path or 'the output'}: {error.strerror}") from None


def _replace(target: Path, data: bytes) -> None:
    # click's atomic files are moved into place even after a failed write.
    draft = target.with_name(f".{target.name}.{os.getpid()}.tmp")
    try:
        draft.write_bytes(data)
        if target.exists():
            draft.chmod(target.stat().st_mode)
        draft.replace(target)
    finally:
        draft.unlink(missing_ok=True)
