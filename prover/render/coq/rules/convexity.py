"""Functions that are declared convex. A concave one gets the inequality for its opposite."""

from collections.abc import Iterable, Sequence
from functools import reduce

from prover.kernel.steps import Step
from prover.kernel.terms import Add, Call, Inv, Mul, Neg, Reduce, Term
from prover.language import build
from prover.render.coq.assumptions import Given
from prover.render.coq.conditions import DOMAINS
from prover.render.coq.facts import Kind, Known, sure
from prover.render.coq.rules.common import claimed, difference, entries, follows, weak
from prover.render.coq.scope import Scope
from prover.render.coq.script import at_each, call, folded
from prover.render.coq.spellings import sealed


def jensen(scope: Scope, step: Step, premises: Sequence[Given]) -> Known:
    """Coq's ``balanced`` has the total weight, the moment, and the weighted sum of the values."""
    shares, calls = step.weights[::2], step.weights[1::2]
    f = _Convex(scope, calls[0])
    pairs = [(w, sealed(x.args[0])) for w, x in zip(shares, calls, strict=True)]
    totals = [_added(shares), _added(map(Mul, pairs)), _added(Mul((w, f.at(x))) for w, x in pairs)]
    terms = (
        call("balanced_term", f.function, scope.require(w, Kind.Weak).proof, f.within(x))
        for w, x in pairs
    )
    proof = folded(f"balanced_plus {f.proof} eq_refl", terms)
    if len(pairs) == 1:
        functions = (entries(scope, x) for x in totals)
        proof = call("balanced_sum", *functions, f.proof, "eq_refl", at_each(proof))
        totals = [Reduce("sum", x) for x in totals]
    weight, moment, values = totals
    gap = build.minus(values, Mul((weight, f.at(Mul((moment, Inv(weight)))))))
    return claimed(scope, step, weak(scope, gap, call("jensen", proof)))


def chord(scope: Scope, step: Step, premises: Sequence[Given]) -> Known:
    f, (a, x, b) = _Convex(scope, step.weights[0]), (sealed(y.args[0]) for y in step.weights)
    left, right, knowns = difference(x, a), difference(b, x), list(map(scope.read, premises))
    between = (sure(follows(scope, scope.value(gap), Kind.Weak, knowns)) for gap in (left, right))
    proof = call("chord", f.proof, f.within(a), f.within(b), *(known.proof for known in between))
    line = Add((Mul((right, f.at(a))), Mul((left, f.at(b)))))
    gap = build.minus(line, Mul((difference(b, a), f.at(x))))
    return claimed(scope, step, weak(scope, gap, proof))


class _Convex:
    """The declared function of which ``value`` is one value, or its opposite if it is concave."""

    def __init__(self, scope: Scope, value: Term) -> None:
        assert isinstance(value, Call)
        self._scope, self._name = scope, value.function
        shape, word = (
            scope.context.statement.functions[self._name],
            scope.notation.names[self._name],
        )
        self._is_convex, self._domain = shape.curvature == "convex", DOMAINS[shape.domain]
        self.function = word if self._is_convex else f"(fun a => - {word} a)"
        claim = f"convex (holds {self._domain}) {self.function}"
        self.proof = f"({scope.premises['shape', self._name]} : {claim})"

    def at(self, point: Term) -> Term:
        return Call(self._name, point) if self._is_convex else Neg(Call(self._name, point))

    def within(self, point: Term) -> str:
        """A proof that the point lies in the function's domain."""
        return self._scope.require(point, self._domain).proof


def _added(terms: Iterable[Term]) -> Term:
    """Two at a time, as Coq's lemma adds them."""
    return reduce(lambda a, b: Add((a, sealed(b))), terms)
