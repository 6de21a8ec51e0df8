"""The steps of a proof as a directed acyclic graph."""

from typing import TYPE_CHECKING

from prover.kernel.certificate import Cases, Proof
from prover.language.parameters import spell_number
from prover.language.printing import show, show_relation
from prover.render.proof import ProofWriter
from prover.render.text import inline

if TYPE_CHECKING:
    import networkx as nx


def proof_graph(proof: Proof) -> "nx.DiGraph[str]":
    """As ``Result.graph`` describes it."""
    import networkx as nx  # slow to import, and few results are asked for their graph

    writer, graph = ProofWriter.of(proof), nx.DiGraph()
    bounded_by: dict[str, str] = {}
    index = proof.statement.index
    for number in proof.used:
        claim = show_relation(proof.statement.hypotheses[number - 1], index)
        graph.add_node(f"H{number}", kind="hypothesis", claim=claim)
    for number, step in enumerate(proof.steps, 1):
        label, sources = f"S{number}", dict(zip(step.uses, map(show, step.weights), strict=False))
        sources = {use: sources.get(use, "1") for use in step.uses}
        if step.rule == "holder":
            for atom, power in writer.context.fact(step.claim).big.single()[0].items():
                total = show(writer.spell.quantity(atom), index)
                if total not in bounded_by:
                    graph.add_node(total, kind="sum")
                sources[bounded_by.get(total, total)] = show(spell_number(power))
        bounds = show(step.claim.sides[0], index)
        reason = "".join(inline(part, index) for part in writer.reason(step))
        claim = show_relation(step.claim, index)
        graph.add_node(
            label, kind="step", rule=step.rule, bounds=bounds, claim=claim, reason=reason
        )
        graph.add_edges_from((source, label, {"power": power}) for source, power in sources.items())
        bounded_by[bounds] = label
    return graph


def cases_graph(whole: Cases) -> "nx.DiGraph[str]":
    """The graphs of the cases, side by side."""
    import networkx as nx

    graphs = [proof_graph(case) for case in whole.cases]
    if len(graphs) == 1:
        return graphs[0]
    return nx.compose_all(
        nx.relabel_nodes(graph, {node: f"{node}, case {number}" for node in graph})
        for number, graph in enumerate(graphs, 1)
    )
