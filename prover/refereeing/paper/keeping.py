"""Keeps what each clause says for as long as it holds. In doubt, a condition ends too soon."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import islice, pairwise

from prover import limits
from prover.refereeing.paper import clauses, continuity, lifetimes
from prover.refereeing.paper.conditions import (
    Premise,
    Source,
    defined_symbol,
    is_among,
    is_full_range,
    pairs,
    subjects_of,
)
from prover.refereeing.paper.lifetimes import CONDITIONAL, Clause
from prover.refereeing.paper.lists import is_simple_bound
from prover.refereeing.paper.nodes import (
    DEFINING,
    Node,
    has_dots,
    has_relation,
    indices,
    is_symbol,
    letters,
    symbols,
    walk,
)
from prover.refereeing.paper.notation import Kinds
from prover.refereeing.paper.phrases import Inline, Piece, is_relation, named_in
from prover.refereeing.paper.scopes import Held, Scope, is_bound_on
from prover.refereeing.paper.stances import Said
from prover.refereeing.paper.wording import Stance, word_set

_ANY = word_set("any all every each arbitrary general")
_FURTHER = word_set("also further furthermore moreover addition additionally")
_LIFTING = word_set(
    "otherwise drop dropping remove removing longer relax general without unconditionally instead "
    "conversely converse reverse opposite"
)
_DISTRIBUTIONS = word_set("distribution distributions probability")
_ASSUMPTIONS = ("assum", "condition", "restrict", "hypothes", "requir")
# With one of these a theorem also speaks of what holds without its hypotheses.
_TWO_SIDED = word_set("converse conversely necessary necessity same")
_ABSURD = word_set("contradiction contradicts contradicting impossible absurd")
# These give a symbol a new value, unless they are done to the sides of a relation.
_RENAMING = word_set(
    "replace replacing rescale rescaling swap swapping rename renaming redefine subtract shift "
    "shifting translate center centre normalize normalise update increment decrement truncate"
)
# So far into a clause the word "case" opens one, and is not only a turn of phrase.
_OPENING_WORDS = 6


class Keeper:
    """The open scopes, innermost last, and the clause in hand.

    ``carried`` are the hypotheses of the last clause, for a list that goes on with it.
    """

    def __init__(self, given: Sequence[Premise]) -> None:
        self.scopes = [Scope("section", "", 0, [Held(x, "lasting") for x in given])]
        self.kinds = Kinds()
        self.carried: list[Premise] = []
        self.clause = Clause()
        for premise in given:
            self.kinds.note(premise, ())

    @property
    def scope(self) -> Scope:
        return self.scopes[-1]

    def begin_clause(
        self, words: frozenset[str], opening: Sequence[Piece], has_display: bool
    ) -> None:
        """End what the words before its first display leave behind."""
        scope, last = self.scope, self.clause
        spoken = [x for x in opening if isinstance(x, str) and x not in ("and", ",", "(")]
        self.clause = Clause(
            words,
            opens_item=scope.kind == "item" and not scope.has_text,
            is_hedged=bool(spoken) and clauses.hedges(spoken[0]),
            is_outright=continuity.is_outright(opening),
            is_for_good=continuity.is_for_good(spoken),
            topic=continuity.topic(opening),
        )
        scope.has_text = True
        self._lift(spoken, opening)
        self._follow(opening, has_display)
        if spoken and clauses.proves_the_last(spoken):
            scope.doubt([x for x in last.said if x.is_derived])
        if clauses.opens_part(opening) and not self.clause.opens_item:
            scope.begin_part()
        if self.clause.opens_item or not spoken:
            # An item bounds the case that it opens with.
            return
        is_conditional = spoken[0] in {*CONDITIONAL, "suppose"} and scope.kind != "statement"
        is_conditional &= spoken[0] == "suppose" or any(isinstance(x, Inline) for x in opening)
        is_conditional |= clauses.is_framed(spoken, opening) and scope.kind != "statement"
        if clauses.ends_case(opening) or (is_conditional and _FURTHER.isdisjoint(spoken)):
            scope.end_case()
        if scope.kind == "item" and clauses.names_another_case(opening):
            scope.drop(scope.owns)
        if scope.kind == "statement" and clauses.opens_part(opening):
            # What part (i) of a theorem assumes is not for part (ii), nor for the whole proof.
            scope.end_case()
            scope.begin_case(is_brief=False)
        if is_conditional or "case" in spoken:
            scope.begin_case(
                is_brief="case" not in spoken[:_OPENING_WORDS] and spoken[0] != "suppose"
            )

    def _follow(self, opening: Sequence[Piece], has_display: bool) -> None:
        """Doubt the conditions that the clause gives no sign of going on with."""
        flow = continuity.flow(opening, has_display)
        self.scope.is_in_contrast |= continuity.has_contrast(opening)
        if flow == "turn":
            self.scope.turn()
        elif not continuity.is_calculation(opening):
            # Words that we don't know may do anything to a symbol that they speak of.
            named = named_in(opening)
            self.scope.unsettle(lambda x: any(map(x.premise.mentions, named)))
            if flow == "onward":
                self.scope.unsettle(lambda x: x.footing == "supposed")
        if flow != "plain":
            self._make_exceptions(opening)
        self._take_anew(opening, has_display)

    def _make_exceptions(self, opening: Sequence[Piece]) -> None:
        """Suspend the declared conditions that the clause speaks against."""
        is_of_all, opposed = continuity.weighs_assumptions(opening), continuity.opposed(opening)
        varied = named_in(opening) if continuity.has_turn(opening) else []
        self.scope.suspend(lambda x: is_of_all or bool(x.topic & opposed) or _bounds(x, varied))

    def _take_anew(self, opening: Sequence[Piece], has_display: bool) -> None:
        """Doubt the bounds on a letter that the words alone free, or use for something else."""
        scope, topic = self.scope, self.clause.topic
        if titled := list(continuity.titles(opening)):
            # "The failure probability" is not "the minimum degree".
            scope.question(
                lambda x: (
                    x.footing == "declared"
                    and bool(x.topic)
                    and topic.isdisjoint(x.topic)
                    and _bounds(x, titled)
                )
            )
        is_general = any(x == "for" and y in _ANY for x, y in pairwise(opening))
        if is_general and not has_display and not any(map(is_relation, opening)):
            # "We show this for every n" lifts what was assumed of n.
            freed = named_in(opening)
            scope.question(lambda x: _is_bound(x.premise) and _bounds(x, freed))

    def _lift(self, spoken: Sequence[str], opening: Sequence[Piece]) -> None:
        """End what the words take back, as "replacing x" and "we drop the assumption" do."""
        scope = self.scope
        formulas = [x.nodes for x in opening if isinstance(x, Inline)]
        if not _RENAMING.isdisjoint(spoken) and "sides" not in spoken:
            for symbol in (x for formula in formulas for x in symbols(formula)):
                scope.redefine(symbol, [x.premise for x in scope.held if x.premise.is_simplex])
        is_lifting = "loss" not in spoken and not _LIFTING.isdisjoint(spoken)
        is_anew = {"assume", "suppose"} & {*spoken} and clauses.ends_case(opening)
        if is_lifting or (is_anew and _FURTHER.isdisjoint(spoken)):
            scope.drop(scope.has_supposed)
        if is_lifting and any(x.startswith(_ASSUMPTIONS) for x in spoken):
            named = frozenset().union(*map(letters, formulas))
            scope.drop(
                lambda x: x.premise.is_hypothesis and (not named or bool(x.premise.letters & named))
            )

    def end_clause(self, said: Sequence[Said], parts: Sequence[Piece], has_display: bool) -> None:
        """Turn what held in the clause alone into doubts. It ``said`` these before any display.

        ``parts`` are what comes after the last display, or all if there is none.
        """
        scope, clause = self.scope, self.clause
        self.carried = [x for x in clause.local if not x.is_derived]
        if self._source() == "theorem":
            self._keep_for_proof([x for x in said if has_relation(x.nodes)], parts, has_display)
        scope.held += (Held(x.doubted(), "passing", True, depth=scope.depth) for x in clause.local)
        if continuity.closes(clause.words):
            scope.turn()
        elif (has_display or any(map(is_relation, parts))) and continuity.objects(parts):
            # The clause may have refuted what was supposed before it.
            scope.unsettle(
                lambda x: x.premise.is_hypothesis and not is_among(x.premise, clause.said)
            )
        is_two_sided = scope.kind == "statement" and scope.has_claimed
        if "contrapositive" in clause.words or (is_two_sided and _TWO_SIDED & clause.words):
            scope.question(lambda x: x.premise.source == "theorem" and _is_bound(x.premise))
            scope.for_proof = [x.doubted() for x in scope.for_proof]
        if not _ABSURD.isdisjoint(clause.words):
            scope.drop(scope.has_supposed)

    def _keep_for_proof(
        self, formulas: Sequence[Said], parts: Sequence[Piece], has_display: bool
    ) -> None:
        """Set aside the hypotheses of a theorem's clause for its proof, and never its claims."""
        scope, hypotheses = self.scope, self.carried
        is_partial = scope.kind == "item" or scope.has_claimed
        is_concluded = has_display or "then" in self.clause.words
        is_concluded |= any(x.stance in ("fact", "reason") for x in formulas)
        is_concluded |= bool(hypotheses) and clauses.concludes_in_words(parts)
        if hypotheses and formulas and not is_concluded:
            # In "For x > 1, $y > 0$" the last formula is the claim.
            claimed = {(left, right) for left, _, right in pairs(formulas[-1].nodes)}
            hypotheses = [x for x in hypotheses if (x.left, x.right) not in claimed]
            is_concluded = True
        if is_concluded or (scope.has_claimed and "here" not in self.clause.words):
            # With two claims, the hypothesis of one need not hold in the proof.
            is_only = not (is_partial or scope.in_case)
            scope.for_proof = [x.doubted() for x in scope.for_proof]
            scope.for_proof += hypotheses if is_only else (x.doubted() for x in hypotheses)
            scope.has_claimed = True
        unsure = (x for x in self.clause.said if is_partial or not x.trusted)
        scope.for_proof += (x.doubted() for x in unsure if not x.is_derived)

    def obey(self, premises: Sequence[Premise]) -> None:
        """Keep what a comment assumes. An item is no environment, so there it is the list's."""
        for premise in premises:
            self.kinds.note(premise, ())
        for scope in self.scopes[-2 if self.scope.kind == "item" else -1 :]:
            scope.held += (Held(x, "lasting", depth=scope.depth) for x in premises)

    def _source(self) -> Source:
        outer = next(x for x in reversed(self.scopes) if x.kind not in ("list", "item"))
        return "theorem" if outer.kind in ("statement", "assumption") else "sentence"

    def premises(self, said: Said) -> Iterator[Premise]:
        """A premise for each link of a formula."""
        is_setting = said.stance in ("let", "where")
        for position, (left, relation, right) in enumerate(pairs(said.nodes)):
            is_named = relation in DEFINING or (relation == "=" and is_setting and not position)
            defines = is_named and bool(defined_symbol(left))
            trusted = said.stance != "doubtful" or (defines and said.may_define)
            if is_named and is_symbol(left) and left[0] in walk(right):
                # "Write x = (x - y) + y" defines nothing, and x := x + 1 has two meanings of x.
                defines, trusted = relation in DEFINING, False
            yield Premise(
                left, relation, right, "definition" if defines else self._source(),
                said.file, left[0].line or said.line, said.each,
                is_general=self.scope.introduced.isdisjoint(indices(left + right)),
                trusted=trusted, defines=defines,
                is_derived=said.stance in ("reason", "fact") and not defines,
            )  # fmt: skip

    def keep_all(self, said: Sequence[Said]) -> None:
        for each in said:
            self._introduce(each)
            for position, premise in enumerate(self.premises(each)):
                self.keep(premise, each.stance, is_within_chain=position > 0)

    def _introduce(self, said: Said) -> None:
        """End or shadow what was said of a letter that "let x" or "for any x" takes anew."""
        scope, clause, nodes = self.scope, self.clause, said.nodes
        subjects, is_any = subjects_of(nodes), not _ANY.isdisjoint(clause.words)
        is_bare = not has_relation(nodes)
        runs_over_all = (
            is_any and said.stance in ("for", "assume") and (is_bare or is_full_range(nodes))
        )
        if not runs_over_all:
            scope.introduced |= {x.head for x in subjects if not x.sub}
        if not subjects or any(x.head in ("=", *DEFINING) for x in nodes):
            return
        is_described = nodes[-1].kind == "text"
        is_new = said.stance == "let" or (said.stance == "for" and is_any)
        for symbol in subjects:
            if is_new and (said.is_cued or not is_bare):
                is_number = is_simple_bound(nodes) and not (nodes[-1].sup or is_described)
                scope.reintroduce(symbol, clause.said, is_number)
            elif said.stance in ("for", "let") or (said.stance in ("if", "where") and is_bare):
                clause.shadowed.append(symbol)

    def keep(
        self,
        premise: Premise,
        stance: Stance,
        labels: Sequence[str] = (),
        is_within_chain: bool = False,
    ) -> None:
        """Hold a premise for as long as it lasts. By its ``labels`` the text may cite it later."""
        scope, clause = self.scope, self.clause
        self.kinds.note(premise, clause.said)
        self._renew(premise, stance)
        if (
            premise.is_simplex
            and symbols(premise.left)
            and clause.words.isdisjoint(("not", "no", "if", "whether"))
        ):
            # That p is a distribution is notation, and holds however the sentence runs.
            premise, stance = replace(premise, trusted=True, is_derived=False), "let"
        clause.said.append(premise)
        if premise.is_description:
            return
        if not (held := lifetimes.held(premise, stance, clause, scope, is_within_chain)):
            clause.local.append(premise)
            return
        scope.held.append(held)
        if labels and premise.trusted and held.life == "passing":
            scope.held.append(Held(premise, "cited", held.in_case, frozenset(labels), scope.depth))

    def _renew(self, premise: Premise, stance: Stance) -> None:
        """End what the premise replaces."""
        scope, spared = self.scope, self.clause.said

        def is_rival(held: Held) -> bool:
            return held.premise.left == premise.left and not is_among(held.premise, spared)

        if premise.defines:
            scope.redefine(premise.left[0], spared)
            formals = letters(premise.left[1:] + premise.left[0].sub)
            scope.depends[premise.left[0].head] = letters(premise.right) - formals
        elif premise.is_in_words:
            return
        elif premise.relation == r"\in" and stance in ("let", "for", "where"):
            is_sized = premise.is_simplex and bool(premise.right[0].sub or premise.right[0].sup)
            is_other = not premise.is_simplex and self.clause.words.isdisjoint(_DISTRIBUTIONS)
            named = {x.head for x in symbols(premise.left) if not x.sub or has_dots(premise.left)}
            if is_sized or is_other:
                scope.drop(
                    lambda x: (
                        x.premise.is_simplex
                        and (is_rival(x) or (is_other and x.premise.left[0].head in named))
                    )
                )
        elif stance == "assume" and _FURTHER.isdisjoint(self.clause.words):
            scope.drop(lambda x: scope.has_supposed(x) and is_rival(x))

    def in_force(
        self, near: Sequence[Said], cited: Sequence[str], own: Sequence[Premise]
    ) -> tuple[Premise, ...]:
        """The premises for one link. ``near`` is what its remarks and the words after it say."""
        clause = self.clause
        beside = [x for each in near for x in self.premises(each) if not x.is_description]
        quantified = (x for each in near if each.stance == "for" for x in subjects_of(each.nodes))
        shadowed = [*clause.shadowed, *quantified]
        redefined = [x.left[0] for x in beside if x.defines and x.trusted]
        held, has_lost = [], False
        for premise in self.scope.premises(cited):
            if not (premise.is_authors or is_among(premise, clause.said)):
                if any(map(premise.mentions, redefined)) and premise not in beside:
                    continue
                is_hidden = any(is_bound_on(premise, x) for x in shadowed)
                has_lost |= is_hidden and premise.trusted and premise.is_hypothesis
                if is_hidden or (has_lost and premise.is_derived):
                    premise = premise.doubted()
            held.append(premise)
        found = dict.fromkeys([*own, *clause.local, *beside, *reversed(held)])
        nearest = islice((x for x in found if not x.is_authors), limits.HELD_CONDITIONS)
        return (*(x for x in found if x.is_authors), *nearest)


def _is_bound(premise: Premise) -> bool:
    return premise.is_hypothesis and not premise.is_notation


def _bounds(held: Held, named: Sequence[Node]) -> bool:
    """Whether one of these symbols is a whole side of the condition."""
    return any(
        x in named for side in (held.premise.left, held.premise.right) for x in symbols(side)
    )
