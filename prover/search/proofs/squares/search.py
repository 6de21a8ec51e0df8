"""From a goal to an identity of squares and facts, and from that to a lemma."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from fractions import Fraction
from itertools import islice

from prover.errors import CertificateError, InputError
from prover.kernel.algebra import ONE, ZERO, Poly, alone, magnitude, quotient, term, total
from prover.kernel.atoms import Atom, Bracket
from prover.kernel.context import Context
from prover.kernel.rules.polynomials import follows
from prover.search import effort
from prover.search.proofs.arrows.forms import opened_atoms
from prover.search.proofs.derivation import over_all_entries
from prover.search.proofs.factoring import factors_of
from prover.search.proofs.knowledge import Knowledge, all_atoms
from prover.search.proofs.lemmas import Lemma, by_adding, confirmed, sides_of
from prover.search.proofs.squares.blocks import Layout
from prover.search.proofs.squares.facts import is_size_of_a_set
from prover.search.proofs.squares.gram import Gram, Square
from prover.search.proofs.squares.identity import Identity

# It proves ``0 op gap`` by the boards, if they can.
Boards = Callable[[Knowledge, Poly, str], Lemma | None]

_MOST_TERMS = 200
_MOST_MULTIPLIERS = 4
_Z3_SECONDS, Z3_EFFORT = 1, 400
# A strict goal is proved with this share of a positive term to spare.
_SPARE = Fraction(1, 1000)


def by_squares(knowledge: Knowledge, gap: Poly, op: str, boards: Boards) -> Lemma | None:
    """``0 op gap``, for a gap that is the same at every entry."""
    with suppress(CertificateError, InputError):
        identity = Identity(knowledge, gap, list(_factors_of_hypotheses(knowledge, boards)))
        if not identity.target:
            return _lemma(identity, gap, op, [], ONE)
        if len(identity.target) > _MOST_TERMS:
            return None
        layout = Layout(identity)
        for multiple, slack in _attempts(identity, layout):
            target = identity.value(
                identity.target * identity.context.expand(multiple), summed=False
            )
            if not (blocks := layout.blocks(target, slack)):
                continue
            if (squares := Gram(identity, blocks, target).solve()) is None:
                continue
            if lemma := _lemma(identity, gap, op, squares, multiple):
                return lemma
            positive = filter(identity.context.is_positive, map(magnitude, target.terms()))
            for spare in (x.scaled(_SPARE) for x in [ONE, *islice(positive, 1)] if op == "<"):
                squares = Gram(identity, blocks, target - spare).solve()
                if squares and (lemma := _lemma(identity, gap, op, squares, multiple, spare)):
                    return lemma
    return None


def _factors_of_hypotheses(knowledge: Knowledge, boards: Boards) -> Iterator[Lemma]:
    """From a^2 <= b^2 the squares can't get a <= b, which they may need."""
    context = knowledge.context
    for hypothesis in (h for h in knowledge.hypotheses if len(h.gap) == 2 and h.op != "=="):
        factors = [x for x, _ in factors_of(context, hypothesis.gap) if len(x) > 1]
        for factor in (
            x for x in factors if len(factors) > 1 and not (x.unsigned or (-x).unsigned)
        ):
            yield from islice(
                filter(None, (boards(knowledge, x, "<=") for x in (factor, -factor))), 1
            )


def _attempts(identity: Identity, layout: Layout) -> Iterator[tuple[Poly, int]]:
    """Positive multiples of the target to try, each with the degree that may be spent above it."""
    context = identity.context
    yield ONE, 0
    brackets = [
        alone(a)
        for a in identity.multiple.atoms()
        if isinstance(a, Bracket) and context.known_sign(a)
    ]
    letters = [letter.value for letter in layout.closed if not letter.value.constant]
    chances = [alone(a) for a in all_atoms(letters) if is_size_of_a_set(context, a)]
    positive = [x for x in dict.fromkeys([*chances, *brackets, *letters]) if context.is_positive(x)]
    yield from ((multiple, 0) for multiple in positive[:1])
    yield ONE, 2
    yield from ((multiple, 0) for multiple in positive[1:_MOST_MULTIPLIERS])


def _lemma(
    identity: Identity,
    gap: Poly,
    op: str,
    squares: list[tuple[Square, Fraction]],
    multiple: Poly,
    spare: Poly = ZERO,
) -> Lemma | None:
    context, share = identity.context, quotient(ONE, identity.multiple * multiple)
    multiples = [(lemma, factor * share) for lemma, factor in _parts(identity, squares)]
    small, big = sides_of(gap)
    whole = by_adding(small, op, big, multiples)
    atoms = set[Atom]().union(
        opened_atoms(context, gap), *(opened_atoms(context, x.gap * w) for x, w in multiples)
    )
    pairs = zip(identity.equations, identity.values, strict=True)
    if equations := [equation for equation, atom in pairs if atom in atoms]:
        added = (
            total(context.product([factor, lemma.gap]) for lemma, factor in multiples)
            + spare * share
        )
        is_alone = len(multiples) == 1 and multiples[0][1] == ONE and multiples[0][0].op == op
        sum_of_all = multiples[0][0] if is_alone else by_adding(ZERO, op, added, multiples)
        whole = Lemma(small, op, big, "substitute", (sum_of_all, *equations))
        if not confirmed(context, sum_of_all):
            return None
    return whole if confirmed(context, whole) else None


def _parts(
    identity: Identity, squares: list[tuple[Square, Fraction]]
) -> Iterator[tuple[Lemma, Poly]]:
    """Each square as a lemma and a factor. Plain terms that no fact multiplies go in one lemma."""
    context, plain = identity.context, list[Poly]()
    for square, weight in squares:
        block, root = square.block, context.group(square.root)
        factor = block.factor.scaled(weight) * (root if block.is_free else root * root)
        for fact in block.facts:
            factor *= identity.forms[fact][1]
        at_entry = [fact for fact in block.facts if fact.gap.varies]
        closed = [fact for fact in block.facts if fact not in at_entry]
        if block.summed:
            monomial, number = factor.single()
            inside = term(Fraction(1), [(a, e) for a, e in monomial.items() if a.varies])
            factor = term(number, [(a, e) for a, e in monomial.items() if not a.varies])
            closed.append(_summed(identity, at_entry, inside))
        if not closed:
            plain.append(factor)
        elif len(closed) == 1:
            yield closed[0], factor
        else:
            yield _multiplied(context, closed, ONE), factor
    if plain:
        yield by_adding(ZERO, "<=", total(plain)), ONE


def _summed(identity: Identity, facts: list[Lemma], factor: Poly) -> Lemma:
    context = identity.context
    if not facts:
        return by_adding(ZERO, "<=", context.over_entries(identity.kind, factor))
    if facts[0].op == "==":
        entry = by_adding(ZERO, "<=", context.product([factor, facts[0].gap]), [(facts[0], factor)])
    else:
        entry = (
            facts[0] if len(facts) == 1 and factor == ONE else _multiplied(context, facts, factor)
        )
    return over_all_entries(context, identity.kind, entry)


def _multiplied(context: Context, facts: list[Lemma], factor: Poly) -> Lemma:
    value = context.product([factor, *(fact.gap for fact in facts)])
    return Lemma(ZERO, "<=", value, "multiply", tuple(facts), (factor,))


def by_real_algebra(knowledge: Knowledge, gap: Poly, op: str, boards: Boards) -> Lemma | None:
    """The last resort: z3, from as few as it needs of the facts that the squares had."""
    context = knowledge.context
    with suppress(CertificateError, InputError):
        identity = Identity(knowledge, gap)
        facts = [
            x for x in identity.forms if not x.gap.varies and x.rule not in ("absolute", "member")
        ]
        layout = Layout(identity)
        facts += [
            _summed(identity, list(chosen), entry) for chosen, entry in layout.sums_of_facts()
        ]
        facts = [*identity.equations, *facts]

        def holds(given: list[Lemma], seconds: float) -> bool:
            return follows(context, gap, op, [(x.gap, x.op) for x in given], seconds)

        if not (effort.affords(Z3_EFFORT) and holds(facts, _Z3_SECONDS)):
            return None
        # Many are dropped at a time at first, as most are idle.
        for size in (8, 3, 1):
            for start in reversed(range(0, len(facts), size)):
                fewer = facts[:start] + facts[start + size :]
                facts = fewer if holds(fewer, _Z3_SECONDS / 20) else facts
        small, big = sides_of(gap)
        return Lemma(small, op, big, "z3", tuple(facts))
    return None
