"""Statements with parameters: prove at a sample, lift the proof to a case, and sample the rest."""

import random
from contextlib import suppress
from dataclasses import replace
from itertools import chain

from flint import fmpq_mpoly

from prover.errors import CertificateError, ContradictionError, InputError
from prover.kernel.certificate import (
    Cases,
    Outcome,
    Proof,
    Refutation,
    Undecided,
    verify,
    verify_steps,
)
from prover.kernel.context import Context
from prover.kernel.ratios import is_fixed
from prover.kernel.real_arithmetic import is_empty
from prover.kernel.region import Region
from prover.kernel.statement import Relation, Statement
from prover.kernel.terms import Add, Number, Pow, Term
from prover.language import build
from prover.language.parameters import kept_hypotheses, spell_condition, statement_at
from prover.language.printing import show_relation
from prover.search.decide import decide, refute
from prover.search.exponents.lifting import all_hypotheses, lifted_proof
from prover.search.exponents.sampling import (
    Point,
    Sampled,
    as_value,
    factors,
    interior,
    roundings,
    sample,
)
from prover.search.floats import at_sample
from prover.search.proofs.conclusion import rejected
from prover.search.proofs.positions.search import has_positions

_MOST_CASES = 60
# It gives up after so many samples with no proof. The reason then names so many of the cases.
_FAILURES, _CASES_NAMED = 8, 5
# Other samples may lead to a proof with fewer cases.
_TRIES_FOR_ONE_CASE = 3


def decide_for_all(statement: Statement, *, thorough: bool = True) -> Outcome:
    """By the boards with symbolic exponents, or else with the parameters as plain numbers."""
    cover = _Cover(statement)
    # The boards know nothing of neighbours or products, and little of a power such as (1 - x)^m.
    is_for_boards = not (has_positions(statement) or any(map(_is_compounded, statement.parts)))
    outcome = cover.run(_FAILURES if is_for_boards or not thorough else 1)
    if not (thorough and isinstance(outcome, Undecided)):
        return outcome
    if not isinstance(found := decide(statement), Undecided):
        return found
    return outcome if is_for_boards else cover.run(_FAILURES - 1)


def _is_compounded(term: Term) -> bool:
    """Whether it is a power of 1 plus or minus something, with a name in its exponent."""
    is_power = isinstance(term, Pow) and isinstance(term.base, Add) and bool(term.exponent.names())
    return is_power and any(isinstance(x, Number) for x in term.args[0].args)


def _region(statement: Statement) -> Region:
    """Raises ContradictionError for hypotheses that plainly leave nothing to prove."""
    names = set(statement.parameters)
    others = tuple(h for h in statement.hypotheses if not names & set(h.names()))
    if others:
        nothing = Relation(build.number(0), "<=", build.number(1))
        decide(replace(statement, claim=(nothing,), hypotheses=others), thorough=False)
    with suppress(CertificateError):
        if not is_empty((region := Region(statement, statement.hypotheses)).formula):
            return region
    given = filter(statement.bounds_parameters, statement.hypotheses)
    signs = [x for x in statement.parameters if statement.scalars[x] != "real"]
    listed = [*map(show_relation, given), *(f"{x} {statement.scalars[x]}" for x in signs)]
    raise ContradictionError(f"the hypotheses are contradictory: {'; '.join(listed)}")


class _Cover:
    """The cases found so far, which are to cover the region of the parameters."""

    def __init__(self, statement: Statement) -> None:
        self.statement, self.rng = statement, random.Random(0)
        self.region = _region(statement)
        self.cases: list[Proof] = []
        self._tried: set[tuple[object, ...]] = set()

    def run(self, patience: int = _FAILURES) -> Cases | Refutation | Undecided:
        """It gives up after so many points at which it found no proof."""
        failures, stuck = 0, None
        while not self._covered(self.cases):
            rest = self.region.outside(case.when or () for case in self.cases)
            found, point = self._next_cases(rest)
            self.cases += found
            if found and len(self.cases) < _MOST_CASES:
                continue
            failures, stuck = failures + 1, stuck or point
            if refutation := self._refutation(rest, point, failures):
                return refutation
            if failures == patience:
                return Undecided(self.statement, self._obstacle(stuck))
        for case in reversed(self.cases):
            others = [other for other in self.cases if other is not case]
            self.cases = others if self._covered(others) else self.cases
        proof = self._with_fewest_hypotheses(Cases(self.statement, tuple(self.cases)))
        try:
            verify(proof)
        except CertificateError as error:
            if len({case.constant for case in proof.cases}) > 1:
                return Undecided(self.statement, "no one constant was found for all the cases")
            return rejected(self.statement, error)
        return proof

    def _covered(self, cases: list[Proof]) -> bool:
        return bool(cases) and self.region.is_covered_by(case.when or () for case in cases)

    def _next_cases(self, rest: str) -> tuple[list[Proof], Point | None]:
        """Cases that reach into the rest of the region; and a point of it."""
        region = self.region
        conditions = [
            x for case in self.cases for when in case.when or () for x in region.read(when)
        ]
        edges = factors(value for value, _ in (*conditions, *region.conditions))
        inside, equations = interior(region, rest, edges)
        found: list[Proof] = []
        for _ in range(1 if self.cases else _TRIES_FOR_ONE_CASE):
            point = sample(region, inside, self.rng)
            case = self._case_at(point, equations) if point else None
            found += [case] if case else []
            if not case or self._covered([case]):
                break
        return found, point

    def _case_at(self, point: Point, equations: tuple[Relation, ...]) -> Proof | None:
        """A proof that holds at the point and around it, within the face that has the equations."""
        # The search meets all that the kernel refuses, and all that needs a number to work on.
        with suppress(CertificateError, InputError, ZeroDivisionError):
            region = Sampled(self.statement, equations, point)
            context = Context(self.statement, self.statement.hypotheses, region)
            proof = (
                self._ordinary(point)
                if all(map(is_fixed, region.values))
                else lifted_proof(context)
            )
            if proof:
                region = Sampled(self.statement, equations, point)
                verify_steps(proof, Context(self.statement, self.statement.hypotheses, region))
                signs = [(factor, _sign(factor, region)) for factor in factors(region.asked)]
                return self._widened(proof, equations, signs)
        return None

    def _ordinary(self, point: Point) -> Proof | None:
        """A proof for a case that is a single point."""
        values = dict(zip(self.region.names, point, strict=True))
        proof = decide(statement_at(self.statement, values))
        if not isinstance(proof, Proof):
            return None
        labels = {
            f"H{new}": f"H{k}" for new, k in enumerate(kept_hypotheses(self.statement, values), 1)
        }
        steps = [replace(x, uses=tuple(labels.get(u, u) for u in x.uses)) for x in proof.steps]
        return Proof(
            self.statement, tuple(steps), all_hypotheses(self.statement), proof.constant, ()
        )

    def _widened(
        self, proof: Proof, equations: tuple[Relation, ...], signs: list[tuple[fmpq_mpoly, str]]
    ) -> Proof | None:
        """The proof, under as few and as weak conditions as the kernel accepts."""
        names = self.region.names
        options = {
            spell_condition(factor, op, names): [
                spell_condition(factor, weaker, names) for weaker in (f"{op}=", "!=") if op != "=="
            ]
            for factor, op in signs
        }
        needed = [x for x in (*equations, *options) if not self.region.is_covered_by([[x]])]
        if _passes(replace(proof, when=())):
            return proof
        if not _passes(proof := replace(proof, when=tuple(dict.fromkeys(needed)))):
            return None
        # The most involved go first, so that simple conditions are what is left.
        for condition in sorted(proof.when or (), key=lambda x: -x.left.size - x.right.size):
            others = tuple(x for x in proof.when or () if x != condition)
            trials = [others, *((*others, weaker) for weaker in options.get(condition, ()))]
            proof = next(filter(_passes, (replace(proof, when=x) for x in trials)), proof)
        return proof

    def _with_fewest_hypotheses(self, whole: Cases) -> Cases:
        for number in reversed(whole.used):
            cases = [replace(x, used=tuple(k for k in x.used if k != number)) for x in whole.cases]
            with suppress(CertificateError, InputError):
                verify(without := Cases(self.statement, tuple(cases)))
                whole = without
        return whole

    def _refutation(self, rest: str, point: Point | None, failures: int) -> Refutation | None:
        """At simple values if they will do, or else at the point where the proof failed."""
        thorough = failures == _FAILURES
        simple = sample(self.region, rest, self.rng, failures)
        if simple and (found := self._refute(simple, thorough=thorough)):
            return found
        if not (point and (found := self._refute(point, thorough=thorough))):
            return None
        nearby = chain(
            roundings(self.region, rest, point),
            filter(None, (sample(self.region, rest, self.rng, 3) for _ in range(_FAILURES))),
        )
        return next(filter(None, (self._refute(x, thorough=False) for x in nearby)), found)

    def _refute(self, point: Point, *, thorough: bool) -> Refutation | None:
        if (*point, thorough) in self._tried:
            return None
        self._tried.add((*point, thorough))
        values = dict(zip(self.region.names, point, strict=True))
        with suppress(CertificateError, InputError):
            if found := refute(statement_at(self.statement, values), thorough=thorough):
                written = {name: build.number(value) for name, value in values.items()}
                instance, family = (
                    x and replace(x, scalars={**written, **x.scalars})
                    for x in (found.counterexample, found.family)
                )
                verify(refutation := Refutation(self.statement, found.link, instance, family))
                return refutation
        return None

    def _obstacle(self, point: Point | None) -> str:
        values = zip(self.region.names, point or (), strict=False)
        where = ", ".join(f"{name} = {value}" for name, value in values)
        cases = (" and ".join(map(show_relation, case.when or ())) for case in self.cases)
        proved = " or ".join(list(dict.fromkeys(cases))[:_CASES_NAMED])
        parts = [f"it is proved where {proved}"] if proved else []
        if where:
            parts.append(f"no proof for all parameters was found around {where}")
        return "; ".join([*parts, "no counterexample was found at the values that were tried"])


def _sign(factor: fmpq_mpoly, region: Sampled) -> str:
    value = at_sample(as_value(factor, region))
    return ">" if value > 0 else "<" if value < 0 else "=="


def _passes(proof: Proof) -> bool:
    with suppress(CertificateError, InputError):
        verify_steps(proof)
        return True
    return False
