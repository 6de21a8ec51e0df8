"""The steps of an analysis, and how they are written out as lemmas and proofs."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from estimators.analysis.symbols import number, plain
from prover import Report, Result

Status = Literal["checked", "derived", "cited", "definition"]
# Prose with formulas in backticks, "$ formula" to display, or a claim that the prover was given.
Item = str | Result

_MARKS = {"checked": "", "derived": " [derived by sympy]", "cited": " [cited]", "definition": ""}
_LEGEND = (
    "The relations tagged (C1), (C2), ... were checked in exact arithmetic by pegprover's kernel, "
    "under the assumptions stated with them. Steps marked as derived are computer algebra, and "
    "those marked as cited are standard results."
)
_REFERENCE = re.compile(r"\{\{(.*?)\}\}")


@dataclass(frozen=True)
class Step:
    """A paragraph, or a numbered ``kind`` of statement whose proof is the ``content``.

    In prose, {{Title}} refers to the step with that title. Sums run over ``index_set``. A step
    that ``is_terse`` only lists its claims, so an appendix adds the prover's derivations.
    """

    title: str
    status: Status
    content: Sequence[Item] = ()
    statement: Sequence[Item] = ()
    kind: Literal["", "Lemma", "Theorem", "Remark"] = ""
    index_set: str = ""
    sequences: Sequence[str] = ("X", "Y", "p", "q", "Delta", "q_0", "Delta_0")
    is_terse: bool = False

    @property
    def items(self) -> list[Item]:
        return [*self.statement, *self.content]

    @property
    def results(self) -> list[Result]:
        return [item for item in self.items if isinstance(item, Result)]


def as_words(prose: str) -> str:
    """The prose without the marks that only the writer needs."""
    return _REFERENCE.sub(r'"\1"', prose.replace("@", "").removeprefix("$ "))


class Writer:
    """Writes steps into a report, numbering their lemmas and their claims."""

    def __init__(self, title: str, steps: Sequence[Step]) -> None:
        self.report, self.steps, self.claims = Report(title, sequences=Step.sequences), steps, 0
        numbered = enumerate((step for step in steps if step.kind), 1)
        self.names = {step.title: f"{step.kind} #{k}" for k, step in numbered}

    def write(self, summary: Sequence[str], verdict: str, proofs: bool, complete: bool) -> Report:
        """The report: the summary after the verdict, the steps, and some claims in full.

        Those are the claims that fail, all inequalities with ``proofs``, and those of terse steps
        if it is to be ``complete``.
        """
        self._items(summary, verdict)
        if self.steps:
            self.report.paragraph(_LEGEND, "What is checked.")
        first_remark = next((step for step in self.steps if step.kind == "Remark"), None)
        for step in self.steps:
            if step is first_remark:
                self.report.heading("Remarks, apart from the argument")
            self._step(step)
        claims = [(step, result) for step in self.steps for result in step.results]
        for k, (step, result) in enumerate(claims, 1):
            is_open = not result and step.kind != "Remark"
            is_identity = bool(result) and not re.search("[<>]", result.statement)
            if is_open or ((proofs or (complete and step.is_terse)) and not is_identity):
                self.report.heading(f"Claim C{k}")
                self.report.result(result)
        return self.report

    def _step(self, step: Step) -> None:
        self.report.notation(sequences=step.sequences, index_set=step.index_set)
        title = step.title + _MARKS[step.status]
        if not step.kind:
            self._items(step.items, f"{title}.")
            return
        with self.report.statement(step.kind, title.replace(" [", ", ").removesuffix("]")):
            self._items(step.statement)
        if step.content:
            with self.report.proof():
                self._items(step.content)

    def _items(self, items: Sequence[Item], lead: str = "") -> None:
        for position, item in enumerate(items):
            if isinstance(item, Result):
                self.claims += 1
                note = f"(C{self.claims})" if item else f"(C{self.claims}: {item.verdict})"
                self.report.display(_with_constant(item), note)
            elif item.startswith("$ "):
                self.report.display(item[2:])
            else:
                prose = _REFERENCE.sub(lambda match: self.names[match[1]], item)
                self.report.paragraph(prose, lead if position == 0 else "")


def _with_constant(result: Result) -> str:
    """The result's statement, with a proved ``<~`` as ``<=`` and the constant that was checked."""
    if result.constant is None:
        return result.statement
    small, big = result.statement.split(" <~ ")
    if number(result.constant) == 1:
        return f"{small} <= {big}"
    outermost = big
    while "(" in outermost:
        outermost = re.sub(r"\([^()]*\)", "", outermost)
    is_sum = bool(re.search("[-+]", outermost))
    return f"{small} <= {plain(number(result.constant))} * {f'({big})' if is_sum else big}"
