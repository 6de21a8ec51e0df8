"""What a lemma about numbers may assume, and the goals that one such fact settles."""

from collections.abc import Iterator
from contextlib import suppress
from fractions import Fraction
from itertools import islice

from prover.errors import CertificateError, InputError
from prover.kernel.algebra import ONE, ZERO, Poly, alone
from prover.kernel.atoms import Applied, Bracket, Symbol, is_applied
from prover.kernel.rules.calculus import is_linear
from prover.kernel.statement import Relation
from prover.search.proofs.entries import within_sums
from prover.search.proofs.knowledge import Knowledge, all_atoms
from prover.search.proofs.lemmas import Lemma, adding_up_to, by_adding, claim_of, restated, sides_of
from prover.search.proofs.signs import basic_facts, plain_sign
from prover.search.proofs.squares.search import Boards
from prover.search.proofs.tactics.logarithms import exponentiate


def facts_about(knowledge: Knowledge, gap: Poly) -> Iterator[Lemma]:
    """The hypotheses, what holds of every entry, and the signs that the kernel knows."""
    context, atoms = knowledge.context, all_atoms([gap])
    facts = basic_facts(knowledge, atoms)
    yield from facts
    yield from within_sums(knowledge, atoms) if gap.varies else ()
    for atom in (a for a in atoms if isinstance(a, Bracket | Symbol) and a.signed):
        inside = atom.parts[0] if isinstance(atom, Bracket) else context.signed(atom)
        op = "<" if context.nonzero(atom) else "<="
        if sign := context.known_sign(atom):
            if isinstance(atom, Bracket) or sign < 0:
                yield adding_up_to(inside.scaled(Fraction(sign)), op)
        elif op == "<":
            square = by_adding(ZERO, op, alone(atom) * alone(atom))
            yield plain_sign(knowledge, atom, facts) or square


def from_one_hypothesis(knowledge: Knowledge, gap: Poly, op: str) -> Lemma | None:
    small, big = sides_of(gap)
    for hypothesis in knowledge.hypotheses:
        strict = op == "<" and hypothesis.op != "<"
        rest = gap - hypothesis.gap
        rest = knowledge.expanded(rest) if len(rest) < len(gap) + len(hypothesis.gap) else rest
        if knowledge.context.evident_sign(rest) in ((1,) if strict else (0, 1)):
            return by_adding(small, op, big, [(hypothesis, ONE)])
    return None


def as_log_rises(knowledge: Knowledge, gap: Poly, op: str, boards: Boards) -> Lemma | None:
    """log(a) <= log(b), where a <= b is known or the boards show it."""

    def by_hypothesis(small: Poly, op: str, big: Poly) -> Lemma | None:
        lemma = from_one_hypothesis(knowledge, big - small, op)
        lemma = lemma or (boards(knowledge, big - small, op) if knowledge.hypotheses else None)
        return lemma and restated(lemma, small, big)

    with suppress(CertificateError, InputError):
        are_logs = all(any(is_applied(atom, "log") for atom in monomial) for monomial in gap)
        if (len(gap) == 2 or are_logs) and (
            multiples := exponentiate(knowledge, gap, op, by_hypothesis)
        ):
            return adding_up_to(gap, op, multiples)
    return None


def knows_of_functions(knowledge: Knowledge, gap: Poly) -> bool:
    """Whether anything is known of the gap's functions besides their signs."""
    functions = [atom for atom in all_atoms([gap]) if isinstance(atom, Applied)]
    assumed = all_atoms(h.gap for h in knowledge.hypotheses)
    return any(atom in assumed or knowledge.members(atom) for atom in functions)


def linear_facts(knowledge: Knowledge, gap: Poly, names: list[str]) -> Iterator[Lemma]:
    """Those that are linear in the names, as written or without an idle abs or the like."""
    for fact in facts_about(knowledge, gap):
        forms = [fact]
        forms += [by_adding(fact.small, fact.op, fact.big, [(fact, ONE)])] if fact.number else []
        yield from islice(
            (x for x in forms if is_linear_in(claim_of(knowledge.spell, x), names)), 1
        )


def is_linear_in(relation: Relation, names: list[str]) -> bool:
    sides_are = all(is_linear(side, name) for side in relation.sides for name in names)
    return sides_are and relation.op not in ("==", "!=")
