"""Statements as they were written. Nothing is simplified, so ``x/x`` still divides by x."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from fractions import Fraction
from functools import cached_property
from typing import Literal

from prover import limits
from prover.errors import Place, TooLargeError

Domain = Literal["positive", "nonnegative", "real"]

# The operators that run over all entries. "norm" has its order as a second argument.
AGGREGATES = frozenset({"sum", "mean", "E", "max", "min", "norm"})


@dataclass(frozen=True)
class Expr:
    """A node of an expression.

    ``op`` is "number" (``value``, not negative), "name", "infinity" (a norm's order), "add",
    "neg", "mul", "inv" (a divisor, inside "mul"), "pow", "abs", one of AGGREGATES, or
    "greatest" or "least" (of the arguments).
    """

    op: str
    args: tuple["Expr", ...] = ()
    name: str = ""
    value: Fraction = Fraction(0)
    place: Place | None = field(default=None, compare=False, repr=False)
    depth: int = field(init=False, compare=False, repr=False)
    size: int = field(init=False, compare=False, repr=False)
    _hash: int = field(init=False, compare=False, repr=False)

    def __post_init__(self) -> None:
        depth, size = 1, 1
        for arg in self.args:
            depth, size = max(depth, arg.depth + 1), size + arg.size
        if depth > limits.NESTING:
            raise TooLargeError(f"nested more than {limits.NESTING} deep", self.place)
        if size > limits.NODES:
            raise TooLargeError(f"more than {limits.NODES:,} symbols", self.place)
        key = (self.op, self.args, self.name, self.value.numerator, self.value.denominator)
        self.__dict__.update(depth=depth, size=size, _hash=hash(key))

    def __hash__(self) -> int:
        return self._hash

    def walk(self) -> Iterator["Expr"]:
        pending = [self]
        while pending:
            node = pending.pop()
            yield node
            pending.extend(reversed(node.args))

    def names(self) -> list[str]:
        return list(dict.fromkeys(node.name for node in self.walk() if node.op == "name"))


@dataclass(frozen=True)
class Relation:
    """``left op right``, where op is one of <= < >= > == != <~ >~."""

    left: Expr
    op: str
    right: Expr

    @property
    def strict(self) -> bool:
        return self.op in ("<", ">")

    @property
    def up_to_constant(self) -> bool:
        return self.op in ("<~", ">~")

    @property
    def sides(self) -> tuple[Expr, Expr]:
        """The smaller side, then the larger."""
        return (self.right, self.left) if self.op[0] == ">" else (self.left, self.right)

    def walk(self) -> Iterator[Expr]:
        yield from self.left.walk()
        yield from self.right.walk()

    def names(self) -> list[str]:
        return list(dict.fromkeys(self.left.names() + self.right.names()))


@dataclass(frozen=True)
class Statement:
    """Every link of ``claim`` holds wherever the hypotheses do and all of it is defined.

    The sequences share one length, at least 1, named ``length``. A relation with a sequence
    outside every aggregate speaks of each entry. ``index`` names the sequence 1, 2, 3, ...
    With ``E`` the sequences are random variables on any one probability space.
    ``index_set`` is notation only: the S of a sum over i in S.
    """

    claim: tuple[Relation, ...]
    hypotheses: tuple[Relation, ...]
    sequences: Mapping[str, Domain]
    scalars: Mapping[str, Domain]
    length: str = "n"
    index: str = "i"
    index_set: str = ""
    # The kernel's own readings of this very object, so that it need not work them out twice.
    readings: dict[object, object] = field(
        default_factory=dict, init=False, compare=False, repr=False
    )

    def walk(self) -> Iterator[Expr]:
        for relation in self.claim + self.hypotheses:
            yield from relation.walk()

    @cached_property
    def _symbols(self) -> set[tuple[str, str]]:
        return {(node.op, node.name) for node in self.walk()}

    def uses(self, name: str) -> bool:
        return ("name", name) in self._symbols

    @property
    def has_expectation(self) -> bool:
        return ("E", "") in self._symbols

    def varies(self, expr: Expr) -> bool:
        """Whether the expression has a sequence outside every aggregate."""
        if expr.op == "name":
            return expr.name in self.sequences or expr.name == self.index
        return expr.op not in AGGREGATES and any(map(self.varies, expr.args))

    def is_entrywise(self, relation: Relation) -> bool:
        return self.varies(relation.left) or self.varies(relation.right)
