"""Expectations and probabilities, and which symbols under them are random.

To the prover a random variable is a sequence. To take a constant for one only widens a claim.
"""

from dataclasses import replace
from typing import TYPE_CHECKING

from prover.refereeing.paper.nodes import (
    RANDOM_OPERATORS,
    Node,
    Nodes,
    has_relation,
    is_sum,
    latex,
    letters,
)
from prover.refereeing.paper.notation import DISTRIBUTIONS
from prover.refereeing.reading.names import Bounds, UnreadableError

if TYPE_CHECKING:
    from prover.refereeing.reading.translation import Translator, Within

_RANDOM_LETTERS = frozenset("UVWXYZ")


def operator(translator: "Translator", head: Node, bracket: Node, at: "Within") -> str:
    """The text of E, Pr, Var or Cov with its bracket. In another mode it is an unknown number."""
    is_squared = bracket.sup and bracket.is_in("(") and head.name == "E" and is_sum(bracket.content)
    if is_squared or bracket.sub:
        # E(X - c)^2 has two readings, and is one number under both.
        return translator.unknown((head, bracket), at)
    if translator.mode == "expectations" and translator.names.measures <= {latex(head.sub)}:
        text = _expectation(translator, head, bracket.content, at)
    else:
        is_chance = has_relation(bracket.content) and head.name != "E"
        text = translator.unknown((head, replace(bracket, sup=())), at, "unit" if is_chance else "")
    return text + translator.power(bracket.sup, at)


def _expectation(translator: "Translator", head: Node, content: Nodes, at: "Within") -> str:
    names = translator.names
    names.measures.add(latex(head.sub))
    if head.sup:
        raise UnreadableError
    kind, inner = RANDOM_OPERATORS[head.name], replace(at, is_random=True)
    outside, names.used = names.used, set()
    if kind == "Pr":
        text = rf"\Pr[{translator.event(content, inner)}]"
    else:
        command = r"\mathbb{E}" if kind == "E" else rf"\operatorname{{{kind}}}"
        text = f"{command}[{translator.row(content, inner, (',',))}]"
    if not any(x.role == "sequence" for x in names.used):
        raise UnreadableError("it is not clear what is random")
    names.used |= outside
    return text


def variable(
    translator: "Translator", nodes: Nodes, at: "Within", symbol: Node | None, bounds: Bounds = ""
) -> str | None:
    """The name of a ``symbol`` or an unknown number as a random variable. None says it is none."""
    names, written = translator.names, latex(nodes)
    if translator.mode != "expectations":
        return None
    if not at.is_random:
        names.outside.add(written)
        if written not in names.random:
            return None
    if _is_constant(translator, symbol) if symbol else _is_of_the_measure(translator, nodes):
        names.conventions.add(f"{written} is not random")
        return None
    names.random.add(written)
    if not at.is_random:
        names.numbers.add(written)
    return names.of(nodes, "sequence", symbol, bounds).latex


def _is_constant(translator: "Translator", symbol: Node) -> bool:
    """Whether a letter is a parameter, or also stands outside every expectation."""
    notation = translator.notation
    if letters(symbol.sub) or notation.kind(symbol) == "random" or symbol.name in _RANDOM_LETTERS:
        return False
    is_parameter = {symbol.head, *notation.depends.get(symbol.head, ())} <= notation.positive
    return symbol.latex in translator.names.numbers or is_parameter


def _is_of_the_measure(translator: "Translator", nodes: Nodes) -> bool:
    """Whether it is like D(p) under E_p, and also stands outside every expectation."""
    names = translator.names
    if len(nodes) != 2 or len(nodes[1].content) != 1 or latex(nodes) not in names.outside:
        return False
    head, argument = nodes[0], nodes[1].content[0]
    is_random = head.name in _RANDOM_LETTERS or translator.notation.kind(head) == "random"
    return not is_random and argument.name in DISTRIBUTIONS and argument.latex in names.measures
