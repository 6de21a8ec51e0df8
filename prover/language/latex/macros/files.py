"""The files of a paper. Nothing outside its folder is read."""

import os
import re
from pathlib import Path

from prover import limits
from prover.errors import InputError, TooLargeError
from prover.language.latex.macros.tokens import Token, tokenize

_COMMENT = re.compile(r"(?<!\\)%.*")


def read_source(path: Path) -> str:
    """The text of a file. A byte that is not UTF-8 spoils only its word or its formula."""
    try:
        with path.open(encoding="utf-8-sig", errors="replace") as file:
            source = file.read(limits.PAPER_CHARACTERS + 1)
    except OSError as error:
        raise InputError(f"can't read {path}: {error.strerror}") from None
    if len(source) > limits.PAPER_CHARACTERS:
        raise TooLargeError(f"{path} is longer than {limits.PAPER_CHARACTERS:,} characters")
    if "\0" in source or source.startswith("%PDF-"):
        raise InputError(f"can't read {path}: expected LaTeX source in UTF-8")
    return source


def read_tokens(path: Path) -> list[Token]:
    in_package = path.suffix in (".sty", ".cls")
    return tokenize(read_source(path), os.path.normpath(path), in_package=in_package)


def find(folder: Path, name: str, ending: str) -> Path | None:
    """The file that ``\\input{name}`` means, if it lies in the folder, also after its links."""
    name = name.strip('" ')
    for path in (folder / (name + ending), folder / name)[: 2 if ending == ".tex" else 1]:
        # Unlike those of Path, these functions don't raise on a name that no file can have.
        is_inside = Path(os.path.realpath(path)).is_relative_to(os.path.realpath(folder))
        if is_inside and os.path.isfile(path):  # noqa: PTH113
            return path
    return None


def main_file(path: Path) -> Path:
    """For a chapter, the document beside it that takes it in. For any other file, itself."""
    if r"\documentclass" in _COMMENT.sub("", read_source(path)):
        return path
    taking = re.compile(
        rf"\\(?:input|include)\s*\{{?\s*(?:\./)?{re.escape(path.stem)}(?:\.tex)?[\s}}]"
    )
    for other in sorted(path.parent.glob("*.tex")):
        if find(path.parent, other.name, ".tex"):
            try:
                source = _COMMENT.sub("", read_source(other))
            except InputError:
                continue
            if r"\documentclass" in source and taking.search(source):
                return other
    return path
