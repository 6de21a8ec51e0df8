"""Passes over LaTeX tokens that settle what a grammar can't: fonts, gaps, bars and digits."""

from collections.abc import Collection, Iterable, Iterator
from itertools import zip_longest

from prover.errors import InputError
from prover.language.parsing import BRACKETS, Lexeme, lexeme

_ENDS_OPERAND = {"NUMBER", "ONE", "NAME", "CLOSE", "END", "MARK", "PRIME", "SET"}
_STARTS_OPERAND = {
    "NUMBER", "ONE", "NAME", "OPEN", "BEGIN", "OPERATOR", "FUNCTION", "FRACTION", "ROOT", "BAR",
    "WRAP", "SIDE",
}  # fmt: skip
_LAYOUT_IN_BRACES = ("OPEN", "CLOSE", "BAR", "OPERATOR", "FUNCTION", "SIGN")
_DIGITS_IN_A_GROUP = 3
# A line break and the indent after it are no more tokens than this.
_MOST_GAPS = 20


def apply_fonts(tokens: Iterable[Lexeme], apart: Collection[str]) -> Iterator[Lexeme]:
    """Give its font to the letter after a font command, or to those in the braces after it."""
    waiting, font, depth, previous = "", "", 0, ""
    for token in tokens:
        if token.type == "FONT":
            waiting = waiting if waiting == "bold" else str(token)
            continue
        if waiting and token.type == "BEGIN" and not depth:
            font = waiting
        if font:
            depth += {"BEGIN": 1, "END": -1}.get(token.type, 0)
        own = "" if previous in ("BELOW", "POWER") and not waiting else waiting or font
        if own and token.type == "NAME":
            token = lexeme("NAME", f"{token.split()[0]} {own}", token.place)
        elif own in ("bold", "bb") and token == "1":
            token = lexeme("ONE", "1", token.place)
        if token in apart:
            token = lexeme("NAME", f"{token.replace(' ', '_')} {token.split()[1]}", token.place)
        waiting = waiting if token.type == "WRAP" else ""
        font, previous = font if depth else "", token.type
        yield token


def unwrap_lone_tokens(tokens: Iterable[Lexeme]) -> list[Lexeme]:
    """Drop the braces of ``{\\Big(}``, ``{\\sum}`` and ``{}``, which only lay things out."""
    kept: list[Lexeme] = []
    for token in tokens:
        kinds = [t.type for t in kept[-3:]] if token.type == "END" else []
        if kinds[-1:] == ["BEGIN"]:
            kept.pop()
            # An empty script, as in \sum_{}, is no script.
            if kinds[-2:-1] in (["BELOW"], ["POWER"]):
                kept.pop()
        elif kinds[-2:-1] == ["BEGIN"] and kinds[-1] in _LAYOUT_IN_BRACES:
            del kept[-2]
        else:
            kept.append(token)
    return kept


def without_gaps(tokens: list[Lexeme]) -> list[Lexeme]:
    r"""The tokens without line breaks and wide spaces, which may end a formula after a comma.

    Between braces, as in ``\substack``, a line break or an "and" is a comma.
    """
    kept: list[Lexeme] = []
    opened: list[str] = []
    for position, (token, following) in enumerate(zip_longest(tokens, tokens[1:])):
        if BRACKETS.get(token.type) == 1:
            opened.append(token.type)
        elif token.type in BRACKETS and opened:
            opened.pop()
        before = kept[-1].type if kept else ""
        is_between = before in {*_ENDS_OPERAND, "BAR"} and following is not None
        is_between = is_between and following.type in _STARTS_OPERAND
        is_break = token == "\\\\" and opened[-1:] == ["BEGIN"] and is_between
        if is_break or (opened and token.type == "STOP" and token == "and"):
            kept.append(lexeme("_COMMA", ",", token.place))
        elif opened and (
            token.type == "COLON" or (token.type == "STOP" and token in ("where", "with"))
        ):
            kept.append(lexeme("RELATION", "|", token.place))
        elif token.type != "GAP":
            kept.append(token)
        elif before == "_COMMA" and following and following != "dots" and not opened:
            kept[-1] = lexeme("STOP", "," if token == "quad" else "\\\\", token.place)
        elif kept[-1:] == ["-"] and _is_minus_next(tokens[position : position + _MOST_GAPS]):
            message = "this may be one minus sign or two; write it on one side of the break"
            raise InputError(message, token.place)
        elif is_between:
            message = "expected an operator at this gap; give one inequality at a time"
            raise InputError(message, token.place)
    return kept


def _is_minus_next(tokens: list[Lexeme]) -> bool:
    return next((x for x in tokens if x.type != "GAP"), "") == "-"


def pair_bars(tokens: list[Lexeme], double_bars: bool) -> list[Lexeme]:
    """The tokens with each bar as an opening or a closing bracket, or as a divider.

    A bar closes the innermost bracket if that is its like and an operand has just ended. One that
    is still open when the bracket around it closes divides that bracket, as in D(p || q).
    """
    kept: list[Lexeme] = []
    # Where each open bracket is, and whether it could be such a divider.
    opened: list[tuple[int, bool]] = []
    # The bars that follow \left. Only one that follows \right can close such a bar.
    on_the_left: set[int] = set()
    pending, side = tokens[::-1], ""
    while pending:
        token, may_divide = pending.pop(), False
        if token.type == "SIDE":
            side = str(token)
            continue
        if token.type == "BAR":
            after_operand = bool(kept) and kept[-1].type in _ENDS_OPERAND and not _ends_limits(kept)
            may_close = opened and after_operand and opened[-1][0] not in on_the_left
            closable = kept[opened[-1][0]] if may_close else ""
            if token == "||" and (closable == "|" or not double_bars):
                token = lexeme("BAR", "|", token.place)
                pending.append(token)
            bar = "|" if token == "|" else "||"
            token = lexeme(side or ("CLOSE" if closable == bar else "OPEN"), bar, token.place)
            may_divide = after_operand and not side
            on_the_left.update([len(kept)] if side == "OPEN" else [])
        if token.type in ("OPEN", "BEGIN"):
            opened.append((len(kept), may_divide))
        elif token.type in ("CLOSE", "END") and opened:
            position, divides = opened.pop()
            if divides and opened and not token.startswith("|"):
                kept[position] = lexeme("RELATION", kept[position], kept[position].place)
                opened.pop()
        kept.append(token)
        side = ""
    return kept


def _ends_limits(tokens: list[Lexeme]) -> bool:
    r"""Whether they end in the scripts of an operator or a function, as \sum_{i=1}^n does."""
    end = len(tokens)
    for _ in ("a subscript", "a superscript"):
        end -= 1
        depth = -1 if tokens[end].type == "END" else 0
        while depth and end:
            end -= 1
            depth += BRACKETS.get(tokens[end].type, 0)
        if end < 2 or tokens[end - 1].type not in ("BELOW", "POWER"):
            return False
        end -= 1
        if tokens[end - 1].type in ("OPERATOR", "FUNCTION"):
            return True
    return False


def split_digits(tokens: list[Lexeme]) -> list[Lexeme]:
    r"""The tokens with one digit for each argument that has no braces: ``\frac12`` is a half."""
    kept: list[Lexeme] = []
    for token in tokens:
        if token.type == "NUMBER" and len(token) > 1:
            kinds = [t.type for t in kept[-2:]]
            if kinds == ["NUMBER", "_COMMA"] and _is_thousands(kept[-2], token):
                raise InputError("this may be one number or two; drop the comma", token.place)
            if kinds[-1:] in (["POWER"], ["BELOW"], ["ROOT"]) and token.isdigit():
                advice = f"LaTeX takes one digit here; write {{{token[:20]}}} if all are meant"
                raise InputError(advice, token.place)
            if (digits := _open_arguments(kinds)) and token.isdigit():
                pieces = [*token[:digits], token[digits:]]
                kept += [lexeme("NUMBER", piece, token.place) for piece in pieces if piece]
                continue
        kept.append(token)
    return kept


def _open_arguments(kinds: list[str]) -> int:
    """How many arguments a fraction still awaits, after tokens of these last two kinds."""
    if kinds[-1:] == ["FRACTION"]:
        return 2
    return 1 if kinds[:1] == ["FRACTION"] and kinds[1] != "BEGIN" else 0


def _is_thousands(first: Lexeme, second: Lexeme) -> bool:
    """Whether two numbers with a comma between them are typed like 1,500."""
    touch = first.place.offset + len(first) + 1 == second.place.offset
    return touch and len(second.partition(".")[0]) == _DIGITS_IN_A_GROUP
