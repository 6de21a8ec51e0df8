"""One concrete counterexample from a family."""

from bisect import bisect_left
from collections.abc import Callable, Iterator
from fractions import Fraction
from itertools import count

from flint import arb

from prover.kernel.algebra import Poly, constant
from prover.kernel.balls import GROWING, PRECISIONS, STEADY, leading_term, precision
from prover.kernel.evaluation import Instance
from prover.kernel.statement import Relation
from prover.kernel.valuation import Numbers, Valuation
from prover.language.spelling import power_of
from prover.search.counterexamples.products import ProductSpace
from prover.search.counterexamples.space import Point, Space

# The search gives up where t is 2 to a power of so many binary digits.
_MOST_EXPONENT_BITS = 20_000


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
