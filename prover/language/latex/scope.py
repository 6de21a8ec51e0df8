"""Where a part of a formula stands, and what the steps of lowering it need of each other."""

from dataclasses import dataclass, replace
from typing import Literal, Protocol

from prover.kernel.terms import Pow, Term
from prover.language.draft import Draft
from prover.language.latex.survey import Survey
from prover.language.latex.tree import Tree

# "sum" is any aggregate with an index, and "bare" one without.
Inside = Literal["", "sum", "bare", "norm", "E"]


@dataclass(frozen=True)
class Scope:
    """``letters`` are the indices that may be used here, and ``hidden`` those that may not.

    ``formals`` are the arguments of the definition that is being read.
    """

    letters: frozenset[str] = frozenset()
    hidden: frozenset[str] = frozenset()
    inside: Inside = ""
    in_claim: bool = False
    in_norm: bool = False
    formals: frozenset[str] = frozenset()

    @property
    def is_whole(self) -> bool:
        """Whether a bare letter may stand for a whole sequence."""
        return self.inside in ("bare", "norm", "E")

    def under(self, *letters: str) -> "Scope":
        """The scope within an aggregate over these indices."""
        return replace(
            self, letters=self.letters | {*letters}, hidden=self.hidden - {*letters}, inside="sum"
        )

    def whole(self, inside: Inside) -> "Scope":
        """The scope within an aggregate that names no index, where the outer indices are hidden."""
        hidden, in_norm = self.hidden | self.letters, self.in_norm or inside == "norm"
        return replace(self, letters=frozenset(), hidden=hidden, inside=inside, in_norm=in_norm)

    def for_number(self) -> "Scope":
        """The scope of a limit, a subscript or an order, which is one number."""
        return replace(self, inside="sum", in_norm=False)


class Reader(Protocol):
    """What the parts of the lowering need of ``Lowering``, which imports them."""

    draft: Draft
    survey: Survey

    def term(self, tree: Tree, scope: Scope) -> Term: ...


def raised(reader: Reader, base: Term, power: Tree | None, scope: Scope) -> Term:
    """The base to this power, or the base itself if there is none."""
    return Pow(base, reader.term(power, scope)) if power else base
