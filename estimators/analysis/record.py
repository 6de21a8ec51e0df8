"""An analysis: its steps, who vouches for each, and its three formats."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Literal

from estimators.analysis.moments import Moments, plain, terms, total
from prover import Report, Result

Verdict = Literal["proved", "refuted", "unknown"]
Status = Literal["checked", "derived", "cited", "definition"]

_MARKS = {
    "checked": "checked by the kernel",
    "derived": "derived by sympy",
    "cited": "cited",
    "definition": "definition",
}
_LEGEND = (
    "Each step is marked. The prover's kernel has checked the numbered claims in exact "
    "arithmetic. Derived steps are computer algebra, and cited ones are standard results that "
    "lie outside the prover's language."
)


@dataclass(frozen=True)
class Step:
    """``content`` is prose with formulas in backticks, "$ formula" to display, or a claim."""

    title: str
    status: Status
    content: Sequence[str | Result]

    @property
    def results(self) -> list[Result]:
        return [item for item in self.content if isinstance(item, Result)]


@dataclass(frozen=True)
class Bound:
    """One term of the variance, and whether it is within a constant of the squared gap."""

    term: str
    result: Result


@dataclass(frozen=True, repr=False, kw_only=True)
class Analysis:
    """It is true as a bool only if the whole argument went through.

    ``constant`` is the C with variance <= C * (gap in means)^2, in plain syntax. ``figures``
    holds what else was derived, such as the sample size. ``sufficient`` are conditions on m
    under which the analysis goes through, if none were given.
    """

    title: str
    verdict: Verdict
    summary: Sequence[str]
    steps: Sequence[Step]
    moments: Moments
    bounds: Sequence[Bound] = ()
    constant: str | None = None
    sufficient: Sequence[str] = ()
    figures: Mapping[str, str] = field(default_factory=dict)
    index_set: str = ""

    def __bool__(self) -> bool:
        return self.verdict == "proved"

    @property
    def mean(self) -> str:
        return total(terms(self.moments.mean))

    @property
    def variance(self) -> str:
        return total(terms(self.moments.variance))

    @property
    def reason(self) -> str:
        """The summary as one line."""
        return " ".join(self.summary).replace("`", "").replace("@", "").replace("$ ", "")

    @property
    def failure(self) -> Bound | None:
        """The first term that was refuted, or else the first that is undecided."""
        failed = [bound for bound in self.bounds if not bound.result]
        return min(failed, key=lambda bound: bound.result.verdict != "refuted", default=None)

    @property
    def certificates(self) -> list[Result]:
        """Every checked claim, in the order of the report's numbers."""
        return [result for step in self.steps for result in step.results]

    def report(self, *, proofs: bool) -> Report:
        report = Report(self.title, sequences=("X", "p", "q", "Delta"), index_set=self.index_set)
        _write(report, self.summary, f"{self.verdict.capitalize()}.")
        report.paragraph(_LEGEND, "Marks.")
        claims = 0
        for number, step in enumerate(self.steps, 1):
            report.heading(f"{number}. {step.title} [{_MARKS[step.status]}]")
            for item in step.content:
                if isinstance(item, str):
                    _write(report, [item])
                    continue
                claims += 1
                report.display(
                    _with_constant(item), f"(C{claims})" if item else f"(C{claims}: {item.verdict})"
                )
        for number, result in enumerate(self.certificates, 1):
            if proofs or not result:
                report.heading(f"Claim C{number}")
                report.result(result)
        return report

    def text(self, *, proofs: bool = False) -> str:
        """The report. Counterexamples are always in it; derivations only with ``proofs``."""
        return self.report(proofs=proofs).text()

    def latex(self, *, standalone: bool = True) -> str:
        """The report with every derivation: a document, or else a section for an appendix."""
        return self.report(proofs=True).latex(standalone=standalone)

    def to_json(self) -> str:
        """Each step with its status, and its certificates for ``prover.check``."""
        steps = [
            {
                "title": step.title,
                "status": step.status,
                "text": [
                    x.replace("@", "").removeprefix("$ ")
                    for x in step.content
                    if isinstance(x, str)
                ],
                "certificates": [json.loads(result.to_json()) for result in step.results],
            }
            for step in self.steps
        ]
        record = {
            "title": self.title,
            "verdict": self.verdict,
            "reason": self.reason,
            "statistic": plain(self.moments.statistic),
            "mean": self.mean,
            "variance": self.variance,
            "terms": [
                {"term": b.term, "verdict": b.result.verdict, "constant": b.result.constant}
                for b in self.bounds
            ],
            "constant": self.constant,
            "sufficient": self.sufficient,
            **self.figures,
            "steps": steps,
        }
        return json.dumps(record, indent=1)

    def __str__(self) -> str:
        return self.text()

    def _repr_html_(self) -> str:
        return self.report(proofs=False).html()

    def __repr__(self) -> str:
        return f"<Analysis {self.verdict}: {self.title}>"


def _with_constant(result: Result) -> str:
    """A proved ``<~`` with the constant that the kernel checked it for."""
    if result.constant is None:
        return result.statement
    small, big = result.statement.split(" <~ ")
    return f"{small} <= {result.constant} * ({big})"


def _write(report: Report, items: Sequence[str], lead: str = "") -> None:
    for position, item in enumerate(items):
        if item.startswith("$ "):
            report.display(item[2:])
        else:
            report.paragraph(item, lead if position == 0 else "")


def overall(results: Sequence[Result]) -> Verdict:
    verdicts = {result.verdict for result in results}
    return "refuted" if "refuted" in verdicts else "unknown" if "unknown" in verdicts else "proved"
