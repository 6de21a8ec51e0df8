"""A claim about a few bounded numbers, confirmed in balls on ever smaller boxes."""

from collections.abc import Mapping
from contextlib import suppress
from fractions import Fraction

from flint import arb

from prover import clock, limits
from prover.errors import CertificateError
from prover.kernel.algebra import constant
from prover.kernel.balls import PRECISIONS, ball, precision
from prover.kernel.context import Context
from prover.kernel.enclosure import Balls, TieError
from prover.kernel.inference import Fact
from prover.kernel.ratios import fixed
from prover.kernel.statement import Relation
from prover.kernel.steps import Step, demand, is_given
from prover.kernel.terms import Var

Box = Mapping[str, tuple[Fraction, Fraction]]


def intervals(context: Context, step: Step, claim: Fact, premises: list[Fact]) -> None:
    """The weights are triples: a name and two rationals, between which it must be given to lie."""
    names, lows, highs = (step.weights[k::3] for k in range(3))
    demand(len(names) == len(highs) and all(isinstance(x, Var) for x in names), "it takes triples")
    box = {}
    for name, *ends in zip(names, lows, highs, strict=True):
        low, high = (fixed(context.exponent(end)) for end in ends)
        gaps = context.value(name) - constant(low), constant(high) - context.value(name)
        demand(all(is_given(context, premises, gap) for gap in gaps), "a bound is not given")
        box[name.names()[0]] = low, high
    demand(holds_on(step.claim, box, limits.BOXES), "the balls don't confirm it")


def holds_on(claim: Relation, whole: Box, boxes: int) -> bool:
    """Whether its sides are apart on each part of the box, after at most so many halvings."""
    pending = [whole]
    with precision(PRECISIONS[0]):
        while pending and boxes and whole:
            clock.remaining()
            box, boxes = pending.pop(), boxes - 1
            if not _are_apart(claim, box):
                name = max(box, key=lambda x: _share(box[x], whole[x]))
                (low, high), middle = box[name], sum(box[name]) / Fraction(2)
                if _share(box[name], whole[name]) < Fraction(1, 2**limits.HALVINGS):
                    return False
                pending += [{**box, name: (low, middle)}, {**box, name: (middle, high)}]
    return not pending


def _share(part: tuple[Fraction, Fraction], whole: tuple[Fraction, Fraction]) -> Fraction:
    return (part[1] - part[0]) / (whole[1] - whole[0] or 1)


def _are_apart(claim: Relation, box: Box) -> bool:
    values: dict[str, arb] = {x: ball(low).union(ball(high)) for x, (low, high) in box.items()}
    with suppress(TieError, CertificateError):
        small, big = map(Balls(values).value, claim.sides)
        return bool(small < big)
    return False
