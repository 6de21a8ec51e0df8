"""A proof in words: its steps in order, with their subproofs."""

from collections.abc import Iterator, Mapping, Sequence

from prover.kernel.balls import leading_term
from prover.kernel.certificate import Cases, Proof
from prover.kernel.context import Context
from prover.kernel.neighbours import is_wrap
from prover.kernel.parts import statement_of
from prover.kernel.rules.cases import case_context
from prover.kernel.rules.lemmas import lemma_context
from prover.kernel.rules.sequences import empty_case
from prover.kernel.statement import Relation
from prover.kernel.steps import Step, Subproof
from prover.kernel.terms import FIRST, NEXT, PREVIOUS, Entry, Index, Term, Var
from prover.kernel.valuation import Numbers
from prover.language import build
from prover.render.chains import Chains
from prover.render.document import Block, Display, Inline, Paragraph, Whole, listed
from prover.render.reading import ranges_of
from prover.render.shortening import shortened
from prover.render.standard import standard_name

# A chain repeats the whole product on each line, so a longer one is given as a list of powers.
_LONGEST_CHAIN = 8
# The reasons of these rules don't depend on how the claim is written.
_RESTATED = ("sum", "E", "log", "exp", "substitute", "entry", "linear")
# The claims of these rules are a pattern with terms put in, such as sum(1^2).
_PATTERNS = ("cauchy-schwarz", "pairing", "part", "weighted")
_INDUCTIVE = "the induction hypothesis"


def describe_proof(whole: Proof | Cases) -> Iterator[Block]:
    cases = whole.cases if isinstance(whole, Cases) else (whole,)
    summary: list[Inline] = []
    if constant := largest_constant(whole):
        summary += ["It holds with the constant ", constant, ". "]
    if whole.statement.hypotheses:
        used = listed(f"(H{number})" for number in whole.used) or ["none of the hypotheses"]
        summary += ["The proof uses ", *used, ". "]
    summary += [f"There are {len(cases)} cases."] * (len(cases) > 1)
    yield Paragraph(summary, "Proved.")
    for number, case in enumerate(cases, 1):
        if len(cases) > 1:
            yield Paragraph(["Suppose that ", *listed(case.when or ()), "."], f"Case {number}.")
        yield from ProofWriter.of(case).blocks()


def describe_extension(zeros: str, negatives: str) -> Paragraph:
    """The verdicts on the claim with zeros allowed, and with all real values."""
    if negatives == "proved":
        text = "It also holds with zeros and negative values, wherever it is defined."
    elif zeros == "refuted":
        text = "It needs positive values: it can fail with zeros."
    else:
        text = "It also holds with zeros. " if zeros == "proved" else "With zeros it is undecided. "
        text += "With negative values it " + (
            "can fail." if negatives == "refuted" else "is undecided."
        )
    return Paragraph([text], "Signs.")


def largest_constant(whole: Proof | Cases) -> Term | None:
    cases = whole.cases if isinstance(whole, Cases) else (whole,)
    constants = [case.constant for case in cases if case.constant]
    return max(constants, key=lambda x: leading_term(Numbers({}).value(x))[1].mid(), default=None)


class ProofWriter(Chains):
    """Words for a list of steps. ``given`` has the relations that they may cite, and their names.

    The steps of a subproof are numbered after the ``prefix``, as in Step 2.1. They go on from
    the number ``before``.
    """

    def __init__(
        self,
        context: Context,
        steps: Sequence[Step],
        given: Mapping[str, tuple[Relation, str]],
        prefix: str = "",
        before: int = 0,
    ) -> None:
        super().__init__(context, steps)
        self.prefix = prefix
        self._is_step = any(name == _INDUCTIVE for _, name in given.values())
        self.claims = {label: claim for label, (claim, _) in given.items()}
        self.names = {label: name for label, (_, name) in given.items()}
        self._numbers: dict[int, int] = {}
        for position, step in enumerate(steps, 1):
            label = f"S{position}"
            self.claims[label] = step.claim
            if self._only_repeats(position):
                self.names[label] = self.names[step.uses[0]]
            elif not self._goes_without_saying(position):
                self._numbers[position] = before + len(self._numbers) + 1
                self.names[label] = f"Step {prefix}{self._numbers[position]}"

    def _only_repeats(self, position: int) -> bool:
        """Whether it puts a fact in the words that a subproof needs. It is cited as that fact."""
        step, label = self.steps[position - 1], f"S{position}"
        if (step.rule, step.weights) != ("linear", (FIRST,)) or step.uses[0] not in self.names:
            return False
        own, given = (self.context.fact(x) for x in (step.claim, self.claims[step.uses[0]]))
        is_same = (own.small, own.op, own.big) == (given.small, given.op, given.big)
        is_cited = any(label in x.uses for x in self.steps)
        return is_same and is_cited and step.claim not in self.context.statement.claim

    def _goes_without_saying(self, position: int) -> bool:
        """What only tells a subproof a plain thing does. A step that is restated joins that."""
        step, label = self.steps[position - 1], f"S{position}"
        users = [x for x in self.steps if label in x.uses]
        is_plain = step.rule == "linear" and not step.uses
        is_idle = is_plain and step.claim.left == step.claim.right
        if is_idle and users and all(x.rule == "substitute" and x.uses[0] == label for x in users):
            return True
        if is_plain and users and all(x.subproofs or x.rule == "pairing" for x in users):
            return step.claim.left == step.claim.right or len(step.claim.names()) <= 1
        if [(x.rule, x.uses, x.weights) for x in users] != [("linear", (label,), (FIRST,))]:
            return False
        if is_plain or step.rule == "multiply":
            return step.claim.sides[0] == build.number(0)
        gaps = (self.context.fact(x.claim).gap for x in (step, users[0]))
        return step.rule in _RESTATED and self.context.same(*gaps)

    @classmethod
    def of(cls, proof: Proof) -> "ProofWriter":
        given = {f"H{k}": (proof.statement.hypotheses[k - 1], f"(H{k})") for k in proof.used}
        return cls(Context.of(proof.statement, proof.used, proof.when), proof.steps, given)

    def blocks(self) -> Iterator[Block]:
        for position, number in self._numbers.items():
            step, lead = self.steps[position - 1], f"{self.title(position)}."
            is_last = position == len(self.steps)
            ends_it = is_last and not self.prefix and (step.claim,) == self.context.statement.claim
            if is_last and (inner := self._going_on(step, number - 1)):
                yield from inner.blocks()
            elif step.subproofs:
                yield from self._with_subproofs(step, lead, f"{self.prefix}{number}.")
            elif step.rule == "product" and 0 < len(step.uses) <= _LONGEST_CHAIN:
                yield from self.chain(step, lead, ends_it)
            elif is_last and self.prefix and not self._is_step:
                yield Paragraph([*self.reason(step), ", it follows."], lead)
            elif ends_it and step.uses:
                yield Paragraph([*self.reason(step), ", we get the statement."], lead)
            else:
                yield Paragraph([*self.reason(step), f",{self.where(step)}"], lead)
                yield self._display(step)

    def _display(self, step: Step) -> Display:
        is_reworded = step.rule in _PATTERNS and step.claim not in self.context.statement.claim
        return Display.of(shortened(self.context, step.claim) if is_reworded else step.claim)

    def _going_on(self, step: Step, before: int) -> "ProofWriter | None":
        """A subproof that only tells the kernel what a reader knows already needs no heading."""
        is_same = step.rule == "lemma" and step.weights == tuple(map(Var, step.subproofs[0].fresh))
        return (
            self._inner(step, step.subproofs[0], self.prefix, before)
            if is_same or step.rule == "knowing"
            else None
        )

    def _inner(self, step: Step, subproof: Subproof, prefix: str, before: int = 0) -> "ProofWriter":
        known = [
            (self.claims[label], self.names.get(label, "the assumptions")) for label in step.uses
        ]
        if step.rule == "induction":
            known[:1] = [(step.claim, _INDUCTIVE), (step.claim, "the start")]
        if step.rule == "recurrence":
            known[:1] = [(step.claim, _INDUCTIVE)]
        if step.rule in ("part", "weighted"):
            names = dict(
                zip(step.subproofs[0].assume, (name for _, name in known[1:]), strict=True)
            )
            if subproof.length:
                context = Context.of(statement_of(self.context, subproof, subproof.steps[-1].claim))
                known = list(names.items())
            else:
                assumed, _ = empty_case(step.subproofs[0])
                context = lemma_context(subproof.fresh, assumed)
                closed = (name for x, name in names.items() if not x.is_entrywise)
                known = list(zip(assumed, closed, strict=True))
        elif step.rule in ("lemma", "induction", "recurrence"):
            context = lemma_context(subproof.fresh, subproof.assume)
            known = [(x, name) for x, (_, name) in zip(subproof.assume, known, strict=True)]
        else:
            known = [*((x, "the condition of this case") for x in subproof.assume), *known]
            context = case_context(self.context, [relation for relation, _ in known])
        given = {f"A{k}": item for k, item in enumerate(known, 1)}
        return ProofWriter(context, subproof.steps, given, prefix, before)

    def is_written(self, position: int) -> bool:
        return position in self._numbers

    def title(self, position: int) -> str:
        if not self.is_written(position):
            return "Plainly"
        step, number = self.steps[position - 1], self._numbers[position]
        is_whole = len(self.context.statement.claim) <= 1 and not (self.prefix or self._is_step)
        if (
            is_whole
            and position == len(self.steps)
            and not step.subproofs
            and (number == 1 or step.uses)
        ):
            return "Conclusion" if number > 1 else "Proof"
        return f"Step {self.prefix}{number}"

    def _with_subproofs(self, step: Step, lead: str, prefix: str) -> Iterator[Block]:
        writers = {
            "lemma": self._lemma,
            "induction": self._induction,
            "recurrence": self._recurrence,
            "part": self._part,
            "weighted": self._part,
        }
        if step.rule in writers:
            yield from writers[step.rule](step, lead, prefix)
            return
        if self.prefix and self.steps == (step,) and not self.context.statement.claim:
            # The lemma has just said what is to be shown.
            prefix = self.prefix
        else:
            how = " in two cases" if step.rule == "cases" else ""
            yield Paragraph([f"We show{how} that"], lead)
            yield Display.of(step.claim)
        for letter, case in zip("ab", step.subproofs, strict=False):
            own = f"{prefix}{letter}." if case.assume else prefix
            opening: list[Inline] = ["Suppose that ", *case.assume, "."]
            if [(x.rule, x.uses) for x in case.steps] == [("linear", ())]:
                yield Paragraph([*opening, " Then it is plain."], f"Case {own}")
                continue
            if case.assume:
                yield Paragraph(opening, f"Case {own}")
            yield from self._inner(step, case, own).blocks()

    def _lemma(self, step: Step, lead: str, prefix: str) -> Iterator[Block]:
        (lemma,) = step.subproofs
        conditions = [x for x in lemma.assume if x.left != x.right]
        opening: list[Inline] = ["We show that for ", *listed(ranges_of("number", lemma.fresh))]
        opening += [" with ", *listed(conditions)] if conditions else []
        # A relation of a term to itself says only that the term is defined.
        opening += [", wherever it is defined"] if len(conditions) < len(lemma.assume) else []
        first = next(k for k, x in enumerate(self.steps, 1) if x.subproofs == step.subproofs)
        # A claim about numbers alone may be that very inequality, and is to be derived.
        is_a_step = self.prefix or self.context.statement.sequences
        if is_a_step and (name := standard_name(lemma)):
            yield Paragraph([f"By {name}, for ", *opening[1:], ","], lead)
            yield Display.of(lemma.steps[-1].claim)
        elif self.steps[first - 1] is step:
            yield Paragraph([*opening, ","], lead)
            yield Display.of(lemma.steps[-1].claim)
            yield from self._inner(step, lemma, prefix).blocks()
        else:
            yield Paragraph([f"We use the inequality of {self.names[f'S{first}']} again."], lead)
        if values := _renamings(lemma, step.weights):
            values = (
                [x.changed(_off_the_circle) for x in values] if step.claim.neighbours else values
            )
            using = [", by ", *cited] if (cited := self.named(step.uses)) else []
            yield Paragraph(["Taking ", *listed(values), *using, f",{self.where(step)}"])
            yield Display.of(step.claim)

    def _induction(self, step: Step, lead: str, prefix: str) -> Iterator[Block]:
        (lemma,), statement = step.subproofs, self.context.statement
        *weights, start = step.weights
        i = Index()
        values = _renamings(lemma, weights)
        lead = "Proof." if len(self._numbers) == 1 and not self.prefix else lead
        prefix = "" if lead == "Proof." else prefix
        yield Paragraph([f"We show by induction that{self.where(step)}"], lead)
        yield Display.of(step.claim)
        base = self.names.get(step.uses[0])
        with_none = "With one entry" if start == build.number(1) else "With no entries"
        opening = f"{with_none} it {f'is {base}' if base else 'is plain'}. "
        after: list[Inline] = (
            [", where ", Relation(i, ">=", build.number(2))] if start == build.number(1) else []
        )
        yield Paragraph([opening, f"For the step to entry {statement.index}", *after, ", let"])
        yield from map(Display.of, values)
        yield Paragraph(["The induction hypothesis is"])
        yield Display.of(lemma.assume[0])
        yield from self._inner(step, lemma, prefix).blocks()
        yield Paragraph(["That is the same with one more entry."])

    def _recurrence(self, step: Step, lead: str, prefix: str) -> Iterator[Block]:
        (lemma,), index = step.subproofs, self.context.statement.index
        base = self.names.get(step.uses[0])
        start = f"At {index} = 1 it {f'is {base}' if base else 'is plain'}. "
        inner = lemma_context(lemma.fresh, lemma.assume)
        gaps = (inner.fact(x).gap for x in (lemma.assume[0], lemma.steps[-1].claim))
        if inner.same(*gaps) and not base:
            yield Paragraph(["The sum telescopes. So at each entry"], lead)
            yield Display.of(step.claim.changed(_off_the_circle))
            return
        yield Paragraph(["We show by induction that at each entry"], lead)
        yield Display.of(step.claim.changed(_off_the_circle))
        values = [x.changed(_off_the_circle) for x in _renamings(lemma, step.weights)]
        onward = f"For the step from {index} to {index} + 1"
        yield Paragraph([start, onward, ", let" if values else ","])
        yield from map(Display.of, values)
        yield Paragraph(
            ["The induction hypothesis is" if values else "the induction hypothesis is"]
        )
        yield Display.of(lemma.assume[0])
        yield from self._inner(step, lemma, prefix).blocks()
        yield Paragraph([f"That is the same at {index} + 1."])

    def _part(self, step: Step, lead: str, prefix: str) -> Iterator[Block]:
        lemma, *empty = step.subproofs
        is_random = self.context.expectations or step.rule == "weighted"
        groups = ranges_of("random variable" if is_random else "sequence", lemma.sequences)
        if groups and not is_random:
            groups[-1] += [" of any length ", Var(lemma.length)]
        opening: list[Inline] = [
            "We show that for ",
            *listed([*groups, *ranges_of("number", lemma.fresh)]),
        ]
        yield Paragraph(
            [*opening, *([" with ", *listed(lemma.assume)] if lemma.assume else []), ","], lead
        )
        inner = self._inner(step, lemma, prefix)
        yield Display.of(shortened(inner.context, lemma.steps[-1].claim))
        yield from inner.blocks()
        for case in empty:
            if [(x.rule, x.uses) for x in case.steps] == [("linear", ())]:
                yield Paragraph(["With no entries it is plain."])
            else:
                yield Paragraph(["It also holds with no entries."], f"Case {prefix}a.")
                yield from self._inner(step, case, f"{prefix}a.").blocks()
        yield Paragraph([*self._on_the_part(step), f",{self.where(step)}"])
        yield self._display(step)

    def _on_the_part(self, step: Step) -> list[Inline]:
        """What the names of a lemma about sequences stand for."""
        lemma = step.subproofs[0]
        scalars, rest = step.weights[1 : 1 + len(lemma.fresh)], step.weights[1 + len(lemma.fresh) :]
        taken: list[list[Inline]] = [[x] for x in _renamings(lemma, scalars)]
        using = [", by ", *cited] if (cited := self.named(step.uses)) else []
        count, is_weighted = step.weights[0], step.rule == "weighted"
        is_all = count.args == (FIRST,) and len(rest) == len(lemma.sequences)
        if is_weighted or is_all:
            values = zip(lemma.sequences, rest, strict=True)
            taken += [[Relation(Var(name), "==", whole.args[0])] for name, whole in values]
            chance = [" with probability ", count.args[0]] if is_weighted else []
            return ["Taking ", *listed(taken), *chance, *using]
        what = " the variable in " if self.context.expectations else " the terms of "
        pairs = zip(lemma.sequences, rest, strict=False)
        taken += [["for ", Whole(Var(name)), what, whole] for name, whole in pairs]
        if left_out := rest[len(lemma.sequences) :]:
            taken[-1] += [" but one at ", *listed(left_out, " and another at ")]
        return ["Taking ", *listed(taken), *using]


def _renamings(lemma: Subproof, weights: Sequence[Term]) -> list[Relation]:
    """What the numbers that the lemma speaks of stand for, unless their names say it."""
    names = {name for x in (*lemma.assume, lemma.steps[-1].claim) for name in x.names()}
    pairs = zip(map(Var, lemma.fresh), weights, strict=True)
    return [
        Relation(x, "==", value)
        for x, value in pairs
        if value not in (x, Entry(x.name)) and x.name in names
    ]


def _off_the_circle(term: Term) -> Term:
    """Where that entry exists, x[wrap(i + 1, n)] is x[i + 1]."""
    return build.rewrite(
        term,
        lambda part: part.args[0] if is_wrap(part) and part.args[0] in (NEXT, PREVIOUS) else None,
    )
