"""Terms read as normal forms, under all that is assumed at one place in a proof."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from fractions import Fraction
from typing import assert_never

from prover.kernel.algebra import LENGTH
from prover.kernel.atoms import Opaque, Position, Symbol
from prover.kernel.context import Context
from prover.kernel.terms import (
    FIRST,
    NEXT,
    PREVIOUS,
    Add,
    Apply,
    Call,
    Defined,
    Entry,
    Index,
    Inv,
    Mul,
    Neg,
    Number,
    Pow,
    Reduce,
    Term,
    Var,
)
from prover.render.coq.assumptions import Assumptions
from prover.render.coq.atoms import Atoms, RealPower, boolean
from prover.render.coq.conditions import DOMAINS, split_logarithms
from prover.render.coq.double_sums import double_sum
from prover.render.coq.facts import Kind, Value
from prover.render.coq.notation import ATOM, is_odd
from prover.render.coq.places import HAS_NEXT, Place
from prover.render.coq.ranges import aggregate
from prover.render.coq.refusals import Uncovered, demand, quoted
from prover.render.coq.rewriting import whole_power
from prover.render.coq.script import at_each, call, of_entry
from prover.render.coq.spellings import unfolded

# A smaller term is worked out anew in each place, as a lemma would cost Coq more.
_WORTH_A_LEMMA = 6


class Scope(Assumptions):
    """All that a rule works with. To the assumptions it adds the reading of terms."""

    def __init__(self, atoms: Atoms, context: Context) -> None:
        super().__init__(atoms, context)
        self._values: dict[Term, Value] = {}

    def forget(self) -> None:
        super().forget()
        self._values.clear()

    def value(self, term: Term) -> Value:
        if term not in self._values:
            text = self.notation(term, ATOM)
            value = replace(self._value(unfolded(term, self.context.statement)), text=text)
            self._values[term] = self.settled(value) if term.size >= _WORTH_A_LEMMA else value
        return self._values[term]

    def _value(self, term: Term) -> Value:
        if term == PREVIOUS:
            previous = self.minus(self.quantity(Position()), self.number(1))
            return self.equal("(INR i)", "(index_before i)", previous)
        match term:
            case Number(value):
                return self.number(value)
            case Index():
                return self.quantity(Position())
            case Var() | Entry():
                return self._name(term)
            case Add(terms):
                return self.plus(map(self.value, terms))
            case Neg(operand):
                return self.opposite(self.value(operand))
            case Inv(operand):
                return self._inverse(self.value(operand))
            case Mul():
                return self._product(term)
            case Pow():
                return self._power(term)
            case Apply():
                return self._applied(term)
            case Call(function, operand):
                return self.declared(function, self.value(operand))
            case Defined():
                return self.everywhere._mean_or_norm(term)
            case Reduce():
                scope = self.everywhere
                return double_sum(scope, term) or aggregate(scope, term)
        assert_never(term)

    def _name(self, term: Var | Entry) -> Value:
        statement = self.context.statement
        if term.name == statement.length:
            return self.quantity(LENGTH)
        if isinstance(term, Entry) and term.args:
            return self._elsewhere(term)
        if term.name in self.context.definitions:
            return self._defined(term, self.context.definitions[term.name])
        atom = Symbol(term.name, varies=bool(term.free))
        if proof := self.premise("domain", term):
            domain = {**statement.scalars, **statement.sequences}[term.name]
            self.declare(atom, DOMAINS[domain], proof)
        return self.quantity(atom)

    def premise(self, role: str, term: Var | Entry) -> str | None:
        """A proof of what the theorem says of the name, at the term's entry."""
        proof = self.premises.get((role, term.name))
        return self.at_place(proof, term.index) if proof and isinstance(term, Entry) else proof

    def at_place(self, each: str, index: Term) -> str:
        """A proof for the entry with this index, from one for every entry."""
        within = Place.of(index, self.notation.length_term).within
        return call(each, f"({self.notation.place(index)})%nat", within)

    def _elsewhere(self, term: Entry) -> Value:
        """Each place has one atom. As in the kernel, the next entry is read on the circle."""
        length, anywhere = self.notation.length_term, Entry(term.name)
        place = Place.of(term.index, length)
        aliases = {
            Place(length, 1, wraps=True): (FIRST, "(wrap_after_last Hn)"),
            Place(FIRST, -1, wraps=True): (length, "(wrap_before_first Hn)"),
        }
        if HAS_NEXT in self.binders:
            aliases[Place(Index(), 1)] = Apply("wrap", (NEXT, length)), call("wrap_small", HAS_NEXT)
        if place in aliases:
            index, equation = aliases[place]
            law = call("f_equal", of_entry(self.notation(anywhere)), equation)
            return self.equal("", law, self.value(Entry(term.name, index)))
        demand(place.wraps or not place.offset, f"it can't show that {quoted(term)} exists")
        if (plain := Entry(term.name, place.index(length))) != term:
            return self.value(plain)
        if known := self.everywhere.best(self.everywhere.value(anywhere)):
            self.declare(Opaque(term), known.kind, self.at_place(at_each(known.proof), term.index))
        return self.quantity(Opaque(term))

    def _defined(self, name: Term, meaning: Term) -> Value:
        for given in self.givens:
            if given.relation.op == "==" and given.relation.sides in [
                (name, meaning),
                (meaning, name),
            ]:
                equation = call("no_gap", given.proof)
                equation = equation if given.relation.left == name else call("eq_sym", equation)
                return self.equal("", equation, self.value(meaning))
        raise Uncovered(f"it has no definition of {quoted(name)}")

    def _inverse(self, value: Value) -> Value:
        inverse = self.raised(value, Fraction(-1), signed=True)
        return self.equal(f"(/ {value.text})", call("inverse_factor", value.text), inverse)

    def _product(self, term: Mul) -> Value:
        others, logarithms = split_logarithms(term)
        weight = self.grouped(self.value(others)) if logarithms else None
        if weight is None or self.plainly(weight, Kind.Apart):
            return self.product([self.value(factor) for factor in term.factors])
        # Where the other factors are 0 the logarithms may have no value, and do not matter.
        product = self.settled(weight)
        for logarithm in logarithms:
            text = f"({product.text} * {self.notation(logarithm, ATOM)})"
            if not product.poly:
                proof = call(
                    "is_absorbed", self.notation(logarithm, ATOM), self.settled(product).proof
                )
                product = Value(text, product.poly, proof)
                continue
            inner, name = self.where_apart(product, varies=bool(term.free))
            there = inner.value(logarithm)
            outside = self.of(there.poly)
            law = call("guarded", inner.discharged(name, inner.same(there, outside)))
            product = self.equal(text, law, self.product([product, outside]))
        return self.equal("", self._reordered(term.factors, [*others.args, *logarithms]), product)

    def _reordered(self, factors: Sequence[Term], order: Iterable[Term]) -> str:
        """A proof that the product of the factors is the same in another order."""
        letters = {x: f"a{k}" for k, x in enumerate(dict.fromkeys(factors))}
        sides = (" * ".join(letters.get(x, "1") for x in side) for side in (factors, order))
        statement = f"({' '.join(letters.values())} : R) : {' = '.join(sides)}"
        name = self.script.lemma("fact", statement, "ring")
        return call(name, *(self.notation(factor, ATOM) for factor in letters))

    def _power(self, term: Pow) -> Value:
        power = self.notation.rational(term.exponent)
        if power is None:
            return self._real_power(term)
        if not power:
            return self.number(1)
        base = self.value(term.base)
        if times := self.notation.times(term):
            law = whole_power(base, times)
        elif power == Fraction(1, 2):
            law = call("sqrt_factor", self.require(term.base, Kind.Weak).proof)
        else:
            return self._raised_to(base, self.number(power), signed=is_odd(power))
        return self.equal("", law, self.raised(base, power, signed=is_odd(power)))

    def _real_power(self, term: Pow) -> Value:
        # For a base that may be negative, Coq's text would say something else.
        base, exponent = self.require(term.base, Kind.Weak).value, self.value(term.exponent)
        if (zero := self.plainly(base, Kind.Null)) and (apart := self.signed(exponent, Kind.Apart)):
            return self.equal("", call("real_power_zero", zero.proof, apart.proof), self.number(0))
        if positive := self.signed(base, Kind.Strict):
            power = self.exp(self.product([exponent, self._logarithm(term.base)]))
            return self.equal("", call("real_power_exp", exponent.text, positive.proof), power)
        if self.in_subproof and (none := self.signed(exponent, Kind.Null)):
            return self.equal("", call("real_power_none", base.text, none.proof), self.number(1))
        base = self.grouped(base)
        return self.applied(
            "real_power", RealPower(term, base.poly, exponent.poly), [base, exponent]
        )

    def _raised_to(self, base: Value, exponent: Value, *, signed: bool = False) -> Value:
        """A power whose exponent is a rational number, written in any way."""
        power = exponent.poly.rational or Fraction(0)
        equation = self.same(exponent, self.rational(power))
        law = call("exponent_factor", base.text, boolean(signed), equation)
        text = call("odd_power" if signed else "power", base.text, exponent.text)
        return self.equal(text, law, self.raised(base, power, signed=signed))

    def _logarithm(self, operand: Term) -> Value:
        positive = self.require(operand, Kind.Strict)
        text = call("ln", positive.value.text)
        return self.equal(text, call("ln_size", positive.proof), self.log(positive))

    def _applied(self, term: Apply) -> Value:
        if term.function == "log":
            return self._logarithm(term.operands[0])
        operands = list(map(self.value, term.operands))
        if term.function == "abs":
            return self.size(operands[0])
        if term.function == "exp":
            return self.exp(operands[0])
        return self.function(term.function, *operands)

    def _mean_or_norm(self, term: Defined) -> Value:
        if term.kind == "mean":
            return self.value(Mul((Reduce("sum", term.body), Inv(self.notation.length_term))))
        demand(not term.free, f"it can't take apart {quoted(term)}")
        order = self.number(self.notation.order(term))
        total = self.total("sum", self._raised_to(self.value(term.body), order))
        return self._raised_to(total, self._inverse(order))
