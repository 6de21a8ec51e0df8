"""What a paper shows of its letters beyond its conditions: their kinds, and its habits."""

import re
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import pairwise
from typing import Literal

from prover.refereeing.paper.conditions import Premise
from prover.refereeing.paper.nodes import (
    ORDERS,
    Node,
    Nodes,
    indices,
    is_derivative,
    is_sum,
    latex,
    letters,
    listed,
    rows,
    split,
    symbols,
    walk,
)

# A "count" was said to be at least 1, a "number" to be positive, and a "real" may be 0 or negative.
# A "defined" one is what its definition makes it. An "object" is a set, a point or the like.
Kind = Literal[
    "count",
    "number",
    "real",
    "uniform",
    "defined",
    "constant",
    "random",
    "vector",
    "matrix",
    "function",
    "complex",
    "object",
]

# The letters that are by custom positive, and those of them that are by custom whole.
COUNTS = frozenset("n m k d N M K T D".split())
CUSTOMARY = (
    COUNTS
    | set("L R G B C eps epsilon varepsilon delta eta gamma lambda mu sigma alpha beta tau".split())
    | {"kappa", "rho", "Delta"}
)
DISTRIBUTIONS = frozenset("p q r u P Q R U mu nu pi".split())
# A subscript tells which distance one of these is.
GENERIC_DISTANCES = ("d", "D", "delta", "dist")
_BY_WORD: dict[str, Kind] = {
    "matrices": "matrix", "vectors": "vector", "functions": "function", "objects": "object",
    "random": "random", "constants": "constant", "uniform": "uniform",
}  # fmt: skip
# These kinds don't give way to a passing mention, and the first four outlast their section.
_LASTING = ("matrix", "complex", "uniform", "vector")
_FIRM = (*_LASTING, "function", "object", "random", "constant")
# A k or a t from any other set is taken for an index.
_NO_INDEX_SETS = (r"\infty", r"\mathbb{F}", r"\mathbb{H}")
# These make a real number of a matrix or a complex one.
_TO_NUMBERS = (r"\det", r"\Re", r"\Im", r"\arg", r"\dim")
# With one argument, these give a matrix.
_TO_MATRICES = ("diag", "Diag", "Cov", "cov")


@dataclass(frozen=True)
class Notation:
    """Sets of the heads of letters, as a section uses them. ``kinds`` has x_ for x with an index.

    ``applied`` stand before an argument, as the f of f(x) does, and ``bare`` without one. ``own``
    are the distances, and the e, pi or Omega, to which the paper gives a meaning of its own.
    ``depends`` has, for a defined symbol, the letters of its definition. ``distributions`` are
    those in force at one step.
    """

    counts: frozenset[str] = frozenset()
    positive: frozenset[str] = frozenset()
    divisors: frozenset[str] = frozenset()
    applied: frozenset[str] = frozenset()
    bare: frozenset[str] = frozenset()
    matrices: frozenset[str] = frozenset()
    own: frozenset[str] = frozenset()
    distributions: frozenset[str] = frozenset()
    has_integrals: bool = False
    has_any_norm: bool = False
    has_other_arithmetic: bool = False
    logarithm: Literal["natural", "binary", "unsure"] = "natural"
    kinds: Mapping[str, Kind] = field(default_factory=dict)
    depends: Mapping[str, frozenset[str]] = field(default_factory=dict)

    def kind(self, symbol: Node) -> Kind | None:
        """What the paper shows the symbol to be. An entry of a vector or a matrix has no kind."""
        if not symbol.sub:
            found = self.kinds.get(symbol.head)
            if found in (None, "defined") and symbol.head in self.matrices:
                return "matrix"
            # Where a section counts with a letter, that is a number whatever it was before.
            if found in ("function", "object") and symbol.head in self.counts:
                return None
            # So is the q of "q in S" where it divides by that.
            return "real" if found == "object" and symbol.head in self.divisors else found
        return self.kinds.get(key(symbol)) or self.kinds.get(symbol.head + "_")

    def is_probability(self, symbol: Node) -> bool:
        """Whether it is like p_i for a distribution p. A bold p_t may be a whole vector."""
        is_entry = latex(symbol.sub) in ("i", "j", "x") and self.kind(symbol) is None
        return is_entry and symbol.head in self.distributions

    def is_positive(self, symbol: Node) -> bool:
        """That N counts says nothing of N_i, which may be 0."""
        return (key(symbol) if letters(symbol.sub) else symbol.head) in self.positive

    def about(self, heads: Collection[str]) -> "Notation":
        """Only what bears on these letters, so that an edit elsewhere leaves a step as it was."""
        wanted = frozenset(heads)
        return replace(
            self,
            counts=self.counts & wanted,
            positive=frozenset(x for x in self.positive if x.partition("_")[0] in wanted),
            divisors=self.divisors & wanted,
            applied=self.applied & wanted,
            bare=self.bare & wanted,
            matrices=self.matrices & wanted,
            distributions=self.distributions & wanted,
            kinds={x: kind for x, kind in self.kinds.items() if x.partition("_")[0] in wanted},
            depends={x: used for x, used in self.depends.items() if x in wanted},
        )


def key(symbol: Node) -> str:
    """The name under which a symbol's kind is filed: x, x_1, or x_ for x with any index."""
    if not symbol.sub:
        return symbol.head
    return f"{symbol.head}_{'' if letters(symbol.sub) else latex(symbol.sub)}"


def distance_name(head: Node) -> str:
    """The name in lower case of the distance that this may stand for, as tv for d_{TV}."""
    is_generic = head.name in GENERIC_DISTANCES and head.sub
    name = "".join(x.name for x in (head.sub if is_generic else (head,))).lower()
    return {"chi": "chi2", "d": "kl", "hel": "h", "hellinger": "h"}.get(name, name)


class Kinds:
    """The kind that the paper has last given to each symbol. ``known`` is replaced, not changed."""

    def __init__(self) -> None:
        self.known: dict[str, Kind] = {}

    def note(self, premise: Premise, earlier: Sequence[Premise]) -> None:
        """``earlier`` is what the same clause has said, as "a matrix" before A >= 0."""
        for name, kind in declared_kinds(premise).items():
            if kind == "defined":
                kind = _kind_of_value(premise.right, self.known) or kind
            is_told = any(name in declared_kinds(x) for x in earlier)
            if self._gives_way(self.known.get(name), kind, premise, is_told):
                self.known = self.known | {name: kind}

    @staticmethod
    def _gives_way(old: Kind | None, new: Kind, premise: Premise, is_told: bool) -> bool:
        if (old, new) == ("uniform", "vector"):
            return False
        if old not in _FIRM or new in _FIRM:
            return premise.trusted or old != "real" or new not in ("number", "count")
        is_set_up = premise.trusted and not (premise.is_derived or is_told)
        # A >= 0 may be said of a matrix, and x > 0 of a vector.
        is_bound = new in ("number", "count") and not premise.left[0].is_bold and old != "matrix"
        return is_set_up and (old not in _LASTING or premise.relation == r"\in" or is_bound)

    def leave_section(self, at_its_start: Mapping[str, Kind]) -> None:
        lasting = {name: kind for name, kind in self.known.items() if kind in _LASTING}
        self.known = {**at_its_start, **lasting}


def declared_kinds(premise: Premise) -> dict[str, Kind]:
    """The kind that a condition gives to its symbols."""
    subjects, right = symbols(premise.left), premise.right
    kind: Kind | None = None
    if premise.relation == r"\in" and right:
        kind = _kind_of_members(right)
        if kind == "object" and not any(x.head in _NO_INDEX_SETS for x in walk(right)):
            subjects = [x for x in subjects if x.sub or x.name not in ("i", "j", "k", "t", "ell")]
    elif premise.relation in (r"\subset", r"\subseteq", r"\succeq", r"\succ", r"\preceq", r"\prec"):
        kind = "object" if "sub" in premise.relation else "matrix"
        subjects += symbols(right)
    elif premise.relation == r"\sim":
        kind = "random"
    elif premise.relation == r"\to":
        subjects, kind = list(premise.left[:1]) if ":" in latex(premise.left) else [], "function"
    elif premise.defines:
        is_set = len(right) == 1 and right[0].is_in(r"\{")
        is_matrix = any(x.kind == "block" and "matrix" in x.head for x in right)
        kind = "object" if is_set else "matrix" if is_matrix else "defined"
        free = letters(right) - indices(right) - letters(premise.left)
        if not free.isdisjoint(("i", r"\mathrm{i}")) and _has_factor_i(right):
            kind = "complex"
    elif premise.relation in ORDERS or premise.relation == r"\ne":
        is_reversed = bool(symbols(right)) and not letters(premise.left)
        subjects, bound = (symbols(right), premise.left) if is_reversed else (subjects, right)
        is_lower = (premise.relation in (">", r"\ge")) != is_reversed
        if premise.relation == r"\ne":
            kind = "real" if latex(bound) == "0" else None
        elif is_lower:
            kind = _kind_above(bound, is_strict=premise.relation in "<>")
        elif bound[0].head == "-" or latex(bound) == "0":
            kind = "real"
    return {key(x): kind for x in subjects} if kind else {}


def _has_factor_i(nodes: Nodes) -> bool:
    """Whether it is like a + ib or exp(it)."""
    exponents = [x.sup for x in walk(nodes) if x.name == "e"]
    exponents += (y.content for x, y in pairwise(nodes) if x.head == r"\exp")
    products = [nodes] if is_sum(nodes) else []
    products += (row for exponent in exponents for row in rows(exponent))
    pairs = (x for row in products for x in pairwise(row) if x[0].kind == x[1].kind == "letter")
    return any("i" in (a.name, b.name) for a, b in pairs)


def _kind_of_value(formula: Nodes, known: Mapping[str, Kind]) -> Kind | None:
    """Whether a formula is complex, a matrix or a gradient, by its terms. A trace is none."""
    for term in split(formula, lambda x: x.head in ("+", "-"))[0]:
        if len(term) == 2 and term[0].name in _TO_MATRICES and len(listed(term[1].content)) == 1:
            return "matrix"
        if not term or any(x.kind in ("word", "text") or x.head in _TO_NUMBERS for x in term):
            continue
        kinds = [_kind_of_factor(x, before, known) for before, x in pairwise((term[0], *term))]
        if "complex" in kinds:
            return "complex"
        # The last factor decides, as A x is a vector and x^T A x a number.
        last = term[-1]
        is_hessian = term[0].head == r"\nabla" and bool(term[0].sup) and last.kind != "letter"
        is_outer = len(term) > 1 and latex(last.sup) == r"\top"
        is_operator = is_derivative(last) and len(last.content) == 1
        if kinds[-1] == "matrix" or is_hessian or is_outer or is_operator:
            return "matrix"
        if term[0].head == r"\nabla" and len(term) <= 3 and not any(x.sup for x in term):
            return "vector"
    return None


def _kind_of_factor(factor: Node, before: Node, known: Mapping[str, Kind]) -> Kind | None:
    if factor.kind == "letter":
        return known.get(key(factor))
    # After a letter, a bracket may be the argument of a function.
    if factor.head in (r"\frac", r"\sqrt") or (factor.is_in("(") and before.kind != "letter"):
        return next(filter(None, (_kind_of_value(x, known) for x in factor.args)), None)
    return None


def _kind_above(bound: Nodes, is_strict: bool) -> Kind | None:
    """That of a number with this lower bound."""
    if not bound or bound[0].head in ("-", r"\pm") or (latex(bound) == "0" and not is_strict):
        return "real"
    if letters(bound):
        return None
    return "count" if len(bound) == 1 and re.match("[1-9]", bound[0].head) else "number"


def _kind_of_members(members: Nodes) -> Kind | None:
    first = members[0]
    if first.kind == "text":
        return _BY_WORD.get(first.name)
    if first.head == r"\mathbb{C}":
        return "complex"
    if first.head == r"\Delta":
        return "vector"
    is_interval = first.is_in("(", "[") or (first.is_in(r"\{") and not letters(first.content[:2]))
    is_numbers = (
        first.name in ("R", "Z", "N", "Q") and first.head != first.name and "cal" not in first.head
    )
    if len(members) > 1 or not (is_interval or is_numbers):
        return "real" if is_numbers and members[1].head == r"\setminus" else "object"
    if any(x.head == r"\times" for x in first.sup):
        return "matrix"
    if letters(first.sup) or (first.sup and first.sup[0].kind == "number"):
        return "vector"
    if is_interval:
        ends = listed(first.content)
        if first.close == "]" and latex(ends[-1]) in (r"\infty", r"+ \infty"):
            return "object"
        return (_kind_above(ends[0], first.is_in("(")) or "real") if ends[1:] else "count"
    if first.name == "N":
        return "count"
    return "number" if latex(first.sub + first.sup) in ("> 0", "+ +") else "real"
