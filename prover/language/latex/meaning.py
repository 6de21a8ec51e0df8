"""What the letters of a LaTeX formula mean: which are indexed, and how far each sum reaches."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

from prover.errors import InputError
from prover.kernel.syntax import Expr
from prover.language import build, vocabulary
from prover.language.draft import Draft
from prover.language.latex import dots as latex_dots
from prover.language.latex import limits as latex_limits
from prover.language.latex import runs as latex_runs
from prover.language.latex.limits import Operator, unwrapped
from prover.language.latex.vectors import Vectors, is_ones, under_expectation
from prover.language.named_sums import NamedSums
from prover.language.plain import covariance
from prover.language.printing import show_number
from prover.language.ranges import INDEX, LENGTH, Range, interval

# The indices of the sums around a node, innermost last. A norm or E has the index "".
Scope = tuple[str, ...]


class LatexReader:
    """Turns LaTeX trees into kernel expressions, and tells the draft what it learns."""

    def __init__(
        self,
        draft: Draft,
        trees: Sequence[Expr],
        named: NamedSums,
        vectors: Iterable[str],
    ) -> None:
        """``vectors`` are the letters that are declared as such."""
        self._draft, self._named = draft, named
        nodes = [node for tree in trees for node in tree.walk()]
        operators = [op for node in nodes if (op := latex_limits.operator(node))]
        self.sets = {op.set_name for op in operators if op.set_name}
        self.indices = {"i", "j", *(op.index for op in operators if op.index)}
        self._ends = {op.end.name for op in operators if op.end}
        self._vectors: set[str] = set()
        self._free: dict[str, Expr] = {}
        self._in_claim = False
        self._letters: list[Expr] = []
        self._unapplied = latex_runs.unapplied_letters(nodes)
        latex_runs.refuse_second_readings(nodes)
        entries = [n.args for n in nodes if n.op == "sub" and n.args[0].op == "name"]
        indexed = {base.name for base, script in entries if script.name in self.indices}
        self._whole = Vectors(trees, {*indexed, *vectors}, self._is_set_or_total)
        self._random = under_expectation(trees)
        bars = [n for n in nodes if n.op == "brackets" and n.name == "bar"]
        self._averaged = {name for node in bars for name in node.names()}

    def _is_set_or_total(self, letter: str) -> bool:
        return letter in self.sets or bool(self._named(build.name(letter)))

    def read(self, trees: Sequence[Expr], *, claim: bool = False) -> list[Expr]:
        """The sides of one relation or chain. They may share one free index."""
        self._free, self._in_claim, self._letters = {}, claim, []
        if not self._random:
            trees = [self._whole.rewrite(tree, claim=claim) for tree in trees]
        sides = [self._convert(tree, ()) for tree in trees]
        # In x_i \le M the index tells that M is a number.
        for letter in self._letters if self._free else ():
            if letter.name not in self._whole.likely | self._vectors:
                self._draft.roles.setdefault(letter.name, "scalar")
        if len(self._free) > 1:
            place = list(self._free.values())[1].place
            raise vocabulary.outside("ordered sequences and relations between entries", place)
        return sides

    def entries(self, items: Sequence[Expr]) -> list[Expr]:
        """A list, with a_1, ..., a_n replaced by a_i."""
        items = list(items)
        while any(map(latex_dots.is_dots, items)):
            pattern = self._pattern(items)
            entry = build.substitute(pattern.general, {INDEX: build.name("i")})
            items[pattern.first : pattern.last + 1] = [entry]
        return items

    def _pattern(self, items: Sequence[Expr]) -> latex_dots.Pattern:
        pattern = latex_dots.find_pattern(items)
        self._ends.add(pattern.end.name)
        self.add_limits(Operator("sum", None, start=pattern.start, end=pattern.end))
        return pattern

    def add_limits(self, operator: Operator, scope: Scope = ()) -> None:
        ranges = self._draft.ranges.of_sums
        if operator.set_name:
            self._draft.ranges.on_set.add(operator.place)
            ranges.append(Range(set_name=operator.set_name, place=operator.place))
        elif operator.end:
            ranges.append(
                interval(*(self._convert(x, scope) for x in (operator.start, operator.end)))
            )

    def _convert(self, node: Expr, scope: Scope) -> Expr:
        if (meaning := self._named_sum(node, scope)) is not None:
            return meaning
        if latex_limits.operator(node):
            raise InputError("expected something for this operator to act on", node.place)
        match node.op:
            case "number" | "infinity":
                return Expr(node.op, value=node.value, place=node.place)
            case "name":
                return self._letter(node, scope)
            case "sub":
                return self._subscripted(node, scope)
            case "run":
                return self._run(node.args, scope)
            case "add":
                return self._add(list(node.args), scope)
            case "brackets":
                return self._brackets(node, scope)
            case "fraction":
                above, below = (self._convert(arg, scope) for arg in node.args)
                return build.mul(
                    [*(above.args if above.op == "mul" else [above]), build.inv(below)]
                )
            case "neg" | "pow":
                return replace(node, args=tuple(self._convert(arg, scope) for arg in node.args))
            case "dots":
                raise vocabulary.outside(vocabulary.OUTSIDE["prod"], node.place)
            case "list":
                raise vocabulary.outside("tuples and functions of several arguments", node.place)
        raise InputError("expected one expression here", node.place)

    def _named_sum(self, node: Expr, scope: Scope) -> Expr | None:
        if scope[-1:] == ("",) and node.op == "name":
            return None
        return self._named.put_in(node, lambda meaning: self._convert(meaning, ()))

    def _letter(self, node: Expr, scope: Scope) -> Expr:
        name = node.name
        if name in scope:
            self._demand_innermost(name, node, scope)
            return build.name(INDEX, node.place)
        base = name.removesuffix("_bar")
        if name == "top":
            raise vocabulary.outside("matrices", node.place)
        sequences = self._whole.likely | self._vectors | self._averaged
        if base != name and (base in sequences or self._draft.roles.get(base) == "sequence"):
            return build.call("mean", build.name(base, node.place))
        if scope[-1:] == ("",):
            self._vectors.add(name)
        elif scope or self._in_claim:
            if name in self._whole.sure and not self._random:
                self._draft.roles.setdefault(name, "sequence")
            self._draft.set_role(node, "scalar")
        else:
            self._letters.append(node)
        return node

    def _demand_innermost(self, index: str, node: Expr, scope: Scope) -> None:
        if scope[-1] != index:
            raise vocabulary.outside("nested sums", node.place)

    def _subscripted(self, node: Expr, scope: Scope) -> Expr:
        base, script = node.args[0], unwrapped(node.args[1])
        if base.op == "brackets" and base.name == "||||":
            return self._norm(base, self._convert(latex_limits.norm_order(script), ()), scope)
        if base.op != "name":
            raise InputError("expected a letter or a norm before this subscript", script.place)
        if script.op == "operator" and script.name in ("max", "min"):
            if base.name in self._vectors or self._draft.roles.get(base.name) == "sequence":
                return build.call(script.name, base)
            return self._letter(build.name(f"{base.name}_{script.name}", base.place), scope)
        if script.op == "name" and script.name in self.sets and scope[-1:] == ("",):
            self._draft.set_role(base, "sequence")
            self._draft.ranges.of_sums.append(Range(set_name=script.name, place=script.place))
            return base
        if script.op == "name" and self._is_index(script.name, base.name, scope):
            return self._entry(base, script, scope)
        if any(name in scope or name == INDEX for name in script.names()):
            raise vocabulary.outside("shifted, permuted and double indices", script.place)
        parts = script.args if script.op == "run" else (script,)
        suffix = "".join(
            part.name if part.op == "name" else show_number(part.value) for part in parts
        )
        plain = all(part.op in ("name", "number") for part in parts)
        if not plain or not vocabulary.NAME.fullmatch(f"{base.name}_{suffix}"):
            raise vocabulary.outside("single entries and computed subscripts", script.place)
        return self._letter(build.name(f"{base.name}_{suffix}", base.place), scope)

    def _is_index(self, letter: str, base: str, scope: Scope) -> bool:
        is_sequence = base in self._vectors or self._draft.roles.get(base) == "sequence"
        free = letter in self.indices or (is_sequence and letter not in self._ends)
        return letter in scope or free

    def _entry(self, base: Expr, index: Expr, scope: Scope) -> Expr:
        if scope[-1:] == ("",) and index.name not in scope:
            message = (
                f"expected no index in a norm or E: is each {base.name}_{index.name} a vector?"
            )
            raise InputError(message, index.place)
        if scope:
            self._demand_innermost(index.name, index, scope)
        else:
            self._free.setdefault(index.name, index)
        self._draft.set_role(base, "sequence")
        return base

    def _brackets(self, node: Expr, scope: Scope) -> Expr:
        (content,) = node.args
        if node.name == "||||":
            return self._norm(node, build.number(2), scope)
        if node.name == "||":
            if content.op == "name" and content.name in self.sets:
                return build.name(LENGTH, node.place)
            return Expr("abs", (self._convert(content, scope),), place=node.place)
        if node.name == "<>" and content.op == "list" and len(content.args) == 2:
            factors = [self._vector(arg, scope) for arg in content.args]
            if self._names_a_set(content):
                self._draft.ranges.on_set.add(node.place)
            return Expr("sum", (build.mul(factors),), place=node.place)
        if node.name in ("<>", "bar") and content.op != "list":
            return Expr("mean", (self._vector(content, scope),), place=node.place)
        if node.name in ("<>", "(]", "[)"):
            raise InputError("expected matching brackets, or an inner product", node.place)
        return self._convert(content, scope)

    def _norm(self, bars: Expr, order: Expr, scope: Scope) -> Expr:
        return Expr("norm", (self._vector(bars.args[0], scope), order), place=bars.place)

    def _vector(self, tree: Expr, scope: Scope) -> Expr:
        if not self._names_a_set(tree):
            self._draft.ranges.whole_vectors.append(tree)
        return self._convert(tree, (*scope, ""))

    def _names_a_set(self, tree: Expr) -> bool:
        return any(node.op == "sub" and node.args[1].name in self.sets for node in tree.walk())

    def _add(self, terms: list[Expr], scope: Scope) -> Expr:
        done: list[Expr] = []
        while any(map(latex_dots.is_dots, terms)):
            pattern = self._pattern(terms)
            done += [self._convert(term, scope) for term in terms[: pattern.first]]
            negative = pattern.general.op == "neg"
            body = pattern.general.args[0] if negative else pattern.general
            total = build.call("sum", self._convert(body, (*scope, INDEX)))
            done.append(build.neg(total) if negative else total)
            terms = terms[pattern.last + 1 :]
        after_sum = False
        for term in terms:
            earlier, self._free = self._free, {}
            done.append(self._convert(term, scope))
            if after_sum and self._free:
                message = "this entry stands outside the sum before it; bracket the whole summand"
                raise InputError(message, next(iter(self._free.values())).place)
            self._free = {**earlier, **self._free}
            run = term.args[0] if term.op == "neg" else term
            after_sum = after_sum or (run.op == "run" and any(map(latex_limits.operator, run.args)))
        return build.add(done)

    def _run(self, written: Sequence[Expr], scope: Scope) -> Expr:
        items = self._applications(latex_limits.mark_expectations(written), scope)
        factors: list[Expr] = []
        position = 0
        while position < len(items):
            separator = items[position].op if items[position].op in ("times", "slash") else ""
            position += bool(separator)
            item = items[position]
            if factors and factors[-1].op == "inv" and not separator:
                latex_runs.refuse_open_divisor(factors, item)
            if is_ones(item) and factors:
                if factors[-1].op == "name":
                    self._draft.set_role(factors[-1], "scalar")
                position += 1
                continue
            if operator := latex_limits.operator(item):
                factor, taken = self._apply(operator, items[position + 1 :], scope)
            else:
                factor, taken = self._convert(item, scope), 0
            factors.append(build.inv(factor) if separator == "slash" else factor)
            position += 1 + taken
        return build.mul(factors)

    def _applications(self, items: Sequence[Expr], scope: Scope) -> list[Expr]:
        """p(i) is the entry p_i, F(2) a named sum, and f(x) is refused."""
        kept: list[Expr] = []
        indices = {*scope, *(op.index for x in items if (op := latex_limits.operator(x)))}
        for item in items:
            letter = kept[-1] if kept and kept[-1].op == "name" else None
            if letter and (content := latex_runs.argument(item)):
                entry = build.call("sub", letter, content)
                is_index = content.op == "name" and content.name in indices | self.indices
                if (is_index and letter.name not in indices) or self._named(entry):
                    kept[-1] = build.call("pow", entry, item.args[1]) if item.op == "pow" else entry
                    continue
                latex_runs.refuse_function(letter, content, {"n", *self._unapplied, *self._ends})
            kept.append(item)
        return kept

    def _apply(self, operator: Operator, rest: Sequence[Expr], scope: Scope) -> tuple[Expr, int]:
        """The operator with its operand, and how many items that takes."""
        if not rest or rest[0].op in ("times", "slash"):
            raise InputError("expected something for this operator to act on", operator.place)
        if (applied := self._as_function(operator, rest[0], scope)) is not None:
            return applied, 1
        body = latex_limits.reach(operator, rest)
        index = "" if operator.kind == "E" else operator.index or self._implied_index(body)
        body = latex_limits.trimmed(body, index)
        if index:
            self.indices.add(index)
            self._draft.index_letters.append(index)
        self.add_limits(operator, scope)
        summand = self._run(body, (*scope, index))
        whole = Expr(operator.kind, (summand,), place=operator.place)
        if operator.kind == "sum" and not index and not operator.end:
            if self._whole.likely.isdisjoint(summand.names()):
                self._draft.unindexed_sums.append(whole)
        return whole, len(body)

    def _implied_index(self, body: Sequence[Expr]) -> str:
        subscripts = [
            node.args[1].name
            for item in body
            for node in item.walk()
            if node.op == "sub" and node.args[0].op == node.args[1].op == "name"
            if not self._named(node) and node.args[1].name not in self.sets
        ]
        return min(subscripts, key=lambda letter: letter not in self.indices, default="")

    def _as_function(self, operator: Operator, item: Expr, scope: Scope) -> Expr | None:
        """E[X], Var(X) and max(a, b) take their bracket alone, and a power comes after."""
        bracket = item.args[0] if item.op == "pow" else item
        bracketed = bracket.op == "brackets" and bracket.name in ("()", "[]", "\\{\\}")
        content = bracket.args[0] if bracketed else item
        args = content.args if content.op == "list" else (content,)
        if operator.kind in ("Var", "Cov"):
            if len(args) != 1 + (operator.kind == "Cov"):
                raise InputError("expected Var(X) or Cov(X, Y)", operator.place)
            result = covariance(*(self._convert(args[k], (*scope, "")) for k in (0, -1)))
        elif not bracketed or operator.kind == "sum" or operator.index:
            return None
        elif operator.kind == "E":
            if item is not bracket and bracket.name == "()" and content.op == "add":
                raise InputError("E(X - c)^2 has two readings; use square brackets", item.place)
            result = build.call("E", self._convert(content, (*scope, "")))
        elif len(args) > 1 and not any(map(latex_dots.is_dots, args)):
            options = [self._convert(arg, scope) for arg in args]
            result = build.call("greatest" if operator.kind == "max" else "least", *options)
        else:
            entry, *others = self.entries(args)
            if others:
                raise InputError("expected a list such as a_1, ..., a_n", others[0].place)
            inner = (*scope, self._implied_index([entry]))
            result = build.call(operator.kind, self._convert(entry, inner))
        if bracketed and item is not bracket:
            return build.call("pow", result, self._convert(item.args[1], scope))
        return result
