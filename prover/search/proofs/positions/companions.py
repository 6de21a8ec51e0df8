"""Stronger or further claims that induction proves, and that then help with the goal."""

from collections.abc import Iterator
from fractions import Fraction
from functools import partial
from itertools import permutations

from prover.kernel.algebra import ONE, Poly, alone, quotient, term
from prover.kernel.atoms import Atom, Before, Bracket, Position, is_reduced
from prover.kernel.ratios import fixed
from prover.kernel.statement import Relation
from prover.kernel.terms import ALL, FIRST, Reduce, Term, Var, at_index
from prover.language import build
from prover.search.proofs.knowledge import Knowledge, all_atoms
from prover.search.proofs.positions.facts import UP_TO


def bounds_on_totals(knowledge: Knowledge, goal: Relation) -> Iterator[Relation]:
    """Guesses, such as that a product is at most 1 or another, or that a sum is at least n."""
    length = Var(knowledge.context.statement.length)
    for given in (x.written for x in knowledge.hypotheses if x.written and x.op != "=="):
        for entry, bound in (given.sides, given.sides[::-1]):
            if Reduce("sum", entry) in goal.walk() and not bound.free:
                total, times = Reduce("sum", entry), build.tidy(build.mul([bound, length]))
                yield Relation(total, "<=" if entry == given.sides[0] else ">=", times)
    products = dict.fromkeys(
        x
        for x in goal.walk()
        if isinstance(x, Reduce) and x.kind == "prod" and x.range == ALL and not x.free
    )
    for product in products:
        yield Relation(build.power(product, 2), "<=", FIRST)
        yield Relation(FIRST, "<=", product)
    yield from (Relation(small, "<=", big) for small, big in permutations(products, 2))


def floors_of_totals(knowledge: Knowledge, goal: Relation) -> Iterator[Relation]:
    """Guesses that a bound on each entry also holds of the running product of them."""
    totals = [x for x in goal.walk() if isinstance(x, Reduce) and x.kind == "prod" and not x.free]
    for given in (x.written for x in knowledge.hypotheses if x.written and x.op != "=="):
        for whole in (x for x in dict.fromkeys(totals) if x.body in given.sides):
            running = Reduce("prod", whole.body, UP_TO)
            yield given.changed(partial(build.swapped, old=whole.body, new=running))


def integral_tests(knowledge: Knowledge, gap: Poly) -> Iterator[list[Relation]]:
    """For a sum of w * s^e, where s runs up by w: bounds by the integral, to try in turn."""
    for atom in (a for a in all_atoms([gap]) if is_reduced(a, "sum")):
        for factor, power in atom.body.items():
            weight = quotient(atom.parts[0], term(Fraction(1), [(factor, power)]))
            if (offset := _offset(knowledge, factor, weight)) is not None:
                yield _by_integral(knowledge, atom, weight, offset, fixed(power))


def _offset(knowledge: Knowledge, factor: Atom, weight: Poly) -> Poly | None:
    """The constant c, if the factor is c plus the sum of the weights up to i."""
    if not isinstance(factor, Bracket | Position):
        return None
    level = factor.parts[0] if isinstance(factor, Bracket) else alone(factor)
    earlier = [alone(a) + weight for a in level.atoms() if isinstance(a, Before)]
    options = [alone(Position())] if weight == ONE else earlier
    return next((level - x for x in options if not (level - x).varies), None)


def _by_integral(
    knowledge: Knowledge, whole: Atom, weight: Poly, offset: Poly, power: Fraction
) -> list[Relation]:
    spell, context = knowledge.spell, knowledge.context

    def integral(level: Poly) -> Term:
        if power == -1:
            return build.apply("log", spell(level))
        return build.mul([build.number(1 / (power + 1)), build.power(spell(level), power + 1)])

    total, op = spell.quantity(whole), "<=" if power < 0 else ">="
    top = integral(offset + context.over_entries("sum", weight))
    if offset or power > -1:
        return [Relation(total, op, build.minus(top, integral(offset)))]
    # The integral from 0 is infinite, so the first term stands apart.
    first, bottom = (context.value(at_index(spell(x), FIRST)) for x in (whole.parts[0], weight))
    return [Relation(total, op, build.minus(build.add([spell(first), top]), integral(bottom)))]
