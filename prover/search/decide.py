"""The order of the search. Cheap attempts on both sides come before dear ones on either."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from fractions import Fraction
from functools import cached_property, partial
from itertools import chain, islice

import numpy as np

from prover.errors import CertificateError, InputError
from prover.kernel.algebra import ONE, Poly, constant, magnitude
from prover.kernel.balls import eventual_sign
from prover.kernel.certificate import Proof, Refutation, Undecided, goals, verify
from prover.kernel.context import Context
from prover.kernel.evaluation import Instance
from prover.kernel.statement import Domain, Relation, Statement
from prover.language import build
from prover.language.printing import show, show_relation
from prover.search.counterexamples import families, instances
from prover.search.counterexamples.directions import simplified, small_directions
from prover.search.counterexamples.members import member
from prover.search.counterexamples.products import ProductSpace, product_ratio
from prover.search.counterexamples.space import Point, Space
from prover.search.proofs.arrows.board import ArrowBoard
from prover.search.proofs.board import Board, Direction
from prover.search.proofs.conclusion import checked_proof, rejected
from prover.search.proofs.contradiction import refuse_contradiction
from prover.search.proofs.engine import Prover
from prover.search.proofs.knowledge import Knowledge, Link, exponents
from prover.search.proofs.lemmas import Lemma, worded
from prover.search.proofs.tactics.logarithms import has_logarithms
from prover.search.proofs.termwise import Comparison

# An instance with more characters than this in a typical value and its counts is hard to read.
_READABLE = 7
# Counterexamples are sought along the duals of so many boards.
_MOST_BOARDS = 12
# The program of a product of so few sums seldom has a choice, and is then solved at once.
_FEW_SUMS = 4
_BLOCKS = (1, 2, 3)
_POSITIVE: Domain = "positive"
_CONSTANTS = [Fraction(2) ** k for k in (0, 1, 2, 3, 4, 6, 10)]


def decide(
    statement: Statement, *, thorough: bool = True, context: Context | None = None
) -> Proof | Refutation | Undecided:
    """A certificate that the kernel has accepted, or the part that could not be decided.

    ``context`` spares reading the statement again.
    """
    with np.errstate(all="ignore"):
        return _Search(context or Context.of(statement)).run(thorough)


def refute(statement: Statement, *, thorough: bool) -> Refutation | None:
    """A counterexample, where a proof would be of no use. Only the boards try for one."""
    with np.errstate(all="ignore"):
        search = _Search(Context.of(statement))
        found = search.run(thorough=False)
        if thorough and isinstance(found, Undecided):
            return search.refutation(dict(enumerate(statement.claim, 1)), hard=True)
    return found if isinstance(found, Refutation) else None


def _bulk(instance: Instance) -> float:
    """How much there is to read: the characters of a typical value, and of the counts."""
    values = [x for block in instance.blocks for x in block.values.values()] or [build.number(1)]
    counts = sum(len(show(block.count)) for block in instance.blocks)
    return counts + sum(len(show(value)) for value in values) / len(values)


class _PlainSums(Knowledge):
    """Nothing is known of the atoms of a pure product, so no time goes on asking each."""

    def links(self, polys: list[Poly]) -> list[Link]:
        return []


class _Search:
    def __init__(self, context: Context) -> None:
        self.statement, self.context = context.statement, context
        self.ratio = product_ratio(context)
        self.knowledge = _PlainSums(context) if self.ratio else Knowledge(context)
        # How many sums a pure product has. For any other statement, 0.
        self.sums = len(exponents(self.ratio)) if self.ratio else 0
        self.prover = Prover(
            self.knowledge, lambda x: self.space.plausible(x), lambda x: Space(x).plausible
        )
        self.lemmas: dict[Relation, Lemma] = {}
        self.constants: dict[Relation, Poly] = {}

    @cached_property
    def space(self) -> Space:
        return ProductSpace(self.context, self.ratio) if self.ratio else Space(self.context)

    def run(self, thorough: bool) -> Proof | Refutation | Undecided:
        links = dict(enumerate(self.statement.claim, 1))
        if refutation := self._refute_at_a_glance(links[1]):
            verify(refutation)
            return refutation
        for hard in (False, True) if thorough else (False,):
            links = {k: link for k, link in links.items() if not self._prove(link, hard)}
            if refutation := self.refutation(links, hard):
                return refutation
        refuse_contradiction(self.knowledge)
        if links:
            return Undecided(self.statement, self._obstacle(next(iter(links.values()))))
        return self._proof()

    # Proving

    def _goals(self, link: Relation, factor: Poly | None) -> list[Relation]:
        written = self.knowledge.spell(factor) if factor else None
        return goals(replace(self.statement, claim=(link,)), written)

    def _establish(self, goal: Relation, hard: bool) -> bool:
        if goal not in self.lemmas and (lemma := self._lemma(goal, hard)):
            self.lemmas[goal] = lemma
        return goal in self.lemmas

    def _lemma(self, goal: Relation, hard: bool) -> Lemma | None:
        if hard or self.sums <= 1:
            return self.prover.goal(goal, hard)
        # A product has one form and one board, so the engine has nothing to try before it.
        with suppress(CertificateError, InputError):
            fact = self.context.fact(goal)
            comparison = next(self.prover.comparisons(fact.small, fact.big))
            lemma = comparison.prove(fact.small, fact.op, fact.big, thorough=False)
            return lemma and worded(lemma, goal)
        return None

    def _prove(self, link: Relation, hard: bool) -> bool:
        for factor in self._factors(link, hard) if link.up_to_constant else [None]:
            if all(self._establish(goal, hard) for goal in self._goals(link, factor)):
                if factor:
                    self.constants[link] = factor
                return True
        return False

    def _factors(self, link: Relation, hard: bool) -> Iterator[Poly]:
        """Constants to try for a ``<~``: the one that the boards give, or else some small ones."""
        fact = self.context.fact(link)
        if hard:
            self.prover.study(fact.small, fact.big)
        for comparison in self.prover.comparisons(fact.small, fact.big, cancel=False):
            if factor := comparison.constant():
                yield factor
        yield ONE
        if hard and self._establish(self._goals(link, constant(_CONSTANTS[-1]))[0], hard):
            yield from map(constant, _CONSTANTS)

    def _proof(self) -> Proof | Undecided:
        largest = None
        for factor in self.constants.values():
            largest = factor if not largest or eventual_sign(factor - largest) == 1 else largest
        written = self.knowledge.spell(largest) if largest else None
        needed = goals(self.statement, written)
        for goal in needed:
            if not (self._establish(goal, False) or self._establish(goal, True)):
                return Undecided(self.statement, "no one constant was found for all the links")
        try:
            return checked_proof(self.context, [self.lemmas[g] for g in needed], written)
        except CertificateError as error:
            return rejected(self.statement, error)

    # Refuting

    def refutation(self, links: dict[int, Relation], hard: bool) -> Refutation | None:
        """Of one of the links, which come by their numbers."""
        for number, link in links.items():
            if refutation := self._refute(number, link, hard):
                verify(refutation)
                return refutation
        return None

    @cached_property
    def _blocks_at_a_glance(self) -> tuple[int, ...]:
        """Families of so many blocks are quicker to look through than the program is to solve."""
        if self.sums:
            return _BLOCKS if self.sums > _FEW_SUMS else ()
        link, *more = self.statement.claim
        is_plain = not (more or link.op == "==" or self.statement.hypotheses)
        return (2,) if is_plain and self.space.is_large else ()

    def _refute_at_a_glance(self, link: Relation) -> Refutation | None:
        if not (blocks := self._blocks_at_a_glance):
            return None
        directions = chain(*(small_directions(self.space, link, k) for k in blocks))
        family = self._first_family(link, directions)
        return self._with_instance(1, link, family, hard=False) if family else None

    def _refute(self, number: int, link: Relation, hard: bool) -> Refutation | None:
        for functions in self.space.function_choices():
            self.space.functions = functions
            family = None if hard else self._family(link)
            if found := self._with_instance(number, link, family, hard):
                return found
        return None

    def _off_the_arrows(self, link: Relation) -> Instance | None:
        """A counterexample from the duals of the board with arrows; for a ``<~``, a family."""
        fact = self.context.fact(link)
        if link.is_entrywise or not has_logarithms(self.knowledge, fact.gap):
            return None
        gaps = [fact.gap]
        if self.context.is_positive(fact.small) and self.context.is_positive(fact.big):
            gaps.append(self.context.log(fact.big) - self.context.log(fact.small))
        along = families.realise_near if link.up_to_constant else families.far_along
        for gap in gaps + [-gap for gap in gaps if link.op == "=="]:
            with suppress(CertificateError, InputError, ZeroDivisionError):
                for direction in ArrowBoard(self.knowledge, gap).directions():
                    if instance := along(self.space, link, direction):
                        return instance
        return None

    def _with_instance(
        self, number: int, link: Relation, family: Instance | None, hard: bool
    ) -> Refutation | None:
        space = self.space
        search = instances.optimised_instance if hard else instances.small_instance
        if link.up_to_constant:
            if not family and not hard:
                # Where the larger side vanishes, one instance beats every constant.
                small, big = link.sides
                far = Relation(small, "<=", build.mul([build.number(10**9), big]))
                family = search(space, far, partial(space.accepts, link=link, family=True))
                family = family or self._off_the_arrows(link)
            return Refutation(self.statement, number, None, family) if family else None
        instance = None if family and space.is_large else self._at_ones(link)
        instance = instance or search(space, link, partial(space.accepts, link=link))
        instance = instance or (None if hard or family else self._off_the_arrows(link))
        if family and (instance is None or _bulk(instance) > _READABLE):
            found = filter(None, (instance, member(space, link, family)))
            instance = min(found, key=_bulk, default=None)
        return Refutation(self.statement, number, instance, family) if instance else None

    def _at_ones(self, link: Relation) -> Instance | None:
        """Floats miss a constant that is short by 1e-20, so this one point is tried exactly."""
        point = Point([ONE], {name: [ONE] for name in self.space.domains})
        instance = self.space.instance(point, self.space.repairs[0])
        return instance if self.space.accepts(instance, link) else None

    def _family(self, link: Relation) -> Instance | None:
        space, fact = self.space, self.context.fact(link)
        comparisons = list(self.prover.comparisons(fact.small, fact.big))
        if link.op != "==" and any(comparison.solvable for comparison in comparisons):
            return None
        boards = (board for comparison in comparisons[:2] for board in comparison.boards)
        duals = chain.from_iterable(
            b.directions()
            for b in islice(chain(self._sign_free_boards(link), boards), _MOST_BOARDS)
        )
        untried = [blocks for blocks in _BLOCKS if blocks not in self._blocks_at_a_glance]
        directions: Iterator[Direction] = chain(
            *(small_directions(space, link, blocks) for blocks in untried),
            simplified(space, link, duals),
        )
        return self._first_family(link, directions)

    def _first_family(self, link: Relation, directions: Iterator[Direction]) -> Instance | None:
        return next(filter(None, (families.realise(self.space, link, d) for d in directions)), None)

    def _sign_free_boards(self, link: Relation) -> Iterator[Board]:
        """The boards if all were positive, where a hypothesis like x <= y does bound x."""
        statement, defined = self.statement, self.context.definitions
        if statement.hypotheses and "real" in self.space.domains.values():
            sequences, scalars = (
                {name: domain if name in defined else _POSITIVE for name, domain in domains.items()}
                for domains in (statement.sequences, statement.scalars)
            )
            with suppress(CertificateError, InputError):
                positive = replace(statement, sequences=sequences, scalars=scalars)
                knowledge = Knowledge(Context(positive, positive.hypotheses))
                fact = knowledge.context.fact(link)
                sides = (magnitude(knowledge.expanded(side)) for side in (fact.small, fact.big))
                yield from Comparison(
                    knowledge, [*(-next(sides)).terms(), *next(sides).terms()]
                ).boards

    def _obstacle(self, link: Relation) -> str:
        fact, spell = self.context.fact(link), self.knowledge.spell
        detail = "no rule applies to it"
        for comparison in islice(self.prover.comparisons(fact.small, fact.big), 2):
            if stuck := comparison.stuck():
                detail = (
                    f"no bound was found for the term {show(spell(stuck), self.statement.index)}"
                )
            elif comparison.boards:
                detail = "each term has a bound, but the constants or a possible 0 are in the way"
        claim = show_relation(link, self.statement.index)
        return f"{claim} was neither proved nor refuted: {detail}; and no counterexample was found"
