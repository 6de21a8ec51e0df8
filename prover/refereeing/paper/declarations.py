"""What words such as "a positive integer" say of the symbols beside them, as formulas."""

from collections.abc import Iterator, Sequence
from itertools import pairwise, takewhile

from prover.refereeing.paper.conditions import IN_WORDS
from prover.refereeing.paper.formulas import parse_text
from prover.refereeing.paper.nodes import Nodes, is_symbol, latex, sides, symbols
from prover.refereeing.paper.phrases import Inline, Piece

_SIMPLEX = r"\in \Delta"
_MEANINGS = {
    word: meaning
    for meaning, words in {
        "> 0": "positive",
        r"\ge 0": "nonnegative",
        "< 0": "negative",
        r"\le 0": "nonpositive",
        r"\ne 0": "nonzero",
        r"\in \mathbb{R}": "real reals realvalued",
        r"\in \mathbb{Z}": "integer integers",
        r"\in \mathbb{N}": "natural",
        r"\in \mathbb{C}": "complex complexvalued",
        _SIMPLEX: "distribution distributions pmf pmfs",
        r"\in \text{uniform}": "uniform",
        r"\in \text{matrices}": "matrix matrices operator operators definite semidefinite "
        "psd tensor quaternions rotation rotations reflection reflections unitary unitaries "
        "hermitian projector projectors",
        r"\in \text{vectors}": "vector vectors",
        r"\in \text{sequences}": "sequence sequences",
        r"\in \text{functions}": "function functions map mapping density polynomial polynomials",
        r"\in \text{objects}": "set sets subset subsets group groups graph graphs ideal "
        "ideals event events permutation permutations subspace subspaces ordinal cardinal",
        r"\in \text{random}": "random",
        r"\in \text{constants}": "constant constants",
    }.items()
    for word in words.split()
}
_FILLERS = frozenset(
    "a an the two three any arbitrary some all every each strictly number numbers probability "
    "discrete variable variables fixed given finite absolute universal symmetric nonempty "
    "unknown known reference independent convex square scalars scalar both".split()
)
# These end a description. What follows them is a formula, or is about something else.
_ENDS = frozenset("and such with satisfying where then over on in as so for".split())
_EXTREME = {x for size in ("large", "small") for x in (("sufficiently", size), (size, "enough"))}
_PERHAPS = ("possibly", "perhaps", "be")
_COPULAS = frozenset("be is are denote denotes".split())


def declarations(parts: Sequence[Piece], position: int) -> Iterator[Nodes]:
    """The formulas that the words around the formula at this position stand for."""
    inline = parts[position]
    assert isinstance(inline, Inline)
    subject = next((x for x in sides(inline.nodes)[0][:2] if symbols(x)), None)
    if not subject:
        return
    first, last = _end_of_list(parts, position, -1), _end_of_list(parts, position, 1)
    words = _describing(parts[:first][::-1])
    if words == ["set"]:
        # With no article it is the verb.
        words = []
    after, unread = parts[last + 1 :], ""
    if list(parts[max(first - 2, 0) : first]) == ["denote", "by"]:
        after = ["be", *after]
    if after and after[0] in _COPULAS:
        words += (following := _describing(after[1:]))
        unread = _unread(after[1:], following) if after[0] == "be" else ""
        after = after[1 + len(following) :]
    # "N is sufficiently large" and "for small enough t" are conditions that can't be read.
    around = (
        parts[max(first - 2, 0) : first],
        parts[last + 1 : last + 3],
        parts[last + 2 : last + 4],
    )
    if any(tuple(x) in _EXTREME for x in around):
        unread = "large or small enough"
    meanings = _meanings(words, after)
    if any(x in _PERHAPS and y == "infinite" for x, y in pairwise(after)):
        meanings = {r"\in \text{objects}"}
    # A kind comes last, so that "real vectors" are vectors.
    for meaning in sorted(meanings, key=lambda x: ("text" in x, x)):
        yield subject + parse_text(meaning, inline.line)
    if unread:
        yield subject + parse_text(rf"\in \text{{{IN_WORDS} {unread}}}", inline.line)


def _meanings(words: Sequence[str], after: Sequence[Piece]) -> set[str]:
    """What the words of a description say, as LaTeX. What comes ``after`` may give a domain."""
    meanings = {_MEANINGS[word] for word in words if word in _MEANINGS}
    # In "a positive definite matrix" or "a positive function" the sign is not that of a number.
    for kind in ("matrices", "functions", "objects"):
        if rf"\in \text{{{kind}}}" in meanings:
            return {rf"\in \text{{{kind}}}"}
    if {"probability", "vector"} <= {x.rstrip("s") for x in words}:
        meanings.add(_SIMPLEX)
    if _SIMPLEX not in meanings:
        return meanings - {r"\in \text{uniform}"}
    if after[1:] and after[0] in ("over", "on") and isinstance(after[1], Inline) and after[1].nodes:
        domain, *rest = after[1].nodes
        if domain.is_in("[") and is_symbol(domain.content) and not rest:
            return meanings - {_SIMPLEX} | {rf"{_SIMPLEX}_{{{latex(domain.content)}}}"}
        if domain.name == "R" or domain.is_in("[", "("):
            return {r"\in \text{functions}"}
    return meanings


def _unread(parts: Sequence[Piece], known: Sequence[str]) -> str:
    """The words of a description, if they say more than its ``known`` beginning does."""
    words = list(takewhile(lambda x: isinstance(x, str) and x.isalpha() and x not in _ENDS, parts))
    is_count = words[:3] == ["the", "number", "of"]
    is_read = len(words) <= len(known) and "probability" not in words[-1:]
    return "" if is_count or is_read else " ".join(map(str, words))


def _end_of_list(parts: Sequence[Piece], position: int, step: int) -> int:
    """Where "a, b and c" ends on one side. Only bare symbols share their description."""
    end = at = position
    while _is_bare(parts[position]) and 0 <= (at := at + step) < len(parts):
        if _is_bare(parts[at]) and abs(at - end) > 1:
            end = at
        elif parts[at] not in (",", "and"):
            break
    # In "for positive a, b is ..." and "a is real and b is positive" the list ends at the verb.
    has_own_verb = end + 1 < len(parts) and parts[end + 1] in _COPULAS
    if step < 0 and position + 1 < len(parts) and parts[position + 1] in _COPULAS:
        return position
    is_described = position and parts[position - 1] in _MEANINGS
    return position if step > 0 and has_own_verb and is_described else end


def _is_bare(part: Piece) -> bool:
    return isinstance(part, Inline) and bool(symbols(part.nodes))


def _describing(parts: Sequence[Piece]) -> list[str]:
    """The words of a description with which the parts begin."""
    words: list[str] = []
    for part in parts:
        if not isinstance(part, str) or not (part in _MEANINGS or part in _FILLERS):
            # "Non negative" and "not positive" must not pass for their opposites.
            return [] if part in ("non", "not", "necessarily", "or") else words
        words.append(part)
    return words
