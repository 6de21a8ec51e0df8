"""From a claim about entries and totals to a lemma about plain numbers, and back."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from fractions import Fraction
from math import lcm

from prover.errors import CertificateError
from prover.kernel.algebra import Poly, alone
from prover.kernel.atoms import Reduced
from prover.kernel.rules.lemmas import lemma_context
from prover.kernel.statement import Domain, Relation
from prover.kernel.steps import Subproof
from prover.kernel.terms import Aggregate, Call, Entry, Index, Mul, Pow, Term, Var
from prover.language import build, vocabulary
from prover.search.proofs.knowledge import Knowledge
from prover.search.proofs.lemmas import (
    Lemma,
    claim_of,
    in_the_words_of,
    stated,
    steps_from,
    to_steps,
    with_fewest,
)
from prover.search.proofs.subproofs import Within


def by_lemma(
    knowledge: Knowledge,
    goal: Relation,
    facts: Sequence[Lemma],
    within: Within,
    also: Sequence[Term] = (),
) -> Lemma | None:
    """The goal, if ``within`` proves it with a fresh number for each entry, total and root.

    The lemma may assume those of the ``facts`` that speak only of what is in the goal or ``also``.
    """
    abstraction, wanted = (
        Abstraction(knowledge, [goal, *(Relation(x, "==", x) for x in also)]),
        knowledge.context.fact(goal),
    )
    if not abstraction.fresh:
        return None
    abstraction.assume(facts)
    shell = Lemma(wanted.small, wanted.op, wanted.big, "lemma", written=goal)
    return abstraction.prove(shell, goal, within)


class Abstraction:
    """Fresh numbers for the leaves of some relations. ``values`` has what each of them stands for.

    ``usable`` has the lemma's assumptions, each with the fact outside it that gives it.
    """

    def __init__(self, knowledge: Knowledge, relations: Sequence[Relation]) -> None:
        self.knowledge, context = knowledge, knowledge.context
        statement = context.statement
        taken = {*statement.sequences, *statement.scalars, statement.length, statement.index, "e"}
        sides = [context.value(side) for relation in relations for side in relation.sides]
        self.fresh: dict[str, Domain] = {}
        self.names: dict[Term, Term] = {}
        self.values: tuple[Term, ...] = ()
        self.usable: dict[Relation, Lemma] = {}
        for leaf in dict.fromkeys(x for relation in relations for x in leaves(relation)):
            order = _root_order(context.value(leaf), sides)
            is_name = isinstance(leaf, Var | Entry) and not leaf.args and order == 1
            letters = "kmj" if leaf == Index() and order == 1 else "uvwstabcdrz"
            letters = "urcs" if isinstance(leaf, Mul) else letters
            name = leaf.names()[0] if is_name else vocabulary.fresh(letters, {*taken, *self.fresh})
            self.fresh[name] = context.domain(context.value(leaf))
            self.names[leaf] = build.power(Var(name), order)
            self.values += (build.power(leaf, Fraction(1, order)),)

    def renamed(self, term: Term) -> Term:
        def change(part: Term) -> Term | None:
            if isinstance(part, Pow) and (power := build.literal(part.exponent)) is not None:
                if isinstance(root := self.names.get(part.base), Pow):
                    return build.power(root.base, power * (build.literal(root.exponent) or 1))
            return self.names.get(part)

        return build.rewrite(term, change)

    def assume(self, facts: Iterable[Lemma]) -> None:
        spell = self.knowledge.spell
        for fact in facts:
            # A hypothesis may have a norm where the goal has the sum.
            spelled = Relation(spell(fact.small), fact.op, spell(fact.big))
            if not self.assume_as(claim_of(spell, fact), fact):
                self.assume_as(spelled, fact)

    def assume_as(self, written: Relation, fact: Lemma) -> bool:
        """Whether the lemma has names for all that the relation speaks of."""
        if fits := bool(found := leaves(written)) and self.names.keys() >= set(found):
            self.usable.setdefault(written.changed(self.renamed), fact)
        return fits

    def inner(self, goal: Relation) -> Knowledge:
        """What is known in a lemma whose claim is the goal."""
        try:
            lemma_context(self.fresh, list(self.usable)).fact(goal.changed(self.renamed))
        except CertificateError:
            # A relation between a term and itself tells the lemma where that term is defined.
            for itself in (Relation(side, "<=", side) for side in goal.sides):
                self.assume_as(itself, stated(self.knowledge.context, "linear", itself))
        return Knowledge(lemma_context(self.fresh, list(self.usable)), list(self.usable))

    def prove(self, shell: Lemma, goal: Relation, within: Within, own: int = 0) -> Lemma | None:
        """The ``shell`` with a subproof of the goal, and with its weights and further premises.

        The rule itself gives the first so many of the assumptions, its ``own``.
        """
        context, inner = self.knowledge.context, self.inner(goal)
        assumed, claim = list(self.usable), goal.changed(self.renamed)
        if not (proof := within(inner, claim)):
            return None
        conclusion = [in_the_words_of(inner.context, proof, claim)]

        def assuming(others: list[Relation]) -> Lemma:
            kept = [*assumed[:own], *others]
            steps = steps_from(inner.context, conclusion, assumed, kept)
            return replace(
                shell,
                premises=(*shell.premises, *(self.usable[x] for x in others)),
                weights=self.values,
                subproofs=(Subproof(tuple(kept), steps, self.fresh),),
            )

        cited = [assumed[k - 1] for k in to_steps(inner.context, conclusion)[1]]
        return with_fewest(context, assuming, assumed[own:], cited)


def as_one_number(value: Term) -> Term:
    """The same value, for which a lemma takes one fresh number."""
    return Mul((value,))


def leaves(relation: Relation) -> list[Term]:
    """Its names, entries, indices and totals, and whatever is marked ``as_one_number``."""
    pending, found = [relation.right, relation.left], []
    while pending:
        part = pending.pop()
        if build.is_marked(part) or isinstance(part, Var | Entry | Index | Call | Aggregate):
            found.append(part)
        else:
            pending += reversed(part.args)
    return list(dict.fromkeys(found))


def _root_order(leaf: Poly, polys: list[Poly]) -> int:
    """Naming the root of a quantity makes a polynomial of a claim with roots."""
    if len(leaf.atoms()) != 1 or leaf != alone(atom := leaf.atoms()[0]):
        return 1
    pending, order = list(polys), 1
    while pending:
        for monomial in pending.pop():
            if isinstance(power := monomial.get(atom), Fraction):
                order = lcm(order, power.denominator)
            pending += [x for a in monomial if not isinstance(a, Reduced) for x in a.parts]
    return order
