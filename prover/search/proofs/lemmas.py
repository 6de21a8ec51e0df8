"""Facts with their reasons, as the search holds them, and their way into a certificate."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction

from prover.kernel.algebra import ONE, Poly, constant, total
from prover.kernel.context import Context
from prover.kernel.rules import Step
from prover.kernel.syntax import Relation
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
    weights: tuple[Poly, ...] = ()
    written: Relation | None = None
    number: int = 0

    @property
    def gap(self) -> Poly:
        return self.big - self.small


Powers = Sequence[tuple[Lemma, Fraction]]


def stated(context: Context, rule: str, claim: Relation, weights: Iterable[Fraction] = ()) -> Lemma:
    fact = context.fact(claim)
    return Lemma(fact.small, fact.op, fact.big, rule, (), tuple(map(constant, weights)), claim)


def by_product(small: Poly, op: str, big: Poly, powers: Powers) -> Lemma:
    if len(powers) == 1 and powers[0][1] == 1 and _says(powers[0][0], small, op, big):
        return powers[0][0]
    weights = tuple(constant(power) for _, power in powers)
    return Lemma(small, op, big, "product", tuple(lemma for lemma, _ in powers), weights)


def by_adding(
    small: Poly, op: str, big: Poly, multiples: Sequence[tuple[Lemma, Poly]] = ()
) -> Lemma:
    """A sum of multiples of lemmas. Sums of sums become one, unless that would hide a step."""
    flat: list[tuple[Lemma, Poly]] = []
    for lemma, factor in multiples:
        if lemma.rule == "linear" and factor == ONE and lemma.premises and len(multiples) == 1:
            flat += zip(lemma.premises, lemma.weights, strict=True)
        else:
            flat.append((lemma, factor))
    if len(flat) == 1 and flat[0][1] == ONE and _says(flat[0][0], small, op, big):
        return flat[0][0]
    return Lemma(small, op, big, "linear", tuple(x for x, _ in flat), tuple(f for _, f in flat))


def _says(lemma: Lemma, small: Poly, op: str, big: Poly) -> bool:
    return (lemma.small, lemma.op, lemma.big) == (small, op, big) and not lemma.number


def sides_of(gap: Poly) -> tuple[Poly, Poly]:
    """gap >= 0 with the negative terms on the left."""
    parts = gap.terms()
    negative = total(-part for part in parts if part.single()[1] < 0)
    return negative, gap + negative


def worded(lemma: Lemma, goal: Relation) -> Lemma:
    """The lemma in the words of the goal, which has the same normal form."""
    return lemma if lemma.written else replace(lemma, written=goal)


def to_steps(context: Context, conclusions: Iterable[Lemma]) -> tuple[list[Step], set[int]]:
    """The steps, each after its premises and none twice, and the hypotheses that they cite."""
    spell, steps, cited = Speller(context), list[Step](), set[int]()
    labels: dict[object, str] = {}

    def label(lemma: Lemma, reword: bool = False) -> str:
        if lemma.number:
            cited.add(lemma.number)
            return f"H{lemma.number}"
        fact = lemma.small, lemma.op, lemma.big
        if fact not in labels or reword:
            uses = tuple(map(label, lemma.premises))
            claim = lemma.written or Relation(spell(lemma.small), lemma.op, spell(lemma.big))
            steps.append(Step(lemma.rule, claim, uses, tuple(map(spell, lemma.weights))))
            labels[fact] = f"S{len(steps)}"
        return labels[fact]

    for conclusion in conclusions:
        label(conclusion, reword=True)
    return steps, cited
