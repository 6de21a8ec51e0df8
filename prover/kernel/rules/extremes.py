"""Absolute values, norms, maxima and minima, and the passage from entries to aggregates."""

from typing import cast

from prover.errors import CertificateError
from prover.kernel.algebra import LENGTH, ONE, Poly, alone, magnitude, total
from prover.kernel.atoms import is_reduced
from prover.kernel.context import Context
from prover.kernel.inference import Fact
from prover.kernel.steps import Step, demand, is_given
from prover.kernel.terms import (
    ALL,
    Add,
    Apply,
    Defined,
    Index,
    Neg,
    Pow,
    Range,
    Reduce,
    Reduction,
    Term,
    Var,
)


def absolute(context: Context, step: Step, claim: Fact, premises: list[Fact]) -> None:
    """u <= |u|, term by term; or |sum u| <= sum |u|, and likewise for E, max and min."""
    small = context.group(claim.small)
    allowed = [magnitude(claim.small), magnitude(small)]
    for atom in small.atoms():
        if is_reduced(atom, "sum", "E", "max", "min") and small == alone(atom):
            kind: Reduction = "max" if atom.kind == "min" else atom.kind
            allowed.append(context.over_entries(kind, magnitude(atom.parts[0])))
    demand(
        claim.big in allowed or any(context.same(claim.big, bound) for bound in allowed),
        "the right side is not the left side in absolute value",
    )


def triangle(context: Context, step: Step, claim: Fact, premises: list[Fact]) -> None:
    """|u + v + ...| <= |u| + |v| + ..., or Minkowski's inequality for a norm of order >= 1."""
    whole, pieces = step.claim.sides
    demand(isinstance(pieces, Add), "the right side is not a sum")
    kind, together = _as_norm(context, whole)
    parts = [_as_norm(context, piece) for piece in pieces.args]
    demand(all(other == kind for other, _ in parts), "norms differ")
    demand(all(context.exponent(p) >= 1 for p in kind[1]), "order below 1")
    demand(context.same(together, total(part for _, part in parts)), "the pieces don't add up")


def _as_norm(context: Context, term: Term) -> tuple[tuple[str, tuple[Term, ...]], Poly]:
    """The kind and order of abs(u), a norm of u, or E(abs(u)^p)^(1/p); and u."""
    match term:
        case Apply("abs", (inside,)):
            return ("abs", ()), context.value(inside)
        case Defined("norm" | "max_norm" as kind, (inside,), order):
            return (kind, order), context.value(inside)
        case Pow(Reduce("E", Pow(Apply("abs", (inside,)), p), Range(None, None)), root):
            demand(context.exponent(p) * context.exponent(root) == 1, "the root is not 1/p")
            return ("E", (p,)), context.value(inside)
    raise CertificateError("a term is not a norm")


def member(context: Context, step: Step, claim: Fact, premises: list[Fact]) -> None:
    """min u <= u <= max u; u <= sum u for u >= 0; and the index lies from 1 to the length."""
    small, big = step.claim.sides
    demand(
        small in _options(big, "max", "greatest")
        or big in _options(small, "min", "least")
        or (big == Reduce("sum", small) and context.group(claim.small).unsigned)
        or (small == Index() and big == Var(context.statement.length))
        or (big == Index() and claim.small == ONE),
        "one side is not an entry of the other",
    )


def summand(context: Context, step: Step, claim: Fact, premises: list[Fact]) -> None:
    """u <= sum u, from 0 <= u at each entry. It is strict if 0 < u and 1 < n."""
    demand(premises and not context.expectations, "it takes the sign of a summand")
    sign, *others = premises
    demand(sign.op in (claim.op, "<"), "a premise is too weak")
    rest = context.over_entries("sum", sign.gap) - sign.gap
    demand(context.same(claim.gap, rest), "the claim is another")
    has_others = is_given(context, others, alone(LENGTH) - ONE, strict=True)
    demand(claim.op == "<=" or has_others, "there may be only one entry")


def _options(term: Term, *kinds: str) -> tuple[Term, ...]:
    """What a maximum or a minimum of one of these kinds chooses from."""
    if isinstance(term, Reduce) and term.kind in kinds and term.range == ALL:
        return term.args
    return term.args if isinstance(term, Apply) and term.function in kinds else ()


def both_sides(context: Context, step: Step, claim: Fact, premises: list[Fact]) -> None:
    """From u <= v at each entry: sum u <= sum v, and likewise for E, max and min."""
    demand(len(premises) == 1 and premises[0].op != "!=", "it takes one inequality")
    demand(step.rule != ("sum" if context.expectations else "E"), "sums and E don't mix")
    (given,), kind = premises, cast(Reduction, step.rule)
    for side, entry in ((claim.small, given.small), (claim.big, given.big)):
        demand(context.same(side, context.over_entries(kind, entry)), "a side differs")
    # A supremum need not be attained.
    stays_strict = given.op == "<" and (step.rule == "E" or not context.expectations)
    demand(claim.op == "<=" or stays_strict, "the premise does not give a strict inequality")


def each(context: Context, step: Step, claim: Fact, premises: list[Fact]) -> None:
    """max(a, b, ...) <= c if each of them is; |a| is max(a, -a); c <= min(a, b, ...) likewise."""
    small, big = step.claim.sides
    options = _options(small, "greatest")
    if isinstance(small, Apply) and small.function == "abs":
        options = small.args[0], Neg(small.args[0])
    needed = [(x, big) for x in options] or [(small, x) for x in _options(big, "least")]
    demand(0 < len(needed) == len(premises), "each option needs one premise")
    for (lower, upper), given in zip(needed, premises, strict=True):
        demand(given.op in (claim.op, "<"), "a premise is too weak")
        gap = context.value(upper) - context.value(lower)
        demand(context.same(gap, given.gap), "a premise is about something else")
