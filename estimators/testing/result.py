"""What a test returns, or raises."""

from collections.abc import Hashable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from estimators.estimate import Estimate
from estimators.tables import Table, Tabular
from prover import InputError

# A result names so many of the labels that stand out.
LISTED = 5


class Contributor(NamedTuple):
    label: Hashable
    observed: int
    expected: float


@dataclass(frozen=True, kw_only=True)
class TestResult(Tabular):
    """``reject`` is the answer. Not to reject is no evidence that the hypothesis holds.

    ``basis`` says where the p-value comes from. ``impossible`` has the labels that were drawn
    though their probability is 0. A procedure with a fixed threshold has its real
    ``false_rejection_rate`` in place of a level ``alpha``. ``notes`` say what was found. A test
    with a tolerance, or of equivalence, has its ``distance``.
    """

    __test__ = False

    reject: bool
    pvalue: float
    statistic: float
    n: int
    method: str
    alpha: float | None
    hypothesis: str = field(repr=False)
    basis: str = field(repr=False)
    false_rejection_rate: float | None = field(default=None, repr=False)
    distance: Estimate | None = field(default=None, repr=False)
    statistics: Mapping[str, float] = field(default_factory=dict, repr=False)
    contributors: Sequence[Contributor] = field(default=(), repr=False)
    impossible: Sequence[Hashable] = field(default=(), repr=False)
    notes: Sequence[str] = field(default=(), repr=False)

    @classmethod
    def at_level(cls, alpha: float, pvalue: float, basis: str, **rest: Any) -> "TestResult":
        """The result of a test that rejects when its p-value is at most ``alpha``."""
        return cls(reject=pvalue <= alpha, pvalue=pvalue, alpha=alpha, basis=basis, **rest)

    def __bool__(self) -> bool:
        raise TypeError("a test result is neither true nor false: use .reject")

    def table(self) -> Table:
        level = "" if self.alpha is None else f" at level {self.alpha:g}"
        answer = "Rejected" if self.reject else "Not rejected"
        lines = [
            f"{answer}{level}: the hypothesis that {self.hypothesis}.",
            f"The p-value is {self.pvalue:.3g}, {self.basis}.",
            *(f"{name}: {value:.6g}" for name, value in self.statistics.items()),
        ]
        if self.distance is not None:
            low, high = self.distance.interval()
            lines.append(
                f"The {self.distance.name} is about {self.distance.value:.3g}, with the 95% "
                f"interval from {low:.3g} to {high:.3g}."
            )
        rows = [
            (str(label) or "(empty)", seen, expected) for label, seen, expected in self.contributors
        ]
        lines += ["", "The labels that contribute most:"] if rows else []
        settled = self.reject or self.method == "equivalence"
        caution = [] if settled else ["A difference too small for this sample may remain."]
        note = "\n".join([*self.notes, *caution])
        return Table(("label", "observed", "expected"), rows, "\n".join(lines), note)


class TooFewDrawsError(InputError):
    """The sample is too small for the procedure's guarantee, which takes ``needed`` draws."""

    def __init__(self, message: str, needed: int = 0, false_rejection_rate: float = 0.0) -> None:
        super().__init__(message)
        self.needed = needed
        self.false_rejection_rate = false_rejection_rate
