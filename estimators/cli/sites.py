"""The output of ``learn`` and ``unseen``: a table for each site, or a row for each."""

from collections.abc import Mapping
from typing import TYPE_CHECKING, Any

import click

from estimators.cli.output import to_json
from estimators.tables import Table, printable, shown

if TYPE_CHECKING:
    from estimators.samples.sample import Sample

# For each site, values by name.
Records = Mapping[str, Mapping[str, Any]]


def as_tables(
    samples: "Mapping[str, Sample]",
    tables: Mapping[str, Table],
    facts: Records,
    key: str,
    form: str,
) -> str:
    """The output in the ``form`` text, csv or json, with a table for each site.

    JSON has each site's ``facts``, and its rows under ``key``. For CSV, the notes go to standard
    error.
    """
    reading, header = _reading(samples), next(iter(tables.values())).header
    if form == "json":
        results = [
            {"site": site or None, "draws": sample.n, "distinct": sample.distinct}
            | {
                **facts[site],
                key: [dict(zip(header, row, strict=True)) for row in tables[site].rows],
            }
            for site, sample in samples.items()
        ]
        return to_json({"reading": reading, "results": results})
    if form == "csv":
        click.echo("\n".join([reading, *_notes(facts)]), err=True)
        start = 0 if any(tables) else 1
        rows = [(site, *row)[start:] for site, table in tables.items() for row in table.rows]
        return Table(("site", *header)[start:], rows).csv()
    parts = [(f"Site {printable(s)}: " if s else "") + t.text() for s, t in tables.items()]
    return "\n\n".join([reading, *parts])


def as_rows(
    samples: "Mapping[str, Sample]", rows: Records, facts: Records, effort: str, form: str
) -> str:
    """The output with a row for each site, all at the ``effort`` that these words name.

    In a row, an estimate's ends have its name with _low and _high. Text puts them in brackets.
    """
    if form == "csv":
        tables = {site: Table(list(row), [list(row.values())]) for site, row in rows.items()}
        return as_tables(samples, tables, facts, "", form)
    if form == "json":
        results = [{"site": site or None, **row, **facts[site]} for site, row in rows.items()]
        return to_json({"reading": _reading(samples), "at": effort, "results": results})
    columns = [name for name in next(iter(rows.values())) if not name.endswith(("_low", "_high"))]
    start, level = 0 if any(rows) else 1, next(iter(facts.values()))["level"]
    table = Table(
        ["site", *(name.replace("_", " ") for name in columns)][start:],
        [[site, *(_cell(row, name) for name in columns)][start:] for site, row in rows.items()],
        f"At {effort}. The Hill number of order 0 is the number of labels.",
        "\n".join([f"In brackets are {100 * level:g}% intervals.", *_notes(facts)]),
    )
    return f"{_reading(samples)}\n\n{table.text()}"


def _reading(samples: "Mapping[str, Sample]") -> str:
    """How the samples were read, with each sentence once."""
    return "\n".join(dict.fromkeys(sample.reading for sample in samples.values()))


def _notes(facts: Records) -> list[str]:
    return [
        f"Site {printable(site)}: {note}" if site else note
        for site, known in facts.items()
        for note in known["notes"]
    ]


def _cell(row: Mapping[str, Any], name: str) -> object:
    """A row's value under a name, with its interval in brackets if it has one."""
    if f"{name}_low" not in row:
        return row[name]
    value, low, high = (_brief(row[name + end]) for end in ("", "_low", "_high"))
    return f"{value} [{low}, {high}]"


def _brief(number: float) -> str:
    if 100 <= number < 1e15:
        return f"{number:,.0f}"
    return f"{number:.3g}" if 1 <= number < 100 else shown(number)
