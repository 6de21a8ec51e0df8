"""The LaTeX texts of one statement: its claim, and the conditions and quantifiers around it."""

from collections.abc import Iterator, Sequence

from prover.errors import InputError
from prover.kernel.terms import Term, Var
from prover.language import free_indices, guesses, letters, vocabulary
from prover.language.draft import Draft
from prover.language.latex import limits
from prover.language.latex.clauses import Attached
from prover.language.latex.conditions import Conditions
from prover.language.latex.defining import declared_function, defining
from prover.language.latex.grammar import Phrase
from prover.language.latex.lowering import Lowering
from prover.language.latex.quantifiers import RESTRICTING, Quantifiers, outside_sums
from prover.language.latex.scope import Scope
from prover.language.latex.survey import survey
from prover.language.latex.tree import Sub, Sup, Tree, item_kind, labelled, name_of
from prover.language.letters import Binder, Clause
from prover.language.parsing import COMPARISONS, Formula, check_chain, separate

Text = list[Phrase]

# After these a formula may be a second claim. The "," has a wide space after it.
_BETWEEN_CLAIMS = ("and", "\\\\", ".", "comma", ",")


class LatexTexts:
    """Takes texts into a draft. It surveys all of them first, and must be given the claim next."""

    def __init__(self, draft: Draft, claim: Text | None, hypotheses: Sequence[Text]) -> None:
        self._draft = draft
        first = [claim[0].formula] if claim else []
        phrases = [x for text in [(claim or [])[1:], *hypotheses] for x in _separated(text)]
        parts = [phrase.formula for phrase in phrases]
        for part in parts:
            if part.relations in (("scalar",), ("sequence",)) and all(map(name_of, part.items)):
                for item in part.items:
                    draft.declare(Var(name_of(item), place=item.place), str(part.relations[0]))
        vectors = [x for x in draft.stated_roles if draft.roles[x] == "sequence"]
        vectors += (x for part in parts for x in _declared_vectors(part))
        found = survey([*first, *parts], bool(claim), vectors, draft.subsets)
        found.indices -= draft.stated_roles | draft.whole
        found.indices |= {draft.index} - {""}
        self._lowering = Lowering(draft, found)
        self._conditions = Conditions(self._lowering)
        self._quantifiers = Quantifiers(draft, found)
        self._settled = [part for part in parts if declared_function(self._lowering, part)]
        self._definitions = [(part, x) for part in parts if (x := defining(part, self._lowering))]
        for _, definition in self._definitions:
            definition.announce(self._lowering)
        for part, definition in self._definitions:
            definition.define(self._lowering)
            self._settled.append(part)

    def term(self, tree: Tree) -> Term:
        """One side of the claim."""
        return self._lowering.term(tree, Scope(in_claim=True))

    def take_claim(self, text: Text) -> None:
        """Adds the claim to the draft, with the conditions that its text has."""
        first, *others = separate(text[0].formula, item_kind)
        check_chain(first, lambda tree: tree.place)
        self._draft.assert_chain(map(self.term, first.items), first.relations)
        self._take([*(Phrase("comma", x) for x in others), *text[1:]], in_claim=True)

    def take_hypothesis(self, text: Text) -> None:
        self._take(text, in_claim=False)

    def _take(self, text: Text, in_claim: bool) -> None:
        """Adds a text's conditions to the draft, and puts its relations under its quantifiers."""
        draft, written = self._draft, _separated(text)
        parts = [x for x in written if x.formula not in self._settled]
        formals = {
            x for part in written if part not in parts for x in part.formula.items[0].letters()
        }
        self._restrict_definitions(written, in_claim)
        indices, quantifiers = self._quantifiers.among(parts, in_claim)
        start, declared = len(draft.hypotheses), len(draft.declared_entries)
        for part in parts:
            is_about_formals = any(name_of(x) in formals for x in part.formula.items)
            if part in quantifiers or (part.opener == "for all" and is_about_formals):
                continue
            is_on_entries = bool(quantifiers) and self._quantifiers.has_entries(part)
            if in_claim:
                self._refuse_second_claim(part)
                self._doubt_every_value(part)
                if position := written.index(part):
                    self._refuse_inner_case(written[position - 1], part)
            elif len(parts) > 1 and not (is_on_entries and part.opener != "if"):
                self._refuse_implication(part, parts)
            if part.formula.relations or part.opener != "for all":
                self._conditions.take(part.formula)
            else:
                draft.unrestricted.update(map(name_of, part.formula.items))
        if not quantifiers or indices <= formals:
            return
        over = limits.Limits(self._lowering, Scope(), indices).read(
            [x.formula for x in quantifiers]
        )
        if len(quantifiers) == len(parts) and not in_claim:
            if any(map(self._quantifiers.has_entries, parts)):
                raise InputError(
                    "expected a relation for this to restrict", parts[-1].formula.items[0].place
                )
            draft.quantifiers.append(over)
            return
        self._refuse_unclear_reach(parts, quantifiers, over, in_claim)
        draft.note_range(over[0][1])
        draft.declared_entries[declared:] = (
            x._replace(over=x.over or over) for x in draft.declared_entries[declared:]
        )
        draft.hypotheses[start:] = (_under(x, over) for x in draft.hypotheses[start:])
        if in_claim:
            draft.claim = [_under(x, over) for x in draft.claim]
        clauses = draft.hypotheses[start:] + (draft.claim if in_claim else [])
        if not (any(clause.over for clause in clauses) or free_indices.is_whole_range(over)):
            raise free_indices.unused(over, quantifiers[0].formula.items[0].place)

    def _restrict_definitions(self, written: list[Phrase], in_claim: bool) -> None:
        """Gives each definition the conditions on its formals that follow it in its text.

        Those before the first definition go to it, unless they may be about the claim's letters.
        """
        defined = [
            next((x for formula, x in self._definitions if formula == part.formula), None)
            for part in written
        ]
        last = next(filter(None, defined), None)
        if last and in_claim and self._quantifiers.in_claim.intersection(last.formals):
            last = None
        for part, definition in zip(written, defined, strict=True):
            if definition:
                last = definition
            elif in_claim and part.opener not in RESTRICTING:
                last = None
            elif last and {*last.formals} & outside_sums(part):
                if not self._quantifiers.has_entries(part):
                    last.restrict(self._lowering, part.formula)

    def _refuse_inner_case(self, before: Phrase, part: Phrase) -> None:
        """Refuses "claim where A if B", which may suppose A only in the case B."""
        if not isinstance(part.opener, Attached) or before.opener not in ("where", "with", "if"):
            return
        relations = {*before.formula.relations}
        if before.formula in self._settled or any(x.type == "WORD" for x in relations):
            return
        if part.opener == "if" or not (relations == {"=="} or _is_domain(part, [before])):
            message = "this may be a condition of the claim, or of the relation before it; "
            raise InputError(message + "for the claim, write 'and'", part.formula.items[0].place)

    def _refuse_unclear_reach(
        self,
        parts: list[Phrase],
        quantifiers: list[Phrase],
        over: tuple[Binder, ...],
        in_claim: bool,
    ) -> None:
        """Refuses the end of "x_i > 0 for i >= 2, y_i > 0": it may restrict i or stand alone."""
        has_entries = self._quantifiers.has_entries
        ranges = [k for k, x in enumerate(parts) if x in quantifiers and not has_entries(x)]
        # A quantifier that comes first reaches everything, and so does one of the claim's index.
        is_of_claim = in_claim and any(x in self._quantifiers.in_claim for x, _ in over)
        if not ranges or not (is_of_claim or ranges[0]):
            return
        is_partial = not (is_of_claim or free_indices.is_whole_range(over))
        for part in filter(has_entries, parts[ranges[0] + 1 :]):
            may_restrict = part in quantifiers or (
                part.opener == "with" and in_claim == is_of_claim
            )
            if (is_partial or may_restrict) and (in_claim or part.opener != "if"):
                if letter := next((x for x, _ in over if x in outside_sums(part)), ""):
                    message = f"this may restrict {letter} or hold for each {letter}; write 'if' "
                    advice = "before it in a hypothesis, or give it as one of its own"
                    raise InputError(message + advice, part.formula.items[0].place)

    def _doubt_every_value(self, part: Phrase) -> None:
        """Notes the t of "B if A for all t > 0", which only A has. It is read as one value."""
        draft = self._draft
        if part.opener == "for all" and draft.hypotheses:
            lists = part.formula.lists
            names = {name_of(x) for items in lists[1:-1] or lists[:1] for x in items}
            names &= {*draft.hypotheses[-1].relation.names()}
            names -= self._quantifiers.in_claim | draft.stated_roles | {"n"}
            draft.guesses += map(guesses.of_dummy, sorted(names))

    def _refuse_implication(self, part: Phrase, parts: list[Phrase]) -> None:
        """Refuses "if" within a hypothesis, and "for t > 0" unless the claim has that t."""
        place = part.formula.items[0].place
        if part.opener == "if":
            raise vocabulary.outside("implications within hypotheses", place)
        if part.opener in RESTRICTING:
            names = set(map(name_of, part.formula.items)) - {"", "n"}
            if part.opener == "for all" or not names <= self._quantifiers.in_claim:
                raise vocabulary.outside("hypotheses about all values of a number", place)
            others = [x for x in parts if x.opener not in RESTRICTING]
            if others and not _is_domain(part, others):
                raise vocabulary.outside("implications within hypotheses", place)

    def _refuse_second_claim(self, part: Phrase) -> None:
        """Refuses a formula after the claim, unless it is a domain such as 0 < x < 1."""
        items, relations = part.formula.items, part.formula.relations
        if part.opener not in _BETWEEN_CLAIMS:
            return
        if part.opener in ("comma", ",") and relations and relations[-1] not in COMPARISONS:
            return
        kinds = ["number" if {*x.letters()} == {"pi"} else item_kind(x) for x in items]
        named = [x for x, kind in zip(items, kinds, strict=True) if kind in ("entry", "other")]
        subjects = {name_of(x.base if isinstance(x, Sub) else x) for x in named}
        names = {name for clause in self._draft.claim for name in clause.relation.names()}
        if part.opener != "," or "number" not in kinds or not subjects <= names | {"n"}:
            message = "this may be a second claim or a condition; give one inequality at a time, "
            raise InputError(
                message + "and conditions after 'for' or as hypotheses", items[0].place
            )


def _separated(text: Text) -> list[Phrase]:
    """One phrase for each condition. After "for", an "and" or a comma is one more "for"."""
    parts: list[Phrase] = []
    for phrase in text:
        opener = phrase.opener
        if (
            opener in ("and", ",")
            and parts
            and parts[-1].opener in (*RESTRICTING, "where", "with", ";")
        ):
            opener = str(parts[-1].opener)  # What "and" joins is not itself attached.
        first, *others = separate(phrase.formula, item_kind)
        # In "for all i = 1..n, x_i > 0" the relation comes last.
        later = "" if opener == "for all" and len(text) == 1 else str(opener)
        parts += [Phrase(opener, first), *(Phrase(later, x) for x in others)]
    return parts


def _is_domain(part: Phrase, others: list[Phrase]) -> bool:
    """Whether it is on letters of the others, as in "q = p/(p - 1) for p > 1", and not a case."""
    used = {"n", *(x for other in others for item in other.formula.items for x in item.letters())}
    return any(used.issuperset(x.letters()) for x in part.formula.items if x.letters())


def _under(clause: Clause, over: tuple[Binder, ...]) -> Clause:
    return free_indices.under(clause, over, letters.free_in(clause))


def _declared_vectors(formula: Formula[Tree]) -> Iterator[str]:
    """The x of x \\in R^n and of x \\in \\Delta_n."""
    if formula.relations[-1:] == ("in",) and isinstance(formula.lists[-1][0], Sub | Sup):
        yield from map(labelled, formula.lists[0])
