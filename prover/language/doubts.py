"""Readings that are more likely wrong than right, which are refused with the way to settle them."""

from collections.abc import Mapping
from typing import TYPE_CHECKING

from prover.errors import InputError, Place
from prover.kernel.syntax import AGGREGATES, Expr, Statement
from prover.language import defaults, vocabulary

if TYPE_CHECKING:
    from prover.language.draft import Draft

_FAMOUS_CONSTANTS = ("pi", "e")


def refuse_doubtful(draft: "Draft", statement: Statement, nodes: Mapping[str, Expr]) -> None:
    """``nodes`` has the first use of each name."""
    lengths = {statement.length, *(r.letter for r in draft.ranges.of_sums)}
    for declared in draft.declared:
        if declared.name not in nodes and declared.name not in lengths:
            raise InputError(f"{declared.name} does not occur in the statement", declared.place)
    for whole in draft.whole_numbers:
        if whole.name not in lengths:
            advice = f"give bounds for {whole.name or 'it'} instead"
            raise vocabulary.outside("whole-number variables", whole.place, advice)
    _refuse_related_names(draft, statement, nodes)
    summed = defaults.inside(statement.claim + statement.hypotheses)
    for name in (x for x in _FAMOUS_CONSTANTS if x in nodes and x not in draft.domains):
        if name in statement.scalars or not (name in summed or name in draft.roles):
            message = f"the constant {name} is outside the language; for a variable of that "
            raise InputError(message + f"name, assume {name} > 0", nodes[name].place)
    for node in statement.walk():
        if node.op in ("pow", "norm") and node.args[1].names():
            for name in (x for x in node.args[1].names() if x not in statement.scalars):
                kind = "the length" if name == statement.length else "a sequence"
                raise vocabulary.outside(f"exponents that hold {kind}", _place_of(name, node))
            if not node.args[1].is_rational_in(statement.scalars):
                message = "expected an exponent that is a quotient of polynomials"
                raise InputError(message, node.args[1].place)
        if node.op in AGGREGATES and not statement.varies(node.args[0]):
            _refuse_scalars_as_sequences(draft, statement, node)
    _refuse_cyclic_sums(draft)


def _refuse_related_names(draft: "Draft", statement: Statement, nodes: Mapping[str, Expr]) -> None:
    """Beside the sequence x, the names x_1, x_S and conjugates are not independent of it."""
    explained = {*draft.domains, *(name for h in statement.hypotheses for name in h.names())}
    for name in (*statement.scalars, *statement.sequences):
        base, _, suffix = name.rpartition("_")
        if base not in statement.sequences:
            continue
        place, advice = nodes[name].place, f"for another sequence, assume '{name} real'"
        if name in statement.scalars:
            if suffix.isdigit() or suffix == statement.length:
                raise vocabulary.outside(f"single entries such as {name}", place)
        elif name not in explained and suffix in ("bar", "star"):
            raise vocabulary.outside("conjugates of complex numbers", place, advice)
        elif name not in explained and len(suffix) == 1 and suffix.isupper():
            raise vocabulary.outside(f"different ranges ({name} and {base})", place, advice)


def _refuse_scalars_as_sequences(draft: "Draft", statement: Statement, node: Expr) -> None:
    """A sum of numbers alone is a multiple of them, which few authors mean."""
    for name in node.args[0].names():
        meant = name in draft.stated_roles or (name in draft.roles and node.op != "norm")
        if name in statement.scalars and not meant:
            where = "a norm" if node.op == "norm" else "E" if node.op == "E" else "a sum"
            message = (
                f"{name} stands both inside and outside {where}, so it may be a "
                f"sequence or a scalar; assume '{name} sequence' or '{name} scalar'"
            )
            raise InputError(message, _place_of(name, node))


def _refuse_cyclic_sums(draft: "Draft") -> None:
    """In contests \\sum ab is ab + bc + ca. There no one writes both \\sum a^2 and \\sum b^2."""
    letters = {
        node: [name for name in node.names() if name not in draft.roles]
        for node in draft.unindexed_sums
    }
    if len({names[0] for names in letters.values() if len(names) == 1}) < 2:
        for node, names in letters.items():
            if len(names) > 1:
                advice = f"write the terms out, or for sequences write {names[0]}_i"
                message = (
                    f"a sum with no index may be cyclic, which is outside the language; {advice}"
                )
                raise InputError(message, node.place)


def _place_of(name: str, within: Expr) -> Place | None:
    places = [node.place for node in within.walk() if node.op == "name" and node.name == name]
    return places[-1] or within.place
