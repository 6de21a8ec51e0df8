"""What a rejected sample shows, in words and as the labels that stand out."""

import heapq
from collections.abc import Hashable, Iterator, Sequence

import numpy as np

from estimators.arrays import Floats
from estimators.tables import counted
from estimators.testing.dealing import Deal
from estimators.testing.evidence import Null, Sign, weighed
from estimators.testing.result import LISTED, Contributor
from estimators.testing.simulation import Batch
from estimators.testing.statistics import DUE, Identity

SPREAD = "The counts as a whole stray further from those expected than chance allows."
# Half a squared deviation: a label within one deviation of its mean contributes nothing.
_ORDINARY = 0.5
# A label with this much of its band's excess is named in place of the band.
_MOST = 0.6


class Findings:
    """Explains one ``observed`` sample. ``labels`` name its first entries, or are empty.

    A sign is reported if it would reject alone at ``alpha``, or if it is the strongest. With two
    samples, the counts are those of the first.
    """

    def __init__(self, null: Null, observed: Batch, labels: Sequence[Hashable]) -> None:
        self._null, self._batch, self._labels = null, observed, labels
        self._counts, self._means = observed.counts[0], null.means[observed.whose]
        self._divergences = null.label_divergences(observed)[0]

    def report(self, alpha: float, rejected: bool) -> tuple[list[str], list[Contributor]]:
        """The sentences, strongest first, and the contributors."""
        if not rejected:
            return [], self.contributors()
        strength = {sign: x[0] for sign, x in weighed(self._null.surprises(self._batch)).items()}
        # One label that is off also shows in its band, and among those that are missing.
        for sign in self._one_label_explains():
            strength[Sign.LABEL] = max(strength[Sign.LABEL], strength.pop(sign, -np.inf))
        first, *others = sorted(strength, key=lambda sign: -strength[sign])
        # Whatever else is off adds to the spread too.
        others = [x for x in others if x is not Sign.SPREAD and strength[x] >= -np.log(alpha)]
        sentences = [self._sentence(sign) for sign in (first, *others)]
        return sentences, self.contributors(self._blame(first, alpha))

    def contributors(self, divergences: Floats | None = None) -> list[Contributor]:
        """The labels that are furthest out, by these divergences if given. Names settle ties."""
        if not self._labels:
            return []
        ranked = (self._divergences if divergences is None else divergences)[: len(self._labels)]
        least = max(_ORDINARY, np.sort(ranked)[-LISTED:][0])
        chosen = np.flatnonzero(ranked >= least).tolist()
        return [
            Contributor(self._labels[i], int(self._counts[i]), float(self._means[i]))
            for i in heapq.nsmallest(LISTED, chosen, lambda i: (-ranked[i], repr(self._labels[i])))
        ]

    def _one_label_explains(self) -> Iterator[Sign]:
        """The signs that show only because the worst label is off."""
        null, worst = self._null, np.argmax(self._divergences)
        if isinstance(null, Identity) and not self._counts[worst]:
            if null.missing(self._batch)[0] == 1:
                yield Sign.MISSING
        if len(null.bands.masses):
            members, seen, expected = self._band()
            share = (self._counts[worst] - self._means[worst]) / ((seen - expected) or np.inf)
            if members.start <= self._batch.whose[worst] < members.stop and share > _MOST:
                yield Sign.BAND

    def _blame(self, sign: Sign, alpha: float) -> Floats:
        """The divergences of the labels that bear on a sign, or that are far out by themselves."""
        whose, excess = self._batch.whose, self._counts - self._means
        bearing = np.full(len(whose), sign in (Sign.SPREAD, Sign.LABEL))
        if sign is Sign.MISSING:
            bearing = self._counts == 0
        if sign is Sign.BAND:
            members, seen, expected = self._band()
            inside = (members.start <= whose) & (whose < members.stop)
            bearing = inside & (excess * (seen - expected) > 0)
        far = self._divergences > np.log(self._null.sizes.sum() / alpha)
        return np.where(bearing | far, self._divergences, 0)

    def _sentence(self, sign: Sign) -> str:
        null = self._null
        if sign is Sign.LABEL:
            return self._label_sentence()
        if sign is Sign.BAND:
            return self._band_sentence()
        if sign is Sign.MISSING and isinstance(null, Identity):
            missing = null.missing(self._batch)[0]
            return (
                f"Of the labels that expect {DUE:g} draws or more, {missing:,.0f} "
                f"{'is' if missing == 1 else 'are'} missing, against "
                f"{null.expected_missing:.3g} expected."
            )
        if sign is Sign.EVEN:
            pairs = (self._batch.times * self._counts * (self._counts - 1)).sum() / 2
            expected = null.sizes @ null.means**2 * (1 - 1 / null.n) / 2
            detail = f": {pairs:,.0f} pairs of draws are equal, against {expected:,.1f} expected"
            shown = detail if pairs < 0.99 * expected else ""
            return f"The counts are too even for independent draws{shown}."
        return SPREAD

    def _label_sentence(self) -> str:
        (worst,) = self._null.worst_label(self._batch)[1]
        count, mean, name = self._counts[worst], self._means[worst], "A label"
        furthest = self._divergences == self._divergences[worst]
        if named := self.contributors(np.where(furthest, self._divergences, 0)):
            (label, count, mean), *_ = named
            name = f"The label {label!r}"
        if not isinstance(self._null, Deal):
            missing = "" if count else "is missing: it "
            return f"{name} {missing}{draws_against(count, mean)}."
        pooled = self._null.trials[self._batch.whose[worst]]
        side = {0: "first", pooled: "second"}.get(count)
        missing = f"is missing from the {side} sample: it " if side else ""
        return f"{name} {missing}{draws_against(count, mean, ' in the first sample')}."

    def _band(self) -> tuple[slice, float, float]:
        """The classes of the band that is furthest out, its draws, and those expected."""
        bands, batch = self._null.bands, self._batch
        (band,) = self._null.worst_band(batch)[1]
        seen = bands.totals(batch.whose, batch.counts * batch.times)[0, band]
        return bands.members(band), seen, bands.masses[band] * self._null.n

    def _band_sentence(self) -> str:
        null, (members, seen, expected) = self._null, self._band()
        two = isinstance(null, Deal)
        weights = (null.trials if two else null.chances)[members]
        low, high = (f"{weights[i]:,.0f}" if two else f"{weights[i]:.3g}" for i in (-1, 0))
        span = high if low == high else f"{low} to {high}"
        size = null.sizes[members].sum()
        each = f"a pooled count of {span}" if two else f"probability {span}"
        name = "The band"
        if members.stop == len(null.sizes):
            name = "The tail"
        elif members.start == 0:
            name = "The head"
        where = " in the first sample" if two else ""
        labels = counted(size, "label")
        return f"{name} of {labels} with {each} {draws_against(seen, expected, where)}."


def draws_against(seen: float, expected: float, where: str = "") -> str:
    """The end of a sentence, such as "has 40 draws, against 15.0 expected"."""
    mean = f"{expected:,.1f}" if expected >= 1 else f"{expected:.2g}"
    return f"has {counted(seen, 'draw')}{where}, against {mean} expected"
