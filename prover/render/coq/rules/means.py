"""The named inequalities: each is an instance of a lemma in ``library/means.v``."""

from collections.abc import Sequence
from fractions import Fraction
from functools import reduce

from prover.kernel.algebra import ONE
from prover.kernel.atoms import is_reduced
from prover.kernel.ratios import fixed
from prover.kernel.rules.means import cauchy_schwarz_claim
from prover.kernel.steps import Step
from prover.kernel.terms import Apply, Index, Inv, Mul, Reduce, Term, Var, replaced
from prover.language import build
from prover.render.coq.assumptions import Given
from prover.render.coq.atoms import rational
from prover.render.coq.facts import Kind, Known, sure
from prover.render.coq.notation import AGGREGATES, Notation
from prover.render.coq.refusals import demand
from prover.render.coq.rules.common import claimed, entries, exponents, weak
from prover.render.coq.scope import Scope
from prover.render.coq.script import at_each, call, folded, of_entry
from prover.render.coq.spellings import sealed


def holder(scope: Scope, step: Step, premises: Sequence[Given]) -> Known:
    small, big = map(scope.value, step.claim.sides)
    demand(len(big.poly) == 1 and all(is_reduced(atom, "sum") for atom in big.poly.atoms()))
    powers = [(scope.written(a.parts[0]), fixed(e)) for a, e in big.poly.single()[0].items()]
    if not powers:
        return sure(scope.deduced(scope.gap(step.claim), Kind.Weak, []))
    demand(all(power > 0 for _, power in powers))
    factors = []
    for entry, power in powers:
        signs = at_each(sure(scope.plainly(entry, Kind.Weak)).proof)
        factors.append(
            call("mixture_factor", rational(power), of_entry(entry.text), signs, "eq_refl")
        )
    mixture = folded("mixture_times", factors)
    mixed = reduce(scope.times, (scope.raised(x, power) for x, power in powers))
    bound = reduce(scope.times, (scope.raised(scope.total("sum", x), power) for x, power in powers))
    if small.poly == ONE:
        proof = call("mixture_entry Hi", mixture)
    else:
        demand(sum(power for _, power in powers) >= 1)
        mixed, proof = scope.total("sum", mixed), call("holder", mixture, "_")
    return claimed(scope, step, Known(scope.minus(bound, mixed), Kind.Weak, proof))


def am_gm(scope: Scope, step: Step, premises: Sequence[Given]) -> Known:
    weights = exponents(scope, step.weights)
    demand(sum(weights) == 1 and min(weights) >= 0)
    proofs, terms, factors = [], [], []
    for part, weight in zip(map(scope.value, step.claim.sides[1].args), weights, strict=True):
        if weight:
            base = scope.settled(scope.times(scope.number(1 / weight), part))
            sign = sure(scope.signed(base, Kind.Weak))
            proofs.append(call("weighted_term", rational(weight), sign.proof, "eq_refl"))
            terms.append(scope.times(scope.rational(weight), base))
            factors.append(scope.raised(base, weight))
    mean = reduce(scope.times, factors)
    proof = call("am_gm", folded("weighted_plus", proofs), "_")
    known = Known(scope.minus(scope.plus(terms), mean), Kind.Weak, proof)
    small = scope.value(step.claim.sides[0])
    # The left side may be less than the mean, by a constant.
    spare = sure(scope.evident(scope.minus(mean, scope.grouped(small)), Kind.Weak))
    return claimed(scope, step, scope.sum_of([known, spare]))


def cauchy_schwarz(scope: Scope, step: Step, premises: Sequence[Given]) -> Known:
    u, v, *left_out = step.weights
    gap = scope.gap(cauchy_schwarz_claim(scope.context, u, v, *left_out))
    if not left_out:
        proof = call("cauchy_schwarz n", entries(scope, u), entries(scope, v))
        return claimed(scope, step, Known(gap, Kind.Weak, proof))
    (extreme,) = left_out
    assert isinstance(extreme, Reduce)
    demand(extreme.body != Index())
    own = Notation(scope.notation.context, {**scope.notation.names, "#entry": "e"})

    def of_entry_value(weight: Term) -> str:
        """The weight as a function of the value e of the extreme's body."""
        body = replaced(
            weight, lambda x, _: Var("#entry") if x == extreme.body else x if x.bound else None
        )
        return f"(fun e : R => {own(body)})"

    function = entries(scope, extreme.body)
    attained = call(f"{AGGREGATES[extreme.kind]}_attained", function, "Hn")
    proof = call("cauchy_schwarz_without", function, of_entry_value(u), of_entry_value(v), attained)
    return claimed(scope, step, Known(gap, Kind.Weak, proof))


def pairing(scope: Scope, step: Step, premises: Sequence[Given]) -> Known:
    def determinant(u: Term, g: Term, h: Term) -> Term:
        return build.minus(Mul((sealed(g), sealed(h))), Mul((sealed(u), sealed(u))))

    needed = determinant(*step.weights), *step.weights[1:]
    proofs = [
        at_each(sure(scope.restated(scope.value(term), Kind.Weak, scope.read(given))).proof)
        for term, given in zip(needed, premises, strict=True)
    ]
    proof = call("pairing", *(entries(scope, x) for x in step.weights), *proofs)
    return claimed(scope, step, weak(scope, determinant(*map(_sum, step.weights)), proof))


def log_sum(scope: Scope, step: Step, premises: Sequence[Given]) -> Known:
    u, w = step.weights
    inner, name = scope.where_apart(scope.value(u), varies=True)
    support = inner.discharged(name, inner.require(w, Kind.Apart).proof)
    signs = _unsigned(scope, u), _unsigned(scope, w), at_each(support)
    proof = call("log_sum", entries(scope, u), entries(scope, w), *signs)
    parts = _sum(_times_log(u, Mul((u, Inv(w)))))
    whole = _times_log(_sum(u), Mul((_sum(u), Inv(_sum(w)))))
    return claimed(scope, step, weak(scope, build.minus(parts, whole), proof))


def entropy(scope: Scope, step: Step, premises: Sequence[Given]) -> Known:
    (u,) = step.weights
    gap = build.minus(_times_log(_sum(u), _sum(u)), _sum(_times_log(u, u)))
    proof = call("entropy", entries(scope, u), _unsigned(scope, u))
    return claimed(scope, step, weak(scope, gap, proof))


def minkowski(scope: Scope, order: Fraction, vectors: Sequence[Term]) -> str:
    """A proof that the norm of the vectors' sum is at most the sum of their norms."""
    excess = scope.minus(scope.number(order), scope.number(1))
    large = sure(scope.plainly(excess, Kind.Weak)).proof
    norms = (call("bounded_norm n", entries(scope, x), large) for x in vectors)
    return call("minkowski", large, folded(f"bounded_plus {large}", norms))


def _unsigned(scope: Scope, term: Term) -> str:
    return at_each(scope.require(term, Kind.Weak).proof)


def _sum(term: Term) -> Term:
    return Reduce("sum", term)


def _times_log(weight: Term, operand: Term) -> Term:
    return Mul((weight, Apply("log", (operand,))))
