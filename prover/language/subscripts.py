"""What each subscript is: an index, a single position, or a part of a name such as M_1."""

from collections.abc import Iterator

from prover.errors import InputError
from prover.kernel.statement import Relation
from prover.kernel.terms import Defined, Entry, Reduce, Term, Var
from prover.language import build, letters, vocabulary
from prover.language.affine import Affine, affine, variable
from prover.language.defaults import defined_by, name_of
from prover.language.draft import DeclaredEntry, Draft
from prover.language.free_indices import in_subscripts, quantify
from prover.language.guesses import Guess
from prover.language.letters import FIRST, LAST, Binder, Clause, numbers_in
from prover.language.printing import show_relation

# The usual letters for the last step of an algorithm.
_LAST_STEPS = frozenset("KNT")


def settle_subscripts(draft: Draft) -> None:
    """Turn labels into names, and put each relation under the indices that are free in it."""
    has_entries = any(isinstance(x, Entry) for x in draft.walk())
    if has_entries or draft.quantifiers or draft.summaries or draft.declared_entries or draft.index:
        _Subscripts(draft).settle()


class _Subscripts:
    """Sorts the letters of a draft by their use.

    ``indices`` run over positions. ``ends`` stand in limits. The ``fixed`` letters are each one
    whole number. ``sequences`` have entries, and ``numbers`` stand outside every subscript.
    """

    def __init__(self, draft: Draft) -> None:
        self.draft = draft
        self.nodes = [x for clause in draft.clauses for x in clause.scoped(draft.index)]
        self.nodes += [(x.entry, ()) for x in draft.declared_entries]
        self.names = {node.name for node, _ in self.nodes if isinstance(node, Var)}
        scalars = {x for x in draft.stated_roles | draft.whole if draft.roles.get(x) != "sequence"}
        self.quantified = {x for over in draft.quantifiers for x, _ in over}
        self.ends = {x for size in self._limits() for x in size} | {draft.length_letter}
        self.ends -= {draft.index, *self.quantified}
        self.indices = (
            {"i", "j", draft.index, *draft.index_letters, *self.quantified} - self.ends - scalars
        )
        self.fixed = self.ends | scalars
        self.sequences = self._sequences()
        self.numbers = {x for clause in draft.clauses for x in numbers_in(clause, draft.index)}
        self.numbers -= self.sequences | draft.sets.keys()

    def _limits(self) -> Iterator[set[str]]:
        """The free letters in limits and in dimensions."""
        found = [(x.range, around) for x, around in self.nodes if isinstance(x, Reduce)]
        for over in [*(clause.over for clause in self.draft.clauses), *self.draft.quantifiers]:
            found += [(span, over) for _, span in over]
        for span, around in found:
            for end in span.ends or ():
                yield {x for x in letters.free_letters(end) if not letters.is_bound(x, around)}
        for _, size in self.draft.dimensions:
            yield letters.free_letters(size)

    def _sequences(self) -> set[str]:
        """The names that their use shows to be sequences. Those with an index get that role."""
        draft = self.draft
        found = {name for name, role in draft.roles.items() if role == "sequence"}
        bare = {
            x.name
            for clause in draft.claim
            for x, around in clause.scoped()
            if isinstance(x, Var) and not around
        }
        entries = [node for node, _ in self.nodes if isinstance(node, Entry)]
        # The t of x_{t+1} counts steps, and so it does in g_t.
        steps = {x for entry in entries if self._is_shifted(entry) for x in entry.index.names()}
        # What a hypothesis says of a_k is meant for a claim about a_1 and a_2.
        claimed = {x for clause in draft.claim for x in clause.walk() if isinstance(x, Entry)}
        lettered = (x for x in entries if vocabulary.is_index_letter(name_of(x.index)))
        general = {x.name for x in lettered if x not in claimed and _name(x) not in self.names}
        found |= general & {x.name for x in claimed if not x.index.names()}
        for node, around in self.nodes:
            if isinstance(node, Entry):
                used = node.index.names()
                is_step = steps.intersection(used) - self.fixed and _name(node) not in self.names
                if (
                    is_step
                    or self._is_shifted(node)
                    or any(x in self.indices or letters.is_bound(x, around) for x in used)
                ):
                    draft.set_role(node.name, "sequence", node.place)
                    found.add(node.name)
            elif isinstance(node, Var) and around and around[-1][0] == draft.index:
                if node.name not in draft.roles and node.name not in bare:
                    found.add(node.name)
        return found

    def _is_shifted(self, entry: Entry) -> bool:
        """Whether the entry is like x_{t+1}, and not a name that is also used as one."""
        form = affine(entry.index)
        is_shifted = form and form.constant and [slope for _, slope in form.slopes] == [1]
        return bool(is_shifted) and _name(entry) not in self.names

    def settle(self) -> None:
        """Runs the steps of ``settle_subscripts`` on the draft."""
        draft = self.draft
        self.summaries = self._true_summaries()
        draft.change(self._with_labels)
        declared, draft.declared_entries = draft.declared_entries, []
        for entry, word, over in declared:
            subject = self._resolved(entry, ())
            if isinstance(subject, Entry):
                draft.set_role(entry.name, "sequence", entry.place)
                # Whether it is said of all entries is known only once they are laid out.
                draft.declared_entries.append(DeclaredEntry(entry, word, over))
            draft.declare(Var(subject.name, place=entry.place), word)
        self._fix_positions()
        if "n" in self.fixed:
            for clause in draft.hypotheses:
                self._doubt_last_entry(clause.relation)
        for clause in draft.hypotheses:
            self._refuse_recurrence_at_one_place(clause)
        quantify(draft, self.fixed, self.indices)

    def _true_summaries(self) -> dict[str, str]:
        """The names such as x_bar and x_max that no hypothesis gives another meaning."""
        draft, summaries = self.draft, dict(self.draft.summaries)
        for relation in (clause.relation for clause in draft.hypotheses):
            for side, other in build.both_ways(relation):
                # x_max = 1 says what the maximum is, and defines nothing.
                if (name := name_of(side)) not in summaries or not other.names():
                    continue
                base, kind = name.rpartition("_")[0], summaries[name]
                if name in defined_by(relation):
                    is_doubtful = base in self.sequences and base not in other.names()
                else:
                    # In x_i <= x_{max} it is a bound, which need not be reached.
                    is_each = isinstance(other, Entry) and name_of(other.index) in self.indices
                    is_doubtful = base in other.names() and (kind != "mean" or is_each)
                if is_doubtful or name in defined_by(relation):
                    del summaries[name]
                if is_doubtful:
                    doubt = f"{name} may be any number, or {kind}({base})"
                    draft.guesses.append(Guess(doubt, "", (f"{name} == {kind}({base})",)))
        return summaries

    def _refuse_recurrence_at_one_place(self, clause: Clause) -> None:
        """Refuses u_k <= c + u_1 + ... + u_{k-1} for the claim's k: it is mostly meant for all."""
        sums = [x for x in clause.walk() if isinstance(x, Reduce) and x.range.ends]
        for side in clause.relation.sides if not clause.over else ():
            if isinstance(side, Entry) and (letter := "".join(side.index.names())) in self.fixed:
                if any(side.name in x.body.names() and letter in x.args[-1].names() for x in sums):
                    message = f"this may hold for every {letter}, or for one; use another letter, "
                    raise InputError(message + f"as in 'for j = 1..{letter}'", side.place)

    def _with_labels(self, clause: Clause) -> Clause:
        """The clause with names for the entries that are labels, and aggregates for summaries."""
        scopes = {id(node): around for node, around in clause.scoped(self.draft.index)}

        def change(node: Term) -> Term | None:
            if isinstance(node, Entry):
                return self._resolved(node, scopes[id(node)])
            if isinstance(node, Var) and node.name in self.summaries:
                return self._summary(node)
            return None

        return clause.rewritten(change)

    def _summary(self, name: Var) -> Term:
        """The mean for \\bar x, and the maximum for x_{\\max}, if x is a sequence."""
        base, kind = name.name.rpartition("_")[0], self.summaries[name.name]
        if base not in self.sequences:
            return name
        self.draft.set_role(base, "sequence", name.place)
        vector = Var(base, place=name.place)
        if kind == "mean":
            return Defined("mean", (vector,), place=name.place)
        return Reduce("max" if kind == "max" else "min", vector, place=name.place)

    def _resolved(self, entry: Entry, around: tuple[Binder, ...]) -> Var | Entry:
        """The entry itself, or a name such as M_1 if its subscript is only a label."""
        index, used = entry.index, entry.index.names()
        if any(x in self.indices or letters.is_bound(x, around) for x in used):
            return entry
        name = _name(entry)
        is_position = all(self._may_be_position(x) for x in used)
        if entry.name in self.sequences and is_position and name not in self.names:
            self.draft.set_role(entry.name, "sequence", entry.place)
            return entry
        if not name:
            advice = f"if {entry.name} is a sequence, assume '{entry.name} sequence'"
            raise vocabulary.outside("computed subscripts", index.place, advice)
        if around and around[-1][0] != self.draft.index:
            self.draft.roles.setdefault(name, "scalar")
        return Var(name, place=entry.place)

    def _may_be_position(self, letter: str) -> bool:
        """Whether a letter in a subscript may be a position, as the T of a_T, and not a label."""
        is_number = letter in self.numbers or letter in _LAST_STEPS
        return is_number or letter in self.fixed or vocabulary.is_index_letter(letter)

    def _fix_positions(self) -> None:
        """Tell the letters that stand for one position, as the n of x_n does, from the indices."""
        draft = self.draft
        self.fixed |= {FIRST.name, LAST.name}
        below = [in_subscripts(clause, draft.index) for clause in draft.clauses]
        self.fixed |= {x for found in below for x in found if x.isupper()} - self.indices
        doubtful = {x for found in below for x in found} - self.indices - self.fixed
        if not doubtful:
            return
        numbers = [numbers_in(clause, draft.index) for clause in draft.clauses]
        in_claim = {x for found in below[: len(draft.claim)] for x in found}
        has_first = any(isinstance(x, Entry) and not x.index.names() for x in draft.walk())
        for position, (found, used) in enumerate(zip(below, numbers, strict=True)):
            for letter in doubtful & used:
                if letter == "n" or (letter in in_claim and letter not in found):
                    self.fixed.add(letter)
                elif position < len(draft.claim) and letter not in in_claim:
                    message = f"{letter} may be an index or the {letter} of the claim; use another "
                    entry = next(x[letter] for x in below if letter in x)
                    raise InputError(message + f"letter, or assume '{letter} whole'", entry.place)
        if has_first or ("n" in in_claim and any(x.bound for x in draft.walk())):
            self.fixed.add("n")

    def _doubt_last_entry(self, relation: Relation) -> None:
        """Notes or refuses a hypothesis on a_n alone, which people also write for every entry."""
        last = variable("n")
        entries = [x for x in relation.walk() if isinstance(x, Entry)]
        at_end = {x for x in entries if (affine(x.index) or Affine()).slopes == last.slopes}
        if len(at_end) < len({*entries}) or any(x.bound for x in relation.walk()):
            return
        if any(x.name in self.draft.plain_names for x in entries):
            return
        if len({x.name for x in at_end}) < len(at_end):
            message = (
                "this may hold for every n, or at the end only; for every entry, write k for n"
            )
            raise InputError(message, entries[0].place)
        is_end_value = relation.op == "==" and any(not side.names() for side in relation.sides)
        if at_end and not is_end_value:
            index: dict[str, Term] = {"n": Var(self.draft.index or "i")}
            each = build.on_sides(relation, lambda side: letters.put(side, index))
            written = show_relation(relation)
            doubt = f"{written} may be about every entry"
            self.draft.guesses.append(Guess(doubt, written, (show_relation(each),)))


def _name(entry: Entry) -> str:
    """The entry as a name, such as M_1 or x_t_plus_1, or "" if its subscript can't be a label."""
    form = affine(entry.index)
    if not form or [slope for _, slope in form.slopes] not in ([], [1]):
        return ""
    name = f"{entry.name}_{vocabulary.label(''.join(form.letters), form.constant)}"
    return name if vocabulary.NAME.fullmatch(name) and not name.endswith("_") else ""
