"""Statements that differ only in their outer exponents.

The exponents at which one holds up to a constant form a polyhedron. A family that refutes it at
one point rules out a half-space, because the rates of growth are linear in those exponents.
"""

from collections.abc import Callable, Collection
from contextlib import suppress
from dataclasses import replace
from fractions import Fraction
from functools import cache, cached_property

from prover.errors import CertificateError, InputError
from prover.kernel.algebra import ONE, Poly, power_product, quotient
from prover.kernel.atoms import is_applied
from prover.kernel.certificate import Proof, Undecided
from prover.kernel.context import Context
from prover.kernel.evaluation import Instance
from prover.kernel.statement import Domain, Relation, Statement
from prover.kernel.terms import Entry, Neg, Var
from prover.kernel.valuation import Numbers, Valuation
from prover.language import build
from prover.language.spelling import Speller
from prover.search.decide import decide
from prover.search.exponents.polyhedron import Vector, violates
from prover.search.exponents.slopes import Slopes, combination

_POSITIVE: Domain = "positive"
_Form = Callable[[Context, Poly], Poly]
# The smaller side as one term, as it stands, and multiplied out.
_FORMS: tuple[_Form, ...] = (Context.group, lambda _, side: side, Context.expand)


def up_to_constant(statement: Statement) -> Statement:
    """The statement with <~ or >~ for its one relation."""
    (link,) = statement.claim
    return replace(statement, claim=(Relation(link.left, link.op[0] + "~", link.right),))


def with_positive_sequences(statement: Statement, but: Collection[str] = ()) -> Statement:
    """With each name positive, unless it is in ``but`` or a hypothesis may need its sign.

    Positive values give the cleanest families.
    """
    bound = {name for h in statement.hypotheses if _may_need_signs(h) for name in h.names()}
    sequences, scalars = (
        {x: domain if x in bound or x in but else _POSITIVE for x, domain in domains.items()}
        for domains in (statement.sequences, statement.scalars)
    )
    return replace(statement, sequences=sequences, scalars=scalars)


class Outer:
    """The statements that ``at`` gives at each point of the exponents, around the point ``start``.

    ``effects[j][t]`` is what a unit of the exponent j multiplies into term t of the smaller side
    over the larger. ``effects[j]`` is None if the exponent does not enter linearly.
    """

    def __init__(self, at: Callable[[Vector], Statement], start: Vector) -> None:
        self._at, self.start = at, start
        self._statement = self.at(start)
        self._read = cache(lambda point: Context.of(self.at(point)))
        options = []
        for form in _FORMS:
            options.append((form, effects := self._effects(form)))
            if None not in effects:
                break
        self._form, self.effects = min(options, key=lambda option: option[1].count(None))
        self._terms = self._ratios(start, self._form)

    def at(self, point: Vector) -> Statement:
        """The claim there, up to a constant and for positive values."""
        return up_to_constant(with_positive_sequences(self._at(point)))

    def _ratios(self, point: Vector, form: _Form) -> list[Poly]:
        """Each term of the smaller side over the larger side. Empty if the signs are unclear."""
        with suppress(CertificateError, InputError):
            context = self._read(point)
            fact = context.fact(context.statement.claim[0])
            small = form(context, fact.small)
            if (big := context.group(fact.big)) and (len(small) == 1 or small.unsigned):
                return [quotient(part, big) for part in small.terms()]
        return []

    def _effects(self, form: _Form) -> list[list[Poly] | None]:
        first, effects = self._ratios(self.start, form), list[list[Poly] | None]()
        for j in range(len(self.start)):
            moved = (
                tuple(x + step * (k == j) for k, x in enumerate(self.start)) for step in (1, 2)
            )
            second, third = (self._ratios(point, form) for point in moved)
            steps = [list(map(quotient, b, a)) for a, b in ((first, second), (second, third))]
            linear = 0 < len(first) == len(second) == len(third) and steps[0] == steps[1]
            effects.append(steps[0] if linear else None)
        return effects

    def is_linear(self) -> bool:
        """Whether the terms' powers are linear in all the exponents together."""
        if None in self.effects:
            return False
        steps = [Fraction(2 + j) for j in range(len(self.start))]
        point = tuple(x + step for x, step in zip(self.start, steps, strict=True))
        expected = [
            power_product([(term, Fraction(1)), *zip(column, steps, strict=True)])
            for term, *column in zip(self._terms, *filter(None, self.effects), strict=True)
        ]
        return expected == self._ratios(point, self._form)

    @cached_property
    def _spell(self) -> Speller:
        return Speller(self._read(self.start))

    def _reader(self, instance: Instance) -> Numbers:
        """What gives the values of terms on the instance, which may be a family."""
        scalars = {name: instance.scalars[name] for name in self._statement.scalars}
        valuation = Valuation.of(self._statement, replace(instance, scalars=scalars), family=True)
        return valuation.entries[0]

    def cuts(self, family: Instance) -> list[Vector]:
        """Half-spaces outside which the family refutes the statement; none if a sum is 0 on it."""

        def degree(monomial: Poly) -> Fraction:
            return reader.degree(reader.value(self._spell(monomial)))

        with suppress(CertificateError, InputError):
            reader, cuts = self._reader(family), []
            for t, term in enumerate(self._terms):
                slopes = [-degree(effect[t]) if effect else Fraction(0) for effect in self.effects]
                at_start = sum(s * x for s, x in zip(slopes, self.start, strict=True))
                cuts.append((-degree(term) - at_start, *slopes))
            return cuts
        return []

    def is_unmoved(self, instance: Instance) -> bool:
        """Whether the exponents change nothing at this instance."""
        with suppress(CertificateError, InputError):
            effects = [x for effect in self.effects for x in effect or ()]
            reader = self._reader(instance)
            return all(reader.value(self._spell(effect)) == ONE for effect in effects)
        return False

    @cached_property
    def _slopes(self) -> list[Slopes]:
        """One for each term, or none without a geometric mean or an exponential of a total."""
        if not self._terms:
            return []
        context, found = self._read(self.start), []
        polys = [*self._terms, *(x for effect in self.effects for x in effect or ())]
        polys += [context.fact(hypothesis).gap for hypothesis in context.hypotheses]
        if not any(is_applied(atom, "exp") for x in polys for atom in x.atoms()):
            return []
        fact = context.fact(self._statement.claim[0])
        if not (context.is_positive(fact.small) and context.is_positive(fact.big)):
            return []
        for t, term in enumerate(self._terms):
            parts = [-context.log(effect[t] if effect else ONE) for effect in self.effects]
            rest = -context.log(term) - combination(parts, self.start)
            found.append(Slopes(context, [rest, *parts], unbounded=True))
        return found

    def arrow_cuts(self, point: Vector) -> list[Vector]:
        """Half-spaces that exclude the point, from the board with arrows."""
        return [cut for slopes in self._slopes if (cut := slopes.cut(point))]

    def examine(self, point: Vector, *, thorough: bool = True) -> list[Vector] | str:
        """No cuts if it holds at the point, or cuts that exclude it, or what is in the way."""
        if cuts := self.arrow_cuts(point):
            return cuts
        outcome = decide(self.at(point), thorough=thorough)
        if isinstance(outcome, Proof):
            return []
        if isinstance(outcome, Undecided):
            return "some exponents could be neither proved nor refuted"
        cuts = self.cuts(outcome.family) if outcome.family else []
        cuts = [cut for cut in cuts if violates(point, cut)]
        return cuts or "it fails by a sign or a zero, which no exponent changes"


def _may_need_signs(hypothesis: Relation) -> bool:
    subtracts = any(isinstance(node, Neg) for node in hypothesis.walk())
    return (
        subtracts
        or build.number(0) in hypothesis.sides
        or (isinstance(hypothesis.left, Var | Entry) and hypothesis.op == "==")
    )
