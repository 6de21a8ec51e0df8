"""Families of counterexamples that beat every constant: powers of t along a direction."""

from collections.abc import Iterator
from fractions import Fraction

import numpy as np

from prover.kernel.algebra import ONE, Poly, alone, power_product
from prover.kernel.balls import GROWING
from prover.kernel.evaluation import Instance
from prover.kernel.statement import Relation
from prover.language.spelling import power_of
from prover.search.counterexamples.directions import growth_along, in_whole_numbers, normalised
from prover.search.counterexamples.space import Point, Space
from prover.search.proofs.board import Direction
from prover.search.trials.repairs import Repair

# Constant factors are chosen in floats, at this t.
_LARGE_T = 1e4
# t is 2 to these powers.
_DOUBLINGS = (1, 4, 32, 1024, 2**20)


def realise(space: Space, link: Relation, direction: Direction) -> Instance | None:
    """A family along the direction that the kernel accepts, with constant factors to suit."""
    exponents = growth_along(space, direction, object).values
    counts = [_power_of_t(exponent) for exponent in direction.counts]
    for factors, repair in _coefficients(space, link, direction):
        values = {
            name: [c * _power_of_t(e) for c, e in zip(factors[name], row[0], strict=True)]
            for name, row in exponents.items()
        }
        if space.accepts(
            family := space.instance(Point(counts, values), repair), link, family=True
        ):
            return family
    return None


def plain_family(space: Space, direction: Direction, repair: Repair) -> Instance | None:
    """Bare powers of t along a whole direction, after the repair. Nothing about it is checked."""
    exponents = growth_along(space, direction, object).values
    values = {name: list(map(_power_of_t, row[0])) for name, row in exponents.items()}
    return space.instance(Point(list(map(_power_of_t, direction.counts)), values), repair)


def _power_of_t(exponent: Fraction) -> Poly:
    return power_product([(alone(GROWING), exponent)])


def _coefficients(
    space: Space, link: Relation, direction: Direction
) -> Iterator[tuple[dict[str, list[Poly]], Repair]]:
    """Constant factors for the powers of t, and a repair, the most promising first."""
    blocks = len(direction.counts)
    ones = {name: [ONE] * space.width(name, blocks) for name in space.domains}
    yield ones, space.repairs[0]
    growth, (choices, size) = growth_along(space, direction, float), space.choices(blocks)
    values = {name: x * _LARGE_T ** growth.values[name] for name, x in choices.floats().items()}
    start = space.batch((_LARGE_T**growth.counts).repeat(size, 0), values)
    for repair in space.repairs[:6]:
        batch = space.repaired(start, repair)
        small, big = map(batch.table, space.in_free_variables(link).sides)
        # A large constant may hide the failure at this t, so a positive left side will do.
        promising = ((small > 0) | (small > big)).any(axis=1) & space.admissible(batch)
        failing = batch.margin(space.in_free_variables(link)) < 0
        rows = np.concatenate(
            [np.flatnonzero(promising & failing)[:2], np.flatnonzero(promising)[:1]]
        )
        for row in dict.fromkeys(rows):
            yield choices.exact(row), repair
    yield from ((ones, repair) for repair in space.repairs[1:4])


def realise_near(space: Space, link: Relation, direction: Direction) -> Instance | None:
    """A family of bare powers of t that the kernel accepts, near the direction or a block of it."""
    near = list(_roundings(direction))
    # On one block it can always tell how a geometric mean or an entropy grows.
    pairs = zip(near[0].counts, near[0].blocks, strict=True)
    single = [Direction([count], [block], near[0].scalars) for count, block in pairs]
    found = (plain_family(space, x, space.repairs[0]) for x in (*single, *near))
    return next((family for family in found if space.accepts(family, link, family=True)), None)


def far_along(space: Space, link: Relation, direction: Direction) -> Instance | None:
    """An instance so far along the direction that the link fails, however slowly it does."""
    for rounded in _roundings(direction):
        exponents = growth_along(space, rounded, object).values
        for doublings in _DOUBLINGS if rounded == in_whole_numbers(direction) else _DOUBLINGS[:3]:
            counts = [power_of(2, count * doublings) for count in rounded.counts]
            values = {
                v: [power_of(2, e * doublings) for e in row[0]] for v, row in exponents.items()
            }
            if space.accepts(
                instance := space.instance(Point(counts, values), space.repairs[0]), link
            ):
                return instance
    return None


def _roundings(direction: Direction) -> Iterator[Direction]:
    """Whole directions near it, the simplest first, and at last the direction itself."""
    for scale in (2, 6, 30):
        scaled = normalised(direction).scaled(Fraction(scale))
        *blocks, scalars = [
            {v: Fraction(round(x)) for v, x in part.items()}
            for part in (*scaled.blocks, scaled.scalars)
        ]
        yield Direction([Fraction(round(count)) for count in scaled.counts], blocks, scalars)
    yield in_whole_numbers(direction)
