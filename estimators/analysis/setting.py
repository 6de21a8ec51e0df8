"""The conditions of an analysis, with what the way of sampling makes true in any case."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import sympy

from estimators.analysis import timing
from estimators.analysis.from_sympy import from_sympy
from estimators.analysis.moments import Moments, Sampling
from estimators.analysis.symbols import plain
from prover import InputError, Result

_ROLES = ("p, Delta sequence", "Delta real")
# That q has the same total as p, said in both ways.
_BALANCED = ("sum(Delta) == 0", "sum(q) == 1")


def as_texts(conditions: Iterable[object] | object) -> list[str]:
    """One condition or several, each text or a sympy relation, as a list of texts."""
    if conditions is None:
        return []
    if isinstance(conditions, str) or not isinstance(conditions, Iterable):
        conditions = [conditions]
    texts = []
    for condition in conditions:
        if isinstance(condition, sympy.core.relational.Relational):
            relation = from_sympy(condition)
            condition = f"{plain(relation.lhs)} {relation.rel_op} {plain(relation.rhs)}"
        if not isinstance(condition, str):
            raise InputError(f"expected a condition as text or a sympy relation, not {condition!r}")
        texts.append(condition)
    return texts


def letters_in(texts: Iterable[str]) -> set[str]:
    """The names in plain syntax, other than those of functions."""
    return set(re.findall(r"\b[A-Za-z]\w*\b(?!\()", " ".join(texts)))


def _words(text: str) -> list[str]:
    """What may be a name in text that has not been read yet. In LaTeX, mq_i is m times q_i."""
    is_latex = re.search(r"\\|_\{?[ij]", text)
    return re.findall(r"(?<=\\)[A-Za-z]+|[A-Za-z]" if is_latex else "[A-Za-z]+", text)


def sizes_declared(sampling: Sampling) -> list[str]:
    return [x for size in sampling.letters for x in (f"{size} scalar", f"{size} > 0")]


@dataclass(frozen=True)
class Setting:
    """The hypotheses of every claim: the user's ``conditions``, and those ``standing`` anyway.

    The conditions come first, so that errors number them rightly.
    """

    conditions: tuple[str, ...]
    standing: tuple[str, ...] = (*_ROLES, "p >= 0", "Delta <= p")
    has_indicators: bool = False

    @classmethod
    def of(cls, moments: Moments, conditions: Sequence[str]) -> "Setting":
        """The setting for these moments, with what their way of sampling makes true."""
        sampling = moments.sampling
        standing = [*_ROLES, *sizes_declared(sampling)]
        standing.append("p >= 0" if len(sampling.sizes) > 1 else "p > 0")
        is_in_q = moments.has_indicators or len(sampling.sizes) > 1
        standing += ["q sequence", "q >= 0", "Delta == p - q"] if is_in_q else ["Delta <= p"]
        if sampling.is_fixed:
            sizes = dict.fromkeys(sampling.sizes)
            standing += [f"{plain(size)} >= {moments.least_size}" for size in sizes]
            standing += ["sum(p) == 1", _BALANCED[0], "norm(Delta, 1) <= 2"]
        return cls(tuple(conditions), tuple(standing), moments.has_indicators)

    def with_more(self, *conditions: str) -> "Setting":
        return replace(self, conditions=(*self.conditions, *conditions))

    @cached_property
    def unbalanced(self) -> "Setting":
        """The setting without the total of q, which the moments have used and slows proofs."""
        if _BALANCED[0] not in self.standing:
            return self
        return Setting((), tuple(x for x in self.reading.assume if x not in _BALANCED))

    @cached_property
    def _about_sizes(self) -> "Setting":
        sizes = {*self._sizes, "scalar"}
        kept = (x for x in (*self.given, *self.standing) if letters_in([x]) <= sizes)
        return Setting((), tuple(dict.fromkeys(kept)))

    @property
    def _sizes(self) -> list[str]:
        return [x.removesuffix(" scalar") for x in self.standing if x.endswith(" scalar")]

    def claim_about_sizes(self, statement: str) -> Result:
        """``claim``, but for one on the sizes alone without the other conditions, which slow it."""
        is_apart = letters_in([statement]) <= {*self._sizes}
        return (self._about_sizes if is_apart else self).claim(statement)

    def claim(self, statement: str) -> Result:
        """The prover's verdict on a statement under the setting."""
        words = [x for text in (statement, *self.conditions) for x in _words(text)]
        names_q = "q" in words and "Delta == p - q" not in self.standing
        # The prover refuses "c real" where nothing else has a c.
        idle = {f"{x} real" for x in words if words.count(x) == 1}
        conditions = [x for x in self.conditions if x not in idle]
        about_q = ["q sequence", "q == p - Delta"] if names_q else []
        return timing.prove(statement, [*conditions, *self.standing, *about_q])

    @property
    def reading(self) -> Result:
        """A trivial claim, whose hypotheses show how the conditions were read."""
        return self.claim(" + ".join(["0 <= sum(p)", *(f"{x}^2" for x in self._sizes)]))

    @property
    def given(self) -> list[str]:
        """The user's conditions in plain syntax, without those that stand anyway."""
        standing = {*replace(self, conditions=()).reading.hypotheses, "q == p - Delta", "p > 0"}
        return [x for x in self.reading.hypotheses if x not in standing]
