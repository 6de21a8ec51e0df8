"""Differences such as log(a) - log(b) or sqrt(a) - sqrt(b), bounded by tangents."""

from collections import defaultdict
from collections.abc import Callable, Iterator
from dataclasses import replace
from fractions import Fraction
from itertools import permutations

from prover.kernel.algebra import ONE, Monomial, Poly, alone
from prover.kernel.atoms import Bracket, Symbol, is_applied
from prover.kernel.context import Context
from prover.kernel.rules.lemmas import lemma_context
from prover.kernel.statement import Domain, Relation
from prover.kernel.steps import Subproof, is_evident
from prover.kernel.terms import Term, Var, substituted
from prover.language import build, vocabulary
from prover.search.proofs.knowledge import Knowledge, all_atoms
from prover.search.proofs.lemmas import (
    Lemma,
    adding_up_to,
    by_adding,
    in_the_words_of,
    sides_of,
    stated,
    to_steps,
    without,
)
from prover.search.proofs.subproofs import Within


def by_tangent(knowledge: Knowledge, gap: Poly, op: str, within: Within) -> Lemma | None:
    """The gap, if what the tangent leaves of it is plain."""
    context, taken = knowledge.context, knowledge.context.statement.scalars
    u = vocabulary.fresh("uvwst", taken)
    v = vocabulary.fresh("uvwst", {*taken, u})
    for (size, power, at), (other, same, toward) in permutations(_powers(context, gap), 2):
        if size == -other and power == same and context.is_positive(at):
            claim = _tangent(power, Var(u), Var(v))
            values = {u: knowledge.spell(at), v: knowledge.spell(toward)}
            there = build.on_sides(claim, _put_in(values))
            factor = ONE.scaled(abs(size))
            rest = gap - factor * context.fact(there).gap
            if _is_rid_of(rest, gap) and is_evident(context, rest, op == "<"):
                fresh: dict[str, Domain] = {u: "positive"}
                fresh[v] = "positive" if context.is_positive(toward) else "nonnegative"
                if lemma := instance_of(context, claim, fresh, values, within):
                    return adding_up_to(gap, op, [(lemma, factor)])
    return None


def by_tangents_at_one(knowledge: Knowledge, gap: Poly, op: str, within: Within) -> Lemma | None:
    """The gap, if log(u) <= u - 1 for each of its ratios leaves what is plain."""
    context, rest = knowledge.context, knowledge.expanded(gap)
    u = vocabulary.fresh("uvwst", context.statement.scalars)
    claim = Relation(build.apply("log", Var(u)), "<=", build.minus(Var(u), build.number(1)))
    bounds = []
    for logarithm, weight in _weighted_logarithms(context, rest).items():
        turn = ONE if context.group(weight).unsigned else -ONE
        ratio, weight = context.exp(-logarithm * turn), context.group(weight * turn)
        if not (weight.unsigned and context.is_positive(ratio)):
            return None
        bounds.append(({u: knowledge.spell(ratio)}, weight))
        rest -= weight * (ratio - ONE + logarithm * turn)
    # The inequality itself needs another proof.
    is_itself = sum(is_applied(atom, "log") for atom in all_atoms([gap])) < 2
    if is_itself or not (bounds and is_evident(context, rest, op == "<")):
        return None
    found = ((instance_of(context, claim, {u: "positive"}, x, within), w) for x, w in bounds)
    multiples, (small, big) = [(lemma, w) for lemma, w in found if lemma], sides_of(gap)
    return by_adding(small, op, big, multiples) if len(multiples) == len(bounds) else None


def _weighted_logarithms(context: Context, opened: Poly) -> dict[Poly, Poly]:
    """The terms with a logarithm, as weights times sums of logarithms."""
    by_factor: dict[Monomial, Poly] = defaultdict(Poly)
    for part in opened.terms():
        for log in (a for a in part.atoms() if is_applied(a, "log") and part.single()[0][a] == 1):
            factor, number = without(context, part, log).single()
            by_factor[factor] += context.signed(log).scaled(number)
    weights: dict[Poly, Poly] = defaultdict(Poly)
    for factor, logarithm in by_factor.items():
        number = logarithm[min(logarithm, key=Monomial.order)]
        weights[logarithm.scaled(1 / number)] += Poly({factor: number})
    return weights


def _is_rid_of(rest: Poly, gap: Poly) -> bool:
    """False if the gap is that very tangent, which is then no step toward it."""
    return bool(rest) or any(isinstance(atom, Bracket) for atom in all_atoms([gap]))


def _powers(context: Context, gap: Poly) -> Iterator[tuple[Fraction, Fraction, Poly]]:
    """The terms c * u^e whose e is no whole number, as (c, e, u). A logarithm has e = 0."""
    for monomial, size in gap.items():
        atoms = [atom for atom in monomial if not atom.of]
        if len(atoms) != 1 or not isinstance(power := monomial[atom := atoms[0]], Fraction):
            continue
        if is_applied(atom, "log") and power == 1:
            if Poly({monomial: Fraction(1)}) in (context.signed(atom), -context.signed(atom)):
                yield size * context.signed(atom).single()[1], Fraction(0), atom.parts[0]
        elif isinstance(atom, Symbol | Bracket) and not atom.signed and power.denominator > 1:
            yield size, power, alone(atom)


def _tangent(power: Fraction, u: Term, v: Term) -> Relation:
    step = build.minus(v, u)
    if not power:
        line = build.add([build.apply("log", u), build.over(step, u)])
        return Relation(build.apply("log", v), "<=", line)
    rise = build.mul([build.number(power), build.power(u, power - 1), step])
    line = build.add([build.power(u, power), rise])
    return Relation(build.power(v, power), "<=" if 0 < power < 1 else ">=", line)


def _put_in(values: dict[str, Term]) -> Callable[[Term], Term]:
    return lambda side: substituted(side, values)


def instance_of(
    context: Context,
    claim: Relation,
    fresh: dict[str, Domain],
    values: dict[str, Term],
    within: Within,
) -> Lemma | None:
    inner = lemma_context(fresh, ())
    if not (proof := within(Knowledge(inner, ()), claim)):
        return None
    steps, _ = to_steps(inner, [in_the_words_of(inner, proof, claim)])
    whole = stated(context, "lemma", build.on_sides(claim, _put_in(values)))
    return replace(
        whole, weights=tuple(values.values()), subproofs=(Subproof((), tuple(steps), fresh),)
    )
