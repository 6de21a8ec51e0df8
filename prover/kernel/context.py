"""What a proof may take for granted: the domains, the hypotheses, and that all is defined."""

from collections import defaultdict
from collections.abc import Collection, Iterable
from contextlib import suppress
from dataclasses import dataclass
from fractions import Fraction
from typing import TYPE_CHECKING, cast

from prover.errors import CertificateError, InputError, TooLargeError
from prover.kernel import sizes
from prover.kernel.algebra import LENGTH, ONE, Atom, Monomial, Poly, alone, term, total
from prover.kernel.balls import eventual_sign
from prover.kernel.meaning import Meaning
from prover.kernel.syntax import Expr, Relation, Statement

if TYPE_CHECKING:
    from prover.kernel.region import Region

_OVER_ENTRIES = ("sum", "E", "max", "min")


@dataclass(frozen=True)
class Fact:
    """``small op big`` at every entry, where op is <=, <, == or !=."""

    small: Poly
    op: str
    big: Poly


class Context(Meaning):
    """Reads expressions for all sequences that meet ``hypotheses``.

    While it reads the statement, a division or a root tells it something about the operand,
    as the statement makes no claim where it is undefined. After that, an expression that
    might be undefined is refused. Beside E, so is a supremum that might be infinite.
    """

    def __init__(
        self, statement: Statement, hypotheses: Iterable[Relation], region: "Region | None" = None
    ) -> None:
        """With parameters, every reading holds throughout ``region``."""
        super().__init__()
        self.statement, self.region = statement, region
        self.expectations = statement.has_expectation
        self.definitions: dict[str, Expr] = {}
        self._values: dict[Expr, Poly] = {}
        self._signs: dict[Atom, int] = {}
        self._nonzero: dict[Atom, None] = {}
        self._finite: set[Atom] = set()
        self._reading = True
        declared = [*statement.sequences, *statement.scalars, statement.length, statement.index]
        if len(set(declared)) < len(declared):
            raise InputError("a name is declared in two roles")
        self._learn_nonnegative(self.group(alone(LENGTH) - ONE))
        hypotheses = list(hypotheses)
        for hypothesis in hypotheses:
            self._define(hypothesis)
        sizes.check_definitions(self.definitions)
        # A sign learned late simplifies what was read early, so read until nothing is new.
        signs_known = -1
        while signs_known < len(self._signs):
            signs_known = len(self._signs)
            self._values.clear()
            for hypothesis in hypotheses:
                self._learn_from(self.fact(hypothesis))
            for link in statement.claim:
                self.fact(link)
        self._reading = False

    @classmethod
    def of(
        cls, statement: Statement, numbers: Iterable[int], when: tuple[Relation, ...] = ()
    ) -> "Context":
        """The context of the hypotheses with these numbers, read once for each statement.

        ``when`` are further conditions on the parameters.
        """
        key = tuple(sorted(numbers)), when
        if key not in statement.readings:
            hypotheses, region = [statement.hypotheses[k - 1] for k in key[0]], None
            if statement.parameters:
                # z3 takes a while to load, and few statements need it.
                from prover.kernel.region import Region

                region = Region(statement, hypotheses, when)
            statement.readings[key] = cls(statement, hypotheses, region)
        return cast(Context, statement.readings[key])

    def fact(self, relation: Relation) -> Fact:
        small, big = relation.sides
        op = relation.op if relation.op in ("==", "!=") else "<" if relation.strict else "<="
        return Fact(self.value(small), op, self.value(big))

    def value(self, expr: Expr) -> Poly:
        if (poly := self._values.get(expr)) is None:
            poly = self._values[expr] = super().value(expr)
        return poly

    def add(self, terms: list[Poly], at: Expr) -> Poly:
        sizes.check_denominator((c for poly in terms for c in poly.values()), at.place)
        return super().add(terms, at)

    def product(self, factors: list[Poly]) -> Poly:
        sizes.check_product(next(iter(poly.values())) for poly in factors if poly)
        return super().product(factors)

    # Names and aggregates

    def name(self, expr: Expr) -> Poly:
        statement, name = self.statement, expr.name
        if name in self.definitions:
            return self.value(self.definitions[name])
        if name in (statement.length, statement.index):
            self._refuse_beside_expectation(expr)
            if name == statement.length:
                return alone(LENGTH)
        elif name not in statement.sequences and name not in statement.scalars:
            raise InputError(f"{name} is not declared", expr.place)
        domain = statement.sequences.get(name) or statement.scalars.get(name) or "positive"
        varies = name not in statement.scalars
        atom = Atom("name", label=name, signed=domain == "real", varies=varies)
        if domain == "positive":
            self._nonzero[atom] = None
        return self.signed(atom)

    def named_exponent(self, expr: Expr) -> Fraction | None:
        if self.region is None:
            raise InputError("expected a number or a parameter as the exponent", expr.place)
        return self.region.value(expr)

    def aggregate(self, kind: str, body: Expr) -> Poly:
        if kind == "sum":
            self._refuse_beside_expectation(body)
        elif kind == "E" and not self.expectations:
            raise InputError("E does not occur in the statement", body.place)
        entry = self.value(body)
        if self.expectations and kind in ("max", "min") and (single := self.group(entry)).varies:
            self._require_finite(*self._factored(kind, single))
        return self.over_entries(kind, entry)

    def finite(self, atom: Atom) -> bool:
        """Whether a proof may treat the aggregate as a number.

        An expectation always may: docs/certificates.md has the change of measure that makes it
        finite. No such change helps an essential supremum.
        """
        if not self.expectations or atom.kind not in ("max", "min"):
            return True
        return atom in self._finite or (atom.kind == "min" and not atom.signed)

    def _require_finite(self, factor: Poly, atom: Atom) -> None:
        if self._reading:
            # At c = 0, max(c*X) is finite whatever max(X) is.
            if all(map(self.nonzero, factor.atoms())):
                self._finite.add(atom)
        elif not self.finite(atom):
            raise CertificateError("a supremum or infimum beside E may be infinite")

    def _refuse_beside_expectation(self, expr: Expr) -> None:
        if self.expectations:
            raise InputError(
                "E stands for every distribution, so it can't be mixed with a length, a sum or "
                "a norm; for the average of n entries write mean(...)",
                expr.place,
            )

    def over_entries(self, kind: str, body: Poly) -> Poly:
        """The aggregate of ``body``, with the factors that all entries share taken out."""
        body = self.group(body)
        if not body.varies:
            return body * alone(LENGTH) if kind == "sum" else body
        outside, atom = self._factored(kind, body)
        return outside * self.signed(atom)

    def _factored(self, kind: str, body: Poly) -> tuple[Poly, Atom]:
        monomial, coefficient = body.single()
        linear = kind in ("sum", "E")
        # A factor of unknown sign could turn a maximum into a minimum, so it stays inside.
        stays = set() if linear else {atom.of for atom in monomial if atom.of}
        inside = Monomial((a, e) for a, e in monomial.items() if a.varies or (a.of or a) in stays)
        if coefficient < 0 and not linear:
            kind = "min" if kind == "max" else "max"
        atom = Atom(kind, (Poly({inside: Fraction(1)}),), signed=inside.signed)
        outside = term(coefficient, [(a, e) for a, e in monomial.items() if a not in inside])
        return outside, atom

    def extreme(self, kind: str, options: list[Poly]) -> Poly:
        unsigned = (any if kind == "greatest" else all)(option.unsigned for option in options)
        varies = any(option.varies for option in options)
        return self.signed(Atom(kind, tuple(options), signed=not unsigned, varies=varies))

    def reopened(self, atom: Atom) -> Poly:
        if atom.kind in ("sum", "E"):
            parts = self.expand(atom.parts[0]).terms()
            return total(self.over_entries(atom.kind, part) for part in parts)
        if atom.kind in ("max", "min"):
            return self.over_entries(atom.kind, self.expand(atom.parts[0]))
        return super().reopened(atom)

    def same(self, first: Poly, second: Poly) -> bool:
        return first == second or not self.expand(first - second)

    # Signs and zeros

    def known_sign(self, atom: Atom) -> int | None:
        if atom.constant and atom.signed:
            sign = eventual_sign(atom.parts[0])
            if sign is None:
                raise InputError("can't tell whether a constant in the statement is 0")
            return sign
        return self._signs.get(atom) if atom.signed else 1

    def nonzero(self, atom: Atom, given: Collection[Atom] = ()) -> bool:
        """Whether the atom is never 0 where the atoms ``given`` are not, at the same entry."""
        if atom.constant or atom.kind == "sign" or atom in self._nonzero or atom in given:
            return True
        if atom.kind == "name" or atom.signed:
            return False
        if atom.kind in _OVER_ENTRIES:
            return self._nonzero_aggregate(atom, given)
        positive = [
            part.unsigned and any(all(self.nonzero(a, given) for a in m) for m in part)
            for part in atom.parts
        ]
        return all(positive) if atom.kind == "least" else any(positive)

    def _nonzero_aggregate(self, atom: Atom, given: Collection[Atom]) -> bool:
        doubtful = [factor for factor in atom.body if not self.nonzero(factor)]
        if not doubtful:
            # The infimum of a positive random variable may be 0.
            return not (self.expectations and atom.kind == "min")
        # Another aggregate that is not 0 has an entry at which its factors are not.
        for other in [*self._nonzero, *given]:
            everywhere = other.kind == "min" and not other.signed
            if other.kind in _OVER_ENTRIES and (
                atom.kind != "min" or (everywhere and not self.expectations)
            ):
                there = [factor for factor, power in other.body.items() if power > 0]
                if all(self.nonzero(factor, there) for factor in doubtful):
                    return True
        return False

    def evident_sign(self, poly: Poly) -> int | None:
        """1 if poly > 0 term by term, 0 if only poly >= 0 is plain, else None."""
        like_terms: dict[Monomial, list[Poly]] = defaultdict(list)
        for monomial, coefficient in poly.items():
            variable = Monomial((a, e) for a, e in monomial.items() if not a.constant)
            numbers = [(a, e) for a, e in monomial.items() if a.constant]
            like_terms[variable].append(term(coefficient, numbers))
        positive = False
        for variable, coefficients in like_terms.items():
            if variable.signed or eventual_sign(total(coefficients)) != 1:
                return None
            positive = positive or all(map(self.nonzero, variable))
        return int(positive)

    def require(self, base: Poly, condition: str, at: Expr) -> None:
        if condition == "nonzero" and not base:
            raise InputError("this divides by 0", at.place)
        if condition == "nonnegative" and base.unsigned:
            return
        if condition == "nonnegative" and self.evident_sign(-base) == 1:
            raise InputError("this takes an even root of a negative number", at.place)
        if self._reading and condition == "nonzero":
            self._learn_nonzero(base)
        elif self._reading and condition == "nonnegative":
            self._learn_nonnegative(base)
        elif not self._reading:
            if condition == "nonnegative" or not all(map(self.nonzero, base.atoms())):
                raise CertificateError(f"an expression needs what may not be {condition}")

    # Reading the hypotheses

    def _define(self, hypothesis: Relation) -> None:
        """``name == expression`` lets the expression stand for the name."""
        if hypothesis.op != "==":
            return
        for named, meaning in (hypothesis.sides, hypothesis.sides[::-1]):
            name = named.name if named.op == "name" else ""
            domain = self.statement.sequences.get(name) or self.statement.scalars.get(name)
            if domain == "real" and name not in self.definitions:
                if not self._depends_on(meaning, name):
                    self.definitions[name] = meaning
                    return

    def _depends_on(self, expr: Expr, name: str) -> bool:
        pending, seen = expr.names(), set()
        while pending:
            if (other := pending.pop()) not in seen and other in self.definitions:
                pending += self.definitions[other].names()
            seen.add(other)
        return name in seen

    def _learn_from(self, fact: Fact) -> None:
        gap = self.group(fact.big - fact.small)
        if fact.op in ("<", "!="):
            self._learn_nonzero(gap)
        if fact.op == "!=":
            return
        orders = [(fact.small, fact.big), (fact.big, fact.small)][: 1 + (fact.op == "==")]
        if fact.op != "==":
            self._learn_nonnegative(gap)
        for small, big in orders:
            if (sign := self.evident_sign(small)) is not None:
                if sign == 1 or fact.op == "<":
                    self._learn_nonzero(self.group(big))
                self._learn_nonnegative(self.group(big))

    def _learn_nonzero(self, single: Poly) -> None:
        for atom in [a for m in single for a, e in m.items() if e > 0 and not self.nonzero(a)]:
            self._nonzero[atom] = None
            # A maximum of magnitudes may be positive with zeros below it; a minimum may not.
            if atom.kind == "min" and not atom.signed:
                self._learn_nonzero(atom.parts[0])
            with suppress(TooLargeError):
                self._learn_nonzero(self.group(self.reopened(atom)))

    def _learn_nonnegative(self, single: Poly) -> None:
        for monomial, coefficient in single.items():
            signed = [atom.of for atom in monomial if atom.of]
            if len(signed) == 1 and all(a == signed[0] or self.nonzero(a) for a in monomial):
                self._signs.setdefault(signed[0], 1 if coefficient > 0 else -1)
