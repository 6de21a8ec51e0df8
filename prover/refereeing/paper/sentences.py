"""Takes in one clause at a time: its conditions go to the keeper, and its links become steps."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from prover.refereeing.paper import clauses, continuity, directives
from prover.refereeing.paper.clauses import Part, Role, prose
from prover.refereeing.paper.conditions import Premise, Step, defined_symbol
from prover.refereeing.paper.displays import Chain, Display
from prover.refereeing.paper.keeping import Keeper
from prover.refereeing.paper.nodes import DEFINING, Node, Nodes, is_symbol, latex, letters, sides
from prover.refereeing.paper.notation import Notation
from prover.refereeing.paper.outline import Directive
from prover.refereeing.paper.phrases import Piece, Reference, lowered
from prover.refereeing.paper.scopes import Scope
from prover.refereeing.paper.stances import Said, end_of_reasons, said_in, stance_after
from prover.refereeing.paper.wording import LOCAL, Stance, word_set

_DEFINING_WORDS = word_set("define defined defining denote let set redefine")
# With one of these in it, a display need not assert its formulas.
_UNCLAIMING = word_set("or iff implies minimize maximize subject st otherwise some")
_DOUBTS = {
    "denied": "the text does not assert it",
    "weighed": "the text may mean it as a condition or an aim",
    "rough": "it is claimed only roughly or for large values",
}
# So many words on each side of a display can say that it holds only roughly.
_NEAR = 8


@dataclass(frozen=True)
class _Setting:
    """What the words around a display make of it. ``near`` is what those after it say."""

    role: Role
    stance: Stance
    near: Sequence[Said]
    cited: Sequence[str]
    is_rough: bool
    verb: str = ""


class Reader:
    """It gathers the ``steps``. ``labelled`` has the theorems and assumptions by their labels."""

    def __init__(self, keeper: Keeper) -> None:
        self.steps: list[Step] = []
        self.notation = Notation()
        self.labelled: dict[str, Scope] = {}
        self._keeper = keeper
        self._displays = 0
        # What comments have said for the next display.
        self._verb = ""
        self._supposed: list[Premise] = []

    def take(self, clause: Sequence[Part], later: Sequence[Sequence[Piece]]) -> None:
        """Read one clause. The ``later`` ones may give the reasons for a display in it."""
        keeper = self._keeper
        displays = [x for x in clause if isinstance(x, Display)]
        stretches = _between_displays(clause)
        reasons = (x for words in later if clauses.refers_back(words) for x in words)
        cited = [x.label for x in (*clause, *reasons) if isinstance(x, Reference)]
        before = prose(stretches[0])
        keeper.begin_clause(
            frozenset(x for x in clause if isinstance(x, str)), before, bool(displays)
        )
        self._obey(stretches[0])
        keeper.keep_all(opening := said_in(before))
        self._import(cited)
        role: Role = "claim"
        stance: Stance = "fact"
        for display, stretch in zip(displays, stretches[1:], strict=True):
            after, is_last = prose(stretch), display is displays[-1]
            # In "A and B" the second display stands as the first does.
            if display is displays[0] or not {"and", ","}.issuperset(before):
                role, stance = clauses.role(before, after), stance_after(before)
            is_rough = clauses.is_approximate([*before[-_NEAR:], *after[:_NEAR]])
            end = end_of_reasons(after)
            if (
                not is_last
                and "we" in after[:end]
                and not clauses.CONDITIONAL.isdisjoint(after[:2])
            ):
                end = 0
            about, onward = said_in(after[:end]), said_in(after[end:])
            keeper.keep_all([x for x in about if x.stance == "where"])
            near = [x.doubted() if x.stance == "fact" else x for x in about if x.stance != "where"]
            if is_last:
                near += [
                    *(x.doubted() for x in onward),
                    *(x for y in later for x in _said_later(y)),
                ]
                # "Which is small for large n" says nothing of n for what follows.
                onward = [replace(x, stance="doubtful") if x.stance in LOCAL else x for x in onward]
            self._display(display, _Setting(role, stance, near, cited, is_rough))
            if not is_last and any(x.stance in LOCAL for x in about):
                keeper.clause.local.clear()
            if continuity.has_turn(after[end:]):
                keeper.scope.turn()
            keeper.keep_all([x for x in about if x.stance not in ("where", *LOCAL)] + onward)
            self._obey(stretch)
            before = after[end:] or [x for x in after[-1:] if x in ("and", ",")]
        keeper.end_clause(opening, prose(stretches[-1]), bool(displays))
        keeper.scope.forget_the_farthest()

    def _obey(self, parts: Sequence[Part]) -> None:
        for comment in (x for x in parts if isinstance(x, Directive)):
            if comment.verb in ("check", "skip"):
                self._verb = comment.verb
                continue
            premises = directives.assumed(comment.tokens, "comment", comment.file, comment.line)
            if comment.verb == "suppose":
                self._supposed += premises
            else:
                self._keeper.obey(premises)

    def _import(self, cited: Sequence[str]) -> None:
        """Give a theorem "under Assumption 1" what that assumes."""
        scope, words = self._keeper.scope, self._keeper.clause.words
        is_under = words & {"under", "suppose", "assume", "let", "if"}
        if scope.kind != "statement" or not is_under or words & {"not", "without", "except", "or"}:
            return
        for other in (self.labelled[x] for x in cited if x in self.labelled):
            assumed = (x for x in other.held if x.life == "lasting" and other.owns(x))
            scope.held += [x for x in assumed if other.kind == "assumption" and x not in scope.held]

    def _display(self, display: Display, setting: _Setting) -> None:
        keeper, kind = self._keeper, self._keeper.scope.kind
        setting, self._verb = replace(setting, verb=self._verb), ""
        self._displays += 1
        if setting.verb == "check":
            setting = replace(setting, role="claim", is_rough=False)
        elif kind in ("assumption", "definition"):
            is_assumed = (
                kind == "assumption" and setting.role != "denied" and not keeper.clause.local
            )
            setting = replace(
                setting, role="condition", stance="assume" if is_assumed else "doubtful"
            )
        first = len(self.steps)
        for chain in display.chains:
            self._chain(display, chain, setting)
        for formula in display.conditions:
            self._skip(display, formula, "a condition beside the claim")
            keeper.keep_all([Said(formula, "doubtful", display.file, display.line)])
        self.steps[first:] = sorted(self.steps[first:], key=lambda step: step.line)
        self._supposed = []

    def _skip(self, display: Display, formula: Nodes, reason: str) -> None:
        for left, relation, right in _links(formula):
            place = display.file, relation.line or display.line, self._displays
            self.steps.append(Step(*place, left, relation.head, right, Notation(), skipped=reason))

    def _chain(self, display: Display, chain: Chain, setting: _Setting) -> None:
        keeper, formula = self._keeper, tuple(chain.nodes)
        links = list(_links(formula))
        is_plain = not (chain.before or any(x.stance in LOCAL for x in setting.near))
        is_plain &= display.words.isdisjoint(clauses.CONDITIONAL | _UNCLAIMING)
        may_define = is_plain and setting.role != "denied"

        def said(nodes: Nodes, stance: Stance, line: int) -> Said:
            return Said(nodes, stance, display.file, line or display.line, None, True, may_define)

        if setting.verb == "skip" or setting.role == "condition":
            first = links[0][1]
            is_named = first.head in DEFINING or (
                setting.stance in ("let", "where") and first.head == "="
            )
            reason = "a definition" if is_named else "a condition"
            self._skip(display, formula, "a comment says to skip it" if setting.verb else reason)
            is_sure = setting.role == "condition" and is_plain
            keeper.keep_all([said(formula, setting.stance if is_sure else "doubtful", first.line)])
            return
        for position, (left, relation, right) in enumerate(links):
            may_be_new = not position and relation.head == "=" and setting.verb != "check"
            if relation.head in DEFINING or (may_be_new and self._is_defined(left)):
                sign = replace(relation, head=":=") if relation.head == "=" else relation
                keeper.keep_all([said((*left, sign, *right), "doubtful", relation.line)])
                self._skip(display, (*left, relation, *right), "a definition")
            else:
                self.steps.append(self._step(display, chain, position, setting))
        # What a chain shows of its two ends is a fact for the text after it.
        if (overall := _overall(links)) and (links[1:] or not self.steps[-1].skipped):
            is_fact = setting.role == "claim" and is_plain and not setting.is_rough
            ends = (*links[0][0], Node("relation", overall), *links[-1][2])
            whole = said(ends, "fact" if is_fact else "doubtful", links[-1][1].line)
            for premise in keeper.premises(whole):
                keeper.keep(
                    replace(premise, source="display", line=whole.line),
                    whole.stance,
                    display.labels,
                )

    def _is_defined(self, left: Nodes) -> bool:
        """Whether an equation that opens with this side defines it."""
        words = self._keeper.clause.words
        if not defined_symbol(left) or (left[0].sup and not is_symbol(left)):
            return False
        known = (x.premise for x in self._keeper.scope.held if x.premise.defines)
        is_new = "now" in words or not any(x.trusted and x.left == left for x in known)
        return not _DEFINING_WORDS.isdisjoint(words) or (is_symbol(left) and is_new)

    def _step(self, display: Display, chain: Chain, position: int, setting: _Setting) -> Step:
        keeper, links = self._keeper, list(_links(tuple(chain.nodes)))
        left, relation, right = links[position]
        remarks = lowered(chain.remarks(position))
        near = [
            *said_in(lowered(chain.before)),
            *said_in(remarks[: end_of_reasons(remarks, is_remark=True)], "if"),
        ]
        cited = [*setting.cited, *(x.label for x in remarks if isinstance(x, Reference))]
        premises = keeper.in_force([*near, *setting.near], cited, self._supposed)
        heads = letters(left + right).union(*(x.letters for x in premises))
        distributions = frozenset(latex(x.left) for x in premises if x.is_simplex and x.trusted)
        notation = replace(
            self.notation,
            kinds=keeper.kinds.known, depends=keeper.scope.depends, distributions=distributions,
        )  # fmt: skip
        # The links of a long chain are claims, whatever it is for.
        doubt = "" if links[1:] and setting.role == "weighed" else _DOUBTS.get(setting.role, "")
        if not _UNCLAIMING.isdisjoint(display.words):
            doubt = doubt or _DOUBTS["weighed"]
        if setting.is_rough or clauses.is_approximate(remarks):
            doubt = doubt or _DOUBTS["rough"]
        is_marked = setting.verb == "check"
        return Step(
            display.file, relation.line or display.line, self._displays, left, relation.head, right,
            notation.about(heads), premises, is_marked, doubt="" if is_marked else doubt,
        )  # fmt: skip


def _between_displays(clause: Sequence[Part]) -> list[list[Part]]:
    stretches: list[list[Part]] = [[]]
    for part in clause:
        if isinstance(part, Display):
            stretches.append([])
        else:
            stretches[-1].append(part)
    return stretches


def _links(formula: Nodes) -> Iterator[tuple[Nodes, Node, Nodes]]:
    parts, relations = sides(formula)
    return zip(parts, relations, parts[1:], strict=False)


def _said_later(clause: Sequence[Piece]) -> Iterator[Said]:
    """What a later clause says that bears on a display, or may do so."""
    refers_back = clauses.refers_back(clause)
    for said in said_in(
        clause[: end_of_reasons(clause, is_remark=True)] if refers_back else clause
    ):
        if refers_back and said.stance in ("reason", "where"):
            yield said
        elif refers_back or said.stance not in ("let", "suppose", *LOCAL):
            yield said.doubted()


def _overall(links: Sequence[tuple[Nodes, Node, Nodes]]) -> str:
    """The relation between the ends of a chain, if they have one."""
    heads = {"=" if x.head in DEFINING else x.head for _, x, _ in links}
    for strict, weak in (("=", "="), ("<", r"\le"), (">", r"\ge")):
        if heads <= {"=", strict, weak}:
            return strict if strict in heads else weak
    return ""
