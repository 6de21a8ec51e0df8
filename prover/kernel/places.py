"""The indices at which there is plainly an entry."""

from fractions import Fraction

from prover.kernel.aggregates import Aggregates
from prover.kernel.algebra import (
    LENGTH,
    ONE,
    UNIT,
    alone,
)
from prover.kernel.atoms import (
    Position,
)
from prover.kernel.neighbours import is_wrap
from prover.kernel.statement import Statement
from prover.kernel.terms import (
    FIRST,
    Add,
    Apply,
    Index,
    Neg,
    Number,
    Term,
    Var,
)

(_POSITION,) = alone(Position())


def is_place(reader: Aggregates, statement: Statement, index: Term) -> bool:
    """Whether there is plainly an entry at this index.

    So there is at 1, n and wrap(i + k, n), and at a whole number known to lie from 1 to n.
    """
    length = Var(statement.length)
    is_round = is_wrap(index) and index.args[1:] == (length,)
    letters = (Index(), length) if is_round else (length, *map(Var, statement.whole))
    for part in (index.args[0] if is_round else index).walk():
        is_whole = isinstance(part, Number) and part.value.denominator == 1
        if not (is_whole or isinstance(part, Add | Neg) or part in letters):
            return False
    if is_round:
        return True
    gaps = reader.value(index) - ONE, alone(LENGTH) - reader.value(index)
    return all(reader.group(gap).unsigned or reader.is_positive(gap + ONE) for gap in gaps)


def plainest(reader: Aggregates, statement: Statement, place: Term) -> Term:
    """One way to write each place on the circle: wrap(n + 1, n) is 1, and wrap(i, n) is i."""
    position = reader.value(place.args[0] if is_wrap(place) else place)
    is_whole = all(number.denominator == 1 for number in position.values())
    if not (is_whole and position.keys() <= {UNIT, _POSITION, *alone(LENGTH)}):
        return place
    length = Var(statement.length)
    offset, moves = position.get(UNIT, Fraction(0)), position.get(_POSITION, 0)
    step = Number(offset) if offset >= 0 else Neg(Number(-offset))
    if moves == 1:
        return Apply("wrap", (Add((Index(), step)), length)) if offset else Index()
    if not moves and offset in (0, 1):
        return FIRST if offset else length
    return place if moves else Apply("wrap", (step, length))
