"""Aggregates of normal forms over all entries, as the kernel works them out."""

from dataclasses import replace
from fractions import Fraction

from prover.kernel.algebra import LENGTH, alone
from prover.kernel.atoms import Before, Position, Reduced
from prover.kernel.ratios import fixed
from prover.kernel.terms import Reduction
from prover.render.coq.facts import Kind, Value, sure
from prover.render.coq.functions import SHAPES, Functions
from prover.render.coq.notation import AGGREGATES
from prover.render.coq.script import at_each, call, of_entry


class Totals(Functions):
    """A body's proof must hold for every entry, so these methods belong to ``everywhere``."""

    def total(self, kind: Reduction, body: Value) -> Value:
        """The aggregate, with the factors that all entries share taken out."""
        word, body = AGGREGATES[kind], self.grouped(body)
        if kind == "prod":
            return self._product_over_entries(body)
        if not body.poly.varies:
            entry = self.written(body.poly)
            law = call(f"{word}_constant", "n", entry.text)
            whole = self.times(entry, self.quantity(LENGTH)) if kind == "sum" else entry
        else:
            shared, atom = SHAPES.factored(kind, body.poly)
            outside, inside = self.written(shared), self.written(atom.parts[0])
            entry, whole = self.times(outside, inside), self.times(outside, self._plainer(atom))
            if kind == "sum":
                law = call("sum_times", "n", outside.text, of_entry(inside.text))
            else:
                turned = atom.kind != kind
                sign = sure(self.plainly(self.opposite(outside) if turned else outside, Kind.Weak))
                lemma = f"{word}_turned" if turned else f"{word}_times"
                law = call(lemma, "n", of_entry(inside.text), sign.proof)
        return self._through(kind, body, entry, self.equal("", law, whole))

    def _plainer(self, whole: Reduced) -> Value:
        """Its quantity. As in the kernel, max(u^2) is max(u)^2 for u >= 0."""
        if whole.kind == "sum":
            return self._over_pairs(whole) or self.quantity(whole)
        (base, exponent), *others = whole.body.items()
        power = fixed(exponent)
        if others or power <= 0 or power == 1:
            return self.quantity(whole)
        size = self.written(alone(base))
        positive, unsigned = (
            sure(self.plainly(x, Kind.Weak)) for x in (self.rational(power), size)
        )
        lemma = f"{AGGREGATES[whole.kind]}_power"
        law = call(lemma, of_entry(size.text), "Hn", positive.proof, at_each(unsigned.proof))
        outside = self.equal("", law, self.raised(self.total(whole.kind, size), power))
        body = self.written(whole.parts[0])
        return self._through(whole.kind, body, self.raised(size, power), outside)

    def _over_pairs(self, whole: Reduced) -> Value | None:
        """The sum of u(j), or of u(j)*u(i), over the pairs j < i, without partial sums."""
        body = self.written(whole.parts[0])
        for before in (a for a in whole.body if isinstance(a, Before) and a.kind == "sum"):
            entry, earlier = self.grouped(self.written(before.entry)), self.quantity(before)
            if body.poly == earlier.poly:
                later = self.minus(self.quantity(LENGTH), self.quantity(Position()))
                law = call("sum_of_earlier n", of_entry(entry.text))
                value = self.total("sum", self.product([later, entry]))
                return self._through("sum", body, earlier, self.equal("", law, value))
            if body.poly == earlier.poly * entry.poly:
                added, squares = (self.total("sum", x) for x in (entry, self.times(entry, entry)))
                twice = self.minus(self.product([added, added]), squares)
                law = call("sum_of_pairs n", of_entry(entry.text))
                value = self.equal("", law, self.times(self.number(Fraction(1, 2)), twice))
                return self._through("sum", body, self.times(earlier, entry), value)
        return None

    def _product_over_entries(self, body: Value) -> Value:
        if positive := self.plainly(body, Kind.Strict):
            law = call("product_exp", of_entry(body.text), at_each(positive.proof))
            exponential = self.exp(self.total("sum", self.log(positive)))
            return self.equal(call("product", "n", of_entry(body.text)), law, exponential)
        whole = self.quantity(Reduced("prod", body.poly))
        return self._through("prod", body, self.written(body.poly), whole)

    def _through(self, kind: Reduction, body: Value, entry: Value, whole: Value) -> Value:
        """The aggregate of ``body``, from that of ``entry``, which has the same normal form."""
        word, entries = AGGREGATES[kind], [of_entry(body.text), of_entry(entry.text)]
        nonempty = ["Hn"] if kind in ("max", "min") else []
        equation = call(f"{word}_same", *entries, *nonempty, at_each(self.same(body, entry)))
        value = self.equal(call(word, "n", entries[0]), equation, whole)
        return self.settled(replace(value, cancelled=value.cancelled or frozenset()))

    def sum_by_terms(self, body: Value) -> Value:
        """The sum over the entries, one term at a time."""
        if len(body.poly) <= 1:
            return self.total("sum", body)
        terms = [self.of(part) for part in body.poly.terms()]
        law = call("@eq_refl R", call("sum", "n", of_entry(terms[0].text)))
        for part in terms[1:]:
            law = call("sum_plus", law, call("@eq_refl R", call("sum", "n", of_entry(part.text))))
        whole = self.plus(self.total("sum", part) for part in terms)
        return self._through("sum", body, self.plus(terms), self.equal("", law, whole))
