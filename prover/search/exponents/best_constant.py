"""The smallest factor on the larger side that makes a statement true."""

from dataclasses import dataclass, replace
from fractions import Fraction

from prover.kernel.algebra import ONE, Poly, quotient
from prover.kernel.balls import eventual_sign
from prover.kernel.certificate import Proof, Refutation, Undecided
from prover.kernel.statement import Relation, Statement
from prover.kernel.terms import Aggregate, Call, Entry, Index, Mul, Number, Term, Var
from prover.kernel.valuation import Numbers, Valuation
from prover.language import build
from prover.language.spelling import Speller
from prover.search.decide import decide
from prover.search.exponents.outer import up_to_constant

_ROUNDS = 6
# Shares of a constant that suffices, at which to look for a first counterexample.
_SHARES = (Fraction(999, 1000), Fraction(1, 1000))


@dataclass(frozen=True)
class Constant:
    """``proof`` is of the statement with ``value`` in it. If ``sharp``, an instance attains it."""

    value: Poly
    proof: Proof
    sharp: bool


def scaled(statement: Statement, factor: Poly) -> Statement:
    """With the factor on the larger side, and equality allowed."""
    (link,) = statement.claim
    small, big = link.sides
    if factor != ONE:
        if isinstance(small, Number) and link.op[0] == ">":
            small = _spell(quotient(Numbers({}).value(small), factor))
        else:
            parts = big.args if isinstance(big, Mul) else [big]
            numbers = [Numbers({}).value(part) for part in parts if _is_number(part)]
            whole = _spell(Numbers({}).product([factor, *numbers]))
            big = build.tidy(build.mul([whole, *(part for part in parts if not _is_number(part))]))
    left, right = (big, small) if link.op[0] == ">" else (small, big)
    return replace(statement, claim=(Relation(left, link.op[0] + "=", right),))


def _is_number(term: Term) -> bool:
    return not any(isinstance(node, Var | Entry | Index | Call | Aggregate) for node in term.walk())


def best_constant(statement: Statement) -> Constant | Refutation | Undecided:
    """The constant; or if none was found, the outcome of the claim with <~.

    Each counterexample's ratio is a lower bound, so one at which a proof succeeds is best.
    """
    rough = decide(up_to_constant(statement))
    if not isinstance(rough, Proof):
        return rough
    assert rough.constant is not None
    enough = Numbers({}).value(rough.constant)
    for share in _SHARES:
        found = decide(scaled(statement, enough.scaled(share)), thorough=False)
        for _ in range(_ROUNDS):
            if not isinstance(found, Refutation) or not (ratio := _ratio(statement, found)):
                break
            found = decide(scaled(statement, ratio))
            if isinstance(found, Proof):
                return Constant(ratio, found, sharp=True)
    if eventual_sign(enough - ONE) == 1 and isinstance(
        found := decide(scaled(statement, ONE)), Proof
    ):
        return Constant(ONE, found, sharp=False)
    found = decide(scaled(statement, enough))
    return Constant(enough, found if isinstance(found, Proof) else rough, sharp=False)


def _ratio(statement: Statement, refutation: Refutation) -> Poly | None:
    """The smaller side over the larger at the counterexample, if both are positive."""
    assert refutation.counterexample is not None
    valuation = Valuation.of(statement, refutation.counterexample)
    reader = valuation.entries[0]
    small, big = map(reader.group, valuation.sides(statement.claim[0])[0])
    return quotient(small, big) if reader.sign(small) == reader.sign(big) == 1 else None


_spell = Speller(Numbers({}))
