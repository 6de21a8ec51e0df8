"""How the statement was read, in words. Every result begins with it."""

from prover.kernel.syntax import Domain, Statement
from prover.language import build
from prover.render.document import Block, Display, Inline, Paragraph, Whole, listed

_ADJECTIVES: dict[Domain, str] = {
    "positive": "positive",
    "nonnegative": "non-negative",
    "real": "real",
}


def describe_statement(statement: Statement, lead: str = "Statement.") -> list[Block]:
    scope = _scope(statement)
    hypotheses = statement.hypotheses
    blocks: list[Block] = [Paragraph([*scope, " such that" if hypotheses else ","], lead)]
    blocks += [Display.of(h, note=f"(H{number})") for number, h in enumerate(hypotheses, 1)]
    each = " almost surely" if statement.has_expectation else " at each entry"
    each *= any(map(statement.is_entrywise, statement.claim))
    blocks += [Paragraph([f"we have{each}"])] if hypotheses or each else []
    blocks.append(Display.of(*statement.claim))
    if any(link.up_to_constant for link in statement.claim):
        blocks.append(Paragraph(["up to an absolute constant factor."]))
    return blocks


def _scope(statement: Statement) -> list[Inline]:
    noun = "random variable" if statement.has_expectation else "sequence"
    groups: list[list[Inline]] = []
    for kind, domains in ((noun, statement.sequences), ("number", statement.scalars)):
        for domain, adjective in _ADJECTIVES.items():
            if names := [Whole(build.name(v)) for v, d in domains.items() if d == domain]:
                groups.append([f"all {adjective} {kind}s ", *listed(names, ", ")])
        if kind == "sequence" and (domains or has_length(statement)):
            length = build.name(statement.length)
            if not domains:
                groups.append(["every length ", length])
            elif statement.index_set:
                index_set = build.name(statement.index_set)
                groups[-1] += [" on a set ", index_set, " of any size ", length]
            else:
                groups[-1] += [" of any length ", length]
    scope: list[Inline] = ["For ", *listed(groups)] if groups else ["As numbers"]
    if statement.uses(statement.index):
        index, length = Whole(build.name(statement.index)), build.name(statement.length)
        scope += [" (where ", index, " runs from 1 to ", length, ")"]
    return scope


def has_length(statement: Statement) -> bool:
    """Whether the length matters, even if there is no sequence."""
    counts = any(node.op in ("sum", "norm") for node in statement.walk())
    return counts or statement.uses(statement.length) or statement.uses(statement.index)
