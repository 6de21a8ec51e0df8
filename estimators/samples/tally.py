"""Counting and checking data that is already in memory."""

import numbers
from collections import Counter
from collections.abc import Callable, Hashable, ItemsView, Iterable, Mapping, Set
from decimal import Decimal
from functools import partial
from itertools import islice
from typing import Any

import numpy as np
from numpy.typing import NDArray

from estimators.arrays import Ints
from prover import InputError

Counts = dict[Any, int]
# A fingerprint, and a function that builds the labelled counts when wanted, if it has labels.
Tally = tuple[dict[int, int], Callable[[], Counts] | None]

MOST_DRAWS = 2**63 - 1
# So many draws at a time stay in the processor's cache.
_CHUNK = 2**16


def of_draws(draws: Any) -> tuple[Tally, Ints]:
    """The tally, and in two rows each label's first draw, numbered from 1, and its count."""
    if isinstance(draws, str) and draws and not draws.isalnum():
        advice = "use text.split() for its words, list(text) for its characters, or Sample.read"
        raise InputError(f"expected draws, not one string of words or a path: {advice}")
    if hasattr(draws, "__array__") or hasattr(draws, "columns"):
        draws = _one_dimension(draws, "draws")
    if isinstance(draws, Mapping | Set) or not isinstance(draws, Iterable):
        kind = type(draws).__name__
        raise InputError(f"expected an iterable of draws, not a {kind}: see Sample.from_counts")
    try:
        return _of_codes(*coded) if (coded := _coded(draws)) else _of_stream(draws)
    except TypeError as error:
        raise InputError(f"each draw must be a label such as a string or tuple: {error}") from error


def _coded(draws: Any) -> tuple[NDArray[Any], Any] | None:
    """For a pandas column or an array of numbers or times, each draw's index in some labels."""
    if hasattr(draws, "factorize") and len(draws):
        values = getattr(draws, "array", draws)
        is_coded = hasattr(values, "categories")
        codes, labels = (values.codes, values.categories) if is_coded else values.factorize()
        if codes.min() < 0:
            _checked(values[int(codes.argmin())])  # That code is for a missing value.
        # Times in a zone would each become an object, so they wait until the labels are wanted.
        return codes, labels if getattr(labels, "tz", None) else np.asarray(labels)
    if not isinstance(draws, np.ndarray) or draws.dtype.kind not in "biufmM" or not len(draws):
        return None
    # Whole numbers in a narrow range need no sorting.
    if draws.dtype.kind in "biu" and (high := int(draws.max())) <= MOST_DRAWS:
        if high - (low := int(draws.min())) < len(draws):
            labels = (low + np.arange(high - low + 1)).astype(draws.dtype)
            return draws.astype(np.intp) - low, labels
    labels, codes = np.unique(draws, return_inverse=True)
    return codes, labels


def _of_codes(codes: NDArray[Any], labels: Any) -> tuple[Tally, Ints]:
    """What ``of_draws`` returns, for draws that are given as indices into ``labels``."""
    counts = np.bincount(codes.astype(np.intp, copy=False))
    used, firsts = np.flatnonzero(counts), np.full(len(counts), len(codes))
    for start in range(0, len(codes), step := max(_CHUNK, len(counts))):
        chunk = codes[start : start + step]
        np.minimum.at(firsts, chunk, np.arange(start, start + len(chunk)))
        if np.count_nonzero(firsts < len(codes)) == len(used):
            break
    labels = labels[used]
    if labels.dtype.kind == "O" and not set(map(type, labels)) <= {str, int}:
        labels = np.fromiter(map(_checked, labels), object, len(labels))
    _checked(labels[-1])  # NaN is sorted last.
    return _of_arrays(labels, counts[used]), np.array([firsts[used] + 1, counts[used]])


def _of_stream(draws: Iterable[Hashable]) -> tuple[Tally, Ints]:
    """What ``of_draws`` returns, for any iterable. The draws need not fit in memory."""
    counter, firsts, done = Counter[Hashable](), list[int](), 0
    stream = iter(draws.tolist() if isinstance(draws, np.ndarray) else draws)
    while chunk := list(islice(stream, _CHUNK)):
        counter.update(chunk)
        # A Counter keeps its labels in the order in which they came, so one pass finds them all.
        new, rest = list(islice(reversed(counter), len(counter) - len(firsts))), enumerate(chunk, 1)
        firsts += [done + next(i for i, draw in rest if draw is label) for label in reversed(new)]
        done += len(chunk)
    return _of_pairs(counter.items()), np.array([firsts, list(counter.values())], dtype=np.int64)


def of_counts(counts: Any) -> Tally:
    """The tally of a mapping, a Series, pairs, or an array whose labels are its indices."""
    if hasattr(counts, "__array__") or hasattr(counts, "columns"):
        counts = _one_dimension(counts, "counts")
    if hasattr(counts, "items") or isinstance(counts, ItemsView):
        return _of_pairs(counts if isinstance(counts, ItemsView) else counts.items())
    if isinstance(counts, str | bytes | Set) or not isinstance(counts, Iterable):
        raise InputError(f"expected a mapping or array of counts, not {type(counts).__name__}")
    if isinstance(counts, np.ndarray) and counts.dtype.kind in "iuf":
        if np.all((counts >= 0) & (counts < np.float64(2**62)) & (counts == np.floor(counts))):
            return _of_arrays(seen := np.flatnonzero(counts), counts[seen].astype(np.int64))
    items = counts.tolist() if isinstance(counts, np.ndarray) else list(counts)
    if all(isinstance(item, tuple) and len(item) == 2 for item in items):
        return _of_pairs(items)
    if len(items) == 2 and all(isinstance(item, np.ndarray) and item.ndim for item in items):
        raise InputError("expected counts, not two arrays: pass zip(labels, counts)")
    return _of_pairs(enumerate(items))


def of_fingerprint(fingerprint: Any) -> Tally:
    """The tally of a mapping from a count to the number of labels that have it."""
    if not hasattr(fingerprint, "items") or getattr(fingerprint, "ndim", 1) != 1:
        raise InputError(f"expected a mapping {{count: labels}}, not {type(fingerprint).__name__}")
    total = Counter[int]()
    for count, labels in fingerprint.items():
        total[whole(count, "a fingerprint's count")] += whole(labels, f"the entry for {count}")
    return {count: labels for count, labels in total.items() if count and labels}, None


def _one_dimension(values: Any, name: str) -> Any:
    """A pandas column as it is, and any other row or column as a flat array."""
    if np.ma.is_masked(values):
        raise InputError(f"some {name} are masked: drop them or fill them in")
    shape = np.shape(values)
    if hasattr(values, "iloc") and shape[1:] == (1,):
        return values.iloc[:, 0]
    is_frame = hasattr(values, "columns") and (name == "counts" or not shape)
    if is_frame or not shape or sum(length != 1 for length in shape) > 1:
        raise InputError(f"expected one column of {name}, not the shape {shape}")
    is_pandas = hasattr(values, "factorize") and getattr(values, "nlevels", 1) == 1
    return values if is_pandas else np.asarray(values).ravel()


def _of_arrays(labels: NDArray[Any], counts: NDArray[Any]) -> Tally:
    return _zipped(*np.unique(counts, return_counts=True)), partial(_zipped, labels, counts)


def _zipped(keys: NDArray[Any], values: NDArray[Any]) -> Counts:
    # .tolist() would turn a time in nanoseconds into an int.
    plain = keys if keys.dtype.kind in "mM" else keys.tolist()
    return dict(zip(plain, values.tolist(), strict=True))


def _of_pairs(pairs: Iterable[tuple[Any, Any]]) -> Tally:
    counts: Counts = {}
    for label, count in pairs:
        if type(count) is not int or count < 0:
            count = whole(count, f"the count of {_plain(label)!r}")
        if count:
            label = label if type(label) in (str, int) else _checked(label)
            counts[label] = counts.get(label, 0) + count
    return Counter(counts.values()), partial(dict, counts)


def _plain(value: Any) -> Any:
    """A NumPy scalar as Python's own, but for a time, which would become an int."""
    if type(value) is tuple:
        return tuple(map(_plain, value))
    return value.item() if isinstance(value, np.generic) and value.dtype.kind not in "mM" else value


def _checked(label: Any) -> Any:
    """The label as a plain value. Raises InputError if it is a missing one."""
    # Only NaN differs from itself. pandas.NA has no truth value.
    if label is None or type(label).__name__ == "NAType" or label != label:
        raise InputError(f"a label is missing ({label!r}): drop such draws, or name them")
    return _plain(label)


def whole(value: Any, name: str) -> int:
    """The value as an int, if it can be a count. ``name`` begins the error if not."""
    is_number = isinstance(value := _plain(value), numbers.Real | Decimal)
    if not is_number or isinstance(value, bool) or value != value:
        raise InputError(f"{name} must be a whole number, not {value!r}")
    if value < 0 or value > MOST_DRAWS:
        raise InputError(f"{name} {'is negative' if value < 0 else 'must be below 2^63'}")
    if value != int(value):
        lost = "proportions have lost the sample size, so give the raw counts"
        raise InputError(f"{name} is not a whole number: {lost}")
    return int(value)
