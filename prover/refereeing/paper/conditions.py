"""A condition of the paper, and the link that it may serve."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import product
from typing import TYPE_CHECKING, Literal

from prover.refereeing.paper.nodes import (
    DEFINING,
    Node,
    Nodes,
    has_dots,
    is_name,
    is_random_operator,
    is_symbol,
    latex,
    letters,
    listed,
    sides,
    symbols,
    walk,
)

if TYPE_CHECKING:
    from prover.refereeing.paper.notation import Notation

# A condition in words is kept as "x \in \text{what is ...}".
IN_WORDS = "what is"

Source = Literal["option", "comment", "theorem", "definition", "sentence", "display", "convention"]


@dataclass(frozen=True)
class Premise:
    """``left relation right``, as the paper has it at some place.

    ``each`` is the range of an index for all whose values it is said, which is empty for all
    there are. With ``is_general`` a free index may be taken that way though nothing says so. An
    author's condition that is no such relation is only ``verbatim``, for the prover's own reader.
    One that is not ``trusted`` proves nothing, and can only keep a question from being asked.
    """

    left: Nodes
    relation: str
    right: Nodes
    source: Source
    file: str = field(default="", compare=False)
    line: int = field(default=0, compare=False)
    each: Nodes | None = None
    is_general: bool = False
    trusted: bool = True
    defines: bool = False
    is_derived: bool = False
    verbatim: str = ""

    @property
    def text(self) -> str:
        if self.verbatim:
            return self.verbatim
        over = rf" \text{{ for all }} {latex(self.each)}" if self.each else ""
        return f"{latex(self.left)} {self.relation} {latex(self.right)}{over}"

    @property
    def is_authors(self) -> bool:
        return self.source in ("option", "comment")

    @property
    def is_simplex(self) -> bool:
        return self.relation == r"\in" and bool(self.right) and self.right[0].head == r"\Delta"

    @property
    def is_notation(self) -> bool:
        """Whether it says what a symbol is, as x := y and x in R^d do, and is no mere bound."""
        is_kind = self.relation == r"\in" and self.right[0].kind != "bracket"
        return is_kind or (self.defines and self.relation in DEFINING)

    @property
    def is_hypothesis(self) -> bool:
        return not (self.is_derived or self.defines or self.is_simplex)

    @property
    def is_description(self) -> bool:
        """Whether it only tells the kind of a symbol, as "the matrix A" does."""
        return self.relation == r"\in" and self.right[0].kind == "text" and not self.is_in_words

    @property
    def is_in_words(self) -> bool:
        """Whether it is like "n is an even integer", which says more than can be read."""
        is_text = self.relation == r"\in" and self.right[0].kind == "text"
        return is_text and self.right[0].name.startswith(IN_WORDS)

    @property
    def words(self) -> str:
        """The "an even integer" of one that is in words."""
        return self.right[0].name.removeprefix(IN_WORDS).strip()

    @cached_property
    def letters(self) -> frozenset[str]:
        simplex = {r"\Delta"} if self.is_simplex else set()
        return letters(self.left) | letters(self.right) - simplex

    def doubted(self) -> "Premise":
        return replace(self, trusted=False) if self.trusted else self

    def mentions(self, symbol: Node) -> bool:
        """Whether a new meaning of the symbol changes its own. That of n_1 leaves n_2 alone."""
        if symbol.head not in self.letters:
            return False
        if letters(symbol.sub) or not symbol.sub:
            return True
        alike = (x for x in walk(self.left + self.right) if x.head == symbol.head)
        return any(x.sub == symbol.sub or letters(x.sub) for x in alike)


@dataclass(frozen=True)
class Step:
    """One relation sign of a display.

    With a reason in ``skipped`` it is no claim. With one in ``doubt`` it may be none, so that a
    counterexample raises no question.
    """

    file: str = field(compare=False)
    line: int = field(compare=False)
    display: int = field(compare=False)
    left: Nodes
    relation: str
    right: Nodes
    notation: "Notation"
    premises: tuple[Premise, ...] = ()
    is_marked: bool = False
    skipped: str = ""
    doubt: str = ""

    @property
    def text(self) -> str:
        return f"{latex(self.left)} {self.relation} {latex(self.right)}".strip()


def pairs(formula: Nodes) -> Iterator[tuple[Nodes, str, Nodes]]:
    """The links of a chain, with a, b > 0 as two. A name that is defined comes first."""
    parts, relations = sides(formula)
    if any(len(part) == 1 and has_dots(part) for part in parts):
        # It can't be read link by link, but a counterexample must not ignore it.
        if relations and parts[0]:
            yield parts[0], relations[0].head, formula[len(parts[0]) + 1 :]
        return
    members = [listed(x) if symbols(x) and not has_dots(x) else [x] for x in parts]
    for lefts, relation, rights in zip(members, relations, members[1:], strict=False):
        for left, right in product(lefts, rights):
            is_reversed = relation.head in DEFINING and is_name(right) and not is_name(left)
            if left and right:
                is_reversed |= relation.head == "=:"
                yield (right, ":=", left) if is_reversed else (left, relation.head, right)


def is_among(premise: Premise, others: Sequence[Premise]) -> bool:
    """Whether it is one of these, and not only says the same."""
    return any(premise is other for other in others)


def subjects_of(formula: Nodes) -> list[Node]:
    """The symbols that a formula such as 0 < x, y < 1 is about."""
    if len(formula) == 1 and formula[0].is_in("("):
        return symbols(formula[0].content)
    return next(filter(None, map(symbols, sides(formula)[0][:2])), [])


def defined_symbol(side: Nodes) -> Node | None:
    """The symbol that an equation with this left side could define, as in x, f(x) or x^2."""
    is_power = len(side) == 1 and side[0].kind == "letter" and not letters(side[0].sup)
    if (is_name(side) or is_power) and not (is_random_operator(side[0]) and side[1:]):
        return side[0]
    return None


def is_full_range(formula: Nodes) -> bool:
    """Whether it is like i in [n], 1 <= i <= n or i = 1, ..., n."""
    parts, relations = sides(formula)
    if len(relations) == 2:
        return latex(parts[0]) == "1" and is_symbol(parts[2])
    if not (relations and parts[-1] and relations[0].head in ("=", r"\in")):
        return False
    first = parts[-1][0]
    return first.head in ("1", r"\mathcal{X}") or (first.is_in("[") and is_symbol(first.content))
