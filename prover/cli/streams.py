"""Reading and writing for commands: whole or not at all, and with errors that name the file."""

import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import IO, Any

import click

from prover.cli import interrupts
from prover.errors import InputError, TooLargeError

CLOSED_PIPE = 141


def name_of(path: str) -> str:
    return "standard input" if path == "-" else path


def is_standard_output(path: str | None) -> bool:
    return path in (None, "-", "/dev/stdout")


def read_text(path: str, limit: int) -> str:
    """The text of a file, or of standard input for "-"."""
    with _opened(path, "strict") as file:
        text: str = file.read(limit + 1)
    if len(text) > limit:
        raise TooLargeError(f"{name_of(path)} is longer than {limit:,} characters")
    return text


def read_lines(path: str, limit: int) -> Iterator[str]:
    """The lines as they come, each cut off just past the limit. A bad byte spoils only its line."""
    with _opened(path, "replace") as file:
        while line := file.readline(limit + 1):
            yield line.removesuffix("\n")
            while line and not line.endswith("\n"):
                line = file.readline(limit + 1)


@contextmanager
def _opened(path: str, errors: str) -> Iterator[IO[Any]]:
    if path == "-" and sys.stdin is None:
        raise InputError("can't read standard input: it is closed")
    try:
        with click.open_file(path, encoding="utf-8-sig", errors=errors) as file:
            yield file
    except OSError as error:
        raise InputError(f"can't read {name_of(path)}: {error.strerror}") from None
    except UnicodeDecodeError:
        raise InputError(f"can't read {name_of(path)}: expected UTF-8 text") from None


def check_writable(path: str | None) -> None:
    """Refuse before the work what would fail after it."""
    if path is None or is_standard_output(path):
        return
    target = Path(os.path.realpath(path))
    with _writing(path):
        if target.is_dir() or path.endswith(os.sep):
            raise InputError(f"can't write {path}: expected a file, not a directory")
        if target.exists() and not os.access(target, os.W_OK):
            raise InputError(f"can't write {path}: Permission denied")
        if not _is_device(path):
            with _draft(target) as draft:
                draft.touch()


def write_output(text: str | bytes, path: str | None = None) -> None:
    """Print the text, or put it in a file. A file is replaced in one step, or left as it was."""
    interrupts.stop_if_pressed()
    if path is None or is_standard_output(path):
        with _writing("the output"):
            click.echo(text, nl=isinstance(text, str))
        return
    data = text if isinstance(text, bytes) else encoded(text)
    with _writing(path):
        if _is_device(path):
            Path(path).write_bytes(data)
        else:
            _replace(Path(os.path.realpath(path)), data)


def encoded(text: str) -> bytes:
    return (text + "\n").encode("utf-8", "replace")


def tell(message: str) -> None:
    """A line on stderr. Failing to print it must not change the exit status."""
    with suppress(OSError):
        click.echo(message, err=True)


def drop_unwritten() -> None:
    """Python flushes once more at exit, and would turn a failure there into its own status."""
    for stream in filter(None, (sys.stdout, sys.stderr)):
        try:
            stream.flush()
        except OSError:
            os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())


@contextmanager
def _writing(name: str) -> Iterator[None]:
    try:
        yield
    except BrokenPipeError:
        raise SystemExit(CLOSED_PIPE) from None
    except OSError as error:
        raise InputError(f"can't write {name}: {error.strerror}") from None


def _is_device(path: str) -> bool:
    return Path(path).exists() and not Path(path).is_file()


def _replace(target: Path, data: bytes) -> None:
    # click's atomic files are moved into place even after a failed write.
    with _draft(target) as draft:
        draft.write_bytes(data)
        if target.exists():
            draft.chmod(target.stat().st_mode)
        draft.replace(target)


@contextmanager
def _draft(target: Path) -> Iterator[Path]:
    draft = target.with_name(f".pegprover.{os.getpid()}.tmp")
    with interrupts.unwinding():
        try:
            yield draft
        finally:
            draft.unlink(missing_ok=True)
