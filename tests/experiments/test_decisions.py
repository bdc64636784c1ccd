"""Lessons `thresholds` and `validation`."""

from dataclasses import replace

import numpy as np
import pytest
from pytest import approx

from lib.cohorts.patients import Cohort
from lib.experiments import thresholds, validation
from lib.measures.scores import Scores
from tests.support import shared


def test_the_forest_at_each_threshold(split):
    result = shared(thresholds.predictions, split, "forest")
    assert (result.scores[50], result.auc.value) == (Scores(32, 10, 5, 43), approx(0.926, abs=5e-4))
    assert np.all(np.diff([scores.found for scores in result.scores.values()]) <= 0)
    assert np.all(np.diff([scores.cleared for scores in result.scores.values()]) >= 0)
    benefit = result.benefit(50)
    assert (benefit.model, benefit.everyone, benefit.regime) == (approx(100 * 27 / 90), approx(100 * -6 / 90), "model")
    sensitivity, specificity = np.array([0.615, 0.865]) - 32 / 42, np.array([0.778, 0.955]) - 43 / 48
    below, above = np.hypot(42 * sensitivity, 48 * specificity) * 100 / 90
    assert (benefit.lead.low, benefit.lead.high) == approx((30 - below, 30 + above), abs=0.03)
    assert thresholds.Benefit(0.9, model=0.5, everyone=-300).regime == "model"
    assert result.benefit(10).accepted_alarms == 9
    tree = thresholds.predictions(split, "tree")
    assert [tree.benefit(percent).regime for percent in (20, 50, 99)] == ["everyone", "model", "nobody"]


def test_presets_just_meet_their_goal_on_training_patients_alone(split):
    result = thresholds.predictions(split, "logistic")
    out, rule_in = result.presets.values()
    assert result.training[out].sensitivity.value >= 0.95 > result.training[out + 1].sensitivity.value
    assert result.training[rule_in].specificity.value >= 0.95 > result.training[rule_in - 1].specificity.value
    flipped = replace(split, test=replace(split.test, y=1 - split.test.y))
    assert thresholds.predictions(flipped, "logistic").presets == result.presets


@pytest.fixture(scope="module")
def journeys(tables):
    return {name: shared(validation.journey, tables, 42, name) for name in validation.PREDICTOR_SETS}


@pytest.mark.parametrize(
    ("site", "common", "everything"),
    [
        ("cleveland", (0.862, "98/137", "134/160"), (0.894, "104/137")),
        ("hungarian", (0.878, "74/106", "165/188"), (0.870, "54/106")),
        ("switzerland", (0.764, "79/115", "5/8"), (0.749, "60/115")),
        ("va", (0.728, "122/149", "30/51"), (0.719, "75/149")),
    ],
)
def test_each_hospital(journeys, site, common, everything):
    eight, thirteen = journeys["shared"].sites[site], journeys["all"].sites[site]
    assert (round(eight.auc.value, 3), str(eight.scores.sensitivity), str(eight.scores.specificity)) == common
    assert (round(thirteen.auc.value, 3), str(thirteen.scores.sensitivity)) == everything


def test_the_better_model_at_home_misses_half_elsewhere(journeys):
    assert journeys["all"].found_at_home.value > journeys["shared"].found_at_home.value
    assert journeys["all"].found_away.value == approx(0.5, abs=0.02)


def test_case_mix(tables):
    result = validation.hospitals(tables)
    assert (result.prevalences[0], result.prevalences[-1]) == approx((0.36, 0.93), abs=0.005)
    assert [mix.zero_cholesterol for mix in result.sites.values()] == [0, 0, 123, 49]
    assert [mix.missing["ca"].count for mix in result.sites.values()] == [4, 291, 118, 198]


@pytest.mark.parametrize("seed", [42, 1, 2])
def test_a_new_baseline_mends_calibration_and_not_the_auc(journeys, seed):
    result = validation.correction(journeys["shared"].sites["switzerland"], seed)
    assert (result.before.calibration.level, result.after.calibration.level, result.regime) == ("low", "fits", "better")
    assert result.after.auc == result.before.auc
    assert result.learned_from + len(result.after.patients) == 123


def test_the_repairs_halves_know_nothing_of_the_outcome(journeys):
    site = journeys["shared"].sites["va"]
    flipped = validation.Result(replace(site.patients, y=np.roll(site.patients.y, 1)), site.risks)
    results = [validation.correction(site, seed) for seed in range(30)]
    assert validation.correction(flipped, 0).after.patients.ids.tolist() == results[0].after.patients.ids.tolist()
    assert np.std([result.local_rate for result in results]) == approx(np.sqrt(0.745 * 0.255 / 200), rel=0.35)
    assert {round(100 * (result.local_rate + result.after.patients.prevalence)) for result in results} == {149}


@pytest.mark.parametrize("outcome", [0, 1])
def test_a_half_with_one_diagnosis_corrects_nothing(journeys, outcome):
    site = journeys["shared"].sites["va"]
    result = validation.correction(validation.Result(replace(site.patients, y=np.full(200, outcome)), site.risks), 0)
    assert (result.possible, result.after) == (False, result.before)


def test_overlapping_intervals_can_hide_a_difference():
    # Sensitivity 56/70 against 48/80. The two intervals overlap, and that of their difference leaves out zero.
    sex, ill, called = np.repeat(
        [(0, 1, 1), (0, 1, 0), (1, 1, 1), (1, 1, 0), (0, 0, 0), (1, 0, 0)], [56, 14, 48, 32, 20, 20], 0
    ).T
    result = validation.Result(Cohort(("sex",), sex[:, None], ill, np.arange(190)), called)
    women, men = (group.scores.sensitivity for group in result.by_sex.values())
    assert women.low < men.high
    assert (result.sex_gap, result.sex_differences["sensitivity"].value) == ("differ", approx(20))


def test_switzerland_has_no_woman_without_disease(journeys):
    swiss = journeys["shared"].sites["switzerland"]
    assert (swiss.sex_gap, swiss.by_sex["women"].auc, swiss.by_sex["women"].scores.specificity.total) == (
        "too_few",
        None,
        0,
    )


def test_the_learning_curve_rises_and_flattens(cohort):
    curve = shared(validation.learning_curve, cohort, 42, "shared")
    assert curve.mean(120) - curve.mean(30) > 2 * abs(curve.mean(237) - curve.mean(120))
    assert (curve.landmarks, curve.span(237)) == ((30, 120, 237), tuple(np.sort(curve.fold_auc[237])[[0, -1]]))
