"""Walks through a paper's sections and environments, and opens and closes a scope for each."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import takewhile

from prover import limits
from prover.errors import TooLargeError
from prover.refereeing.paper import habits
from prover.refereeing.paper.clauses import clauses, prose
from prover.refereeing.paper.conditions import Premise, Step
from prover.refereeing.paper.displays import Display
from prover.refereeing.paper.keeping import Keeper
from prover.refereeing.paper.nodes import Nodes, latex
from prover.refereeing.paper.notation import DISTRIBUTIONS
from prover.refereeing.paper.outline import LEVELS, Event, Mark, Sentence
from prover.refereeing.paper.phrases import Inline, Reference, lowered
from prover.refereeing.paper.scopes import Held, Scope, ScopeKind
from prover.refereeing.paper.sentences import Reader
from prover.refereeing.paper.wording import word_set

# An environment is of a kind if its name holds one of these. Any other is a statement.
_KINDS: dict[ScopeKind, tuple[str, ...]] = {
    "proof": ("proof", "solution", "pf"),
    "list": ("item", "enum", "description", "list"),
    "definition": ("def", "notation"),
    "assumption": ("assum", "hypothes", "condition", "setting", "axiom"),
}
_WITHOUT_PROOF = ("fig", "tab", "alg", "remark", "framed", "footnote")
# What a section with such a word in its title sets up holds for the rest of the paper.
_STANDING = word_set("notation notations preliminaries conventions setting setup")
_RESULTS = word_set("theorem lemma proposition corollary")
# The reasons for a display come within so many clauses after it.
_LATER_CLAUSES = 4


def steps(events: Sequence[Event], given: Sequence[Premise]) -> list[Step]:
    """Each link of each display. ``given`` are the conditions for the whole paper."""
    keeper = Keeper(given)
    reader = Reader(keeper)
    walk = _Walk(keeper, reader)
    reader.notation = habits.of_paper(_text(events), list(_formulas(events)))
    starts = sorted({0, *(k for k, event in enumerate(events) if _is_main_section(event))})
    for start, end in zip(starts, [*starts[1:], len(events)], strict=True):
        section = events[start:end]
        reader.notation = habits.of_section(
            reader.notation, _text(section), list(_formulas(section))
        )
        for position in range(start, end):
            walk.take(events[position], events[position + 1 : position + 3])
    return reader.steps


def _formulas(events: Sequence[Event]) -> Iterator[Nodes]:
    for part in (x for event in events if isinstance(event, Sentence) for x in event.parts):
        if isinstance(part, Inline):
            yield part.nodes
        elif isinstance(part, Display):
            yield from (tuple(chain.nodes) for chain in part.chains)
            yield from part.conditions


def _text(events: Sequence[Event]) -> str:
    """The words, with the first symbol of each formula among them."""
    parts = (x for event in events if isinstance(event, Sentence) for x in event.parts)
    return " ".join(
        x if isinstance(x, str) else latex(x.nodes[:1])
        for x in parts
        if isinstance(x, str | Inline)
    )


def _is_main_section(event: Event) -> bool:
    is_section = isinstance(event, Mark) and event.kind == "section"
    return is_section and isinstance(event, Mark) and LEVELS[event.name] <= LEVELS[r"\section"]


def _kind(environment: str) -> ScopeKind:
    found = (kind for kind, names in _KINDS.items() if any(x in environment for x in names))
    return next(found, "statement")


class _Walk:
    def __init__(self, keeper: Keeper, reader: Reader) -> None:
        self._keeper, self._reader, self._scopes = keeper, reader, keeper.scopes
        # The last theorem, while it has no proof yet.
        self._unproved: Scope | None = None

    def take(self, event: Event, following: Sequence[Event]) -> None:
        scope = self._keeper.scope
        if isinstance(event, Sentence):
            is_label = (isinstance(x, Mark) and x.kind == "label" for x in following)
            self._sentence(
                event, next((x for x, y in zip(following, is_label, strict=True) if not y), None)
            )
        elif event.kind == "paragraph":
            scope.end_paragraph()
        elif event.kind == "heading":
            scope.begin_part()
        elif event.kind == "label":
            if scope.kind in ("statement", "assumption"):
                self._reader.labelled[event.name] = scope
        elif event.kind == "section":
            self._section(event)
        elif event.kind == "item":
            if scope.kind == "item":
                self._close()
            self._open("item", "")
        elif event.kind == "begin":
            self._begin(event)
        elif any(x.name == event.name for x in self._scopes[1:]):
            while self._close().name != event.name:
                pass

    def _sentence(self, sentence: Sentence, following: Event | None) -> None:
        own = clauses(sentence.parts)
        if self._unproved and _announces_another_proof(sentence, self._unproved, self._reader):
            self._unproved = None
        for position, clause in enumerate(own):
            after = []
            if any(isinstance(x, Display) for x in clause):
                after = own[position + 1 : position + _LATER_CLAUSES]
                after += clauses(following.parts) if isinstance(following, Sentence) else []
            plain = takewhile(lambda y: not any(isinstance(x, Display) for x in y), after)
            self._reader.take(clause, [prose(x) for x in plain])
        opens_list = (
            isinstance(following, Mark)
            and following.kind == "begin"
            and _kind(following.name) == "list"
        )
        if not (sentence.is_open and opens_list):
            self._keeper.carried = []

    def _open(self, kind: ScopeKind, name: str) -> Scope:
        if len(self._scopes) > limits.NESTING:
            raise TooLargeError(
                f"environments are nested more than {limits.NESTING} deep, at {name}"
            )
        self._scopes.append(self._keeper.scope.inner(kind, name))
        return self._keeper.scope

    def _section(self, mark: Mark) -> None:
        keeper, level = self._keeper, LEVELS[mark.name]
        while keeper.scope.kind == "section" and LEVELS.get(keeper.scope.name, -1) >= level:
            self._close()
        keeper.scope.end_case()
        keeper.scope.turn()
        keeper.scope.drop(lambda x: x.life == "passing")
        scope = self._open("section", mark.name)
        scope.kinds = keeper.kinds.known
        scope.is_standing |= not _STANDING.isdisjoint(lowered(mark.title))
        self._unproved = None

    def _begin(self, mark: Mark) -> None:
        keeper, kind = self._keeper, _kind(mark.name)
        scope = self._open(kind, mark.name)
        if kind == "list":
            scope.held += (Held(x, "lasting", depth=scope.depth) for x in keeper.carried)
        elif mark.name != "footnote":
            # A theorem has letters of its own, so of the facts only those on an f(x) or E[Z] stay.
            stands_alone = kind == "statement"
            scope.drop(
                lambda x: (
                    x.life == "passing"
                    or (stands_alone and x.premise.is_derived and len(x.premise.left) != 2)
                )
            )
        if kind == "proof":
            if theorem := self._theorem_of(mark):
                self._resume(theorem, scope)
            self._unproved = None

    def _theorem_of(self, proof: Mark) -> Scope | None:
        cited = [x.label for x in proof.title if isinstance(x, Reference)]
        if len(cited) == 1:
            return self._reader.labelled.get(cited[0])
        return self._unproved if {"sketch", "proof", "of", "idea"}.issuperset(proof.title) else None

    def _resume(self, theorem: Scope, proof: Scope) -> None:
        """Give a proof what held at the end of its theorem, wherever that stands."""
        comments = [x for x in proof.held if x.premise.is_authors and x not in theorem.held]
        proof.held = [x for x in theorem.held if x.life == "lasting" and not x.in_case]
        proof.held += (Held(x, "lasting") for x in theorem.for_proof)
        proof.held += comments
        proof.introduced, proof.depends = {*theorem.introduced}, {**theorem.depends}
        self._keeper.kinds.known = self._keeper.kinds.known | theorem.kinds

    def _close(self) -> Scope:
        """Leave the innermost scope, and hand on to the one around it what outlasts it."""
        scope, keeper = self._scopes.pop(), self._keeper
        around, kept = keeper.scope, {id(x.premise) for x in scope.held}
        is_standing = scope.is_standing and scope.kind == "section"
        if scope.kind in ("list", "item"):
            # What an item redefines is not what it was.
            if scope.kind == "list" or scope.depends != around.depends:
                around.drop(lambda x: id(x.premise) not in kept and x.life != "passing")
            around.for_proof += scope.for_proof
            around.has_claimed |= scope.has_claimed
        elif scope.kind == "statement":
            scope.kinds = keeper.kinds.known
            self._unproved = self._unproved if scope.name.startswith(_WITHOUT_PROOF) else scope
        elif scope.kind in ("section", "definition"):
            around.drop(
                lambda x: id(x.premise) not in kept and (x.premise.is_simplex or x.premise.defines)
            )
        if (
            scope.kind == "section"
            and not is_standing
            and LEVELS[scope.name] <= LEVELS[r"\section"]
        ):
            keeper.kinds.leave_section(scope.kinds)
        own = (x for x in scope.held if scope.owns(x) and x.life == "lasting" and not x.in_case)
        lasting = [x for x in own if _outlasts(x.premise, scope, is_standing)]
        for premise in (x.premise for x in lasting if x.premise.defines):
            around.redefine(premise.left[0], ())
            around.depends[premise.left[0].head] = scope.depends.get(
                premise.left[0].head, frozenset()
            )
        around.held += (replace(x, depth=around.depth) for x in lasting)
        return scope


def _announces_another_proof(sentence: Sentence, last: Scope, reader: Reader) -> bool:
    """Whether it is like "We can now prove the theorem", after a lemma."""
    words = {x for x in sentence.parts if isinstance(x, str)}
    cited = (reader.labelled.get(x.label) for x in sentence.parts if isinstance(x, Reference))
    names_another = bool(words & _RESULTS - {last.name}) or any(x and x is not last for x in cited)
    is_put_off = any(x.startswith(("postpon", "defer")) for x in words)
    return (names_another or is_put_off) and not words.isdisjoint(("prove", "proof"))


def _outlasts(premise: Premise, scope: Scope, is_standing: bool) -> bool:
    """Whether a premise still holds after the end of the scope that set it up."""
    if premise.is_authors:
        # A \paragraph is too slight to be the section of a comment.
        return scope.kind == "section" and LEVELS[scope.name] >= LEVELS[r"\paragraph"]
    if scope.kind == "section":
        is_notation = premise.is_simplex and premise.left[0].name in DISTRIBUTIONS
        return is_notation or (is_standing and not premise.is_derived)
    return scope.kind == "definition" and premise.defines
