"""The clauses of a sentence, and what the words of one make of a display in it."""

from collections.abc import Sequence
from itertools import pairwise, takewhile
from typing import Literal, TypeAlias

from prover.refereeing.paper.displays import Display
from prover.refereeing.paper.outline import Directive
from prover.refereeing.paper.phrases import Inline, Piece, Reference, is_relation
from prover.refereeing.paper.stances import plain_words, stance_after
from prover.refereeing.paper.wording import DENYING, STEPS, WEIGHING, word_set

Part: TypeAlias = Piece | Display | Directive


Role = Literal["condition", "denied", "weighed", "claim"]

_CONTRASTS = word_set("; otherwise while whereas but else although though however conversely")
_FRAMING = word_set("in on at for under during after before initially afterwards")
# With one of these the opening "in ..." is only a turn of phrase.
_NO_FRAME = word_set(
    "this that these which particular addition fact turn words hand view light order short "
    "summary total follows sequel rest paper least most simplicity brevity convenience"
)
_LIMITING = word_set("once upon within inside outside near away conditional conditioning")
_CONNECTING = word_set(
    "clearly obviously trivially similarly analogously finally lastly firstly secondly "
    "consequently accordingly additionally namely specifically concretely explicitly formally "
    "crucially importantly actually apply multiply indeed combined"
)
_PROVING = word_set("see show prove check verify justify")
CONDITIONAL = word_set("if when whenever for provided")
_CONCLUDING = word_set("then have get obtain gives yields becomes follows implies find see deduce")
_SETTLED = word_set("easy trivial trivially done nothing obvious immediate clear vacuous")
_INTRODUCING = word_set(
    "if when whenever provided assume assuming suppose let where define set put"
)
_REQUIRING = word_set("such satisfy satisfies satisfying satisfied subject with")
_CHOOSING = word_set(
    "assume assuming assumption suppose choose chosen choosing choice pick define defined "
    "definition condition conditions constraint constraints require requires requirement exists "
    "exist some solve solving solution equation ensure ensures ensuring until hypothesis "
    "sufficient necessary such satisfying satisfy minimize maximize"
)
_APPROXIMATE = word_set(
    "sufficiently eventually asymptotically approximately roughly heuristically"
)
_POINTING = word_set("first second third fourth fifth last final penultimate above previous here")
_ENDING_A_CASE = word_set(
    "otherwise case cases conversely converse else general regardless whereas rest "
    "others outside inductive elsewhere"
)
_OPENING_ANEW = word_set(
    "now next finally second secondly similarly combining altogether overall either other "
    "remains together"
)
# Only so many words before a display, or after it, can deny it.
_NEAR = 14


def clauses(parts: Sequence[Part]) -> list[list[Part]]:
    """The clauses of a sentence. A new one begins at "and if ...", "otherwise" and the like."""
    found: list[list[Part]] = [[]]
    for position, part in enumerate(parts):
        clause = found[-1]
        word = part if isinstance(part, str) else ""
        is_contrast = word in _CONTRASTS and not (word == "but" and "all" in clause[-1:])
        is_contrast |= word == "until" and "then" in parts[position + 1 : position + 2]
        if is_contrast or (
            word in ("and", ",", "so") and _is_complete(clause, parts[position + 1 : position + 4])
        ):
            found.append([])
        found[-1].append(part)
    return [x for x in found if x]


def _is_complete(clause: Sequence[Part], following: Sequence[Part]) -> bool:
    """Whether a clause has come to its conclusion, and what follows opens another condition."""
    words = [x for x in clause if isinstance(x, str)]
    ahead = [x if isinstance(x, str) else "" for x in following if x != ","]
    if not CONDITIONAL.isdisjoint(words) and not _SETTLED.isdisjoint(words):
        return True
    is_condition = bool(ahead) and (
        ahead[0] in CONDITIONAL or not _ENDING_A_CASE.isdisjoint(ahead[:3])
    )
    if isinstance(clause[-1] if clause else None, Display) and ahead[:1] != ["and"]:
        # What follows a display after a comma alone is about that display.
        return False
    has_display = any(isinstance(x, Display) for x in clause)
    opening = next(
        (k for k, x in enumerate(clause) if isinstance(x, str) and x in CONDITIONAL), len(clause)
    )
    concluding = next(
        (
            k
            for k, x in enumerate(clause)
            if k > opening and isinstance(x, str) and x in _CONCLUDING | {"is", "are", "holds"}
        ),
        len(clause),
    )
    has_conclusion = any(isinstance(x, Inline) for x in clause[concluding:]) or "holds" in words
    return is_condition and (has_display or has_conclusion)


def prose(parts: Sequence[Part]) -> list[Piece]:
    """The parts without displays and comments."""
    return [x for x in parts if isinstance(x, str | Inline | Reference)]


def ends_case(parts: Sequence[Piece]) -> bool:
    """Whether the words turn from one case to another, or to all."""
    words = [x for x in parts if isinstance(x, str)]
    opens_anew = not _OPENING_ANEW.isdisjoint(words[:4]) and STEPS.isdisjoint(words[:5])
    return opens_anew or names_another_case(parts)


def names_another_case(parts: Sequence[Piece]) -> bool:
    pairs = pairwise(["", *(x for x in parts if isinstance(x, str))])
    return any(
        word in _ENDING_A_CASE and before not in ("this", "that", "which") for before, word in pairs
    )


def concludes_in_words(parts: Sequence[Piece]) -> bool:
    """Whether it is like "If x > 1, the method converges", whose one relation is no claim."""
    return list(parts[:3:2]) == ["if", ","] and not any(map(is_relation, parts[2:]))


def opens_part(parts: Sequence[Piece]) -> bool:
    """Whether the clause opens with a tag, such as (ii) or an arrow in brackets."""
    return list(parts[:3:2]) == ["(", ")"] and not isinstance(parts[1], Reference)


def is_framed(words: Sequence[str], parts: Sequence[Piece]) -> bool:
    """Whether the words open with a time, a place or a purpose, as in "for the upper bound"."""
    opening = takewhile(lambda x: x != ",", parts)
    if words[0] == "for" and any(isinstance(x, Inline) for x in opening):
        return False
    return words[0] in _FRAMING and _NO_FRAME.isdisjoint(words[1:4]) and STEPS.isdisjoint(words[:5])


def hedges(opening: str) -> bool:
    """Whether a first word may limit its clause, as "heuristically" and "conditioned" do."""
    return opening in _LIMITING or (opening.endswith(("ly", "ed")) and opening not in _CONNECTING)


def proves_the_last(words: Sequence[str]) -> bool:
    """Whether the words begin the proof of what was just said, as "to see this" does."""
    is_purpose = words[0] == "to" and not _PROVING.isdisjoint(words[1:2])
    is_reason = words[0] == "this" and not {"because", "follows", "since"}.isdisjoint(words[1:4])
    return words[0] == "indeed" or "proof" in words[:3] or is_purpose or is_reason


def refers_back(parts: Sequence[Piece]) -> bool:
    """Whether a clause gives the reasons for the display before it."""
    words = [x for x in parts if isinstance(x, str) and x not in "(;,"][:8]
    if words[:1] == ["here"] or words[:3] in (["we", "have", "used"], ["this", "holds", "since"]):
        return True
    return not (STEPS.isdisjoint(words) or _POINTING.isdisjoint(words))


def role(before: Sequence[Piece], after: Sequence[Piece]) -> Role:
    """What the words around a display make of it. A "weighed" one may be an aim or a choice."""
    words = plain_words(before)
    if not DENYING.isdisjoint(words[-_NEAR:]) or not DENYING.isdisjoint(plain_words(after[:8])):
        return "denied"
    concluded = max(
        (k for k, word in enumerate(words) if word in _CONCLUDING and words[k - 1 : k] != ["to"]),
        default=-1,
    )
    last = [x for x in before[-3:] if x not in ("that", ":", "to")][-1:]
    is_supposing = stance_after(before) in ("let", "assume", "suppose", "if", "where", "for")
    if last and (last[0] in _INTRODUCING or (is_supposing and last[0] in {*_REQUIRING, "and"})):
        return "condition"
    weighing = (WEIGHING | _CHOOSING) & {*words[concluded + 1 :][-2 * _NEAR :]}
    # In "choosing x = 1 gives" the choice is made, and the display is what comes of it.
    is_chosen = "that" not in words and any(
        x == "choosing" and isinstance(y, Inline) and "=" in (z.head for z in y.nodes)
        for x, y in pairwise(before)
    )
    is_weighed = bool(weighing - {"choosing"} if is_chosen else weighing)
    is_weighed |= "if" in words[-4:] and "only" in words[-4:]
    is_weighed |= not {"or", "iff", "some"}.isdisjoint(x for x in after[:3] if isinstance(x, str))
    return "weighed" if is_weighed else "claim"


def is_approximate(parts: Sequence[Piece]) -> bool:
    """Whether a claim is made only for large n, or the like."""
    words = [x if isinstance(x, str) else "" for x in parts]
    is_sized = any(x in ("large", "small") and y in ("", "enough") for x, y in pairwise(words))
    return is_sized or not _APPROXIMATE.isdisjoint(words)
