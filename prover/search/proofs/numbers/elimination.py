"""Take a number out of a claim: by a bound on it, by a product that it is in, or by an identity."""

from collections.abc import Callable
from fractions import Fraction
from itertools import combinations

from prover.kernel.algebra import ONE, Poly, quotient, term, total
from prover.kernel.atoms import Opaque, Symbol, is_applied
from prover.kernel.rules.substitution import rewritten
from prover.kernel.statement import Relation
from prover.kernel.terms import Apply, Term, Var, substituted
from prover.language import build
from prover.search.proofs.knowledge import Knowledge, all_atoms
from prover.search.proofs.lemmas import (
    Lemma,
    by_adding,
    confirmed,
    in_the_words_of,
    sides_of,
    unless_plain,
    without,
)
from prover.search.proofs.numbers.abstraction import as_one_number, by_lemma, leaves
from prover.search.proofs.subproofs import Within


def by_elimination(
    knowledge: Knowledge, gap: Poly, op: str, prove: Callable[[Poly, str], Lemma | None]
) -> Lemma | None:
    """``0 op gap``, if it is linear in a number, and ``prove`` shows it at that number's bound."""
    context, (small, big) = knowledge.context, sides_of(gap)
    for fact in knowledge.hypotheses:
        for x in (atom for atom in all_atoms([fact.gap]) if isinstance(atom, Symbol)):
            above, below = (_coefficient(knowledge, poly, x) for poly in (gap, fact.gap))
            turn = ONE if below.unsigned else -ONE
            if above and context.is_positive(below * turn):
                factor = above * turn * quotient(ONE, below)
                if factor.unsigned or fact.op == "==":
                    rest = knowledge.expanded(gap - context.product([factor, fact.gap]))
                    rest = rest if x not in all_atoms([rest]) else _dropped(rest, x)
                    is_strict = fact.op == "<" and context.is_positive(factor)
                    if lemma := prove(rest, "<=" if is_strict else op):
                        parts = [(fact, factor), *unless_plain(lemma)]
                        if confirmed(context, whole := by_adding(small, op, big, parts)):
                            return whole
    return None


def by_value(
    knowledge: Knowledge, gap: Poly, op: str, prove: Callable[[Poly, str], Lemma | None]
) -> Lemma | None:
    """``0 op gap``, with the value put in that a linear equation gives to one of its numbers."""
    context, (small, big) = knowledge.context, sides_of(gap)
    for equation in (h for h in knowledge.hypotheses if h.op == "=="):
        for x in (
            a for a in all_atoms([gap]) if isinstance(a, Symbol) and a in equation.gap.atoms()
        ):
            here = context.signed(x)
            for turn in (ONE, -ONE):
                if x not in all_atoms([value := here - equation.gap * turn]):
                    if lemma := prove(rewritten(context, gap, {x: value}), op):
                        above = by_adding(value, "<=", here, [(equation, turn)])
                        below = by_adding(here, "<=", value, [(equation, -turn)])
                        whole = Lemma(small, op, big, "substitute", (lemma, below, above))
                        return whole if confirmed(context, whole) else None
    return None


def by_one_product(knowledge: Knowledge, gap: Poly, op: str, within: Within) -> Lemma | None:
    """``0 op gap`` with one number for t*x, if t and x stand in it only as that product."""
    context, spell, gap = knowledge.context, knowledge.spell, knowledge.expanded(gap)
    names = [atom for atom in all_atoms([gap]) if isinstance(atom, Symbol)]
    for t, x in combinations(names, 2):
        if not _only_as_product(gap, t, x):
            continue
        both = as_one_number(spell(context.signed(t) * context.signed(x)))

        def merged(
            poly: Poly, op: str, t: Symbol = t, x: Symbol = x, both: Term = both
        ) -> Relation:
            sides = sides_of(rewritten(context, poly, {t: ONE}))
            small, big = (substituted(spell(side), {x.name: both}) for side in sides)
            return Relation(small, op, big)

        usable = (h for h in knowledge.hypotheses if _only_as_product(h.gap, t, x) and h.op != "==")
        facts = [in_the_words_of(context, h, merged(h.gap, h.op)) for h in usable]
        if lemma := by_lemma(knowledge, merged(gap, op), facts, within):
            return lemma
    return None


def by_sizes(knowledge: Knowledge, gap: Poly, op: str, within: Within) -> Lemma | None:
    """``0 op gap`` with a number for each |x|, if the signs of those x play no part."""
    context, (small, big) = knowledge.context, map(knowledge.spell, sides_of(gap))

    def change(part: Term) -> Term | None:
        is_size = isinstance(part, Apply) and part.function == "abs"
        return as_one_number(part) if is_size and isinstance(part.args[0], Var) else None

    goal = Relation(small, op, big).changed(lambda side: build.rewrite(side, change))
    sizes = {name for x in leaves(goal) if x.args for name in x.names()}
    if not sizes or any(Var(name) in leaves(goal) for name in sizes):
        return None
    lemma = by_lemma(knowledge, goal, knowledge.hypotheses, within)
    return lemma if lemma and confirmed(context, lemma) else None


def _only_as_product(poly: Poly, t: Symbol, x: Symbol) -> bool:
    atoms = all_atoms([poly])
    monomials = [m for part in (poly, *(p for atom in atoms for p in atom.parts)) for m in part]
    is_open = not any(isinstance(atom, Opaque) for atom in atoms)
    return is_open and all(m.get(t) == m.get(x) for m in monomials)


def without_cosines(
    knowledge: Knowledge, gap: Poly, op: str, prove: Callable[[Poly, str], Lemma | None]
) -> Lemma | None:
    """``0 op gap``, with 1 - sin^2 for cos^2."""
    (small, big), opened = sides_of(gap), knowledge.expanded(gap)
    for cosine in (atom for atom in opened.atoms() if is_applied(atom, "cos")):
        square = term(Fraction(1), [(cosine, Fraction(-2))])
        factor = total(x * square for x in opened.terms() if x.single()[0].get(cosine) == 2)
        for turn in (ONE, -ONE):
            for fact in knowledge.members(cosine) if factor and (factor * turn).unsigned else ():
                rest = opened - factor * turn * fact.gap
                if cosine not in rest.atoms() and (lemma := prove(rest, op)):
                    return by_adding(small, op, big, [(fact, factor * turn), (lemma, ONE)])
    return None


def _coefficient(knowledge: Knowledge, poly: Poly, x: Symbol) -> Poly:
    """As one term. It is 0 unless the poly is linear in x."""
    context = knowledge.context
    moving = [part for part in knowledge.expanded(poly).terms() if x in all_atoms([part])]
    factor = total(without(context, part, x) for part in moving)
    return Poly() if x in all_atoms([factor]) else context.group(factor)


def _dropped(poly: Poly, x: Symbol) -> Poly:
    """Without the terms in x. They cancel, though only over a common divisor."""
    return total(part for part in poly.terms() if x not in all_atoms([part]))
