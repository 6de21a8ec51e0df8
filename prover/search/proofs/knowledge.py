"""What is known of the atoms of a goal: the hypotheses, and what each kind of atom implies."""

import math
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from copy import copy
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cached_property

from prover.errors import CertificateError, TooLargeError
from prover.kernel.algebra import (
    LENGTH,
    ONE,
    Poly,
    alone,
    magnitude,
    power_product,
    quotient,
    total,
)
from prover.kernel.atoms import (
    Applied,
    Atom,
    Bracket,
    Position,
    Symbol,
    all_parts,
    is_applied,
    is_reduced,
)
from prover.kernel.balls import leading_term
from prover.kernel.context import Context
from prover.kernel.ratios import Exponent
from prover.kernel.rules.definitions import consequences, is_whole
from prover.kernel.statement import Relation
from prover.kernel.terms import Index, Pow, Reduce, Reduction, Term, Var
from prover.language import build
from prover.language.parameters import spell_number
from prover.language.spelling import Speller
from prover.search.floats import rough
from prover.search.proofs.lemmas import Lemma, by_adding, claim_of, sides_of, stated, worded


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


def extreme_side(atom: Atom) -> int:
    """1 for a maximum, -1 for a minimum, and 0 for any other atom."""
    if is_reduced(atom, "max") or is_applied(atom, "greatest"):
        return 1
    return -1 if is_reduced(atom, "min") or is_applied(atom, "least") else 0


def exponents(single: Poly) -> dict[Atom, Exponent]:
    return {atom: power for atom, power in single.single()[0].items() if not atom.constant}


def log_coefficient(single: Poly) -> float:
    """The logarithm of the factor that holds no variable."""
    monomial, coefficient = single.single()
    size = math.log(abs(coefficient.numerator)) - math.log(coefficient.denominator)
    numbers = [(atom, power) for atom, power in monomial.items() if atom.constant]
    return size + sum(float(leading_term(alone(a))[1].log() * rough(e)) for a, e in numbers)


def all_atoms(polys: Iterable[Poly]) -> list[Atom]:
    """The atoms of the polys and, in turn, of their operands, but for the constants."""
    return [x for x in all_parts(a for poly in polys for a in poly.atoms()) if not x.constant]


class Knowledge:
    def __init__(self, context: Context, given: Sequence[Relation] | None = None) -> None:
        """In a subproof, ``given`` takes the place of the statement's hypotheses."""
        given = context.statement.hypotheses if given is None else given
        self.context, self.spell = context, Speller(context)
        self.sum_kind: Reduction = context.sum_kind
        facts = [context.fact(hypothesis) for hypothesis in given]
        self.hypotheses = [
            Lemma(fact.small, fact.op, fact.big, "hypothesis", written=fact.written, number=number)
            for number, fact in enumerate(facts, 1)
            if fact.op != "!=" and (fact.small != fact.big or fact.op == "<")
            if not fact.written.neighbours
        ]
        strict = (x.gap for x in self.hypotheses if x.op == "<" and context.statement.whole)
        self.hypotheses += [x for gap in strict for x in self._at_least_one(gap)]
        self.given = [link for lemma in self.hypotheses for link in self.links_from(lemma)]
        self._about: dict[Atom, list[Link]] = {}

    def _at_least_one(self, gap: Poly) -> list[Lemma]:
        """Between whole numbers, k < m says that 1 <= m - k."""
        written = self.spell(gap)
        return self._consequences(written) if is_whole(self.context, written) else []

    def extended(self, lemmas: Iterable[Lemma]) -> "Knowledge":
        """With these lemmas as further hypotheses."""
        more, other = [worded(x, claim_of(self.spell, x)) for x in lemmas], copy(self)
        other.hypotheses = [*self.hypotheses, *more]
        other.given = [*self.given, *(link for x in more for link in self.links_from(x))]
        return other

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
                    self._about[atom] = []
                    # The terms of a bracket need not be defined one by one, as with 0*log(0).
                    with suppress(CertificateError):
                        self._about[atom] = list(filter(self._is_defined, self._links_about(atom)))
            fresh = [link for atom in atoms for link in self._about[atom]]
            links, pending = links + fresh, [link.ratio for link in fresh]
        return links

    def _is_defined(self, link: Link) -> bool:
        """p*log(p/q) is defined at p = q = 0, but not once it is multiplied out."""
        if any(is_applied(atom, "log") for atom in all_atoms([link.lower, link.upper])):
            try:
                self.context.fact(claim_of(self.spell, link.lemma))
            except CertificateError:
                return False
        return True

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
        if isinstance(atom, Bracket) and not atom.signed:
            for part in atom.parts[0].terms():
                yield Link(by_adding(part, "<=", size), part, size, part_of=atom)
        elif isinstance(atom, Bracket) and (sign := context.known_sign(atom)):
            yield from self._parts_of_difference(atom, atom.parts[0].scaled(Fraction(sign)))
        elif isinstance(atom, Bracket):
            yield from self._link(self.triangle(atom))
        elif is_reduced(atom, "sum", "E", "max", "min") and atom.signed:
            kind: Reduction = "max" if atom.kind == "min" else atom.kind
            bound = context.over_entries(kind, magnitude(atom.parts[0]))
            if all(map(context.finite, bound.atoms())):
                yield from self._link(Lemma(size, "<=", bound, "absolute"))
        elif is_reduced(atom, "sum", "E") and (opened := self.expanded(size)) != size:
            yield from self._link(by_adding(size, "<=", opened))
            yield from self._link(by_adding(opened, "<=", size))
        elif is_applied(atom, "greatest") and all(option.unsigned for option in atom.parts):
            whole = total(atom.parts)
            each = tuple(by_adding(option, "<=", whole) for option in atom.parts)
            yield from self._link(Lemma(size, "<=", whole, "each", each))
        elif is_applied(atom, "exp"):
            yield from self._exponential_of_extreme(atom)
        for lemma in self.members(atom):
            yield from self._link(lemma)

    def _exponential_of_extreme(self, atom: Atom) -> Iterator[Link]:
        """exp(u) <= exp(max(u)), and likewise for a minimum."""
        for member in (x for inner in atom.parts[0].atoms() for x in self.members(inner)):
            small, big = map(self.context.exp, (member.small, member.big))
            yield from self._link(Lemma(small, "<=", big, "exp", (member,)))

    def _parts_of_difference(self, atom: Atom, difference: Poly) -> Iterator[Link]:
        """|a - b| + b <= a, where a - b is known not to be negative."""
        taken, whole = sides_of(difference)
        if taken.unsigned:
            yield from self._link(by_adding(alone(atom) + taken, "<=", whole))

    def triangle(self, atom: Atom) -> Lemma:
        pieces = [build.apply("abs", self.spell(part)) for part in atom.parts[0].terms()]
        claim = Relation(build.apply("abs", self.spell.quantity(atom)), "<=", build.add(pieces))
        return stated(self.context, "triangle", claim)

    def members(self, atom: Atom) -> list[Lemma]:
        """What holds of the atom by definition, such as how a maximum compares with the entries."""
        pairs: list[tuple[Term, Term]]
        if isinstance(atom, Position):
            pairs = [(build.number(1), Index()), (Index(), Var(self.context.statement.length))]
        elif extreme_side(atom) and self._can_name(atom):
            whole = self.spell.quantity(atom)
            pairs = [(x, whole) if extreme_side(atom) > 0 else (whole, x) for x in whole.args]
        else:
            return self._by_definition(atom)
        return [stated(self.context, "member", Relation(a, "<=", b)) for a, b in pairs]

    def _by_definition(self, atom: Atom) -> list[Lemma]:
        if not isinstance(atom, Symbol | Applied) or is_applied(atom, "log", "exp"):
            return []
        return self._consequences(self.spell.quantity(atom))

    def _consequences(self, mark: Term) -> list[Lemma]:
        claims = consequences(self.context, mark)
        return [replace(stated(self.context, "definition", x), weights=(mark,)) for x in claims]

    def _can_name(self, atom: Atom) -> bool:
        return all(map(self.context.finite, all_atoms([alone(atom)])))

    def entry_of_sum(self, atom: Atom) -> Link:
        whole = self.spell.quantity(atom)
        lemma = stated(self.context, "member", Relation(whole.args[0], "<=", whole))
        return Link(lemma, atom.parts[0], alone(atom))

    def norm(self, inside: Poly, order: Exponent) -> Term:
        """In the words of the triangle rule."""
        if not self.context.expectations:
            return build.norm(self.spell(inside), spell_number(order))
        power = Pow(build.apply("abs", self.spell(inside)), spell_number(order))
        return Pow(Reduce("E", power), spell_number(1 / order))

    def am_gm(self, mean: Poly, parts: list[Poly], weights: list[Fraction]) -> Lemma:
        written = Relation(self.spell(mean), "<=", build.add(map(self.spell, parts)))
        lemma = stated(self.context, "am-gm", written, weights)
        return Lemma(mean, "<=", total(parts), lemma.rule, (), lemma.weights, written)


def geometric_mean(parts: list[Poly], weights: list[Fraction]) -> Poly:
    """The lower bound that weighted AM-GM gives for the sum of the parts."""
    return power_product((p.scaled(1 / w), w) for p, w in zip(parts, weights, strict=True) if w)


AT_LEAST_ONE_ENTRY = Link(Lemma(ONE, "<=", alone(LENGTH), "holder"), ONE, alone(LENGTH))
