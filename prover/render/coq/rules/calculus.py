"""The derivative rule, by the mean value theorem."""

from collections.abc import Iterator, Sequence
from fractions import Fraction

from prover.kernel.steps import Step
from prover.kernel.terms import Add, Apply, Inv, Mul, Neg, Pow, Term, Var, substituted, with_args
from prover.language import build
from prover.render.coq.assumptions import Given
from prover.render.coq.atoms import boolean
from prover.render.coq.conditions import DOMAINS
from prover.render.coq.dependencies import words_in
from prover.render.coq.facts import Kind, Known, Value, sure
from prover.render.coq.notation import ATOM, LARGEST_WHOLE_POWER, is_odd, number, sealed, unfolded
from prover.render.coq.refusals import UNMATCHED, Uncovered, demand, quoted
from prover.render.coq.rules.common import claimed, difference
from prover.render.coq.scope import Scope
from prover.render.coq.script import call


def derivative(scope: Scope, step: Step, premises: Sequence[Given]) -> Known:
    """All earlier steps hold for any value of the variable that meets the assumptions.

    So a Coq function that binds the variable and the assumptions anew has them between the
    anchor and the variable.
    """
    variable, anchor = step.weights
    assert isinstance(variable, Var)
    line = _Line(scope, variable, sealed(anchor), list(map(scope.read, premises)))
    gap, kind = _smooth(scope, difference(*step.claim.sides[::-1])), Kind.of_gap(step.claim)
    start = line.follows(scope.value(line.at_anchor(gap)), kind)
    growth = Kind.Weak if start else kind
    start = start or sure(line.follows(scope.value(line.at_anchor(gap)), Kind.Weak))
    slope, exists = line.slope(gap, variable)
    rising = f"(conj {exists} {line.outward(slope, growth).proof})"
    arguments = growth, line.function(gap), line.function(slope), line.origin, line.letter
    proof = call(
        "rises", *arguments, line.slope(gap, line.anchor)[1], line.on_the_way(rising), "eq_refl"
    )
    proof = call("by_parts", proof, start.proof)
    return claimed(scope, step, Known(scope.value(gap), growth.plus(start.kind), proof))


def _smooth(scope: Scope, term: Term) -> Term:
    """An equal term without real powers, and without absolute values whose sign is known."""
    term = with_args(term, [_smooth(scope, part) for part in term.args])
    if isinstance(term, Pow) and scope.notation.rational(term.exponent) is None:
        return Apply("exp", (Mul((term.exponent, Apply("log", (term.base,)))),))
    if isinstance(term, Apply) and term.function == "abs":
        for option in term.args[0], Neg(term.args[0]):
            if scope.signed(scope.value(option), Kind.Weak):
                return sealed(option)
    return term


class _Line:
    """The way from the anchor to the variable, with the rule's premises."""

    def __init__(self, scope: Scope, variable: Var, anchor: Term, premises: list[Known]) -> None:
        self.scope, self.variable, self.anchor, self.premises = scope, variable, anchor, premises
        self.letter, self.origin = scope.notation(variable), scope.notation(anchor, ATOM)

    def at_anchor(self, term: Term) -> Term:
        return substituted(term, {self.variable.name: self.anchor})

    def function(self, term: Term) -> str:
        return f"(fun {self.letter} : R => {self.scope.notation(term)})"

    def follows(self, goal: Value, kind: Kind) -> Known | None:
        for premise in (x for x in self.premises if x.kind is not Kind.Apart):
            if known := self.scope.restated(goal, kind, premise):
                return known
        return self.scope.deduced(goal, kind, [])

    def outward(self, slope: Term, kind: Kind) -> Known:
        """That the slope has the sign of the distance from the anchor."""
        scope = self.scope
        distance, rate = scope.value(difference(self.variable, self.anchor)), scope.value(slope)
        for form in rate, scope.expanded(rate):
            whole = scope.product([distance, form])
            for sign in (1, -1):
                turned = [scope.times(scope.number(sign), x) for x in (distance, form)]
                if (side := self.follows(turned[0], kind)) and (
                    own := self.follows(turned[1], kind)
                ):
                    known = scope.product_of(side, own)
                    return sure(scope.restated(whole, kind, known))
            if found := self.follows(whole, kind):
                return found
        raise Uncovered(UNMATCHED)

    def on_the_way(self, proof: str) -> str:
        """The proof for each point of the way, where the assumptions on the variable still hold."""
        scope, binders, arguments = self.scope, [f"({self.letter} : R)"], ["c"]
        assumptions = list(self._assumptions())
        moving = {name for name, text in scope.binders.items() if self.letter in words_in(text)}
        demand(moving == {name for name, _, _ in assumptions})
        for name, term, kind in assumptions:
            demand(kind in (Kind.Weak, Kind.Strict))
            start = sure(self.follows(scope.value(self.at_anchor(term)), Kind.Weak))
            affine = scope.fact_by(f"affine {self.function(term)}", "linear")
            binders.append(f"({name} : {scope.binders[name]})")
            arguments.append(
                call("stays", self.function(term), affine, "W", start.proof, name, "eq_refl")
            )
        way = f"on_way {self.origin} {self.letter} c"
        return f"(fun c (W : {way}) => (fun {' '.join(binders)} => {proof}) {' '.join(arguments)})"

    def _assumptions(self) -> Iterator[tuple[str, Term, Kind]]:
        """Those that speak of the variable: each one's name, and the term whose sign it gives."""
        scope, name = self.scope, self.variable.name
        if domain := scope.premises.get(("domain", name)):
            yield domain, self.variable, DOMAINS[scope.context.statement.scalars[name]]
        for given in scope.givens:
            if given.proof in scope.binders and name in given.relation.names():
                yield (
                    given.proof,
                    difference(*given.relation.sides[::-1]),
                    Kind.of_gap(given.relation),
                )

    def slope(self, term: Term, point: Term) -> tuple[Term, str]:
        """The derivative in the variable, and a proof that at the point it is that."""
        notation, term = self.scope.notation, unfolded(term, self.scope.context.statement)
        if self.variable.name not in term.names():
            return build.number(0), call(
                "slope_constant", notation(term, ATOM), notation(point, ATOM)
            )
        if term == self.variable:
            return build.number(1), call("slope_itself", notation(point, ATOM))
        if isinstance(term, Add | Mul):
            earlier = term.args[0] if len(term.args) == 2 else type(term)(term.args[:-1])
            (a, first), (b, second) = self.slope(earlier, point), self.slope(term.args[-1], point)
            if isinstance(term, Add):
                return Add((a, b)), call("slope_plus", first, second)
            return Add((Mul((a, term.args[-1])), Mul((earlier, b)))), call(
                "slope_times", first, second
            )
        inner, proof = self.slope(term.args[0], point)
        if isinstance(term, Neg):
            return Neg(inner), call("slope_opposite", proof)
        outer, lemma, kind = self._outer(term)
        there = substituted(
            term.args[0], {self.variable.name: point} if point == self.anchor else {}
        )
        signs = [self.scope.require(there, kind).proof] if kind else []
        return Mul((outer, inner)), call(lemma, proof, *signs)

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
                if power in range(LARGEST_WHOLE_POWER + 1):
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
