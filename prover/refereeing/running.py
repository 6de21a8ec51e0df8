"""``referee``: check each step of a paper, on all cores and with a cache."""

import gc
import os
import warnings
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import replace
from itertools import groupby
from pathlib import Path

from prover import clock
from prover.errors import InputError
from prover.language.latex.macros import files
from prover.language.latex.macros.expansion import Macros
from prover.language.latex.macros.tokens import tokenize
from prover.proving import DEFAULT_SECONDS
from prover.refereeing import cache as caching
from prover.refereeing.deciding.findings import Finding
from prover.refereeing.deciding.judging import judge
from prover.refereeing.links import Link, link_of, undecided
from prover.refereeing.paper import directives, walking
from prover.refereeing.paper.conditions import Step
from prover.refereeing.paper.outline import outline
from prover.refereeing.review import Review

SECONDS_A_LINK = 2.5
# A further process takes some seconds to start, so each must have about so many links to decide.
_LINKS_A_PROCESS = 12

_REJECTED = Finding("unknown", "its certificate was rejected; this is a bug")

_Path = str | os.PathLike[str]


def referee(
    paper: _Path,
    assume: Iterable[str] | str = (),
    *,
    main: _Path | None = None,
    macros: _Path | None = None,
    timeout: float | None = None,
    jobs: int | None = None,
    cache: bool | _Path = True,
    progress: bool = False,
) -> Review:
    """Check each relation sign in each display of a LaTeX file, and of the files that it takes in.

    ``assume`` holds conditions for the whole paper. A chapter is read as a part of the document
    ``main``, by default the one beside it that takes it in. ``macros`` is a file of further
    definitions. ``timeout`` is the time for the search on each link: 2.5 seconds, or 30 for a
    marked one. ``jobs`` is the number of processes, by default one for each core. ``cache`` may be
    False, or a folder. Bad input raises InputError.
    """
    if timeout is not None:
        clock.deadline_in(timeout)
    if jobs is not None and jobs < 1:
        raise InputError(f"expected at least one job, not {jobs}")
    folder = caching.default_folder() if cache is True else Path(cache) if cache else None
    store = caching.Cache(folder) if folder else None
    with _collection(False):
        conditions = [assume] if isinstance(assume, str) else list(assume)
        steps = _steps(Path(paper), conditions, main, macros)
        links = _without_shaken_proofs(steps, _links(steps, timeout, jobs, store, progress))
        displays = groupby(zip(steps, links, strict=True), lambda pair: pair[0].display)
        grouped = tuple(tuple(link for _, link in pairs) for _, pairs in displays)
        del steps
    return Review(os.path.normpath(paper), grouped)


def _links(
    steps: Sequence[Step],
    timeout: float | None,
    jobs: int | None,
    store: caching.Cache | None,
    progress: bool,
) -> list[Link]:
    """The link for each step, from the cache or from a search. Equal steps are searched once."""
    seconds = [timeout or (DEFAULT_SECONDS if x.is_marked else SECONDS_A_LINK) for x in steps]
    links: dict[int, Link] = {}
    waiting: dict[str, list[int]] = {}
    for number, key in enumerate(caching.keys_of(steps, seconds)):
        step = steps[number]
        known = Finding("skipped", step.skipped) if step.skipped else store and store.get(key)
        if known and (link := link_of(step, known)):
            links[number] = link
        else:
            waiting.setdefault(key, []).append(number)
    tasks = {key: (steps[numbers[0]], seconds[numbers[0]]) for key, numbers in waiting.items()}
    for key, finding in _judged(tasks, jobs, progress):
        for number in waiting[key]:
            step = steps[number]
            links[number] = link_of(step, finding) or undecided(step, _REJECTED)
        if store:
            store.put(key, finding)
    return [links[k] for k in range(len(steps))]


@contextmanager
def _collection(is_wanted: bool) -> Iterator[None]:
    """Switch the garbage collector for a while.

    A paper is a million objects with no cycle, which it would scan in vain. A search needs it.
    """
    was_enabled = gc.isenabled()
    (gc.enable if is_wanted else gc.disable)()
    try:
        yield
    finally:
        (gc.enable if was_enabled else gc.disable)()


def _steps(path: Path, assume: Sequence[str], main: _Path | None, more: _Path | None) -> list[Step]:
    root = Path(main) if main else files.main_file(path)
    macros = Macros(root.parent)
    if more:
        macros.learn(Path(more))
    tokens = macros.expand_file(root, only=path)
    given = [
        x for text in assume for x in directives.assumed(macros.expand(tokenize(text)), "option")
    ]
    steps = walking.steps(outline(tokens), given)
    if not macros.parts:
        raise InputError(f"{root} does not take in {path}")
    return [x for x in steps if x.file in macros.parts]


def _judged(
    tasks: Mapping[str, tuple[Step, float]], jobs: int | None, progress: bool
) -> Iterator[tuple[str, Finding]]:
    """The key and the finding of each task, as they come."""
    if not tasks:
        return
    from joblib import Parallel, cpu_count, delayed
    from tqdm import tqdm

    count = jobs or max(1, min(cpu_count(), len(tasks) // _LINKS_A_PROCESS))
    work = Parallel(count, return_as="generator_unordered", batch_size=1)
    with _collection(True):
        findings = work(delayed(_judge)(key, *task) for key, task in tasks.items())
        yield from tqdm(
            findings, total=len(tasks), unit=" links", leave=False, disable=not progress
        )


def _judge(key: str, step: Step, seconds: float) -> tuple[str, Finding]:
    """The key with its finding. A fault on one link must not cost the report on the others."""
    try:
        return key, judge(step, seconds)
    except Exception as error:
        warnings.warn(f"{step.file}:{step.line}: the search crashed with {error!r}", stacklevel=1)
        return key, Finding("unknown", f"the search crashed with {error!r}; this is a bug")


def _without_shaken_proofs(steps: Sequence[Step], links: Sequence[Link]) -> list[Link]:
    """The links, with "unknown" for each proof that uses a display which is in question."""
    shaken: set[int] = set()
    displays = {(step.file, step.line): step.display for step in steps}
    done = []
    for step, link in zip(steps, links, strict=True):
        cited = (x for x in link.assume if x.source == "display")
        weak = [x for x in cited if displays.get((x.file, x.line)) in shaken]
        if weak and link.status == "proved":
            reason = f"it follows from {weak[0].place(link.file)}, which is in question"
            link = replace(link, status="unknown", reason=reason, assume=(), result=None)
            shaken.add(step.display)
        elif link.status in ("question", "refuted"):
            shaken.add(step.display)
        done.append(link)
    return done
