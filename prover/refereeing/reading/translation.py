"""A paper's formula as LaTeX for the prover's reader, in which every symbol is a plain name.

What can't be read becomes an unknown number. That only widens a claim, if the part is cut out
whole, if one name stands for one text alone, and if what depends on an index stays a sequence.
"""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Literal

from prover.refereeing.paper.commands import FUNCTIONS
from prover.refereeing.paper.nodes import (
    BIG_OPERATORS,
    ORDERS,
    Node,
    Nodes,
    has_dots,
    has_relation,
    is_derivative,
    is_random_operator,
    is_sum,
    is_symbol,
    latex,
    letters,
    listed,
    substituted,
)
from prover.refereeing.paper.notation import Notation
from prover.refereeing.reading import aggregates, distances, expectations, shapes, symbols, vectors
from prover.refereeing.reading.names import Bounds, Name, Names, UnreadableError

# Either sums and norms are read, or expectations are, or all of them are unknown numbers.
Mode = Literal["sums", "expectations", "numbers"]

_PRODUCT_SIGNS = (r"\cdot", r"\times", "/")
# These go to the reader as they are.
_PASSING = (*_PRODUCT_SIGNS, "!", r"\dots", r"\infty")
_PREFIXES = (r"\nabla", r"\partial")


@dataclass(frozen=True)
class Within:
    """Where a part stands: under these indices, perhaps under E, perhaps in a row with dots."""

    bound: frozenset[str] = frozenset()
    is_random: bool = False
    is_dotted: bool = False


class Translator:
    """It notes what it learns in ``names``. A method raises UnreadableError for what it can't read.

    With ``hides_powers``, a power with a letter in its exponent is an unknown number. With
    ``hides_norms``, so is each norm and inner product.
    """

    def __init__(
        self,
        notation: Notation,
        mode: Mode,
        names: Names,
        hides_powers: bool = False,
        hides_norms: bool = False,
    ) -> None:
        self.notation, self.mode, self.names = notation, mode, names
        self._hides_powers, self.hides_norms = hides_powers, hides_norms

    def side(
        self, nodes: Nodes, at: Within, is_vector: bool, lists: bool = False
    ) -> tuple[str, set[Name]]:
        """The text of one side and the names in it. With ``lists`` it may be x_1, ..., x_n."""
        self.names.used = set()
        if len(nodes) == 1 and nodes[0].is_in("[", r"\{") and not (nodes[0].sub or nodes[0].sup):
            raise UnreadableError(f"{latex(nodes)} may be a set or a floor")
        if is_vector:
            text = vectors.vector(self, nodes, at, allows_number=not letters(nodes))
        else:
            text = self.row(nodes, at, (",",) if lists and has_dots(nodes) else ())
        return text, set(self.names.used)

    def row(self, nodes: Nodes, at: Within, between: tuple[str, ...] = ()) -> str:
        """A sum of products. The commas and relations in ``between`` may stand in it too."""
        if not nodes:
            raise UnreadableError("a side is missing")
        parts, signs = shapes.terms(shapes.with_whole_operands(nodes, at.bound))
        at = replace(at, is_dotted=at.is_dotted or has_dots(nodes))
        for sign in signs:
            if sign.head not in ("+", "-", *between) or sign.sub or sign.sup:
                raise UnreadableError(f"{sign.head} stands within a side")
        texts = [self.product(part, at) for part in parts]
        joins = [x.head for x in signs]
        return " ".join(x for pair in zip(texts, [*joins, ""], strict=True) for x in pair if x)

    def attempt(self, reading: Callable[[], str]) -> str | None:
        """The text, or else None with the names as they were."""
        before = self.names.copy()
        try:
            return reading()
        except UnreadableError:
            self.names.restore(before)
            return None

    def unknown(self, nodes: Nodes, at: Within, bounds: Bounds = "") -> str:
        """The name that stands for these nodes: a number, or under an index an entry."""
        shapes.demand_one_value(nodes, self.notation)
        if at.is_dotted or (nodes[-1].kind == "sign" and nodes[-1].head in _PRODUCT_SIGNS):
            raise UnreadableError(f"{latex(nodes)} can't be cut out")
        used = letters(nodes)
        indices = at.bound & used.union(*(self.notation.depends.get(x, ()) for x in used))
        if len(indices) > 1 or not indices <= used:
            raise UnreadableError(f"{latex(nodes)} depends on the indices around it")
        bounds = bounds or shapes.bounds_of(nodes)
        if indices:
            general = substituted(nodes, dict.fromkeys(indices, (Node("letter", "#"),)))
            return f"{self.names.of(general, 'sequence', None, bounds).latex}_{{{min(indices)}}}"
        if random := expectations.variable(self, nodes, at, None, bounds):
            return random
        return self.names.of(nodes, "scalar", None, bounds).latex

    def power(self, script: Nodes, at: Within) -> str:
        """The text of an exponent with its ^, or nothing if there is none."""
        return f"^{{{self.row(script, replace(at, is_dotted=False))}}}" if script else ""

    def event(self, content: Nodes, at: Within) -> str:
        """The text of relations such as those of Pr[X > 0, Y = 1]."""
        return self.row(content, at, (",", "=", r"\ne", *ORDERS))

    def logs_are_binary(self) -> bool:
        """Whether a plain log is to base 2. Either answer is noted as a convention."""
        is_binary = self.notation.logarithm == "binary"
        self.names.conventions.add(r"\log is to base 2" if is_binary else r"\log is natural")
        return is_binary

    def product(self, factors: Nodes, at: Within) -> str:
        """The text of one term of a row."""
        texts: list[str] = []
        for first, sign, second in zip(factors, factors[1:], factors[2:], strict=False):
            unsure = (
                x.kind == "letter" and x.head not in self.notation.positive for x in (first, second)
            )
            if sign.head == r"\times" and all(unsure):
                raise UnreadableError(r"\times may be a product of vectors or of sets")
        while factors:
            text, count = self._factor(factors, at)
            is_divisor = texts[-1:] == ["/"]
            if is_divisor and count > 2 and any(x.head in _PASSING for x in factors[:count]):
                raise UnreadableError("it is not clear how far the divisor reaches")
            texts.append(text)
            factors = factors[count:]
        return " ".join(texts)

    def _factor(self, nodes: Nodes, at: Within) -> tuple[str, int]:
        """The text for what begins the product, and how many of its nodes that is."""
        node, following = nodes[0], nodes[1] if nodes[1:] else None
        if found := vectors.inner_product(self, nodes, at):
            return found
        if node.kind == "sign":
            return self._operator(nodes, at)
        if node.kind == "number" and not node.sub:
            return node.head + self.power(node.sup, at), 1
        if node.kind == "bracket":
            return self._bracket(node, at), 1
        if node.kind == "command" and is_derivative(node):
            return self.unknown(nodes, at), len(nodes)
        if node.kind == "command" and node.head in (r"\frac", r"\binom", r"\sqrt") and not node.sub:
            return self._command(node, at) + self.power(node.sup, at), 1
        if node.kind == "command" or (node.kind == "block" and "cases" in node.head):
            return self.unknown(nodes[:1], at), 1
        if node.kind not in ("letter", "word", "text"):
            raise UnreadableError(
                node.head if node.kind == "flaw" else "it holds an array or a matrix"
            )
        if following and node.head in (r"\Pi", r"\Sigma") and node.sub and not following.is_in("("):
            # It may be typed for a product or a sum.
            return self.unknown(nodes, at), len(nodes)
        if following and following.is_in("(", "[", r"\{") and node.head not in at.bound:
            if found := self._applied(nodes, at):
                return found
        elif following and _acts_on(node, following):
            return self.unknown(nodes, at), len(nodes)
        return symbols.symbol(self, node, at), 1

    def _command(self, node: Node, at: Within) -> str:
        """The text of a fraction, a binomial or a root."""
        first, *others = (self.row(x, at) for x in node.args)
        if node.head == r"\sqrt" and others:
            return rf"\sqrt[{others[0]}]{{{first}}}"
        return node.head + "".join(f"{{{x}}}" for x in (first, *others))

    def _operator(self, nodes: Nodes, at: Within) -> tuple[str, int]:
        """As ``_factor``, for a product that begins with a sign such as max, log or a dot."""
        node, operand = nodes[0], nodes[1:]
        is_of_list = bool(operand) and operand[0].kind == "bracket" and not (node.sub or node.sup)
        is_of_list = is_of_list and len(listed(operand[0].content)) > 1
        if node.head in (r"\max", r"\min") and is_of_list and not has_relation(operand[0].content):
            content = self.row(operand[0].content, at, (",",))
            return f"{node.head}({content}){self.power(operand[0].sup, at)}", 2
        if node.head in BIG_OPERATORS or node.head in _PREFIXES:
            if not operand:
                raise UnreadableError(f"{node.head} has nothing to act on")
            text = self.attempt(lambda: aggregates.aggregate(self, node, operand, at))
            return text or self.unknown(nodes, at), len(nodes)
        if node.head in FUNCTIONS:
            base = f"_{{{self.row(node.sub, at)}}}" if node.sub else ""
            if node.head == r"\log" and not base and self.logs_are_binary():
                base = "_{2}"
            return node.head + base + self.power(node.sup, at), 1
        if node.head in _PASSING and not (node.sub or node.sup):
            return node.head, 1
        shapes.demand_one_value(nodes[:1], self.notation)
        raise UnreadableError(f"{node.head} is not defined, or not known to us")

    def _bracket(self, node: Node, at: Within) -> str:
        bare, content = replace(node, sup=()), node.content
        if latex(node.sub + node.sup) == "+" and node.is_in("(", "["):
            return rf"\max({self.row(content, at)}, 0)"
        if shapes.is_label(node.sup) or (self._hides_powers and letters(node.sup)):
            return self.unknown((node,), at)
        if node.is_in(r"\|", r"\langle"):
            read = self.attempt(lambda: vectors.bracketed(self, bare, at))
            text = read or self.unknown((bare,), at)
        elif node.is_in("|"):
            text = self._between_bars(bare, at)
        elif node.sub or node.head + node.close in ("(]", "[)"):
            text = self.unknown((bare,), at)
        elif node.is_in("(", r"\lfloor", r"\lceil"):
            text = f"{node.head} {self.row(content, at)} {node.close}"
        elif is_symbol(content):
            raise UnreadableError(f"{node.latex} may be a set or a floor")
        else:
            text = f"({self.row(content, at)})"
        return text + self.power(node.sup, at)

    def _between_bars(self, node: Node, at: Within) -> str:
        """The text of an absolute value or a size. If the bars may hold a set, it is unknown."""
        content = node.content
        if (latex(content), "set") in self.names.by_text and not node.sub:
            return f"|{self.names.of(content, 'set').latex}|"
        bare = (x for x in content if x.kind == "letter" and not is_random_operator(x))
        may_be_set = any(
            x.name[0].isupper() and self.notation.kind(x) not in ("real", "number", "count")
            for x in bare
        )
        if node.sub or (may_be_set and not at.is_random):
            return self.unknown((node,), at)
        text = self.attempt(lambda: rf"\lvert {self.row(content, at)} \rvert")
        return text or self.unknown((node,), at)

    def _applied(self, nodes: Nodes, at: Within) -> tuple[str, int] | None:
        """As ``_factor``, for a name before a bracket. None says that the two are factors."""
        head, bracket = nodes[:2]
        bare, is_event = replace(bracket, sup=()), has_relation(bracket.content)
        if is_random_operator(head) or (head.head == "P" and is_event):
            return expectations.operator(self, head, bracket, at), 2
        if shapes.is_indicator(head) and is_event and not (head.sub or bracket.sub):
            text = self.attempt(lambda: rf"\mathbb{{1}}[{self.event(bracket.content, at)}]")
            return (text or self.unknown((head, bare), at)) + self.power(bracket.sup, at), 2
        if not bracket.sub and shapes.is_factor(head, bracket, self.notation):
            return None
        shapes.demand_one_value(nodes[:2], self.notation)
        text = self.attempt(lambda: distances.distance(self, head, bare, at))
        text = text or self.attempt(lambda: symbols.entry_at(self, head, bare, at))
        if text and not shapes.is_label(bracket.sup):
            return text + self.power(bracket.sup, at), 2
        return self._function_value(nodes, at)

    def _function_value(self, nodes: Nodes, at: Within) -> tuple[str, int]:
        """As ``_factor``, for an f(x). A power stays within it if f may be a factor after all."""
        head, bracket, *rest = nodes[:3]
        if rest and _is_argument(rest[0]):
            value = self.unknown((head, bracket, replace(rest[0], sup=())), at)
            return value + self.power(rest[0].sup, at), 3
        is_function = head.kind != "letter" or head.name in shapes.FUNCTION_LETTERS
        is_function |= head.head in self.notation.applied
        may_be_factor = head.head in self.notation.bare and is_sum(bracket.content)
        if shapes.is_label(bracket.sup) or not is_function or may_be_factor:
            return self.unknown((head, bracket), at), 2
        return self.unknown((head, replace(bracket, sup=())), at) + self.power(bracket.sup, at), 2


def _is_argument(node: Node) -> bool:
    """Whether it is like the (j) of F(p)(j)."""
    return node.is_in("(") and len(node.content) == 1 and node.content[0].kind != "command"


def _acts_on(node: Node, following: Node) -> bool:
    """Whether a name is an operator with no bracket, as in E X, tr A or Delta x."""
    if not (following.is_operand or following.head in (*BIG_OPERATORS, *FUNCTIONS, *_PREFIXES)):
        return False
    if node.head == r"\Delta":
        return following.kind in ("letter", "word") and not node.sup
    is_word = node.kind != "letter" and node.name[:1].islower()
    return is_word or is_random_operator(node) or node.head.startswith(r"\operatorname")
