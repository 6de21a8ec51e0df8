"""Reads and checks the arguments of ``analyze``: sizes, conditions and a threshold."""

import re
from collections.abc import Sequence

import sympy

from estimators.analysis.cell import require_finite
from estimators.analysis.from_sympy import from_sympy
from estimators.analysis.moments import Sampling
from estimators.analysis.setting import Setting, letters_in, sizes_declared
from estimators.analysis.symbols import X, Y, depends_on_cell, m
from prover import InputError, to_sympy

# The letters that have a meaning in every analysis.
LETTERS = frozenset({"X", "Y", "m", "n", "p", "q", "Delta"})
# A statistic that has both letters of such a pair needs no ``sizes``.
_TWO_SIZES = [("m1", "m2"), ("m_1", "m_2")]


def declares_scalar(condition: str) -> bool:
    """Whether the condition is like "c scalar"."""
    return condition.split()[1:] == ["scalar"]


def known_number(given: object, source: str) -> sympy.Expr:
    """A size or a threshold in sympy. It may use neither the counts nor the truth."""
    if isinstance(given, sympy.Expr):
        value = from_sympy(given)
    else:
        value = to_sympy(str(given), sequences=("p",), source=source)
    require_finite(value, source)
    names = {symbol.name for symbol in value.free_symbols}
    if names & {"X", "Y", "q", "Delta"} or depends_on_cell(value):
        raise InputError(f"expected {source} to be one number that the tester knows")
    return value


def sample_sizes(cell: sympy.Expr, given: Sequence[object] | str | None) -> tuple[sympy.Expr, ...]:
    """The size of each sample that the statistic counts: those given, or else m, or m1 and m2."""
    samples = 2 if cell.has(Y) else 1
    if given is None:
        names = {symbol.name for symbol in cell.free_symbols}
        given = next((x for x in _TWO_SIZES if names >= set(x) and samples > 1), [m] * samples)
    sizes = list(given.split(",") if isinstance(given, str) else sympy.flatten([given], levels=1))
    if len(sizes) != samples:
        expected = "two sizes, for X and for Y" if samples > 1 else "one size, as there is no Y"
        raise InputError(f"expected {expected}, but found {len(sizes)}")
    values = tuple(known_number(size, "a sample size") for size in sizes)
    if not all(x.is_positive and x.free_symbols and not x.has(sympy.Function) for x in values):
        raise InputError("expected each sample size as a letter or a multiple of one, such as 2*m")
    return values


def first_reading(conditions: Sequence[str], way: Sampling) -> Setting:
    """A setting with only the conditions, so that a mistake in them shows before any work."""
    setting = Setting(tuple(conditions), (*Setting.standing, *sizes_declared(way)))
    if counts := letters_in(setting.given) & {x.name for x in way.counts}:
        raise InputError(f"a condition can't use the count {min(counts)}, which is random")
    return setting


def read_null(conditions: Sequence[str], way: Sampling) -> list[str]:
    """The conditions of a composite null in plain syntax."""
    given = first_reading(conditions, way).given
    if conditions and not letters_in(given) & {"q", "Delta"}:
        raise InputError("expected the null to say how far q may be from p, with q or Delta")
    return given


def require_known(
    threshold: sympy.Expr, cell: sympy.Expr, way: Sampling, given: Sequence[str]
) -> None:
    """Refuses a threshold with a letter that nothing else has, or with p for two samples."""
    names = {symbol.name for symbol in threshold.free_symbols - cell.free_symbols - {*way.letters}}
    if "p" in names and cell.has(Y):
        raise InputError("the threshold can't use p, which a tester of two samples does not know")
    if unknown := names - letters_in(given) - {"n", "p", "inf"}:
        raise InputError(f"the threshold uses {min(unknown)}, of which no condition says anything")


def is_uniform(setting: Setting) -> bool:
    """Whether the conditions make p the uniform distribution."""
    about_p = [x for x in setting.given if letters_in([x]) <= {"p", "n"}]
    return bool(about_p and Setting((*about_p, "sum(p) == 1")).claim("p == 1/n"))


def refuse_unknown_counts(
    statistic: object, cell: sympy.Expr, way: Sampling, setting: Setting
) -> None:
    """Refuses a letter that may vary by cell, since the moments take it for a constant."""
    names = {symbol.name for symbol in cell.free_symbols - {X, *way.letters}} - LETTERS
    for name in sorted(names):
        is_declared = any(x.split() == [name, "scalar"] for x in setting.conditions)
        is_indexed = re.search(rf"(?<![A-Za-z]){name}\s*[_(\[{{]+\s*[ij]\b", str(statistic))
        is_count = name[0].isupper() or name[0] in "xyz"
        is_sequence = f"{name} sequence" in setting.reading.assume
        if is_indexed or (not is_declared and (is_count or is_sequence)):
            raise InputError(
                f"{name} may be another count, or differ from cell to cell, and only the counts X "
                f"and Y and the null p can; if it is a constant, assume '{name} scalar'"
            )
