"""``prove``: read, search, and return what the kernel has accepted."""

import math
from collections.abc import Callable, Iterable
from contextlib import suppress
from functools import partial

from prover import clock
from prover.errors import ContradictionError, InputError
from prover.kernel.certificate import Outcome, Refutation, Undecided
from prover.kernel.context import Context
from prover.kernel.syntax import Statement
from prover.language.reading import read
from prover.language.repair import Repair
from prover.result import Result

DEFAULT_SECONDS = 30
_REPAIR_SECONDS = 5


def prove(
    statement: object, assume: Iterable[object] | str = (), *, timeout: float | None = None
) -> Result:
    """Decide an inequality between power sums, for sequences of every length.

    ``statement`` is plain text, LaTeX, a sympy relation, or rows of exponents that each end
    in a power. ``assume`` holds hypotheses, as text or sympy relations. Bad input raises
    InputError, a ValueError.

    A pure product is always decided, by one linear program with a variable for each pair of a
    sum on the smaller side and one on the larger (Valiant and Valiant, "An automatic
    inequality prover and instance optimal identity testing", 2017). Beyond that the verdict
    may be "unknown". So it is after ``timeout`` seconds of search, which by default is unlimited
    for a pure product, and 30 for any other statement.

    >>> prove("sum(x*y)^2 <= sum(x^2) * sum(y^2)", assume=["x real", "y real"]).verdict
    'proved'
    >>> prove([(2, 1), (1, -2)]).counterexample.expand()
    {'x': [Fraction(1, 1), Fraction(1, 1)]}
    """
    reading = read(statement, assume)
    try:
        outcome = search(reading.statement, timeout)
    except ContradictionError as error:
        hint = reading.on_contradiction(error.positive)
        raise ContradictionError(error.message + hint, error.positive) from None
    if not isinstance(outcome, Refutation):
        return Result(outcome)
    return Result(outcome, tuple(reading.on_refutation(outcome)), partial(_repair, outcome))


def _repair(refutation: Refutation) -> Repair | None:
    """Only a suggestion, so it gets little time, and its troubles don't spoil the verdict."""
    from prover.search.exponents.nearest_true import nearest_true

    with suppress(clock.OutOfTimeError, InputError), clock.limit(_REPAIR_SECONDS):
        return nearest_true(refutation)
    return None


def search(statement: Statement, timeout: float | None = None) -> Outcome:
    if not _is_pure_product(statement) and timeout is None:
        timeout = DEFAULT_SECONDS
    # Importing cvxpy takes a second, which a statement that is refused should not wait for.
    from prover.search.decide import decide

    method: Callable[[Statement], Outcome] = decide
    if statement.parameters:
        from prover.search.exponents.parametric import decide_for_all

        method = decide_for_all
    try:
        with clock.limit(math.inf if timeout is None else timeout):
            return method(statement)
    except clock.OutOfTimeError:
        return Undecided(statement, f"the search reached its time limit of {timeout:g} s")


def _is_pure_product(statement: Statement) -> bool:
    if statement.parameters:
        return False
    context = Context.of(statement, range(1, len(statement.hypotheses) + 1))
    fact = context.fact(statement.claim[0])
    plain = [
        len(x) == 1 and not any(a.has_brackets for a in x.atoms()) for x in (fact.small, fact.big)
    ]
    return all(plain) and not statement.hypotheses and len(statement.claim) == 1
