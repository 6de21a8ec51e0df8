"""Where a refutation or a contradiction rests on a default: the hypothesis that says otherwise."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from prover.kernel.certificate import Refutation
from prover.kernel.syntax import Statement
from prover.kernel.valuation import Valuation
from prover.language import defaults

_INDEX_LETTERS = frozenset("ijk")
_LENGTH_LETTERS = frozenset("d k m D K L M N T".split())


@dataclass(frozen=True)
class Reading:
    """A statement, and what its author said outright.

    That is the names that have a domain, those that have a role, and whether a letter is
    tied to the length.
    """

    statement: Statement
    with_domain: frozenset[str]
    with_role: frozenset[str]
    length_named: bool

    def on_contradiction(self, positive: Iterable[str]) -> str:
        names = ", ".join(name for name in positive if name not in self.with_domain)
        return names and f". Positive is only the default: assume '{names} real' or '{names} >= 0'"

    def on_refutation(self, refutation: Refutation) -> Iterator[str]:
        statement, instance = self.statement, refutation.counterexample or refutation.family
        assert instance is not None
        entries = Valuation.of(statement, instance, family=True).entries
        bound = {name for hypothesis in statement.hypotheses for name in hypothesis.names()}
        defined = {name for h in statement.hypotheses for name in defaults.defined_by(h)}
        sides = [x for r in statement.claim + statement.hypotheses for x in (r.left, r.right)]
        doubtful = defaults.under_bars(sides) - defined - self.with_domain
        real = [name for name in (*statement.sequences, *statement.scalars) if name in doubtful]
        if any(entry.sign(entry.names[name]) < 0 for name in real for entry in entries):
            yield (
                "A name under an absolute value or a norm is real by default. To rule out "
                f"negative numbers, assume '{', '.join(real)} >= 0'."
            )
        for name in (x for x in statement.scalars if x not in bound):
            if name == "C" and not statement.claim[refutation.link - 1].up_to_constant:
                yield "The claim was read for every C. For some constant C, write <~ without it."
            elif name in _LENGTH_LETTERS and statement.sequences and not self.length_named:
                yield f"If {name} is the length, assume '{name} length'."
        for name in statement.sequences:
            varies = any(entry.names[name] != entries[0].names[name] for entry in entries)
            if name in self.with_role | defined:
                continue
            if name in _INDEX_LETTERS and not statement.has_expectation:
                yield f"If {name} runs from 1 to {statement.length}, assume '{name} index'."
            if varies and self._may_be_constant(name):
                yield f"If {name} is a constant, assume '{name} scalar'."

    def _may_be_constant(self, name: str) -> bool:
        statement = self.statement
        if statement.has_expectation and name.islower():
            return not all(map(str.islower, statement.sequences))
        return name not in defaults.inside(statement.claim + statement.hypotheses)
