"""Letters that LaTeX uses as whole vectors, and the products and lengths written with them."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import pairwise

from prover.errors import InputError
from prover.kernel.syntax import Expr
from prover.language import build, vocabulary
from prover.language.latex import limits as latex_limits
from prover.language.latex import runs as latex_runs
from prover.language.latex.limits import unwrapped

_BOLD = re.compile(r"\\(?:vec|mathbf|boldsymbol|bm|bf)[\s{]*$")


class Vectors:
    """Rewrites ``x \\cdot y`` and ``x^T y`` as inner products, and ``|x|`` as a norm."""

    def __init__(
        self, trees: Sequence[Expr], known: Iterable[str], is_other: Callable[[str], bool]
    ):
        """``known`` are the letters that have an index or are declared as vectors.

        ``is_other`` tells the letters that stand for a set or a total when they stand alone.
        """
        nodes = [node for tree in trees for node in tree.walk()]
        operands = [operand for node in nodes for operand in _operands(node)]
        sure = {*known, *(x.name for x in operands if x.op == "name")}
        sure |= {node.name for node in nodes if node.op == "name" and is_bold(node)}
        self.sure = {name for name in sure if not is_other(name)}
        # The c of \|x - c\| may be a number, so only a dot makes a vector of it.
        self.likely = self.sure | {x.name for y in operands for x in _terms(y) if x.op == "name"}
        self._lengths: set[Expr] = set()

    def rewrite(self, node: Expr, *, claim: bool, in_norm: bool = False) -> Expr:
        if node.op in ("name", "operator") or (node.op == "sub" and node.args[0].op == "name"):
            return node
        if operands := _operands(node):
            inner = [self._operand(operand, claim) for operand in operands]
            return replace(node, args=(build.call("list", *inner) if inner[1:] else inner[0],))
        if node.op == "run":
            items: list[Expr] = []
            for piece in _split_at_operators(node.args):
                if _is_entrywise(piece):
                    items += piece
                else:
                    joined = self._products(piece, in_norm)
                    items += [self.rewrite(item, claim=claim, in_norm=in_norm) for item in joined]
            return items[0] if len(items) == 1 else build.call("run", *items)
        if node.name == "||" and not in_norm and self._is_vector(node.args[0], self.sure):
            self._lengths.update([node] * claim)
            if node not in self._lengths:
                message = "these bars may be a norm or hold each entry; write \\|x\\| or |x_i|"
                raise InputError(message, node.place)
            return self.rewrite(replace(node, name="||||"), claim=claim)
        args = tuple(self.rewrite(arg, claim=claim, in_norm=in_norm) for arg in node.args)
        return replace(node, args=args)

    def _operand(self, operand: Expr, claim: bool) -> Expr:
        """In \\|x \\cdot y\\|_1 the product can only be entry by entry."""
        if operand.op == "run" and [item.name for item in operand.args[1:-1]] == ["·"]:
            return operand
        return self.rewrite(operand, claim=claim, in_norm=True)

    def _products(self, items: Sequence[Expr], in_norm: bool) -> list[Expr]:
        done: list[Expr] = []
        pending = list(items[::-1])
        while pending:
            item = pending.pop()
            if (row := self._transposed(item, pending)) is not None:
                done.append(_inner_product(row, pending.pop()))
                if pending and _is_matrix(done[-1].args[0].args[1], pending[-1]):
                    raise vocabulary.outside("matrices", item.place)
            elif item.name == "·" and done and pending and self._are_vectors(done[-1], pending[-1]):
                if in_norm:
                    message = (
                        "a dot in a norm has two readings; write \\langle x, y\\rangle or \\odot"
                    )
                    raise InputError(message, item.place)
                done.append(_inner_product(done.pop(), pending.pop()))
            else:
                done.append(item)
        return done

    def _transposed(self, item: Expr, pending: list[Expr]) -> Expr | None:
        """The x of x^T, if a vector follows it."""
        if item.op != "pow" or item.args[1].name not in ("T", "top") or not pending:
            return None
        if pending[-1].name == "·":
            pending.pop()
        factors = item.args[0], pending[-1]
        whole = all(x.op == "name" or x.name == "()" or is_ones(x) for x in factors)
        return item.args[0] if whole else None

    def _are_vectors(self, *factors: Expr) -> bool:
        return all(self._is_vector(factor, self.likely) for factor in factors)

    def _is_vector(self, node: Expr, names: set[str]) -> bool:
        if node.op == "run":
            items = self._products(_split_at_operators(node.args)[0], in_norm=False)
            # In p(i) the letter is a vector, and the whole is not.
            is_entry = any(a.op == "name" and _is_index(b) for a, b in pairwise(items))
            return not is_entry and sum(self._is_vector(item, names) for item in items) == 1
        if node.op in ("add", "neg") or (node.op == "brackets" and node.name in ("()", "{}")):
            return any(self._is_vector(arg, names) for arg in node.args)
        if node.op == "fraction":
            return self._is_vector(node.args[0], names)
        return is_ones(node) or (node.op == "name" and node.name in names)


def is_bold(node: Expr) -> bool:
    """The tokens have dropped \\vec and \\mathbf, so this looks at the text before the node."""
    place = node.place
    return bool(place and _BOLD.search(place.text, max(0, place.offset - 20), place.offset))


def is_ones(node: Expr) -> bool:
    return node.op == "number" and node.value == 1 and is_bold(node)


def under_expectation(trees: Sequence[Expr]) -> bool:
    """There a letter is a random variable: |X| is its size, and X \\cdot Y a product."""
    runs = (node.args for tree in trees for node in tree.walk() if node.op == "run")
    items = (item for run in runs for item in latex_limits.mark_expectations(run))
    return any(item.op == "operator" and item.name in ("E", "Var", "Cov") for item in items)


def _split_at_operators(items: Sequence[Expr]) -> list[list[Expr]]:
    pieces: list[list[Expr]] = [[]]
    for position, item in enumerate(items):
        if item.op == "operator" and not latex_limits.chooses(
            item, items[position + 1 : position + 2]
        ):
            pieces.append([])
        pieces[-1].append(item)
    return pieces


def _is_entrywise(piece: Sequence[Expr]) -> bool:
    """In \\sum |x| \\cdot y, with no index anywhere, the letters stand for entries."""
    if not piece or piece[0].op != "operator" or latex_limits.chooses(piece[0], piece[1:2]):
        return False
    nodes = (node for item in piece[1:] for node in item.walk())
    indexed = any(node.op == "sub" and node.args[0].op == "name" for node in nodes)
    return not (indexed or piece[0].args)


def _is_index(item: Expr) -> bool:
    content = latex_runs.argument(item)
    return content is not None and content.op == "name"


def _operands(node: Expr) -> Sequence[Expr]:
    """What a norm, an inner product or an average runs over."""
    if node.op != "brackets" or node.name not in ("||||", "<>", "bar"):
        return ()
    (content,) = node.args
    return content.args if content.op == "list" and node.name == "<>" else (content,)


def _terms(node: Expr) -> Iterator[Expr]:
    if (node := unwrapped(node)).op in ("add", "neg"):
        for arg in node.args:
            yield from _terms(arg)
    else:
        yield node


def _inner_product(left: Expr, right: Expr) -> Expr:
    return Expr("brackets", (build.call("list", left, right),), name="<>", place=left.place)


def _is_matrix(middle: Expr, following: Expr) -> bool:
    """The A of x^T A y."""
    capital = middle.op == "name" and middle.name[0].isupper()
    return capital and (following.op == "name" or following.name == "()")
