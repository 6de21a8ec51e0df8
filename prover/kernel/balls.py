"""Signs of constants, and of expressions in one large variable t, by ball arithmetic.

A ball is a rigorous interval. No sign is reported while the ball holds 0.
"""

from fractions import Fraction

from flint import arb, ctx, fmpq

from prover.kernel.algebra import Atom, Poly
from prover.kernel.ratios import is_fixed

PRECISIONS = (64, 512, 4096, 32768)

Leading = tuple[Fraction, arb]


def ball(value: Fraction | int) -> arb:
    return arb(fmpq(value.numerator, value.denominator)) if is_fixed(value) else arb("nan")


def leading_term(poly: Poly, known: dict[Atom, Leading] | None = None) -> Leading:
    """The degree d and a ball around c such that poly / t^d tends to c.

    The atoms are numbers, groups and the one name t; a caller may fix t's value in ``known``.
    """
    known = {} if known is None else known
    by_degree: dict[Fraction, arb] = {}
    for monomial, coefficient in poly.items():
        degree, value = Fraction(0), ball(coefficient)
        for atom, power in monomial.items():
            if (leading := known.get(atom)) is None:
                leading = known[atom] = _leading_atom(atom, known)
            degree = degree + power * leading[0] if leading[0] else degree
            value *= leading[1] ** ball(power)
        by_degree[degree] = by_degree.get(degree, arb(0)) + value
    return max(by_degree.items(), key=lambda item: item[0], default=(Fraction(0), arb(0)))


def _leading_atom(atom: Atom, known: dict[Atom, Leading]) -> Leading:
    if isinstance(atom.label, int):
        return Fraction(0), arb(atom.label)
    if atom.kind == "name":
        return Fraction(1), arb(1)
    degree, value = leading_term(atom.parts[0], known)
    # Where leading terms may cancel, the degree is not known, so nothing is.
    return degree, abs(value) if value > 0 or value < 0 else arb("nan")


def eventual_sign(poly: Poly, precisions: tuple[int, ...] = PRECISIONS) -> int | None:
    """The sign of poly for all large t, or None where the leading terms cancel."""
    if not poly:
        return 0
    if len(poly) == 1:
        return 1 if poly.single()[1] > 0 else -1
    for precision in precisions:
        with ctx.workprec(precision):
            known: dict[Atom, Leading] = {}
            _, value = leading_term(poly, known)
            if all(atom_value.is_finite() for _, atom_value in known.values()):
                if value > 0 or value < 0:
                    return 1 if value > 0 else -1
    return None
