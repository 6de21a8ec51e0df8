"""Tells ``1 \\le i \\le n``, which says for which i a relation holds, from a hypothesis."""

from collections.abc import Sequence
from functools import cached_property

from prover.language import letters, vocabulary
from prover.language.draft import Draft
from prover.language.latex.grammar import Phrase
from prover.language.latex.survey import Survey, subscript_letters
from prover.language.latex.tree import Operator, Sub, is_dots, labelled, name_of
from prover.language.letters import Clause

RESTRICTING = ("for all", "for", "if")


def outside_sums(part: Phrase) -> set[str]:
    """The letters of those of its sides that have no sum or the like."""
    sides = [x for x in part.formula.items if not any(isinstance(y, Operator) for y in x.walk())]
    return {letter for side in sides for letter in side.letters()}


class Quantifiers:
    """Finds the quantifiers among the phrases of a text. The draft must have the claim by then."""

    def __init__(self, draft: Draft, survey: Survey) -> None:
        self._draft, self._survey = draft, survey

    @cached_property
    def _claim(self) -> list[Clause]:
        return [x.changed(self._draft.definitions.expand) for x in self._draft.claim]

    @cached_property
    def in_claim(self) -> set[str]:
        """The letters that are free in the claim."""
        return {x for clause in self._claim for x in letters.free_in(clause)}

    @cached_property
    def _numbers(self) -> set[str]:
        """The letters that are free in the claim and stand outside every subscript."""
        return {x for clause in self._claim for x in letters.numbers_in(clause)}

    def among(self, parts: Sequence[Phrase], in_claim: bool) -> tuple[set[str], list[Phrase]]:
        """The indices that the parts of one text quantify, and the parts that do so."""
        indices: set[str] = set()
        found: list[Phrase] = []
        for part in parts:
            others = [] if in_claim else [x for x in parts if x is not part]
            is_later = part.opener in RESTRICTING and bool(others)
            if not self.has_entries(part):
                own = self._indices(part, others)
            elif is_later:
                # As in "x_i <= 1 if y_i > 0".
                own = set(subscript_letters(part.formula.items, self._survey.indices))
                own &= self._survey.indices
                if found and part.opener != "if":
                    # The sum of "x_i > 0 for i = 1..n and sum(x) = 1" is a hypothesis of its own.
                    own &= outside_sums(part)
            else:
                own = set()
            if own:
                indices |= own
                found.append(part)
        return indices, found

    def has_entries(self, part: Phrase) -> bool:
        """Whether the phrase has an entry, such as x_i or p(i)."""
        survey, items = self._survey, part.formula.items
        scripted = [x for item in items for x in item.walk() if isinstance(x, Sub)]
        if scripted:
            return any(labelled(x) not in survey.sets for x in scripted)
        return bool(subscript_letters(items, survey.indices))

    def _indices(self, part: Phrase, others: Sequence[Phrase]) -> set[str]:
        """The letters that a phrase with no entries quantifies, beside its text's ``others``."""
        survey, formula = self._survey, part.formula
        if formula.relations and formula.relations[-1] in vocabulary.DECLARATIONS - {"even", "odd"}:
            return set()
        is_between = len(formula.lists) > 2
        subject = {name_of(x) for items in formula.lists[1:-1] or formula.lists[:1] for x in items}
        has_letter_at_end = any(x.letters() for x in (formula.items[0], formula.items[-1]))
        is_range = formula.relations == ("in",) or any(map(is_dots, formula.items))
        is_range |= is_between and has_letter_at_end
        beside = {name for other in others for x in other.formula.items for name in x.letters()}
        found = set()
        for name in set(map(name_of, formula.items)) - self._draft.stated_roles - self._draft.whole:
            is_index = name in survey.indices
            is_usual = vocabulary.is_index_letter(name) and (name != "n" or is_index)
            if name in subject and name in beside and part.opener in RESTRICTING and is_usual:
                # Within one hypothesis the letter is that hypothesis's own.
                is_own = name in survey.subscripts | survey.indices | survey.ends
                is_own &= is_range or name not in self._numbers
            elif name in survey.ends and not is_index:
                is_own = is_usual and is_range and name in subject and name not in self.in_claim
            elif name in self._numbers:
                is_own = name in ("i", "j") and name in survey.subscripts
            else:
                is_own = is_index or (is_usual and name in survey.subscripts)
            if is_own:
                found.add(name)
        return found
