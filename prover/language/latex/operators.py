"""Big operators: the indices that each binds, and those that take one bracket, such as E[X]."""

from collections.abc import Collection, Sequence
from dataclasses import replace

from prover.errors import InputError
from prover.kernel.terms import ALL, Apply, Defined, Pow, Range, Reduce, Term
from prover.language import dots, letters, vocabulary
from prover.language.latex import events, limits
from prover.language.latex.scope import Reader, Scope
from prover.language.latex.survey import subscript_letters
from prover.language.latex.tree import (
    Chain,
    Listing,
    Numeral,
    Operator,
    Row,
    Terms,
    Tree,
    inside,
    label,
    listed,
    split_power,
)
from prover.language.letters import FIRST, LAST, Binder
from prover.language.parsing import Formula


def binders(
    reader: Reader,
    operator: Operator,
    operand: Sequence[Tree],
    scope: Scope,
    earlier: Collection[str],
) -> tuple[Binder, ...]:
    """The indices of a big operator, with their ranges. One that is not named has the letter "".

    ``operand`` are the items after it, and ``earlier`` the indices of the sums before it.
    """
    survey = reader.survey
    row = [Row(tuple(operand), place=operator.place)]
    if operator.below and not limits.is_numbered(operator.below):
        used = subscript_letters(row, survey.indices | {*operator.below.letters()})
        used += [x for x in row[0].letters() if x in ("i", "j")]
        reading = limits.Limits(reader, scope, used, earlier)
        over = reading.read(limits.conditions_in(operator.below), operator.above)
        for _, span in over:
            if span.ends and span.ends[1] == LAST and not (survey.ends or span.ends[0].names()):
                raise limits.infinite_series(operator.place)
        return (
            limits.with_members(over, operator.place) if operator.kind in ("max", "min") else over
        )
    letter = _implied_index(reader, row[0], scope, earlier)
    if operator.below and label(operator.below) in limits.CYCLIC:
        if not letter:
            advice = "write the terms out, or write them with a_i and a_{i+1}"
            raise vocabulary.outside("cyclic and symmetric sums", operator.place, advice)
        reader.draft.cyclic.add(vocabulary.EVERY_SEQUENCE)
        return ((letter, ALL),)
    if not operator.above:
        if operator.below:
            raise InputError("expected an upper limit", operator.place)
        return ((letter, ALL),)
    low = reader.term(operator.below, scope.for_number()) if operator.below else FIRST
    high = reader.term(operator.above, scope.for_number())
    return ((letter, Range((low, high))),)


def _implied_index(reader: Reader, operand: Tree, scope: Scope, earlier: Collection[str]) -> str:
    """The index that the subscripts of an operand show, or "" if they show none."""
    survey = reader.survey
    inner = [x for x in operand.walk() if isinstance(x, Operator) and x.children]
    taken = (
        scope.letters - {*earlier}
        | survey.sets
        | {x for y in inner if y.below for x in y.below.letters()[:1]}
    )
    found = subscript_letters([operand], survey.indices)
    found += [x for y in inner if y.above for x in y.above.letters() if x in ("i", "j")]
    found = [x for x in dict.fromkeys(found) if x not in taken and vocabulary.is_index_letter(x)]
    usual = [x for x in found if x in survey.indices]
    found = usual or [x for x in found if x not in survey.ends] or found
    if len(found) > 1:
        message = f"this may run over {found[0]} or over {found[1]}; write the index below it"
        raise InputError(message, operand.place)
    return "".join(found)


def of_bracket(reader: Reader, operator: Operator, item: Tree, scope: Scope) -> Term | None:
    """The term for E[X], Var(X), Pr[A] or max(a, b), or None if the operator reaches further.

    These take their bracket alone, and a power on it comes after.
    """
    bracket, power = split_power(item)
    content = inside(bracket, "()", "[]", "\\{\\}")
    kind, place = operator.kind, operator.place
    if kind == "E" and content and not (power or operator.below):
        if isinstance(operator.above, Numeral):  # E^2[X]
            mean = of_bracket(reader, replace(operator, above=None), item, scope)
            return mean and Pow(mean, reader.term(operator.above, scope))
    if kind in ("E", "Var", "Cov", "Pr") and operator.children:
        message = f"expected {kind} without a subscript or a power: there is one distribution"
        raise InputError(message, place)
    if isinstance(content, Chain) and kind != "Pr" and kind not in ("max", "min"):
        if "|" in content.formula.relations:
            raise vocabulary.outside("conditional expectations", content.place)
    if kind == "Var" or kind == "Cov":
        operands = listed(content or item)
        if len(operands) != (1 if kind == "Var" else 2):
            raise InputError("expected Var(X) or Cov(X, Y)", place)
        vectors = tuple(reader.term(x, scope.whole("E")) for x in operands)
        found: Term = Defined(kind, vectors, place=place)
    elif kind == "Pr":
        found = Defined(
            kind, (events.event(reader, content or item, scope.whole("E")),), place=place
        )
    elif not content or kind == "sum" or kind == "prod" or operator.children:
        return None
    elif kind == "E":
        if power and inside(bracket, "()") and isinstance(content, Terms):
            raise InputError("E(X - c)^2 has two readings; use square brackets", item.place)
        found = Reduce(kind, reader.term(content, scope.whole("E")), place=place)
    elif isinstance(content, Listing):
        options = dots.gathered(kind, [reader.term(x, scope) for x in content.items])
        function = "greatest" if kind == "max" else "least"
        found = Apply(function, tuple(options), place=place) if options[1:] else options[0]
    else:
        body, over = _set_of_values(reader, operator, content, scope)
        inner = scope.under(*(x for x, _ in over)) if over[0][0] else scope.whole("bare")
        found = letters.nested(Reduce(kind, reader.term(body, inner), place=place), over)
    return Pow(found, reader.term(power, scope)) if content and power else found


def _set_of_values(
    reader: Reader, operator: Operator, content: Tree, scope: Scope
) -> tuple[Tree, tuple[Binder, ...]]:
    """The member and the indices of a set such as \\{x_i\\} or \\{x_i : i \\in S\\}."""
    if not isinstance(content, Chain):
        return content, binders(reader, operator, [content], scope, ())
    lists, relations = content.formula.lists, content.formula.relations
    if relations[0] != "|" or len(lists[0]) > 1 or len(lists) < 3:
        raise InputError("expected a set such as \\{x_i : i \\in S\\}", content.place)
    below = Chain(Formula(lists[1:], relations[1:]), place=content.place)
    over = binders(
        reader, Operator(operator.kind, below, place=operator.place), lists[0], scope, ()
    )
    return lists[0][0], over
