"""What the kernel concludes about signs and zeros without a step, here with proofs."""

from collections import defaultdict
from collections.abc import Callable, Iterable
from contextlib import suppress
from dataclasses import replace
from fractions import Fraction
from typing import Self

from prover.errors import TooLargeError
from prover.kernel.algebra import LENGTH, ONE, Monomial, Poly, alone, term, total
from prover.kernel.atoms import Applied, Atom, Before, Bracket, Position, Prime, Reduced, is_applied
from prover.render.coq.atoms import Atoms, factors
from prover.render.coq.constants import positive_constant
from prover.render.coq.facts import AtomSign, Kind, Known, Value, holds, sure, weakened
from prover.render.coq.notation import AGGREGATES, MARKS
from prover.render.coq.refusals import Uncovered, demand
from prover.render.coq.rewriting import Rewriting
from prover.render.coq.script import at_each, call, of_entry

# Each count, with a proof that it is not 0.
_COUNTS: dict[Atom, str] = {LENGTH: "Hn", Position(): "(Nat.lt_0_succ i)"}


class Signs(Rewriting):
    def __init__(self, atoms: Atoms) -> None:
        super().__init__(atoms)
        self._signs: dict[Atom, AtomSign] = {}
        self._nonzeros: dict[Atom, str] = {}
        self._no_sign: set[Atom] = set()
        self._maybe_zero: set[Atom] = set()
        # How many facts it was told that it could not have derived.
        self.lessons = 0

    def forget(self) -> None:
        super().forget()
        self._no_sign.clear()

    def where_apart(self, value: Value, *, varies: bool) -> tuple[Self, str]:
        """A scope in which the value is not 0, and the name of that assumption."""
        inner, name = self.assuming(holds(Kind.Apart, value.text), varies=varies)
        inner.learn_nonzero(Known(value, Kind.Apart, name))
        return inner, name

    # Atoms

    def sign(self, atom: Atom) -> AtomSign | None:
        if atom not in self._signs and atom not in self._no_sign:
            self._no_sign.add(atom)
            if proof := self._by_shape(atom, Kind.Weak):
                self._note_sign(atom, 1, proof)
            elif is_applied(atom, "log"):
                self._sign_of_log(atom)
            elif isinstance(atom, Bracket):
                self._sign_of_bracket(atom)
        return self._signs.get(atom)

    def nonzero(self, atom: Atom) -> str | None:
        if atom not in self._nonzeros and atom not in self._maybe_zero:
            self._maybe_zero.add(atom)
            if proof := self._by_shape(atom, Kind.Strict) or self._somewhere(atom):
                self._note_nonzero(atom, weakened(proof, Kind.Apart))
            elif is_applied(atom, "log"):
                operand = self.plainly(self.quantity(next(iter(atom.body))), Kind.Apart)
                if operand and (excess := self.signed(self._excess(atom), Kind.Apart)):
                    self._note_nonzero(atom, call("log_apart", operand.proof, excess.proof))
            elif atom.constant:
                self.sign(atom)
        return self._nonzeros.get(atom)

    def _note_sign(self, atom: Atom, sign: int, proof: str) -> None:
        text = self.atoms.text(atom)
        claim = holds(Kind.Weak if sign else Kind.Null, f"(- {text})" if sign < 0 else text)
        self._signs[atom] = AtomSign(sign, self.fact(claim, proof))

    def _note_nonzero(self, atom: Atom, proof: str) -> None:
        self._nonzeros[atom] = self.fact(holds(Kind.Apart, self.atoms.text(atom)), proof)

    def _by_shape(self, atom: Atom, kind: Kind) -> str | None:
        """A proof that it is not negative, or that it is positive, from what is inside it."""
        if atom in _COUNTS:
            return weakened(call("length_strict", _COUNTS[atom]), kind)
        if isinstance(atom, Reduced | Before):
            return self._of_aggregate(atom, kind)
        if is_applied(atom, "log") or not isinstance(atom, Bracket | Applied):
            return None
        parts = list(map(self.written, atom.parts))
        texts = [part.text for part in parts]
        if is_applied(atom, "exp"):
            return weakened(call("exp_strict", *texts), kind)
        if is_applied(atom, *MARKS):
            mark = call(f"{MARKS[atom.function]}_mark", *texts)
            return call("mark_weak", mark) if kind is Kind.Weak else None
        known = [self.plainly(part, kind) for part in parts]
        if is_applied(atom, "greatest"):
            for side, part in zip(("left", "right"), known, strict=True):
                if part:
                    return call("by_parts", call(f"greatest_{side}", *texts), part.proof)
        proofs = [part.proof for part in known if part]
        if len(proofs) < len(parts):
            return None
        return call("least_holds", *proofs) if is_applied(atom, "least") else proofs[0]

    def _of_aggregate(self, atom: Reduced | Before, kind: Kind) -> str | None:
        scope, is_partial = self.everywhere, isinstance(atom, Before)
        entry = scope.written(atom.entry if isinstance(atom, Before) else atom.parts[0])
        if not (known := scope.signed(entry, kind)):
            return None
        entries, each = of_entry(entry.text), at_each(known.proof)
        each = call("earlier Hi", each) if is_partial else each
        if atom.kind == "prod":
            return call("product_holds", kind, entries, "eq_refl", each)
        if is_partial:
            return call("sum_weak", entries, each) if kind is Kind.Weak else None
        return call(f"{AGGREGATES[atom.kind]}_holds", kind, entries, "Hn eq_refl", each)

    def _somewhere(self, atom: Atom) -> str | None:
        """That a sum or a maximum is positive: another aggregate has an entry that is not 0."""
        if not (
            isinstance(atom, Reduced) and atom.kind in ("sum", "max") and atom.parts[0].unsigned
        ):
            return None
        scope = self.everywhere
        own = scope.written(atom.parts[0])
        for other, proof in list(self._nonzeros.items()):
            if isinstance(other, Reduced) and other.kind != "prod" and other != LENGTH:
                entry = scope.written(other.parts[0])
                there, name = scope.where_apart(entry, varies=True)
                if positive := there.plainly(own, Kind.Strict):
                    return call(
                        "somewhere",
                        of_entry(entry.text),
                        of_entry(own.text),
                        call(f"{AGGREGATES[other.kind]}_has", "Hn", proof),
                        at_each(there.discharged(name, positive.proof)),
                        at_each(scope.member(atom.kind, own)),
                    )
        return None

    def member(self, kind: str, entry: Value) -> str:
        """A proof that the entry lies between the extremes, or is at most the sum."""
        signs = [at_each(sure(self.signed(entry, Kind.Weak)).proof)] if kind == "sum" else []
        return call(f"{AGGREGATES[kind]}_member", of_entry(entry.text), "Hi", *signs)

    def _excess(self, log: Atom) -> Value:
        """The magnitude of the logarithm's operand, less 1."""
        (operand,) = log.body
        size = self.size(self.quantity(operand))
        if isinstance(operand, Bracket) and (sign := self.sign(operand)) and sign.direction:
            law = call("size_weak" if sign.direction > 0 else "size_opposite", sign.proof)
            size = self.equal(size.text, law, self.directed(self.inside(operand), sign.direction))
        return self.minus(size, self.number(1))

    def _sign_of_log(self, log: Atom) -> None:
        excess = self.grouped(self._excess(log))
        if known := self.plainly(excess, Kind.Weak):
            self._note_sign(log, 1, call("log_above", known.proof))
        elif known := self.plainly(self.opposite(excess), Kind.Weak):
            self._note_sign(log, -1, call("log_below", known.proof))

    def _sign_of_bracket(self, atom: Bracket) -> None:
        for count, proof in _COUNTS.items():
            if atom.parts[0] == ONE - alone(count):
                room = self.minus(self.quantity(count), self.number(1))
                known = Known(room, Kind.Weak, call("length_whole", proof))
                self._note_sign(atom, -1, self.moved(self.opposite(self.inside(atom)), known).proof)
        for sign in (1, -1) if atom.constant else ():
            value = self.directed(self.inside(atom), sign)
            if positive := positive_constant(self, value):
                self._note_sign(atom, sign, positive.weakened(Kind.Weak).proof)
                proof = positive.weakened(Kind.Apart).proof
                self._note_nonzero(atom, proof if sign > 0 else call("apart_opposite", proof))

    # Values

    def evident(self, value: Value, kind: Kind) -> Known | None:
        """That the sign shows term by term: as it is, grouped, multiplied out, or cleared."""
        forms: list[Callable[[Value], Value]] = [lambda x: x, self.grouped, self.expanded]
        for form in forms:
            with suppress(TooLargeError):
                if known := self._by_like_terms(form(value), kind):
                    return replace(known, value=value)
        divisors = []
        for multiple, divisor in self.cleared(value):
            divisors.append(divisor.proof)
            if known := self._by_like_terms(multiple, kind) or self.signed(multiple, kind):
                proof = known.proof
                for positive in reversed(divisors):
                    proof = call("cancel", proof, positive)
                return Known(value, kind, proof)
        return None

    def _by_like_terms(self, value: Value, kind: Kind) -> Known | None:
        """Terms that differ only by a constant factor count together."""
        if known := self.plainly(value, kind):
            return known
        like_terms: dict[Monomial, list[Poly]] = defaultdict(list)
        for monomial, coefficient in value.poly.items():
            variable = Monomial((a, e) for a, e in monomial.items() if not a.constant)
            numbers = [(a, e) for a, e in monomial.items() if a.constant]
            like_terms[variable].append(term(coefficient, numbers))
        if len(like_terms) == len(value.poly) or not Kind.Strict.implies(kind):
            return None
        parts = []
        for variable, coefficients in like_terms.items():
            own = self.best(self.of(Poly({variable: Fraction(1)})))
            if not (own and (factor := positive_constant(self, self.of(total(coefficients))))):
                return None
            parts.append(self.product_of(factor, own))
        known = self.moved(value, self.sum_of(parts))
        return known.weakened(kind) if known.kind.implies(kind) else None

    def best(self, value: Value) -> Known | None:
        """That it is plainly positive, or else that it is plainly not negative."""
        return self.plainly(value, Kind.Strict) or self.plainly(value, Kind.Weak)

    def deduced(self, goal: Value, kind: Kind, knowns: Iterable[Known]) -> Known | None:
        """That the goal has this sign, as it is evidently at least the sum of the others."""
        if not (knowns := list(knowns)):
            given, rest = None, goal
        else:
            given = self.sum_of(knowns)
            demand(given.kind.implies(Kind.Weak))
            rest = self.minus(goal, given.value)
        rest = self.settled(rest)
        is_enough = kind is Kind.Weak or (given and given.kind is Kind.Strict)
        apart = None if is_enough else self.signed(goal, Kind.Apart)
        if not (known := self.evident(rest, Kind.Weak if is_enough or apart else Kind.Strict)):
            return None
        if given:
            known = Known(
                goal, known.kind.plus(given.kind), call("by_parts", known.proof, given.proof)
            )
        if apart and known.kind is Kind.Weak:
            known = Known(goal, Kind.Strict, call("sharpen", known.proof, apart.proof))
        return replace(known, value=goal).weakened(kind)

    def restated(self, goal: Value, kind: Kind, known: Known) -> Known | None:
        """The goal from one fact, which if it is an equation may be turned round."""
        if known.kind.implies(kind) and goal.poly == known.value.poly:
            return self.moved(goal, known).weakened(kind)
        found = self.deduced(goal, kind, [known])
        if not found and known.kind is Kind.Null:
            return self.deduced(goal, kind, [self.turned(known)])
        return found

    def turned(self, equation: Known) -> Known:
        return self.product_of(self.anything(self.number(-1)), equation)

    # Learning

    def declare(self, atom: Atom, kind: Kind, proof: str) -> None:
        """Notes the sign that an atom has by declaration, before anything that has it is read."""
        if atom not in self._signs:
            known = f"({proof} : {holds(kind, self.atoms.text(atom))})"
            self._note_sign(atom, 1, weakened(known, Kind.Weak))
            if kind is Kind.Strict:
                self._note_nonzero(atom, weakened(known, Kind.Apart))

    def learn(self, known: Known) -> None:
        """Notes what the fact says of the factors of its value."""
        known = replace(known, value=self.grouped(known.value))
        if known.kind.implies(Kind.Apart):
            self.learn_nonzero(known)
        if known.kind.implies(Kind.Weak) and known.value.poly:
            self._learn_sign(known.weakened(Kind.Weak))

    def _learn_sign(self, known: Known) -> None:
        """A product that is not negative fixes the sign of its one doubtful factor."""
        monomial, coefficient = known.value.poly.single()
        signed = [atom.of for atom in monomial if atom.of]
        if len(signed) != 1 or signed[0] in self._signs:
            return
        sign = 1 if coefficient > 0 else -1
        own, rest = self.split(known.value.poly.scaled(Fraction(sign)), signed[0])
        if positive := self.plainly(rest, Kind.Strict):
            whole = self.moved(self.times(self.directed(own, sign), rest), known)
            proof = call("cancel", whole.proof, positive.proof)
            law = "sign_from" if sign > 0 else "sign_from_opposite"
            self._note_sign(signed[0], sign, call(law, proof))
            self.lessons += 1

    def learn_nonzero(self, known: Known) -> None:
        single = self.settled(self.grouped(known.value))
        for atom, _, _ in (factor for monomial in single.poly for factor in factors(monomial)):
            if isinstance(atom, Prime) or self.nonzero(atom):
                continue
            apart = known.weakened(Kind.Apart).proof
            key = self.atoms.key(atom)
            self._note_nonzero(atom, call("apart_from", key, single.proof, apart, "eq_refl"))
            self._maybe_zero.clear()
            self.lessons += 1
            self._learn_inside(atom, self._nonzeros[atom])

    def _learn_inside(self, atom: Atom, apart: str) -> None:
        if isinstance(atom, Reduced) and atom.kind in ("prod", "min"):
            entry = self.written(atom.parts[0])
            if atom.kind == "prod":
                proof = call("product_everywhere", of_entry(entry.text), "Hi", apart)
                self.learn_nonzero(Known(entry, Kind.Apart, proof))
            elif entry.poly.unsigned and (sign := self.sign(atom)) and sign.direction > 0:
                positive = call("sharpen", sign.proof, apart)
                proof = call("minimum_everywhere", of_entry(entry.text), "Hi", positive)
                self.learn_nonzero(Known(entry, Kind.Apart, proof))
        with suppress(TooLargeError, Uncovered):
            if opened := self.opened(atom):
                self.learn_nonzero(Known(opened, Kind.Apart, apart))

    def learn_zero(self, known: Known) -> None:
        """If the value is 0 and only one of its factors can be, that one is."""
        single = self.grouped(known.value)
        atoms = [a for a in single.poly.atoms() if not (a.of or a.constant or self.nonzero(a))]
        if len(atoms) == 1:
            inner, name = self.where_apart(self.quantity(atoms[0]), varies=False)
            if apart := inner.plainly(single, Kind.Apart):
                proof = call("vanishes", inner.discharged(name, apart.proof), known.proof)
                self._note_sign(atoms[0], 0, proof)
                self.lessons += 1
