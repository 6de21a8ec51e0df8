"""Matches the labels of two samples, or of a sample and a reference, that are spelled apart."""

import math
import re
from collections.abc import Callable, Hashable, Iterable, Mapping, Set
from decimal import Decimal
from typing import Any

from prover import InputError

_NUMBER = re.compile(r"[+-]?(\d{1,400}\.?\d*|\.\d+)([eE][+-]?\d{1,3})?", re.ASCII)


def spelled_like(
    counts: Mapping[Any, int], known: Set[Hashable], strict: bool = True
) -> Mapping[Any, int]:
    """The counts, with labels that stand for ``known`` ones renamed to those.

    Labels from a file are text, so "3" stands for 3 if no label matches as it is. "1.000e+00"
    stands for 1 or "1", unless a label that matches shows that both sides write numbers alike.
    If ``strict``, to have only look-alikes in common is an error.
    """
    if counts.keys() <= known:
        return counts
    kinds = {type(next(iter(side), None)) for side in (counts, known)}
    if len(kinds) > 1 and known.isdisjoint(counts):
        counts = _renamed(counts, known, str)
    if kinds == {int}:
        return counts
    counts = by_value(counts, known)
    if strict and known.isdisjoint(counts) and (pair := look_alike(counts, known)):
        raise InputError(
            f"the two sides have no label in common, but one has {pair[0]!r} and the other "
            f"{pair[1]!r}: spell them alike"
        )
    return counts


def by_value(counts: Mapping[Any, int], known: Set[Hashable]) -> Mapping[Any, int]:
    """The counts, with numbers written as in ``known``, if the two sides write them differently."""
    fractions_match = False
    for number in (_number(label) for label in counts if label in known):
        if isinstance(number, int):
            return counts
        fractions_match |= number is not None
    # 0.5 is written alike by those who write 1 and 1.0, and then 1.10 need not be 1.1.
    return _renamed(counts, known, _whole_number if fractions_match else _number)


def look_alike(ours: Iterable[Hashable], theirs: Iterable[Hashable]) -> tuple[Any, Any] | None:
    """A label of each side that differ only in case, spaces or a number's form, or None."""
    loose = {_loosely(label): label for label in theirs}
    return next(((x, loose[key]) for x in ours if (key := _loosely(x)) in loose), None)


def _renamed(
    counts: Mapping[Any, int], known: Set[Hashable], key: Callable[[Hashable], Hashable]
) -> Mapping[Any, int]:
    """The counts, with each unmatched label renamed to the one known label that has its key."""
    ours = _by_key((label for label in counts if label not in known), key)
    if not ours:
        return counts
    theirs = _by_key((label for label in known if label not in counts), key)
    names = {label: theirs[value] for value, label in ours.items() if value in theirs}
    return {names.get(label, label): count for label, count in counts.items()}


def _by_key(labels: Iterable[Hashable], key: Callable[[Hashable], Hashable]) -> dict[Any, Any]:
    """The labels by their keys, without the key None and without any key that two share."""
    found: dict[Hashable, Hashable] = {}
    doubtful: set[Hashable] = {None}
    for label in labels:
        if (value := key(label)) in found:
            doubtful.add(value)
        found[value] = label
    return {value: label for value, label in found.items() if value not in doubtful}


def _number(label: Hashable) -> int | float | None:
    """The number that a label spells, or None. A whole one may be an id, so it stays exact."""
    if type(label) is int:
        return label
    if not _NUMBER.fullmatch(text := str(label)) or not math.isfinite(float(text)):
        return None
    exact = Decimal(text)
    return int(exact) if exact == exact.to_integral_value() else float(text)


def _whole_number(label: Hashable) -> int | None:
    number = _number(label)
    return number if isinstance(number, int) else None


def _loosely(label: Hashable) -> Hashable:
    number = _number(text := str(label).strip().casefold())
    return text if number is None else number
