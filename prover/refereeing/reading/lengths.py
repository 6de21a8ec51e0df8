"""All sequences of a statement have one length, and those of a paper need not.

So with x in R^d and a_1, ..., a_k, neither the d nor the k may pass to the other vector.
"""

from collections import Counter
from collections.abc import Iterable
from dataclasses import replace

from prover.refereeing.paper.conditions import Step
from prover.refereeing.paper.nodes import BIG_OPERATORS, walk
from prover.refereeing.reading.givens import Given
from prover.refereeing.reading.names import LengthError, Name, Names
from prover.refereeing.reading.selection import Selection


def without_leaks(selection: Selection, names: Names, is_limited: bool) -> Selection:
    """The selection without each given whose length would pass to an unrelated vector.

    If the link ``is_limited``, a sum of its own sets the length, and a given's sum adds nothing.
    """
    by_length: dict[frozenset[Name], list[Given]] = {}
    for given in selection.givens:
        if given.unsized or (given.has_limits and not is_limited):
            by_length.setdefault(given.names & names.lengths, []).append(given)
    groups = (x for x in by_length.values() if _unrelated(_sequences(x), selection, names))
    leaking = [given for group in groups for given in group]
    if not leaking:
        return selection
    kept = (x.unsized if x in leaking else x for x in selection.givens)
    return replace(selection, givens=[x for x in kept if x], is_cut=True)


def conventions(
    step: Step, selection: Selection, names: Names, summed: set[Name], own: set[Name]
) -> tuple[str, ...]:
    """What a proof takes for granted of a vector beside the link's sums over ``summed``.

    Raises LengthError if the link also computes with the limit of such a sum.
    """
    nodes = list(walk(step.left + step.right))
    scripts = (x.sub + x.sup for x in nodes if x.head in BIG_OPERATORS)
    in_limits = Counter(x.head for script in scripts for x in walk(script))
    limits = {x for x in names.lengths if x.symbol and x.symbol.head in in_limits}
    sized = _sequences(x for x in selection.givens if x.unsized and x.names & limits)
    apart = _unrelated(summed | sized, selection, names) & own
    if not (summed and apart):
        return ()
    vector, elsewhere = min(x.written for x in apart), Counter(x.head for x in nodes) - in_limits
    if any(x.symbol and x.symbol.head in elsewhere for x in limits):
        raise LengthError(f"{vector} may not have an entry for each term of the sum")
    return (f"{vector} has an entry for each term of the sum",)


def _sequences(givens: Iterable[Given]) -> set[Name]:
    return {name for given in givens for name in given.names if name.role == "sequence"}


def _unrelated(sequences: set[Name], selection: Selection, names: Names) -> set[Name]:
    """The vectors in norms and the like that nothing shows to be as long as these sequences."""
    reached = set(sequences)
    groups = names.groups | {x.names for x in selection.givens if x.trusted and x.is_entrywise}
    while more := [x for x in groups if x & reached and not x <= reached]:
        reached.update(*more)
    return {name for group in names.groups for name in group} - reached
