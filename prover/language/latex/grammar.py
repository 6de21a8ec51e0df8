"""The shape of a LaTeX formula, before the meaning of its letters is known.

Besides the kernel's nodes, the tree has: "run" (factors side by side, with "times" and
"slash" between some), "operator" (with its limits, or "nothing"), "sub", "fraction", "dots",
"set", "list", "chain", and "brackets", whose name is the pair of delimiters, or "bar".
"""

from collections.abc import Iterator
from fractions import Fraction
from math import factorial
from typing import Any

from prover import limits
from prover.errors import InputError, Place, TooLargeError
from prover.kernel.syntax import Expr
from prover.language import build, vocabulary
from prover.language.latex.clauses import clauses
from prover.language.latex.tokens import tokenize
from prover.language.parsing import Builder, Formula, Grammar, Lexeme, check_length, lexeme

_RULES = """
    formula: items (RELATION items)* WORD?
    items: sum (_COMMA sum)*
    ?sum: SIGN* run (SIGN+ run)*
    ?run: factor (separator? factor)*
    separator: TIMES | SLASH
    ?factor: primary script*
    script: POWER argument | POWER SIGN argument | BELOW argument | BELOW SIGN argument | PRIME
    ?primary: argument
            | DOTS -> leaf
            | SET -> leaf
            | ROOT argument -> root
            | ROOT INDEX_OPEN sum INDEX_CLOSE argument -> root
    ?argument: NUMBER -> number
             | NAME -> name
             | INFINITY -> leaf
             | OPERATOR -> leaf
             | FRACTION argument argument -> fraction
             | WRAP argument -> wrapped
             | BEGIN formula END -> braces
             | BEGIN sum OVER sum END -> fraction
             | OPEN formula CLOSE -> brackets
    %declare RELATION WORD _COMMA SIGN TIMES SLASH POWER BELOW PRIME DOTS SET ROOT INDEX_OPEN
    %declare INDEX_CLOSE NUMBER NAME INFINITY OPERATOR FRACTION WRAP BEGIN END OVER OPEN CLOSE
"""
_PAIRS = {"()", "[]", "(]", "[)", "\\{\\}", "||", "||||", "<>"}
_LARGEST_CHOICE = 12


def parse(text: str, source: str) -> list[Formula]:
    """The formulas of a text such as ``a \\le b \\text{ for } a > 0``, the conclusion first."""
    check_length(text, source)
    end = Place(source, text, len(text.rstrip()))
    try:
        return _parse(tokenize(text, source), end)
    except InputError as error:
        if "||" not in text or isinstance(error, TooLargeError):
            raise
        try:
            return _parse(tokenize(text, source, double_bars=False), end)
        except InputError:
            raise error from None


def _parse(tokens: list[Lexeme], end: Place) -> list[Formula]:
    found = clauses(tokens, end)
    if len(found) > limits.HYPOTHESES + 1:
        raise TooLargeError(f"more than {limits.HYPOTHESES:,} hypotheses", found[-1][0].place)
    return [_GRAMMAR.parse(_mark_root_indices(clause), end) for clause in found]


def _mark_root_indices(tokens: list[Lexeme]) -> Iterator[Lexeme]:
    is_index: list[bool] = []
    previous = ""
    for token in tokens:
        if token.type == "OPEN":
            is_index.append(token == "[" and previous == "ROOT")
            token = lexeme("INDEX_OPEN", "[", token.place) if is_index[-1] else token
        elif token.type == "CLOSE" and is_index and is_index.pop():
            token = lexeme("INDEX_CLOSE", "]", token.place)
        previous = token.type
        yield token


def _content(formula: Formula) -> Expr:
    lists = [items[0] if len(items) == 1 else build.call("list", *items) for items in formula.lists]
    if not formula.relations:
        return lists[0]
    relations = " ".join(formula.relations)
    return Expr("chain", tuple(lists), name=relations, place=formula.relations[0].place)


class _Builder(Builder):
    def leaf(self, children: list[Lexeme]) -> Expr:
        return Expr(children[0].type.lower(), name=str(children[0]), place=children[0].place)

    separator = leaf

    def run(self, children: list[Expr]) -> Expr:
        return build.call("run", *children)

    def script(self, children: list[Any]) -> tuple[Lexeme, Expr | None]:
        if len(children) == 1:
            return children[0], None
        return children[0], self.sum(children[1:])

    def factor(self, children: list[Any]) -> Expr:
        base: Expr = children[0]
        scripts: dict[str, Expr] = {}
        for mark, script in children[1:]:
            if script is None:
                base = _accented(base, "star" if mark == "*" else "prime", mark.place)
            elif mark == "^" and _is_label(script):
                advice = "give each sequence its own letter, or drop the brackets for a power"
                raise vocabulary.outside("superscript labels", script.place, advice)
            elif scripts.setdefault(str(mark), script) is not script:
                raise InputError(f"expected braces: this is a second '{mark}'", mark.place)
        if base.op == "operator":
            limits = tuple(scripts.get(mark, Expr("nothing")) for mark in "_^")
            return Expr("operator", limits, name=base.name, place=base.place)
        for mark, op in (("_", "sub"), ("^", "pow")):
            base = build.call(op, base, scripts[mark]) if mark in scripts else base
        return base

    def fraction(self, children: list[Any]) -> Expr:
        parts = tuple(child for child in children if isinstance(child, Expr))
        if "binom" in children:
            return _binomial(*parts)
        return Expr("fraction", parts, place=children[0].place)

    def root(self, children: list[Any]) -> Expr:
        exponent = build.number(Fraction(1, 2))
        if len(children) > 2:
            exponent = build.call("fraction", build.number(1), children[2])
        return Expr("pow", (children[-1], exponent), place=children[0].place)

    def wrapped(self, children: list[Any]) -> Expr:
        command, content = children
        if command.startswith("|"):
            return Expr("brackets", (content,), name=command * 2, place=command.place)
        if command == "bar" and content.op not in ("name", "sub"):
            return Expr("brackets", (content,), name="bar", place=command.place)
        return _accented(content, str(command), command.place)

    def braces(self, children: list[Any]) -> Expr:
        content = _content(children[1])
        if content.op in ("run", "add", "neg"):
            return Expr("brackets", (content,), name="{}", place=children[0].place)
        return content

    def brackets(self, children: list[Any]) -> Expr:
        opening, formula, closing = children
        if opening + closing not in _PAIRS:
            message = f"expected a bracket to close the '{opening}' at column "
            raise InputError(f"{message}{opening.place.column}, not '{closing}'", closing.place)
        return Expr("brackets", (_content(formula),), name=opening + closing, place=opening.place)


def _is_label(script: Expr) -> bool:
    """The (2) of x^{(2)}. Without braces, as in x^(2), the brackets only group."""
    if script.name != "()" or script.args[0].op not in ("name", "number") or not script.place:
        return False
    return script.place.text[script.place.offset - 1] != "^"


def _binomial(top: Expr, count: Expr) -> Expr:
    """The polynomial x (x - 1) ... (x - k + 1) / k!."""
    if count.op != "number" or count.value not in range(1, _LARGEST_CHOICE + 1):
        what = f"binomial coefficients with a lower entry other than 1 to {_LARGEST_CHOICE}"
        raise vocabulary.outside(what, count.place)
    factors = [top]
    for step in range(1, int(count.value)):
        factors += [Expr("times", name="*"), build.add([top, build.number(-step)])]
    return build.call(
        "fraction", build.call("run", *factors), build.number(factorial(int(count.value)))
    )


def _accented(base: Expr, accent: str, place: Place) -> Expr:
    if base.op == "sub":
        return build.call("sub", _accented(base.args[0], accent, place), base.args[1])
    if base.op != "name":
        raise InputError("expected a letter under this accent", place)
    if not vocabulary.NAME.fullmatch(name := f"{base.name}_{accent}"):
        raise InputError("expected fewer accents on one letter", place)
    return build.name(name, base.place)


_GRAMMAR = Grammar(
    _RULES,
    _Builder(),
    lambda allowed: "a number, a letter, a sum or a bracket" if "NUMBER" in allowed else "",
)
