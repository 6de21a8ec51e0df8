"""The order of the methods for a claim about a few real numbers. The plainest come first."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from fractions import Fraction
from functools import partial
from itertools import chain, islice

from prover import clock
from prover.errors import CertificateError, InputError
from prover.kernel.algebra import LENGTH, ONE, ZERO, Poly, alone
from prover.kernel.atoms import (
    Applied,
    Bracket,
    Declared,
    Opaque,
    Reduced,
    Symbol,
    all_parts,
    is_applied,
)
from prover.kernel.functions import INDICATORS
from prover.kernel.rules.calculus import is_linear
from prover.kernel.statement import Relation
from prover.kernel.steps import is_evident
from prover.kernel.terms import Apply, Term
from prover.search import effort
from prover.search.proofs.entries import within_sums
from prover.search.proofs.factoring import by_factoring, simplified
from prover.search.proofs.knowledge import Knowledge, all_atoms
from prover.search.proofs.lemmas import Lemma, by_adding, claim_of, restated, sides_of
from prover.search.proofs.numbers import splitting
from prover.search.proofs.numbers.abstraction import by_lemma
from prover.search.proofs.numbers.boxes import by_intervals
from prover.search.proofs.numbers.calculus import (
    at_peaks,
    at_poles,
    by_derivative,
    transcendental_in,
)
from prover.search.proofs.numbers.differences import by_tangent, by_tangents_at_one
from prover.search.proofs.numbers.elimination import (
    by_elimination,
    by_one_product,
    by_sizes,
    by_value,
    without_cosines,
)
from prover.search.proofs.numbers.sampling import Sample
from prover.search.proofs.numbers.textbook import by_textbook_bound
from prover.search.proofs.numbers.zeros import between_zeros, by_zeros, curves_of
from prover.search.proofs.signs import basic_facts, plain_sign
from prover.search.proofs.squares.search import Z3_EFFORT, by_real_algebra, by_squares
from prover.search.proofs.subproofs import by_cases
from prover.search.proofs.tactics.logarithms import exponentiate, take_logarithms

_DERIVATIVES = 4
# So many may be used in a row, and each costs a derivative.
_TEXTBOOK_BOUNDS = 2
_EFFORT_A_LEMMA, _EFFORT_A_GOAL, _EFFORT_A_TERM = 1200, 8, 1
# Clearing divisors takes about the square of the size.
_EFFORT_A_SYMBOL = 0.005
_MOST_NUMBERS = 8
_CORNERS = ("abs", "greatest", "least", *INDICATORS)

# It proves ``0 op gap`` by the boards, if they can.
Boards = Callable[[Knowledge, Poly, str], Lemma | None]


class NumberProver:
    def __init__(self, boards: Boards) -> None:
        self._boards = boards
        self._samples: dict[Knowledge, Sample] = {}

    def prove(
        self, knowledge: Knowledge, small: Poly, op: str, big: Poly, also: Sequence[Term] = ()
    ) -> Lemma | None:
        """Entries and totals are taken for numbers, of which a few facts are known.

        So are the terms ``also``.
        """
        statement = knowledge.context.statement
        atoms, goal = (
            all_atoms([big - small]),
            Relation(knowledge.spell(small), op, knowledge.spell(big)),
        )
        if not effort.affords(_EFFORT_A_SYMBOL * (goal.left.size + goal.right.size) ** 2):
            return None
        with suppress(CertificateError, InputError):
            if not (
                statement.sequences
                or statement.is_positional
                or any(isinstance(a, Reduced | Opaque | Declared) and a != LENGTH for a in atoms)
                or LENGTH in all_parts(a for a in atoms if isinstance(a, Applied))
            ):
                lemma = self.in_a_lemma(knowledge, goal)
            else:
                lemma = by_factoring(knowledge, big - small, op, lambda *_: None)
                facts = [] if lemma else list(facts_about(knowledge, big - small))
                lemma = lemma or by_lemma(knowledge, goal, facts, self.in_a_lemma, also)
            return lemma and restated(lemma, small, big)
        return None

    def in_a_lemma(self, knowledge: Knowledge, goal: Relation) -> Lemma | None:
        """For a goal that is about numbers already."""
        with effort.at_most(_EFFORT_A_LEMMA):
            return self._goal(knowledge, goal, _DERIVATIVES)

    def _goal(self, knowledge: Knowledge, goal: Relation, derivatives: int) -> Lemma | None:
        fact = knowledge.context.fact(goal)
        lemma = self._gap(knowledge, fact.gap, fact.op, derivatives, goal)
        return lemma and restated(lemma, fact.small, fact.big)

    def _gap(
        self,
        knowledge: Knowledge,
        gap: Poly,
        op: str,
        derivatives: int,
        words: Relation | None = None,
    ) -> Lemma | None:
        """A lemma whose larger side less its smaller is the gap, if need be in these ``words``."""
        clock.remaining()
        if is_evident(knowledge.context, gap, op == "<"):
            return _evident(gap, op)
        if knowledge not in self._samples:
            self._samples[knowledge] = Sample(knowledge)
        sample = self._samples[knowledge]
        too_many = sum(isinstance(a, Symbol) for a in all_atoms([gap])) > _MOST_NUMBERS
        if too_many or -1 in sample.signs(gap):
            return None
        if not effort.affords(_EFFORT_A_GOAL + _EFFORT_A_TERM * len(knowledge.expanded(gap))):
            return None

        goal = words or _written(knowledge, gap, op)

        def sign_of(factor: Poly, op: str) -> Lemma | None:
            # A factor of p*log(p) is undefined where the whole is not.
            with suppress(CertificateError, InputError):
                knowledge.context.value(knowledge.spell(factor))
                return self._gap(knowledge, factor, op, derivatives)
            return None

        def is_new(conditions: splitting.Conditions) -> bool:
            return set(conditions).isdisjoint(knowledge.context.hypotheses)

        def in_cases(splits: Iterator[splitting.Conditions]) -> Lemma | None:
            if not (conditions := next(filter(is_new, splits), None)):
                return None
            return by_cases(
                knowledge, goal, conditions, lambda inner, x: self._goal(inner, x, derivatives)
            )

        lemma = from_one_hypothesis(knowledge, gap, op) or _as_log_rises(
            knowledge, gap, op, self._boards
        )
        if lemma is None and derivatives == _DERIVATIVES:
            # With one derivative less, the tangent's own proof does not lead here again.
            within = partial(self._goal, derivatives=derivatives - 1)
            with suppress(CertificateError, InputError):
                lemma = by_tangent(knowledge, gap, op, within)
                lemma = lemma or by_tangents_at_one(knowledge, gap, op, within)
        with effort.keeping(0 if transcendental_in(gap) else Z3_EFFORT):
            lemma = lemma or by_factoring(knowledge, gap, op, sign_of)
        if lemma is None and (
            transcendental_in(gap) or any(isinstance(a, Opaque) for a in all_atoms([gap]))
        ):
            with suppress(CertificateError, InputError):
                lemma = by_value(knowledge, gap, op, sign_of)
            lemma = lemma or without_cosines(knowledge, gap, op, sign_of)
            for merged in (by_one_product, by_sizes):
                lemma = lemma or merged(
                    knowledge, gap, op, partial(self._goal, derivatives=_DERIVATIVES)
                )
            if lemma := lemma or self._by_logarithms(knowledge, gap, op, derivatives):
                return lemma
            if derivatives > _DERIVATIVES - _TEXTBOOK_BOUNDS:
                further = partial(self._gap, knowledge, derivatives=derivatives - 1)
                plainly = partial(self._goal, derivatives=_DERIVATIVES - _TEXTBOOK_BOUNDS)
                if lemma := by_textbook_bound(knowledge, sample, gap, op, further, plainly):
                    return lemma
            zeros = splitting.at_zeros(knowledge, gap, everywhere=any(map(_is_steep, gap.terms())))
            splits = chain(
                zeros, splitting.at_corners(knowledge, gap), at_poles(knowledge, sample, gap)
            )
            if conditions := next(filter(is_new, splits), None):
                return in_cases(iter([conditions]))
            lemma = self._by_calculus(knowledge, gap, op, goal, derivatives)
            lemma = lemma or by_elimination(knowledge, gap, op, sign_of)
            if lemma is None and _has_facts(knowledge, gap):
                lemma = by_squares(knowledge, gap, op, self._boards)
            return (
                lemma
                or in_cases(splitting.at_zeros(knowledge, gap, everywhere=True))
                or in_cases(at_peaks(knowledge, sample, gap))
                or by_intervals(knowledge, sample, goal, sign_of)
            )
        with effort.keeping(Z3_EFFORT):
            lemma = (
                lemma
                or self._boards(knowledge, gap, op)
                or by_squares(knowledge, gap, op, self._boards)
                or in_cases(splitting.at_corners(knowledge, gap))
            )
        return lemma or by_real_algebra(knowledge, gap, op, self._boards)

    def _by_logarithms(
        self, knowledge: Knowledge, gap: Poly, op: str, derivatives: int
    ) -> Lemma | None:
        """Two products of exponentials compare as their exponents do.

        Logarithms also take off an exponential such as exp(t^2), which derivatives only make worse.
        """
        steep = [part for part in gap.terms() if _is_steep(part)]
        are_exponentials = all(any(is_applied(atom, "exp") for atom in x) for x in gap)

        def prove(small: Poly, op: str, big: Poly) -> Lemma | None:
            is_simpler = steep or are_exponentials or not transcendental_in(big - small)
            return self._gap(knowledge, big - small, op, derivatives) if is_simpler else None

        if len(steep) == 1:
            rest = simplified(knowledge.context, gap - steep[0])
            # Reading it again lets the kernel learn the signs of its new brackets.
            gap = steep[0] + knowledge.context.value(knowledge.spell(rest))
        multiples = take_logarithms(knowledge, gap, op, prove) if len(gap) == 2 else []
        return multiples[0][0] if multiples else None

    def _by_calculus(
        self, knowledge: Knowledge, gap: Poly, op: str, goal: Relation, derivatives: int
    ) -> Lemma | None:
        """The derivative rule needs a lemma whose assumptions are linear in the variable."""
        context, moving = knowledge.context, [x.name for x in transcendental_in(gap)]

        def prove(inner: Knowledge, gap: Poly, op: str) -> Lemma | None:
            return self._gap(inner, gap, op, derivatives - 1)

        def by_either_rule(inner: Knowledge, sample: Sample, gap: Poly) -> Lemma | None:
            curves = list(curves_of(inner, sample, gap, prove))
            lemma = by_zeros([x for x in curves if not x.suits_one_anchor()], gap, op)
            lemma = lemma or by_derivative(inner, sample, gap, op, prove)
            lemma = lemma or by_zeros([x for x in curves if x.suits_one_anchor()], gap, op)
            return lemma or between_zeros(inner, curves, gap, op, prove)

        def within(inner: Knowledge, goal: Relation) -> Lemma | None:
            fact = inner.context.fact(goal)
            lemma = by_either_rule(inner, Sample(inner), fact.gap)
            return lemma and restated(lemma, fact.small, fact.big)

        if not derivatives:
            return None
        if not context.statement.claim and all(_is_linear(h, moving) for h in context.hypotheses):
            return by_either_rule(knowledge, self._samples[knowledge], gap)
        facts = list(_linear_facts(knowledge, gap, moving))
        # The lemma may not know the signs that opened the goal's corners.
        has_corners = any(isinstance(x, Apply) and x.function in _CORNERS for x in goal.walk())
        plain = _written(knowledge, gap, op) if has_corners else goal
        return by_lemma(knowledge, plain, facts, within)


def facts_about(knowledge: Knowledge, gap: Poly) -> Iterator[Lemma]:
    """The hypotheses, what holds of every entry, and the signs that the kernel knows."""
    context, atoms = knowledge.context, all_atoms([gap])
    facts = basic_facts(knowledge, atoms)
    yield from facts
    yield from within_sums(knowledge, atoms) if gap.varies else ()
    for atom in (a for a in atoms if isinstance(a, Bracket | Symbol) and a.signed):
        inside = atom.parts[0] if isinstance(atom, Bracket) else context.signed(atom)
        op = "<" if context.nonzero(atom) else "<="
        if sign := context.known_sign(atom):
            if isinstance(atom, Bracket) or sign < 0:
                yield _evident(inside.scaled(Fraction(sign)), op)
        elif op == "<":
            square = by_adding(ZERO, op, alone(atom) * alone(atom))
            yield plain_sign(knowledge, atom, facts) or square


def _is_steep(part: Poly) -> bool:
    exponents = (atom.parts[0].single()[0] for atom in part.atoms() if is_applied(atom, "exp"))
    return any(power > 1 for monomial in exponents for power in monomial.values())


def _has_facts(knowledge: Knowledge, gap: Poly) -> bool:
    """Whether anything is known of the gap's functions besides their signs."""
    functions = [atom for atom in all_atoms([gap]) if isinstance(atom, Applied)]
    assumed = all_atoms(h.gap for h in knowledge.hypotheses)
    return any(atom in assumed or knowledge.members(atom) for atom in functions)


def _linear_facts(knowledge: Knowledge, gap: Poly, names: list[str]) -> Iterator[Lemma]:
    """Those that are linear in the names, as written or without an idle abs or the like."""
    for fact in facts_about(knowledge, gap):
        forms = [fact]
        forms += [by_adding(fact.small, fact.op, fact.big, [(fact, ONE)])] if fact.number else []
        yield from islice((x for x in forms if _is_linear(claim_of(knowledge.spell, x), names)), 1)


def _is_linear(relation: Relation, names: list[str]) -> bool:
    sides_are = all(is_linear(side, name) for side in relation.sides for name in names)
    return sides_are and relation.op not in ("==", "!=")


def _written(knowledge: Knowledge, gap: Poly, op: str) -> Relation:
    small, big = map(knowledge.spell, sides_of(gap))
    return Relation(small, op, big)


def _evident(gap: Poly, op: str) -> Lemma:
    small, big = sides_of(gap)
    return by_adding(small, op, big)


def _as_log_rises(knowledge: Knowledge, gap: Poly, op: str, boards: Boards) -> Lemma | None:
    def by_hypothesis(small: Poly, op: str, big: Poly) -> Lemma | None:
        lemma = from_one_hypothesis(knowledge, big - small, op)
        lemma = lemma or (boards(knowledge, big - small, op) if knowledge.hypotheses else None)
        return lemma and restated(lemma, small, big)

    with suppress(CertificateError, InputError):
        are_logs = all(any(is_applied(atom, "log") for atom in monomial) for monomial in gap)
        if (len(gap) == 2 or are_logs) and (
            multiples := exponentiate(knowledge, gap, op, by_hypothesis)
        ):
            small, big = sides_of(gap)
            return by_adding(small, op, big, multiples)
    return None


def from_one_hypothesis(knowledge: Knowledge, gap: Poly, op: str) -> Lemma | None:
    small, big = sides_of(gap)
    for hypothesis in knowledge.hypotheses:
        strict = op == "<" and hypothesis.op != "<"
        rest = gap - hypothesis.gap
        rest = knowledge.expanded(rest) if len(rest) < len(gap) + len(hypothesis.gap) else rest
        if knowledge.context.evident_sign(rest) in ((1,) if strict else (0, 1)):
            return by_adding(small, op, big, [(hypothesis, ONE)])
    return None
