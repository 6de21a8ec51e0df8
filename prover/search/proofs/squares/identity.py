"""A goal as a polynomial, with the facts that may add up to it."""

from collections.abc import Sequence
from fractions import Fraction
from functools import cache, reduce
from itertools import product

from prover.kernel.algebra import LENGTH, ONE, Monomial, Poly, alone, term, total
from prover.kernel.atoms import Position, Symbol, is_reduced
from prover.kernel.ratios import fixed
from prover.kernel.rules.substitution import rewritten
from prover.search.proofs.entries import at_each_entry
from prover.search.proofs.equations import fixed_totals
from prover.search.proofs.factoring import common_divisor
from prover.search.proofs.knowledge import Knowledge, all_atoms, extreme_side
from prover.search.proofs.lemmas import Lemma, by_adding
from prover.search.proofs.squares import facts


class Identity:
    """The goal as a polynomial ``target`` = gap * ``multiple``, and all that may add up to it."""

    def __init__(self, knowledge: Knowledge, gap: Poly, more: Sequence[Lemma] = ()) -> None:
        self.knowledge, self.context, self.kind = knowledge, knowledge.context, knowledge.sum_kind
        self.equations, self.values = fixed_totals(knowledge)
        self.reduced = cache(self._reduced)
        self.target, self.multiple = self.cleared(gap)
        given = [h for h in (*knowledge.hypotheses, *more) if h not in self.equations]
        polys = [self.target, *(self.cleared(h.gap)[0] for h in given if not h.gap.varies)]
        atoms = all_atoms([*polys, *(alone(atom) for atom in self.values)])
        self.summands = {ONE, *(atom.parts[0] for atom in atoms if is_reduced(atom, self.kind))}
        self.summands |= _bounded_squares(knowledge, self.summands)
        has_sums = len(self.summands) > 1
        if has_sums:
            given += [x for x in at_each_entry(knowledge, atoms) if _is_about_extremes(x)]
            given += facts.of_totals(knowledge, gap, self.summands)
        elif LENGTH in atoms:
            given.append(by_adding(ONE, "<=", alone(LENGTH)))
        given += facts.of_corners(knowledge, polys)
        given += [x for atom in atoms if not has_sums for x in knowledge.members(atom)]
        self.forms: dict[Lemma, tuple[Poly, Poly]] = {}
        for fact in (x for x in given if has_sums or not x.gap.varies):
            form = self.cleared(fact.gap)
            is_new = all(form[0] != other for other, _ in self.forms.values())
            if form[0] and is_new and (fact.op == "==" or not form[0].unsigned):
                self.forms[fact] = form

    def cleared(self, poly: Poly) -> tuple[Poly, Poly]:
        """A multiple with the fixed totals put in and no total in a divisor, and the factor."""
        context = self.context
        known = rewritten(context, poly, self.values) if self.values else poly
        numerator, multiple = context.as_quotient(known)
        closed = (atom for atom in numerator.atoms() if not atom.varies)
        powers = common_divisor(numerator, closed).single()[0].items()
        # A divisor of unknown sign is cleared by an even power, which keeps the direction.
        rest = term(
            Fraction(1), [(a, -e if context.known_sign(a) else fixed(e) % 2 - e) for a, e in powers]
        )
        return context.expand(numerator * rest), multiple * rest

    def _reduced(self, monomial: Monomial, summed: bool) -> Poly:
        single = Poly({monomial: Fraction(1)})
        whole = self.context.expand(
            self.context.over_entries(self.kind, single) if summed else single
        )
        is_known = not self.values.keys().isdisjoint(whole.atoms())
        return (
            self.context.expand(rewritten(self.context, whole, self.values)) if is_known else whole
        )

    def product(self, chosen: Sequence[Lemma]) -> Poly:
        return reduce(Poly.__mul__, (self.forms[fact][0] for fact in chosen), ONE)

    def value(self, poly: Poly, summed: bool) -> Poly:
        """What a polynomial in the entry and the totals adds to the target."""
        return total(self.reduced(monomial, summed).scaled(c) for monomial, c in poly.items())


def _bounded_squares(knowledge: Knowledge, summands: set[Poly]) -> set[Poly]:
    """x^2, if x has bounds and Cauchy-Schwarz would set it against x*y and y^2 in the summands."""
    names = (
        a for h in knowledge.hypotheses for a in h.gap.atoms() if isinstance(a, Symbol) and a.varies
    )
    bounded = {knowledge.context.signed(x) for x in names}
    return {
        x * x
        for x, y in product(bounded, summands)
        if y.varies and y != x and x * y in summands and y * y in summands
    }


def _is_about_extremes(fact: Lemma) -> bool:
    """The other facts, such as x <= sum(x), seldom help and make the program large."""
    return (
        fact.rule == "definition"
        or not fact.gap.varies
        or any(extreme_side(a) or isinstance(a, Position) for a in fact.gap.atoms())
    )
