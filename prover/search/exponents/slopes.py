"""Cuts for a claim F_0 + a_1 F_1 + ... + a_k F_k >= 0 that lies on the board with arrows.

Where the board is lost, its duals give a family. On it the F_j have leading terms s_j * log(t),
or some other rate in common, and the claim needs s_0 + a_1 s_1 + ... + a_k s_k >= 0.

A face may belong to no one family, as the planes must be bent a little so that each wins alone at
its peg. The s_j are linear in a small bend, and the cut is their limit as it tends to 0.
"""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from fractions import Fraction
from functools import cached_property
from math import lcm

import numpy as np

from prover.errors import CertificateError, InputError
from prover.kernel.algebra import ONE, Poly, quotient, total
from prover.kernel.atoms import is_applied, is_reduced
from prover.kernel.balls import STEADY
from prover.kernel.context import Context
from prover.kernel.statement import Relation
from prover.kernel.terms import Reduce
from prover.kernel.valuation import Numbers, Valuation
from prover.language import build
from prover.search.counterexamples.families import plain_family
from prover.search.counterexamples.space import Space
from prover.search.exponents.limits import in_common, leading
from prover.search.exponents.polyhedron import Vector, violates
from prover.search.floats import at_sample
from prover.search.proofs.arrows.board import ArrowBoard
from prover.search.proofs.board import Direction
from prover.search.proofs.knowledge import Knowledge
from prover.search.proofs.lemmas import without
from prover.search.trials.repairs import Repair

_MOST_REPAIRS = 4
# How much smaller the bend is than any that could change the order of two powers.
_MARGIN = 2**64


def combination(parts: Sequence[Poly], weights: Sequence[Fraction]) -> Poly:
    return total(part.scaled(weight) for part, weight in zip(parts, weights, strict=True))


class Slopes:
    """``parts`` are the F_j. With ``unbounded``, a cut holds whatever constant is added to F_0."""

    def __init__(self, context: Context, parts: Sequence[Poly], *, unbounded: bool) -> None:
        self._knowledge, self._space = Knowledge(context), Space(context)
        self._parts, self._unbounded = parts, unbounded

    def cut(self, point: Vector) -> Vector | None:
        """A half-space that holds all true points, but not this one."""
        with np.errstate(all="ignore"), suppress(CertificateError, InputError, ZeroDivisionError):
            board = ArrowBoard(self._knowledge, combination(self._parts, (Fraction(1), *point)))
            for directions in _approaches(board):
                for repair in self._space.repairs[:_MOST_REPAIRS]:
                    with suppress(CertificateError, InputError):
                        limits = [self._limits(board, x, repair) for x in directions]
                        if (cut := _rational(_at_no_bend(limits))) and violates(point, cut):
                            return cut
        return None

    def _limits(self, board: ArrowBoard, direction: Direction, repair: Repair) -> list[Poly]:
        """The s_j on one family. The kernel sees that it meets the hypotheses."""
        if (family := plain_family(self._space, direction, repair)) is None:
            raise CertificateError("there is no such family")
        valuation = Valuation.of(self._space.statement, family, family=True)
        if not self._is_always_defined:
            valuation.check_admissible()
        elif any(map(valuation.violation, self._space.statement.hypotheses)):
            raise CertificateError("a hypothesis fails")
        reader = valuation.entries[0]
        terms = [board.forms.known(part).terms() for part in self._parts]
        values = [reader.expand(total(self._value(valuation, reader, x) for x in y)) for y in terms]
        rate, limits = in_common([leading(value) for value in values if value])
        if self._unbounded and rate <= STEADY:
            raise CertificateError("a constant makes up for this family")
        return [limits.pop(0) if value else value for value in values]

    def _value(self, family: Valuation, reader: Numbers, single: Poly) -> Poly:
        """Logarithms are multiplied in as they are. The kernel's product would ask for their
        signs, which it can't tell where they tend to 0."""
        context, spell = self._knowledge.context, self._knowledge.spell
        for atom, power in single.single()[0].items():
            inner = atom.body if is_reduced(atom, "sum", "E") else [atom]
            if power != 1 or not any(is_applied(x, "log") for x in inner):
                continue
            if atom.sign in (rest := without(context, single, atom)).atoms():
                continue
            if is_reduced(atom, "sum", "E"):
                blocks = zip(family.counts, family.entries, strict=True)
                own = total(k * self._value(family, x, atom.parts[0]) for k, x in blocks)
                own *= quotient(ONE, reader.group(family.length)) if atom.kind == "E" else ONE
            else:
                own = reader.value(spell(context.signed(atom)))
            return own * self._value(family, reader, rest)
        return reader.value(spell(single))

    @cached_property
    def _is_always_defined(self) -> bool:
        """If so it need not be evaluated, which fails where an entropy tends to 0."""
        statement, one = self._space.statement, build.number(1)
        idle = Relation(one, "<=", Reduce("E", one) if statement.has_expectation else one)
        with suppress(CertificateError, InputError):
            # A context refuses a term that is not in its claim, if that may be undefined.
            Context.of(replace(statement, claim=(idle,))).fact(statement.claim[0])
            return True
        return False


def _approaches(board: ArrowBoard) -> Iterator[list[Direction]]:
    """Whole directions at one, two and three times a tiny bend; or one that needs no bend."""
    for duals in board.duals():
        flat, bent = (board.planes(duals, Fraction(share)) for share in (0, 1))
        places = [at_sample(x) for peg in board.forms.pegs for x in board.forms.place(peg).values()]
        # Two powers of t that differ with no bend differ by far more than this one can move them.
        numbers = [*flat.numbers(), *bent.numbers(), *places]
        height = lcm(*(x.denominator for x in numbers)) * (1 + int(max(map(abs, numbers))))
        tiny = Fraction(1, _MARGIN * height**4)
        yield _whole([board.planes(duals, times * tiny) for times in (1, 2, 3)])
        yield _whole([flat])
    # One entry that is 1 shows the constant.
    yield [Direction([Fraction(0)], [{}], {})]


def _whole(directions: list[Direction]) -> list[Direction]:
    scale = lcm(*(x.denominator for direction in directions for x in direction.numbers()))
    return [direction.scaled(Fraction(scale)) for direction in directions]


def _at_no_bend(limits: list[list[Poly]]) -> list[Poly]:
    if len(limits) == 1:
        return limits[0]
    if any(a + c != b + b for a, b, c in zip(*limits, strict=True)):
        raise CertificateError("the slopes are not linear in the bend")
    return [a + a - b for a, b, _ in zip(*limits, strict=True)]


def _rational(limits: list[Poly]) -> Vector | None:
    """Without a common factor such as 1/log(2). None if more than that is irrational."""
    numbers = Numbers({})
    singles = [numbers.group(limit) for limit in limits]
    unit, cut = next(filter(None, singles), None), []
    for single in singles:
        if (size := quotient(single, unit).rational if single and unit else Fraction(0)) is None:
            return None
        cut.append(size * numbers.sign(single))
    return tuple(cut)
