"""The user's names as Coq identifiers, none of which hides a word of the theorem."""

import re
from functools import cache

from prover.kernel.statement import Statement
from prover.render.coq.dependencies import defined_by, library
from prover.render.coq.notation import FUNCTIONS

_KEYWORDS = """All Axiom CoFixpoint Definition Eval Fixpoint Hypothesis IF Parameter Prop SProp Set
    Theorem Type Variable as at by cofix else end exists exists2 fix for forall fun if in is
    lazymatch let ltac match mod multimatch of return then using where with""".split()
# All else that a theorem takes from the standard library.
_STANDARD = "INR R True length list nat nth pred sqrt".split()


@cache
def reserved_words() -> frozenset[str]:
    ours = [name for command in library("words") for name in defined_by(command)]
    return frozenset([*_KEYWORDS, *_STANDARD, *FUNCTIONS.values(), *ours])


def identifier(name: str) -> str:
    return re.sub(r"^[^A-Za-z]|[^A-Za-z0-9_]", "v", name) or "v"


def coq_names(statement: Statement) -> dict[str, str]:
    """Each name stays if it can, and otherwise gains a prime, which no user's name keeps."""
    names: dict[str, str] = {}
    own = [*statement.sequences, *statement.scalars, *statement.functions]
    for name in [*own, statement.length, statement.index]:
        word = identifier(name)
        if word != name or word in reserved_words():
            word += "'"
        while word in names.values():
            word += "'"
        names[name] = word
    return names
