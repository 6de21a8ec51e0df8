"""Findings from earlier runs, in the user's cache folder.

An entry is filed under all that it depends on, the prover's own code included, so it can't be
stale. A verdict from it counts only once the kernel has checked it again for the step in hand.
"""

import hashlib
import os
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import fields, is_dataclass, replace
from functools import cache
from pathlib import Path
from tempfile import NamedTemporaryFile

import msgspec
from platformdirs import user_cache_path

from prover.refereeing.deciding.findings import Finding
from prover.refereeing.paper.conditions import Step
from prover.refereeing.paper.nodes import Node

FOLDER_VARIABLE = "PEGPROVER_CACHE"


def default_folder() -> Path:
    return Path(os.environ.get(FOLDER_VARIABLE) or user_cache_path("pegprover")) / "referee"


class Cache:
    """A cache that can't be read or written only costs time."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder

    def get(self, key: str) -> Finding | None:
        try:
            return msgspec.json.decode((self._folder / f"{key}.json").read_bytes(), type=Finding)
        except (OSError, ValueError, RecursionError):
            return None

    def put(self, key: str, finding: Finding) -> None:
        with suppress(OSError):
            self._folder.mkdir(mode=0o700, parents=True, exist_ok=True)
            with NamedTemporaryFile(dir=self._folder, suffix=".tmp", delete=False) as file:
                file.write(msgspec.json.encode(finding))
            Path(file.name).replace(self._folder / f"{key}.json")


def keys_of(steps: Sequence[Step], seconds: Iterable[float]) -> Iterator[str]:
    """A key for each step and its time limit. It leaves out all places, so that lines may move."""
    # Most premises serve many steps.
    digests: dict[int, bytes] = {}
    for step, limit in zip(steps, seconds, strict=True):
        for premise in step.premises:
            if id(premise) not in digests:
                digests[id(premise)] = _digest(_plain(premise))
        premises = [digests[id(x)] for x in step.premises]
        yield _digest([_code(), limit, _plain(replace(step, premises=())), premises]).hex()


def _digest(value: object) -> bytes:
    return hashlib.sha256(msgspec.json.encode(value)).digest()


def _plain(value: object) -> object:
    """The value as JSON can hold it, without the fields that equality ignores."""
    if isinstance(value, Node):
        return value.fingerprint
    if isinstance(value, tuple):
        return [_plain(x) for x in value]
    if isinstance(value, frozenset):
        return sorted(value)
    if isinstance(value, dict):
        return sorted((name, _plain(x)) for name, x in value.items())
    if is_dataclass(value):
        return [_plain(getattr(value, x.name)) for x in fields(value) if x.compare]
    return value


@cache
def _code() -> str:
    """A digest of the prover's source."""
    digest = hashlib.sha256()
    for path in sorted(Path(__file__).parents[1].rglob("*.py")):
        digest.update(hashlib.sha256(path.read_bytes()).digest())
    return digest.hexdigest()
