"""Whether a sequence has an entry past the range, as x_{T+1} after T steps of a recurrence."""

from collections.abc import Collection

from prover.kernel.terms import Entry, Term, Var
from prover.language import build, letters
from prover.language.affine import affine, plus
from prover.language.draft import Draft
from prover.language.guesses import Guess
from prover.language.letters import Clause


def is_order(clause: Clause) -> bool:
    """Whether it is an inequality between a term at i and the same term at i + 1 or at i - 1."""
    if len(clause.over) != 1 or clause.relation.op in ("==", "!="):
        return False
    letter = clause.over[0][0]
    at_i: dict[str, Term] = {
        x.name: Entry(x.name, Var(letter)) for x in clause.walk() if isinstance(x, Entry)
    }
    return any(
        letters.put(letters.put(here, at_i), {letter: plus(Var(letter), step)}) == there
        for here, there in build.both_ways(clause.relation)
        for step in (1, -1)
    )


def recurrence_runs_on(
    draft: Draft, entry: Entry, clause: Clause, summed: Collection[str], last: str
) -> bool:
    """Whether a hypothesis with no limits holds also where this neighbour is past the range.

    It does if it brings in another sequence that is ``summed``, which would else be free at one
    end. Otherwise that is a guess, unless it is declared. The range ends at the letter ``last``.
    """
    form, others = affine(entry.index), _sequences(draft, clause) - {entry.name}
    if not (form and form.constant and clause in draft.hypotheses) or is_order(clause):
        return False
    if len(clause.over) != 1:
        return False
    if entry.name in draft.continued:
        return True
    if draft.dimensions or draft.length_letter:
        return False
    if not others.isdisjoint(summed):
        return True
    doubt = f"the hypothesis on the neighbours of {entry.name} may or may not reach past the range"
    _note(draft, Guess(doubt, f"{last} length" if last else "", (f"{entry.name} continued",)))
    return False


def has_one_more(draft: Draft, name: str, clause: Clause) -> bool:
    """Whether the entry just past the range that the clause reaches is one more, and not the first.

    A proof for one more entry covers the circle too, unless an order stops short of going round it.
    """
    about = [x for x in draft.hypotheses if name in x.relation.names()]
    if name in draft.continued or any(_is_solved(x) for x in about if _has_neighbour(x, name)):
        return True
    if any(_has_neighbour(x, name) and x is not clause for x in about):
        return False
    doubt = f"{name} may go on past the range, or be cyclic"
    _note(draft, Guess(doubt, f"{name} continued", (f"{name} cyclic",)))
    return True


def _sequences(draft: Draft, clause: Clause) -> set[str]:
    """The names in the clause that are sequences, as far as is known before roles are settled."""
    names = clause.relation.names()
    return {x for x in names if draft.roles.get(x) == "sequence"} | {
        x for x in names if x in draft.plain_names and x not in draft.roles and _is_summed(draft, x)
    }


def _is_summed(draft: Draft, name: str) -> bool:
    return any(x.bound and name in x.args[0].names() for x in draft.walk())


def _has_neighbour(clause: Clause, name: str) -> bool:
    """Whether the clause is said of each index, and has an entry of ``name`` such as x_{i+1}."""
    entries = (x for x in clause.relation.walk() if isinstance(x, Entry) and x.name == name)
    return bool(clause.over) and any(entry.index.args for entry in entries)


def _is_solved(clause: Clause) -> bool:
    """Whether one entry stands alone on a side, and not two, as in x_{t+1} <= f(x_t)."""
    alone = sum(isinstance(side, Entry) for side in clause.relation.sides)
    return alone == 1 and not is_order(clause)


def _note(draft: Draft, guess: Guess) -> None:
    if guess not in draft.guesses:
        draft.guesses.append(guess)
