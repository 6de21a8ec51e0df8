"""A counterexample in small numbers, with no time spent on the search for a proof.

A link's time is short, and ``prove`` may use all of it before it tries such values.
"""

from collections.abc import Sequence
from dataclasses import replace

from prover import clock
from prover.errors import CertificateError, InputError
from prover.kernel.certificate import Refutation, verify
from prover.kernel.context import Context
from prover.kernel.statement import Relation, Statement
from prover.kernel.terms import Pow, Var
from prover.language import build
from prover.language.reading import read
from prover.result import Result


def small_counterexample(claim: str, hypotheses: Sequence[str], seconds: float) -> Result | None:
    """A refutation that the kernel has accepted, or None if none was found in that time."""
    # A run from the cache should not wait for these.
    import numpy as np

    from prover.search.counterexamples.instances import small_instance
    from prover.search.counterexamples.space import Space

    try:
        with clock.limit(seconds), np.errstate(all="ignore"):
            reading = read(claim, hypotheses)
            statement, link = reading.statement, reading.statement.claim[0]
            has_series = reading.has_series or reading.assumes_convergence
            if reading.guesses or has_series or link.op in ("<~", ">~"):
                # One point need not refute these.
                return None
            space = Space(Context.of(_with_roots(statement)))
            if not (found := small_instance(space, link, lambda x: space.accepts(x, link))):
                return None
            verify(refutation := Refutation(statement, 1, found))
    except (clock.OutOfTimeError, CertificateError, InputError):
        return None
    return Result(refutation)


def _with_roots(statement: Statement) -> Statement:
    """With x == y^(1/2) for each x^2 == y, so that x is computed and need not be guessed."""
    hypotheses, scalars = list(statement.hypotheses), dict(statement.scalars)
    for equation in (x for x in statement.hypotheses if x.op == "=="):
        power, value = equation.left, equation.right
        if isinstance(power, Pow) and isinstance(name := power.base, Var):
            exponent = build.literal(power.exponent)
            if exponent and name.name in scalars and name.name not in value.names():
                # Only a real name can be defined, so its sign becomes a hypothesis.
                scalars[name.name] = "real"
                hypotheses.append(Relation(name, "==", build.power(value, 1 / exponent)))
                hypotheses.append(Relation(name, ">", build.number(0)))
    return replace(statement, hypotheses=tuple(hypotheses), scalars=scalars)
