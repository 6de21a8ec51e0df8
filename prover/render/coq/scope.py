"""Terms read as normal forms, under all that is assumed at one place in a proof."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from fractions import Fraction
from typing import assert_never

from prover.kernel.algebra import LENGTH
from prover.kernel.atoms import Atom, Before, Opaque, Position, Symbol
from prover.kernel.context import Context
from prover.kernel.partial_sums import BEFORE
from prover.kernel.terms import (
    FIRST,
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
    at_index,
    replaced,
    shifted,
)
from prover.language import build
from prover.render.coq.assumptions import Assumptions
from prover.render.coq.atoms import Atoms, boolean
from prover.render.coq.conditions import DOMAINS, split_logarithms
from prover.render.coq.facts import Kind, Value
from prover.render.coq.notation import (
    AGGREGATES,
    ATOM,
    LARGEST_WHOLE_POWER,
    is_odd,
    sealed,
    unfolded,
)
from prover.render.coq.refusals import Uncovered, quoted
from prover.render.coq.rewriting import whole_power
from prover.render.coq.script import at_each, call, of_entry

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
            case Reduce() | Defined():
                return self.everywhere._aggregate(term)
        assert_never(term)

    def _name(self, term: Var | Entry) -> Value:
        statement = self.context.statement
        if term.name == statement.length:
            return self.quantity(LENGTH)
        if term.name in self.context.definitions and not term.args:
            return self._defined(term, self.context.definitions[term.name])
        atom: Atom = Opaque(term) if term.args else Symbol(term.name, varies=bool(term.free))
        if proof := self.premise("domain", term):
            self.declare(
                atom, DOMAINS[{**statement.scalars, **statement.sequences}[term.name]], proof
            )
        return self.quantity(atom)

    def premise(self, role: str, term: Var | Entry) -> str | None:
        """A proof of what the theorem says of the name, at the term's entry."""
        proof = self.premises.get((role, term.name))
        if proof is None or isinstance(term, Var):
            return proof
        within = {Index(): "Hi", FIRST: "Hn"}.get(term.index, "(last_entry Hn)")
        return call(proof, f"({self.notation.place(term.index)})", within)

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
        if power in range(LARGEST_WHOLE_POWER + 1):
            law = whole_power(base, int(power))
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
        self.declare(Opaque(term), Kind.Weak, call("real_power_weak", base.text, exponent.text))
        return self.quantity(Opaque(term))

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

    def _aggregate(self, term: Reduce | Defined) -> Value:
        length = Var(self.context.statement.length)
        if isinstance(term, Defined) and term.kind == "mean":
            return self.value(Mul((Reduce("sum", term.body), Inv(length))))
        if isinstance(term, Defined):
            order = self.number(self.notation.order(term))
            total = self.total("sum", self._raised_to(self.value(term.body), order))
            return self._raised_to(total, self._inverse(order))
        last = term.range.ends[1] if term.range.ends else length
        if last == length:
            return self.total(term.kind, self.value(term.body))
        none = self.number(0 if term.kind == "sum" else 1)
        if last == PREVIOUS:
            return self._before(term)
        if last == Index():
            parts = [self.value(replace(term, range=BEFORE)), self.value(term.body)]
        elif last == FIRST:
            parts = [none, self.value(at_first(term.body))]
        else:
            return none
        return self.plus(parts) if term.kind == "sum" else self.product(parts)

    def _before(self, term: Reduce) -> Value:
        """The sum or product of the entries before the one in hand."""
        body = self.value(term.body)
        entry = self.written(body.poly)
        if term.kind == "sum" and not body.poly.varies:
            whole = self.product([entry, self.value(PREVIOUS)])
            whole = self.equal("", call("sum_constant i", entry.text), whole)
        else:
            whole = self.quantity(Before(term, body.poly, signed=True))
        each = call("earlier Hi", at_each(self.same(body, entry)))
        law = call(f"{AGGREGATES[term.kind]}_same", of_entry(body.text), of_entry(entry.text), each)
        return self.equal("", law, whole)


def at_first(term: Term) -> Term:
    """The term at the first entry, written so that Coq sees it to be that."""

    def change(part: Term, under: int) -> Term | None:
        if isinstance(part, Pow) and part.exponent.free:
            return Pow(
                replaced(part.base, change, under), sealed(replaced(part.exponent, change, under))
            )
        return build.number(0) if part == shifted(PREVIOUS, under) else None

    return at_index(replaced(term, change), FIRST)
