"""Plain text for expressions and statements. Reading it gives the same thing back."""

from fractions import Fraction

from flint import fmpz

from prover.kernel.syntax import AGGREGATES, Domain, Expr, Relation, Statement

_SUM, _PRODUCT, _POWER, _ATOM = range(4)
FUNCTION_NAMES = {"greatest": "max", "least": "min"}
_DOMAIN_SUFFIX: dict[Domain, str] = {"positive": "> 0", "nonnegative": ">= 0", "real": "real"}


def show_number(value: Fraction) -> str:
    numerator = str(fmpz(value.numerator))
    return numerator if value.denominator == 1 else f"{numerator}/{fmpz(value.denominator)}"


def show(expr: Expr, tightness: int = _SUM) -> str:
    """The text of ``expr``, in brackets if it binds less tightly than its place needs."""
    text, binds = _show(expr)
    return text if binds >= tightness else f"({text})"


def _show(expr: Expr) -> tuple[str, int]:
    args = expr.args
    match expr.op:
        case "number":
            return show_number(expr.value), _ATOM if expr.value.denominator == 1 else _PRODUCT
        case "name":
            return expr.name, _ATOM
        case "infinity":
            return "inf", _ATOM
        case "neg":
            return "-" + show(args[0], _PRODUCT), _SUM
        case "add":
            first = show(args[0], _SUM if args[0].op == "neg" else _PRODUCT)
            return first + "".join(map(_later_term, args[1:])), _SUM
        case "mul":
            roomy = any(arg.depth > 2 and _has_call(arg) for arg in args)
            first = show(args[0], _PRODUCT if args[0].op == "number" else _POWER)
            return first + "".join(_later_factor(arg, " " * roomy) for arg in args[1:]), _PRODUCT
        case "pow" if args[1].value == Fraction(1, 2) and args[0].op not in AGGREGATES:
            return f"sqrt({show(args[0])})", _ATOM
        case "pow":
            bare = args[1].op == "neg" and _show(args[1].args[0])[1] == _ATOM
            return f"{show(args[0], _ATOM)}^{show(args[1], _SUM if bare else _ATOM)}", _POWER
    return f"{FUNCTION_NAMES.get(expr.op, expr.op)}({', '.join(map(show, args))})", _ATOM


def _has_call(expr: Expr) -> bool:
    while expr.op in ("pow", "inv"):
        expr = expr.args[0]
    return expr.op in ("sum", "mean", "E", "max", "min", "norm")


def _later_term(term: Expr) -> str:
    if term.op == "neg":
        return " - " + show(term.args[0], _PRODUCT)
    return " + " + show(term, _PRODUCT)


def _later_factor(factor: Expr, space: str) -> str:
    if factor.op == "inv":
        return f"{space}/{space}{show(factor.args[0], _POWER)}"
    return f"{space}*{space}{show(factor, _POWER)}"


def show_relation(relation: Relation) -> str:
    return f"{show(relation.left)} {relation.op} {show(relation.right)}"


def show_claim(statement: Statement) -> str:
    links = "".join(f" {link.op} {show(link.right)}" for link in statement.claim)
    return show(statement.claim[0].left) + links


def show_assumptions(statement: Statement) -> list[str]:
    """The ``assume`` with which ``show_claim`` reads as this very statement."""
    lines = [f"{statement.length} length", f"{statement.index} index"]
    for role, domains in (("sequence", statement.sequences), ("scalar", statement.scalars)):
        for name, domain in domains.items():
            lines += [f"{name} {role}", f"{name} {_DOMAIN_SUFFIX[domain]}"]
    return lines + [show_relation(hypothesis) for hypothesis in statement.hypotheses]
