"""Claims with logarithms and other functions: differentiate until they are algebraic."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from dataclasses import replace
from fractions import Fraction

from prover.errors import CertificateError, InputError
from prover.kernel.algebra import ONE, ZERO, Poly, magnitude, quotient, term, total
from prover.kernel.atoms import Applied, Symbol, all_parts, is_applied
from prover.kernel.context import Context
from prover.kernel.functions import FUNCTIONS
from prover.kernel.rules.calculus import differentiated
from prover.kernel.rules.substitution import rewritten
from prover.kernel.statement import Relation
from prover.kernel.steps import is_evident
from prover.kernel.terms import Term, Var
from prover.search.proofs.factoring import factors_of
from prover.search.proofs.knowledge import Knowledge, all_atoms
from prover.search.proofs.lemmas import Lemma, adding_up_to, confirmed, sides_of, without
from prover.search.proofs.numbers.sampling import Sample
from prover.search.proofs.subproofs import by_cases

# It proves ``0 op gap`` from what is known.
ProveIn = Callable[[Knowledge, Poly, str], Lemma | None]

_FAILURES = (CertificateError, InputError)


def transcendental_in(gap: Poly) -> list[Symbol]:
    """The numbers in functions that have a derivative.

    Those in the fewest terms come first, and then the base of a power before its exponent.
    """
    functions = [
        a for a in all_atoms([gap]) if isinstance(a, Applied) and FUNCTIONS[a.function].derivative
    ]
    numbers = [atom for atom in all_parts(functions) if isinstance(atom, Symbol)]
    bases = all_parts(atom for atom in functions if atom.function == "log")
    return sorted(numbers, key=lambda x: (sum(x in all_parts(m) for m in gap), x not in bases))


def by_derivative(
    knowledge: Knowledge, sample: Sample, gap: Poly, op: str, prove: ProveIn
) -> Lemma | None:
    context = knowledge.context
    for x in transcendental_in(gap):
        for divisor in _divisors(knowledge, gap, x):
            with suppress(*_FAILURES):
                function = _divided(context, gap, divisor)
                slope = differentiated(context, function, x)
                for anchor in anchors_of(knowledge, function, slope, x):
                    if _grows_away(context, sample, function, slope, x, anchor):
                        if lemma := _from_anchor(knowledge, function, op, x, anchor, prove):
                            return adding_up_to(gap, op, [(lemma, divisor)])
    return None


def at_peaks(
    knowledge: Knowledge, sample: Sample, gap: Poly
) -> Iterator[tuple[Relation, Relation]]:
    """Splits where the slope changes its sign. Each side then has an anchor of its own."""
    context = knowledge.context
    for x in transcendental_in(gap):
        with suppress(*_FAILURES):
            slope = differentiated(context, gap, x)
            for point in zeros_of(
                context, [f for f, _ in factors_of(context, context.cleared(slope))], x
            ):
                if len(sample.signs(context.signed(x) - point)) == len(sample.signs(slope)) == 2:
                    name, written = Var(x.name), knowledge.spell(point)
                    yield Relation(name, "<=", written), Relation(name, ">", written)


def at_poles(
    knowledge: Knowledge, sample: Sample, gap: Poly
) -> Iterator[tuple[Relation, Relation]]:
    """Splits where a divisor changes its sign, so that it can be cleared on each side."""
    context = knowledge.context
    for atom in {a.of or a: None for monomial in gap for a, e in monomial.items() if e < 0}:
        divisor = context.expand(context.signed(atom))
        if len(sample.signs(divisor)) == 2:
            for x in (a for a in all_atoms([divisor]) if isinstance(a, Symbol)):
                for point in map(knowledge.spell, _crossings(context, divisor, x)):
                    yield Relation(Var(x.name), "<=", point), Relation(Var(x.name), ">", point)


def _crossings(context: Context, poly: Poly, x: Symbol) -> Iterator[Poly]:
    """Those of 0, 1 and the other numbers at which it is 0, as a function of x."""
    others = (context.signed(a) for a in all_atoms([poly]) if isinstance(a, Symbol) and a != x)
    for point in (ZERO, ONE, *others):
        with suppress(*_FAILURES):
            if not context.cleared(rewritten(context, poly, {x: point})):
                yield point


def _divisors(knowledge: Knowledge, gap: Poly, x: Symbol) -> Iterator[Poly]:
    """1, and first what multiplies the logarithms, since the derivative is then rid of them.

    If they have different factors, dividing by one only makes the others worse.
    """
    context, opened, factors = knowledge.context, knowledge.expanded(gap), set[Poly]()
    for atom in opened.atoms():
        if is_applied(atom, "log", "arctan") and x in all_parts([atom]):
            terms = (t for t in opened.terms() if t.single()[0].get(atom) == 1)
            factor = magnitude(context.group(total(without(context, t, atom) for t in terms)))
            factors.update(Poly({monomial: Fraction(1)}) for monomial in factor)
    for factor in factors if len(factors) == 1 else ():
        if x in all_atoms([factor]) and all(map(context.known_sign, factor.atoms())):
            if context.is_positive(factor):
                yield factor
    yield ONE


def _divided(context: Context, gap: Poly, divisor: Poly) -> Poly:
    """Term by term in the logarithms, so that the divisor cancels where it can."""
    if divisor == ONE:
        return gap
    factors: dict[Poly, Poly] = defaultdict(Poly)
    for part in context.expand(gap).terms():
        monomial, number = part.single()
        logs = [(a, e) for a, e in monomial.items() if is_applied(a.of or a, "log", "arctan")]
        factors[term(Fraction(1), logs)] += term(
            number, [x for x in monomial.items() if x not in logs]
        )
    return total(
        log * context.group(rest) * quotient(ONE, divisor) for log, rest in factors.items()
    )


def anchors_of(knowledge: Knowledge, function: Poly, slope: Poly, x: Symbol) -> list[Poly]:
    """Where the function may be least: zeros of its slope, 0, 1, other numbers, and the ends."""
    context, here = knowledge.context, knowledge.context.signed(x)
    others = [context.signed(a) for a in all_atoms([function]) if isinstance(a, Symbol) and a != x]
    lines = [factor for factor, _ in factors_of(context, context.cleared(slope))]
    lines += [a.parts[0] - ONE for a in all_atoms([function]) if is_applied(a, "log")]
    lines += [here, here - ONE, *(here - other for other in others)]
    lines += [hypothesis.gap for hypothesis in knowledge.hypotheses]
    return zeros_of(context, lines, x)


def zeros_of(context: Context, lines: list[Poly], x: Symbol) -> list[Poly]:
    """Of those that are linear in x, or whose two sides have logarithms that are."""
    found = []
    for line in map(context.expand, lines):
        with suppress(*_FAILURES):
            if x in transcendental_in(line) and all(
                map(context.is_positive, sides := sides_of(line))
            ):
                line = context.expand(context.log(sides[1]) - context.log(sides[0]))
            rate = context.group(differentiated(context, line, x))
            if rate and x not in all_atoms([rate]) and all(map(context.nonzero, rate.atoms())):
                start = rewritten(context, line, {x: ZERO})
                found.append(
                    context.product([-start, context.raised(rate, Fraction(-1), Var(x.name))])
                )
    return list(dict.fromkeys(found))


def _grows_away(
    context: Context, sample: Sample, function: Poly, slope: Poly, x: Symbol, anchor: Poly
) -> bool:
    try:
        start = rewritten(context, function, {x: anchor})
    except _FAILURES:
        return False
    return -1 not in sample.signs(start) | sample.signs(slope * (context.signed(x) - anchor))


def _from_anchor(
    knowledge: Knowledge, function: Poly, op: str, x: Symbol, anchor: Poly, prove: ProveIn
) -> Lemma | None:
    """In one step, or else in one for each side of the anchor."""
    spell, point = knowledge.spell, knowledge.spell(anchor)
    small, big = sides_of(function)
    goal = Relation(spell(small), op, spell(big))

    def at_once(knowledge: Knowledge, goal: Relation) -> Lemma | None:
        with suppress(*_FAILURES):
            return _in_one_step(knowledge, goal, x, point, prove)
        return None

    sides = Sample(knowledge).signs(knowledge.context.signed(x) - anchor)
    is_algebraic = not transcendental_in(differentiated(knowledge.context, function, x))
    if (len(sides) < 2 or is_algebraic) and (lemma := at_once(knowledge, goal)):
        return lemma
    conditions = Relation(Var(x.name), "<=", point), Relation(Var(x.name), ">", point)
    return by_cases(knowledge, goal, conditions, at_once)


def _in_one_step(
    knowledge: Knowledge, goal: Relation, x: Symbol, point: Term, prove: ProveIn
) -> Lemma | None:
    context = knowledge.context
    fact, here, anchor = context.fact(goal), context.signed(x), context.value(point)
    signs = Sample(knowledge).signs(here - anchor)
    side = here - anchor if len(signs) == 2 else -ONE if signs == {-1} else ONE
    needs = [(rewritten(context, gap, {x: anchor}), "<=") for gap in limits_on(context, x)]
    start, slope = rewritten(context, fact.gap, {x: anchor}), differentiated(context, fact.gap, x)
    # A strict claim is strict at the anchor, or else it grows strictly.
    away = fact.op if not context.cleared(start) else "<="
    needs += [
        (context.product([side, here - anchor]), away),
        (start, "<=" if away == "<" else fact.op),
    ]
    needs.append((context.product([side, slope]), away))
    shell = Lemma(fact.small, fact.op, fact.big, "derivative", (), (Var(x.name), point), goal)
    return with_premises(knowledge, shell, needs, prove)


def limits_on(context: Context, x: Symbol) -> list[Poly]:
    """The gaps of the assumptions on x, and x itself if it can't be negative."""
    limits = [context.signed(x)] if context.statement.scalars[x.name] != "real" else []
    return limits + [context.fact(h).gap for h in context.hypotheses if x.name in h.names()]


def with_premises(
    knowledge: Knowledge, shell: Lemma, needs: Iterable[tuple[Poly, str]], prove: ProveIn
) -> Lemma | None:
    """The lemma, with a premise ``0 op gap`` for each of the needs that is not plain."""
    premises = []
    for gap, op in dict.fromkeys(needs):
        if not is_evident(knowledge.context, gap, op == "<"):
            if not (lemma := prove(knowledge, gap, op)):
                return None
            premises.append(lemma)
    lemma = replace(shell, premises=tuple(premises))
    return lemma if confirmed(knowledge.context, lemma) else None
