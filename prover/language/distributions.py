"""The hypotheses that come with naming a distance or an entropy, or the simplex."""

from collections.abc import Collection, Iterable, Iterator

from prover.kernel.statement import Relation, Statement
from prover.kernel.terms import Defined, Entry, Term, Var
from prover.language import build, defaults, letters, notation
from prover.language.draft import Draft, sums_to_one
from prover.language.guesses import Guess
from prover.language.letters import LENGTH, Clause

# With the length as a subscript these are the uniform distribution, and the words also without.
_UNIFORM_LETTERS = ("u", "U")
_UNIFORM_WORDS = ("Unif", "unif")


def mark(draft: Draft) -> None:
    """Makes each argument of a distance or an entropy a non-negative sequence in the draft."""
    draft.distributions += _arguments(draft.walk())
    for vector in draft.distributions:
        if isinstance(vector, Var):
            draft.set_role(vector.name, "sequence", vector.place)
            draft.restrict(vector.name, "nonnegative")


def hypotheses(draft: Draft, names: Collection[str], length: str) -> Iterator[Clause]:
    """The hypotheses that each distribution sums to 1, and that u_n is the uniform one."""
    named = [x for x in dict.fromkeys(draft.distributions) if isinstance(x, Var)]
    yield from (Clause(sums_to_one(vector)) for vector in named)
    equations = [x.relation for x in draft.hypotheses if x.relation.op == "=="]
    explained = draft.stated_roles.union(*map(defaults.bare, equations))
    uniform = {*_UNIFORM_WORDS, *(f"{x}_{length}" for x in _UNIFORM_LETTERS + _UNIFORM_WORDS)}
    for name in (x for x in names if draft.distributions and x not in explained):
        if name in uniform:
            draft.set_role(name, "sequence", None)
            draft.restrict(name, "positive")
            yield Clause(Relation(Var(name), "==", build.over(build.number(1), LENGTH)))
        elif name in _UNIFORM_LETTERS and Var(name) in named:
            doubt = f"{name} may be the uniform distribution"
            draft.guesses.append(Guess(doubt, f"{name} sequence", (f"{name} uniform",)))


def of_mixtures(statement: Statement) -> Iterator[Relation]:
    """The hypotheses that arguments like (p + q)/2 sum to 1, unless made of distributions."""
    for vector in _arguments(statement.parts):
        entries = [x for x in vector.walk() if isinstance(x, Entry)]
        if any(sums_to_one(x) not in statement.hypotheses for x in entries):
            if not letters.has_aggregate(vector):
                yield sums_to_one(vector)


def guesses(draft: Draft, statement: Statement) -> Iterator[Guess]:
    """The guesses that the p of a quantity that the author defines, as in H(p), is any sequence."""
    for name in sorted(draft.perhaps_distributions - draft.stated_roles):
        if name in statement.sequences and sums_to_one(Entry(name)) not in statement.hypotheses:
            doubt = f"{name} may be a distribution"
            yield Guess(doubt, f"{name} sequence", (f"{name} distribution",))


def _arguments(parts: Iterable[Term]) -> list[Term]:
    """The vectors that stand in the distances and entropies among these parts."""
    named = (x for x in parts if isinstance(x, Defined) and x.kind in notation.OF_DISTRIBUTIONS)
    return [vector for quantity in named for vector in quantity.vectors]
