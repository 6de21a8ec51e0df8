"""The peg game as a transport problem: bound one product by a geometric mean of others.

Each sum, maximum or minimum that may need a bound is a *sink*. Sums send it weight, and so do
the facts about single entries, until the exponents that arrive are its own. One balance
equation for each atom then says that the steps multiply to the goal.

For a product of sums, let sink j lie at v_j with the power -b_j, and source k at u_k with the
power a_k. The unknowns x_jk >= 0 are the weights that are sent:

    sum over j of x_jk       = a_k         each source is used up
    sum over k of x_jk * u_k = b_j * v_j   the exponents that arrive are the sink's
    sum over k of x_jk      >= b_j         Hölder's inequality, and beyond that monotonicity
"""

from collections import defaultdict
from collections.abc import Hashable, Iterator
from dataclasses import dataclass, field
from fractions import Fraction

import numpy as np

from prover.kernel.algebra import LENGTH, ONE, Poly, quotient
from prover.kernel.atoms import Atom, Reduced, Symbol, is_reduced
from prover.kernel.ratios import Exponent
from prover.search.floats import Floats
from prover.search.linear.program import Program
from prover.search.linear.transport import Transport
from prover.search.proofs.knowledge import (
    AT_LEAST_ONE_ENTRY,
    Knowledge,
    Link,
    exponents,
    log_coefficient,
)

# Among proofs with one constant, prefer few facts and short moves.
_TIE_BREAK = 1e-5
# What a column adds to a proof's length: a hypothesis, another fact, a sink, and that n >= 1.
_HYPOTHESIS, _FACT, _SINK, _LENGTH = 3.0, 2.0, 0.5, 0.1
_PLUS, _MINUS = Fraction(1), Fraction(-1)

# E[1] is 1, so the normal form has no atom for it; but it can be bounded like any other.
UNIT_EXPECTATION = Reduced("E", ONE)


@dataclass
class Flow:
    """What one sink takes in, for ``weight`` of itself."""

    weight: Exponent = Fraction(0)
    sums: dict[Reduced, Exponent] = field(default_factory=dict)
    links: dict[Link, Exponent] = field(default_factory=dict)


@dataclass
class Plan:
    """A solution: the weights of the resources' geometric mean, and the steps to take."""

    shares: list[Exponent]
    links: dict[Link, Exponent]
    flows: dict[Reduced, Flow]


@dataclass(frozen=True)
class Direction:
    """A family: blocks of t^count entries with values t^exponents, and the scalars' exponents."""

    counts: list[Fraction]
    blocks: list[dict[str, Fraction]]
    scalars: dict[str, Fraction]

    def numbers(self) -> list[Fraction]:
        return [*self.counts, *(x for part in (*self.blocks, self.scalars) for x in part.values())]

    def scaled(self, factor: Fraction) -> "Direction":
        parts = (*self.blocks, self.scalars)
        *blocks, scalars = [{name: x * factor for name, x in part.items()} for part in parts]
        return Direction([count * factor for count in self.counts], blocks, scalars)


class Board:
    """``need`` <= constant * (a geometric mean of ``resources``), as a linear program."""

    def __init__(self, knowledge: Knowledge, need: Poly, resources: list[Poly]) -> None:
        self.knowledge, self.need, self.resources = knowledge, need, resources
        self._columns: list[dict[int, Exponent]] = []
        self.roles: list[tuple[Reduced | None, Reduced | Link | int | None]] = []
        self.log_constants: list[float] = []
        self._effort: list[float] = []
        self._rows: dict[Hashable, int] = {}
        self._entrywise = any(poly.varies for poly in (need, *resources))
        self.target: dict[int, Exponent] = {
            self._row(atom): power for atom, power in exponents(need).items()
        }
        self.target[self._row("shares")] = _PLUS
        for index, resource in enumerate(resources):
            column = {self._row(atom): power for atom, power in exponents(resource).items()}
            self._add(
                {**column, self._row("shares"): _PLUS}, None, index, -log_coefficient(resource)
            )
        links = knowledge.links([need, *resources])
        links = [link for link in links if not link.ratio.constant or link.lemma.number]
        wanted = [exponents(quotient(need, resource)) for resource in resources]
        sinks, sources = self._lay_out(wanted, links)
        is_pure = len(resources) == 1 and not links and knowledge.sum_kind == "sum"
        goal = wanted[0] if is_pure else None
        self.transport = Transport(sinks, sources, self._row, goal)
        self.program = Program(len(self._rows), self._columns, self.target, self.transport)

    @property
    def is_plain(self) -> bool:
        """Whether every solution gives the same constant."""
        return len(self.resources) == 1 and not any(self.log_constants[1:])

    def costs(self, *, tidy: bool = True) -> Floats:
        """The logarithm of the constant; if ``tidy``, plus a little for a longer proof."""
        logs = np.concatenate([self.log_constants, np.zeros(len(self.transport))])
        if not tidy:
            return logs
        effort = np.concatenate([self._effort, self.transport.efforts()])
        return np.asarray(logs + effort * (1.0 if self.is_plain else _TIE_BREAK))

    def _row(self, key: Hashable) -> int:
        return self._rows.setdefault(key, len(self._rows))

    def _add(
        self,
        column: dict[int, Exponent],
        sink: Reduced | None,
        source: Reduced | Link | int | None,
        log_constant: float = 0.0,
        effort: float = 0.0,
    ) -> None:
        self._columns.append(column)
        self.roles.append((sink, source))
        self.log_constants.append(log_constant)
        self._effort.append(effort)

    def _lay_out(
        self, wanted: list[dict[Atom, Exponent]], links: list[Link]
    ) -> tuple[list[Reduced], list[Reduced]]:
        """Add every column but the transport's, and return its sinks and sources."""
        wanted = wanted + [exponents(quotient(link.upper, link.lower)) for link in links]
        powers = [
            (atom, power)
            for product in wanted
            for atom, power in product.items()
            if is_reduced(atom, "sum", "E", "max", "min") and not atom.signed
        ]
        # The steps bound a minimum from below, so it is a sink where it stands on the larger side.
        sinks = list(dict.fromkeys(a for a, e in powers if (e < 0 if a.kind == "min" else e > 0)))
        sums = list(dict.fromkeys(a for a, e in powers if a.kind in ("sum", "E") and e < 0))
        entry_links = [link for link in links if link.ratio.varies]
        if self.knowledge.sum_kind == "E":
            sinks.append(UNIT_EXPECTATION)
            entries_of_sums = []
        else:
            if LENGTH in sums or entry_links or (sums and (links or not sinks)):
                links = [*links, AT_LEAST_ONE_ENTRY]
                sinks = list(dict.fromkeys([*sinks, LENGTH]))
                sums = list(dict.fromkeys([*sums, LENGTH]))
            needed = self._entrywise or any(sink.kind != "sum" for sink in sinks)
            proper = [atom for atom in sums if needed and atom != LENGTH]
            entries_of_sums = [self.knowledge.entry_of_sum(atom) for atom in proper]
        for link in links + entries_of_sums:
            if self._entrywise or not link.ratio.varies:
                self._add_link(None, link)
        for sink in sinks:
            self._add_sink(sink)
            for link in entry_links + ([] if is_reduced(sink, "sum", "E") else entries_of_sums):
                self._add_link(sink, link)
        return [sink for sink in sinks if is_reduced(sink, "sum", "E")], sums

    def _add_link(self, sink: Reduced | None, link: Link) -> None:
        """A column for a fact. Within a sink it bounds the sink's entries."""
        column = {
            self._row((sink, atom) if sink and atom.varies else atom): power
            for atom, power in exponents(link.ratio).items()
        }
        effort = (
            _HYPOTHESIS if link.lemma.number else _LENGTH if link is AT_LEAST_ONE_ENTRY else _FACT
        )
        self._add(column, sink, link, -log_coefficient(link.ratio), effort)

    def _add_sink(self, sink: Reduced) -> None:
        """A column for the weight of the sink that is bounded, and one for its spare mass."""
        # A lower bound on a minimum is an upper bound on the reciprocal of each entry.
        turn = _MINUS if sink.kind == "min" else _PLUS
        column = {self._row((sink, atom)): -turn * power for atom, power in sink.body.items()}
        if sink != UNIT_EXPECTATION:
            column[self._row(sink)] = turn
        if is_reduced(sink, "sum", "E"):
            # A sum may take in more than its own weight (monotonicity), an E less (Jensen).
            mass = self._row((sink, "mass"))
            self._add({mass: _MINUS if sink.kind == "sum" else _PLUS}, sink, 0, effort=_SINK)
            column[mass] = _MINUS
        self._add(column, sink, None, effort=_SINK)

    def plan(self, values: dict[int, Exponent]) -> Plan:
        """A solution of the program, sorted by what its columns stand for."""
        plan = Plan([Fraction(0)] * len(self.resources), {}, defaultdict(Flow))
        for index, value in sorted(values.items()):
            later = index - len(self.roles)
            sink, source = self.roles[index] if later < 0 else self.transport.ends(later)
            if isinstance(source, Link):
                (plan.flows[sink].links if sink else plan.links)[source] = value
            elif sink is None:
                assert isinstance(source, int)
                plan.shares[source] = value
            elif source is None:
                plan.flows[sink].weight = value
            elif isinstance(source, Reduced):
                plan.flows[sink].sums[source] = value
        return plan

    def mixtures(self) -> list[list[int]]:
        """The sets of columns that are terms of one bracket in one product, for AM-GM."""
        found: dict[object, list[int]] = defaultdict(list)
        for index, (sink, source) in enumerate(self.roles):
            if isinstance(source, Link) and source.part_of:
                found[sink, source.part_of].append(index)
        return list(found.values())

    def directions(self) -> Iterator[Direction]:
        """Families along which the goal fails, read off the dual: one block for each sink."""
        sinks = list(dict.fromkeys(sink for sink, _ in self.roles if sink))
        for prices in self.program.obstructions():
            blocks: dict[Reduced | None, dict[str, Fraction]] = {s: {} for s in sinks}
            counts, scalars = dict.fromkeys([*sinks, None], Fraction(0)), {}
            for key, row in self._rows.items():
                sink, atom = key if isinstance(key, tuple) else (None, key)
                price = prices.get(row, Fraction(0))
                if atom == "mass":
                    counts[sink] = price
                elif isinstance(atom, Symbol) and atom.varies:
                    blocks.setdefault(sink, {})[atom.name] = price
                elif isinstance(atom, Symbol):
                    scalars[atom.name] = price
            blocks = blocks or {None: {}}
            # Under E only the proportions count, and the dual gives them as negative powers.
            fewest = min(counts.values()) if self.knowledge.sum_kind == "E" else Fraction(0)
            sizes = [max(Fraction(0), counts[sink] - fewest) for sink in blocks]
            pairs = zip(sizes, blocks.values(), strict=True)
            distinct = {(size, *block.items()): (size, block) for size, block in pairs}.values()
            yield Direction([size for size, _ in distinct], [x for _, x in distinct], scalars)
