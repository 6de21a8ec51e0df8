"""The set of outer exponents, and the constant, with which an inequality is true."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace
from fractions import Fraction
from math import lcm

from flint import fmpq_mpoly_ctx

from prover import clock
from prover.errors import InputError
from prover.kernel.algebra import ONE, Poly, quotient
from prover.kernel.certificate import Cases, Outcome, Proof, Refutation
from prover.kernel.context import Context
from prover.kernel.ratios import Ratio, fraction
from prover.kernel.region import Region
from prover.kernel.statement import Relation, Statement
from prover.kernel.terms import Term, Var
from prover.kernel.valuation import Numbers
from prover.language import build
from prover.language.parameters import spell_condition, statement_at
from prover.language.spelling import Speller
from prover.search.decide import decide
from prover.search.exponents.best_constant import Constant, best_constant, scaled
from prover.search.exponents.outer import Outer
from prover.search.exponents.parametric import decide_for_all
from prover.search.exponents.polyhedron import Polyhedron, Vector, carve, violates

_A_LITTLE_LESS = Fraction(999_999, 10**6)


@dataclass
class Answer:
    """The conditions are necessary. With no ``obstacle``, ``proof`` shows that they suffice."""

    conditions: list[Relation] = field(default_factory=list)
    corners: list[tuple[dict[str, Fraction], Proof]] = field(default_factory=list)
    proof: Proof | Cases | None = None
    constant: Term | None = None
    obstacle: str = ""
    is_empty: bool = False


class Unknowns:
    """``solve`` gives the answer for these names: outer exponents, and at most one constant."""

    def __init__(self, statement: Statement, names: list[str]) -> None:
        self.statement = statement
        self.exponents = [name for name in names if name in statement.parameters]
        self.factor, *others = [name for name in names if name not in self.exponents] or [""]
        if others:
            raise InputError(f"can solve for one constant only, not for {', '.join(names)}")
        if self.factor and (
            statement.scalars[self.factor] != "positive"
            or any(self.factor in h.names() for h in statement.hypotheses)
        ):
            raise InputError(
                f"the constant {self.factor} is positive, and takes no other hypothesis"
            )
        # Odd whole numbers keep each sum in sight, and its sign.
        start = tuple(Fraction(3 + 2 * j) for j in range(len(self.exponents)))
        self.outer = Outer(self._at, start)
        on_sequences = [h for h in statement.hypotheses if not statement.bounds_parameters(h)]
        if not self.outer.is_linear() or any(set(h.names()) & set(names) for h in on_sequences):
            raise InputError(
                "expected each unknown in the outer exponent of a sum, linearly, and in no "
                "hypothesis on sequences; for inner exponents, state a range and use prove"
            )
        self.turn = _side_of(self.factor, self._at(start), self._at(start, 2)) if self.factor else 1

    def _at(self, point: Vector, constant: int = 1) -> Statement:
        values = dict(zip(self.exponents, point, strict=True))
        values |= {self.factor: Fraction(constant)} if self.factor else {}
        return tidied(statement_at(self.statement, values))

    def solve(self) -> Answer:
        polyhedron = Polyhedron(len(self.exponents))
        given = dict(_given(self.statement, self.exponents))
        for cut in given:
            polyhedron.cut(cut)
        answer = necessary(polyhedron, self.exponents, given, carve(polyhedron, self.outer.examine))
        if answer.is_empty or answer.obstacle:
            return answer
        corners = best_corners(polyhedron, given)
        if self.factor or self.statement.claim[0].up_to_constant:
            return self._with_constant(answer, corners)
        return self._as_written(answer, corners)

    def _as_written(self, answer: Answer, corners: list[Vector]) -> Answer:
        for point in corners:
            found = decide(self._at(point))
            if self._fails_whatever_the_exponents(found):
                return Answer(is_empty=True)
            if not isinstance(found, Proof):
                obstacle = "The exact set turns on constants, signs or zeros."
                return replace(answer, obstacle=obstacle)
            answer.corners.append((dict(zip(self.exponents, point, strict=True)), found))
        return with_proof(answer, self.statement)

    def _with_constant(self, answer: Answer, corners: list[Vector]) -> Answer:
        constants = []
        for point in corners:
            if not isinstance(best := best_constant(self._at(point)), Constant):
                return replace(answer, obstacle="Signs or zeros are in the way of a constant.")
            constants.append(best)
            answer.corners.append((dict(zip(self.exponents, point, strict=True)), best.proof))
        value = constants[0].value
        if not all(x.sharp and x.value == value for x in constants):
            return replace(answer, obstacle="The constant below suffices, but may not be the best.")
        answer.constant = Speller(Numbers({}))(value if self.turn > 0 else quotient(ONE, value))
        if self.exponents:
            short = scaled(self._at(corners[0]), value.scaled(_A_LITTLE_LESS))
            if not self._fails_whatever_the_exponents(decide(short)):
                obstacle = "The constant below is the best at those exponents, if not at others."
                return replace(answer, obstacle=obstacle)
        if not self.factor:
            return with_proof(answer, tidied(scaled(self.statement, value)))
        op = (">" if self.turn > 0 else "<") + ("" if self.statement.claim[0].strict else "=")
        answer.conditions.append(Relation(Var(self.factor), op, answer.constant))
        return with_proof(answer, self.statement)

    def _fails_whatever_the_exponents(self, outcome: Outcome) -> bool:
        instance = outcome.counterexample if isinstance(outcome, Refutation) else None
        return instance is not None and self.outer.is_unmoved(instance)


def necessary(
    polyhedron: Polyhedron, names: list[str], given: dict[Vector, bool], obstacle: str
) -> Answer:
    """The conditions of a carved polyhedron. ``given`` says which of the user's cuts are strict."""
    strict = [cut for cut, is_strict in given.items() if is_strict and polyhedron.touches(cut)]
    if not polyhedron.corners or any(map(polyhedron.lies_on, strict)):
        return Answer(is_empty=True)
    conditions = list(_conditions(polyhedron, names, strict))
    return Answer(conditions, obstacle=obstacle and f"More may be needed: {obstacle}.")


def best_corners(polyhedron: Polyhedron, given: Iterable[Vector]) -> list[Vector]:
    """The corners that lie on none of the user's own bounds; or else just the first."""
    corners = sorted(polyhedron.corners)
    inner = [_opposite(cut) for cut in given if not polyhedron.lies_on(cut)]
    return [x for x in corners if all(violates(x, cut) for cut in inner)] or corners[:1]


def _opposite(cut: Vector) -> Vector:
    return tuple(-x for x in cut)


def tidied(statement: Statement) -> Statement:
    """Without the powers 0 and 1, and the factors 1, that putting in values leaves."""
    return replace(statement, claim=tuple(build.on_sides(x, build.tidy) for x in statement.claim))


def with_conditions(statement: Statement, answer: Answer) -> Statement:
    """The statement, with the answer's conditions among its hypotheses."""
    added = [x for x in answer.conditions if x not in statement.hypotheses]
    return replace(statement, hypotheses=(*statement.hypotheses, *added))


def with_proof(answer: Answer, statement: Statement) -> Answer:
    """The answer with one proof for all that meets its conditions, or else with an obstacle."""
    whole = with_conditions(statement, answer)
    try:
        found = decide_for_all(whole) if whole.parameters else decide(whole)
    except clock.OutOfTimeError:
        # With many unknowns the cases are many, but the conditions and the corners still stand.
        return replace(answer, obstacle="Time ran out before the whole set was proved at once.")
    if isinstance(found, Proof | Cases):
        return replace(answer, proof=found)
    if isinstance(found, Refutation):
        return replace(answer, obstacle="That is not enough: it also fails at some such values.")
    return replace(answer, obstacle="The best choice is proved, but not the whole set at once.")


def _side_of(name: str, once: Statement, twice: Statement) -> int:
    """1 if the constant multiplies the larger side, and -1 if the smaller."""

    def ratio(statement: Statement) -> Poly:
        context = Context.of(statement, ())
        small, big = (context.group(context.value(side)) for side in statement.claim[0].sides)
        return quotient(big, small) if small and big else ONE

    effect = quotient(ratio(twice), ratio(once)).rational
    if effect not in (2, Fraction(1, 2)):
        raise InputError(f"expected {name} as a factor of one whole side")
    return 1 if effect == 2 else -1


def _given(statement: Statement, names: list[str]) -> Iterator[tuple[Vector, bool]]:
    """The hypotheses on the unknowns as cuts, and whether each is strict."""
    if not names:
        return
    region = Region(statement, statement.hypotheses)
    for value, op in region.conditions:
        if isinstance(value, Ratio):
            if op == "!=" or not value.below.is_one() or value.above.total_degree() > 1:
                raise InputError("a hypothesis on the unknowns must be linear")
            slopes = [value.above.derivative(region.names.index(x)) for x in names]
            cut = tuple(fraction(x(*[0] * len(names))) for x in (value.above, *slopes))
            for sign in {">": [1], "<": [-1], "=": [1, -1]}[op[0]]:
                yield tuple(sign * x for x in cut), len(op) == 1


def _conditions(
    polyhedron: Polyhedron, names: list[str], strict: list[Vector]
) -> Iterator[Relation]:
    """Its description as relations with whole coefficients, the equations first."""
    ring = fmpq_mpoly_ctx.get(("v", len(names)))
    equations, inequalities = polyhedron.description()
    left_out = [polyhedron.touches(cut) for cut in strict]
    inequalities = [cut for cut in inequalities if polyhedron.touches(cut) not in left_out]
    inequalities.sort(key=lambda cut: [not x for x in cut[1:]])
    for cuts, op in ((equations, "=="), (inequalities, ">="), (strict, ">")):
        for cut in cuts:
            unit = next(abs(x) for x in cut[1:] if x)
            scale = lcm(*((x / unit).denominator for x in cut)) / unit
            terms = zip(cut, (ring.constant(1), *ring.gens()), strict=True)
            polynomial = sum((int(x * scale) * letter for x, letter in terms), ring.constant(0))
            yield spell_condition(polynomial, op, tuple(names))
