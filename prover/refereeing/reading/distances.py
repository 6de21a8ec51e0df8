"""Named distances between distributions, and the entropy."""

from typing import TYPE_CHECKING

from prover.refereeing.paper.nodes import Node, Nodes, is_symbol, latex, split
from prover.refereeing.paper.notation import DISTRIBUTIONS, GENERIC_DISTANCES, distance_name
from prover.refereeing.reading import shapes, vectors
from prover.refereeing.reading.names import UnreadableError

if TYPE_CHECKING:
    from prover.refereeing.reading.translation import Translator, Within

_COMMANDS = {"tv": r"\mathrm{TV}", "kl": r"\mathrm{KL}", "chi2": r"\chi^2", "h": "d_H"}
_DIVIDERS = (",", r"\|", r"\mid", "|", r"\parallel")


def distance(translator: "Translator", head: Node, bracket: Node, at: "Within") -> str:
    """The text of a distance or an entropy. Raises UnreadableError unless it surely is one."""
    names, notation, name = translator.names, translator.notation, distance_name(head)
    parts, dividers = split(bracket.content, lambda x: x.head in _DIVIDERS)
    operands = [x for x in parts if x]
    are_vectors = all(
        is_symbol(x) and notation.kind(x[0]) in ("vector", "uniform") for x in operands
    )
    is_entropy = head.name == "H" and len(operands) == 1 and not (head.sub or head.sup or dividers)
    if translator.mode != "sums" or name in notation.own or bracket.sub:
        raise UnreadableError
    if not (is_entropy or (len(operands) == 2 and _is_usual(head, dividers))):
        raise UnreadableError
    # An H may be any function, and a bare D any divergence.
    is_bare = head.name in GENERIC_DISTANCES and not head.sub
    if (name == "h" and not are_vectors) or (is_bare and any(len(x) > 1 for x in operands)):
        raise UnreadableError
    with names.grouping():
        texts = [_distribution(translator, x, at, are_vectors) for x in operands]
    names.ranges.add("")
    text = f"H({texts[0]})" if is_entropy else f"{_COMMANDS[name]}({texts[0]}, {texts[1]})"
    if is_entropy or name == "kl":
        text = rf"\frac{{{text}}}{{\ln(2)}}" if translator.logs_are_binary() else text
    elif name == "h":
        names.conventions.add("the squared Hellinger distance has the factor 1/2")
    return f"({text}){translator.power(head.sup, at)}" if head.sup and name != "chi2" else text


def _is_usual(head: Node, dividers: list[Node]) -> bool:
    """Whether the name and the sign between the operands are those of a known distance."""
    name, is_generic = distance_name(head), head.name in GENERIC_DISTANCES
    if name not in _COMMANDS or shapes.is_label(head.sup) or (head.sub and not is_generic):
        return False
    if len(dividers) == 1 and dividers[0].head in (r"\mid", "|"):
        return False
    if is_generic and not head.sub:
        return head.name == "D" and dividers[0].head != ","
    needs_square = name == "chi2" or (name == "h" and not is_generic)
    return latex(head.sup) == "2" or not needs_square


def _distribution(translator: "Translator", operand: Nodes, at: "Within", is_vector: bool) -> str:
    """A letter must be a vector, or one that is usual for a distribution, as X is not."""
    if len(operand) != 1 or operand[0].kind != "letter":
        return vectors.unknown(translator, operand, at)
    if not (is_vector or operand[0].name in DISTRIBUTIONS):
        raise UnreadableError
    text = vectors.symbol(translator, operand[0], at, is_distribution=True)
    translator.names.distributions.add(translator.names.of(operand, "sequence"))
    return text
