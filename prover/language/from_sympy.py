"""Relations built in sympy, with ``Sum`` over ``IndexedBase``."""

from fractions import Fraction

import sympy

from prover.errors import InputError
from prover.kernel.syntax import Expr, Relation
from prover.language import build, vocabulary
from prover.language.draft import Draft
from prover.language.ranges import INDEX, interval
from prover.language.rows import exact

_OPERATORS = {sympy.Abs: "abs", sympy.Max: "greatest", sympy.Min: "least"}
_DOUBLE_BITS = 53


def read_sympy(relation: object, draft: Draft) -> list[Relation]:
    if not isinstance(relation, sympy.Rel):
        advice = "; sympy decided it already, so pass evaluate=False" * (relation in (True, False))
        raise InputError(f"expected a sympy relation, but found {relation}{advice}")
    reader = _Reader(draft)
    left, right = (reader.convert(side, ()) for side in relation.args)
    if len(reader.free_indices) > 1:
        raise vocabulary.outside("ordered sequences and relations between entries", None)
    return [Relation(left, relation.rel_op, right)]


class _Reader:
    def __init__(self, draft: Draft) -> None:
        self.draft = draft
        self.free_indices: set[sympy.Basic] = set()

    def convert(self, node: sympy.Basic, indices: tuple[sympy.Basic, ...]) -> Expr:
        if isinstance(node, sympy.Number):
            return _number(node)
        if isinstance(node, sympy.Sum):
            return self._sum(node, indices)
        if isinstance(node, sympy.Indexed):
            if node.rank != 1 or not isinstance(node.indices[0], sympy.Symbol | sympy.Idx):
                raise vocabulary.outside(f"single, shifted and double indices ({node})", None)
            if indices and node.indices[0] != indices[-1]:
                raise vocabulary.outside(f"nested sums and single entries ({node})", None)
            if not indices:
                self.free_indices.add(node.indices[0])
            return self._variable(node.base, "sequence")
        if node in indices:
            if node != indices[-1]:
                raise vocabulary.outside("nested sums", None)
            return build.name(INDEX)
        if isinstance(node, sympy.Symbol | sympy.IndexedBase):
            return self._variable(node, "scalar" if node.is_Symbol else "sequence")
        if type(node) not in (sympy.Add, sympy.Mul, sympy.Pow, *_OPERATORS):
            kind = type(node).__name__
            what = vocabulary.OUTSIDE.get(kind.lower(), f"expressions such as {node}")
            raise vocabulary.outside(what, None)
        if isinstance(node, sympy.Mul) and node.could_extract_minus_sign():
            return build.neg(self.convert(-node, indices))
        args = [self.convert(arg, indices) for arg in node.args]
        if isinstance(node, sympy.Add):
            return build.add(sorted(args, key=lambda arg: arg.op == "neg"))
        if isinstance(node, sympy.Mul):
            return build.mul(args)
        return build.call(_OPERATORS.get(type(node), "pow"), *args)

    def _sum(self, node: sympy.Sum, indices: tuple[sympy.Basic, ...]) -> Expr:
        if len(node.limits) != 1:
            raise vocabulary.outside("nested sums", None)
        index, *limits = node.limits[0]
        self.draft.ranges.of_sums.append(interval(*(self.convert(x, indices) for x in limits)))
        if vocabulary.NAME.fullmatch(str(index)):
            self.draft.index_letters.append(str(index))
        return build.call("sum", self.convert(node.function, (*indices, index)))

    def _variable(self, symbol: sympy.Symbol | sympy.IndexedBase, role: str) -> Expr:
        text = symbol.name.removeprefix("\\")
        name = build.name((len(text) == 1 and vocabulary.greek_name(text)) or text)
        if not vocabulary.NAME.fullmatch(name.name):
            raise InputError(f"expected a name of letters, digits and _, but found {text!r}")
        self.draft.set_role(name, role)
        if self.draft.symbols.setdefault(name.name, symbol) != symbol:
            raise InputError(f"two different symbols are named {name.name}")
        for domain in ("positive", "nonnegative", "real"):
            if getattr(symbol, f"is_{domain}"):
                self.draft.declare(name, domain)
        if symbol.is_nonpositive:
            op = "<" if symbol.is_negative else "<="
            self.draft.hypotheses.append(Relation(name, op, build.number(0)))
        if symbol.is_integer:
            self.draft.whole_numbers.append(name)
        return name


def _number(node: sympy.Number) -> Expr:
    if isinstance(node, sympy.Rational):
        return build.number(Fraction(int(node.p), int(node.q)))
    if isinstance(node, sympy.Float):
        is_double = node._prec <= _DOUBLE_BITS
        return build.number(exact(float(node)) if is_double else Fraction(str(node)))
    return Expr("infinity")
