"""Sums with weights that add up to 1 are expectations, for which the search has more methods.

A second distribution p, beside the weights q, becomes the likelihood ratio p/q, of mean 1.
"""

from contextlib import suppress

from prover.errors import CertificateError, InputError
from prover.kernel import parts
from prover.kernel.algebra import ONE
from prover.kernel.atoms import Symbol, is_reduced
from prover.kernel.definitions import meaning_of
from prover.kernel.statement import Relation
from prover.kernel.terms import ALL, FIRST, Defined, Entry, Reduce, Term, Var
from prover.language import build
from prover.search.proofs.equations import fixed_totals
from prover.search.proofs.knowledge import Knowledge
from prover.search.proofs.lemmas import Lemma, claim_of
from prover.search.proofs.parts.restriction import Methods, Restriction, as_the_goal


def as_expectations(knowledge: Knowledge, goal: Relation, methods: Methods) -> Lemma | None:
    """For a goal whose sums all have one distribution as their weights."""
    if knowledge.context.statement.is_positional or goal.is_entrywise:
        return None
    distributions = _distributions(knowledge)
    for name, equation in reversed(distributions.items()):
        with suppress(CertificateError, InputError):
            means = _Means(knowledge, Entry(name), equation, set(distributions))
            if lemma := means.prove_goal(goal, methods):
                return lemma
    return None


def _distributions(knowledge: Knowledge) -> dict[str, Lemma]:
    """The sequences that are never negative and sum to 1, each with that equation."""
    equations, values = fixed_totals(knowledge)
    found = {}
    for equation, (whole, value) in zip(equations, values.items(), strict=True):
        if is_reduced(whole, "sum") and value == ONE == equation.big and not whole.signed:
            for atom in whole.body:
                if isinstance(atom, Symbol) and whole.body == {atom: 1}:
                    found[atom.name] = equation
    return found


class _Means(Restriction):
    """Fresh random variables for the sequences, with ``weight`` as the chance of each entry."""

    _rule, _kind = "weighted", parts.WeightedMeans

    def __init__(
        self, knowledge: Knowledge, weight: Entry, equation: Lemma, distributions: set[str]
    ) -> None:
        super().__init__(knowledge, [ALL])
        self._weight, self._equation, self._distributions = weight, equation, distributions
        self._variables: dict[str, Term] = {weight.name: FIRST}

    def _count(self) -> Term:
        return Reduce("sum", self._weight)

    def _size(self, part: parts.Part, methods: Methods) -> Lemma:
        return self._equation

    def prove_goal(self, goal: Relation, methods: Methods) -> Lemma | None:
        claim = goal.changed(self._translated)
        for hypothesis in (h for h in self.knowledge.hypotheses if h is not self._equation):
            with suppress(CertificateError, InputError):
                given = claim_of(self.knowledge.spell, hypothesis)
                # Divided by the weight, a bound on each entry is no longer the hypothesis itself.
                is_divided = given.is_entrywise and self._distributions & set(given.names())
                self.assume(given.changed(self._translated), None if is_divided else hypothesis)
        lemma = self.prove(claim, methods)
        return lemma and as_the_goal(self.context, lemma, goal)

    def _translated(self, term: Term) -> Term:
        return build.tidy(build.rewrite(term, self._change))

    def _change(self, term: Term) -> Term | None:
        if isinstance(term, Defined):
            return self._translated(meaning_of(term))
        if isinstance(term, Var | Entry) and term.name in self.context.definitions:
            return self._translated(self.context.definitions[term.name])
        if isinstance(term, Entry):
            return self._variable(term)
        if isinstance(term, Reduce):
            self._demand_weighted(term)
            return Reduce("E", self._translated(term.body))
        return self.scalar(term) if isinstance(term, Var) else None

    def _variable(self, entry: Entry) -> Term:
        if entry.name not in self._variables:
            value = self._over_weight(entry)
            domain = self.context.domain(self.context.value(value))
            self._variables[entry.name] = self.sequence(value, domain, "XYZUVW")
        return self._variables[entry.name]

    def _over_weight(self, entry: Entry) -> Term:
        if entry == self._weight:
            return FIRST
        return build.over(entry, self._weight) if entry.name in self._distributions else entry

    def _demand_weighted(self, whole: Reduce) -> None:
        """The kernel must see that the summand is the weight times a function of the variables."""

        def change(part: Term) -> Term | None:
            return (
                self._over_weight(part) if isinstance(part, Entry) else part if part.bound else None
            )

        if whole.kind == "sum" and whole.range == ALL:
            there = Reduce("sum", build.mul([self._weight, build.rewrite(whole.body, change)]))
            if self.context.same(self.context.value(there), self.context.value(whole)):
                return
        raise CertificateError("the sum is no weighted mean")
