"""Runs the prover on one reading of a step, under any choice of its givens."""

import time
from collections.abc import Sequence

from prover.errors import ContradictionError, InputError
from prover.language.printing import show_claim
from prover.language.reading import read
from prover.proving import prove
from prover.refereeing.deciding.budget import Pace
from prover.refereeing.deciding.findings import Finding, Status
from prover.refereeing.deciding.small_values import small_counterexample
from prover.refereeing.reading.problems import Bound, Problem, Reading
from prover.result import Result

_PACE = Pace()


def is_refuted(result: Result | None) -> bool:
    return result is not None and result.verdict == "refuted"


class Trial:
    """Givens go by their positions in the problem. ``glance`` is the time for a side search.

    Raises InputError if the prover's reader refuses the claim.
    """

    def __init__(self, problem: Problem, reading: Reading, glance: float) -> None:
        self.problem, self.reading, self.glance = problem, reading, glance
        self.readable = problem.readable()
        self._statement = show_claim(
            read(problem.claim, problem.hypotheses(self.readable)).statement
        )
        # Of the latest search: what the prover objected to, and whether its time ran out.
        self.refusal: InputError | None = None
        self.has_timed_out = False

    def prove(
        self, chosen: Sequence[int], seconds: float, more: Sequence[Bound] = (), claim: str = ""
    ) -> Result | None:
        """The prover's result on the link, or on another ``claim``. None says that it refused."""
        claim, hypotheses = claim or self.problem.claim, self.problem.hypotheses(chosen, more)
        self.refusal, self.has_timed_out = None, False
        try:
            with _PACE.stretching(seconds) as limit:
                start = time.monotonic()
                result = prove(claim, hypotheses, timeout=limit)
                self.has_timed_out = (
                    result.verdict == "unknown" and time.monotonic() >= start + limit
                )
                return result
        except InputError as error:
            self.refusal = error
            return None

    def refute(
        self, chosen: Sequence[int], seconds: float, more: Sequence[Bound] = (), claim: str = ""
    ) -> Result | None:
        """As ``prove``, where a counterexample is expected, so that small values get most time."""
        text, hypotheses = claim or self.problem.claim, self.problem.hypotheses(chosen, more)
        self.refusal, self.has_timed_out = None, False
        with _PACE.stretching(seconds) as limit:
            found = small_counterexample(text, hypotheses, limit)
        return self.prove(chosen, seconds / 2, more, claim) if found is None else found

    @property
    def has_contradiction(self) -> bool:
        """Whether the latest search found that its hypotheses can't all hold."""
        return isinstance(self.refusal, ContradictionError)

    def is_absurd(self, chosen: Sequence[int], more: Sequence[Bound] = ()) -> bool:
        """Whether the conditions contradict each other, or leave the link nowhere defined."""
        if not self.problem.stated(chosen):
            return False
        # A proof of what is always false is quick, if there is one.
        absurd = self.prove(chosen, self.glance, more, self.problem.absurdity)
        return self.has_contradiction or bool(absurd)

    def verdict(self, status: Status, result: Result, used: Sequence[int]) -> Finding:
        return Finding(status, "", result.statement, self.reading, tuple(used), result.to_json())

    def undecided(
        self, reason: str, hinted: Sequence[int] = (), status: Status = "unknown"
    ) -> Finding:
        """A finding with no verdict. Its reason goes on to list the ``hinted`` givens."""
        premises = (self.problem.givens[k].index for k in hinted)
        indices = tuple(dict.fromkeys(k for k in premises if k is not None))
        return Finding(status, reason, self._statement, self.reading, hinted=indices)
