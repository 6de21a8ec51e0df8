"""The role and the domain of a name, where the statement declares none."""

from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence

from prover.kernel.syntax import AGGREGATES, Domain, Expr, Relation
from prover.language import build

# Letters that authors keep for constants.
_CONSTANTS = frozenset("a b c k m t alpha beta gamma lambda mu sigma tau theta".split())
_BOUNDS = _CONSTANTS | set("B C K L M R delta eps epsilon varepsilon".split())
_ORDERS = ("<", "<=", ">", ">=")


def parameters(
    claim: Sequence[Relation],
    hypotheses: Sequence[Relation],
    variables: Sequence[str],
    roles: Mapping[str, str],
) -> set[str]:
    """The names in exponents, and those that only conditions on them speak of."""
    nodes = [node for relation in (*claim, *hypotheses) for node in relation.walk()]
    found = {x for node in nodes if node.op in ("pow", "norm") for x in node.args[1].names()}
    if not found:
        return found
    free = {*variables} - inside([*claim, *hypotheses]) - {x for r in claim for x in r.names()}
    ties = [set(h.names()) for h in hypotheses if h.is_rational_in(free | found)]
    while more := [names for names in ties if names & found and names - found]:
        found.update(*more)
    return {name for name in variables if name in found and roles.get(name) != "sequence"}


def scalars(
    claim: Sequence[Relation],
    hypotheses: Sequence[Relation],
    variables: Sequence[str],
    roles: Mapping[str, str],
    length: str,
) -> set[str]:
    """A name is a scalar if the claim uses it outside every aggregate."""
    unsettled = {name for name in variables if name not in roles}
    found = {name for name in variables if roles.get(name) == "scalar"}
    found.update(name for link in claim for name in _bare(link) if name in unsettled)
    found |= unsettled & _constants_under_expectation([*claim, *hypotheses], found)
    loose = unsettled - inside([*claim, *hypotheses])
    found |= loose & _BOUNDS - {name for h in hypotheses if h.op == "==" for name in h.names()}
    # Any other name that only hypotheses use is a sequence, the weaker reading, where it matters.
    while True:
        fixed = found | loose | {length}
        beside_sequence = [h for h in hypotheses if not set(_bare(h)) <= fixed]
        if not (entrywise := loose & {name for h in beside_sequence for name in _bare(h)}):
            return found | loose
        loose -= entrywise


def _constants_under_expectation(relations: Sequence[Relation], known: set[str]) -> set[str]:
    """The c of E((X - c)^2): a constant's letter that always has a capital beside it."""
    bodies = [
        set(node.args[0].names()) - known
        for relation in relations
        for node in relation.walk()
        if node.op == "E"
    ]
    alone = [names for names in bodies if not any(name[0].isupper() for name in names)]
    defined = {name for relation in relations for name in defined_by(relation)}
    return (set().union(*bodies) & _CONSTANTS).difference(defined, *alone)


def domains(
    claim: Sequence[Relation],
    hypotheses: Sequence[Relation],
    sequences: Collection[str],
    declared: Mapping[str, Domain],
) -> dict[str, Domain]:
    """The names that are not taken to be positive."""
    sides = [side for r in (*claim, *hypotheses) for side in (r.left, r.right)]
    rooted = {name for side in sides for name in _under_roots(side)}
    found: dict[str, Domain] = {}
    for hypothesis in hypotheses:
        for name, domain in _widened(hypothesis, sequences, declared):
            if found.get(name) != "real":
                found[name] = "nonnegative" if name in rooted else domain
    real = under_bars(sides) - rooted
    real |= {name for h in hypotheses for name in defined_by(h) + _allowed_below_zero(h)}
    return found | dict.fromkeys(real, "real")


def _widened(
    hypothesis: Relation, sequences: Collection[str], declared: Mapping[str, Domain]
) -> Iterator[tuple[str, Domain]]:
    """The sequences that can't be meant as positive, as the hypothesis would be idle or absurd."""
    small, big = hypothesis.sides
    if hypothesis.op in _ORDERS and small.op == big.op == "name" and big.name in sequences:
        floor = declared.get(small.name, "positive")
        if floor == "real" or (floor == "nonnegative" and not hypothesis.strict):
            yield big.name, floor
    for side, bound in ((small, big), (big, small)):
        is_zero, is_negative = build.literal(bound) == 0, _is_negative(bound)
        # sum(x) > 0 and sum(x) != 0 are written to allow a division.
        divides = is_zero and (hypothesis.op == "!=" or (hypothesis.strict and side is big))
        if side.op == "pow" and hypothesis.op == "==" and not bound.names():
            if (build.literal(side.args[1]) or 1) % 2 == 0 and side.args[0].name in sequences:
                yield side.args[0].name, "real"
        elif (is_zero or is_negative) and not divides and side.op != "name":
            reaches_zero = is_zero and side.op == "min" and (side is big or hypothesis.op == "==")
            for name in _signed_by(side) if not _subtracts(side) else ():
                if name in sequences:
                    yield name, "nonnegative" if reaches_zero else "real"


def _is_negative(expr: Expr) -> bool:
    return expr.op == "neg" and not _subtracts(expr.args[0])


def _subtracts(expr: Expr) -> bool:
    if expr.op == "pow":
        return _subtracts(expr.args[0])
    return expr.op == "neg" or any(map(_subtracts, expr.args))


def _signed_by(expr: Expr) -> Iterator[str]:
    """The names that can change the expression's sign."""
    if expr.op == "name":
        yield expr.name
    elif expr.op == "pow" and (build.literal(expr.args[1]) or 0) % 2 == 1:
        yield from _signed_by(expr.args[0])
    elif expr.op not in ("pow", "abs", "norm"):
        for arg in expr.args:
            yield from _signed_by(arg)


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


def inside(relations: Iterable[Relation]) -> set[str]:
    """The names under some aggregate."""
    aggregates = [node for r in relations for node in r.walk() if node.op in AGGREGATES]
    return {name for node in aggregates for name in node.args[0].names()}


def defined_by(hypothesis: Relation) -> list[str]:
    """The name that ``name == expression`` defines. It takes the expression's sign."""
    for named, meaning in (hypothesis.sides, hypothesis.sides[::-1]):
        if hypothesis.op == "==" and named.op == "name" and named.name not in meaning.names():
            return [named.name]
    return []


def under_bars(exprs: Iterable[Expr]) -> set[str]:
    bars = [node for expr in exprs for node in expr.walk() if node.op in ("abs", "norm")]
    return {name for node in bars for name in node.args[0].names()}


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
    if hypothesis.op in _ORDERS:
        if big.op == "name" and small.op == "neg":
            return [big.name]
        if small.op == "name" and (big.op == "neg" or build.literal(big) == 0):
            return [small.name]
    if hypothesis.op == "!=" and small.op == "name" and build.literal(big) == 0:
        return [small.name]
    return []
