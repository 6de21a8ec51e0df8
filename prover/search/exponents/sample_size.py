"""The bounds on a scalar, such as a sample size, under which an inequality is true.

``regimes`` suggests the bounds. Those that the others imply up to a constant are dropped, and the
rest get one common factor. The kernel then checks a proof under them, and for each bound a
counterexample when it is 1% looser.
"""

import math
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from fractions import Fraction
from functools import cache
from itertools import combinations

import sympy
from scipy.optimize import brentq

from prover import clock
from prover.errors import CertificateError, ContradictionError
from prover.kernel.certificate import Cases, Outcome, Proof, Refutation, Undecided, verify
from prover.kernel.statement import Relation, Statement
from prover.kernel.terms import Term, Var
from prover.language import build
from prover.language.printing import show_relation
from prover.search.decide import decide
from prover.search.exponents.parametric import decide_for_all
from prover.search.exponents.quantities import OutOfReachError, Quantities, has_minus
from prover.search.exponents.regimes import NoAllowanceError, Regime, Regimes
from prover.search.exponents.stages import proof_by_boards, proof_by_cases, proof_in_stages

# With the rounding of the constant, that stays within 1%.
_SLACK = 1.008
_DIGITS = 4
_LARGEST_DENOMINATOR = 12
_FLOAT_ERROR = 1e-9
# If the first constants have no proof, these multiples of them are tried.
_MARGINS = (1, 1.001, 1.25, 4, 100)
# A bound that can be loosened by this factor is taken to be idle.
_IDLE = 1e6
# A step that was too long for a proof by cases may succeed from nearer.
_ROUNDS = 4
_MOST_CORNERS = 8
_OPPOSITE = {"<=": ">", "<": ">=", ">=": "<", ">": "<="}
_ZERO = build.number(0)


@dataclass(frozen=True)
class Size:
    """``proof`` shows that the conditions suffice, or if ``is_empty`` that the claim fails.

    With no ``obstacle``, each of the ``witnesses`` refutes the claim with one bound 1% looser.
    """

    conditions: list[Relation] = field(default_factory=list)
    proof: Proof | Cases | None = None
    witnesses: Sequence[Refutation] = ()
    obstacle: str = ""
    is_empty: bool = False


@dataclass(frozen=True)
class _Bound:
    """The unknown is at least, or at most, ``constant * quantity``."""

    constant: Fraction
    quantity: sympy.Expr
    is_lower: bool

    @classmethod
    def at(cls, regime: Regime) -> "_Bound":
        number, quantity = regime.edge.as_independent(*regime.edge.free_symbols, as_Add=False)
        if not number.is_positive:
            raise OutOfReachError("a claim whose terms have signs that are open")
        constant = number if number.is_Rational else sympy.Rational(number.evalf(20))
        return cls(Fraction(constant.p, constant.q), quantity, bool(regime.rate > 0))

    def tightened(self, factor: float) -> "_Bound":
        """Stricter by the factor, and by a little more for a short constant."""
        exact = self.constant * Fraction(factor) ** (1 if self.is_lower else -1)
        simple = exact.limit_denominator(_LARGEST_DENOMINATOR)
        if abs(simple - exact) <= min(exact, Fraction(1)) * Fraction(_FLOAT_ERROR):
            return replace(self, constant=simple)
        magnitude = math.log10(exact.numerator) - math.log10(exact.denominator)
        unit = Fraction(10) ** (math.floor(magnitude) + 1 - _DIGITS)
        steps = round(exact / unit, 6)
        return replace(self, constant=unit * (math.ceil if self.is_lower else math.floor)(steps))


class SampleSize:
    """``solve`` gives the answer for the scalar ``name``."""

    def __init__(self, statement: Statement, name: str) -> None:
        self.statement, self.name, self.link = statement, name, statement.claim[0]
        self.others = tuple(h for h in statement.hypotheses if name not in h.names())
        self.quantities = Quantities(name, self._is_negative)
        self.best = Size(obstacle="No bounds were found that suffice.")
        self.bounds: list[_Bound] = []
        self.stages: list[Relation] = []
        self.is_hard = False
        self._decide = cache(self._decide_anew)

    def solve(self) -> Size:
        if isinstance(proof := self._decide(self.link, (), thorough=False), Proof | Cases):
            return Size(proof=proof)
        try:
            if self._prove_under(self._first_bounds(self._regimes())):
                return self._loosened()
        except NoAllowanceError as error:
            if answer := self._never(error.coefficient):
                return answer
        except OutOfReachError as error:
            self.best = Size(obstacle=f"{self.name} stands in {error}.")
        except clock.OutOfTimeError:
            if self.best.proof:
                return replace(
                    self.best, obstacle="Time ran out before they were shown to be best."
                )
            raise
        if isinstance(proof := self._decide(self.link, ()), Proof | Cases):
            return Size(proof=proof)
        return self._never() or self.best

    # Questions to the prover

    def _statement(self, claim: Relation, added: tuple[Relation, ...]) -> Statement:
        return replace(self.statement, claim=(claim,), hypotheses=self.statement.hypotheses + added)

    def _decide_anew(
        self,
        claim: Relation,
        added: tuple[Relation, ...],
        *,
        thorough: bool = True,
        free: bool = False,
    ) -> Outcome:
        """With ``free``, the user's hypotheses on the unknown are left out."""
        statement = self._statement(claim, added)
        if free:
            whole = statement.whole - {self.name}
            statement = replace(statement, hypotheses=self.others + added, whole=whole)
        try:
            if statement.parameters:
                return decide_for_all(statement)
            return decide(statement, thorough=thorough)
        except ContradictionError:
            if not added:
                raise
            return Undecided(statement, "the bounds contradict the hypotheses")

    def _holds(self, left: Term, op: str, right: Term) -> bool:
        return isinstance(self._decide(Relation(left, op, right), ()), Proof | Cases)

    def _is_negative(self, term: Term) -> bool:
        if isinstance(term, Var) and self.statement.scalars.get(term.name) != "real":
            return False
        return self._holds(term, "<=", _ZERO)

    def _is_positive(self, expr: sympy.Expr) -> bool:
        if expr.is_positive is not None:
            return bool(expr.is_positive)
        return self._holds(self.quantities.term(expr), ">=", _ZERO)

    def _conditions(self, bounds: Sequence[_Bound]) -> tuple[Relation, ...]:
        equal = "" if self.link.strict else "="
        return tuple(
            Relation(Var(self.name), (">" if x.is_lower else "<") + equal, self._term(x))
            for x in bounds
        )

    def _term(self, bound: _Bound) -> Term:
        if 10 ** bound.constant.denominator.bit_length() % bound.constant.denominator:
            # It has no decimal, so its denominator joins the quantity's: 1/(3*k).
            return self.quantities.term(sympy.Rational(bound.constant) * bound.quantity)
        factors = build.factors_of(self.quantities.term(bound.quantity))
        return build.tidy(build.mul([build.number(bound.constant), *factors]))

    # The exponents, and a first constant

    def _regimes(self) -> list[list[Regime]]:
        small, big = map(self.quantities.expression, self.link.sides)
        regimes, term = Regimes(self.quantities, self._is_positive), self.quantities.term
        groups = list(regimes.of(big - small))
        op = "<" if self.link.strict else "<="
        self.stages = [Relation(term(small), op, term(big)) for small, big in regimes.stages]
        return groups

    def _excess(self, bound: _Bound, given: Sequence[_Bound]) -> float | None:
        """A factor by which the given bounds may fall short of this one, if there is any."""
        given = [x for x in given if x.is_lower == bound.is_lower]
        if alike := [x.constant for x in given if x.quantity == bound.quantity]:
            return float(bound.constant / alike[0]) ** (1 if bound.is_lower else -1)
        if not given:
            return None
        bare = self._term(replace(bound, constant=Fraction(1)))
        claim = Relation(bare, "<~" if bound.is_lower else ">~", Var(self.name))
        added = self._conditions([x.tightened(1) for x in given])
        found = self._decide(claim, added, thorough=False, free=True)
        if not isinstance(found, Proof) or found.constant is None:
            return None
        constant = float(_value(found.constant))
        return constant * float(bound.constant) ** (1 if bound.is_lower else -1)

    def _first_bounds(self, groups: list[list[Regime]]) -> list[_Bound]:
        every = [_Bound.at(regime) for group in groups for regime in group]
        kept = list(dict.fromkeys(every))
        # Of two that imply each other, the one that says more of the quantities stays.
        for bound in sorted(kept, key=lambda x: (len(x.quantity.free_symbols), x.constant)):
            if self._excess(bound, others := [x for x in kept if x != bound]) is not None:
                kept = others
        if self.link.up_to_constant:
            return [replace(x, constant=Fraction(1)) for x in kept]
        factors = [
            _common_factor([(self._excess(_Bound.at(x), kept) or 1, abs(x.rate)) for x in group])
            for group in groups
            if group
        ]
        return [x.tightened(max(factors)) for x in kept]

    def _prove_under(self, bounds: list[_Bound]) -> bool:
        """Whether they, or stricter ones, suffice and can be met."""
        for margin in _MARGINS if bounds else ():
            if self._suffices([x.tightened(margin) for x in bounds]):
                if self._can_be_met(tuple(self.best.conditions)):
                    return True
                self.best = Size(obstacle="No values were found that meet the bounds it needs.")
                break
        return False

    def _can_be_met(self, conditions: tuple[Relation, ...]) -> bool:
        if self.others == self.statement.hypotheses and all(x.is_lower for x in self.bounds):
            return True
        absurd = Relation(Var(self.name), "<", Var(self.name))
        return isinstance(self._decide(absurd, conditions), Refutation)

    def _suffices(self, bounds: list[_Bound]) -> bool:
        """Whether a proof is found under them. If so, they are the best so far."""
        conditions = self._conditions(bounds)
        found: Outcome | None = None
        with suppress(ContradictionError):
            if self._goes_by_boards():
                found = self._from_the_last(conditions)
            else:
                found = self._afresh(conditions)
        if isinstance(found, Proof | Cases):
            self.bounds, self.best = bounds, Size(list(conditions), proof=found)
        return isinstance(found, Proof | Cases)

    def _goes_by_boards(self) -> bool:
        """Whether the boards alone proved the last bounds, which are all on one side."""
        if self.stages or self.is_hard or self.statement.parameters:
            return False
        return self.best.proof is not None and len({x.is_lower for x in self.bounds}) <= 1

    def _afresh(self, conditions: tuple[Relation, ...]) -> Outcome | None:
        found = self._decide(self.link, conditions, thorough=False)
        if not isinstance(found, Undecided):
            return found
        if self.stages:
            return proof_in_stages(self._statement(self.link, conditions), self.stages)
        self.is_hard = True
        return self._decide(self.link, conditions)

    def _from_the_last(self, conditions: tuple[Relation, ...]) -> Proof | None:
        """A proof by the boards, if need be with the last one as one of two cases."""
        statement, before = self._statement(self.link, conditions), self.best.proof
        if proof := proof_by_boards(statement):
            return proof
        # Terms that are never largest at once can't be bounded one by one. But where the last proof
        # does not apply, the unknown is near one bound, and that keeps the other terms small.
        changed = [x for x in self.best.conditions if x not in conditions]
        if len(changed) != 1 or not isinstance(before, Proof):
            return None
        rest = replace(changed[0], op=_OPPOSITE[changed[0].op])
        near = proof_by_boards(self._statement(self.link, (*conditions, rest)))
        return near and proof_by_cases(statement, [(changed[0], before), (rest, near)])

    # The best constants

    def _loosened(self) -> Size:
        """All bounds together, then each alone, as far as they still suffice."""
        if self.link.up_to_constant:
            return self.best
        if len(self.bounds) > 1:
            self._loosen(list(self.bounds))
        for position in reversed(range(len(self.bounds))):
            for _ in range(_ROUNDS):
                before = self.bounds
                self._loosen([before[position]])
                if self.bounds == before or len(self.bounds) < len(before):
                    break
        witnesses = [self._witness(bound) for bound in self.bounds]
        found = list(filter(None, witnesses))
        obstacle = "" if all(witnesses) else "They were not shown to be the best."
        return replace(self.best, witnesses=found, obstacle=obstacle)

    def _loosen(self, chosen: list[_Bound]) -> None:
        start = self.bounds

        def suffices(factor: float) -> bool:
            return self._suffices([x.tightened(1 / factor) if x in chosen else x for x in start])

        enough, too_far = 1.0, _SLACK
        while suffices(too_far):
            if too_far > _IDLE:
                self._suffices([x for x in start if x not in chosen])
                return
            enough, too_far = too_far, too_far**4
        while enough > 1 and too_far / enough > _SLACK ** (1 / 4):
            middle = math.sqrt(enough * too_far)
            enough, too_far = (middle, too_far) if suffices(middle) else (enough, middle)

    def _witness(self, bound: _Bound) -> Refutation | None:
        """A counterexample with this bound 1% looser. One to a stage may be easier to find."""
        looser = self._conditions(
            [x.tightened(1 / _SLACK) if x == bound else x for x in self.bounds]
        )
        # It lies where several bounds meet, and equations lead the search to such a corner.
        own = self.bounds.index(bound)
        others = [k for k in range(len(looser)) if k != own]
        meeting = [{own, *x} for k in range(len(others) + 1) for x in combinations(others, k)]
        corners = [
            tuple(replace(x, op="==") if k in tight else x for k, x in enumerate(looser))
            for tight in meeting[::-1][:_MOST_CORNERS]
        ]
        attempts = [(self.link, x, False) for x in (looser, *corners)]
        attempts += [(claim, looser, True) for claim in (*self.stages, self.link)]
        for claim, added, thorough in attempts:
            if isinstance(found := self._decide(claim, added, thorough=thorough), Refutation):
                with suppress(CertificateError):
                    verify(witness := replace(found, statement=self._statement(self.link, looser)))
                    return witness
        return None

    # No solution

    def _never(self, coefficient: sympy.Expr | None = None) -> Size | None:
        """A proof that the claim fails for every value, if need be where coefficient <= 0."""
        if self.link.up_to_constant:
            return None
        opposite = Relation(self.link.left, _OPPOSITE[self.link.op], self.link.right)
        if isinstance(proof := self._decide(opposite, ()), Proof | Cases):
            return Size(proof=proof, is_empty=True)
        if coefficient is None or coefficient.is_number:
            return None
        terms = sympy.Add.make_args(coefficient)
        big = sympy.Add(*(x for x in terms if not has_minus(x)))
        with suppress(OutOfReachError):
            needed = Relation(
                self.quantities.term(big - coefficient), "<", self.quantities.term(big)
            )
            failing = replace(needed, op=">=")
            if isinstance(witness := self._decide(needed, ()), Refutation):
                if isinstance(proof := self._decide(opposite, (failing,)), Proof | Cases):
                    reason = f"It fails for every {self.name} unless {show_relation(needed)}."
                    return Size(proof=proof, obstacle=reason, is_empty=True, witnesses=[witness])
        return None


def _value(constant: Term) -> sympy.Expr:
    return Quantities("", lambda _: False).expression(constant)


def _common_factor(shares: list[tuple[float, sympy.Expr]]) -> float:
    """The t at which the terms (excess/t)^rate of one group add up to 1."""
    largest = max(excess for excess, _ in shares)
    scaled = [(excess / largest, float(rate)) for excess, rate in shares]
    most = 2 * len(scaled) ** (1 / min(rate for _, rate in scaled))
    return largest * float(brentq(lambda t: sum((x / t) ** r for x, r in scaled) - 1, 1 / 2, most))
