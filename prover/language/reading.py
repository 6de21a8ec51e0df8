"""One Statement from a claim and its hypotheses, in whichever notations they come."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise, product

from prover import limits
from prover.errors import InputError, Place, TooLargeError
from prover.kernel.syntax import Expr, Relation, Statement, check_counts
from prover.language import build, plain, vocabulary
from prover.language.draft import Draft
from prover.language.hints import Reading
from prover.language.latex import grammar as latex_grammar
from prover.language.latex import limits as latex_limits
from prover.language.latex.dots import is_dots
from prover.language.latex.meaning import LatexReader
from prover.language.named_sums import NamedSums
from prover.language.parsing import Formula, Lexeme, lexeme
from prover.language.printing import show_claim
from prover.language.ranges import LENGTH, interval
from prover.language.rows import read_rows

_LATEX_MARK = re.compile(r"[\\${|‖∥∑∏√∈⟨…⋯𝔼ᵢⱼₖₙ₀-₉⇒⟹]|\.\.|\sin\s+[\[(]")
_SHARED = "shared hypothesis"
_MODULE = re.compile(r"\b(?:np|numpy|math)\.(?:linalg\.)?(?=[a-z]+\()")
_CONDITIONAL = re.compile(
    r"(?:E|Var)\}?\s*(?:\\left)?[\[(][^|\[\]()]*[\w}]\s*(\||\\mid)[^|\[\]()]*[\])]"
)
_PLAIN_MARK = re.compile(
    r"\b(?:sum|mean|norm|abs|sqrt|max|min)\s*\(|(?<!\^)\*|==|\b(?:length|index)\s*$"
)


class Shared(str):
    """A hypothesis for many statements at once, so it may declare names that one of them lacks."""


@dataclass(frozen=True)
class _Part:
    formula: Formula
    latex: bool


def read_statement(claim: object, assume: Iterable[object] | str = ()) -> Statement:
    return read(claim, assume).statement


def read(claim: object, assume: Iterable[object] | str = ()) -> Reading:
    """``claim`` is text, a sympy relation or rows; each hypothesis is text or sympy."""
    given: list[object] = (
        list(assume) if isinstance(assume, Iterable) and not isinstance(assume, str) else [assume]
    )
    texts = [item for item in (claim, *given) if isinstance(item, str)]
    # Each name may also have a role and a domain declared.
    check_counts(hypotheses=len(given) - 2 * (limits.NAMES + 1))
    if given and sum(map(len, texts)) > 2 * limits.CHARACTERS:
        raise TooLargeError(f"over {2 * limits.CHARACTERS:,} characters with the hypotheses")
    has_latex = any(_LATEX_MARK.search(text) for text in texts)
    draft = Draft()
    claims: list[_Part] = []
    hypotheses: list[_Part] = []
    if isinstance(claim, str):
        first, *hypotheses = _parse(claim, "the statement", has_latex)
        claims, has_latex = [first], first.latex
    elif _is_sympy(claim):
        draft.claim += _from_sympy(claim, draft)
    elif given:
        return read(show_claim(read_rows(claim)), given)
    else:
        rows = read_rows(claim)
        return Reading(rows, frozenset(rows.sequences), frozenset(rows.sequences), True)
    shared = 0
    for number, hypothesis in enumerate(given, 1):
        if isinstance(hypothesis, Shared):
            shared += 1
            hypotheses += _parse(hypothesis, f"{_SHARED} {shared}", has_latex)
        elif isinstance(hypothesis, str):
            hypotheses += _parse(hypothesis, f"hypothesis {number}", has_latex)
        elif _is_sympy(hypothesis):
            draft.hypotheses += _from_sympy(hypothesis, draft)
        else:
            raise InputError(f"expected hypothesis {number} as text or a sympy relation")
    _Assembly(draft, claims, hypotheses).run()
    for link in draft.claim:
        if link.op == "!=":
            raise InputError("expected an inequality or an equation, not !=", link.right.place)
    for hypothesis in draft.hypotheses:
        if hypothesis.up_to_constant:
            place, advice = hypothesis.right.place, "name the constant, as in a <= 10*b"
            raise vocabulary.outside("hypotheses that hold up to a constant", place, advice)
    draft.declared = [x for x in draft.declared if not (x.place and _SHARED in x.place.source)]
    statement, ranges = draft.finish(), draft.ranges
    length_named = any((ranges.of_sums, ranges.dimensions, ranges.length_letter))
    length_named |= statement.uses(statement.length) or statement.has_expectation
    return Reading(statement, frozenset(draft.domains), frozenset(draft.roles), length_named)


def read_expression(text: str, source: str, sequences: Iterable[str] = ()) -> Expr:
    """One expression, with these names as sequences unless its own indices say otherwise."""
    # With an index, as in mp_i, letters side by side are a product.
    part, *others = _parse(text, source, prefer_latex=bool(re.search(r"_[ij]\b", text)))
    lists, draft = part.formula.lists, Draft()
    if others or part.formula.relations or len(lists[0]) > 1:
        raise InputError("expected one expression, with no relation", Place(source, text, 0))
    formula = Formula(
        (lists[0], (build.number(0),)), (lexeme("RELATION", ">=", Place(source, text, 0)),)
    )
    _Assembly(draft, [_Part(formula, part.latex)], []).run()
    draft.roles = dict.fromkeys(sequences, "sequence") | draft.roles
    return draft.finish().claim[0].left


def _is_sympy(item: object) -> bool:
    return type(item).__module__.startswith("sympy.") and not getattr(item, "is_Matrix", False)


def _from_sympy(relation: object, draft: Draft) -> list[Relation]:
    # Importing sympy takes a good part of a second, and text does not need it.
    from prover.language.from_sympy import read_sympy

    return read_sympy(relation, draft)


def _parse(text: str, source: str, prefer_latex: bool) -> list[_Part]:
    """Text with no mark of either notation is read in that of its neighbours, if it can be."""
    if not text.strip():
        raise InputError("expected an inequality", Place(source, text, 0))
    if _LATEX_MARK.search(text):
        notations = [True]
    elif _PLAIN_MARK.search(text):
        notations = [False]
    else:
        latex_first = prefer_latex or "E[" in text
        notations = [latex_first, not latex_first]
    errors = []
    for latex in notations:
        try:
            formulas = latex_grammar.parse(text, source) if latex else [_parse_plain(text, source)]
        except InputError as error:
            if condition := _CONDITIONAL.search(text):
                place = Place(source, text, condition.start(1))
                raise vocabulary.outside("conditional expectations", place) from None
            errors.append(error)
            # Letters side by side are a product in LaTeX, so a word must not be taken for one.
            if isinstance(error, TooLargeError) or (not latex and re.search("[A-Za-z]{3}", text)):
                break
        else:
            return [_Part(formula, latex) for formula in formulas]
    raise errors[0]


def _parse_plain(text: str, source: str) -> Formula:
    """Without numpy's prefixes, and with commas for "and". Every column stays where it is."""
    text = _MODULE.sub(lambda prefix: " " * len(prefix[0]), text)
    formula = plain.parse(re.sub(r"(?<=\s)and(?=\s)", ",  ", text), source)
    for node in (node for items in formula.lists for tree in items for node in tree.walk()):
        for base, divisor in pairwise(node.args if node.op == "mul" else ()):
            if base.op == "pow" and base.args[1].value == 1 and divisor.op == "inv":
                if divisor.args[0].op == "number":
                    message = "x^1/2 is half of x; for a root, write x^(1/2)"
                    raise InputError(message, base.args[1].place)
    return formula


def _declared_vectors(formula: Formula) -> Iterator[str]:
    """The x of "x sequence" and of x \\in R^n."""
    for position, relation in enumerate(formula.relations):
        in_space = relation == "in" and formula.lists[position + 1][0].op in ("pow", "sub")
        if in_space or relation == "sequence":
            yield from (item.name for item in formula.lists[position] if item.op == "name")


class _Assembly:
    """Turns parsed formulas into the draft's relations and declarations."""

    def __init__(self, draft: Draft, claims: list[_Part], hypotheses: list[_Part]) -> None:
        self.draft, self.claims, self.named = draft, claims, NamedSums()
        parts = claims + hypotheses
        self.hypotheses = [part for part in hypotheses if not self.named.take(part.formula)]
        trees = [x for part in parts if part.latex for items in part.formula.lists for x in items]
        vectors = [name for part in hypotheses for name in _declared_vectors(part.formula)]
        self.latex = LatexReader(draft, trees, self.named, vectors)
        self.plain_trees = [
            x for part in parts if not part.latex for items in part.formula.lists for x in items
        ]

    def run(self) -> None:
        for part in self.claims:
            self._claim(part)
        for part in self.hypotheses:
            for formula in _separate(part.formula):
                self._hypothesis(formula, part.latex)
        self._refuse_joined_names()

    def _convert(self, trees: Sequence[Expr], latex: bool, claim: bool = False) -> list[Expr]:
        if latex:
            return self.latex.read(trees, claim=claim)
        return [self.named.expand_plain(tree) for tree in trees]

    def _claim(self, part: _Part) -> None:
        lists, relations = part.formula.lists, part.formula.relations
        for items in lists:
            if len(items) > 1:
                message = "expected one inequality; give conditions as hypotheses"
                raise InputError(message, items[1].place)
        check_counts(links=len(relations))
        sides = self._convert([items[0] for items in lists], part.latex, claim=True)
        if not relations or any(r.type == "WORD" or r == "in" for r in relations):
            raise InputError("expected a relation such as <= or >=", _end_of(lists[0][0]))
        self.draft.claim += _links(sides, relations)

    def _hypothesis(self, formula: Formula, latex: bool) -> None:
        lists, relations = formula.lists, formula.relations
        if latex and self._is_quantifier(formula):
            return
        if not relations:
            raise InputError("expected a relation such as <=, or 'real'", _end_of(lists[0][0]))
        if any(len(items) == 1 and is_dots(items[0]) for items in lists):
            raise vocabulary.outside("ordered sequences", relations[0].place)
        if latex:
            lists = tuple(tuple(self.latex.entries(items)) for items in lists)
        if relations[-1].type == "WORD" or "in" in relations:
            if len(relations) > 1 or (relations[0] == "in" and len(lists[1]) > 1):
                raise InputError("expected one condition at a time", relations[-1].place)
            for tree in lists[0]:
                if relations[0] == "in":
                    self._membership(tree, lists[1][0])
                else:
                    self.draft.declare(self._convert([tree], latex)[0], str(relations[0]))
            return
        for (lefts, rights), relation in zip(pairwise(lists), relations, strict=True):
            check_counts(hypotheses=len(lefts) * len(rights))
            for pair in product(lefts, rights):
                left, right = self._convert(pair, latex)
                self._compare(Relation(left, str(relation), right))

    def _compare(self, relation: Relation) -> None:
        small, big = relation.sides
        names = [side.name for side in (small, big) if side.op == "name"]
        if relation.op == "==" and len(names) == 2 and LENGTH in names:
            self.draft.declare(small if big.name == LENGTH else big, "length")
        elif not (_infinity(small) or _infinity(big)):
            self.draft.hypotheses.append(relation)
            # Signs become domains, and don't count.
            check_counts(hypotheses=len(self.draft.hypotheses) - limits.NAMES)
        elif relation.op != "!=":
            # Every number is finite, so x <= infinity says nothing.
            if relation.op == "==" or _infinity(small) == 1 or _infinity(big) == -1:
                advice = "for that norm, write norm(x, inf) or \\|x\\|_\\infty"
                raise vocabulary.outside("infinite values", relation.right.place, advice)
            if big.op == "name" and not _infinity(big):
                self.draft.declare(big, "real")

    def _is_quantifier(self, formula: Formula) -> bool:
        """The i, i \\in S or i = 1, ..., n after "for all"."""
        lists = [x[0] if len(x) == 1 else build.call("list", *x) for x in formula.lists]
        bound = lists[1] if len(lists) == 3 else lists[0]
        if bound.op != "name" or bound.name not in self.latex.indices:
            return False
        if any(bound.name in relation.names() for relation in self.draft.claim):
            return False
        if formula.relations:
            chain = Expr("chain", tuple(lists), " ".join(formula.relations), place=bound.place)
            self.latex.add_limits(latex_limits.limits("sum", chain, None))
        return True

    def _membership(self, tree: Expr, members: Expr) -> None:
        if tree.op == "name" and (members.args or [members])[0].name == "Delta":
            self._simplex(tree, members)
            return
        if members.op == "pow":
            members, dimension = members.args[0], self._convert([members.args[1]], True)[0]
            self.draft.ranges.dimensions.append(interval(build.number(1), dimension))
            if tree.op != "name":
                raise vocabulary.outside("sequences of vectors", tree.place)
            self.draft.set_role(tree, "sequence")
        (subject,) = self._convert([tree], True)
        if members.op == "set" and members.name == "whole":
            self.draft.whole_numbers.append(subject)
        elif members.op == "set":
            self.draft.declare(subject, members.name)
        elif members.op == "brackets" and members.name[0] in "([" and members.args[0].op == "list":
            self._between(subject, members)
        elif members.name == "\\{\\}":
            advice = "write an equation, such as x^2 = 1"
            raise vocabulary.outside("finite sets of values", members.place, advice)
        else:
            raise InputError("expected \\mathbb{R}, \\mathbb{R}^n or an interval", members.place)

    def _simplex(self, point: Expr, simplex: Expr) -> None:
        if simplex.op != "name":
            end = self._convert([simplex.args[1]], True)[0]
            size = interval(build.number(1), end)
            # The simplex of dimension n - 1 has n coordinates; elsewhere n counts them itself.
            self.draft.ranges.dimensions.append(
                replace(size, offset=0) if size.offset == -1 and size.letter else size
            )
        self.draft.ranges.whole_vectors.append(point)
        self.draft.set_role(point, "sequence")
        self.draft.declare(point, "nonnegative")
        self.draft.hypotheses.append(Relation(build.call("sum", point), "==", build.number(1)))

    def _between(self, subject: Expr, members: Expr) -> None:
        ends = self._convert(members.args[0].args, True)
        if len(ends) != 2:
            raise InputError("expected an interval with two ends", members.place)
        low, high = ends
        if subject.op == "name":
            self.draft.declare(subject, "real")
        if _infinity(low) != -1:
            op = "<" if members.name[0] == "(" else "<="
            self.draft.hypotheses.append(Relation(low, op, subject))
        if _infinity(high) != 1:
            op = "<" if members.name[1] == ")" else "<="
            self.draft.hypotheses.append(Relation(subject, op, high))

    def _refuse_joined_names(self) -> None:
        """xy beside x and y is far more likely a product than a third name."""
        draft = self.draft
        names = {name for relation in draft.claim + draft.hypotheses for name in relation.names()}
        for node in (node for tree in self.plain_trees for node in tree.walk()):
            if node.op == "name" and len(node.name) > 1 and node.name not in draft.roles:
                if all(letter in names for letter in node.name):
                    message = f"expected {'*'.join(node.name)}; if {node.name} is one name, "
                    raise InputError(
                        message + f"assume '{node.name} sequence' or scalar", node.place
                    )


def _infinity(expr: Expr) -> int:
    """1 for infinity, -1 for minus infinity, and otherwise 0."""
    if expr.op == "neg":
        return -_infinity(expr.args[0])
    return expr.op == "infinity" or (expr.op == "name" and expr.name in vocabulary.INFINITY_WORDS)


def _links(sides: Sequence[Expr], relations: Sequence[Lexeme]) -> list[Relation]:
    pairs = zip(pairwise(sides), relations, strict=True)
    return [Relation(left, str(op), right) for (left, right), op in pairs]


def _end_of(expr: Expr) -> Place | None:
    place = expr.place
    return place and Place(place.source, place.text, len(place.text.rstrip()))


def _separate(formula: Formula) -> Iterator[Formula]:
    """``x > 0, y > 0`` is two conditions, and ``0 < x, y < 1`` is one."""
    lists, relations, start = list(formula.lists), formula.relations, 0
    for position in range(1, len(lists) - 1):
        items = lists[position]
        if len(items) > 1 and (lists[position - 1][-1].names() or not items[0].names()):
            if items[0].names() and relations[position - 1] != "in" and len(items) > 2:
                raise InputError("expected one condition at a time", items[1].place)
            yield Formula((*lists[start:position], items[:1]), relations[start:position])
            lists[position], start = items[1:], position
    yield Formula(tuple(lists[start:]), relations[start:])
