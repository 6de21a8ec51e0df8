"""``solve``: the exponents, the constant or the sample size with which an inequality is true."""

import json
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from decimal import Decimal
from fractions import Fraction
from typing import TYPE_CHECKING, Literal

from prover import clock
from prover.errors import InputError
from prover.kernel.statement import Relation, Statement
from prover.kernel.terms import Number, Term, Var
from prover.language import build
from prover.language.hints import Reading
from prover.language.printing import show, show_claim, show_relation
from prover.language.reading import read as read_text
from prover.render.document import Block, Document, Inline, Paragraph, listed
from prover.render.pages import Pages
from prover.render.reading import describe_statement
from prover.result import Result

if TYPE_CHECKING:
    from prover.search.exponents.unknowns import Answer

# A factor or an exponent with one of these names is a sample size if no one value of it serves.
_SIZES = ("m", "n", "N", "T")
_RENAME = f"For a bound in terms of the other numbers, call it one of {', '.join(_SIZES)}."
_ONE_VALUE = "That is, no one value serves for all values of the other quantities."
_LEADS = {"solved": "Solved.", "none": "No solution.", "unknown": "Unknown."}


@dataclass(frozen=True)
class Corner:
    """Exponents at which no true choice gives a stronger inequality, and the proof there."""

    values: Mapping[str, Fraction]
    result: Result


@dataclass(frozen=True, repr=False)
class Solution(Pages):
    """``verdict`` is "solved" only if the statement is true exactly under the ``conditions``.

    Then ``proof`` is one certificate for all of them. Otherwise the conditions are necessary, and
    ``reason`` says what is open. The verdict "none" means that no choice makes it true.

    For a sample size the conditions suffice, whatever the verdict. It is "solved" if each of the
    ``witnesses`` refutes the statement with one of the bounds 1% looser.
    """

    verdict: Literal["solved", "none", "unknown"]
    _statement: Statement
    _conditions: Sequence[Relation]
    corners: Sequence[Corner] = ()
    proof: Result | None = None
    _constant: Term | None = None
    reason: str = ""
    _unknowns: Sequence[str] = ()
    witnesses: Sequence[Result] = ()

    def __bool__(self) -> bool:
        return self.verdict == "solved"

    @property
    def conditions(self) -> list[str]:
        return list(map(show_relation, self._conditions))

    @property
    def constant(self) -> str | None:
        """The best constant, if one was asked for and found."""
        return show(self._constant) if self._constant else None

    @property
    def best(self) -> Corner | None:
        """The first corner. Where there are several, none implies another."""
        return self.corners[0] if self.corners else None

    def documents(self) -> list[Document]:
        statement, names = self._statement, self._unknowns
        free = {name: domain for name, domain in statement.scalars.items() if name not in names}
        blocks: list[Block] = describe_statement(replace(statement, scalars=free), "Problem.")
        blocks.append(Paragraph(self._finding(), _LEADS[self.verdict]))
        if self._constant and self.verdict == "solved":
            blocks.append(Paragraph(["The best constant is ", self._constant, "."]))
        return [Document(statement, blocks), *self._evidence()]

    def _finding(self) -> list[Inline]:
        names = self._unknowns
        unknowns, conditions = listed(map(Var, names)), listed(self._conditions, ", ")
        parts: list[Inline] = ["It holds exactly when ", *conditions, "."]
        if self.verdict == "none":
            parts = ["No choice of ", *(unknowns or ["constant"]), " makes it true."]
            parts += [f" {self.reason}"] if self.reason else []
        elif self.verdict == "unknown":
            parts = ["It needs ", *conditions, ". "] if conditions else []
            parts.append(self.reason)
        elif not conditions:
            parts = ["It holds for all ", *unknowns, "."] if names else ["It holds."]
        return parts

    def _evidence(self) -> list[Document]:
        statement, documents = self._statement, []
        for corner in self.corners:
            values = [Relation(Var(x), "==", build.number(v)) for x, v in corner.values.items()]
            lead = "The best choice" if len(self.corners) == 1 else "A best choice"
            if values:
                heading = Paragraph([*listed(values), "."], f"{lead}:")
                documents.append(Document(statement, [heading]))
            documents += corner.result.documents()
        return documents

    def to_json(self) -> str:
        """With certificates for ``check``: ``proof``, one at each corner, and the witnesses."""
        corners = [
            {
                "values": {name: str(value) for name, value in corner.values.items()},
                "certificate": json.loads(corner.result.to_json()),
            }
            for corner in self.corners
        ]
        record = {
            "verdict": self.verdict,
            "statement": show_claim(self._statement),
            "conditions": self.conditions,
            "constant": self.constant,
            "reason": self.reason,
            "corners": corners,
            "proof": None if self.proof is None else json.loads(self.proof.to_json()),
            "witnesses": [json.loads(witness.to_json()) for witness in self.witnesses],
        }
        return json.dumps(record, indent=1)

    def __repr__(self) -> str:
        return f"<Solution {self.verdict}: {', '.join(self.conditions)}>"


class _SizeSolution(Solution):
    """The same, in the words that suit a sample size."""

    def _finding(self) -> list[Inline]:
        unknown = Var(self._unknowns[0])
        if self.verdict == "none":
            return [self.reason] if self.reason else ["No choice of ", unknown, " makes it true."]
        if self.proof is None:
            return [self.reason]
        if not self._conditions:
            return ["It holds for all ", unknown, "."]
        parts: list[Inline] = ["It holds if ", *listed(self._conditions), "."]
        if self.reason:
            parts.append(f" {self.reason}")
        elif len(self.witnesses) == 1:
            parts.append(" With a bound that is 1% looser it fails.")
        elif self.witnesses:
            parts.append(" If any one of these is 1% looser, it fails.")
        return parts

    def _evidence(self) -> list[Document]:
        return self.proof.documents() if self.proof is not None else []


def solve(
    statement: object,
    unknowns: Iterable[str] | str = (),
    assume: Iterable[object] | str = (),
    *,
    timeout: float = 60,
) -> Solution:
    """Find the exact set of ``unknowns`` for which an inequality holds.

    They are outer exponents and at most one constant factor, or else coefficients of logarithms
    and entropies. By default they are the names in exponents. For a ``<~`` the best constant is
    sought too. The set is a polyhedron, found by cutting along counterexamples until each corner
    has a proof.

    >>> solve("sum(x) <= n^a * sum(x^2)^b", "a, b").conditions
    ['b == 1/2', 'a >= 1/2']

    One unknown of any other kind, or a sample size m for which no one value serves, gets bounds in
    terms of the other quantities that suffice, with constants within 1% of the best.

    >>> solve("5*k/(eps^4*m^2) + 20*sqrt(k)/(eps^2*m) <= 1/3", "m").conditions
    ['m >= 60.25*sqrt(k)/eps^2']
    """
    is_many = isinstance(assume, Iterable) and not isinstance(assume, str)
    hypotheses: list[object] = list(assume) if is_many else [assume]
    given = unknowns.replace(",", " ").split() if isinstance(unknowns, str) else map(str, unknowns)
    names = list(dict.fromkeys(name.lstrip("\\") for name in given))
    reading = _read(statement, hypotheses, names)
    read = reading.statement
    names = names or list(read.parameters)
    _require_one_inequality(read)
    for name in (x for x in names if x not in read.scalars):
        choices = ", ".join(read.scalars) or "none"
        raise InputError(f"can't solve for {name}; the numbers in the statement are: {choices}")
    if not names and not read.claim[0].up_to_constant:
        raise InputError("there is no unknown: name one, or write <~ for the best constant")
    try:
        with clock.limit(timeout):
            return _by_kind(reading, names)
    except clock.OutOfTimeError:
        reason = f"The search reached its time limit of {timeout:g} s."
        return Solution("unknown", read, (), reason=reason, _unknowns=names)


def _read(statement: object, hypotheses: list[object], names: list[str]) -> Reading:
    """A sample size is a positive number, even if it is called n or stands only inside sums."""
    reading = read_text(statement, hypotheses)
    read = reading.statement
    if len(names) != 1 or (name := names[0]) not in _SIZES:
        return reading
    is_length = name == read.length and read.uses_length
    if (is_length and not read.sequences) or (name in read.sequences and name != read.length):
        hypotheses = [*hypotheses, f"{name} scalar"]
        reading = read_text(statement, hypotheses)
    if reading.statement.scalars.get(name) == "real" and name not in reading.with_domain:
        if name not in reading.statement.parameters:
            return read_text(statement, [*hypotheses, f"{name} > 0"])
    return reading


def _by_kind(reading: Reading, names: list[str]) -> Solution:
    """The exact set of exponents or of a constant factor, or else bounds on a sample size.

    A constant must serve for all values of the other quantities; a size may follow them.
    """
    read = reading.statement
    if len(names) != 1 or (names[0] in read.parameters and read.sequences):
        return _exact_set(reading, names)
    (name,) = names
    try:
        exact = _exact_set(reading, names)
    except InputError:
        return _as_size(reading, name)
    if exact or exact.corners:
        return exact
    if name in _SIZES:
        size = _as_size(reading, name)
        is_open = size.proof is None and exact.verdict == "none"
        return replace(exact, reason=f"{_ONE_VALUE} {size.reason}") if is_open else size
    is_relative = exact.verdict == "none" and len(read.scalars) > 1
    return replace(exact, reason=_RENAME) if is_relative else exact


def _as_size(reading: Reading, name: str) -> Solution:
    solution = _size(reading.statement, name)
    if not solution and reading.narrowest:
        return _size(reading.narrowest(), name)
    return solution


def _exact_set(reading: Reading, names: list[str]) -> Solution:
    read = reading.statement
    for name in (x for x in read.parameters if x not in names):
        raise InputError(f"{name} is in an exponent, so solve for it too, or put in its value")
    return _solution(read, names, _answer(read, names, reading.with_domain))


def _size(statement: Statement, name: str) -> Solution:
    from prover.search.exponents.sample_size import SampleSize

    size = SampleSize(statement, name).solve()
    return _SizeSolution(
        "none" if size.is_empty else "unknown" if size.obstacle else "solved",
        statement,
        [replace(x, right=_with_decimal(x.right)) for x in size.conditions],
        proof=Result(size.proof) if size.proof else None,
        reason=size.obstacle,
        _unknowns=[name],
        witnesses=list(map(Result, size.witnesses)),
    )


def _with_decimal(bound: Term) -> Term:
    """For printing only: a leading 241/4 as 60.25. Terms have no decimals, so it is a name."""
    first, *rest = build.factors_of(bound)
    if not isinstance(first, Number) or first.value.denominator == 1:
        return bound
    decimal = Decimal(first.value.numerator) / first.value.denominator
    return build.mul([Var(f"{decimal:f}"), *rest]) if Fraction(decimal) == first.value else bound


def _require_one_inequality(statement: Statement) -> None:
    link, *others = statement.claim
    if others or link.op == "==" or link.is_entrywise:
        raise InputError("expected one inequality between sums", link.left.place)


def _answer(statement: Statement, names: list[str], declared: frozenset[str]) -> "Answer":
    from prover.search.exponents.coefficients import solve_coefficients
    from prover.search.exponents.unknowns import Unknowns

    answer = solve_coefficients(statement, names, declared)
    if answer is None:
        return Unknowns(statement, names).solve()
    if answer.obstacle:
        # A factor of one whole side may have a best value that is irrational.
        with suppress(InputError):
            if not (as_factor := Unknowns(statement, names).solve()).obstacle:
                return as_factor
    return answer


def _solution(statement: Statement, names: list[str], answer: "Answer") -> Solution:
    verdict: Literal["solved", "none", "unknown"] = "unknown" if answer.obstacle else "solved"
    return Solution(
        "none" if answer.is_empty else verdict,
        statement,
        answer.conditions,
        [Corner(values, Result(proof)) for values, proof in answer.corners],
        Result(answer.proof) if answer.proof else None,
        answer.constant,
        answer.obstacle,
        names,
    )
