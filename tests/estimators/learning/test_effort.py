"""Diversity at a size or a coverage, the draws that a goal takes, and the discovery curve."""

import math
from pathlib import Path

import numpy as np
import pytest
from shapes import draw, gamma, uniform, zipf

from estimators import Sample, plot, plot_discovery, unseen
from prover import InputError

SPIDERS = Sample.read_sites(Path(__file__).parents[3] / "examples" / "data" / "spider.long.csv")
each_site = pytest.mark.parametrize("sample", SPIDERS.values(), ids=SPIDERS)


def chao_hill(sample, order, m):
    """Chao and others (2014), Table 1, for m up to n."""
    counts, shares = list(sample.counts.values()), np.arange(1, m + 1) / m
    ways = [
        sum(math.comb(x, k) * math.comb(sample.n - x, m - k) for x in counts)
        for k in range(1, m + 1)
    ]
    fingerprint = np.array([way / math.comb(sample.n, m) for way in ways])
    if order == 1:
        return math.exp(-fingerprint @ (shares * np.log(shares)))
    return (fingerprint @ shares**order) ** (1 / (1 - order))


def chao_coverage(sample, m):
    n = sample.n
    return 1 - sum(
        x / n * math.comb(n - x, m) / math.comb(n - 1, m) for x in sample.counts.values()
    )


@each_site
@pytest.mark.parametrize("m", [1, 2, 40, 100, 167])
def test_interpolation_is_chaos(sample, m):
    spectrum = unseen(sample)
    for order in 0, 0.5, 1, 2, 3:
        found = spectrum.hill_number(order, draws=m)
        assert found.value == pytest.approx(chao_hill(sample, order, m), rel=1e-9)
    assert spectrum.coverage(m).value == pytest.approx(chao_coverage(sample, m))
    assert spectrum.draws_for(coverage=chao_coverage(sample, m)).value == m
    at_coverage = spectrum.hill_number(1, coverage=chao_coverage(sample, m))
    assert at_coverage.value == pytest.approx(chao_hill(sample, 1, m))


@each_site
def test_extrapolation_is_near_chaos(sample):
    n, spectrum, (once, twice) = sample.n, unseen(sample), (sample.fingerprint[i] for i in (1, 2))
    absent, m = (n - 1) / n * once**2 / (2 * twice), 2 * n
    fading = (1 - once / (n * absent + once)) ** n
    pairs = sum(x * (x - 1) for x in sample.counts.values()) / (n * (n - 1))
    for found, published, tolerance in [
        (spectrum.hill_number(0, draws=m), sample.distinct + absent * (1 - fading), 0.06),
        (spectrum.hill_number(2, draws=m), 1 / (1 / m + (m - 1) / m * pairs), 0.02),
        (spectrum.coverage(m), 1 - once / n * fading, 0.01),
    ]:
        low, high = found.interval()
        assert low < published < high and found.value == pytest.approx(published, rel=tolerance)


@pytest.mark.parametrize("n", [10**4, 10**13])
def test_large_counts_are_rarefied_to_the_closed_form_of_order_2(n):
    sample = draw(zipf(30), n, np.random.default_rng(0))
    pairs = sum(x * (x - 1) for x in sample.counts.values()) / (n * (n - 1))
    for m in 7, 5000, n // 2:
        found = unseen(sample).hill_number(2, draws=m).value
        assert found == pytest.approx(1 / (1 / m + (m - 1) / m * pairs), rel=1e-8)


@pytest.mark.parametrize("coverage", [0.7, 0.95])
def test_sites_with_unequal_samples_agree_at_equal_coverage(coverage):
    p, rng, sizes = gamma(500, 0.7), np.random.default_rng(1), np.arange(1, 20_000)
    m = next(m for m in sizes[::5] if p @ (1 - p) ** m <= 1 - coverage)
    richness, covered = (1 - (1 - p) ** m).sum(), []
    for n in (600, 5000) * 6:
        spectrum = unseen(draw(p, n, rng))
        pairs = (
            (spectrum.hill_number(0, coverage=coverage), richness),
            (spectrum.draws_for(coverage=coverage), m),
        )
        for found, truth in pairs:
            low, high = found.interval()
            covered.append(low <= truth <= high)
        assert pairs[0][0].value == pytest.approx(richness, rel=0.3)
    assert np.mean(covered) > 0.85


@pytest.mark.parametrize("p", [uniform(12), uniform(1000), zipf(1000)], ids=["12", "flat", "zipf"])
@pytest.mark.parametrize(
    "effort", [{"draws": 100}, {"draws": 300}, {"draws": 6000}, {"coverage": 0.97}], ids=str
)
def test_hill_numbers_at_an_effort_never_rise_with_the_order(p, effort):
    spectrum = unseen(draw(p, 300, np.random.default_rng(0)))
    found = [spectrum.hill_number(q, **effort) for q in (0, 0.1, 0.5, 0.9, 1, 1.2, 2, 4, 10)]
    table = np.array([(x.value, *x.interval()) for x in found])
    assert np.all(table[1:] <= table[:-1] * (1 + 1e-9))


def test_draws_for_inverts_the_curves():
    spectrum = unseen(draw(uniform(1000), 1500, np.random.default_rng(2)))
    for labels in 1, 300, 950:
        m = spectrum.draws_for(labels=labels)
        assert spectrum.distinct(int(m) - 1).value < labels <= spectrum.distinct(m).value + 1e-9
    low, high = spectrum.draws_for(coverage=0.95).interval()
    assert low < 1000 * math.log(20) < high
    assert spectrum.draws_for(labels=10**6).value == math.inf


def test_the_curve_ends_where_asked_and_passes_through_the_sample():
    spectrum = unseen(sample := SPIDERS["Girdled"])
    for end in 50, 168, 12_345:
        points = spectrum.curve(end).points
        assert (points[0].draws, points[-1].draws) == (0, end)
        assert all(np.diff([point.distinct for point in points]) > 0)
    assert (sample.n, 26, 26, 26) in [point[:4] for point in points]


@pytest.mark.parametrize("figure", [plot, plot_discovery])
def test_the_figure_is_solid_up_to_the_sample_and_dashed_beyond(figure):
    axes = figure(unseen(SPIDERS["Girdled"]), draws=900).axes[-1]
    spans = {x.get_linestyle(): (x.get_xdata()[0], x.get_xdata()[-1]) for x in axes.get_lines()}
    assert (spans["-"], spans["--"], axes.get_xlim()) == ((0, 168), (168, 900), (0, 900))


def test_of_many_sites_the_extremes_are_named():
    rng = np.random.default_rng(3)
    spectra = {f"k{k}": unseen(draw(uniform(k), 400, rng)) for k in range(10, 130, 10)}
    names = [text.get_text() for text in plot_discovery(spectra, draws=800).axes[0].texts]
    assert len(names) == 5 and (names[0], names[-1]) == ("k10", "k120")


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda s: s.hill_number(1, draws=5, coverage=0.5), "not both"),
        (lambda s: s.hill_number(1, coverage=95), "below 1"),
        (lambda s: s.hill_number(math.inf, draws=5), "at most 10"),
        (lambda s: s.draws_for(), "one of"),
        (lambda s: plot_discovery({}), "what unseen returns"),
    ],
)
def test_bad_arguments(call, message):
    with pytest.raises(InputError, match=message):
        call(unseen(SPIDERS["Logged"]))
