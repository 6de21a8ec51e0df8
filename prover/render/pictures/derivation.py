"""The derivation graph, from the sums and hypotheses to the conclusion."""

from itertools import product
from typing import TYPE_CHECKING

from prover.kernel.certificate import Cases, Proof
from prover.render.graph import proof_graph
from prover.render.pictures.scene import LINE_HEIGHT, NARROW, Box, Ink, Scene, Stroke, text_width
from prover.render.proof import ProofWriter

if TYPE_CHECKING:
    import networkx as nx

Labels = dict[str, list[tuple[str, Ink]]]

_MOST_NODES = 80
_LONGEST_LABEL = 28
_GAP = 44
_ROW = 2.6 * LINE_HEIGHT
_LANE = 14
_RULES = {"holder": "length", "linear": "add", "product": "multiply"}


def derivation_panels(whole: Proof | Cases, *, narrow: bool = False) -> list[Scene]:
    """One for each case. They run from left to right, or if ``narrow`` from top to bottom."""
    cases = whole.cases if isinstance(whole, Cases) else (whole,)
    names = [f"case {k}" for k in range(1, len(cases) + 1)] if cases[1:] else ["the proof"]
    return [
        _scene(case, f"The steps of {name}.", narrow)
        for case, name in zip(cases, names, strict=True)
    ]


def _scene(proof: Proof, caption: str, narrow: bool) -> Scene:
    graph = proof_graph(proof)
    if len(graph) > _MOST_NODES:
        too_many = f"The proof has {len(proof.steps)} steps, which is too many to draw."
        return Scene(NARROW, 0, too_many)
    writer, last = ProofWriter.of(proof), f"S{len(proof.steps)}"
    # The picture shows the steps that the text does.
    for node in (f"S{k}" for k in range(1, len(proof.steps)) if not writer.is_written(k)):
        graph.add_edges_from(list(product(graph.predecessors(node), graph.successors(node))))
        graph.remove_node(node)
    labels = {node: _label(node, data, writer) for node, data in graph.nodes(data=True)}
    # A definition, or a hypothesis that gives a sign, is cited by no step.
    graph.add_edges_from((f"H{k}", last) for k in proof.used if not graph.degree(f"H{k}"))
    return (_downward if narrow else _across)(graph, labels, caption)


def _across(graph: "nx.DiGraph[str]", labels: Labels, caption: str) -> Scene:
    import networkx as nx

    # Counted from the conclusion, so that each thing stands next to its first use.
    columns = list(nx.topological_generations(graph.reverse()))[::-1]
    widths = [max(text_width(text) for x in column for text, _ in labels[x]) for column in columns]
    height = max(map(len, columns)) * 3.2 * LINE_HEIGHT
    scene = Scene(max(NARROW, sum(widths) + _GAP * len(columns)), height, caption)
    boxes: dict[str, Box] = {}
    left = _GAP / 2
    for column, width in zip(columns, widths, strict=True):
        for row, node in enumerate(column):
            centre = (left + width / 2, height * (row + 0.5) / len(column))
            boxes[node] = scene.write(centre, labels[node])
        left += width + _GAP
    for first, second in ((boxes[a], boxes[b]) for a, b in graph.edges):
        start = (first.x + first.width / 2, first.y)
        end = (second.x - second.width / 2, second.y)
        scene.stroke(Stroke(start, end, "faint", arrow=True), (2, 2))
    return scene


def _downward(graph: "nx.DiGraph[str]", labels: Labels, caption: str) -> Scene:
    """A row for each node. What a step uses joins one lane at the left, which leads to the step."""
    rows = {node: row for row, node in enumerate(graph)}
    lanes: dict[str, int] = {}
    for node in (x for x in graph if graph.in_degree(x)):
        top = min(rows[x] for x in graph.predecessors(node))
        busy = {lane for other, lane in lanes.items() if rows[other] > top}
        lanes[node] = min(set(range(len(busy) + 1)) - busy)
    widths = {node: max(text_width(text) for text, _ in lines) for node, lines in labels.items()}
    count = max(lanes.values(), default=0) + 2
    gap = min(_LANE, (NARROW - _LANE - max(widths.values())) / count)
    left, scene = gap * count, Scene(NARROW, _ROW * len(rows), caption)
    for node, row in rows.items():
        scene.write((left + 4 + widths[node] / 2, _ROW * (row + 0.5)), labels[node])
    for node, lane in lanes.items():
        # Lines arrive above the middle of a row and leave below it.
        x, arrival = left - gap * (lane + 1.5), _ROW * (rows[node] + 0.35)
        departures = [_ROW * (rows[source] + 0.6) for source in graph.predecessors(node)]
        for y in departures:
            scene.stroke(Stroke((left, y), (x, y), "faint"))
        scene.stroke(Stroke((x, min(departures)), (x, arrival), "faint"))
        scene.stroke(Stroke((x, arrival), (left, arrival), "faint", arrow=True))
    return scene


def _label(node: str, data: dict[str, str], writer: ProofWriter) -> list[tuple[str, Ink]]:
    if data["kind"] == "step":
        rule = writer.rule_name(node) or _RULES.get(data["rule"], data["rule"])
        return [(writer.title(int(node[1:])), "move"), (rule, "plain")]
    text = node if len(node) <= _LONGEST_LABEL else node[: _LONGEST_LABEL - 3] + "..."
    return [(text, "positive")]
