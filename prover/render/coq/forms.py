"""Arithmetic on normal forms, each with a Coq proof. ``library/forms.v`` is its counterpart."""

from abc import ABC, abstractmethod
from collections.abc import Iterable
from copy import copy
from dataclasses import replace
from fractions import Fraction
from functools import reduce
from typing import Self, cast

from prover.kernel.algebra import ZERO, Monomial, Poly, constant, term
from prover.kernel.atoms import Atom, Prime
from prover.render.coq.atoms import Atoms, boolean, factor_text, factors, rational
from prover.render.coq.facts import AtomSign, Kind, Known, Value, sure
from prover.render.coq.notation import number
from prover.render.coq.refusals import demand
from prover.render.coq.script import call


class Forms(ABC):
    """Works at one entry i, under the assumptions among its ``binders``.

    Every lemma that it records has all of the binders, so that all are cited alike.
    """

    def __init__(self, atoms: Atoms) -> None:
        self.atoms, self.script = atoms, atoms.script
        self.binders = {"i": "nat", "Hi": "(i < n)%nat"} | dict.fromkeys(atoms.variables, "R")
        self._everywhere = self
        # As in the kernel, only a subproof reads max(a, a + b) as a + b.
        self.in_subproof = False
        self._recorded: dict[str, str] = {}
        self._quantities: dict[Atom, Value] = {}

    @property
    def everywhere(self) -> Self:
        """The nearest scope that assumes nothing of the entry in hand. It works out aggregates."""
        return cast(Self, self._everywhere)

    @abstractmethod
    def sign(self, atom: Atom) -> AtomSign | None:
        """None if the quantity may have either sign."""

    @abstractmethod
    def nonzero(self, atom: Atom) -> str | None:
        """A proof that the quantity is not 0."""

    def assuming(self, claim: str, *, varies: bool, name: str = "") -> tuple[Self, str]:
        """A scope that has one more assumption, and the name of that."""
        inner, name = self.copied(), name or self.script.fresh("A")
        inner.binders[name] = claim
        if varies or self.everywhere is not self:
            inner._everywhere = self._everywhere
        return inner, name

    def copied(self) -> Self:
        """A scope that starts with all that this one knows, and keeps what it learns to itself."""
        inner = copy(self)
        # Each layer of a scope has tables of its own. The atoms and the script stay shared.
        tables = {k: copy(x) for k, x in vars(self).items() if isinstance(x, dict | list | set)}
        vars(inner).update(tables, _everywhere=inner)
        return inner

    def discharged(self, name: str, proof: str) -> str:
        """The proof as a function of one of the assumptions."""
        return f"(fun {name} : {self.binders[name]} => {proof})"

    def fact(self, claim: str, proof: str, remark: str = "") -> str:
        """Records the claim, and returns a short proof. A ``_`` in ``proof`` is a computation."""
        return self.fact_by(claim, f"refine {proof}; computed", remark)

    def fact_by(self, claim: str, tactic: str, remark: str = "") -> str:
        """With a ``remark`` it is a step, which gets a lemma even if the claim is known."""
        if remark or claim not in self._recorded:
            binders = " ".join(f"({name} : {kind})" for name, kind in self.binders.items())
            kind = "step" if remark else "fact"
            name = self.script.lemma(kind, f"{binders} : {claim}", tactic, remark)
            self._recorded[claim] = call(name, *self.binders)
        return self._recorded[claim]

    def forget(self) -> None:
        """Drops the normal forms that new knowledge may simplify."""
        self._quantities.clear()

    # Values

    def settled(self, value: Value) -> Value:
        """The value once Coq has collected its terms, which takes a lemma."""
        if value.cancelled is None:
            return value
        proof = call("settle", value.proof, self.apart(value.cancelled), "_")
        return self._stated(value.text, value.poly, proof)

    def _stated(self, text: str, poly: Poly, proof: str) -> Value:
        claim = f"is {self.atoms.table} {text} {self.atoms.data(poly)}"
        return Value(text, poly, self.fact(claim, proof))

    def apart(self, atoms: Iterable[Atom]) -> str:
        """A proof that none of them is 0."""
        proof = call("none", self.atoms.table)
        for atom in sorted(atoms, key=self.atoms.key):
            if not isinstance(atom, Prime):
                nonzero = sure(self.nonzero(atom))
                proof = call("also", self.atoms.table, self.atoms.key(atom), nonzero, proof)
        return proof

    def of(self, poly: Poly) -> Value:
        """The normal form as a value, whose text is its data."""
        table, data = self.atoms.table, self.atoms.data(poly)
        return Value(call("value", table, data), poly, call("is_value", table, data))

    def written(self, poly: Poly) -> Value:
        """With the text that it has inside atoms, which has the index only if it varies."""
        return self._stated(self.atoms.written(poly), poly, self.of(poly).proof)

    def number(self, value: Fraction | int) -> Value:
        above, below = (number(Fraction(x)) for x in value.as_integer_ratio())
        proof = call("is_whole", self.atoms.table, above)
        if below != "1":
            proof = call("is_fraction", self.atoms.table, above, below)
        # Coq has the term 0 until it collects.
        return Value(
            number(Fraction(value)), constant(value), proof, None if value else frozenset()
        )

    def rational(self, value: Fraction) -> Value:
        """A number other than 0, with the text that exponents and weights have: Q2R of it."""
        proof = call("is_rational", self.atoms.table, rational(value))
        return Value(call("Q2R", rational(value)), constant(value), proof)

    def atom_power(self, atom: Atom, power: Fraction, signed: bool) -> Value:
        """The factor as it stands, whatever is known of the atom."""
        text, poly = (
            self.atoms.text(atom),
            term(Fraction(1), [(atom, power), (atom.sign, Fraction(signed))]),
        )
        arguments = self.atoms.table, self.atoms.key(atom), text, rational(power), boolean(signed)
        return Value(
            factor_text(text, power, signed), poly, call("@is_atom", *arguments, "eq_refl")
        )

    def quantity(self, atom: Atom) -> Value:
        """The atom's magnitude, with its sign."""
        if isinstance(atom, Prime):
            return self.number(atom.number)
        if atom not in self._quantities:
            text, sign = self.atoms.text(atom), self.sign(atom)
            size = self.atom_power(atom, Fraction(1), sign is None)
            if sign is None:
                value = self.equal(text, call("itself", text), size)
            elif sign.direction:
                law = call("itself_weak" if sign.direction > 0 else "itself_opposite", sign.proof)
                value = self.equal(text, law, self.directed(size, sign.direction))
            else:
                value = self.equal(text, call("is_null", sign.proof), self.number(0))
            self._quantities[atom] = self.settled(replace(value, cancelled=frozenset()))
        return self._quantities[atom]

    def equal(self, text: str, equation: str, value: Value) -> Value:
        """The value of ``text``, from a proof that it equals the text of another.

        The text may be left empty on the way to a value that has one.
        """
        return replace(value, text=text, proof=call("is_equal", equation, value.proof))

    def same(self, first: Value, second: Value) -> str:
        """A proof that their texts are equal."""
        demand(first.poly == second.poly)
        return call("same", self.settled(first).proof, self.settled(second).proof)

    def via(self, value: Value, old: Value, new: Value) -> Value:
        """Another normal form of the value. ``old`` and ``new`` are two of one text."""
        return self.equal(value.text, self.same(value, old), new)

    def plus(self, values: Iterable[Value]) -> Value:
        return reduce(lambda a, b: _joined("is_plus", a, "+", b, a.poly + b.poly), values)

    def minus(self, first: Value, second: Value) -> Value:
        return _joined("is_minus", first, "-", second, first.poly - second.poly)

    def opposite(self, value: Value) -> Value:
        proof = call("is_opposite", value.proof)
        return Value(f"(- {value.text})", -value.poly, proof, value.cancelled or frozenset())

    def directed(self, value: Value, direction: int) -> Value:
        """The value, or for a negative direction its opposite."""
        return value if direction > 0 else self.opposite(value)

    def times(self, first: Value, second: Value) -> Value:
        """Multiplied out."""
        # Whole powers of numbers go into the coefficient at the same time as in the kernel.
        has_roots = any(isinstance(a, Prime) for x in (first, second) for a in x.poly.atoms())
        is_eager = has_roots or min(len(first.poly), len(second.poly)) > 1
        if is_eager:
            first, second = self.settled(first), self.settled(second)
        product = _joined("is_times", first, "*", second, first.poly * second.poly)
        gone = {
            atom
            for left in first.poly
            for right in second.poly
            for atom, power, signed in factors(left)
            if (right.get(atom, 0), atom.sign in right) == (-power, signed)
        }
        product = replace(product, cancelled=frozenset(gone).union(product.cancelled or ()))
        return self.settled(product) if is_eager else product

    # Signs that show term by term

    def plainly(self, value: Value, kind: Kind) -> Known | None:
        """That the signs of its terms give it this kind. To exclude 0, one term is a witness."""
        poly, witness = value.poly, Monomial()
        if kind is Kind.Null:
            fits = poly == ZERO
        else:
            fits = poly.unsigned or kind is Kind.Any or (kind is Kind.Apart and len(poly) == 1)
        if fits and 0 not in kind.value:
            present = [m for m in poly if all(self._is_nonzero(a) for a, _, _ in factors(m))]
            fits, witness = bool(present), next(iter(present), witness)
        if not fits:
            return None
        apart = self.apart(atom for atom, _, _ in factors(witness))
        proof = call("plainly", kind, self.settled(value).proof, apart, "eq_refl")
        return Known(value, kind, proof)

    def _is_nonzero(self, atom: Atom) -> bool:
        return isinstance(atom, Prime) or bool(self.nonzero(atom))

    def sum_of(self, knowns: Iterable[Known]) -> Known:
        def added(a: Known, b: Known) -> Known:
            proof = call("holds_plus", a.proof, b.proof)
            return Known(self.plus([a.value, b.value]), a.kind.plus(b.kind), proof)

        return reduce(added, knowns)

    def product_of(self, first: Known, second: Known) -> Known:
        proof = call("holds_times", first.proof, second.proof)
        return Known(self.times(first.value, second.value), first.kind.times(second.kind), proof)

    def anything(self, value: Value) -> Known:
        """The empty fact, for a factor of an equation."""
        return Known(value, Kind.Any, call("holds_any", value.text))

    def moved(self, value: Value, known: Known) -> Known:
        """What is known of one value, for another with the same normal form."""
        return Known(value, known.kind, call("moved", self.same(value, known.value), known.proof))


def _joined(lemma: str, first: Value, op: str, second: Value, poly: Poly) -> Value:
    cancelled = frozenset().union(first.cancelled or (), second.cancelled or ())
    proof = call(lemma, first.proof, second.proof)
    return Value(f"({first.text} {op} {second.text})", poly, proof, cancelled)
