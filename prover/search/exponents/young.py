"""AM-GM with symbolic weights, which are read off the larger side, as in a^p/p + b^q/q.

No other method covers it. ``termwise`` shares out the larger side only in numbers, and calculus
proves just the case of two numbers, in a proof that can't be taken at given parameters.
"""

from collections.abc import Collection, Iterator
from contextlib import suppress

from prover.errors import CertificateError, InputError
from prover.kernel.algebra import ONE
from prover.kernel.ratios import is_fixed
from prover.kernel.statement import Relation, is_rational_in
from prover.kernel.terms import Add, Aggregate, Inv, Mul, Pow, Term, with_args
from prover.language import build
from prover.search.proofs.engine import Prover
from prover.search.proofs.lemmas import Lemma, by_adding


def by_young(prover: Prover, goal: Relation) -> Lemma | None:
    """The goal from a bound on its smaller side by the geometric mean of the larger."""
    # What looks like a weight may be undefined somewhere.
    with suppress(CertificateError, InputError):
        return _by_weights(prover, goal)
    return None


def _by_weights(prover: Prover, goal: Relation) -> Lemma | None:
    context = prover.context
    terms = list(_weighted_terms(goal.sides[1], context.statement.parameters))
    written = [build.mul(weight) for weight, _ in terms]
    weights = list(map(context.exponent, written))
    if all(map(is_fixed, weights)) or sum(weights) != 1 or not all(w >= 0 for w in weights):
        return None
    powers = (Pow(build.mul(u), w) for (_, u), w in zip(terms, written, strict=True))
    products = (build.mul(sorted(w + rest, key=lambda x: isinstance(x, Inv))) for w, rest in terms)
    claim = Relation(Mul(tuple(powers)), "<=", build.add(products))
    fact, means = context.fact(goal), context.fact(claim)
    values = tuple(map(context.value, written))
    used = [Lemma(means.small, "<=", means.big, "am-gm", (), values, claim)]
    if (fact.small, fact.op) != (means.small, "<="):
        if not (bound := prover.directly(fact.small, fact.op, means.small)):
            return None
        used.insert(0, bound)
    return by_adding(fact.small, fact.op, fact.big, [(lemma, ONE) for lemma in used])


def _weighted_terms(
    side: Term, parameters: Collection[str]
) -> Iterator[tuple[list[Term], list[Term]]]:
    """Each term's factors that hold only parameters and numbers, and its other factors."""
    if isinstance(side, Add):
        bare = [part for part in side.args if is_rational_in(part, parameters)]
        for part in (part for part in side.args if part not in bare):
            yield from _weighted_terms(part, parameters)
        if bare:
            yield [build.add(bare)], []
    elif isinstance(side, Aggregate) and side.kind in ("sum", "E", "mean") and len(side.args) == 1:
        for weight, rest in _weighted_terms(side.args[0], parameters):
            yield weight, [with_args(side, [build.mul(rest)])]
    else:
        factors = side.args if isinstance(side, Mul) else [side]
        weight = [x for x in factors if is_rational_in(x, parameters)]
        yield weight, [x for x in factors if x not in weight]
