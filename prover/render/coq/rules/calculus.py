"""The sign of a function from that of a derivative, by the mean value theorem or by Rolle's.

All earlier steps hold for any value of the variable that meets the assumptions. So a Coq function
that binds the variable and the assumptions anew has them between an anchor and the variable.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from typing import Self

from prover.kernel.algebra import Poly
from prover.kernel.steps import Step
from prover.kernel.terms import FIRST, Mul, Term, Var
from prover.language import build
from prover.render.coq.assumptions import Given
from prover.render.coq.conditions import DOMAINS
from prover.render.coq.dependencies import words_in
from prover.render.coq.facts import Kind, Known, Value, sure
from prover.render.coq.notation import ATOM
from prover.render.coq.refusals import UNMATCHED, Uncovered, demand
from prover.render.coq.rules.common import claimed, difference, follows, weak
from prover.render.coq.rules.slopes import Slopes, smoothed
from prover.render.coq.scope import Scope
from prover.render.coq.script import call, folded
from prover.render.coq.spellings import sealed


def derivative(scope: Scope, step: Step, premises: Sequence[Given]) -> Known:
    variable, anchor = step.weights
    line = _Line(scope, variable, anchor, list(map(scope.read, premises)))
    gap, kind = smoothed(scope, difference(*step.claim.sides[::-1])), Kind.of_gap(step.claim)
    at_anchor = scope.value(line.start.there(gap))
    start = line.follows(at_anchor, kind)
    # A strict claim that is tight at the anchor needs a gap that grows strictly.
    growth = Kind.Weak if start else kind
    start = start or sure(line.follows(at_anchor, Kind.Weak))
    (slope, exists), (_, exists_at_anchor) = line.here.of(gap), line.start.of(gap)
    rising = line.on_the_way(call("conj", exists, line.outward(slope, growth).proof))
    arguments = growth, *map(line.here.function, (gap, slope)), line.origin, line.letter
    proof = call(
        "by_parts", call("rises", *arguments, exists_at_anchor, rising, "eq_refl"), start.proof
    )
    return claimed(scope, step, Known(scope.value(gap), growth.plus(start.kind), proof))


def remainder(scope: Scope, step: Step, premises: Sequence[Given]) -> Known:
    """Each derivative that it takes must exist at each zero."""
    (variable, *zeros), knowns = step.weights, list(map(scope.read, premises))
    by_value: dict[Poly, list[_Line]] = defaultdict(list)
    for zero in zeros:
        alike = by_value[scope.value(zero).poly]
        alike.append(alike[0] if alike else _Line(scope, variable, zero, knowns))
    lines = [line for alike in by_value.values() for line in alike]
    here, derivatives = lines[0].here, [smoothed(scope, difference(*step.claim.sides[::-1]))]
    for _ in lines:
        derivatives.append(here.of(derivatives[-1])[0])
    family = f"(fun j => nth j {_listed(map(here.function, derivatives))} (fun _ => 0))"
    sign, distances, highest = _one_sign(scope, lines, derivatives[-1])

    def smooth(slopes: Slopes) -> str:
        return _all(slopes.of(function)[1] for function in derivatives[:-1])

    ways = (
        call("conj", smooth(line.start), line.on_the_way(call("conj", smooth(here), highest.proof)))
        for line in reversed(lines)
    )
    arguments = family, _listed(line.origin for line in lines), sign.value.text, lines[0].letter
    vanishing = _zeros(family, derivatives, list(by_value.values()))
    proofs = vanishing, "(Nat.lt_0_succ _)", sign.proof, distances.proof, _all(ways)
    return claimed(scope, step, weak(scope, derivatives[0], call("remainder", *arguments, *proofs)))


def _one_sign(scope: Scope, lines: Sequence["_Line"], highest: Term) -> tuple[Known, Known, Known]:
    """1 or -1, and that the product of the distances and the derivative both have its sign."""
    distances: Term = FIRST
    for line in reversed(lines):
        distances = Mul((line.distance, distances))
    for direction in (1, -1):
        signed = (Mul((build.number(direction), sealed(x))) for x in (distances, highest))
        product, slope = (lines[0].follows(scope.value(x), Kind.Weak) for x in signed)
        if product and slope:
            return sure(scope.plainly(scope.number(direction), Kind.Apart)), product, slope
    raise Uncovered(UNMATCHED)


def _zeros(family: str, derivatives: Sequence[Term], groups: Sequence[list["_Line"]]) -> str:
    """A proof that each anchor is a zero as often as it stands in its group."""
    if not groups:
        return call("zeros_none", family)
    alike, *later = groups
    line, others = alike[0], [other for group in later for other in group]
    values = (line.scope.value(line.start.there(x)) for x in derivatives[: len(alike)])
    vanish = _all(sure(line.scope.evident(value, Kind.Null)).proof for value in values)
    apart = _all(map(line.apart_from, reversed(others)))
    arguments = family, _listed(other.origin for other in others), line.origin, len(alike)
    return call("zeros_more", *arguments, vanish, apart, _zeros(family, derivatives, later))


def _listed(texts: Iterable[str]) -> str:
    return f"({' :: '.join([*texts, 'nil'])})"


def _all(proofs: Iterable[str]) -> str:
    """A proof of Coq's ``below``, or with the proofs reversed of its ``every``."""
    return folded("conj", ["I", *proofs])


class _Line:
    """The way from the anchor to the variable, with the rule's premises."""

    def __init__(self, scope: Scope, variable: Term, anchor: Term, premises: list[Known]) -> None:
        assert isinstance(variable, Var)
        self.scope, self.variable, self.premises = scope, variable, premises
        self.here, self.start = (Slopes(scope, variable, x) for x in (variable, sealed(anchor)))
        self.letter, self.origin = scope.notation(variable), scope.notation(anchor, ATOM)
        self.distance = difference(variable, self.start.point)

    def follows(self, goal: Value, kind: Kind) -> Known | None:
        return follows(self.scope, goal, kind, self.premises)

    def apart_from(self, other: Self) -> str:
        """A proof that the anchors differ."""
        gap = self.scope.value(difference(self.start.point, other.start.point))
        if known := self.follows(gap, Kind.Strict):
            return known.weakened(Kind.Apart).proof
        known = sure(self.follows(self.scope.opposite(gap), Kind.Strict))
        return call("apart_opposite", known.weakened(Kind.Apart).proof)

    def outward(self, slope: Term, kind: Kind) -> Known:
        """That the slope has the sign of the distance from the anchor."""
        scope = self.scope
        distance, rate = scope.value(self.distance), scope.value(slope)
        for form in rate, scope.expanded(rate):
            whole = scope.product([distance, form])
            for direction in (1, -1):
                side = self.follows(scope.directed(distance, direction), kind)
                if side and (own := self.follows(scope.directed(form, direction), kind)):
                    return sure(scope.restated(whole, kind, scope.product_of(side, own)))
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
            start = sure(self.follows(scope.value(self.start.there(term)), Kind.Weak))
            affine = scope.fact_by(f"affine {self.here.function(term)}", "linear")
            binders.append(f"({name} : {scope.binders[name]})")
            arguments.append(
                call("stays", self.here.function(term), affine, "W", start.proof, name, "eq_refl")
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
