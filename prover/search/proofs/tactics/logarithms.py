"""Goals with logarithms, exponentials or products: play with arrows, or take logarithms."""

from fractions import Fraction

from prover.kernel.algebra import (
    LENGTH,
    ONE,
    ZERO,
    Poly,
    alone,
    magnitude,
    power_product,
    quotient,
    term,
    total,
)
from prover.kernel.atoms import Reduced, is_applied
from prover.kernel.statement import Relation
from prover.kernel.terms import Reduce, Term
from prover.language import build
from prover.search.proofs.arrows.board import ArrowBoard, Column
from prover.search.proofs.arrows.forms import opened_atoms
from prover.search.proofs.knowledge import Knowledge, all_atoms
from prover.search.proofs.lemmas import (
    Lemma,
    as_claim,
    by_adding,
    confirmed,
    restated,
    sides_of,
    stated,
    without,
)
from prover.search.proofs.tactics.common import Multiples, Prove, linear_factors
from prover.search.proofs.tactics.tangents import summand_of

_ORDERS_ABOVE = Fraction(1), Fraction(1, 2)
_ORDERS_BELOW = (Fraction(-1),)


def has_logarithms(knowledge: Knowledge, gap: Poly) -> bool:
    polys = [gap, *(hypothesis.gap for hypothesis in knowledge.hypotheses)]
    return any(is_applied(atom, "log", "exp") for atom in all_atoms(polys))


def play_arrows(knowledge: Knowledge, gap: Poly, op: str, *, thorough: bool) -> Lemma | None:
    """A lemma with this gap, by tangent moves."""
    context, board = knowledge.context, ArrowBoard(knowledge, gap)
    if gap.varies or board.goal is None or (weights := board.weights(thorough=thorough)) is None:
        return None
    multiples = []
    for column, weight in weights:
        factor = board.forms.coefficients.poly(weight) * quotient(
            board.goal.scale, column.form.scale
        )
        multiples.append((_with_totals(board, column.known or _move(knowledge, column)), factor))
    small, big = sides_of(board.forms.known(gap))
    if not confirmed(context, whole := by_adding(small, op, big, multiples)):
        return None
    if context.same(whole.gap, gap):
        return whole
    return Lemma(*as_claim(gap, op), "substitute", (whole, *_needed(board, gap)))


def _move(knowledge: Knowledge, column: Column) -> Lemma:
    kind, u = knowledge.sum_kind, knowledge.spell(column.peg)

    def whole(peg: Poly) -> Term:
        return knowledge.spell(knowledge.context.over_entries(kind, peg))

    if column.other is None:
        if column.peg == ONE:
            return by_adding(ZERO, "<=", alone(LENGTH) * knowledge.context.log(alone(LENGTH)))
        claim = Relation(
            Reduce(kind, _times_log(u, u)), "<=", _times_log(whole(column.peg), whole(column.peg))
        )
        return stated(knowledge.context, "entropy", claim, [column.peg])
    ratio, own, other = quotient(column.peg, column.other), whole(column.peg), whole(column.other)
    if any(power > 0 for power in ratio.single()[0].values()):
        totals, entries = build.tidy(build.over(own, other)), knowledge.spell(ratio)
        claim = Relation(_times_log(own, totals), "<=", Reduce(kind, _times_log(u, entries)))
    else:
        totals, entries = build.tidy(build.over(other, own)), knowledge.spell(quotient(ONE, ratio))
        claim = Relation(Reduce(kind, _times_log(u, entries)), "<=", _times_log(own, totals))
    return stated(knowledge.context, "log-sum", claim, [column.peg, column.other])


def _times_log(factor: Term, operand: Term) -> Term:
    return build.tidy(build.mul([*build.factors_of(factor), build.apply("log", operand)]))


def _needed(board: ArrowBoard, poly: Poly) -> list[Lemma]:
    """The equations whose totals are in it."""
    atoms = opened_atoms(board.context, poly)
    return [x for x, atom in zip(board.equations, board.forms.values, strict=True) if atom in atoms]


def _with_totals(board: ArrowBoard, lemma: Lemma) -> Lemma:
    """The lemma with the totals that the hypotheses fix put in."""
    if not (equations := _needed(board, lemma.gap)):
        return lemma
    small, big = (
        board.forms.known(x) if _needed(board, x) else x for x in (lemma.small, lemma.big)
    )
    written = None
    if lemma.written:
        spell, (left, right) = board.knowledge.spell, lemma.written.sides
        left, right = (
            x if new == old else spell(new)
            for x, new, old in ((left, small, lemma.small), (right, big, lemma.big))
        )
        written = Relation(left, lemma.op, right)
    return Lemma(small, lemma.op, big, "substitute", (lemma, *equations), written=written)


def take_logarithms(knowledge: Knowledge, gap: Poly, op: str, prove: Prove) -> Multiples:
    """Compare the logarithms of two positive sides."""
    context, (small, big) = knowledge.context, sides_of(gap)
    sides = [context.group(side) for side in (small, big)]
    is_logged = any(is_applied(atom, "log") for side in sides for atom in side.atoms())
    if is_logged or not (has_logarithms(knowledge, gap) and all(map(context.is_positive, sides))):
        return []
    lemma = prove(context.log(small), op, context.log(big))
    return [(_by_rule(knowledge, "exp", small, op, big, lemma), ONE)] if lemma else []


def _by_rule(
    knowledge: Knowledge, rule: str, small: Poly, op: str, big: Poly, premise: Lemma
) -> Lemma:
    """By "log" or "exp" from the premise, unless that would only undo the premise's own step."""
    if {rule, premise.rule} == {"log", "exp"}:
        (before,) = premise.premises
        if before.op == op and knowledge.context.same(before.gap, big - small):
            return restated(before, small, big)
    return Lemma(small, op, big, rule, (premise,))


def exponentiate(knowledge: Knowledge, gap: Poly, op: str, prove: Prove) -> Multiples:
    """A sum of logarithms is the logarithm of a product, which the plain board can bound."""
    context = knowledge.context
    for log in (atom for atom in gap.atoms() if is_applied(atom, "log") and not atom.constant):
        factor = total(
            without(context, x, log)
            for x in gap.terms()
            if log in linear_factors(knowledge, x, "log")
        )
        if (
            len(factor) == 1
            and all(map(context.nonzero, factor.atoms()))
            and not factor.single()[0].signed
        ):
            scale = Poly({factor.single()[0]: Fraction(1)})
            lower, upper = sides_of(context.expand(gap * quotient(ONE, scale)))
            ratio = context.exp(upper - lower)
            if any(is_applied(a, "log") and a.varies == log.varies for a in all_atoms([ratio])):
                return []
            above = term(Fraction(1), [(a, e) for a, e in ratio.single()[0].items() if e > 0])
            lemma = prove(quotient(above, ratio), op, above)
            return [(_by_rule(knowledge, "log", lower, op, upper, lemma), scale)] if lemma else []
    return []


def linearise(knowledge: Knowledge, gap: Poly, op: str, prove: Prove) -> Multiples:
    """Bound the logarithm of a total by its tangent at 1, as in the Chernoff bounds."""
    context = knowledge.context
    for part in gap.terms():
        for log in linear_factors(knowledge, part, "log"):
            factor, operand = -without(context, part, log), log.parts[0]
            if (
                factor.unsigned
                and not log.varies
                and any(isinstance(a, Reduced) and a != LENGTH for a in log.body)
            ):
                value = context.signed(log)
                small, big = sides_of(gap - factor * (operand - ONE - value))
                if (rest := prove(small, op, big)) and (
                    tangent := prove(value, "<=", operand - ONE)
                ):
                    return [(tangent, factor), (rest, ONE)]
    return []


def over_the_largest_mean(knowledge: Knowledge, gap: Poly, op: str, prove: Prove) -> Multiples:
    """Divide by the one geometric mean on the larger side. The others become means of ratios."""
    small, big = sides_of(gap)
    are_means = all(is_applied(atom, "exp") and not atom.varies for atom in gap.atoms())
    if not (are_means and len(big) == 1 < len(small) and big.atoms() and all(small.keys())):
        return []
    lemma = prove(small * quotient(ONE, big), op, ONE)
    return [(lemma, big)] if lemma else []


def between_means(knowledge: Knowledge, gap: Poly, op: str, prove: Prove) -> Multiples:
    """Bound a geometric mean, such as exp(-KL), by a power mean with the same weights."""
    context, kind = knowledge.context, knowledge.sum_kind
    for part in () if gap.varies else gap.terms():
        monomial, number = part.single()
        powers = [(a, e) for a, e in monomial.items() if is_applied(a, "exp") and not a.constant]
        geometric = term(Fraction(1), powers)
        summand = context.expand(summand_of(knowledge, context.expand(context.log(geometric))))
        logs = [
            (without(context, x, log).single(), log.parts[0])
            for x in summand.terms()
            for log in linear_factors(knowledge, x, "log")
        ]
        weights = {Poly({weight: Fraction(1)}) for (weight, _), _ in logs}
        if len(weights) != 1 or not (factor := quotient(magnitude(part), geometric)).unsigned:
            continue
        weight = weights.pop()
        for order in _ORDERS_ABOVE if number < 0 else _ORDERS_BELOW:
            ratio = power_product((operand, order * times) for (_, times), operand in logs)
            mean = power_product([(context.over_entries(kind, weight * ratio), 1 / order)])
            small, big = (geometric, mean) if number < 0 else (mean, geometric)
            lower, upper = sides_of(gap - factor * (big - small))
            if (rest := prove(lower, op, upper)) and (bound := prove(small, "<=", big)):
                return [(bound, factor), (rest, ONE)]
    return []
