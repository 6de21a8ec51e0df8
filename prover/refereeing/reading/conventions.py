"""What is taken for granted of a link's names, each with the words that a report gives for it.

A number is real unless the paper's use of its letter shows more. So a proof rests on less than in
``prove``, where each name is positive. A counterexample, on the other hand, must be positive.
"""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from prover.refereeing.paper.conditions import Step
from prover.refereeing.paper.nodes import Node, is_symbol, latex, letters, walk
from prover.refereeing.paper.notation import COUNTS, Kind, Notation, declared_kinds, key
from prover.refereeing.reading.givens import Given
from prover.refereeing.reading.names import Name, Names

# A symbol that is described with one of these is a real number.
_NUMBER_NOUNS = frozenset(
    "number real integer scalar constant parameter value probability rate size weight bound "
    "threshold coefficient factor fraction ratio least most enough positive nonnegative prime time "
    "length distance error cost price multiple power exponent degree index quantity".split()
)
_NO_NUMBER_NOUNS = frozenset("imaginary generator projection identity".split())


def implied(step: Step, names: Names, own: set[Name], stated: Sequence[Given]) -> Iterator[Given]:
    """The conventions for the link's ``own`` names and for those of its conditions."""
    needed = own.union(*(x.names for x in stated if x.trusted))
    for name in sorted(needed.union(*(x.names for x in stated)), key=lambda x: x.name):
        if name.role != "set":
            yield from (replace(x, trusted=name in needed) for x in _of_name(name, step, names))


def _of_name(name: Name, step: Step, names: Names) -> Iterator[Given]:
    def bound(text: str, why: str = "") -> Given:
        words = why and f"{name.written} {text}"
        return Given(
            name.said_to_be(text),
            frozenset([name]),
            convention=words,
            why=why,
            is_positive=text == r"\ge 1",
        )

    notation, symbol = step.notation, name.symbol
    is_unsigned = symbol is not None and _has_no_sign(name, symbol, names, step)
    if name.bounds:
        yield bound(r"\ge 0")
        yield from [bound(r"\le 1")] if name.bounds == "unit" else []
    elif symbol and _is_uniform(name, symbol, names, notation):
        yield replace(
            bound("uniform", "by its name"),
            convention=f"{name.written} is uniform",
            is_uniform=True,
        )
        if size := names.by_text.get((latex(symbol.sub), "scalar")):
            text, words = (
                rf"{name.latex} \in \mathbb{{R}}^{{{size.latex}}}",
                f"{name.written} has {size.written} entries",
            )
            sized = Given(
                text,
                frozenset([name, size]),
                convention=words,
                why="by its name",
                is_membership=True,
            )
            yield replace(sized, unsized=bound("uniform", "by its name"))
    elif symbol and is_unsigned and _is_count(name, symbol, notation):
        yield bound(r"\ge 1", "as the section counts with it")
    elif (
        symbol and is_unsigned and notation.is_positive(symbol) and name.written not in names.random
    ):
        yield bound("> 0", "as the section divides by it or takes its root")
    elif names.ranges <= {""}:
        # Elsewhere the claim would be void.
        roots = (x for x in walk(step.left + step.right) if x.head == r"\sqrt" and not x.args[1:])
        if (symbol.latex if symbol else name.written) in {latex(x.content) for x in roots}:
            yield bound(r"\ge 0", "for its root")


def _is_count(name: Name, symbol: Node, notation: Notation) -> bool:
    is_whole_letter = name.role == "scalar" and not letters(symbol.sub)
    return is_whole_letter and symbol.head in notation.counts and notation.kind(symbol) != "number"


def _kind_here(symbol: Node, step: Step) -> Kind | None:
    """The kind that a condition in force gives it, and not one that has ended."""
    stated = (declared_kinds(x) for x in step.premises if x.trusted)
    kinds = [found[x] for found in stated for x in (key(symbol), symbol.head) if x in found]
    return next((x for x in ("count", "number", "real", "vector") if x in kinds), None)


def _has_no_sign(name: Name, symbol: Node, names: Names, step: Step) -> bool:
    """Whether the paper leaves its sign to custom."""
    notation, kind = step.notation, step.notation.kind(symbol)
    if kind == "real" and symbol.head in notation.counts:
        kind = _kind_here(symbol, step)
    is_free = name.written not in names.vectors and not is_defined(name, notation)
    is_free &= symbol.head in notation.counts or symbol not in only_described(step)
    return is_free and kind in (None, "count", "number", "constant", "defined")


def only_described(step: Step) -> set[Node]:
    """The symbols of which all we know is a phrase like "a projection" that names no number."""
    notation, found = step.notation, set()
    for premise in (x for x in step.premises if x.is_in_words):
        symbol, words = premise.left[0], premise.words.split()
        # "The error" names one quantity, and "the generators" are more like "a generator".
        noun = words[: words.index("of")] if "of" in words[1:] else words
        is_number = noun[0] == "the" and not noun[-1].removesuffix("ss").endswith("s")
        is_number |= not _NUMBER_NOUNS.isdisjoint(x.removesuffix("s") for x in noun)
        is_number &= _NO_NUMBER_NOUNS.isdisjoint(noun) and "unity" not in words
        if not (is_number or notation.kind(symbol) or symbol.head in notation.counts):
            found.add(symbol)
    return found


def is_defined(name: Name, notation: Notation) -> bool:
    symbol = name.symbol
    return (
        symbol is not None
        and symbol.head in notation.depends
        and notation.kind(symbol) == "defined"
    )


def _is_uniform(name: Name, symbol: Node, names: Names, notation: Notation) -> bool:
    if (
        name.written not in names.vectors
        or symbol.sup
        or symbol.name not in ("u", "U")
        or is_defined(name, notation)
    ):
        return False
    has_size = is_symbol(symbol.sub) and symbol.sub[0].name in COUNTS
    if "uniform" in (notation.kinds.get(symbol.head), notation.kinds.get(symbol.head + "_")):
        return has_size or not symbol.sub
    return has_size and bool(names.distributions) and notation.kind(symbol) is None


def narrowing(
    step: Step, names: Names, own: set[Name], givens: Sequence[Given]
) -> Iterator[tuple[Name, str]]:
    """What holds in the narrowest of the ordinary readings, in which a question must stand.

    There a name is positive and a count is at least 2, unless the paper says otherwise here.
    """
    notation = step.notation
    stated = [x for x in givens if x.trusted and x.index is not None]
    bounded = {name for x in stated if len(x.names) == 1 for name in x.names}
    counts = []
    for name in sorted(own.union(*(x.names for x in stated)), key=lambda x: x.name):
        symbol = name.symbol
        if not symbol or name.role == "set" or is_defined(name, notation):
            continue
        kind = _kind_here(symbol, step)
        is_count = name.role == "scalar" and symbol.name in COUNTS and kind in (None, "count")
        is_signed = kind in ("real", "vector") or any(
            x.is_uniform and name in x.names for x in givens
        )
        if is_count and symbol.head in notation.counts and name not in bounded:
            yield name, ">= 2"
        elif name.role == "sequence" and symbol.name in COUNTS and not is_signed:
            yield name, ">= 0"
        elif not is_signed and name not in names.distributions:
            yield name, ">= 1" if name.written in names.orders else "> 0"
        if is_count:
            counts += [name] if name in own else []
            yield name, "whole"
    # Beside vectors of no given length, a d or an n may be that length.
    if names.groups and counts and not names.limits:
        yield counts[0], "length"
