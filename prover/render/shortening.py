"""A rule's claim in plainer words, as sum(1^2) is n. The normal form stays the same."""

from contextlib import suppress

from prover.errors import CertificateError, InputError
from prover.kernel.context import Context
from prover.kernel.statement import Relation
from prover.kernel.terms import ALL, Reduce, Term, with_args
from prover.language import build
from prover.language.spelling import Speller


def shortened(context: Context, claim: Relation) -> Relation:
    """With each part written as its normal form is, where that takes fewer symbols."""
    spell = Speller(context)

    def shorter(part: Term) -> Term:
        if not part.args or part.free - {0}:
            return part
        if not part.bound or _is_one_sum(part):
            part = build.tidy(with_args(part, [shorter(x) for x in part.args]))
        # A factor such as log(p) may be undefined where p*log(p) is not.
        with suppress(CertificateError, InputError):
            return min(part, spell(context.value(part)), key=lambda x: x.size)
        return part

    return claim.changed(shorter)


def _is_one_sum(part: Term) -> bool:
    """Whether its summand reads as a term about one entry does."""
    is_whole = isinstance(part, Reduce) and part.range == ALL
    return is_whole and not any(x.bound and x.free for x in part.walk())
