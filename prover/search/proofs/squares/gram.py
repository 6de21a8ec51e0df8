"""The semidefinite program, and its way to exact squares.

Each block has a Gram matrix Q >= 0, and adds facts * factor * b'Qb for its basis b. The blocks must
add up to the target, monomial by monomial. A sharp inequality makes Q singular, so floats only
suggest which squares to use. An exact linear program then finds their weights.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from fractions import Fraction
from itertools import combinations, product

import numpy as np
import scipy

from prover import clock
from prover.kernel.algebra import Monomial, Poly, total
from prover.kernel.ratios import fixed
from prover.search import effort
from prover.search.floats import Floats, rough
from prover.search.linear.program import Program
from prover.search.linear.solver import attempt
from prover.search.proofs.squares.blocks import Block
from prover.search.proofs.squares.identity import Identity

_MOST_ENTRIES = 6000
# An eigenvalue below this share of the largest is taken for 0.
_RANK_TOLERANCES = (1e-4, 1e-7)
# The sums and differences of so many suggested vectors are tried too.
_PAIRED = 8
_COST_A_FACT, _COST_A_BIT = 1 / 4, 1 / 8
# A program that takes more is barely infeasible. Its iterates overflow, and Clarabel then panics.
_ITERATIONS = 60
_EFFORT, _EFFORT_AN_ENTRY = 4, 0.6

Vector = tuple[Fraction, ...]


@dataclass(frozen=True)
class Square:
    """One block with the square of one combination of its basis, or with a sign if it is free."""

    block: Block
    vector: Vector

    @property
    def root(self) -> Poly:
        return total(b.scaled(x) for b, x in zip(self.block.basis, self.vector, strict=True))


class Gram:
    def __init__(self, identity: Identity, blocks: Sequence[Block], target: Poly) -> None:
        self.identity, self.blocks, self.target = identity, blocks, target
        self._rows: dict[Monomial, int] = {monomial: k for k, monomial in enumerate(target)}
        self._entries: dict[tuple[int, int, int], dict[int, Fraction]] = {}
        self._products = [identity.product(block.facts) * block.factor for block in blocks]

    def _entry(self, number: int, i: int, j: int) -> dict[int, Fraction]:
        """What the entry (i, j) of a block's matrix adds to each row."""
        key = number, min(i, j), max(i, j)
        if key not in self._entries:
            block = self.blocks[number]
            value = self.identity.value(
                self._products[number] * block.basis[i] * block.basis[j], block.summed
            )
            self._entries[key] = {
                self._rows.setdefault(m, len(self._rows)): c for m, c in value.items()
            }
        return self._entries[key]

    def solve(self) -> list[tuple[Square, Fraction]] | None:
        """Squares with positive weights that add up to the target exactly."""
        plain = [
            (k, _unit(len(b.basis), i))
            for k, b in enumerate(self.blocks)
            for i in range(len(b.basis))
        ]
        plain += [(k, (Fraction(-1),)) for k, block in enumerate(self.blocks) if block.is_free]
        if not effort.affords(_EFFORT + len(plain) * _EFFORT_AN_ENTRY):
            return None
        if (found := self._exactly(plain)) is not None:
            return found
        sizes = [len(block.basis) for block in self.blocks]
        entries = sum(size * size for size in sizes)
        if max(sizes, default=0) < 2 or entries > _MOST_ENTRIES:
            return None
        if not effort.affords(
            _EFFORT * sum(size > 1 for size in sizes) + entries * _EFFORT_AN_ENTRY / 2
        ):
            return None
        # The least trace gives few squares. If they are irrational, the centre has room to round.
        for least_trace in (True, False):
            if (matrices := self._in_floats(least_trace)) is None:
                return None
            largest = max(np.abs(matrix).max() for matrix in matrices.values())
            for tolerance in _RANK_TOLERANCES:
                more = [
                    (k, v) for k, q in matrices.items() for v in _suggested(q, tolerance * largest)
                ]
                if (found := self._exactly(list(dict.fromkeys(plain + more)))) is not None:
                    return found
        return None

    def _in_floats(self, least_trace: bool) -> dict[int, Floats] | None:
        import cvxpy as cp

        single = [k for k, block in enumerate(self.blocks) if len(block.basis) == 1]
        weights = cp.Variable(len(single) + 1)
        matrices = {
            k: cp.Variable((len(b.basis),) * 2, PSD=True)
            for k, b in enumerate(self.blocks)
            if len(b.basis) > 1
        }
        columns = [*(self._entry(k, 0, 0) for k in single), {}]
        columns += [
            self._entry(k, i, j)
            for k, q in matrices.items()
            for i, j in product(range(q.shape[0]), repeat=2)
        ]
        entries = [
            (rough(x), row, k) for k, column in enumerate(columns) for row, x in column.items()
        ]
        data, rows, places = zip(*entries, strict=True)
        table = scipy.sparse.csc_array(
            (data, (rows, places)), shape=(len(self._rows), len(columns))
        )
        target = np.zeros(len(self._rows))
        target[: len(self.target)] = [rough(x) for x in self.target.values()]
        unknowns = cp.hstack([weights, *(cp.vec(q, order="C") for q in matrices.values())])
        signed = [place for place, k in enumerate(single) if not self.blocks[k].is_free] + [
            len(single)
        ]
        diagonal = np.concatenate(
            [np.zeros(len(single) + 1), *(np.eye(q.shape[0]).ravel() for q in matrices.values())]
        )
        diagonal[signed] = 1
        constraints = [table @ unknowns == target / abs(target).max(), weights[signed] >= 0]
        objective = cp.Minimize(diagonal @ unknowns if least_trace else 0)
        if not attempt(cp.Problem(objective, constraints), cp.CLARABEL, max_iter=_ITERATIONS):
            return None
        return {k: np.asarray(q.value) for k, q in matrices.items()}

    def _exactly(
        self, candidates: list[tuple[int, Vector]]
    ) -> list[tuple[Square, Fraction]] | None:
        columns, costs = [], []
        for number, vector in candidates:
            clock.remaining()
            block, column = self.blocks[number], defaultdict[int, Fraction](Fraction)
            used = [(i, x) for i, x in enumerate(vector) if x]
            for (i, x), (j, y) in product(used, repeat=2):
                for row, entry in self._entry(number, i, j).items():
                    column[row] += entry * (x if block.is_free else x * y)
            columns.append({row: x for row, x in column.items() if x})
            # Whole squares of simple numbers, and few facts, make the shortest proofs.
            bits = sum(x.denominator.bit_length() - 1 for x in vector)
            cost = 1 + len(block.facts) * _COST_A_FACT + bits * _COST_A_BIT
            costs.append(cost * max((abs(rough(x)) for x in columns[-1].values()), default=1))
        target = dict(enumerate(self.target.values()))
        found = Program(len(self._rows), columns, target).solve(np.array(costs), thorough=False)
        if found is None:
            return None
        return [
            (Square(self.blocks[candidates[k][0]], candidates[k][1]), fixed(x))
            for k, x in sorted(found.items())
        ]


def _unit(size: int, place: int) -> Vector:
    return tuple(Fraction(k == place) for k in range(size))


def _suggested(matrix: Floats, noise: float) -> Iterator[Vector]:
    """Rational vectors in the range of a Gram matrix, whose squares should add up to it."""
    values, vectors = np.linalg.eigh(matrix)
    if not (rank := int((values > noise).sum())):
        return
    span = vectors[:, -rank:].T
    pivots = scipy.linalg.qr(span, pivoting=True)[2][:rank]
    echelon = [tuple(map(_simple, row)) for row in np.linalg.solve(span[:, pivots], span)]
    yield from echelon
    for first, second in combinations(echelon[:_PAIRED], 2):
        for turn in (1, -1):
            yield tuple(a + turn * b for a, b in zip(first, second, strict=True))
    # In that basis the matrix is definite, so its Cholesky factors may be rounded.
    with suppress(np.linalg.LinAlgError):
        factors = np.linalg.cholesky(matrix[np.ix_(pivots, pivots)]).T
        for row, denominator in product(factors, (12, 10**4)):
            shares = [Fraction(x).limit_denominator(denominator) for x in row / abs(row).max()]
            yield tuple(
                sum((s * x for s, x in zip(shares, column, strict=True)), Fraction(0))
                for column in zip(*echelon, strict=True)
            )


def _simple(value: float) -> Fraction:
    """The simplest fraction within the accuracy of a singular program."""
    options = (Fraction(value).limit_denominator(limit) for limit in (1, 2, 4, 12, 40, 200))
    return next(
        (x for x in options if abs(x - value) < 4e-3 / x.denominator),
        Fraction(value).limit_denominator(2000),
    )
