"""How the export gives up. ``to_coq`` turns the reason into an ``InputError``."""

from prover.kernel.terms import Term
from prover.language.printing import show

UNMATCHED = "it rests on a law of signs or of algebra that the export lacks"
_LONGEST_QUOTE = 60


class Uncovered(Exception):
    """The export has no way to state or to prove this. The message completes a sentence."""


def demand(condition: object, reason: str = UNMATCHED) -> None:
    if not condition:
        raise Uncovered(reason)


def quoted(term: Term) -> str:
    """The term for a message. One with the index of an outer sum has no text of its own."""
    text = "a term with two indices" if term.free - {0} else show(term)
    return text if len(text) <= _LONGEST_QUOTE else text[:_LONGEST_QUOTE] + "..."
