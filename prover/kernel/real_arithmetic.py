"""Questions about real polynomials, for z3's complete procedure. Its answers carry no proof.

A formula is text in SMT-LIB over the variables v0, v1, ... No object of z3 leaves this file, and
each thread has its own context, as z3 crashes if two threads touch one.
"""

import re
import threading
from collections.abc import Iterable
from fractions import Fraction
from functools import lru_cache
from typing import Any

from flint import fmpq_mpoly

from prover import clock, limits

_OPERATORS = {"<": "<", "<=": "<=", ">": ">", ">=": ">=", "==": "=", "!=": "distinct"}
_threads = threading.local()


class _GaveUpError(Exception):
    """z3 ran out of time."""


def numeral(value: Any) -> str:
    """A Fraction or an fmpq."""
    size = f"(/ {abs(value.numerator)}.0 {value.denominator}.0)"
    return size if value >= 0 else f"(- {size})"


def polynomial(value: fmpq_mpoly) -> str:
    terms = []
    for powers, coefficient in value.terms():
        factors = (f"v{k}" for k, times in enumerate(powers) for _ in range(times))
        terms.append(f"(* {numeral(coefficient)} {' '.join(factors)})")
    return f"(+ 0.0 {' '.join(terms)})"


def compared(left: str, op: str, right: str = "0.0") -> str:
    return f"({_OPERATORS[op]} {left} {right})"


def all_of(formulas: Iterable[str]) -> str:
    return f"(and true {' '.join(formulas)})"


def none_of(formulas: Iterable[str]) -> str:
    return f"(not (or false {' '.join(formulas)}))"


def is_empty(*formulas: str, seconds: float = limits.SECONDS_A_SIGN) -> bool:
    """Whether no point meets them all. False also if z3 gives up."""
    try:
        return _answer(all_of(formulas), seconds) == "unsat"
    except _GaveUpError:
        return False


@lru_cache(maxsize=1024)
def _answer(formula: str, seconds: float) -> str:
    """Each check of a case asks much the same. Giving up is raised, so that it is not kept."""
    if (answer := _ask(formula, seconds)[0]) == "unknown":
        raise _GaveUpError
    return answer


def value_somewhere(variable: str, *formulas: str) -> tuple[bool, Fraction | None]:
    """Whether a point was found that meets them all, and the variable there if it is rational."""
    answer, value = _ask(all_of(formulas), limits.SECONDS_A_SIGN, variable)
    return answer == "sat", value


def _ask(formula: str, seconds: float, variable: str = "") -> tuple[str, Fraction | None]:
    # z3 takes a while to load, and few statements need it.
    import z3

    if not hasattr(_threads, "context"):
        _threads.context = z3.Context()
        _threads.tactic = z3.Then("simplify", "qfnra-nlsat", ctx=_threads.context)
    solver = _threads.tactic.solver()
    solver.set("timeout", 1 + int(1000 * min(clock.remaining(), seconds)))
    # z3 would take Ctrl-C for itself, and answer as if it had given up.
    solver.set("ctrl_c", False)
    names = dict.fromkeys(re.findall(r"v\d+", formula))
    solver.from_string("".join(f"(declare-const {x} Real)" for x in names) + f"(assert {formula})")
    answer, value = str(solver.check()), None
    if variable and answer == "sat":
        found = solver.model().eval(z3.Real(variable, _threads.context), model_completion=True)
        value = found.as_fraction() if z3.is_rational_value(found) else None
    return answer, value
