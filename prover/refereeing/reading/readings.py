"""Builds the problem for each way to read a step."""

from dataclasses import replace

from prover import limits
from prover.refereeing.paper.conditions import Step
from prover.refereeing.paper.nodes import ORDERS, is_random_operator, letters, walk
from prover.refereeing.reading import conventions, lengths, pointwise, shapes, vectors
from prover.refereeing.reading.givens import Given
from prover.refereeing.reading.names import LengthError, Name, Names, UnreadableError
from prover.refereeing.reading.obstacles import obstacle
from prover.refereeing.reading.problems import Problem, Reading
from prover.refereeing.reading.selection import select
from prover.refereeing.reading.translation import Translator, Within
from prover.refereeing.reading.verbatim import verbatim

_CLAIMS = {*ORDERS, "=", r"\lesssim", r"\gtrsim"}


def problem_of(step: Step, reading: Reading) -> Problem:
    """The step under one reading. Raises UnreadableError if it has no such reading."""
    if reading == "verbatim":
        return verbatim(step)
    if step.relation not in _CLAIMS:
        raise UnreadableError(f"{step.relation} is no equation or inequality between numbers")
    nodes = list(walk(step.left + step.right))
    if len(nodes) > limits.LINK_SYMBOLS:
        raise UnreadableError(f"it has more than {limits.LINK_SYMBOLS:,} symbols")
    if reading in ("expectations", "outcomes") and not any(map(is_random_operator, nodes)):
        raise UnreadableError
    if reading == "cancelled":
        # Its one use is to rid the link of an unknown number.
        left, right = shapes.cancelled(step.left, step.right, step.notation)
        whole, found = (
            problem_of(step, "sums"),
            problem_of(replace(step, left=left, right=right), "sums"),
        )
        if found.obstacle or all(x.symbol for x in whole.names):
            raise UnreadableError
        return found
    if reading == "outcomes":
        found = problem_of(pointwise.at_each_outcome(step), "sums")
        return replace(found, conventions=(*found.conventions, pointwise.CONVENTION))
    if reading == "expectations" and (measured := pointwise.under_its_measure(step)):
        found = _built(measured, Translator(step.notation, reading, Names()))
        return replace(found, conventions=(*found.conventions, pointwise.ONE_MEASURE))
    if reading != "powers":
        try:
            return _built(step, Translator(step.notation, reading, Names()))
        except LengthError:
            return _built(step, Translator(step.notation, reading, Names(), hides_norms=True))
    if not any(x.kind == "bracket" and letters(x.sup) for x in nodes):
        raise UnreadableError
    return _built(step, Translator(step.notation, "sums", Names(), hides_powers=True))


def _built(step: Step, translator: Translator) -> Problem:
    """The problem from the step's two sides, the conditions on their names, and the conventions."""
    names = translator.names
    # The first pass only learns which letters are numbers, vectors and indices.
    try:
        _sides(step, translator)
    except UnreadableError:
        if not (names.vectors or names.random):
            raise
    names.start_again()
    (left, on_left), (right, on_right) = _sides(step, translator)
    own, taken_for_granted = on_left | on_right, tuple(sorted(names.conventions))
    _refuse_doubtful_names(step, translator, own)
    limited = set(names.limited)
    selection = select(step, translator, on_left, on_right)
    implied = conventions.implied(step, names, own, selection.givens)
    selection = replace(selection, givens=[*selection.givens, *implied])
    selection = lengths.without_leaks(selection, names, bool(limited))
    taken_for_granted += lengths.conventions(step, selection, names, limited, own)
    found = Problem(
        left, step.relation, right, frozenset(own), tuple(selection.givens), taken_for_granted,
        tuple(conventions.narrowing(step, names, own, selection.givens)),
        obstacle(step, names, (on_left, on_right), selection),
        lengths=names.lengths,
    )  # fmt: skip
    near = [x for k, x in enumerate(found.givens) if found.distance(k) < 2]
    alone = obstacle(step, names, (on_left, on_right), replace(selection, givens=near))
    is_self_contained = not (alone or _has_far_bound(step, found, near))
    return replace(found, is_self_contained=is_self_contained)


def _has_far_bound(step: Step, problem: Problem, near: list[Given]) -> bool:
    """Whether a given with other names in it says more of the claim's than the ``near`` ones do."""
    tied = {name for x in near if x.trusted and len(x.names) > 1 for name in x.subjects}
    # With k = L/m, what is assumed of L and m is a bound on k.
    reached = problem.names.union(*(x.names for x in near if x.trusted and x.is_equation))
    for given in (x for x in problem.givens if x.trusted and x not in near):
        if given.index is not None and given.names <= reached:
            if step.premises[given.index].is_hypothesis:
                return True
        subjects = given.subjects & problem.names
        if subjects and given.index is not None:
            is_only_bound = not given.is_equation and not subjects <= tied
            if is_only_bound or step.premises[given.index].is_hypothesis:
                return True
    return False


def _sides(step: Step, translator: Translator) -> list[tuple[str, set[Name]]]:
    """The text and the names of each side. An equation may be one between vectors."""
    sides = step.left, step.right
    is_vector = step.relation == "=" and translator.mode == "sums"
    is_vector = is_vector and any(vectors.has_bare_vector(translator, x) for x in sides)
    return [translator.side(x, Within(), is_vector) for x in sides]


def _refuse_doubtful_names(step: Step, translator: Translator, own: set[Name]) -> None:
    """Raises UnreadableError if one of the link's names may not be what it was taken for."""
    names, notation = translator.names, step.notation
    if any(x.role == "sequence" and x.written in names.numbers & names.random for x in own):
        raise UnreadableError("a random variable stands outside its expectation")
    if translator.mode == "expectations" and not names.measures:
        raise UnreadableError
    described = conventions.only_described(step)
    if unsure := [x.written for x in own if x.role == "scalar" and x.symbol in described]:
        raise UnreadableError(f"{min(unsure)} is described in words, and may be no real number")
    if notation.has_other_arithmetic:
        raise UnreadableError("the section may not compute with real numbers")
    if names.has_clash():
        raise UnreadableError("a letter is both an index and a number")
    # Two norms of a function compare in another way than those of a sequence.
    for name in (x for x in own if x.role == "sequence" and len(names.orders) > 1):
        symbol = name.symbol
        kind = notation.kind(symbol) if symbol else "function"
        is_finite = kind in ("vector", "uniform") or name in names.distributions
        is_function = kind in ("function", "random") or notation.has_integrals
        if symbol:
            is_finite |= symbol.is_bold
            is_function |= symbol.name in shapes.FUNCTION_LETTERS
        if is_function and not is_finite:
            raise UnreadableError
