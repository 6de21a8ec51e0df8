"""One self-contained Coq file for a proof."""

import warnings

from prover.errors import CertificateError, InputError
from prover.kernel.certificate import Cases, Outcome, Proof, Refutation, Undecided
from prover.render.coq.citing import with_hypotheses_cited
from prover.render.coq.narrowing import narrowed_names, positive_context
from prover.render.coq.notation import Notation, lemmas
from prover.render.coq.replay import Replay
from prover.render.coq.script import Uncovered
from prover.render.coq.theorem import NAME, Theorem


def to_coq(outcome: Outcome) -> str:
    """The statement as a theorem on lists of positive reals, proved from Coq's standard library.

    Raises ``InputError``, with the reason, if the result can't be exported.
    """
    try:
        proof = _exportable(outcome)
        context = positive_context(proof)
        theorem = Theorem(with_hypotheses_cited(proof, context), Notation(context))
        steps = Replay(theorem).text()
    except (Uncovered, CertificateError, InputError) as error:
        reason = error.message if isinstance(error, InputError) else error
        raise InputError(f"can't export to Coq: {reason}") from None
    if narrowed := ", ".join(narrowed_names(proof)):
        warnings.warn(f"the Coq theorem covers only positive values of {narrowed}", stacklevel=3)
    parts = [theorem.heading(), lemmas().strip(), steps, "(** * The theorem *)", theorem.text()]
    return "\n\n".join([*parts, f"Print Assumptions {NAME}.\n"])


def _exportable(outcome: Outcome) -> Proof:
    if isinstance(outcome, Refutation):
        raise Uncovered("the statement is refuted, and only proofs are exported")
    if isinstance(outcome, Undecided):
        raise Uncovered("the verdict is unknown, so there is no proof")
    if isinstance(outcome, Cases):
        names = ", ".join(outcome.statement.parameters)
        raise Uncovered(f"the exponents have parameters ({names}); give them values first")
    if outcome.statement.has_expectation:
        raise Uncovered("E ranges over all distributions, and the export is about lists; use mean")
    return outcome
