"""Each interval against a published value or a second method, and each verdict at its edge."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from pytest import approx
from scipy import optimize, special, stats

from lib.measures.calibration import Bin, Calibration, brier_change, calibration, intercept, slope
from lib.measures.decisions import Clinic, net_benefit, net_benefit_margins
from lib.measures.printing import as_printed, compare
from lib.measures.scores import Estimate, Proportion, Scores, difference
from tests.measures.test_measures import tables


def ends(estimate):
    return estimate.value, estimate.low, estimate.high


@pytest.fixture(scope="module")
def predictions():
    chance = np.random.default_rng(3)
    odds = chance.normal(0, 1.5, 150)
    return (chance.random(150) < special.expit(0.4 + 0.7 * odds)).astype(int), special.expit(odds)


def test_numbers_compare_as_they_print():
    assert (as_printed(0.954, ".0%"), as_printed(-0.1166, ".3f")) == (95, -0.117)
    assert [compare(45.64, other, ".1f") for other in (45.54, 45.56, 45.66)] == [1, 0, -1]
    sides = [
        Estimate(0, low, high).against(0, ".2f") for low, high in ((0.006, 1), (0.004, 1), (-1, -0.004), (-1, -0.006))
    ]
    assert sides == [1, 0, 0, -1]


def test_the_difference_of_two_proportions_gives_newcombes_examples():
    assert ends(difference(Proportion(56, 70), Proportion(48, 80))) == approx((20, 5.24, 33.39), abs=0.005)
    assert ends(difference(Proportion(5, 56), Proportion(0, 29))) == approx((8.93, -3.81, 19.26), abs=0.005)


@pytest.mark.parametrize("free_slope", [False, True])
def test_calibrations_intervals_are_walds_at_95_percent(predictions, free_slope):
    outcomes, risks = predictions

    def surprise(terms):
        fitted = special.expit(terms[0] + (terms[1] if free_slope else 1) * special.logit(risks))
        return -stats.bernoulli.logpmf(outcomes, fitted).sum()

    best = optimize.minimize(surprise, np.zeros(1 + free_slope), method="Nelder-Mead", options={"xatol": 1e-8}).x
    steps = 1e-3 * np.eye(len(best))
    curvature = [
        [
            surprise(best + a + b) - surprise(best + a - b) - surprise(best - a + b) + surprise(best - a - b)
            for a in steps
        ]
        for b in steps
    ]
    error = np.sqrt(np.linalg.inv(np.array(curvature) / 4e-6)[-1, -1])
    estimate = (slope if free_slope else intercept)(outcomes, risks)
    assert ends(estimate) == approx((best[-1], *stats.norm.interval(0.95, best[-1], error)), abs=1e-3)


def test_a_slope_that_depends_on_the_clipping_is_withheld(predictions):
    outcomes, risks = predictions
    for sure, wrong in ((0.0, 1), (1.0, 0)):
        mistaken = calibration(np.append(outcomes, [wrong] * 3 + [1 - wrong]), np.append(risks, [sure] * 4))
        assert (mistaken.slope, mistaken.spread, mistaken.wrongly_certain) == (None, "certain", Proportion(3, 4))
    borne_out = calibration(np.append(outcomes, [0, 1]), np.append(risks, [0, 1]))
    assert borne_out.slope.value == approx(slope(outcomes, risks).value, abs=0.01)


@pytest.mark.parametrize("flipped", [False, True])
def test_groups_that_only_touch_have_no_slope(flipped):
    outcomes, risks = np.repeat([0, 1], 10), np.repeat([0.2, 0.5, 0.5, 0.8], 5)
    assert calibration(1 - outcomes if flipped else outcomes, risks).spread == "unknown"


@pytest.mark.parametrize(("fewer", "estimated"), [(9, False), (10, True)])
def test_calibration_needs_ten_of_each_outcome(fewer, estimated):
    result = calibration((np.arange(40) % 4 == 0) * (np.arange(40) < 4 * fewer) * 1, np.linspace(0.1, 0.9, 40))
    assert (bool(result.intercept), bool(result.slope)) == (estimated, estimated)
    assert result.brier_of_guessing == approx(fewer / 40 * (1 - fewer / 40))


@pytest.mark.parametrize(("predicted", "level"), [(0.874, "low"), (0.876, "fits"), (0.974, "fits"), (0.976, "high")])
def test_without_an_intercept_the_level_goes_by_the_printed_interval_of_the_rate(predicted, level):
    # 115/123 prints as 88% to 97%.
    assert Calibration((), Bin(predicted, Proportion(115, 123)), 0, None, None).level == level


def test_the_change_in_brier_score_is_paired(predictions):
    outcomes, risks = predictions
    changes = (risks**2 - outcomes) ** 2 - (risks - outcomes) ** 2
    expected = changes.mean(), *stats.norm.interval(0.95, changes.mean(), stats.sem(changes))
    assert ends(brier_change(outcomes, risks, risks**2)) == approx(expected)


@given(tables, st.integers(1, 95))
def test_a_clinics_intervals_hold_their_values(scores, percent):
    clinic = Clinic(scores, percent / 100)
    for name, (low, high) in clinic.intervals.items():
        assert getattr(clinic, name) is None or low - 1e-12 <= getattr(clinic, name) <= high + 1e-12


def test_an_empty_cell_gets_half_a_patient():
    padded = stats.contingency.relative_risk(35, 36, 19, 122).relative_risk
    low, high = Clinic(Scores(17, 0, 9, 51), 0.3).intervals["positive_ratio"]
    assert np.sqrt(low * high) == approx(padded)
    assert np.log(high / low) / 2 == approx(1.959964 * np.sqrt(1 / 17.5 - 1 / 18 + 1 / 9.5 - 1 / 61))
    assert (
        Clinic(Scores(17, 0, 9, 51), 0.3).intervals["npv"][1]
        == Clinic(Scores(9, 8, 0, 51), 0.3).intervals["ppv"][1]
        == 1
    )


@pytest.mark.parametrize(
    ("sensitivity", "specificity", "threshold"), [(0.76, 0.9, 0.5), (0.95, 0.5, 0.1), (0.4, 0.97, 0.8)]
)
def test_the_intervals_cover_the_truth_95_times_in_100(sensitivity, specificity, threshold):
    chance, truth = (
        np.random.default_rng(0),
        Scores(42 * sensitivity, 42 * (1 - sensitivity), 48 * (1 - specificity), 48 * specificity),
    )
    true_clinic, hits = Clinic(truth, 0.1), []
    for found, cleared in zip(
        chance.binomial(42, sensitivity, 1500), chance.binomial(48, specificity, 1500), strict=True
    ):
        scores = Scores(int(found), int(42 - found), int(48 - cleared), int(cleared))
        intervals, (below, above) = Clinic(scores, 0.1).intervals, net_benefit_margins(scores, threshold)
        error = net_benefit(truth, threshold) - net_benefit(scores, threshold)
        inside = (intervals[name][0] <= getattr(true_clinic, name) <= intervals[name][1] for name in ("ppv", "npv"))
        hits.append([*inside, -below <= error <= above])
    assert np.mean(hits, axis=0) == approx([0.955] * 3, abs=0.025)


def test_any_empty_cell_is_padded():
    low, high = Clinic(Scores(12, 5, 9, 0), 0.3).intervals["positive_ratio"]
    assert np.sqrt(low * high) == approx((12.5 / 18) / (9.5 / 10))
