"""Relations built in sympy, with ``Sum`` and ``Product`` over ``IndexedBase``."""

from fractions import Fraction

import sympy
from sympy.core.function import AppliedUndef

from prover.errors import InputError
from prover.kernel.statement import Relation
from prover.kernel.terms import Apply, Call, Entry, Neg, Pow, Range, Reduce, Term, Var
from prover.language import build, notation, vocabulary
from prover.language.affine import plus
from prover.language.draft import Draft
from prover.language.letters import COUNTER, INFINITY
from prover.language.rows import exact

_FUNCTIONS = {x.sympy: name for name, x in notation.FUNCTIONS.items() if x.sympy}
_DOUBLE_BITS = 53


def read_sympy(relation: object, draft: Draft) -> list[Relation]:
    """The relation in letters, as a list of one. The draft is told its symbols' assumptions."""
    if not isinstance(relation, sympy.Rel):
        message = f"expected a sympy relation, but found {relation}"
        if relation in (True, False):
            message += "; sympy decided it already, so pass evaluate=False"
        raise InputError(message)
    subscripts = {
        x
        for entry in relation.atoms(sympy.Indexed)
        for x in entry.indices[0].atoms(sympy.Symbol, sympy.Idx)
    }
    left, right = (_Reader(draft, subscripts).convert(side, ()) for side in relation.args)
    return [Relation(left, relation.rel_op, right)]


class _Reader:
    """Converts sympy expressions. ``subscripts`` are the symbols that stand in some index."""

    def __init__(self, draft: Draft, subscripts: set[sympy.Basic]) -> None:
        self.draft, self.subscripts = draft, subscripts

    def convert(self, node: sympy.Basic, indices: tuple[sympy.Basic, ...]) -> Term:
        """The term in letters, where ``indices`` are those of the sums around the node."""
        if isinstance(node, sympy.Number):
            return _number(node)
        if node in (sympy.pi, sympy.E):
            return Apply("pi") if node == sympy.pi else Apply("exp", (build.number(1),))
        if isinstance(node, sympy.Sum | sympy.Product):
            return self._reduced(node, node.limits, indices)
        if isinstance(node, sympy.Indexed):
            if node.rank != 1:
                raise vocabulary.outside(f"double indices ({node})", None)
            return Entry(
                self._variable(node.base, "sequence").name, self._position(node.indices[0], indices)
            )
        if node in indices or node in self.subscripts or isinstance(node, sympy.Idx):
            return Var(_name(node))
        if isinstance(node, sympy.Symbol | sympy.IndexedBase):
            return self._variable(node, "scalar" if node.is_Symbol else "sequence")
        if isinstance(node, sympy.Piecewise):
            return self._by_cases(node.args, indices)
        if isinstance(node, sympy.Mul) and node.could_extract_minus_sign():
            return Neg(self.convert(-node, indices))
        kind = type(node).__name__
        is_known = kind in (*_FUNCTIONS, "Add", "Mul", "Pow", "factorial")
        if not (is_known or (isinstance(node, AppliedUndef) and len(node.args) == 1)):
            what = vocabulary.OUTSIDE.get(kind.lower(), f"expressions such as {node}")
            raise vocabulary.outside(what, None)
        return _applied(node, [self.convert(arg, indices) for arg in node.args])

    def _position(self, index: sympy.Basic, indices: tuple[sympy.Basic, ...]) -> Term:
        """A subscript as a term. sympy has cyclic indices as x[Mod(i, n) + 1]."""
        if isinstance(remainder := index - 1, sympy.Mod):
            before, length = (self.convert(x, indices) for x in remainder.args)
            return build.apply("wrap", plus(before, 1), length)
        return plus(self.convert(index, indices), 0)

    def _reduced(
        self,
        node: sympy.Sum | sympy.Product,
        limits: tuple[sympy.Tuple, ...],
        indices: tuple[sympy.Basic, ...],
    ) -> Term:
        """Nested sums or products, one for each of the ``limits``, which sympy lists inside out."""
        if not limits:
            return self.convert(node.function, indices)
        index, *ends = limits[-1]
        low, high = (self.convert(end, indices) for end in ends)
        self.draft.index_letters.append(_name(index))
        body = self._reduced(node, limits[:-1], (*indices, index))
        return Reduce(
            "sum" if isinstance(node, sympy.Sum) else "prod", body, Range((low, high)), _name(index)
        )

    def _by_cases(self, cases: tuple[sympy.Basic, ...], indices: tuple[sympy.Basic, ...]) -> Term:
        """A Piecewise of two polynomials, by an indicator. Other values may be undefined."""
        (value, condition), *others = cases
        is_plain = all(x.is_polynomial() for x, _ in cases)
        if len(others) != 1 or others[0][1] != sympy.true or not is_plain:
            raise vocabulary.outside("cases other than one polynomial or else another", None)
        links = condition.args if isinstance(condition, sympy.And) else (condition,)
        if not all(isinstance(link, sympy.Rel) for link in links):
            raise vocabulary.outside(f"conditions such as {condition}", None)
        holds = [
            Apply(x.rel_op, tuple(self.convert(side, indices) for side in x.args)) for x in links
        ]
        gain = value - others[0][0]
        chosen = build.mul(holds if gain == 1 else [self.convert(gain, indices), *holds])
        return build.add([self.convert(others[0][0], indices), chosen]) if others[0][0] else chosen

    def _variable(self, symbol: sympy.Symbol | sympy.IndexedBase, role: str) -> Var:
        """The symbol's name. Its role and its assumptions go into the draft."""
        name = Var(_name(symbol))
        self.draft.set_role(name.name, role, None)
        if self.draft.symbols.setdefault(name.name, symbol) != symbol:
            raise InputError(f"two different symbols are named {name.name}")
        if name.name in ("e", "pi"):
            self.draft.stated_roles.add(name.name)
        for domain in ("positive", "nonnegative", "real"):
            if getattr(symbol, f"is_{domain}"):
                self.draft.declare(name, domain)
        if symbol.is_nonpositive:
            self.draft.suppose(Relation(name, "<" if symbol.is_negative else "<=", build.number(0)))
        if symbol.is_integer:
            self.draft.declare(name, "whole")
        return name


def _applied(node: sympy.Basic, args: list[Term]) -> Term:
    """The term for the node's operation or function, on arguments that are terms already."""
    if isinstance(node, sympy.Add):
        return build.add(sorted(args, key=lambda arg: isinstance(arg, Neg)))
    if isinstance(node, sympy.Mul):
        return build.mul(args)
    if isinstance(node, sympy.Pow):
        return Pow(*args)
    if isinstance(node, AppliedUndef):
        return Call(type(node).__name__, args[0])
    if isinstance(node, sympy.factorial):
        return Reduce("prod", Var(COUNTER), Range((build.number(1), args[0])), COUNTER)
    function = _FUNCTIONS[type(node).__name__]
    return Apply("log_base" if function == "log" and args[1:] else function, tuple(args))


def _name(symbol: sympy.Basic) -> str:
    text = symbol.name.removeprefix("\\")
    name: str = (len(text) == 1 and vocabulary.greek_name(text)) or text
    if not vocabulary.NAME.fullmatch(name):
        raise InputError(f"expected a name of letters, digits and _, but found {text!r}")
    return name


def _number(node: sympy.Number) -> Term:
    if isinstance(node, sympy.Rational):
        return build.number(Fraction(int(node.p), int(node.q)))
    if isinstance(node, sympy.Float):
        is_double = node._prec <= _DOUBLE_BITS
        return build.number(exact(float(node)) if is_double else Fraction(str(node)))
    if node == sympy.nan:
        raise InputError("expected a number, but found nan")
    return INFINITY if node > 0 else Neg(INFINITY)
