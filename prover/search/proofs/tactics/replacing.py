"""Put a bound in the place of one sum of a goal."""

from prover.kernel.algebra import ONE, Poly, total
from prover.kernel.atoms import Atom
from prover.kernel.rules.substitution import rewritten
from prover.language import build
from prover.search.proofs.knowledge import Knowledge, all_atoms
from prover.search.proofs.lemmas import Lemma, restated, sides_of
from prover.search.proofs.reductions import by_boards
from prover.search.proofs.tactics.common import Multiples, Provers, prove_gap


def with_value(knowledge: Knowledge, gap: Poly, whole: Atom, value: Poly) -> Poly:
    """The gap with the value in place of the sum ``whole``, inside functions too."""
    spell = knowledge.spell
    changed = total(part for part in gap.terms() if whole in all_atoms([part]))
    written = build.swapped(spell(changed), spell.quantity(whole), spell(value))
    others = knowledge.context.value(written)
    # A sum of logarithms is spelled as a product.
    others = rewritten(knowledge.context, changed, {whole: value}) if others == changed else others
    return gap - changed + others


def joined(
    knowledge: Knowledge, change: Poly, bound: Lemma, rest: Lemma, provers: Provers
) -> Multiples:
    """The ``rest``, and a lemma from the ``bound`` that its ``change`` to the gap is a loss."""
    if knowledge.context.same(change, bound.gap):
        return [(bound, ONE), (rest, ONE)]
    small, big = sides_of(knowledge.expanded(bound.gap))
    more = knowledge.extended([restated(bound, small, big)])
    lemma = prove_gap(change, "<=", provers.of_numbers(more)) or by_boards(more, change, "<=")
    return [(lemma, ONE), (rest, ONE)] if lemma else []
