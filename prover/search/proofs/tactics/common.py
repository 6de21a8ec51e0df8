"""What a tactic is, and how it takes a term apart."""

from collections.abc import Callable
from dataclasses import dataclass

from prover.kernel.algebra import Poly
from prover.kernel.atoms import Atom, is_applied, is_reduced
from prover.kernel.statement import Relation
from prover.search.proofs.knowledge import Knowledge
from prover.search.proofs.lemmas import Lemma, as_claim

Prove = Callable[[Poly, str, Poly], Lemma | None]
Multiples = list[tuple[Lemma, Poly]]
# For the goal ``0 op gap`` it gives multiples of lemmas that add up to the gap, or none.
Tactic = Callable[[Knowledge, Poly, str, Prove], Multiples]


@dataclass(frozen=True)
class Provers:
    """For a tactic that needs more than one way to prove its subgoals.

    ``further`` has all the methods. ``of_numbers`` takes totals for numbers, given what is known.
    """

    further: Prove
    of_numbers: Callable[[Knowledge], Prove]
    in_a_lemma: Callable[[Knowledge, Relation], Lemma | None]
    is_plausible: Callable[[Poly, str, Poly], bool]


def prove_gap(gap: Poly, op: str, prove: Prove) -> Lemma | None:
    return prove(*as_claim(gap, op))


def linear_factors(knowledge: Knowledge, part: Poly, *kinds: str) -> list[Atom]:
    """The atoms of these kinds of which the term is a multiple, sign included."""
    monomial = part.single()[0]
    return [
        atom
        for atom, power in monomial.items()
        if is_reduced(atom, *kinds) or is_applied(atom, *kinds)
        if power == 1
        if knowledge.context.known_sign(atom) or atom.sign in monomial
    ]
