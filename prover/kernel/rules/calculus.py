"""The sign of a function of one number, from its values at some anchors and from a derivative."""

from collections import Counter
from fractions import Fraction
from functools import partial
from itertools import combinations

from prover.errors import CertificateError
from prover.kernel.algebra import ONE, ZERO, Poly, term, total
from prover.kernel.atoms import Applied, Atom, Bracket, Opaque, Symbol, all_parts
from prover.kernel.context import Context
from prover.kernel.functions import FUNCTIONS
from prover.kernel.inference import Fact
from prover.kernel.ratios import fixed
from prover.kernel.rules.substitution import rewritten
from prover.kernel.steps import Step, demand, is_given
from prover.kernel.terms import Add, Mul, Neg, Term, Var, is_logarithmic


def derivative(context: Context, step: Step, claim: Fact, premises: list[Fact]) -> None:
    """The claim's gap f is at least 0 if it is at the anchor a, and f' has the sign of x - a.

    The weights are x and a. What is needed must be plain, or be one of the premises.
    """
    demand(len(step.weights) == 2, "it takes a name and an anchor")
    x, (anchor,) = _variable_and_anchors(context, step, premises)
    follows = partial(is_given, context, premises)
    distance, slope = context.value(step.weights[0]) - anchor, differentiated(context, claim.gap, x)
    # If x may lie on either side, the product with its distance says the same as the two signs.
    side = next((turn for turn in (ONE, -ONE) if follows(distance * turn)), distance)
    distance, slope = (context.product([side, y]) for y in (distance, slope))
    demand(follows(slope), "the derivative may have the wrong sign")
    start = rewritten(context, claim.gap, {x: anchor})
    demand(follows(start), "the claim may fail at the anchor")
    if claim.op == "<":
        demand(
            follows(start, True) or (follows(slope, True) and follows(distance, True)),
            "equality is possible",
        )


def remainder(context: Context, step: Step, claim: Fact, premises: list[Fact]) -> None:
    """A gap f with the zeros a_1, ..., a_k is (x - a_1)...(x - a_k) times a k-th derivative of f.

    That derivative is taken at some point between them and x, and is divided by k!. It is Rolle's
    theorem, and covers tangents, chords and Taylor's formula. The weights are x and the zeros, each
    as often as it counts. The product and the derivative must be given to have one sign.
    """
    demand(claim.op == "<=", "equality is possible")
    x, zeros = _variable_and_anchors(context, step, premises)
    follows, here = partial(is_given, context, premises), context.value(step.weights[0])
    derivatives = [claim.gap]
    for _ in zeros:
        derivatives.append(differentiated(context, derivatives[-1], x))
    for zero, times in Counter(zeros).items():
        values = (rewritten(context, function, {x: zero}) for function in derivatives[:times])
        demand(all(context.same(value, ZERO) for value in values), "it is no zero of that order")
    for first, second in combinations(set(zeros), 2):
        demand(follows(first - second, True) or follows(second - first, True), "two zeros may meet")
    factors = context.product([here - zero for zero in zeros]), derivatives[-1]
    agree = (all(follows(factor * turn) for factor in factors) for turn in (ONE, -ONE))
    demand(any(agree), "the derivative may have the wrong sign")


def _variable_and_anchors(
    context: Context, step: Step, premises: list[Fact]
) -> tuple[Symbol, list[Poly]]:
    """From the weights. The step must stand in a lemma that holds all the way to each anchor.

    It does if its assumptions on x are linear and hold at the anchors, at least in the limit.
    """
    demand(
        not context.statement.claim and not context.definitions,
        "it needs a lemma with no definitions",
    )
    demand(step.weights[1:] and isinstance(step.weights[0], Var), "it takes a name and an anchor")
    variable, *written = step.weights
    (name,), anchors = variable.names(), [context.value(anchor) for anchor in written]
    demand(not any(name in x.names() for x in written), "the anchor moves with the variable")
    here = context.value(variable)
    limits = [here] if context.statement.scalars[name] != "real" else []
    for assumption in (h for h in context.hypotheses if name in h.names()):
        is_bound = assumption.op not in ("==", "!=")
        demand(
            is_bound and all(is_linear(side, name) for side in assumption.sides),
            "an assumption is not linear",
        )
        limits.append(context.fact(assumption).gap)
    there = (rewritten(context, gap, {Symbol(name): x}) for gap in limits for x in anchors)
    demand(all(is_given(context, premises, gap) for gap in there), "the anchor may lie outside")
    return Symbol(name), anchors


def is_linear(side: Term, name: str) -> bool:
    """As written, so that where it is defined does not depend on the name."""
    moving = [arg for arg in side.args if name in arg.names()]
    # A logarithm need not be defined where its factor is 0.
    is_multiple = len(moving) == 1 and not any(map(is_logarithmic, side.args))
    keeps_it = isinstance(side, Add | Neg) or (isinstance(side, Mul) and is_multiple)
    return not moving or (keeps_it and all(is_linear(arg, name) for arg in moving))


def differentiated(context: Context, poly: Poly, x: Atom) -> Poly:
    """Raises unless the derivative exists wherever the context's assumptions hold."""
    parts = []
    for monomial, coefficient in poly.items():
        for atom in dict.fromkeys(a.of or a for a in monomial):
            if not (inner := _slope(context, atom, x)):
                continue
            power, sign = fixed(monomial.get(atom, Fraction(0))), context.known_sign(atom)
            is_plain = power == 1 and (sign or atom.sign in monomial)
            demand(power > 1 or is_plain or context.nonzero(atom), "it may have a corner or a pole")
            # |u|^e has the derivative e |u|^(e - 1) sign(u) u'.
            factors = [*monomial.items(), (atom, Fraction(-1))]
            factors += [] if sign else [(atom.sign, Fraction(1))]
            if power:
                parts.append(term(coefficient * power * (sign or 1), factors) * inner)
    return total(parts)


def _slope(context: Context, atom: Atom, x: Atom) -> Poly:
    """The derivative of the atom's quantity."""
    if atom == x:
        return ONE
    if x.varies > atom.varies or not any(
        a == x or isinstance(a, Opaque) for a in all_parts([atom])
    ):
        return ZERO
    if isinstance(atom, Bracket):
        return differentiated(context, atom.parts[0], x)
    rule = FUNCTIONS[atom.function].derivative if isinstance(atom, Applied) else None
    if rule is None:
        raise CertificateError("it has a function with no derivative")
    demand(not context.hides_divisor(atom), "a divisor in it may be 0")
    # Reading the table's formula at the operand shows that it is defined there.
    return context.at_value(rule, atom.parts[0]) * differentiated(context, atom.parts[0], x)
