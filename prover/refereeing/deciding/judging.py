"""Decides one step. Each verdict is a certificate that the kernel has accepted.

An attempt is one reading of the step under one choice of its givens. The right attempt is mostly
quick, and a wrong one takes all the time that it gets. So each has a glance first, and only then
do those that ran out of time get the rest, the shortest statement first.
"""

from collections.abc import Iterator
from typing import get_args

from prover.errors import InputError
from prover.refereeing.deciding import proofs, questions
from prover.refereeing.deciding.budget import Budget
from prover.refereeing.deciding.findings import Finding
from prover.refereeing.deciding.trials import Trial, is_refuted
from prover.refereeing.paper.conditions import Step
from prover.refereeing.reading.names import UnreadableError
from prover.refereeing.reading.problems import Problem, Reading
from prover.refereeing.reading.readings import problem_of
from prover.result import Result

# The time for a first look or a side search, as a part of a link's.
_GLANCE = 1 / 12
# The least part of it for the second looks, however long the first ones took.
_SECOND_LOOKS = 0.6
# The glances for a last search for a counterexample, in positive numbers.
_FOR_POSITIVE_VALUES = 4


def judge(step: Step, seconds: float) -> Finding:
    """A proof under any reading settles it. Otherwise the most telling reading has the word."""
    # It takes a second to load, which must not count against the link.
    import prover.search.exponents.parametric  # noqa: F401

    budget, searches = Budget(seconds), list[_Search]()
    findings: dict[Reading, Finding] = {}
    refusals: list[str] = []
    for reading, problem in _problems(step, refusals):
        if problem.obstacle and problem.obstacle.is_hopeless:
            findings[reading] = Finding("skipped", problem.obstacle.reason, reading=reading)
            continue
        try:
            search = _Search(Trial(problem, reading, seconds * _GLANCE), step.is_marked)
        except InputError as error:
            refusals.insert(0, error.message)
            continue
        if not (finding := search.glance()):
            searches.append(search)
        elif _is_final(finding):
            return finding
        else:
            findings[reading] = finding
    waiting = sorted((x for x in searches if x.unfinished), key=lambda x: x.size)
    budget = Budget(max(budget.left, seconds * _SECOND_LOOKS))
    for search in waiting:
        if finding := search.resume(budget):
            if _is_final(finding):
                return finding
            findings[search.trial.reading] = finding
    for search in (x for x in searches if x.trial.reading not in findings):
        findings[search.trial.reading] = finding = search.conclude()
        if _is_final(finding):
            return finding
    ordered = [findings[x] for x in get_args(Reading) if x in findings]
    ordered.sort(key=lambda x: ("refuted", "unknown", "skipped").index(x.status))
    return ordered[0] if ordered else Finding("skipped", [*refusals, "it can't be read"][0])


def _problems(step: Step, refusals: list[str]) -> Iterator[tuple[Reading, Problem]]:
    """The readings that differ. Why the others can't be had is added to ``refusals``."""
    seen = set()
    for reading in get_args(Reading):
        try:
            problem = problem_of(step, reading)
        except (UnreadableError, RecursionError) as error:
            if str(error):
                refusals.append(str(error))
            continue
        if (problem.claim, problem.givens) not in seen:
            seen.add((problem.claim, problem.givens))
            yield reading, problem


def _is_final(finding: Finding) -> bool:
    """A marked link that is false as we read it may still hold as ``prove`` reads it."""
    if finding.status == "refuted":
        return finding.reading == "verbatim"
    return finding.status in ("proved", "question")


class _Search:
    """The attempts on one reading. With fewer givens a search is quicker, and a proof plainer."""

    def __init__(self, trial: Trial, is_marked: bool) -> None:
        self.trial, self._is_marked = trial, is_marked
        problem = trial.problem
        self._choices = [problem.within(most, trial.readable) for most in range(3)]
        # A counterexample must meet these. Equations on other names could only hide it.
        self._binding = self._choices[1 if problem.is_self_contained and not is_marked else 2]
        equations = [k for k in self._choices[1] if problem.givens[k].is_equation]
        if problem.relation == "=" and equations:
            self._choices.insert(0, equations)
        self._refutations: dict[tuple[int, ...], Result] = {}
        self._refusal = ""
        # The choices under which the time ran out.
        self.unfinished: list[list[int]] = []

    @property
    def size(self) -> int:
        """The length of the statement with which it would resume."""
        problem = self.trial.problem
        return len(problem.claim) + sum(len(problem.givens[k].text) for k in self.unfinished[0])

    def glance(self) -> Finding | None:
        """A short search under each choice. None says that the reading is still open."""
        for position, chosen in enumerate(self._choices):
            if chosen not in self._choices[:position]:
                if finding := self._attempt(chosen, self.trial.glance):
                    return finding
        return self._of_refutation()

    def resume(self, budget: Budget) -> Finding | None:
        """A longer search under each choice for which a glance was too short."""
        for chosen in [*self.unfinished]:
            if budget.left > self.trial.glance and (finding := self._attempt(chosen, budget.left)):
                return finding
        self.unfinished = []
        return self._of_refutation()

    def conclude(self) -> Finding:
        """The finding for a reading that is still open."""
        trial, problem = self.trial, self.trial.problem
        if not (self._refusal or problem.obstacle):
            found = trial.refute(
                self._binding, _FOR_POSITIVE_VALUES * trial.glance, problem.narrowing
            )
            if found is not None and is_refuted(found):
                return questions.of_counterexample(trial, self._binding, found, self._is_marked)
        return trial.undecided(self._refusal or "no proof and no counterexample was found")

    def _attempt(self, chosen: list[int], seconds: float) -> Finding | None:
        trial = self.trial
        result = trial.prove(chosen, seconds)
        if result:
            return proofs.of_proof(trial, chosen, result)
        if trial.has_contradiction:
            return proofs.of_contradiction(trial, chosen)
        self._refusal = trial.refusal.message if trial.refusal else ""
        if result is not None and is_refuted(result):
            self._refutations[tuple(chosen)] = result
            # It is false under fewer givens too.
            self.unfinished = [x for x in self.unfinished if not {*x} <= {*chosen}]
        elif trial.has_timed_out:
            self.unfinished.append(chosen)
        return None

    def _of_refutation(self) -> Finding | None:
        """The finding from a counterexample, once no search for a proof is left to resume."""
        for chosen in (self._binding, self.trial.readable):
            if tuple(chosen) in self._refutations and not self.unfinished:
                result = self._refutations[tuple(chosen)]
                return questions.of_counterexample(self.trial, chosen, result, self._is_marked)
        return None
