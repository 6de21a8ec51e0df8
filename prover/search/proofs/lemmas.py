"""Facts with their reasons, as the search holds them, and their way into a certificate."""

from collections.abc import Callable, Collection, Iterable, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from typing import cast

from prover.errors import CertificateError, InputError
from prover.kernel.algebra import ONE, Poly, term, total
from prover.kernel.atoms import Atom
from prover.kernel.context import Context
from prover.kernel.derivation import check_step
from prover.kernel.ratios import Exponent, Ratio
from prover.kernel.statement import Relation
from prover.kernel.steps import Step, Subproof
from prover.kernel.terms import Term, replaced
from prover.language.build import is_marked
from prover.language.parameters import spell_number
from prover.language.spelling import Speller


@dataclass(frozen=True, eq=False)
class Lemma:
    """``small op big`` by a rule of the kernel, or by the hypothesis of this ``number``.

    ``written`` is the claim's wording, for the rules that look at it.
    """

    small: Poly
    op: str
    big: Poly
    rule: str
    premises: tuple["Lemma", ...] = ()
    weights: tuple[Poly | Exponent | Term, ...] = ()
    written: Relation | None = None
    number: int = 0
    subproofs: tuple[Subproof, ...] = ()

    @property
    def gap(self) -> Poly:
        return self.big - self.small


# These rules look only at the larger side less the smaller.
_BY_THE_GAP = (
    *("linear", "log", "substitute", "z3", "derivative", "remainder"),
    *("entry", "part", "weighted"),
)
Powers = Sequence[tuple[Lemma, Exponent]]


def stated(
    context: Context, rule: str, claim: Relation, weights: Iterable[Poly | Exponent] = ()
) -> Lemma:
    fact = context.fact(claim)
    return Lemma(fact.small, fact.op, fact.big, rule, (), tuple(weights), claim)


def by_product(small: Poly, op: str, big: Poly, powers: Powers) -> Lemma:
    if len(powers) == 1 and powers[0][1] == 1 and _says(powers[0][0], small, op, big):
        return powers[0][0]
    weights = tuple(power for _, power in powers)
    return Lemma(small, op, big, "product", tuple(lemma for lemma, _ in powers), weights)


def by_adding(
    small: Poly, op: str, big: Poly, multiples: Sequence[tuple[Lemma, Poly]] = ()
) -> Lemma:
    """A sum of multiples of lemmas. Sums of sums become one, unless that would hide a step."""
    flat: list[tuple[Lemma, Poly]] = []
    for lemma, factor in multiples:
        if lemma.rule == "linear" and factor == ONE and lemma.premises and len(multiples) == 1:
            flat += zip(lemma.premises, cast(tuple[Poly, ...], lemma.weights), strict=True)
        elif lemma.gap or lemma.op == "<":
            flat.append((lemma, factor))
    if len(flat) == 1 and flat[0][1] == ONE and _says(flat[0][0], small, op, big):
        return flat[0][0]
    return Lemma(small, op, big, "linear", tuple(x for x, _ in flat), tuple(f for _, f in flat))


def unless_plain(lemma: Lemma) -> list[tuple[Lemma, Poly]]:
    """The lemma as one of the multiples of a sum. What is plain needs no step of its own."""
    return [] if lemma.rule == "linear" and not lemma.premises else [(lemma, ONE)]


def restated(lemma: Lemma, small: Poly, big: Poly) -> Lemma:
    """A lemma with the same gap, between these sides. Where its rule allows, no step is added."""
    if lemma.rule == "linear" and lemma.weights == (ONE,) and lemma.premises[0].op == lemma.op:
        only = lemma.premises[0]
        lemma = only if only.rule in _BY_THE_GAP and only.gap == big - small else lemma
    if (lemma.small, lemma.big) == (small, big):
        return lemma
    if lemma.rule in _BY_THE_GAP:
        return replace(lemma, small=small, big=big, written=None)
    return by_adding(small, lemma.op, big, [(lemma, ONE)])


def _says(lemma: Lemma, small: Poly, op: str, big: Poly) -> bool:
    return (lemma.small, lemma.op, lemma.big) == (small, op, big) and not lemma.number


def sides_of(gap: Poly) -> tuple[Poly, Poly]:
    """gap >= 0 with the negative terms on the left."""
    parts = gap.terms()
    negative = total(-part for part in parts if part.single()[1] < 0)
    return negative, gap + negative


def as_claim(gap: Poly, op: str) -> tuple[Poly, str, Poly]:
    """``0 op gap`` as ``small op big``."""
    small, big = sides_of(gap)
    return small, op, big


def adding_up_to(gap: Poly, op: str, multiples: Sequence[tuple[Lemma, Poly]] = ()) -> Lemma:
    """``0 op gap``, as what the multiples leave of the gap is plainly not negative."""
    return by_adding(*as_claim(gap, op), multiples)


def worded(lemma: Lemma, goal: Relation) -> Lemma:
    """The lemma in the words of the goal, which has the same normal form."""
    return lemma if lemma.written else replace(lemma, written=goal)


def in_the_words_of(context: Context, lemma: Lemma, goal: Relation) -> Lemma:
    """As the last step of a subproof, which must be the goal itself."""
    fact = context.fact(goal)
    if not lemma.number and (lemma.written == goal or lemma.rule in _BY_THE_GAP):
        return replace(lemma, written=goal)
    return Lemma(fact.small, fact.op, fact.big, "linear", (lemma,), (ONE,), goal)


def to_steps(
    context: Context, conclusions: Iterable[Lemma], cite: Callable[[Lemma], str] | None = None
) -> tuple[list[Step], set[int]]:
    """The steps, each after its premises and none twice, and the hypotheses that they cite.

    ``cite`` gives a hypothesis its label within a subproof.
    """
    spell, steps, cited = Speller(context), list[Step](), set[int]()
    labels: dict[object, str] = {}

    def label(lemma: Lemma, reword: bool = False) -> str:
        if lemma.number:
            cited.add(lemma.number)
            return cite(lemma) if cite else f"H{lemma.number}"
        fact = lemma.small, lemma.op, lemma.big
        if fact not in labels or reword:
            steps.append(_step(spell, lemma, tuple(map(label, lemma.premises))))
            labels[fact] = f"S{len(steps)}"
        return labels[fact]

    for conclusion in conclusions:
        label(conclusion, reword=True)
    return steps, cited


def _step(spell: Speller, lemma: Lemma, uses: tuple[str, ...] = ()) -> Step:
    def written(weight: Poly | Exponent | Term) -> Term:
        if isinstance(weight, Poly):
            return spell(weight)
        return spell_number(weight) if isinstance(weight, Fraction | Ratio) else _unmarked(weight)

    weights = tuple(map(written, lemma.weights))
    claim = lemma.written.changed(_unmarked) if lemma.written else claim_of(spell, lemma)
    return Step(lemma.rule, claim, uses, weights, lemma.subproofs)


def _unmarked(term: Term) -> Term:
    """Without the products of one factor, by which the search marks a term as one number."""

    def change(part: Term, under: int) -> Term | None:
        return _unmarked(part.args[0]) if is_marked(part) else None

    return replaced(term, change) if any(map(is_marked, term.walk())) else term


def claim_of(spell: Speller, lemma: Lemma) -> Relation:
    return lemma.written or Relation(spell(lemma.small), lemma.op, spell(lemma.big))


def confirmed(context: Context, lemma: Lemma) -> bool:
    """Whether the kernel accepts the last step to it, for a tactic that can't foresee that."""
    if lemma.number:
        return True
    spell = Speller(context)
    try:
        premises = [context.fact(claim_of(spell, x)) for x in lemma.premises]
        check_step(context, _step(spell, lemma), premises)
    except (CertificateError, InputError):
        return False
    return True


def steps_from(
    context: Context, conclusions: Sequence[Lemma], assumed: list[Relation], kept: list[Relation]
) -> tuple[Step, ...]:
    """Of a subproof that was found from all that is ``assumed``, and has only what is ``kept``."""
    steps, _ = to_steps(context, conclusions, lambda x: f"A{kept.index(assumed[x.number - 1]) + 1}")
    return tuple(steps)


def with_fewest(
    context: Context,
    assuming: Callable[[list[Relation]], Lemma],
    assumed: list[Relation],
    cited: Collection[Relation],
) -> Lemma | None:
    """The lemma from as few of its assumptions as the kernel needs, if it accepts it at all."""
    if confirmed(context, lemma := assuming([x for x in assumed if x in cited])):
        return lemma
    if not confirmed(context, assuming(assumed)):
        return None
    # An assumption that no step cites may still fix a sign.
    for spare in [x for x in reversed(assumed) if x not in cited]:
        fewer = [x for x in assumed if x != spare]
        assumed = fewer if confirmed(context, assuming(fewer)) else assumed
    return assuming(assumed)


def without(context: Context, part: Poly, atom: Atom) -> Poly:
    """One term, divided by the quantity of one of its atoms."""
    monomial, sign = context.signed(atom).single()
    return part * term(sign, [(factor, -power) for factor, power in monomial.items()])
