"""Adding and multiplying inequalities, taking logarithms, and putting in equations."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from fractions import Fraction
from itertools import combinations

from prover.kernel.atoms import Atom
from prover.kernel.ratios import fixed
from prover.kernel.statement import Relation
from prover.kernel.steps import Step
from prover.render.coq.assumptions import Given
from prover.render.coq.atoms import boolean, rational
from prover.render.coq.facts import Kind, Known, Value, sure, weakened
from prover.render.coq.refusals import UNMATCHED, Uncovered, demand
from prover.render.coq.rules.common import claimed, exponents
from prover.render.coq.scope import Scope
from prover.render.coq.script import call


def linear(scope: Scope, step: Step, premises: Sequence[Given]) -> Known:
    multiples = []
    for given, weight in zip(
        map(scope.read, premises), map(scope.value, step.weights), strict=True
    ):
        if given.kind is Kind.Null:
            factor = scope.anything(weight)
        else:
            factor = replace(_unsigned(scope, weight), value=weight)
        multiples.append(scope.product_of(factor, given))
    return sure(scope.deduced(scope.gap(step.claim), Kind.of_gap(step.claim), multiples))


def _unsigned(scope: Scope, value: Value) -> Known:
    """That a factor is not negative, and if that is plain, that it is positive."""
    return sure(scope.best(scope.grouped(value)) or scope.evident(value, Kind.Weak))


def multiply(scope: Scope, step: Step, premises: Sequence[Given]) -> Known:
    product = _unsigned(scope, scope.value(step.weights[0]))
    for given in map(scope.read, premises):
        gap = scope.grouped(given.value)
        if given.kind is Kind.Weak and (apart := scope.plainly(gap, Kind.Apart)):
            given = Known(gap, Kind.Strict, call("sharpen", given.proof, apart.proof))
        product = scope.product_of(product, replace(given, value=gap))
    return claimed(scope, step, product)


def product(scope: Scope, step: Step, premises: Sequence[Given]) -> Known:
    """Where the smaller side is not 0, nothing that is cancelled is, and the logarithms add."""
    small, big = (scope.grouped(scope.value(side)) for side in step.claim.sides)
    kind, inner, name = Kind.of_gap(step.claim), scope, ""
    if not scope.plainly(small, Kind.Apart):
        inner, name = scope.where_apart(small, varies=bool(step.claim.sides[0].free))
    powers = list(zip(premises, exponents(scope, step.weights), strict=True))
    logs = _in_logarithms(inner, powers)
    low, high = (sure(inner.plainly(side, Kind.Strict)) for side in (small, big))
    known = sure(inner.deduced(inner.minus(inner.log(high), inner.log(low)), kind, logs))
    proof = call("by_logs", low.proof, high.proof, known.proof)
    if name:
        proof = call("zero_or", inner.discharged(name, proof), sure(scope.plainly(big, kind)).proof)
    return Known(scope.minus(big, small), kind, proof)


def _in_logarithms(scope: Scope, pending: list[tuple[Given, Fraction]]) -> list[Known]:
    """Each premise times its power. It learns from each in turn that its other side is not 0."""
    logs = []
    while pending:
        waiting = []
        for given, power in pending:
            if not (known := _logarithms(scope, given)):
                waiting.append((given, power))
            elif power:
                weight = scope.number(power)
                factor = scope.plainly(weight, Kind.Strict) or scope.anything(weight)
                logs.append(scope.product_of(factor, known))
        demand(len(waiting) < len(pending))
        pending = waiting
    return logs


def _logarithms(scope: Scope, given: Given) -> Known | None:
    """The same relation between the logarithms of the sides, if they are known not to be 0."""
    kind, (lower, upper) = Kind.of_gap(given.relation), map(scope.value, given.relation.sides)
    if kind is Kind.Null:
        equation = call("no_gap", given.proof)
        if low := scope.signed(lower, Kind.Apart):
            high = Known(upper, Kind.Apart, call("moved", call("eq_sym", equation), low.proof))
        elif found := scope.signed(upper, Kind.Apart):
            low, high = Known(lower, Kind.Apart, call("moved", equation, found.proof)), found
        else:
            return None
        proof = call("equal_logs", given.proof)
    elif low := scope.signed(lower, Kind.Strict):
        gap = weakened(given.proof, Kind.Weak)
        high = Known(upper, Kind.Strict, call("above", low.proof, gap))
        proof = call("to_logs", low.proof, high.proof, given.proof)
    else:
        return None
    scope.learn_nonzero(low)
    scope.learn_nonzero(high)
    return Known(scope.minus(scope.log(high), scope.log(low)), kind, proof)


def logarithm(scope: Scope, step: Step, premises: Sequence[Given]) -> Known:
    return claimed(scope, step, sure(_logarithms(scope, premises[0])))


def exponential(scope: Scope, step: Step, premises: Sequence[Given]) -> Known:
    low, high = (scope.require(side, Kind.Strict) for side in step.claim.sides)
    logs, kind = scope.minus(scope.log(high), scope.log(low)), Kind.of_gap(step.claim)
    known = sure(scope.restated(logs, kind, scope.read(premises[0])))
    return Known(scope.gap(step.claim), kind, call("by_logs", low.proof, high.proof, known.proof))


def substitute(scope: Scope, step: Step, premises: Sequence[Given]) -> Known:
    values = dict(_solved(scope, equation) for equation in _equations(scope, premises[1:]))
    given = scope.read(premises[0])
    goal, known = (scope.substituted(x, values) for x in (scope.gap(step.claim), given.value))
    return sure(scope.restated(goal, Kind.of_gap(step.claim), replace(given, value=known)))


def _equations(scope: Scope, premises: Sequence[Given]) -> Iterator[Given]:
    """Those among the premises, and one for each two opposite inequalities."""
    yield from (given for given in premises if given.relation.op == "==")
    for first, second in combinations((x for x in premises if x.relation.op != "=="), 2):
        opposite, known = scope.opposite(scope.gap(first.relation)), scope.read(second)
        if opposite.poly == known.value.poly:
            small, big = first.relation.sides
            proof = call("squeezed", first.proof, scope.moved(opposite, known).proof)
            yield Given(Relation(small, "==", big), proof)


def _solved(scope: Scope, given: Given) -> tuple[Atom, Value]:
    """The atom that stands alone on one side, or a power of which does, and its value."""
    left, right = map(scope.value, given.relation.sides)
    equation = call("no_gap", given.proof)
    ways = [(left, right, equation), (right, left, call("eq_sym", equation))]
    for side, other, proof in list(ways):
        if len(side.poly) == 1 and len(monomial := side.poly.single()[0]) == 1:
            root = 1 / fixed(next(iter(monomial.values())))
            raised = f"(fun a => factor a (Q2R {rational(root)}) {boolean(False)})"
            ways.append(
                (
                    scope.raised(side, root),
                    scope.raised(other, root),
                    call("f_equal", raised, proof),
                )
            )
    for side, other, proof in ways:
        for atom in (a for a in side.poly.atoms() if not (a.of or a.constant)):
            if (quantity := scope.quantity(atom)).poly == side.poly:
                both = call("eq_trans", scope.same(quantity, side), proof)
                return atom, scope.settled(scope.equal(quantity.text, both, other))
    raise Uncovered(UNMATCHED)
