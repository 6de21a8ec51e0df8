"""What the default method makes of a sample: its posterior, checked against counts and order."""

from functools import cached_property, lru_cache

from scipy.optimize import isotonic_regression

from estimators.arrays import Floats
from estimators.learning import alphabet, good_turing
from estimators.learning.bins import fingerprint_arrays
from estimators.learning.clumping import Clumping
from estimators.learning.diagnosis import Diagnosis, diagnose
from estimators.learning.fit import Fit
from estimators.learning.histogram import Histogram
from estimators.learning.posterior import Posterior
from estimators.samples.sample import Sample

# Rare counts that can't be trusted bound nothing. The intervals stop at this much missing mass.
_FILTERED_MASS = 0.5
# A few labels say too little of their spectrum to correct each other. If this many were seen more
# than once, the posterior is trusted half way.
_HALF_TRUSTED = 5.5
# The same for the size of a known alphabet, beyond a coin's.
_HALF_TRUSTED_ALPHABET = 10
_CLUMPED = (
    "New labels do not turn up as they would in independent draws: the draws come in clumps. The "
    "unseen labels follow the discovery curve, and the intervals reach to its latest slope."
)
_MAY_BE_CLUMPED = (
    "The order of the draws hints at clumps, and they are too few to settle it. The intervals "
    "allow for as many unseen labels as the discovery curve suggests."
)


class Model:
    """A sample's fit and its checks, each worked out when first needed.

    ``k`` is the number of labels, if it is known.
    """

    def __init__(self, sample: Sample, k: int | None = None) -> None:
        self.sample, self.k = sample, k

    def within(self, histogram: Histogram) -> Histogram:
        """The histogram with no more labels than a known alphabet has."""
        if self.k is None:
            return histogram
        return alphabet.within(histogram, self.k - self.sample.distinct)

    @property
    def draws(self) -> Histogram:
        """Distributions from the posterior, stacked."""
        return self.within(self.posterior.draws)

    @property
    def posterior(self) -> Posterior:
        return _recent(self)[0]

    @cached_property
    def diagnosis(self) -> Diagnosis:
        return _recent(self)[1]

    @cached_property
    def clumping(self) -> Clumping | None:
        return Clumping.of(self.sample)

    @property
    def is_clumped(self) -> bool:
        """Whether the order shows clumps, and does not merely hint at them."""
        return self.clumping is not None and self.clumping.shown

    @property
    def notes(self) -> list[str]:
        """Why the intervals are wider than usual, if they are."""
        notes = [self.diagnosis.note] if self.diagnosis.note else []
        if self.clumping:
            notes.append(_CLUMPED if self.is_clumped else _MAY_BE_CLUMPED)
        return notes

    @cached_property
    def _independent(self) -> Histogram:
        """The spectrum if the draws are taken as independent, whatever their order shows."""
        if self.diagnosis.unfit:
            return good_turing.simple(self.sample).histogram
        return self.posterior.histogram

    @cached_property
    def histogram(self) -> Histogram:
        """The spectrum that the model estimates."""
        fitted = self._independent
        if self.clumping and self.is_clumped:
            fitted = self.clumping.continued(fitted)
        return self.within(fitted)

    def fit(self) -> Fit:
        """A label's probability for each count. With few repeats it leans on Good-Turing's."""
        sample, labels = self.sample, fingerprint_arrays(self.sample)[1]
        fitted = good_turing.simple(sample) if self.diagnosis.unfit else self.posterior
        seen = 1 - self.histogram.missing_mass
        if self.k is not None:
            return self._fit_of_alphabet(self.k, fitted.medians, fitted.means)
        scale = seen / (1 - self._independent.missing_mass) if self.is_clumped else 1
        repeated = sample.distinct - sample.fingerprint.get(1, 0)
        trust, plain = repeated**3 / (repeated**3 + _HALF_TRUSTED**3), good_turing.hedged(sample)
        medians, means = (plain + trust * (x - plain) for x in (fitted.medians, fitted.means))
        # Good-Turing's ratios can rank a rarer label above a more frequent one.
        medians, means = (isotonic_regression(x, weights=labels).x for x in (medians, means))
        return Fit(self.histogram, medians * scale, means * seen / (means @ labels), self.notes)

    def _fit_of_alphabet(self, k: int, medians: Floats, means: Floats) -> Fit:
        """The fit for k labels. For a small k it leans on adding 1/2, which is about minimax."""
        counts, labels = fingerprint_arrays(self.sample)
        trust = 1 / (1 + (_HALF_TRUSTED_ALPHABET / max(1e-9, k - 2)) ** 2)
        seen, plain = 1 - self.histogram.missing_mass, (counts + 0.5) / (self.sample.n + k / 2)
        medians, means = (
            (1 - trust) * plain + trust * seen * x / (x @ labels) for x in (medians, means)
        )
        return Fit(self.histogram, medians, means, self.notes)

    def outside(self, dust: float) -> list[Histogram]:
        """Distributions that the posterior leaves out and the data allow, down to ``dust``."""
        found = []
        if self.diagnosis.filtered:
            found += [self.histogram.with_dust(mass, dust) for mass in (0, _FILTERED_MASS)]
        if self.clumping:
            found += self.clumping.extremes(self._independent, dust)
        return list(map(self.within, found))


@lru_cache(maxsize=8)
def _recent(model: Model) -> tuple[Posterior, Diagnosis]:
    """The model's posterior and diagnosis. At a megabyte each, only the latest few are kept."""
    return _checked_posterior(tuple(model.sample.fingerprint.items()), model.k)


@lru_cache(maxsize=8)
def _checked_posterior(
    fingerprint: tuple[tuple[int, int], ...], k: int | None
) -> tuple[Posterior, Diagnosis]:
    """The same by fingerprint, so that ``learn`` and ``unseen`` on one sample share the work."""
    sample = Sample.from_fingerprint(dict(fingerprint))
    posterior = Posterior(sample)
    if k is None:
        return posterior, diagnose(sample, posterior)
    # If every label was seen, none was filtered out.
    diagnosis = diagnose(sample, posterior) if k > sample.distinct else Diagnosis()
    return alphabet.best_posterior(sample, k, posterior), diagnosis
