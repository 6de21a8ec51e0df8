"""What ``prove`` and ``check`` return."""

from collections.abc import Mapping
from dataclasses import dataclass
from fractions import Fraction
from typing import TYPE_CHECKING, Literal

from prover.kernel.certificate import Proof, Refutation, Undecided
from prover.kernel.valuation import Instance, Numbers
from prover.language import certificate_json
from prover.language.certificate_json import shown
from prover.language.plain import parse_expression
from prover.language.printing import show, show_assumptions, show_claim, show_relation
from prover.render import text
from prover.render.decimals import decimal, distinct_decimals
from prover.render.document import Block, Document, Paragraph
from prover.render.graph import proof_graph
from prover.render.latex import to_latex
from prover.render.proof import ProofWriter
from prover.render.reading import describe_statement
from prover.render.refutation import describe_refutation, evaluate, explain

if TYPE_CHECKING:
    import networkx as nx

Verdict = Literal["proved", "refuted", "unknown"]

_LONGEST_EXPANSION = 10**6


@dataclass(frozen=True)
class Counterexample:
    """Sequences as blocks of equal entries: each block is (how many, the sequences' values).

    Numbers are exact, in plain syntax (``"2/3"``, ``"2^-40"``); a family's also hold ``t``.
    ``left`` and ``right`` are the two sides as decimals, and empty for a family.
    """

    blocks: tuple[tuple[str, Mapping[str, str]], ...]
    scalars: Mapping[str, str]
    left: str = ""
    right: str = ""

    def expand(self) -> dict[str, list[Fraction | float]]:
        """Each sequence written out: Fractions, and floats for irrational entries.

        Raises ValueError for a family, and past a million entries.
        """
        counts = [_number(count) for count, _ in self.blocks]
        if sum(counts) > _LONGEST_EXPANSION:
            raise ValueError("this counterexample is too long to write out; use its blocks")
        rows = [{name: _number(x) for name, x in values.items()} for _, values in self.blocks]
        entries = [row for row, count in zip(rows, counts, strict=True) for _ in range(int(count))]
        return {name: [entry[name] for entry in entries] for name in rows[0]}


def _number(written: str) -> Fraction | float:
    value = Numbers({}).value(parse_expression(written, "a value"))
    return float(decimal(value, 17)) if value.rational is None else value.rational


def _counterexample(instance: Instance, left: str = "", right: str = "") -> Counterexample:
    blocks = tuple((show(block.count), shown(block.values)) for block in instance.blocks)
    return Counterexample(blocks, shown(instance.scalars), left, right)


@dataclass(frozen=True, repr=False)
class Result:
    """A verdict with its witness. It is true as a bool only if the statement was proved.

    ``hints`` name the defaults on which a refutation rests. A certificate does not keep them.
    """

    _outcome: Proof | Refutation | Undecided
    hints: tuple[str, ...] = ()

    @property
    def verdict(self) -> Verdict:
        if isinstance(self._outcome, Undecided):
            return "unknown"
        return "proved" if isinstance(self._outcome, Proof) else "refuted"

    def __bool__(self) -> bool:
        return self.verdict == "proved"

    @property
    def statement(self) -> str:
        """The claim as it was read, in plain syntax."""
        return show_claim(self._outcome.statement)

    @property
    def assume(self) -> list[str]:
        """Every declaration and hypothesis: ``prove(r.statement, assume=r.assume)`` is ``r``."""
        return show_assumptions(self._outcome.statement)

    @property
    def hypotheses(self) -> list[str]:
        """H1, H2, ... as they were read, without the domains."""
        return list(map(show_relation, self._outcome.statement.hypotheses))

    @property
    def used(self) -> list[str]:
        """The hypotheses that the proof needs, besides the domains."""
        numbers = self._outcome.used if isinstance(self._outcome, Proof) else ()
        return [self.hypotheses[number - 1] for number in numbers]

    @property
    def constant(self) -> str | None:
        """The constant with which a ``<~`` was proved, in plain syntax."""
        constant = self._outcome.constant if isinstance(self._outcome, Proof) else None
        return show(constant) if constant else None

    @property
    def reason(self) -> str:
        """Why the statement is false, or which part could not be decided."""
        if isinstance(self._outcome, Refutation):
            return "".join(map(text.inline, explain(self._outcome)))
        return self._outcome.reason if isinstance(self._outcome, Undecided) else ""

    @property
    def counterexample(self) -> Counterexample | None:
        """One violating instance. A refuted ``<~`` has only a family."""
        if not isinstance(self._outcome, Refutation) or not self._outcome.counterexample:
            return None
        valuation, left, right = evaluate(self._outcome)
        sides = distinct_decimals(*map(valuation.entries[0].settled, (left, right)))
        return _counterexample(self._outcome.counterexample, *sides)

    @property
    def family(self) -> Counterexample | None:
        """Instances that beat every constant factor as the whole number t grows."""
        family = self._outcome.family if isinstance(self._outcome, Refutation) else None
        return _counterexample(family) if family else None

    def graph(self) -> "nx.DiGraph[str]":
        """The proof as a networkx DAG, with edges from what a step uses to the step.

        The nodes, in the order of the text, are hypotheses ("H1"), sums that no step bounds
        ("sum(x^2)") and steps ("S1"). A step has ``rule``, ``bounds``, ``claim`` and
        ``reason``; an edge has ``power``.
        """
        if not isinstance(self._outcome, Proof):
            raise ValueError(f"only a proof has a graph, and this result is {self.verdict}")
        return proof_graph(self._outcome)

    def document(self) -> Document:
        outcome = self._outcome
        blocks: list[Block] = describe_statement(outcome.statement)
        if isinstance(outcome, Proof):
            blocks += ProofWriter(outcome).blocks()
        elif isinstance(outcome, Refutation):
            blocks += describe_refutation(outcome)
        else:
            blocks.append(Paragraph([outcome.reason], "Unknown."))
        blocks += [Paragraph([hint], "Note.") for hint in self.hints]
        return Document(outcome.statement, blocks)

    def latex(self) -> str:
        """The statement and its proof or counterexample, as a fragment that needs amsmath."""
        return to_latex(self.document())

    def to_json(self) -> str:
        """The certificate, which ``check`` verifies without a search."""
        return certificate_json.write(self._outcome)

    def __str__(self) -> str:
        return text.to_text(self.document())

    def __repr__(self) -> str:
        return f"<Result {self.verdict}: {self.statement}>"
