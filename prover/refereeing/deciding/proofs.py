"""From a proof to a finding: the conditions that it needs, and values that meet them all."""

from collections.abc import Sequence

from msgspec.structs import replace

from prover.language.reading import read
from prover.refereeing.deciding.budget import Budget
from prover.refereeing.deciding.findings import Finding
from prover.refereeing.deciding.trials import Trial, is_refuted
from prover.result import Result

# The time for each task, in glances.
_FOR_TRIMMING, _FOR_A_WITNESS, _FOR_A_BARE_PROOF = 4, 8, 2
# An idle relation misleads the reader most, so a proof without it is worth a longer search.
_WITHOUT_RELATIONS, _WITHOUT_OTHERS = 3, 1 / 2


def of_proof(trial: Trial, chosen: Sequence[int], result: Result) -> Finding:
    """The finding for a proof from the ``chosen`` givens. It is no verdict if they conflict."""
    problem = trial.problem
    near = max(chosen, problem.within(1, trial.readable), key=len)
    if trial.is_absurd(near):
        return of_contradiction(trial, near)
    used, result = _trimmed(trial, chosen, result)
    if not problem.stated(used):
        return trial.verdict("proved", result, used)
    witness = trial.refute(used, _FOR_A_WITNESS * trial.glance, claim=problem.absurdity)
    if witness is None or not is_refuted(witness):
        return trial.undecided(
            "it follows, but no values were found that meet its conditions", used
        )
    return replace(trial.verdict("proved", result, used), witness=witness.to_json())


def of_contradiction(trial: Trial, chosen: Sequence[int]) -> Finding:
    """Conditions that contradict each other prove nothing, but the link may hold without them."""
    givens = trial.problem.givens
    by_form = [k for k in chosen if givens[k].index is None and not givens[k].convention]
    if result := trial.prove(by_form, _FOR_A_BARE_PROOF * trial.glance):
        return trial.verdict("proved", result, by_form)
    return trial.undecided("its conditions contradict each other", chosen)


def _trimmed(trial: Trial, chosen: Sequence[int], result: Result) -> tuple[list[int], Result]:
    """As few of the givens as short searches show to be enough, and the proof from those."""
    givens, used = trial.problem.givens, list(chosen)
    cited = _cited(trial, used, result)
    uncited = [k for k in used if k not in cited]
    relations = [k for k in uncited if len(givens[k].names) > 1 and not givens[k].is_membership]
    # Each proof about a sum rests on its length being at least 1, cited or not.
    lengths = trial.problem.lengths
    conventions = [k for k in uncited if givens[k].convention and not givens[k].names <= lengths]
    singles = [[k] for k in reversed(trial.problem.stated(uncited))]
    budget = Budget(_FOR_TRIMMING * trial.glance)
    for group in (used, relations, conventions, *singles):
        fewer = [k for k in used if k not in group]
        seconds = trial.glance * (_WITHOUT_RELATIONS if group is relations else _WITHOUT_OTHERS)
        if fewer != used and budget.left > 0 and (other := trial.prove(fewer, seconds)):
            used, result = fewer, other
    return used, result


def _cited(trial: Trial, chosen: Sequence[int], result: Result) -> set[int]:
    """The givens from which the hypotheses come that the proof refers to."""
    problem = trial.problem
    hypotheses = read(problem.claim, problem.hypotheses(chosen)).statement.hypotheses
    pairs = zip(hypotheses, result.hypotheses, strict=True)
    cited = (x for x, shown in pairs if shown in result.used)
    sources = {node.place.text for x in cited for node in x.walk() if node.place}
    return {k for k in chosen if problem.givens[k].text in sources}
