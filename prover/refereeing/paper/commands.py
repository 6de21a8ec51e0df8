"""The commands of LaTeX's mathematics, by what they do."""

from prover.language.latex import lexicon
from prover.refereeing.paper.nodes import Kind


def _commands(names: str) -> list[str]:
    return [x if len(x) == 1 and not x.isalpha() else f"\\{x}" for x in names.split()]


def _table(entries: dict[str, str]) -> dict[str, str]:
    return {name: usual for usual, names in entries.items() for name in _commands(names)}


# Each spelling, and the usual one that stands for it.
SPELLINGS = _table(
    {
        r"\le": "leq leqslant leqq ≤ ⩽", r"\ge": "geq geqslant geqq ≥ ⩾", "<": "lt", ">": "gt",
        r"\ne": "neq ≠", r"\in": "∈",
        ":=": "coloneqq coloneq triangleq doteq defeq eqdef gets leftarrow ≔",
        "=:": "eqqcolon", ":": "colon vcentcolon", "-": "− –", r"\cdot": "· ⋅ cdotp",
        r"\times": "×", r"\infty": "∞", r"\sum": "∑", r"\prod": "∏", r"\forall": "∀",
        r"\dots": "ldots cdots dotsb dotsc dotsm dotso hdots … ⋯",
        r"\to": "rightarrow longrightarrow →",
        r"\frac": "dfrac tfrac cfrac nicefrac sfrac", r"\binom": "dbinom tbinom",
        r"\{": "lbrace", r"\}": "rbrace", "[": "lbrack", "]": "rbrack",
        "|": "vert", r"\|": "Vert ‖",
        r"\implies": "Rightarrow Longrightarrow ⇒", r"\top": "intercal", "*": "ast",
        r"\iff": "Leftrightarrow Longleftrightarrow Leftarrow Longleftarrow impliedby ⇔",
        r"\hat": "widehat", r"\tilde": "widetilde", r"\bar": "overline", r"\boldsymbol": "bm pmb",
        r"\mathbb": "mathds mathbbm Bbb", r"\quad": "qquad hfill", r"\\": "cr newline",
        r"\text": "mbox hbox textrm textit textup textnormal textsf textsc textbf texttt emph",
        r"\intertext": "shortintertext", r"\varepsilon": "eps", r"\ref": "eqref cref Cref autoref",
    }
)  # fmt: skip
LAYOUT = {" ", "~", "\\ ", "\\,", "\\;", "\\:", "\\!", "\\>", "\\/", "\\-"} | {
    *_commands(
        "displaystyle textstyle scriptstyle limits nolimits nonumber notag allowbreak nobreak par "
        "relax qedhere qed middle big Big bigg Bigg bigm Bigm biggm Biggm mathstrut strut enspace "
        "thinspace negthinspace medspace thickspace small footnotesize scriptsize normalsize "
        "aftergroup bgroup egroup hline footnotemark"
    )
}
DROPPED_WITH_ARGUMENT = _commands(
    "phantom hphantom vphantom vspace mspace index marginnote marginpar footnote todo"
)
# These only print their argument.
WRAPPERS = _commands(
    "ensuremath mathop mathrel mathbin mathord mathopen mathclose mathinner smash boxed mathclap "
    "mathrlap mathllap lefteqn shoveleft shoveright mathnormal smashoperator MoveEqLeft"
)
FONTS = _commands("mathbf boldsymbol mathcal mathscr mathfrak mathbb")
UPRIGHT = _commands("mathrm mathsf mathtt mathit operatorname")
SWITCHES = {rf"\{x}": rf"\math{x}" for x in ("bf", "rm", "cal", "sf", "tt", "it")}
ACCENTS = _commands("hat tilde bar vec dot ddot check breve underline mathring acute")
RELATIONS = {":=", "=:"} | {
    *_commands(
        "= < > le ge ne in notin ll gg approx asymp sim simeq cong equiv propto lesssim gtrsim "
        "lessapprox gtrapprox prec preceq succ succeq preccurlyeq succcurlyeq subset subseteq "
        "subsetneq supset supseteq nleq ngeq nless ngtr to mapsto"
    )
}
OPENING = {"(": "(", "[": "[", r"\{": r"\{", r"\lvert": "|", r"\lVert": r"\|"} | {
    x: x for x in _commands("langle lfloor lceil")
}
CLOSING = {")": ")", "]": "]", r"\}": r"\}", r"\rvert": "|", r"\rVert": r"\|"} | {
    x: x for x in _commands("rangle rfloor rceil")
}
SIDES: dict[str, Kind] = dict.fromkeys(_commands("left bigl Bigl biggl Biggl"), "open")
SIDES |= dict.fromkeys(_commands("right bigr Bigr biggr Biggr"), "close")
# As the physics and the commath packages have them, if the paper does not define them.
DELIMITED = {
    r"\abs": ("|", "|"), r"\norm": (r"\|", r"\|"),
    r"\floor": (r"\lfloor", r"\rfloor"), r"\ceil": (r"\lceil", r"\rceil"),
}  # fmt: skip
OF_ROWS = ("aligned", "split", "gathered", "alignedat", "multlined")
FUNCTIONS = frozenset(rf"\{x}" for x in (*lexicon.FUNCTIONS, "max", "min", "sup", "inf"))
OPERATOR_WORDS = _commands("Pr det dim deg ker gcd arg arcsin arccos Re Im tr Tr rank Var")
