"""A user's sympy expression or relation in the symbols of an analysis, matched by name."""

import sympy

from estimators.analysis.symbols import HIGHEST_DEGREE, is_aggregate
from prover import InputError

_FUNCTIONS = (sympy.Abs, sympy.Max, sympy.Min, sympy.log, sympy.exp)


def from_sympy(expr: sympy.Basic) -> sympy.Basic:
    """The expression with a positive symbol for each letter, as ``to_sympy`` gives for text.

    A relation gets real symbols, since with positive ones sqrt(Delta^2) would become Delta.
    """
    indices = {x.indices for x in expr.atoms(sympy.Indexed)}
    indices |= {(x.variables[0],) for x in expr.atoms(sympy.Sum)}
    if len(indices) > 1:
        raise InputError(f"expected one cell's entry, with one index throughout, in {expr}")
    for index, *_ in indices:
        if expr.xreplace(dict.fromkeys(expr.atoms(sympy.Indexed), sympy.Dummy())).has_free(index):
            raise InputError(f"expected the index {index} only in an entry such as X[{index}]")
    return _converted(expr, {"real" if expr.is_Relational else "positive": True})


def _converted(expr: sympy.Basic, domain: dict[str, bool]) -> sympy.Basic:
    if isinstance(expr, sympy.Indexed):
        if len(expr.indices) > 1 or not expr.indices[0].is_Symbol:
            raise InputError(f"expected one cell's entry, such as X[i], not {expr}")
        return _converted(expr.base.label, domain)
    if expr.is_Symbol:
        if not expr.name.isidentifier():
            raise InputError(f"expected a plain name for a symbol, such as eps, not {expr.name!r}")
        return sympy.Symbol(expr.name, **domain)
    if expr.is_Float:
        return sympy.nsimplify(expr, rational=True)
    if expr is sympy.E:
        return sympy.Function("exp")(1)
    if isinstance(expr, sympy.Sum):
        (_, first, last), *more = expr.limits
        if more or (first, str(last)) not in ((1, "n"), (0, "n - 1")):
            raise InputError(f"expected a sum over all n cells, not {expr}")
        return sympy.Function("sum")(_converted(expr.function, domain))
    if isinstance(expr, sympy.Piecewise):
        return _cases(expr, domain)
    args = [_converted(arg, domain) for arg in expr.args]
    if isinstance(expr, sympy.KroneckerDelta):
        return sympy.Function("==")(*args)
    if isinstance(expr, sympy.core.relational.Relational):
        return expr.func(*args, evaluate=False)
    if isinstance(expr, _FUNCTIONS):
        return sympy.Function(expr.func.__name__.lower())(*args)
    if isinstance(expr, sympy.binomial | sympy.ff) and args[1] in range(HIGHEST_DEGREE + 1):
        return sympy.expand_func(expr.func(*args))
    if expr.is_Atom or expr.is_Add or expr.is_Mul or expr.is_Pow or is_aggregate(expr):
        # sympy itself turns the root of a real square into an absolute value.
        return expr.func(*args).replace(sympy.Abs, sympy.Function("abs")) if args else expr
    raise InputError(f"{expr.func.__name__} is not among the functions that an analysis can read")


def _cases(expr: sympy.Piecewise, domain: dict[str, bool]) -> sympy.Expr:
    """A Piecewise as a sum with indicators, which are functions named for their relations."""
    *cases, (last, otherwise) = expr.args
    if otherwise != sympy.true or not all(x.cond.is_Relational for x in cases):
        raise InputError(
            "expected a Piecewise with one relation in each case, and True in the last"
        )
    whole = _converted(last, domain)
    for value, condition in reversed(cases):
        indicator = sympy.Function(condition.rel_op)(*_converted(condition, domain).args)
        whole += (_converted(value, domain) - whole) * indicator
    return whole
