"""The role of a name, where the statement declares none. The relations are still in letters."""

from collections.abc import Collection, Iterable, Mapping, Sequence

from prover.kernel.definitions import OF_RANDOM_VARIABLES
from prover.kernel.statement import Relation, exponents_in, is_rational_in
from prover.kernel.terms import Apply, Defined, Entry, Index, Pow, Reduce, Term, Var
from prover.language import build

# Letters that authors keep for constants.
_CONSTANTS = frozenset("a b c k m t alpha beta gamma lambda mu sigma tau theta".split())
# Those, and the letters that they keep for bounds.
BOUNDS = _CONSTANTS | set("B C K L M R delta eps epsilon varepsilon".split())


def constants(
    claim: Sequence[Relation],
    hypotheses: Sequence[Relation],
    roles: Mapping[str, str],
    undeclared: Collection[str],
) -> set[str]:
    """Those of e and pi that stand for the constants, and not for variables.

    A bound such as e > 0 makes a variable. ``undeclared`` are the names that have no declaration.
    """
    relations = [*claim, *hypotheses]
    found = {x for x in ("e", "pi") if x in undeclared and roles.get(x, "scalar") == "scalar"}
    if not found:
        return found
    for small, big in (hypothesis.sides for hypothesis in hypotheses):
        if build.literal(small) is not None or build.literal(big) is not None:
            found -= {name_of(small), name_of(big)}
    # Under a sum with no index they may be sequences, unless something shows them to be numbers.
    numbers = {*roles, *(name for relation in relations for name in bare(relation))}
    for node in (x for relation in relations for x in relation.walk()):
        if isinstance(node, Pow) and node.exponent.names():
            numbers |= {name_of(node.base)} & {"e"}
        elif isinstance(node, Apply) and node.function in ("sin", "cos", "tan"):
            numbers |= own_names(node) & {"pi"}
    # After a, b, c and d comes a fifth number, unless it has an exponent such as x.
    parts = [x for relation in relations for x in relation.walk()]
    bases = {name_of(x.base) for x in parts if isinstance(x, Pow) and x.exponent.names()}
    if {*"abcd"} <= set(map(name_of, parts)) and "e" not in bases:
        found.discard("e")
    return found & numbers


def scalars(
    claim: Sequence[Relation],
    hypotheses: Sequence[Relation],
    variables: Sequence[str],
    roles: Mapping[str, str],
) -> set[str]:
    """Those of the ``variables`` that are scalars. The others are sequences.

    Unless ``roles`` has it, a name is a scalar if the claim uses it outside every aggregate, or as
    a parameter, or if its letter and its place in the hypotheses suggest a constant.
    """
    relations = [*claim, *hypotheses]
    unsettled = {name for name in variables if name not in roles}
    found = {name for name in variables if roles.get(name) == "scalar"}
    if not unsettled:
        return found
    found.update(name for link in claim for name in bare(link) if name in unsettled)
    found |= unsettled & _parameters(claim, hypotheses, variables, roles)
    if unsettled & _CONSTANTS:
        found |= unsettled & _constants_under_expectation(relations, found)
    # The mu of mu == E(X) is one number, even where it stands under E.
    totals = [h for h in hypotheses if defined_by(h) and any(x.bound for x in h.walk())]
    found |= unsettled & {x for h in totals for x in defined_by(h) if bare(h) <= {x, *found}}
    loose = unsettled - inside(relations)
    found |= loose & BOUNDS - {name for h in hypotheses if h.op == "==" for name in h.names()}
    # Any other name that only hypotheses use is a sequence, the weaker reading, where it matters.
    while True:
        varying = {*variables} - found - loose
        beside_sequence = [h for h in hypotheses if varying.intersection(bare(h))]
        if not (entrywise := loose & {name for h in beside_sequence for name in bare(h)} - found):
            return found | loose
        loose -= entrywise


def _parameters(
    claim: Sequence[Relation],
    hypotheses: Sequence[Relation],
    variables: Sequence[str],
    roles: Mapping[str, str],
) -> set[str]:
    """The names in exponents, and those that only conditions on them speak of.

    The x of sum(2^x) is none, as that sum would have nothing left to run over.
    """
    relations = [*claim, *hypotheses]
    exponents = [x for r in relations for side in r.sides for x in exponents_in(side)]
    found = {name for exponent in exponents for name in own_names(exponent)} & {*variables}
    if not found:
        return found
    open_names = {name for name in variables if roles.get(name) != "scalar"}
    bodies = [x.args[0] for relation in relations for x in relation.walk() if x.bound]
    for body in sorted(bodies, key=lambda body: len(own_names(body))):
        names = own_names(body) & open_names
        if names <= found and not any(roles.get(x) == "sequence" for x in names):
            bases = own_names(build.rewrite(body, lambda x: x.base if isinstance(x, Pow) else None))
            # The sum gets back a base if it has one, and else what is least like a constant.
            found -= (names & bases) or (names - BOUNDS) or names
    free = {*variables} - inside(relations) - {x for r in claim for x in r.names()}
    ties = [
        set(h.names()) for h in hypotheses if all(is_rational_in(x, free | found) for x in h.sides)
    ]
    while more := [names for names in ties if names & found and names - found]:
        found.update(*more)
    return found


def _constants_under_expectation(relations: Sequence[Relation], known: set[str]) -> set[str]:
    """Names like the c of E((X - c)^2): a constant's letter, always with a capital beside it."""
    bodies = [
        set(body.names()) - known
        for relation in relations
        for node in relation.walk()
        if is_expectation(node)
        for body in node.args[: node.bound]
    ]
    alone = [names for names in bodies if not any(name[0].isupper() for name in names)]
    defined = {name for relation in relations for name in defined_by(relation)}
    return (set().union(*bodies) & _CONSTANTS).difference(defined, *alone)


def is_expectation(term: Term) -> bool:
    return isinstance(term, Reduce | Defined) and term.kind in ("E", *OF_RANDOM_VARIABLES)


def name_of(term: Term) -> str:
    """The name of a scalar, or of a sequence at each of its entries, and otherwise ""."""
    if isinstance(term, Var) or (isinstance(term, Entry) and isinstance(term.index, Index)):
        return term.name
    return ""


def own_names(term: Term) -> set[str]:
    """The names that stand in the term outside every aggregate."""
    pending, found = [term], set()
    while pending:
        node = pending.pop()
        if isinstance(node, Var | Entry):
            found.add(node.name)
        pending += node.args[node.bound :]
    return found


def bare(relation: Relation) -> set[str]:
    """The names that stand in the relation outside every aggregate."""
    return own_names(relation.left) | own_names(relation.right)


def inside(relations: Iterable[Relation]) -> set[str]:
    """The names under some aggregate."""
    bodies = (x for r in relations for node in r.walk() for x in node.args[: node.bound])
    return {name for body in bodies for name in own_names(body)}


def signed_by(hypothesis: Relation) -> str:
    """The x of x > 0 or x >= 0, and "" for any other hypothesis."""
    small, big = hypothesis.sides
    return name_of(big) if hypothesis.op[0] in "<>" and build.literal(small) == 0 else ""


def defined_by(hypothesis: Relation) -> list[str]:
    """The name that ``name == expression`` defines, as a list of one or none."""
    for named, meaning in build.both_ways(hypothesis):
        if hypothesis.op == "==" and name_of(named) and name_of(named) not in meaning.names():
            return [name_of(named)]
    return []
