"""A statement in the making: its relations in letters, and what its parts say of each name."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from itertools import chain, pairwise
from typing import NamedTuple, cast

from prover import limits
from prover.errors import InputError, Place
from prover.kernel.statement import Domain, Relation, Shape, check_counts
from prover.kernel.terms import ALL, Apply, Entry, Neg, Range, Reduce, Term, Var
from prover.language import build, guesses, vocabulary
from prover.language.guesses import Guess
from prover.language.letters import INFINITY, LENGTH, UNNAMED, Binder, Clause
from prover.language.own_definitions import Definitions

# The domains, each within the one before it.
_STRENGTH: list[Domain] = ["real", "nonnegative", "positive"]
# The words for whole numbers, with the domain that each gives.
WHOLE_NUMBERS: dict[str, Domain | None] = {
    "whole": None,
    "integer": "real",
    "integers": "real",
    "naturals": "nonnegative",
    "from_zero": "nonnegative",
    "counting": "positive",
}
_ORDERS = {"increasing": "<", "decreasing": ">", "nondecreasing": "<=", "nonincreasing": ">="}


class DeclaredEntry(NamedTuple):
    """A word such as "whole", said of an entry for each value of the indices in ``over``."""

    entry: Entry
    word: str
    over: tuple[Binder, ...]


@dataclass
class Draft:
    """The readers of each notation fill it, and the passes of ``finishing`` change it in place."""

    claim: list[Clause] = field(default_factory=list)
    hypotheses: list[Clause] = field(default_factory=list)
    definitions: Definitions = field(default_factory=Definitions)
    guesses: list[Guess] = field(default_factory=list)

    # What is declared. A role is "scalar", "sequence" or "index", and may also follow from use.
    roles: dict[str, str] = field(default_factory=dict)
    stated_roles: set[str] = field(default_factory=set)
    domains: dict[str, Domain] = field(default_factory=dict)
    # The names that a declaration speaks of, and entries whose word must wait for their subscripts.
    declared: list[Var] = field(default_factory=list)
    declared_entries: list[DeclaredEntry] = field(default_factory=list)
    # The names that are declared as real numbers of some sign, and as whole ones.
    real_numbers: set[str] = field(default_factory=set)
    whole: set[str] = field(default_factory=set)
    subsets: set[str] = field(default_factory=set)
    cyclic: set[str] = field(default_factory=set)
    # The sequences that go on for an entry past each end of the range that the statement reaches.
    continued: set[str] = field(default_factory=set)
    functions: dict[str, Shape] = field(default_factory=dict)
    # Where a function is convex or concave, if that is an interval: its ends and their relations.
    intervals: dict[str, tuple[Term, str, str, Term]] = field(default_factory=dict)
    # The letters that stand for any interval, as in "f convex on I".
    named_intervals: set[str] = field(default_factory=set)
    # The vectors that are probability distributions, and the names that may be meant so.
    distributions: list[Term] = field(default_factory=list)
    perhaps_distributions: set[str] = field(default_factory=set)

    # Indices and ranges. ``quantifiers`` are those that stand alone, as "i = 1..n" may.
    index: str = ""
    index_letters: list[str] = field(default_factory=list)
    length_letter: str = ""
    # Where infinite series were cut off, if there are any.
    series_end: Term | None = None
    assumes_convergence: bool = False
    # From x in R^n: a sequence and its length. The name is empty if it is that of all.
    dimensions: list[tuple[str, Term]] = field(default_factory=list)
    quantifiers: list[tuple[Binder, ...]] = field(default_factory=list)
    # The sets of indices with their first places, and those that stand for the whole range.
    sets: dict[str, Place] = field(default_factory=dict)
    whole_sets: set[str] = field(default_factory=set)
    # The sets that are written like a range of their own.
    alphabets: set[str] = field(default_factory=set)

    # Notation that can be settled only at the end: names such as x_bar and x_max with their kinds,
    # and letters that name both a sequence and its total.
    summaries: dict[str, str] = field(default_factory=dict)
    totals: set[str] = field(default_factory=set)
    # The names that may be negative, as their sign is given only in part, or is asked for.
    partly_signed: set[str] = field(default_factory=set)
    # The names of a "for all x" that gives no domain.
    unrestricted: set[str] = field(default_factory=set)
    # The sums that were written as inner products, and those with no index at all.
    inner_products: list[Term] = field(default_factory=list)
    unindexed_sums: list[Term] = field(default_factory=list)
    # The free names in plain syntax with their first places, and the symbols of sympy by name.
    plain_names: dict[str, Place | None] = field(default_factory=dict)
    symbols: dict[str, object] = field(default_factory=dict)

    @property
    def clauses(self) -> list[Clause]:
        return self.claim + self.hypotheses

    def walk(self) -> Iterator[Term]:
        return chain.from_iterable(clause.walk() for clause in self.clauses)

    def change(self, change: Callable[[Clause], Clause]) -> None:
        """Replaces each clause of the claim and the hypotheses by what ``change`` returns."""
        self.claim = [change(clause) for clause in self.claim]
        self.hypotheses = [change(clause) for clause in self.hypotheses]

    def set_role(self, name: str, role: str, place: Place | None) -> None:
        """Makes a name a scalar or a sequence. Raises InputError if it is the other already."""
        if self.roles.setdefault(name, role) not in (role, "index"):
            message = f"{name} is a {self.roles[name]} elsewhere, and a {role} here"
            advice = "; give it an index, write an inner product, or use another letter"
            raise InputError(message + advice, place)

    def use_set(self, name: str, place: Place, is_script: bool) -> None:
        """Notes a set of indices. ``is_script`` says that its letter is calligraphic."""
        self.sets.setdefault(name, place)
        # Authors write these for all there is.
        if name == "Omega" or (is_script and name[0] == "X"):
            self.whole_sets.add(name)
        elif is_script or name in "YZ":
            self.alphabets.add(name)

    def note_range(self, span: Range) -> None:
        """Keeps a range that no relation may keep, since it says how long the sequences are."""
        self.quantifiers.append(((UNNAMED, Range(span.ends)),))

    def note_sign_matters(self, operand: Term) -> None:
        """Notes that a name may be negative, as its sign or its positive part is taken."""
        if isinstance(operand, Var | Entry):
            self.partly_signed.add(operand.name)

    def restrict(self, name: str, domain: Domain) -> None:
        """Narrows a name's domain to this one, unless it is narrower already."""
        self.domains[name] = max(domain, self.domains.get(name, "real"), key=_STRENGTH.index)

    def declare(self, subject: Term, word: str, over: tuple[Binder, ...] = ()) -> None:
        """Take in a declaration such as ``x real`` or ``c scalar``."""
        if isinstance(subject, Entry):
            self.declared_entries.append(DeclaredEntry(subject, word, over))
            return
        if not isinstance(subject, Var) or subject == LENGTH:
            raise InputError(f"expected a name before '{word}'", subject.place)
        name = subject.name
        if word == "length":
            self.length_letter = name
        elif word == "index":
            self.index, self.roles[name] = name, word
        elif word in ("scalar", "sequence"):
            self.set_role(name, word, subject.place)
            self.stated_roles.add(name)
        elif word == "convex" or word == "concave":
            self.declare_function(name, Shape("convex" if word == "convex" else "concave"))
        elif word == "cyclic":
            self.cyclic.add(name)
        elif word == "continued":
            self.continued.add(name)
        elif word in ("even", "odd"):
            self._declare_numbers(subject, "whole")
            self.suppose(parity(subject, word))
        elif word in _STRENGTH or word in WHOLE_NUMBERS:
            self._declare_numbers(subject, word)
        else:
            self._declare_sequence(subject, word)

    def declare_function(self, name: str, shape: Shape) -> None:
        if self.functions.setdefault(name, shape) != shape:
            raise InputError(f"{name} is declared twice, in different ways")

    def _declare_numbers(self, subject: Var, word: str) -> None:
        self.declared.append(subject)
        if word not in WHOLE_NUMBERS:
            self.restrict(subject.name, cast(Domain, word))
            self.real_numbers.add(subject.name)
            return
        self.whole.add(subject.name)
        if domain := WHOLE_NUMBERS[word]:
            self.restrict(subject.name, domain)
        if word == "naturals":
            self.guesses.append(guesses.of_zero(subject.name))

    def _declare_sequence(self, subject: Var, word: str) -> None:
        name = subject.name
        self.set_role(name, "sequence", subject.place)
        self.declared.append(subject)
        if word == "subset":
            self.subsets.add(name)
        elif word == "distribution":
            self.distributions.append(subject)
            self.suppose(sums_to_one(subject))
        elif word == "uniform":
            self.suppose(Relation(subject, "==", build.over(build.number(1), LENGTH)))
        elif word == "distinct":
            pair = Var("i"), Var("j")
            over = ("i", ALL), ("j", Range(condition=Apply("<", pair)))
            self.suppose(Relation(Entry(name, pair[0]), "!=", Entry(name, pair[1])), over)
        else:
            op, index = _ORDERS[word], Var("i")
            here, after = Entry(name, index), Entry(name, build.add([index, build.number(1)]))
            self.suppose(Relation(here, op[0] + "=", after), (("i", ALL),))
            if len(op) == 1:
                weakly, strictly = (f"{name}[i] {x} {name}[i+1]" for x in (op + "=", op))
                self.guesses.append(Guess(f"{name} may or may not have ties", weakly, (strictly,)))

    def assert_chain(self, sides: Iterable[Term], relations: Iterable[str]) -> None:
        """Adds a link to the claim for each relation, between the sides before and after it."""
        for (left, right), op in zip(pairwise(sides), relations, strict=True):
            self.claim.append(Clause(Relation(left, str(op), right)))

    def suppose(self, relation: Relation, over: tuple[Binder, ...] = ()) -> None:
        """Take in a hypothesis. Every number is finite, so x <= infinity says nothing."""
        small, big = relation.sides
        if relation.up_to_constant:
            advice = "name the constant, as in a <= 10*b"
            raise vocabulary.outside("hypotheses that hold up to a constant", big.place, advice)
        if not (infinity(small) or infinity(big)):
            self.hypotheses.append(Clause(relation, over))
            # Signs become domains, and don't count.
            check_counts(hypotheses=len(self.hypotheses) - limits.NAMES)
        elif relation.op != "!=":
            if relation.op == "==" or infinity(small) == 1 or infinity(big) == -1:
                advice = "for that norm, write norm(x, inf) or \\|x\\|_\\infty"
                raise vocabulary.outside("infinite values", relation.right.place, advice)
            self.assumes_convergence |= any(map(is_series, relation.walk()))
            if isinstance(big, Var | Entry) and not infinity(big):
                self.declare(big, "real")


def sums_to_one(vector: Term) -> Relation:
    return Relation(Reduce("sum", vector), "==", build.number(1))


def parity(number: Term, word: str) -> Relation:
    """The relation that says of a whole number that it is "even", or "odd"."""
    half = build.apply("floor", build.over(number, build.number(2)))
    return Relation(number, "==" if word == "even" else "!=", build.mul([build.number(2), half]))


def is_series(term: Term) -> bool:
    """Whether it is a sum or the like with the upper limit infinity."""
    ends = term.range.ends if isinstance(term, Reduce) else None
    return ends is not None and infinity(ends[1]) == 1


def infinity(term: Term) -> int:
    """1 for infinity, -1 for minus infinity, and otherwise 0."""
    if isinstance(term, Neg):
        return -infinity(term.operand)
    return int(
        term == INFINITY or (isinstance(term, Var) and term.name in vocabulary.INFINITY_WORDS)
    )
