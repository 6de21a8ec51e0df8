"""The inequalities between numbers that a reader knows, so that a proof need not derive them.

The certificate still has their proofs.
"""

from contextlib import suppress
from functools import cache
from itertools import permutations

from prover.errors import CertificateError, InputError
from prover.kernel.rules.lemmas import at_values, lemma_context
from prover.kernel.statement import Relation
from prover.kernel.steps import Subproof
from prover.kernel.terms import Term, Var
from prover.language.binding import Roles
from prover.language.plain import parse_links

_STANDARD = {
    "log(u) <= u - 1": "the concavity of log",
    "1 - 1/u <= log(u)": "the concavity of log",
    "1 + u <= exp(u)": "the convexity of exp",
    "exp(1)*u <= exp(u)": "the convexity of exp",
    "1 + r*(u - 1) <= u^r": "Bernoulli's inequality",
    "u^r <= 1 + r*(u - 1)": "Bernoulli's inequality",
    "u^r <= v^r": "the monotonicity of a power",
    "u^r <= 1": "the monotonicity of a power",
    "1 <= u^r": "the monotonicity of a power",
    "u^r <= u": "the monotonicity of a power",
    "u <= u^r": "the monotonicity of a power",
    "v^r + r*v^(r - 1)*(u - v) <= u^r": "the convexity of a power",
    "u^r <= v^r + r*v^(r - 1)*(u - v)": "the concavity of a power",
}


def standard_name(lemma: Subproof) -> str:
    """What the lemma is known as, if it is one of these with other letters. Otherwise nothing."""
    context = lemma_context(lemma.fresh, lemma.assume)
    gap = context.fact(lemma.steps[-1].claim).gap
    for text, name in _STANDARD.items():
        letters = (known := _parsed(text)).names()
        for names in permutations(lemma.fresh) if len(lemma.fresh) == len(letters) else ():
            values: dict[str, Term] = dict(zip(letters, map(Var, names), strict=True))
            with suppress(CertificateError, InputError):
                if context.same(context.fact(at_values(known, values)).gap, gap):
                    return name
    return ""


@cache
def _parsed(text: str) -> Relation:
    return Roles(scalars="uvr").bind_relation(parse_links(text, "a bound")[0])
