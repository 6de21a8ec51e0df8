"""For a false inequality, the true one with the fewest outer exponents changed."""

from collections.abc import Iterator
from dataclasses import replace
from fractions import Fraction
from functools import cache
from itertools import combinations, count
from math import comb
from operator import mul

from prover.kernel.algebra import ONE
from prover.kernel.certificate import Proof, Refutation
from prover.kernel.statement import Relation, Statement
from prover.kernel.terms import Aggregate, Apply, Mul, Number, Pow, Reduce, Term, Var, with_args
from prover.kernel.valuation import Numbers
from prover.language import build
from prover.language.repair import Repair
from prover.language.spelling import Speller
from prover.search.decide import decide
from prover.search.exponents.best_constant import Constant, best_constant, scaled
from prover.search.exponents.outer import Outer
from prover.search.exponents.polyhedron import Polyhedron, Vector
from prover.search.trials.degrees import fixed_exponent

_MOST_FACTORS = 30
_MOST_SUBSETS = 600
_MOST_TRIALS = 25


def nearest_true(refutation: Refutation) -> Repair | None:
    """The proved inequality and its changes, or None if the search finds none."""
    statement = refutation.statement
    (link, *others) = statement.claim
    if others or link.op == "==" or statement.parameters or link.is_entrywise:
        return None
    factors = _Factors(statement)
    if not 0 < len(factors.bases) <= _MOST_FACTORS:
        return None
    outer = Outer(factors.at, factors.powers)
    if refutation.family is None and not outer.arrow_cuts(outer.start):
        return _with_a_constant(statement, []) if any(outer.effects) else None
    for point in _true_points(outer, factors):
        changes = zip(factors.bases, factors.powers, point, strict=True)
        if repair := _with_a_constant(factors.at(point), [x for x in changes if x[1] != x[2]]):
            return repair
    return None


def _with_a_constant(
    statement: Statement, powers: list[tuple[Term, Fraction, Fraction]]
) -> Repair | None:
    """A proof as it stands, with equality allowed, or with its best constant."""
    strict = statement.claim[0].strict
    for trial in [statement, scaled(statement, ONE)] if strict else [statement]:
        if isinstance(found := decide(trial), Proof):
            return Repair(found, powers, None, trial is not statement)
    best = best_constant(statement) if isinstance(found, Refutation) else None
    if not isinstance(best, Constant):
        return None
    return Repair(best.proof, powers, Speller(Numbers({}))(best.value), strict)


def _true_points(outer: Outer, factors: "_Factors") -> Iterator[Vector]:
    """Corners of the true set within ever larger sets of exponents, the nearest first."""
    start, tried = outer.start, set[Vector]()
    movable = [j for j, effect in enumerate(outer.effects) if effect]
    cuts: list[Vector] = []
    distance = cache(factors.distance)
    for size in range(len(movable) + 1):
        if comb(len(movable), size) > _MOST_SUBSETS:
            return
        slices = {subset: Polyhedron(size) for subset in combinations(movable, size)}
        pending = list(cuts)
        while len(tried) < _MOST_TRIALS:
            for cut in pending:
                _cut_slices(slices, cut, start)
            points = {
                _moved(start, subset, corner)
                for subset, polyhedron in slices.items()
                for corner in polyhedron.corners
            }
            nearest_first = sorted(points - tried, key=distance)
            point = next(filter(factors.says_something, nearest_first), None)
            if point is None:
                break
            tried.add(point)
            found = outer.examine(point, thorough=False)
            pending = [] if isinstance(found, str) else found
            cuts += pending
            if found == []:
                yield point


def _cut_slices(slices: dict[tuple[int, ...], Polyhedron], cut: Vector, start: Vector) -> None:
    """In a slice only some of the exponents move, and the others stay at the start."""
    constant, *slopes = cut
    parts = list(map(mul, slopes, start))
    at_start = constant + sum(parts)
    for subset, polyhedron in slices.items():
        polyhedron.cut((at_start - sum(parts[j] for j in subset), *(slopes[j] for j in subset)))


def _moved(start: Vector, subset: tuple[int, ...], values: Vector) -> Vector:
    moves = dict(zip(subset, values, strict=True))
    return tuple(moves.get(j, x) for j, x in enumerate(start))


class _Factors:
    """Each sum, norm and scalar where it is written, with its power; and the length, if absent."""

    def __init__(self, statement: Statement) -> None:
        self.statement = statement
        (link,) = statement.claim
        length = Var(statement.length)
        if not statement.has_expectation and statement.sequences and not _has(link, length):
            absent = Pow(length, build.number(0))
            link = build.on_sides(link, lambda x: _times(absent, x) if x is link.sides[1] else x)
        self._link = link
        sites = [site for side in (link.left, link.right) for site in self._sites(side)]
        self.bases = [base for base, _ in sites]
        self.powers = tuple(power for _, power in sites)

    def _site(self, node: Term) -> tuple[Term, Fraction] | None:
        """The base and the power, if the node is a factor whose power may be changed."""
        if _is_whole(node):
            return node, Fraction(1)
        power = fixed_exponent(node) if isinstance(node, Pow) else Fraction(1)
        base = node.args[0] if isinstance(node, Pow) else node
        is_factor = isinstance(base, Aggregate | Var) or _is_whole(base)
        return (base, power) if power is not None and is_factor else None

    def _sites(self, node: Term) -> Iterator[tuple[Term, Fraction]]:
        if site := self._site(node):
            yield site
        base = site[0] if site else node
        for arg in () if _is_whole(base) else base.args:
            yield from self._sites(arg)

    def at(self, point: Vector) -> Statement:
        """The statement with these powers in place of those that were written."""
        positions = count()

        def change(node: Term) -> Term | None:
            if not (site := self._site(node)):
                return None
            power, base = point[next(positions)], site[0]
            if _is_whole(base):
                return Pow(base, build.number(power))
            inner = with_args(base, [build.rewrite(arg, change) for arg in base.args])
            return Pow(inner, build.number(power))

        link: Relation = build.on_sides(self._link, lambda x: build.tidy(build.rewrite(x, change)))
        return replace(self.statement, claim=(link,))

    def says_something(self, point: Vector) -> bool:
        """Whether it is still about all the sequences."""
        before, after = ({*x.claim[0].names()} for x in (self.statement, self.at(point)))
        return bool(after) and before & self.statement.sequences.keys() <= after

    def distance(self, point: Vector) -> tuple[int, Fraction, int, Vector]:
        """Dropping or inverting a factor counts for more than any other change."""
        pairs = list(zip(self.powers, point, strict=True))
        dropped = sum(old != 0 and old * new <= 0 for old, new in pairs)
        # Among equals, a geometric mean or an entropy stays as it is written.
        whole = sum(_is_whole(x) and a != b for x, (a, b) in zip(self.bases, pairs, strict=True))
        return dropped, sum((abs(old - new) for old, new in pairs), Fraction(0)), whole, point


def _is_whole(node: Term) -> bool:
    """A geometric mean, or the exponential of a total, is one factor: nothing inside it moves."""
    if isinstance(node, Pow) and isinstance(node.base, Reduce) and node.base.kind == "prod":
        return fixed_exponent(node) is None
    is_exponential = isinstance(node, Apply) and node.function == "exp" and not node.free
    return is_exponential and any(isinstance(x, Aggregate) for x in node.walk())


def _has(link: Relation, length: Var) -> bool:
    """Whether the length is there to be moved, as that in prod(x)^(1/n) is not."""

    def inside(node: Term) -> bool:
        return node == length or (not _is_whole(node) and any(map(inside, node.args)))

    return any(map(inside, link.sides))


def _times(factor: Term, side: Term) -> Term:
    parts = list(side.args) if isinstance(side, Mul) else [side]
    leading = int(isinstance(parts[0], Number))
    return build.mul([*parts[:leading], factor, *parts[leading:]])
