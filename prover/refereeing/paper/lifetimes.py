"""How long a condition holds, from its stance, its clause and its scope."""

from dataclasses import dataclass, field

from prover.refereeing.paper.conditions import Premise
from prover.refereeing.paper.nodes import Node, Nodes, is_name, is_symbol, letters, symbols
from prover.refereeing.paper.notation import CUSTOMARY
from prover.refereeing.paper.scopes import Footing, Held, Life, Scope
from prover.refereeing.paper.wording import LOCAL, Stance, word_set

CONDITIONAL = word_set("if when whenever")
_FOR_A_WHILE = word_set("first now moment temporarily case start begin")
_STATING = word_set("let fix assume define denote")
_NAMING = word_set("let define defining denote denoting write set put where")


@dataclass
class Clause:
    """What is known of the clause in hand. ``clauses`` and ``continuity`` explain the flags.

    Of all that it has ``said``, ``local`` holds only within it. It takes the ``shadowed`` symbols
    for its own.
    """

    words: frozenset[str] = frozenset()
    opens_item: bool = False
    is_hedged: bool = False
    is_outright: bool = False
    is_for_good: bool = False
    topic: frozenset[str] = frozenset()
    said: list[Premise] = field(default_factory=list)
    local: list[Premise] = field(default_factory=list)
    shadowed: list[Node] = field(default_factory=list)

    @property
    def is_conditional(self) -> bool:
        return any(x.trusted for x in self.local)


def held(
    premise: Premise, stance: Stance, clause: Clause, scope: Scope, is_within_chain: bool
) -> Held | None:
    """The premise as the scope is to hold it. None says that it holds in its clause alone."""
    life, in_case = _life(premise, stance, clause, scope, is_within_chain)
    if life is None:
        return None
    # The bound of "let x := y > 0" stays as long as the definition.
    is_of_definition = is_within_chain and stance == "let" and clause.said[-2].is_notation
    footing = "firm" if is_of_definition else _footing(premise, stance, clause, scope, in_case)
    in_part = scope.has_parts and not (premise.defines or premise.is_simplex)
    return Held(
        premise, life, in_case,
        depth=scope.depth, in_part=in_part, footing=footing, topic=clause.topic,
    )  # fmt: skip


def _life(
    premise: Premise, stance: Stance, clause: Clause, scope: Scope, is_within_chain: bool
) -> tuple[Life | None, bool]:
    """How long it holds at most, and whether it ends with a case. A supposition opens one."""
    in_statement = scope.kind in ("statement", "assumption")
    if premise.is_simplex and premise.trusted and stance == "let":
        return "lasting", False
    if premise.defines and premise.trusted:
        is_by_cases = not (is_within_chain or CONDITIONAL.isdisjoint(clause.words))
        return "lasting", scope.in_case or is_by_cases
    if stance in ("if", "suppose") and premise.trusted and clause.opens_item:
        return "lasting", False
    if stance in LOCAL:
        return None, False
    in_case = scope.in_case or clause.is_conditional
    in_case |= "case" in clause.words and not clause.opens_item
    if not premise.trusted:
        return "passing", in_case
    if scope.kind == "statement" and scope.has_claimed and premise.is_hypothesis:
        # What a theorem assumes after its first claim is not for the whole proof.
        return "lasting", True
    if stance in ("let", "assume", "where", "suppose"):
        is_brief = stance == "suppose" or not _FOR_A_WHILE.isdisjoint(clause.words)
        if in_statement or not is_brief or clause.opens_item:
            return "lasting", scope.in_case and "throughout" not in clause.words
        scope.begin_case(is_brief=False)
        return "lasting" if scope.kind == "item" else "passing", True
    if clause.is_conditional or clause.is_hedged:
        return None, False
    is_named = any(map(_is_quantity, (premise.left, premise.right)))
    is_free = not (in_case or in_statement or scope.kind == "definition")
    return "lasting" if is_named and is_free else "passing", in_case


def _footing(
    premise: Premise, stance: Stance, clause: Clause, scope: Scope, in_case: bool
) -> Footing:
    """It is firm only where the layout or the words show that it is meant to stay."""
    words = clause.words
    is_laid_down = premise.source == "theorem" or scope.kind in ("statement", "definition")
    if is_laid_down or clause.opens_item or premise.is_notation:
        return "firm"
    if premise.is_derived:
        return "supposed" if in_case else _footing_of_fact(premise, clause, scope)
    if premise.defines and letters(premise.right):
        # "Take x = y" may be only for a while.
        return "stated" if in_case or _NAMING.isdisjoint(words) else "firm"
    if clause.is_for_good or (_declares_parameter(premise, words) and not in_case):
        return "declared"
    if stance == "where":
        return "supposed" if in_case else "stated"
    if stance == "suppose" or not clause.is_outright or _STATING.isdisjoint(words):
        return "supposed"
    if scope.is_standing:
        return "declared"
    return "supposed" if in_case or premise.defines else "stated"


def _footing_of_fact(fact: Premise, clause: Clause, scope: Scope) -> Footing:
    """A fact goes with the hypotheses before it. The danger is one that was made in words alone."""
    if scope.kind == "proof" and clause.is_outright and not scope.has_turned:
        return "firm"
    # A formula for E[Z] or a norm is a result, which the text may come back to.
    sides = (fact.left, fact.right)
    is_result = all(map(letters, sides)) and any(
        _is_quantity(x) and not is_symbol(x) for x in sides
    )
    if is_result and not scope.is_in_contrast:
        return "firm"
    return "stated" if clause.is_outright or fact.source == "display" else "supposed"


def _declares_parameter(premise: Premise, words: frozenset[str]) -> bool:
    """Whether the clause is like "with parameter r < 1" or "let eta <= 1 be the step size"."""
    subjects = symbols(premise.left) or symbols(premise.right)
    is_customary = any(x.name in CUSTOMARY for x in subjects)
    return "parameter" in words or (is_customary and {"let", "be"} <= words)


def _is_quantity(side: Nodes) -> bool:
    return is_name(side) or (len(side) == 1 and side[0].is_in(r"\|"))
