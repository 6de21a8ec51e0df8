"""The exact mean and variance of a sum over cells of a function of their counts.

The statistic is a combination of basic functions b(X), which are falling factorials (X)_j or those
times [X == j]. Let z be 1 for the first kind and 0 for the second. In a Poisson sample of mean m,

    E b(X) = (m q)^j exp(-(1 - z) m q),

and the cells are independent. In a sample of exactly m draws, for two cells,

    E b(X) b'(X') = (m)_(j + j') q^j q'^j' (1 - (1 - z) q - (1 - z') q')^(m - j - j').
"""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import product

import sympy

from estimators.analysis import timing
from estimators.analysis.cell import Basic, StandIns, check_cell, combination
from estimators.analysis.symbols import (
    DELTA,
    OTHERS,
    TOTAL,
    X,
    Y,
    depends_on_cell,
    in_cell,
    m,
    n,
    p,
    q,
)
from estimators.analysis.terms import Term, split


@dataclass(frozen=True)
class Sampling:
    """How the samples are drawn: X counts ``sizes[0]`` draws from q, and Y ``sizes[1]`` from p.

    Those are the means of Poisson numbers unless ``is_fixed``. ``is_uniform`` puts 1/n for p.
    """

    sizes: tuple[sympy.Expr, ...] = (m,)
    is_fixed: bool = False
    is_uniform: bool = False

    @property
    def counts(self) -> tuple[sympy.Symbol, ...]:
        return (X, Y)[: len(self.sizes)]

    @property
    def letters(self) -> list[sympy.Symbol]:
        """The letters in the sizes, other than n."""
        return sorted({x for size in self.sizes for x in size.free_symbols} - {n}, key=str)


@dataclass(frozen=True)
class Moments:
    """A statistic's mean and variance, under the truth q and under the null, as lists of terms.

    The ``gap`` is the mean less ``null_mean``. A sample has at least ``least_size`` draws.

    With two samples, the null is that both come from the mixture of p and q that weights each by
    the size of the other's sample. That leaves the noise of X/m1 - Y/m2 as it is.
    """

    statistic: sympy.Expr
    sampling: Sampling
    mean: list[Term]
    variance: list[Term]
    null_mean: list[Term]
    null_variance: list[Term]
    gap: list[Term]
    least_size: int
    has_indicators: bool


def moments_of(statistic: sympy.Expr, sampling: Sampling) -> Moments:
    """The moments of the sum over the cells of ``statistic``, which is one cell's share."""
    check_cell(statistic)
    cells = _Cells(statistic, sampling)
    truth = q if cells.has_points else cells.null - DELTA
    common = cells.null
    if len(sampling.sizes) > 1:
        share = sympy.cancel(sampling.sizes[1] / sum(sampling.sizes))
        common = share * truth + (1 - share) * cells.null
    mean, variance = cells.moments((truth, cells.null))
    null_mean, null_variance = cells.moments((common, common))
    totals = [mean, variance, null_mean, null_variance, mean - null_mean]
    if len(sampling.sizes) > 1 and not sampling.is_fixed and not cells.has_points:
        totals = list(map(_in_p_and_q, totals))
    least = {x: cells.least_size if x in sampling.sizes else 0 for x in sampling.letters}
    mean, variance, null_mean, null_variance, gap = (
        split(x, least, collect=sampling.is_fixed) for x in totals
    )
    return Moments(
        statistic,
        sampling,
        mean,
        variance,
        null_mean,
        null_variance,
        gap,
        cells.least_size,
        cells.has_points,
    )


class _Cells:
    """A cell's share and its square in basic functions, and the sums of their expectations."""

    def __init__(self, statistic: sympy.Expr, sampling: Sampling) -> None:
        self.sampling, self.stand_ins = sampling, StandIns()
        self.null = 1 / n if sampling.is_uniform else p
        closed = self.stand_ins.hide(_at_null(statistic, self.null))
        self.cell = combination(closed, sampling.counts)
        self.square = combination(closed**2, sampling.counts)
        self.has_points = any(basic.is_point for key in self.cell for basic in key)
        highest = max((basic.order for key in self.cell for basic in key), default=0)
        # With fewer draws the statistic is 0, or a power in the formulas above is negative.
        least = max(1, 2 * highest if self.has_points else highest)
        self.least_size = least if sampling.is_fixed else 0

    def moments(self, sources: Sequence[sympy.Expr]) -> tuple[sympy.Expr, sympy.Expr]:
        """The mean and the variance, if the samples come from these distributions."""
        samples = list(zip(self.sampling.sizes, sources, strict=False))
        mean, square = (
            sympy.Add(*(c * self._expected(key, samples) for key, c in x.items()))
            for x in (self.cell, self.square)
        )
        if not self.sampling.is_fixed:
            variance = square - mean**2
            if len(set(self.sampling.sizes)) > 1:
                mean, variance = sympy.cancel(mean), sympy.cancel(variance)
            return self._summed(mean), self._summed(variance)
        return self._summed(mean), self._summed(square) + self._across_cells(samples, mean)

    def _expected(
        self, key: Sequence[Basic], samples: Sequence[Sequence[sympy.Expr]]
    ) -> sympy.Expr:
        """The mean of a product of basic functions. Each of ``samples`` is a size and a source."""
        factors = []
        for basic, (size, source) in zip(key, samples, strict=True):
            if self.sampling.is_fixed:
                factors.append(_falling(size, basic.order) * source**basic.order)
                none_more = (1 - source) ** (size - basic.order)
            else:
                factors.append((size * source) ** basic.order)
                none_more = sympy.exp(sympy.factor(-size * source))
            if basic.is_point:
                factors.append(self.stand_ins(none_more))
        return sympy.Mul(*factors)

    def _across_cells(
        self, samples: Sequence[Sequence[sympy.Expr]], mean: sympy.Expr
    ) -> sympy.Expr:
        """The sum of E f(X) f(X') over pairs of different cells, less the squared mean."""
        weights = {
            key: c * sympy.Mul(*(x**b.order for b, (_, x) in zip(key, samples, strict=True)))
            for key, c in self.cell.items()
        }
        sums = {key: self._summed(weight) for key, weight in weights.items()}
        parts = [-_multiplied(self._summed(mean), self._summed(mean))]
        for one, other in product(weights, repeat=2):
            ways, rest = sympy.S.One, sympy.S.One
            for a, b, (size, source) in zip(one, other, samples, strict=True):
                ways *= _falling(size, a.order + b.order)
                used = sum(in_cell(source, i) for x, i in ((a, "i"), (b, "j")) if x.is_point)
                rest *= (sympy.S.One - used) ** (size - a.order - b.order)
            if rest == 1:
                pairs = _multiplied(sums[one], sums[other])
                pairs -= self._summed(weights[one] * weights[other])
            else:
                first, second = (self.stand_ins.restore(weights[x]) for x in (one, other))
                number, both = (in_cell(first, "i") * in_cell(second, "j")).as_coeff_Mul()
                pairs = number * TOTAL(OTHERS(both * rest))
            parts.append(_multiplied(sympy.expand(ways), pairs))
        return sympy.Add(*parts)

    def _summed(self, cell: sympy.Expr) -> sympy.Expr:
        """The sum over the cells, with what is the same in each taken out."""
        timing.check()
        # At a fixed size, the cells are all that there are.
        known = {p: 1, q: 1, DELTA: 0} if self.sampling.is_fixed else {}
        parts = []
        for term in sympy.Add.make_args(sympy.expand(cell)):
            factors = [self.stand_ins.restore(x) for x in sympy.Mul.make_args(term)]
            inside = sympy.Mul(*filter(depends_on_cell, factors))
            outside = [x for x in factors if not depends_on_cell(x)]
            parts.append(
                sympy.Mul(*outside, n if inside == 1 else known.get(inside, TOTAL(inside)))
            )
        return sympy.Add(*parts)


def _falling(size: sympy.Expr, order: int) -> sympy.Expr:
    return sympy.Mul(*(size - k for k in range(order)))


def _multiplied(first: sympy.Expr, second: sympy.Expr) -> sympy.Expr:
    """The product of two sums, multiplied out one level deep."""
    timing.check()
    return sympy.Add(
        *(x * y for x in sympy.Add.make_args(first) for y in sympy.Add.make_args(second))
    )


def _at_null(expr: sympy.Expr, null: sympy.Expr) -> sympy.Expr:
    """The expression with ``null`` for the p of the cell in hand, but not for p within sums."""
    if expr == p:
        return null
    if null == p or not depends_on_cell(expr):
        return expr
    return expr.func(*(_at_null(part, null) for part in expr.args))


def _in_p_and_q(expr: sympy.Expr) -> sympy.Expr:
    """The expression with like sums joined, and factored into powers of p + q, Delta, p and q."""
    summands: dict[sympy.Expr, sympy.Expr] = defaultdict(lambda: sympy.S.Zero)
    parts = []
    for term in sympy.Add.make_args(expr):
        number, rest = term.as_coeff_Mul()
        outside, summed = rest.as_independent(TOTAL, as_Add=False)
        if summed == 1:
            parts.append(term)
        else:
            summands[outside] += number * summed.args[0].subs(DELTA, p - q)
    for outside, summand in summands.items():
        number, factors = sympy.factor_list(sympy.expand(summand), p, q)
        kept = sympy.Mul(
            *((DELTA if x == p - q else x) ** k for x, k in factors if x in (p - q, p + q))
        )
        others = sympy.Mul(*(x**k for x, k in factors if x not in (p - q, p + q)))
        for term in sympy.Add.make_args(sympy.expand(number * others)):
            coefficient, powers = term.as_coeff_Mul()
            parts.append(coefficient * outside * TOTAL(powers * kept))
    return sympy.Add(*parts)
