"""The steps of a proof, and what all rules have in common."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field

from prover.errors import CertificateError
from prover.kernel.algebra import ONE, Poly
from prover.kernel.balls import eventual_sign
from prover.kernel.context import Context
from prover.kernel.inference import Fact
from prover.kernel.statement import Domain, Relation
from prover.kernel.terms import Term


@dataclass(frozen=True)
class Step:
    """``claim`` by ``rule``. ``uses`` names earlier steps ("S1") and hypotheses ("H1")."""

    rule: str
    claim: Relation
    uses: tuple[str, ...] = ()
    weights: tuple[Term, ...] = ()
    subproofs: tuple["Subproof", ...] = ()


@dataclass(frozen=True)
class Subproof:
    """Steps with numbers of their own, from assumptions A1, A2, ... that end with them.

    The ``fresh`` scalars are known nowhere else. Nor are the ``sequences`` and their ``length``.
    """

    assume: tuple[Relation, ...]
    steps: tuple[Step, ...]
    fresh: Mapping[str, Domain] = field(default_factory=dict)
    sequences: Mapping[str, Domain] = field(default_factory=dict)
    length: str = ""


# It is given the step, its claim and its premises. It checks its side conditions, or raises.
Rule = Callable[[Context, Step, Fact, list[Fact]], None]
# A rule with subproofs is first given the check of steps, from labelled relations to goals.
CheckSteps = Callable[[Context, Sequence[Step], Mapping[str, Relation], Iterable[Relation]], None]


def demand(condition: object, complaint: str) -> None:
    if not condition:
        raise CertificateError(complaint)


def is_evident(context: Context, gap: Poly, strict: bool) -> bool:
    """Whether gap >= 0 (or > 0) shows term by term: as it is, or in one of five other forms."""
    signs = (1,) if strict else (0, 1)
    return any(context.evident_sign(form) in signs for form in _forms(context, gap))


def _forms(context: Context, gap: Poly) -> Iterator[Poly]:
    """The cheap ones come first."""
    yield gap
    yield context.group(gap)
    yield (opened := context.expand(gap))
    yield context.group(opened)
    yield (cleared := context.cleared(gap))
    yield context.with_simple_roots(cleared)


def is_given(context: Context, premises: Iterable[Fact], gap: Poly, strict: bool = False) -> bool:
    """Whether gap >= 0 (or > 0) is one of the premises, or is evident."""
    usable = (fact for fact in premises if fact.op == "<" or not (strict or fact.op == "!="))
    return any(context.same(gap, fact.gap) for fact in usable) or is_evident(context, gap, strict)


def demand_one_of(context: Context, claim: Fact, known: Iterable[Relation]) -> None:
    """Reading the known relations refuses them if they may be undefined."""
    for fact in map(context.fact, known):
        gaps = [fact.gap, -fact.gap] if fact.op == "==" else [fact.gap]
        is_enough = fact.op == "<" or (claim.op == "<=" and fact.op != "!=")
        if is_enough and any(context.same(claim.gap, gap) for gap in gaps):
            return
    raise CertificateError("the claim is another")


def slack(ratio: Poly) -> int | None:
    """1 if the ratio is a constant below 1, 0 if it is 1, else None."""
    sign = eventual_sign(ONE - ratio) if ratio.constant else None
    return sign if sign in (0, 1) else None


def labelled(assumed: Iterable[Relation]) -> dict[str, Relation]:
    return {f"A{number}": relation for number, relation in enumerate(assumed, 1)}


def gives(context: Context, known: Fact, wanted: Fact) -> bool:
    """Whether the known fact has the same gap as the wanted one, and is at least as strong."""
    # The sides of a relation between neighbours were not read, and it may say nothing at all.
    if known.written.neighbours or wanted.written.neighbours:
        return False
    is_enough = known.op == wanted.op or (wanted.op == "<=" and known.op != "!=")
    return is_enough and context.same(known.gap, wanted.gap)
