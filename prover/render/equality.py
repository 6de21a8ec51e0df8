"""When a proved product or entropy bound is an equality: just when each step of its proof is."""

from dataclasses import dataclass, field
from fractions import Fraction
from math import lcm

from prover.kernel.algebra import ONE, Poly, power_product, quotient, term
from prover.kernel.atoms import Atom, all_parts, is_applied, is_reduced
from prover.kernel.certificate import Proof
from prover.kernel.inference import Fact
from prover.kernel.ratios import Exponent, fixed, is_fixed
from prover.kernel.statement import Relation
from prover.kernel.steps import Step
from prover.kernel.terms import Reduce, Var
from prover.language import build
from prover.matrices import echelon
from prover.render.document import Inline, Whole, listed
from prover.render.proof import ProofWriter


class _UnclearError(Exception):
    """A step whose case of equality has no simple form."""


@dataclass
class _Needs:
    """What equality asks for. ``constant`` has the terms that must be the same at all entries."""

    one_entry: bool = False
    never: bool = False
    constant: list[Poly] = field(default_factory=list)
    one_sign: list[list[Inline]] = field(default_factory=list)
    others: list[list[Inline]] = field(default_factory=list)


def describe_equality(proof: Proof) -> list[Inline]:
    """A sentence, or nothing if the proof does not tell."""
    statement, writer = proof.statement, ProofWriter.of(proof)
    (link, *others), context = statement.claim, writer.context
    if others or link.op not in ("<=", ">=") or link.is_entrywise:
        return []
    fact = context.fact(link)
    is_product = len(fact.small) == len(fact.big) == 1
    is_product &= not any(a.signed and not a.varies for a in fact.big.atoms())
    if not (is_product or any(step.rule in ("log-sum", "entropy") for step in proof.steps)):
        return []
    needs = _Needs()
    try:
        _collect(writer, f"S{len(proof.steps)}", needs)
    except _UnclearError:
        return []
    inner = [a for a in all_parts(fact.small.atoms() + fact.big.atoms()) if a.varies]
    inner = [a for a in inner if not is_applied(a, "log")]
    zeros = not all(map(context.nonzero, [*inner, *(a for a in fact.big.atoms() if not a.parts)]))
    opening = "Where nothing under a sum is 0, equality" if zeros else "Equality"
    if needs.never:
        return [f"{opening} never holds."]
    conditions = _proportions(writer, needs.constant)
    if needs.one_entry:
        conditions = [[Relation(Var(statement.length), "==", build.number(1))]]
    else:
        conditions += needs.one_sign
    conditions += needs.others
    if not conditions:
        return [f"{opening} always holds."]
    return [f"{opening} holds exactly when ", *listed(conditions), "."]


def _collect(writer: ProofWriter, label: str, needs: _Needs, in_extreme: bool = False) -> None:
    """Add to ``needs`` what makes this step, and all behind it, an equality."""
    context, claim = writer.context, writer.claims[label]
    fact = context.fact(claim)
    if label.startswith("H"):
        condition: list[Inline] = [f"({label}) is an equality"]
        if in_extreme:
            raise _UnclearError
        needs.never |= claim.strict
        if claim.op != "==" and condition not in needs.others:
            needs.others.append(condition)
        return
    step = writer.steps[int(label[1:]) - 1]
    small, big = claim.sides
    if step.rule == "holder":
        _holder(fact, context.expectations, needs)
    elif step.rule == "log-sum":
        needs.constant.append(quotient(*(context.group(context.value(x)) for x in step.weights)))
    elif step.rule == "entropy":
        needs.one_entry = True
    elif step.rule in ("substitute", "log", "exp"):
        _collect(writer, step.uses[0], needs, in_extreme)
    elif step.rule == "member" and big == Reduce("sum", small):
        needs.one_entry = True
    elif (
        step.rule == "member"
        and not in_extreme
        and (big == Reduce("max", small) or small == Reduce("min", big))
    ):
        entry = context.group(fact.small if big == Reduce("max", small) else fact.big)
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
    # With parameters, none of the three comparisons need hold throughout.
    if not (all(power > 0 for power in powers.values()) and (mass == 1 or mass > 1 or mass < 1)):
        raise _UnclearError
    if not expectations and (mass > 1 or fact.small == ONE):
        needs.one_entry = True
    else:
        first, *bodies = [atom.parts[0] for atom in powers] or [ONE]
        if mass < 1:
            # E(1) takes the rest of the weight.
            bodies.append(ONE)
        needs.constant += [quotient(first, body) for body in bodies]


def _sign_condition(writer: ProofWriter, small: Poly) -> list[Inline]:
    if not small.unsigned:
        return [Relation(writer.spell(small), ">=", build.number(0))]
    (atom, *others) = small.atoms()
    if others or not is_reduced(atom, "sum", "E"):
        raise _UnclearError
    return [Whole(writer.spell(atom.parts[0])), " has one sign throughout"]


def _has_slack(writer: ProofWriter, step: Step, fact: Fact) -> bool:
    """Whether the step claims plainly less than its premises give."""
    context = writer.context
    premises = [context.fact(writer.claims[use]) for use in step.uses]
    if step.rule == "linear":
        factors = [context.value(weight) for weight in step.weights]
        rest = fact.big - fact.small
        for premise, factor in zip(premises, factors, strict=True):
            rest -= factor * (premise.big - premise.small)
        rest = context.cleared(rest)
        are_positive = all(x and (x.constant or context.is_positive(x)) for x in factors)
        if not are_positive or (rest and context.evident_sign(rest) != 1):
            raise _UnclearError
        return bool(rest)
    if step.rule != "product":
        return False
    parts: list[tuple[Poly, Exponent]] = [
        (context.group(fact.small), Fraction(1)),
        (context.group(fact.big), Fraction(-1)),
    ]
    for premise, power in zip(premises, map(context.exponent, step.weights), strict=True):
        if not (power > 0 or premise.op == "=="):
            raise _UnclearError
        parts += [(context.group(premise.small), -power), (context.group(premise.big), power)]
    return power_product(parts) != ONE


def _proportions(writer: ProofWriter, constant: list[Poly]) -> list[list[Inline]]:
    """The monomials that must be the same at all entries, as few and as simple as can be."""
    monomials = [{a: e for a, e in x.single()[0].items() if a.varies} for x in constant]
    axes: list[Atom] = sorted({a for m in monomials for a in m}, key=lambda x: x.order())
    rows = [
        tuple(monomial.get(atom, Fraction(0)) for atom in axes)
        for monomial in monomials
        if monomial
    ]
    if all(is_fixed(x) for row in rows for x in row):
        reduced = echelon([list(map(fixed, row)) for row in rows])
        rows = [tuple(x * lcm(*(y.denominator for y in row)) for x in row) for row in reduced]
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


def _without_common_factor(row: tuple[Exponent, ...]) -> tuple[Exponent, ...]:
    """x^(p + 1) is proportional to y^(p + 1) just where x is to y."""
    first = next(x for x in row if x)
    divided = tuple(x / first for x in row)
    return divided if (first > 0 or first < 0) and all(map(is_fixed, divided)) else row
