"""The rules of proof. Each one checks its side conditions, and returns or raises.

A step states its claim, so a rule only has to confirm it. A claim with a sequence outside
every aggregate is a claim about each entry.
"""

from collections.abc import Callable
from dataclasses import dataclass
from fractions import Fraction

from prover.errors import CertificateError
from prover.kernel.algebra import ONE, Atom, Poly, alone, magnitude, power_product, total
from prover.kernel.balls import eventual_sign
from prover.kernel.context import Context, Fact
from prover.kernel.ratios import is_fixed
from prover.kernel.syntax import Expr, Relation


@dataclass(frozen=True)
class Step:
    """``claim`` by ``rule``. ``uses`` names earlier steps ("S1") and hypotheses ("H1")."""

    rule: str
    claim: Relation
    uses: tuple[str, ...] = ()
    weights: tuple[Expr, ...] = ()


def holder(context: Context, step: Step, claim: Fact, premises: list[Fact]) -> None:
    """sum(prod u_j^l_j) <= prod sum(u_j)^l_j, for u_j >= 0, l_j >= 0 and sum l_j >= 1.

    At sum l_j = 1 this is Hölder's inequality; beyond it, monotonicity of norms. The left
    side may be 1, as n >= 1. For E the l_j add to at most 1, and E[1] = 1 takes the rest.
    """
    kind = "E" if context.expectations else "sum"
    small, big = _powers_of_sums(claim.small, kind), _powers_of_sums(claim.big, kind)
    _demand(list(small.values()) in ([], [1]), "the left side is not one sum")
    _demand(all(power >= 0 for power in big.values()), "a power on the right may be negative")
    target = next(iter(small)).parts[0] if small else ONE
    mixture = power_product((atom.parts[0], power) for atom, power in big.items())
    _demand(mixture == target, "the summands on the right don't multiply to the one on the left")
    mass = sum(big.values())
    _demand(not small or (mass <= 1 if kind == "E" else mass >= 1), "the powers have a wrong total")


def _powers_of_sums(side: Poly, kind: str) -> dict[Atom, Fraction]:
    _demand(list(side.values()) == [1], "a side is not a product with coefficient 1")
    monomial = side.single()[0]
    _demand(all(a.kind == kind and not a.signed for a in monomial), "a factor is not a power sum")
    return monomial


def am_gm(context: Context, step: Step, claim: Fact, premises: list[Fact]) -> None:
    """prod (t_j / w_j)^w_j <= sum t_j, for t_j >= 0 and weights w_j >= 0 that add to 1."""
    big = step.claim.sides[1]
    parts = [context.group(context.value(part)) for part in big.args]
    weights = [context.exponent(weight) for weight in step.weights]
    _demand(big.op == "add" and len(parts) == len(weights), "each term needs one weight")
    _demand(all(w >= 0 for w in weights) and sum(weights) == 1, "the weights are no distribution")
    if not all(map(is_fixed, weights)):
        return _young(context, step, parts)
    present = (part or not w for part, w in zip(parts, weights, strict=True))
    _demand(all(present) and all(part.unsigned for part in parts), "a term may be negative")
    mean = [(part.scaled(1 / w), -w) for part, w in zip(parts, weights, strict=True) if w]
    small = context.group(claim.small)
    _demand(bool(small), "the left side is 0")
    slack = _slack(power_product([(small, Fraction(1)), *mean]))
    _demand(slack is not None, "the left side is not at most the geometric mean")


def _young(context: Context, step: Step, parts: list[Poly]) -> None:
    """Weights with parameters may be 0, so the claim is written prod u_j^w_j <= sum w_j u_j."""
    small = step.claim.sides[0]
    _demand(small.op == "mul" and len(small.args) == len(parts), "each term needs one factor")
    for factor, weight, part in zip(small.args, step.weights, parts, strict=True):
        _demand(factor.op == "pow", "a factor is not a power")
        _demand(context.exponent(factor.args[1]) == context.exponent(weight), "a power differs")
        base = context.value(factor.args[0])
        _demand(base.unsigned, "a base may be negative")
        _demand(context.same(part, context.value(weight) * base), "a term is not weight * base")


def absolute(context: Context, step: Step, claim: Fact, premises: list[Fact]) -> None:
    """u <= |u|, term by term; or |sum u| <= sum |u|, and likewise for E, max and min."""
    small = context.group(claim.small)
    allowed = [magnitude(claim.small), magnitude(small)]
    for atom in small.atoms():
        if atom.kind in ("sum", "E", "max", "min") and small == alone(atom):
            kind = "max" if atom.kind == "min" else atom.kind
            allowed.append(context.over_entries(kind, magnitude(atom.parts[0])))
    _demand(
        claim.big in allowed or any(context.same(claim.big, bound) for bound in allowed),
        "the right side is not the left side in absolute value",
    )


def triangle(context: Context, step: Step, claim: Fact, premises: list[Fact]) -> None:
    """|u + v + ...| <= |u| + |v| + ..., or Minkowski's inequality for a norm of order >= 1."""
    whole, pieces = step.claim.sides
    _demand(pieces.op == "add", "the right side is not a sum")
    kind, together = _as_norm(context, whole)
    parts = [_as_norm(context, piece) for piece in pieces.args]
    _demand(all(other == kind for other, _ in parts), "norms differ")
    _demand(all(p.op == "infinity" or context.exponent(p) >= 1 for p in kind[1]), "order below 1")
    _demand(context.same(together, total(part for _, part in parts)), "the pieces don't add up")


def _as_norm(context: Context, expr: Expr) -> tuple[tuple[str, list[Expr]], Poly]:
    """The kind and order of abs(u), norm(u, p) or E(abs(u)^p)^(1/p); and u."""
    match expr:
        case Expr("abs" | "norm" as op, (inside, *order)):
            return (op, order), context.value(inside)
        case Expr("pow", (Expr("E", (Expr("pow", (Expr("abs", (inside,)), p)),)), root)):
            _demand(context.exponent(p) * context.exponent(root) == 1, "the root is not 1/p")
            return ("E", [p]), context.value(inside)
    raise CertificateError("a term is not a norm")


def member(context: Context, step: Step, claim: Fact, premises: list[Fact]) -> None:
    """min u <= u <= max u; u <= sum u for u >= 0; and the index lies from 1 to the length."""
    small, big = step.claim.sides
    index = Expr("name", name=context.statement.index)
    _demand(
        (big.op in ("max", "greatest") and small in big.args)
        or (small.op in ("min", "least") and big in small.args)
        or (big.op == "sum" and small in big.args and context.group(claim.small).unsigned)
        or (small == index and big == Expr("name", name=context.statement.length))
        or (big == index and claim.small == ONE),
        "one side is not an entry of the other",
    )


def both_sides(context: Context, step: Step, claim: Fact, premises: list[Fact]) -> None:
    """From u <= v at each entry: sum u <= sum v, and likewise for E, max and min."""
    _demand(len(premises) == 1 and premises[0].op != "!=", "it takes one inequality")
    _demand(step.rule != ("sum" if context.expectations else "E"), "sums and E don't mix")
    (given,) = premises
    for side, entry in ((claim.small, given.small), (claim.big, given.big)):
        _demand(context.same(side, context.over_entries(step.rule, entry)), "a side differs")
    # A supremum need not be attained.
    stays_strict = given.op == "<" and (step.rule == "E" or not context.expectations)
    _demand(claim.op == "<=" or stays_strict, "the premise does not give a strict inequality")


def each(context: Context, step: Step, claim: Fact, premises: list[Fact]) -> None:
    """max(a, b, ...) <= c if each of them is; |a| is max(a, -a); c <= min(a, b, ...) likewise."""
    small, big = step.claim.sides
    if small.op == "abs":
        needed = [(small.args[0], big), (Expr("neg", small.args), big)]
    elif small.op == "greatest":
        needed = [(option, big) for option in small.args]
    else:
        needed = [(small, option) for option in big.args if big.op == "least"]
    _demand(0 < len(needed) == len(premises), "each option needs one premise")
    for (lower, upper), given in zip(needed, premises, strict=True):
        _demand(given.op in (claim.op, "<"), "a premise is too weak")
        gap = context.value(upper) - context.value(lower)
        _demand(context.same(gap, given.big - given.small), "a premise is about something else")


def product(context: Context, step: Step, claim: Fact, premises: list[Fact]) -> None:
    """Multiply powers of inequalities between products, and cancel.

    Where the claim's left side is 0 there is nothing to prove. Elsewhere, all that is
    cancelled must be positive.
    """
    weights = [context.exponent(weight) for weight in step.weights]
    _demand(len(weights) == len(premises), "each premise needs one power")
    small, big = context.group(claim.small), context.group(claim.big)
    _demand(all(side and side.unsigned for side in (small, big)), "a side may be negative")
    factors, links = [(small, Fraction(1)), (big, Fraction(-1))], []
    for given, weight in zip(premises, weights, strict=True):
        lower, upper = context.group(given.small), context.group(given.big)
        _demand(bool(lower and upper) and given.op != "!=", "a premise does not bound a product")
        _demand(given.op == "==" or (weight >= 0 and lower.unsigned), "a premise is reversed")
        factors += [(lower, -weight), (upper, weight)]
        links += [(lower, upper), (upper, lower)] if given.op == "==" else [(lower, upper)]
    slack = _slack(power_product(factors))
    _demand(slack is not None, "the premises don't multiply to the claim")
    _demand(may_cancel(context, small, links), "it cancels a quantity that may be 0")
    if claim.op == "<":
        strict = any(x.op == "<" and w > 0 for x, w in zip(premises, weights, strict=True))
        _demand(slack == 1 or strict, "equality is possible")
        _demand(all(map(context.nonzero, big.atoms())), "both sides may be 0")


def may_cancel(context: Context, positive: Poly, links: list[tuple[Poly, Poly]]) -> bool:
    """Whether ``positive`` > 0 makes both sides of each link |a| <= |b| positive."""
    given = {atom for atom, power in positive.single()[0].items() if power > 0}
    while links:
        ready = [all(context.nonzero(atom, given) for atom in lower.atoms()) for lower, _ in links]
        if not any(ready):
            break
        for (_, upper), is_ready in zip(links, ready, strict=True):
            given.update(a for a, power in upper.single()[0].items() if is_ready and power > 0)
        links = [link for link, is_ready in zip(links, ready, strict=True) if not is_ready]
    return not links


def linear(context: Context, step: Step, claim: Fact, premises: list[Fact]) -> None:
    """Add multiples of the premises, by factors >= 0. What is left must be plainly >= 0."""
    _demand(len(step.weights) == len(premises), "each premise needs one factor")
    rest, strict = claim.big - claim.small, False
    for given, weight in zip(premises, map(context.value, step.weights), strict=True):
        sign = context.evident_sign(context.group(weight))
        _demand(given.op == "==" or (given.op != "!=" and sign is not None), "a factor may be < 0")
        rest -= weight * (given.big - given.small)
        strict = strict or (given.op == "<" and sign == 1)
    _demand(is_evident(context, rest, claim.op == "<" and not strict), "the terms don't add up")


def is_evident(context: Context, gap: Poly, strict: bool) -> bool:
    """Whether gap >= 0 (or > 0) shows term by term: as it is, in brackets, or multiplied out."""
    forms: list[Callable[[Poly], Poly]] = [lambda poly: poly, context.group, context.expand]
    return any(context.evident_sign(form(gap)) in ((1,) if strict else (0, 1)) for form in forms)


def _slack(ratio: Poly) -> int | None:
    """1 if the ratio is a constant below 1, 0 if it is 1, else None."""
    sign = eventual_sign(ONE - ratio) if ratio.constant else None
    return sign if sign in (0, 1) else None


def _demand(condition: bool, complaint: str) -> None:
    if not condition:
        raise CertificateError(complaint)


Rule = Callable[[Context, Step, Fact, list[Fact]], None]
_AXIOMS: dict[str, Rule] = {
    "holder": holder,
    "am-gm": am_gm,
    "absolute": absolute,
    "triangle": triangle,
    "member": member,
}
_INFERENCES: dict[str, Rule] = {
    **dict.fromkeys(("sum", "E", "max", "min"), both_sides),
    "each": each,
    "product": product,
    "linear": linear,
}


def check_step(context: Context, step: Step, premises: list[Fact]) -> Fact:
    """The fact that the step establishes."""
    rule = _AXIOMS.get(step.rule) or _INFERENCES.get(step.rule)
    if rule is None:
        raise CertificateError("there is no such rule")
    _demand(step.claim.op in ("<=", "<", ">=", ">"), "a step must claim an inequality")
    _demand(step.rule in _INFERENCES or not (step.claim.strict or premises), "it is an axiom of <=")
    _demand(rule in (am_gm, product, linear) or not step.weights, "the rule takes no weights")
    claim = context.fact(step.claim)
    rule(context, step, claim, premises)
    return claim
