"""Hypotheses in LaTeX that have the shape of a definition. Each defines, or is refused."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise, product

from prover.errors import InputError
from prover.kernel.statement import Domain, Relation, Shape
from prover.kernel.terms import Neg, Term, Var
from prover.language import build
from prover.language.draft import infinity
from prover.language.latex import events, quantities
from prover.language.latex.lowering import Lowering
from prover.language.latex.scope import Scope
from prover.language.latex.survey import Survey, mark_operators, vector_operands
from prover.language.latex.tree import (
    Group,
    NumberSet,
    Operator,
    Row,
    Sub,
    Tree,
    argument,
    inside,
    is_dots,
    labelled,
    listed,
    name_of,
    split_power,
    unbraced,
)
from prover.language.letters import INFINITY
from prover.language.parsing import COMPARISONS, Formula
from prover.language.vocabulary import is_index_letter

_DOMAINS: dict[Domain, tuple[Term, str, str, Term]] = {
    "real": (Neg(INFINITY), "<", "<", INFINITY),
    "positive": (build.number(0), "<", "<", INFINITY),
    "nonnegative": (build.number(0), "<=", "<", INFINITY),
}


@dataclass(frozen=True)
class Defining:
    """``name(formals) = meaning``. A family has its argument as a subscript."""

    name: str
    formals: tuple[str, ...]
    meaning: Tree
    is_family: bool = False

    def announce(self, lowering: Lowering) -> None:
        """Tells the draft of the name, before the body of any definition is read."""
        if self.is_family:
            lowering.draft.definitions.families.add(self.name)
        elif not self.formals:
            lowering.draft.totals.add(self.name)

    def define(self, lowering: Lowering) -> None:
        """Reads the body, and gives the definition to the draft."""
        scope = Scope(inside="sum", formals=frozenset(self.formals))
        body = lowering.term(self.meaning, scope)
        lowering.draft.definitions.define(self.name, self.formals, body, self.meaning.place)

    def restrict(self, lowering: Lowering, formula: Formula[Tree]) -> None:
        """Tells the draft of a condition on the formals, which each use must meet."""
        key = self.name, len(self.formals)
        for bound in self._bounds(lowering, formula):
            # A use of a_2 says itself that the n of k <= n is large enough.
            is_last = self.is_family and not {*bound.sides[1].names()} <= {*self.formals}
            if not (is_last or any(map(infinity, bound.sides))):
                lowering.draft.definitions.conditions.setdefault(key, []).append(bound)

    def _bounds(self, lowering: Lowering, formula: Formula[Tree]) -> Iterator[Relation]:
        """The comparisons in a chain, in x \\in [1, 2] or in k = 2, ..., n."""
        scope = Scope(inside="sum", formals=frozenset(self.formals))
        lists, relations = formula.lists, formula.relations
        subjects = [Var(name_of(x)) for x in lists[0] if name_of(x) in self.formals]
        if relations in (("in",), ("==",)):
            braced = inside(lists[1][0], "\\{\\}")
            values = listed(braced) if braced else lists[1]
            if len(values) > 1 and not is_dots(values[0]):
                yield from (Relation(x, ">=", lowering.term(values[0], scope)) for x in subjects)
                if not is_dots(values[-1]):
                    last = lowering.term(values[-1], scope)
                    yield from (Relation(x, "<=", last) for x in subjects)
            elif ends := events.interval(lowering, values[0], scope):
                for x in subjects:
                    yield from (Relation(ends[0], ends[1], x), Relation(x, ends[2], ends[3]))
        elif not any(map(is_dots, formula.items)):
            for sides, op in zip(pairwise(lists), relations, strict=False):
                for left, right in product(*sides) if op in COMPARISONS else ():
                    if {*self.formals} & {*left.letters(), *right.letters()}:
                        yield Relation(
                            lowering.term(left, scope), str(op), lowering.term(right, scope)
                        )


def defining(formula: Formula[Tree], lowering: Lowering) -> Defining | None:
    """What the formula defines, if it is a definition."""
    if formula.relations != ("==",) or len(formula.items) != 2:
        return None
    named, meaning = map(unbraced, formula.items)
    survey, nodes = lowering.survey, list(meaning.walk())
    has_aggregate = any(_is_aggregate(node) for node in nodes)
    indexed = {name_of(node.base) for node in nodes if isinstance(node, Sub)}
    if name_of(named) in indexed - {""} and has_aggregate:
        # In a = \sum a_i one letter has two meanings, so the total can't stay a variable.
        return Defining(name_of(named), (), meaning)
    if isinstance(named, Sub) and name_of(named.base) and name_of(named.base) not in indexed:
        return _family(named, meaning, survey, has_aggregate)
    if isinstance(named, Row) and len(named.items) == 2 and isinstance(named.items[1], Group):
        return _function(named, meaning, lowering, has_aggregate)
    _refuse_own_norm(named, nodes)
    return None


def _is_aggregate(node: Tree) -> bool:
    """Whether the node holds a big operator, or is dots, a norm or the like."""
    if isinstance(node, Row):
        return any(isinstance(item, Operator) for item in mark_operators(node.items))
    return is_dots(node) or bool(vector_operands(node))


def _family(named: Sub, meaning: Tree, survey: Survey, has_aggregate: bool) -> Defining | None:
    """The definition F_k = ..., or None if the equation is about each entry of a sequence."""
    letter, base = name_of(named.script), name_of(named.base)
    nodes = list(meaning.walk())
    if letter not in meaning.letters():
        return None
    is_subscript = any(
        isinstance(x, Sub) and name_of(x.base) and letter in x.script.letters() for x in nodes
    )
    is_applied = any(name_of(argument(x)) == letter for x in nodes)
    has_dots = any(map(is_dots, nodes))
    is_limit = any(isinstance(x, Operator) and letter in x.letters() for x in nodes)
    if is_index_letter(letter) and (is_subscript or is_applied) and not (has_dots or is_limit):
        return None
    if not has_aggregate and (base in survey.vectors or letter in survey.ends | {"n"}):
        return None
    return Defining(base, (letter,), meaning, is_family=True)


def _function(
    named: Row, meaning: Tree, lowering: Lowering, has_aggregate: bool
) -> Defining | None:
    """The definition h(x) = ..., or None if the equation is a condition, as p(i) = 1/n is."""
    head, content = named.items[0], argument(named.items[1])
    if not content or not (name := quantities.spelled(head)) or name[0].isdigit():
        return None
    formals = [name_of(x) for x in quantities.arguments(content)[0]]
    used, survey = set(meaning.letters()), lowering.survey
    if not set(formals) <= used or len(set(formals)) < len(formals) or name == "E":
        return None
    if isinstance(head, Operator) or name in lowering.draft.functions:
        return None
    if len(formals) == 1 and formals[0] in survey.indices and not has_aggregate:
        return None
    if isinstance(head, Sub) and name_of(head.script) in used - set(formals):
        name, formals = f"{name_of(head.base)}_", [name_of(head.script), *formals]
    if len(formals) == 1 and formals[0] in survey.indices:
        if any(name_of(argument(x)) == formals[0] for x in meaning.walk()):
            return None
    is_family = len(formals) == 1 and name == name_of(head) and formals[0] not in survey.vectors
    return Defining(name, tuple(formals), meaning, is_family and has_aggregate)


def _refuse_own_norm(named: Tree, nodes: list[Tree]) -> None:
    r"""Refuses \|v\| = \sum |v_i|, which may define the bars or say something of v."""
    bars = split_power(named)[0]
    if isinstance(bars, Sub) and bars.script.letters():
        bars = bars.base
    names = {name_of(x) for x in vector_operands(bars)} if inside(bars, "||||", "<>") else set()
    indexed = {name_of(x.base) for x in nodes if isinstance(x, Sub)}
    in_norms = {name for x in nodes for operand in vector_operands(x) for name in operand.letters()}
    if names and "" not in names and names <= indexed | in_norms:
        message = "this may define the norm or be a condition; write the sum itself in the claim"
        raise InputError(message, named.place)


def declared_function(lowering: Lowering, formula: Formula[Tree]) -> bool:
    """Take in "f convex on (0, \\infty)" or "f: R \\to R convex", if the formula is like that."""
    lists, relations = formula.lists, formula.relations
    if relations[-1:] not in (("convex",), ("concave",)):
        return False
    if not all(map(labelled, lists[0])) or relations[:-1] not in ((), ("|", "to")):
        raise InputError("expected the name of a function", lists[0][0].place)
    if len(formula.items) != len(lists[0]) + len(lists) - 1 or len(lists) > 3:
        raise InputError("expected one condition at a time", formula.items[-1].place)
    if lists[2:] and _interval(lowering, lists[2][0]) != _DOMAINS["real"]:
        raise InputError("expected a function into \\mathbb{R}", lists[2][0].place)
    where = _interval(lowering, lists[1][0]) if lists[1:] else _DOMAINS["real"]
    domain = next((name for name, ends in _DOMAINS.items() if ends == where), None)
    for name in map(labelled, lists[0]):
        shape = Shape("convex" if relations[-1] == "convex" else "concave", domain or "real")
        lowering.draft.declare_function(name, shape)
        if not domain:
            lowering.draft.intervals[name] = where
    return True


def _interval(lowering: Lowering, tree: Tree) -> tuple[Term, str, str, Term]:
    """The ends of a function's domain or range, and the relations at them."""
    for name, ends in _DOMAINS.items():
        if isinstance(tree, NumberSet) and tree.name == name:
            return ends
    if name_of(tree) == "I":
        # What holds for every interval holds for the whole line, and the other way round.
        lowering.draft.named_intervals.add("I")
        return _DOMAINS["real"]
    if found := events.interval(lowering, tree, Scope()):
        return found
    raise InputError("expected \\mathbb{R} or an interval for the function", tree.place)
