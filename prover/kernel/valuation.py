"""The exact value of a statement on blocks of equal entries.

Counts and values may hold a variable t. Signs are then those for all large whole t, so one
evaluation checks a whole family, and a single instance is a family without t.
"""

from collections.abc import Mapping
from dataclasses import dataclass, field
from fractions import Fraction
from typing import cast

from flint import ctx

from prover import limits
from prover.errors import CertificateError
from prover.kernel.algebra import ONE, Atom, Poly, alone, constant, term, total
from prover.kernel.balls import PRECISIONS, eventual_sign, leading_term
from prover.kernel.meaning import Meaning
from prover.kernel.syntax import Domain, Expr, Relation, Statement

GROWING = Atom("name", label="t")

_SETTLING_DEPTH = 10
_ALLOWED_SIGNS = {"<=": (0, 1), "<": (1,), "==": (0,), "!=": (-1, 1)}
_DOMAIN_SIGNS: dict[Domain, tuple[int, ...]] = {
    "positive": (1,),
    "nonnegative": (0, 1),
    "real": (-1, 0, 1),
}


@dataclass(frozen=True)
class Block:
    """``count`` entries in a row, at each of which the sequences take ``values``."""

    count: Expr
    values: Mapping[str, Expr]


@dataclass(frozen=True, eq=False)
class Instance:
    """Sequences given block by block, and the scalars."""

    blocks: tuple[Block, ...]
    scalars: Mapping[str, Expr] = field(default_factory=dict)


class Numbers(Meaning):
    """Reads an expression in which each name has a value, and every sign is decided."""

    def __init__(self, names: Mapping[str, Poly], whole: "Valuation | None" = None) -> None:
        super().__init__()
        self.names, self.whole = names, whole
        self._settling = 0
        self._powers: dict[Expr, Poly] = {}

    def value(self, expr: Expr) -> Poly:
        if expr.op != "pow":
            return super().value(expr)
        if (poly := self._powers.get(expr)) is None:
            poly = self._powers[expr] = super().value(expr)
        return poly

    def name(self, expr: Expr) -> Poly:
        if expr.name not in self.names:
            raise CertificateError(f"{expr.name} has no value")
        return self.names[expr.name]

    def named_exponent(self, expr: Expr) -> Fraction | None:
        return self.value(expr).rational

    def aggregate(self, kind: str, body: Expr) -> Poly:
        if self.whole is None:
            raise CertificateError(f"a value can't hold {kind}")
        return self.whole.aggregate(kind, body)

    def extreme(self, kind: str, options: list[Poly]) -> Poly:
        best = options[0]
        for option in options[1:]:
            if self.sign(option - best) == (1 if kind == "greatest" else -1):
                best = option
        return best

    def known_sign(self, atom: Atom) -> int | None:
        return self.sign(atom.parts[0]) if atom.signed else 1

    def require(self, base: Poly, condition: str, at: Expr) -> None:
        if self.sign(base) == (0 if condition == "nonzero" else -1):
            raise CertificateError("the statement is undefined there")

    def group(self, poly: Poly) -> Poly:
        return super().group(self.settled(poly))

    def settled(self, poly: Poly) -> Poly:
        """An equal form in which the leading terms don't cancel, if multiplying out gives one."""
        if len(poly) <= 1 or poly.unsigned or eventual_sign(poly, PRECISIONS[:2]) is not None:
            return poly
        # Multiplying out puts brackets back, whose signs may lead here again.
        if self._settling > _SETTLING_DEPTH:
            raise CertificateError("a sign can't be decided")
        self._settling += 1
        try:
            return self._over_one_divisor(poly)
        finally:
            self._settling -= 1

    def _over_one_divisor(self, poly: Poly) -> Poly:
        divisors = [
            (atom, min(monomial.get(atom, Fraction(0)) for monomial in poly))
            for atom in poly.atoms()
            if atom.kind == "group"
        ]
        numerator = self.expand(poly * term(Fraction(1), [(a, -e) for a, e in divisors]))
        return super().group(numerator) * term(Fraction(1), divisors)

    def sign(self, poly: Poly) -> int:
        sign = eventual_sign(self.settled(poly))
        if sign is None:
            raise CertificateError("a sign can't be decided")
        return sign

    def degree(self, poly: Poly) -> Fraction:
        """The d for which a nonzero value grows like t^d."""
        poly = self.settled(poly)
        for precision in PRECISIONS:
            with ctx.workprec(precision):
                degree, coefficient = leading_term(self.group(poly))
                if coefficient > 0 or coefficient < 0:
                    return degree
        raise CertificateError("a rate of growth can't be decided")


class Valuation:
    """A statement's names with values: ``entries`` has one reader for each block."""

    def __init__(
        self,
        statement: Statement,
        counts: list[Poly],
        values: list[dict[str, Poly]],
        scalars: dict[str, Poly],
    ) -> None:
        if statement.uses(statement.index):
            counts, values = _entry_by_entry(statement.index, counts, values)
        self.statement, self.counts, self.scalars = statement, counts, scalars
        self.length = total(counts)
        shared = {**scalars, statement.length: self.length}
        self.entries = [Numbers({**shared, **row}, self) for row in values]
        self._sides: dict[Relation, list[tuple[Poly, Poly]]] = {}
        self._aggregates: dict[tuple[str, Expr], Poly] = {}

    @classmethod
    def of(cls, statement: Statement, instance: Instance, *, family: bool = False) -> "Valuation":
        """The valuation of an instance, which must lie in the statement's domain."""
        if (instance, family) not in statement.readings:
            statement.readings[instance, family] = cls._read(statement, instance, family)
        return cast(Valuation, statement.readings[instance, family])

    @classmethod
    def _read(cls, statement: Statement, instance: Instance, family: bool) -> "Valuation":
        reader = Numbers({"t": alone(GROWING)} if family else {})

        def read(written: Mapping[str, Expr], domains: Mapping[str, Domain]) -> dict[str, Poly]:
            if set(written) != set(domains):
                raise CertificateError(f"expected values for exactly: {', '.join(domains)}")
            values = {name: reader.value(expr) for name, expr in written.items()}
            for name, value in values.items():
                if reader.sign(value) not in _DOMAIN_SIGNS[domains[name]]:
                    raise CertificateError(f"{name} must be {domains[name]}")
            return values

        counts = [reader.value(block.count) for block in instance.blocks]
        if not counts or not all(map(_is_count, counts)):
            raise CertificateError("each block needs a positive whole count")
        values = [read(block.values, statement.sequences) for block in instance.blocks]
        return cls(statement, counts, values, read(instance.scalars, statement.scalars))

    def aggregate(self, kind: str, body: Expr) -> Poly:
        if (kind, body) not in self._aggregates:
            reader, values = self.entries[0], [entry.value(body) for entry in self.entries]
            if kind in ("max", "min"):
                result = reader.extreme("greatest" if kind == "max" else "least", values)
            else:
                result = total(c * value for c, value in zip(self.counts, values, strict=True))
            if kind == "E":
                result = reader.product([result, reader.power(self.length, Fraction(-1), body)])
            self._aggregates[kind, body] = result
        return self._aggregates[kind, body]

    def sides(self, relation: Relation) -> list[tuple[Poly, Poly]]:
        """The smaller and the larger side at each block, or once if no entry is named."""
        if relation not in self._sides:
            small, big = relation.sides
            entries = self.entries if self.statement.is_entrywise(relation) else self.entries[:1]
            self._sides[relation] = [(entry.value(small), entry.value(big)) for entry in entries]
        return self._sides[relation]

    def violation(self, relation: Relation) -> tuple[Poly, Poly] | None:
        """The sides at a block where the relation fails."""
        allowed = _ALLOWED_SIGNS[relation.op.replace(">", "<")]
        sides = self.sides(relation)
        return next((s for s in sides if self.entries[0].sign(s[1] - s[0]) not in allowed), None)

    def escape(self, relation: Relation) -> tuple[Poly, Poly] | None:
        """The sides at a block where, for every C > 0, small > C * big once t is large."""
        reader = self.entries[0]
        for small, big in self.sides(relation):
            signs = reader.sign(small), reader.sign(big)
            if signs[0] > signs[1] or (
                signs[0] == signs[1] != 0
                and signs[0] * (reader.degree(small) - reader.degree(big)) > 0
            ):
                return small, big
        return None

    def check_admissible(self) -> None:
        """The hypotheses hold, and every link of the claim is defined."""
        for number, hypothesis in enumerate(self.statement.hypotheses, 1):
            if self.violation(hypothesis):
                raise CertificateError(f"hypothesis H{number} fails")
        for link in self.statement.claim:
            self.sides(link)


def _is_count(poly: Poly) -> bool:
    numbers = [*poly.values(), *(power for monomial in poly for power in monomial.values())]
    plain = all(not atom.parts for atom in poly.atoms())
    return bool(poly) and plain and all(x > 0 and x.denominator == 1 for x in numbers)


def _entry_by_entry(
    index: str, counts: list[Poly], values: list[dict[str, Poly]]
) -> tuple[list[Poly], list[dict[str, Poly]]]:
    length = total(counts).rational
    if length is None or length > limits.INDEXED_ENTRIES:
        raise CertificateError(f"with the index as a factor, over {limits.INDEXED_ENTRIES} entries")
    rows = [r for c, r in zip(counts, values, strict=True) for _ in range(int(c.single()[1]))]
    return [ONE] * len(rows), [{**row, index: constant(i)} for i, row in enumerate(rows, 1)]
