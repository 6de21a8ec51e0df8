"""A false statement made true: what the search finds, and what is told of it."""

from dataclasses import dataclass
from fractions import Fraction

from prover.kernel.certificate import Proof
from prover.kernel.syntax import Expr


@dataclass(frozen=True)
class Repair:
    """``powers`` has each changed factor, with its old and new power."""

    proof: Proof
    powers: list[tuple[Expr, Fraction, Fraction]]
    factor_on_larger_side: Expr | None
    allows_equality: bool
