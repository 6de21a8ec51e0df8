"""From a counterexample to a finding. It becomes a question only if no excuse is found for it."""

from collections.abc import Iterator, Sequence
from itertools import permutations

from msgspec.structs import replace

from prover.refereeing.deciding.budget import Budget
from prover.refereeing.deciding.findings import Finding
from prover.refereeing.deciding.trials import Trial, is_refuted
from prover.refereeing.reading.names import Name
from prover.result import Result

# The time for each task, in glances.
_FOR_ORDINARY_VALUES, _FOR_A_DOUBT, _FOR_SUGGESTIONS = 10, 3, 6
_MOST_SUGGESTIONS = 2
_BOUNDS = ("<= 1", ">= 1", ">= 2", "<= 1/2", ">= 3", ">= 4")


def of_counterexample(
    trial: Trial, chosen: Sequence[int], result: Result, is_marked: bool
) -> Finding:
    """The finding for a link that ``result`` refutes under the ``chosen`` givens."""
    problem = trial.problem
    if problem.obstacle:
        return trial.undecided(problem.obstacle.reason, status=problem.obstacle.status)
    if unread := [k for k, x in enumerate(problem.givens) if x.trusted and k not in trial.readable]:
        return trial.undecided("it may rest on a condition that can't be read", unread)
    ordinary: Result | None = result
    if problem.narrowing:
        ordinary = trial.refute(chosen, _FOR_ORDINARY_VALUES * trial.glance, problem.narrowing)
    if ordinary:
        finding = trial.undecided("it holds under a condition that we did not find")
        return replace(finding, suffices=(_needed(trial, chosen),))
    if ordinary is None or not is_refuted(ordinary):
        return trial.undecided("no proof was found, and no counterexample in ordinary values")
    if not is_marked and (doubtful := _excuse(trial, chosen)):
        reason = "it may hold under what the text says nearby, but perhaps not here"
        return trial.undecided(reason, doubtful)
    finding = trial.verdict("refuted" if is_marked else "question", ordinary, chosen)
    return replace(finding, suffices=tuple(_suggestions(trial, chosen)))


def _excuse(trial: Trial, chosen: Sequence[int]) -> list[int]:
    """Doubtful givens under which the link may hold, or none."""
    problem = trial.problem
    doubtful = [k for k in problem.readable(doubtful_too=True) if k not in trial.readable]
    signs = [k for k in doubtful if problem.givens[k].index is None]
    # An equation such as x = 0 makes much true, and is hardly what a step rests on.
    stated = [k for k in problem.stated(doubtful) if not problem.givens[k].is_special_case]
    groups = [[k] for k in stated]
    if len(stated) > 1:
        groups.append(stated)
    for group in groups:
        wider = [*chosen, *group, *signs]
        result = trial.refute(wider, _FOR_A_DOUBT * trial.glance, problem.narrowing)
        is_open = result is not None and result.verdict == "unknown"
        may_hold = bool(result) or (is_open and all(map(problem.may_be_missing, group)))
        if may_hold and not trial.is_absurd(wider, problem.narrowing):
            return group
    return []


def _needed(trial: Trial, chosen: Sequence[int]) -> str:
    """Those of the narrowing hypotheses that a proof can't do without."""
    needed = list(trial.problem.narrowing)
    for hypothesis in trial.problem.narrowing:
        fewer = [x for x in needed if x != hypothesis]
        if fewer and trial.prove(chosen, trial.glance, fewer):
            needed = fewer
    return ", ".join(f"{name.name} {what}" for name, what in needed)


def _suggestions(trial: Trial, chosen: Sequence[int]) -> Iterator[str]:
    """Simple conditions that make the link true, and that the others leave room for."""
    problem, budget = trial.problem, Budget(_FOR_SUGGESTIONS * trial.glance)
    scalars = [x for x in problem.names if x.role == "scalar" and x.symbol]
    scalars.sort(key=lambda x: x.name)
    candidates = [(x, bound, bound) for bound in _BOUNDS for x in scalars]
    candidates += [(x, f"<= {y.latex}", f"<= {y.name}") for x, y in permutations(scalars, 2)]
    settled: set[Name] = set()
    for name, bound, printed in candidates:
        if len(settled) == _MOST_SUGGESTIONS or budget.left < 0:
            return
        if name in settled or not trial.prove(
            chosen, trial.glance, [*problem.narrowing, (name, bound)]
        ):
            continue
        strictly = [*problem.narrowing, (name, bound.replace("=", ""))]
        if is_refuted(trial.refute(chosen, trial.glance, strictly, problem.absurdity)):
            settled.add(name)
            yield f"{name.name} {printed}"
