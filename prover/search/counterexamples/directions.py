"""The powers of t, for each count and entry, along which a link fails ever more badly."""

from collections.abc import Callable, Iterable, Iterator
from fractions import Fraction
from math import gcd, lcm
from typing import Any

import numpy as np

from prover.kernel.statement import Relation
from prover.kernel.terms import Add, Mul
from prover.search.counterexamples.growth import Growth
from prover.search.counterexamples.products import ProductSpace
from prover.search.counterexamples.space import Space
from prover.search.floats import rough
from prover.search.proofs.board import Direction
from prover.search.trials.numeric import TOLERANCE, Array

_EXPONENTS = np.array([0, 1, -1, 2, -2, 3, -3, 4, -4], dtype=float)
# A block has t^0, t^1, ... entries.
_COUNT_POWERS = 4
_TRIES_A_BATCH = 4
# The largest exponent of a family, as its direction is rounded ever more finely.
_SCALES = (*range(1, 13), 20, 50, 100, 10**3, 10**4, 10**6)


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
            yield in_whole_numbers(_direction(space, moved, row, _simple))


def _simple(exponent: float) -> Fraction:
    return Fraction(np.nan_to_num(exponent, posinf=0, neginf=0)).limit_denominator(10**4)


def simplified(
    space: Space, link: Relation, directions: Iterable[Direction]
) -> Iterator[Direction]:
    """Directions from the linear program, with few blocks and whole exponents."""
    for direction, kind in ((d, kind) for d in directions for kind in (float, object)):
        growth = growth_along(space, normalised(direction), kind)
        if not _escapes(space, link, growth)[0]:
            continue
        growth = _with_fewest_blocks(space, link, growth)
        largest = max(abs(array).max() for array in (growth.counts, *growth.values.values()))
        if largest:
            rounded = _rounded(growth, np.array(_SCALES, dtype=kind)[:, None] / largest)
            for row in np.flatnonzero(_escapes(space, link, rounded))[:1]:
                yield in_whole_numbers(_direction(space, rounded, row))
        if kind is object:
            yield in_whole_numbers(_direction(space, growth, 0))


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


def growth_along(space: Space, direction: Direction, kind: type) -> Growth:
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


def in_whole_numbers(direction: Direction) -> Direction:
    """The least multiple of the direction that has whole exponents."""
    above, below = zip(*(x.as_integer_ratio() for x in direction.numbers()), strict=True)
    return direction.scaled(Fraction(lcm(*below), gcd(*above) or 1))


def normalised(direction: Direction) -> Direction:
    return direction.scaled(1 / Fraction(max(map(abs, direction.numbers())) or 1))
