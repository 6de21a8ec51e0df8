"""A pure product as a table of pegs and weights, which is far quicker to evaluate than its terms.

The claim says that log(constant) + sum of weight * log(the sum at that peg) is at least 0.
"""

from collections.abc import Callable, Sequence
from contextlib import suppress
from copy import copy
from fractions import Fraction
from functools import cached_property
from math import lcm, prod

import numpy as np
from flint import arb_mat

from prover.kernel.algebra import Monomial, Poly, quotient
from prover.kernel.atoms import Prime, Symbol, is_reduced
from prover.kernel.balls import GROWING, ball, leading_term, precision, sign_of
from prover.kernel.context import Context
from prover.kernel.enclosure import Balls, TieError
from prover.kernel.evaluation import Instance
from prover.kernel.statement import Relation
from prover.kernel.terms import ALL, Defined, Entry, Inv, Mul, Number, Pow, Reduce, Term, Var
from prover.kernel.valuation import Valuation
from prover.search.counterexamples.space import Space
from prover.search.floats import rough
from prover.search.proofs.knowledge import exponents, log_coefficient
from prover.search.trials.numeric import TOLERANCE, Array, Batch

# What rounding may lose of a total, as a share of its terms.
_ROUNDING = 1e-13
# Fewer than the kernel takes, so that it sees whatever is seen here.
_BITS = 256
_ALWAYS_DEFINED = (Number, Var, Mul, Inv, Pow)
# How many candidates are tried at once: the most for which candidates times sums is within _WORK.
_BATCHES, _WORK = (2000, 500, 100), 50_000
_TABLES: dict[tuple[int, ...], Array] = {}
_WIDEST_KEPT = 20


def product_ratio(context: Context) -> Poly | None:
    """The larger side over the smaller, if both are products of sums of positive sequences."""
    statement = context.statement
    link, *more = statement.claim
    if more or link.op == "==" or statement.hypotheses or statement.scalars or statement.functions:
        return None
    if statement.whole or statement.subsets or set(statement.sequences.values()) != {"positive"}:
        return None
    fact = context.fact(link)
    if not (_is_product(fact.small, fact.big) and all(map(_is_factor, statement.parts))):
        return None
    ratio = quotient(fact.big, fact.small)
    return None if ratio.constant else ratio


def _is_factor(part: Term) -> bool:
    """Whether it is defined for all positive sequences, as its normal form is."""
    if isinstance(part, _ALWAYS_DEFINED):
        return True
    if isinstance(part, Entry):
        return not part.args
    if isinstance(part, Reduce):
        return part.kind == "sum" and part.range == ALL
    if isinstance(part, Defined):
        return part.kind in ("norm", "mean")
    return not (part.free or part.names())


def _is_product(*sides: Poly) -> bool:
    return all(len(side) == 1 and side.unsigned for side in sides) and all(
        isinstance(atom, Prime)
        or (is_reduced(atom, "sum") and all(isinstance(x, Symbol) for x in atom.body))
        for side in sides
        for atom in side.atoms()
    )


def _in_whole_numbers(array: Array) -> tuple[Array, int]:
    """Floats or fractions as numerators over one denominator."""
    ratios = [x.as_integer_ratio() for x in array.ravel().tolist()]
    common = lcm(*(below for _, below in ratios))
    numerators = [above * (common // below) for above, below in ratios]
    return np.array(numerators, object).reshape(array.shape), common


def _rough(array: Array) -> Array:
    return np.array([rough(x) for x in array.ravel()]).reshape(array.shape)


class ProductSpace(Space):
    """It answers for ``link``, the claim, from the table, and for any other as a Space does."""

    def __init__(self, context: Context, ratio: Poly) -> None:
        """``ratio`` is the larger side over the smaller."""
        super().__init__(context)
        self.link, self._ratio, self._sums = context.statement.claim[0], ratio, exponents(ratio)

    @property
    def sums(self) -> int:
        return len(self._sums)

    @cached_property
    def _table(self) -> tuple[Array, Array]:
        """The pegs, each a row that starts with the power 1 of the count; and their weights."""
        axes, zero = [Symbol(name, varies=True) for name in self.domains], Fraction(0)
        bodies = (peg.body for peg in self._sums)
        pegs = [[Fraction(1), *(body.get(axis, zero) for axis in axes)] for body in bodies]
        return np.array(pegs, object), np.array(list(self._sums.values()), object)

    @cached_property
    def _rough_table(self) -> tuple[Array, Array]:
        return _rough(self._table[0]), _rough(self._table[1])

    @cached_property
    def _whole_table(self) -> tuple[tuple[Array, int], tuple[Array, int]]:
        return _in_whole_numbers(self._table[0]), _in_whole_numbers(self._table[1])

    def batch_size(self, blocks: int) -> int:
        return next((x for x in _BATCHES if x * self.sums <= _WORK), _BATCHES[-1])

    def simplest(self, sizes: Sequence[int], rows: int) -> Array:
        """All products share these tables, as one takes longer to draw than to evaluate."""
        if (table := _TABLES.get(key := (*sizes, rows))) is None:
            fresh = copy(self)
            fresh.rng = np.random.default_rng(0)
            table = np.asfortranarray(Space.simplest(fresh, sizes, rows))
            if len(sizes) <= _WIDEST_KEPT:
                _TABLES[key] = table
        return table

    def _exponents(self, batch: Batch) -> Array:
        """For each block its count and then its entries, with one candidate a column."""
        return np.stack([batch.counts.T, *(batch.values[name].T for name in self.domains)], axis=1)

    def log_ratio(self, batch: Batch) -> Array:
        """The logarithm of the larger side over the smaller, which can't overflow."""
        pegs, weights = self._rough_table
        terms = pegs @ np.log(self._exponents(batch))
        top = terms.max(axis=0)
        logs = top + np.log(np.exp(terms - top).sum(axis=0))
        return np.asarray(log_coefficient(self._ratio) + weights @ logs)

    def escapes(self, growth: Batch) -> Array:
        """Whether the link fails by a power of t. For whole exponents no margin is too fine."""
        table = self._exponents(growth)
        if table.dtype == object:
            return np.asarray(self._exact_rates(table)[0] < 0)
        pegs, weights = self._rough_table
        rates = weights @ (pegs @ table).max(axis=0)
        noise = TOLERANCE + _ROUNDING * abs(table).max() * (abs(weights) @ abs(pegs)).sum()
        fails = rates < -noise
        (_, peg_unit), (_, weight_unit) = self._whole_table
        if rough(Fraction(1, peg_unit * weight_unit)) <= 2 * noise:
            if (close := abs(rates) <= noise).any():
                fails[close] = self._exact_rates(table[..., close])[0] < 0
        return np.asarray(fails)

    def _exact_rates(self, table: Array) -> tuple[Array, Array, int]:
        """The power of t in the ratio, and by how much each block lags in each sum.

        Both are whole numbers over the last result.
        """
        (pegs, peg_unit), (weights, weight_unit) = self._whole_table
        table, unit = _in_whole_numbers(table)
        terms = pegs @ table
        top = terms.max(axis=0)
        return weights @ top, (top - terms) * weight_unit, unit * peg_unit * weight_unit

    def failure_along(self, family: Instance) -> Callable[[int, int], bool] | None:
        """For an escaping family of bare powers of t: whether the link fails at base^exponent."""
        valuation = Valuation.of(self.statement, family, family=True)
        blocks = zip(valuation.counts, valuation.rows, strict=True)
        polys = [[count, *(row[name] for name in self.domains)] for count, row in blocks]
        if not all(len(x) == 1 and _is_power_of_t(x) for block in polys for x in block):
            return None
        powers = np.array([[[x.single()[0].get(GROWING, 0)] for x in b] for b in polys], object)
        (rate,), lags, unit = self._exact_rates(powers)
        if rate >= 0:
            return None
        behind = _rough(lags[..., 0] * Fraction(1, unit))
        constant, weights = log_coefficient(self._ratio), self._rough_table[1]

        def fails_at(base: int, exponent: int) -> bool:
            # The leading powers are added exactly, as they may cancel to 1e-20 of themselves.
            leading = rough(Fraction(rate * exponent, unit)) * np.log(base)
            shares = np.exp(-behind * rough(Fraction(exponent)) * np.log(base))
            return bool(constant + leading + np.log(shares.sum(axis=0)) @ weights < -TOLERANCE)

        return fails_at

    def accepts(self, instance: Instance | None, link: Relation, *, family: bool = False) -> bool:
        if instance is None or link != self.link:
            return super().accepts(instance, link, family=family)
        if family:
            return bool(self.failure_along(instance)) or super().accepts(
                instance, link, family=True
            )
        if (sign := self._sign_at(instance)) is None:
            return super().accepts(instance, link)
        return sign < 0 or (sign == 0 and link.strict)

    def _sign_at(self, instance: Instance) -> int | None:
        """The sign of the larger side less the smaller, if balls show it."""
        pegs, weights = self._table
        with precision(_BITS), suppress(TieError):
            value = Balls({}).value
            logs = [
                [value(x).log() for x in (block.count, *(block.values[v] for v in self.domains))]
                for block in instance.blocks
            ]
            heights = arb_mat([list(map(ball, peg)) for peg in pegs]) * arb_mat(logs).transpose()
            sums = [sum(x.exp() for x in blocks) for blocks in heights.tolist()]
            numbers = quotient(self._ratio, Poly({Monomial(self._sums): Fraction(1)}))
            factors = (x ** ball(weight) for x, weight in zip(sums, weights, strict=True))
            gap = prod(factors, start=leading_term(numbers)[1]) - 1
            return 0 if gap.is_zero() else sign_of(gap)
        return None


def _is_power_of_t(single: Poly) -> bool:
    monomial, coefficient = single.single()
    return coefficient == 1 and monomial.keys() <= {GROWING}
