"""``E[Z]`` as a plain number, beside norms, sums and the length."""

from collections.abc import Sequence

from prover.errors import InputError
from prover.kernel.terms import Defined, Reduce, Term, Var
from prover.language import vocabulary
from prover.language.defaults import is_expectation, signed_by
from prover.language.draft import Draft
from prover.language.letters import LENGTH


def as_numbers(draft: Draft) -> set[str]:
    """Replaces E[Z] and Var(Z) by scalars if the statement also has a length.

    Returns the names of those for E. Raises InputError if more is said of Z beside a sum or a norm.
    """
    parts = list(draft.walk())
    expectations = [x for x in parts if is_expectation(x)]
    summed = [x for x in parts if expectations and _runs_over_entries(x)]
    summed += draft.distributions
    if not expectations or not (summed or Var("n") in parts):
        return set()
    if _are_unrestricted(draft, expectations, parts):
        return _replace(draft, expectations)
    if summed:
        message = "E stands for every distribution, so it can't be mixed with a length, "
        raise InputError(message + "a sum or a norm; write mean", summed[0].place)
    if "n" not in draft.real_numbers | draft.stated_roles:
        draft.declare(Var("n"), "whole")
        draft.declare(Var("n"), "scalar")
    return set()


def _runs_over_entries(term: Term) -> bool:
    """Whether the term needs a length: it is a sum, a norm or the like, or the length itself."""
    if isinstance(term, Reduce):
        return term.kind in ("sum", "prod") or bool(term.range.ends)
    if isinstance(term, Defined):
        return term.kind != "max_norm" and not is_expectation(term)
    return term == LENGTH


def _name(expectation: Term) -> str:
    """E_Z for E[Z], Var_Z for Var(Z), and "" for any other expectation."""
    variable, *others = expectation.args
    if others or not isinstance(variable, Var) or not isinstance(expectation, Reduce | Defined):
        return ""
    name = f"{expectation.kind}_{variable.name}"
    is_usable = vocabulary.NAME.fullmatch(name) and variable.name not in ("i", "j")
    return name if is_usable and expectation.kind != "Pr" else ""


def _are_unrestricted(draft: Draft, expectations: Sequence[Term], parts: Sequence[Term]) -> bool:
    """Whether they can take any values, so that a counterexample for the scalars is one for Z.

    That is so if nothing else is said of Z, but for its sign where its variance is not used.
    """
    names = [x.name for x in parts if isinstance(x, Var)]
    if not all(map(_name, expectations)) or not {*names}.isdisjoint(map(_name, expectations)):
        return False
    variables = {x.names()[0] for x in expectations}
    signs = [x for x in draft.hypotheses if signed_by(x.relation) in variables]
    is_signed = signs or any(draft.domains.get(x, "real") != "real" for x in variables)
    if is_signed and any(isinstance(x, Defined) for x in expectations):
        return False
    uses = sum(name in variables for name in names)
    return uses == len(expectations) + len(signs) and variables.isdisjoint(
        {*draft.whole, *draft.roles}
    )


def _replace(draft: Draft, expectations: Sequence[Term]) -> set[str]:
    """Puts scalars for the expectations in the draft, and returns the names of those for E."""
    variables = {x.names()[0] for x in expectations}
    for clause in list(draft.hypotheses):
        if (variable := signed_by(clause.relation)) in variables:
            draft.restrict(variable, "positive" if clause.relation.strict else "nonnegative")
            draft.hypotheses.remove(clause)
    for expectation in expectations:
        name, variable = _name(expectation), expectation.names()[0]
        draft.declare(Var(name), "scalar")
        if isinstance(expectation, Defined):
            draft.restrict(name, "nonnegative")
        elif variable in draft.domains:
            draft.restrict(name, draft.domains[variable])
    draft.declared = [x for x in draft.declared if x.name not in variables]

    def as_number(term: Term) -> Term | None:
        return Var(_name(term), place=term.place) if is_expectation(term) else None

    draft.change(lambda clause: clause.rewritten(as_number))
    return {_name(x) for x in expectations if isinstance(x, Reduce)}
