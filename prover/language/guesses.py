"""Where a statement has two ordinary readings, of which one implies the other."""

import re
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise

from prover.kernel.statement import Statement
from prover.kernel.terms import Call, Defined, Entry, Var
from prover.language.defaults import BOUNDS, defined_by, name_of, own_names
from prover.language.vocabulary import GREEK, is_index_letter

_INDEX_LETTERS = frozenset("ij")
_LENGTH_LETTERS = frozenset("d k m D K L M N T".split())
# Names that are typed for one and the same letter.
_SPELLINGS = (
    ("varepsilon", "epsilon", "eps"), ("varphi", "phi"), ("vartheta", "theta"), ("varrho", "rho"),
)  # fmt: skip
_CONSTANTS = {"e": "exp(1)", "pi": "4*arctan(1)"}


@dataclass(frozen=True)
class Guess:
    """The statement is read in the wider way, so a proof holds either way, but no refutation.

    ``wider`` is the hypothesis that says so, if there is one. The ``narrower`` ones, in plain
    syntax, give the other reading; there are none if that is outside the language. It is no guess
    if ``unless_positive`` is a positive name.
    """

    doubt: str
    wider: str
    narrower: tuple[str, ...]
    unless_positive: str = ""

    def __str__(self) -> str:
        options = filter(None, (self.wider, ", ".join(self.narrower)))
        return f"{self.doubt}: assume " + " or ".join(f"'{option}'" for option in options)


def of_signs(names: Sequence[str]) -> Guess:
    """The guess that these names are real, where they may be meant as positive."""
    listed = ", ".join(names)
    return Guess(f"{listed} may or may not be negative", f"{listed} real", (f"{listed} > 0",))


def of_zero(name: str) -> Guess:
    """The guess that a whole number may be 0, where it may be meant to start at 1."""
    return Guess(f"{name} may or may not be 0", f"{name} nonnegative", (f"{name} > 0",), name)


def of_roles(statement: Statement, with_role: Collection[str]) -> Iterator[Guess]:
    """A guess for each sequence that may be meant as a number, a constant or the index."""
    defined = {name for h in statement.hypotheses for name in defined_by(h)}
    unsure = [x for x in statement.sequences if x not in with_role and x not in defined]
    if not unsure:
        return
    bodies = [
        own_names(vector) & statement.sequences.keys()
        for x in statement.parts
        for vector in (x.vectors if isinstance(x, Defined) else x.args[: x.bound])
    ]
    has_capital = statement.has_expectation and not all(map(str.islower, statement.sequences))
    constants = {
        x for x in unsure if x in BOUNDS or x in _CONSTANTS or (has_capital and x.islower())
    }
    for name in unsure:
        holding = [names for names in bodies if name in names]
        is_lone_k = name == "k" and len(statement.sequences) == 1
        if (name in _INDEX_LETTERS or is_lone_k) and not statement.has_expectation:
            yield Guess(
                f"{name} may be a sequence or the index", f"{name} sequence", (f"{name} index",)
            )
        elif all(name in constants and names - constants for names in holding):
            value = (f"{name} == {_CONSTANTS[name]}",) if name in _CONSTANTS else ()
            doubt = f"{name} may be a sequence or a number"
            yield Guess(doubt, f"{name} sequence", (f"{name} scalar", *value))


def of_scalars(
    statement: Statement, declared: Collection[str], length_named: bool
) -> Iterator[Guess]:
    """A guess for each free scalar that may be meant as the length, or as a norm's order."""
    # A lower bound such as d >= 2 could be said of the length too.
    others = [h for h in statement.hypotheses if h.op == "==" or h.sides[0].names()]
    bound = {name for hypothesis in others for name in hypothesis.names()}
    free = [x for x in statement.scalars if x not in bound and x not in declared]
    norms = [x for x in statement.parts if isinstance(x, Defined) and x.kind == "norm"]
    # Any hypothesis on an order says where it lies, but for a bound by another letter from above.
    placed: set[str] = set()
    for hypothesis in statement.hypotheses:
        small, big = hypothesis.sides
        is_from_above = isinstance(small, Var) and big.names() and hypothesis.op != "=="
        placed.update(big.names() if is_from_above else hypothesis.names())
    for name in dict.fromkeys(name_of(x.parameters[0]) for x in norms):
        if statement.scalars.get(name) == "real" and name not in declared and name not in placed:
            doubt = f"the order {name} may or may not be below 1"
            yield Guess(doubt, f"{name} real", (f"{name} >= 1",))
    has_entries = any(isinstance(x, Entry) for x in statement.parts)
    for name in [x for x in free if x in _LENGTH_LETTERS and x not in statement.parameters][:1]:
        if has_entries and not length_named:
            yield Guess(f"{name} may be the length", f"{name} scalar", (f"{name} length",))


def of_spellings(statement: Statement, stated: Collection[str]) -> Iterator[Guess]:
    """A guess for each two names, such as epsilon and eps, that may be meant as one."""
    for role, names in ("sequence", statement.sequences), ("scalar", statement.scalars):
        for spellings in _SPELLINGS:
            for first, second in pairwise(x for x in names if x in spellings and x not in stated):
                doubt = f"{second} may be another spelling of {first}"
                yield Guess(doubt, f"{second} {role}", (f"{second} == {first}",))


def of_strays(statement: Statement, stated: Collection[str]) -> Iterator[Guess]:
    """A guess for each name like the x_k of a hypothesis beside sum(x), or the x_1 beside x1.

    Nothing ties it to the claim, so it is likely meant as one of the claim's names.
    """
    groups = [{*h.names()} for h in statement.hypotheses]
    claimed = {name for link in statement.claim for name in link.names()}
    tied = {name for names in groups if len(names) > 1 for name in names}
    for name in sorted(set().union(*groups).difference(claimed, tied, stated)):
        if meant := sorted(x for x in claimed if _may_mean(name, x, statement)):
            doubt = f"{name} is read as unrelated to {meant[0]}; spell them alike, or else"
            role = "sequence" if name in statement.sequences else "scalar"
            yield Guess(doubt, f"{name} {role}", ())


def _may_mean(name: str, other: str, statement: Statement) -> bool:
    """Whether it may be another spelling of the other name, an entry of it, or its sequence."""
    if other in statement.sequences and name.startswith(other):
        label = name.removeprefix(other).removeprefix("_")
        return is_index_letter(label) or label in GREEK or label.isdigit()
    if name.replace("_", "") == other.replace("_", "") or {name, other} == {"l", "ell"}:
        return True
    # As in x_i <= 1, for a claim on x_1 and x_2.
    numbered = (x for x in statement.scalars if re.fullmatch(rf"{name}_?\d+", x))
    return other.startswith(name) and len([*numbered]) > 1


def of_subscripts(statement: Statement, letters: Collection[str]) -> Iterator[Guess]:
    """A guess for each of these letters, such as the k of a_k = k^2, that is read as any number."""
    for name in (x for x in statement.scalars if x in letters and x not in statement.whole):
        doubt = f"{name} may or may not be one of 1, 2, 3, ..."
        yield Guess(doubt, f"{name} scalar", (f"{name} > 0", f"{name} whole"))


def of_dummy(name: str) -> Guess:
    """The guess that a hypothesis is about one value of this name, and not about every value."""
    doubt = f"a hypothesis for every {name} is outside the language; for one {name}"
    return Guess(doubt, f"{name} scalar", ())


def of_dummies(statement: Statement, stated: Collection[str]) -> Iterator[Guess]:
    """A guess for each scalar like the t of Pr(X > t) <= exp(-t), which may be meant as every t.

    Only one inequality ties it to other names, and it is more than a bound there.
    """
    claimed = {name for link in statement.claim for name in link.names()}
    for name in (x for x in statement.scalars if x not in claimed and x not in stated):
        about = [h for h in statement.hypotheses if name in h.names()]
        ties = [h for h in about if not h.is_rational_in([name])]
        if len(ties) == 1 and all(h.op != "==" for h in about):
            parts = list(ties[0].walk())
            is_argument = any(isinstance(x, Call) and name in x.names() for x in parts)
            if is_argument or (parts.count(Var(name)) > 1 and claimed & {*ties[0].names()}):
                yield of_dummy(name)


def of_moments(statement: Statement, stated: Collection[str]) -> Iterator[Guess]:
    """A guess for each mu or sigma that no equation defines, and that may be a moment."""
    defined = {name for h in statement.hypotheses if h.op == "==" for name in h.names()}
    for name in statement.scalars if statement.has_expectation else ():
        letter, _, variable = name.partition("_")
        if not variable and len(statement.sequences) == 1:
            (variable,) = statement.sequences
        if variable not in statement.sequences or name in defined or name in stated:
            continue
        if letter == "mu":
            doubt, equation = f"{name} may be the mean", f"{name} == E({variable})"
        elif letter == "sigma":
            doubt, equation = f"{name} may be the deviation", f"{name}^2 == Var({variable})"
        else:
            continue
        yield Guess(f"{doubt} of {variable}", f"{name} scalar", (equation,))
