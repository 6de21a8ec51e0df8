"""Expressions as LaTeX, with estimated widths so that long ones can be broken into lines.

Widths are in points at 10pt, and err on the wide side. Brackets have fixed sizes rather than
\\left and \\right, so a line may break between them.
"""

from dataclasses import dataclass, replace
from fractions import Fraction

from prover.kernel.syntax import Expr, Statement
from prover.language import build, vocabulary
from prover.language.printing import show_number

_SUM, _OPERATOR, _PRODUCT, _POWER, _ATOM = range(5)
_SCRIPT = 0.8
_SIZES = [
    ("", "", 4.0),
    (r"\bigl", r"\bigr", 4.8),
    (r"\Bigl", r"\Bigr", 6.2),
    (r"\biggl", r"\biggr", 7.6),
]
_ACCENTS = {
    "hat": r"\hat{%s}",
    "tilde": r"\tilde{%s}",
    "bar": r"\bar{%s}",
    "prime": "{%s'}",
    "star": "{%s^*}",
}
_WIDEST_ROOT = 110


@dataclass(frozen=True)
class Box:
    """``height`` is the size of bracket that it needs. ``on_break`` begins a line before it."""

    latex: str
    width: float
    height: int = 0
    binds: int = _ATOM
    on_break: str = ""

    def __add__(self, other: "Box") -> "Box":
        height = max(self.height, other.height)
        return replace(
            self, latex=self.latex + other.latex, width=self.width + other.width, height=height
        )


def _joined(boxes: list[Box], binds: int) -> Box:
    latex, width = "".join(box.latex for box in boxes), sum(box.width for box in boxes)
    return Box(latex, width, max(box.height for box in boxes), binds)


def _fences(left: str, right: str, height: int) -> tuple[Box, Box]:
    opening, closing, width = _SIZES[min(height, 3)]
    width += 2 * ("Vert" in left)
    return Box(opening + left, width, height), Box(closing + right, width, height)


def _fenced(box: Box, left: str = "(", right: str = ")") -> Box:
    opening, closing = _fences(left, right, box.height)
    return _joined([opening, box, closing], _ATOM)


def _script(mark: str, box: Box) -> Box:
    return Box(
        mark + (box.latex if len(box.latex) == 1 else f"{{{box.latex}}}"), box.width * _SCRIPT + 0.5
    )


def _letters(text: str) -> Box:
    if text in vocabulary.GREEK or text == "eps":
        return Box(
            f"\\{'varepsilon' if text == 'eps' else text} ", 8.5 if text[0].isupper() else 6.7
        )
    width = sum(10.8 if c in "MWm" else 8.8 if c.isupper() or c == "w" else 6 for c in text)
    return Box(text if len(text) == 1 or text.isdigit() else rf"\mathrm{{{text}}}", width)


class Typesetter:
    """``display`` allows stacked fractions. ``depth`` counts the indexed sums around a node."""

    def __init__(self, notation: Statement, *, display: bool, whole: bool = False, depth: int = 0):
        self.notation, self.display, self.depth = notation, display, depth
        self.whole = whole or notation.has_expectation
        # A box is asked for again at each level above it, which would double the work each time.
        self._boxes: dict[Expr, Box] = {}
        self._variants: dict[tuple[bool, bool, int], Typesetter] = {}
        taken = {*notation.sequences, *notation.scalars, notation.length, notation.index}
        self.index = (
            notation.index if depth <= 1 else vocabulary.fresh("jkl"[depth % 3 - 2 :] + "rs", taken)
        )

    def _variant(self, *, display: bool, whole: bool = False, depth: int = 0) -> "Typesetter":
        key = display, whole, depth
        if key not in self._variants:
            variant = Typesetter(self.notation, display=display, whole=whole, depth=depth)
            self._variants[key], variant._variants = variant, self._variants
        return self._variants[key]

    def _inside(self, *, whole: bool) -> "Typesetter":
        depth = self.depth + (not whole)
        return self._variant(display=self.display, whole=whole, depth=depth)

    def _small(self, expr: Expr) -> Box:
        return self._variant(display=False).box(expr)

    def box(self, expr: Expr, tightness: int = _SUM) -> Box:
        if expr not in self._boxes:
            self._boxes[expr] = self._box(expr)
        box = self._boxes[expr]
        return box if box.binds >= tightness else _fenced(box)

    def _box(self, expr: Expr) -> Box:
        args = expr.args
        match expr.op:
            case "number":
                return self._number(expr.value)
            case "name":
                return self._name(expr.name)
            case "infinity":
                return Box(r"\infty", 10)
            case "neg":
                return _joined([Box("-", 8), self.box(args[0], _OPERATOR)], _SUM)
            case "add":
                return _joined([sign + self.box(x, _OPERATOR) for sign, x in _terms(expr)], _SUM)
            case "mul":
                return self._quotient(expr)
            case "pow":
                return self._power(args[0], args[1])
            case "greatest" | "least":
                options = [Box(", " * bool(k), 4.5) + self.box(x) for k, x in enumerate(args)]
                name = Box(r"\max" if expr.op == "greatest" else r"\min", 19)
                return _joined([name, _fenced(_joined(options, _SUM))], _PRODUCT)
        before, inner, content, after = self._around(expr)
        binds = _OPERATOR if expr.op in ("sum", "mean", "max", "min") else _ATOM
        return _joined([before, inner.box(content), after], binds)

    def _around(self, expr: Expr) -> tuple[Box, "Typesetter", Expr, Box]:
        """What stands before and after the operand of abs, norm, E or a big operator."""
        content = expr.args[0]
        inner = self if expr.op == "abs" else self._inside(whole=expr.op in ("norm", "E"))
        operand = inner.box(content)
        if expr.op == "abs":
            before, after = _fences(r"\lvert ", r"\rvert ", operand.height)
        elif expr.op == "norm":
            before, after = _fences(r"\lVert ", r"\rVert ", operand.height)
            after += _script("_", self._small(expr.args[1]))
        elif expr.op == "E":
            before, after = _fences("[", "]", operand.height)
            before = Box(r"\mathrm{E}", 7) + before
        else:
            needs_brackets = operand.binds == _SUM
            before, after = (
                _fences("(", ")", operand.height) if needs_brackets else [Box("", 0)] * 2
            )
            before = inner._operator(expr.op) + before
        return before, inner, content, after

    def _operator(self, op: str) -> Box:
        if self.notation.has_expectation:
            return Box(r"\sup " if op == "max" else r"\inf ", 18)
        below = _letters(self.index)
        if self.notation.index_set:
            below += Box(r"\in ", 7) + self._name(self.notation.index_set)
        limits = _script("_", below)
        if op in ("max", "min"):
            width = max(19, limits.width) if self.display else 19 + limits.width
            return Box(f"\\{op}{limits.latex} ", width + 3.5, 1 + self.display)
        width = max(14.5, limits.width) if self.display else 10.6 + limits.width
        total = Box(rf"\sum{limits.latex} ", width + 3.5, 1 + self.display)
        length = self._name(self.notation.length)
        return (
            Box(rf"\frac{{1}}{{{length.latex}}}", length.width + 3) + total
            if op == "mean"
            else total
        )

    def _number(self, value: Fraction) -> Box:
        above, _, below = show_number(value).partition("/")
        if self.display and below:
            return Box(
                rf"\frac{{{above}}}{{{below}}}", 5 * max(len(above), len(below)) + 3, 2, _POWER
            )
        text = f"{above}/{below}" if below else above
        return Box(text, 5 * len(text), 0, _OPERATOR if below else _ATOM)

    def _name(self, name: str) -> Box:
        if name == self.notation.index:
            return _letters(self.index)
        letter, *suffixes = filter(None, name.split("_"))
        if letter[0].isalpha() and letter[1:].isdigit():
            letter, suffixes = letter[0], [letter[1:], *suffixes]
        box = _letters(letter)
        for accent in (suffix for suffix in suffixes if suffix in _ACCENTS):
            box = Box(_ACCENTS[accent] % box.latex, box.width + 3 * (accent in ("prime", "star")))
        below = [suffix for suffix in suffixes if suffix not in _ACCENTS]
        below += [self.index] if name in self.notation.sequences and not self.whole else []
        parts = [Box("," * bool(k), 3 * bool(k)) + _letters(x) for k, x in enumerate(below)]
        return box + _script("_", _joined(parts, _ATOM)) if parts else box

    def _power(self, base: Expr, exponent: Expr) -> Box:
        if build.literal(exponent) == Fraction(1, 2) and base.op in (
            "number",
            "name",
            "mul",
            "add",
        ):
            inner = self.box(base)
            if inner.width <= _WIDEST_ROOT and base.name not in self.notation.sequences:
                return Box(rf"\sqrt{{{inner.latex}}}", inner.width + 11, inner.height, _POWER)
        return _joined([self.box(base, _ATOM), _script("^", self._small(exponent))], _POWER)

    def _quotient(self, expr: Expr) -> Box:
        above, below = _factors(expr)
        if not below:
            return self._product(above)
        if not self.display:
            divisor = (
                self.box(below[0], _POWER) if len(below) == 1 else _fenced(self._product(below))
            )
            top = self.box(above[0], _PRODUCT) if len(above) == 1 else self._product(above)
            return _joined(
                [top if top.binds > _OPERATOR else _fenced(top), Box("/", 5), divisor], _OPERATOR
            )
        # A plain 1/n or x/y reads better in front of the sums than under them.
        trailing = [x for x in above if _has_operator(x) and not any(map(_has_operator, below))]
        above = [x for x in above if not any(x is other for other in trailing)] or [build.number(1)]
        if above[0].op == "number" and above[0].value.denominator > 1:
            value, rest = above[0].value, above[1:]
            above = (
                rest if rest and value.numerator == 1 else [build.number(value.numerator), *rest]
            )
            below = [build.number(value.denominator), *below]
        flat = self._variant(display=False, whole=self.whole, depth=self.depth)
        top, bottom = (flat.box(x[0]) if len(x) == 1 else flat._product(x) for x in (above, below))
        height = 2 + (max(top.height, bottom.height) > 0)
        fraction = Box(
            rf"\frac{{{top.latex}}}{{{bottom.latex}}}",
            max(top.width, bottom.width) + 3,
            height,
            _POWER,
        )
        rest_box = [self._product(trailing)] if trailing else []
        return _joined([fraction, *rest_box], min(box.binds for box in (fraction, *rest_box)))

    def _product(self, factors: list[Expr]) -> Box:
        boxes = [self._factor(factors, position) for position in range(len(factors))]
        return _joined(boxes, min(_PRODUCT, boxes[-1].binds))

    def _factor(self, factors: list[Expr], position: int) -> Box:
        """A sum needs no brackets if it comes last and is the only one."""
        factor = factors[position]
        alone = position == len(factors) - 1 and not any(map(_has_operator, factors[:-1]))
        bare = alone and factor.op in ("sum", "mean", "max", "min")
        box = self.box(factor, _OPERATOR if bare else _PRODUCT)
        needs_dot = position and (box.latex[0].isdigit() or box.latex.startswith(r"\frac"))
        gap = (
            Box(r" \cdot ", 7.5)
            if needs_dot
            else Box(r"\," if position else "", 1.7 * bool(position))
        )
        return replace(gap + box, binds=box.binds, on_break="" if needs_dot else r"\times")

    def pieces(self, expr: Expr, width: float, tightness: int = _SUM) -> list[Box]:
        """The expression in as few boxes as will each fit the width."""
        box = self.box(expr, tightness)
        if box.width <= width or not expr.args:
            return [box]
        if self.box(expr).binds < tightness:
            before, after = _fences("(", ")", box.height)
            return _between(before, self.pieces(expr, width - 2 * before.width), after)
        if expr.op in ("add", "neg"):
            terms = _terms(expr) if expr.op == "add" else [(Box("-", 8), expr.args[0])]
            return [
                p
                for sign, x in terms
                for p in _between(sign, self.pieces(x, width - 13, _OPERATOR))
            ]
        if expr.op == "mul":
            above, below = _factors(expr)
            boxes = [
                self.pieces(x, width - 13, _PRODUCT) for x in above + list(map(_reciprocal, below))
            ]
            dots = [Box(r" \cdot " if b[0].latex[0] in "0123456789" else r"\,", 7.5) for b in boxes]
            later = [
                _between(replace(d, on_break=r"\times" * (d.latex == r"\,")), b)
                for d, b in zip(dots, boxes, strict=True)
            ]
            return boxes[0] + [piece for factor in later[1:] for piece in factor]
        if expr.op == "pow":
            exponent = _script("^", self._small(expr.args[1]))
            return _between(
                Box("", 0), self.pieces(expr.args[0], width - exponent.width, _ATOM), exponent
            )
        if expr.op in ("greatest", "least"):
            options = [
                _between(Box("", 0), self.pieces(x, width - 40), Box(",", 5))
                for x in expr.args[:-1]
            ]
            before, after = _fences("(", ")", box.height)
            name = Box(r"\max" if expr.op == "greatest" else r"\min", 19) + before
            return _between(
                name,
                [p for x in options for p in x] + self.pieces(expr.args[-1], width - 40),
                after,
            )
        before, inner, content, after = self._around(expr)
        return _between(
            before, inner.pieces(content, width - max(before.width, after.width)), after
        )


def _between(before: Box, boxes: list[Box], after: Box | None = None) -> list[Box]:
    boxes = [before + boxes[0], *boxes[1:]]
    return [*boxes[:-1], boxes[-1] + after] if after else boxes


def _terms(expr: Expr) -> list[tuple[Box, Expr]]:
    signs = [" - " if x.op == "neg" else " + " if k else "" for k, x in enumerate(expr.args)]
    return [
        (Box(s, 12.5 * bool(s)), x.args[0] if x.op == "neg" else x)
        for s, x in zip(signs, expr.args, strict=True)
    ]


def _factors(expr: Expr) -> tuple[list[Expr], list[Expr]]:
    """The factors above the line and below it."""
    above: list[Expr] = []
    below: list[Expr] = []
    for factor in expr.args:
        side, factor = (below, factor.args[0]) if factor.op == "inv" else (above, factor)
        is_plain = factor.op == "mul" and not any(arg.op == "inv" for arg in factor.args)
        side += factor.args if is_plain else [factor]
    return above, below


def _reciprocal(expr: Expr) -> Expr:
    power = build.literal(expr.args[1]) if expr.op == "pow" else None
    return build.power(expr.args[0], -power) if power else build.power(expr, -1)


def _has_operator(expr: Expr) -> bool:
    return any(node.op in ("sum", "mean", "max", "min") for node in expr.walk())
