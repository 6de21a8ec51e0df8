"""Coq's syntax for terms, and the text of a proof as it grows."""

from collections import Counter
from collections.abc import Iterable
from functools import reduce

from prover.render.coq.layout import comment
from prover.render.coq.refusals import Uncovered

_LONGEST_SCRIPT = 30_000_000


def call(function: str, *arguments: object) -> str:
    return f"({' '.join([function, *map(str, arguments)])})"


def head_of(application: str) -> str:
    """The function that ``call`` was given."""
    return application.removeprefix("(").split()[0]


def folded(function: str, arguments: Iterable[str]) -> str:
    """The binary function over all the arguments, from the left."""
    return reduce(lambda first, second: call(function, first, second), arguments)


def of_entry(body: str) -> str:
    """A Coq function of the index."""
    return f"(fun i : nat => {body})"


def at_each(proof: str) -> str:
    """A proof for every entry, from one for the entry in hand."""
    return f"(fun i (Hi : (i < n)%nat) => {proof})"


class Script:
    """Each fact is a lemma of its own, as Coq slows down sharply in one long proof."""

    def __init__(self) -> None:
        self.definitions: list[str] = []
        self.lemmas: list[str] = []
        self._counts: Counter[str] = Counter()
        self._length = 0

    def fresh(self, kind: str) -> str:
        self._counts[kind] += 1
        return f"{kind}_{self._counts[kind]}"

    def lemma(self, kind: str, statement: str, tactic: str, remark: str = "") -> str:
        """Records it, and returns its name. The statement begins with its binders."""
        name = self.fresh(kind)
        heading = f"\n{comment(remark)}\n" if remark else ""
        self.lemmas.append(f"{heading}Lemma {name} {statement}.\nProof. {tactic}. Qed.")
        self._length += len(self.lemmas[-1])
        if self._length > _LONGEST_SCRIPT:
            raise Uncovered(f"the proof would take more than {_LONGEST_SCRIPT:,} characters")
        return name
