"""Where the conditions stand in a LaTeX text, and which part is the conclusion."""

from prover.errors import InputError, Place
from prover.language import vocabulary
from prover.language.parsing import BRACKETS, Lexeme, lexeme


def unbracket_conditions(tokens: list[Lexeme]) -> list[Lexeme]:
    """The brackets of ``\\quad (p \\ge 1)`` set a condition apart, as a semicolon does."""
    kept: list[Lexeme] = []
    depth, start, is_condition = 0, 0, False
    for token in tokens:
        if not depth and token.type == "OPEN":
            start, is_condition = len(kept), False
        depth += BRACKETS.get(token.type, 0)
        is_condition |= depth == 1 and token.type in ("RELATION", "FORALL")
        kept.append(token)
        if not depth and token.type == "CLOSE" and is_condition and kept[start] + token == "()":
            before = [t.type for t in kept[max(0, start - 2) : start] if t.type != "SIDE"]
            if before[-1:] in (["GAP"], ["STOP"], ["_COMMA"]):
                kept[start], kept[-1] = (_stop(t.place) for t in (kept[start], token))
    return kept


def clauses(tokens: list[Lexeme], end: Place) -> list[list[Lexeme]]:
    """The tokens of each formula, the conclusion first."""
    tokens = _conclusion_first(_quantifier_last(tokens, end), end)
    # Each formula, with the kind of token before it.
    found: list[tuple[str, list[Lexeme]]] = [("", [])]
    for token in tokens:
        if token.type == "COLON":
            raise vocabulary.outside(vocabulary.OUTSIDE["mid"], token.place)
        if token.type in ("STOP", "FORALL"):
            found.append((token.type, []))
        else:
            found[-1][1].append(token)
    found = [(kind, c[:-1] if c[-1].type == "_COMMA" else c) for kind, c in found if c]
    found = [(kind, clause) for kind, clause in found if clause]
    if len(found) > 1 and found[0][0] and end.source == "the statement":
        # After "for p >= 1" comes the claim, unless that may be one more condition.
        claims = [k for k, (kind, _) in enumerate(found) if k and kind == "STOP"]
        if len(claims) != 1:
            raise InputError(
                "expected a colon between these conditions and the claim", tokens[0].place
            )
        found.insert(0, found.pop(claims[0]))
    # "For all x" says nothing.
    said = [
        c for k, (kind, c) in enumerate(found) if not (k and kind == "FORALL" and _only_names(c))
    ]
    return said or [[]]


def _only_names(clause: list[Lexeme]) -> bool:
    kinds = [token.type for token in clause]
    return set(kinds[::2]) == {"NAME"} and set(kinds[1::2]) <= {"_COMMA"}


def _quantifier_last(tokens: list[Lexeme], end: Place) -> list[Lexeme]:
    """``\\forall p \\ge 2: claim`` is ``claim \\forall p \\ge 2``."""
    depth = 0
    for position, token in enumerate(tokens if tokens[:1] in (["for all"], [";"]) else ()):
        depth += BRACKETS.get(token.type, 0)
        if token.type == "COLON" and not depth:
            return [*_conclusion(tokens[position + 1 :], end), *tokens[:position]]
    return tokens


def _conclusion_first(tokens: list[Lexeme], end: Place) -> list[Lexeme]:
    arrows = [position for position, token in enumerate(tokens) if token.type == "THEN"]
    if not arrows:
        return tokens
    place = tokens[arrows[-1]].place
    if len(arrows) > 1 or place.source != "the statement":
        raise vocabulary.outside("implications within hypotheses", place)
    return [*_conclusion(tokens[arrows[0] + 1 :], end), _stop(place), *tokens[: arrows[0]]]


def _conclusion(tokens: list[Lexeme], end: Place) -> list[Lexeme]:
    if all(token.type == "STOP" for token in tokens):
        raise InputError("expected a conclusion", end)
    return tokens


def _stop(place: Place) -> Lexeme:
    return lexeme("STOP", ";", place)
