"""A statement as it was read, and what to say where a verdict rests on more than was written."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from typing import TYPE_CHECKING

from prover.kernel.statement import Statement
from prover.language.guesses import Guess

if TYPE_CHECKING:
    from prover.kernel.certificate import Refutation


@dataclass(frozen=True)
class Reading:
    """``statement`` is the widest of the ordinary readings, so a proof of it holds for all.

    ``with_domain`` are the names whose domain the author gave. If there are ``guesses``, then
    ``narrowest`` gives the reading that all others imply, so that its refutation holds for all.
    With ``has_series``, the statement is about the partial sums of infinite series. With
    ``assumes_convergence``, it lacks the hypothesis that some series is finite.
    """

    statement: Statement
    with_domain: frozenset[str]
    guesses: tuple[Guess, ...] = ()
    narrowest: Callable[[], Statement] | None = None
    has_series: bool = False
    assumes_convergence: bool = False

    def on_contradiction(self, positive: Iterable[str]) -> str:
        """What to add to the message if ``positive`` names make the hypotheses contradictory."""
        names = ", ".join(name for name in positive if name not in self.with_domain)
        if not names:
            return ""
        return f". Positive is only the default: assume '{names} real' or '{names} >= 0'"

    def on_refutation(self, refutation: "Refutation") -> Iterator[str]:
        """Remarks on the conventions that the counterexample may rest on."""
        statement = self.statement
        bound = {name for hypothesis in statement.hypotheses for name in hypothesis.names()}
        if "C" in statement.scalars and "C" not in bound:
            if not statement.claim[refutation.link - 1].up_to_constant:
                yield "The claim was read for every C. For some constant C, write <~ without it."
        real = [x for x, domain in statement.sequences.items() if domain == "real"]
        real = [x for x in real if x not in self.with_domain]
        if real and statement.has_expectation and _has_negative(refutation, real):
            yield (
                "A random variable is real by default. To rule out negative numbers, "
                f"assume '{', '.join(real)} >= 0'."
            )


def _has_negative(refutation: "Refutation", names: Iterable[str]) -> bool:
    """Whether the counterexample gives one of these sequences a negative entry."""
    from prover.kernel.valuation import Valuation

    instance = refutation.counterexample or refutation.family
    assert instance is not None
    entries = Valuation.of(refutation.statement, instance, family=True).entries
    return any(entry.sign(entry.names[name]) < 0 for name in names for entry in entries)
