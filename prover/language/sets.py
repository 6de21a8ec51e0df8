"""Sets of indices: one that all sums run over is the range itself, and any other is a subset."""

from dataclasses import dataclass, replace

from prover.errors import InputError, Place
from prover.kernel.terms import (
    Add,
    Apply,
    Defined,
    Entry,
    Mul,
    Neg,
    Range,
    Reduce,
    Term,
    Var,
    with_args,
)
from prover.language import build, letters, vocabulary
from prover.language.draft import Draft
from prover.language.guesses import Guess
from prover.language.letters import LENGTH, UNNAMED, Clause

# The p_M of a norm: a sequence, and the indicator of the set that it is taken on.
_RESTRICTED = "#restricted"


@dataclass(frozen=True)
class IndexSet:
    """The name of the range, if it has one.

    ``named_at`` has the places of the aggregates that say that they run over it. It is empty if
    the others can only do so too.
    """

    name: str = ""
    named_at: frozenset[Place | None] = frozenset()


def size(member: Term) -> Term:
    """The number of members of a set, from its indicator at the unnamed index."""
    return Reduce("sum", member, letter=UNNAMED, place=member.place)


def restricted(vector: Term, member: Term) -> Term:
    """A stand-in for the vector on the set with this indicator, until ``settle_sets`` runs."""
    marks = unindexed(member)
    if UNNAMED in marks.names():
        raise InputError("expected the name of a set here", vector.place)
    return Apply(_RESTRICTED, (vector, marks))


def _is_restricted(term: Term) -> bool:
    return isinstance(term, Apply) and term.function == _RESTRICTED


def settle_sets(draft: Draft) -> IndexSet:
    """Drop the set that is the range from the conditions, and declare the others as subsets."""
    if not draft.sets:
        return IndexSet()
    found = IndexSet()
    wholes = sorted(draft.whole_sets - draft.subsets)
    if wholes and (others := sorted(draft.alphabets - draft.subsets)):
        advice = f"for a part of {wholes[0]}, assume '{others[0]} subset'"
        raise vocabulary.outside("two different ranges", draft.sets[others[0]], advice)
    if len(wholes) == 1:
        draft.change(_Removal(wholes[0], everywhere=True).clause)
        found = IndexSet(wholes[0] if len(draft.sets) == 1 and not _has_range(draft) else "")
        del draft.sets[wholes[0]]
    elif len(draft.sets) == 1 and not draft.subsets and not _has_range(draft):
        found = _as_the_range(draft, *draft.sets)
        if found.name:
            return found
    for name, place in draft.sets.items():
        if name not in draft.subsets:
            doubt = f"{name} may or may not be empty"
            draft.guesses.append(Guess(doubt, f"{name} subset", (f"sum({name}) >= 1",)))
        draft.set_role(name, "sequence", place)
        draft.subsets.add(name)
    draft.change(lambda clause: clause.rewritten(_zero_outside))
    return found


def _has_range(draft: Draft) -> bool:
    """Whether limits or a dimension number the entries."""
    spans = [x.range for x in draft.walk() if isinstance(x, Reduce) and x.letter != letters.COUNTER]
    spans += [span for clause in draft.clauses for _, span in clause.over]
    return bool(draft.dimensions) or any(span.ends for span in spans)


def _as_the_range(draft: Draft, name: str) -> IndexSet:
    """Takes the set for the whole range, unless the statement shows that there is more.

    If it does, the draft stays as it is and the result has no name.
    """
    removal = _Removal(name, everywhere=False)
    claim, hypotheses = (
        [removal.clause(x) for x in part] for part in (draft.claim, draft.hypotheses)
    )
    parts = [x for clause in claim + hypotheses for x in clause.walk()]
    if any(isinstance(x, Var | Entry) and x.name == name for x in parts):
        return IndexSet()
    # Authors write x in X for all there is.
    is_whole = name not in "IJ" and name != name.lower() and name.lower() in draft.index_letters
    if not is_whole:
        bare = [x for x in parts if x.bound and x.place not in removal.places]
        if any(
            x in draft.inner_products or (isinstance(x, Defined) and x.kind != "mean") for x in bare
        ):
            return IndexSet()
        sums = [x for clause in claim for x in clause.walk() if isinstance(x, Reduce)]
        on_set = {unindexed(x) for x in sums if x.place in removal.places}
        if any(unindexed(x) in on_set for x in sums if x.place not in removal.places):
            return IndexSet()
    draft.claim, draft.hypotheses = claim, hypotheses
    return IndexSet(name, frozenset() if is_whole else frozenset(removal.places))


def unindexed(term: Term) -> Term:
    """The term with a bare name for each entry."""
    return build.rewrite(term, lambda x: Var(x.name) if isinstance(x, Entry) else None)


class _Removal:
    """Takes "i in S" out of the ranges, and with ``everywhere`` makes it true elsewhere too."""

    def __init__(self, name: str, everywhere: bool) -> None:
        self._name, self._everywhere = name, everywhere
        self.places: set[Place | None] = set()

    def clause(self, clause: Clause) -> Clause:
        over = tuple((letter, self._range(letter, span)) for letter, span in clause.over)
        return replace(clause, over=over).changed(self._term)

    def _range(self, letter: str, span: Range) -> Range:
        factors = build.factors_of(span.condition) if span.condition else ()
        kept = [x for x in factors if x != Entry(self._name, Var(letter))]
        return Range(span.ends, build.mul(kept) if kept else None)

    def _term(self, term: Term) -> Term:
        member = Entry(self._name, Var(UNNAMED))
        if term == size(member):
            return LENGTH
        if _is_restricted(term) and term.args[1] == Var(self._name):
            return term.args[0]
        if self._everywhere and isinstance(term, Var | Entry) and term.name == self._name:
            return build.number(1)
        if (
            isinstance(term, Reduce)
            and (span := self._range(term.letter, term.range)) != term.range
        ):
            self.places.add(term.place)
            term = replace(term, range=span)
        elif term.bound and Var(self._name) in term.walk():
            self.places.add(term.place)
        return with_args(term, [self._term(arg) for arg in term.args])


def _zero_outside(term: Term) -> Term | None:
    """For ``rewrite``: p_M as p on M and 0 elsewhere. Refuses an aggregate that the 0s change."""
    if _is_restricted(term):
        return build.mul(term.args[::-1])
    if term.bound and _is_restricted_here(term.args[0]):
        is_sum = isinstance(term, Reduce | Defined) and term.kind in ("sum", "norm", "max_norm")
        is_positive = not any(isinstance(order, Neg) for order in term.args[1:])
        if not (is_sum and is_positive and _vanishes_outside(term.args[0])):
            raise vocabulary.outside("different ranges in here", term.place, "write a sum")
    return None


def _is_restricted_here(term: Term) -> bool:
    """Whether some p_M stands in the term, outside every aggregate."""
    return _is_restricted(term) or any(map(_is_restricted_here, term.args[term.bound :]))


def _vanishes_outside(term: Term) -> bool:
    """Whether the term is 0 outside the sets of its restricted vectors."""
    if isinstance(term, Add | Neg):
        return all(map(_vanishes_outside, term.args))
    return _is_restricted(term) or (
        isinstance(term, Mul) and any(map(_vanishes_outside, term.args))
    )
