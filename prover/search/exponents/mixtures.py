"""One proof of F_0 + a_1 F_1 + ... + a_k F_k >= 0 for all coefficients in a polyhedron.

A point (1, a) of a simplex is a mixture of its corners (1, x) and directions (0, x), with shares
that are linear in a. The claim is the same mixture of the claims there. Any other polyhedron is
split into cases, each within a simplex.
"""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from copy import deepcopy
from dataclasses import replace
from fractions import Fraction
from functools import partial
from itertools import combinations

from prover import clock
from prover.errors import CertificateError, InputError
from prover.kernel.algebra import ONE, Poly
from prover.kernel.certificate import Proof
from prover.kernel.context import Context
from prover.kernel.statement import Relation, Statement
from prover.kernel.terms import Var
from prover.matrices import echelon
from prover.search.exponents.polyhedron import Polyhedron, Vector, dot
from prover.search.exponents.slopes import combination
from prover.search.proofs.conclusion import checked_proof
from prover.search.proofs.engine import Prover
from prover.search.proofs.knowledge import Knowledge
from prover.search.proofs.lemmas import Lemma, by_adding, sides_of, stated, worded
from prover.search.proofs.subproofs import by_cases, by_knowing

# Each vector of a basis, and the linear function that gives its share.
Simplex = dict[Vector, Vector]


def mixed_proof(
    statement: Statement,
    link: Relation,
    names: list[str],
    parts: Sequence[Poly],
    polyhedron: Polyhedron,
) -> Proof | None:
    """The hypotheses of the statement describe the polyhedron.

    ``link`` is its claim, or the logarithm of that, and ``parts`` are the F_j of the link.
    """
    with suppress(CertificateError, InputError, ZeroDivisionError):
        context, (claim,) = Context.of(statement), statement.claim
        if lemma := _Mixer(names, parts, polyhedron).within(polyhedron, Knowledge(context), link):
            if link != claim:
                lemma = replace(stated(context, "exp", claim), premises=(lemma,))
            return checked_proof(context, [worded(lemma, claim)])
    return None


def _rays(polyhedron: Polyhedron) -> list[Vector]:
    corners = [(Fraction(1), *x) for x in polyhedron.corners]
    return corners + [(Fraction(0), *x) for x in polyhedron.directions]


class _Mixer:
    def __init__(self, names: list[str], parts: Sequence[Poly], polyhedron: Polyhedron) -> None:
        self.names, self.parts, self.rays = names, parts, _rays(polyhedron)
        size = range(len(parts))
        self._units = [tuple(Fraction(i == j) for j in size) for i in size]
        # These complete a basis. The share of each is one of the equations, so it is 0.
        pivots = (next(k for k in size[1:] if x[k]) for x in polyhedron.description()[0])
        self.idle = [self._units[k] for k in pivots]

    def _simplices(self) -> Iterator[Simplex]:
        """Each choice of corners and directions that is a basis."""
        size = len(self.parts)
        for rays in combinations(self.rays, size - len(self.idle)):
            clock.remaining()
            basis = [*rays, *self.idle]
            columns = zip(*basis, strict=True)
            rows = echelon([(*x, *unit) for x, unit in zip(columns, self._units, strict=True)])
            if [tuple(row[:size]) for row in rows] == self._units:
                yield {ray: tuple(row[size:]) for ray, row in zip(basis, rows, strict=True)}

    def within(self, region: Polyhedron, knowledge: Knowledge, goal: Relation) -> Lemma | None:
        """The goal throughout the region, which is split until a simplex holds each part."""
        rays = _rays(region)
        inside = tuple(sum(column, Fraction(0)) for column in zip(*rays, strict=True))
        # Of each simplex around that point, the faces that pass through the region.
        options = [
            (simplex, [x for x in simplex.values() if any(dot(x, ray) < 0 for ray in rays)])
            for simplex in self._simplices()
            if all(dot(share, inside) >= 0 for share in simplex.values())
        ]
        simplex, faces = min(options, key=lambda option: len(option[1]))
        if not faces:
            return self._with_signs(simplex, knowledge, goal)
        condition = self._condition(knowledge, faces[0])
        halves = {
            condition: faces[0],
            Relation(condition.left, ">", condition.right): tuple(-x for x in faces[0]),
        }
        regions = []
        for cut in halves.values():
            regions.append(deepcopy(region))
            regions[-1].cut(cut)
        # The cases are asked for in their order.
        return by_cases(knowledge, goal, list(halves), lambda *x: self.within(regions.pop(0), *x))

    def _share(self, context: Context, share: Vector) -> Poly:
        return combination([ONE, *(context.value(Var(x)) for x in self.names)], share)

    def _condition(self, knowledge: Knowledge, share: Vector) -> Relation:
        """That the share is not negative."""
        small, big = map(knowledge.spell, sides_of(self._share(knowledge.context, share)))
        return Relation(small, "<=", big)

    def _with_signs(self, simplex: Simplex, knowledge: Knowledge, goal: Relation) -> Lemma | None:
        """The kernel must see that no share is negative, so what is not plain is proved first."""
        context, signs = knowledge.context, []
        for ray, share in simplex.items():
            if ray not in self.idle and not context.group(self._share(context, share)).unsigned:
                prover = Prover(knowledge)
                if (sign := prover.goal(self._condition(knowledge, share), hard=True)) is None:
                    return None
                signs.append(sign)
        if signs:
            return by_knowing(knowledge, goal, signs, partial(self._mixed, simplex))
        return self._mixed(simplex, knowledge, goal)

    def _mixed(self, simplex: Simplex, knowledge: Knowledge, goal: Relation) -> Lemma | None:
        context, prover = knowledge.context, Prover(knowledge)
        fact, multiples = context.fact(goal), list[tuple[Lemma, Poly]]()
        for ray, weights in simplex.items():
            share, gap = self._share(context, weights), combination(self.parts, ray)
            if not share:
                continue
            if ray in self.idle:
                found = _by_an_equation(knowledge, share, gap)
            else:
                small, big = sides_of(gap)
                lemma = prover.directly(small, "<=", big, thorough=True)
                found = (lemma, context.group(share)) if lemma else None
            if found is None:
                return None
            multiples.append(found)
        return by_adding(fact.small, fact.op, fact.big, multiples)


def _by_an_equation(knowledge: Knowledge, zero: Poly, factor: Poly) -> tuple[Lemma, Poly] | None:
    """The product of the two as a multiple of a hypothesis."""
    monomial = next(iter(zero))
    for lemma in (h for h in knowledge.hypotheses if h.op == "==" and monomial in h.gap):
        if lemma.gap.scaled(times := zero[monomial] / lemma.gap[monomial]) == zero:
            return lemma, factor.scaled(times)
    return None
