"""Conditions and sets of indices, as terms that are 1 where they hold and 0 elsewhere."""

from collections.abc import Sequence
from itertools import pairwise, product

from prover.errors import InputError
from prover.kernel.functions import INDICATORS
from prover.kernel.terms import Apply, Entry, Range, Term
from prover.language import build, vocabulary
from prover.language.draft import parity
from prover.language.latex.scope import Reader, Scope
from prover.language.latex.tree import (
    Chain,
    Letter,
    Listing,
    Mark,
    Numeral,
    Row,
    Sup,
    Tree,
    inside,
    is_dots,
    is_mark,
    item_kind,
    labelled,
    listed,
    name_of,
    unbraced,
)
from prover.language.letters import INFINITY
from prover.language.parsing import Formula, separate


def event(reader: Reader, tree: Tree, scope: Scope) -> Term:
    """The indicator of relations such as ``0 < X \\le t``. A comma is "and"."""
    tree = inside(tree, "\\{\\}") or tree
    if not isinstance(tree, Chain):
        raise InputError("expected a condition, such as X \\ge t", tree.place)
    parts = separate(tree.formula, item_kind)
    return build.mul(x for part in parts for x in indicators(reader, part, scope))


def indicators(reader: Reader, formula: Formula[Tree], scope: Scope) -> list[Term]:
    """One indicator for each link of a formula. Their product is that of the whole."""
    if formula.relations in (("even",), ("odd",)):
        tests = [parity(reader.term(x, scope), formula.relations[0]) for x in formula.items]
        return [Apply(test.op, (test.left, test.right)) for test in tests]
    if len(formula.relations) >= len(formula.lists):
        raise InputError("expected a relation such as <=", formula.relations[-1].place)
    found: list[Term] = []
    for (lefts, rights), relation in zip(pairwise(formula.lists), formula.relations, strict=True):
        for left, right in product(lefts, rights):
            subject = reader.term(left, scope)
            if relation in INDICATORS:
                found.append(Apply(str(relation), (subject, reader.term(right, scope))))
            elif relation in ("in", "notin"):
                member = _is_member(reader, subject, right, scope)
                found.append(member if relation == "in" else complement(member))
            elif relation == "|":
                raise vocabulary.outside("conditional probabilities", relation.place)
            else:
                raise InputError("expected a relation such as <= or \\in", relation.place)
    return found


def complement(member: Term) -> Term:
    return build.minus(build.number(1), member)


def interval(reader: Reader, tree: Tree, scope: Scope) -> tuple[Term, str, str, Term] | None:
    """The lower end of an interval, the relations at its two ends, and the upper end; or None."""
    for brackets in ("[]", "()", "(]", "[)"):
        if len(ends := listed(inside(tree, brackets) or tree)) == 2:
            low, high = (reader.term(end, scope.for_number()) for end in ends)
            return low, "<" if brackets[0] == "(" else "<=", "<" if ")" in brackets else "<=", high
    return None


def span(items: Sequence[Tree]) -> tuple[Tree, Tree] | None:
    """The ends of 1, ..., n or 1, 2, ..., n or 1..n, and None for any other list."""
    if len(items) == 1 and isinstance(row := unbraced(items[0]), Row):
        items = row.items
    if len(items) < 3 or not is_dots(items[-2]):
        return None
    numbers = [x.value for x in items[:-2] if isinstance(x, Numeral)]
    in_order = len(numbers) == len(items) - 2 and all(b == a + 1 for a, b in pairwise(numbers))
    return (items[0], items[-1]) if in_order or len(items) == 3 else None


def first_of_endless(items: Sequence[Tree]) -> Tree | None:
    """The 1 of 1, 2, ... or of 1, 2, 3, ..., with nothing after the dots."""
    is_endless = len(items) > 2 and span([*items, items[0]])
    return items[0] if is_endless else None


def whole_numbers(reader: Reader, tree: Tree, scope: Scope) -> tuple[Term, Term] | None:
    r"""The ends of [n] or of \{1, ..., n\}, and None for any other tree."""
    content = inside(tree, "[]")
    if content and not isinstance(content, Listing | Chain) and not span([content]):
        return build.number(1), reader.term(content, scope.for_number())
    if ends := span(listed(content or inside(tree, "\\{\\}") or tree)):
        return reader.term(ends[0], scope.for_number()), reader.term(ends[1], scope.for_number())
    return None


def members(reader: Reader, index: Term, tree: Tree, scope: Scope) -> Range:
    """The values of an index in a set such as S, [n] \\setminus S or S \\cap T."""
    tree = unbraced(tree)
    if ends := whole_numbers(reader, tree, scope):
        return Range(ends)
    if isinstance(tree, Row) and len(tree.items) == 3 and is_mark(tree.items[1], "without", "cap"):
        if ends := whole_numbers(reader, tree.items[0], scope):
            other = in_set(reader, index, tree.items[2], scope)
            return Range(ends, other if is_mark(tree.items[1], "cap") else complement(other))
    return Range(condition=in_set(reader, index, tree, scope))


def in_set(reader: Reader, index: Term, tree: Tree, scope: Scope) -> Term:
    """The indicator that the index lies in a set. The draft is told of each named set."""
    if content := inside(tree, "()", "{}"):
        return in_set(reader, index, content, scope)
    if content := inside(tree, "bar"):
        return complement(in_set(reader, index, content, scope))
    if isinstance(tree, Sup) and name_of(tree.script) in ("c", "C"):
        return complement(in_set(reader, index, tree.base, scope))
    if name := labelled(tree):
        base = name.removesuffix("_bar")
        is_script = isinstance(tree, Letter) and tree.font == "cal"
        reader.draft.use_set(base, tree.place, is_script)
        member = Entry(base, index, place=tree.place)
        return member if base == name else complement(member)
    if ends := whole_numbers(reader, tree, scope):
        return build.mul([Apply("<=", (ends[0], index)), Apply("<=", (index, ends[1]))])
    if (content := inside(tree, "\\{\\}")) and not isinstance(content, Chain):
        others = (Apply("!=", (index, reader.term(x, scope))) for x in listed(content))
        return complement(build.mul(others))
    marks = {x.kind if isinstance(x, Mark) else "" for x in tree.children[1::2]}
    if not isinstance(tree, Row) or marks not in ({"cap"}, {"cup"}, {"without"}):
        raise InputError("expected a set such as S, S^c, S \\cap T or [n]", tree.place)
    first, *others_ = (in_set(reader, index, x, scope) for x in tree.items[::2])
    if marks == {"cup"}:
        return complement(build.mul(map(complement, [first, *others_])))
    return build.mul([first, *(others_ if marks == {"cap"} else map(complement, others_))])


def _is_member(reader: Reader, subject: Term, tree: Tree, scope: Scope) -> Term:
    """The indicator that the subject lies in an interval, or in a set of indices."""
    if found := interval(reader, tree, scope):
        low, lower, upper, high = found
        links = [Apply(lower, (low, subject)), Apply(upper, (subject, high))]
        return build.mul(x for x in links if INFINITY not in x.walk())
    if scope.is_whole:
        raise InputError("expected an interval here", tree.place)
    return in_set(reader, subject, tree, scope)
