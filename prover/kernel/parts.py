"""A part of the range, taken as a sequence of its own, and a statement about sequences put on it.

The part is named by its ``count``, a sum of 1s. That may run over a range, over pairs of indices,
or be an E(1) or E(E(1)), for one outcome or two independent ones. From all the entries, one of a
largest and one of a smallest value may be ``left_out``.
"""

from collections.abc import Mapping, Sequence
from fractions import Fraction

from prover.errors import CertificateError
from prover.kernel.atoms import Opaque, all_parts
from prover.kernel.context import Context
from prover.kernel.statement import Relation, Statement
from prover.kernel.steps import Subproof, demand
from prover.kernel.terms import (
    ALL,
    FIRST,
    Add,
    Defined,
    Entry,
    Inv,
    Mul,
    Neg,
    Number,
    Range,
    Reduce,
    Reduction,
    Term,
    Var,
    replaced,
    sealed,
    shifted,
)

_NONE = Number(Fraction(0))


def statement_of(context: Context, lemma: Subproof, claim: Relation) -> Statement:
    """What the subproof shows. It may not depend on the order of the entries."""
    outer = context.statement
    inner = Statement(
        (claim,), lemma.assume, lemma.sequences, lemma.fresh, lemma.length, outer.index,
        functions=outer.functions,
    )  # fmt: skip
    aggregates = [x for x in inner.parts if x.bound]
    names = {*lemma.fresh, lemma.length}, lemma.sequences.keys()
    leaves = (x for x in inner.parts if isinstance(x, Var | Entry))
    demand(all(x.name in names[isinstance(x, Entry)] for x in leaves), "a name is not the lemma's")
    demand(not any(x.up_to_constant for x in lemma.assume), "an assumption has <~")
    demand(not (inner.is_positional or claim.is_entrywise), "the lemma speaks of single entries")
    demand(
        not any(isinstance(x, Defined) or x.free or x.args[1:] for x in aggregates),
        "an aggregate of the lemma is not a plain one over all entries",
    )
    return inner


class Part:
    """``values`` has what a lemma's names stand for. Those of sequences lie under its indices."""

    def __init__(self, context: Context, lemma: Subproof, weights: Sequence[Term]) -> None:
        """The weights: the count, each scalar, each sequence's total, and what is left out.

        For all but a largest x, with that as a number, they are sum(1), max(x), sum(x), max(x).
        """
        names = [*lemma.fresh, *lemma.sequences]
        demand(len(weights) > len(names), "it takes a count, and a value for each name")
        self._context, self._length = context, lemma.length
        self._ranges, self.left_out = self._ranges_in(weights[0]), weights[1 + len(names) :]
        self.values = dict(zip(names, weights[1:], strict=False))
        for name in lemma.sequences:
            self.values[name] = self._summand(self.values[name])
        if self.left_out:
            demand(self._ranges == [ALL], "an entry is left out of less than all")
            bodies = {x.args[:1] for x in self.left_out}
            is_apart = len(set(self.left_out)) == len(self.left_out)
            demand(is_apart and len(bodies) == 1, "the entries left out may be the same")
        self.count = self._total("E" if self.expectations else "sum", FIRST)

    @property
    def expectations(self) -> bool:
        """Whether the lemma is about random variables."""
        return self._context.expectations

    def _ranges_in(self, count: Term) -> list[Range]:
        ranges, body = list[Range](), count
        while isinstance(body, Reduce) and body.kind == ("E" if self.expectations else "sum"):
            ranges, body = [*ranges, body.range], body.body
        demand(ranges and body == FIRST, "the first weight is no count")
        # The normal form works out a count only if the range lies within 1..n.
        atoms = all_parts(self._context.value(count).atoms())
        demand(not any(isinstance(atom, Opaque) for atom in atoms), "the part may leave the range")
        return ranges

    def _summand(self, whole: Term) -> Term:
        for span in self._ranges:
            demand(
                isinstance(whole, Reduce) and whole.range == span, "a total is over another part"
            )
            whole = whole.args[0]
        return whole

    def put(self, relation: Relation) -> Relation:
        """A relation of the lemma as one outside it: about the part, or about each entry."""
        depth = len(self._ranges) if relation.is_entrywise else 0
        placed = relation.changed(lambda side: self._placed(side, depth))
        levels = placed.left.free | placed.right.free
        demand(len(levels) <= 1, "it speaks of two entries at once")
        return placed.changed(lambda side: shifted(side, -max(levels, default=0)))

    def _placed(self, term: Term, depth: int) -> Term:
        def change(part: Term, under: int) -> Term | None:
            if isinstance(part, Reduce):
                body = self._placed(part.body, len(self._ranges))
                return shifted(self._total(part.kind, body), depth)
            if isinstance(part, Var):
                is_length = part.name == self._length
                return shifted(self.count if is_length else sealed(self.values[part.name]), depth)
            return sealed(self.values[part.name]) if isinstance(part, Entry) else None

        return replaced(term, change)

    def _total(self, kind: Reduction, body: Term) -> Term:
        whole = body
        for span in reversed(self._ranges):
            whole = Reduce(kind, whole, span)
        if not self.left_out:
            return whole
        demand(kind in ("sum", "prod"), "the rest has no known maximum or minimum")
        there = [at_extreme(self._context, body, x) for x in self.left_out]
        return Add((whole, *map(Neg, there))) if kind == "sum" else Mul((whole, *map(Inv, there)))


class WeightedMeans(Part):
    """All the entries as the outcomes of a lemma about E. The count sum(w) has their chances w."""

    expectations = True

    def _ranges_in(self, count: Term) -> list[Range]:
        is_sum = isinstance(count, Reduce) and count == Reduce("sum", count.body)
        demand(is_sum and not count.free, "the first weight is no sum over all entries")
        self._chance = count.args[0]
        demand(self._context.domain(self._context.value(self._chance)) != "real", "w may be < 0")
        return [ALL]

    def _total(self, kind: Reduction, body: Term) -> Term:
        # An entry whose weight is 0 may be the largest, and is no outcome.
        demand(kind == "E" and not self.left_out, "only means can be weighted")
        return Reduce("sum", Mul((self._chance, body)))


def at_extreme(context: Context, summand: Term, extreme: Term) -> Term:
    """The summand at an entry at which ``extreme``, a max(w) or a min(w), is attained."""
    demand(not context.expectations, "a supremum need not be attained")
    is_whole = isinstance(extreme, Reduce) and extreme.range == ALL and not extreme.free
    if not (isinstance(extreme, Reduce) and is_whole and extreme.kind in ("max", "min")):
        raise CertificateError("a weight is no maximum or minimum")
    body = extreme.body
    there = replaced(
        summand, lambda part, _: extreme if part == body else part if part.bound else None
    )
    demand(not there.free, "the extreme does not fix the summand")
    return there


def with_no_entries(relation: Relation, length: str) -> Relation:
    """A relation between totals, on a part that is empty."""
    neutral: Mapping[str, Term] = {"sum": _NONE, "prod": FIRST}

    def change(part: Term, under: int) -> Term | None:
        if isinstance(part, Reduce):
            demand(part.kind in neutral, "an empty part has no such aggregate")
            return neutral[part.kind]
        return _NONE if part == Var(length) else None

    return relation.changed(lambda side: replaced(side, change))
