"""A statement in the making: what its parts say of each name, and the rules that settle it."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from typing import cast

from prover.errors import InputError, Place
from prover.kernel.syntax import AGGREGATES, Domain, Expr, Relation, Statement
from prover.language import build, vocabulary
from prover.language.ranges import INDEX, LENGTH, Layout, Ranges

_STRENGTH: list[Domain] = ["real", "nonnegative", "positive"]
_FAMOUS_CONSTANTS = ("pi", "e")


@dataclass
class Draft:
    claim: list[Relation] = field(default_factory=list)
    hypotheses: list[Relation] = field(default_factory=list)
    roles: dict[str, str] = field(default_factory=dict)
    domains: dict[str, Domain] = field(default_factory=dict)
    declared: list[Expr] = field(default_factory=list)
    ranges: Ranges = field(default_factory=Ranges)
    index_letters: list[str] = field(default_factory=list)
    whole_numbers: list[Expr] = field(default_factory=list)
    symbols: dict[str, object] = field(default_factory=dict)

    def set_role(self, name: Expr, role: str) -> None:
        if self.roles.setdefault(name.name, role) != role:
            message = f"{name.name} is a {self.roles[name.name]} elsewhere, and a {role} here"
            raise InputError(message + "; give one of them another letter", name.place)

    def declare(self, name: Expr, word: str) -> None:
        """Take in a declaration such as ``x real`` or ``c scalar``."""
        if name.op != "name":
            raise InputError(f"expected a name before '{word}'", name.place)
        if word == "length":
            self.ranges.length_letter = name.name
        elif word == "index":
            self.index_letters.insert(0, name.name)
            self.roles[name.name] = word
        elif word in vocabulary.ROLE_WORDS:
            self.set_role(name, word)
        else:
            both = cast(Domain, word), self.domains.get(name.name, "real")
            self.domains[name.name] = max(both, key=_STRENGTH.index)
            self.declared.append(name)

    def finish(self) -> Statement:
        names = {name for relation in self.claim + self.hypotheses for name in relation.names()}
        layout = self.ranges.settle(names)
        index = self._index_letter({*names, layout.length})
        self._fill_in(layout, index, names)
        nodes = {
            node.name: node
            for relation in reversed(self.claim + self.hypotheses)
            for node in reversed(list(relation.walk()))
            if node.op == "name"
        }
        order = [name for relation in self.claim + self.hypotheses for name in relation.names()]
        variables = [name for name in dict.fromkeys(order) if name not in (layout.length, index)]
        if self.roles.get(layout.length) == "sequence":
            message = f"{layout.length} is the length, so it can't also name a sequence"
            raise InputError(
                message, nodes[layout.length].place if layout.length in nodes else None
            )
        scalars = self._scalars(variables, layout.length)
        domains, hypotheses = self._domains(variables)
        statement = Statement(
            tuple(self.claim),
            tuple(hypotheses),
            {name: domains[name] for name in variables if name not in scalars},
            {name: domains[name] for name in variables if name in scalars},
            layout.length,
            index,
            layout.index_set,
        )
        self._refuse_doubtful(statement, nodes)
        return statement

    def _index_letter(self, taken: set[str]) -> str:
        for letter in self.index_letters:
            if letter not in taken or self.roles.get(letter) == "index":
                return letter
        return vocabulary.fresh("ijk", taken)

    def _fill_in(self, layout: Layout, index: str, names: set[str]) -> None:
        if INDEX in names and layout.index_set:
            raise InputError(f"the members of {layout.index_set} need not be numbers")
        shift = [build.number(layout.start - 1)] if layout.start != 1 else []
        letters = {LENGTH: build.name(layout.length), INDEX: build.add([build.name(index), *shift])}
        if names & letters.keys():
            for relations in (self.claim, self.hypotheses):
                relations[:] = [
                    build.on_sides(relation, lambda side: build.substitute(side, letters))
                    for relation in relations
                ]
        self.hypotheses += layout.ties

    def _scalars(self, variables: list[str], length: str) -> set[str]:
        """A name is a scalar if the claim uses it outside every aggregate."""
        unsettled = [name for name in variables if name not in self.roles]
        scalars = {name for name in variables if self.roles.get(name) == "scalar"}
        scalars.update(name for link in self.claim for name in _bare(link) if name in unsettled)
        # A name that only hypotheses use is a sequence, the weaker reading, wherever it matters.
        inside = _inside(self.claim + self.hypotheses)
        loose = {name for name in unsettled if name not in inside}
        while True:
            fixed = scalars | loose | {length}
            beside_sequence = [h for h in self.hypotheses if not set(_bare(h)) <= fixed]
            if not (entrywise := loose & {name for h in beside_sequence for name in _bare(h)}):
                return scalars | loose
            loose -= entrywise

    def _domains(self, variables: list[str]) -> tuple[dict[str, Domain], list[Relation]]:
        """Each name's domain, and the hypotheses that say more than a domain does."""
        defined = {name for h in self.hypotheses for name in _defined(h)} & set(variables)
        hypotheses = []
        for hypothesis in self.hypotheses:
            small, big = hypothesis.sides
            is_sign = hypothesis.op in ("<", "<=", ">", ">=") and build.literal(small) == 0
            if is_sign and big.op == "name" and big.name in variables and big.name not in defined:
                self.declare(big, "positive" if hypothesis.strict else "nonnegative")
            elif hypothesis not in hypotheses:
                hypotheses.append(hypothesis)
        sides = [side for r in self.claim + hypotheses for side in (r.left, r.right)]
        real = {name for side in sides for name in _under_bars(side)}
        real -= {name for side in sides for name in _under_roots(side)}
        real |= defined | {name for h in hypotheses for name in _allowed_below_zero(h)}
        defaults: dict[str, Domain] = {v: "real" if v in real else "positive" for v in variables}
        return {**defaults, **self.domains}, hypotheses

    def _refuse_doubtful(self, statement: Statement, nodes: dict[str, Expr]) -> None:
        lengths = {statement.length, *(r.letter for r in self.ranges.of_sums)}
        for declared in self.declared:
            if declared.name not in nodes and declared.name not in lengths:
                raise InputError(f"{declared.name} does not occur in the statement", declared.place)
        for whole in self.whole_numbers:
            if whole.name not in lengths:
                advice = f"give bounds for {whole.name or 'it'} instead"
                raise vocabulary.outside("whole-number variables", whole.place, advice)
        for name in statement.scalars:
            base, _, suffix = name.rpartition("_")
            if base in statement.sequences and (suffix.isdigit() or suffix == statement.length):
                raise vocabulary.outside(f"single entries such as {name}", nodes[name].place)
        summed = _inside(statement.claim + statement.hypotheses)
        for name in (x for x in _FAMOUS_CONSTANTS if x in nodes and x not in self.domains):
            if name in statement.scalars or not (name in summed or name in self.roles):
                message = f"the constant {name} is outside the language; for a variable of that "
                raise InputError(message + f"name, assume {name} > 0", nodes[name].place)
        for node in statement.walk():
            if node.op in ("pow", "norm"):
                for name in node.args[1].names():
                    raise vocabulary.outside("variables in exponents", _place_of(name, node))
            if node.op in AGGREGATES and not statement.varies(node.args[0]):
                for name in node.args[0].names():
                    if name in statement.scalars and name not in self.roles:
                        message = (
                            f"{name} stands both inside and outside a sum, so it may be a "
                            f"sequence or a scalar; assume '{name} sequence' or '{name} scalar'"
                        )
                        raise InputError(message, _place_of(name, node))


def _place_of(name: str, within: Expr) -> Place | None:
    places = [node.place for node in within.walk() if node.op == "name" and node.name == name]
    return places[-1] or within.place


def _bare(relation: Relation) -> list[str]:
    """The names outside every aggregate."""
    pending, found = [relation.left, relation.right], []
    while pending:
        node = pending.pop()
        if node.op == "name":
            found.append(node.name)
        elif node.op not in AGGREGATES:
            pending += node.args
    return found


def _inside(relations: Iterable[Relation]) -> set[str]:
    """The names under some aggregate."""
    aggregates = [node for r in relations for node in r.walk() if node.op in AGGREGATES]
    return {name for node in aggregates for name in node.args[0].names()}


def _defined(hypothesis: Relation) -> list[str]:
    """The name that ``name == expression`` defines. It takes the expression's sign."""
    for named, meaning in (hypothesis.sides, hypothesis.sides[::-1]):
        if hypothesis.op == "==" and named.op == "name" and named.name not in meaning.names():
            return [named.name]
    return []


def _under_bars(expr: Expr) -> list[str]:
    return [n for node in expr.walk() if node.op in ("abs", "norm") for n in node.args[0].names()]


def _under_roots(expr: Expr) -> Iterator[str]:
    """The names whose sign reaches a fractional power."""
    for node in expr.walk():
        power = build.literal(node.args[1]) if node.op == "pow" else 1
        pending = [node.args[0]] if power is None or power.denominator != 1 else []
        while pending:
            base = pending.pop()
            even = base.op == "pow" and (build.literal(base.args[1]) or 1) % 2 == 0
            if base.op == "name":
                yield base.name
            elif base.op not in ("abs", *AGGREGATES) and not even:
                pending += base.args


def _allowed_below_zero(hypothesis: Relation) -> list[str]:
    """x >= -1 and x <= 0 say that x need not be positive."""
    small, big = hypothesis.sides
    if hypothesis.op in ("<", "<=", ">", ">="):
        if big.op == "name" and small.op == "neg":
            return [big.name]
        if small.op == "name" and (big.op == "neg" or build.literal(big) == 0):
            return [small.name]
    if hypothesis.op == "!=" and small.op == "name" and build.literal(big) == 0:
        return [small.name]
    return []
