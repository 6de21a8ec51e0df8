"""A sample from a discrete distribution."""

from collections.abc import Callable, Hashable, Iterable, Mapping
from dataclasses import dataclass
from functools import cached_property
from types import MappingProxyType
from typing import Any, Self

from estimators.arrays import Ints
from estimators.samples import tally
from estimators.samples.options import Options, Paths, doubt, quoted
from prover import InputError


@dataclass(frozen=True, init=False, eq=False, repr=False)
class Sample:
    """How often each label was drawn. It never changes.

    >>> sample = Sample.from_draws(["to", "be", "or", "not", "to", "be"])
    >>> sample.n, sample.distinct, dict(sample.fingerprint), sample.counts["be"]
    (6, 4, {1: 2, 2: 2}, 2)
    """

    # The number of draws, and of labels seen.
    n: int
    distinct: int
    # Count -> the number of labels seen that often, by ascending count.
    fingerprint: Mapping[int, int]
    # False for a sample made from a fingerprint.
    labelled: bool
    # One sentence on how the file was read, or "" if there was no file.
    reading: str
    _load: Callable[[], tally.Counts] | None
    _firsts: Ints | None

    def __init__(self, *_: object, **__: object) -> None:
        raise InputError(
            "a bare list could be draws or counts, so choose a constructor: Sample.from_draws, "
            "Sample.from_counts, Sample.from_fingerprint or Sample.read"
        )

    @classmethod
    def from_draws(cls, draws: Iterable[Hashable]) -> Self:
        """One item for each draw. None and NaN are errors, since they may or may not be labels.

        A string of only letters or digits gives its characters.
        """
        counted, firsts = tally.of_draws(draws)
        return cls._of(counted, firsts=firsts)

    @classmethod
    def from_counts(cls, counts: Mapping[Any, float] | Iterable[Any]) -> Self:
        """A mapping, Series or pairs of label and count, or an array, labelled by its indices.

        Labels with count 0 are left out, and the counts of a repeated label are added.
        """
        return cls._of(tally.of_counts(counts))

    @classmethod
    def from_fingerprint(cls, fingerprint: Mapping[int, int]) -> Self:
        """``{count: number of labels seen that often}``. An entry for count 0 is left out."""
        return cls._of(tally.of_fingerprint(fingerprint))

    @classmethod
    def read(cls, path: Paths, **options: Any) -> "Sample":
        """The sample in a file, or in standard input for "-". docs/samples.md has the options.

        A table of several sites, or a list of several files, needs ``site=`` or ``pool=True``.
        """
        if len(sites := cls.read_sites(path, **options)) > 1:
            cause = f"{path}: of the sites {quoted(*sites)}, choose one or add up"
            raise doubt(cause, site=..., pool=True)
        return next(iter(sites.values()))

    @classmethod
    def read_sites(cls, path: Paths, **options: Any) -> dict[str, "Sample"]:
        """A sample for each site, by name. Pooled sites, or a file with none, have the name "".

        Each of a list of files is a site, named as the file is.
        """
        from estimators.samples.reading import read_sites  # Only files make one wait for DuckDB.

        return read_sites(path, Options.of(options))

    @classmethod
    def _of(cls, counted: tally.Tally, reading: str = "", firsts: Ints | None = None) -> Self:
        """The sample with this tally. ``firsts`` is ``discoveries`` in any order."""
        fingerprint, load = MappingProxyType(dict(sorted(counted[0].items()))), counted[1]
        if not (n := sum(count * labels for count, labels in fingerprint.items())):
            raise InputError("the sample is empty")
        if n > tally.MOST_DRAWS:
            raise InputError("a sample must have fewer than 2^63 draws")
        sample = object.__new__(cls)
        vars(sample).update(n=n, distinct=sum(fingerprint.values()), fingerprint=fingerprint)
        vars(sample).update(labelled=load is not None, reading=reading, _load=load, _firsts=firsts)
        return sample

    @cached_property
    def counts(self) -> Mapping[Any, int]:
        """Label -> count, for the labels seen. It is built on first use."""
        if self._load is None:
            raise InputError("a fingerprint has no labels: give draws, or labels and their counts")
        return MappingProxyType(self._load())

    @property
    def discoveries(self) -> Ints | None:
        """In two rows, the draws from 1 that showed a new label, and its count. None if unknown."""
        return None if self._firsts is None else self._firsts[:, self._firsts[0].argsort()]

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Sample):
            return NotImplemented
        alike = (self.fingerprint, self.labelled) == (other.fingerprint, other.labelled)
        return alike and (not self.labelled or self.counts == other.counts)

    def __hash__(self) -> int:
        return hash(tuple(self.fingerprint.items()))

    def __reduce__(self) -> tuple[Any, ...]:
        # The labels may be waiting in a temporary file, which a pickle would outlive.
        load = dict(self.counts).copy if self.labelled else None
        return self._of, ((dict(self.fingerprint), load), self.reading, self._firsts)

    def __repr__(self) -> str:
        kind = "labels" if self.labelled else "labels, as a fingerprint"
        return f"<Sample of {self.n:,} draws and {self.distinct:,} {kind}>"
