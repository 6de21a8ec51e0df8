"""The commands, symbols and words of LaTeX that are read, each with its kind of token."""

from prover.language import notation, vocabulary

Token = tuple[str, str]


def _table(entries: dict[Token, str], separator: str | None = None) -> dict[str, Token]:
    """From each word to its token, where ``entries`` has the words of each token in one string."""
    return {word: token for token, words in entries.items() for word in words.split(separator)}


# Functions that are quotients of those in the kernel: the numerator, if any, and the divisor.
QUOTIENTS = {
    "cot": ("cos", "sin"),
    "sec": ("", "cos"),
    "csc": ("", "sin"),
    "coth": ("cosh", "sinh"),
    "sech": ("", "cosh"),
}
FUNCTIONS = {
    word: name
    for name, spelling in notation.FUNCTIONS.items()
    if name not in ("greatest", "least", "log_base", "pi", "wrap") and " " not in spelling.latex
    for word in (spelling.plain, *spelling.also)
} | {word: word for word in (*notation.BASES, *QUOTIENTS)}
FUNCTIONS |= dict.fromkeys(("sgn", "sign"), "sgn")

# The inclusions of sets. Some authors keep the last two for proper subsets.
INCLUSIONS = ("subset", "supset", "⊂", "⊃")

COMMANDS = _table(
    {
        ("RELATION", "<="): "le leq leqslant leqq",
        ("RELATION", ">="): "ge geq geqslant geqq",
        ("RELATION", "<"): "lt",
        ("RELATION", ">"): "gt",
        ("RELATION", "!="): "ne neq",
        ("RELATION", "=="): "coloneqq triangleq equiv defeq doteq",
        ("RELATION", "<~"): "lesssim",
        ("RELATION", ">~"): "gtrsim",
        ("RELATION", "in"): "in",
        ("RELATION", "notin"): "notin",
        ("RELATION", "subset"): "subseteq",
        ("RELATION", "supset"): "supseteq",
        ("RELATION", "⊂"): "subset",
        ("RELATION", "⊃"): "supset",
        ("RELATION", "|"): "mid",
        ("RELATION", "||"): "parallel",
        ("RELATION", "to"): "to rightarrow",
        ("SEPARATOR", "times"): "odot circ",
        ("SEPARATOR", "cross"): "times ast",
        ("SEPARATOR", "dot"): "cdot",
        ("SEPARATOR", "cup"): "cup",
        ("SEPARATOR", "cap"): "cap",
        ("SEPARATOR", "without"): "setminus backslash smallsetminus",
        ("MARK", "top"): "top intercal",
        ("MARK", "dots"): "dots cdots ldots dotsb dotsc dotsm hdots",
        ("MARK", "infinity"): "infty",
        ("THEN", "then"): "implies Rightarrow Longrightarrow",
        ("OPERATOR", "sum"): "sum",
        ("OPERATOR", "prod"): "prod",
        ("OPERATOR", "max"): "max sup",
        ("OPERATOR", "min"): "min inf",
        ("OPERATOR", "E"): "E",
        ("OPERATOR", "Var"): "Var var V",
        ("OPERATOR", "Cov"): "Cov cov",
        ("OPERATOR", "Pr"): "Pr P Prob",
        ("FRACTION", "frac"): "frac dfrac tfrac cfrac nicefrac",
        ("FRACTION", "binom"): "binom dbinom tbinom",
        ("OVER", "over"): "over",
        ("OVER", "binom"): "choose",
        ("ROOT", "sqrt"): "sqrt",
        ("SET", "real"): "R reals Reals",
        ("SET", "naturals"): "N",
        ("SET", "integers"): "Z",
        ("SET", "empty"): "emptyset varnothing",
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
        ("OPEN", "⌊"): "lfloor",
        ("CLOSE", "⌋"): "rfloor",
        ("OPEN", "⌈"): "lceil",
        ("CLOSE", "⌉"): "rceil",
        ("BAR", "|"): "vert",
        ("BAR", "\\|"): "| Vert",
        **{("WRAP", word): word for word in ("#", "norm", "abs", "floor", "ceil")},
        ("WRAP", "hat"): "hat widehat",
        ("WRAP", "tilde"): "tilde widetilde",
        ("WRAP", "bar"): "bar overline",
        ("SIDE", "OPEN"): "left",
        ("SIDE", "CLOSE"): "right",
        ("GAP", "\\\\"): "\\ newline",
        ("GAP", "quad"): "quad qquad",
        ("STOP", "for all"): "forall",
        ("STOP", "and"): "land",
        ("COLON", ":"): "colon",
        ("FONT", "bold"): "vec mathbf boldsymbol bm bf",
        ("FONT", "cal"): "mathcal mathscr mathfrak cal",
        ("FONT", "bb"): "mathbb Bbb mathds mathbbm",
        ("FONT", "rm"): "mathrm rm mathsf",
        ("NAME", "eps"): "eps",
        **{("NAME", f"{word} operator"): word for word in ("KL", "TV")},
        ("", ""): "displaystyle textstyle scriptstyle limits nolimits nonumber notag mathop "
        "big Big bigg Bigg bigl Bigl biggl Biggl bigr Bigr biggr Biggr bigm Bigm middle "
        "mathit substack",
    }
) | {word: ("FUNCTION", name) for word, name in FUNCTIONS.items()}

SYMBOLS = {
    **{symbol: (kind, symbol) for kind, symbols in {
        "OPEN": "([⌊⌈", "CLOSE": ")]⌋⌉", "BEGIN": "{", "END": "}", "SIGN": "+-", "POWER": "^",
        "BELOW": "_", "_COMMA": ",", "STOP": ".;", "PRIME": "'′!", "BAR": "|", "COLON": ":",
    }.items() for symbol in symbols},
    **{symbol: COMMANDS[word] for word, symbols in {
        "odot": "*⊙", "times": "×", "cdot": "·⋅", "implies": "⇒⟹", "Vert": "‖∥", "sum": "∑",
        "prod": "∏",
        "sqrt": "√", "R": "ℝ", "N": "ℕ", "Z": "ℤ", "infty": "∞", "in": "∈", "notin": "∉", "E": "𝔼",
        "Pr": "ℙ", "langle": "⟨", "rangle": "⟩", "forall": "∀", "subset": "⊂", "cup": "∪",
        "subseteq": "⊆", "cap": "∩", "emptyset": "∅", "to": "→",
    }.items() for symbol in symbols},
    **dict.fromkeys("−–", ("SIGN", "-")),
    **{"||": ("BAR", "||"), "/": ("SEPARATOR", "slash"), "𝟙": ("ONE", "1")},
}  # fmt: skip

# What may stand in \text, one after another.
PHRASES = _table(
    {
        ("STOP", "for all"): "for all,for each,for every,for any",
        ("STOP", "for"): "for",
        ("STOP", "if"): "if,when,whenever,provided,provided that",
        ("STOP", "with"): "with,such that,s.t.",
        ("STOP", "where"): "where,subject to,given,assuming,"
        "let,suppose,suppose that,assume,assume that",
        ("STOP", "and"): "and",
        ("THEN", "then"): "then,then we have,then it holds that",
        ("THEN", "we have"): "we have,it holds that",
        ("RELATION", "in"): "in",
        ("RELATION", "convex"): "convex on,convex function on",
        ("RELATION", "concave"): "concave on,concave function on",
        **{("WORD", word): word for word in vocabulary.DECLARATIONS},
        ("WORD", "convex"): "convex,convex function",
        ("WORD", "concave"): "concave,concave function",
        ("WORD", "real"): "real,reals,real number,real numbers",
        ("WORD", "positive"): "positive,positive reals,positive numbers,positive real numbers",
        ("WORD", "nonnegative"): "nonnegative,non-negative",
        ("WORD", "nonincreasing"): "nonincreasing,non-increasing",
        ("WORD", "nondecreasing"): "nondecreasing,non-decreasing",
        ("WORD", "nonempty"): "nonempty,non-empty",
        ("WORD", "distinct"): "distinct,pairwise distinct",
        ("WORD", "integer"): "integer,integers",
        ("WORD", "counting"): "positive integer,positive integers",
        ("WORD", "uniform"): "uniform,uniform distribution",
        ("WORD", "distribution"): "distribution,distributions,probability distribution,"
        "probability distributions,probability vector,probability vectors",
        ("", ""): "is,are,be,a,an,the,number,numbers,a.s.,almost surely",
    },
    ",",
)

# Words that would otherwise pass for a product of letters.
ENGLISH = frozenset(
    "is are the not all any some each let has have that holds true false mod const "
    "when with if on of".split()
)
