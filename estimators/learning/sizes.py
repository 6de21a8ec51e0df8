"""How many draws suffice to learn a coin or a distribution: Theorems 50 and 53 of the lecture."""

import math

from estimators.arguments import a_fraction, a_gap, a_whole_number


def coin_sample_size(eps: float, *, delta: float = 0.05, at_most: float = 1.0) -> int:
    """Flips that put the share of heads within eps of the bias, except with chance delta.

    By Hoeffding's inequality, or by Bernstein's if the bias is known to be ``at_most`` a bound.

    >>> coin_sample_size(0.01), coin_sample_size(0.01, at_most=0.05)
    (18445, 3751)
    """
    eps, delta = a_gap(eps, "eps"), a_fraction(delta, "delta")
    bias = min(0.5, a_fraction(at_most, "at_most", or_one=True))
    return math.ceil(min(0.5, 2 * bias * (1 - bias) + 2 * eps / 3) * math.log(2 / delta) / eps**2)


def learning_sample_size(k: int, *, tv: float, delta: float = 0.05) -> int:
    """Draws that put the frequencies of k labels within tv, except with chance delta.

    The better of two bounds: Hoeffding's over all 2^k events; and McDiarmid's around the mean,
    which is at most sqrt(k/n)/2 (``analyze learning`` checks that).

    >>> learning_sample_size(1000, tv=0.1)
    29021
    """
    k, tv = a_whole_number(k, "k"), a_gap(tv, "tv")
    surprise = -math.log(a_fraction(delta, "delta"))
    by_events = (k * math.log(2) + surprise) / 2
    by_mean = (math.sqrt(k) / 2 + math.sqrt(surprise / 2)) ** 2
    return math.ceil(min(by_events, by_mean) / tv**2)
