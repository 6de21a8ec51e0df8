"""A statement that a step may be read as, with the conditions that bear on it."""

from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass
from typing import Literal, TypeAlias

from prover.errors import InputError
from prover.language.reading import read
from prover.refereeing.reading.givens import Given
from prover.refereeing.reading.names import Name
from prover.refereeing.reading.obstacles import Obstacle

# The ways to read a step, in the order in which they are tried:
#   sums          with its sums and norms, and with expectations as unknown numbers
#   verbatim      as ``prove`` would, which is only for a marked link
#   cancelled     without the terms that both sides have
#   powers        with powers such as (1 - x)^n as unknown numbers
#   outcomes      at each outcome, for a link between expectations
#   expectations  with its expectations, and with sums and norms as unknown numbers
#   numbers       with all of those as unknown numbers
Reading = Literal["sums", "verbatim", "cancelled", "powers", "outcomes", "expectations", "numbers"]
# A name and what is said of it, such as ">= 1" or "whole".
Bound: TypeAlias = tuple[Name, str]


@dataclass(frozen=True)
class Problem:
    """A claim for the prover's reader. A proof of it from trusted ``givens`` proves the link.

    A counterexample counts only if it meets the ``narrowing`` hypotheses too, and if there is no
    ``obstacle``.
    """

    left: str
    relation: str
    right: str
    names: frozenset[Name]
    givens: tuple[Given, ...]
    conventions: tuple[str, ...] = ()
    narrowing: tuple[Bound, ...] = ()
    obstacle: Obstacle | None = None
    # Whether the conditions on the claim's own names leave no obstacle either.
    is_self_contained: bool = False
    is_verbatim: bool = False
    # The names that end a range, which a condition on a sequence may bring in.
    lengths: frozenset[Name] = frozenset()

    @property
    def claim(self) -> str:
        return f"{self.left} {self.relation} {self.right}"

    @property
    def absurdity(self) -> str:
        """A claim that is false wherever this one is defined."""
        both = f"({self.left}) + ({self.right})"
        return f"{both} < {both}"

    def distance(self, index: int) -> int:
        """0 for a bound or an equation in the claim's names, 1 for more on them, and else 2."""
        given = self.givens[index]
        # Another vector is no nearer for having the claim's length.
        about = given.names - self.lengths or given.names
        if given.is_membership and not about.isdisjoint(self.names):
            return 0
        if given.names <= self.names | self.lengths:
            return int(len(given.names) > 1 and not given.is_equation)
        if given.index is None or given.is_membership:
            # A definition means little without the kinds and signs of the names in it.
            explaining = (x.names for x in self.givens if x.trusted and self._explains(x))
            return 1 if given.names <= self.lengths.union(self.names, *explaining) else 2
        return 1 if self._explains(given) else 2

    def _explains(self, given: Given) -> bool:
        """Whether it defines a name of the claim, or gives its value."""
        return not self.names.isdisjoint(given.subjects if given.is_equation else given.defined)

    def within(self, distance: int, chosen: Iterable[int]) -> list[int]:
        """Those of the chosen givens that are no farther from the claim."""
        return [k for k in chosen if self.distance(k) <= distance]

    def stated(self, chosen: Iterable[int]) -> list[int]:
        """Those of the chosen givens that the paper states, and that are no convention."""
        return [k for k in chosen if self.givens[k].index is not None]

    def readable(self, doubtful_too: bool = False) -> list[int]:
        """The givens that the reader takes. Raises InputError if it refuses the claim itself."""
        wanted = [k for k, x in enumerate(self.givens) if x.trusted or doubtful_too]
        if self._is_read(wanted):
            return wanted
        if not self._is_read(()):
            # A claim may need one of them, such as a definition, to be read at all.
            for index in wanted:
                if self._is_read(others := [k for k in wanted if k != index]):
                    return others
            read(self.claim, self.hypotheses(()))
        taken: list[int] = []
        for index in wanted:
            if self._is_read([*taken, index]):
                taken.append(index)
        return taken

    def _is_read(self, chosen: Sequence[int]) -> bool:
        try:
            read(self.claim, self.hypotheses(chosen))
        except InputError:
            return False
        return True

    def may_be_missing(self, index: int) -> bool:
        """Whether the link may rest on a doubtful given, if no counterexample is found under it.

        Under an equation the search often fails, so that counts only if it alone ties its names.
        """
        given = self.givens[index]
        if not given.is_equation:
            return self.distance(index) <= 1
        tied = given.names - self.lengths
        is_only_tie = not any(x.trusted and tied <= x.names for x in self.givens)
        return self.distance(index) == 0 and len(tied) > 1 and is_only_tie

    def hypotheses(self, chosen: Collection[int], more: Sequence[Bound] = ()) -> list[str]:
        """Those givens and more, after a role and a domain for each name."""
        taken = [self.givens[k] for k in sorted(chosen)]
        names = sorted(self.names.union(*(x.names for x in taken)), key=lambda x: x.name)
        positive = {
            name for x in taken if x.is_positive for name in x.names if name.role == "scalar"
        }
        # One text for each word, as the reader's time goes with the number of texts.
        described: dict[str, list[str]] = {}
        for name in (x for x in names if x.role != "set"):
            for word in (name.role, "positive" if name in positive else "real"):
                described.setdefault(word, []).append(name.latex)
        declared = [rf"{', '.join(x)} \text{{ {word}}}" for word, x in described.items()]
        return [
            *declared,
            *(x.text for x in taken),
            *(x.said_to_be(y) for x, y in more if x in names),
        ]
