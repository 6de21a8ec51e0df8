"""Absolute values, maxima and minima, and the passage from entries to aggregates."""

from collections.abc import Iterator, Sequence
from typing import cast

from prover.kernel.algebra import LENGTH
from prover.kernel.atoms import is_reduced
from prover.kernel.statement import Relation
from prover.kernel.steps import Step
from prover.kernel.terms import FIRST, Add, Apply, Defined, Index, Neg, Reduce, Reduction, Term, Var
from prover.language import build
from prover.render.coq.assumptions import Given
from prover.render.coq.facts import Kind, Known, Value, sure
from prover.render.coq.notation import AGGREGATES, ATOM
from prover.render.coq.rules.common import claimed, difference, weak
from prover.render.coq.rules.means import minkowski
from prover.render.coq.scope import Scope
from prover.render.coq.script import at_each, call, folded, of_entry
from prover.render.coq.spellings import sealed, unfolded


def absolute(scope: Scope, step: Step, premises: Sequence[Given]) -> Known:
    """It tries |sum u| <= sum |u| for each aggregate, then u <= |u| term by term, and whole."""

    def below_size(value: Value) -> Known:
        return Known(
            scope.minus(scope.size(value), value), Kind.Weak, call("size_above", value.text)
        )

    small = scope.value(step.claim.sides[0])
    candidates = []
    for atom in (
        a for a in scope.grouped(small).poly.atoms() if is_reduced(a, "sum", "max", "min")
    ):
        entry = scope.written(atom.parts[0])
        sizes = scope.total("sum" if atom.kind == "sum" else "max", scope.size(entry))
        function = of_entry(entry.text)
        if atom.kind == "sum":
            proof = call("sum_size n", function)
        else:
            attained = call(f"{AGGREGATES[atom.kind]}_attained", function, "Hn")
            proof = call("attained_size", function, attained)
        candidates.append(
            Known(scope.minus(sizes, scope.size(scope.quantity(atom))), Kind.Weak, proof)
        )
    if len(small.poly) > 1:
        candidates.append(scope.sum_of(below_size(scope.of(part)) for part in small.poly.terms()))
    return claimed(scope, step, *candidates, below_size(small))


def triangle(scope: Scope, step: Step, premises: Sequence[Given]) -> Known:
    """The inequality for the sum of the pieces, which is the whole once it is multiplied out."""
    whole, pieces = step.claim.sides
    vectors = [piece.args[0] for piece in pieces.args]
    together = Add(tuple(sealed(x) for x in vectors))
    bound = pieces
    if isinstance(whole, Defined) and whole.kind == "norm":
        proof = minkowski(scope, scope.notation.order(whole), vectors)
        return claimed(
            scope, step, weak(scope, build.minus(bound, build.norm(together, whole.args[1])), proof)
        )
    if isinstance(whole, Apply):
        proof = folded(
            "size_triangle", (call("no_more", scope.notation(x, ATOM)) for x in pieces.args)
        )
        return claimed(
            scope, step, weak(scope, build.minus(bound, build.apply("abs", together)), proof)
        )
    sizes = [scope.value(build.apply("abs", x)) for x in vectors]
    proof = folded("size_triangle", (scope.member("max", size) for size in sizes))
    below = Relation(build.apply("abs", together), "<=", bound)
    return claimed(scope, step, aggregated(scope, "max", Given(below, proof)))


def member(scope: Scope, step: Step, premises: Sequence[Given]) -> Known:
    """An entry beside an aggregate, an option beside its extreme, or the index beside n."""
    small, big = step.claim.sides
    for whole, part, kinds, function in (
        (big, small, ("sum", "max"), "greatest"),
        (small, big, ("min",), "least"),
    ):
        if isinstance(whole, Reduce) and whole.kind in kinds and whole == Reduce(whole.kind, part):
            proof = scope.member(whole.kind, scope.value(part))
            return Known(scope.gap(step.claim), Kind.Weak, proof)
        if isinstance(whole, Apply) and whole.function == function and part in whole.args:
            return claimed(scope, step, scope.sum_of(_options_to(scope, whole, part)))
    if small == Index() and scope.value(big).poly == scope.quantity(LENGTH).poly:
        room = build.minus(Var(scope.context.statement.length), Index())
        return claimed(scope, step, weak(scope, room, "(index_within Hi)"))
    return sure(scope.deduced(scope.gap(step.claim), Kind.Weak, []))


def summand(scope: Scope, step: Step, premises: Sequence[Given]) -> Known:
    kind, (sign, *others) = Kind.of_gap(step.claim), map(scope.read, premises)
    function, signs = of_entry(sign.value.text), at_each(sign.weakened(kind).proof)
    if kind is Kind.Weak:
        proof = call("sum_member", function, "Hi", signs)
    else:
        more = scope.value(difference(Var(scope.context.statement.length), FIRST))
        several = sure(scope.deduced(more, kind, others[:1]))
        proof = call("sum_exceeds", function, "Hi", several.proof, signs)
    rest = scope.minus(scope.total("sum", sign.value), sign.value)
    return claimed(scope, step, Known(rest, kind, proof))


def _options_to(scope: Scope, extreme: Apply, option: Term) -> Iterator[Known]:
    """Coq's extremes are of two. These are the gaps on the way from one to its option."""
    pair = unfolded(extreme, scope.context.statement)
    side, inner = ("right", option) if pair.args[1] == option else ("left", pair.args[0])
    gap = build.minus(pair, inner) if extreme.function == "greatest" else build.minus(inner, pair)
    texts = (scope.notation(x, ATOM) for x in pair.args)
    yield weak(scope, gap, call(f"{extreme.function}_{side}", *texts))
    if inner != option and isinstance(inner, Apply):
        yield from _options_to(scope, inner, option)


def both_sides(scope: Scope, step: Step, premises: Sequence[Given]) -> Known:
    return claimed(scope, step, aggregated(scope, cast(Reduction, step.rule), premises[0]))


def aggregated(scope: Scope, kind: Reduction, given: Given) -> Known:
    """The same relation between the aggregates of its sides."""
    sign, (small, big) = Kind.of_gap(given.relation), map(scope.value, given.relation.sides)
    arguments = sign, of_entry(small.text), of_entry(big.text), "Hn eq_refl", at_each(given.proof)
    gap = scope.minus(scope.total(kind, big), scope.total(kind, small))
    return Known(gap, sign, call(f"{AGGREGATES[kind]}_compared", *arguments))


def each(scope: Scope, step: Step, premises: Sequence[Given]) -> Known:
    (small, big), kind = step.claim.sides, Kind.of_gap(step.claim)
    match small:
        case Apply("abs", (inside,)):
            lemma, gaps = "size_each", [difference(big, x) for x in (inside, Neg(inside))]
        case Apply("greatest", options):
            lemma, gaps = "greatest_each", [difference(big, x) for x in options]
        case _:
            lemma, gaps = "least_each", [difference(x, small) for x in big.args]
    proofs = (
        sure(scope.restated(scope.value(gap), kind, scope.read(given))).proof
        for gap, given in zip(gaps, premises, strict=True)
    )
    return Known(scope.gap(step.claim), kind, folded(lemma, proofs))
