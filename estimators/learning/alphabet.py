"""A known alphabet: the number of labels that were not seen is then one more observation."""

import math

import numpy as np

from estimators.learning.ensemble import Families
from estimators.learning.histogram import Histogram
from estimators.learning.posterior import Posterior
from estimators.samples.sample import Sample

# The prior odds that an alphabet is only a ceiling, and that many of its labels never occur.
_ONLY_A_CEILING = 0.05


def best_posterior(sample: Sample, k: int, unaware: Posterior) -> Posterior:
    """The fit that knows of k labels, or the ``unaware`` one if that is the more probable."""
    if _is_out_of_sight(sample, k, unaware):
        return unaware
    aware = Posterior(sample, k)
    if not isinstance(aware.ensemble, Families):
        return unaware if aware.bins.labels else aware
    if not isinstance(unaware.ensemble, Families):
        return unaware if unaware.bins.labels else aware
    # Each evidence is relative to a perfect fit. The aware one has one more bin to hit, and the
    # other takes the number of labels seen as even on a log scale.
    absent, light = k - sample.distinct, unaware.bins.labels
    hitting = -math.log1p(2 * math.pi * absent * light / (absent + light)) / 2
    guessing = math.log(_ONLY_A_CEILING / (sample.distinct * math.log1p(k)))
    odds = aware.ensemble.log_evidence + hitting - unaware.ensemble.log_evidence - guessing
    return aware if odds > 0 else unaware


def _is_out_of_sight(sample: Sample, k: int, unaware: Posterior) -> bool:
    """Whether nothing in the counts suggests that most of the alphabet ever occurs."""
    if not unaware.bins.labels:
        return k > 2 * sample.distinct
    # The unseen labels have about the singletons' number of draws between them. If they are so
    # many as to be far rarer than any rate that the repeats point to, no count bears on them.
    rate = (sample.fingerprint.get(1, 0) + 1) / max(1, k - sample.distinct)
    return sample.distinct < sample.n and rate < unaware.bins.rates[0]


def within(histogram: Histogram, absent: int) -> Histogram:
    """The histogram with at most ``absent`` unseen labels. If it has more, the rarest give way."""
    p, unseen = histogram.probabilities, histogram.unseen
    if np.all(unseen.sum(axis=-1) <= absent * (1 + 1e-9)):
        return histogram
    order = np.argsort(-p, axis=-1)
    p, seen, unseen = (np.take_along_axis(x, order, -1) for x in (p, histogram.seen, unseen))
    before = np.concatenate([0 * unseen[..., :1], np.cumsum(unseen, axis=-1)[..., :-1]], axis=-1)
    kept = np.clip(absent - before, 0, unseen)
    # Those that stay take over the missing mass, but none outgrows a typical seen label.
    held = (p * kept).sum(axis=-1, keepdims=True) + 1e-300
    raised = p * (p * unseen).sum(axis=-1, keepdims=True) / held
    typical = np.exp(
        (seen * np.log(p)).sum(axis=-1, keepdims=True) / seen.sum(axis=-1, keepdims=True)
    )
    return Histogram.from_rates(
        np.concatenate([p, np.maximum(p, np.minimum(raised, typical))], axis=-1),
        np.concatenate([seen, 0 * seen], axis=-1),
        np.concatenate([0 * kept, kept], axis=-1),
    )
