"""Remove the kernel's checks one at a time, and list those whose loss fails no test.

    python benchmarks/mutate_kernel.py [WORD ...]

With words, only the mutants whose description has one of them are run. Needs a POSIX fork.
"""

import ast
import gc
import inspect
import os
import resource
import signal
import sys
from collections.abc import Iterator
from itertools import chain
from pathlib import Path
from types import CodeType, FunctionType

import pytest

ROOT = Path(__file__).parents[1]
NAMES = "rules kernel analysis_rules positions parts evaluation written_certificates".split()
TESTS = [f"tests/prover/kernel/test_{name}.py" for name in NAMES]
# A mutant may crash FLINT, which counts as a failure and needs no traceback.
OPTIONS = ["-q", "-s", "--assert=plain", "-pno:cacheprovider", "-pno:faulthandler", "-knot search"]
SECONDS, BYTES = 20, 4 * 2**30

# Calls made only for what they refuse.
CHECKS = (
    "demand",
    "_demand",
    "require",
    "_require",
    "_refuse",
    "check_admissible",
    "_verify",
    "verify",
)
# Functions whose conditions decide what the checks let through.
PREDICATES = (
    *("nonzero", "_nonzero", "may_cancel", "is_evident", "finite", "_learn"),
    *("escape", "eventual_sign", "holds", "slack", "definitions_in"),
    *("_require_finite", "known_sign", "unsigned", "same", "_eliminate", "rate", "function"),
    *("absolute", "both_sides", "product", "linear", "goals", "verify", "is_rational_in"),
    *("evident", "_has_positive", "add_nonnegative", "is_linear", "is_logarithmic", "_is_finite"),
    *("_is_whole", "gives", "_sign", "_is_nonzero", "_possible_signs", "_opaque", "multiply"),
    *("real_power", "derivative", "case_context", "consequences", "_leading", "exact_value"),
    *("is_given", "is_place", "_plainer", "_sign_of_tail", "between_entries", "values_from"),
    *("holds_on", "remainder", "from_order", "plainest", "with_simple_roots"),
    *("signed", "log_of_atom", "_is_past_a_root", "summand", "chord", "jensen", "_is_convex"),
    *("demand_one_of", "demand_within", "vanishing_factors", "sealed"),
    *("hides_divisor", "_is_defined", "exp", "_separated", "_as_factor", "_parts_of_range"),
    *("_up_to", "_comparison", "_options", "_spelled_out", "_is_named", "_root", "_slope"),
    *("_require_defined", "_restricted_sum", "is_entrywise", "is_positional", "factored"),
    *("is_whole", "_no_small_fraction"),
)
_SOUND = "what is learned follows for any bracket"
_BESIDE_0 = "an undefined logarithm stands beside a 0, so any value will do"
_ANY_SCALAR = "any scalar may be taken for a parameter"
# Mutants that can't let a false claim through, and why. They are not run.
HARMLESS = {
    "balls._leading_quantity: atom == GROWING -> (True)": "a value has no other name",
    "certificate.verify_counterexample: other not in signs -> (True)": "it only saves work",
    "certificate.verify_counterexample: None in signs.get(x, [None]) -> (True)": "it saves work",
    "statement.definitions_in: not meaning.free -> (True)": "the scalar does equal each entry",
    "arithmetic.linear: given.op == '==' -> (False)": "it only saves finding a sign",
    "partial_sums.opened: term.free - {0} -> (False)": "a term is read under one index at most",
    "terms.is_logarithmic: len(others) < len(term.args) -> (True)": "numbers are always defined",
    "aggregates._plainer: 0 < power != 1 -> (0 < power)": "a first power is the same either way",
    "places.plainest: offset >= 0 -> (True)": "both spell the same number",
    "places.plainest: offset >= 0 -> (False)": "both spell the same number",
    "context.real_power: self._in_subproof -> (True)": "x^0 is 1 everywhere",
    "context.function: not value.constant -> (True)": "it only saves work",
    "intervals.holds_on: _share(box[name], whole[name]) < Fraction(1, 2 ** limits.HALVINGS)"
    " -> (False)": "it only saves work",
    "neighbours.following: isinstance(part, Reduce) -> (True)": "it is repeated for mypy",
    "parts.at_extreme: isinstance(extreme, Reduce) -> (True)": "it is repeated for mypy",
    "sequences.empty_case: demand_numbers(claim.walk()) -> pass": "it is checked twice",
    "substitution.values_from: not a.of -> (True)": "a value for a sign alone is never looked up",
    "aggregates._plainer: isinstance(power, Fraction) -> (True)": "the region decides its sign",
    "substitution.values_from: x.op == fact.op == '<=' -> (fact.op == '<=')": "x is checked too",
    "cases.case_context: not atom.signed -> (True)": "its one atom is a sign, and never 0",
    "meaning.product: scale == 1 -> (False)": "it only saves a multiplication",
    "meaning.signed: sign == 1 -> (False)": "it only saves a multiplication",
    "inference._learn_nonzero: doubtful -> (True)": "it only saves work",
    "meaning._expand_term: raise TooLargeError(_TOO_MANY_PRODUCTS) -> pass": "it is a cache",
    "real_arithmetic._answer: raise _GaveUpError -> pass": "giving up still shows nothing",
    "region.holds: (value, op) not in self._known -> (True)": "it is a cache",
    "aggregates._is_past_a_root: 1 < power < 2 -> (1 < power)": "the law holds for every power",
    "aggregates.with_simple_roots: high -> (True)": "it only saves work",
    "inference.signed: atom.signed and (not (atom.constant or self._guard)) -> (True)": _SOUND,
    "inference.signed: atom.signed -> (True)": _SOUND,
    "inference.signed: not (atom.constant or self._guard) -> (True)": _SOUND,
    "inference.signed: atom.constant -> (False)": _SOUND,
    "inference.signed: self._guard -> (False)": _SOUND,
    "inference._learn_mixture: isinstance(t, Symbol) -> (True)": "any t from 0 to 1 will do",
    "inference._learn_quotient: divisor -> (True)": "it only saves work",
    "inference.log_of_atom: not atom.constant -> (True)": "it only saves work",
    "inference.log_of_atom: self.nonzero(atom) -> (True)": _BESIDE_0,
    "inference.log_of_atom: not self._guard -> (True)": _BESIDE_0,
    "aggregates.factored: atom.of -> (True)": "None is no atom",
    "partial_sums._parts_of_range: within.ends -> (True)": "it is repeated for mypy",
    "polynomials._root: order > 1 and (atom, order) not in self._roots -> (True)": "it saves work",
    "polynomials._root: order > 1 -> (True)": "it only saves work",
    "polynomials._root: (atom, order) not in self._roots -> (True)": "it is a cache",
    "polynomials._root: sign -> (False)": "both spell the magnitude",
    "substitution._root: atom.of -> (False)": "a value for a sign alone is never looked up",
    "substitution._root: atom.constant -> (False)": "the equation gives a constant its own value",
    "statement.exponents_in: node.parameters -> (True)": "the other exponents are numbers",
    "statement.exponents: is_rational_in(x, self.scalars) and x.names() -> (True)": _ANY_SCALAR,
    "statement.exponents: is_rational_in(x, self.scalars) -> (True)": _ANY_SCALAR,
    "statement.exponents: x.names() -> (True)": _ANY_SCALAR,
    "terms.sealed: is_number or is_logarithmic(value) -> (True)": "one factor is its own product",
}

Mutant = tuple[ast.AST, ast.AST]


def conjuncts(node: ast.AST, lax: bool) -> Iterator[Mutant]:
    """The ways to drop a part of a condition, so that it is ``lax`` more often."""
    match node:
        case ast.BoolOp(op, values):
            for value in values:
                if isinstance(op, ast.And) == lax:
                    yield value, ast.Constant(lax)
                yield from conjuncts(value, lax)
        case ast.UnaryOp(ast.Not(), operand):
            yield from conjuncts(operand, not lax)
        case ast.Compare(left, [first, second], [middle, right]) if lax:
            yield node, ast.Compare(left, [first], [middle])
            yield node, ast.Compare(middle, [second], [right])
        case ast.IfExp(_, body, orelse):
            yield from (*conjuncts(body, lax), *conjuncts(orelse, lax))
        case ast.Call(ast.Name("all" | "any" | "bool"), [inner]) | ast.GeneratorExp(inner):
            yield from conjuncts(inner, lax)
        case ast.ListComp(inner):
            yield from conjuncts(inner, lax)


def mutants(function: ast.FunctionDef) -> Iterator[Mutant]:
    predicate = function.name.startswith(PREDICATES)
    for node in ast.walk(function):
        match node:
            case ast.Raise():
                yield node, ast.Pass()
            case ast.Expr(ast.Call(ast.Name(name) | ast.Attribute(attr=name), args)):
                if name.startswith(CHECKS):
                    yield node, ast.Pass()
                if name == "demand":
                    yield from conjuncts(args[0], True)
            case ast.If(test, [ast.Raise()]):
                yield from conjuncts(test, False)
            case ast.If(test, [ast.Return(None | ast.Constant(False | None))]) if predicate:
                yield from ((test, ast.Constant(False)), *conjuncts(test, False))
            case ast.If(test) | ast.comprehension(ifs=[test]) if predicate:
                yield from ((test, ast.Constant(True)), *conjuncts(test, True))
            case ast.IfExp(test) if predicate:
                yield from ((test, ast.Constant(True)), (test, ast.Constant(False)))
            case ast.Return(value) | ast.Assign(value=value) if predicate and value:
                if isinstance(value, ast.BoolOp | ast.UnaryOp):
                    yield value, ast.Constant(True)
                yield from conjuncts(value, True)


def variants(path: Path) -> Iterator[tuple[str, int, bytes]]:
    """Each mutant of a module: its description, the first line of its function, and its source."""
    lines = path.read_bytes().splitlines(keepends=True)
    tree = ast.parse(b"".join(lines))
    members = (top.body if isinstance(top, ast.ClassDef) else [top] for top in tree.body)
    for function in chain.from_iterable(members):
        for old, new in mutants(function) if isinstance(function, ast.FunctionDef) else ():
            text = ast.unparse(new) if isinstance(new, ast.stmt) else f"({ast.unparse(new)})"
            before = b"".join([*lines[: old.lineno - 1], lines[old.lineno - 1][: old.col_offset]])
            last, *rest = lines[old.end_lineno - 1 :]
            after = b"".join([last[old.end_col_offset :], *rest])
            where = f"line {old.lineno}, {path.stem}.{function.name}"
            first = min(node.lineno for node in (function, *function.decorator_list))
            description = f"{where}: {ast.unparse(old)[:90]} -> {text}"
            yield description, first, before + text.encode() + after


def code_at(code: CodeType, line: int) -> CodeType | None:
    """The outermost function within it that begins on that line."""
    for inner in (x for x in code.co_consts if isinstance(x, CodeType)):
        if found := inner if inner.co_firstlineno == line else code_at(inner, line):
            return found
    return None


def passes(item: pytest.Function) -> bool:
    """Call the test directly, as pytest's own steps take longer than most of these tests."""
    given = getattr(getattr(item, "callspec", None), "params", {})
    with pytest.MonkeyPatch.context() as patch:
        try:
            wanted = inspect.signature(item.obj).parameters
            item.obj(**given, **({"monkeypatch": patch} if "monkeypatch" in wanted else {}))
        except BaseException:
            return False
    return True


class Mutator:
    """A pytest plugin. Each mutant runs in a fork, on just the tests that reach its function."""

    def __init__(self, words: list[str]) -> None:
        self.words, self.count, self.survivors = words, 0, 0
        self.harmless: list[str] = []
        self.reaching: dict[tuple[str, int], dict[pytest.Function, None]] = {}

    def pytest_runtestloop(self, session: pytest.Session) -> bool:
        for item in session.items:
            self.trace(item)
        functions = [x for x in gc.get_objects() if isinstance(x, FunctionType)]
        functions = {
            (x.__code__.co_filename, x.__code__.co_firstlineno): x
            for x in functions
            if x.__name__ != "<lambda>"
        }
        for path in sorted((ROOT / "prover/kernel").rglob("*.py")):
            for description, line, source in variants(path):
                if self.words and not any(word in description for word in self.words):
                    continue
                if reason := HARMLESS.get(key := description.partition(", ")[2]):
                    self.harmless.append(key)
                    print(f"harmless, as {reason}: {description}", flush=True)
                    continue
                code, place = code_at(compile(source, str(path), "exec"), line), (str(path), line)
                self.count += 1
                if self.survives(functions[place], code, list(self.reaching.get(place, ()))):
                    self.survivors += 1
                    print("survived:", description, flush=True)
        return True

    def trace(self, item: pytest.Function) -> None:
        def note(frame, event, _):
            if event == "call":
                place = frame.f_code.co_filename, frame.f_code.co_firstlineno
                self.reaching.setdefault(place, {})[item] = None

        sys.setprofile(note)
        is_passing = passes(item)
        sys.setprofile(None)
        if not is_passing:
            sys.exit(f"{item.nodeid} fails without a mutation")

    def survives(
        self, function: FunctionType, code: CodeType, items: list[pytest.Function]
    ) -> bool:
        if child := os.fork():
            return os.waitpid(child, 0)[1] == 0
        resource.setrlimit(resource.RLIMIT_AS, (BYTES, BYTES))
        signal.alarm(SECONDS)
        function.__code__ = code
        os._exit(not all(map(passes, items)))


def main(words: list[str]) -> int:
    os.chdir(ROOT)
    mutator = Mutator(words)
    pytest.main([*OPTIONS, *TESTS], plugins=[mutator])
    stale = [] if words else [key for key in HARMLESS if key not in mutator.harmless]
    for key in stale:
        print("listed as harmless, but no mutant:", key)
    harmless = len(mutator.harmless)
    print(f"{mutator.survivors} of {mutator.count} mutants survived, and {harmless} are harmless")
    return bool(mutator.survivors or stale or not mutator.count)


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
