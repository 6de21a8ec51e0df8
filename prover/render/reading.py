"""How the statement was read, in words. Every result begins with it."""

from collections.abc import Mapping

from prover.kernel.definitions import meaning_of
from prover.kernel.statement import Domain, Relation, Statement
from prover.kernel.terms import Aggregate, Apply, Defined, Index, Var
from prover.language import notation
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
    if any(link.is_entrywise for link in statement.claim):
        each = "almost surely" if statement.has_expectation else "at each entry"
        blocks.append(Paragraph([f"we have {each}"]))
    elif hypotheses:
        blocks.append(Paragraph(["we have"]))
    blocks.append(Display.of(*statement.claim))
    if any(link.up_to_constant for link in statement.claim):
        blocks.append(Paragraph(["up to an absolute constant factor."]))
    if notes := _conventions(statement):
        blocks.append(Paragraph(["Here ", *listed(notes, ", and "), "."]))
    return blocks


def ranges_of(noun: str, domains: Mapping[str, Domain]) -> list[list[Inline]]:
    """Such as "all positive numbers a, b", for each domain that a name has."""
    groups: list[list[Inline]] = []
    for domain, adjective in _ADJECTIVES.items():
        if names := [Whole(Var(name)) for name, own in domains.items() if own == domain]:
            groups.append([f"all {adjective} {noun}s ", *listed(names, ", ")])
    return groups


def _scope(statement: Statement) -> list[Inline]:
    whole, length = statement.whole, Var(statement.length)
    sequences = {v: d for v, d in statement.sequences.items() if v not in statement.subsets}
    noun = "random variable" if statement.has_expectation else "sequence"
    groups = ranges_of(noun, {v: d for v, d in sequences.items() if v not in whole})
    groups += ranges_of(f"whole-valued {noun}", {v: d for v, d in sequences.items() if v in whole})
    if not statement.has_expectation and (groups or has_length(statement) or statement.subsets):
        if not groups:
            groups.append(["every length ", length])
        elif statement.index_set:
            groups[-1] += [" on a set ", Var(statement.index_set), " of any size ", length]
        else:
            groups[-1] += [" of any length ", length]
    if subsets := [Var(name) for name in statement.sequences if name in statement.subsets]:
        kind = "events" if statement.has_expectation else "sets of indices"
        groups.append([f"all {kind} ", *listed(subsets, ", "), " (1 inside and 0 outside)"])
    scalars = statement.scalars
    groups += ranges_of("number", {v: d for v, d in scalars.items() if v not in whole})
    groups += ranges_of("whole number", {v: d for v, d in scalars.items() if v in whole})
    for name, shape in statement.functions.items():
        where = f" on the {_ADJECTIVES[shape.domain]} numbers"
        groups.append([f"every {shape.curvature} function ", Var(name), where])
    scope: list[Inline] = ["For ", *listed(groups)] if groups else ["As numbers"]
    if Index() in statement.parts and not statement.index_set:
        scope += [" (where ", Index(), " runs from 1 to ", length, ")"]
    return scope


def _conventions(statement: Statement) -> list[list[Inline]]:
    """What the statement's less common notation means."""
    named = [
        x for x in statement.parts if isinstance(x, Defined) and x.kind in notation.OF_DISTRIBUTIONS
    ]
    notes: list[list[Inline]] = [[Relation(x, "==", meaning_of(x))] for x in named]
    parts = [*statement.parts, *(y for x in named for y in meaning_of(x).walk())]
    functions = {x.function for x in parts if isinstance(x, Apply)}
    if "log" in functions:
        notes.append(["log is natural"])
    domains = {*statement.sequences.values(), *statement.scalars.values()}
    if functions & {"log", "log_base"} and "nonnegative" in domains:
        notes.append(["0 times a logarithm is 0"])
    if "wrap" in functions:
        notes.append(["the indices go round, so that the first entry follows the last"])
    if any(x.neighbours for x in statement.claim + statement.hypotheses):
        notes.append(["a relation between neighbours holds wherever they exist"])
    return notes


def has_length(statement: Statement) -> bool:
    """Whether the length matters, even if there is no sequence."""
    counts = any(
        isinstance(x, Aggregate) and x.kind in ("sum", "prod", "norm") for x in statement.parts
    )
    return counts or statement.uses_length or statement.is_positional
