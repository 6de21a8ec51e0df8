"""The mean of a power of a bracket, such as (1 - p)^m, against the power of its mean."""

from collections.abc import Iterator

from prover.kernel.algebra import ONE, Poly, magnitude, quotient
from prover.kernel.atoms import Atom, Bracket, Raised, is_applied
from prover.kernel.rules.substitution import rewritten
from prover.kernel.statement import Relation
from prover.kernel.terms import FIRST, Add, Mul, Pow
from prover.language import build
from prover.search.proofs.derivation import over_all_entries
from prover.search.proofs.equations import fixed_totals, put_in
from prover.search.proofs.knowledge import Knowledge
from prover.search.proofs.lemmas import in_the_words_of, without
from prover.search.proofs.numbers.abstraction import as_one_number, by_lemma
from prover.search.proofs.tactics.common import Multiples, Provers, linear_factors, prove_gap


def power_means(knowledge: Knowledge, gap: Poly, op: str, provers: Provers) -> Multiples:
    """Replace sum(y^r) by n*mean(y)^r, as y^r lies on one side of its tangent at the mean."""
    context, kind, spell = knowledge.context, knowledge.sum_kind, knowledge.spell
    for part in gap.terms():
        for whole in linear_factors(knowledge, part, kind):
            factor = without(context, part, whole)
            for base, exponent in _as_power(knowledge, whole):
                sides = (base, _mean(knowledge, base), exponent)
                y, mean, r = (as_one_number(spell(x)) for x in sides)
                rise = Mul((r, Pow(mean, build.minus(r, FIRST)), build.minus(y, mean)))
                side = "<=" if factor.unsigned else ">="
                claim, order = (
                    Relation(Add((Pow(mean, r), rise)), side, Pow(y, r)),
                    Relation(FIRST, side, r),
                )
                needed = context.fact(order)
                if not (given := provers.further(needed.small, "<=", needed.big)):
                    continue
                facts = [in_the_words_of(context, given, order)]
                if tangent := by_lemma(knowledge, claim, facts, provers.in_a_lemma):
                    bound = put_in(knowledge, over_all_entries(context, kind, tangent))
                    rest = knowledge.expanded(gap - magnitude(factor) * bound.gap)
                    if lemma := prove_gap(rest, op, provers.further):
                        return [(bound, magnitude(factor)), (lemma, ONE)]
    return []


def _as_power(knowledge: Knowledge, whole: Atom) -> Iterator[tuple[Poly, Poly]]:
    """The base and the exponent, if it sums a bracket to a power that is the same at each entry."""
    for power in (atom for atom in whole.body if whole.body == {atom: 1}):
        found = [(power.base, power.exponent)] if isinstance(power, Raised) else []
        for log in power.parts[0].atoms() if is_applied(power, "exp") else ():
            if is_applied(log, "log"):
                found.append((log.parts[0], without(knowledge.context, power.parts[0], log)))
        for base, exponent in found:
            has_bracket = any(isinstance(atom, Bracket) for atom in base.atoms())
            if has_bracket and base.unsigned and not exponent.varies:
                yield base, exponent


def _mean(knowledge: Knowledge, base: Poly) -> Poly:
    """With the values of the totals put in, unless that hides its sign."""
    context, kind = knowledge.context, knowledge.sum_kind
    mean = context.over_entries(kind, base) * quotient(ONE, context.over_entries(kind, ONE))
    known = context.group(rewritten(context, mean, fixed_totals(knowledge)[1]))
    return known if known.unsigned else mean
