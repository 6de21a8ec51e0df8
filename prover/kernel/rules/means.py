"""The inequalities of Hölder, of Cauchy and Schwarz, and of the means."""

from fractions import Fraction

from prover.kernel.algebra import ONE, Monomial, Poly, power_product
from prover.kernel.atoms import is_reduced
from prover.kernel.context import Context
from prover.kernel.inference import Fact
from prover.kernel.parts import at_extreme
from prover.kernel.ratios import fixed, is_fixed
from prover.kernel.statement import Relation
from prover.kernel.steps import Step, demand, slack
from prover.kernel.terms import Add, Mul, Neg, Number, Pow, Reduce, Term


def holder(context: Context, step: Step, claim: Fact, premises: list[Fact]) -> None:
    """sum(prod u_j^l_j) <= prod sum(u_j)^l_j, for u_j >= 0, l_j >= 0 and sum l_j >= 1.

    At sum l_j = 1 this is Hölder's inequality; beyond it, monotonicity of norms. The left
    side may be 1, as n >= 1. For E the l_j add to at most 1, and E[1] = 1 takes the rest.
    """
    kind = context.sum_kind
    small, big = _powers_of_sums(claim.small, kind), _powers_of_sums(claim.big, kind)
    demand(list(small.values()) in ([], [1]), "the left side is not one sum")
    demand(all(power >= 0 for power in big.values()), "a power on the right may be negative")
    target = next(iter(small)).parts[0] if small else ONE
    mixture = power_product((atom.parts[0], power) for atom, power in big.items())
    demand(mixture == target, "the summands on the right don't multiply to the one on the left")
    mass = sum(big.values())
    demand(not small or (mass <= 1 if kind == "E" else mass >= 1), "the powers have a wrong total")


def _powers_of_sums(side: Poly, kind: str) -> Monomial:
    demand(list(side.values()) == [1], "a side is not a product with coefficient 1")
    monomial = side.single()[0]
    demand(
        all(is_reduced(a, kind) and not a.signed for a in monomial), "a factor is not a power sum"
    )
    return monomial


def am_gm(context: Context, step: Step, claim: Fact, premises: list[Fact]) -> None:
    """prod (t_j / w_j)^w_j <= sum t_j, for t_j >= 0 and weights w_j >= 0 that add to 1."""
    big = step.claim.sides[1]
    parts = [context.group(context.value(part)) for part in big.args]
    weights = [context.exponent(weight) for weight in step.weights]
    demand(isinstance(big, Add) and len(parts) == len(weights), "each term needs one weight")
    demand(all(w >= 0 for w in weights) and sum(weights) == 1, "the weights are no distribution")
    if not all(map(is_fixed, weights)):
        return _young(context, step, parts)
    present = (part or not w for part, w in zip(parts, weights, strict=True))
    demand(all(present) and all(part.unsigned for part in parts), "a term may be negative")
    mean = [(part.scaled(1 / fixed(w)), -w) for part, w in zip(parts, weights, strict=True) if w]
    small = context.group(claim.small)
    demand(bool(small), "the left side is 0")
    spare = slack(power_product([(small, Fraction(1)), *mean]))
    demand(spare is not None, "the left side is not at most the geometric mean")


def _young(context: Context, step: Step, parts: list[Poly]) -> None:
    """Weights with parameters may be 0, so the claim is written prod u_j^w_j <= sum w_j u_j."""
    small = step.claim.sides[0]
    demand(isinstance(small, Mul) and len(small.args) == len(parts), "each term needs one factor")
    for factor, weight, part in zip(small.args, step.weights, parts, strict=True):
        demand(isinstance(factor, Pow), "a factor is not a power")
        demand(context.exponent(factor.args[1]) == context.exponent(weight), "a power differs")
        base = context.value(factor.args[0])
        demand(base.unsigned, "a base may be negative")
        demand(context.same(part, context.value(weight) * base), "a term is not weight * base")


def cauchy_schwarz(context: Context, step: Step, claim: Fact, premises: list[Fact]) -> None:
    """sum(u*v)^2 <= sum(u^2) sum(v^2), for the weights u and v of any sign.

    A third weight, max(w) or min(w), leaves out of the sums an entry at which that is attained.
    """
    demand(len(step.weights) in (2, 3), "it takes two sequences")
    known = context.fact(cauchy_schwarz_claim(context, *step.weights))
    demand(context.same(claim.gap, known.gap), "the claim is another")


def pairing(context: Context, step: Step, claim: Fact, premises: list[Fact]) -> None:
    """sum(u)^2 <= sum(g) sum(h), from u^2 <= g*h, 0 <= g and 0 <= h at each entry.

    The weights are u, g and h. It is Cauchy-Schwarz for the roots of g and h.
    """
    demand(len(step.weights) == len(premises) == 3, "it takes three sequences and three premises")
    u, g, h = map(context.value, step.weights)
    for premise, gap in zip(
        premises, (context.product([g, h]) - context.product([u, u]), g, h), strict=True
    ):
        demand(premise.op != "!=" and context.same(premise.gap, gap), "a premise differs")
    u, g, h = (context.over_entries(context.sum_kind, x) for x in (u, g, h))
    gap = context.product([g, h]) - context.product([u, u])
    demand(claim.op == "<=" and context.same(claim.gap, gap), "the claim is another")


def cauchy_schwarz_claim(context: Context, u: Term, v: Term, *left_out: Term) -> Relation:
    two = Number(Fraction(2))

    def whole(summand: Term) -> Term:
        every = Reduce(context.sum_kind, summand)
        return Add((every, Neg(at_extreme(context, summand, *left_out)))) if left_out else every

    return Relation(
        Pow(whole(Mul((u, v))), two), "<=", Mul((whole(Pow(u, two)), whole(Pow(v, two))))
    )
