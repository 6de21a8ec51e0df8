"""One self-contained Coq file for a proof."""

from contextlib import suppress

from prover.errors import CertificateError, InputError
from prover.kernel.certificate import Cases, Outcome, Proof, Refutation, Undecided
from prover.kernel.statement import Relation
from prover.render.coq.assumptions import Given
from prover.render.coq.atoms import Atoms
from prover.render.coq.dependencies import LIBRARY, library, needed, words_in
from prover.render.coq.facts import Kind
from prover.render.coq.notation import ATOM
from prover.render.coq.refusals import Uncovered
from prover.render.coq.replay import check_rules, replayed
from prover.render.coq.rules.common import concluded
from prover.render.coq.scope import Scope
from prover.render.coq.script import Script, at_each, call, wrapped
from prover.render.coq.theorem import NAME, Theorem

OPENING = """Require Import ZArith QArith Qround Reals Qreals Lra Lia List.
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
    check_rules(outcome.steps)
    return outcome


def _file(theorem: Theorem) -> str:
    """Only the lemmas, hypotheses and conditions that the proof comes to use are kept."""
    inner, (commands, words) = theorem.inner, _commands(theorem, set(theorem.conditions))
    # A proof often shows in passing that a root is defined. Then that need not be assumed.
    for label in [x for x in theorem.conditions if x in words][-_MOST_RETRIES:]:
        with suppress(Uncovered, InputError):
            commands, words = _commands(theorem, (words & theorem.conditions.keys()) - {label})
    premises = theorem.premises(inner, words)
    opening = [f"Variables {theorem.binders(inner)}."]
    opening += [f"Hypothesis {name} : {text}." for name, text in premises.items()]
    words |= words_in(" ".join(opening))
    lemmas = needed([x for name in LIBRARY[1:] for x in library(name)], words)
    lines = ("\n".join(map(wrapped, command.split("\n"))) for command in [*opening, *commands])
    parts = [
        theorem.heading(premises),
        OPENING,
        *needed(library("words"), words),
        _LEMMAS,
        *lemmas,
        PROOF,
        "\n".join(["Section Steps.", *lines, "End Steps."]),
        "(** * The theorem *)",
        theorem.text(premises),
        f"Print Assumptions {NAME}.\n",
    ]
    return "\n\n".join(parts)


def _commands(theorem: Theorem, conditions: set[str]) -> tuple[list[str], set[str]]:
    """What proves the lemma ``claim`` from at most these conditions, and all the words in that."""
    script, claim = Script(), theorem.claim(theorem.inner)
    proof = f"Proof using All. refine {_proof(theorem, script, conditions)}; computed. Qed."
    last = f"Lemma claim : {claim}.\n{proof}"
    words = words_in(last)
    return [*needed([*script.definitions, *script.lemmas], words), last], words


def _proof(theorem: Theorem, script: Script, conditions: set[str]) -> str:
    """A Coq term for the claim. The script gets the lemmas that it cites."""
    proof, atoms = theorem.proof, Atoms(script, theorem.inner)
    scope, given = Scope(atoms, theorem.inner.context), {}
    scope.premises = theorem.declarations
    for label, hypothesis in theorem.hypotheses.items():
        if int(label[1:]) in proof.used:
            given[label] = _assumed(scope, label, hypothesis)
        else:
            with suppress(Uncovered):
                scope.spare.append(_assumed(scope, label, hypothesis))
    scope.givens = list(given.values())
    for label, condition in theorem.conditions.items():
        if label in conditions:
            scope.conditions[condition] = f"{label} i Hi" if condition.is_entrywise else label
    scope.study()
    steps = replayed(scope, proof.steps, given)
    *earlier, conclusion = (_link(scope, steps, link) for link in theorem.links)
    for link in reversed(earlier):
        conclusion = call("conj", link, conclusion)
    atoms.close()
    return conclusion


def _assumed(scope: Scope, label: str, relation: Relation) -> Given:
    proof = call(label, "i Hi") if relation.is_entrywise else label
    proof = call("Rge_le _ _", proof) if relation.op == ">=" else proof
    sides = (scope.notation(side, ATOM) for side in relation.sides)
    return Given(relation, call("gap_of", Kind.of_gap(relation), *sides, proof))


def _link(scope: Scope, steps: list[Given], link: Relation) -> str:
    def ordered(goal: Relation) -> str:
        # Reading the sides refuses a power that Coq's notation would misstate.
        small, big = (scope.value(side).text for side in goal.sides)
        return call("of_gap", Kind.of_gap(goal), small, big, concluded(scope, steps, goal))

    if link.op == "==":
        both = (ordered(Relation(a, "<=", b)) for a, b in (link.sides, link.sides[::-1]))
        proof = call("Rle_antisym _ _", *both)
    else:
        proof = call("Rle_ge _ _", ordered(link)) if link.op == ">=" else ordered(link)
    return at_each(proof) if link.is_entrywise else call(at_each(proof), "0%nat Hn")
