"""Derivatives of terms, each with a Coq proof that it is the derivative at a point."""

from fractions import Fraction

from prover.kernel.terms import (
    FIRST,
    Add,
    Apply,
    Inv,
    Mul,
    Neg,
    Pow,
    Term,
    Var,
    substituted,
    with_args,
)
from prover.language import build
from prover.render.coq.atoms import boolean
from prover.render.coq.facts import Kind
from prover.render.coq.notation import ATOM, is_odd, number
from prover.render.coq.refusals import Uncovered, quoted
from prover.render.coq.scope import Scope
from prover.render.coq.script import call
from prover.render.coq.spellings import sealed, unfolded


def smoothed(scope: Scope, term: Term) -> Term:
    """An equal term without real powers, and without absolute values whose sign is known."""
    term = with_args(term, [smoothed(scope, part) for part in term.args])
    if isinstance(term, Pow) and scope.notation.rational(term.exponent) is None:
        return Apply("exp", (Mul((term.exponent, Apply("log", (term.base,)))),))
    if isinstance(term, Apply) and term.function == "abs":
        for option in term.args[0], Neg(term.args[0]):
            if scope.signed(scope.value(option), Kind.Weak):
                return sealed(option)
    return term


class Slopes:
    """Differentiates in the variable, at the ``point``: the variable itself, or an anchor."""

    def __init__(self, scope: Scope, variable: Var, point: Term) -> None:
        self.scope, self.variable, self.point = scope, variable, point

    def there(self, term: Term) -> Term:
        return (
            term
            if self.point == self.variable
            else substituted(term, {self.variable.name: self.point})
        )

    def function(self, term: Term) -> str:
        """The term as a Coq function of the variable."""
        return f"(fun {self.scope.notation(self.variable)} : R => {self.scope.notation(term)})"

    def of(self, term: Term) -> tuple[Term, str]:
        """The derivative, and a proof that at the point it is that."""
        slope, proof = self._slope(term)
        point = self.scope.notation(self.point, ATOM)
        claim = f"derivable_pt_lim {self.function(term)} {point} ({self.function(slope)} {point})"
        return slope, self.scope.fact(claim, proof)

    def _is_constant(self, term: Term) -> bool:
        return self.variable.name not in term.names()

    def _slope(self, term: Term) -> tuple[Term, str]:
        notation, term = self.scope.notation, unfolded(term, self.scope.context.statement)
        point = notation(self.point, ATOM)
        if self._is_constant(term):
            return build.number(0), call("slope_constant", notation(term, ATOM), point)
        if isinstance(term, Pow) and notation.times(term) == 0:
            return self._slope(FIRST)
        if term == self.variable:
            return build.number(1), call("slope_itself", point)
        if isinstance(term, Add | Mul):
            return self._of_two(term)
        inner, proof = self._slope(term.args[0])
        if isinstance(term, Neg):
            return Neg(inner), call("slope_opposite", proof)
        outer, lemma, kind = self._outer(term)
        signs = [self.scope.require(self.there(term.args[0]), kind).proof] if kind else []
        return Mul((outer, sealed(inner))), call(lemma, proof, *signs)

    def _of_two(self, term: Add | Mul) -> tuple[Term, str]:
        """Coq joins the last operand to all the earlier ones."""
        earlier = term.args[0] if len(term.args) == 2 else type(term)(term.args[:-1])
        f, g, is_sum = sealed(earlier), sealed(term.args[-1]), isinstance(term, Add)
        word = "plus" if is_sum else "times"
        if self._is_constant(f):
            slope, proof = self._slope(g)
            proof = call(f"slope_constant_{word}", self.scope.notation(f, ATOM), proof)
            return slope if is_sum else Mul((f, sealed(slope))), proof
        if self._is_constant(g):
            slope, proof = self._slope(f)
            proof = call(f"slope_{word}_constant", self.scope.notation(g, ATOM), proof)
            return slope if is_sum else Mul((slope, g)), proof
        (a, first), (b, second) = self._slope(f), self._slope(g)
        parts = (a, sealed(b)) if is_sum else (Mul((a, g)), Mul((f, sealed(b))))
        return Add(parts), call(f"slope_{word}", first, second)

    def _outer(self, term: Term) -> tuple[Term, str, Kind | None]:
        """The function's derivative, the lemma for that, and the sign that its operand needs."""
        match term:
            case Apply("exp"):
                return term, "slope_exp", None
            case Apply("log", (operand,)):
                return Inv(operand), "slope_ln", Kind.Strict
            case Inv(operand):
                return Neg(Inv(Pow(operand, build.number(2)))), "slope_inverse", Kind.Apart
            case Pow(base, exponent) if power := self.scope.notation.rational(exponent):
                if self.scope.notation.times(term):
                    lower = Mul((build.number(power), Pow(base, build.number(power - 1))))
                    return lower, f"slope_pow {power - 1} {power} eq_refl", None
                written, signed = number(power), boolean(is_odd(power))
                function = f"(fun a => factor a {written} {signed})"
                lemma = f"slope_power {function} {written} (factor_agrees {written} {signed})"
                if power == Fraction(1, 2):
                    lemma = "slope_power sqrt (1/2) sqrt_agrees"
                above, below = map(build.number, power.as_integer_ratio())
                weight = above if power.denominator == 1 else Mul((above, Inv(below)))
                return Mul((weight, term, Inv(base))), lemma, Kind.Strict
        raise Uncovered(f"it has no derivative of {quoted(term)}")
