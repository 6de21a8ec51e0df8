"""The space in which counterexamples are sought: the free variables, and what binds them."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cache, cached_property
from itertools import islice, product
from typing import TypeVar

import numpy as np

from prover.errors import CertificateError, InputError
from prover.kernel.algebra import Poly, constant
from prover.kernel.certificate import verify_counterexample
from prover.kernel.context import Context
from prover.kernel.evaluation import Block, Instance, Lines
from prover.kernel.statement import Domain, Relation
from prover.kernel.terms import Add, Entry, Term, at_index
from prover.kernel.valuation import Numbers, Valuation
from prover.language import build
from prover.language.spelling import Speller
from prover.search.trials.numeric import TOLERANCE, Array, Batch
from prover.search.trials.repairs import Repair, repairs

# Small numbers, the most readable first.
_VALUES = "1 2 0 -1 1/2 3 -2 1/3 4 -3 -1/2 10 1/10 1/4 5 3/2 2/3 -10 100 1/100 9/10 11/10"
_PALETTE = [Fraction(text) for text in _VALUES.split()]
_LOWEST: dict[Domain, float] = {"positive": 1e-300, "nonnegative": 0, "real": -np.inf}
_WHOLE = [Fraction(k) for k in (1, 2, 0, 3, -1, 4, 5, -2, 6, 10, 20)]
# Convex functions to try, each as the slopes and intercepts of its lines.
_CONVEX = [
    [(-1, 0), (1, 0)],
    [(0, 0), (1, -1)],
    [(-1, 1), (1, -1)],
    [(0, 1)],
    [(0, -1)],
    [(1, 0)],
    [(-1, 0)],
    [(2 * k, -k * k) for k in range(-3, 5)],
]
# A claim with more symbols is large, and gets fewer kinds of candidate.
_LARGE = 500
# A batch has as many candidates, within these limits, as keep candidates times symbols near _WORK.
_WORK, _SMALLEST_BATCH, _LARGEST_BATCH = 400_000, 50, 2000
_Batch = TypeVar("_Batch", bound=Batch)


@dataclass(frozen=True)
class Point:
    """Exact values of the free variables, one for each block; a scalar has one in all."""

    counts: Sequence[Poly]
    values: Mapping[str, Sequence[Poly]]


@dataclass(frozen=True)
class Choices:
    """Candidates whose entries come from the palette, the simplest first."""

    palettes: Mapping[str, list[Fraction]]
    picks: Mapping[str, Array]

    def floats(self) -> dict[str, Array]:
        return {v: np.array(self.palettes[v], dtype=float)[k] for v, k in self.picks.items()}

    def exact(self, row: int) -> dict[str, list[Poly]]:
        return {v: [constant(self.palettes[v][k]) for k in p[row]] for v, p in self.picks.items()}


@cache
def _within(domain: Domain, *, whole: bool) -> list[Fraction]:
    return [x for x in (_WHOLE if whole else _PALETTE) if x >= _LOWEST[domain]]


class Space:
    """``functions`` has the declared functions that candidates are tried with."""

    def __init__(self, context: Context) -> None:
        self.context, self.statement = context, context.statement
        self.functions = next(self.function_choices())
        domains = {**self.statement.scalars, **self.statement.sequences}
        self.domains = {v: d for v, d in domains.items() if v not in context.definitions}
        self.rng = np.random.default_rng(0)
        given = dict.fromkeys([*self.statement.hypotheses, *context.hypotheses])
        hypotheses = map(self.in_free_variables, given)
        self.hypotheses = [h for h in hypotheses if h.left != h.right or h.op != "=="]
        self.size = max(1, sum(r.left.size + r.right.size for r in self.statement.claim))
        self.is_large = self.size > _LARGE

    @property
    def indexed(self) -> bool:
        """The order matters, so entries in one block would differ."""
        return self.statement.is_positional

    @cached_property
    def repairs(self) -> list[Repair]:
        return repairs(self.statement, self.hypotheses, list(self.domains))

    def function_choices(self) -> Iterator[dict[str, Lines]]:
        """Piecewise linear functions for the declared ones, in every combination up to a limit."""
        shapes = self.statement.functions
        for picks in islice(product(_CONVEX, repeat=len(shapes)), len(_CONVEX) ** 2):
            turns = [1 if shape.curvature == "convex" else -1 for shape in shapes.values()]
            yield {
                name: [(build.number(turn * a), build.number(turn * b)) for a, b in lines]
                for name, turn, lines in zip(shapes, turns, picks, strict=True)
            }

    @cached_property
    def orders(self) -> dict[str, int]:
        """1 for each sequence that a hypothesis makes ascend, and -1 if it descends."""
        found = {}
        for hypothesis in self.hypotheses:
            small, big = hypothesis.sides
            if isinstance(small, Entry) and isinstance(big, Entry) and small.name == big.name:
                step = build.minus(big.index, small.index)
                if hypothesis.neighbours and hypothesis.op not in ("==", "!=") and not step.names():
                    rises = Numbers({}).exponent(at_index(step, build.number(1))) > 0
                    found[small.name] = 1 if rises else -1
        return found

    def batch(self, counts: Array, values: Mapping[str, Array]) -> Batch:
        return Batch(self.statement, counts, values, self.functions)

    def in_free_variables(self, relation: Relation) -> Relation:
        """With each defined name replaced by its definition."""
        return build.on_sides(relation, self._unfolded) if self.context.definitions else relation

    def _unfolded(self, term: Term) -> Term:
        definitions = self.context.definitions
        names = [name for name in term.names() if name in definitions]
        return build.substitute(term, {name: self._unfolded(definitions[name]) for name in names})

    def width(self, name: str, blocks: int) -> int:
        """How many values the name has in a candidate."""
        return 1 if name in self.statement.scalars else blocks

    def batch_size(self, blocks: int) -> int:
        work = self.size * blocks ** (2 if self.has_double_sums else 1)
        return int(np.clip(_WORK // work, _SMALLEST_BATCH, _LARGEST_BATCH))

    @cached_property
    def has_double_sums(self) -> bool:
        return any(part.bound and part.free for part in self.statement.parts)

    def simplest(self, sizes: Sequence[int], rows: int) -> Array:
        """Tuples of indices below ``sizes`` in order of their sum: all, or a random choice."""
        if np.prod(sizes, dtype=float) <= rows:
            picks = np.indices(sizes).reshape(len(sizes), int(np.prod(sizes))).T
        else:
            reach = self.rng.uniform(0, 1, (rows, 1)) ** 1.5 * (np.array(sizes) - 2) + 2
            picks = (self.rng.uniform(0, 1, (rows, len(sizes))) * reach).astype(int)
            picks[0] = 0
        return picks[np.argsort(picks.sum(axis=1), kind="stable")]

    def by_variable(self, table: Array, blocks: int) -> dict[str, Array]:
        """A table with one candidate a row, split into each name's columns."""
        ends = np.cumsum([self.width(name, blocks) for name in self.domains], dtype=int)
        return dict(zip(self.domains, np.split(table, ends, axis=1), strict=False))

    def choices(self, blocks: int) -> tuple[Choices, int]:
        """A batch of candidates with so many blocks, and its size."""
        palettes = {name: self._palette(name) for name in self.domains}
        sizes = [len(palettes[v]) for v in self.domains for _ in range(self.width(v, blocks))]
        table = self.simplest(sizes, self.batch_size(blocks))
        picks = self.by_variable(table, blocks)
        for name in self.orders.keys() & picks.keys():
            keys = self.orders[name] * np.array(palettes[name], dtype=float)[picks[name]]
            picks[name] = np.take_along_axis(picks[name], keys.argsort(axis=1), axis=1)
        return Choices(palettes, picks), len(table)

    def _palette(self, name: str) -> list[Fraction]:
        if name in self.statement.subsets:
            return [Fraction(1), Fraction(0)]
        return _within(self.domains[name], whole=name in self.statement.whole)

    def repaired(self, batch: _Batch, repair: Repair) -> _Batch:
        for assignment in repair:
            batch = batch.assigned(assignment)
        return batch

    def admissible(self, batch: Batch) -> Array:
        """For each candidate, whether it meets the domains and the hypotheses in floats."""
        fits = np.ones(len(batch.counts), dtype=bool)
        for name, domain in self.domains.items():
            fits &= (batch.values[name] >= _LOWEST[domain]).all(axis=1)
            if name in self.statement.whole | self.statement.subsets:
                fits &= (abs((batch.values[name] + 0.5) % 1 - 0.5) < TOLERANCE).all(axis=1)
        for hypothesis in self.hypotheses:
            is_open = hypothesis.strict or hypothesis.op == "!="
            fits &= batch.margin(hypothesis) >= (TOLERANCE if is_open else -1e-13)
        return fits

    def instance(self, point: Point, repair: Repair) -> Instance | None:
        """The point after the repair, with the defined names filled in, ready for the kernel."""
        statement, values = self.statement, dict(point.values)
        defined = {
            name: self._unfolded(statement.term_of(name)) for name in self.context.definitions
        }
        try:
            for assignment in filter(None, (*repair, defined)):
                rows, scalars = self._split(point.counts, values)
                entries = Valuation(
                    statement, list(point.counts), rows, scalars, self.functions
                ).entries
                for name, term in assignment.items():
                    readers = entries[: self.width(name, len(point.counts))]
                    values[name] = [reader.settled(reader.value(term)) for reader in readers]
        except (CertificateError, InputError):
            return None
        spell = Speller(Numbers({}))
        rows, scalars = self._split(point.counts, values)
        blocks = [
            Block(spell(count), {name: spell(row[name]) for name in statement.sequences})
            for count, row in self._merged(point.counts, rows)
        ]
        numbers = {name: spell(scalars[name]) for name in statement.scalars}
        return Instance(tuple(blocks), numbers, self.functions)

    def _split(
        self, counts: Sequence[Poly], values: Mapping[str, Sequence[Poly]]
    ) -> tuple[list[dict[str, Poly]], dict[str, Poly]]:
        sequences = [name for name in values if name in self.statement.sequences]
        rows = [{name: values[name][block] for name in sequences} for block in range(len(counts))]
        return rows, {name: values[name][0] for name in values if name not in sequences}

    def _merged(
        self, counts: Sequence[Poly], rows: list[dict[str, Poly]]
    ) -> Iterator[tuple[Poly, dict[str, Poly]]]:
        merged: dict[object, tuple[Poly, dict[str, Poly]]] = {}
        for position, (count, row) in enumerate(zip(counts, rows, strict=True)):
            key = position if self.indexed else tuple(row.values())
            merged[key] = (merged[key][0] + count if key in merged else count), row
        return iter(merged.values())

    def accepts(self, instance: Instance | None, link: Relation, *, family: bool = False) -> bool:
        """Whether the kernel takes it as a counterexample to the link, or as a family."""
        if instance is None:
            return False
        try:
            if not family:
                verify_counterexample(self.statement, instance, link)
                # Balls may settle what exact arithmetic can't, but the result shows exact sides.
                return bool(Valuation.of(self.statement, instance).violation(link))
            valuation = Valuation.of(self.statement, instance, family=True)
            valuation.check_admissible()
            return bool(valuation.escape(link))
        except (CertificateError, InputError):
            return False

    @cached_property
    def _samples(self) -> list[Batch]:
        samples = []
        for blocks in (1, 2, 3):
            choices, rows = self.choices(blocks)
            start = self.batch(np.ones((rows, blocks)), choices.floats())
            for repair in self.repairs[:3]:
                batch = self.repaired(start, repair)
                if len(kept := np.flatnonzero(self.admissible(batch))[::2]):
                    samples.append(batch.only(kept))
        return samples

    def plausible(self, relation: Relation) -> bool:
        """False if the relation clearly fails at some small point that meets the hypotheses."""
        sides = [
            x.args if isinstance(x, Add) else [x] for x in self.in_free_variables(relation).sides
        ]
        for batch in self._samples:
            small, big = ([batch.table(term) for term in side] for side in sides)
            # Terms that cancel leave rounding errors of their own size.
            if np.any(sum(small) - sum(big) > 1e-6 * (1 + sum(map(abs, small + big)))):
                return False
        return True
