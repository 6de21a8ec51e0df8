"""A letter as a number, as a constant such as e, or as an entry of a sequence."""

from dataclasses import replace
from typing import TYPE_CHECKING

from prover.refereeing.paper.nodes import Node, Nodes, is_symbol, letters
from prover.refereeing.paper.notation import Kind
from prover.refereeing.reading import expectations, shapes
from prover.refereeing.reading.names import Name, UnreadableError

if TYPE_CHECKING:
    from prover.refereeing.reading.translation import Translator, Within

_NO_NUMBERS: dict[Kind | None, str] = {
    "vector": "a vector",
    "uniform": "a vector",
    "matrix": "a matrix",
    "complex": "complex",
    "object": "not a real number",
}


def symbol(translator: "Translator", node: Node, at: "Within") -> str:
    """The text of a letter or a word with its scripts."""
    bare = replace(node, sup=())
    if shapes.is_label(node.sup) or (node.kind != "letter" and node.head.startswith(r"\mathit")):
        return translator.unknown((node,), at)
    text = (
        _letter(translator, bare, at) if node.kind == "letter" else translator.unknown((bare,), at)
    )
    return text + translator.power(node.sup, at)


def entry_at(translator: "Translator", head: Node, bracket: Node, at: "Within") -> str:
    """The text of p(i). Raises UnreadableError unless p is a vector and i a position in it."""
    names, content = translator.names, bracket.content
    if head.sup or bracket.sub or not bracket.is_in("(") or letters(head.sub) & at.bound:
        raise UnreadableError
    is_known = head.latex in names.vectors
    is_vector = is_known or head.is_bold or translator.notation.kind(head) in ("vector", "uniform")
    is_index = is_symbol(content) and content[0].head in at.bound and not content[0].sub
    if not ((is_vector and is_index) or (is_known and _is_position(translator, content))):
        raise UnreadableError
    names.vectors.add(head.latex)
    return f"{names.of((head,), 'sequence', head).latex}_{{{translator.row(content, at)}}}"


def _letter(translator: "Translator", letter: Node, at: "Within") -> str:
    names, notation = translator.names, translator.notation
    kind = notation.kind(letter)
    if letter.head in at.bound and not letter.sub:
        return letter.head
    if letter.is_bold and notation.is_probability(letter) and letters(letter.sub) <= at.bound:
        whole, index = replace(letter, sub=()), Node("bracket", "(", (letter.sub,), close=")")
        return entry_at(translator, whole, index, at)
    if letter.is_bold and letter.sub and letter.name.islower() and kind is None:
        # It is an entry, or else a vector in a sum of vectors.
        return translator.unknown((letter,), at)
    _demand_number(letter, kind)
    is_constant = letter.latex in ("e", r"\mathrm{e}", r"\pi") and kind is None
    if is_constant and letter.name not in notation.own:
        return "e" if letter.name == "e" else letter.head
    indices = at.bound & letters(letter.sub)
    if not indices and at.bound & notation.depends.get(letter.head, frozenset()):
        raise UnreadableError(f"{letter.latex} depends on the index")
    if (indices and not shapes.is_affine(letter.sub)) or kind == "function":
        return translator.unknown((letter,), at)
    is_entry = letter.head in names.indexed and _is_position(translator, letter.sub)
    if letter.sub and (indices or is_entry or (at.is_dotted and translator.mode == "sums")):
        name = _sequence(translator, letter)
        return f"{name.latex}_{{{translator.row(letter.sub, replace(at, is_dotted=False))}}}"
    if letter.latex in names.vectors:
        raise UnreadableError(f"{letter.latex} is a vector")
    if random := expectations.variable(translator, (letter,), at, letter):
        return random
    if not at.is_random:
        names.numbers.add(letter.latex)
    return names.of((letter,), "scalar", letter).latex


def _demand_number(letter: Node, kind: Kind | None) -> None:
    """Raises UnreadableError if its kind or its font shows that it may be no real number."""
    is_calligraphic = r"\mathcal" in letter.head and kind != "number" and not letter.sub
    if kind in _NO_NUMBERS or letter.is_bold or r"\mathbb" in letter.head or is_calligraphic:
        raise UnreadableError(f"{letter.latex} is {_NO_NUMBERS.get(kind, 'no plain number')}")
    if letter.latex in ("i", r"\mathrm{i}") and kind is None:
        raise UnreadableError("i may be the imaginary unit")


def _is_position(translator: "Translator", script: Nodes) -> bool:
    """Whether a subscript is like 1 or n - 1, where n ends a range."""
    is_fixed = shapes.is_affine(script) and letters(script) <= translator.names.limits
    return is_fixed and translator.mode == "sums"


def _sequence(translator: "Translator", entry: Node) -> Name:
    """The name of the sequence. A plain x_i is an entry of a bold x, if there is one."""
    names = translator.names
    names.indexed.add(entry.head)
    if not letters(entry.sub) <= {*"ij"} and translator.mode == "sums":
        names.limits |= letters(entry.sub) & translator.notation.counts
    bold = (f"{font}{{{entry.head}}}" for font in (r"\mathbf", r"\boldsymbol", r"\vec"))
    whole = Node("letter", next((x for x in bold if x in names.vectors), entry.head))
    return names.of((whole,), "sequence", entry)
