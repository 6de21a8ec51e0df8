"""LaTeX as people type it, reduced to a few kinds of token. Layout commands are dropped."""

import re
import unicodedata
from collections.abc import Iterable, Iterator
from itertools import zip_longest

from prover import limits
from prover.errors import InputError, Place, TooLargeError
from prover.language import vocabulary
from prover.language.latex.clauses import unbracket_conditions
from prover.language.parsing import BRACKETS, RELATIONS, SUPERSCRIPTS, Lexeme, lexeme, superscript

# Greek words too short to tell from a product of letters (pi, mu, xi) need their backslash.
_WORDS = "|".join(sorted((w for w in {*vocabulary.GREEK, "eps"} if len(w) > 2), key=len)[::-1])
_SUBSCRIPTS = "₀₁₂₃₄₅₆₇₈₉ᵢⱼₖₙ"
_PIECE = re.compile(
    rf"""(?P<skip>\s+ | %[^\n]* | [$&~\u200b\ufeff] | \\[,;:!>\s\[\]()]
          | \\(?:begin|end|tag|label|hspace|color)\*?\s*\{{[^{{}}]*\}} | \\(?:left|right)\s*\.
          | ^If\b)
      | (?P<star>\^\s*(?:\*|\\(?:ast|star)\b|\{{\s*(?:\*|\\ast|\\star)\s*\}}))
      | (?P<subscript>[{_SUBSCRIPTS}]+)
      | (?<=\s)(?P<spaced>in|then)(?=\s)
      | \\(?:text|mbox|textrm|textit|operatorname\*?|mathrm|mathsf|mathit)
        \s*\{{(?P<text>[^{{}}]*)\}}
      | \\(?:mathbb|Bbb|mathbf|mathsf|mathrm)
        \s*(?:\{{\s*(?P<set>[RECNZQP]|(?<=bb\{{)V)\s*\}}|(?P<set2>[RECNZQP]|(?<=bb\ )V))
      | \\(?P<command>[A-Za-z]+|.)
      | (?P<dots>\.(?:\s?\.)+ | […⋯])
      | (?P<number>(?:[0-9]+(?:\.[0-9]+)?|\.[0-9]+)(?:e[-+]?[0-9]+)?)
      | (?P<superscript>[{SUPERSCRIPTS}]+)
      | (?<![A-Za-z])(?P<word>{_WORDS}|real|positive|non-?negative|sequence|scalar|Var|Cov|log|exp
          |max|min|sum|sqrt|[Ff]or\ all|for|where|and)(?![A-Za-z])
      | (?P<relation>{"|".join(sorted(RELATIONS, key=len, reverse=True))})
      | (?P<symbol>\|\||.)""",
    re.VERBOSE | re.DOTALL,
)


def _table(entries: dict[tuple[str, str], str]) -> dict[str, tuple[str, str]]:
    return {word: token for token, words in entries.items() for word in words.split()}


_COMMANDS = _table(
    {
        ("RELATION", "<="): "le leq leqslant leqq",
        ("RELATION", ">="): "ge geq geqslant geqq",
        ("RELATION", "<"): "lt",
        ("RELATION", ">"): "gt",
        ("RELATION", "!="): "ne neq",
        ("RELATION", "=="): "coloneqq triangleq equiv",
        ("RELATION", "<~"): "lesssim",
        ("RELATION", ">~"): "gtrsim",
        ("RELATION", "in"): "in",
        ("TIMES", "*"): "times odot circ ast",
        ("TIMES", "·"): "cdot",
        ("NAME", "top"): "top intercal",
        ("THEN", "then"): "implies Rightarrow Longrightarrow",
        ("FRACTION", "binom"): "binom dbinom tbinom",
        ("OVER", "binom"): "choose",
        ("DOTS", "..."): "dots cdots ldots dotsb dotsc dotsm hdots",
        ("OPERATOR", "sum"): "sum",
        ("OPERATOR", "max"): "max sup",
        ("OPERATOR", "min"): "min inf",
        ("OPERATOR", "E"): "E",
        ("OPERATOR", "Var"): "Var var V",
        ("OPERATOR", "Cov"): "Cov cov",
        ("FRACTION", "frac"): "frac dfrac tfrac cfrac nicefrac",
        ("OVER", "over"): "over",
        ("ROOT", "sqrt"): "sqrt",
        ("INFINITY", "infty"): "infty",
        ("SET", "real"): "R reals Reals",
        ("SET", "whole"): "N Z",
        ("OPEN", "\\{"): "{ lbrace",
        ("CLOSE", "\\}"): "} rbrace",
        ("OPEN", "["): "lbrack",
        ("CLOSE", "]"): "rbrack",
        ("OPEN", "<"): "langle",
        ("CLOSE", ">"): "rangle",
        ("OPEN", "|"): "lvert",
        ("CLOSE", "|"): "rvert",
        ("OPEN", "||"): "lVert",
        ("CLOSE", "||"): "rVert",
        ("BAR", "|"): "vert",
        ("BAR", "\\|"): "| Vert",
        ("WRAP", "||"): "norm",
        ("WRAP", "|"): "abs",
        ("WRAP", "hat"): "hat widehat",
        ("WRAP", "tilde"): "tilde widetilde",
        ("WRAP", "bar"): "bar overline",
        ("SIDE", "OPEN"): "left",
        ("SIDE", "CLOSE"): "right",
        ("GAP", "\\\\"): "\\ quad qquad newline",
        ("FORALL", "for all"): "forall",
        ("COLON", ":"): "colon",
        ("", ""): "displaystyle textstyle scriptstyle limits nolimits nonumber notag mathop "
        "big Big bigg Bigg bigl Bigl biggl Biggl bigr Bigr biggr Biggr "
        "vec mathbf boldsymbol bm bf mathrm rm mathsf mathit mathcal mathscr mathbb",
    }
)
_SYMBOLS = {
    **{symbol: (kind, symbol) for kind, symbols in {
        "OPEN": "([", "CLOSE": ")]", "BEGIN": "{", "END": "}", "SIGN": "+-", "SLASH": "/",
        "POWER": "^", "BELOW": "_", "_COMMA": ",", "STOP": ".;", "PRIME": "'′", "BAR": "|",
        "COLON": ":",
    }.items() for symbol in symbols},
    **dict.fromkeys("*×⊙", ("TIMES", "*")),
    **dict.fromkeys("·⋅", ("TIMES", "·")),
    **dict.fromkeys("⇒⟹", ("THEN", "then")),
    **dict.fromkeys("−–", ("SIGN", "-")),
    **dict.fromkeys("‖∥", ("BAR", "\\|")),
    **{"||": ("BAR", "||"), "∑": ("OPERATOR", "sum"), "√": ("ROOT", "sqrt"), "ℝ": ("SET", "real")},
    **{"∞": ("INFINITY", "infty"), "∈": ("RELATION", "in"), "𝔼": ("OPERATOR", "E")},
    **{"⟨": ("OPEN", "<"), "⟩": ("CLOSE", ">"), "∀": ("FORALL", "for all")},
}  # fmt: skip
_PHRASES = {
    **dict.fromkeys(("for all", "for each", "for every", "for any"), ("FORALL", "for all")),
    **dict.fromkeys(("For all", "For each", "For every", "For any"), ("FORALL", "for all")),
    **dict.fromkeys(("for", "where", "and", "if", "with", "when", "whenever"), ("STOP", ";")),
    **{word: ("WORD", word) for word in (*vocabulary.DOMAIN_WORDS, "sequence", "scalar")},
    "non-negative": ("WORD", "nonnegative"),
    "eps": ("NAME", "eps"),
    "then": ("THEN", "then"),
    "in": ("RELATION", "in"),
    "If": ("", ""),
    "": ("", ""),
}
_ENDS_OPERAND = {"NUMBER", "NAME", "CLOSE", "END", "INFINITY", "PRIME", "SET"}
_STARTS_OPERAND = {"NUMBER", "NAME", "OPEN", "BEGIN", "OPERATOR", "FRACTION", "ROOT", "BAR", "WRAP"}
_SIGNED_SET = re.compile(
    r"((?:\^\s*(?:\w|\{\w+\}))?)\s*([_^])\s*(?:\{\s*(\+\+?|>\s*0|(?:\\geq?|≥)\s*0)\s*\}|(\+))"
)


def tokenize(text: str, source: str, *, double_bars: bool = True) -> list[Lexeme]:
    """With ``double_bars``, ``||`` may be a norm; without, it is two absolute values."""
    tokens = unbracket_conditions(_unwrap_lone_tokens(_shallow(_scan(text, source))))
    return _split_digits(_pair_bars(_without_gaps(tokens), double_bars))


def _shallow(tokens: Iterable[Lexeme]) -> Iterator[Lexeme]:
    """Stop at nesting that is sure to be refused, before the rest of the text is scanned."""
    depth = waiting = 0
    for token in tokens:
        depth = max(0, depth + BRACKETS.get(token.type, 0))
        waiting = waiting + 1 if token.type in ("BAR", "ROOT", "FRACTION", "WRAP", "SIDE") else 0
        # Braces may be layout, and bars may close as well as open.
        if max(depth, waiting) > 4 * limits.NESTING:
            raise TooLargeError(f"nested more than {limits.NESTING} deep", token.place)
        yield token


def _scan(text: str, source: str) -> Iterator[Lexeme]:
    offset, signs = 0, range(0)
    while match := _PIECE.match(text, offset):
        kind, place = str(match.lastgroup), Place(source, text, offset)
        word, offset = match[kind], match.end()
        if kind == "skip" or place.offset in signs:
            continue
        if kind == "superscript":
            yield from superscript(word, place)
            continue
        if kind == "subscript":
            yield from _subscript(unicodedata.normalize("NFKC", word), place)
            continue
        kind, word = _classify(kind, word, place)
        if word == "real" and (sign := _SIGNED_SET.match(text, offset)) and kind == "SET":
            mark = sign[3] or sign[4]
            strict = mark == "++" or mark[0] == ">" or (mark == "+" and sign[2] == "^")
            word, signs = "positive" if strict else "nonnegative", range(sign.end(1), sign.end())
        if kind:
            yield lexeme(kind, word, place)


def _subscript(text: str, place: Place) -> list[Lexeme]:
    pieces = re.findall(r"\d+|.", text)
    script = [("NUMBER" if piece.isdigit() else "NAME", piece) for piece in pieces]
    tokens = [("BELOW", "_"), ("BEGIN", "{"), *script, ("END", "}")]
    return [lexeme(kind, word, place) for kind, word in tokens]


def _classify(kind: str, word: str, place: Place) -> tuple[str, str]:
    if kind == "star":
        return "PRIME", "*"
    if kind in ("number", "dots"):
        return kind.upper(), word
    if kind == "relation":
        return "RELATION", RELATIONS[word]
    if kind in ("set", "set2"):
        if word in "CQP":
            what = {"C": "complex numbers", "Q": "rational domains", "P": vocabulary.OUTSIDE["Pr"]}
            raise vocabulary.outside(what[word], place)
        return _COMMANDS[word]
    word = " ".join(word.split()) if kind == "text" else word
    if word in vocabulary.OUTSIDE:
        raise vocabulary.outside(vocabulary.OUTSIDE[word], place)
    if word in vocabulary.GREEK or (kind == "command" and word == "eps"):
        return "NAME", word
    if kind == "command" and word in _COMMANDS:
        return _COMMANDS[word]
    if kind in ("text", "word", "spaced"):
        if word.strip(", ") in _PHRASES:
            return _PHRASES[word.strip(", ")]
        if word != "V" and _COMMANDS.get(word, ("",))[0] in ("OPERATOR", "ROOT"):
            return _COMMANDS[word]
        if word.isalpha() and vocabulary.NAME.fullmatch(word):
            return "NAME", word
        raise InputError("expected a formula; a condition in words can't be read", place)
    if kind == "symbol":
        if word in _SYMBOLS:
            return _SYMBOLS[word]
        if word == "∏":
            raise vocabulary.outside(vocabulary.OUTSIDE["prod"], place)
        if name := word if word.isascii() and word.isalpha() else vocabulary.greek_name(word):
            return "NAME", name
        raise InputError(f"expected a number, a letter or an operator, but found {word!a}", place)
    raise InputError(f"expected a command of the language, but found \\{ascii(word)[1:-1]}", place)


def _unwrap_lone_tokens(tokens: Iterable[Lexeme]) -> list[Lexeme]:
    """Drop the braces of ``{\\Big(}``, ``{\\sum}`` and ``{}``, which only lay things out."""
    kept: list[Lexeme] = []
    for token in tokens:
        kinds = [t.type for t in kept[-2:]] if token.type == "END" else []
        if kinds[-1:] == ["BEGIN"]:
            kept.pop()
        elif kinds[:1] == ["BEGIN"] and kinds[1] in ("OPEN", "CLOSE", "BAR", "OPERATOR", "SIGN"):
            del kept[-2]
        else:
            kept.append(token)
    return kept


def _without_gaps(tokens: list[Lexeme]) -> list[Lexeme]:
    """A line break or a wide space between two operands ends a formula; elsewhere it is layout."""
    kept: list[Lexeme] = []
    for token, following in zip_longest(tokens, tokens[1:]):
        if token.type != "GAP":
            kept.append(token)
        elif kept and kept[-1].type == "_COMMA" and following and following.type != "DOTS":
            kept[-1] = lexeme("STOP", ";", token.place)
        elif kept and kept[-1].type in {*_ENDS_OPERAND, "BAR"} and following:
            if following.type in _STARTS_OPERAND or following.type == "SIDE":
                message = "expected an operator at this gap; give one inequality at a time"
                raise InputError(message, token.place)
    return kept


def _pair_bars(tokens: list[Lexeme], double_bars: bool) -> list[Lexeme]:
    """A bar closes the innermost bracket if that is its like and an operand has just ended."""
    kept: list[Lexeme] = []
    opened: list[str] = []
    pending, side = tokens[::-1], ""
    while pending:
        token = pending.pop()
        if token.type == "SIDE":
            side = str(token)
            continue
        if token.type == "BAR":
            after_operand = bool(kept) and kept[-1].type in _ENDS_OPERAND
            closable = opened[-1] if opened and after_operand else ""
            if token == "||" and (closable == "|" or not double_bars):
                token = lexeme("BAR", "|", token.place)
                pending.append(token)
            bar = "|" if token == "|" else "||"
            token = lexeme(side or ("CLOSE" if closable == bar else "OPEN"), bar, token.place)
        if token.type in ("OPEN", "BEGIN"):
            opened.append(str(token))
        elif token.type in ("CLOSE", "END") and opened:
            opened.pop()
        kept.append(token)
        side = ""
    return kept


def _split_digits(tokens: list[Lexeme]) -> list[Lexeme]:
    """An argument without braces is one digit: ``\\frac12`` is a half."""
    kept: list[Lexeme] = []
    for token in tokens:
        kinds = [t.type for t in kept[-2:]]
        if token.type == "NUMBER" and len(token) > 1 and token.isdigit():
            if kinds[-1:] in (["POWER"], ["BELOW"], ["ROOT"]):
                advice = f"LaTeX takes one digit here; write {{{token[:20]}}} if all are meant"
                raise InputError(advice, token.place)
            digits = 2 if kinds[-1:] == ["FRACTION"] else int(kinds[:1] == ["FRACTION"])
            if digits and (digits == 2 or kinds[1] != "BEGIN"):
                pieces = [*token[:digits], token[digits:]]
                kept += [lexeme("NUMBER", piece, token.place) for piece in pieces if piece]
                continue
        kept.append(token)
    return kept
