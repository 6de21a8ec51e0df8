"""Reads things side by side from left to right, as factors and as operators that await theirs."""

from dataclasses import dataclass, replace
from itertools import groupby, pairwise

from prover import clock
from prover.errors import InputError
from prover.kernel.terms import Term
from prover.language import dots
from prover.language.latex import applications, juxtaposition, operators, vectors
from prover.language.latex.scope import Reader, Scope, raised
from prover.language.latex.tree import (
    Function,
    Group,
    Letter,
    Mark,
    Operator,
    Sub,
    Tree,
    inside,
    is_mark,
    is_separator,
    split_power,
)
from prover.language.letters import Binder


@dataclass(frozen=True)
class Piece:
    """A factor, or an operator or function that awaits its operand and so has no ``term`` yet.

    It begins with ``tree``, after any ``mark`` such as a slash. An operator binds ``over``.
    """

    tree: Tree
    mark: Mark | None
    scope: Scope
    term: Term | None = None
    over: tuple[Binder, ...] = ()

    @property
    def divides(self) -> bool:
        return is_mark(self.mark, "slash")

    @property
    def value(self) -> Term:
        assert self.term is not None
        return self.term


def pieces_of(reader: Reader, items: list[Tree], scope: Scope) -> list[Piece]:
    """The pieces of a product, with one for each stretch such as a_1 a_2 ... a_n."""
    return _without_dots(_Scanner(reader, items, scope).scan())


class _Scanner:
    """Goes through the items of a product, and keeps track of the indices in scope."""

    def __init__(self, reader: Reader, items: list[Tree], scope: Scope) -> None:
        self._reader, self._items, self._outer = reader, items, scope
        self._pieces: list[Piece] = []
        # The scope of the next factor, and that with only the indices of the sums so far.
        self._scope = self._indexed = scope
        # Those of these indices whose sum has a factor by now.
        self._earlier: set[str] = set()
        # In \tan x_1 \cdots \tan x_n each function must be applied before the dots are read.
        self._is_eager = any(
            is_mark(a, "dots") and isinstance(b, Function) for a, b in pairwise(items)
        )

    def scan(self) -> list[Piece]:
        position = 0
        while position < len(self._items):
            clock.remaining()
            item = self._items[position]
            if isinstance(item, Mark) and is_separator(item):
                if self._scope.inside == "E":
                    self._scope = self._indexed
                position += 1 + self._take(position + 1, item)
            else:
                position += self._take(position, None)
        return self._pieces

    def _take(self, position: int, mark: Mark | None) -> int:
        """Take in what begins at this position, and return how many items that is."""
        item, *following = self._items[position : position + 2]
        if following and (term := self._with_next(item, following[0])):
            self._factor(item, mark, term)
            return 2
        if isinstance(item, Operator) and item.kind != "E":
            self._operator(item, mark, _operand(self._items, position))
        elif isinstance(item, Operator | Function):
            self._pieces.append(Piece(item, mark, self._scope))
            if isinstance(item, Operator):
                self._scope = self._indexed.whole("E")
        else:
            self._factor(item, mark, None)
        return 1

    def _operator(self, operator: Operator, mark: Mark | None, operand: list[Tree]) -> None:
        """Adds the piece for a big operator, whose indices are in scope from here on."""
        over = operators.binders(self._reader, operator, operand, self._indexed, self._earlier)
        self._pieces.append(Piece(operator, mark, self._indexed, over=over))
        if indices := [letter for letter, _ in over if letter]:
            self._reader.draft.index_letters += indices
            self._earlier.difference_update(indices)
            self._scope = self._indexed = self._indexed.under(*indices)
        else:
            self._scope = self._indexed.whole("bare")

    def _factor(self, item: Tree, mark: Mark | None, term: Term | None) -> None:
        """Adds the piece for a factor, whose ``term`` is read from the item unless it is given."""
        before = self._pieces[-1] if self._pieces else None
        self._earlier |= self._indexed.letters - self._outer.letters
        if before and before.term:
            juxtaposition.check(self._reader, before.tree, before.term, mark, item, self._scope)
            # The vector of ones in c \mathbf 1 shows that c is a number.
            if vectors.is_ones(item) and not term:
                if isinstance(before.tree, Letter) and not mark:
                    self._reader.draft.set_role(before.tree.name, "scalar", before.tree.place)
                return
        elif before and isinstance(before.tree, Operator) and before.tree.kind in ("max", "min"):
            item = inside(item, "\\{\\}") or item
        term = term or self._reader.term(item, self._scope)
        self._pieces.append(Piece(item, mark, self._scope, term))

    def _with_next(self, item: Tree, following: Tree) -> Term | None:
        """What two items stand for, if the first is applied to the second."""
        reader, scope = self._reader, self._scope
        if is_separator(following):
            return None
        if isinstance(item, Operator):
            return operators.of_bracket(reader, item, following, scope)
        if not isinstance(item, Function):
            return applications.applied(reader, item, following, scope)
        bracket, power = split_power(following)
        if self._is_eager and isinstance(bracket, Sub):
            return applications.function_at(reader, item, reader.term(following, scope), scope)
        if not (content := inside(bracket, "()", "[]", "\\{\\}")):
            return None
        if power and item.name.startswith(("log", "lg")):
            message = "this may be a power of the logarithm or of its argument; add brackets"
            raise InputError(message, power.place)
        value = applications.function_at(reader, item, reader.term(content, scope), scope)
        return raised(reader, value, power, scope)


def _operand(items: list[Tree], position: int) -> list[Tree]:
    """The items after an operator, up to the next one that is not at their start."""
    end = position + 1
    while end < len(items) and isinstance(items[end], Operator | Function):
        end += 1
    while end < len(items) and not _runs_over_entries(items, end):
        end += 1
    return items[position + 1 : end]


def _runs_over_entries(items: list[Tree], position: int) -> bool:
    """Whether there is an operator here, other than one such as the max of max(a, b)."""
    item, *following = items[position : position + 2]
    if not isinstance(item, Operator):
        return False
    is_bracketed = any(isinstance(split_power(x)[0], Group) for x in following)
    return item.kind in ("sum", "prod") or bool(item.children) or not is_bracketed


def _without_dots(pieces: list[Piece]) -> list[Piece]:
    """The pieces, with one product for each stretch such as a_1 a_2 ... a_n."""
    if not any(is_mark(piece.tree, "dots") for piece in pieces):
        return pieces
    done: list[Piece] = []
    for is_factor, group in groupby(pieces, lambda x: x.term is not None and not x.divides):
        stretch = list(group)
        if not is_factor:
            done += stretch
            continue
        # The pieces before the first dots and after the last keep their marks.
        by_term = {id(piece.term): piece for piece in stretch}
        for term in dots.gathered("prod", [piece.value for piece in stretch]):
            done.append(by_term.get(id(term)) or replace(stretch[0], term=term))
    return done
