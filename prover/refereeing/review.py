"""What ``referee`` returns, and its reports as text and as JSON."""

import json
from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import asdict, dataclass, field
from typing import Any, get_args

from prover.refereeing.deciding.findings import Status
from prover.refereeing.links import Link

# The words by which editors and CI tell how grave a line is.
_LEVELS = {"refuted": "error", "question": "warning"}


@dataclass(frozen=True, repr=False)
class Review:
    """The links of a paper in its order. ``displays`` has the same links, display by display."""

    paper: str
    displays: tuple[tuple[Link, ...], ...] = field(default=())

    @property
    def links(self) -> list[Link]:
        return [link for display in self.displays for link in display]

    @property
    def counts(self) -> Mapping[str, int]:
        """How many links have each status."""
        found = Counter(link.status for link in self.links)
        return {status: found[status] for status in get_args(Status)}

    @property
    def summary(self) -> str:
        """One line with the counts."""
        if not self.links:
            return "no display with a relation was found"
        parts = [
            _counted(n, status) if status == "question" else f"{n} {status}"
            for status, n in self.counts.items()
            if n
        ]
        return f"{_counted(len(self.links), 'link')}: {', '.join(parts)}"

    def text(self, *, every: bool = True) -> str:
        """One ``file:line:`` line for each link, or only for those that need a look."""
        shown = (
            x
            for x in self.links
            if every or x.status in _LEVELS or (x.marked and x.status != "proved")
        )
        lines = [
            "".join(c if c.isprintable() else " " for c in y) for x in shown for y in _lines(x)
        ]
        return "\n".join([*lines, self.summary])

    def to_json(self) -> str:
        return json.dumps(
            {"paper": self.paper, "counts": self.counts, "links": [*map(_record, self.links)]},
            indent=1,
        )

    def html(self) -> str:
        """One page that needs no network, with each proof and counterexample a click away."""
        from prover.refereeing.page import to_page

        return to_page(self)

    def __str__(self) -> str:
        return self.text()

    def __repr__(self) -> str:
        return f"<Review of {self.paper}: {self.summary}>"


def _counted(count: int, noun: str) -> str:
    return f"{count} {noun}" if count == 1 else f"{count} {noun}s"


def _lines(link: Link) -> Iterator[str]:
    level = _LEVELS.get(
        link.status, "warning" if link.marked and link.status != "proved" else "note"
    )
    yield f"{link.file}:{link.line}: {level}: {link.status}: {link.statement}"
    if link.reason:
        yield f"    {link.reason}"
    lead = "using" if link.status == "proved" else "under"
    yield from (f"    {lead} {x.text} ({x.place(link.file)})" for x in link.assume)
    yield from (f"    where {name} is {text}" for name, text in link.unknowns.items())
    if link.suffices:
        yield f"    it would hold if {', or if '.join(link.suffices)}"


def _record(link: Link) -> dict[str, Any]:
    record = {name: value for name, value in vars(link).items() if name != "result"}
    record["assume"] = [asdict(x) for x in link.assume]
    record["counterexample"] = link.counterexample and asdict(link.counterexample)
    record["certificate"] = None if link.result is None else json.loads(link.result.to_json())
    return record
