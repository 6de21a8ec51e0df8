"""``prove --batch``: one statement a line in, one result a line out."""

import json
import re
import sys
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import Any

import msgspec
from tqdm import tqdm

import prover
from prover import limits
from prover.cli.options import BAD_INPUT, CRASH, EXIT_STATUS
from prover.cli.streams import is_standard_output, name_of, read_lines, tell, write_output
from prover.errors import InputError, TooLargeError
from prover.language.reading import Shared

# In LaTeX, \; is a space, and a line may begin with a brace.
_SEPARATOR = re.compile(r"(?<!\\);;")
_JSON_OBJECT = re.compile(r'\s*\{\s*"')
_JSON_ARRAY = re.compile(r'\s*(\[\s*\{\s*"|[\[{]\s*$)')
# Without the space after it, #S may be a factor, and dropping it would change the claim.
_COMMENT = re.compile(r"\s#(\s.*)?$")
_LIKE_ASSUME = re.compile(r"(?i)\s*(as+um|hyp|given|where|condition|constraint|premis|such.?that)")
# JSON reads the \f of \frac, the \t of \times and the \n of \neq as control characters.
_EATEN_BACKSLASH = re.compile(r"[\b\f\t\r][A-Za-z]|\n(e|eq|u|ot|orm)\b")
_DOUBLE_THEM = r"in JSON, write each backslash twice: \\sum"
# The first of these that occurs gives the exit status.
_STATUS = {"crash": CRASH, "error": BAD_INPUT} | {
    verdict: EXIT_STATUS[verdict] for verdict in ("refuted", "unknown", "proved")
}

_Record = dict[str, Any]
_Expand = Callable[[list[str]], list[str]]


class _Label(msgspec.Struct):
    id: str | int | None = None


class _Problem(msgspec.Struct):
    statement: str
    assume: list[str] | str | None = None


def prove_all(
    path: str,
    assume: Sequence[str],
    macros: str | None,
    timeout: float | None,
    form: str,
    output: str | None,
) -> int:
    """Write a result for each line of the file, and return the exit status."""
    shared = list(map(Shared, assume))
    expand: _Expand = list
    if macros:
        from prover.language.latex.macros.expansion import load

        expand = load(macros).expand_all
    verdicts: Counter[str] = Counter()
    kept = []
    shown = sys.stderr is not None and sys.stderr.isatty()
    # A pipe can't be read twice.
    total = sum(1 for _ in _lines(path)) if shown and path != "-" and Path(path).is_file() else None
    with tqdm(total=total, unit=" statements", leave=False, disable=not shown) as progress:
        for number, line in _lines(path):
            record: _Record = {"line": number} | _answer(line, shared, expand, timeout)
            verdicts[record["verdict"]] += 1
            written = json.dumps(record) if form == "json" else _as_text(record)
            if is_standard_output(output):
                progress.clear()
                write_output(written)
            else:
                kept.append(written)
            progress.update()
            progress.refresh()
    if not verdicts:
        raise InputError(f"expected a statement in {name_of(path)}, but found none")
    summary = ", ".join(f"{verdicts[v]} {v}" for v in reversed(_STATUS) if verdicts[v])
    if kept:
        write_output("\n".join(kept), output)
    tell(f"{summary}; written to {output}" if kept else summary)
    return next(status for verdict, status in _STATUS.items() if verdicts[verdict])


def _lines(path: str) -> Iterator[tuple[int, str]]:
    """The lines that are neither blank nor comments, with their numbers."""
    for number, line in enumerate(read_lines(path, limits.CHARACTERS), 1):
        if line.lstrip()[:1] not in ("", "#", "%") or len(line) > limits.CHARACTERS:
            yield number, line


def _answer(line: str, shared: Sequence[Shared], expand: _Expand, timeout: float | None) -> _Record:
    """The record for one line. No error escapes, so that the later lines are still decided."""
    record: _Record = {"id": None}
    try:
        if len(line) > limits.CHARACTERS:
            raise TooLargeError(f"the line is longer than {limits.CHARACTERS:,} characters")
        if _JSON_OBJECT.match(line):
            record["id"] = _decoded(line, _Label).id
            statement, *assume = _from_json(line)
        else:
            statement, *assume = _from_text(line)
        statement, *assume = expand([statement, *assume, *shared])
        return record | _describe(prover.prove(statement, assume, timeout=timeout))
    except InputError as error:
        # The lines after the first are an excerpt.
        return record | {"verdict": "error", "reason": str(error).partition("\n")[0]}
    except MemoryError:
        return record | {"verdict": "crash", "reason": "out of memory"}
    except Exception as error:
        return record | {"verdict": "crash", "reason": f"this is a bug: {error!r}"}


def _from_text(line: str) -> list[str]:
    if _JSON_ARRAY.match(line):
        raise InputError("expected one whole JSON object a line, with no array around them")
    if line.count(r"\begin{") != line.count(r"\end{"):
        raise InputError(r"expected \begin and its \end on one line, as each line is a statement")
    return list(map(str.strip, _SEPARATOR.split(_COMMENT.sub("", line))))


def _from_json(line: str) -> list[str]:
    for key in _decoded(line, dict[str, msgspec.Raw]):
        # Ignoring it would refute a true claim.
        if key != "assume" and _LIKE_ASSUME.match(key):
            raise InputError(f'expected hypotheses under the key "assume", not {json.dumps(key)}')
    problem = _decoded(line, _Problem)
    own = problem.assume or []
    parts = [problem.statement, *([own] if isinstance(own, str) else own)]
    if any(map(_EATEN_BACKSLASH.search, parts)):
        raise InputError(_DOUBLE_THEM)
    return parts


def _decoded(line: str, shape: type[Any]) -> Any:
    try:
        return msgspec.json.decode(line, type=shape)
    except (msgspec.DecodeError, RecursionError) as error:
        hint = f"; {_DOUBLE_THEM}" if "escape" in str(error) else ""
        raise InputError(f"expected a JSON object with a statement: {error}{hint}") from None


def _describe(result: "prover.Result") -> _Record:
    record: _Record = {"verdict": result.verdict, "statement": result.statement}
    record["assume"] = result.assume
    if result.verdict != "proved":
        record["reason"] = " ".join([result.reason, *result.hints]).strip()
    if result.verdict != "unknown":
        record["certificate"] = json.loads(result.to_json())
    return record


def _as_text(record: _Record) -> str:
    label = "" if record["id"] is None else f" ({record['id']})"
    parts = []
    if "statement" in record:
        # A role shows in the statement itself; a domain does not.
        roles = (" length", " index", " sequence")
        said = [x for x in record["assume"] if not x.endswith(roles)]
        parts.append(" ;; ".join([record["statement"], *said]))
    parts += filter(None, [record.get("reason")])
    text = f"line {record['line']}{label}: {record['verdict']}: {'  # '.join(parts)}"
    return "".join(c if c.isprintable() else " " for c in text)
