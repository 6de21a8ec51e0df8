"""``prove``: read, search, and return what the kernel has accepted."""

import importlib
import math
import os
from collections.abc import Iterable
from contextlib import suppress
from functools import partial

from prover import clock
from prover.errors import ContradictionError, InputError, TooLargeError
from prover.kernel.atoms import Position, Prime, Reduced, Symbol, all_parts
from prover.kernel.certificate import Cases, Outcome, Proof, Refutation, Undecided
from prover.kernel.context import Context
from prover.kernel.statement import Domain, Statement
from prover.language.hints import Reading
from prover.language.reading import read
from prover.language.repair import Repair
from prover.language.series import is_refuted_too
from prover.result import Result

DEFAULT_SECONDS = 30
_REPAIR_SECONDS = 5
# Without a reading there is no result, so it may take this much longer than the time limit.
_READING_GRACE = 0.5
_ONLY_PARTIAL_SUMS = "it fails for some partial sums, but may still hold in the limit"
_NEEDS_CONVERGENCE = "it fails without the hypothesis that a series converges, which can't be used"
_OF_SERIES = {
    False: "It holds for all partial sums, and so for the series wherever they converge.",
    True: "No term is negative, so the infinite series is at least this partial sum.",
}


def prove(
    statement: object,
    assume: Iterable[object] | str = (),
    *,
    timeout: float | None = None,
    macros: str | os.PathLike[str] | None = None,
) -> Result:
    """Decide an inequality, for sequences of every length.

    ``statement`` is plain text, LaTeX, a sympy relation, or rows of exponents that each end
    in a power. ``assume`` holds hypotheses, as text or sympy relations. ``macros`` is a LaTeX
    file whose definitions the texts may use. Bad input raises InputError, a ValueError.

    A pure product is always decided, by one linear program with a variable for each pair of a
    sum on the smaller side and one on the larger (Valiant and Valiant, "An automatic
    inequality prover and instance optimal identity testing", 2017). Beyond that the verdict
    may be "unknown". So it is after ``timeout`` seconds in all, which by default is unlimited
    for a pure product, and 30 for any other statement.

    >>> prove("sum(x*y)^2 <= sum(x^2) * sum(y^2)", assume=["x real", "y real"]).verdict
    'proved'
    >>> prove([(2, 1), (1, -2)]).counterexample.expand()
    {'x': [Fraction(1, 1), Fraction(1, 1)]}
    """
    if macros is not None:
        from prover.language.latex.macros.expansion import load

        statement, *assume = load(macros).expand_all(
            [statement, *([assume] if isinstance(assume, str) else assume)]
        )
    deadline = clock.deadline_in(math.inf if timeout is None else timeout)
    try:
        with clock.until(deadline + _READING_GRACE):
            reading = read(statement, assume)
    except clock.OutOfTimeError:
        raise TooLargeError(f"reading it took over the time limit of {timeout:g} s") from None
    with clock.until(deadline):
        try:
            outcome = search(reading.statement, timeout)
        except ContradictionError as error:
            hint = reading.on_contradiction(error.positive)
            raise ContradictionError(error.message + hint, error.positive) from None
        if isinstance(outcome, Refutation) and reading.assumes_convergence:
            outcome = Undecided(outcome.statement, _NEEDS_CONVERGENCE)
        if isinstance(outcome, Refutation) and reading.has_series:
            if not is_refuted_too(outcome.statement, outcome.statement.claim[outcome.link - 1]):
                outcome = Undecided(outcome.statement, _ONLY_PARTIAL_SUMS)
        if isinstance(outcome, Refutation) and reading.guesses:
            _demand_refuted_either_way(reading, timeout)
    if reading.has_series and not isinstance(outcome, Undecided):
        return Result(outcome, (_OF_SERIES[isinstance(outcome, Refutation)],))
    if isinstance(outcome, Refutation):
        return Result(outcome, tuple(reading.on_refutation(outcome)), partial(_repair, outcome))
    domains = outcome.statement.sequences
    by_default = [x for x in domains if domains[x] == "positive" and x not in reading.with_domain]
    if isinstance(outcome, Undecided) or not by_default:
        return Result(outcome)
    return Result(outcome, _widen=partial(_widened, outcome, by_default))


def _demand_refuted_either_way(reading: Reading, timeout: float | None) -> None:
    """A counterexample to the widest reading settles nothing, unless the narrowest has one too."""
    assert reading.narrowest is not None
    try:
        if isinstance(search(reading.narrowest(), timeout), Refutation):
            return
    except ContradictionError:
        # Then the only other reading is none that anyone means.
        if len(reading.guesses) == 1:
            return
    except (InputError, clock.OutOfTimeError):
        pass
    doubts = "; ".join(map(str, reading.guesses))
    raise InputError(f"the statement is false as read, but that rests on a guess. {doubts}")


def _widened(proof: Proof | Cases, names: list[str], domain: Domain) -> Outcome:
    from prover.search.widening import widened

    return widened(proof, names, domain)


def _repair(refutation: Refutation) -> Repair | None:
    """Only a suggestion, so it gets little time, and its troubles don't spoil the verdict."""
    from prover.search.exponents.nearest_true import nearest_true

    with suppress(clock.OutOfTimeError, InputError), clock.limit(_REPAIR_SECONDS):
        return nearest_true(refutation)
    return None


def search(statement: Statement, timeout: float | None = None) -> Outcome:
    """Without a ``timeout``, only a pure product may take longer than the default."""
    # The search takes a while to load, which a statement that is refused should not wait for.
    from prover.search.decide import decide
    from prover.search.exponents.parametric import decide_for_all

    if timeout is not None:
        # cvxpy otherwise loads on first use, which would take up much of a short limit.
        importlib.import_module("cvxpy")
    seconds = DEFAULT_SECONDS if timeout is None else timeout
    deadline = clock.deadline_in(seconds)
    try:
        with clock.until(deadline):
            if statement.parameters:
                return decide_for_all(statement)
            context = Context.of(statement)
        is_unlimited = timeout is None and _is_pure_product(context)
        with clock.until(math.inf if is_unlimited else deadline):
            return decide(statement, context=context)
    except clock.OutOfTimeError:
        return Undecided(statement, f"the search reached its time limit of {seconds:g} s")


def _is_pure_product(context: Context) -> bool:
    statement = context.statement
    fact = context.fact(statement.claim[0])
    atoms = all_parts(fact.small.atoms() + fact.big.atoms())
    is_plain = all(isinstance(a.of or a, Prime | Symbol | Position | Reduced) for a in atoms)
    is_product = len(fact.small) == len(fact.big) == 1
    return is_plain and is_product and not statement.hypotheses and len(statement.claim) == 1
