"""Putting in the values that equations give."""

from collections.abc import Mapping, Sequence
from fractions import Fraction

from prover.errors import InputError
from prover.kernel.algebra import ZERO, Poly, constant, magnitude, term, total
from prover.kernel.atoms import Applied, Atom, Declared, Reduced, is_applied
from prover.kernel.context import Context
from prover.kernel.inference import Fact
from prover.kernel.meaning import sign_part
from prover.kernel.steps import Step, demand
from prover.kernel.terms import Number

_NOWHERE = Number(Fraction(0))


def rewritten(context: Context, poly: Poly, values: Mapping[Atom, Poly]) -> Poly:
    """With ``values`` for the quantities of some atoms.

    It raises unless all that changes is plainly defined, so the result is also the limit.
    """
    try:
        return total(_rewritten_term(context, x, values) for x in context.expand(poly).terms())
    except InputError:
        # At p = 1, (1 - p)*log(1 - p) has a limit only as long as it is not multiplied out.
        return total(_rewritten_term(context, x, values) for x in poly.terms())


def _rewritten_term(context: Context, part: Poly, values: Mapping[Atom, Poly]) -> Poly:
    (monomial, coefficient), vanished = part.single(), set[Atom]()
    result = constant(coefficient)
    magnitudes = dict.fromkeys(atom.of or atom for atom in monomial)
    for atom in sorted(magnitudes, key=lambda atom: is_applied(atom, "log")):
        own = [(a, e) for a, e in monomial.items() if (a.of or a) == atom]
        power = monomial.get(atom, Fraction(0))
        # A positive power of u beats log(u) as u tends to 0.
        if is_applied(atom, "log") and vanished.issuperset(atom.body):
            continue
        if (quantity := _quantity(context, atom, values)) is None:
            result *= term(Fraction(1), own)
        elif single := context.group(quantity):
            # A value of the wrong sign must show, so that an anchor outside a domain is caught.
            sign = context.known_sign(atom) if power == 1 else None
            size = single.scaled(Fraction(sign)) if sign else magnitude(single)
            result *= context.raised(size, power, _NOWHERE)
            if atom.sign in monomial:
                if not power > 0:
                    context.require(single, "nonzero", _NOWHERE)
                result *= sign_part(single)
        else:
            demand(power > 0, "a value makes a divisor 0")
            vanished.add(atom)
    return ZERO if vanished else result


def _quantity(context: Context, atom: Atom, values: Mapping[Atom, Poly]) -> Poly | None:
    """What the atom's quantity becomes, or None if it stays."""
    if atom in values:
        return values[atom]
    parts = [rewritten(context, part, values) for part in atom.parts]
    if parts == [context.expand(part) for part in atom.parts]:
        return None
    if isinstance(atom, Reduced):
        return context.over_entries(atom.kind, parts[0])
    if is_applied(atom, "log"):
        parts = [magnitude(context.group(parts[0]))]
    if isinstance(atom, Applied):
        demand(not context.hides_divisor(atom), "a divisor in it may be 0")
        return context.applied(atom.function, parts, _NOWHERE)
    return (
        context.declared(atom.function, parts[0], _NOWHERE)
        if isinstance(atom, Declared)
        else parts[0]
    )


def values_from(context: Context, equations: Sequence[Fact]) -> dict[Atom, Poly]:
    """Each equation gives the value of one atom: that which stands alone on its left, or right.

    An inequality is as good as an equation if its reverse is among them.
    """
    values: dict[Atom, Poly] = {}
    for fact in equations:
        is_squeezed = any(x.op == fact.op == "<=" and x.gap == -fact.gap for x in equations)
        sides = (fact.small, fact.big), (fact.big, fact.small)
        found = [(a, y) for x, y in sides for a in x.atoms() if not a.of and x == context.signed(a)]
        found += [root for x, y in sides for root in _root(context, x, y)]
        is_equation = fact.op == "==" or is_squeezed
        demand(is_equation and found, "a premise does not give the value of one quantity")
        # The reverse of an inequality must not undo it.
        if not (is_squeezed and any(a in values and values[a] == y for a, y in found)):
            values[found[0][0]] = found[0][1]
    return values


def _root(context: Context, power: Poly, value: Poly) -> list[tuple[Atom, Poly]]:
    """From u^e == c for a quantity u >= 0 and a number c > 0, as in norm(x, 2) == 1."""
    if list(power.values()) != [1] or len(monomial := power.single()[0]) != 1:
        return []
    ((atom, exponent),) = monomial.items()
    is_size = not (atom.signed or atom.of or atom.constant) and (value.rational or 0) > 0
    if not (is_size and isinstance(exponent, Fraction)):
        return []
    return [(atom, context.raised(value, 1 / exponent, _NOWHERE))]


def substitute(context: Context, step: Step, claim: Fact, premises: list[Fact]) -> None:
    """The claim and the first premise are the same once the other premises are put in."""
    demand(premises and premises[0].op != "!=", "it takes an inequality, and then equations")
    values = values_from(context, premises[1:])
    first, second = (rewritten(context, x.gap, values) for x in (claim, premises[0]))
    demand(context.same(first, second), "they differ after the substitution")
    demand(
        claim.op == "<=" or premises[0].op == "<", "the premise does not give a strict inequality"
    )
