"""A large board's prices in floats, made few and exact.

Each sink's prices are a plane over the pegs, and a block of the counterexample. The greatest of the
planes is a convex function, whose heights at the pegs give the goal a negative total. That total
may be -1e-20, so planes that meet at a peg must meet there exactly.
"""

from fractions import Fraction

import numpy as np
import scipy

from prover.matrices import echelon
from prover.search.floats import Floats, at_sample
from prover.search.linear.transport import Transport

# Heights that are nearer than this share of the greatest are equal.
_TIE = 1e-9
# A total below this share of the greatest height is negative whatever the solver's errors.
_CLEAR = 1e-5
# More planes take too long to pair up, or to make their ties exact.
_MOST_PLANES = 60


def refuting_pair(moves: Transport, prices: Floats) -> Floats | None:
    """The prices with just two of their planes, if those give the pegs a negative total.

    Many false products fail on two blocks, which show long before all the prices are right.
    """
    if moves.weights is None:
        return None
    planes = prices[moves.sink_rows][:: 1 + len(moves.sinks) // _MOST_PLANES]
    heights = planes @ _pegs(moves)[:-1].T
    totals = np.array([np.maximum(own, heights) @ moves.weights for own in heights])
    first, second = np.unravel_index(totals.argmin(), totals.shape)
    if not totals[first, second] < -_CLEAR * abs(heights).max():
        return None
    is_first = (heights[first] >= heights[second])[: len(moves.sinks), None]
    paired = prices.copy()
    paired[moves.sink_rows] = np.where(is_first, planes[first], planes[second])
    return paired


def _pegs(moves: Transport) -> Floats:
    """The sinks, the sources and the origin, each with a last coordinate 1."""
    pegs = np.vstack([moves.here, moves.there, np.zeros(len(moves.axes))])
    return np.column_stack([pegs, np.ones(len(pegs))])


def few_planes(moves: Transport, prices: Floats) -> dict[int, Fraction]:
    """New prices for the sinks' rows, in which many sinks share one plane."""
    planes = prices[moves.sink_rows]
    pegs = _pegs(moves)
    heights = planes @ pegs.T
    tolerance, count = _TIE * abs(heights).max(), len(planes)
    owners = _cover(heights[:, :count] >= heights.diagonal() - tolerance)
    kept = np.unique(owners)
    if len(kept) > _MOST_PLANES:
        exact = [list(map(Fraction, plane)) for plane in planes[kept]]
    else:
        exact = _with_exact_ties(moves, pegs, planes[kept], tolerance)
    by_owner = dict(zip(kept.tolist(), exact, strict=True))
    return {
        row: price
        for rows, owner in zip(moves.sink_rows, owners, strict=True)
        for row, price in zip(rows, by_owner[owner], strict=True)
    }


def _cover(serves: np.ndarray) -> list[int]:
    """For each sink a plane that serves it, chosen greedily so that few are needed."""
    owners = np.full(len(serves), -1)
    while (waiting := owners < 0).any():
        best = serves[:, waiting].sum(axis=1).argmax()
        owners[waiting & serves[best]] = best
    return [int(owner) for owner in owners]


def _with_exact_ties(
    moves: Transport, pegs: Floats, planes: Floats, tolerance: float
) -> list[list[Fraction]]:
    """Planes near the given ones, which tie exactly wherever those are the highest in floats."""
    count, width = planes.shape
    heights = planes @ pegs.T
    highest = heights >= heights.max(axis=0) - tolerance
    # A tie is a peg and a sign for each plane. A block of one entry stays so.
    unit, ties = np.eye(count, dtype=int), []
    for peg, tops in enumerate(map(np.flatnonzero, highest.T[:-1])):
        ties += [(peg, unit[tops[0]] - unit[other]) for other in tops[1:]]
    ties += [(len(pegs) - 1, unit[k]) for k in np.flatnonzero(abs(heights[:, -1]) <= tolerance)]
    values = [Fraction(x) for x in planes.ravel()]
    if ties:
        # Only ties that floats see to be independent: the pegs too may be a hair out of line.
        table = np.array([np.kron(signs, pegs[peg]) for peg, signs in ties])
        triangle, order = scipy.linalg.qr(table.T, mode="r", pivoting=True)
        rank = (abs(triangle.diagonal()) > _TIE * abs(triangle[0, 0])).sum()
        # The best conditioned unknowns go first, and so are the ones that are solved for.
        unknowns = scipy.linalg.qr(table[order[:rank]], mode="r", pivoting=True)[1]
        equations = [
            np.kron(ties[k][1].astype(object), _place(moves, ties[k][0])) for k in order[:rank]
        ]
        for row in echelon([equation[unknowns].tolist() for equation in equations]):
            solved, *others = (k for k, x in enumerate(row) if x)
            rest = (row[k] * values[unknowns[k]] for k in others)
            values[unknowns[solved]] = -sum(rest, Fraction(0))
    return [values[k * width : (k + 1) * width] for k in range(count)]


def _place(moves: Transport, peg: int) -> np.ndarray:
    """The exact coordinates of a sink, a source or the origin, and then a 1."""
    pegs = moves.sinks + moves.sources
    body = dict(pegs[peg].body) if peg < len(pegs) else {}
    return np.array([*(at_sample(body.get(x, Fraction(0))) for x in moves.axes), Fraction(1)])
