"""Puts each relation under the indices that are free in it: x_i <= 1 is said of every i."""

from collections import Counter
from collections.abc import Set
from dataclasses import replace
from functools import partial
from itertools import combinations, pairwise

from prover.errors import InputError, Place
from prover.kernel.statement import Relation
from prover.kernel.terms import ALL, Add, Apply, Entry, Mul, Neg, Pow, Reduce, Term, Var, with_args
from prover.language import build, letters
from prover.language.affine import affine
from prover.language.draft import Draft
from prover.language.letters import FIRST, LAST, UNNAMED, Binder, Clause, numbers_in


def quantify(draft: Draft, fixed: Set[str], indices: Set[str]) -> None:
    """Gives each clause its free indices, with their ranges if a quantifier gives those.

    The ``fixed`` letters stand for one position. The ``indices`` are known to run over positions.
    """
    clauses, claims = draft.clauses, len(draft.claim)
    free = [_free_indices(draft, clause, fixed, indices) for clause in clauses]
    in_claim = {x for found in free[:claims] for x in found}
    for clause, found in zip(draft.hypotheses, free[claims:], strict=True):
        if not (is_shared := in_claim.intersection(found)):
            # x_k = max(x) says which k is meant, even if the claim has none.
            if len(found) != 1 or not _is_extreme(clause.relation):
                continue
        is_step = any(_is_induction(clause, link, found[0]) for link in draft.claim)
        if len(found) > 1 or is_step or _singles_out(clause, found[0]):
            one = f"the {found[0]} in the claim" if is_shared else "one"
            message = f"this may be said of every {found[0]}, or of {one}"
            advice = f"; write 'for all {found[0]}', or assume '{found[0]} whole'"
            raise InputError(message + advice, clause.relation.left.place)
    _refuse_two_entries(draft.hypotheses, free[claims:], in_claim)
    for over in draft.quantifiers:
        users = [k for k, found in enumerate(free) if any(x in found for x, _ in over)]
        if not (users or over[0][0] == UNNAMED or is_whole_range(over)):
            raise unused(over, None)
        if len(users) > 1 and not is_whole_range(over):
            message = f"write the condition on {over[0][0]} in the hypothesis that it is for"
            raise InputError(message, clauses[users[-1]].relation.left.place)
        for k in users:
            clauses[k] = under(clauses[k], over, set(free[k]))
    for k, found in enumerate(free):
        rest = tuple((x, ALL) for x in found if not letters.is_bound(x, clauses[k].over))
        clauses[k] = replace(clauses[k], over=rest + clauses[k].over)
        if k >= claims:
            _refuse_diagonal(clauses[k], is_quantified=not rest)
    draft.claim, draft.hypotheses = clauses[:claims], clauses[claims:]


def in_subscripts(clause: Clause, own: str) -> dict[str, Entry]:
    """The free letters in subscripts, each with an entry that has it."""
    return {
        letter: node
        for node, around in clause.scoped(own)
        if isinstance(node, Entry)
        for letter in node.index.names()
        if not letters.is_bound(letter, around)
    }


def _free_indices(draft: Draft, clause: Clause, fixed: Set[str], indices: Set[str]) -> list[str]:
    """The clause's free indices: those in its subscripts, and then those that stand as numbers."""
    found = [x for x in in_subscripts(clause, draft.index) if x not in fixed]
    in_ranges = {
        x
        for node in clause.walk()
        if isinstance(node, Reduce) and node.range.condition
        for x in node.range.condition.names()
    }
    quantified = (x for over in draft.quantifiers for x, _ in over)
    if bare := {draft.index, *quantified, *(in_ranges & indices)} - {"", *found}:
        found += sorted(bare & numbers_in(clause, draft.index))
    _refuse_bound_in_pair(clause, draft.index)
    return found


def under(clause: Clause, over: tuple[Binder, ...], free: set[str]) -> Clause:
    """The clause under those indices of ``over`` that its ``free`` letters need."""
    needed, kept = set(free), []
    for letter, span in reversed(over):
        if letter in needed:
            kept.append((letter, span))
            limits_ = (*(span.ends or ()), span.condition or build.number(1))
            needed.update(*map(letters.free_letters, limits_))
    return replace(clause, over=(*reversed(kept), *clause.over))


def is_whole_range(over: tuple[Binder, ...]) -> bool:
    """Whether it is like i = 1..n or i in S, so that it leaves no index out."""
    for _, span in over:
        first, last = span.ends or (FIRST, LAST)
        is_from_one = (first == FIRST or build.literal(first) == 1) and not last.args
        if not (
            isinstance(span.condition, Entry | None) and (is_from_one or build.literal(first) == 0)
        ):
            return False
    return True


def unused(over: tuple[Binder, ...], place: Place | None) -> InputError:
    """The error for a quantifier whose index no relation has."""
    message = f"no relation has a free {over[0][0]}; for a sum, write this condition below it"
    return InputError(message, place)


def _singles_out(clause: Clause, letter: str) -> bool:
    """Whether it compares an entry with the others, as x_k = max(x) does."""
    nodes = list(clause.scoped())
    own = {x.name for x, _ in nodes if isinstance(x, Entry) and x.index == Var(letter)}
    summed = {x.name for x, around in nodes if isinstance(x, Entry | Var) and around}
    return any(
        isinstance(side, Entry) and side.name in own & summed for side in clause.relation.sides
    )


def _is_induction(hypothesis: Clause, claim: Clause, letter: str) -> bool:
    """Whether they are like x_k <= 1/k and x_{k+1} <= 1/(k + 1), the two ends of an induction.

    They may differ in form, if the hypothesis is a bound and the claim has only its other entries.
    """

    def anywhere(term: Term) -> Term:
        if (form := affine(term)) and form.letters == [letter]:
            return Var(UNNAMED)
        return with_args(term, [anywhere(x) for x in term.args])

    before, after = hypothesis.relation.sides, claim.relation.sides
    entries = [{x for x in y.walk() if isinstance(x, Entry)} for y in (hypothesis, claim)]
    is_shifted = len(entries[0]) == len(entries[1]) and entries[0] != entries[1]
    if is_shifted and [*map(anywhere, before)] == [*map(anywhere, after)]:
        return True
    own, claimed = ({x for x in found if letter in x.index.names()} for found in entries)
    names = {x.name for x in own}
    is_sign = any(build.literal(x) == 0 for x in before) and any(x in own for x in before)
    is_bound = len(names) == len(own) and hypothesis.relation.op not in ("==", "!=")
    is_elsewhere = not own & claimed and any(x.name in names for x in claimed)
    return is_bound and is_elsewhere and not is_sign


def _is_extreme(relation: Relation) -> bool:
    """Whether it is an equation with a maximum or a minimum on one side."""
    kinds = [x.kind for x in relation.sides if isinstance(x, Reduce)]
    return relation.op == "==" and kinds in (["max"], ["min"])


def _refuse_diagonal(clause: Clause, is_quantified: bool) -> None:
    """Refuses x_i + x_j <= 1, which may be meant for i != j only, unless i = j adds nothing.

    With "for all i, j" it is refused only if it plainly fails at i = j, as |x_i - x_j| >= 1 does.
    """
    if any(span.condition for _, span in clause.over):
        return
    for (first, one), (second, other) in combinations(clause.over, 2):
        entries = [x for x in clause.walk() if isinstance(x, Entry) and x.index == Var(first)]
        if one != other or not any(Entry(x.name, Var(second)) in clause.walk() for x in entries):
            continue
        relation = clause.relation
        small, big = (letters.put(x, {second: Var(first)}) for x in relation.sides)
        if small == big or (_vanishes(small) and _vanishes(big)):
            is_doubtful = relation.strict or relation.op == "!="
        else:
            is_mixed = any({first, second} <= letters.free_letters(x) for x in relation.sides)
            is_open = is_mixed and not is_quantified
            is_doubtful = not _vanishes(small) and (_vanishes(big) or is_open)
        if is_doubtful:
            message = f"this may not be meant at {first} = {second}; in LaTeX, add 'for {first} "
            advice = f"\\ne {second}', or 'for all {first}, {second}' if it can hold there"
            raise InputError(message + advice, relation.left.place)


def _vanishes(term: Term) -> bool:
    """Whether it is plainly 0, as |x_i - x_i| is."""
    if isinstance(term, Add):
        rest = [x for x in term.args if not _vanishes(x)]
        return Counter(Neg(x) for x in rest if not isinstance(x, Neg)) == Counter(
            x for x in rest if isinstance(x, Neg)
        )
    if isinstance(term, Mul):
        return any(map(_vanishes, term.args))
    if isinstance(term, Neg | Pow) or (isinstance(term, Apply) and term.function == "abs"):
        return _vanishes(term.args[0])
    return build.literal(term) == 0


def _refuse_two_entries(hypotheses: list[Clause], free: list[list[str]], claimed: set[str]) -> None:
    """Refuses x_j <= 1 beside x_k >= 1, for the claim's j and k. Each is about one entry only."""
    said: dict[str, dict[str, set[Relation]]] = {}
    for clause, found in zip(hypotheses, free, strict=True):
        for letter in claimed.intersection(found):
            anywhere = clause.relation.changed(partial(letters.put, values={letter: Var(UNNAMED)}))
            for entry in (x for x in clause.walk() if isinstance(x, Entry)):
                said.setdefault(entry.name, {}).setdefault(letter, set()).add(anywhere)
    for by_letter in said.values():
        for (first, of_first), (second, of_second) in pairwise(by_letter.items()):
            if of_first != of_second:
                message = f"the hypotheses may be about every entry, or those at {first} and "
                raise InputError(message + f"{second}; use one letter, or assume both whole")


def _refuse_bound_in_pair(clause: Clause, own: str) -> None:
    r"""Refuses \sum_{j \ne i} beside a free i: the sum may run over both letters, or only j."""
    for node in clause.walk():
        if isinstance(node, Reduce) and isinstance(inner := node.body, Reduce):
            if node.place and node.place == inner.place and inner.range.condition:
                for letter in {node.letter, inner.letter} & letters.free_in(clause) - {own}:
                    message = f"this may run over {letter} too, or take it from outside; "
                    raise InputError(
                        message + "write the index first, as in j: j \\ne i", node.place
                    )
