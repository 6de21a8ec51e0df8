"""Products and lengths of whole vectors: ``x \\cdot y``, ``x^T y`` and ``|x|``."""

from collections.abc import Collection, Sequence
from itertools import pairwise

from prover.errors import InputError
from prover.language import vocabulary
from prover.language.latex.survey import Survey
from prover.language.latex.tree import (
    Group,
    Letter,
    Listing,
    Negated,
    Numeral,
    Operator,
    Row,
    Stacked,
    Sup,
    Terms,
    Tree,
    argument,
    inside,
    is_mark,
    name_of,
)


def with_inner_products(items: Sequence[Tree], survey: Survey, in_norm: bool) -> list[Tree]:
    """The items of a product, with each inner product among them in angle brackets."""
    done: list[Tree] = []
    pending = list(items[::-1])
    is_entrywise = False
    while pending:
        item = pending.pop()
        if isinstance(item, Operator):
            # In \sum x \cdot y, with no index, the letters stand for entries.
            is_entrywise = item.kind in ("sum", "prod") and not item.children
        if (row := _transposed(item, pending, survey)) is not None:
            column = pending.pop()
            if pending and name_of(column)[:1].isupper() and _is_factor(pending[-1]):
                raise vocabulary.outside("matrices", item.place)
            done.append(_inner_product(row, column))
        elif not is_entrywise and _is_dot_product(done, item, pending, survey):
            if in_norm:
                message = "a dot in a norm has two readings; write \\langle x, y\\rangle or \\odot"
                raise InputError(message, item.place)
            done.append(_inner_product(done.pop(), pending.pop()))
        else:
            done.append(item)
    return done


def is_vector(tree: Tree, names: Collection[str], survey: Survey) -> bool:
    """Whether it is one of these vectors, or a sum or a multiple of them."""
    if isinstance(tree, Row):
        items = with_inner_products(tree.items, survey, in_norm=False)
        ends = [k for k, item in enumerate(items) if isinstance(item, Operator)]
        items = items[: min(ends, default=len(items))]
        # In p(i) the letter is a vector, and the whole is not.
        if any(name_of(a) in names and argument(b) for a, b in pairwise(items)):
            return False
        return sum(is_vector(item, names, survey) for item in items) == 1
    if isinstance(tree, Terms | Negated) or inside(tree, "()", "{}"):
        return any(is_vector(child, names, survey) for child in tree.children)
    if isinstance(tree, Stacked):
        return is_vector(tree.above, names, survey)
    return is_ones(tree) or name_of(tree) in names


def is_ones(tree: Tree) -> bool:
    return isinstance(tree, Numeral) and tree.bold


def _is_dot_product(done: list[Tree], item: Tree, pending: list[Tree], survey: Survey) -> bool:
    """Whether the item is a dot between two vectors. ``pending`` has the next item last."""
    if not (is_mark(item, "dot") and done and pending):
        return False
    is_entry = bool(name_of(pending[-1]) and pending[:-1] and argument(pending[-2]))
    factors = done[-1], pending[-1]
    return not is_entry and all(is_vector(x, survey.likely_vectors, survey) for x in factors)


def _transposed(item: Tree, pending: list[Tree], survey: Survey) -> Tree | None:
    """The x of x^T if a vector follows it, and else None. A dot between them is removed."""
    if not isinstance(item, Sup) or not (
        name_of(item.script) == "T" or is_mark(item.script, "top")
    ):
        return None
    is_power = name_of(item.script) and survey.has_number_t
    if is_power and not is_vector(item.base, survey.likely_vectors, survey):
        return None
    has_dot = bool(pending) and is_mark(pending[-1], "dot")
    rest = pending[-2:-1] if has_dot else pending[-1:]
    if not (rest and _is_factor(item.base) and _is_factor(rest[0])):
        return None
    if has_dot:
        pending.pop()
    return item.base


def _is_factor(tree: Tree) -> bool:
    return isinstance(tree, Letter) or is_ones(tree) or bool(inside(tree, "()"))


def _inner_product(left: Tree, right: Tree) -> Tree:
    return Group("<>", Listing((left, right), place=left.place), place=left.place)
