"""Terms as they were written. Nothing is simplified, so ``x/x`` still divides by x.

An aggregate, such as a sum, binds an index. An index is known by its level and not by its letter:
level 0 belongs to the innermost aggregate around it, level 1 to the next, and so on (de Bruijn's
notation). So sums that differ only in their letters are equal. A level that no aggregate binds is
*free*, and a term with a free index has a value at each entry.
"""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field, fields, replace
from fractions import Fraction
from typing import Literal, TypeAlias, assert_never, cast

from prover import limits
from prover.errors import Place, TooLargeError

Reduction = Literal["sum", "prod", "max", "min", "E"]
Quantity = Literal[
    "mean", "norm", "max_norm", "Var", "Cov", "Pr",
    "tv", "kl", "chi2", "hellinger", "entropy", "renyi_entropy", "renyi",
]  # fmt: skip


@dataclass(frozen=True, eq=False)
class _Node:
    """What all terms have. The first ``bound`` of the ``args`` lie under the term's own index."""

    place: Place | None = field(default=None, repr=False, kw_only=True)
    args: tuple["Term", ...] = field(init=False, repr=False)
    bound: int = field(init=False, repr=False)
    free: frozenset[int] = field(init=False, repr=False)
    depth: int = field(init=False, repr=False)
    size: int = field(init=False, repr=False)
    _key: tuple[object, ...] = field(init=False, repr=False)
    _hash: int = field(init=False, repr=False)

    def _measure(
        self,
        label: object,
        inside: tuple["Term", ...] = (),
        outside: tuple["Term", ...] = (),
        free: frozenset[int] = frozenset(),
    ) -> None:
        args, depth, size = inside + outside, 1, 1
        for arg in args:
            size += arg.size
            if arg.depth >= depth:
                depth = arg.depth + 1
        for arg in outside:
            if arg.free:
                free = free | arg.free if free else arg.free
        for arg in inside:
            if any(arg.free):
                free |= {level - 1 for level in arg.free if level}
        place = self.place or (args[0].place if args else None)
        if depth > limits.NESTING:
            raise TooLargeError(f"nested more than {limits.NESTING} deep", place)
        if size > limits.NODES:
            raise TooLargeError(f"more than {limits.NODES:,} symbols", place)
        key = type(self).__name__, label, args
        own = self.__dict__
        own["place"], own["args"], own["bound"], own["free"] = place, args, len(inside), free
        own["depth"], own["size"], own["_key"], own["_hash"] = depth, size, key, hash(key)

    def __hash__(self) -> int:
        return self._hash

    def __eq__(self, other: object) -> bool:
        return self is other or (isinstance(other, _Node) and self._key == other._key)

    def __reduce__(self) -> tuple[object, ...]:
        """A pickle is built anew, as the hash of a string differs from process to process."""
        given = (x.name for x in fields(self) if x.init and not x.kw_only)
        return type(self), tuple(getattr(self, name) for name in given)

    def walk(self) -> Iterator["Term"]:
        """The term and all that is in it, in the order of the text."""
        pending = [cast("Term", self)]
        while pending:
            node = pending.pop()
            yield node
            pending.extend(reversed(node.args))

    def names(self) -> list[str]:
        """Its scalars and sequences."""
        return list(dict.fromkeys(x.name for x in self.walk() if isinstance(x, (Var, Entry))))


@dataclass(frozen=True, eq=False)
class Number(_Node):
    """A rational that is not negative."""

    value: Fraction

    def __post_init__(self) -> None:
        self._measure(self.value.as_integer_ratio())


@dataclass(frozen=True, eq=False)
class Var(_Node):
    """A scalar, or the length."""

    name: str

    def __post_init__(self) -> None:
        self._measure(self.name)


@dataclass(frozen=True, eq=False)
class Index(_Node):
    """An index as a number."""

    level: int = 0

    def __post_init__(self) -> None:
        self._measure(self.level, free=frozenset([self.level]))


@dataclass(frozen=True, eq=False)
class Entry(_Node):
    """The sequence ``name`` at ``index``. Only an index that is computed is among the args."""

    name: str
    index: "Term" = Index()

    def __post_init__(self) -> None:
        if isinstance(self.index, Index):
            self._measure((self.name, self.index.level), free=self.index.free)
        else:
            self._measure(self.name, outside=(self.index,))


@dataclass(frozen=True, eq=False)
class Add(_Node):
    terms: tuple["Term", ...]

    def __post_init__(self) -> None:
        self._measure(None, outside=self.terms)


@dataclass(frozen=True, eq=False)
class Neg(_Node):
    operand: "Term"

    def __post_init__(self) -> None:
        self._measure(None, outside=(self.operand,))


@dataclass(frozen=True, eq=False)
class Mul(_Node):
    """A product. If a factor is 0, the logarithms among the others need not be defined."""

    factors: tuple["Term", ...]

    def __post_init__(self) -> None:
        self._measure(None, outside=self.factors)


@dataclass(frozen=True, eq=False)
class Inv(_Node):
    """A divisor, as a factor of a product."""

    operand: "Term"

    def __post_init__(self) -> None:
        self._measure(None, outside=(self.operand,))


@dataclass(frozen=True, eq=False)
class Pow(_Node):
    base: "Term"
    exponent: "Term"

    def __post_init__(self) -> None:
        self._measure(None, outside=(self.base, self.exponent))


@dataclass(frozen=True, eq=False)
class Apply(_Node):
    """A function from the table in ``functions``."""

    function: str
    operands: tuple["Term", ...] = ()

    def __post_init__(self) -> None:
        self._measure(self.function, outside=self.operands)


@dataclass(frozen=True, eq=False)
class Call(_Node):
    """A function of which the statement says only that it is convex, or concave."""

    function: str
    operand: "Term"

    def __post_init__(self) -> None:
        self._measure(self.function, outside=(self.operand,))


@dataclass(frozen=True)
class Range:
    """The whole numbers from one end to the other at which the condition is not 0.

    Without ``ends`` they run from 1 to the length. The condition lies under the new index, and the
    ends do not.
    """

    ends: tuple["Term", "Term"] | None = None
    condition: "Term | None" = None


ALL = Range()


@dataclass(frozen=True, eq=False)
class Reduce(_Node):
    """An aggregate of ``body`` over a range. ``letter`` is how the index was written, if it was."""

    kind: Reduction
    body: "Term"
    range: Range = ALL
    letter: str = ""

    def __post_init__(self) -> None:
        condition = (self.range.condition,) if self.range.condition else ()
        self._measure((self.kind, len(condition)), (self.body, *condition), self.range.ends or ())


@dataclass(frozen=True, eq=False)
class Defined(_Node):
    """A named aggregate of whole sequences, such as a norm. ``definitions`` has its meaning."""

    kind: Quantity
    vectors: tuple["Term", ...]
    parameters: tuple["Term", ...] = ()

    def __post_init__(self) -> None:
        self._measure((self.kind, len(self.vectors)), self.vectors, self.parameters)

    @property
    def body(self) -> "Term":
        return self.vectors[0]


Aggregate: TypeAlias = Reduce | Defined
Term: TypeAlias = (
    Number | Var | Index | Entry | Add | Neg | Mul | Inv | Pow | Apply | Call | Reduce | Defined
)


FIRST, SECOND = Number(Fraction(1)), Number(Fraction(2))
PREVIOUS, NEXT = Add((Index(), Neg(FIRST))), Add((Index(), FIRST))


def with_args(term: Term, args: Sequence[Term]) -> Term:
    """The same kind of term, of other operands."""
    if all(new is old for new, old in zip(args, term.args, strict=True)):
        return term
    inside, outside = tuple(args[: term.bound]), tuple(args[term.bound :])
    match term:
        case Number() | Var() | Index():
            return term
        case Entry():
            return replace(term, index=args[0])
        case Add() | Mul():
            return type(term)(outside, place=term.place)
        case Neg() | Inv() | Call():
            return replace(term, operand=args[0])
        case Pow():
            return Pow(args[0], args[1], place=term.place)
        case Apply():
            return replace(term, operands=outside)
        case Reduce():
            ends = (outside[0], outside[1]) if outside else None
            return replace(term, body=args[0], range=Range(ends, args[1] if inside[1:] else None))
        case Defined():
            return replace(term, vectors=inside, parameters=outside)
    assert_never(term)


def replaced(term: Term, change: Callable[[Term, int], Term | None], under: int = 0) -> Term:
    """With each outermost part for which ``change`` gives something replaced by that.

    ``change`` is also told how many aggregates the part lies under.
    """
    if (changed := change(term, under)) is not None:
        return changed
    args = (replaced(x, change, under + (k < term.bound)) for k, x in enumerate(term.args))
    return with_args(term, list(args))


def shifted(term: Term, levels: int) -> Term:
    """The term as it must be written under so many more aggregates."""

    def change(part: Term, under: int) -> Term | None:
        if not levels or max(part.free, default=-1) < under:
            return part
        if isinstance(part, Index):
            return Index(part.level + levels)
        if isinstance(part, Entry):
            return replace(part, index=replaced(part.index, change, under))
        return None

    return replaced(term, change)


def substituted(term: Term, values: dict[str, Term]) -> Term:
    """With terms put in for scalars, and for sequences at the innermost index."""

    def change(part: Term, under: int) -> Term | None:
        if isinstance(part, Var) and part.name in values:
            return shifted(values[part.name], under)
        if isinstance(part, Entry) and part.name in values:
            return at_index(values[part.name], replaced(part.index, change, under))
        return None

    return replaced(term, change)


def at_index(term: Term, index: Term) -> Term:
    """A term whose only free index has level 0, with ``index`` put in for that."""

    def change(part: Term, under: int) -> Term | None:
        if under not in part.free or index == Index():
            return part
        if isinstance(part, Index):
            return shifted(index, under)
        if isinstance(part, Entry):
            return replace(part, index=replaced(part.index, change, under))
        return None

    return replaced(term, change)


def is_logarithmic(term: Term) -> bool:
    """Whether it is a logarithm, a whole power of one, or a sum of such and of numbers."""
    if isinstance(term, Pow) and isinstance(term.exponent, Number):
        return is_logarithmic(term.base) and term.exponent.value.denominator == 1
    if isinstance(term, (Add, Neg)):
        others = [x for x in term.args if not is_logarithmic(x)]
        plain = all(isinstance(y, Number | Neg) for x in others for y in x.walk())
        return plain and len(others) < len(term.args)
    return isinstance(term, Apply) and term.function in ("log", "log_base")


def sealed(value: Term) -> Term:
    """The value, to be put in for a name. A number or a logarithm becomes a product of one factor.

    Otherwise it could widen where a term is defined: k*(log(s) + w) needs s > 0, but with a bare
    number as w the bracket is logarithmic, and need not be defined at k = 0.
    """
    is_number = all(isinstance(part, Number | Neg) for part in value.walk())
    return Mul((value,)) if is_number or is_logarithmic(value) else value
