"""When a proved product is an equality: exactly when each step of its proof is one."""

from dataclasses import dataclass, field
from fractions import Fraction
from math import lcm

from prover.kernel.algebra import ONE, Atom, Poly, power_product, quotient, term
from prover.kernel.certificate import Proof
from prover.kernel.context import Fact
from prover.kernel.ratios import is_fixed
from prover.kernel.rules import Step
from prover.kernel.syntax import Relation
from prover.language import build
from prover.matrices import echelon
from prover.render.document import Inline, Whole, listed
from prover.render.proof import ProofWriter


class _UnclearError(Exception):
    """A step whose case of equality has no simple form."""


@dataclass
class _Needs:
    one_entry: bool = False
    never: bool = False
    constant: list[Poly] = field(default_factory=list)
    one_sign: list[list[Inline]] = field(default_factory=list)
    others: list[list[Inline]] = field(default_factory=list)


def describe_equality(proof: Proof) -> list[Inline]:
    """A sentence, or nothing if the statement is no product or the proof does not tell."""
    statement, writer = proof.statement, ProofWriter(proof)
    (link, *others), context = statement.claim, writer.context
    if others or link.op not in ("<=", ">=") or statement.is_entrywise(link):
        return []
    fact = context.fact(link)
    if (
        len(fact.small) != 1
        or len(fact.big) != 1
        or any(a.signed and not a.varies for a in fact.big.atoms())
    ):
        return []
    needs = _Needs()
    try:
        _collect(writer, f"S{len(proof.steps)}", needs)
    except _UnclearError:
        return []
    inner = [
        a
        for x in (fact.small, fact.big)
        for outer in x.atoms()
        for p in outer.parts
        for a in p.atoms()
    ]
    zeros = not all(map(context.nonzero, [*inner, *(a for a in fact.big.atoms() if not a.parts)]))
    opening = "Where nothing under a sum is 0, equality" if zeros else "Equality"
    if needs.never:
        return [f"{opening} never holds."]
    conditions = _proportions(writer, needs.constant)
    if needs.one_entry:
        conditions = [[Relation(build.name(statement.length), "==", build.number(1))]]
    else:
        conditions += needs.one_sign
    conditions += needs.others
    if not conditions:
        return [f"{opening} always holds."]
    return [f"{opening} holds exactly when ", *listed(conditions), "."]


def _collect(writer: ProofWriter, label: str, needs: _Needs, in_extreme: bool = False) -> None:
    context, claim = writer.context, writer.claims[label]
    fact = context.fact(claim)
    if label.startswith("H"):
        condition: list[Inline] = [f"({label}) is an equality"]
        if in_extreme:
            raise _UnclearError
        needs.never |= claim.strict
        needs.others += [condition] * (claim.op != "==" and condition not in needs.others)
        return
    step = writer.proof.steps[int(label[1:]) - 1]
    small, big = claim.sides
    if step.rule == "holder":
        _holder(fact, context.expectations, needs)
    elif step.rule == "member" and big.op == "sum":
        needs.one_entry = True
    elif step.rule == "member" and not in_extreme and (big.op == "max" or small.op == "min"):
        entry = context.group(fact.small if big.op == "max" else fact.big)
        if not entry.unsigned:
            raise _UnclearError
        needs.constant.append(entry)
    elif step.rule == "absolute" and len(fact.small) == 1 and not in_extreme:
        kind = needs.one_sign if fact.small.unsigned else needs.others
        kind.append(_sign_condition(writer, fact.small))
    elif step.rule in ("product", "linear", "sum", "E", "max", "min"):
        needs.never |= _has_slack(writer, step, fact)
        for use in step.uses:
            _collect(writer, use, needs, in_extreme or step.rule in ("max", "min"))
    else:
        raise _UnclearError


def _holder(fact: Fact, expectations: bool, needs: _Needs) -> None:
    powers = fact.big.single()[0]
    mass = sum(powers.values(), Fraction(0))
    if not (all(power > 0 for power in powers.values()) and (mass == 1 or mass > 1 or mass < 1)):
        raise _UnclearError
    if not expectations and (mass > 1 or fact.small == ONE):
        needs.one_entry = True
    else:
        first, *bodies = [atom.parts[0] for atom in powers] + [ONE] * (mass < 1)
        needs.constant += [quotient(first, body) for body in bodies]


def _sign_condition(writer: ProofWriter, small: Poly) -> list[Inline]:
    if not small.unsigned:
        return [Relation(writer.spell(small), ">=", build.number(0))]
    (atom, *others) = small.atoms()
    if others or atom.kind not in ("sum", "E"):
        raise _UnclearError
    return [Whole(writer.spell(atom.parts[0])), " has one sign throughout"]


def _has_slack(writer: ProofWriter, step: Step, fact: Fact) -> bool:
    context = writer.context
    premises = [context.fact(writer.claims[use]) for use in step.uses]
    if step.rule == "linear":
        factors = [context.value(weight) for weight in step.weights]
        rest = fact.big - fact.small
        for premise, factor in zip(premises, factors, strict=True):
            rest -= factor * (premise.big - premise.small)
        if not all(x and x.constant for x in factors) or (rest and context.evident_sign(rest) != 1):
            raise _UnclearError
        return bool(rest)
    if step.rule != "product":
        return False
    parts = [(context.group(fact.small), Fraction(1)), (context.group(fact.big), Fraction(-1))]
    for premise, power in zip(premises, map(context.exponent, step.weights), strict=True):
        if not (power > 0 or premise.op == "=="):
            raise _UnclearError
        parts += [(context.group(premise.small), -power), (context.group(premise.big), power)]
    return power_product(parts) != ONE


def _proportions(writer: ProofWriter, constant: list[Poly]) -> list[list[Inline]]:
    """The monomials that must be the same at all entries, as few and as simple as can be."""
    monomials = [{a: e for a, e in x.single()[0].items() if a.varies} for x in constant]
    axes: list[Atom] = sorted({a for m in monomials for a in m}, key=Atom.order)
    rows = [
        tuple(monomial.get(atom, Fraction(0)) for atom in axes)
        for monomial in monomials
        if monomial
    ]
    if all(is_fixed(x) for row in rows for x in row):
        rows = [tuple(x * lcm(*(y.denominator for y in row)) for x in row) for row in echelon(rows)]
    else:
        rows = list(map(_without_common_factor, rows))
    conditions: list[list[Inline]] = []
    for row in dict.fromkeys(rows):
        pairs = [(atom, power) for atom, power in zip(axes, row, strict=True) if power]
        above = term(Fraction(1), [(a, e) for a, e in pairs if not e < 0])
        below = term(Fraction(1), [(a, -e) for a, e in pairs if e < 0])
        first, *second = [Whole(writer.spell(side)) for side in (above, below) if side != ONE]
        conditions.append(
            [first, " is proportional to ", *second] if second else [first, " is constant"]
        )
    return conditions


def _without_common_factor(row: tuple[Fraction, ...]) -> tuple[Fraction, ...]:
    """x^(p + 1) is proportional to y^(p + 1) just where x is to y."""
    first = next(x for x in row if x)
    divided = tuple(x / first for x in row)
    return divided if (first > 0 or first < 0) and all(map(is_fixed, divided)) else row
