"""The products of facts that may multiply a sum of squares, and the monomials in those squares."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from fractions import Fraction
from functools import cache, cached_property, reduce
from itertools import chain, combinations, combinations_with_replacement
from math import comb, lcm

from prover import clock
from prover.kernel.algebra import ONE, Monomial, Poly, quotient, term
from prover.kernel.atoms import Atom
from prover.kernel.context import Context
from prover.kernel.ratios import Exponent, fixed
from prover.search import effort
from prover.search.proofs.lemmas import Lemma
from prover.search.proofs.squares import facts
from prover.search.proofs.squares.identity import Identity
from prover.search.proofs.squares.letters import Grading, letters_of

_MOST_MONOMIALS = 20_000
_MOST_BASIS = 700
# Products of two facts about totals are tried only where there are few, and of three very few.
_FEW_FACTS, _VERY_FEW_FACTS = 9, 4
_EFFORT, _EFFORT_A_MONOMIAL, _EFFORT_A_BASIS = 10, 0.005, 0.1


# Facts, a monomial in the entry, and whether their product is summed.
_Product = tuple[tuple[Lemma, ...], Poly, bool]


@dataclass(frozen=True)
class Block:
    """``facts`` times ``factor`` times squares of combinations of ``basis``, perhaps summed.

    If one of the facts is an equation, any multiple will do, and the basis is just 1.
    """

    facts: tuple[Lemma, ...]
    factor: Poly
    basis: tuple[Poly, ...]
    summed: bool

    @property
    def is_free(self) -> bool:
        return any(fact.op == "==" for fact in self.facts)


class Layout:
    """All the blocks of the right weight, for an identity."""

    def __init__(self, identity: Identity) -> None:
        self.identity, context = identity, identity.context
        forms = [form for form, _ in identity.forms.values()]
        fixed_ones = [context.signed(atom) - value for atom, value in identity.values.items()]
        self.grading = Grading(
            [identity.target, *forms, *fixed_ones, *identity.summands], identity.kind
        )
        monomials = [m for poly in (identity.target, *forms, *identity.summands) for m in poly]
        self._letters = letters_of(context, monomials)
        self.closed = [x for atom, found in self._letters.items() if not atom.varies for x in found]
        self._at_entries, self._halved = cache(self._entry_monomials), cache(self._as_square)
        self._monomial = cache(
            lambda letters: reduce(Poly.__mul__, (self.closed[k].value for k in letters), ONE)
        )

    def blocks(self, target: Poly, slack: int) -> list[Block] | None:
        """None if there would be too many. ``slack`` is the degree allowed above the target's."""
        degree, wanted = self._degree(target) + slack, self.grading.weight(target)
        count = comb(len(self.closed) + degree, degree)
        if count > _MOST_MONOMIALS or not effort.affords(_EFFORT + count * _EFFORT_A_MONOMIAL):
            return None
        by_weight, chosen_ones = self._closed_monomials(degree), []
        for (chosen, entry, summed), weight, spent in self._weighed_products:
            fitting = [x for x in by_weight.get(wanted - weight, ()) if len(x) <= degree - spent]
            chosen_ones += [(chosen, entry, summed, letters) for letters in fitting]
            if len(chosen_ones) > _MOST_BASIS:
                return None
        if not effort.affords(len(chosen_ones) * _EFFORT_A_BASIS):
            return None
        found: dict[tuple[tuple[Lemma, ...], Poly, bool], dict[Poly, None]] = defaultdict(dict)
        for chosen, entry, summed, letters in chosen_ones:
            closed = self._monomial(letters)
            if any(fact.op == "==" for fact in chosen):
                found[chosen, entry * closed, summed][ONE] = None
            elif (first := self._halved(entry)) and (second := self._halved(closed)):
                found[chosen, first[0] * second[0], summed][first[1] * second[1]] = None
        return [
            Block(chosen, factor, tuple(basis), summed)
            for (chosen, factor, summed), basis in found.items()
        ]

    @cached_property
    def _weighed_products(self) -> list[tuple[_Product, Fraction, int]]:
        """Each with its weight, and with its degree in the totals."""
        forms, weight = self.identity.forms, cache(self.grading.weight)
        sizes = {fact: (weight(form), self._degree(form)) for fact, (form, _) in forms.items()}
        return [
            (
                (chosen, entry, summed),
                sum(
                    (sizes[x][0] for x in chosen), weight(entry) + summed * self.grading.of_summing
                ),
                sum(sizes[x][1] for x in chosen),
            )
            for chosen, entry, summed in self._products()
        ]

    def _products(self) -> Iterator[_Product]:
        """Up to two facts at the entry with a monomial in it, or none; times facts about totals."""
        forms = self.identity.forms
        closed = [fact for fact, (form, _) in forms.items() if not form.varies]
        at_entry = [fact for fact in forms if fact not in closed]
        inequalities = [fact for fact in closed if fact.op != "=="]
        most = 2 if len(inequalities) <= _FEW_FACTS else 1
        if len(inequalities) <= _VERY_FEW_FACTS and not at_entry:
            most = 3
        for size in range(most + 1):
            yield from ((chosen, ONE, False) for chosen in combinations(inequalities, size))
        yield from (((fact,), ONE, False) for fact in closed if fact.op == "==")
        for chosen in chain.from_iterable(combinations(at_entry, size) for size in range(3)):
            for entry in self._at_entries(chosen) if len(self.identity.summands) > 1 else ():
                yield from (((*chosen, *more), entry, True) for more in [(), *zip(inequalities)])

    def sums_of_facts(self) -> list[tuple[tuple[Lemma, ...], Poly]]:
        """The products of inequalities at the entry whose sums need only the totals in sight."""
        found = [
            (chosen, entry)
            for chosen, entry, summed in self._products()
            if summed and entry.unsigned
        ]
        return [
            (x, entry) for x, entry in found if x and all(f.gap.varies and f.op != "==" for f in x)
        ]

    def _entry_monomials(self, chosen: tuple[Lemma, ...]) -> list[Poly]:
        """Those whose product with the facts has only summands that are in sight."""
        context, summands = self.identity.context, self.identity.summands
        parts = {_varying(monomial) for monomial in self.identity.product(chosen)}
        bare = {_without_indicators(context, summand) for summand in summands}
        marks = {ONE, *(quotient(s, _without_indicators(context, s)) for s in summands)}
        powers = (x for part in parts for x in part.single()[0].items())
        if any(power > 1 and facts.is_indicator(context, atom) for atom, power in powers):
            return []
        plain = {_without_indicators(context, part) for part in parts}
        if not plain:
            return []
        first = min(plain, key=Poly.order)
        inverse = term(Fraction(1), [(a, -e) for a, e in first.single()[0].items()])
        found = []
        for candidate in sorted((summand * inverse for summand in bare), key=Poly.order):
            is_defined = all(
                e > 0 or context.nonzero(a.of or a) for a, e in candidate.single()[0].items()
            )
            is_defined &= all(a.of in candidate.single()[0] for a in candidate.atoms() if a.of)
            if is_defined and all(candidate * part in bare for part in plain):
                found += (
                    [candidate * mark for mark in sorted(marks, key=Poly.order)]
                    if parts == plain
                    else [candidate]
                )
        return found

    def _closed_monomials(self, degree: int) -> dict[Fraction, list[tuple[int, ...]]]:
        """By their weights, each as the places of its letters."""
        weights = [self.grading.weight(letter.value) for letter in self.closed]
        known: dict[tuple[int, ...], Fraction] = {(): Fraction(0)}
        for size in range(1, degree + 1):
            clock.remaining()
            for letters in combinations_with_replacement(range(len(weights)), size):
                known[letters] = known[letters[:-1]] + weights[letters[-1]]
        found: dict[Fraction, list[tuple[int, ...]]] = defaultdict(list)
        for letters, weight in known.items():
            found[weight].append(letters)
        return found

    def _order(self, atom: Atom) -> int:
        roots = (
            fixed(x.value.single()[0].get(atom, Fraction(1))).denominator
            for x in self._letters.get(atom, ())
        )
        return lcm(*roots)

    def _degree(self, poly: Poly) -> int:
        """In the letters that are the same at every entry."""
        degrees = (
            sum(fixed(e) * self._order(a) for a, e in m.items() if not (a.varies or a.of))
            for m in poly
        )
        return int(max(degrees, default=0))

    def _as_square(self, single: Poly) -> tuple[Poly, Poly] | None:
        """A monomial as a factor that is not negative, times the square of a monomial."""
        context, (monomial, _) = self.identity.context, single.single()
        if monomial.signed:
            return None
        half: list[tuple[Atom, Exponent]] = []
        for atom, power in monomial.items():
            order = self._order(atom)
            times = Fraction(int(fixed(power) * order) // 2, order)
            half.append((atom, times))
            if not context.known_sign(atom) and times % 2 == 1:
                half.append((atom.sign, Fraction(1)))
        root = term(Fraction(1), half)
        return quotient(single, root * root), root


def _varying(monomial: Monomial) -> Poly:
    return term(Fraction(1), [(atom, power) for atom, power in monomial.items() if atom.varies])


def _without_indicators(context: Context, single: Poly) -> Poly:
    return term(
        Fraction(1),
        [(a, e) for a, e in single.single()[0].items() if not facts.is_indicator(context, a)],
    )
