"""Induction on the length. The running totals become numbers, and the step a lemma about them."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from functools import partial

from prover.errors import CertificateError, InputError
from prover.kernel.algebra import ONE, Poly
from prover.kernel.context import Context
from prover.kernel.definitions import meaning_of
from prover.kernel.inference import Fact
from prover.kernel.partial_sums import BEFORE, later_index_outside
from prover.kernel.rules.induction import invariant_at
from prover.kernel.rules.lemmas import lemma_context
from prover.kernel.statement import Domain, Relation
from prover.kernel.steps import Subproof
from prover.kernel.terms import (
    ALL,
    FIRST,
    PREVIOUS,
    Aggregate,
    Call,
    Defined,
    Entry,
    Index,
    Neg,
    Reduce,
    Term,
    Var,
)
from prover.language import build, vocabulary
from prover.search.proofs.knowledge import Knowledge
from prover.search.proofs.lemmas import (
    Lemma,
    by_adding,
    claim_of,
    in_the_words_of,
    sides_of,
    stated,
    steps_from,
    to_steps,
    unless_plain,
    with_fewest,
)
from prover.search.proofs.numbers.facts import facts_about
from prover.search.proofs.numbers.fitting import fit
from prover.search.proofs.numbers.sampling import Sample
from prover.search.proofs.positions.potentials import potentials

# It proves ``small op big``, a claim about numbers.
OfNumbers = Callable[[Knowledge, Poly, str, Poly], Lemma | None]

_NONE = build.number(0)


def by_induction(
    knowledge: Knowledge, goal: Relation, of_numbers: OfNumbers, *, before: bool = False
) -> Lemma | None:
    """The goal; or with ``before``, the same of the totals up to i - 1."""
    for start in (_NONE,) if before else (_NONE, FIRST):
        with suppress(CertificateError, InputError):
            if lemma := _Induction(knowledge, goal, of_numbers).run(start, before):
                return lemma
    return None


def with_potential(knowledge: Knowledge, goal: Relation, of_numbers: OfNumbers) -> Lemma | None:
    """The goal, from one that is stronger by the multiple of a potential that the step needs."""
    context, (small, big) = knowledge.context, goal.sides
    fact, options = context.fact(goal), potentials(knowledge, goal)

    def stronger(parts: Sequence[Term]) -> Relation:
        is_strict = fact.op == "<" and not any(context.is_positive(context.value(x)) for x in parts)
        return Relation(build.add([small, *parts]), "<" if is_strict else "<=", big)

    weights = options and _Induction(knowledge, stronger(options), of_numbers).fitted(options)
    pairs = zip(weights or (), options, strict=False)
    if not (parts := [knowledge.spell(w * context.value(x)) for w, x in pairs if w]):
        return None
    lemma = _Induction(knowledge, stronger(parts), of_numbers).run(FIRST, before=False)
    return lemma and by_adding(fact.small, fact.op, fact.big, [(lemma, ONE)])


class _Induction:
    """``invariant`` is the goal in fresh numbers, and ``carried`` the same one entry later."""

    def __init__(self, knowledge: Knowledge, goal: Relation, of_numbers: OfNumbers) -> None:
        self.knowledge, self.context, self.goal = knowledge, knowledge.context, goal
        self._of_numbers = of_numbers
        self.fresh: dict[str, Domain] = {}
        self.values: dict[str, Term] = {}
        self._names: dict[Poly, Term] = {}
        self._later: dict[str, Term] = {}
        self._entries: list[Term] = []
        self._multipliers: list[Term] = [FIRST]
        self.count = self._name(PREVIOUS)
        self.invariant = build.on_sides(goal, lambda side: build.rewrite(side, self._running))
        self.carried = build.on_sides(self.invariant, lambda x: build.substitute(x, self._later))

    def _name(self, value: Term) -> Term:
        statement, poly = self.context.statement, self.context.value(value)
        if poly not in self._names:
            taken = {*statement.sequences, *statement.scalars, statement.length, statement.index}
            letters = "PQR" if isinstance(value, Reduce) and value.kind == "prod" else "STUVW"
            name = vocabulary.fresh("kmj" if value == PREVIOUS else letters, {*taken, *self.fresh})
            name = value.names()[0] if isinstance(value, Var | Entry) and not value.args else name
            self.fresh[name] = self.context.domain(self.context.value(value))
            self.values[name], self._names[poly] = value, Var(name)
        return self._names[poly]

    def _running(self, part: Term) -> Term | None:
        """A total of the goal, as its value before the entry in hand."""
        if isinstance(part, Defined):
            return build.rewrite(meaning_of(part), self._running)
        if part == Var(self.context.statement.length):
            self._later[self.count.names()[0]] = build.add([self.count, FIRST])
            return self.count
        if not (isinstance(part, Reduce) and part.kind in ("sum", "prod") and part.range == ALL):
            return self._at_entry(part)
        body = later_index_outside(part).body
        state = self._name(Reduce(part.kind, body, BEFORE))
        self._entries.append(entry := build.rewrite(body, self._at_entry))
        combined = build.add if part.kind == "sum" else build.mul
        self._later[state.names()[0]] = combined([state, entry])
        if part.kind == "prod":
            self._multipliers.insert(0, entry)
        else:
            self._multipliers.append(build.minus(FIRST, entry))
        return state

    def _at_entry(self, part: Term, *, known: bool = False) -> Term | None:
        """With ``known``, it raises KeyError for what has no name yet."""
        if isinstance(part, Index):
            return build.add([self.count, FIRST])
        if isinstance(part, Reduce) and part.free:
            if (opened := self.knowledge.spell(self.context.value(part))) != part:
                return build.rewrite(opened, partial(self._at_entry, known=known))
        if not isinstance(part, Var | Entry | Call | Aggregate):
            return None
        return self._names[self.context.value(part)] if known else self._name(part)

    def _at(self, last: Term) -> Fact:
        return self.context.fact(invariant_at(self.invariant, self.values, last))

    def run(self, start: Term, before: bool) -> Lemma | None:
        first = self._at(start)
        if not self._later or not (
            base := self._of_numbers(self.knowledge, first.small, first.op, first.big)
        ):
            return None
        usable: dict[Relation, Lemma] = {}
        for relation, known in self._facts():
            usable.setdefault(relation, known)
        own = [self.invariant, Relation(start, "<=", self.count)]
        assumed = [*own, *(x for x in usable if x not in own)]
        inner = lemma_context(self.fresh, assumed)
        if not (step := self._step(Knowledge(inner, assumed))):
            return None
        conclusion = [in_the_words_of(inner, step, self.carried)]
        fact = self._at(PREVIOUS) if before else self.context.fact(self.goal)

        def assuming(others: Sequence[Relation]) -> Lemma:
            kept = [*own, *others]
            steps = steps_from(inner, conclusion, assumed, kept)
            return Lemma(
                fact.small,
                fact.op,
                fact.big,
                "induction",
                (base, *(usable[x] for x in others)),
                (*self.values.values(), start),
                None if before else self.goal,
                subproofs=(Subproof(tuple(kept), steps, self.fresh),),
            )

        cited = [assumed[k - 1] for k in to_steps(inner, conclusion)[1]]
        return with_fewest(self.context, assuming, assumed[2:], cited)

    def fitted(self, options: Sequence[Term]) -> list[Poly] | None:
        """Multiples of these parts of the goal's smaller side, with which no step loses ground."""

        def rise(term: Term) -> Term:
            now = build.rewrite(term, self._running)
            return build.minus(build.substitute(now, self._later), now)

        assumed = [Relation(FIRST, "<=", self.count), *(x for x, _ in self._facts())]
        batch = Sample(Knowledge(lemma_context(self.fresh, assumed), assumed)).batch
        small, big = self.goal.sides
        base = rise(build.minus(big, small.args[0]))
        return fit(batch, base, [(Neg(rise(option)), False) for option in options])

    def _facts(self) -> Iterator[tuple[Relation, Lemma]]:
        """What holds at every entry and speaks only of the lemma's numbers, in its words."""
        by_name = partial(self._at_entry, known=True)
        for fact in facts_about(self.knowledge, self._at(Index()).gap):
            written = claim_of(self.knowledge.spell, fact)
            with suppress(KeyError):
                renamed = build.on_sides(written, lambda x: build.rewrite(x, by_name))
                if renamed.names():
                    yield renamed, fact
        for entry in self._entries:
            if not _is_defined(lemma_context(self.fresh, ()), entry):
                # A relation between a term and itself tells the lemma where that is defined.
                outer = build.substitute(entry, self.values)
                itself = stated(self.context, "linear", Relation(outer, "<=", outer))
                yield Relation(entry, "<=", entry), itself

    def _step(self, inner: Knowledge) -> Lemma | None:
        """Mostly the new gap is at least a multiple of the old one."""
        context = inner.context
        old, new = context.fact(self.invariant), context.fact(self.carried)
        given = [x for x in inner.hypotheses if x.number == 1]
        # What multiplies a product comes first, as it takes the product out of the step.
        factors = [context.group(context.value(x)) for x in self._multipliers]
        for factor in (x for x in dict.fromkeys(factors) if x.unsigned and given):
            op = "<=" if context.is_positive(factor) else new.op
            gap = new.gap - context.product([factor, old.gap])
            small, big = sides_of(gap if factor == ONE else inner.expanded(gap))
            if rest := self._of_numbers(inner, small, op, big):
                parts = [(given[0], factor), *unless_plain(rest)]
                return by_adding(new.small, new.op, new.big, parts)
        return self._of_numbers(inner, new.small, new.op, new.big)


def _is_defined(context: Context, term: Term) -> bool:
    try:
        context.value(term)
    except CertificateError:
        return False
    return True
