"""Expressions in Coq's notation, as the user wrote them."""

import re
from fractions import Fraction
from functools import cache
from importlib.resources import files

from prover.kernel.context import Context
from prover.kernel.syntax import Expr, Relation, Statement
from prover.language.printing import show_number
from prover.render.coq.script import OWN_NAME, Script, Uncovered

_SUM, _PRODUCT, _POWER, _CALL, _ATOM = range(5)
# Coq's ^ takes a number in unary, so larger powers go to Rpower.
_LARGEST_WHOLE_POWER = 100
_AGGREGATES = {"sum": "sum", "mean": "mean", "max": "maximum", "min": "minimum"}
EXTREMES = {"greatest": "Rmax", "least": "Rmin"}
_KEYWORDS = """All Axiom CoFixpoint Definition Eval Fixpoint Hypothesis IF Parameter Prop SProp Set
    Theorem Type Variable as at by cofix else end exists exists2 fix for forall fun if in is
    lazymatch let ltac match mod multimatch of return then using where with""".split()
# All that a theorem or its proof takes from the standard library.
_LIBRARY = """INR R Rabs Req_le Rge_le Rle Rle_antisym Rle_ge Rle_refl Rlt Rmax Rmax_lub Rmax_lub_lt
    Rmax_r Rmin Rmin_glb Rmin_glb_lt Rmin_r Rmult Ropp Rplus Rpower conj eq eq_refl eq_sym eq_trans
    exp f_equal f_equal2 length list ln nat nth sqrt""".split()


@cache
def lemmas() -> str:
    return files(__package__).joinpath("lemmas.v").read_text(encoding="ascii")


@cache
def reserved_words() -> frozenset[str]:
    ours = re.findall(r"(?:Lemma|Definition|Fixpoint|Record) (\w+)", lemmas())
    ours += re.findall(r"(\w+) : forall", lemmas())  # the fields of records
    return frozenset([*_KEYWORDS, *_LIBRARY, *ours, "Build_regular"])


def coq_names(statement: Statement) -> dict[str, str]:
    """Each name stays if it can, and otherwise gains a prime, which no user's name keeps."""
    names: dict[str, str] = {}
    for name in [*statement.sequences, *statement.scalars, statement.length, statement.index]:
        word = re.sub(r"^[^A-Za-z]|[^A-Za-z0-9_]", "v", name) or "v"
        if word != name or word in reserved_words() or OWN_NAME.fullmatch(word):
            word += "'"
        while word in names.values():
            word += "'"
        names[name] = word
    return names


def number(value: Fraction) -> str:
    text = show_number(value)
    return text if text.isdigit() else f"({text})"


def whole_power(exponent: Expr) -> int | None:
    """The exponent, if it is one that is written with ^."""
    is_whole = exponent.op == "number" and exponent.value.denominator == 1
    return int(exponent.value) if is_whole and exponent.value <= _LARGEST_WHOLE_POWER else None


def is_square_root(power: Expr) -> bool:
    return power.args[1].op == "number" and power.args[1].value == Fraction(1, 2)


class Notation:
    """Some brackets are left out, but Coq's tree is always ours, joined from the left."""

    def __init__(self, context: Context) -> None:
        self.context, self.statement = context, context.statement
        self.names = coq_names(self.statement)
        self.script = Script(self.names[self.statement.length], self.names[self.statement.index])

    def __call__(self, expr: Expr, tightness: int = _SUM) -> str:
        text, binds = self._written(expr)
        return text if binds >= tightness else f"({text})"

    def relation(self, relation: Relation) -> str:
        op = "=" if relation.op == "==" else relation.op
        return f"{self(relation.left)} {op} {self(relation.right)}"

    def name(self, name: str) -> str:
        if name == self.statement.length:
            return f"(INR {self.script.length})"
        if name == self.statement.index:
            return f"(INR {self.script.index} + 1)"
        return self.names[name] + f"[{self.script.index}]" * (name in self.statement.sequences)

    def exponent(self, expr: Expr) -> str:
        """As written if ``lra`` can read that, and otherwise its value."""
        if expr.is_rational_in(()):
            return self(_without_negative_powers(expr), _ATOM)
        return number(self.context.exponent(expr))

    def _written(self, expr: Expr) -> tuple[str, int]:
        args, script = expr.args, self.script
        match expr.op:
            case "number":
                return show_number(expr.value), _ATOM if expr.value.denominator == 1 else _PRODUCT
            case "name" if expr.name == self.statement.length:
                return f"INR {script.length}", _CALL
            case "name":
                return self.name(expr.name), _ATOM
            case "neg":
                return "- " + self(args[0], _POWER), _SUM
            case "inv":
                return "/ " + self(args[0], _CALL), _SUM
            case "add":
                first = self(args[0], _SUM if args[0].op == "neg" else _PRODUCT)
                return first + self._later(args, "+", "neg", "-", _PRODUCT), _SUM
            case "mul":
                return self(args[0], _PRODUCT) + self._later(
                    args, "*", "inv", "/", _POWER
                ), _PRODUCT
            case "pow" if (times := whole_power(args[1])) is not None:
                base = self(args[0], _ATOM)
                return f"{base} ^ {times}", _POWER
            case "pow" if is_square_root(expr):
                return f"sqrt {self(args[0], _ATOM)}", _CALL
            case "pow":
                return f"Rpower {self(args[0], _ATOM)} {self.exponent(args[1])}", _CALL
            case "abs":
                return f"Rabs {self(args[0], _ATOM)}", _CALL
            case "norm" if args[1].op == "infinity":
                return self._written(Expr("max", (Expr("abs", args[:1]),)))
            case "norm":
                entries = script.function(self(args[0]))
                return f"norm {script.length} {entries} {self.exponent(args[1])}", _CALL
            case "sum" | "mean" | "max" | "min":
                entries = script.function(self(args[0]))
                return f"{_AGGREGATES[expr.op]} {script.length} {entries}", _CALL
            case "greatest" | "least" if len(args) > 1:
                earlier = Expr(expr.op, args[:-1]) if len(args) > 2 else args[0]
                return f"{EXTREMES[expr.op]} {self(earlier, _ATOM)} {self(args[-1], _ATOM)}", _CALL
        raise Uncovered(f"it has no notation for {expr.op}")

    def _later(self, args: tuple[Expr, ...], op: str, undo: str, undone: str, tight: int) -> str:
        return "".join(
            f" {undone} {self(x.args[0], tight)}" if x.op == undo else f" {op} {self(x, tight)}"
            for x in args[1:]
        )


def _without_negative_powers(expr: Expr) -> Expr:
    args = tuple(map(_without_negative_powers, expr.args))
    if expr.op == "pow" and args[1].op == "neg":
        return Expr("inv", (Expr("pow", (args[0], args[1].args[0])),))
    return Expr(expr.op, args, value=expr.value)
