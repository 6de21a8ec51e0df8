"""From LaTeX trees to terms in letters."""

from dataclasses import replace
from math import factorial
from typing import assert_never

from prover.errors import InputError
from prover.kernel.terms import Apply, Defined, Entry, Neg, Pow, Range, Reduce, Term, Var
from prover.language import build, dots, letters, sets, vocabulary
from prover.language.draft import Draft
from prover.language.latex import applications, events, limits, products, vectors
from prover.language.latex.scope import Scope
from prover.language.latex.survey import Survey, is_event
from prover.language.latex.tree import (
    Chain,
    Function,
    Group,
    Letter,
    Listing,
    Mark,
    Negated,
    NumberSet,
    Numeral,
    Operator,
    Root,
    Row,
    Stacked,
    Sub,
    Sup,
    Terms,
    Tree,
    inside,
    is_mark,
    label,
    labelled,
    listed,
    name_of,
    split_power,
    unbraced,
)
from prover.language.letters import DOTS, INFINITY, UNNAMED

# A binomial coefficient with more factors than this becomes a product over a range.
_WRITTEN_OUT_FACTORS = 12
_OTHER_NORMS = ("op", "tv", "sp", "tr", "nuc", "lip", "max", "min")


class Lowering:
    """Gives trees their meaning, and tells the draft what it learns of their letters."""

    def __init__(self, draft: Draft, survey: Survey) -> None:
        self.draft, self.survey = draft, survey
        # The bare letters of a hypothesis, which may be numbers or stand for each entry.
        self.loose: list[Letter] = []
        # The bars that the claim uses for a vector's length. Only those may be so in a hypothesis.
        self._lengths: set[Tree] = set()

    def term(self, tree: Tree, scope: Scope) -> Term:
        """The term in letters for a tree that stands in this scope."""
        match tree:
            case Numeral():
                return build.number(tree.value, tree.place)
            case Letter():
                return self._letter(tree, scope)
            case Row():
                return products.product(self, tree.items, scope)
            case Terms():
                return self._sum(tree, scope)
            case Negated():
                return Neg(self.term(tree.operand, scope))
            case Sub():
                return self._subscripted(tree, scope)
            case Sup():
                return Pow(self.term(tree.base, scope), self.term(tree.script, scope))
            case Stacked():
                _refuse_derivative(tree)
                above, below = self.term(tree.above, scope), self.term(tree.below, scope)
                return build.over(above, below) if tree.kind == "frac" else _binomial(above, below)
            case Root():
                degree = self.term(tree.degree, scope) if tree.degree else build.number(2)
                exponent = build.over(build.number(1), degree)
                return Pow(self.term(tree.radicand, scope), exponent, place=tree.place)
            case Group():
                return self._group(tree, scope)
            case Mark():
                if tree.kind == "top":
                    raise vocabulary.outside("matrices", tree.place)
                if tree.kind not in ("dots", "infinity"):
                    raise InputError("expected a number here, and not a set", tree.place)
                return replace(DOTS if tree.kind == "dots" else INFINITY, place=tree.place)
            case Operator() | Function():
                raise InputError("expected something for this to act on", tree.place)
            case Listing():
                raise vocabulary.outside("tuples and functions of several arguments", tree.place)
            case Chain() | NumberSet():
                raise InputError("expected one expression here", tree.place)
        assert_never(tree)

    def _letter(self, letter: Letter, scope: Scope) -> Term:
        """A bare letter. In the claim or in a sum, having no index makes it a scalar."""
        name, place = letter.name, letter.place
        if name in scope.hidden:
            raise InputError("expected no outer index in here; write it out as a sum", place)
        if letter.font == "operator" or name in self.draft.functions:
            advice = f"write {name}(...), and define it in a hypothesis"
            raise vocabulary.outside("unknown functions", place, advice)
        if name.endswith("_bar"):
            self.draft.summaries[name] = "mean"
        if name in scope.letters or name in scope.formals or scope.is_whole:
            return Var(name, place=place)
        if name in self.draft.totals:
            return Apply(vocabulary.OWN + name, place=place)
        if name in self.survey.sets:
            raise InputError(f"{name} is a set; for its size, write |{name}|", place)
        if scope.inside or scope.in_claim:
            if name in self.survey.vectors and not self.survey.random:
                self.draft.roles.setdefault(name, "sequence")
            if name not in self.survey.indices:
                self.draft.set_role(name, "scalar", place)
        else:
            self.loose.append(letter)
        return Var(name, place=place)

    def _sum(self, tree: Terms, scope: Scope) -> Term:
        """A sum of terms, with one aggregate for each stretch around dots."""
        terms = [self.term(item, scope) for item in tree.items]
        # The indices of the sums so far that have no bracket around them.
        ended: set[str] = set()
        for item, term in zip(tree.items, terms, strict=True):
            if ended and (stray := ended & letters.free_letters(term) - scope.letters):
                message = f"this {min(stray)} stands outside the sum before it; "
                raise InputError(message + "bracket the whole summand", item.place)
            row = item.operand if isinstance(item, Negated) else item
            if isinstance(row, Row) and any(isinstance(x, Operator) for x in row.items):
                ended |= {x.letter for x in term.walk() if isinstance(x, Reduce)} - self.survey.ends
        return build.add(dots.gathered("sum", terms))

    def _subscripted(self, tree: Sub, scope: Scope) -> Term:
        """A norm, an indicator, a vector on a set, a name with a label, or else an entry."""
        base, script, name = tree.base, tree.script, name_of(tree.base)
        if isinstance(base, Group) and base.brackets == "||||":
            return self._norm(base, script, scope)
        if applications.is_indicator(base) and is_event(inside(script, "\\{\\}") or script):
            return events.event(self, script, scope)
        if not name:
            raise InputError("expected a letter or a norm before this subscript", script.place)
        if scope.is_whole and self._is_set(script):
            self.draft.set_role(name, "sequence", base.place)
            member = events.in_set(self, Var(UNNAMED), script, scope)
            return sets.restricted(Var(name, place=base.place), member)
        used = set(script.letters())
        if not self.draft.definitions.is_family(name):
            if self._is_sample_mean(tree, scope):
                return self.term(base, scope)
            self._refuse_odd_subscript(tree, scope)
            is_word = isinstance(script, Operator | Row) and not label(script)[:1].isdigit()
            is_word |= isinstance(script, Letter) and bool(script.font)
            if used.isdisjoint(scope.letters | scope.formals) and (is_word or scope.is_whole):
                if label(script) or scope.is_whole:
                    return self._labelled(tree, scope)
        # Its letters get no role here: they may be indices, whole numbers or labels.
        index = self.term(script, replace(scope, inside="", formals=scope.formals | used))
        # In n_1 + ... + n_k = n, the sequence needs a name other than the number's.
        is_both = name in self.survey.both and name not in self.draft.totals
        return Entry(f"{name}_seq" if is_both else name, index, place=base.place)

    def _is_sample_mean(self, tree: Sub, scope: Scope) -> bool:
        """Whether it is like \\bar X_n, where X is a sequence and all sums run to n."""
        name, size, survey = name_of(tree.base), name_of(tree.script), self.survey
        if not name.endswith("_bar") or name in survey.indexed or size in scope.letters:
            return False
        return name.removesuffix("_bar") in survey.indexed and (survey.ends or {"n"}) == {size}

    def _refuse_odd_subscript(self, tree: Sub, scope: Scope) -> None:
        """Refuses double indices, order statistics, and an index in a norm or under E."""
        name, script, survey = name_of(tree.base), tree.script, self.survey
        used = set(script.letters())
        is_double = isinstance(script, Row) and all(map(name_of, script.items))
        if isinstance(script, Listing) or (
            is_double and used & (survey.indices | scope.letters) and len(used) == 2
        ):
            raise vocabulary.outside("double indices", script.place)
        if inside(script, "()", "[]"):
            advice = "assume the sequence ordered"
            raise vocabulary.outside("order statistics", script.place, advice)
        is_outer = scope.is_whole and used & (scope.hidden | survey.indices - scope.letters)
        is_of_vectors = scope.in_norm and name not in survey.numbers & survey.in_norms
        if is_outer or (is_of_vectors and used & scope.letters):
            raise applications.index_in_whole(name, script)

    def _is_set(self, tree: Tree) -> bool:
        """Whether the tree stands for a set of indices."""
        if any(is_mark(x, "cup", "cap", "without") for x in tree.children):
            return True
        if isinstance(content := inside(tree, "\\{\\}"), Chain):
            return "|" in content.formula.relations
        return labelled(split_power(tree)[0]).removesuffix("_bar") in self.survey.sets

    def _labelled(self, tree: Sub, scope: Scope) -> Term:
        """A letter whose subscript is a part of its name."""
        name, word = labelled(tree), label(tree.script)
        if not vocabulary.NAME.fullmatch(name):
            raise vocabulary.outside("computed subscripts", tree.script.place)
        if name_of(tree.base) == "e" and scope.in_norm and name not in self.draft.stated_roles:
            advice = f"for any vector, assume '{name} sequence'"
            raise vocabulary.outside("basis vectors", tree.place, advice)
        if word == "max" or word == "min":
            self.draft.summaries[name] = word
        elif name_of(tree.base) in self.survey.indexed and (word.isdigit() or word == "n"):
            if name not in self.survey.applied:
                message = f"{name} may be an entry of {name_of(tree.base)} or a vector of its own"
                raise InputError(f"{message}; use another letter", tree.place)
        return self._letter(Letter(name, place=tree.place), scope)

    def _group(self, tree: Group, scope: Scope) -> Term:
        """What a pair of delimiters, an overline or a mark such as ! makes of its content."""
        brackets, content, place = tree.brackets, tree.content, tree.place
        if brackets == "||||":
            return self._norm(tree, None, scope)
        if brackets == "||":
            return self._between_bars(tree, scope)
        if brackets in ("⌊⌋", "⌈⌉"):
            function = "floor" if brackets == "⌊⌋" else "ceil"
            return Apply(function, (self.term(content, scope),), place=place)
        if brackets == "+":
            operand = self.term(content, scope)
            self.draft.note_sign_matters(operand)
            return Apply("greatest", (operand, build.number(0)), place=place)
        if brackets == "#":
            return self._size(content, scope)
        if brackets == "!" and isinstance(content, Group) and content.brackets == "!":
            raise vocabulary.outside("double factorials", place, "write a product")
        if brackets == "!":
            span = Range((build.number(1), self.term(content, scope.for_number())))
            return Reduce("prod", Var(letters.COUNTER), span, letters.COUNTER, place=place)
        if brackets == "[]" and is_event(content):
            return events.event(self, content, scope)
        if brackets == "<>" and len(listed(content)) == 2:
            factors = [self._vector(operand, scope) for operand in listed(content)]
            self.draft.inner_products.append(Reduce("sum", build.mul(factors), place=place))
            return self.draft.inner_products[-1]
        if brackets in ("<>", "bar") and not isinstance(content, Listing):
            return Defined("mean", (self._vector(content, scope),), place=place)
        if brackets in ("[]", "\\{\\}") and _needs_no_brackets(content):
            message = (
                "these brackets may be a floor or a fractional part; write \\lfloor, or drop them"
            )
            raise InputError(message, place)
        if brackets in ("<>", "(]", "[)"):
            raise InputError("expected matching brackets, or an inner product", place)
        return self.term(content, scope)

    def _between_bars(self, tree: Group, scope: Scope) -> Term:
        """The size of a set, the length of a vector, or an absolute value."""
        content, survey = tree.content, self.survey
        if self._is_set(content):
            return self._size(content, scope)
        if isinstance(content, Letter) and (content.font == "cal" or content.name == "Omega"):
            if content.name not in self.draft.stated_roles:
                advice = "write the sums over it, or n for the length"
                raise InputError(f"this may be the size of a set; {advice}", tree.place)
        is_vector = vectors.is_vector(content, survey.vectors - self.draft.totals, survey)
        if is_vector and not (survey.random or scope.is_whole):
            if scope.in_claim:
                self._lengths.add(tree)
            if tree not in self._lengths:
                message = "these bars may be a norm or hold each entry; write \\|x\\| or |x_i|"
                raise InputError(message, tree.place)
            return self._norm(tree, None, scope)
        return Apply("abs", (self.term(content, scope),), place=tree.place)

    def _size(self, tree: Tree, scope: Scope) -> Term:
        """How many members a set has, which may be given as in \\{i : x_i > 0\\}."""
        if not (content := inside(tree, "\\{\\}")):
            return sets.size(events.in_set(self, Var(UNNAMED), tree, scope))
        over = limits.Limits(self, scope, ()).read(limits.conditions_in(content))
        letter, span = over[-1]
        count = Reduce("sum", span.condition or build.number(1), place=tree.place)
        return letters.nested(count, (*over[:-1], (letter, Range(span.ends))))

    def _norm(self, bars: Group, script: Tree | None, scope: Scope) -> Term:
        """The norm of what the bars hold, of the order in the ``script``, or else 2."""
        if isinstance(script, Sub | Sup) and name_of(script.base) in ("ell", "l", "L"):
            if name_of(script.base) == "L":
                advice = "write E[|X|^2]^{1/2} for a random variable, or \\|x\\|_2 for a sequence"
                raise vocabulary.outside("norms of functions", script.place, advice)
            script = script.script
        vector = self._vector(bars.content, scope)
        if is_mark(script, "infinity"):
            return Defined("max_norm", (vector,), place=bars.place)
        if script and _names_another_norm(script):
            advice = "write it out, as in \\frac12 \\|p - q\\|_1"
            raise vocabulary.outside("norms with a name for a subscript", script.place, advice)
        order = self.term(script, scope.for_number()) if script else build.number(2)
        return Defined("norm", (vector,), (order,), place=bars.place)

    def _vector(self, tree: Tree, scope: Scope) -> Term:
        """The operand of a norm, an inner product or a mean. Its letters may be sequences."""
        # In \|x \cdot y\|_1 the product can only be entry by entry.
        is_product = (
            isinstance(tree, Row) and len(tree.items) == 3 and is_mark(tree.items[1], "dot")
        )
        return self.term(tree, scope.whole("bare" if is_product else "norm"))


def _needs_no_brackets(tree: Tree) -> bool:
    """Whether it is like x, 2x, n/2 or a root of n, so that brackets must mean something."""
    if isinstance(tree, Stacked) and isinstance(tree.below, Numeral):
        tree = tree.above
    elif isinstance(tree, Root):
        tree = unbraced(tree.radicand)
    elif isinstance(tree, Row):
        named = [x for x in tree.items if not (isinstance(x, Numeral) or is_mark(x, "slash"))]
        tree = named[0] if len(named) == 1 else tree
    return bool(labelled(tree))


def _names_another_norm(script: Tree) -> bool:
    """Whether a norm's subscript is a name, such as TV or F, and no order."""
    found = [node for node in script.walk() if isinstance(node, Letter)]
    if label(script).lower() in _OTHER_NORMS:
        return True
    return any(x.name[0].isupper() or x.font or x.name == "psi" for x in found)


def _refuse_derivative(tree: Stacked) -> None:
    above, below = unbraced(tree.above), unbraced(tree.below)
    firsts = (x.items[0] if isinstance(x, Row) else x for x in (above, below))
    if isinstance(below, Row) and all(name_of(split_power(x)[0]) == "d" for x in firsts):
        if isinstance(split_power(below.items[1])[0], Letter | Sub):
            raise vocabulary.outside("derivatives", tree.place, "for a product, write d \\cdot")


def _binomial(top: Term, count: Term) -> Term:
    """The polynomial x (x - 1) ... (x - k + 1) / k!, written out if k is a small number."""
    times = build.literal(count)
    if times is not None and (times < 0 or times.denominator != 1):
        raise InputError("expected a whole number as the lower entry", count.place)
    if times is None or times not in range(1, _WRITTEN_OUT_FACTORS + 1):
        index = Var(letters.COUNTER)
        factor = build.over(build.add([top, build.number(1), Neg(index)]), index)
        return Reduce("prod", factor, Range((build.number(1), count)), letters.COUNTER)
    factors = [top, *(build.add([top, build.number(-step)]) for step in range(1, int(times)))]
    return build.over(build.mul(factors), build.number(factorial(int(times))))
