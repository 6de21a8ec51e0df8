"""What is known of the atoms of a goal: the hypotheses, and what each kind of atom implies."""

import math
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property

from prover.errors import TooLargeError
from prover.kernel.algebra import (
    LENGTH,
    ONE,
    Atom,
    Poly,
    alone,
    magnitude,
    power_product,
    quotient,
    total,
)
from prover.kernel.balls import leading_term
from prover.kernel.context import Context
from prover.kernel.syntax import Expr, Relation
from prover.language import build
from prover.language.parameters import spell_number
from prover.language.spelling import Speller
from prover.search.floats import rough
from prover.search.proofs.lemmas import Lemma, by_adding, sides_of, stated

AGGREGATE_KINDS = ("sum", "E", "max", "min")


@dataclass(frozen=True, eq=False)
class Link:
    """A lemma read as lower <= upper between two products; ``direction`` -1 turns an equation.

    ``part_of`` is the bracket of which ``lower`` is a term. AM-GM can join such links.
    """

    lemma: Lemma
    lower: Poly
    upper: Poly
    direction: int = 1
    part_of: Atom | None = None

    @cached_property
    def ratio(self) -> Poly:
        return quotient(self.lower, self.upper)


def exponents(single: Poly) -> dict[Atom, Fraction]:
    return {atom: power for atom, power in single.single()[0].items() if not atom.constant}


def log_coefficient(single: Poly) -> float:
    """The logarithm of the factor that holds no variable."""
    monomial, coefficient = single.single()
    size = math.log(abs(coefficient.numerator)) - math.log(coefficient.denominator)
    numbers = [(atom, power) for atom, power in monomial.items() if atom.constant]
    return size + sum(float(leading_term(alone(a))[1].log() * rough(e)) for a, e in numbers)


def all_atoms(polys: Iterable[Poly]) -> list[Atom]:
    """The atoms of the polys and, in turn, of their operands."""
    found: dict[Atom, None] = {}
    pending = list(polys)
    while pending:
        for atom in pending.pop(0).atoms():
            if (atom := atom.of or atom) not in found and not atom.constant:
                found[atom] = None
                pending += atom.parts
    return list(found)


class Knowledge:
    def __init__(self, context: Context) -> None:
        self.context, self.spell = context, Speller(context)
        self.sum_kind = "E" if context.expectations else "sum"
        facts = [context.fact(hypothesis) for hypothesis in context.statement.hypotheses]
        self.hypotheses = [
            Lemma(fact.small, fact.op, fact.big, "hypothesis", number=number)
            for number, fact in enumerate(facts, 1)
            if fact.op != "!=" and (fact.small != fact.big or fact.op == "<")
        ]
        self.given = [link for lemma in self.hypotheses for link in self.links_from(lemma)]
        self._about: dict[Atom, list[Link]] = {}

    def expanded(self, poly: Poly) -> Poly:
        try:
            return self.context.expand(poly)
        except TooLargeError:
            return poly

    def learn(self, lemma: Lemma) -> None:
        known = [link.ratio for link in self.given]
        self.given += [link for link in self._link(lemma) if link.ratio not in known]

    def links(self, polys: list[Poly]) -> list[Link]:
        """The links that bear on the polys, directly or through other links."""
        links, seen = list(self.given), set[Atom]()
        pending = [*polys, *(link.ratio for link in links)]
        while atoms := [atom for atom in all_atoms(pending) if atom not in seen]:
            seen.update(atoms)
            for atom in atoms:
                if atom not in self._about:
                    self._about[atom] = list(self._links_about(atom))
            fresh = [link for atom in atoms for link in self._about[atom]]
            links, pending = links + fresh, [link.ratio for link in fresh]
        return links

    def links_from(self, lemma: Lemma) -> list[Link]:
        """The lemma as it stands, and with its terms sorted to the two sides."""
        links: dict[Poly, Link] = {}
        for direction in (1, -1) if lemma.op == "==" else (1,):
            small, big = (lemma.small, lemma.big)[::direction]
            options = [(lemma, direction, small, big)]
            for gap in (big - small, self.expanded(big - small)):
                lower, upper = sides_of(gap)
                op = "<" if lemma.op == "<" else "<="
                moved = by_adding(lower, op, upper, [(lemma, ONE.scaled(Fraction(direction)))])
                options.append((moved, 1, lower, upper))
            for source, turn, lower, upper in options:
                lower, upper = self.context.group(lower), self.context.group(upper)
                if lower and upper and (lower.unsigned or source.op == "=="):
                    link = Link(source, magnitude(lower), magnitude(upper), turn)
                    links.setdefault(link.ratio, link)
        return list(links.values())

    def _link(self, lemma: Lemma) -> list[Link]:
        lower, upper = self.context.group(lemma.small), self.context.group(lemma.big)
        return [Link(lemma, lower, magnitude(upper))] if lower and upper and lower.unsigned else []

    def _links_about(self, atom: Atom) -> Iterator[Link]:
        context, size = self.context, alone(atom)
        if atom.kind == "group" and not atom.signed:
            for part in atom.parts[0].terms():
                yield Link(by_adding(part, "<=", size), part, size, part_of=atom)
        elif atom.kind == "group" and (sign := context.known_sign(atom)):
            yield from self._parts_of_difference(atom, atom.parts[0].scaled(Fraction(sign)))
        elif atom.kind == "group":
            yield from self._link(self.triangle(atom))
        elif atom.kind in AGGREGATE_KINDS and atom.signed:
            kind = "max" if atom.kind == "min" else atom.kind
            bound = context.over_entries(kind, magnitude(atom.parts[0]))
            if all(map(context.finite, bound.atoms())):
                yield from self._link(Lemma(size, "<=", bound, "absolute"))
        elif atom.kind in ("sum", "E") and (opened := self.expanded(size)) != size:
            yield from self._link(by_adding(size, "<=", opened))
            yield from self._link(by_adding(opened, "<=", size))
        elif atom.kind == "greatest" and all(option.unsigned for option in atom.parts):
            whole = total(atom.parts)
            each = tuple(by_adding(option, "<=", whole) for option in atom.parts)
            yield from self._link(Lemma(size, "<=", whole, "each", each))
        for lemma in self.members(atom):
            yield from self._link(lemma)

    def _parts_of_difference(self, atom: Atom, difference: Poly) -> Iterator[Link]:
        """|a - b| + b <= a, where a - b is known not to be negative."""
        taken, whole = sides_of(difference)
        if taken.unsigned:
            yield from self._link(by_adding(alone(atom) + taken, "<=", whole))

    def triangle(self, atom: Atom) -> Lemma:
        pieces = [build.call("abs", self.spell(part)) for part in atom.parts[0].terms()]
        claim = Relation(build.call("abs", self.spell.quantity(atom)), "<=", build.add(pieces))
        return stated(self.context, "triangle", claim)

    def members(self, atom: Atom) -> list[Lemma]:
        """How a maximum, a minimum or the index compares with the entries."""
        statement = self.context.statement
        if atom.kind == "name" and atom.label == statement.index:
            index, length = build.name(statement.index), build.name(statement.length)
            pairs = [(build.number(1), index), (index, length)]
        elif atom.kind in ("max", "greatest", "min", "least") and self._can_name(atom):
            whole = self.spell.quantity(atom)
            turn = 1 if atom.kind in ("max", "greatest") else -1
            pairs = [((part, whole), (whole, part))[turn < 0] for part in whole.args]
        else:
            return []
        return [stated(self.context, "member", Relation(a, "<=", b)) for a, b in pairs]

    def _can_name(self, atom: Atom) -> bool:
        return all(map(self.context.finite, all_atoms([alone(atom)])))

    def entry_of_sum(self, atom: Atom) -> Link:
        whole = self.spell.quantity(atom)
        lemma = stated(self.context, "member", Relation(whole.args[0], "<=", whole))
        return Link(lemma, atom.parts[0], alone(atom))

    def norm(self, inside: Poly, order: Fraction) -> Expr:
        """In the words of the triangle rule."""
        if not self.context.expectations:
            return build.call("norm", self.spell(inside), spell_number(order))
        power = build.call("pow", build.call("abs", self.spell(inside)), spell_number(order))
        return build.call("pow", build.call("E", power), spell_number(1 / order))

    def am_gm(self, mean: Poly, parts: list[Poly], weights: list[Fraction]) -> Lemma:
        written = Relation(self.spell(mean), "<=", build.add(map(self.spell, parts)))
        lemma = stated(self.context, "am-gm", written, weights)
        return Lemma(mean, "<=", total(parts), lemma.rule, (), lemma.weights, written)


def geometric_mean(parts: list[Poly], weights: list[Fraction]) -> Poly:
    """The lower bound that weighted AM-GM gives for the sum of the parts."""
    return power_product((p.scaled(1 / w), w) for p, w in zip(parts, weights, strict=True) if w)


AT_LEAST_ONE_ENTRY = Link(Lemma(ONE, "<=", alone(LENGTH), "holder"), ONE, alone(LENGTH))
