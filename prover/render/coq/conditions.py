"""Where a statement is defined, which is all that it speaks of."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace

from prover.kernel.definitions import meaning_of
from prover.kernel.statement import Domain, Relation
from prover.kernel.terms import (
    ALL,
    FIRST,
    Apply,
    Call,
    Defined,
    Inv,
    Mul,
    Pow,
    Reduce,
    Term,
    is_logarithmic,
)
from prover.language import build
from prover.render.coq.facts import Kind
from prover.render.coq.notation import Notation
from prover.render.coq.spellings import unfolded

DOMAINS: dict[Domain, Kind] = {"positive": Kind.Strict, "nonnegative": Kind.Weak, "real": Kind.Any}
_NO_WEIGHT = Mul((FIRST,))


@dataclass(frozen=True)
class Condition:
    """The term has this kind of sign wherever none of the ``guards`` is 0."""

    term: Term
    kind: Kind
    guards: tuple[Term, ...] = ()

    @property
    def is_entrywise(self) -> bool:
        return any(x.free for x in (self.term, *self.guards))

    @property
    def relations(self) -> list[Relation]:
        """That each guard is not 0, and last the sign that follows from those."""
        zero = build.number(0)
        if self.kind is Kind.Apart:
            own = Relation(self.term, "!=", zero)
        else:
            own = Relation(zero, "<" if self.kind is Kind.Strict else "<=", self.term)
        return [*(Relation(guard, "!=", zero) for guard in self.guards), own]


def conditions_of(relations: Iterable[Relation], notation: Notation) -> list[Condition]:
    """What must hold for them to be defined, inner parts first."""
    sides = (side for relation in relations for side in relation.sides)
    return list(dict.fromkeys(x for side in sides for x in _conditions(side, notation)))


def split_logarithms(product: Mul) -> tuple[Term, list[Term]]:
    """The product of the other factors, and the logarithms that need no value where that is 0."""
    others = [x for x in product.factors if not is_logarithmic(x)]
    logarithms = [x for x in product.factors if is_logarithmic(x)]
    return Mul(tuple(others)) if others else _NO_WEIGHT, logarithms


def _conditions(
    term: Term, notation: Notation, guards: tuple[Term, ...] = ()
) -> Iterator[Condition]:
    statement = notation.context.statement
    if isinstance(term, Defined):
        yield from _conditions(meaning_of(term), notation, guards)
        return
    # Only part of the entries, or under a guard perhaps none, need be defined.
    if isinstance(term, Reduce) and (guards or term.free or term.range != ALL):
        return
    if isinstance(term, Apply) and term.function == "log_base":
        term = unfolded(term, statement)
        # A quotient of logarithms is no product with a guard.
        for part in term.args:
            yield from _conditions(part, notation, guards)
        return
    weight, logarithms = split_logarithms(term) if isinstance(term, Mul) else (term, [])
    for part in term.args:
        is_guarded = part in logarithms and weight != _NO_WEIGHT
        yield from _conditions(part, notation, (*guards, weight) if is_guarded else guards)
    yield from (replace(x, guards=guards) for x in _own(term, notation))


def _own(term: Term, notation: Notation) -> Iterator[Condition]:
    """What its outermost operation asks of the operands."""
    match term:
        case Inv(operand):
            yield Condition(operand, Kind.Apart)
        case Pow(base, exponent) if power := notation.rational(exponent):
            if power.denominator % 2 == 0:
                yield Condition(base, Kind.Strict if power < 0 else Kind.Weak)
            elif power < 0:
                yield Condition(base, Kind.Apart)
        case Apply("log", (operand,)):
            yield Condition(operand, Kind.Strict)
        case Call(function, operand):
            if (domain := notation.context.statement.functions[function].domain) != "real":
                yield Condition(operand, DOMAINS[domain])
