"""Readings that are more likely wrong than right, which are refused with the way to settle them."""

from collections.abc import Iterator, Mapping
from math import prod

from prover.errors import InputError, Place
from prover.kernel.functions import FUNCTIONS, INDICATORS
from prover.kernel.statement import Relation, Statement
from prover.kernel.terms import (
    Add,
    Apply,
    Defined,
    Entry,
    Index,
    Inv,
    Mul,
    Neg,
    Number,
    Pow,
    Reduce,
    Term,
    Var,
)
from prover.language import build, vocabulary
from prover.language.affine import affine
from prover.language.defaults import defined_by, inside, is_expectation
from prover.language.draft import Draft
from prover.language.layout import Interval, Layout, order
from prover.language.letters import Binder
from prover.language.sets import IndexSet


class TwoRangesError(InputError):
    """The set ``name`` was taken for the whole range, but may be a part of it."""

    def __init__(self, name: str) -> None:
        super().__init__(f"a sum may run over {name} or over more than {name}")
        self.name = name


def refuse_doubtful(
    draft: Draft, statement: Statement, places: Mapping[str, Place | None], index_set: IndexSet
) -> None:
    """Raises InputError for the first such reading. ``places`` has each name's first use."""
    for declared in draft.declared:
        if declared.name not in places and declared.name != statement.length:
            raise InputError(f"{declared.name} does not occur in the statement", declared.place)
    _refuse_related_names(draft, statement, places)
    _refuse_products_as_names(draft, places)
    for node in statement.parts:
        if node.bound and not any(0 in x.free for x in node.args[: node.bound]):
            _refuse_scalars_as_sequences(draft, statement, node)
        if isinstance(node, Defined) and any(x.free for x in node.parameters):
            raise InputError(
                "expected a number as the order, and not a sequence", node.parameters[0].place
            )
    _refuse_cyclic_sums(draft, statement)
    _refuse_odd_scalars(draft, statement, places)
    unexplained = {*statement.sequences}.difference(draft.roles, draft.plain_names)
    if "i" in unexplained and draft.index_letters:
        message = "no sum binds this index, and complex numbers are outside the language"
        raise InputError(f"{message}; for a real number, assume 'i scalar'", places.get("i"))
    if index_set.named_at:
        _refuse_two_ranges(statement, index_set)


def refuse_partial_declarations(draft: Draft, layout: Layout) -> None:
    """Refuses a word such as "whole" or "distinct" for some entries. It would go to them all."""
    for entry, word, over in draft.declared_entries:
        needed = layout.whole if entry.name in layout.longer else layout.summed
        if word not in ("real", "sequence") and not _covers(entry, over, needed, draft, layout):
            advice = f"say it of {entry.name}_i for all i, or write a relation"
            raise vocabulary.outside("declarations about only some entries", entry.place, advice)


def _covers(
    entry: Entry, over: tuple[Binder, ...], needed: Interval, draft: Draft, layout: Layout
) -> bool:
    """Whether the entry takes each of the needed positions as the indices run."""
    form = affine(entry.index)
    if not form or [slope for _, slope in form.slopes] not in ([1], [-1]):
        return False
    spans = [span for letter, span in over if letter in form.letters]
    if not spans:
        is_last = layout.is_numbered and layout.letter in form.letters
        return isinstance(entry.index, Var) and not is_last and entry.index.name not in layout.cuts
    # A set that is no subset is the range itself.
    condition = spans[0].condition
    if condition and (not isinstance(condition, Entry) or condition.name in draft.subsets):
        return False
    low, high = (layout.reach(entry.index, over, upward) for upward in (False, True))
    return not spans[0].ends or bool(
        low and high and order(low) <= (0, needed.first) and order(high) >= order(needed.last)
    )


def _refuse_products_as_names(draft: Draft, places: Mapping[str, Place | None]) -> None:
    """Refuses xy in plain syntax beside the names x and y."""
    for name, place in draft.plain_names.items():
        if len(name) > 1 and {name, *name} <= places.keys() and name not in draft.roles:
            message = f"expected {'*'.join(name)}; if {name} is one name, "
            raise InputError(message + f"assume '{name} sequence' or scalar", place)


def _refuse_related_names(
    draft: Draft, statement: Statement, places: Mapping[str, Place | None]
) -> None:
    """Refuses x_1, x_S and conjugates beside a sequence x: they are not independent of it."""
    explained = {*draft.domains, *(name for h in statement.hypotheses for name in h.names())}
    for name in (*statement.scalars, *statement.sequences):
        base, _, suffix = name.rpartition("_")
        place, advice = places.get(name), f"for another sequence, assume '{name} real'"
        if name in statement.sequences and draft.definitions.is_family(name):
            raise InputError(f"{name} is defined by its subscript, so it needs one here", place)
        if (
            base not in statement.sequences
            or name in draft.stated_roles
            or statement.has_expectation
        ):
            continue
        if name in statement.scalars:
            if suffix.isdigit() or suffix == statement.length:
                message = (
                    f"for an entry of {base}, write {base}[{suffix}]; else assume '{name} scalar'"
                )
                raise InputError(message, place)
        elif name not in explained and suffix in ("bar", "star"):
            raise vocabulary.outside("conjugates of complex numbers", place, advice)
        elif name not in explained and len(suffix) == 1 and suffix.isupper():
            message = f"{name} may be {base} on a set, so that there are different ranges; "
            raise InputError(message + f"assume '{suffix} subset', or {advice}", place)


def _refuse_scalars_as_sequences(draft: Draft, statement: Statement, node: Term) -> None:
    """Refuses an aggregate of scalars alone. It is a multiple of them, which few authors mean."""
    is_norm = isinstance(node, Defined) and node.kind in ("norm", "max_norm")
    is_random = is_expectation(node)
    for part in node.args[0].walk():
        if isinstance(part, Var) and part.name in statement.scalars:
            name = part.name
            is_shown = name in draft.roles and not (is_norm or is_random)
            if not (is_shown or name in draft.stated_roles):
                where = "a norm" if is_norm else "E" if is_random else "a sum"
                message = (
                    f"{name} stands both inside and outside {where}, so it may be a "
                    f"sequence or a scalar; assume '{name} sequence' or '{name} scalar'"
                )
                raise InputError(message, part.place)


def _refuse_cyclic_sums(draft: Draft, statement: Statement) -> None:
    r"""Refuses a sum with no index that may be cyclic, as \sum ab is ab + bc + ca in contests.

    There no one writes both \sum a^2 and \sum b^2, so that shows sequences.
    """
    letters = {
        node: [x for x in node.names() if x not in draft.roles and x in statement.sequences]
        for node in draft.unindexed_sums
    }
    has_sequences = len({names[0] for names in letters.values() if len(names) == 1}) > 1
    summed = inside(statement.claim + statement.hypotheses)
    everything = {*statement.sequences, *statement.scalars}
    triples = [x for x in ({*"abc"}, {*"xyz"}) if x <= everything and not x <= summed]
    for node, names in letters.items():
        if (len(names) > 1 and not has_sequences) or any(x & {*node.names()} for x in triples):
            advice = f"write the terms out, or for sequences write {node.names()[0]}_i"
            message = "a sum with no index may be cyclic, which is outside the language; "
            raise InputError(message + advice, node.place)


def _refuse_odd_scalars(
    draft: Draft, statement: Statement, places: Mapping[str, Place | None]
) -> None:
    """Refuses an undeclared scalar whose letter hardly ever means any number, such as i."""
    supposed = {name for hypothesis in statement.hypotheses for name in hypothesis.names()}
    for name in statement.scalars.keys() - draft.stated_roles - draft.domains.keys():
        is_index = name == "i" or (name == "j" and name in draft.index_letters)
        is_random = name in ("E", *vocabulary.RANDOM_VARIABLES) and statement.has_expectation
        if is_index and name not in supposed:
            doubt = "no sum binds this index"
        elif is_random and not any(name in defined_by(h) for h in statement.hypotheses):
            doubt = f"{name} stands outside every expectation, and may be meant as inside one"
        elif name == "H_n" and name not in supposed:
            doubt = "H_n may be a harmonic number, which is to be written as a sum"
        elif name == "C_n" and name not in supposed and _is_raised(name, statement):
            doubt = "C_n^k may be a binomial coefficient, which is to be written with \\binom"
        elif name in ("z_bar", "w_bar") and name[0] in statement.scalars:
            doubt = "conjugates of complex numbers are outside the language"
        else:
            continue
        raise InputError(f"{doubt}; for a number, assume '{name} scalar'", places.get(name))


def _is_raised(name: str, statement: Statement) -> bool:
    return any(isinstance(x, Pow) and x.base == Var(name) for x in statement.parts)


def refuse_numbered_members(statement: Statement) -> None:
    """Refuses a set's index as a number. Members may be compared, but need not be 1, 2, 3, ..."""
    pending = [
        side for relation in statement.claim + statement.hypotheses for side in relation.sides
    ]
    while pending:
        node = pending.pop()
        if isinstance(node, Index) or (isinstance(node, Entry) and node.args):
            message = "the members of a set need not be numbers; say S \\subseteq [n] if they are"
            raise InputError(message, node.place)
        is_comparison = isinstance(node, Apply) and node.function in INDICATORS
        if not (is_comparison and all(isinstance(x, Index) for x in node.args)):
            pending += node.args


def _refuse_two_ranges(statement: Statement, index_set: IndexSet) -> None:
    """Raises for a bare sum beside a sum over S, which may run over S or over more.

    The two readings agree if more entries would only help the claim: then the claim for S gives
    that for the whole, and S may be the whole.
    """
    name = index_set.name
    for relations, helpful in ((statement.claim, 1), (statement.hypotheses, -1)):
        for relation in relations:
            for node, slope in _slopes(statement, relation):
                growth = 0
                if isinstance(node, Reduce) and node.kind != "prod":
                    growth = {"max": 1, "min": -1}.get(node.kind) or _sign(statement, node.body)
                if node.place not in index_set.named_at and slope * growth != helpful:
                    raise TwoRangesError(name)


def _slopes(statement: Statement, relation: Relation) -> Iterator[tuple[Term, int]]:
    """Each aggregate, with 1 if its growth helps the relation, -1 if it harms it, and else 0."""
    slopes = (0, 0) if relation.op in ("==", "!=") else (-1, 1)
    pending = list(zip(relation.sides, slopes, strict=True))
    while pending:
        node, slope = pending.pop()
        if node.bound:
            yield node, slope
        for position, arg in enumerate(node.args):
            if any(x.bound for x in arg.walk()):
                pending.append((arg, slope and slope * _slope(statement, node, position)))


def _slope(statement: Statement, node: Term, position: int) -> int:
    """1 if the node rises with this argument, -1 if it falls, and 0 if that is not plain."""
    if isinstance(node, Mul):
        return _sign(statement, build.mul(node.args[:position] + node.args[position + 1 :]))
    if isinstance(node, Inv | Pow) and not position and _sign(statement, node.args[0]) == 1:
        power = build.literal(node.args[1]) if isinstance(node, Pow) else -1
        return 0 if power is None else 1 if power >= 0 else -1
    if isinstance(node, Apply):
        return int(node.function in ("greatest", "least", "exp", "log"))
    is_rising = isinstance(node, Add) or (
        isinstance(node, Reduce) and node.kind != "prod" and not position
    )
    return -1 if isinstance(node, Neg) else int(is_rising)


def _sign(statement: Statement, term: Term) -> int:
    """1 if the term is plainly never negative, -1 if never positive, and else 0."""
    if isinstance(term, Var | Entry):
        return int({**statement.sequences, **statement.scalars}.get(term.name) != "real")
    if isinstance(term, Apply) and FUNCTIONS[term.function].sign != "real":
        return 1
    if isinstance(term, Number) or (
        isinstance(term, Defined) and term.kind in ("norm", "max_norm")
    ):
        return 1
    if isinstance(term, Pow):
        is_even = (build.literal(term.exponent) or 1) % 2 == 0
        return int(is_even or _sign(statement, term.base) == 1)
    found = [_sign(statement, arg) for arg in (term.args[:1] if term.bound else term.args)]
    if isinstance(term, Mul | Inv | Neg):
        return prod(found) * (-1 if isinstance(term, Neg) else 1)
    is_total = isinstance(term, Add) or (isinstance(term, Reduce) and term.kind != "prod")
    return found[0] if is_total and len(set(found)) == 1 else 0
