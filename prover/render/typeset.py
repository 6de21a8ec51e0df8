"""Expressions as boxes of LaTeX."""

from dataclasses import dataclass, replace
from fractions import Fraction
from typing import assert_never

from prover.kernel.functions import INDICATORS
from prover.kernel.statement import Statement
from prover.kernel.terms import (
    ALL,
    Add,
    Aggregate,
    Apply,
    Call,
    Defined,
    Entry,
    Index,
    Inv,
    Mul,
    Neg,
    Number,
    Pow,
    Range,
    Reduce,
    Term,
    Var,
)
from prover.language import build, vocabulary
from prover.language import notation as spellings
from prover.language.printing import show_number
from prover.render.boxes import (
    ATOM,
    DOT,
    EMPTY,
    MINUS,
    OPERATOR,
    POWER,
    PRODUCT,
    SLASH,
    SUM,
    Box,
    bracketed,
    fences,
    joined,
    script,
    separated,
    word,
)

_ACCENTS = {
    "hat": r"\hat{%s}",
    "tilde": r"\tilde{%s}",
    "bar": r"\bar{%s}",
    "prime": "{%s'}",
    "star": "{%s^*}",
}
# What is wider becomes a power 1/2, or an operand of exp, as those can be broken.
_WIDEST_ROOT, _WIDEST_EXPONENT = 110, 50
_COMMA = Box(", ", 4.5)
# Each big operator's sign, and its width in a line of text.
_OPERATORS = {
    **dict.fromkeys(("sum", "mean"), (r"\sum", 10.6)),
    **{"prod": (r"\prod", 10.6), "max": (r"\max", 19), "min": (r"\min", 19)},
    "E": (r"\mathrm{E}", 7),
}
RELATIONS = {
    **{"<=": r"\le", ">=": r"\ge", "<": "<", ">": ">", "==": "=", "!=": r"\ne"},
    **{"<~": r"\lesssim", ">~": r"\gtrsim"},
}


@dataclass(frozen=True)
class Frame:
    """A function or an aggregate: its operands, who sets them, and what stands around them."""

    before: Box
    inner: "Typesetter"
    operands: tuple[Term, ...]
    after: Box
    binds: int
    comma: Box = _COMMA


class Typesetter:
    """``display`` allows stacked fractions. With ``whole``, a sequence carries no index.

    ``letters`` name the indices of the sums around a term, by level.
    """

    def __init__(
        self,
        notation: Statement,
        *,
        display: bool,
        whole: bool = False,
        letters: tuple[str, ...] = (),
    ):
        self.notation, self.display, self.letters = notation, display, letters
        self.whole = whole or notation.has_expectation
        # A box is asked for again at each level above it, which would double the work each time.
        self._boxes: dict[Term, Box] = {}
        self._variants: dict[tuple[bool, bool, tuple[str, ...]], Typesetter] = {}

    def _variant(self, display: bool, whole: bool, letters: tuple[str, ...]) -> "Typesetter":
        key = display, whole, letters
        if key not in self._variants:
            variant = Typesetter(self.notation, display=display, whole=whole, letters=letters)
            self._variants[key], variant._variants = variant, self._variants
        return self._variants[key]

    def _inside(self, term: Aggregate, *, whole: bool) -> "Typesetter":
        """The typesetter for what the aggregate runs over, which may need a new index."""
        notation, letter = self.notation, self.notation.index
        taken = {*notation.sequences, *notation.scalars, notation.length, *self.letters}
        if term.free or letter in taken:
            letter = vocabulary.fresh("jklrs", {*taken, letter})
        return self._variant(self.display, whole, (letter, *self.letters))

    def flat(self) -> "Typesetter":
        """The same with no stacked fractions, as for an exponent."""
        return self._variant(False, self.whole, self.letters)

    def small(self, expr: Term) -> Box:
        """The expression as it stands in an exponent or a subscript."""
        return self.flat().box(expr)

    def box(self, expr: Term, tightness: int = SUM) -> Box:
        """The expression, in brackets unless it binds at least so tightly."""
        if expr not in self._boxes:
            self._boxes[expr] = self._box(expr)
        box = self._boxes[expr]
        return box if box.binds >= tightness else bracketed(box)

    def _box(self, expr: Term) -> Box:
        match expr:
            case Number(value):
                return self._number(value)
            case Var(name):
                return self._name(name)
            case Index(level):
                return word([*self.letters, self.notation.index][level])
            case Entry(name, index):
                return self._name(name, None if self.whole and index == Index() else index)
            case Neg(operand):
                return joined([MINUS, self.box(operand, OPERATOR)], SUM)
            case Add():
                return joined([sign + self.box(x, OPERATOR) for sign, x in signed_terms(expr)], SUM)
            case Mul():
                return self._quotient(expr)
            case Inv():
                return self._quotient(Mul((build.number(1), expr)))
            case Pow(base, exponent):
                return self._power(base, exponent)
            case Apply("pi"):
                return Box(r"\pi ", 6)
            case Apply("exp", (power,)) if self._is_short_exponent(power):
                return self._power(Var("e"), power) if power != build.number(1) else Box("e", 5)
            case Apply("wrap", (position, _)):
                return self.box(position) + Box(r" \bmod " + self.box(expr.args[1]).latex, 33)
            case Apply() | Call() | Reduce() | Defined():
                frame = self.frame(expr)
                operands = [frame.inner.box(x) for x in frame.operands]
                between = separated(operands, frame.comma)
                return joined([frame.before, *between, frame.after], frame.binds)
        assert_never(expr)

    def _is_short_exponent(self, power: Term) -> bool:
        is_free = "e" not in (*self.notation.scalars, *self.notation.sequences)
        return is_free and not _has_operator(power) and self.small(power).width <= _WIDEST_EXPONENT

    def frame(self, expr: Apply | Call | Aggregate) -> Frame:
        """What stands before, between and after the operands of a function or an aggregate."""
        if isinstance(expr, Call):
            return self._fenced_frame(self._name(expr.function), expr.args)
        if isinstance(expr, Apply):
            return self._function_frame(expr)
        if isinstance(expr, Reduce) and expr.kind == "E" and expr.range == ALL:
            inner = self._inside(expr, whole=True)
            return inner._fenced_frame(Box(r"\mathrm{E}", 7), expr.args, "[", "]")
        if isinstance(expr, Reduce) or expr.kind == "mean":
            inner = self._inside(expr, whole=False)
            if (operand := inner.box(expr.body)).binds == SUM:
                before, after = fences("(", ")", operand.height)
            else:
                before = after = EMPTY
            return Frame(self._operator(expr, inner) + before, inner, (expr.body,), after, OPERATOR)
        return self._quantity_frame(expr)

    def _fenced_frame(
        self, name: Box, operands: tuple[Term, ...], left: str = "(", right: str = ")"
    ) -> Frame:
        before, after = fences(left, right, max(self.box(x).height for x in operands))
        return Frame(
            name + before, self, operands, after, PRODUCT if name.latex and left == "(" else ATOM
        )

    def _function_frame(self, expr: Apply) -> Frame:
        if expr.function in INDICATORS:
            frame = self._fenced_frame(Box(r"\mathbf{1}", 6), expr.args, "[", "]")
            return replace(frame, comma=Box(f" {RELATIONS[expr.function]} ", 14), binds=ATOM)
        command, _, closing = spellings.FUNCTIONS[expr.function].latex.partition(" ")
        if closing:
            return self._fenced_frame(EMPTY, expr.args, f"{command} ", f"{closing} ")
        name, operands = (
            Box(command, 4.75 * len(spellings.FUNCTIONS[expr.function].plain) + 4.75),
            expr.args,
        )
        if expr.function == "log_base":
            name, operands = name + script("_", self.small(operands[1])), operands[:1]
        return self._fenced_frame(name, operands)

    def _quantity_frame(self, expr: Defined) -> Frame:
        inner = self._inside(expr, whole=True)
        command, _, closing = spellings.QUANTITIES[expr.kind].latex.partition(" ")
        order = [script("_", self.small(x)) for x in expr.parameters]
        if closing:
            frame = inner._fenced_frame(EMPTY, expr.vectors, f"{command} ", f"{closing} ")
            (subscript,) = order or [script("_", Box(r"\infty", 10))]
            return replace(frame, after=frame.after + subscript)
        name = joined([Box(command, 22), *order], ATOM)
        if expr.kind == "Pr" and isinstance(expr.body, Apply) and expr.body.function in INDICATORS:
            frame = inner._fenced_frame(name, expr.body.args, "[", "]")
            return replace(frame, comma=inner._function_frame(expr.body).comma)
        frame = inner._fenced_frame(name, expr.vectors)
        return (
            replace(frame, comma=Box(r" \,\Vert\, ", 9)) if expr.kind in ("kl", "renyi") else frame
        )

    def _operator(self, expr: Aggregate, inner: "Typesetter") -> Box:
        span = expr.range if isinstance(expr, Reduce) else ALL
        if self.notation.has_expectation and span == ALL:
            return Box(r"\sup " if expr.kind == "max" else r"\inf ", 18)
        below, above = inner.flat()._limits(span), EMPTY
        if span.ends:
            below = inner.box(Index()) + Box("=", 8) + self.small(span.ends[0]) + below
            above = script("^", self.small(span.ends[1]))
        limits = script("_", below)
        sign, size = _OPERATORS[expr.kind]
        reach = max(limits.width, above.width)
        width = max(size + 4, reach) if self.display else size + reach
        whole = Box(f"{sign}{limits.latex}{above.latex} ", width + 3.5, 1 + self.display)
        if expr.kind != "mean":
            return whole
        length = self._name(self.notation.length)
        return Box(rf"\frac{{1}}{{{length.latex}}}", length.width + 3) + whole

    def _limits(self, span: Range) -> Box:
        """What stands under a big operator, but for the ends of its range."""
        below, condition = EMPTY if span.ends else self.box(Index()), span.condition
        if self.notation.index_set and not span.ends:
            below += Box(r"\in ", 7) + self._name(self.notation.index_set)
        if condition is None:
            return below
        if isinstance(condition, Entry) and below.latex == self.box(condition.index).latex:
            return below + Box(r"\in ", 7) + self._name(condition.name)
        conditions = [
            self.box(x.args[0]) + Box(f" {RELATIONS[x.function]} ", 10) + self.box(x.args[1])
            if isinstance(x, Apply) and x.function in INDICATORS
            else self.box(x) + Box(r" \ne 0", 15)
            for x in build.factors_of(condition)
        ]
        return joined([below, Box(r"\,:\,", 7), *separated(conditions, Box(r",\,", 5))])

    def _number(self, value: Fraction) -> Box:
        above, _, below = show_number(value).partition("/")
        if self.display and below:
            return Box(
                rf"\frac{{{above}}}{{{below}}}", 5 * max(len(above), len(below)) + 3, 2, POWER
            )
        text = f"{above}/{below}" if below else above
        return Box(text, 5 * len(text), 0, OPERATOR if below else ATOM)

    def _name(self, name: str, index: Term | None = None) -> Box:
        letter, *suffixes = filter(None, name.split("_"))
        if letter[0].isalpha() and letter[1:].isdigit():
            letter, suffixes = letter[0], [letter[1:], *suffixes]
        box = word(letter)
        for accent in (suffix for suffix in suffixes if suffix in _ACCENTS):
            box = Box(_ACCENTS[accent] % box.latex, box.width + 3 * (accent in ("prime", "star")))
        below = [word(suffix) for suffix in suffixes if suffix not in _ACCENTS]
        below += [self.small(index)] if index else []
        return box + script("_", joined(separated(below, Box(",", 3)))) if below else box

    def _power(self, base: Term, exponent: Term) -> Box:
        if build.literal(exponent) == Fraction(1, 2) and isinstance(base, Number | Var | Mul | Add):
            inner = self.box(base)
            if inner.width <= _WIDEST_ROOT:
                return Box(rf"\sqrt{{{inner.latex}}}", inner.width + 11, inner.height, POWER)
        return joined([self.box(base, ATOM), script("^", self.small(exponent))], POWER)

    def _quotient(self, expr: Mul) -> Box:
        above, below = above_and_below(expr)
        if not below:
            return self._product(above)
        if not self.display:
            divisor = (
                self.box(below[0], POWER) if len(below) == 1 else bracketed(self._product(below))
            )
            top = self.box(above[0], PRODUCT) if len(above) == 1 else self._product(above)
            return joined(
                [top if top.binds > OPERATOR else bracketed(top), SLASH, divisor], OPERATOR
            )
        return self._stacked(above, below)

    def _stacked(self, above: list[Term], below: list[Term]) -> Box:
        # A plain 1/n or x/y reads better in front of the sums than under them.
        trailing = [x for x in above if _has_operator(x) and not any(map(_has_operator, below))]
        above = [x for x in above if not any(x is other for other in trailing)] or [build.number(1)]
        if isinstance(above[0], Number) and above[0].value.denominator > 1:
            value, rest = above[0].value, above[1:]
            above = (
                rest if rest and value.numerator == 1 else [build.number(value.numerator), *rest]
            )
            below = [build.number(value.denominator), *below]
        flat = self.flat()
        top, bottom = (flat.box(x[0]) if len(x) == 1 else flat._product(x) for x in (above, below))
        height = 2 + (max(top.height, bottom.height) > 0)
        fraction = Box(
            rf"\frac{{{top.latex}}}{{{bottom.latex}}}",
            max(top.width, bottom.width) + 3,
            height,
            POWER,
        )
        rest_box = [self._product(trailing)] if trailing else []
        return joined([fraction, *rest_box], min(box.binds for box in (fraction, *rest_box)))

    def _product(self, factors: list[Term]) -> Box:
        boxes = [self._factor(factors, position) for position in range(len(factors))]
        return joined(boxes, min(PRODUCT, boxes[-1].binds))

    def _factor(self, factors: list[Term], position: int) -> Box:
        """A sum needs no brackets if it comes last and is the only one."""
        factor = factors[position]
        alone = position == len(factors) - 1 and not any(map(_has_operator, factors[:-1]))
        bare = alone and _is_operator(factor)
        box = self.box(factor, OPERATOR if bare else PRODUCT)
        needs_dot = position and (box.latex[0].isdigit() or box.latex.startswith(r"\frac"))
        gap = DOT if needs_dot else Box(r"\,", 1.7) if position else EMPTY
        return replace(gap + box, binds=box.binds, on_break="" if needs_dot else r"\times")


def signed_terms(expr: Add) -> list[tuple[Box, Term]]:
    """Each term's sign, and the term without it."""
    signs = [" - " if isinstance(x, Neg) else " + " if k else "" for k, x in enumerate(expr.args)]
    return [
        (Box(s, 12.5 * bool(s)), x.args[0] if isinstance(x, Neg) else x)
        for s, x in zip(signs, expr.args, strict=True)
    ]


def above_and_below(expr: Mul) -> tuple[list[Term], list[Term]]:
    """The factors above the line and below it."""
    above: list[Term] = []
    below: list[Term] = []
    for factor in expr.args:
        side, factor = (below, factor.args[0]) if isinstance(factor, Inv) else (above, factor)
        is_plain = isinstance(factor, Mul) and not any(isinstance(arg, Inv) for arg in factor.args)
        side += factor.args if is_plain else [factor]
    return above, below


def _has_operator(expr: Term) -> bool:
    return any(map(_is_operator, expr.walk()))


def _is_operator(expr: Term) -> bool:
    return isinstance(expr, Aggregate) and expr.kind in ("sum", "prod", "mean", "max", "min")
