"""An analysis: its steps, who vouches for each, and its three formats."""

import json
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Literal, TypeVar

import sympy

from estimators.analysis import timing
from estimators.analysis.appendix import Step, Writer, as_words
from estimators.analysis.moments import Moments
from estimators.analysis.symbols import number, plain
from estimators.analysis.terms import total
from prover import Report, Result

Verdict = Literal["proved", "refuted", "unknown"]
NOT_PROVED = "A claim below was not proved, so this analysis gives no sample size."


@dataclass(frozen=True)
class Bound:
    """One term of the variance, and whether it is within a constant of the squared gap.

    Their ratio falls as m^-``decay``. If there is a ``scale``, it bounds the ratio of their factors
    in m, and ``result`` is about the rest. In ``result`` the squared gap may have a ``divisor``.
    """

    term: str
    result: Result
    decay: sympy.Expr = sympy.S.One
    scale: Result | None = None
    divisor: int = 1

    @property
    def results(self) -> list[Result]:
        return [self.result] if self.scale is None else [self.scale, self.result]

    @property
    def constant(self) -> str | None:
        """The C with term <= C * gap^2, if it was proved. It is 0 for a term that is 0."""
        constant = sympy.Mul(*(number(x.constant) for x in self.results)) / self.divisor
        return plain(constant) if self.result else None


@dataclass(frozen=True, repr=False, kw_only=True)
class Analysis:
    """It is true as a bool only if the whole argument went through.

    ``constant`` is the C with variance <= C * (gap in means)^2, in plain syntax. ``figures``
    holds what else was derived, such as the sample size. If no condition on m was given, then
    the ``sufficient`` ones give some C, and ``sizes`` has them with the constants that bring the
    error down to 1/3.
    """

    title: str
    verdict: Verdict
    summary: Sequence[str]
    steps: Sequence[Step] = ()
    moments: Moments | None = None
    bounds: Sequence[Bound] = ()
    constant: str | None = None
    sufficient: Sequence[str] = ()
    sizes: Sequence[str] = ()
    figures: Mapping[str, str] = field(default_factory=dict)

    def __bool__(self) -> bool:
        return self.verdict == "proved"

    @property
    def mean(self) -> str:
        """In plain syntax. It is empty if there is no one statistic, or no time was left."""
        return total(self.moments.mean) if self.moments else ""

    @property
    def variance(self) -> str:
        return total(self.moments.variance) if self.moments else ""

    @property
    def reason(self) -> str:
        """The summary as one line."""
        return " ".join(map(as_words, self.summary)).replace("`", "")

    @property
    def failure(self) -> Bound | None:
        """The first term that was refuted, or else the first that is undecided."""
        failed = [bound for bound in self.bounds if not bound.result]
        return min(failed, key=lambda bound: bound.result.verdict != "refuted", default=None)

    @property
    def certificates(self) -> list[Result]:
        """Every checked claim, in the order of the report's numbers."""
        return [result for step in self.steps for result in step.results]

    def report(self, *, proofs: bool, complete: bool = False) -> Report:
        """With ``proofs`` it has every derivation; if ``complete``, those that no words replace."""
        writer = Writer(self.title, self.steps)
        return writer.write(self.summary, f"{self.verdict.capitalize()}.", proofs, complete)

    def text(self, *, proofs: bool = False) -> str:
        """The report. Counterexamples are always in it; derivations only with ``proofs``."""
        return self.report(proofs=proofs).text()

    def latex(self, *, standalone: bool = True, proofs: bool = False) -> str:
        """The report as a document, or else as a section for an appendix.

        A claim that its lemma does not prove in words has the prover's derivation. With ``proofs``
        all have.
        """
        return self.report(proofs=proofs, complete=True).latex(standalone=standalone)

    def to_json(self) -> str:
        """Each step with its status, and its certificates for ``prover.check``."""
        steps = [
            {
                "title": step.title,
                "status": step.status,
                "text": [as_words(x) for x in step.items if isinstance(x, str)],
                "certificates": [json.loads(result.to_json()) for result in step.results],
            }
            for step in self.steps
        ]
        record = {
            "title": self.title,
            "verdict": self.verdict,
            "reason": self.reason,
            "statistic": plain(self.moments.statistic) if self.moments else "",
            "mean": self.mean,
            "variance": self.variance,
            "terms": [
                {"term": b.term, "verdict": b.result.verdict, "constant": b.constant}
                for b in self.bounds
            ],
            "constant": self.constant,
            "sufficient": self.sufficient,
            "sizes": self.sizes,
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


_Kind = TypeVar("_Kind", bound=Analysis)


def within(seconds: float, work: Callable[[], _Kind], kind: type[_Kind], title: str) -> _Kind:
    """The result of ``work``, or "unknown" if it takes longer."""
    try:
        with timing.limit(seconds):
            return work()
    except timing.OutOfTimeError:
        return kind(title=title, verdict="unknown", summary=out_of_time(seconds))


def out_of_time(seconds: float) -> list[str]:
    """The summary of an analysis that its time limit cut short."""
    return [f"The analysis reached its time limit of {seconds:g} s."]


def overall(results: Sequence[Result]) -> Verdict:
    """The verdict of several results: refuted if any is, and proved only if all are."""
    verdicts = {result.verdict for result in results}
    return "refuted" if "refuted" in verdicts else "unknown" if "unknown" in verdicts else "proved"


def verdict_of(steps: Sequence[Step]) -> Verdict:
    """The verdict of an argument, in which its remarks have no part."""
    return overall([x for step in steps if step.kind != "Remark" for x in step.results])
