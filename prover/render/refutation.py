"""A refutation in words: why the statement fails, and where."""

from collections.abc import Iterator
from fractions import Fraction

from prover.kernel.algebra import ONE, Poly, alone, quotient
from prover.kernel.atoms import Symbol
from prover.kernel.balls import GROWING, Rate
from prover.kernel.certificate import Refutation
from prover.kernel.evaluation import Instance, Lines
from prover.kernel.ratios import fixed
from prover.kernel.statement import Relation, Statement
from prover.kernel.terms import Apply, Call, Term, Var
from prover.kernel.valuation import Numbers, Valuation
from prover.language import build, vocabulary
from prover.language.defaults import defined_by
from prover.language.printing import show_number
from prover.language.repair import Repair
from prover.language.spelling import Speller
from prover.render.decimals import decimal, distinct_decimals
from prover.render.document import (
    Approximately,
    Block,
    Display,
    Inline,
    Paragraph,
    Table,
    Vector,
    Whole,
    listed,
)
from prover.render.reading import has_length

_LONGEST_VECTOR = 8
_SIMPLE_NUMBER = 10**6
_T = Var(GROWING.name)


def describe_refutation(refutation: Refutation) -> Iterator[Block]:
    statement, instance, family = refutation.statement, refutation.counterexample, refutation.family
    if len(statement.claim) > 1:
        yield Paragraph([f"Link {refutation.link} of the chain fails:"], "Refuted.")
        yield Display.of(statement.claim[refutation.link - 1])
        yield Paragraph(explain(refutation))
    else:
        yield Paragraph(explain(refutation), "Refuted.")
    if family and not (instance and _is_plain_scaling(refutation, family)):
        yield from _values(
            statement, family, "Family." if _is_moving(family) else "Counterexample."
        )
    if instance:
        yield from _values(statement, instance, "Counterexample.")
        yield Paragraph(_both_sides(refutation))


def describe_repair(repair: Repair) -> Iterator[Block]:
    powers: list[list[Inline]] = [
        ["the power of ", base, " from ", build.number(old), " to ", build.number(new)]
        for base, old, new in repair.powers
    ]
    changes: list[list[Inline]] = [["changing ", *listed(powers)]] if powers else []
    if repair.factor_on_larger_side:
        changes.append(["multiplying the larger side by ", repair.factor_on_larger_side])
    if repair.allows_equality:
        changes.append(["allowing equality"])
    first, *rest = listed(changes, ", and " if len(powers) > 1 else " and ")
    parts = [str(first).capitalize(), *rest, " leads to a true inequality, which has been proved:"]
    yield Paragraph(parts, "Repair.")
    yield Display.of(*repair.proof.statement.claim)


def explain(refutation: Refutation) -> list[Inline]:
    """One sentence on why it fails: by a rate of growth, a sign, a zero or a ratio."""
    if refutation.family:
        link = refutation.statement.claim[refutation.link - 1]
        return [
            *_growth(refutation.statement, link, refutation.family),
            ", so no constant factor helps.",
        ]
    valuation, left, right = evaluate(refutation)
    reader = valuation.entries[0]
    if not (excess := reader.sign(left - right)):
        return ["The two sides can be equal."]
    # A defined name, such as the n of a sum from 0 to n, is no choice of the counterexample.
    defined = {name for h in refutation.statement.hypotheses for name in defined_by(h)}
    chosen = [x for entry in valuation.entries for v, x in entry.names.items() if v not in defined]
    signs = {1, *map(reader.sign, chosen)}
    if min(signs) < 1:
        return ["It can fail with negative numbers." if -1 in signs else "It can fail at a 0."]
    if reader.sign(left) > 0 and reader.sign(right) > 0:
        ratio = quotient(reader.group(left), reader.group(right))
        times = _number(ratio, distinct_decimals(ratio, ONE)[0])
        return ["The left side can be ", *times, " times the right."]
    return [f"The left side can be {'larger' if excess > 0 else 'smaller'} than the right."]


def evaluate(refutation: Refutation) -> tuple[Valuation, Poly, Poly]:
    """The counterexample, and the failing link's left and right side on it."""
    assert refutation.counterexample is not None
    link = refutation.statement.claim[refutation.link - 1]
    valuation = Valuation.of(refutation.statement, refutation.counterexample)
    return valuation, *_left_and_right(link, valuation.violation(link))


def _left_and_right(link: Relation, sides: tuple[Poly, Poly] | None) -> tuple[Poly, Poly]:
    assert sides is not None
    return (sides[1], sides[0]) if link.op.startswith(">") else sides


def _both_sides(refutation: Refutation) -> list[Inline]:
    valuation, left, right = evaluate(refutation)
    reader = valuation.entries[0]
    left, right = reader.settled(left), reader.settled(right)
    if not (difference := reader.settled(left - right)):
        return ["Both sides are ", *_number(left, decimal(left)), "."]
    digits = distinct_decimals(left, right)
    parts = ["The left side is ", *_number(left, digits[0])]
    parts += [" and the right side is ", *_number(right, digits[1])]
    if digits[0] == digits[1]:
        parts += ["; they differ by ", *_number(difference, decimal(difference))]
    if refutation.statement.claim[refutation.link - 1].is_entrywise:
        parts.append(" at one of the entries")
    return [*parts, "."]


def _number(value: Poly, digits: str) -> list[Inline]:
    exact = value.rational
    if exact is None or max(abs(exact.numerator), exact.denominator) > _SIMPLE_NUMBER:
        return ["about ", Approximately(digits)]
    if exact.denominator < 10:
        return [build.number(exact)]
    return [build.number(exact), " (about ", Approximately(digits), ")"]


def _is_plain_scaling(refutation: Refutation, family: Instance) -> bool:
    """Whether the words of ``explain`` say all that there is to the family."""
    return _T not in explain(refutation) and bool(_scaled_name(refutation.statement, family))


def _is_moving(family: Instance) -> bool:
    counts = [block.count for block in family.blocks]
    values = [x for block in family.blocks for x in block.values.values()]
    return any(expr.names() for expr in (*counts, *values, *family.scalars.values()))


def _scaled_name(statement: Statement, family: Instance) -> tuple[str, Fraction] | None:
    """The one variable that the family scales, and by which power of t, if that is all it does."""
    valuation = Valuation.of(statement, family, family=True)
    moving = {
        (name, value.single()[0].get(GROWING) if len(value) == 1 else None)
        for entry in valuation.entries
        for name, value in entry.names.items()
        if not value.constant
    }
    if len(moving) != 1:
        return None
    ((name, power),) = moving
    everywhere = not any(
        entry.names[name].constant for entry in valuation.entries if entry.names[name]
    )
    return (name, fixed(power)) if power and everywhere else None


def _growth(statement: Statement, link: Relation, family: Instance) -> list[Inline]:
    """How the two sides of the link grow along the family, in words."""
    valuation = Valuation.of(statement, family, family=True)
    reader, sides = valuation.entries[0], _left_and_right(link, valuation.escape(link))
    signs = [reader.sign(side) for side in sides]
    opening: list[Inline] = ["As ", _T, " grows in the family below"]
    if scaled := _scaled_name(statement, family):
        opening = ["As ", Whole(Var(scaled[0])), " shrinks" if scaled[1] < 0 else " grows"]
    if signs[0] != signs[1]:
        words = [("0", "positive", "negative")[sign] for sign in signs]
        opening = opening if _is_moving(family) else ["At the point below"]
        return [*opening, f", the left side is {words[0]} and the right side is {words[1]}"]
    rates = [reader.rate(side) for side in sides]
    if scaled and not any(rate.log_power for rate in rates):
        left, right = (show_number(rate.power / scaled[1]) for rate in rates)
        name = Whole(Var(scaled[0]))
        return [
            *opening,
            f", the left side has degree {left} in ",
            name,
            f" and the right side degree {right}",
        ]
    orders = list(map(_order, rates))
    opening = ["As ", _T, " grows in the family below"] if scaled else opening
    return [
        *opening,
        ", the left side is of order ",
        orders[0],
        " and the right side of order ",
        orders[1],
    ]


def _order(rate: Rate) -> Term:
    bases = _T, build.apply("log", _T)
    return build.mul(build.power(x, power) for x, power in zip(bases, rate, strict=True) if power)


def _function(statement: Statement, name: str, lines: Lines) -> Relation:
    """The function's value at u, as the greatest or the least of its lines."""
    u, reader = Symbol(vocabulary.fresh("uvw", statement.scalars)), Numbers({})
    values = (reader.value(slope) * alone(u) + reader.value(height) for slope, height in lines)
    options = tuple(map(Speller(reader), values))
    choice = "greatest" if statement.functions[name].curvature == "convex" else "least"
    return Relation(
        Call(name, Var(u.name)), "==", Apply(choice, options) if options[1:] else options[0]
    )


def _values(statement: Statement, instance: Instance, lead: str) -> Iterator[Block]:
    """The instance as vectors if it is short, and else as a table of blocks."""
    settings: list[Inline] = [Relation(Var(v), "==", x) for v, x in instance.scalars.items()]
    settings += [_function(statement, name, lines) for name, lines in instance.functions.items()]
    valuation = Valuation.of(statement, instance, family=True)
    length = valuation.length.rational
    if statement.sequences and (length is None or length > _LONGEST_VECTOR):
        what = "equally likely outcomes" if statement.has_expectation else "blocks of equal entries"
        yield Paragraph(["Take ", *listed([*settings, f"these {what}"]), ":"], lead)
        names = list(statement.sequences)
        rows = [[block.count, *(block.values[name] for name in names)] for block in instance.blocks]
        yield Table(["how many", *(Whole(Var(name)) for name in names)], rows)
        return
    for name in statement.sequences:
        entries = [block.values[name] for block in instance.blocks]
        repeats = [int(Numbers({}).exponent(block.count)) for block in instance.blocks]
        settings.append(
            Vector(name, [x for x, k in zip(entries, repeats, strict=True) for _ in range(k)])
        )
    ending = "."
    if statement.has_expectation:
        ending = ", as constants." if length == 1 else f" on {length} equally likely outcomes."
    elif statement.sequences or has_length(statement):
        size = Speller(valuation.entries[0])(valuation.length)
        settings.insert(0, Relation(Var(statement.length), "==", size))
    yield Paragraph(["Take ", *listed(settings), ending] if settings else [], lead)
