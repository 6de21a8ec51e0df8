"""A product in LaTeX: how far each operator and each function in it reaches.

They take their operands from right to left. So a sum reaches to the last factor that holds its
index, even past another sum.
"""

from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise

from prover.errors import InputError
from prover.kernel.statement import Relation
from prover.kernel.terms import ALL, Entry, Inv, Reduce, Term
from prover.language import build, letters
from prover.language.latex import applications, vectors
from prover.language.latex.pieces import Piece, pieces_of
from prover.language.latex.scope import Reader, Scope
from prover.language.latex.survey import mark_operators
from prover.language.latex.tree import (
    Function,
    Letter,
    Numeral,
    Operator,
    Sub,
    Tree,
    name_of,
)
from prover.language.letters import Binder, Clause, numbers_in


def product(reader: Reader, written: Sequence[Tree], scope: Scope) -> Term:
    """The term for items that are written side by side."""
    items = mark_operators(written)
    if not reader.survey.random and scope.inside != "bare":
        items = vectors.with_inner_products(items, reader.survey, scope.inside == "norm")
    pieces = pieces_of(reader, items, scope)
    if any(piece.term is None for piece in pieces):
        pieces = _Operands(reader).give(pieces)
        _refuse_stray_index(reader, pieces, scope)
    return _joined(pieces)


class _Operands:
    """Gives each operator and each function its operand, from right to left."""

    def __init__(self, reader: Reader) -> None:
        self._reader = reader
        # The factors to the right, the nearest last, and where each letter is farthest away.
        self._stack: list[Piece] = []
        self._farthest: dict[str, int] = {}

    def give(self, pieces: list[Piece]) -> list[Piece]:
        """The pieces that are left once each operator and function has taken its operand."""
        for piece in reversed(pieces):
            if piece.term is None:
                if not self._stack or self._stack[-1].mark:
                    raise InputError("expected something for this to act on", piece.tree.place)
                piece = replace(piece, term=self._applied(piece))
            for letter in letters.free_letters(piece.value):
                self._farthest.setdefault(letter, len(self._stack))
            self._stack.append(piece)
        return self._stack[::-1]

    def _take(self, start: int) -> Term:
        """Removes the factors from ``start`` up from the stack, and returns their product."""
        taken = self._stack[start:][::-1]
        del self._stack[start:]
        for piece in taken:
            for letter in letters.free_letters(piece.value):
                if self._farthest.get(letter, -1) >= start:
                    del self._farthest[letter]
        return _joined(taken)

    def _applied(self, piece: Piece) -> Term:
        """The term for an operator or a function, which takes its operand off the stack."""
        tree = piece.tree
        if isinstance(tree, Function):
            return applications.function_at(self._reader, tree, self._argument(tree), piece.scope)
        assert isinstance(tree, Operator)
        if tree.kind == "Var" or tree.kind == "Cov" or tree.kind == "Pr":
            raise InputError("expected something for this to act on", tree.place)
        reach = [self._farthest[letter] for letter, _ in piece.over if letter in self._farthest]
        body = self._take(min(reach) if reach else self._up_to_next_operator(tree))
        after = self._stack[-1] if self._stack else None
        if tree.kind == "prod" and after and not letters.is_aggregate(after.value):
            message = "this may be inside the product or after it; add brackets"
            raise InputError(message, after.tree.place)
        if not reach and piece.over and piece.over[0][0]:
            _refuse_other_index(self._reader, piece, body)
        _refuse_real_variable(tree, piece.over, body)
        whole = letters.nested(
            Reduce(tree.kind, body, place=tree.place), piece.over or (("", ALL),)
        )
        if tree.kind in ("sum", "prod") and not (tree.children or piece.over[0][0]):
            if self._reader.survey.likely_vectors.isdisjoint(body.names()):
                self._reader.draft.unindexed_sums.append(whole)
        return whole

    def _up_to_next_operator(self, operator: Operator) -> int:
        """Where on the stack an operand with no index ends: before the next aggregate."""
        start = len(self._stack) - 1
        while start:
            piece = self._stack[start - 1]
            is_aggregate = isinstance(piece.tree, Operator) and letters.is_aggregate(piece.value)
            if is_aggregate or (operator.kind == "E" and piece.mark):
                break
            start -= 1
        return start

    def _argument(self, function: Function) -> Term:
        """Takes the argument of a function with no brackets: one factor, or a multiple like 2x."""
        start = len(self._stack) - 1
        first = self._stack[start].tree
        if start and (isinstance(first, Numeral) or name_of(first) == "pi"):
            second = self._stack[start - 1]
            if not second.mark and isinstance(second.tree, Letter | Sub):
                start -= 1
        operand = self._take(start)
        if self._stack and not _is_outside(function, first, self._stack[-1]):
            message = f"this may be inside \\{function.name} or after it; add brackets"
            raise InputError(message, self._stack[-1].tree.place)
        return operand


def _is_outside(function: Function, argument: Tree, after: Piece) -> bool:
    """Whether what follows an argument without brackets is plainly no part of it."""
    if isinstance(after.tree, Function):
        return True
    if isinstance(argument, Operator) or after.divides:
        return False
    is_coefficient = isinstance(argument, Numeral | Letter) and function.name != "exp"
    is_coefficient |= "pi" in argument.letters() and function.name in ("sin", "cos", "tan")
    return bool(after.mark) or (is_coefficient and isinstance(after.tree, Operator))


def _refuse_stray_index(reader: Reader, pieces: list[Piece], scope: Scope) -> None:
    r"""Refuses \sum_i x_i y_j, whose j is more likely a slip than a claim about each j."""
    known = reader.survey.indices - scope.letters - reader.survey.ends - scope.formals
    for before, piece in pairwise(pieces):
        if before.over and not piece.mark and not isinstance(piece.tree, Operator):
            if letters.has_entries(piece.value) and known & letters.free_letters(piece.value):
                message = "no sum binds this index; if that is meant, put the entry before the sum"
                raise InputError(message, piece.tree.place)


def _refuse_real_variable(operator: Operator, over: tuple[Binder, ...], body: Term) -> None:
    r"""Refuses \max_t (t x - t^2) and \sum_x x p(x), whose letters don't run from 1 to n."""
    counters = "ijk" if operator.kind in ("max", "min") else "ijklmnrst"
    unusual = {letter for letter, span in over if letter not in counters and not span.ends}
    if unusual and (numbers := unusual & numbers_in(Clause(Relation(body, "==", body)))):
        message = (
            f"this takes {min(numbers)} for a number; give its limits, as in {min(numbers)} = 1..n"
        )
        raise InputError(message, operator.place)


def _refuse_other_index(reader: Reader, piece: Piece, body: Term) -> None:
    r"""Refuses \sum_i x_j, in which one of the two letters is a slip."""
    known = reader.survey.indices - piece.scope.letters - reader.survey.ends
    for node, around in letters.scoped(body):
        if isinstance(node, Entry):
            for letter in known.intersection(node.index.names()):
                if not letters.is_bound(letter, around):
                    message = (
                        f"this runs over {piece.over[0][0]}, but its terms have the index {letter}"
                    )
                    raise InputError(message, piece.tree.place)


def _joined(pieces: Sequence[Piece]) -> Term:
    """The product of the pieces. Raises InputError for a/bc."""
    for position in range(2, len(pieces)):
        piece = pieces[position]
        if pieces[position - 1].divides and not piece.mark:
            # Only 1/n \sum x_i and its like have one reading.
            has_aggregate = any(letters.has_aggregate(x.value) for x in pieces[:position])
            if has_aggregate or not letters.is_aggregate(piece.value):
                message = "a/bc may be a/(bc) or (a/b)c; add brackets or use \\frac"
                raise InputError(message, piece.tree.place)
    return build.mul(Inv(x.value) if x.divides else x.value for x in pieces)
