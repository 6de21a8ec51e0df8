"""From paths to samples, or to weights."""

import os
import re
import unicodedata
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np

from estimators.samples.columns import Role, having
from estimators.samples.counted import Counted
from estimators.samples.counting import count_labels
from estimators.samples.database import Database, keep_labels, open_database
from estimators.samples.layout import Layout
from estimators.samples.numerals import number_reader
from estimators.samples.opening import COMPRESSED, open_grid
from estimators.samples.options import FINGERPRINT, WEIGHTS, Options, Paths, doubt, quoted
from estimators.samples.sample import Sample
from estimators.samples.table import Table
from estimators.samples.tally import Tally, of_counts, of_fingerprint
from estimators.samples.tidying import tidy
from prover import InputError


class Weights(dict[str, float]):
    """Label -> weight, in the file's order. ``reading`` says how the file was read."""

    reading: str = ""


def read_weights(path: str | os.PathLike[str], **options: Any) -> Weights:
    """Probabilities, weights or expected counts. Zeros are kept, and nothing is normalised.

    The options are those of ``Sample.read``, with ``count_column`` for the weights.
    """
    given = Options.of(options)
    if given.layout not in (None, "counts") or given.site or given.pool or given.fold:
        raise InputError("a table of weights has one layout, no sites, and no names to fold")
    with _opened(path, given) as (database, layout):
        if len(layout.table.columns) < 2 or layout.site or having(layout.free, Role.LABELS_SEEN):
            raise InputError("expected a column of labels and one of weights")
        if not layout.counts and len(named := having(layout.free, Role.WEIGHT)) == 1:
            layout.counts = named
        # Weights stand where counts would.
        layout.kind = "counts"
        layout.complete()
        layout.kind = WEIGHTS
        notes = _count(database, layout)
        weights = Weights(database.all("SELECT label, n FROM counted ORDER BY first"))
        if not any(weights.values()):
            raise InputError("every weight is 0")
        weights.reading = layout.reading(notes)
        return weights


@contextmanager
def _opened(path: object, options: Options) -> Iterator[tuple[Database, Layout]]:
    """A database and the file's layout so far. Errors raised inside get the file's name."""
    if not isinstance(path, str | os.PathLike):
        raise InputError(f"expected a path, not {type(path).__name__}")
    name = os.fsdecode(path)
    try:
        with open_database(options.progress) as database:
            yield database, Layout(Table(open_grid(name, options, database), options))
    except InputError as error:
        raise InputError(f"{'standard input' if name == '-' else name}: {error}") from None


def read_sites(paths: Paths, options: Options) -> dict[str, Sample]:
    """Each site of the files, by name."""
    files = list(paths) if isinstance(paths, list | tuple) and paths else [paths]
    if len(files) == 1:
        return _of_file(files[0], options)
    names = [Path(re.sub(COMPRESSED, "", str(file))).stem for file in files]
    names = names if len(set(names)) == len(files) else list(map(str, files))
    if len(set(names)) < len(files):
        raise InputError("a file is named twice")
    sites = dict[str, Sample]()
    for file, name in zip(files, names, strict=True):
        found = _of_file(file, replace(options, site=None), f"{file}: ")
        sites |= {f"{name}/{site}" if len(found) > 1 else name: found[site] for site in found}
    if not options.pool:
        return {site: sites[site] for site in _chosen(list(sites), options)}
    pooled = of_counts(pair for sample in sites.values() for pair in sample.counts.items())
    readings = [*(sample.reading for sample in sites.values()), "Pooled the files."]
    return {"": Sample._of(pooled, "\n".join(readings))}


def _of_file(path: object, options: Options, prefix: str = "") -> dict[str, Sample]:
    """The samples of one file by site. ``prefix`` begins the sentence on how it was read."""
    with _opened(path, options) as (database, layout):
        layout.complete()
        if options.site is not None and not layout.has_sites:
            raise doubt("it has no sites, unless a column is named for them", site_column=...)
        notes = _count(database, layout)
        if layout.kind == FINGERPRINT:
            return {"": Sample._of(_fingerprint(database, layout), prefix + layout.reading(notes))}
        if options.pool and layout.has_sites:
            notes.append("pooled the sites")
            pooled = "SELECT '' AS site, label, sum(n) AS n FROM counted GROUP BY label"
            database.all(f"CREATE OR REPLACE TABLE counted AS {pooled}")

        fingerprints = _fingerprints(database)
        if not (sites := [site for site, found in fingerprints.items() if found]):
            raise InputError("the sample is empty: no label has a count above 0")
        if empty := [site for site, found in fingerprints.items() if site and not found]:
            notes.append(f"left out sites with no draws: {quoted(*empty)}")
        sites = _chosen(sites, options)
        if options.site is not None:
            notes.append(f"took the site {quoted(*sites)}")

        firsts = None
        if not (layout.counts or layout.site):  # Only a list of draws has an order.
            found = database.connection.execute("SELECT first::INT8, n::INT8 FROM counted")
            firsts = np.array(list(found.fetchnumpy().values()))
        counts_at = keep_labels(database, sum(sum(x.values()) for x in fingerprints.values()))
        reading = prefix + layout.reading(notes)
        return {
            site: Sample._of((fingerprints[site], partial(counts_at, site)), reading, firsts)
            for site in sites
        }


def _count(database: Database, layout: Layout) -> list[str]:
    """Fills and tidies the table ``counted``, and returns the notes on what was changed."""
    count_labels(database, layout)
    tidy(counted := Counted(database, layout))
    return counted.notes


def _fingerprints(database: Database) -> dict[str, dict[int, int]]:
    """The fingerprint of each site in ``counted``, in natural order. It is empty with no draws."""
    found: dict[str, dict[int, int]] = {}
    for site, n, labels in database.all("SELECT site, n, count(*) FROM counted GROUP BY ALL"):
        fingerprint = found.setdefault(site, {})
        if n:
            fingerprint[n] = labels
    return {site: found[site] for site in sorted(found, key=_natural)}


def _fingerprint(database: Database, layout: Layout) -> Tally:
    """The tally of a file that is a fingerprint, whose counts are the labels in ``counted``."""
    rows, fingerprint = dict(database.all("SELECT label, n FROM counted")), Counter[int]()
    read = number_reader(rows, layout.options.decimal, layout.table.grid.separator)
    for text, labels in rows.items():
        try:
            fingerprint[int(read(text))] += labels
        except InputError as error:
            raise InputError(f"{layout.table.where_is(layout.used[0], text)[0]}: {error}") from None
    return of_fingerprint(fingerprint)


def _chosen(sites: list[str], options: Options) -> list[str]:
    """All the sites, or just the one that the option ``site`` names."""
    if options.site is None:
        return sites
    name = unicodedata.normalize("NFC", options.site).strip()
    found = [name] if name in sites else [s for s in sites if s.casefold() == name.casefold()]
    if len(found) != 1:
        raise InputError(f"there is no site {quoted(name)} with draws; there are {quoted(*sites)}")
    return found


def _natural(name: str) -> tuple[list[str], str]:
    """A key that sorts "plot 2" before "plot 10"."""
    return [p.zfill(20) if p.isdecimal() else p for p in re.split(r"(\d+)", name)], name
