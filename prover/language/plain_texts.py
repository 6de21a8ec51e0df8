"""The texts of one statement that are in plain syntax."""

import re
from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise, product

from prover.errors import InputError
from prover.kernel.statement import Relation, Shape, check_counts
from prover.kernel.terms import Apply, Call, Entry, Inv, Mul, Number, Pow, Reduce, Term, Var
from prover.language import build, letters, plain, vocabulary
from prover.language.draft import Draft
from prover.language.letters import LENGTH
from prover.language.parsing import Formula, ItemKind, check_chain, end_of, separate

_MODULE = re.compile(r"\b(?:np|numpy|math)\.(?:linalg\.)?(?=[a-z]+\d*\(|pi\b|e\b)")
_AND = re.compile(r"(?<=\s)and(?=\s)")


def parse(text: str, source: str) -> Formula[Term]:
    """A user's formula, which may also have numpy's prefixes, and "and" for a comma.

    These are replaced by text of the same length, so that errors have the right columns.
    """
    text = _MODULE.sub(lambda prefix: " " * len(prefix[0]), text)
    formula = plain.parse(_AND.sub(",  ", text), source)
    for node in (node for item in formula.items for node in item.walk()):
        for base, divisor in pairwise(node.factors if isinstance(node, Mul) else ()):
            if isinstance(base, Pow) and build.literal(base.exponent) in (1, -1):
                if isinstance(divisor, Inv) and isinstance(divisor.operand, Number):
                    message = "x^1/2 is half of x; for a root, write x^(1/2)"
                    raise InputError(message, base.exponent.place)
    return replace(formula, breaks=_breaks(formula, text))


def _breaks(formula: Formula[Term], text: str) -> frozenset[int]:
    """The positions of the pairs that "and" joins between two relations, as in 1 < a and b < 2."""
    return frozenset(
        position
        for position, (before, after) in enumerate(pairwise(formula.relations), 1)
        if len(formula.lists[position]) == 2
        and _AND.search(text, before.place.offset, after.place.offset)
    )


class PlainTexts:
    """Takes formulas into a draft: at once their declarations and definitions, the rest later."""

    def __init__(
        self, draft: Draft, claim: Formula[Term] | None, hypotheses: Sequence[Formula[Term]]
    ) -> None:
        self._draft = draft
        parts = [part for formula in hypotheses for part in separate(formula, _kind)]
        for part in parts:
            if part.relations and part.relations[-1].type == "WORD":
                self._declare(part)
        for formula in [*([claim] if claim else []), *parts]:
            for item in formula.items:
                self._note_names(item)
        self._fix_length([x for part in [*parts, *([claim] if claim else [])] for x in part.items])
        self._definitions = [part for part in parts if self._define(part)]

    def _fix_length(self, terms: Sequence[Term]) -> None:
        """Makes n the length if some sums have limits and others, which run over all, have none."""
        draft, aggregates = self._draft, [x for term in terms for x in term.walk() if x.bound]
        limited = [isinstance(x, Reduce) and bool(x.range.ends) for x in aggregates]
        is_named = draft.length_letter or "n" in draft.stated_roles | draft.real_numbers
        if any(limited) and not all(limited) and not is_named:
            draft.dimensions.append(("", Var("n")))

    def _declare(self, formula: Formula[Term]) -> None:
        """Takes in a declaration such as "x, y real" or "f convex on positive numbers"."""
        if len(formula.relations) > 1:
            raise InputError("expected one condition at a time", formula.relations[-1].place)
        word, _, domain = str(formula.relations[0]).partition(" ")
        for item in formula.items:
            if domain and isinstance(item, Var):
                shape = Shape(
                    "convex" if word == "convex" else "concave",
                    "positive" if domain == "positive" else "nonnegative",
                )
                self._draft.declare_function(item.name, shape)
            else:
                # With a role, x_i is a name of its own.
                is_role = word in ("sequence", "scalar")
                self._draft.declare(item if is_role else self.term(item), word)

    def _note_names(self, term: Term) -> None:
        """Tells the draft of the term's names, its inner products, and any free index i."""
        draft = self._draft
        for node, around in letters.scoped(term):
            positions: list[Term | None] = []
            if isinstance(node, Var) and not letters.is_bound(node.name, around):
                draft.plain_names.setdefault(node.name, node.place)
            elif isinstance(node, Entry):
                draft.set_role(node.name, "sequence", node.place)
                draft.plain_names.setdefault(node.name, node.place)
                positions = [node.index]
            elif isinstance(node, Reduce):
                positions = [*(node.range.ends or ()), node.range.condition]
                if node.place and node.place.text.startswith("dot", node.place.offset):
                    draft.inner_products.append(node)
                around = (*around, (node.letter, node.range))
            # A free i in a subscript or in a limit is the index of the whole statement.
            if any(x and "i" in letters.free_letters(x) for x in positions):
                if not (letters.is_bound("i", around) or draft.index or "i" in draft.stated_roles):
                    draft.declare(Var("i"), "index")

    def _define(self, formula: Formula[Term]) -> bool:
        """Keep the formula as a definition, if it is like F(k) == sum(m^k) or F_k == sum(m^k)."""
        if formula.relations != ("==",) or len(formula.items) != 2:
            return False
        draft, (named, meaning) = self._draft, formula.items
        name, args = self._defined_name(named, meaning)
        formals = [x.name for x in args if isinstance(x, Var)]
        if not name or len({*formals}) < len(args) or not {*formals} <= {*meaning.names()}:
            return False
        is_sum = len(formals) == 1 and letters.has_aggregate(meaning) and meaning.names()[1:]
        if isinstance(named, Var) or is_sum:
            draft.definitions.families.add(name)
        draft.definitions.define(name, formals, self.term(meaning), named.place)
        return True

    def _defined_name(self, named: Term, meaning: Term) -> tuple[str, tuple[Term, ...]]:
        """The name and the arguments, if the left side of an equation could be a definition's."""
        draft = self._draft
        if isinstance(named, Call) and named.function not in (*draft.functions, "len"):
            return named.function, named.args
        if isinstance(named, Apply) and named.function.startswith(vocabulary.OWN):
            return named.function.removeprefix(vocabulary.OWN), named.args
        if isinstance(named, Var) and named.name not in draft.roles:
            name, _, suffix = named.name.rpartition("_")
            members = [x for x in draft.plain_names if x.rpartition("_")[0] == name]
            if letters.has_aggregate(meaning) or len(members) > 1:
                return name, (Var(suffix),)
        return "", ()

    def take_claim(self, formula: Formula[Term]) -> None:
        """Adds the links of the claim to the draft."""
        check_chain(formula, lambda term: term.place)
        self._draft.assert_chain(map(self.term, formula.items), formula.relations)

    def take_hypothesis(self, formula: Formula[Term]) -> None:
        """Adds a hypothesis to the draft, but for the declarations and definitions in it."""
        for part in separate(formula, _kind):
            if not part.relations:
                raise InputError(
                    "expected a relation such as <=, or 'real'", end_of(part.items[0].place)
                )
            if part.relations[-1].type == "WORD" or part in self._definitions:
                continue
            for (lefts, rights), op in zip(pairwise(part.lists), part.relations, strict=True):
                check_counts(hypotheses=len(lefts) * len(rights))
                for left, right in product(lefts, rights):
                    _refuse_two_subscripts(build.add([left, right]))
                    self._draft.suppose(Relation(self.term(left), str(op), self.term(right)))

    def term(self, term: Term) -> Term:
        """The term with the length for len(x), and an entry for x_i."""
        if not any(isinstance(x, Call) or _subscript(x) for x in term.walk()):
            return term
        _refuse_two_subscripts(term)
        scopes = {id(node): around for node, around in letters.scoped(term)}

        def change(node: Term) -> Term | None:
            if isinstance(node, Call) and node.function == "len":
                return LENGTH
            if (
                isinstance(node, Var)
                and (letter := _subscript(node))
                and node.name not in self._draft.stated_roles
            ):
                if letters.is_bound(letter, scopes[id(node)]):
                    return Entry(node.name[:-2], Var(letter), place=node.place)
                return Var(node.name[:-2], place=node.place)
            return None

        return build.rewrite(term, change)


def _subscript(term: Term) -> str:
    """The i of a name like x_i, or the j of x_j, and otherwise ""."""
    return term.name[-1] if isinstance(term, Var) and term.name[-2:] in ("_i", "_j") else ""


def _refuse_two_subscripts(term: Term) -> None:
    """Refuses x_i beside y_j in one sum, where both would mean the entry at its one index."""
    seen: dict[int, str] = {}
    for node, around in list(letters.scoped(term)):
        if (letter := _subscript(node)) and not letters.is_bound(letter, around):
            if seen.setdefault(id(around), letter) != letter:
                message = "for two indices, name each, as in sum(sum(x[i]*x[j] for j) for i)"
                raise InputError(message, node.place)


def _kind(term: Term) -> ItemKind:
    return "other" if term.names() else "number"
