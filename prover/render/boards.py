"""A proof or a refutation, read as peg games."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from dataclasses import replace
from fractions import Fraction
from operator import mul

from prover.errors import CertificateError, InputError
from prover.kernel.algebra import ONE, Poly, alone, magnitude, power_product, quotient
from prover.kernel.atoms import Symbol, is_reduced
from prover.kernel.certificate import Outcome, Proof, Refutation
from prover.kernel.context import Context
from prover.kernel.inference import Fact
from prover.kernel.ratios import fixed
from prover.kernel.steps import Step
from prover.kernel.valuation import Numbers, Valuation
from prover.language.spelling import Speller
from prover.render.game import Board, Escape, Game, Move, Peg, Point, in_legal_order, with_pegs
from prover.render.proof import ProofWriter


def games(outcome: Outcome) -> list[Game]:
    """One for each product of Hölder steps in a proof, or one for a refuted product."""
    if outcome.statement.parameters:
        return []
    if isinstance(outcome, Proof):
        return list(_won(outcome))
    if isinstance(outcome, Refutation):
        # A side may vanish on the family, and then has no rate of growth.
        with suppress(CertificateError, InputError):
            return list(_lost(outcome))
    return []


class Axes:
    """The factors under the sums in some products. Their exponents place the pegs."""

    def __init__(self, context: Context, products: Iterable[Poly]) -> None:
        spell = Speller(context)
        found = {x for product in products for atom in product.atoms() for x in atom.body}
        names = list(context.statement.sequences)
        self.atoms = sorted(
            found,
            key=lambda x: (
                names.index(x.name) if isinstance(x, Symbol) and x.varies else len(names),
                x.order(),
            ),
        )
        self.written = [spell(alone(atom)) for atom in self.atoms]
        self.origin: Point = (Fraction(0),) * len(self.atoms)

    def pegs(self, product: Poly) -> list[Peg]:
        """One for each sum in it."""
        return [
            (tuple(fixed(atom.body.get(x, Fraction(0))) for x in self.atoms), fixed(power))
            for atom, power in product.single()[0].items()
        ]


def _won(proof: Proof) -> Iterator[Game]:
    writer = ProofWriter.of(proof)
    context = writer.context
    steps = {f"S{number}": step for number, step in enumerate(proof.steps, 1)}
    facts = {x: context.fact(step.claim) for x, step in steps.items() if step.rule == "holder"}
    for label, powers, is_whole in _products(context, steps):
        played = [x for x in facts if powers.get(x)]
        axes = Axes(context, (side for x in played for side in (facts[x].small, facts[x].big)))
        moves = [
            replace(move, step=writer.title(int(x[1:])))
            for x in played
            for move in _moves(axes, facts[x], powers[x], context.expectations)
        ]
        named = [label] if is_whole else played
        titles = (writer.title(int(x[1:])) for x in named)
        name = "" if named == [f"S{len(steps)}"] else ", ".join(titles)
        if start := _cleared_by(moves):
            ordered = in_legal_order(start, moves)
            yield Game(axes.written, start, context.expectations, ordered, step=name)


def _products(
    context: Context, steps: Mapping[str, Step]
) -> Iterator[tuple[str, dict[str, Fraction], bool]]:
    """The outermost steps that multiply Hölder steps, or that are one.

    Each comes as its label, the power of each Hölder step in it, and whether that is all of it.
    """
    parts = {label: [(label, Fraction(1))] for label, x in steps.items() if x.rule == "holder"}
    only_holder = set(parts)
    products = {label: step for label, step in steps.items() if step.rule == "product"}
    for label, step in products.items():
        uses = zip(step.uses, (fixed(context.exponent(x)) for x in step.weights), strict=True)
        parts[label] = [(x, w * power) for use, power in uses for x, w in parts.get(use, ())]
        if only_holder.issuperset(step.uses):
            only_holder.add(label)
    inner = {use for step in products.values() for use in step.uses}
    for label in (label for label in steps if parts.get(label) and label not in inner):
        powers: dict[str, Fraction] = defaultdict(Fraction)
        for part, power in parts[label]:
            powers[part] += power
        yield label, powers, label in only_holder


def _cleared_by(moves: Iterable[Move]) -> Board:
    """The board that is empty after these moves."""
    pegs: list[Peg] = []
    for move in moves:
        pegs += move.taken
        if move.put:
            pegs.append((move.put[0], -move.put[1]))
    return with_pegs({}, pegs)


def _moves(axes: Axes, fact: Fact, power: Fraction, expectations: bool) -> list[Move]:
    """The moves that make a power of one Hölder step, two pegs at a time."""
    sources = [(point, weight * power) for point, weight in axes.pegs(fact.big)]
    mass = sum((weight for _, weight in sources), Fraction(0))
    if expectations and mass < power:
        sources.append((axes.origin, power - mass))
    if not sources:
        return []
    joined, *others = sources
    joins = []
    for other in others:
        weight = joined[1] + other[1]
        mean = tuple(
            (a * joined[1] + b * other[1]) / weight
            for a, b in zip(joined[0], other[0], strict=True)
        )
        if other[0] != joined[0]:
            joins.append(Move("holder", (joined, other), (mean, weight)))
        joined = mean, weight
    target = axes.pegs(fact.small)[0][0] if fact.small != ONE else None
    if expectations or (target is not None and mass == power):
        return joins
    if target is not None and target != axes.origin:
        return [Move("monotonicity", ((target, -power),), (joined[0], -mass)), *joins]
    return [*joins, Move("length", ((axes.origin, mass - power * (target is not None)),), None)]


def _lost(refutation: Refutation) -> Iterator[Game]:
    """The board of the term that grows fastest against the larger side, if there is one."""
    statement = refutation.statement
    context = Context.of(statement)
    fact, spell = context.fact(statement.claim[refutation.link - 1]), Speller(context)
    family = Valuation.of(statement, refutation.family, family=True) if refutation.family else None

    def degree(reader: Numbers, product: Poly) -> Fraction:
        return reader.degree(reader.value(spell(product)))

    needs, resources = (
        magnitude(side).terms() for side in (_opened(context, fact.small), fact.big)
    )
    if family and needs:
        needs = [max(needs, key=lambda need: degree(family.entries[0], need))]
    if len(needs) != 1 or len(resources) != 1:
        return
    ratio = quotient(resources[0], needs[0])
    sums = {a: e for a, e in ratio.single()[0].items() if is_reduced(a, "sum", "E")}
    if not sums or any(a.parts and a not in sums and not a.constant for a in ratio.atoms()):
        return
    product = power_product(
        (context.over_entries(a.kind, magnitude(a.parts[0])), e) for a, e in sums.items()
    )
    axes = Axes(context, [product])
    pegs = axes.pegs(product)
    if context.expectations:
        # E(1) is 1, so the origin has whatever weight balances the others.
        pegs.append((axes.origin, -sum((w for _, w in pegs), Fraction(0))))
    board = with_pegs({}, pegs)
    yield Game(axes.written, board, context.expectations, (), _escapes(family, axes, board))


def _escapes(family: Valuation | None, axes: Axes, board: Board) -> list[Escape]:
    """The family's blocks, if they send the pegs' product to 0: a sign or a scalar may do it."""
    if family is None or not all(e.value(x) for e in family.entries for x in axes.written):
        return []
    escapes = [
        Escape(entry.degree(count), tuple(entry.degree(entry.value(x)) for x in axes.written))
        for entry, count in zip(family.entries, family.counts, strict=True)
    ]

    def growth(point: Point) -> Fraction:
        return max(sum(map(mul, x.direction, point), x.size) for x in escapes)

    return escapes if sum(weight * growth(point) for point, weight in board.items()) < 0 else []


def _opened(context: Context, side: Poly) -> Poly:
    """A sum over several terms is several sums, unless opening it would subtract."""
    expanded = context.expand(side)
    return expanded if all(c > 0 for c in expanded.values()) else side
