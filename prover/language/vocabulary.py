"""Letters and words that both notations know."""

import re
import unicodedata
from collections.abc import Collection
from itertools import chain, count

from prover.errors import InputError, Place

NAME = re.compile(r"[A-Za-z][A-Za-z0-9_]{0,39}")

GREEK = frozenset(
    "alpha beta gamma delta epsilon varepsilon zeta eta theta vartheta iota kappa lambda mu nu "
    "xi pi rho varrho sigma tau upsilon phi varphi chi psi omega ell "
    "Gamma Delta Theta Lambda Xi Pi Sigma Upsilon Phi Psi Omega".split()
)

DOMAIN_WORDS = {"real": "real", "positive": "positive", "nonnegative": "nonnegative"}
INFINITY_WORDS = frozenset({"inf", "oo", "infinity", "infty"})
ROLE_WORDS = frozenset({"sequence", "scalar", "length", "index"})

_OUTSIDE = {
    "logarithms": "log ln lg log2 log10",
    "exponentials": "exp",
    "products over the entries": "prod product",
    "integrals": "int iint",
    "limits": "lim limsup liminf",
    "trigonometric functions": "sin cos tan cot sec csc arcsin arccos arctan sinh cosh tanh",
    "floors and ceilings": "floor ceil lfloor rfloor lceil rceil",
    "factorials": "factorial !",
    "matrices": "det tr Tr trace rank",
    "assumptions of independence": "independent iid perp uncorrelated",
    "probabilities of events": "Pr",
    "sums with a condition on the index": "mid substack setminus notin",
    "equivalences": "iff Leftrightarrow",
    "named distributions and asymptotic equivalence": "sim",
    "asymptotic relations (but for \\lesssim)": "ll gg approx asymp",
    "choices of sign": "pm mp",
}
OUTSIDE = {word: kind for kind, words in _OUTSIDE.items() for word in words.split()}
CYCLIC = frozenset({"cyc", "cycl", "cyclic", "sym", "symm", "symmetric", "perm"})


def outside(what: str, place: Place | None, advice: str = "") -> InputError:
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
