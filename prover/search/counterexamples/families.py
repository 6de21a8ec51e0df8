"""Families of counterexamples that beat every constant, and one concrete member of each."""

from bisect import bisect_left
from collections.abc import Callable, Iterable, Iterator
from fractions import Fraction
from itertools import count
from math import gcd, lcm
from typing import Any

import numpy as np
from flint import arb

from prover.kernel.algebra import ONE, Poly, alone, constant, power_product
from prover.kernel.balls import GROWING, PRECISIONS, STEADY, leading_term, precision
from prover.kernel.evaluation import Instance
from prover.kernel.statement import Relation
from prover.kernel.terms import Add, Mul
from prover.kernel.valuation import Numbers, Valuation
from prover.language.spelling import power_of
from prover.search.counterexamples.growth import Growth
from prover.search.counterexamples.products import ProductSpace
from prover.search.counterexamples.space import Point, Space
from prover.search.floats import rough
from prover.search.proofs.board import Direction
from prover.search.trials.numeric import TOLERANCE, Array
from prover.search.trials.repairs import Repair

_EXPONENTS = np.array([0, 1, -1, 2, -2, 3, -3, 4, -4], dtype=float)
# A block has t^0, t^1, ... entries.
_COUNT_POWERS = 4
_TRIES_A_BATCH = 4
# Constant factors are chosen in floats, at this t.
_LARGE_T = 1e4
# The search for a member gives up where t is 2 to a power of so many binary digits.
_MOST_EXPONENT_BITS = 20_000
# The largest exponent of a family, as its direction is rounded ever more finely.
_SCALES = (*range(1, 13), 20, 50, 100, 10**3, 10**4, 10**6)
# t is 2 to these powers.
_DOUBLINGS = (1, 4, 32, 1024, 2**20)


def small_directions(space: Space, link: Relation, blocks: int) -> Iterator[Direction]:
    """Directions with small whole exponents. With one block, the first are plain scalings."""
    widths = sum(space.width(name, blocks) for name in space.domains)
    sizes = [len(_EXPONENTS)] * widths + [1 if space.indexed else _COUNT_POWERS] * blocks
    table = space.simplest(sizes, space.batch_size(blocks))
    exponents = space.by_variable(_EXPONENTS[table[:, :widths]], blocks)
    growth = Growth(space.statement, table[:, widths:].astype(float), exponents)
    monomial = [
        r for r in space.repairs if all(not isinstance(x, Add) for step in r for x in step.values())
    ]
    for repair in monomial[:3] or [()]:
        moved = space.repaired(growth, repair)
        rows = np.flatnonzero(_escapes(space, link, moved))
        moving = np.count_nonzero(table[rows], axis=1)
        for row in rows[np.argsort(moving, kind="stable")[:_TRIES_A_BATCH]]:
            yield _whole(_direction(space, moved, row, _simple))


def _simple(exponent: float) -> Fraction:
    return Fraction(np.nan_to_num(exponent, posinf=0, neginf=0)).limit_denominator(10**4)


def simplified(
    space: Space, link: Relation, directions: Iterable[Direction]
) -> Iterator[Direction]:
    """Directions from the linear program, with few blocks and whole exponents."""
    for direction, kind in ((d, kind) for d in directions for kind in (float, object)):
        growth = _growth(space, _normalised(direction), kind)
        if not _escapes(space, link, growth)[0]:
            continue
        growth = _with_fewest_blocks(space, link, growth)
        largest = max(abs(array).max() for array in (growth.counts, *growth.values.values()))
        if largest:
            rounded = _rounded(growth, np.array(_SCALES, dtype=kind)[:, None] / largest)
            for row in np.flatnonzero(_escapes(space, link, rounded))[:1]:
                yield _whole(_direction(space, rounded, row))
        if kind is object:
            yield _whole(_direction(space, growth, 0))


def _escapes(space: Space, link: Relation, growth: Growth) -> Array:
    """Whether the link fails by a power of t, while no hypothesis does."""
    if isinstance(space, ProductSpace):
        return space.escapes(growth)
    tolerance = 0 if growth.counts.dtype == object else TOLERANCE
    scalings = [step for step in space.repairs[0] if all(isinstance(x, Mul) for x in step.values())]
    batch = space.repaired(growth, tuple(scalings))
    fails = batch.margin(space.in_free_variables(link)) < -tolerance
    for hypothesis in space.hypotheses:
        if hypothesis.op != "!=" and not _may_cancel(space, hypothesis):
            fails &= batch.margin(hypothesis) >= -tolerance
    return fails


def _may_cancel(space: Space, hypothesis: Relation) -> bool:
    """Rates of growth say nothing of a hypothesis that leans on signs."""
    fact = space.context.fact(hypothesis)
    return not all(side and side.unsigned for side in (fact.small, fact.big))


def _rounded(growth: Growth, scale: Array) -> Growth:
    """One row for each scale."""
    values = {name: (2 * scale * array + 1) // 2 for name, array in growth.values.items()}
    return Growth(growth.statement, (2 * scale * growth.counts + 1) // 2, values)


def _growth(space: Space, direction: Direction, kind: type) -> Growth:
    """The direction as a batch of one, in floats or with ``object`` in fractions."""

    def array(row: list[Fraction]) -> Array:
        return np.array([row if kind is object else list(map(rough, row))], dtype=kind)

    values = {}
    for name in space.domains:
        holders = [direction.scalars] if name in space.statement.scalars else direction.blocks
        values[name] = array([holder.get(name, Fraction(0)) for holder in holders])
    return Growth(space.statement, array(direction.counts), values)


def _direction(
    space: Space, growth: Growth, row: int, exact: Callable[[Any], Fraction] = Fraction
) -> Direction:
    sequences = [name for name in growth.values if name in space.statement.sequences]
    blocks = [
        {name: exact(growth.values[name][row, block]) for name in sequences}
        for block in range(growth.counts.shape[1])
    ]
    scalars = {v: exact(x[row, 0]) for v, x in growth.values.items() if v not in sequences}
    return Direction(list(map(exact, growth.counts[row])), blocks, scalars)


def _with_fewest_blocks(space: Space, link: Relation, growth: Growth) -> Growth:
    """Drop blocks, many at a time at first, for as long as the link still fails."""

    def only(kept: Array) -> Growth:
        is_scalar = space.statement.scalars.__contains__
        values = {
            v: x.repeat(len(kept), 0) if is_scalar(v) else x[0][kept]
            for v, x in growth.values.items()
        }
        return Growth(growth.statement, growth.counts[0][kept], values)

    table = np.vstack(
        [growth.counts, *(x for x in growth.values.values() if x.shape == growth.counts.shape)]
    )
    kept = np.array(list({tuple(column): k for k, column in enumerate(table.T)}.values()))
    drop = len(kept) // 2
    while drop:
        starts = range(0, len(kept) - drop + 1, drop)
        options = np.array([np.delete(kept, range(start, start + drop)) for start in starts])
        works = np.flatnonzero(_escapes(space, link, only(options)))
        kept = options[works[0]] if len(works) else kept
        drop = min(drop, len(kept) // 2) if len(works) else drop // 2
    return only(kept[None, :])


def _whole(direction: Direction) -> Direction:
    """The least multiple of the direction that has whole exponents."""
    above, below = zip(*(x.as_integer_ratio() for x in direction.numbers()), strict=True)
    return direction.scaled(Fraction(lcm(*below), gcd(*above) or 1))


def _normalised(direction: Direction) -> Direction:
    return direction.scaled(1 / Fraction(max(map(abs, direction.numbers())) or 1))


def realise(space: Space, link: Relation, direction: Direction) -> Instance | None:
    """A family along the direction that the kernel accepts, with constant factors to suit."""
    exponents = _growth(space, direction, object).values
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
    exponents = _growth(space, direction, object).values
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
    growth, (choices, size) = _growth(space, direction, float), space.choices(blocks)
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
        exponents = _growth(space, rounded, object).values
        for doublings in _DOUBLINGS if rounded == _whole(direction) else _DOUBLINGS[:3]:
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
        scaled = _normalised(direction).scaled(Fraction(scale))
        *blocks, scalars = [
            {v: Fraction(round(x)) for v, x in part.items()}
            for part in (*scaled.blocks, scaled.scalars)
        ]
        yield Direction([Fraction(round(count)) for count in scaled.counts], blocks, scalars)
    yield _whole(direction)


def member(space: Space, link: Relation, family: Instance) -> Instance | None:
    """The family at a value of t that is just large enough to break the link."""
    fails_at = space.failure_along(family) if isinstance(space, ProductSpace) else None
    for t in _large_enough(fails_at or _failure_along(space, link, family)):
        reader = Numbers({"t": t})
        values = {
            name: [reader.value(block.values[name]) for block in family.blocks]
            if name in space.statement.sequences
            else [reader.value(family.scalars[name])]
            for name in space.domains
        }
        point = Point([reader.value(block.count) for block in family.blocks], values)
        if space.accepts(instance := space.instance(point, ()), link):
            return instance
    return None


def _failure_along(space: Space, link: Relation, family: Instance) -> Callable[[int, int], bool]:
    """Whether the link fails where t is base^exponent."""
    sides = Valuation.of(space.statement, family, family=True).escape(link)
    assert sides is not None
    excess = sides[0] - sides[1]

    def fails_at(base: int, exponent: int) -> bool:
        for bits in PRECISIONS:
            with precision(bits + exponent.bit_length()):
                _, value = leading_term(excess, {GROWING: (STEADY, arb(base) ** exponent)})
                if value > 0 or value < 0:
                    return bool(value > 0)
        return False

    return fails_at


def _large_enough(fails_at: Callable[[int, int], bool]) -> Iterator[Poly]:
    """Values of t at which the link fails: small ones, or else the first power of 2, roughly."""
    yield from (constant(t) for t in (2, 3, 4, 5, 10, 100, 1000) if fails_at(t, 1))
    exponent = 16
    for doublings in count(1):
        if fails_at(2, exponent) or exponent.bit_length() > _MOST_EXPONENT_BITS:
            break
        exponent <<= doublings
    high = 4 + bisect_left(
        range(4, exponent.bit_length() - 1), True, key=lambda k: fails_at(2, 1 << k)
    )
    # Five binary digits of the exponent are enough to read.
    step = 1 << max(0, high - 5)
    exponent = step * (
        1 + bisect_left(range(1, (1 << high) // step), True, key=lambda k: fails_at(2, k * step))
    )
    yield from (power_of(2, Fraction(exponent << more)) for more in (0, 1, 3, 6))
