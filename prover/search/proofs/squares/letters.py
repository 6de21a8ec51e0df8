"""The variables of a polynomial identity, and the scalings under which it is homogeneous."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from math import lcm

from prover.kernel.algebra import LENGTH, UNIT, Monomial, Poly, alone, power_product
from prover.kernel.atoms import Applied, Atom, Bracket, Declared, is_applied, is_reduced
from prover.kernel.context import Context
from prover.kernel.functions import INDICATORS
from prover.kernel.ratios import Exponent, fixed
from prover.kernel.terms import Reduction
from prover.matrices import echelon

_APART = 1009


@dataclass(frozen=True)
class Letter:
    """An atom's quantity, or a root of its magnitude."""

    value: Poly
    is_signed: bool


def letters_of(context: Context, monomials: Iterable[Monomial]) -> dict[Atom, list[Letter]]:
    """Enough letters to write these monomials as products of whole powers."""
    # The order of the root of its magnitude that each atom needs, or 0 if it needs none.
    orders: dict[Atom, int] = {}
    for monomial in monomials:
        for atom, power in monomial.items():
            is_plain = not context.known_sign(atom) and fixed(power) % 2 == (atom.sign in monomial)
            if not atom.of:
                order = orders.get(atom, 0)
                orders[atom] = order if is_plain else lcm(order or 1, fixed(power).denominator)
    letters: dict[Atom, list[Letter]] = {}
    for atom, order in orders.items():
        letters[atom] = (
            [Letter(power_product([(alone(atom), Fraction(1, order))]), False)] if order else []
        )
        if context.known_sign(atom) is None and not isinstance(atom, Bracket):
            letters[atom].append(Letter(context.signed(atom), True))
    return letters


class Grading:
    """Weights for the atoms, under which each of some polynomials has terms of one weight.

    One more weight is that of summing, which scales when every entry is repeated.
    """

    def __init__(self, polys: Sequence[Poly], kind: Reduction) -> None:
        self._kind, self._rows = kind, list[dict[Atom, Fraction]]()
        self._forms: dict[Atom, dict[Atom, Fraction]] = {}
        for poly in polys:
            self._same(list(poly))
        basic = list(dict.fromkeys([LENGTH, *(a for form in self._forms.values() for a in form)]))
        reduced = echelon([[row.get(atom, Fraction(0)) for atom in basic] for row in self._rows])
        pivots = {next(k for k, x in enumerate(row) if x): row for row in reduced}
        free = [k for k in range(len(basic)) if k not in pivots]
        # One scaling that is far from any other stands for all of them.
        scales = {f: Fraction(_APART) ** place for place, f in enumerate(free)}
        self._weights = {
            atom: -sum((pivots[k][f] * x for f, x in scales.items()), Fraction(0))
            if k in pivots
            else scales[k]
            for k, atom in enumerate(basic)
        }
        self.of_summing = self._weights[LENGTH] if kind == "sum" else Fraction(0)

    def weight(self, poly: Poly) -> Fraction:
        form = self._form(next(iter(poly), UNIT))
        return sum(
            (times * self._weights.get(atom, 0) for atom, times in form.items()), Fraction(0)
        )

    def _same(self, monomials: list[Monomial]) -> None:
        forms = list(map(self._form, monomials))
        for form in forms[1:]:
            self._rows.append(
                {
                    a: form.get(a, Fraction(0)) - forms[0].get(a, Fraction(0))
                    for a in {*form, *forms[0]}
                }
            )

    def _form(self, monomial: Mapping[Atom, Exponent]) -> dict[Atom, Fraction]:
        """The weight of a monomial, as a combination of those of the basic atoms."""
        form: dict[Atom, Fraction] = defaultdict(Fraction)
        for atom, power in monomial.items():
            if atom not in self._forms:
                self._forms[atom] = self._atom_form(atom)
            for basic, times in self._forms[atom].items():
                form[basic] += times * fixed(power)
        return form

    def _atom_form(self, atom: Atom) -> dict[Atom, Fraction]:
        if atom.of or atom.constant:
            return {}
        if atom == LENGTH or not atom.parts:
            return {atom: Fraction(1)}
        inside = [monomial for part in atom.parts for monomial in part]
        if isinstance(atom, Applied | Declared) and not is_applied(atom, "greatest", "least"):
            self._same(inside if is_applied(atom, *INDICATORS) else [UNIT, *inside])
            return {}
        self._same(inside)
        form = self._form(inside[0])
        if is_reduced(atom, "sum"):
            form[LENGTH] += 1
        return form
