"""A link between expectations, as the same link between what they average.

If that holds at each outcome, it holds on average. So Pr[A] <= Pr[B] follows from [A] <= [B].
"""

from dataclasses import replace

from prover.refereeing.paper.conditions import Premise, Step
from prover.refereeing.paper.nodes import (
    ORDERS,
    RANDOM_OPERATORS,
    Node,
    Nodes,
    is_random_operator,
    is_symbol,
    letters,
    listed,
    sides,
    walk,
)
from prover.refereeing.paper.notation import DISTRIBUTIONS
from prover.refereeing.reading import shapes
from prover.refereeing.reading.names import UnreadableError

CONVENTION = "what holds at each outcome holds on average"
ONE_MEASURE = "a probability is under the distribution that the link names"
_INDICATOR = Node("word", r"\mathbb{1}")


def at_each_outcome(step: Step) -> Step:
    """The link between the things averaged.

    Raises UnreadableError unless each term is a constant, or one times an expectation.
    """
    measures: set[Nodes] = set()
    averaged: set[str] = set()

    def stripped(term: Nodes) -> Nodes:
        at = next((k for k, x in enumerate(term) if is_random_operator(x)), len(term))
        coefficient, operand = term[:at], term[at + 1 :]
        is_divided = (
            bool(coefficient)
            and coefficient[-1].kind == "sign"
            and coefficient[-1].head != r"\cdot"
        )
        if (
            not _is_constant(coefficient, step)
            or is_divided
            or any(x.kind == "sign" and x.head not in (r"\cdot", "/") for x in coefficient)
        ):
            raise UnreadableError
        if at == len(term):
            return term
        kind = RANDOM_OPERATORS[term[at].name]
        if len(operand) != 1 or term[at].sup or kind not in ("E", "Pr"):
            raise UnreadableError
        measures.add(term[at].sub)
        averaged.update(
            _outside_expectations(operand[0].content if operand[0].is_in("(", "[") else operand)
        )
        if operand[0].is_in("(", "[", r"\{"):
            if operand[0].sub or operand[0].sup:
                raise UnreadableError
            operand = (Node("bracket", "(", operand[0].args, close=")"),)
        elif kind == "Pr":
            raise UnreadableError
        dot = (Node("sign", r"\cdot"),) if coefficient and coefficient[-1].head != r"\cdot" else ()
        return (*coefficient, *dot, *([_INDICATOR] if kind == "Pr" else []), *operand)

    def side(nodes: Nodes) -> Nodes:
        parts, signs = shapes.terms(nodes)
        return tuple(
            x
            for part, sign in zip(parts, [*signs, None], strict=True)
            for x in (*stripped(part), sign)
            if x
        )

    left, right = side(step.left), side(step.right)
    if len(measures) != 1:
        raise UnreadableError
    left, relation, right = _thresholds(left, step.relation, right) or (left, step.relation, right)
    distributions = {x.left[0].head for x in step.premises if x.is_simplex}
    random = averaged - step.notation.positive - distributions
    premises = tuple(
        replace(x, trusted=False) if _may_be_event(x, random) else x for x in step.premises
    )
    doubt = "it need not hold at each outcome"
    return replace(step, left=left, relation=relation, right=right, premises=premises, doubt=doubt)


def _thresholds(left: Nodes, relation: str, right: Nodes) -> tuple[Nodes, str, Nodes] | None:
    """The link a <= b, from which [X < a] <= [X < b] follows. None if it has another shape."""
    events = [sides(x[1].content) for x in (left, right) if len(x) == 2 and x[0] == _INDICATOR]
    if len(events) < 2 or any(len(signs) != 1 for _, signs in events):
        return None
    ((one, first), (sign,)), ((other, second), (other_sign,)) = events
    if one != other or sign.head != other_sign.head or sign.head not in ORDERS:
        return None
    if relation not in ("=", r"\le", r"\ge") or len(listed(first + second)) > 1:
        return None
    return (first, relation, second) if sign.head in ("<", r"\le") else (second, relation, first)


def under_its_measure(step: Step) -> Step | None:
    """The link with Pr_p for a plain Pr, if each E and Var is under p. Otherwise None."""
    operators = [x for x in walk(step.left + step.right) if is_random_operator(x)]
    plain = {x for x in operators if not x.sub and RANDOM_OPERATORS[x.name] == "Pr"}
    measures = {x.sub for x in operators if x not in plain}
    if not plain or len(measures) != 1 or not is_symbol(measure := measures.pop()):
        return None
    is_mixed = any(x.sub and RANDOM_OPERATORS[x.name] == "Pr" for x in operators)
    if is_mixed or measure[0].name not in DISTRIBUTIONS:
        return None
    left, right = (
        tuple(replace(x, sub=measure) if x in plain else x for x in side)
        for side in (step.left, step.right)
    )
    return replace(step, left=left, right=right)


def _is_constant(nodes: Nodes, step: Step) -> bool:
    notation = step.notation
    used = letters(nodes)
    is_plain = not any(
        x.kind == "letter" and (letters(x.sub) or notation.kind(x) == "random") for x in walk(nodes)
    )
    return (
        is_plain and used.union(*(notation.depends.get(x, ()) for x in used)) <= notation.positive
    )


def _outside_expectations(nodes: Nodes) -> set[str]:
    found: set[str] = set()
    for before, node in zip((None, *nodes), nodes, strict=False):
        if not (is_random_operator(node) or (before and is_random_operator(before))):
            found |= {node.head} if node.kind == "letter" else set()
            found.update(*map(_outside_expectations, node.args))
    return found


def _may_be_event(premise: Premise, random: set[str]) -> bool:
    is_sure = premise.is_authors or premise.defines or premise.source == "theorem"
    return not (is_sure or random.isdisjoint(_outside_expectations(premise.left + premise.right)))
