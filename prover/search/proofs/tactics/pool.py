"""Facts between sums of products, which can be subtracted from a goal to remove one term."""

from collections.abc import Iterator
from fractions import Fraction
from itertools import combinations, product

from prover.kernel.algebra import LENGTH, ONE, Poly, alone, power_product, term
from prover.kernel.atoms import Atom, Bracket, Symbol, is_reduced
from prover.kernel.ratios import Exponent
from prover.kernel.statement import Relation
from prover.kernel.terms import Term
from prover.language import build
from prover.search.proofs.derivation import over_all_entries
from prover.search.proofs.knowledge import Knowledge, all_atoms
from prover.search.proofs.lemmas import Lemma, by_adding, sides_of, stated


def facts_for(knowledge: Knowledge, gap: Poly) -> Iterator[Lemma]:
    context = knowledge.context
    yield from knowledge.hypotheses
    entrywise = [lemma for lemma in knowledge.hypotheses if lemma.gap.varies and lemma.op != "=="]
    for first, second in combinations(entrywise, 2):
        if (factor := context.group(second.gap)).unsigned:
            small, big = sides_of(knowledge.expanded(first.gap * factor))
            entrywise = [*entrywise, both := by_adding(small, "<=", big, [(first, factor)])]
            yield both
            entrywise += _over_divisors(knowledge, both, gap)
    atoms = all_atoms([gap, *(lemma.gap for lemma in knowledge.hypotheses)])
    members = [lemma for atom in atoms for lemma in knowledge.members(atom)]
    yield from members
    if not gap.varies:
        summable = entrywise + [lemma for lemma in members if lemma.gap.varies]
        summable += [x for lemma in members for x in _without_divisors(knowledge, lemma)]
        yield from (over_all_entries(context, knowledge.sum_kind, lemma) for lemma in summable)
    for atom in atoms:
        if is_reduced(atom, knowledge.sum_kind) and not atom.signed:
            yield from _minkowski(knowledge, atom, atoms)
        if context.known_sign(atom):
            continue
        if isinstance(atom, Bracket | Symbol) and (gap.varies or not atom.varies):
            yield from _triangles(knowledge, atom, atoms, ONE, None)
        if isinstance(atom, Bracket) and atom.varies:
            squares = context.over_entries(knowledge.sum_kind, alone(atom) * alone(atom))
            yield by_adding(squares, "<=", knowledge.expanded(squares))
        if any(m.get(atom) == 1 and atom.sign not in m and c > 0 for m, c in gap.items()):
            value = context.signed(atom)
            yield from (Lemma(x, "<=", alone(atom), "absolute") for x in (value, -value))


def _over_divisors(knowledge: Knowledge, lemma: Lemma, gap: Poly) -> Iterator[Lemma]:
    """(x - a)(b - x) >= 0 divided by x, where the goal has a sum of 1/x."""
    sums = [atom for atom in gap.atoms() if is_reduced(atom, knowledge.sum_kind)]
    for summand in (atom.parts[0] for atom in sums if not atom.signed):
        if summand.varies and all(power < 0 for power in summand.single()[0].values()):
            yield by_adding(lemma.small * summand, "<=", lemma.big * summand, [(lemma, summand)])


def _without_divisors(knowledge: Knowledge, lemma: Lemma) -> Iterator[Lemma]:
    """x/y <= max(x/y) as x <= y * max(x/y), which the boards miss for a real x."""
    signed = [monomial for monomial in lemma.gap if monomial.signed]
    divisors = {a: -e for monomial in signed for a, e in monomial.items() if e < 0 and a.varies}
    if divisors:
        factor = term(Fraction(1), divisors.items())
        yield by_adding(lemma.small * factor, "<=", lemma.big * factor, [(lemma, factor)])


def _minkowski(knowledge: Knowledge, total: Atom, atoms: list[Atom]) -> Iterator[Lemma]:
    for bracket, order in total.body.items():
        if isinstance(bracket, Bracket) and order >= 1:
            others = [(alone(a), e / order) for a, e in total.body.items() if a != bracket]
            yield from _triangles(knowledge, bracket, atoms, power_product(others), order)


def _triangles(
    knowledge: Knowledge, bracket: Atom, atoms: list[Atom], weight: Poly, order: Exponent | None
) -> Iterator[Lemma]:
    """The triangle inequality over the bracket's terms, or over two other quantities in sight."""

    def size(poly: Poly) -> Term:
        inside = knowledge.context.product([weight, poly])
        return (
            knowledge.norm(inside, order) if order else build.apply("abs", knowledge.spell(inside))
        )

    def quantity(atom: Atom) -> Poly:
        return atom.parts[0] if isinstance(atom, Bracket) else knowledge.context.signed(atom)

    whole = quantity(bracket)
    others = [quantity(a) for a in atoms if isinstance(a, Bracket | Symbol) and a != bracket]
    splits = [whole.terms()] if len(whole) > 1 else []
    opened = {x: knowledge.expanded(x) for x in (whole, *others)}
    for pair in combinations(others, 2):
        signed = product(*(((x, opened[x]), (-x, -opened[x])) for x in pair))
        splits += [[a, b] for (a, u), (b, v) in signed if u + v == opened[whole]]
    for pieces in splits:
        claim = Relation(size(whole), "<=", build.add(map(size, pieces)))
        yield stated(knowledge.context, "triangle", claim)


def multiples(knowledge: Knowledge, gap: Poly, fact: Lemma) -> Iterator[tuple[Poly, Poly]]:
    """Each factor by which the fact removes a term of the gap, and what is then left."""
    context = knowledge.context
    for form in dict.fromkeys([fact.gap, knowledge.expanded(fact.gap)]):
        for piece, target in product(form.terms(), gap.terms()):
            (divisor, coefficient), monomial = piece.single(), target.single()[0]
            variables = [
                atom
                for atom in divisor
                if not atom.constant and (atom != LENGTH or len(divisor) == 1)
            ]
            if not (variables or target.constant) or not all(a in monomial for a in variables):
                continue
            factor = target * term(1 / coefficient, [(atom, -e) for atom, e in divisor.items()])
            powers = factor.single()[0]
            defined = all(
                context.nonzero(atom.of or atom) or powers.get(atom.of or atom, 0) > 0
                for atom in powers
            )
            if defined and (factor.unsigned or fact.op == "=="):
                yield factor, gap - factor * form
