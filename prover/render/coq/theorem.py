"""The theorem that an export states, and the comment that says how it differs from the claim."""

from collections.abc import Container

from prover.kernel.certificate import Proof
from prover.kernel.context import Context
from prover.kernel.statement import Relation
from prover.kernel.terms import Mul
from prover.language.printing import show, show_claim, show_relation
from prover.render.coq.conditions import DOMAINS, Condition, conditions_of
from prover.render.coq.layout import comment, filled, laid_out
from prover.render.coq.names import coq_names
from prover.render.coq.notation import Notation
from prover.render.coq.places import direction_of
from prover.render.coq.script import call

NAME = "inequality"
_SETS = {"positive": "0 < a", "nonnegative": "0 <= a", "real": "True"}


class Theorem:
    """Its parts in any notation: ``outer`` has the user's names, and ``inner`` those of the proof.

    In the proof each name has a prime, so that none can hide a lemma. Where a method takes
    ``cited``, that has the labels of the hypotheses and conditions which the proof cites.
    """

    def __init__(self, proof: Proof) -> None:
        statement, context = proof.statement, Context.of(proof.statement, proof.used)
        self.proof, self.statement, self.renamed = proof, statement, coq_names(statement)
        names = dict(self.renamed)
        length, index = names.pop(statement.length), names.pop(statement.index)
        self.outer = Notation(context, names, length, index)
        self.inner = Notation(context, {name: f"{word}'" for name, word in names.items()})
        hypotheses = enumerate(statement.hypotheses, 1)
        self.hypotheses = {f"H{k}": h for k, h in hypotheses}
        self.used = {f"H{k}" for k in proof.used}
        conditions = conditions_of([*context.hypotheses, *statement.claim], self.inner)
        self.conditions = {f"defined_{k}": x for k, x in enumerate(conditions, 1)}
        self._domains = {**statement.sequences, **statement.scalars}
        roles = [("domain", name) for name, domain in self._domains.items() if domain != "real"]
        roles += [("subset", name) for name in statement.sequences if name in statement.subsets]
        roles += [("shape", name) for name in statement.functions]
        # The label of each premise that declares a name, by its role and the name.
        self.declarations = {role: f"{role[0]}_{k}" for k, role in enumerate(roles, 1)}

    @property
    def links(self) -> list[Relation]:
        """The claim, with the constant of each ``<~`` written in."""
        links = []
        for link in self.statement.claim:
            if link.up_to_constant and self.proof.constant:
                small, big = link.sides
                scaled = Mul((self.proof.constant, big))
                link = (
                    Relation(small, "<=", scaled)
                    if link.op == "<~"
                    else Relation(scaled, ">=", small)
                )
            links.append(link)
        return links

    def claim(self, notation: Notation) -> str:
        return " /\\ ".join(_formula(notation, link) for link in self.links)

    def binders(self, notation: Notation) -> str:
        statement = self.statement
        kinds = {
            "list R": statement.sequences,
            "R": statement.scalars,
            "R -> R": statement.functions,
        }
        return f"({notation.length} : nat)" + "".join(
            f" ({' '.join(notation.names[x] for x in xs)} : {kind})"
            for kind, xs in kinds.items()
            if xs
        )

    def premises(self, notation: Notation, cited: Container[str]) -> dict[str, str]:
        """What the proof assumes, under the labels by which it cites them."""
        premises = {"Hn": f"(0 < {notation.length})%nat"}
        for (role, name), label in self.declarations.items():
            premises[label] = self._declaration(notation, role, name)
        premises |= {x: _formula(notation, h) for x, h in self.hypotheses.items() if x in cited}
        conditions = {label: x for label, x in self.conditions.items() if label in cited}
        return premises | {
            label: _formula(notation, *x.relations) for label, x in conditions.items()
        }

    def _declaration(self, notation: Notation, role: str, name: str) -> str:
        if role == "shape":
            shape = self.statement.functions[name]
            return f"{shape.curvature} (fun a => {_SETS[shape.domain]}) {notation.names[name]}"
        term = self.statement.term_of(name)
        if role == "subset":
            return _for_each(notation, f"{notation(term)} = 0 \\/ {notation(term)} = 1")
        return _formula(notation, *Condition(term, DOMAINS[self._domains[name]]).relations)

    def text(self, cited: Container[str]) -> str:
        """The theorem, from the lemma ``claim``, which does not need the lists' lengths."""
        outer, sequences = self.outer, self.statement.sequences
        nonempty, *others = self.premises(outer, cited).values()
        sizes = [f"length {outer.names[x]} = {outer.length}" for x in sequences]
        bound = ["n", *self.inner.names.values(), "Hn"]
        introduced = " ".join([*bound, *["_"] * len(sizes)])
        lines = [
            f"Theorem {NAME} : forall {self.binders(outer)},",
            *(laid_out(f"{premise} ->") for premise in [" -> ".join([nonempty, *sizes]), *others]),
            laid_out(f"{self.claim(outer)}."),
            filled(f"Proof. intros {introduced}; exact {call('claim', *bound)}. Qed."),
        ]
        return "\n".join(lines)

    def heading(self, cited: Container[str]) -> str:
        proof, statement = self.proof, self.statement
        notes = [f"A proof, written by pegprover, of: {show_claim(statement)}"]
        for k, hypothesis in enumerate(statement.hypotheses, 1):
            role = "Assumed" if f"H{k}" in cited else "Not needed, so left out"
            notes.append(f"{role}: (H{k}) {show_relation(hypothesis, statement.index)}")
        for condition in (x for label, x in self.conditions.items() if label in cited):
            *guards, own = (show_relation(x, statement.index) for x in condition.relations)
            where = f" where {' and '.join(guards)}" if guards else ""
            notes.append(
                f"Assumed, as the statement is claimed only where it is defined: {own}{where}"
            )
        if proof.constant:
            notes.append(f"The constant in <~ or >~ is written out: {show(proof.constant)}")
        if renamed := [f"{x} is {y}" for x, y in self.renamed.items() if x != y]:
            notes.append(f"Some names are taken in Coq, so here {', '.join(renamed)}.")
        notes.append(f"The theorem is at the end of this file, and is named {NAME}.")
        return "\n".join(map(comment, notes))


def _formula(notation: Notation, *relations: Relation) -> str:
    """That each of the relations implies the next, at every entry that has their neighbours."""
    text = " -> ".join(map(notation.relation, relations))
    if any(relation.is_entrywise for relation in relations):
        return _for_each(notation, text, direction_of(relations[-1], notation.length_term))
    return f"({text})" if len(relations) > 1 else text


def _for_each(notation: Notation, text: str, direction: int = 0) -> str:
    index = notation.index
    lower = {0: index, 1: f"1 + {index}", -1: f"0 < {index}"}[direction]
    return f"(forall {index}, ({lower} < {notation.length})%nat -> {text})"
