"""The pairs of entries as one sequence: those with j < i, or all, which are independent copies."""

from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress
from fractions import Fraction
from functools import partial
from itertools import permutations
from math import prod

from prover.errors import CertificateError
from prover.kernel.algebra import LENGTH, ONE, Monomial, Poly, alone, term, total
from prover.kernel.atoms import Atom, Opaque, Reduced, all_parts, is_reduced
from prover.kernel.partial_sums import BEFORE
from prover.kernel.ratios import fixed
from prover.kernel.statement import Relation
from prover.kernel.terms import ALL, FIRST, Entry, Index, Neg, Range, Reduce, Term, Var, shifted
from prover.language import build
from prover.search.proofs.factoring import factors_of
from prover.search.proofs.knowledge import Knowledge, all_atoms
from prover.search.proofs.lemmas import Lemma, by_adding, claim_of, confirmed, sides_of, without
from prover.search.proofs.parts.restriction import Methods, Restriction

_HALF = Fraction(1, 2)


def over_pairs(knowledge: Knowledge, goal: Relation, methods: Methods) -> Lemma | None:
    """For a goal with a double sum that does not factor."""
    fact = knowledge.context.fact(goal)
    inner = [a.term for a in all_atoms([fact.gap]) if isinstance(a, Opaque) and a.varies]
    spans = {x.range for x in inner if isinstance(x, Reduce) and 1 in x.body.free}
    if len(spans) != 1 or not spans <= {ALL, BEFORE}:
        return None
    return _Pairs(knowledge, spans.pop()).prove(goal, methods)


def with_two_entries(knowledge: Knowledge, goal: Relation, methods: Methods) -> Lemma | None:
    """A goal in products of two sums is one sum over all pairs. Its summand is made symmetric."""
    gap, kind = knowledge.expanded(knowledge.context.fact(goal).gap), knowledge.sum_kind
    degrees = {sum(e for a, e in m.items() if is_reduced(a, kind) and a != LENGTH) for m in gap}
    if 2 not in degrees or not degrees <= {0, 1, 2} or gap.varies:
        return None
    return _Pairs(knowledge, ALL).prove(goal, methods)


def above_the_geometric_mean(knowledge: Knowledge, gap: Poly, methods: Methods) -> Iterator[Lemma]:
    """Maclaurin's inequality: AM-GM for the products of all pairs of entries."""
    context, atoms = knowledge.context, all_atoms([knowledge.expanded(gap)])
    bodies = [atom.parts[0] for atom in atoms if is_reduced(atom, "sum") and atom != LENGTH]
    for body in (x for x in bodies if x * x in bodies and context.is_positive(x)):
        logarithms = context.over_entries("sum", context.log(body))
        if not set(logarithms.atoms()).isdisjoint(atoms):
            mean = context.exp(logarithms * term(Fraction(2), [(LENGTH, Fraction(-1))]))
            part, written = Restriction(knowledge, [ALL, BEFORE]), knowledge.spell(body)
            u, v = (part.sequence(shifted(written, level), "positive", "uvwyz") for level in (1, 0))
            square = part.scalar(knowledge.spell(mean))
            # The tangent of exp at the logarithm of that square, summed over the pairs.
            log_u, log_v, log_square = (build.apply("log", x) for x in (u, v, square))
            tangent = build.mul([square, build.add([FIRST, log_u, log_v, Neg(log_square)])])
            claim = Relation(Reduce("sum", tangent), "<=", Reduce("sum", build.mul([u, v])))
            if lemma := part.prove(claim, methods):
                small, big = sides_of(context.expand(lemma.gap).scaled(Fraction(2)))
                yield by_adding(small, "<=", big, [(lemma, ONE + ONE)])


class _Pairs:
    """The pairs (i, j) with j in the ``span``."""

    def __init__(self, knowledge: Knowledge, span: Range) -> None:
        self.knowledge, self.context, self.kind = knowledge, knowledge.context, knowledge.sum_kind
        self.part, self._span = Restriction(knowledge, [ALL, span]), span
        self._entries: dict[Term, Term] = {}
        # How many pairs there are, and how often an entry is a member of one.
        size = self.context.over_entries(self.kind, ONE)
        self._times = size + size if span == ALL else size - ONE
        self._count = self.context.product([size, self._times]).scaled(_HALF)

    def at(self, written: Term, level: int = 0) -> Term:
        """A term about one entry, at the first member of a pair (level 1) or at the second."""

        def change(part: Term) -> Term | None:
            if isinstance(part, Entry) and isinstance(part.index, Index):
                member = Entry(part.name, Index(part.index.level + level))
                if member not in self._entries:
                    domain = self.context.domain(self.context.value(Entry(part.name)))
                    self._entries[member] = self.part.sequence(member, domain, "uvwyz")
                return self._entries[member]
            if part.free and isinstance(part, Entry | Index | Reduce):
                raise CertificateError("it depends on the places of the pair")
            return self.part.scalar(part) if part.bound or isinstance(part, Var | Entry) else None

        return build.rewrite(written, change)

    def prove(self, goal: Relation, methods: Methods) -> Lemma | None:
        knowledge, fact = self.knowledge, self.context.fact(goal)
        gap = total(map(self._joined, knowledge.expanded(fact.gap).terms()))
        degree = max(self._degree(monomial) for monomial in gap)
        by_sums: dict[Monomial, Poly] = defaultdict(Poly)
        for part in gap.terms():
            sums = Monomial(x for x in part.single()[0].items() if self._is_sum(x[0].of or x[0]))
            by_sums[sums] += part * term(Fraction(1), [(a, -e) for a, e in sums.items()])
        sides: dict[bool, list[Term]] = {False: [], True: []}
        for sums, factor in by_sums.items():
            coefficient, written = self._translated(sums, factor, degree)
            is_small = bool(coefficient) and (-coefficient).unsigned
            size = self.at(knowledge.spell(-coefficient if is_small else coefficient))
            sides[is_small].append(build.tidy(build.mul([size, *written])))
        for given in (claim_of(knowledge.spell, h) for h in knowledge.hypotheses):
            with suppress(CertificateError):
                if given.is_entrywise or not any(x.bound for x in given.walk()):
                    for level in (1, 0):
                        self.part.assume(given.changed(partial(self.at, level=level)))
        claim = Relation(build.add(sides[True]), fact.op, build.add(sides[False]))
        if not (lemma := self.part.prove(claim, methods)):
            return None
        whole = by_adding(fact.small, fact.op, fact.big, [(lemma, ONE)])
        return whole if confirmed(self.context, whole) else None

    def _is_sum(self, atom: Atom) -> bool:
        return is_reduced(atom, self.kind) and atom != LENGTH

    def _degree(self, monomial: Monomial) -> Fraction:
        return sum((fixed(e) for a, e in monomial.items() if self._is_sum(a)), Fraction(0))

    def _joined(self, part: Poly) -> Poly:
        """A multiple of two single sums, as a sum over the pairs and one over the diagonal."""
        monomial, context = part.single()[0], self.context
        sums = [a for a, e in monomial.items() if self._is_sum(a) for _ in range(int(fixed(e)))]
        if len(sums) != 2 or any(isinstance(atom, Opaque) for atom in all_parts(sums)):
            return part
        first, second = (atom.parts[0] for atom in sums)
        orders = dict.fromkeys(permutations(map(self.knowledge.spell, (first, second))))
        crossed = build.add(build.mul([shifted(u, 1), v]) for u, v in orders)
        pairs = alone(
            Reduced(self.kind, alone(Opaque(Reduce(self.kind, crossed, self._span), signed=False)))
        )
        diagonal = context.over_entries(self.kind, first * second)
        pairs = pairs.scaled(Fraction(2, len(orders)))
        whole = pairs.scaled(_HALF) if self._span == ALL else pairs + diagonal
        return without(context, without(context, part, sums[0]), sums[1]) * whole

    def _translated(
        self, sums: Monomial, factor: Poly, degree: Fraction
    ) -> tuple[Poly, list[Term]]:
        """A term of the gap, as a coefficient and a product of ``degree`` sums over the pairs."""
        atoms = [(atom, fixed(power)) for atom, power in sums.items() if not atom.of]
        if any(e < 0 or e % 1 or (a.signed and e % 2 != (a.sign in sums)) for a, e in atoms):
            raise CertificateError("it is no polynomial in the sums")
        missing, written = int(degree - self._degree(sums)), list[Term]()
        divisors = [self._count] * missing
        for atom, power in atoms:
            summand, is_single = self._summand(atom.parts[0])
            written.append(build.power(Reduce(self.kind, summand), power))
            divisors += [self._times] * int(power) if is_single else []
        if self.kind == "sum":
            written.append(build.power(self.part.length, missing))
        return _divided(self.knowledge, factor, divisors), written

    def _summand(self, body: Poly) -> tuple[Term, bool]:
        """Over the pairs, and whether it comes from a single sum."""
        spell = self.knowledge.spell
        for atom in body.atoms():
            if isinstance(atom, Opaque) and isinstance(inner := atom.term, Reduce):
                rest = without(self.context, body, atom)
                if inner.range != self._span or atom in rest.atoms():
                    raise CertificateError("it is a sum over other pairs")
                return build.tidy(build.mul([self.at(spell(rest), 1), self.at(inner.body)])), False
        return build.add(self.at(spell(body), level) for level in (1, 0)), True


def _divided(knowledge: Knowledge, poly: Poly, divisors: list[Poly]) -> Poly:
    """Exactly, so that a factor n - 1 cancels even though it may be 0."""
    context = knowledge.context
    above = [context.group(x) for x, k in factors_of(context, poly) for _ in range(k)] or [poly]
    below = (power for x in divisors for power in context.group(x).single()[0].items())
    number = prod(context.group(x).single()[1] for x in divisors)
    return context.product(above) * term(1 / Fraction(number), [(a, -e) for a, e in below])
