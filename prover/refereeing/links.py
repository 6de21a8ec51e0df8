"""One link of a paper as a report gives it, and the last check of its verdict."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace

from prover.errors import CertificateError, InputError
from prover.kernel.certificate import Cases, Proof, Refutation, verify
from prover.kernel.statement import Relation, Statement
from prover.language import build, certificate_json
from prover.language.hints import Reading
from prover.language.printing import show_assumptions, show_claim
from prover.language.reading import read
from prover.refereeing.deciding.findings import VERDICTS, Finding, Status
from prover.refereeing.paper.conditions import Premise, Source, Step
from prover.refereeing.reading.names import UnreadableError
from prover.refereeing.reading.problems import Problem
from prover.refereeing.reading.readings import problem_of
from prover.result import Counterexample, Result


@dataclass(frozen=True)
class Condition:
    """A condition as the paper writes it, and where. A convention has its reason instead."""

    text: str
    source: Source
    file: str = ""
    line: int = 0
    reason: str = ""

    def __str__(self) -> str:
        return f"{self.text} ({self.place()})"

    def place(self, beside: str = "") -> str:
        """Where it comes from, for a reader who is in the file ``beside``."""
        if self.source == "option":
            return "--assume"
        if self.source == "convention":
            return f"convention, {self.reason}" if self.reason else "convention"
        return f"line {self.line}" if self.file == beside else f"{self.file}:{self.line}"


@dataclass(frozen=True)
class Link:
    """One relation sign of a display, with its two sides.

    ``statement`` is the claim as it was read, in plain syntax, or else the ``latex``. ``unknowns``
    says what each unknown number in it stands for. ``result`` is the proof or the refutation.
    ``suffices`` are conditions of which each would make the link true.
    """

    file: str
    line: int
    status: Status
    statement: str
    latex: str
    assume: tuple[Condition, ...] = ()
    reason: str = ""
    suffices: tuple[str, ...] = ()
    unknowns: Mapping[str, str] = field(default_factory=dict)
    marked: bool = False
    result: Result | None = field(default=None, repr=False)

    @property
    def counterexample(self) -> Counterexample | None:
        return None if self.result is None else self.result.counterexample


def undecided(step: Step, finding: Finding) -> Link:
    """The link for a finding that has no verdict."""
    hinted = [_condition(x) for k, x in enumerate(step.premises) if k in finding.hinted]
    listed = "; ".join(f"{x.text} ({x.place(step.file)})" for x in hinted)
    reason = f"{finding.reason}: {listed}" if listed else finding.reason
    return Link(
        step.file, step.line, finding.status, finding.statement or step.text, step.text,
        reason=reason, suffices=finding.suffices, marked=step.is_marked,
    )  # fmt: skip


def link_of(step: Step, finding: Finding) -> Link | None:
    """The link for a finding. None says that its certificate does not establish its verdict."""
    if finding.status not in VERDICTS:
        return undecided(step, finding)
    try:
        return _confirmed(step, finding)
    except (InputError, CertificateError, UnreadableError, IndexError):
        return None


def _confirmed(step: Step, finding: Finding) -> Link | None:
    """The link with its verdict, from nothing in the finding that the kernel does not check."""
    problem, is_proof = problem_of(step, finding.reading), finding.status == "proved"
    if is_proof and not all(problem.givens[k].trusted for k in finding.used):
        return None
    if not is_proof:
        most = 1 if problem.is_self_contained and not step.is_marked else 2
        if problem.obstacle or not {*problem.within(most, problem.readable())} <= {*finding.used}:
            return None
    hypotheses = problem.hypotheses(finding.used, () if is_proof else problem.narrowing)
    reading = read(problem.claim, hypotheses)
    result = Result(_checked(finding.certificate, reading.statement, is_proof))
    if is_proof and problem.stated(finding.used):
        _check_witness(finding.witness, reading.statement)
    names = problem.names.union(*(problem.givens[k].names for k in finding.used))
    return Link(
        step.file, step.line, "proved" if is_proof else "refuted" if step.is_marked else "question",
        result.statement, step.text,
        assume=tuple(dict.fromkeys(_conditions(step, problem, finding, reading))),
        reason="" if is_proof else _failure(result), suffices=finding.suffices,
        unknowns=dict(sorted((x.name, x.written.replace("#", "i")) for x in names if not x.symbol)),
        marked=step.is_marked, result=result,
    )  # fmt: skip


def _checked(certificate: str, statement: Statement, is_proof: bool) -> Proof | Cases | Refutation:
    """Raises CertificateError unless it gives this verdict on this very statement."""
    outcome = certificate_json.read(certificate)
    saved, wanted = ((show_claim(x), show_assumptions(x)) for x in (outcome.statement, statement))
    if saved != wanted or isinstance(outcome, Refutation) == is_proof:
        raise CertificateError("it is for another statement or another verdict")
    verify(outcome)
    return outcome


def _check_witness(certificate: str, statement: Statement) -> None:
    """Raises CertificateError unless its values meet the hypotheses, with both sides defined."""
    outcome = certificate_json.read(certificate)
    if not isinstance(outcome, Refutation):
        raise CertificateError("a witness must give values")
    # They do if and only if they refute this claim.
    both = build.add([statement.claim[0].left, statement.claim[0].right])
    verify(replace(outcome, statement=replace(statement, claim=(Relation(both, "<", both),))))


def _failure(result: Result) -> str:
    """The counterexample on one line."""
    if not (found := result.counterexample):
        return result.reason
    values = []
    for name in found.blocks[0][1]:
        entries = (
            x[name] if count == "1" else f"{x[name]} ({count} times)" for count, x in found.blocks
        )
        values.append(f"{name} = ({', '.join(entries)})")
    values += (f"{name} = {value}" for name, value in found.scalars.items())
    at = f"at {', '.join(values)} " if values else ""
    return f"{at}the left side is {found.left} and the right side is {found.right}"


def _condition(premise: Premise) -> Condition:
    return Condition(premise.text, premise.source, premise.file, premise.line)


def _conditions(
    step: Step, problem: Problem, finding: Finding, reading: Reading
) -> Iterator[Condition]:
    givens = [problem.givens[k] for k in finding.used]
    stated = [step.premises[x.index] for x in givens if x.index is not None]
    yield from map(_condition, sorted(stated, key=lambda x: (x.file, x.line, x.text)))
    if finding.status != "proved":
        return
    yield from (Condition(x.convention, "convention", reason=x.why) for x in givens if x.convention)
    yield from (Condition(text, "convention") for text in problem.conventions)
    if problem.is_verbatim:
        for name, domain in {**reading.statement.sequences, **reading.statement.scalars}.items():
            if domain == "positive" and name not in reading.with_domain:
                yield Condition(f"{name} > 0", "convention", reason="as the link is marked")
