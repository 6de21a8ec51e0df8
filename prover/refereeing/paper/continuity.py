"""Whether a clause goes on with the argument in hand, so that its conditions are still in force.

Prose can end a condition in more ways than any list holds: "Light items are packed greedily." So
the list here is of the words that go on. A clause that they don't account for is taken for a turn.
"""

import re
from collections.abc import Iterator, Sequence
from itertools import dropwhile, pairwise, takewhile
from typing import Literal

from prover.refereeing.paper.nodes import Node, symbols
from prover.refereeing.paper.phrases import Inline, Piece, is_relation
from prover.refereeing.paper.wording import CUES, DENYING, STEPS, word_set

# A "plain" clause has only the words of a calculation, or draws a conclusion. An "onward" one has a
# few strange words, but opens in a known way. Any other may be a "turn".
Flow = Literal["plain", "onward", "turn"]

# A word before one of these is a name, as in "the triangle inequality".
_RESULTS = word_set("inequality theorem lemma formula identity rule principle trick law")
# A number or an ordinal beside one of these points at a formula, and opens no new part.
_POINTERS = STEPS | word_set(
    "term terms sum sums summand factor integral expression display equation eq lemma theorem "
    "proposition corollary claim fact assumption definition by from and with ( )"
)
_ORDINALS = word_set("first second third fourth last final former latter")
# The words of a calculation. Any other is "strange".
_GRAMMAR = _RESULTS | _POINTERS | word_set(
    ". , ; : a an the this that these it its we us one there which such all any each every both "
    "two is are be being has have can may will of to into over as also again only just than most "
    "least at in on for if when whenever where here above below following previous preceding "
    "then so thus hence therefore since because but however moreover furthermore further indeed "
    "consequently particular together altogether namely ie yet still due thanks via some after "
    "prove everything back view brevity simplicity convenience"
)  # fmt: skip
# These count in any form, such as "bounds" and "bounded".
_TECHNICAL = (
    # Statements
    "let fix define denote write set put assume note notice observe recall get obtain find see "
    "know deduce conclude show need use apply applies applied bound compute estimate check "
    "verify verifies give yield imply implies follow hold satisfy satisfies become read equal mean "
    "lead arrive remark suffice record proceed "
    # Operations
    "combine summing add subtract multiply divide rearrange expand square integrate differentiate "
    "substitute plugging insert simplify taking putting dropping cancel cancelling collect invoke "
    "chain rewrite side lefthand righthand root logarithm separate "
    # Reasons
    "convexity concavity monotonicity linearity smoothness independence convex concave monotone "
    "increase decrease smooth union cauchyschwarz amgm taylor expansion direct simple easy easily "
    "clear elementary standard classical wellknown straightforward calculation computation algebra "
    # What any proof speaks of
    "goal idea result choice error failure probability variance expectation norm function number "
    "quantity value constant coefficient binomial algorithm estimator update iterate "
    "recursion ready"
).split()
_CALCULATING = _GRAMMAR | {
    form
    for word in _TECHNICAL
    for stem in [word.removesuffix("e")]
    for form in (word, word + "s", word + "ly", stem + "ed", stem + "ing")
}
# A clause may also open with one of these, though each is a new start of a sort.
_MOVING_ON = word_set("now next finally similarly likewise our choose pick take consider suppose")
# These strange words may lead to a condition without limiting it.
_DECLARING = _MOVING_ON | word_set(
    "throughout henceforth always sequel what section paper wlog loss generality simplicity "
    "real number numbers integer integers positive nonnegative constant constants arbitrary given"
)
# These open a phrase that may say where the clause holds, as in "in the noiseless model".
_FRAMING = word_set("in on at for if when whenever with as to over above below after")
# "We first ..." leaves nothing behind.
_TURNING = (_ORDINALS - {"first"}) | word_set(
    "other others otherwise another else instead remaining remains rest case cases regime converse "
    "conversely reverse opposite general longer turn different alternative small smaller large "
    "larger low lower high higher negative same symmetry extends no not without"
)
# These say that an argument has come to its end.
_CLOSING = word_set("done desired claimed required proves completes concludes finishes settles")
# Before a strange word these speak of a whole class, as in "an inner node".
_GENERIC = word_set("a an all any each every")
# The most strange words with which a clause may still be "onward".
_MOST_BEFORE_A_FORMULA, _MOST_IN_WORDS_ALONE = 4, 1
# A clause that opens with one of these draws on what came before it.
_INFERRING = word_set("then so thus hence therefore consequently")
_FOR_GOOD = re.compile(
    r"throughout(?! the (?!paper|section|chapter|proof))|henceforth|always assume|now on"
    r"|what follows|the sequel|this (section|paper)|wlog|loss of generality"
)
_NEGATED = re.compile(r"(?:non|un)(\w+?)(?:ed)?|(\w+)less")
_BACKWARD = word_set("this that these those such our the above standing")
_ASSUMPTIONS = word_set("assumption restriction condition requirement constraint")
_IDIOMS = {
    ("other", "hand"), ("other", "words"), ("one", "hand"), ("this", "case"), ("that", "case"),
    ("which", "case"), ("without", "loss"), ("no", "loss"), ("the", "proof"), ("not", "hard"),
    ("not", "difficult"),
}  # fmt: skip


def flow(parts: Sequence[Piece], has_display: bool) -> Flow:
    """How a clause stands to the text before it. ``parts`` are what comes before any display."""
    lead = list(dropwhile(lambda x: x in (",", ";", "and", "("), _lead(parts)))
    is_words_alone = not has_display and len(_lead(parts)) == len(parts)
    if has_turn(parts) or (is_words_alone and "assume" in parts):
        return "turn"
    if is_calculation(parts):
        return "plain"
    strange = list(_strange_words(_without_reasons(lead)))
    if len(strange) > (_MOST_IN_WORDS_ALONE if is_words_alone else _MOST_BEFORE_A_FORMULA):
        return "turn"
    if any(x in _GENERIC and y in strange for x, y in pairwise(lead)) and "let" not in lead:
        return "turn"
    opener = lead[0] if lead else None
    if opener in _FRAMING:
        return "onward" if is_calculation(list(takewhile(lambda x: x != ",", lead))) else "turn"
    if opener in _INFERRING and not (is_words_alone or _FRAMING.intersection(lead[1:2])):
        return "plain"
    if not isinstance(opener, str) or opener in _CALCULATING or opener in _MOVING_ON:
        return "onward"
    # As in "unrolling the recursion, we get".
    return "onward" if opener.endswith("ing") and "we" in lead and not is_words_alone else "turn"


def is_calculation(parts: Sequence[Piece]) -> bool:
    """Whether all the words are such as any calculation has."""
    return not any(_strange_words(parts))


def has_turn(parts: Sequence[Piece]) -> bool:
    """Whether a word sets one thing against another, as "remaining" and "smaller" do."""
    return not _TURNING.isdisjoint(_strange_words(parts))


def objects(parts: Sequence[Piece]) -> bool:
    """Whether a remark after the last formula may reject it, as "which Lemma 2 rules out" does."""
    after = _lead(parts[::-1])[::-1]
    remark = list(dropwhile(lambda x: x not in (",", "which"), after))
    explains = any(x in ("where", "for", "with", "as") for x in remark[1:2])
    is_turn = not explains and flow(remark, has_display=False) == "turn"
    return is_turn or not DENYING.isdisjoint(_strange_words(after))


def weighs_assumptions(parts: Sequence[Piece]) -> bool:
    """Whether the words speak of "this restriction" or the like, and don't only use it."""
    words = [x if isinstance(x, str) else "" for x in _without_reasons(parts)]
    return any(
        y in _BACKWARD and z.removesuffix("s") in _ASSUMPTIONS and x not in ("under", "with")
        for x, y, z in zip(["", *words], words, words[1:], strict=False)
    )


def opposed(parts: Sequence[Piece]) -> frozenset[str]:
    """What the words deny or vary: the noise of "noiseless", and the step of "larger steps"."""
    words = [x for x in parts if isinstance(x, str)]
    varied = {y.removesuffix("s") for x, y in pairwise(words) if x in _TURNING}
    negated = (_NEGATED.fullmatch(x) for x in words)
    return frozenset(varied.union(*(filter(None, x.groups()) for x in negated if x)))


def titles(parts: Sequence[Piece]) -> Iterator[Node]:
    """The symbols to which the words give a title, as in "the minimum degree d of the graph"."""
    strange = {*_strange_words(parts)} - _DECLARING
    for position, part in enumerate(parts):
        if isinstance(part, Inline) and "the" in parts[max(position - 3, 0) : position]:
            if parts[position - 1] in strange and strange.isdisjoint(parts[position + 1 :][:1]):
                yield from symbols(part.nodes)


def topic(parts: Sequence[Piece]) -> frozenset[str]:
    """The words, in the singular, by which two clauses may be seen to speak of one thing."""
    words = {x for x in parts if isinstance(x, str) and x not in CUES}
    return frozenset(x.removesuffix("s") for x in words - _DECLARING - (_GRAMMAR - STEPS))


def has_contrast(parts: Sequence[Piece]) -> bool:
    """Whether it opens one of several parts, as "we first treat" does."""
    return not _ORDINALS.isdisjoint(_strange_words(parts[:4]))


def closes(words: frozenset[str]) -> bool:
    """Whether a clause with these words ends an argument, as "and we are done" does."""
    return not _CLOSING.isdisjoint(words)


def is_outright(parts: Sequence[Piece]) -> bool:
    """Whether no strange word leads to the first formula, and so may limit where it holds."""
    return _DECLARING.issuperset(_strange_words(_lead(parts)))


def is_for_good(words: Sequence[str]) -> bool:
    """Whether a clause says that its conditions are to stay, as "throughout" does."""
    return bool(_FOR_GOOD.search(" ".join(words)))


def _without_reasons(parts: Sequence[Piece]) -> list[Piece]:
    """The parts without "by the choice of the weights" and the like, each up to its comma."""
    kept, is_reason = [], False
    for before, part in pairwise([",", *parts]):
        is_opening = part in ("because", "using") or (part in ("by", "since") and before == ",")
        is_reason = is_opening or (is_reason and part != ",")
        if not is_reason:
            kept.append(part)
    return kept


def _lead(parts: Sequence[Piece]) -> list[Piece]:
    """What comes before the first formula with a relation."""
    return list(takewhile(lambda x: not is_relation(x), parts))


def _strange_words(parts: Sequence[Piece]) -> Iterator[str]:
    """The words that are not those of a calculation, nor a name or a pointer in one."""
    words = ["", *(x if isinstance(x, str) else "" for x in parts), ""]
    for before, word, after in zip(words, words[1:], words[2:], strict=False):
        if not word or word in _CALCULATING or _IDIOMS & {(before, word), (word, after)}:
            continue
        is_name = word.endswith("'s") or (after in _RESULTS and word not in _TURNING)
        is_number = word.isdigit() and before in _POINTERS and before != "step"
        if not (is_name or is_number or (word in _ORDINALS and after in _POINTERS)):
            yield word
