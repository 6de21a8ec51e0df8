"""Evaluates a theorem as Coq parsed it, with Coq's total functions and no code of the export."""

import operator
import re

from mpmath import mp, mpf
from oracle import TINY

# Prints a statement with no notation, so that brackets and precedence are Coq's own.
PRINT_ALL = "Set Printing All. Set Printing Depth 100000."
_TOKEN = re.compile(r"[\w']+(?:\.[\w']+)*|=>|[(),:]")


def _inverse(a):
    return 1 / a if a else mpf(0)


def _rpower(a, e):
    return mp.exp(e * _ln(a))


def _ln(a):
    return mp.log(a) if a > 0 else mpf(0)


def _power(a, e):
    return _rpower(abs(a), e) if a else mpf(0)


def _sum(n, f):
    return sum(map(f, range(n)), mpf(0))


def _less(a, b):
    return a < b - TINY


def _equal(a, b):
    return abs(a - b) <= TINY


WORDS = {
    **{"O": 0, "Z0": 0, "xH": 1, "R": None, "nat": None},
    **{"S": lambda k: k + 1, "xO": lambda k: 2 * k, "xI": lambda k: 2 * k + 1},
    **{"Zpos": operator.pos, "Zneg": operator.neg, "IZR": mpf, "INR": mpf},
    **{"add": operator.add, "mul": operator.mul, "modulo": operator.mod, "lt": operator.lt},
    **{"Rplus": operator.add, "Rminus": operator.sub, "Rmult": operator.mul, "Ropp": operator.neg},
    **{"Rinv": _inverse, "pow": operator.pow, "Rabs": abs, "Rmax": max, "Rmin": min},
    **{"ln": _ln, "exp": mp.exp, "sum": _sum, "power": _power},
    **{"and": operator.and_, "or": operator.or_, "not": operator.not_},
    "pred": lambda k: max(k - 1, 0),
    "Rdiv": lambda a, b: a * _inverse(b),
    "sqrt": lambda a: mp.sqrt(max(a, 0)),
    "nth": lambda _, k, values, default: values[k] if k < len(values) else default,
    "length": lambda _, values: len(values),
    "eq": lambda _, a, b: _equal(a, b),
    "Rlt": _less,
    "Rle": lambda a, b: not _less(b, a),
    "Rgt": lambda a, b: _less(b, a),
    "Rge": lambda a, b: not _less(a, b),
    "product": lambda n, f: mp.fprod(map(f, range(n))),
    "maximum": lambda n, f: max(map(f, range(n))),
    "minimum": lambda n, f: min(map(f, range(n))),
    "mean": lambda n, f: _sum(n, f) / n,
    "norm": lambda n, f, p: _power(_sum(n, lambda k: _power(f(k), p)), 1 / p),
    "odd_power": lambda a, e: mp.sign(a) * _power(a, e),
    "real_power": lambda a, e: _rpower(a, e) if a else mpf(e == 0),
    "if_le": lambda a, b: mpf(not _less(b, a)),
    "if_lt": lambda a, b: mpf(_less(a, b)),
    "if_eq": lambda a, b: mpf(_equal(a, b)),
    "if_ne": lambda a, b: mpf(not _equal(a, b)),
}


def parsed(printed):
    """Nested lists, one for each pair of brackets."""
    stack = [[]]
    for token in _TOKEN.findall(printed):
        if token == "(":
            stack.append([])
        elif token == ")":
            stack[-2].append(stack.pop())
        else:
            stack[-1].append(token.rpartition(".")[2])
    return stack[0]


def quantified(tree):
    """The names, the premises and the conclusion of a ``forall``."""
    end = tree.index(",")
    binders = [tree[1:end]] if ":" in tree[:end] else tree[1:end]
    names, premises = [], []
    for binder in binders:
        bound, kind = binder[: binder.index(":")], binder[binder.index(":") + 1 :]
        if kind in (["nat"], ["R"], ["list", "R"]):
            names += bound
        else:
            premises += [kind] * len(bound)
    return names, premises, tree[end + 1 :]


def value(tree, known, size):
    """An index that a ``forall`` binds runs a little past the ``size`` of the lists."""
    if isinstance(tree, str):
        return known[tree] if tree in known else WORDS[tree]
    if tree[0] == "fun":
        return lambda k: value(tree[tree.index("=>") + 1 :], known | {tree[1]: k}, size)
    if tree[0] == "forall":
        names, premises, conclusion = quantified(tree)
        cases = (known | dict.fromkeys(names, k) for k in range(size + 2))
        met = (case for case in cases if all(value(x, case, size) for x in premises))
        return all(value(conclusion, case, size) for case in met)
    function, *arguments = (value(part, known, size) for part in tree)
    return function(*arguments) if arguments else function
