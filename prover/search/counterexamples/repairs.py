"""Changes of variable that make a candidate meet the hypotheses exactly, such as p / sum(p).

A repair is written as expressions, so floats, exponents and exact numbers can all follow it.
"""

from collections.abc import Callable, Sequence
from fractions import Fraction

from flint import fmpq, fmpq_mat

from prover.kernel.context import Context
from prover.kernel.syntax import AGGREGATES, Expr, Relation
from prover.language import build
from prover.search.counterexamples.numeric import Assignment

Repair = tuple[Assignment, ...]


def repairs(context: Context, hypotheses: Sequence[Relation], variables: list[str]) -> list[Repair]:
    """Repairs to try in turn: of the equations only, then with inequalities made tight too."""
    equations = [h for h in hypotheses if h.op == "=="]
    inequalities = [_as_equation(h) for h in hypotheses if h.op not in ("==", "!=")]
    whole = [h for h in inequalities if not context.statement.is_entrywise(h)]
    clips = tuple(clip for h in hypotheses if (clip := _clip(context, h, variables)))
    found: list[Repair] = []
    for order in (variables, variables[::-1]):
        for tight in ([], whole, *([h] for h in whole[:4])):
            solved = _solve(context, equations + tight, order)
            found += [solved, clips + solved, solved + clips]
    return [repair for position, repair in enumerate(found) if repair not in found[:position]]


def _as_equation(inequality: Relation) -> Relation:
    small, big = inequality.sides
    return Relation(build.mul([build.number(2), small]) if inequality.strict else small, "==", big)


def _clip(context: Context, hypothesis: Relation, variables: list[str]) -> Assignment | None:
    if hypothesis.op in ("<=", ">="):
        small, big = hypothesis.sides
        for bounded, limit, choose in ((small, big, "least"), (big, small, "greatest")):
            fits = context.statement.varies(bounded) or not context.statement.varies(limit)
            if bounded.name in variables and bounded.name not in limit.names() and fits:
                return {bounded.name: build.call(choose, bounded, limit)}
    return None


def _solve(context: Context, equations: list[Relation], variables: list[str]) -> Repair:
    """Scale variables for the equations that are homogeneous, and move entries for the rest."""
    statement = context.statement
    steps: list[Assignment] = []
    for equation in filter(statement.is_entrywise, equations):
        inside = {n for node in equation.walk() if node.op in AGGREGATES for n in node.names()}
        free = [v for v in variables if v in statement.sequences and v not in inside]
        step = _scaling(context, [equation], free) or _moved(context, equation, free, False)
        steps += [step] if step else []
        variables = [name for name in variables if name not in (step or ())]
    scaled: list[Relation] = []
    later: list[Assignment] = []
    for equation in (e for e in equations if not statement.is_entrywise(e)):
        if _scaling(context, [*scaled, equation], variables):
            scaled.append(equation)
        elif not _scaling(context, [equation], variables):
            steps += filter(None, [_moved(context, equation, variables, False)])
        else:
            later += filter(None, [_moved(context, equation, variables, True)])
    return (*steps, *filter(None, [_scaling(context, scaled, variables)]), *later)


def _scaling(
    context: Context, equations: list[Relation], variables: list[str]
) -> Assignment | None:
    """Factors for some variables that satisfy all the equations, if there are such."""
    if not equations or any(build.literal(side) == 0 for e in equations for side in e.sides):
        return None
    ratios = [build.mul([e.right, build.inv(e.left)]) for e in equations]
    degrees = {name: [degree(context, ratio, name) for ratio in ratios] for name in variables}
    usable = {
        name: [d for d in row if d is not None] for name, row in degrees.items() if None not in row
    }
    rows = [
        [*(fmpq(-row[k].numerator, row[k].denominator) for row in usable.values())]
        + [fmpq(int(k == other)) for other in range(len(ratios))]
        for k in range(len(ratios))
    ]
    assignment = {}
    for row in fmpq_mat(rows).rref()[0].tolist():
        pivot = next((name for name, entry in zip(usable, row, strict=False) if entry), None)
        if pivot is None:
            return None
        powers = [Fraction(int(entry.p), int(entry.q)) for entry in row[len(usable) :]]
        factors = [build.power(r, power) for r, power in zip(ratios, powers, strict=True) if power]
        assignment[pivot] = build.mul([build.name(pivot), *factors])
    return assignment


def degree(context: Context, expr: Expr, name: str) -> Fraction | None:
    """The d for which scaling the variable by t scales the expression by t^d, if there is one."""
    if not expr.args:
        return Fraction(expr.name == name)
    operands = expr.args[:1] if expr.op in ("pow", "norm") else expr.args
    degrees = [d for arg in operands if (d := degree(context, arg, name)) is not None]
    if len(degrees) < len(operands):
        return None
    if expr.op in ("pow", "inv"):
        return degrees[0] * (context.exponent(expr.args[1]) if expr.op == "pow" else -1)
    if expr.op == "mul":
        return sum(degrees, Fraction(0))
    return degrees[0] if len(set(degrees)) == 1 else None


def _polynomial_degree(context: Context, expr: Expr, name: str) -> float:
    if not expr.args:
        return float(expr.name == name)
    degrees = [_polynomial_degree(context, arg, name) for arg in expr.args]
    if expr.op == "mul":
        return sum(degrees)
    if expr.op in ("add", "neg", "sum", "mean", "E") or not any(degrees):
        return max(degrees)
    if expr.op == "pow" and (power := context.exponent(expr.args[1])) in (1, 2):
        return degrees[0] * int(power)
    return float("inf")


def _moved(
    context: Context, equation: Relation, variables: list[str], keep_sum: bool
) -> Assignment | None:
    """Solve along a line where the equation is at most quadratic: a shift of one variable, or
    with ``keep_sum`` a stretch about its mean."""
    gap = build.add([equation.left, build.neg(equation.right)])
    degrees = {name: _polynomial_degree(context, gap, name) for name in variables}
    name = min((v for v in variables if 0 < degrees[v] <= 2), key=degrees.__getitem__, default=None)
    if name is None:
        return None
    start = build.name(name)
    along = (
        build.add([start, build.neg(build.call("mean", start))]) if keep_sum else build.number(1)
    )

    def line(distance: Expr) -> Expr:
        return build.add([start, build.mul([distance, along])])

    def at(distance: int) -> Expr:
        return build.substitute(gap, {name: line(build.number(distance))})

    return {name: line(_root(at, degrees[name] == 2))}


def _root(at: Callable[[int], Expr], quadratic: bool) -> Expr:
    """A root of the polynomial that has these values at -1, 0 and 1."""
    add, mul, neg, number = build.add, build.mul, build.neg, build.number
    if not quadratic:
        return mul([at(0), build.inv(add([at(0), neg(at(1))]))])
    twice_a = add([at(1), at(-1), mul([number(-2), at(0)])])
    b = mul([number(Fraction(1, 2)), add([at(1), neg(at(-1))])])
    discriminant = add([build.power(b, 2), mul([number(-2), twice_a, at(0)])])
    return mul([add([build.power(discriminant, Fraction(1, 2)), neg(b)]), build.inv(twice_a)])
