"""Statements as they were written. Nothing is simplified, so ``x/x`` still divides by x."""

from collections.abc import Collection, Iterator, Mapping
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

    def is_rational_in(self, names: Collection[str]) -> bool:
        """Whether it is a quotient of polynomials in these names."""
        if self.op == "pow":
            times = self.args[1].args[0] if self.args[1].op == "neg" else self.args[1]
            whole = times.op == "number" and times.value.denominator == 1
            small = times.value <= limits.EXPONENT_DEGREE
            return whole and small and self.args[0].is_rational_in(names)
        if self.op in ("number", "add", "neg", "mul", "inv"):
            return all(arg.is_rational_in(names) for arg in self.args)
        return self.op == "name" and self.name in names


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

    def is_rational_in(self, names: Collection[str]) -> bool:
        return self.left.is_rational_in(names) and self.right.is_rational_in(names)


def check_counts(links: int = 0, hypotheses: int = 0, names: int = 0) -> None:
    for count, limit, what in (
        (links, limits.LINKS, "links in its chain"),
        (hypotheses, limits.HYPOTHESES, "hypotheses"),
        (names, limits.NAMES, "names"),
    ):
        if count > limit:
            raise TooLargeError(f"the statement has more than {limit:,} {what}")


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

    def __post_init__(self) -> None:
        check_counts(len(self.claim), len(self.hypotheses), len(self.sequences) + len(self.scalars))

    def walk(self) -> Iterator[Expr]:
        for relation in self.claim + self.hypotheses:
            yield from relation.walk()

    @cached_property
    def _symbols(self) -> set[tuple[str, str]]:
        return {(node.op, node.name) for node in self.walk()}

    @cached_property
    def exponents(self) -> list[Expr]:
        """The exponents and the orders of norms that have a name in them."""
        written = (node.args[1] for node in self.walk() if node.op in ("pow", "norm"))
        return list(dict.fromkeys(x for x in written if x.op != "number" and x.names()))

    @cached_property
    def parameters(self) -> tuple[str, ...]:
        """The scalars in exponents, and those that hypotheses on scalars alone tie to them."""
        found = {name for exponent in self.exponents for name in exponent.names()}
        ties = [set(h.names()) for h in self.hypotheses if found and h.is_rational_in(self.scalars)]
        while more := [names for names in ties if names & found and names - found]:
            found.update(*more)
        return tuple(name for name in self.scalars if name in found)

    def bounds_parameters(self, hypothesis: Relation) -> bool:
        return hypothesis.is_rational_in(self.parameters)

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
