"""Why a counterexample to a link would be no verdict. A false alarm costs more than a silence."""

from collections.abc import Iterable, Sequence
from typing import Literal, NamedTuple

from prover.refereeing.paper.conditions import Step
from prover.refereeing.paper.nodes import DEFINING, ORDERS, is_name, is_symbol, latex, letters
from prover.refereeing.reading.conventions import is_defined
from prover.refereeing.reading.givens import Given
from prover.refereeing.reading.names import Name, Names
from prover.refereeing.reading.selection import Selection

_NAMED_IN_A_REASON = 3


class Obstacle(NamedTuple):
    """If it ``is_hopeless``, no proof can be expected either."""

    status: Literal["skipped", "unknown"]
    reason: str
    is_hopeless: bool = False


def obstacle(
    step: Step, names: Names, sides: Sequence[set[Name]], selection: Selection
) -> Obstacle | None:
    """What keeps a counterexample from being a verdict. ``sides`` are the names of each side."""
    link = _Link(step, names, sides, selection)
    if found := link.lone_name() or link.unknown_numbers():
        return found
    if step.doubt:
        return Obstacle("skipped", step.doubt)
    reason = link.unexplained_name() or link.unread_condition()
    reason = reason or link.omitted_equation() or link.loose_names()
    if step.relation not in (*ORDERS, "="):
        reason = "its hidden constant may depend on its letters"
    elif r"\log is natural" in names.conventions and step.notation.logarithm == "unsure":
        reason = reason or r"the paper has both \log and \ln, so the base may be 2"
    return Obstacle("unknown", reason) if reason else None


def _rests_on(names: Iterable[Name]) -> str:
    texts = sorted(x.written.replace("#", "i") for x in names)[:_NAMED_IN_A_REASON]
    return f"it rests on more than we found about {', '.join(texts) or 'its letters'}"


def _of(givens: Iterable[Given]) -> set[Name]:
    return {name for given in givens for name in given.names}


class _Link:
    def __init__(
        self, step: Step, names: Names, sides: Sequence[set[Name]], selection: Selection
    ) -> None:
        self._step, self._names, self._selection = step, names, selection
        self._left, self._right = sides
        self._own = self._left | self._right
        self._stated = [x for x in selection.givens if x.trusted and x.index is not None]
        self._equations = [x for x in self._stated if x.is_equation]
        self._tied = _of(x for x in self._stated if len(x.names) > 1)

    def lone_name(self) -> Obstacle | None:
        """An obstacle if a side is one name of which nothing else speaks, as in a definition."""
        step, left, right = self._step, self._left, self._right
        for side, own, other in ((step.left, left, right), (step.right, right, left)):
            name = next(iter(own), None)
            if (
                name
                and own == {name}
                and is_name(side)
                and name.role == "scalar"
                and name not in other | self._tied
            ):
                is_bounded = bool(name.bounds) or name in _of(self._stated)
                if other or not is_bounded:
                    reason = "it defines or bounds" if name.symbol else "we found nothing about"
                    return Obstacle("skipped", f"{reason} {name.written}", not is_bounded)
        return None

    def unknown_numbers(self) -> Obstacle | None:
        """An obstacle if the link has an unknown number, itself or through an equation."""
        unknown = {x for x in self._own | _of(self._equations) if not x.symbol}
        # One that an equation gives in known terms is known. Twice, for a chain of two.
        for given in self._equations * 2:
            if len(given.names & unknown) == 1:
                unknown -= given.subjects
        reaching = self._own | _of(x for x in self._equations if x.subjects & self._own)
        if self._names.measures:
            return Obstacle("skipped", "it rests on more than we found about its random variables")
        return Obstacle("skipped", _rests_on(unknown & reaching)) if unknown & reaching else None

    def unexplained_name(self) -> str:
        """The reason, if a name has a meaning in the paper that the statement lacks."""
        notation = self._step.notation
        defined = {name for x in self._equations for name in x.subjects}
        for given in (x for x in self._equations if x.subjects == x.names and x.names & self._own):
            # With d = t, all that we know of d is in the t.
            for other in given.names - self._own - _of(x for x in self._stated if x is not given):
                return f"it rests on what {other.written} is"
        plain = {x.name for x in self._own}
        for name in sorted(self._own - defined, key=lambda x: x.name):
            if not (symbol := name.symbol):
                continue
            is_constant = notation.kind(symbol) == "constant" or symbol.name == "C"
            is_constant |= symbol.name == "c" and "b" not in plain
            if (
                is_defined(name, notation)
                or name.role == "set"
                or (is_constant and name not in self._tied)
            ):
                return f"it rests on what {name.written} is"
            siblings = [x for x in self._own - {name} if x.symbol and x.symbol.head == symbol.head]
            if (
                siblings
                and letters(symbol.sub + symbol.sup)
                and defined.isdisjoint(siblings)
                and name not in self._tied
            ):
                sibling = min(x.written for x in siblings)
                return f"it may rest on how {name.written} and {sibling} are related"
        return ""

    def unread_condition(self) -> str:
        """The reason, if a condition on the link's letters is not in the statement."""
        heads = {x.symbol.head for x in self._own if x.symbol}
        for premise in self._selection.unread:
            subject = letters(premise.left[:1])
            if premise.is_in_words and premise.trusted and subject & heads:
                return f"it may rest on {latex(premise.left)} being {premise.words}"
            is_ours = premise.letters <= heads or bool(subject & heads - self._step.notation.counts)
            is_ours &= not premise.defines or bool(subject & heads)
            is_type = premise.relation in (r"\in", r"\to", r"\mapsto") and not premise.is_authors
            if premise.verbatim or (
                premise.trusted and is_ours and not (is_type or premise.is_derived)
            ):
                return f"it may rest on {premise.text}, which can't be read"
        return ""

    def omitted_equation(self) -> str:
        """The reason, if an equation between the link's letters was too wide to be taken in."""
        premises, notation = self._step.premises, self._step.notation
        symbols = {x.symbol for x in self._own if x.symbol}
        heads = {x.head for x in symbols} - notation.counts
        taken = [premises[x.index] for x in self._selection.givens if x.index is not None]
        defined = {x.left for x in taken if x.defines}
        ties = [x.letters for x in premises if x.trusted and x.is_hypothesis and len(x.letters) > 1]
        for premise in (x for x in premises if x.relation in ("=", *DEFINING)):
            is_ours = is_symbol(premise.left) and premise.left[0] in symbols
            used = letters(premise.right)
            is_omitted = premise not in taken and premise.left not in defined and used & heads
            # A doubtful k = L/m does not bring in what is assumed of L and m.
            is_cut_short = not premise.trusted and any(x <= used for x in ties)
            if is_ours and (is_omitted or is_cut_short):
                return f"it may rest on {premise.text}"
        return ""

    def loose_names(self) -> str:
        """The reason, if nothing ties a name on one side to the rest, as a missed fact may."""
        step, (left, right) = self._step, (self._left, self._right)
        related = _of(x for x in self._stated if len(x.names) > 1 and not x.defined)
        for given in self._stated * 2:
            # A defined name stands for those of its definition.
            named = given.defined - related
            left, right = (
                x - named | given.names - named if x & named else x for x in (left, right)
            )
        settled = {x for x in left | right if x.written in self._names.limits}
        settled |= {x for given in self._selection.givens if given.is_uniform for x in given.names}
        sequences = {x for x in self._own if x.role == "sequence"} - settled
        if len(sequences) == 1:
            settled |= sequences & self._names.distributions
        own = [one - other - related - settled for one, other in ((left, right), (right, left))]
        loose = own[0] | own[1]
        unbounded = {
            x
            for x in loose - _of(self._stated)
            if not (x.symbol and x.symbol.head in step.notation.counts)
        }
        # One function of one letter may well be compared with a number.
        is_odd = bool(unbounded) and (len(loose) > 1 or bool(left and right))
        is_doubtful = all(own) or is_odd or (loose and step.relation == "=")
        return _rests_on(loose) if is_doubtful or self._selection.is_cut else ""
