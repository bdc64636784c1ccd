"""Lessons `forest` and `importance`."""

import numpy as np
import pytest
from pytest import approx
from scipy import stats
from sklearn.ensemble import RandomForestClassifier
from sklearn.inspection import permutation_importance

from lib.cohorts import splitting
from lib.experiments import forest, importance, models
from lib.experiments.importance import NOISE, ORIGINAL
from lib.measures.scores import Scores
from tests.support import shared


@pytest.mark.parametrize("features", ["sqrt", 1, 13])
def test_our_forest_is_scikit_learns(split, features):
    theirs = RandomForestClassifier(40, max_features=features, random_state=42).fit(split.train.X, split.train.y)
    ours = models.fit_forest(split.train, 40, features)
    np.testing.assert_array_equal(ours.risk(split.test.X32), theirs.predict_proba(split.test.X)[:, 1])
    np.testing.assert_array_equal(ours.draws, [np.bincount(rows, minlength=207) for rows in theirs.estimators_samples_])
    np.testing.assert_allclose(ours.impurity_importance(), theirs.feature_importances_)


@pytest.mark.parametrize(("patients", "events"), [(12, 1), (12, 11), (400, 150), (401, 150)])
def test_it_is_at_any_size_and_when_a_draw_lacks_an_outcome(cohort, patients, events):
    ill, well = (np.flatnonzero(cohort.y == outcome) for outcome in (1, 0))
    train = cohort.take(np.r_[np.resize(ill, events), np.resize(well, patients - events)])
    theirs = RandomForestClassifier(20, random_state=42).fit(train.X, train.y)
    np.testing.assert_array_equal(models.fit_forest(train, 20).risk(cohort.X32), theirs.predict_proba(cohort.X)[:, 1])


def test_one_pass_gives_scikit_learns_permutation_importance(split):
    theirs = RandomForestClassifier(10, random_state=42).fit(split.train.X, split.train.y)
    expected = permutation_importance(theirs, split.test.X, split.test.y, n_repeats=10, random_state=42).importances
    risks = importance.shuffled_risks(models.fit_forest(split.train, 10), split.test, [[index] for index in range(13)])
    np.testing.assert_allclose(
        theirs.score(split.test.X, split.test.y) - ((risks > 0.5) == split.test.y).mean(axis=2), expected, atol=1e-12
    )


def test_the_panel(split):
    panel = forest.panel(split)
    scores = panel.scores(300)
    assert (scores.train.accuracy.value, scores.out_of_bag.accuracy.value) == approx((1, 0.826), abs=5e-4)
    assert scores.test == Scores(32, 10, 5, 43)
    curve = [panel.out_of_bag[trees - 1] for trees in (1, 3, 10, 20, 100)]
    assert [point.patients for point in curve] == [73, 154, 207, 207, 207]
    assert [point.accuracy.value for point in curve] == approx([0.795, 0.734, 0.768, 0.831, 0.836], abs=5e-4)
    assert [panel.regime(trees) for trees in (3, 20, 300)] == ["uncovered", "settling", "settled"]
    assert (panel.draws == 0).mean() == approx(panel.expected_left_out, abs=0.005)


def test_a_patients_strangers_give_their_out_of_bag_risk(split):
    theirs = RandomForestClassifier(300, oob_score=True, random_state=42).fit(split.train.X, split.train.y)
    panel = forest.panel(split)
    assert [panel.ballot(row).strangers.value for row in split.train.ids] == approx(theirs.oob_decision_function_[:, 1])


@pytest.mark.parametrize("seed", [42, 1, 2])
def test_voting_helps_only_when_mistakes_differ(cohort, seed):
    split = splitting.split(cohort, seed)
    different, clones = (forest.errors(shared(forest.panel, split), copied) for copied in (False, True))
    assert different.vote_errors < 0.85 * different.typical_errors
    assert different.vote_errors == different.together.accuracy.rest
    assert clones.vote_errors == clones.typical_errors
    assert forest.panel(split, 1).agreement < forest.panel(split, 13).agreement


def test_the_forest_is_shown_to_beat_the_small_tree_in_auc_alone_and_regression_in_neither(cohort):
    result = shared(forest.comparison, cohort, 42)
    assert [result.models[name].fold_accuracy.mean() for name in ("full_tree", "tree", "forest")] == approx(
        [0.721, 0.788, 0.815], abs=5e-4
    )
    assert [result.models[name].auc for name in ("tree", "forest")] == approx([0.833, 0.895], abs=5e-4)
    assert result.models["logistic"].auc == approx(0.90, abs=0.01)
    assert [result.verdict(name) for name in result.leads] == ["ahead", "unclear", "unclear"]
    assert [result.verdict(name, "auc") for name in result.leads] == ["ahead", "ahead", "unclear"]
    assert result.lead("tree", "auc").value == approx(0.06, abs=0.005)


@pytest.mark.parametrize(("measure", "scale"), [("accuracy", 100), ("auc", 1)])
def test_the_leads_interval_is_the_paired_one_widened_by_nadeau_and_bengio(cohort, measure, scale):
    result = shared(forest.comparison, cohort, 42)
    ours, theirs = (scale * getattr(result.models[name], f"fold_{measure}") for name in ("forest", "tree"))
    low, high = stats.ttest_rel(ours, theirs).confidence_interval()
    # With five folds the variance grows from 1/5 to 1/5 + 1/4, so the interval by half as much again.
    lead, middle, margin = result.lead("tree", measure), (low + high) / 2, 1.5 * (high - low) / 2
    assert (lead.value, lead.low, lead.high) == approx((middle, middle - margin, middle + margin))
    swapped = forest.Comparison({"forest": result.models["full_tree"], "tree": result.models["forest"]})
    assert swapped.verdict("tree", measure) == "behind"


def test_impurity_importance_is_fooled_and_permutation_is_not(cohort):
    result = shared(importance.with_noise, cohort, 42, 1000)
    assert (result.rank(NOISE), result.impurity[NOISE]) == (6, approx(0.083, abs=5e-4))
    assert {"age", "chol", "trestbps"} <= set(result.below(NOISE))
    assert (result.rank(NOISE, "permutation"), result.permutation[NOISE]) == (13, approx(-0.004, abs=5e-4))
    assert result.is_near_zero(NOISE)
    assert not result.is_near_zero(ORIGINAL)


@pytest.mark.parametrize("seed", [42, 1, 2])
def test_more_values_fool_it_more_and_twins_hide_a_real_predictor(cohort, seed):
    coin, many = (shared(importance.with_noise, cohort, seed, levels).impurity[NOISE] for levels in (2, 1000))
    assert many > 3 * coin
    alone, copied = (shared(importance.with_copies, cohort, seed, copies) for copies in (0, 3))
    assert (importance.masking(alone, alone), importance.masking(alone, copied)) == ("alone", "hidden")
    assert copied.joint_drop > 0.8 * alone.permutation[ORIGINAL]


def test_the_ranking_without_shuffles_is_the_same_ranking(cohort):
    quick, whole = (shared(each, cohort, 42, 1000) for each in (importance.noise_by_impurity, importance.with_noise))
    assert (quick.impurity, quick.validation.scores) == (whole.impurity, whole.validation.scores)
