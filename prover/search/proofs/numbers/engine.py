"""The order of the methods for a claim about a few real numbers. The plainest come first."""

from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from itertools import chain

from prover import clock
from prover.errors import CertificateError, InputError
from prover.kernel.algebra import LENGTH, Poly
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
from prover.kernel.statement import Relation
from prover.kernel.steps import is_evident
from prover.kernel.terms import Apply, Term
from prover.search import effort
from prover.search.proofs.factoring import by_factoring, simplified
from prover.search.proofs.knowledge import Knowledge, all_atoms
from prover.search.proofs.lemmas import Lemma, adding_up_to, restated, sides_of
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
from prover.search.proofs.numbers.facts import (
    as_log_rises,
    facts_about,
    from_one_hypothesis,
    is_linear_in,
    knows_of_functions,
    linear_facts,
)
from prover.search.proofs.numbers.sampling import Sample
from prover.search.proofs.numbers.textbook import by_textbook_bound
from prover.search.proofs.numbers.zeros import between_zeros, by_zeros, curves_of
from prover.search.proofs.squares.search import Z3_EFFORT, Boards, by_real_algebra, by_squares
from prover.search.proofs.subproofs import Within, by_cases
from prover.search.proofs.tactics.logarithms import take_logarithms

_DERIVATIVES = 4
# So many may be used in a row, and each costs a derivative.
_TEXTBOOK_BOUNDS, _EFFORT_A_TEXTBOOK_BOUND = 2, 500
_EFFORT_A_LEMMA, _EFFORT_A_GOAL, _EFFORT_A_TERM = 1200, 8, 1
# Clearing divisors takes about the square of the size.
_EFFORT_A_SYMBOL = 0.005
_MOST_NUMBERS = 8
_CORNERS = ("abs", "greatest", "least", *INDICATORS)


class NumberProver:
    def __init__(self, boards: Boards) -> None:
        self.boards = boards
        self._samples: dict[Knowledge, Sample] = {}

    def prove(
        self, knowledge: Knowledge, small: Poly, op: str, big: Poly, also: Sequence[Term] = ()
    ) -> Lemma | None:
        """Entries and totals are taken for numbers, of which a few facts are known.

        So are the terms ``also``.
        """
        goal, gap = Relation(knowledge.spell(small), op, knowledge.spell(big)), big - small
        if not effort.affords(_EFFORT_A_SYMBOL * (goal.left.size + goal.right.size) ** 2):
            return None
        with suppress(CertificateError, InputError):
            if _is_about_numbers(knowledge, gap):
                lemma = self.in_a_lemma(knowledge, goal)
            elif not (lemma := by_factoring(knowledge, gap, op, lambda *_: None)):
                facts = list(facts_about(knowledge, gap))
                lemma = by_lemma(knowledge, goal, facts, self.in_a_lemma, also)
            return lemma and restated(lemma, small, big)
        return None

    def in_a_lemma(self, knowledge: Knowledge, goal: Relation) -> Lemma | None:
        """For a goal that is about numbers already."""
        with effort.at_most(_EFFORT_A_LEMMA):
            return self.goal(knowledge, goal, _DERIVATIVES)

    def goal(self, knowledge: Knowledge, goal: Relation, derivatives: int) -> Lemma | None:
        """A lemma with the goal's sides. Its proof may take so many derivatives in a row."""
        fact = knowledge.context.fact(goal)
        lemma = self.gap(knowledge, fact.gap, fact.op, derivatives, goal)
        return lemma and restated(lemma, fact.small, fact.big)

    def gap(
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
            return adding_up_to(gap, op)
        if knowledge not in self._samples:
            self._samples[knowledge] = Sample(knowledge)
        sample = self._samples[knowledge]
        too_many = sum(isinstance(a, Symbol) for a in all_atoms([gap])) > _MOST_NUMBERS
        if too_many or -1 in sample.signs(gap):
            return None
        if not effort.affords(_EFFORT_A_GOAL + _EFFORT_A_TERM * len(knowledge.expanded(gap))):
            return None
        words = words or _written(knowledge, gap, op)
        return _Attempt(self, knowledge, sample, gap, op, words, derivatives).run()


@dataclass(frozen=True)
class _Attempt:
    """The methods for ``0 op gap``, which reads as ``goal`` and holds on the sample."""

    prover: NumberProver
    knowledge: Knowledge
    sample: Sample
    gap: Poly
    op: str
    goal: Relation
    derivatives: int

    def run(self) -> Lemma | None:
        knowledge, gap, op = self.knowledge, self.gap, self.op
        lemma = (
            from_one_hypothesis(knowledge, gap, op)
            or as_log_rises(knowledge, gap, op, self.prover.boards)
            or self._by_tangents()
        )
        has_functions = bool(transcendental_in(gap))
        with effort.keeping(0 if has_functions else Z3_EFFORT):
            lemma = lemma or by_factoring(knowledge, gap, op, self._sign_of)
        if has_functions or any(isinstance(a, Opaque) for a in all_atoms([gap])):
            return lemma or self._by_rewriting() or self._by_textbook_bound() or self._by_analysis()
        return lemma or self._by_algebra()

    def _sign_of(self, factor: Poly, op: str) -> Lemma | None:
        # A factor of p*log(p) is undefined where the whole is not.
        with suppress(CertificateError, InputError):
            self.knowledge.context.value(self.knowledge.spell(factor))
            return self.prover.gap(self.knowledge, factor, op, self.derivatives)
        return None

    def _within(self, derivatives: int) -> Within:
        return partial(self.prover.goal, derivatives=derivatives)

    def _first_new(self, splits: Iterable[splitting.Conditions]) -> splitting.Conditions | None:
        """The first split that has not been made on the way here."""
        given = self.knowledge.context.hypotheses
        return next((x for x in splits if set(x).isdisjoint(given)), None)

    def _in_cases(self, splits: Iterable[splitting.Conditions]) -> Lemma | None:
        if not (conditions := self._first_new(splits)):
            return None
        return by_cases(self.knowledge, self.goal, conditions, self._within(self.derivatives))

    def _by_algebra(self) -> Lemma | None:
        knowledge, gap, op, boards = self.knowledge, self.gap, self.op, self.prover.boards
        with effort.keeping(Z3_EFFORT):
            lemma = (
                boards(knowledge, gap, op)
                or by_squares(knowledge, gap, op, boards)
                or self._in_cases(splitting.at_corners(knowledge, gap))
            )
        return lemma or by_real_algebra(knowledge, gap, op, boards)

    def _by_tangents(self) -> Lemma | None:
        # With one derivative less, the tangent's own proof does not lead here again.
        if self.derivatives == _DERIVATIVES:
            arguments = self.knowledge, self.gap, self.op, self._within(_DERIVATIVES - 1)
            with suppress(CertificateError, InputError):
                return by_tangent(*arguments) or by_tangents_at_one(*arguments)
        return None

    def _by_rewriting(self) -> Lemma | None:
        """As the same claim with fewer numbers, or fewer functions."""
        knowledge, gap, op, afresh = self.knowledge, self.gap, self.op, self._within(_DERIVATIVES)
        with suppress(CertificateError, InputError):
            if lemma := by_value(knowledge, gap, op, self._sign_of):
                return lemma
        return (
            without_cosines(knowledge, gap, op, self._sign_of)
            or by_one_product(knowledge, gap, op, afresh)
            or by_sizes(knowledge, gap, op, afresh)
            or self._by_logarithms()
        )

    def _by_logarithms(self, *, last_resort: bool = False) -> Lemma | None:
        """Two products of exponentials compare as their exponents do.

        Logarithms also take off an exponential such as exp(t^2), which derivatives only make worse.
        """
        knowledge, gap = self.knowledge, self.gap
        steep = [part for part in gap.terms() if _is_steep(part)]
        are_exponentials = all(any(is_applied(atom, "exp") for atom in x) for x in gap)

        def prove(small: Poly, op: str, big: Poly) -> Lemma | None:
            is_known = knows_of_functions(knowledge, big - small)
            is_simpler = steep or are_exponentials or is_known or not transcendental_in(big - small)
            # As a last resort, what was tried before is not tried again.
            if bool(is_simpler) != last_resort:
                return self.prover.gap(knowledge, big - small, op, self.derivatives)
            return None

        if len(steep) == 1:
            rest = simplified(knowledge.context, gap - steep[0])
            # Reading it again lets the kernel learn the signs of its new brackets.
            gap = steep[0] + knowledge.context.value(knowledge.spell(rest))
        multiples = take_logarithms(knowledge, gap, self.op, prove) if len(gap) == 2 else []
        return multiples[0][0] if multiples else None

    def _by_textbook_bound(self) -> Lemma | None:
        if self.derivatives <= _DERIVATIVES - _TEXTBOOK_BOUNDS:
            return None
        knowledge, gap = self.knowledge, self.gap
        brackets = (atom for atom in gap.atoms() if isinstance(atom, Bracket))
        if any(splitting.has_corner(knowledge.context, atom, gap) for atom in brackets):
            return None  # each side of |x - y| needs a bound of its own
        further = partial(self.prover.gap, knowledge, derivatives=self.derivatives - 1)
        plainly = self._within(_DERIVATIVES - _TEXTBOOK_BOUNDS)
        with effort.at_most(_EFFORT_A_TEXTBOOK_BOUND):
            return by_textbook_bound(knowledge, self.sample, gap, self.op, further, plainly)

    def _by_analysis(self) -> Lemma | None:
        """Where the gap has no derivative, a split is the only way on."""
        knowledge, sample, gap, op = self.knowledge, self.sample, self.gap, self.op
        zeros = splitting.at_zeros(knowledge, gap, everywhere=any(map(_is_steep, gap.terms())))
        corners, poles = splitting.at_corners(knowledge, gap), at_poles(knowledge, sample, gap)
        if conditions := self._first_new(chain(zeros, corners, poles)):
            return self._in_cases([conditions])
        lemma = self._by_calculus() or by_elimination(knowledge, gap, op, self._sign_of)
        if lemma is None and knows_of_functions(knowledge, gap):
            lemma = by_squares(knowledge, gap, op, self.prover.boards)
        return (
            lemma
            or self._in_cases(splitting.at_zeros(knowledge, gap, everywhere=True))
            or self._in_cases(at_peaks(knowledge, sample, gap))
            or by_intervals(knowledge, sample, self.goal, self._sign_of)
            or self._by_logarithms(last_resort=True)
        )

    def _by_calculus(self) -> Lemma | None:
        """The derivative rule needs a lemma whose assumptions are linear in the variable."""
        if not self.derivatives:
            return None
        knowledge, context = self.knowledge, self.knowledge.context
        moving = [x.name for x in transcendental_in(self.gap)]
        if not context.statement.claim and all(is_linear_in(h, moving) for h in context.hypotheses):
            return self._by_either_rule(knowledge, self.sample, self.gap)

        def within(inner: Knowledge, goal: Relation) -> Lemma | None:
            fact = inner.context.fact(goal)
            lemma = self._by_either_rule(inner, Sample(inner), fact.gap)
            return lemma and restated(lemma, fact.small, fact.big)

        facts, goal = list(linear_facts(knowledge, self.gap, moving)), self.goal
        if any(isinstance(x, Apply) and x.function in _CORNERS for x in goal.walk()):
            # The lemma may not know the signs that opened the goal's corners.
            goal = _written(knowledge, self.gap, self.op)
        return by_lemma(knowledge, goal, facts, within)

    def _by_either_rule(self, knowledge: Knowledge, sample: Sample, gap: Poly) -> Lemma | None:
        """By the derivative from one point, or by the remainder beside several zeros."""
        op, prove = self.op, partial(self.prover.gap, derivatives=self.derivatives - 1)
        curves = list(curves_of(knowledge, sample, gap, prove))
        return (
            by_zeros([x for x in curves if not x.suits_one_anchor()], gap, op)
            or by_derivative(knowledge, sample, gap, op, prove)
            or by_zeros([x for x in curves if x.suits_one_anchor()], gap, op)
            or between_zeros(knowledge, curves, gap, op, prove)
        )


def _is_about_numbers(knowledge: Knowledge, gap: Poly) -> bool:
    """Whether it has nothing that a lemma would have to name."""
    statement, atoms = knowledge.context.statement, all_atoms([gap])
    return not (
        statement.sequences
        or statement.is_positional
        or any(isinstance(a, Reduced | Opaque | Declared) and a != LENGTH for a in atoms)
        or LENGTH in all_parts(a for a in atoms if isinstance(a, Applied))
    )


def _is_steep(part: Poly) -> bool:
    """Whether it has an exponential such as exp(t^2)."""
    exponents = (atom.parts[0].single()[0] for atom in part.atoms() if is_applied(atom, "exp"))
    return any(power > 1 for monomial in exponents for power in monomial.values())


def _written(knowledge: Knowledge, gap: Poly, op: str) -> Relation:
    small, big = map(knowledge.spell, sides_of(gap))
    return Relation(small, op, big)
