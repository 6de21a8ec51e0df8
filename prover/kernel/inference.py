"""The signs that the kernel learns while it reads: from hypotheses, and from what is defined."""

from collections.abc import Collection, Iterable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from fractions import Fraction
from itertools import permutations

from prover.errors import CertificateError, InputError, TooLargeError
from prover.kernel.aggregates import Aggregates
from prover.kernel.algebra import (
    ONE,
    ZERO,
    Poly,
    alone,
    quotient,
    term,
    vanishing_factors,
)
from prover.kernel.atoms import (
    Applied,
    Atom,
    Bracket,
    Raised,
    Symbol,
    is_reduced,
)
from prover.kernel.meaning import PI, Condition
from prover.kernel.ratios import fixed, is_fixed
from prover.kernel.statement import Relation
from prover.kernel.terms import (
    Term,
)


@dataclass(frozen=True)
class Fact:
    """``small op big`` at every entry, where op is <=, <, == or !=."""

    small: Poly
    op: str
    big: Poly
    written: Relation = field(compare=False)

    @property
    def gap(self) -> Poly:
        return self.big - self.small


class UnknownSignError(CertificateError):
    """A term may be undefined, as too little is known of ``single``."""

    def __init__(self, message: str, single: Poly) -> None:
        super().__init__(message)
        self.single = single


class Inference(Aggregates):
    """While it is ``_learning``, each term is taken to be defined. After that it must plainly be.

    Beside a factor that may be 0, a logarithm need not be defined. The ``_guard`` then has that
    factor's atoms, and what is learned holds only where they are not 0.
    """

    def __init__(self, expectations: bool, zeros: Collection[Atom] | None) -> None:
        super().__init__(expectations, zeros or ())
        self._in_subproof, self._studied = zeros is not None, set[Atom]()
        self._guard: frozenset[Atom] = frozenset()
        self._learning, self._unsettled = True, False

    @contextmanager
    def _reading(self, *, learning: bool, guard: Iterable[Atom] = ()) -> Iterator[None]:
        before = self._learning, self._guard
        self._learning, self._guard = learning, frozenset(guard)
        try:
            yield
        finally:
            self._learning, self._guard = before

    def unsettled(self) -> None:
        """Ask for the statement to be read again if more atoms become known not to be 0."""
        self._unsettled = True

    def require(self, base: Poly, condition: Condition, at: Term) -> None:
        if condition == "nonzero" and not base:
            raise InputError("this divides by 0", at.place)
        if condition == "positive" and (-base).unsigned:
            raise InputError("this takes the logarithm of a number that is not positive", at.place)
        if condition == "nonnegative" and not base.unsigned and self.evident_sign(-base) == 1:
            raise InputError("this takes an even root of a negative number", at.place)
        if condition in ("nonzero", "positive") and self._learning:
            self._learn_nonzero(base)
        if condition in ("nonnegative", "positive") and not base.unsigned:
            if not self._learning:
                raise UnknownSignError("a term needs what may not be nonnegative", base)
            if not self._guard:
                self.signs.add_nonnegative(base)
        if condition != "nonnegative" and not self._learning:
            if not all(self.nonzero(atom, self._guard) for atom in base.atoms()):
                raise UnknownSignError("a term needs what may not be nonzero", base)

    def _learn_from(self, fact: Fact) -> None:
        """The gap has a sign, and so has the larger side if the smaller is not negative."""
        gap = self.group(fact.gap)
        if fact.op in ("<", "!="):
            self._learn_nonzero(gap)
        if fact.op == "!=":
            return
        orders = [(fact.small, fact.big)]
        if fact.op == "==":
            orders.append((fact.big, fact.small))
        else:
            self.signs.add_nonnegative(gap)
        for small, big in orders:
            if (sign := self.evident_sign(small)) is not None:
                if sign == 1 or fact.op == "<":
                    self._learn_nonzero(self.group(big))
                self.signs.add_nonnegative(self.group(big))

    def _learn_nonzero(self, single: Poly) -> None:
        """No factor of it is 0, however that factor is written."""
        doubtful = [atom for atom in single.atoms() if not self.nonzero(atom, self._guard)]
        vanishing = set(vanishing_factors(single)) if doubtful else ()
        for atom in [a for a in doubtful if a in vanishing]:
            self.signs.add_nonzero(atom, self._guard)
            # A maximum of magnitudes may be positive with zeros below it; a minimum may not.
            everywhere = is_reduced(atom, "prod") or (is_reduced(atom, "min") and not atom.signed)
            if everywhere:
                self._learn_nonzero(atom.parts[0])
            if isinstance(atom, Raised):
                unsure = [a for a in self.group(atom.exponent).atoms() if not self.nonzero(a)]
                with self._reading(learning=self._learning, guard=[*self._guard, *unsure]):
                    self._learn_nonzero(atom.base if self.group(atom.exponent) else ONE)
            with suppress(TooLargeError):
                self._learn_nonzero(self.group(self.reopened(atom)))

    def signed(self, atom: Atom) -> Poly:
        # Saved proofs may rest on a bracket's sign being unknown, so only a subproof infers it.
        if self._in_subproof and isinstance(atom, Bracket) and atom not in self._studied:
            if atom.signed and not (atom.constant or self._guard):
                self._studied.add(atom)
                self._learn_quotient(atom.parts[0])
                with suppress(TooLargeError):
                    self._learn_mixture(atom.parts[0])
                    self._learn_mixture(-atom.parts[0])
        return super().signed(atom)

    def _learn_mixture(self, poly: Poly) -> None:
        """(1 - t)*a + t*b is positive if a and b are, and 0 <= t <= 1."""
        for t in poly.atoms():
            if isinstance(t, Symbol) and self.signs.signs.get(Bracket(ONE - alone(t))) == 1:
                opened = self.expand(poly)
                a = Poly({m: c for m, c in opened.items() if m.get(t) != 1})
                b = a + (opened - a) * quotient(ONE, alone(t))
                if self.evident_sign(a) == self.evident_sign(b) == 1:
                    self.signs.add_nonnegative(self.group(poly))
                    self._learn_nonzero(self.group(poly))

    def _learn_quotient(self, poly: Poly) -> None:
        """1 - x/n and n - x have the same sign, whichever of them it is known of."""
        powers = ((a, e) for monomial in poly for a, e in monomial.items() if is_fixed(e) and e < 0)
        # The lowest power of each atom comes last, and so it stays.
        divisor = {a: -e for a, e in sorted(powers, key=lambda x: -fixed(x[1])) if self.nonzero(a)}
        forms = [poly, poly * term(Fraction(1), divisor.items())] if divisor else []
        for known, other in permutations(forms, 2):
            for turn in (Fraction(1), Fraction(-1)):
                sign = self.evident_sign(self.group(known.scaled(turn)))
                if sign is not None:
                    self.signs.add_nonnegative(self.group(other.scaled(turn)))
                if sign == 1:
                    self._learn_nonzero(self.group(other))

    def _learn_arch(self, wave: Applied) -> None:
        """The sine is positive between 0 and pi, and the cosine a quarter turn earlier."""
        angle = wave.parts[0] + (PI.scaled(Fraction(1, 2)) if wave.function == "cos" else ZERO)
        possible = self._possible_signs(angle) | self._possible_signs(PI - angle)
        if -1 not in possible:
            self.signs.signs.setdefault(wave, 1)
        if possible == {1}:
            self.signs.add_nonzero(wave)

    def log_of_atom(self, atom: Atom) -> Poly:
        """A logarithm has the sign of its operand less 1."""
        log = Applied("log", (alone(atom),), signed=True)
        if not atom.constant:
            sign = self.known_sign(atom) if isinstance(atom, Bracket) else None
            size = atom.parts[0].scaled(Fraction(sign)) if sign else alone(atom)
            possible = self._possible_signs(size - ONE)
            if len(possible - {0}) == 1:
                self.signs.signs.setdefault(log, max(possible - {0}))
            if 0 not in possible and self.nonzero(atom) and not self._guard:
                self.signs.add_nonzero(log)
        return super().log_of_atom(atom)

    def _possible_signs(self, poly: Poly) -> set[int]:
        single = self.group(poly)
        signs = {0} if not single or not all(map(self.nonzero, single.atoms())) else set()
        return signs | {s for s in (1, -1) if not single.scaled(Fraction(-s)).unsigned}
