"""From a draft to a statement: ranges are laid out, and each name gets its role and its domain."""

from collections.abc import Collection
from dataclasses import replace

from prover import clock
from prover.errors import InputError, Place
from prover.kernel.statement import Relation, Statement, check_counts
from prover.kernel.terms import Apply, Call, Entry, Neg, Reduce, Term, Var
from prover.language import (
    build,
    defaults,
    definition_domains,
    distributions,
    doubts,
    expectations,
    free_indices,
    guesses,
    letters,
    series,
    subscripts,
    vocabulary,
)
from prover.language.binding import Roles
from prover.language.defaults import name_of
from prover.language.domains import with_domains
from prover.language.draft import Draft, infinity
from prover.language.layout import Layout
from prover.language.letters import DOTS, LENGTH, UNNAMED, Clause
from prover.language.quantifying import Quantifying
from prover.language.ranges import lay_out
from prover.language.sets import settle_sets


def finish(draft: Draft) -> Statement:
    """The widest reading of the draft, whose ``guesses`` then say how it may be narrower."""
    check_counts(len(draft.claim))
    written = draft.clauses
    draft.change(lambda clause: clause.changed(draft.definitions.expand))
    given = list(draft.hypotheses)
    series.cut_off(draft)
    _refuse_leftovers(draft)
    _keep_to_intervals(draft)
    _keep_counts_natural(draft)
    subscripts.settle_subscripts(draft)
    means = expectations.as_numbers(draft)
    distributions.mark(draft)
    index_set = settle_sets(draft)
    _take_length_letter(draft)
    clock.remaining()

    places = _names(draft)
    check_counts(names=len(places) - 1)
    layout = lay_out(draft, places, index_set.name)
    doubts.refuse_partial_declarations(draft, layout)
    quantifying = Quantifying(draft, layout)
    draft.claim = [quantifying.placed(clause, in_claim=True) for clause in draft.claim]
    draft.hypotheses = [quantifying.placed(clause, in_claim=False) for clause in draft.hypotheses]
    draft.hypotheses += map(Clause, layout.ties)
    draft.hypotheses += list(distributions.hypotheses(draft, places, layout.letter))
    clock.remaining()

    places = _names(draft)
    statement = with_domains(_with_roles(draft, layout, places), draft, layout, means)
    if index_set.name:
        statement = replace(statement, index_set=index_set.name)
    clock.remaining()

    doubts.refuse_doubtful(draft, statement, {layout.letter: None} | places, index_set)
    definition_domains.refuse_uses_outside(draft.definitions, written, given, statement)
    if draft.series_end:
        series.refuse_falling_sums(statement)
    has_sets = bool(draft.sets or draft.whole_sets)
    if has_sets and not layout.is_numbered:
        doubts.refuse_numbered_members(statement)
    _note_guesses(draft, statement, bool(layout.is_numbered or has_sets or draft.length_letter))
    return statement


def _refuse_leftovers(draft: Draft) -> None:
    """Refuses dots, infinities and unknown functions that no earlier pass has explained."""
    sizes = [x for _, size in draft.dimensions for x in size.walk()]
    for node in [*draft.walk(), *sizes]:
        if isinstance(node, Var) and (node == DOTS or infinity(node)):
            what = "dots" if node == DOTS else "infinity"
            raise InputError(f"expected a number here, and not {what}", node.place)
        if isinstance(node, Apply) and node.function.startswith(vocabulary.OWN):
            name = node.function.removeprefix(vocabulary.OWN)
            raise InputError(f"{name} is not a function of {len(node.args)} arguments", node.place)
        if isinstance(node, Call) and node.function not in draft.functions:
            advice = "define it, assume it convex, or write * before the bracket"
            raise InputError(f"{node.function} is not a function; {advice}", node.place)
        if isinstance(node, Var | Entry) and node.name in draft.functions:
            raise InputError(f"{node.name} is a function, so it needs an argument", node.place)


def _keep_to_intervals(draft: Draft) -> None:
    """Supposes that a function that is convex on an interval is applied only within it.

    It can then be taken as convex everywhere.
    """
    if not draft.intervals:
        return
    for clause in draft.clauses:
        for node, around in clause.scoped():
            if isinstance(node, Call) and node.function in draft.intervals:
                low, lower, upper, high = draft.intervals[node.function]
                over = tuple(binder for binder in around if binder[0])
                inside = Relation(low, lower, node.operand), Relation(node.operand, upper, high)
                free = letters.free_letters(node.operand)
                for relation in inside:
                    draft.suppose(relation, free_indices.under(Clause(relation), over, free).over)


def _keep_counts_natural(draft: Draft) -> None:
    """Below 0 a factorial is undefined and a binomial coefficient is 0, unlike their products."""
    integers = {name for name, domain in draft.domains.items() if domain == "real"}

    def sign_in_doubt(node: Term) -> Relation | None:
        if not (isinstance(node, Reduce) and node.letter.startswith(letters.COUNTER)):
            return None
        count = node.args[-1]
        may_be_negative = any(isinstance(x, Neg) or name_of(x) in integers for x in count.walk())
        return Relation(count, ">=", build.number(0)) if may_be_negative else None

    def binomial(node: Term) -> Term | None:
        if (sign := sign_in_doubt(node)) and not isinstance(node.args[0], Var):
            return build.mul([Apply(sign.op, (sign.left, sign.right)), node])
        return None

    for clause in draft.clauses:
        for node, around in clause.scoped():
            if (sign := sign_in_doubt(node)) and isinstance(node.args[0], Var):
                if not any(letters.is_bound(name, around) for name in sign.names()):
                    draft.suppose(sign)
    if any(map(binomial, draft.walk())):
        draft.change(lambda clause: clause.rewritten(binomial))


def _take_length_letter(draft: Draft) -> None:
    """Takes a hypothesis N = len(x) or N = |S| as the name of the length, and removes it."""
    for clause in list(draft.hypotheses):
        sides = clause.relation.sides
        if clause.relation.op == "==" and LENGTH in sides and not draft.length_letter:
            other = sides[1] if sides[0] == LENGTH else sides[0]
            if isinstance(other, Var) and other != LENGTH:
                draft.length_letter = other.name
                draft.hypotheses.remove(clause)


def _names(draft: Draft) -> dict[str, Place | None]:
    """The free names, each with the place of its first use."""
    places: dict[str, Place | None] = {}
    for clause in draft.clauses:
        for node, around in clause.scoped(draft.index):
            if isinstance(node, Var | Entry) and not places.get(node.name):
                if isinstance(node, Entry) or not letters.is_bound(node.name, around):
                    places[node.name] = node.place
    return places


def _with_roles(draft: Draft, layout: Layout, names: Collection[str]) -> Statement:
    """The statement in the kernel's terms, with every name positive so far."""
    length = layout.length
    if draft.roles.get(length) == "sequence":
        raise InputError(f"{length} is the length, so it can't also name a sequence")
    claim, hypotheses = ([x.relation for x in part] for part in (draft.claim, draft.hypotheses))
    undeclared = {*names} - draft.domains.keys() - draft.stated_roles
    constants = defaults.constants(claim, hypotheses, draft.roles, undeclared)
    variables = [x for x in names if x not in (length, LENGTH.name, *constants)]
    numbers = draft.whole - draft.roles.keys()
    if numbers:
        numbers -= defaults.inside(claim + hypotheses)
    roles = dict.fromkeys({*numbers, *layout.cuts}, "scalar") | draft.roles
    scalars = defaults.scalars(claim, hypotheses, variables, roles)
    binder = Roles({*variables} - scalars, {*scalars, length}, draft.index or UNNAMED)

    def bound(clause: Clause) -> Relation:
        def side(term: Term) -> Term:
            # A free index is bound like that of a sum around the term.
            whole = binder.bind(letters.nested(Reduce("sum", term), clause.over))
            term = whole.args[0] if clause.over else whole
            has_length = LENGTH.name in names
            return build.substitute(term, {LENGTH.name: Var(length)}) if has_length else term

        return build.on_sides(clause.relation, side)

    taken = {*variables, length}
    indices = [x for x in (draft.index, *draft.index_letters) if vocabulary.NAME.fullmatch(x)]
    return Statement(
        tuple(map(bound, draft.claim)),
        tuple(map(bound, draft.hypotheses)),
        dict.fromkeys((x for x in variables if x not in scalars), "positive"),
        dict.fromkeys((x for x in variables if x in scalars), "positive"),
        length,
        next((x for x in indices if x not in taken), vocabulary.fresh("ijk", taken)),
        whole=frozenset(draft.whole.intersection(variables)),
        subsets=frozenset(draft.subsets.intersection(variables)),
        functions=draft.functions,
    )


def _note_guesses(draft: Draft, statement: Statement, has_range: bool) -> None:
    """Drops the guesses that the domains have settled, and adds those about roles.

    ``has_range`` says that limits, sets or a declaration already name the length.
    """
    domains = {**statement.sequences, **statement.scalars}
    may_be_zero = {"", *(name for name, domain in domains.items() if domain != "positive")}
    draft.guesses = [guess for guess in draft.guesses if guess.unless_positive in may_be_zero]
    draft.guesses += distributions.guesses(draft, statement)
    draft.guesses += guesses.of_roles(statement, draft.roles)
    draft.guesses += guesses.of_spellings(statement, draft.stated_roles)
    draft.guesses += guesses.of_strays(statement, draft.stated_roles)
    draft.guesses += guesses.of_moments(statement, draft.stated_roles)
    dummies = guesses.of_dummies(statement, draft.stated_roles)
    draft.guesses += [guess for guess in dummies if guess not in draft.guesses]
    counters = filter(vocabulary.is_index_letter, draft.definitions.subscripts)
    draft.guesses += guesses.of_subscripts(
        statement, {*counters} - draft.stated_roles - draft.real_numbers
    )
    length_named = has_range or statement.uses_length or statement.has_expectation
    draft.guesses += guesses.of_scalars(
        statement, {*draft.domains, *draft.stated_roles}, length_named
    )
