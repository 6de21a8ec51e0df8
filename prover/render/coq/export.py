"""One self-contained Coq file for a proof."""

from contextlib import suppress

from prover.errors import CertificateError, InputError
from prover.kernel.certificate import Cases, Outcome, Proof, Refutation, Undecided
from prover.render.coq.claim import proof_of
from prover.render.coq.dependencies import LIBRARY, library, needed, words_in
from prover.render.coq.layout import filled
from prover.render.coq.refusals import Uncovered
from prover.render.coq.replay import check_rules
from prover.render.coq.script import Script
from prover.render.coq.theorem import NAME, Theorem

OPENING = """Require Import ZArith QArith Qround Reals Qreals Lra Lia List Permutation.
Local Open Scope R_scope.
Local Unset Lia Cache.
Local Unset Nra Cache.

(** * The words of the theorem *)

Local Notation "x [ i ]" := (nth i x 0) (at level 1, left associativity, format "x [ i ]")."""
_LEMMAS = "(** * Lemmas. Coq checks all that follows, so a reader may skip to the end. *)"
# Each try to do without a condition replays the whole proof.
_MOST_RETRIES = 4
PROOF = "(** * The proof *)"


def to_coq(outcome: Outcome) -> str:
    """The statement as a theorem on lists of reals, proved from Coq's standard library.

    Raises ``InputError``, with the reason, if the result can't be exported.
    """
    try:
        return _file(Theorem(_exportable(outcome)))
    except (Uncovered, CertificateError, InputError) as error:
        reason = error.message if isinstance(error, InputError) else error
        raise InputError(f"can't export to Coq: {reason}") from None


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
    if any(link.neighbours for link in outcome.statement.claim):
        raise Uncovered("the claim compares each entry with a neighbour")
    check_rules(outcome.steps)
    return outcome


def _file(theorem: Theorem) -> str:
    """The text, with only the lemmas, hypotheses and conditions that the proof comes to cite."""
    commands = _with_few_conditions(theorem)
    premises = theorem.premises(theorem.inner, words_in(" ".join(commands)))
    steps = [
        f"Variables {theorem.binders(theorem.inner)}.",
        *(f"Hypothesis {name} : {text}." for name, text in premises.items()),
        *commands,
    ]
    words, *files = LIBRARY
    lemmas = needed([command for name in files for command in library(name)], steps)
    lines = (filled(line) for command in steps for line in command.split("\n"))
    parts = [
        theorem.heading(premises),
        OPENING,
        *needed(library(words), [*lemmas, *steps]),
        _LEMMAS,
        *lemmas,
        PROOF,
        "\n".join(["Section Steps.", *lines, "End Steps."]),
        "(** * The theorem *)",
        theorem.text(premises),
        f"Print Assumptions {NAME}.\n",
    ]
    return "\n\n".join(parts)


def _with_few_conditions(theorem: Theorem) -> list[str]:
    """A proof often shows in passing that a root is defined. Then that need not be assumed."""

    def cited(commands: list[str]) -> list[str]:
        words = words_in(" ".join(commands))
        return [label for label in theorem.conditions if label in words]

    commands = _commands(theorem, set(theorem.conditions))
    for label in cited(commands)[-_MOST_RETRIES:]:
        with suppress(Uncovered, InputError):
            commands = _commands(theorem, set(cited(commands)) - {label})
    return commands


def _commands(theorem: Theorem, conditions: set[str]) -> list[str]:
    """The lemma ``claim``, from at most these conditions, after all that it cites."""
    # Writing the claim comes first, so that a refusal quotes the user's term and not a step's.
    script, stated = Script(), theorem.claim(theorem.inner)
    proof = f"Proof using All. refine {proof_of(theorem, script, conditions)}; computed. Qed."
    claim = f"Lemma claim : {stated}.\n{proof}"
    return [*needed([*script.definitions, *script.lemmas], [claim]), claim]
