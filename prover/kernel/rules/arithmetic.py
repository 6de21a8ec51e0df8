"""Multiplying inequalities, and adding them."""

from fractions import Fraction

from prover.kernel.algebra import ONE, Poly, power_product, vanishing_factors
from prover.kernel.context import Context
from prover.kernel.inference import Fact
from prover.kernel.ratios import Exponent
from prover.kernel.statement import is_rational_in
from prover.kernel.steps import Step, demand, is_evident, slack
from prover.kernel.terms import Inv, Mul, Neg, Number, Term


def product(context: Context, step: Step, claim: Fact, premises: list[Fact]) -> None:
    """Multiply powers of inequalities between products, and cancel.

    Where the claim's left side is 0 there is nothing to prove. Elsewhere, all that is
    cancelled must be positive.
    """
    weights = [context.exponent(weight) for weight in step.weights]
    demand(len(weights) == len(premises), "each premise needs one power")
    small, big = context.group(claim.small), context.group(claim.big)
    demand(all(side and side.unsigned for side in (small, big)), "a side may be negative")
    factors: list[tuple[Poly, Exponent]] = [(small, Fraction(1)), (big, Fraction(-1))]
    links = []
    for given, weight in zip(premises, weights, strict=True):
        lower, upper = context.group(given.small), context.group(given.big)
        demand(bool(lower and upper) and given.op != "!=", "a premise does not bound a product")
        demand(given.op == "==" or (weight >= 0 and lower.unsigned), "a premise is reversed")
        factors += [(lower, -weight), (upper, weight)]
        links += [(lower, upper), (upper, lower)] if given.op == "==" else [(lower, upper)]
    spare = slack(power_product(factors))
    demand(spare is not None, "the premises don't multiply to the claim")
    demand(may_cancel(context, small, links), "it cancels a quantity that may be 0")
    if claim.op == "<":
        strict = any(x.op == "<" and w > 0 for x, w in zip(premises, weights, strict=True))
        demand(spare == 1 or strict, "equality is possible")
        demand(all(map(context.nonzero, big.atoms())), "both sides may be 0")


def may_cancel(context: Context, positive: Poly, links: list[tuple[Poly, Poly]]) -> bool:
    """Whether ``positive`` > 0 makes both sides of each link |a| <= |b| positive."""
    given = set(vanishing_factors(positive))
    while links:
        ready = [all(context.nonzero(atom, given) for atom in lower.atoms()) for lower, _ in links]
        if not any(ready):
            break
        for (_, upper), is_ready in zip(links, ready, strict=True):
            given.update(vanishing_factors(upper) if is_ready else ())
        links = [link for link, is_ready in zip(links, ready, strict=True) if not is_ready]
    return not links


def linear(context: Context, step: Step, claim: Fact, premises: list[Fact]) -> None:
    """Add multiples of the premises, by factors >= 0. What is left must be plainly >= 0.

    A factor's sign must be plain, or known of the parameters.
    """
    demand(len(step.weights) == len(premises), "each premise needs one factor")
    # What is not negative, and is known not to be 0, is positive.
    rest, strict = claim.gap, claim.op == "<" and _is_nonzero(context, claim.gap)
    for given, written in zip(premises, step.weights, strict=True):
        weight = context.value(written)
        sign = None if given.op == "==" else _sign(context, written)
        demand(given.op == "==" or (given.op != "!=" and sign is not None), "a factor may be < 0")
        rest -= weight * given.gap
        strict = strict or (given.op == "<" and sign == 1)
    demand(is_evident(context, rest, claim.op == "<" and not strict), "the terms don't add up")


def multiply(context: Context, step: Step, claim: Fact, premises: list[Fact]) -> None:
    """The gaps of the premises are not negative, so nor is their product with the weight >= 0."""
    demand(
        len(step.weights) == 1 and all(x.op != "!=" for x in premises),
        "it takes inequalities and a factor",
    )
    sign = context.evident_sign(factor := context.group(context.value(step.weights[0])))
    demand(sign is not None, "the factor may be < 0")
    gaps = context.product([factor, *(x.gap for x in premises)])
    demand(context.same(claim.gap, gaps), "the claim is another")
    strict = sign == 1 and all(x.op == "<" or _is_nonzero(context, x.gap) for x in premises)
    demand(claim.op == "<=" or strict, "equality is possible")


def _is_nonzero(context: Context, poly: Poly) -> bool:
    return bool(single := context.group(poly)) and all(map(context.nonzero, single.atoms()))


def _sign(context: Context, factor: Term) -> int | None:
    """1 if the factor is known to be positive, 0 if only not to be negative, else None."""
    single, region = context.group(context.value(factor)), context.region
    if (sign := context.evident_sign(single)) is not None:
        return sign
    if region is None:
        return None
    parameters: Exponent = Fraction(1)
    others = ONE
    for part in _factors(factor):
        if is_rational_in(part, region.names):
            parameters = parameters * region.value(part)
        else:
            others = context.product([others, context.value(part)])
    return 0 if parameters >= 0 and context.group(others).unsigned else None


def _factors(term: Term) -> list[Term]:
    if isinstance(term, Neg):
        return [Neg(Number(Fraction(1))), *_factors(term.operand)]
    if isinstance(term, Inv):
        return [Inv(x) for x in _factors(term.operand)]
    return [y for x in term.factors for y in _factors(x)] if isinstance(term, Mul) else [term]
