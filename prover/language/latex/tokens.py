"""LaTeX as people type it, reduced to a few kinds of token. Layout commands are dropped.

The text of a NAME is the letter, and after a space its font, if it has one.
"""

import re
import string
import unicodedata
from collections.abc import Collection, Iterable, Iterator

from prover import clock, limits
from prover.errors import InputError, Place, TooLargeError
from prover.language import vocabulary
from prover.language.latex import lexicon
from prover.language.latex.clauses import unbracket_conditions
from prover.language.latex.lexicon import COMMANDS, PHRASES, SYMBOLS, Token
from prover.language.latex.tidying import (
    apply_fonts,
    pair_bars,
    split_digits,
    unwrap_lone_tokens,
    without_gaps,
)
from prover.language.parsing import BRACKETS, RELATIONS, SUPERSCRIPTS, Lexeme, lexeme, superscript


def _any_of(words: Iterable[str]) -> str:
    return "|".join(map(re.escape, sorted(words, key=lambda word: (-len(word), word))))


# Greek words too short to tell from a product of letters (pi, mu, xi) need their backslash.
_WORDS = _any_of(
    {word for word in (*vocabulary.GREEK, "eps") if len(word) > 2}
    | {*lexicon.FUNCTIONS, "Var", "Cov", "Pr", "max", "min", "sum", "prod", "sqrt"}
)
# Outside \text, a phrase may begin a sentence. A short one would pass for a product of letters.
_PHRASE = _any_of(x for phrase in PHRASES if len(phrase) > 2 for x in (phrase, phrase.capitalize()))
_KNOWN_WORDS = re.compile(rf"(?<![A-Za-z])(?:{_WORDS}|{_PHRASE})(?![A-Za-z])")
_SUBSCRIPTS = "₀₁₂₃₄₅₆₇₈₉ᵢⱼₖₙ"
# What may stand between groups of digits.
_THIN = r"(?:\\[,;\ ]|\{,\}|,\\!|[~\u2009\u202f])"
# One piece of the text. The name of the group that matches is its kind, for ``_classify``.
_PIECE = re.compile(
    rf"""(?P<next_formula>\$(?:\s*,\s*|\s+)(?=\$|\\\[))
      | (?P<skip>\s+ | (?<![0-9])(?!(?<=[0-9]\s)%\s*\Z)%[^\n]*
          | [$&~\u200b\ufeff] | \\[,;:!>\s\[\]()] | \^\s*\{{\s*\}}
          | (?<=\\\\)\[\s*-?[0-9.]+\s*[a-z]{{2}}\s*\]
          | \\begin\s*\{{(?:alignat|alignedat|array)\*?\}}\s*\{{[^{{}}]*\}}
          | \\(?:begin|end|tag|label|hspace|color)\*?\s*\{{[^{{}}]*\}} | \\(?:left|right)\s*\.
          | ^If\b | \\(?:text|mbox)\s*\{{\s*If\s*\}})
      | (?P<star>\^\s*(?:\*|\\(?:ast|star)\b|\{{\s*(?:\*|\\ast|\\star)\s*\}}))
      | (?P<plus>[_^]\s*(?:\+(?!\s*[0-9])|\{{\s*\+\s*\}}))
      | (?P<subscript>[{_SUBSCRIPTS}]+)
      | (?<=\s)(?P<spaced>in|if|or|(?:is|be)(?:\ an?)?)(?=\s)
      | \\(?:text|mbox|textrm|textit|textup|textnormal)\s*\{{(?P<text>[^{{}}]*)\}}
      | \\(?:mathbb|Bbb|mathbf|mathsf|mathrm)
        \s*(?:\{{\s*(?P<set>[RECNZQP]|(?<=bb\{{)V)\s*\}}|(?P<set2>[RECNZQP]|(?<=bb\ )V))
      | \\(?:mathrm|mathsf|mathit|textsc|textsf)\s*\{{(?P<upright>[A-Za-z\ -]+)\}}
      | \\ident\{{(?P<ident>{vocabulary.NAME.pattern})\}}
      | \\operatorname\*?\s*(?:\{{\s*(?P<operator>[A-Za-z]+)\s*\}})?
      | \\not\s*(?P<negated>\\in\b|=)
      | (?P<given>\\mid\s*(?:\\!\s*)*\\mid\b)
      | \\(?P<command>[A-Za-z]+|.)
      | (?<![A-Za-z])(?P<infinity>inf(?:ty|inity)?)(?![A-Za-z])
      | (?P<dots>\.(?:\s?\.)+ | […⋯])
      | (?P<grouped>[0-9]{{1,3}}(?:{_THIN}[0-9]{{3}})+(?:\.[0-9]+)?(?![0-9])
          | [0-9]+\.(?:[0-9]{{3}}{_THIN})+[0-9]{{1,3}}(?![0-9]))
      | (?P<number>(?:[0-9]+(?:\.[0-9]+)?|\.[0-9]+)(?:e[-+]?[0-9]+)?)
      | (?P<superscript>[{SUPERSCRIPTS}]+)
      | (?<![A-Za-z])(?:(?P<word>{_WORDS}) | (?P<phrase>{_PHRASE})
          | (?P<named>KL|TV)(?=\s*(?:\(|\\left|\\big)))(?![A-Za-z])
      | (?P<relation>{_any_of(RELATIONS)})
      | (?P<symbol>\|\||.)""",
    re.VERBOSE | re.DOTALL,
)
# What follows a set such as R: any dimension, then _ or ^, and a mark such as + or >0.
_SIGNED_SET = re.compile(
    r"((?:\^\s*(?:\w|\{\w+\}))?)\s*([_^])\s*"
    r"(?:\{\s*(\+\+?|\*|0|>\s*0|(?:\\geq?|≥)\s*[01])\s*\}|([+*]|0))"
)
_IN_PHRASE = re.compile(rf"[\s,]*({_any_of(PHRASES)})(?![a-z])[\s,]*")
_LETTERS = re.compile(r"(?<![A-Za-z\\])[A-Za-z]{2,}")
_LONE_E = re.compile(r"(?<![A-Za-z0-9\\])e(?![A-Za-z])")
# Four letters or more with a vowel other than a.
_SPELLED_OUT = re.compile(r"[A-Za-z](?=[a-z]*[eiou])[a-z]{3,}")
# "The indices are taken modulo n", in its usual wordings.
_MODULO = re.compile(
    r"\(?\s*(?:\\text\s*\{)?[\s(]*(?:with |where )?(?:the )?indices (?:are )?(?:taken )?"
    r"(?:cyclic(?:ally)?\)?\s*\}?|mod(?:ulo)?\s*\}?\s*\$?[A-Za-z]\b\$?\)?\}?)\s*\)?"
)
# As in "√xy" and "e^2x".
_BARE_ROOT = re.compile(r"√\s*[^\W_][A-Za-zΑ-ω²³^]")
_BARE_EXPONENT = re.compile(r"(?<![A-Za-z])e\^-?[A-Za-z0-9][A-Za-df-z]")
_FIRST_POWER = re.compile(r"\^\s*-?1\s*/\s*[0-9]")
_IN_SUBSCRIPT = re.compile(r"_\s*\{?\s*(?:\\rm\s*)?$")
# So many characters before a word show whether it is a subscript.
_LOOK_BACK = 12
# Braces may be layout, and bars may close as well as open, so tokens overstate the nesting.
_SURELY_TOO_DEEP = 4 * limits.NESTING


def tokenize(
    text: str, source: str, apart: Collection[str], *, double_bars: bool = True
) -> list[Lexeme]:
    """The tokens of a text, ready for ``clauses`` and the grammar.

    The letters in ``apart`` have their font in their name. With ``double_bars``, two bars in a row
    may be a norm, and without, they are two absolute values.
    """
    tokens = unwrap_lone_tokens(apply_fonts(_shallow(_scan(text, source)), apart))
    return split_digits(pair_bars(without_gaps(unbracket_conditions(tokens)), double_bars))


def has_unknown_word(text: str) -> bool:
    """Whether some run of three letters or more is no word of ours, and no product such as abc."""
    runs = re.findall("[A-Za-z]{3,}", _KNOWN_WORDS.sub(" ", text))
    return any("".join(sorted(run)) not in string.ascii_lowercase for run in runs)


def _shallow(tokens: Iterable[Lexeme]) -> Iterator[Lexeme]:
    """Stop at nesting that is sure to be refused, before the rest of the text is scanned."""
    depth = waiting = 0
    for token in tokens:
        depth = max(0, depth + BRACKETS.get(token.type, 0))
        waiting = waiting + 1 if token.type in ("BAR", "ROOT", "FRACTION", "WRAP", "SIDE") else 0
        if max(depth, waiting) > _SURELY_TOO_DEEP:
            raise TooLargeError(f"nested more than {limits.NESTING} deep", token.place)
        yield token


def _scan(text: str, source: str) -> Iterator[Lexeme]:
    """The tokens of the text, one after another, with no regard to brackets."""
    _refuse_unclear_reach(text, source)
    offset, signs, has_relation = 0, range(0), False
    modulo = _MODULO.search(text) if "indices" in text else None
    while match := _PIECE.match(text, offset):
        clock.remaining()
        kind, place = match.lastgroup or "skip", Place(source, text, offset)
        if modulo and offset == modulo.start():
            tokens = ("STOP", "where"), ("NAME", vocabulary.EVERY_SEQUENCE), ("WORD", "cyclic")
            yield from (lexeme(*token, place) for token in tokens)
            offset = modulo.end()
            continue
        offset = match.end()
        if kind == "skip" or place.offset in signs:
            continue
        if kind == "superscript":
            yield from superscript(match[kind], place)
        elif kind == "next_formula":
            # "$x > 0$, $y > 0$" is two formulas, as at a wide space. "$x$, $y > 0$" is one.
            if "," in match[kind]:
                yield lexeme("_COMMA", ",", place)
            if has_relation:
                yield lexeme("GAP", "quad", place)
            has_relation = False
        else:
            for token, word in _classify(kind, match[kind], place):
                if token == "SET" and (sign := _SIGNED_SET.match(text, offset)):
                    word, signs = _signed_set(word, sign, place), range(sign.end(1), sign.end())
                has_relation = token == "RELATION" or (has_relation and token != "STOP")
                if token:
                    yield lexeme(token, word, place)


def _refuse_unclear_reach(text: str, source: str) -> None:
    """Refuses √xy, e^2x and x^1/2. LaTeX takes one symbol there, but more may be meant."""
    if match := _BARE_ROOT.search(text):
        message = "this root may cover one symbol or more; add brackets"
    elif not {"\\", "{"} & set(text) and (match := _BARE_EXPONENT.search(text)):
        message = "this exponent may be one symbol or more; add brackets"
    elif match := _FIRST_POWER.search(text):
        message = "x^1/2 is half of x; for a root, write x^{1/2}"
    else:
        return
    raise InputError(message, Place(source, text, match.start()))


def _signed_set(name: str, sign: re.Match[str], place: Place) -> str:
    """The part of the reals or the integers that a mark such as + picks."""
    mark = sign[3] or sign[4]
    strict = mark in ("++", "*") or mark[0] == ">" or mark[-1] == "1" or sign[2] + mark == "^+"
    if name == "naturals":
        return "counting" if strict or mark == "+" else "from_zero"
    if mark in ("*", "0") or (name == "real" and mark[-1] == "1") or name == "empty":
        raise InputError("expected a set such as \\mathbb{R}_{>0}, or an inequality", place)
    if name == "real":
        return "positive" if strict else "nonnegative"
    return "counting" if strict else "naturals" if mark == "+" else "from_zero"


def _classify(kind: str, word: str, place: Place) -> list[Token]:
    """The tokens for a piece of text of this kind. One whose type is "" is to be dropped."""
    if word.strip() in vocabulary.OUTSIDE:
        raise vocabulary.outside(vocabulary.OUTSIDE[word.strip()], place)
    if kind == "symbol":
        return [_symbol(word, place)]
    if kind in ("command", "word", "named"):
        if word in vocabulary.GREEK:
            return [("NAME", word)]
        if word not in COMMANDS:
            found = ascii(word)[1:-1]
            raise InputError(f"expected a command of the language, but found \\{found}", place)
        return [COMMANDS[word]]
    if kind in ("number", "grouped"):
        return [("NUMBER", _digits(word, place) if kind == "number" else re.sub(_THIN, "", word))]
    if kind == "subscript":
        pieces = re.findall(r"\d+|.", unicodedata.normalize("NFKC", word))
        script = [("NUMBER" if piece.isdigit() else "NAME", piece) for piece in pieces]
        return [("BELOW", "_"), ("BEGIN", "{"), *script, ("END", "}")]
    if kind in ("set", "set2"):
        if word in "CQ":
            raise vocabulary.outside("complex numbers" if word == "C" else "rationals", place)
        return [COMMANDS[word]]
    if kind in ("text", "upright", "operator", "phrase", "spaced"):
        return _words(kind, " ".join(word.split()), place)
    fixed = {
        "relation": ("RELATION", RELATIONS.get(word, "")),
        "negated": ("RELATION", "!=" if word == "=" else "notin"),
        "ident": ("NAME", word),
        "given": ("RELATION", "||"),
        "infinity": ("MARK", "infinity"),
        "plus": ("PRIME", "+"),
        "star": ("PRIME", "*"),
        "dots": ("MARK", "dots"),
    }
    return [fixed[kind]]


def _digits(number: str, place: Place) -> str:
    """The text of a number, unless it is like 2e-1, which may be twice e less 1."""
    is_beside_e = re.fullmatch(r"\de-\d", number) and _LONE_E.search(place.text)
    if is_beside_e or re.fullmatch(r"[2-9]e[-+]1|\de\+\d", number):
        raise InputError("this may be a number or a multiple of e; write 10^k or add spaces", place)
    return number


def _symbol(character: str, place: Place) -> Token:
    """The token for a single character. Raises InputError if it begins an English word."""
    if character in SYMBOLS:
        return SYMBOLS[character]
    if character.isascii() and character.isalpha():
        run = _LETTERS.match(place.text, place.offset)
        if run and _is_word(run[0]) and not _is_subscript(place):
            message = f"'{run[0][:20]}' is no word of the language; for a product, add spaces"
            raise InputError(message, place)
        return "NAME", character
    if name := vocabulary.greek_name(character):
        return "NAME", name
    raise InputError(f"expected a number, a letter or an operator, but found {character!a}", place)


def _is_word(letters: str) -> bool:
    """Whether a run of letters is a word. A product has its letters in order, or has no vowel."""
    in_order = list(letters) == sorted(letters)
    is_known = letters in lexicon.ENGLISH or letters in ("KL", "TV")
    return is_known or (not in_order and bool(_SPELLED_OUT.fullmatch(letters)))


def _is_subscript(place: Place) -> bool:
    """Whether a subscript begins at this place."""
    return bool(_IN_SUBSCRIPT.search(place.text, max(0, place.offset - _LOOK_BACK), place.offset))


def _words(kind: str, text: str, place: Place) -> list[Token]:
    """The tokens of upright text: connectives, a known operator, or a name."""
    is_name = text.isalpha() and vocabulary.NAME.fullmatch(text)
    if is_name and text not in ("V", "P"):
        known = COMMANDS.get(text, ("", ""))
        if known[0] in ("OPERATOR", "FUNCTION", "ROOT", "NAME"):
            return [known]
        if text in vocabulary.GREEK:
            return [("NAME", text)]
    if is_name and len(text) == 1:
        return [("NAME", f"{text} {'operator' if kind == 'operator' and text != 'e' else 'rm'}")]
    if is_name and _is_subscript(place):
        return [("NAME", f"{text} word")]
    found, offset, lowered = [], 0, text.lower()
    while match := _IN_PHRASE.match(lowered, offset):
        found.append(PHRASES[match[1]])
        offset = match.end()
    if not text[offset:].strip(", ."):
        return [("_COMMA", ",")] if text == "," else found
    if is_name and kind != "text":
        return [("NAME", f"{text} {'operator' if kind == 'operator' else 'word'}")]
    for word in re.findall(r"[a-z]+", lowered):
        if word in vocabulary.OUTSIDE:
            raise vocabulary.outside(vocabulary.OUTSIDE[word], place)
    raise InputError("expected a formula; a condition in words can't be read", place)
