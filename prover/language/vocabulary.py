"""Letters and words that both notations know."""

import re
import unicodedata
from collections.abc import Collection
from fractions import Fraction
from itertools import chain, count

from prover import limits
from prover.errors import InputError, Place

NAME = re.compile(r"[A-Za-z][A-Za-z0-9_]{0,39}")

GREEK = frozenset(
    "alpha beta gamma delta epsilon varepsilon zeta eta theta vartheta iota kappa lambda mu nu "
    "xi pi rho varrho sigma tau upsilon phi varphi chi psi omega ell "
    "Gamma Delta Theta Lambda Xi Pi Sigma Upsilon Phi Psi Omega".split()
)

RANDOM_VARIABLES = frozenset("XYZ")
INFINITY_WORDS = frozenset({"inf", "oo", "infinity", "infty"})
# The words that may follow a name in a hypothesis.
DECLARATIONS = frozenset(
    "real positive nonnegative sequence scalar length index whole integer subset cyclic "
    "convex concave distribution uniform increasing decreasing nonincreasing nondecreasing "
    "distinct even odd continued".split()
)
# It marks a function that the user defines. No name can begin with it.
OWN = "@"
# The subject of "the indices are taken modulo n".
EVERY_SEQUENCE = "#all"

_OUTSIDE = {
    "integrals": "int iint oint",
    "limits": "lim limsup liminf",
    "inverse sines and cosines": "arcsin arccos asin acos",
    "matrices": "det tr Tr trace rank",
    "assumptions of independence": "independent iid perp uncorrelated",
    "equivalences": "iff Leftrightarrow",
    "alternatives joined by 'or'": "or lor",
    "claims that something exists": "exists",
    "named distributions and asymptotic equivalence": "sim",
    "asymptotic relations (but for \\lesssim)": "ll gg approx asymp",
    "wedges and vees (write min, max or 'and')": "wedge vee",
    "choices of sign": "pm mp",
}
OUTSIDE = {word: kind for kind, words in _OUTSIDE.items() for word in words.split()}


def outside(what: str, place: Place | None, advice: str = "") -> InputError:
    """The error that says that ``what``, a plural, is outside the language."""
    return InputError(f"{what} are outside the language{advice and '; ' + advice}", place)


def greek_name(character: str) -> str | None:
    """The name of a Unicode Greek letter, as in its LaTeX command."""
    if character == "ℓ":
        return "ell"
    words = unicodedata.name(unicodedata.normalize("NFKC", character)[0], "").split()
    if words[:1] != ["GREEK"]:
        return "Delta" if character == "∆" else None
    letter = words[-1].lower().replace("lamda", "lambda")
    letter = letter.capitalize() if "CAPITAL" in words else letter
    return letter if letter in GREEK else None


def fresh(preferred: str, taken: Collection[str]) -> str:
    """The first of the preferred letters that is free, or else a numbered one."""
    options = chain(preferred, (f"{preferred[0]}{k}" for k in count(1)))
    return next(option for option in options if option not in taken)


def label(letter: str, number: Fraction | int) -> str:
    """A subscript such as 2 or t + 1 as a part of a name, or "" if it can't be one."""
    if number.denominator != 1 or abs(number) >= 10**limits.RANGE_DIGITS:
        return ""
    if not letter:
        return str(number) if number >= 0 else ""
    return f"{letter}_{'plus' if number > 0 else 'minus'}_{abs(number)}" if number else letter


def are_near(one: str, other: str, distance: int = 1) -> bool:
    """Whether the names are two letters, at most this far apart in the alphabet."""
    return len(one) == len(other) == 1 and 0 < abs(ord(other) - ord(one)) <= distance


def is_index_letter(name: str) -> bool:
    """Whether the name may be an index. Any other subscript, as in p_theta or x_S, is a label."""
    return name == "ell" or (len(name) == 1 and name.islower())
