"""A statement in the making: what its parts say of each name, and the rules that settle it."""

from dataclasses import dataclass, field
from typing import cast

from prover.errors import InputError
from prover.kernel.syntax import Domain, Expr, Relation, Statement, check_counts
from prover.language import build, defaults, doubts, subsets, vocabulary
from prover.language.ranges import INDEX, LENGTH, Layout, Ranges

_STRENGTH: list[Domain] = ["real", "nonnegative", "positive"]


@dataclass
class Draft:
    claim: list[Relation] = field(default_factory=list)
    hypotheses: list[Relation] = field(default_factory=list)
    roles: dict[str, str] = field(default_factory=dict)
    stated_roles: set[str] = field(default_factory=set)
    unindexed_sums: list[Expr] = field(default_factory=list)
    domains: dict[str, Domain] = field(default_factory=dict)
    declared: list[Expr] = field(default_factory=list)
    ranges: Ranges = field(default_factory=Ranges)
    index_letters: list[str] = field(default_factory=list)
    whole_numbers: list[Expr] = field(default_factory=list)
    symbols: dict[str, object] = field(default_factory=dict)

    def set_role(self, name: Expr, role: str) -> None:
        if self.roles.setdefault(name.name, role) != role:
            message = f"{name.name} is a {self.roles[name.name]} elsewhere, and a {role} here"
            advice = "; give it an index, write an inner product, or use another letter"
            raise InputError(message + advice, name.place)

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
            self.stated_roles.add(name.name)
        else:
            both = cast(Domain, word), self.domains.get(name.name, "real")
            self.domains[name.name] = max(both, key=_STRENGTH.index)
            self.declared.append(name)

    def finish(self) -> Statement:
        names = {name for relation in self.claim + self.hypotheses for name in relation.names()}
        check_counts(len(self.claim), len(self.hypotheses), len(names - {LENGTH, INDEX}))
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
        parameters = defaults.parameters(self.claim, self.hypotheses, variables, self.roles)
        roles = dict.fromkeys(parameters, "scalar") | self.roles
        scalars = defaults.scalars(self.claim, self.hypotheses, variables, roles, layout.length)
        hypotheses = self._take_signs(variables)
        domains: dict[str, Domain] = dict.fromkeys(variables, "positive")
        domains |= defaults.domains(self.claim, hypotheses, {*variables} - scalars, self.domains)
        domains |= dict.fromkeys(parameters, "real")
        domains |= self.domains
        statement = Statement(
            tuple(self.claim),
            tuple(hypotheses),
            {name: domains[name] for name in variables if name not in scalars},
            {name: domains[name] for name in variables if name in scalars},
            layout.length,
            index,
            layout.index_set,
        )
        doubts.refuse_doubtful(self, statement, nodes)
        subsets.refuse_two_readings(statement, self.ranges)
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

    def _take_signs(self, variables: list[str]) -> list[Relation]:
        """Turn x > 0 and x >= 0 into domains, and return the hypotheses that say more."""
        defined = {name for h in self.hypotheses for name in defaults.defined_by(h)}
        hypotheses = []
        for hypothesis in self.hypotheses:
            small, big = hypothesis.sides
            is_sign = hypothesis.op in ("<", "<=", ">", ">=") and build.literal(small) == 0
            if is_sign and big.op == "name" and big.name in variables and big.name not in defined:
                self.declare(big, "positive" if hypothesis.strict else "nonnegative")
            else:
                hypotheses.append(hypothesis)
        return list(dict.fromkeys(hypotheses))
