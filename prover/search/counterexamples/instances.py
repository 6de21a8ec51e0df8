"""Concrete counterexamples: short vectors of small numbers, then a seeded numeric search."""

from collections.abc import Callable, Iterator
from fractions import Fraction

import numpy as np

from prover import clock, limits
from prover.kernel.algebra import constant
from prover.kernel.evaluation import Instance
from prover.kernel.statement import Relation
from prover.kernel.terms import Apply, Pow
from prover.search.counterexamples.products import ProductSpace
from prover.search.counterexamples.space import Point, Space
from prover.search.trials.numeric import TOLERANCE, Array, Batch
from prover.search.trials.repairs import Repair

_COUNTS = np.array([1, 1, 1, 2, 3, 4, 5, 8, 10, 20, 100, 1000, 10**6])
# The kernel is slow beside floats, so it sees only the first few candidates that fail.
_CHECKS_A_BATCH = 3
_GENERATIONS, _POPULATION = 80, 240
# A mutant moves toward one of the best tenth, and takes this share of its genes from that move.
_ELITE, _CROSSOVER = _POPULATION // 10, 0.9
# A gene is a logarithm, and stays where products of a few entries don't overflow.
_LARGEST_GENE = 40

Accept = Callable[[Instance | None], bool]


def small_instance(space: Space, link: Relation, accept: Accept) -> Instance | None:
    """The shortest counterexample with small entries, if there is one."""
    link = space.in_free_variables(link)
    for blocks, repeated in _shapes(space):
        choices, rows = space.choices(blocks)
        counts = space.rng.choice(_COUNTS, (rows, blocks)) if repeated else np.ones((rows, blocks))
        start, found = space.batch(counts.astype(float), choices.floats()), []
        for repair in space.repairs:
            clock.remaining()
            batch = space.repaired(start, repair)
            failing = np.flatnonzero(_fails(space, batch, link) & space.admissible(batch))
            failing = failing[np.argsort(counts[failing].sum(axis=1), kind="stable")]
            for row in failing[:_CHECKS_A_BATCH]:
                point = Point([constant(int(count)) for count in counts[row]], choices.exact(row))
                if accept(instance := space.instance(point, repair)) and instance:
                    if _is_rational(instance):
                        return instance
                    found.append(instance)
        if found:
            return found[0]
    return None


def _shapes(space: Space) -> Iterator[tuple[int, bool]]:
    """Numbers of blocks, and whether their entries repeat."""
    yield 1, False
    if space.statement.sequences or space.indexed:
        yield from ((2, False), (3, False))
    if space.indexed:
        yield from ((4, False), (6, False), (8, False), (12, False), (40, False))
        if not (space.statement.sequences or space.has_double_sums):
            # A sum over the index alone may pass its bound late, and has no entries to choose.
            yield from ((200, False), (limits.INDEXED_ENTRIES, False))
    elif not space.is_large:
        yield from ((1, True), (2, True), (3, True), (4, False))


def _fails(space: Space, batch: Batch, link: Relation) -> Array:
    least = 1e-14 if link.strict else -TOLERANCE
    if isinstance(space, ProductSpace) and link == space.link:
        return space.log_ratio(batch) < 2 * least
    fails = batch.margin(link) < least
    if space.is_large and fails.any():
        # In a long product, a 0 is far more likely an underflow, and dear to check.
        fails = fails & (batch.table(link.sides[1])[:, 0] != 0)
    return fails


def _is_rational(instance: Instance) -> bool:
    values = [*instance.scalars.values(), *(x for b in instance.blocks for x in b.values.values())]
    return all(not isinstance(node, Pow | Apply) for value in values for node in value.walk())


def optimised_instance(space: Space, link: Relation, accept: Accept) -> Instance | None:
    """A counterexample in a narrow region, by evolving the logarithms of counts and entries."""
    link = space.in_free_variables(link)
    for blocks in _lengths(space):
        for repair in space.repairs[:4]:
            clock.remaining()
            search = _Evolution(space, link, blocks, repair)
            for point in search.run():
                if accept(instance := space.instance(point, repair)):
                    return instance
    return None


def _lengths(space: Space) -> tuple[int, ...]:
    """Where order matters a block is one entry, so there must be more of them."""
    if space.indexed:
        return 1, 2, 3, 4, 5, 6, 8, 10, 14, 20
    return (1, 2, 3, 5) if space.statement.sequences else (1,)


class _Evolution:
    """Differential evolution. A gene's last columns are the logarithms of the counts."""

    def __init__(self, space: Space, link: Relation, blocks: int, repair: Repair) -> None:
        self.space, self.link, self.blocks, self.repair = space, link, blocks, repair
        self.domains = [d for v, d in space.domains.items() for _ in range(space.width(v, blocks))]

    def run(self) -> Iterator[Point]:
        """The best point if the link fails there, rounded ever more finely."""
        rng, shape = self.space.rng, (_POPULATION, len(self.domains) + self.blocks)
        genes = rng.normal(size=shape) * rng.choice([0.1, 1, 3], (_POPULATION, 1))
        scores = self._scores(genes)
        for _ in range(_GENERATIONS * (1 + self.blocks // 4)):
            clock.remaining()
            elite = np.argsort(scores)[rng.integers(_ELITE, size=_POPULATION)]
            spread = genes[rng.permutation(_POPULATION)] - genes[rng.permutation(_POPULATION)]
            trial = genes + rng.uniform(0.3, 1, (_POPULATION, 1)) * (genes[elite] - genes + spread)
            trial = np.where(rng.random(shape) < _CROSSOVER, trial, genes)
            trial = trial.clip(-_LARGEST_GENE, _LARGEST_GENE)
            better = (trial_scores := self._scores(trial)) < scores
            genes[better], scores[better] = trial[better], trial_scores[better]
        if scores.min() < -1e-13:
            values, counts = self._decode(genes[[scores.argmin()]])
            for digits in (0, 1, 2, 3, 5, 8, 12):
                entries = {
                    name: [constant(Fraction(f"{x:.{digits}e}")) for x in row[0]]
                    for name, row in values.items()
                }
                yield Point([constant(int(float(f"{c:.{digits}e}"))) for c in counts[0]], entries)

    def _decode(self, genes: Array) -> tuple[dict[str, Array], Array]:
        """The values of each name, and the counts of the blocks."""
        entries, sizes = genes[:, : len(self.domains)], genes[:, len(self.domains) :]
        real = np.array([domain == "real" for domain in self.domains], dtype=bool)
        values = np.where(real, np.sinh(entries), np.exp(entries))
        counts = np.ones_like(sizes) if self.space.indexed else np.exp(sizes.clip(0, 30)).round()
        named, statement = self.space.by_variable(values, self.blocks), self.space.statement
        for name, array in named.items():
            if name in statement.subsets:
                named[name] = (array > 1).astype(float)
            elif name in statement.whole:
                named[name] = array.round()
            if order := self.space.orders.get(name):
                named[name] = order * np.sort(order * named[name], axis=1)
        return named, counts

    def _scores(self, genes: Array) -> Array:
        """The claim's margin where the hypotheses hold; elsewhere, how badly they fail."""
        space = self.space
        values, counts = self._decode(genes)
        batch = space.repaired(space.batch(counts, values), self.repair)
        shortfall = sum(np.maximum(0, -batch.margin(h)) for h in space.hypotheses)
        scores = np.where(space.admissible(batch), batch.margin(self.link), 2 + shortfall)
        return np.nan_to_num(scores, nan=np.inf)
