"""``prove``: read, search, and return what the kernel has accepted."""

from collections.abc import Iterable

from prover.errors import ContradictionError
from prover.kernel.certificate import Refutation
from prover.language.reading import read
from prover.result import Result


def prove(statement: object, assume: Iterable[object] | str = ()) -> Result:
    """Decide an inequality between power sums, for sequences of every length.

    ``statement`` is plain text, LaTeX, a sympy relation, or rows of exponents that each end
    in a power. ``assume`` holds hypotheses, as text or sympy relations. Bad input raises
    InputError, a ValueError.

    A pure product is always decided, by one linear program with a variable for each pair of a
    sum on the smaller side and one on the larger (Valiant and Valiant, "An automatic
    inequality prover and instance optimal identity testing", 2017). Beyond that the verdict
    may be "unknown".

    >>> prove("sum(x*y)^2 <= sum(x^2) * sum(y^2)", assume=["x real", "y real"]).verdict
    'proved'
    >>> prove([(2, 1), (1, -2)]).counterexample.expand()
    {'x': [Fraction(1, 1), Fraction(1, 1)]}
    """
    reading = read(statement, assume)
    # Importing cvxpy takes a second, which a typo should not have to wait for.
    from prover.search.decide import decide

    try:
        outcome = decide(reading.statement)
    except ContradictionError as error:
        hint = reading.on_contradiction(error.positive)
        raise ContradictionError(error.message + hint, error.positive) from None
    hints = reading.on_refutation(outcome) if isinstance(outcome, Refutation) else ()
    return Result(outcome, tuple(hints))
