"""Picks the conditions that bear on a link, and puts them in its names."""

from dataclasses import dataclass, replace

from prover.refereeing.paper.conditions import Premise, Step
from prover.refereeing.paper.nodes import letters
from prover.refereeing.reading import givens, instances
from prover.refereeing.reading.givens import Given
from prover.refereeing.reading.names import Name, UnreadableError
from prover.refereeing.reading.translation import Translator

# How often conditions may bring in further names, and how many one statement takes.
_ROUNDS, _MOST_GIVENS = 3, 14


@dataclass(frozen=True)
class Selection:
    """``unread`` bear on the link and can't be read. If it ``is_cut``, some were left out."""

    givens: list[Given]
    unread: list[Premise]
    is_cut: bool


def select(step: Step, translator: Translator, left: set[Name], right: set[Name]) -> Selection:
    """The conditions for a link, whose two sides have the names ``left`` and ``right``."""
    selector = _Selector(step, translator, left, right)
    taken = selector.gather()
    unread = [step.premises[k] for k in sorted(selector.failed - {x.index for x in taken})]
    taken = selector.pruned(taken)
    trusted, doubtful = ([x for x in taken if x.trusted == wanted] for wanted in (True, False))
    return Selection(
        trusted[:_MOST_GIVENS] + doubtful[:_MOST_GIVENS], unread, len(trusted) > _MOST_GIVENS
    )


class _Selector:
    def __init__(
        self, step: Step, translator: Translator, left: set[Name], right: set[Name]
    ) -> None:
        self._step, self._translator, self._names = step, translator, translator.names
        self._own, self._one_sided = left | right, left ^ right
        self._known = left | right
        self.failed: set[int] = set()

    def gather(self) -> list[Given]:
        """The conditions on the link's names, and then those on the names that these bring in."""
        step, link = self._step, self._step.left + self._step.right
        heads, taken = set(letters(link)), list[Given]()
        waiting = list(enumerate(step.premises))
        for _ in range(_ROUNDS):
            for index, premise in waiting:
                if premise.verbatim or heads & premise.letters:
                    for version, over in instances.versions(premise, link, self._translator):
                        found = self._given(index, version, over)
                        if found and all(
                            x.text != found.text or found.trusted > x.trusted for x in taken
                        ):
                            taken.append(found)
            more = {name for x in taken if x.trusted for name in x.names} - self._known
            if not more:
                break
            self._known |= more
            served = {x.index for x in taken}
            new_heads = {x for name in more for x in name.letters}
            heads |= new_heads
            waiting = [
                (k, x)
                for k, x in waiting
                if k not in served and (x.verbatim or x.letters & new_heads)
            ]
        return taken

    def _given(self, index: int, premise: Premise, over: frozenset[str]) -> Given | None:
        names, step = self._names, self._step
        before = names.copy()
        try:
            found = givens.given(premise, over, self._translator, index)
        except UnreadableError:
            self.failed.add(index)
            names.restore(before)
            return None
        is_ours = not found.names.isdisjoint(self._known) and self._is_worth_its_names(
            found, premise
        )
        if not is_ours or names.has_clash():
            self.failed.discard(index)
            names.restore(before)
            return None
        names.numbers -= names.random
        # A fact with the same letters on both sides is a claim of its own, and may be a slip too.
        is_claim = givens.shares_letters(premise, step.notation) and all(
            x.symbol for x in found.names
        )
        is_link = {premise.left, premise.right} == {step.left, step.right}
        return (
            replace(found, trusted=False) if premise.is_derived and (is_claim or is_link) else found
        )

    def _is_worth_its_names(self, given: Given, premise: Premise) -> bool:
        """Whether a given tells enough to pay for its new names, each of which slows the search."""
        known = given.names & self._known
        new = {x for x in given.names - known if x.written not in self._names.limits}
        if not new or premise.is_authors or premise.relation == r"\in":
            return True
        has_plain_names = all(x.role == "scalar" and x.symbol for x in new)
        if not premise.is_derived:
            return (
                has_plain_names
                or bool(given.subjects & known)
                or not all(map(self._is_parameter, known))
            )
        wanted = known & (self._one_sided | self._known - self._own)
        # Its sign may matter even if both sides have it, and only a fact can tell that.
        wanted |= {x for x in known if not x.symbol or x.written in self._names.random}
        is_link_between = (has_plain_names and len(known) > 1) or (
            given.is_equation and bool(given.subjects & known)
        )
        return bool(given.subjects & wanted) or (is_link_between and bool(wanted))

    def _is_parameter(self, name: Name) -> bool:
        return name.role == "scalar" and bool(
            name.symbol and name.symbol.head in self._step.notation.positive
        )

    def pruned(self, taken: list[Given]) -> list[Given]:
        """The givens without those that some name, of which nothing else speaks, can meet."""

        def is_idle(given: Given) -> bool:
            others = [x for x in taken if x is not given]
            tied = self._own.union(*(x.names for x in others if len(x.names) > 1))
            if len(given.names) == 1:
                return not given.names <= tied
            lone = given.names - tied.union(*(x.names for x in others)) - self._names.lengths
            if given.is_equation and not given.names - lone - given.subjects:
                # From E[Z] = 1/k or a norm, an unknown number of the link has at least a sign.
                is_signed = all(x.bounds or self._is_parameter(x) for x in lone)
                if is_signed and any(not x.symbol for x in given.subjects & self._own):
                    return False
            if given.is_equation and any(not x.symbol for x in lone):
                return True
            return any(
                given.is_equation or not self._is_parameter(x) for x in lone & given.subjects
            )

        while idle := [x for x in taken if is_idle(x)]:
            taken = [x for x in taken if x not in idle]
        # Of two ways to call one vector a distribution, that with a length says more.
        sized = {name for x in taken if x.unsized and x.trusted for name in x.subjects}
        return [
            x for x in taken if not (x.is_distribution and not x.unsized and x.subjects <= sized)
        ]
