"""Catch a biased shuffle, and see which orders it favours."""

import itertools
import random

from estimators import assert_distribution

ORDERS = dict.fromkeys(map("".join, itertools.permutations("abcd")), 1)
rng = random.Random(0)


def shuffled(first_candidate):
    cards = list("abcd")
    for i in range(4):
        j = rng.randrange(first_candidate(i), 4)
        cards[i], cards[j] = cards[j], cards[i]
    return "".join(cards)


print(assert_distribution(lambda: shuffled(lambda i: i), ORDERS), end="\n\n")
try:
    assert_distribution(lambda: shuffled(lambda i: 0), ORDERS)
except AssertionError as failure:
    print(failure)
