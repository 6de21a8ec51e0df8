"""Name each X - E(X), so that variances and covariances become sums of squares and products.

Multiplied out, a variance loses its sign, and a goal has twice as many totals.
"""

from collections.abc import Callable
from contextlib import suppress

from prover.errors import CertificateError
from prover.kernel.algebra import Poly, total
from prover.kernel.atoms import Symbol
from prover.kernel.definitions import meaning_of
from prover.kernel.ratios import fixed
from prover.kernel.statement import Relation
from prover.kernel.terms import ALL, FIRST, Add, Defined, Entry, Neg, Reduce, Term, Var
from prover.language import build
from prover.search.proofs.knowledge import Knowledge
from prover.search.proofs.lemmas import Lemma, claim_of, without
from prover.search.proofs.parts.restriction import Methods, Restriction, as_the_goal


def centred(knowledge: Knowledge, goal: Relation, methods: Methods) -> Lemma | None:
    """For a goal with several variables less their means, and no bound on their entries."""
    context = knowledge.context
    given = [claim_of(knowledge.spell, h) for h in knowledge.hypotheses]
    if context.statement.is_positional or any(x.is_entrywise for x in (goal, *given)):
        return None
    part = _Deviations(knowledge)
    claim = goal.changed(part.translated)
    if len(part.in_sight) < 2:
        return None
    for relation, hypothesis in zip(given, knowledge.hypotheses, strict=True):
        part.assume(relation.changed(part.translated), hypothesis)
    lemma = part.prove(claim, methods)
    return lemma and as_the_goal(context, lemma, goal)


class _NotCentredError(CertificateError):
    """An entry stands without its mean."""


class _Deviations(Restriction):
    """``in_sight`` has the sequences that were found less their means."""

    def __init__(self, knowledge: Knowledge) -> None:
        super().__init__(knowledge, [ALL])
        self.in_sight: set[str] = set()
        self._deviations: dict[str, Term] = {}

    def translated(self, term: Term) -> Term:
        return build.tidy(build.rewrite(term, self._change))

    def _change(self, term: Term) -> Term | None:
        context = self.context
        if term == Reduce("sum", FIRST) or term == Var(context.statement.length):
            return self.length
        if term.bound and term in (self._mean(name) for name in term.names()):
            return self.scalar(term)
        if isinstance(term, Defined):
            return self.translated(meaning_of(term))
        if isinstance(term, Var | Entry) and term.name in context.definitions:
            return self.translated(context.definitions[term.name])
        if isinstance(term, Reduce):
            return self._sum(term)
        if isinstance(term, Add) and term.free and (combination := self._combination(term)):
            return combination
        if isinstance(term, Entry):
            raise _NotCentredError
        return self.scalar(term) if isinstance(term, Var) else None

    def _mean(self, name: str) -> Term:
        entry = Entry(name)
        return Reduce("E", entry) if self.context.expectations else Defined("mean", (entry,))

    def _deviation(self, name: str) -> Term:
        if name not in self._deviations:
            value = build.minus(Entry(name), self._mean(name))
            letters = "UVWZ" if self.context.expectations else "uvwz"
            self._deviations[name] = self.sequence(value, "real", letters)
        return self._deviations[name]

    def _sum(self, whole: Reduce) -> Term:
        """As it stands if it has only deviations, or else as E(X^2) is E(U^2) + E(X)^2."""
        context, kind = self.context, self.knowledge.sum_kind
        if whole.kind != kind:
            raise CertificateError("only sums are centred")
        with suppress(_NotCentredError):
            return Reduce(kind, self.translated(whole.body))
        summand = context.expand(context.value(whole.body))
        degrees = {x: _degree(x) for x in summand.terms()}
        if not set(degrees.values()) <= {0, 1, 2}:
            raise CertificateError("the summand is more than quadratic")
        quadratic = self.knowledge.spell(total(x for x in degrees if degrees[x] == 2))
        spread = Reduce(kind, self._with_entries(quadratic, self._deviation))
        centre = self._with_entries(whole.body, lambda x: self.scalar(self._mean(x)))
        centre = build.mul([self.length, centre]) if kind == "sum" else centre
        return build.add([spread, centre]) if 2 in degrees.values() else centre

    def _with_entries(self, term: Term, value_of: Callable[[str], Term]) -> Term:
        def change(part: Term) -> Term | None:
            if not part.free:
                return self.translated(part)
            return value_of(part.name) if isinstance(part, Entry) else None

        return build.rewrite(term, change)

    def _combination(self, term: Term) -> Term | None:
        """The term in deviations, if it is linear in the entries and has the mean 0."""
        context, spell = self.context, self.knowledge.spell
        value = context.expand(context.value(term))
        if context.expand(context.over_entries(self.knowledge.sum_kind, value)):
            return None
        names = [x for x in value.atoms() if x.varies and not x.of]
        parts = []
        for x in names:
            factor = total(without(context, t, x) for t in value.terms() if x in t.atoms())
            if not isinstance(x, Symbol) or factor.varies:
                return None
            self.in_sight.add(x.name)
            is_negative = (-factor).unsigned
            size = self.translated(spell(-factor if is_negative else factor))
            multiple = build.tidy(build.mul([size, self._deviation(x.name)]))
            parts.append(Neg(multiple) if is_negative else multiple)
        return build.add(parts) if parts else None


def _degree(part: Poly) -> int | None:
    """Of one term in the entries, if it is a product of them."""
    monomial = part.single()[0]
    powers = {atom: e for atom, e in monomial.items() if atom.varies and not atom.of}
    if all(isinstance(atom, Symbol) and e in (1, 2) for atom, e in powers.items()):
        return sum(int(fixed(e)) for e in powers.values())
    return None
