"""Gives each name its domain: the declared one, or else the one that ``signs`` finds."""

from collections.abc import Collection
from dataclasses import replace

from prover.kernel.statement import Domain, Relation, Statement
from prover.kernel.terms import Pow, Var
from prover.language import build, defaults, distributions, guesses
from prover.language.draft import Draft
from prover.language.layout import Layout
from prover.language.signs import signs


def with_domains(
    statement: Statement, draft: Draft, layout: Layout, means: Collection[str]
) -> Statement:
    """The statement with each name's domain, and without the hypotheses that became domains.

    ``means`` are the scalars that stand for expectations. The draft is told of each guess.
    """
    hypotheses = [*_without_signs(statement, draft), *distributions.of_mixtures(statement)]
    hypotheses = list(dict.fromkeys(hypotheses))
    for name in statement.subsets:
        draft.domains[name] = "nonnegative"
    places = {x.place for x in draft.inner_products}
    products = {x for x in statement.walk() if x.bound and x.place in places} if places else set()
    found = signs(statement, hypotheses, draft.domains, means, products, draft.unrestricted)
    settled = _of_exponents_and_limits(statement, draft, layout) | draft.domains
    domains: dict[str, Domain] = found.domains | dict.fromkeys(draft.partly_signed, "real")
    domains |= settled
    doubtful = (found.doubtful | draft.partly_signed) - settled.keys()
    if names := [x for x in (*statement.sequences, *statement.scalars) if x in doubtful]:
        draft.guesses.append(guesses.of_signs(names))
    return replace(
        statement,
        hypotheses=tuple(hypotheses),
        sequences={name: domains.get(name, "positive") for name in statement.sequences},
        scalars={name: domains.get(name, "positive") for name in statement.scalars},
    )


def _without_signs(statement: Statement, draft: Draft) -> list[Relation]:
    """Turn x > 0 and x >= 0 into domains, and return the hypotheses that say more."""
    defined = {name for h in statement.hypotheses for name in defaults.defined_by(h)}
    hypotheses = []
    for hypothesis in statement.hypotheses:
        name = defaults.signed_by(hypothesis)
        if name and name != statement.length and name not in defined:
            draft.restrict(name, "positive" if hypothesis.strict else "nonnegative")
        else:
            hypotheses.append(hypothesis)
    return hypotheses


def _of_exponents_and_limits(
    statement: Statement, draft: Draft, layout: Layout
) -> dict[str, Domain]:
    """The default domains of parameters, and of the letters in limits and subscripts.

    A parameter is real, unless it is whole or is itself raised to a power, as in p^p.
    """
    powers = [x for x in statement.parts if isinstance(x, Pow)]
    bases = {x.base for x in powers if build.literal(x.exponent) is None}
    real = [x for x in statement.parameters if x not in statement.whole and Var(x) not in bases]
    found: dict[str, Domain] = dict.fromkeys(real, "real")
    found.update(dict.fromkeys({*layout.cuts, layout.letter}, "positive"))
    # A sum from 0 to n has a term at n = 0 too.
    from_zero = layout.summed.first < 1 and layout.summed.size.constant > 0
    if from_zero and layout.letter in statement.scalars.keys() - draft.domains.keys():
        found[layout.letter] = "nonnegative"
        draft.guesses.append(guesses.of_zero(layout.letter))
    return found
