"""Where the conditions stand in a LaTeX text, and which part is the conclusion."""

import re
from itertools import takewhile

from prover.errors import InputError, Place
from prover.language import vocabulary
from prover.language.parsing import BRACKETS, Lexeme, lexeme

# The openers after which "and" or a comma goes on with conditions.
_CONNECTIVES = ("for all", "for", "if", "where", "with")
_CONDITIONS = (*_CONNECTIVES, ";")
# The kinds of token in two lists of names, with adjectives before both or after both.
_NAMES = r"(NAME (_COMMA )?)+NAME"
_NAMES_WITH_ADJECTIVES = re.compile(rf"(WORD )+{_NAMES}( _COMMA)?|{_NAMES}( WORD)+( _COMMA)?")
# Names that are joined by "and" have no more tokens than this.
_LONGEST_LIST = 30
# The word or sign that leads to a formula, and the formula's tokens.
_Clause = tuple[str, list[Lexeme]]


class Attached(str):
    """An "if" or a "for" that follows a formula with no punctuation between them."""


def unbracket_conditions(tokens: list[Lexeme]) -> list[Lexeme]:
    r"""The tokens with "for" in place of the brackets of a condition like ``\quad (p \ge 1)``."""
    kept: list[Lexeme] = []
    depth, start, is_condition = 0, 0, False
    for token in tokens:
        if not depth and token.type == "OPEN":
            start, is_condition = len(kept), False
        depth += BRACKETS.get(token.type, 0)
        is_condition |= depth == 1 and token.type in ("RELATION", "STOP")
        kept.append(token)
        if not depth and token.type == "CLOSE" and is_condition and kept[start] + token == "()":
            before = [t.type for t in kept[max(0, start - 2) : start] if t.type != "SIDE"]
            if before[-1:] in (["GAP"], ["STOP"], ["_COMMA"]):
                kept[start], kept[-1] = _stop("for", kept[start].place), _stop(".", token.place)
    return kept


def clauses(tokens: list[Lexeme], end: Place) -> list[_Clause]:
    """The tokens of each formula, with the word or sign that leads to it; the conclusion first."""
    tokens = _conclusion_first(_quantifier_last(tokens, end), end)
    found: list[_Clause] = [("", [])]
    for token in tokens:
        opener, clause = found[-1]
        if token.type != "STOP":
            clause.append(lexeme("RELATION", "|", token.place) if token.type == "COLON" else token)
            continue
        is_attached = token in ("if", "for")
        if clause and clause[-1].type == "_COMMA":
            clause.pop()
            is_attached = False
        if clause:
            found.append((Attached(token) if is_attached else str(token), []))
        elif opener not in _CONDITIONS or token == "for all":
            found[-1] = str(token), clause
    found = [x for clause in _names_joined(found) for x in _after_bare_letters(*clause)]
    found = [(opener, c[:-1] if c[-1].type == "_COMMA" else c) for opener, c in found if c]
    found = [(opener, x) for opener, clause in found if clause for x in _adjectives_last(clause)]
    if len(found) > 1 and found[0][0] in _CONDITIONS and end.source == "the statement":
        # After "for p >= 1" comes the claim, unless that may be one more condition.
        claims = [k for k, (opener, _) in enumerate(found) if k and opener not in _CONNECTIVES]
        if len(claims) != 1:
            message = "expected a colon between these conditions and the claim"
            raise InputError(message, tokens[0].place)
        found.insert(0, ("", found.pop(claims[0])[1]))
    return found or [("", [])]


def _names_joined(found: list[_Clause]) -> list[_Clause]:
    """The clauses with a comma for the "and" of "real a and b" and of "a and b real"."""
    joined = found[:1]
    for opener, clause in found[1:]:
        before = joined[-1][1]
        is_short = opener == "and" and clause and len(before) + len(clause) <= _LONGEST_LIST
        if is_short and _NAMES_WITH_ADJECTIVES.fullmatch(" ".join(x.type for x in before + clause)):
            before.extend([lexeme("_COMMA", ",", clause[0].place), *clause])
        else:
            joined.append((opener, clause))
    return joined


def _after_bare_letters(opener: str, clause: list[Lexeme]) -> list[_Clause]:
    r"""Splits ``\forall i, a_i \le 1`` in two clauses. ``\forall x, y \le 1`` stays one."""
    start = cut = len(list(takewhile(_is_adjective, clause)))
    while [x.type for x in clause[cut : cut + 2]] == ["NAME", "_COMMA"]:
        cut += 2
    if opener == "for all" and cut > start and set(clause[start:cut:2]) <= set(clause[cut:]):
        return [(opener, clause[: cut - 1]), (".", clause[cut:])]
    return [(opener, clause)]


def _adjectives_last(clause: list[Lexeme]) -> list[list[Lexeme]]:
    """Turns "real x, y" into the declaration "x, y real", one for each adjective.

    In "real x, p > 1" it isn't clear which names are meant, so the grammar refuses that.
    """
    adjectives = list(takewhile(_is_adjective, clause))
    rest = clause[len(adjectives) :]
    kinds = {token.type for token in rest}
    if not (adjectives and rest) or "WORD" in kinds or {"RELATION", "_COMMA"} <= kinds:
        return [clause]
    return [[*rest, adjective] for adjective in adjectives]


def _is_adjective(token: Lexeme) -> bool:
    return token.type == "WORD"


def _quantifier_last(tokens: list[Lexeme], end: Place) -> list[Lexeme]:
    r"""Turns ``\forall p \ge 2: claim`` into ``claim \forall p \ge 2``."""
    if not tokens or tokens[0].type != "STOP":
        return tokens
    for position, token in enumerate(tokens):
        if token.type == "COLON":
            conclusion = _conclusion(tokens[position + 1 :], end)
            return [*conclusion, _stop(".", token.place), *tokens[:position]]
    return tokens


def _conclusion_first(tokens: list[Lexeme], end: Place) -> list[Lexeme]:
    r"""Turns "A then B" and ``A \implies B`` into "B if A"."""
    arrows = [position for position, token in enumerate(tokens) if token.type == "THEN"]
    if not arrows:
        return tokens
    place, before = tokens[arrows[-1]].place, tokens[: arrows[0]]
    if len(arrows) > 1:
        raise vocabulary.outside("implications within hypotheses", place)
    if tokens[arrows[0]] == "we have" and before:
        # These words conclude only from conditions, and not in "A, and we have B".
        if before[0].type != "STOP" or before[-1] in ("and", "where", "with"):
            raise InputError("expected conditions such as 'for x > 0' before 'we have'", place)
    return [
        *_conclusion(tokens[arrows[0] + 1 :], end),
        _stop(".", place),
        _stop("if", place),
        *before,
    ]


def _conclusion(tokens: list[Lexeme], end: Place) -> list[Lexeme]:
    """The tokens, unless they hold no formula."""
    if all(token.type == "STOP" for token in tokens):
        raise InputError("expected a conclusion", end)
    return tokens


def _stop(word: str, place: Place) -> Lexeme:
    return lexeme("STOP", word, place)
