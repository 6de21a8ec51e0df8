"""The shape of a LaTeX formula, before the meaning of its letters is known."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from fractions import Fraction
from typing import Literal, TypeAlias, assert_never, cast

from prover import limits
from prover.errors import Place, TooLargeError
from prover.language import vocabulary
from prover.language.parsing import Formula, ItemKind

# "word" is a name of several upright letters, and "operator" one given with \operatorname.
Font = Literal["", "bold", "cal", "bb", "rm", "word", "operator"]
MarkKind = Literal[
    "dots", "infinity", "times", "cross", "dot", "slash", "top", "cup", "cap", "without"
]
OperatorKind = Literal["sum", "prod", "max", "min", "E", "Var", "Cov", "Pr"]


@dataclass(frozen=True)
class _Node:
    """A node knows its place in the text, and refuses to be nested too deep."""

    place: Place = field(compare=False, repr=False, kw_only=True)
    children: tuple["Tree", ...] = field(init=False, compare=False, repr=False)
    depth: int = field(init=False, compare=False, repr=False)

    def __post_init__(self) -> None:
        children = _children(cast("Tree", self))
        depth = 1 + max((child.depth for child in children), default=0)
        if depth > limits.NESTING:
            raise TooLargeError(f"nested more than {limits.NESTING} deep", self.place)
        self.__dict__.update(children=children, depth=depth)

    def walk(self) -> Iterator["Tree"]:
        pending = [cast("Tree", self)]
        while pending:
            node = pending.pop()
            yield node
            pending.extend(reversed(node.children))

    def letters(self) -> list[str]:
        """The names of all letters in it, in the order of the text."""
        return [node.name for node in self.walk() if isinstance(node, Letter)]


@dataclass(frozen=True)
class Numeral(_Node):
    value: Fraction
    bold: bool = False


@dataclass(frozen=True)
class Letter(_Node):
    """A letter with its accents, as in ``p_hat``."""

    name: str
    font: Font = ""


@dataclass(frozen=True)
class Mark(_Node):
    """A sign with no value of its own, such as dots, a slash or a cup."""

    kind: MarkKind


@dataclass(frozen=True)
class NumberSet(_Node):
    """A set of numbers, named real, positive, nonnegative, integers, naturals or empty.

    It is "counting" for the whole numbers from 1, and "from_zero" for those from 0. With "naturals"
    the author has not said which.
    """

    name: str


@dataclass(frozen=True)
class Operator(_Node):
    """A sign such as a sum's, with its limits but without its operand."""

    kind: OperatorKind
    below: "Tree | None" = None
    above: "Tree | None" = None


@dataclass(frozen=True)
class Function(_Node):
    """A command such as ``\\log_2``, without what it is applied to."""

    name: str
    below: "Tree | None" = None
    above: "Tree | None" = None


@dataclass(frozen=True)
class Sub(_Node):
    base: "Tree"
    script: "Tree"


@dataclass(frozen=True)
class Sup(_Node):
    base: "Tree"
    script: "Tree"


@dataclass(frozen=True)
class Row(_Node):
    """Things side by side, with marks such as a slash between some."""

    items: tuple["Tree", ...]


@dataclass(frozen=True)
class Terms(_Node):
    """A sum, whose negative terms are ``Negated``."""

    items: tuple["Tree", ...]


@dataclass(frozen=True)
class Negated(_Node):
    operand: "Tree"


@dataclass(frozen=True)
class Stacked(_Node):
    kind: Literal["frac", "binom"]
    above: "Tree"
    below: "Tree"


@dataclass(frozen=True)
class Root(_Node):
    radicand: "Tree"
    degree: "Tree | None" = None


@dataclass(frozen=True)
class Group(_Node):
    """``brackets`` is the pair of delimiters, or "bar" for an overline.

    It is "!" for a factorial, "#" for the size of a set, and "+" for a positive part.
    """

    brackets: str
    content: "Tree"


@dataclass(frozen=True)
class Listing(_Node):
    """Expressions with commas between them."""

    items: tuple["Tree", ...]


@dataclass(frozen=True)
class Chain(_Node):
    r"""Relations within brackets or limits, as in ``\sum_{i < j}``."""

    formula: "Formula[Tree]"


Tree: TypeAlias = (
    Numeral | Letter | Mark | NumberSet | Operator | Function | Sub | Sup
    | Row | Terms | Negated | Stacked | Root | Group | Listing | Chain
)  # fmt: skip


def _children(tree: Tree) -> tuple[Tree, ...]:
    match tree:
        case Letter() | Numeral() | Mark() | NumberSet():
            return ()
        case Sub() | Sup():
            return tree.base, tree.script
        case Row() | Terms() | Listing():
            return tree.items
        case Group():
            return (tree.content,)
        case Operator() | Function() | Stacked():
            return tuple(x for x in (tree.above, tree.below) if x)
        case Negated():
            return (tree.operand,)
        case Root():
            return (tree.radicand, tree.degree) if tree.degree else (tree.radicand,)
        case Chain():
            return tree.formula.items
    assert_never(tree)


def is_mark(tree: Tree | None, *kinds: MarkKind) -> bool:
    return isinstance(tree, Mark) and tree.kind in kinds


def is_separator(tree: Tree | None) -> bool:
    return is_mark(tree, "times", "cross", "dot", "slash")


def is_dots(tree: Tree) -> bool:
    return is_mark(tree.operand if isinstance(tree, Negated) else tree, "dots")


def is_one(tree: Tree) -> bool:
    return isinstance(tree, Numeral) and tree.value == 1


def inside(tree: Tree | None, *brackets: str) -> Tree | None:
    """The content, if the tree is in one of these pairs of brackets."""
    return tree.content if isinstance(tree, Group) and tree.brackets in brackets else None


def unbraced(tree: Tree) -> Tree:
    while content := inside(tree, "{}"):
        tree = content
    return tree


def split_power(tree: Tree) -> tuple[Tree, Tree | None]:
    """The base and the exponent, if there is one."""
    return (tree.base, tree.script) if isinstance(tree, Sup) else (tree, None)


def argument(tree: Tree | None) -> Tree | None:
    """The content of the round or square bracket that the tree is, under any power, or None."""
    return inside(split_power(tree)[0], "()", "[]") if tree else None


def listed(tree: Tree) -> tuple[Tree, ...]:
    return tree.items if isinstance(tree, Listing) else (tree,)


def name_of(tree: Tree | None) -> str:
    """The name of a letter, and otherwise ""."""
    return tree.name if isinstance(tree, Letter) else ""


def label(tree: Tree) -> str:
    """The text of a subscript that is only letters and digits, such as TV, and otherwise ""."""
    tree = unbraced(tree)
    if isinstance(tree, Row):
        parts = [label(item) for item in tree.items]
        return "".join(parts) if all(parts) else ""
    if isinstance(tree, Numeral):
        return vocabulary.label("", tree.value)
    if isinstance(tree, Terms) and len(tree.items) == 2 and name_of(tree.items[0]):
        step = tree.items[1].operand if isinstance(tree.items[1], Negated) else tree.items[1]
        if isinstance(step, Numeral):
            sign = 1 if step is tree.items[1] else -1
            return vocabulary.label(name_of(tree.items[0]), sign * step.value)
    if isinstance(tree, Operator) and not tree.children:
        return tree.kind
    return name_of(tree)


def labelled(tree: Tree) -> str:
    """The name of a letter or of a letter with a label, such as p_1, and otherwise ""."""
    if isinstance(tree, Sub) and name_of(tree.base) and label(tree.script):
        return f"{name_of(tree.base)}_{label(tree.script)}"
    return name_of(tree)


def item_kind(tree: Tree) -> ItemKind:
    """What an item of a list is, for ``parsing.separate``."""
    if is_dots(tree):
        return "dots"
    if isinstance(tree, Sub) and name_of(tree.base):
        return "entry"
    return "other" if tree.letters() else "number"
