"""What the kernel concludes about the signs and zeros of atoms without a step, here with proofs."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from fractions import Fraction
from typing import Self

from prover.errors import TooLargeError
from prover.kernel.algebra import LENGTH, ONE, alone, term
from prover.kernel.atoms import (
    Applied,
    Atom,
    Before,
    Bracket,
    Position,
    Prime,
    Reduced,
    is_applied,
    is_reduced,
)
from prover.kernel.ratios import fixed
from prover.render.coq.atoms import Atoms, RealPower, factors
from prover.render.coq.constants import positive_constant
from prover.render.coq.facts import AtomSign, Kind, Known, Value, holds, sure, weakened
from prover.render.coq.functions import marks
from prover.render.coq.notation import AGGREGATES, MARKS
from prover.render.coq.refusals import Uncovered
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
        if isinstance(atom, RealPower) and kind is Kind.Weak:
            return call("real_power_weak", *map(self.atoms.written, (atom.base, atom.exponent)))
        if isinstance(atom, Reduced | Before):
            return self._of_aggregate(atom, kind)
        if is_applied(atom, "log") or not isinstance(atom, Bracket | Applied):
            return None
        parts = list(map(self.written, atom.parts))
        texts = [part.text for part in parts]
        if is_applied(atom, "exp"):
            return weakened(call("exp_strict", *texts), kind)
        if is_applied(atom, *MARKS):
            mark = call("marks_mark", marks(atom.function, *texts))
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
        for direction in (1, -1):
            if known := self._unsigned_bracket(self.directed(self.inside(atom), direction)):
                self._note_sign(atom, direction, known.weakened(Kind.Weak).proof)
                if known.kind is Kind.Strict:
                    apart = known.weakened(Kind.Apart).proof
                    self._note_nonzero(
                        atom, apart if direction > 0 else call("apart_opposite", apart)
                    )
                return

    def _unsigned_bracket(self, value: Value) -> Known | None:
        """That it is not negative, in the ways that the kernel sees although terms may be."""
        if value.poly.constant:
            return positive_constant(self, value)
        for rest in self._remainders(value):
            if rest.value.poly == value.poly:
                return self.moved(value, rest)
        # In a subproof, 1 - x/n has the sign of n - x.
        if self.in_subproof and (divisor := self.divisor(value)):
            if known := self.best(self.grouped(self.times(value, divisor.value))):
                return Known(value, known.kind, call("cancel", known.proof, divisor.proof))
        return None

    def _remainders(self, value: Value) -> Iterator[Known]:
        """Those that the value may be: a count less 1, or a sum less its first entries."""
        for count, proof in _COUNTS.items():
            if value.poly == alone(count) - ONE:
                room = self.minus(self.quantity(count), self.number(1))
                yield Known(room, Kind.Weak, call("length_whole", proof))
        scope = self.everywhere
        for atom in (a for a in value.poly.atoms() if isinstance(a, Before) and a.kind == "sum"):
            if entry := scope.signed(scope.written(atom.entry), Kind.Weak):
                so_far = scope.plus([scope.quantity(atom), entry.value])
                proof = call("sum_so_far", of_entry(entry.value.text), "Hi", at_each(entry.proof))
                later = Known(
                    scope.minus(scope.total("sum", entry.value), so_far), Kind.Weak, proof
                )
                yield from (later, scope.sum_of([later, entry]))

    def divisor(self, value: Value) -> Known | None:
        """The positive common denominator of its terms, as far as that is known not to be 0."""
        lowest = {
            a: min(fixed(m.get(a, Fraction(0))) for m in value.poly) for a in value.poly.atoms()
        }
        powers = [
            (atom, -power) for atom, power in lowest.items() if power < 0 and self.nonzero(atom)
        ]
        return self.plainly(self.of(term(Fraction(1), powers)), Kind.Strict) if powers else None

    # Learning

    def declare(self, atom: Atom, kind: Kind, proof: str) -> None:
        """Notes the sign that an atom has by declaration, before anything that has it is read."""
        known = f"({proof} : {holds(kind, self.atoms.text(atom))})"
        if atom not in self._signs:
            self._note_sign(atom, 1, weakened(known, Kind.Weak))
        if kind is Kind.Strict and atom not in self._nonzeros:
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
        """If the value is 0 and only one of its factors can be, that one is.

        So is each entry of that, if it is a sum of numbers that are not negative.
        """
        single = self.grouped(known.value)
        atoms = [a for a in single.poly.atoms() if not (a.of or a.constant or self.nonzero(a))]
        if len(atoms) != 1:
            return
        (atom,) = atoms
        inner, name = self.where_apart(self.quantity(atom), varies=atom.varies)
        if not (apart := inner.plainly(single, Kind.Apart)):
            return
        proof = call("vanishes", inner.discharged(name, apart.proof), known.proof)
        self._note_sign(atom, 0, proof)
        self.lessons += 1
        if is_reduced(atom, "sum") and (
            entry := self.plainly(self.written(atom.parts[0]), Kind.Weak)
        ):
            proof = call("sum_null", of_entry(entry.value.text), "Hi", at_each(entry.proof), proof)
            self.learn_zero(Known(entry.value, Kind.Null, proof))
