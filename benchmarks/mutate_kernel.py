"""Remove the kernel's checks one at a time, in a copy, and list those whose loss fails no test.

    python benchmarks/mutate_kernel.py [WORD ...]

With words, only the mutants whose description has one of them are run. Needs a POSIX fork.
"""

import ast
import importlib
import os
import resource
import shutil
import signal
import sys
import tempfile
from collections.abc import Iterator
from itertools import chain
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
TESTS = ["tests/test_rules.py", "tests/test_kernel.py"]
OPTIONS = ["-xq", "--assert=plain", "--tb=no", "-p", "no:cacheprovider", "-k", "not search"]
SECONDS, BYTES = 20, 2_000_000 * 1024

# Calls made only for what they refuse.
CHECKS = ("_demand", "require", "_require", "_refuse", "check_admissible", "_verify", "verify")
# Functions whose conditions decide what the checks let through.
PREDICATES = (
    *("nonzero", "_nonzero", "may_cancel", "evident_sign", "is_evident", "finite", "_learn"),
    *("_is_count", "escape", "eventual_sign", "_leading_atom", "holds", "_slack", "_define"),
    *("_require_finite", "known_sign", "unsigned", "same", "_eliminate", "degree", "extreme"),
    *("absolute", "both_sides", "product", "linear", "goals", "verify", "is_rational_in"),
)
# Mutants that can't let a false claim through, and why. They are not run.
HARMLESS = {
    "context.nonzero: atom.kind == 'name' -> (False)": "a name has no parts that could be positive",
    "context._define: named.op == 'name' -> (True)": "only an unknown function also has a name",
    "context._learn_from: fact.op != '==' -> (True)": "an equation's gap is 0, so it is at least 0",
    "meaning.product: scale == 1 -> (False)": "it only saves a multiplication",
    "meaning._expand_term: raise TooLargeError(_TOO_MANY_PRODUCTS) -> pass": "it is a cache",
    "region.holds: (value, op) not in self._known -> (True)": "it is a cache",
    "valuation.known_sign: atom.signed -> (True)": "it only saves finding a magnitude's sign",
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
                if name == "_demand":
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


def variants(path: Path) -> Iterator[tuple[str, bytes]]:
    """Each mutant of a module: its description and its source."""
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
            yield f"{where}: {ast.unparse(old)[:90]} -> {text}", before + text.encode() + after


def run_tests(copy: Path) -> int:
    """The exit code of pytest, in a fork so that the libraries load only once."""
    if child := os.fork():
        return os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])
    code = pytest.ExitCode.INTERNAL_ERROR
    try:
        resource.setrlimit(resource.RLIMIT_AS, (BYTES, BYTES))
        signal.alarm(SECONDS)
        os.chdir(copy)
        sys.path.insert(0, str(copy))
        sys.stdout = sys.stderr = Path(os.devnull).open("w")  # noqa: SIM115
        assert Path(importlib.import_module("prover").__file__).is_relative_to(copy)
        code = pytest.main([*OPTIONS, *TESTS])
    finally:
        os._exit(code)


def main(words: list[str]) -> int:
    os.environ["PYTEST_DISABLE_PLUGIN_AUTOLOAD"] = "1"
    for library in ("flint", "lark", "msgspec", "z3"):
        importlib.import_module(library)
    # Cached bytecode could outlive a mutant of the same size and second.
    sys.dont_write_bytecode = True
    count = survivors = 0
    with tempfile.TemporaryDirectory() as folder:
        copy = Path(folder)
        for name in ("prover", "tests"):
            shutil.copytree(ROOT / name, copy / name)
        shutil.rmtree(copy / "prover/kernel/__pycache__", ignore_errors=True)
        if run_tests(copy):
            sys.exit("the tests fail without a mutation")
        for path in sorted((copy / "prover/kernel").glob("*.py")):
            original = path.read_bytes()
            for description, source in list(variants(path)):
                if words and not any(word in description for word in words):
                    continue
                if reason := HARMLESS.get(description.partition(", ")[2]):
                    print(f"harmless, as {reason}: {description}", flush=True)
                    continue
                path.write_bytes(source)
                code = run_tests(copy)
                count, survivors = count + 1, survivors + (code == 0)
                if code != pytest.ExitCode.TESTS_FAILED:
                    print(f"exit {code}:" if code else "survived:", description, flush=True)
            path.write_bytes(original)
    print(f"{survivors} of {count} mutants survived")
    return bool(survivors)


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
