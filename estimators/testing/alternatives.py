"""Seven ways to be a given total variation distance from p, for planning and for benchmarks."""

import numpy as np
from scipy import optimize

from estimators.arrays import Floats, Ints

# Pairs with room for this share of the distance will do, as one odd cell may be left out.
_NEARLY = 0.99
# The top of p is so many of its heaviest cells.
_TOP = 10


def alternatives(p: Floats, tv: float, rng: np.random.Generator) -> dict[str, Floats]:
    """By name, those of the seven that p has room for at this distance. p must descend."""
    k = len(p)
    # Neighbours are paired, and a strictly largest cell is left out.
    upper = np.arange(1 if k > 2 and p[0] > p[1] else 0, k - 1, 2)
    room = p[upper + 1]
    found = {}
    if room.sum() >= _NEARLY * tv:
        moved = min(tv, room.sum() * (1 - 1e-9))
        moves = {
            "pairs, by the 2/3 power": _capped(room ** (2 / 3), room, moved),
            "pairs, in proportion": room * moved / room.sum(),
            "the heaviest pairs": _first(room, moved),
            "the lightest pairs": _first(room[::-1], moved)[::-1],
        }
        found = {name: _paired(p, upper, move, rng) for name, move in moves.items()}
    top, lighter = np.arange(k) < min(_TOP, k // 2), np.arange(k) >= k // 2
    for name, gain in ("onto the top", p * top), ("onto the lighter half", lighter * 1.0):
        rest = p * (gain == 0)
        if rest.sum() >= tv and gain.any():
            found[name] = p + tv * (gain / gain.sum() - rest / rest.sum())
    lost = _first(p[::-1], tv)[::-1]
    if (rest := p * (lost == 0)).any():
        found["off the lightest"] = p - lost + tv * rest / rest.sum()
    return {name: np.maximum(q, 0) / np.maximum(q, 0).sum() for name, q in found.items()}


def _first(room: Floats, total: float) -> Floats:
    """Amounts that add to ``total``, by filling each cell's room in turn."""
    return np.clip(total - (np.cumsum(room) - room), 0, room)


def _capped(shape: Floats, room: Floats, total: float) -> Floats:
    """Amounts that add to ``total``, in proportion to ``shape`` as far as each has room."""

    def surplus(scale: float) -> float:
        return float(np.minimum(scale * shape, room).sum() - total)

    return np.asarray(np.minimum(optimize.brentq(surplus, 0, 2, xtol=1e-300) * shape, room))


def _paired(p: Floats, upper: Ints, move: Floats, rng: np.random.Generator) -> Floats:
    """p with each ``move`` passed between the cell ``upper`` and the next, either way."""
    signed, q = move * rng.choice([-1, 1], len(move)), p.copy()
    q[upper] += signed
    q[upper + 1] -= signed
    return q
