"""Refuses f(0) where f is defined "for x >= 1" only.

Samples look for values that the hypotheses allow and that take an argument outside the condition.
They can only lead to a refusal, so floats will do.
"""

import math
import operator
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from random import Random

from prover import clock
from prover.errors import InputError
from prover.kernel.statement import Relation, Statement
from prover.kernel.terms import Add, Apply, Entry, Inv, Mul, Neg, Number, Pow, Reduce, Term, Var
from prover.language import build, letters, vocabulary
from prover.language.letters import Binder, Clause
from prover.language.own_definitions import Definitions
from prover.language.printing import show, show_relation

_SAMPLES = 400
_OPERATIONS: dict[object, Callable[..., float]] = {
    Add: lambda *terms: math.fsum(terms),
    Mul: lambda *factors: math.prod(factors),
    Neg: operator.neg,
    Inv: lambda x: 1 / x,
    Pow: math.pow,
    "abs": abs,
    "max": max,
    "min": min,
    "sqrt": math.sqrt,
    "exp": math.exp,
    "log": math.log,
}


def refuse_uses_outside(
    definitions: Definitions, written: Sequence[Clause], given: Sequence[Clause], read: Statement
) -> None:
    """Checks each use in the ``written`` clauses, under the ``given`` hypotheses."""
    if not definitions.conditions:
        return
    counters = filter(vocabulary.is_index_letter, definitions.subscripts)
    whole = {*read.whole, read.length, *counters}
    known = [clause.relation for clause in given]
    for clause in written:
        for term in clause.terms:
            for name, condition, around in definitions.required(term, clause.over):
                facts = [*known, *_ranges(around)]
                sampler = _Sampler(read, whole | {letter for letter, _ in around})
                if condition not in facts and sampler.may_fail(condition, facts):
                    message = f"the definition of {name} needs {show_relation(condition)} here, "
                    raise InputError(message + "which the hypotheses don't give", term.place)


def _ranges(around: tuple[Binder, ...]) -> Iterator[Relation]:
    """What the limits of these indices say of them."""
    for letter, span in around:
        first, last = span.ends or (letters.FIRST, letters.LAST)
        yield Relation(build.number(1) if first == letters.FIRST else first, "<=", Var(letter))
        yield Relation(Var(letter), "<=", last)


class _Sampler:
    """Tries values for the names, with all entries of a sequence equal."""

    def __init__(self, statement: Statement, whole: set[str]) -> None:
        self._statement, self._whole = statement, whole
        self._domains = {**statement.sequences, **statement.scalars}
        self._random = Random(0)
        self._pool = [0.0, 0.01, 0.25, 0.5, 0.75, 1.0, 2.0, 3.0, 100.0]
        self._values: dict[str, float] = {}

    def may_fail(self, condition: Relation, facts: list[Relation]) -> bool:
        """Whether it fails at a sample. If none can be tried, only a sign is taken on trust."""
        names, groups = {*condition.names()}, [{*x.names()} for x in facts]
        while tied := [group for group in groups if group & names and not group <= names]:
            names.update(*tied)
        facts = [x for x, group in zip(facts, groups, strict=True) if group & names]
        numbers = {x.value for y in (condition, *facts) for x in y.walk() if isinstance(x, Number)}
        with suppress(OverflowError):
            self._pool += [float(x) * factor for x in sorted(numbers) for factor in (0.9, 1, 1.1)]
        is_tried = False
        for _ in range(_SAMPLES if names else 1):
            clock.remaining()
            self._values.clear()
            with suppress(ArithmeticError, ValueError):
                if all(map(self._holds, facts)):
                    if not self._holds(condition):
                        return True
                    is_tried = True
        return not is_tried and build.literal(condition.sides[0]) != 0

    def _holds(self, relation: Relation) -> bool:
        small, big = map(self._value, relation.sides)
        if math.isclose(small, big):
            return not (relation.strict or relation.op == "!=")
        return relation.op == "!=" or (relation.op != "==" and small < big)

    def _value(self, term: Term) -> float:
        """Raises ValueError if the term has no value at the sample, or is of another kind."""
        if isinstance(term, Number):
            return float(term.value)
        if isinstance(term, Var | Entry):
            is_label = isinstance(term, Entry) and term.name not in self._statement.sequences
            return self._chosen(f"{term.name}_{show(term.args[0])}" if is_label else term.name)
        if isinstance(term, Reduce):
            value, length = self._value(term.body), self._chosen(self._statement.length)
            if term.kind == "prod":
                return math.pow(value, length)
            return value * length if term.kind == "sum" else value
        if operation := _OPERATIONS.get(term.function if isinstance(term, Apply) else type(term)):
            return operation(*map(self._value, term.args))
        raise ValueError

    def _chosen(self, name: str) -> float:
        if name not in self._values:
            domain = self._domains.get(name, "nonnegative" if name in self._whole else "positive")
            pool = [x for x in self._pool if x.is_integer() or name not in self._whole]
            if domain == "real":
                pool += [-x for x in pool]
            elif domain == "positive" or name == self._statement.length:
                pool = [x for x in pool if x]
            self._values[name] = self._random.choice(pool)
        return self._values[name]
