"""How a clause holds each of its formulas: as a setting, a hypothesis, a fact, or not at all.

The words around a formula tell. One that no known word leads to is only "doubtful".
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import takewhile

from prover.refereeing.paper import wording
from prover.refereeing.paper.conditions import subjects_of
from prover.refereeing.paper.declarations import declarations
from prover.refereeing.paper.lists import formulas_in
from prover.refereeing.paper.nodes import (
    DEFINING,
    Nodes,
    has_relation,
    indices,
    is_symbol,
    letters,
    sides,
)
from prover.refereeing.paper.phrases import Inline, Piece
from prover.refereeing.paper.wording import LOCAL, SETTING, Stance

# So many words may stand between a cue and its formula.
_REACH = 9
_ARTICLES = ("a", "an", "the", "any", "this")
_BEFORE_A_CONDITION = ("(", ",", "holds", "valid", "true", "is", "which", "only")


@dataclass(frozen=True)
class Said:
    """``each`` is the range of a "for all i" that follows, which is empty for a bare i."""

    nodes: Nodes
    stance: Stance
    file: str
    line: int
    each: Nodes | None = None
    # Whether a word leads to it, and not only a comma.
    is_cued: bool = False
    # Whether a := in it holds, whatever its stance.
    may_define: bool = False

    def doubted(self) -> "Said":
        return replace(self, stance="doubtful", may_define=False)


def plain_words(parts: Sequence[Piece]) -> list[str]:
    """The words, but for those that only look like a doubt, as in "without loss of generality"."""
    words = ["", *(x if isinstance(x, str) else "" for x in parts), ""]
    triples = zip(words, words[1:], words[2:], strict=False)
    return [b for a, b, c in triples if b and wording.HARMLESS.isdisjoint(((a, b), (b, c)))]


def said_in(parts: Sequence[Piece], stance: Stance | None = None) -> list[Said]:
    """The formulas of a clause, which begins in this stance."""
    return _Reader(parts, stance).said


def stance_after(parts: Sequence[Piece]) -> Stance:
    """The stance in which one more formula would stand."""
    return _Reader(parts, None).current()


def end_of_reasons(parts: Sequence[Piece], *, is_remark: bool = False) -> int:
    """Where the words after a display stop to speak of it, and go on to what follows from it."""
    first = next((x for x in parts if x not in (",", "(")), "")
    if not is_remark and first not in wording.GIVING_REASONS:
        return 0
    for position, part in enumerate(parts):
        following = parts[position + 1 : position + 3]
        if part in ("which", "this") and wording.JUSTIFYING.isdisjoint(following):
            if part == "which" or "from" not in parts[position - 1 : position]:
                return position
        is_next_use = part == "then" and ("first" in parts[:position] or "using" in parts[:2])
        if part in wording.CONSEQUENCES and not is_next_use and "long" not in following:
            return position
        if part == "with" and "equality" in following:
            return position
    return len(parts)


def _is_about_elsewhere(parts: Sequence[Piece]) -> bool:
    """Whether the clause opens like "In Section 3"."""
    if "in" not in parts[:1]:
        return False
    return any(x in ("section", "chapter", "appendix") for x in parts[1:2])


class _Reader:
    """Goes through a clause word by word, and notes each formula in the stance then current."""

    def __init__(self, parts: Sequence[Piece], stance: Stance | None) -> None:
        self.said: list[Said] = []
        self._parts, self._stance = parts, stance
        self._words = set(plain_words(parts))
        is_likely = any(
            x == "with" and "probability" in parts[k : k + 4] for k, x in enumerate(parts)
        )
        self._is_asserted = self._words.isdisjoint(wording.UNASSERTING)
        self._is_asserted &= not (is_likely and "probability" in self._words)
        self._is_asserted &= not _is_about_elsewhere(parts)
        self._is_suspended = False
        # The words since the last formula, and the count of those since it or since the cue.
        self._gap: list[str] = []
        self._distance = 0
        # The stance before the last cue, and where in ``said`` the last two cues came.
        self._before: Stance | None = None
        self._runs = (0, 0)
        self._has_said = self._gives_reasons = False
        for position, part in enumerate(parts):
            if isinstance(part, str):
                self._word(part, position)
            elif isinstance(part, Inline):
                self._formula(part, position)

    def current(self) -> Stance:
        if self._is_suspended or not self._is_asserted:
            return "doubtful"
        return self._stance or "doubtful"

    def _at(self, position: int) -> Piece:
        return self._parts[position] if 0 <= position < len(self._parts) else ""

    def _cue(self, word: str, position: int) -> Stance | None:
        """The stance that this word begins here, if any."""
        before, after = self._at(position - 1), self._at(position + 1)
        cue, is_setting = wording.CUES.get(word), self._stance in (*LOCAL, *SETTING)
        if word == "as" and before in ("long", "soon"):
            return "if"
        if word in ("parameter", "parameters"):
            return None if is_setting and not ("with" in self._gap and not self._before) else "let"
        if word in wording.STEPS and self._stance == "where":
            return "reason"
        # "..., the second is A" and "using A, then B" go on giving reasons.
        is_next_reason = word == "then" and before == "," and self._parts[0] in ("using", "first")
        if self._gives_reasons and (
            is_next_reason or (word in wording.ORDINALS and before == "the")
        ):
            return "reason"
        if is_setting and word in ("set", "case", "as", "by", "from", "assumption"):
            return "reason" if before == "," and cue == "reason" else None
        if is_setting and word in ("have", "holds") and not self._has_said:
            return None
        if word == "for" and self._stance in ("assume", "suppose") and not self._has_said:
            # "Assume for now that ..." and "assume that for all i ..." go on assuming.
            return None
        if cue in SETTING and word != "case" and not word.endswith("ing"):
            spoken = (x for x in reversed(self._parts[:position]) if x not in wording.ADVERBS)
            subject = next(spoken, ",")
            is_ours = subject in wording.OWN_SUBJECTS or not isinstance(subject, str)
            return cue if is_ours and after != "us" else None
        return cue

    def _word(self, word: str, position: int) -> None:
        before, cue = self._at(position - 1), self._cue(word, position)
        self._gap.append(word)
        self._distance += 1
        self._is_asserted &= not (word in wording.UNASSERTING_ONWARD and word in self._words)
        is_picking = (
            word in wording.PICKING
            and before in ("the", "of")
            and self._stance in (*SETTING, "where")
        )
        is_picking &= wording.STEPS.isdisjoint(self._parts[position : position + 4])
        # In "A implies B" neither is asserted, and "since for all x > 1 ..." has an x of its own.
        is_implied = word == "implies" and isinstance(before, Inline)
        is_general = cue in LOCAL and self._stance == "reason" and not self._has_said
        is_general &= "," not in self._gap[-3:] and before != "holds"
        if word in wording.SUSPENDING or is_picking or is_implied or is_general:
            self._is_suspended = True
        elif cue in ("let", "assume") and before in ("and", "we"):
            self._is_suspended = False
        opens_clause = not self._stance or self._gap in (["then", "with"], ["then", ",", "with"])
        if cue or (word == "with" and opens_clause):
            self._before, self._stance = self._stance, cue or "if"
            self._distance, self._has_said = 0, False
            self._gives_reasons |= cue == "reason"
            self._runs = (
                self._runs[1] if self._runs[1] < len(self.said) else self._runs[0],
                len(self.said),
            )
        elif word in wording.QUALIFIERS:
            self._distance = 0
        elif self._distance > _REACH:
            self._stance = None
        elif before == "," and self._has_said and word not in ("and", "of", *_ARTICLES[:2]):
            self._stance = "fact" if word == "we" else None

    def _is_cut_off(self, position: int) -> bool:
        """Whether what follows a formula takes its force away, as in "x > 1 on S"."""
        before, after = self._at(position - 1), self._at(position + 1)
        if isinstance(before, Inline) or isinstance(after, Inline):
            return True
        # "The case x > 1 is known" sets it aside, and "by the lemma, x > 1" draws a conclusion.
        is_set_aside = "case" in self._gap and after in ("is", "follows", "holds")
        is_used_in = after in wording.USED and self._stance == "reason"
        is_used_in |= after in ("gives", "yields", "shows") and self._stance == "suppose"
        if self._stance in ("fact", "reason", *SETTING) and not is_used_in:
            is_set_aside |= self._is_qualified(position)
        return is_set_aside or (after in wording.RESTRICTING and not is_used_in)

    def _is_qualified(self, position: int) -> bool:
        """Whether words that we don't know go on about the formula."""
        formula, *rest = takewhile(lambda x: x not in (",", ";", "."), self._parts[position:])
        is_definition = isinstance(formula, Inline) and any(
            x.head in DEFINING for x in formula.nodes
        )
        if self._stance in ("fact", "reason") and rest[:1] in (["is"], ["are"]):
            # "Since x > 1 is too strong" speaks of the formula, and does not state it.
            return wording.AFFIRMING.isdisjoint(rest[1:2])
        if rest[:1] in (["holds"], ["hold"]):
            rest = rest[1:]
        # "Write k = L/m for the ratio" only gives a name.
        is_definition |= (
            self._stance == "let" and "write" in self._gap and rest[:2] == ["for", "the"]
        )
        if is_definition or not rest or not isinstance(rest[0], str):
            return False
        if rest[0] in wording.CONDITIONING:
            has_formula = any(isinstance(x, Inline) for x in rest)
            return not has_formula and wording.UNCONDITIONAL.isdisjoint(rest[1:3])
        return rest[0] not in wording.FOLLOWING

    def _formula(self, inline: Inline, position: int) -> None:
        stance = self.current()
        if stance == "reason" and self._gap[-1:] == [","]:
            stance = "fact"
        is_named = not wording.NAMING.isdisjoint(self._parts[position + 1 : position + 3])
        if is_named and not self._stance and is_symbol(inline.nodes):
            # "Below, x stands for ..." takes the letter anew, as "let" does.
            self.said.append(Said(inline.nodes, "let", inline.file, inline.line, is_cued=True))
        may_define = self._words.isdisjoint(wording.DENYING) and not self._is_suspended
        said = Said(
            (), stance, inline.file, inline.line, None, self._gap not in ([","], []), may_define
        )
        written = (
            said.doubted() if self._is_cut_off(position) and has_relation(inline.nodes) else said
        )
        found = [replace(written, nodes=x) for x in formulas_in(inline.nodes)]
        found += (replace(said, nodes=x) for x in declarations(self._parts, position))
        if found and self._qualifies_last():
            found = self._restrict_last(found)
        self.said += found
        self._gap, self._has_said = [], True
        if has_relation(inline.nodes):
            self._distance = 0

    def _qualifies_last(self) -> bool:
        """Whether this is the B of "A for B" or "A if B", which then speaks of A alone."""
        gap = [x for x in self._gap if x not in _BEFORE_A_CONDITION]
        if not (self.said and gap and has_relation(self.said[-1].nodes)):
            return False
        is_next = self._gap[0] == "," and gap[0] == "for" and self.said[-1].stance in LOCAL
        return gap[0] in ("for", "if", "when", "whenever", "provided") and not is_next

    def _restrict_last(self, found: list[Said]) -> list[Said]:
        """Put a range on the formulas before, or else doubt them along with their condition."""
        nodes, first = found[0].nodes, min(self._runs[0], len(self.said) - 1)
        index = {x.head for x in subjects_of(nodes)}
        run = list(enumerate(self.said))[first:]
        is_universal = "for" in self._gap and wording.EVERY.issuperset(self._gap)
        indexed = [(k, x) for k, x in run if index and index <= indices(x.nodes)]
        if is_universal and (not has_relation(nodes) or (indexed and len(found) == 1)):
            for position, said in indexed:
                self.said[position] = replace(said, each=nodes if has_relation(nodes) else ())
            self._stance = self._before
            return []
        for position, said in run:
            is_apart = letters(nodes).isdisjoint(letters(said.nodes))
            is_last, relations = position == len(self.said) - 1, sides(said.nodes)[1]
            if is_apart and ("some" in self._gap or (said.stance in SETTING and not is_last)):
                continue
            # In "a > b := c whenever ..." the definition is not what the condition is for.
            is_within = bool(relations) and relations[0].head not in DEFINING
            self.said[position] = replace(said.doubted(), may_define=said.may_define and is_within)
        self._is_suspended = True
        return [replace(x, stance="doubtful") for x in found]
