"""From a solved board to lemmas: for each sink, the entries, then monotonicity, then Hölder."""

from collections import defaultdict
from dataclasses import dataclass
from fractions import Fraction

from prover.kernel.algebra import LENGTH, ONE, Poly, alone, power_product, quotient, term
from prover.kernel.atoms import Atom, Reduced
from prover.kernel.context import Context
from prover.kernel.ratios import Exponent, fixed, is_fixed
from prover.kernel.rules.arithmetic import may_cancel
from prover.kernel.terms import Reduction
from prover.search.proofs.board import Board, Flow, Plan
from prover.search.proofs.knowledge import AT_LEAST_ONE_ENTRY, Knowledge, Link, geometric_mean
from prover.search.proofs.lemmas import Lemma, Powers, by_product

# In a proof with more sinks, Hölder and monotonicity make one step, which spares a sum in between.
_MANY_SINKS = 20


class _MayBeZeroError(Exception):
    """The plan cancels a quantity that may be 0."""


@dataclass(frozen=True)
class Bound:
    """The powers multiply to need <= factor * prod resource^share."""

    powers: Powers
    factor: Poly
    shares: list[Exponent]

    @property
    def strict(self) -> bool:
        return any(lemma.op == "<" for lemma, _ in self.powers)


def derive(board: Board, plan: Plan) -> Bound | None:
    knowledge, context = board.knowledge, board.knowledge.context
    try:
        powers = _joined(knowledge, plan.links)
        for sink, flow in plan.flows.items():
            if len(plan.flows) > _MANY_SINKS and _is_one_step(sink, flow):
                mixture = term(Fraction(1), [(x, w / flow.weight) for x, w in flow.sums.items()])
                powers.append((Lemma(alone(sink), "<=", mixture, "holder"), flow.weight))
            else:
                powers += _bound_sink(knowledge, sink, flow)
    except _MayBeZeroError:
        return None
    merged: dict[tuple[Poly, str, Poly], tuple[Lemma, Exponent]] = {}
    for lemma, power in powers:
        earlier, so_far = merged.get(fact := (lemma.small, lemma.op, lemma.big), (lemma, 0))
        merged[fact] = earlier, so_far + power
    powers = [(lemma, power) for lemma, power in merged.values() if power]
    if not _cancels(context, board.need, powers):
        return None
    mean = power_product(zip(board.resources, plan.shares, strict=True))
    return Bound(powers, quotient(_reached(context, board.need, powers), mean), plan.shares)


def _reached(context: Context, start: Poly, powers: Powers) -> Poly:
    """The bound on ``start`` that the powers multiply to."""
    factors: list[tuple[Poly, Exponent]] = [(start, Fraction(1))]
    for lemma, power in powers:
        factors += [(context.group(lemma.big), power), (context.group(lemma.small), -power)]
    return power_product(factors)


def _cancels(context: Context, positive: Poly, powers: Powers) -> bool:
    links = []
    for lemma, _ in powers:
        small, big = context.group(lemma.small), context.group(lemma.big)
        links += [(small, big), (big, small)] if lemma.op == "==" else [(small, big)]
    return may_cancel(context, positive, links)


def _joined(knowledge: Knowledge, links: dict[Link, Exponent]) -> list[tuple[Lemma, Exponent]]:
    """Several terms of one bracket give a better constant through AM-GM than one by one."""
    brackets: dict[Atom | Link, dict[Link, Exponent]] = defaultdict(dict)
    for link, power in links.items():
        brackets[link.part_of or link][link] = power
    powers = []
    for bracket, members in brackets.items():
        if isinstance(bracket, Atom) and len(members) > 1 and all(map(is_fixed, members.values())):
            weight, parts = sum(members.values(), Fraction(0)), bracket.parts[0].terms()
            shares = {link.lower: power / weight for link, power in members.items()}
            weights = [fixed(shares.get(part, Fraction(0))) for part in parts]
            powers.append((knowledge.am_gm(geometric_mean(parts, weights), parts, weights), weight))
        else:
            powers += [(link.lemma, power * link.direction) for link, power in members.items()]
    return powers


def _is_one_step(sink: Reduced, flow: Flow) -> bool:
    """Whether the sink is a sum that other sums bound, with no fact about its entries."""
    return sink.kind == "sum" and bool(flow.weight) and not flow.links and sink not in flow.sums


def _bound_sink(knowledge: Knowledge, sink: Reduced, flow: Flow) -> list[tuple[Lemma, Exponent]]:
    context, kind = knowledge.context, knowledge.sum_kind
    powers: list[tuple[Lemma, Exponent]] = []
    mass, weight, body = sum(flow.sums.values(), Fraction(0)), flow.weight, sink.parts[0]
    if not weight:
        # The exponents that arrive cancel out, which bounds the constant 1.
        weight, body = mass or Fraction(1), ONE
        powers += [(AT_LEAST_ONE_ENTRY.lemma, mass)] if mass else []
    if flow.links:
        entries = _joined(knowledge, {link: x / weight for link, x in flow.links.items()})
        aggregate = sink.kind if flow.weight or mass else None
        powers.append((_through_entries(context, aggregate, body, entries), weight))
    if not mass:
        return powers
    sources = {source: x / mass for source, x in flow.sums.items()}
    if kind == "E":
        sources = {source: share * mass / weight for source, share in sources.items()}
    if kind == sink.kind == "sum" and mass == flow.weight and not flow.links:
        middle = alone(sink)
    else:
        entry = power_product((source.parts[0], x) for source, x in sources.items())
        middle = context.over_entries(kind, entry)
    mixture = term(Fraction(1), sources.items())
    if middle != mixture:
        powers.append((Lemma(middle, "<=", mixture, "holder"), mass if kind == "sum" else weight))
    if kind == "sum" and mass > weight and middle == alone(LENGTH):
        powers.append((AT_LEAST_ONE_ENTRY.lemma, mass - weight))
    elif kind == "sum" and mass > weight:
        ratio, (atom,) = mass / weight, middle.atoms()
        outer = context.over_entries(kind, power_product([(atom.parts[0], ratio)]))
        powers.append((Lemma(outer, "<=", power_product([(middle, ratio)]), "holder"), weight))
    return powers


def _through_entries(context: Context, kind: Reduction | None, body: Poly, powers: Powers) -> Lemma:
    """Bound each entry of ``body`` (from below, for a minimum), and pass to the aggregate."""
    if kind == "min":
        inverse = [(lemma, -power) for lemma, power in powers]
        small, big = _reached(context, body, inverse), body
    else:
        small, big = body, _reached(context, body, powers)
    doubtful = [
        (atom, -power)
        for side in (small, big)
        for atom, power in side.single()[0].items()
        if power < 0 and not context.nonzero(atom)
    ]
    small, big = (side * term(Fraction(1), doubtful) for side in (small, big))
    if not _cancels(context, small, powers):
        raise _MayBeZeroError
    strict = any(x.op == "<" for x, _ in powers) and all(map(context.nonzero, big.atoms()))
    entrywise = by_product(small, "<" if strict else "<=", big, powers)
    if not kind:
        return entrywise
    only, power = powers[0]
    if len(powers) == 1 and power == 1 and (only.small, only.big) == (small, big):
        entrywise = only
    return over_all_entries(context, kind, entrywise)


def over_all_entries(context: Context, kind: Reduction, entrywise: Lemma) -> Lemma:
    strict = entrywise.op == "<" and (kind == "E" or not context.expectations)
    small, big = (context.over_entries(kind, side) for side in (entrywise.small, entrywise.big))
    return Lemma(small, "<" if strict else "<=", big, kind, (entrywise,))
