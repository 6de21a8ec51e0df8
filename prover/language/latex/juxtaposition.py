"""Two factors that have a reading besides their product."""

import re

from prover.errors import InputError
from prover.kernel.terms import Term, Var
from prover.language import vocabulary
from prover.language.latex.scope import Reader, Scope
from prover.language.latex.tree import (
    Function,
    Letter,
    Mark,
    Numeral,
    Stacked,
    Tree,
    inside,
    is_mark,
    name_of,
    split_power,
)

# Before another capital in a norm, only these are taken for matrices.
_MATRICES = "ABM"
# The label of a formula, such as (2) or (a), which a space sets apart at its start or its end.
_LABEL = r"\((?:[0-9][0-9.]*[a-z]?|[A-Za-z])\)"
_LABEL_BEFORE = re.compile(rf"[\s$]*{_LABEL}[\s$]")
_LABEL_AFTER = re.compile(rf"(?<=[\s&~$]){_LABEL}\W*(?:end\{{[\w*]+\}}\W*)*\Z")


def check(
    reader: Reader, first: Tree, value: Term, mark: Mark | None, second: Tree, scope: Scope
) -> None:
    """Refuses two factors in a row, with any ``mark`` between, that may be no product.

    The first factor begins with the tree ``first``, and has the ``value``.
    """
    if is_mark(mark, "cross") and scope.in_norm and name_of(first) and name_of(second):
        raise vocabulary.outside("cross products and convolutions", second.place, "write \\odot")
    if mark:
        return
    if doubt := _doubt(first, value, second):
        raise InputError(doubt, second.place)
    if not (isinstance(first, Letter) and isinstance(value, Var)):
        return
    if first.font == "word" and first.name.islower():
        raise vocabulary.outside("unknown functions", first.place, "for a product, write \\cdot")
    is_known = first.name in reader.survey.indexed or first.name in reader.draft.stated_roles
    if scope.inside == "norm" and first.name[0].isupper() and name_of(second) and not is_known:
        if name_of(second).islower() or first.name[0] in _MATRICES:
            advice = f"for a number, assume '{first.name} scalar'"
            raise vocabulary.outside("matrices", first.place, advice)


def _doubt(first: Tree, value: Term, second: Tree) -> str:
    r"""The message for two factors such as "x 2" or "2 \frac12", or "" if they are a product."""
    base = split_power(second)[0]
    if inside(first, "()") and (label := _LABEL_BEFORE.match(first.place.text)):
        if first.place.offset < label.end():
            return "the bracket before this may be a label or a factor; drop it, or write \\cdot"
    if inside(second, "()") and _LABEL_AFTER.match(second.place.text, second.place.offset):
        return "this may be a label or a factor; drop it, or write \\cdot"
    if isinstance(base, Numeral) and not base.bold:
        if isinstance(first, Numeral):
            return "expected one number, or an operator between two"
        if isinstance(first, Letter) and isinstance(value, Var) and base is second:
            return "this may be a subscript or a factor; write _ or \\cdot"
    if isinstance(first, Numeral) and isinstance(second, Stacked) and second.kind == "frac":
        if all(isinstance(part, Numeral) for part in second.children):
            return "this may be a mixed number or a product; write + or \\cdot"
    if isinstance(first, Function) and first.name != "exp" and inside(base, "()"):
        return "this may be inside the function or after it; add brackets"
    return ""
