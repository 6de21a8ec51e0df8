"""Logarithms, and functions that are declared convex or concave."""

from collections.abc import Iterable, Sequence

from prover.kernel.context import Context
from prover.kernel.inference import Fact
from prover.kernel.statement import Relation
from prover.kernel.steps import Step, demand, demand_one_of, is_given
from prover.kernel.terms import Add, Apply, Call, Inv, Mul, Neg, Reduce, Reduction, Term


def log_sum(context: Context, step: Step, claim: Fact, premises: list[Fact]) -> None:
    """sum(u) log(sum(u) / sum(w)) <= sum(u log(u / w)), for the weights u, w >= 0.

    It is the tangent of the convex function that takes exponents to the logarithm of their sum.
    """
    demand(len(step.weights) == 2, "it takes two sequences")
    u, w = step.weights
    demand(
        all(context.group(context.value(x)).unsigned for x in (u, w)), "a sequence may be negative"
    )
    kind: Reduction = context.sum_kind
    whole, parts = _relative(Reduce(kind, u), Reduce(kind, w)), Reduce(kind, _relative(u, w))
    demand_one_of(context, claim, [Relation(whole, "<=", parts)])


def entropy(context: Context, step: Step, claim: Fact, premises: list[Fact]) -> None:
    """sum(u log(u)) <= sum(u) log(sum(u)), for the weight u >= 0, as no entry exceeds the sum."""
    demand(len(step.weights) == 1, "it takes one sequence")
    (u,) = step.weights
    demand(context.group(context.value(u)).unsigned, "the sequence may be negative")
    whole = Reduce("sum", u)
    known = Relation(Reduce("sum", Mul((u, _log(u)))), "<=", Mul((whole, _log(whole))))
    demand_one_of(context, claim, [known])


def jensen(context: Context, step: Step, claim: Fact, premises: list[Fact]) -> None:
    """W f(sum(w x) / W) <= sum(w f(x)) for a convex f, w >= 0 and W = sum(w).

    The weights are w and f(x). Several such pairs are added at each entry, and not summed.
    """
    demand_one_of(context, claim, [jensen_claim(context, step.weights)])


def jensen_claim(context: Context, weights: Sequence[Term]) -> Relation:
    shares, calls = weights[::2], [x for x in weights[1::2] if isinstance(x, Call)]
    demand(len(shares) == len(calls), "it takes pairs w, f(x)")
    is_convex = _is_convex(context, calls)
    demand(
        all(context.group(context.value(w)).unsigned for w in shares), "a weight may be negative"
    )

    def added(terms: Iterable[Term]) -> Term:
        first, *others = terms
        if others:
            return Add((first, *others))
        return Reduce(context.sum_kind, first)

    pairs, function = list(zip(shares, calls, strict=True)), calls[0].function
    mean = Mul((added(Mul((w, x.operand)) for w, x in pairs), Inv(added(shares))))
    at_mean, values = Mul((added(shares), Call(function, mean))), added(map(Mul, pairs))
    return Relation(at_mean, "<=", values) if is_convex else Relation(values, "<=", at_mean)


def chord(context: Context, step: Step, claim: Fact, premises: list[Fact]) -> None:
    """(b - a) f(x) <= (b - x) f(a) + (x - a) f(b) for a convex f, from a <= x <= b.

    The weights are f(a), f(x) and f(b).
    """
    demand_one_of(context, claim, [chord_claim(context, step.weights)])
    a, x, b = (context.value(call.args[0]) for call in step.weights)
    is_between = is_given(context, premises, x - a) and is_given(context, premises, b - x)
    demand(is_between, "the point may lie outside the chord")


def chord_claim(context: Context, weights: Sequence[Term]) -> Relation:
    demand(len(weights) == 3, "it takes three values of a function")
    is_convex = _is_convex(context, weights)
    low, middle, high = weights

    def apart(lower: Term, upper: Term) -> Term:
        return Add((upper.args[0], Neg(lower.args[0])))

    curve = Mul((apart(low, high), middle))
    line = Add((Mul((apart(middle, high), low)), Mul((apart(low, middle), high))))
    return Relation(curve, "<=", line) if is_convex else Relation(line, "<=", curve)


def _is_convex(context: Context, values: Sequence[Term]) -> bool:
    """Of the one declared function that these are values of. If not, it is concave."""
    functions = {x.function if isinstance(x, Call) else "" for x in values}
    is_declared = len(functions) == 1 and functions.issubset(context.statement.functions)
    demand(is_declared, "they are not values of one declared function")
    return context.statement.functions[functions.pop()].curvature == "convex"


def take_logarithms(context: Context, step: Step, claim: Fact, premises: list[Fact]) -> None:
    """The rule "log" gives log a <= log b from a <= b, and the rule "exp" goes back."""
    demand(len(premises) == 1 and premises[0].op != "!=", "it takes one inequality")
    (given,) = premises
    plain, logged = (given, claim) if step.rule == "log" else (claim, given)
    small, big = (context.value(_log(side)) for side in plain.written.sides)
    gaps = [big - small, small - big] if given.op == "==" else [big - small]
    demand(any(context.same(gap, logged.gap) for gap in gaps), "they are not the logarithms")
    demand(claim.op == "<=" or given.op == "<", "the premise does not give a strict inequality")


def _log(term: Term) -> Term:
    return Apply("log", (term,))


def _relative(u: Term, w: Term) -> Term:
    return Mul((u, _log(Mul((u, Inv(w))))))
