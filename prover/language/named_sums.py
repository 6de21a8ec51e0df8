"""Families of named sums, such as ``F_k = \\sum_i m_i^k`` or ``F(k) == sum(m^k)``."""

from collections.abc import Callable, Sequence

from prover import limits
from prover.errors import InputError, TooLargeError
from prover.kernel.syntax import AGGREGATES, Expr
from prover.language import build, plain
from prover.language.latex.limits import operator, unwrapped
from prover.language.parsing import Formula
from prover.language.ranges import LENGTH


class NamedSums:
    """Takes such definitions out of the hypotheses, and puts them in where they are used."""

    def __init__(self) -> None:
        self._families: dict[str, tuple[str, Expr]] = {}
        self._totals: dict[str, Expr] = {}
        self._symbols_put_in = self._depth = 0

    def take(self, formula: Formula) -> bool:
        """Whether the formula is a definition, which is then kept here."""
        if formula.relations != ("==",) or [len(items) for items in formula.lists] != [1, 1]:
            return False
        (named,), (meaning,) = formula.lists
        nodes = list(meaning.walk())
        operators = [op for node in nodes if (op := operator(node))]
        if not (operators or any(n.op in (*AGGREGATES, "dots") or n.name == "||||" for n in nodes)):
            return False
        subscripts = [node.args for node in nodes if node.op == "sub" and node.args[0].op == "name"]
        if named.op == "name" and any(base == named for base, _ in subscripts):
            # In a = \sum a_i one letter has two meanings, so the total can't stay a variable.
            self._totals[named.name] = meaning
            return True
        family, argument = _application(named) or ("", named)
        is_index = any(script == argument for _, script in subscripts)
        if not family or argument.op != "name" or is_index or argument.name not in meaning.names():
            return False
        if family in self._families:
            raise InputError(f"{family} is defined twice", named.place)
        if any(self(node) or (_application(node) or "-")[0] == family for node in nodes):
            raise InputError("expected a definition that uses no named family", named.place)
        self._families[family] = argument.name, meaning
        return True

    def __call__(self, node: Expr) -> Expr | None:
        """What ``node`` stands for, if it is a named sum."""
        if node.op == "name" and node.name in self._totals:
            return self._totals[node.name]
        family, argument = _application(node) or ("", node)
        if family not in self._families:
            return None
        formal, meaning = self._families[family]
        written = build.substitute(meaning, {formal: argument})
        return build.tidy(written) if argument == build.number(1) else written

    def put_in(self, use: Expr, convert: Callable[[Expr], Expr]) -> Expr | None:
        """The converted meaning of ``use``. That may hold named sums again, and so without end."""
        if (meaning := self(use)) is None:
            return None
        self._symbols_put_in += meaning.size
        self._depth += meaning.depth
        if self._symbols_put_in > limits.NODES:
            message = f"the named sums stand for over {limits.NODES:,} symbols"
            raise TooLargeError(message, use.place)
        if self._depth > limits.NESTING:
            message = f"a named sum is defined in terms of itself, or {limits.NESTING} deep"
            raise TooLargeError(message, use.place)
        converted = convert(meaning)
        self._depth -= meaning.depth
        return converted

    def expand_plain(self, expr: Expr) -> Expr:
        def change(node: Expr) -> Expr | None:
            if (meaning := self.put_in(node, self.expand_plain)) is not None:
                return meaning
            if node.op == "call" and (node.name, len(node.args)) == ("len", 1):
                return build.name(LENGTH, node.place)
            if node.op == "call" and (node.name, len(node.args)) == ("dot", 2):
                product = build.mul(map(self.expand_plain, node.args))
                return Expr("sum", (product,), place=node.place)
            if node.op == "call":
                functions = ", ".join(plain.FUNCTIONS)
                message = f"expected one of {functions}, or * before the bracket"
                raise InputError(f"{node.name} is not a function; {message}", node.place)
            if node.op == "name" and node.name[-2:] in ("_i", "_j"):
                return build.name(node.name[:-2], node.place)
            return None

        return build.rewrite(expr, change)


def _application(node: Expr) -> tuple[str, Expr] | None:
    """The family and the argument of F_k, F_{2k-1} or F(k)."""
    args: Sequence[Expr] = node.args
    if node.op == "call" and len(args) == 1:
        return node.name, args[0]
    if node.op == "sub" and args[0].op == "name":
        return args[0].name, unwrapped(args[1])
    if node.op == "run" and len(args) == 2 and args[0].op == "name" and args[1].name == "()":
        return args[0].name, args[1].args[0]
    family, _, suffix = node.name.rpartition("_")
    if node.op == "name" and family and suffix:
        return family, build.number(int(suffix)) if suffix.isdigit() else build.name(suffix)
    return None
