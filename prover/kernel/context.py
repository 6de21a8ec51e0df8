"""What a proof may take for granted: the domains, the hypotheses, and that all is defined."""

from collections.abc import Callable, Collection, Iterable
from contextlib import suppress
from fractions import Fraction
from itertools import permutations

from prover import clock
from prover.errors import CertificateError, InputError
from prover.kernel import places, sizes
from prover.kernel.algebra import (
    LENGTH,
    ONE,
    ZERO,
    Poly,
    alone,
    constant,
    total,
    vanishing_factors,
)
from prover.kernel.atoms import (
    Applied,
    Atom,
    Declared,
    Opaque,
    Position,
    Raised,
    Symbol,
    is_applied,
    is_reduced,
)
from prover.kernel.definitions import OF_RANDOM_VARIABLES
from prover.kernel.functions import INDICATORS
from prover.kernel.inference import Fact, Inference
from prover.kernel.partial_sums import counting_pairs, is_over_pairs, later_index_outside, opened
from prover.kernel.ratios import Exponent, Ratio
from prover.kernel.region import Region
from prover.kernel.statement import Domain, Relation, Statement, is_rational_in
from prover.kernel.terms import (
    Add,
    Apply,
    Call,
    Defined,
    Entry,
    Index,
    Mul,
    Neg,
    Number,
    Pow,
    Reduce,
    Term,
    Var,
    is_logarithmic,
)


class Context(Inference):
    """Reads terms for all sequences that meet ``hypotheses``.

    While it reads the statement, a division, a root or a logarithm tells it something about the
    operand, as the statement makes no claim where it is undefined. After that, a term that
    might be undefined is refused. Beside E, so is a supremum that might be infinite.
    """

    def __init__(
        self,
        statement: Statement,
        hypotheses: Iterable[Relation],
        region: Region | None = None,
        zeros: Collection[Atom] | None = None,
    ) -> None:
        """Every reading holds throughout ``region``. In a subproof the atoms ``zeros`` are 0."""
        super().__init__(statement.has_expectation, zeros)
        self.statement, self.region = statement, region
        # A relation between neighbours says nothing of the entries that have none.
        self.hypotheses = [h for h in hypotheses if not h.neighbours]
        self.definitions = statement.definitions_in(self.hypotheses)
        self._values: dict[Term, Poly] = {}
        self._finite: set[Atom] = set()
        self._defined: set[Term] = set()
        names = [*statement.sequences, *statement.scalars, statement.length, statement.index]
        if len({*names, *statement.functions}) < len(names) + len(statement.functions):
            raise InputError("a name is declared in two roles")
        for part in statement.parts if self.expectations else ():
            self._refuse_beside_expectation(part)
        sizes.check_definitions(self.definitions)
        self._read_statement()
        self._learning = False

    @classmethod
    def of(
        cls,
        statement: Statement,
        numbers: Iterable[int] | None = None,
        when: Iterable[Relation] | None = None,
    ) -> "Context":
        """For the hypotheses with these numbers, or all.

        With conditions ``when``, the parameters are exponents in a region. Else they are numbers.
        """
        given = statement.hypotheses
        hypotheses = list(given) if numbers is None else [given[k - 1] for k in sorted(numbers)]
        region = None if when is None else Region(statement, hypotheses, list(when))
        return cls(statement, hypotheses, region)

    def fact(self, relation: Relation) -> Fact:
        if relation.neighbours:
            small, big = (self.signed(Opaque(side)) for side in relation.sides)
        else:
            small, big = map(self.value, relation.sides)
        op = relation.op if relation.op in ("==", "!=") else "<" if relation.strict else "<="
        return Fact(small, op, big, relation)

    def value(self, term: Term) -> Poly:
        if self._guard:
            return super().value(term)
        if (poly := self._values.get(term)) is None:
            clock.remaining()
            poly = self._values[term] = super().value(term)
        return poly

    def at_value(self, formula: Callable[[Term], Term], value: Poly) -> Poly:
        """A formula of one operand, at a normal form."""
        # No user can write this name, and it is never used again.
        operand = Var(f"#{len(self._values)}")
        self._values[operand] = value
        return self.value(formula(operand))

    def _opaque(self, term: Term, domain: Domain = "real", *, defined: bool = False) -> Poly:
        self._require_defined(term, defined)
        atom = Opaque(term, signed=domain == "real")
        if domain == "positive":
            self.signs.add_nonzero(atom)
        return self.signed(atom)

    def _require_defined(self, term: Term, is_plain: bool) -> None:
        """A step may hold an opaque term only if it is plainly defined, or in the statement."""
        if self._learning and not self._guard:
            self._defined.add(term)
        elif not (is_plain or self._learning or term in self._defined):
            raise CertificateError("a term that is not in the statement may be undefined")

    # Names

    def scalar(self, term: Var) -> Poly:
        if term.name == self.statement.length:
            self._refuse_beside_expectation(term)
            return alone(LENGTH)
        return self._symbol(term, self.statement.scalars.get(term.name))

    def index(self, term: Index) -> Poly:
        self._refuse_beside_expectation(term)
        return self._opaque(term) if term.level else alone(Position())

    def entry(self, term: Entry) -> Poly:
        domain = self.statement.sequences.get(term.name)
        if not domain or term.index == Index():
            return self._symbol(term, domain)
        self._refuse_beside_expectation(term)
        self.unsettled()
        if not self.is_place(term.index):
            return self._opaque(term, domain)
        there, anywhere = (
            Entry(term.name, places.plainest(self, self.statement, term.index)),
            self.value(Entry(term.name)),
        )
        return self._opaque(there, self.domain(anywhere), defined=True) if there.args else anywhere

    def is_place(self, index: Term) -> bool:
        return places.is_place(self, self.statement, index)

    def _symbol(self, term: Var | Entry, domain: Domain | None) -> Poly:
        if domain is None:
            raise InputError(f"{term.name} is not declared", term.place)
        if term.name in self.definitions:
            return self.value(self.definitions[term.name])
        atom = Symbol(term.name, signed=domain == "real", varies=bool(term.free))
        if domain == "positive":
            self.signs.add_nonzero(atom)
        return self.signed(atom)

    def call(self, term: Call) -> Poly:
        return self.declared(term.function, self.value(term.operand), term)

    def declared(self, function: str, operand: Poly, at: Term) -> Poly:
        if function not in self.statement.functions:
            raise InputError("expected a known function here", at.place)
        if (domain := self.statement.functions[function].domain) != "real":
            self.require(self.group(operand), domain, at)
        return self.signed(Declared(function, self.expand(operand)))

    # Arithmetic and functions

    def add(self, term: Add) -> Poly:
        parts = [self.value(part) for part in term.terms]
        sizes.check_denominator((c for poly in parts for c in poly.values()), term.place)
        return total(parts)

    def multiply(self, term: Mul) -> Poly:
        logarithms = [x for x in term.factors if is_logarithmic(x)]
        others = [self.value(x) for x in term.factors if x not in logarithms]
        sizes.check_product(next(iter(poly.values())) for poly in others if poly)
        if not logarithms:
            return self.product(others)
        if not (factor := self.group(self.product(others))):
            return ZERO
        doubtful = {a: e for a, e in factor.single()[0].items() if not self.nonzero(a)}
        if not doubtful:
            return self.product([*others, *map(self.value, logarithms)])
        self.unsettled()
        guard = self._guard | doubtful.keys()
        with suppress(CertificateError), self._reading(learning=self._learning, guard=guard):
            values = [self.value(x) for x in logarithms]
            if all(e > 0 for e in doubtful.values()) and all(map(self._is_finite, values)):
                return self.product([*others, *values])
        return self._opaque(term)

    def _is_finite(self, poly: Poly) -> bool:
        """Whether it is a number also where its guard is 0. log(exp(1/p)) is not."""
        for atom, power in (item for monomial in poly for item in monomial.items()):
            inside = () if is_applied(atom, "log") else atom.parts
            if not ((power >= 0 or self.nonzero(atom)) and all(map(self._is_finite, inside))):
                return False
        return True

    def rational(self, exponent: Term) -> Exponent | None:
        if isinstance(exponent, Number):
            return exponent.value
        if isinstance(exponent, Neg) and isinstance(exponent.operand, Number):
            return -exponent.operand.value
        if not exponent.names():
            return self.value(exponent).rational
        if self.region and is_rational_in(exponent, self.region.names):
            return self.region.value(exponent)
        return None

    def real_power(self, power: Pow) -> Poly:
        base = self.group(self.value(power.base))
        if self._in_subproof and not self.group(self.value(power.exponent)):
            return ONE
        if self.is_positive(base):
            return self.exp(self.product([self.value(power.exponent), self.log(base)]))
        if not base and self.is_positive(self.value(power.exponent)):
            return ZERO
        # Where the base is 0 so is the exponent, and then both 0^0 and exp(0*log(0)) are 1.
        if (factor := self.group(self.value(power.exponent))) and base and base.unsigned:
            if all(self.nonzero(atom, vanishing_factors(factor)) for atom in base.atoms()):
                return self.exp(self.product([factor, self.log(base)]))
        self.unsettled()
        defined = base.unsigned and self.group(self.value(power.exponent)).unsigned
        self._require_defined(power, defined)
        return self.signed(Raised(power, base, self.value(power.exponent)))

    def weight(self, exponent: Exponent) -> Poly:
        if not isinstance(exponent, Ratio):
            return constant(exponent)
        assert self.region is not None
        above, below = (self.value(x) for x in self.region.quotient_of(exponent))
        # The region has shown that the divisor is never 0.
        for atom in vanishing_factors(self.group(below)):
            self.signs.add_nonzero(atom)
        return self.product([above, self.raised(below, Fraction(-1), Number(Fraction(1)))])

    def function(self, name: str, values: list[Poly]) -> Poly:
        if name in ("greatest", "least"):
            # Saved proofs treat max(a, a + b) as an atom, so only a subproof may open it.
            for first, second in permutations(range(len(values)), 2) if self._in_subproof else ():
                beaten = 1 if name == "greatest" else -1
                if beaten not in self._possible_signs(values[second] - values[first]):
                    rest = values[:second] + values[second + 1 :]
                    return self.function(name, rest) if rest[1:] else rest[0]
            unsigned = (any if name == "greatest" else all)(x.unsigned for x in values)
            return self.signed(Applied(name, tuple(values), signed=not unsigned))
        if name in INDICATORS:
            possible = self._possible_signs(values[1] - values[0])
            if len(outcomes := {sign in INDICATORS[name] for sign in possible}) == 1:
                return constant(int(outcomes.pop()))
        value = super().function(name, values)
        if name in ("sin", "cos") and not value.constant:
            self._learn_arch(Applied(name, tuple(values), signed=True))
            return super().function(name, values)
        return value

    # Aggregates

    def reduce(self, term: Reduce) -> Poly:
        self._refuse_beside_expectation(term)
        if term.kind == "E" and not self.expectations:
            raise InputError("E does not occur in the statement", term.place)
        if (exchanged := later_index_outside(term)) is not term:
            return self.value(exchanged)
        if term.free or term.range.ends or (term.range.condition and term.kind != "sum"):
            self.unsettled()
            with suppress(CertificateError, InputError), self._reading(learning=False):
                return opened(self, term, Var(self.statement.length))
            return self._opaque(term)
        if term.range.condition:
            return self._restricted_sum(term, term.range.condition)
        # A guard speaks of one entry, and the statement may not need this aggregate at all.
        with self._reading(learning=self._learning and not self._guard):
            entry = self.value(term.body)
            if self.expectations and term.kind != "E" and (single := self.group(entry)).varies:
                self._require_finite(*self.factored(term.kind, single))
        whole = self.over_entries(term.kind, entry)
        return counting_pairs(self, whole) if is_over_pairs(term) else whole

    def _restricted_sum(self, term: Reduce, condition: Term) -> Poly:
        """A sum over all entries, if the summand is defined at all of them."""
        is_member = isinstance(condition, Entry) and condition.name in self.statement.subsets
        if not (is_member or (isinstance(condition, Apply) and condition.function in INDICATORS)):
            condition = Apply("!=", (condition, Number(Fraction(0))))
        self.unsettled()
        with suppress(CertificateError, InputError), self._reading(learning=False):
            return self.over_entries(
                "sum", self.product([*map(self.value, (condition, term.body))])
            )
        return self._opaque(term)

    def finite(self, atom: Atom) -> bool:
        """Whether a proof may treat the aggregate as a number.

        An expectation always may: docs/certificates.md has the change of measure that makes it
        finite. No such change helps an essential supremum.
        """
        if not self.expectations or not is_reduced(atom, "max", "min"):
            return True
        return atom in self._finite or (atom.kind == "min" and not atom.signed)

    def _require_finite(self, factor: Poly, atom: Atom) -> None:
        if self._learning:
            # At c = 0, max(c*X) is finite whatever max(X) is.
            if all(map(self.nonzero, factor.atoms())):
                self._finite.add(atom)
        elif not self.finite(atom):
            raise CertificateError("a supremum or infimum beside E may be infinite")

    def _refuse_beside_expectation(self, term: Term) -> None:
        if self.expectations and _counts_entries(term, self.statement.length):
            raise InputError(
                "E stands for every distribution, so it can't be mixed with a length, a sum or "
                "a norm; for the average of n entries write mean(...)",
                term.place,
            )

    def _read_statement(self) -> None:
        """A sign learned late simplifies what was read early, so read until nothing is new."""
        while True:
            signs, nonzeros = len(self.signs.signs), len(self.signs.nonzeros)
            self._values.clear()
            self._studied.clear()
            for hypothesis in self.hypotheses:
                self._learn_from(self.fact(hypothesis))
            for link in self.statement.claim:
                self.fact(link)
            more_nonzeros = self._unsettled and nonzeros < len(self.signs.nonzeros)
            if signs == len(self.signs.signs) and not more_nonzeros:
                return


def _counts_entries(term: Term, length: str) -> bool:
    if isinstance(term, Reduce):
        return term.kind in ("sum", "prod") or bool(term.range.ends)
    if isinstance(term, Defined):
        return term.kind not in ("max_norm", *OF_RANDOM_VARIABLES)
    return (
        isinstance(term, Index)
        or term == Var(length)
        or bool(isinstance(term, Entry) and term.args)
    )
