"""What a paper's use of its letters shows: which count, which are positive, which are functions."""

import re
from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise

from prover.refereeing.paper.nodes import (
    Node,
    Nodes,
    has_dots,
    is_derivative,
    is_sum,
    latex,
    letters,
    listed,
    rows,
    sides,
    symbols,
    walk,
)
from prover.refereeing.paper.notation import COUNTS, CUSTOMARY, Notation, distance_name, key

_BASE_TWO = re.compile(
    r"binary logarithm|(logarithms?|logs|\\log)( \S+){0,8} base ?(two|2)\b|base ?(two|2) log"
    r"|(logarithms?|logs)( \w+){0,4} binary|\\log \w+ \\log_2|\\log_2 (\w+ ){1,2}\\log "
)
_ANY_NORM = re.compile(
    r"dual norm|(arbitrary|any|some|general|be a|given) norm\b|normed|banach"
    # A plain norm that the paper explains, and not as the Euclidean one.
    r"|\\\| ?\\cdot ?\\\| (be|is|denotes?|for|stands)\b(?![^.]*(euclidean|_2|standard|usual))"
)
_EUCLIDEAN = re.compile(r"(euclidean|\\ell_2) norm")
_OTHER_ARITHMETIC = re.compile(
    r"(arithmetic|operations|computations|calculations|we (work|compute))( \w+){0,4}"
    r" (modulo|mod|finite field|floatingpoint|floating point|characteristic|tropical|\\mathbb\{F\})"
)
_MAYBE_ORDERS = (r"\Omega", r"\omega", r"\Theta")
# What divides is a number. These letters are seldom used for a complex one.
_WHOLE_LETTERS = frozenset("nmkdpqr")
_HALF = re.compile(r"\\frac|/|\\sup|\\max|1 -|0\.5")


def of_paper(text: str, formulas: Sequence[Nodes]) -> Notation:
    """The notation that holds for a whole paper. ``text`` is its prose in lower case."""
    heads = {x.head for formula in formulas for x in walk(formula) if not x.sub}
    alone = {x[0].name for x in formulas if len(x) == 1 and not (x[0].sub or x[0].sup)}
    distances = frozenset(filter(None, map(_unusual_distance, formulas)))
    has_both = {r"\log", r"\ln"} <= heads
    return Notation(
        own=distances | alone & {"e", "pi"} | _own_order_letters(formulas),
        logarithm="binary" if _BASE_TWO.search(text) else "unsure" if has_both else "natural",
    )


def _own_order_letters(formulas: Sequence[Nodes]) -> set[str]:
    """Letters such as Omega that have an equation, and never stand as in T = Omega(n)."""
    given, asymptotic = set[str](), set[str]()
    for formula in (x for x in formulas if not letters(x).isdisjoint(_MAYBE_ORDERS)):
        parts, relations = sides(formula)
        for position, side in enumerate(parts):
            if len(side) == 2 and side[0].head in _MAYBE_ORDERS and side[1].is_in("("):
                if position and position == len(relations) and not side[0].sub:
                    asymptotic.add(side[0].name)
                elif relations and not position and relations[0].head in ("=", ":="):
                    given.add(side[0].name)
    return given - asymptotic


def _unusual_distance(formula: Nodes) -> str:
    """The name of a distance that the formula defines without the prover's factor 1/2, or none."""
    parts, relations = sides(formula)
    if len(parts[0]) != 2 or not relations or relations[0].head not in ("=", ":="):
        return ""
    name, arguments = distance_name(parts[0][0]), parts[0][1].content
    is_general = len(symbols(arguments)) == 2 and letters(arguments) <= letters(parts[1])
    has_sum = any(x.head in (r"\sum", r"\|", r"\int") for x in walk(parts[1]))
    has_half = _HALF.search("".join(map(latex, parts[1:])).replace("^{1 / 2}", ""))
    return name if name in ("tv", "h") and is_general and has_sum and not has_half else ""


def of_section(before: Notation, text: str, formulas: Sequence[Nodes]) -> Notation:
    """The notation of a section, from its ``text`` and its ``formulas``.

    Once a paper speaks of any norm, a plain one may be any until it is called Euclidean.
    """
    counts: set[str] = set()
    positive: set[str] = set()
    divisors: set[str] = set()
    applied: set[str] = set()
    bare: set[str] = set()
    matrices: set[str] = set()
    formulas_alone = {x for x in formulas if len(x) == 1}
    has_integrals, has_any_norm = False, bool(_ANY_NORM.search(text))
    for row in (row for formula in formulas for row in rows(formula)):
        for node, following in pairwise((*row, Node("gap", ""))):
            if node.kind != "letter" or node.sub or node.sup:
                counts.update(x.head for x in _sizes(node) if x.name in COUNTS)
                found = (x for x in _positive(node, following) if x.name in CUSTOMARY)
                positive.update(y for x in found for y in (x.head, key(x)))
                if node.head == r"\frac" and not is_derivative(node):
                    divisors.update(x.head for x in node.args[1] if x.head in _WHOLE_LETTERS)
                has_integrals |= node.head == r"\int"
                has_any_norm |= node.is_in(r"\|") and latex(node.sub) in ("*", r"\star")
            if node.kind == "letter" and not following.is_in("(", "["):
                bare.update([node.head] if row[1:] or row not in formulas_alone else [])
                matrices.update([node.head] if _looks_like_matrix(node) else [])
            elif node.kind == "letter" and len(following.content) == 1:
                applied.update([node.head] if following.content[0].kind != "command" else [])
        if has_dots(row) and (last := listed(row)[-1]):
            counts.update(x.head for x in last[0].sub or last[:1] if x.name in COUNTS)
    return replace(
        before,
        counts=frozenset(counts),
        positive=frozenset(positive | counts),
        divisors=frozenset(divisors),
        applied=frozenset(applied),
        bare=frozenset(bare),
        matrices=frozenset(matrices - positive - counts),
        has_integrals=has_integrals,
        has_other_arithmetic=bool(_OTHER_ARITHMETIC.search(text)),
        has_any_norm=has_any_norm or (before.has_any_norm and not _EUCLIDEAN.search(text)),
    )


def _looks_like_matrix(letter: Node) -> bool:
    is_capital = letter.name[0].isupper() and not letter.sub and letter.name not in CUSTOMARY
    return is_capital and latex(letter.sup) in ("- 1", "T", r"\top", r"\dagger")


def _sizes(node: Node) -> Nodes:
    """The letter of an upper limit, of [n], of a dimension, or at the top of a binomial."""
    if node.head in (r"\sum", r"\prod", r"\mathbb{R}"):
        return node.sup[:1]
    if node.head == r"\Delta":
        return node.sub[:1]
    is_size = node.head == r"\binom" or (node.is_in("[") and len(node.content) == 1)
    return node.content[:1] if is_size else ()


def _positive(node: Node, following: Node) -> Nodes:
    """The letters that it divides by, or takes a root or a logarithm of."""
    if node.head in (r"\frac", r"\sqrt"):
        factors = node.args[1] if node.head == r"\frac" else node.content
        return () if is_sum(factors) else factors
    return (following,) if node.head in ("/", r"\log", r"\ln") else ()
