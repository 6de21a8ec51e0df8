"""The names that a statement gives to a paper's symbols, and to what can't be read."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from itertools import count
from typing import Literal

from prover.language import notation, vocabulary
from prover.refereeing.paper.nodes import Node, Nodes, latex, letters

Role = Literal["scalar", "sequence", "set"]
# What the form of an unknown number tells of it: a norm is not negative, and a chance is at most 1.
Bounds = Literal["", "nonnegative", "unit"]

_LONGEST = 22
_FONTS = re.compile(r"\\(?:math[a-z]+|boldsymbol|operatorname|text|left|right|vec)\b")
_ACCENT = re.compile(r"\\(hat|tilde|bar|dot|check)\{\\?(\w+)\}")
_SPOKEN = {
    "'": "prime",
    "^*": "star",
    "+": " plus ",
    "-": " minus ",
    r"\|": " norm ",
    r"\nabla": "grad ",
}
# The reader has its own use for these, or for names that end so.
_RESERVED = {
    *vocabulary.DECLARATIONS, *vocabulary.INFINITY_WORDS, *vocabulary.OUTSIDE,
    *(x.plain for x in notation.FUNCTIONS.values()),
    *"E P I e pi i Pr Var Cov sum prod max min mean norm dot len sqrt tv kl chi2 hellinger entropy "
    "renyi if for from to in and not is ln log2 log10 KL TV".split(),
}  # fmt: skip
_ENDINGS = re.compile(r"_(bar|max|min|star)$")


class UnreadableError(Exception):
    """Its message says what stands in the way. Without one, another reading may still do."""


class LengthError(UnreadableError):
    """A vector of the link may not be as long as its sums."""


@dataclass(frozen=True)
class Name:
    """``symbol`` is the letter that it stands for. Without one it is an unknown number."""

    name: str
    role: Role
    written: str
    symbol: Node | None = field(default=None, compare=False)
    bounds: Bounds = field(default="", compare=False)
    letters: frozenset[str] = field(default=frozenset(), compare=False)

    @property
    def latex(self) -> str:
        return rf"\ident{{{self.name}}}"

    def said_to_be(self, what: str) -> str:
        """A hypothesis, from a word such as "real" or a bound such as ">= 1"."""
        return rf"{self.latex} \text{{ {what}}}" if what.isalpha() else f"{self.latex} {what}"


@dataclass
class Names:
    """What the formulas so far have shown. Equal text gets one name, and other text another.

    The sets hold symbols as text: ``numbers`` stand outside every norm, ``vectors`` inside one,
    ``indexed`` have a bound index, ``limits`` end a range, and ``random`` stand under E.
    """

    by_text: dict[tuple[str, Role], Name] = field(default_factory=dict)
    numbers: set[str] = field(default_factory=set)
    vectors: set[str] = field(default_factory=set)
    indexed: set[str] = field(default_factory=set)
    limits: set[str] = field(default_factory=set)
    random: set[str] = field(default_factory=set)
    # What stands outside every expectation, in the mode that reads those.
    outside: set[str] = field(default_factory=set)
    # The ranges of the sums, the orders of the norms, and the scripts of the expectations.
    ranges: set[str] = field(default_factory=set)
    orders: set[str] = field(default_factory=set)
    measures: set[str] = field(default_factory=set)
    index_letters: set[str] = field(default_factory=set)
    distributions: set[Name] = field(default_factory=set)
    # The sequences of each aggregate that has no limits of its own.
    groups: set[frozenset[Name]] = field(default_factory=set)
    # The sequences of the other aggregates.
    limited: set[Name] = field(default_factory=set)
    conventions: set[str] = field(default_factory=set)
    # The names in the formula in hand.
    used: set[Name] = field(default_factory=set)

    @property
    def lengths(self) -> frozenset[Name]:
        """The names that end a range."""
        return frozenset(x for x in self.by_text.values() if x.written in self.limits)

    def copy(self) -> "Names":
        return Names(*(value.copy() for value in vars(self).values()))

    def restore(self, earlier: "Names") -> None:
        vars(self).update(vars(earlier))

    @contextmanager
    def grouping(self, has_limits: bool = False) -> Iterator[None]:
        """Note the sequences that stand together in one aggregate, and so have one length."""
        before, self.used = self.used, set()
        yield
        sequences = frozenset(x for x in self.used if x.role == "sequence")
        if has_limits:
            self.limited |= sequences
        else:
            self.groups.add(sequences)
        self.used |= before

    def start_again(self) -> None:
        """Forget the names, and keep what was learnt of the letters."""
        self.by_text = {key: name for key, name in self.by_text.items() if name.role == "set"}
        self.distributions, self.groups, self.limited = set(), set(), set()
        self.numbers -= self.vectors
        # A small letter that also stands outside every expectation is a constant.
        self.random -= {x for x in self.numbers if not x[0].isupper() and x[-1].isalpha()}

    def has_clash(self) -> bool:
        """Whether a name is that of an index."""
        indices = {x.lstrip("\\") for x in self.index_letters}
        return any(x.name in indices for x in self.by_text.values())

    def of(
        self, written: Nodes, role: Role, symbol: Node | None = None, bounds: Bounds = ""
    ) -> Name:
        """The name for this text in this role, which is made if it is new, and noted as used."""
        text = latex(written)
        if (text, role) not in self.by_text:
            taken = {x.name for x in self.by_text.values()} | _RESERVED
            # A plain letter keeps its name, as conditions in plain syntax know it by that.
            name = next(x for x in _spellings(text, role) if x not in taken)
            self.by_text[text, role] = Name(name, role, text, symbol, bounds, letters(written))
        self.used.add(found := self.by_text[text, role])
        return found


def plain_spelling(text: str) -> str:
    """The text with eps for each kind of epsilon."""
    return re.sub(r"(?:var)?epsilon", "eps", text)


def _spellings(text: str, role: Role) -> Iterator[str]:
    """Plain names for some LaTeX, the most readable first, as x_hat is for a hat on an x."""
    text = _FONTS.sub("", plain_spelling(text)).replace("#", "")
    text = _ACCENT.sub(r"\2_\1", re.sub(r"\{\{(\w+)\}\}", r"{\1}", text))
    if text.count(r"\|") > 1:
        text = text[::-1].replace("|\\", "", 1)[::-1]
    for sign, word in _SPOKEN.items():
        text = text.replace(sign, f"_{word}")
    words = re.findall(r"[A-Za-z0-9]+", text)
    name = "_".join(words if words and words[0][0].isalpha() else ["U", *words])
    name = _ENDINGS.sub(
        r"\1", name if len(name) <= _LONGEST else name[:_LONGEST].rpartition("_")[0] or "U"
    )
    yield name
    if role != "scalar":
        yield f"{name}_{role[:3]}"
    yield from (f"{name}_v{number}" for number in count(2))
