"""What follows about signs and zeros from those that are known. Each method is one rule."""

from collections import defaultdict
from collections.abc import Collection

from prover import clock
from prover.errors import InputError
from prover.kernel.algebra import LENGTH, ONE, Monomial, Poly, alone, term, total, vanishing_factors
from prover.kernel.atoms import Applied, Atom, Bracket, Position, Reduced, Sign, is_reduced
from prover.kernel.balls import eventual_sign, eventual_sign_of
from prover.kernel.functions import FUNCTIONS

# The length and the index are at least 1.
_COUNTS: dict[Atom, int] = {Bracket(ONE - alone(count)): -1 for count in (LENGTH, Position())}


class Signs:
    """What holds of each atom at every entry."""

    def __init__(self, expectations: bool, zeros: Collection[Atom]) -> None:
        """The ``zeros`` vanish from every normal form."""
        self._expectations, self.zeros = expectations, zeros
        self.signs = dict(_COUNTS)
        # An atom is not 0 wherever none of the atoms in one of its sets is.
        self.nonzeros: dict[Atom, set[frozenset[Atom]]] = {}
        # Without it, nested sums take exponential time.
        self._aggregates: dict[tuple[Atom, frozenset[Atom]], bool] = {}

    def add_nonzero(self, atom: Atom, given: Collection[Atom] = ()) -> None:
        if (others := frozenset(given)) not in self.nonzeros.setdefault(atom, set()):
            self.nonzeros[atom].add(others)
            self._aggregates.clear()

    def add_nonnegative(self, single: Poly) -> None:
        """A product that is not negative fixes the sign of its one doubtful factor."""
        for monomial, coefficient in single.items():
            signed = [atom.of for atom in monomial if atom.of]
            if len(signed) == 1 and all(a == signed[0] or self.nonzero(a) for a in monomial):
                self.signs.setdefault(signed[0], 1 if coefficient > 0 else -1)

    def sign(self, atom: Atom) -> int | None:
        if self.zeros and atom in self.zeros:
            return 0
        if not atom.signed:
            return 1
        if not atom.constant:
            return self.signs.get(atom)
        if (sign := eventual_sign_of(atom)) is None:
            raise InputError("can't tell whether a constant in the statement is 0")
        return sign

    def nonzero(self, atom: Atom, given: Collection[Atom] = ()) -> bool:
        """Whether the atom is never 0 where the atoms ``given`` are not, at the same entry."""
        if atom.constant or isinstance(atom, Sign | Position) or atom in given:
            return True
        if any(others.issubset(given) for others in self.nonzeros.get(atom, ())):
            return True
        if atom.signed:
            return False
        if isinstance(atom, Bracket):
            return self._has_positive_term(atom.parts[0], given)
        if isinstance(atom, Applied):
            return self._nonzero_function(atom, given)
        if not isinstance(atom, Reduced):
            return False
        if (key := (atom, frozenset(given))) not in self._aggregates:
            clock.remaining()
            self._aggregates[key] = self._nonzero_aggregate(atom, given)
        return self._aggregates[key]

    def _has_positive_term(self, poly: Poly, given: Collection[Atom]) -> bool:
        return poly.unsigned and any(all(self.nonzero(a, given) for a in m) for m in poly)

    def _nonzero_function(self, atom: Applied, given: Collection[Atom]) -> bool:
        if atom.function not in ("greatest", "least"):
            return FUNCTIONS[atom.function].sign == "positive"
        positive = [self._has_positive_term(part, given) for part in atom.parts]
        return all(positive) if atom.function == "least" else any(positive)

    def _nonzero_aggregate(self, atom: Reduced, given: Collection[Atom]) -> bool:
        doubtful = [factor for factor in atom.body if not self.nonzero(factor)]
        if not doubtful:
            # The infimum of a positive random variable may be 0.
            return not (self._expectations and atom.kind == "min")
        # Another aggregate that is not 0 has an entry at which its factors are not.
        for other in [*(a for a, sets in self.nonzeros.items() if frozenset() in sets), *given]:
            everywhere = is_reduced(other, "min") and not other.signed and not self._expectations
            if isinstance(other, Reduced) and (atom.kind not in ("min", "prod") or everywhere):
                there = vanishing_factors(other.parts[0])
                if all(self.nonzero(factor, there) for factor in doubtful):
                    return True
        return False

    def evident(self, poly: Poly) -> int | None:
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
