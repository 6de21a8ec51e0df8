"""The conditions in force at a place, and how each comes to its end."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field, replace
from typing import Literal

from prover import limits
from prover.refereeing.paper.conditions import Premise, is_among
from prover.refereeing.paper.nodes import Node, walk
from prover.refereeing.paper.notation import Kind

# A "lasting" condition ends with its scope, a "passing" one with its paragraph, and a "cited" one
# holds only where the text refers to its display.
Life = Literal["lasting", "passing", "cited"]
# What a condition needs of each later clause to stay in force: a "firm" one nothing, a "stated" one
# that the clause is no turn, and a "supposed" one that it is plain. A "declared" one needs
# only that its paragraph does not speak against it. See ``continuity``.
Footing = Literal["firm", "declared", "stated", "supposed"]
ScopeKind = Literal["section", "statement", "definition", "assumption", "proof", "list", "item"]


@dataclass(frozen=True)
class Held:
    """``in_case`` says that it ends with the case in hand, and ``in_part`` with the part.

    ``depth`` is that of its scope, and ``topic`` has the telling words of its clause. One that
    ``is_suspended`` is a doubt to the end of the paragraph.
    """

    premise: Premise
    life: Life
    in_case: bool = False
    labels: frozenset[str] = frozenset()
    depth: int = 0
    in_part: bool = False
    footing: Footing = "firm"
    topic: frozenset[str] = frozenset()
    is_suspended: bool = False

    def doubted(self) -> "Held":
        return replace(self, premise=self.premise.doubted())


@dataclass
class Scope:
    """A section, an environment or an item. It starts with a copy of what holds around it.

    ``introduced`` are the letters that stand for one thing in it, so that x_i > 0 is about that i
    alone. ``depends`` has the letters of each symbol's definition.
    """

    kind: ScopeKind
    name: str
    depth: int
    held: list[Held]
    introduced: set[str] = field(default_factory=set)
    depends: dict[str, frozenset[str]] = field(default_factory=dict)
    has_text: bool = False
    has_parts: bool = False
    # Whether its text has turned, and whether this paragraph sets one thing against another.
    has_turned: bool = False
    is_in_contrast: bool = False
    # Whether it sets up the rest of the paper, as a section on notation does.
    is_standing: bool = False
    # Whether the text is within a case, and whether that ends with the paragraph, as an "if" does.
    in_case: bool = False
    is_brief_case: bool = False
    # Of a theorem: the hypotheses of its claim's own sentence, and its kinds, for its proof.
    for_proof: list[Premise] = field(default_factory=list)
    has_claimed: bool = False
    kinds: dict[str, Kind] = field(default_factory=dict)

    def inner(self, kind: ScopeKind, name: str) -> "Scope":
        scope = Scope(
            kind, name, self.depth + 1, [*self.held], {*self.introduced}, {**self.depends}
        )
        if kind in ("section", "statement"):
            scope.resume()
        scope.in_case = self.in_case and kind in ("list", "item")
        scope.is_standing = self.is_standing and kind in ("list", "item", "section")
        return scope

    def owns(self, held: Held) -> bool:
        return held.depth >= self.depth

    def has_supposed(self, held: Held) -> bool:
        """Whether it is a hypothesis from this scope's own running text."""
        return self.owns(held) and held.premise.is_hypothesis and held.premise.source != "theorem"

    def drop(self, has_ended: Callable[[Held], bool]) -> None:
        """Drop the conditions that have ended, and the later facts, which may rest on them.

        What an author's comment assumes stays, whatever the text says.
        """
        kept, has_lost = [], False
        for held in self.held:
            premise = held.premise
            if premise.is_authors or not (has_ended(held) or (has_lost and premise.is_derived)):
                kept.append(held)
            else:
                has_lost |= premise.trusted and premise.is_hypothesis
        self.held = kept

    def doubt(self, premises: Sequence[Premise]) -> None:
        self.held = [x.doubted() if is_among(x.premise, premises) else x for x in self.held]

    def question(self, may_have_ended: Callable[[Held], bool]) -> None:
        """Doubt such conditions, and the facts that may rest on them. A comment's are spared."""
        has_lost = False
        for position, held in enumerate(self.held):
            premise = held.premise
            is_lost = premise.trusted and not premise.is_authors and may_have_ended(held)
            if is_lost or (has_lost and premise.is_derived):
                self.held[position] = held.doubted()
                has_lost |= is_lost and not premise.is_derived

    def unsettle(self, may_have_ended: Callable[[Held], bool]) -> None:
        """Doubt such conditions, unless they are meant to stay."""
        self.question(lambda x: x.footing in ("stated", "supposed") and may_have_ended(x))

    def turn(self) -> None:
        """Doubt all that is not meant to stay, as the text may have gone on to something else."""
        self.unsettle(lambda _: True)
        self.has_turned = True

    def suspend(self, is_excepted: Callable[[Held], bool]) -> None:
        """Set such declared conditions aside for the rest of the paragraph."""
        for position, held in enumerate(self.held):
            if held.footing == "declared" and is_excepted(held):
                self.held[position] = replace(held, is_suspended=True)

    def resume(self) -> None:
        self.held = [replace(x, is_suspended=False) if x.is_suspended else x for x in self.held]

    def redefine(self, symbol: Node, spared: Sequence[Premise]) -> None:
        """Drop all that was said with a symbol that now means something new."""
        self.drop(lambda x: x.premise.mentions(symbol) and not is_among(x.premise, spared))

    def reintroduce(self, symbol: Node, spared: Sequence[Premise], is_number: bool) -> None:
        """Drop the bounds on a symbol that is taken anew. A theorem's stay as doubts."""

        def has_ended(held: Held) -> bool:
            return is_bound_on(held.premise, symbol, is_number) and not is_among(
                held.premise, spared
            )

        hypotheses = [x for x in self.held if x.premise.source == "theorem" and has_ended(x)]
        self.drop(has_ended)
        self.depends.pop(symbol.head, None)
        if self.kind != "statement":
            self.held += (x.doubted() for x in hypotheses)

    def begin_case(self, is_brief: bool) -> None:
        self.is_brief_case = is_brief and (self.is_brief_case or not self.in_case)
        self.in_case = True

    def begin_part(self) -> None:
        """Drop what was set up under the last heading, or in the last part such as (i)."""
        self.end_case()
        self.drop(lambda x: x.in_part and self.owns(x))
        self.has_parts = True

    def end_case(self) -> None:
        """Drop what holds in the case. Its facts may not rest on it, and stay as doubts."""
        facts = [x for x in self.held if x.in_case and x.premise.is_derived and x.life == "passing"]
        self.drop(lambda x: x.in_case)
        self.held += (replace(x.doubted(), in_case=False) for x in facts)
        self.in_case = False

    def end_paragraph(self) -> None:
        """Doubt what was trusted for the paragraph, and drop what was only a doubt in it."""

        def is_passing(held: Held) -> bool:
            return held.life == "passing" and self.owns(held)

        if any(is_passing(x) and x.premise.trusted and not x.premise.is_derived for x in self.held):
            self.drop(lambda x: x.premise.is_derived and x.life != "passing" and x.in_case)
        self.is_in_contrast = False
        self.in_case &= not self.is_brief_case
        self.resume()
        kept = (x for x in self.held if x.premise.trusted or not is_passing(x))
        self.held = [x.doubted() if is_passing(x) else x for x in kept]

    def forget_the_farthest(self) -> None:
        """Drop the oldest conditions if there are very many, as each clause looks at them all."""
        if len(self.held) > 4 * limits.HELD_CONDITIONS:
            farthest = set(map(id, self.held[: -2 * limits.HELD_CONDITIONS]))
            self.drop(lambda x: id(x) in farthest and x.premise.source != "theorem")

    def premises(self, cited: Iterable[str]) -> list[Premise]:
        """What holds in a clause that cites these labels."""
        wanted = set(cited)
        found = (x for x in self.held if x.life != "cited" or x.labels & wanted)
        return [x.premise.doubted() if x.is_suspended else x.premise for x in found]


def is_bound_on(premise: Premise, symbol: Node, is_number: bool = False) -> bool:
    """Whether it ends when the symbol is introduced anew.

    The definition of another symbol is a formula in this one, and a distribution stays one. A
    new number x leaves alone what was said of x_i.
    """
    if premise.is_simplex or not premise.mentions(symbol):
        return False
    alike = (x for x in walk(premise.left + premise.right) if x.head == symbol.head)
    if is_number and not symbol.sub and all(x.sub for x in alike):
        return False
    return not (premise.defines and premise.left[0].head != symbol.head)
