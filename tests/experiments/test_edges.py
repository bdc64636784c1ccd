"""Verdicts at the edges of their rules, which real seeds seldom reach, and small counts beside the main results."""

from types import SimpleNamespace

import numpy as np
import pytest
from sklearn.tree import DecisionTreeClassifier

from lib.cohorts import splitting
from lib.cohorts.patients import Cohort, Split
from lib.experiments import forest, growth, imbalance, importance, leak_lab, overfitting, quirks, validation
from lib.experiments.rules import Node
from lib.measures.impurity import Division
from lib.measures.scores import Proportion, Scores, score
from tests.support import shared

ANY = Scores(1, 1, 1, 1)


@pytest.mark.parametrize(
    ("leaves", "train", "hidden", "regime"),
    [
        (4, 0.804, 0.746, "under"),
        (4, 0.806, 0.746, "behind"),
        (8, 0.80, 0.75, "behind"),
        (4, 0.896, 0.754, "over"),
        (40, 0.894, 0.746, "behind"),
        (4, 0.80, 0.786, "close"),
        (4, 0.80, 0.784, "under"),
        (40, 1.0, 0.79, "close_over"),
    ],
)
def test_a_fit_is_named_from_rounded_accuracies(leaves, train, hidden, regime):
    best, point = (
        overfitting.Point(0, *row[:2], np.array(row[2:]), ANY) for row in [(8, 0.88, 0.8), (leaves, train, hidden)]
    )
    assert overfitting.Sweep((best, point)).regime(point) == regime


@pytest.mark.parametrize(
    ("alone", "now", "verdict"),
    [(0.02, 0.01, "hidden"), (0.02, 0.011, "unclear"), (0.05, 0.029, "hidden"), (0.05, 0.03, "unclear")],
)
def test_a_twin_hides_a_finding_only_by_a_clear_fall(alone, now, verdict):
    def result(drop, *features):
        return importance.Importances(features, None, np.full((1, len(features), 1), drop), None, 0)

    assert importance.masking(result(alone, "ca"), result(now, "ca", "copy_1")) == verdict


@pytest.mark.parametrize("measure", ["auc", "accuracy"])
@pytest.mark.parametrize(("wrong", "regime"), [(0.824, "small"), (0.826, "inflated")])
def test_a_leak_inflates_by_more_than_two_printed_hundredths(measure, wrong, regime):
    assert leak_lab.Trial(measure, leak_lab.Claim(wrong, ANY), leak_lab.Claim(0.796, ANY)).regime == regime


@pytest.mark.parametrize(("ill", "regime"), [(2999, "same"), (2980, "better")])
def test_looking_ahead_wins_only_by_a_printed_difference(ill, regime):
    assert quirks.Foresight(Node("", Proportion(3000, 10_000)), Node("", Proportion(ill, 10_000))).regime == regime


@pytest.mark.parametrize(
    ("found", "cleared", "verdict"),
    [(53, 53, "same"), (47, 47, "same"), (54, 50, "more"), (46, 50, "fewer"), (50, 54, "apart"), (50, 46, "apart")],
)
def test_a_threshold_matches_a_correction_within_three_printed_points(found, cleared, verdict):
    def of_200(found, cleared):
        return Scores(found=found, missed=100 - found, false_alarms=100 - cleared, cleared=cleared)

    result = SimpleNamespace(
        scores={"none": {20: of_200(found, cleared)}}, models={"smote": SimpleNamespace(scores=of_200(50, 50))}
    )
    assert imbalance.Comparison.trade(result, "smote", 20) == verdict


def test_the_fork_with_one_call_is_the_one_that_gains_most_and_visibly(cohort):
    for split in (splitting.split(cohort, seed) for seed in range(6)):
        forks = [node.children for node in growth.growth(split.train).root.walk() if len(node.leaves()) == 2]
        gains = [Division(a.risk, b.risk).gain for a, b in forks if a.calls_disease == b.calls_disease]
        assert quirks.same_call(split)[1].gain == max(gains)
    # 100/300 against 101/300 lowers Gini by less than 0.0005.
    ill = np.concatenate([np.arange(300) < 100, np.arange(300) < 101]).astype(int)
    alike = Cohort(("sex",), np.repeat([[0.0], [1.0]], 300, axis=0), ill, np.arange(600))
    assert quirks.same_call(Split(alike, alike)) is None


def test_a_mean_risk_that_lands_on_the_observed_rate_is_closer():
    patients = Cohort(("age",), np.zeros((4, 1)), np.array([0, 0, 1, 1]), np.arange(4))
    before, after = (validation.Result(patients, np.full(4, risk)) for risk in (0.2, 0.5))
    assert validation.Correction(4, before, after).movement == "closer"


def test_a_vote_that_makes_as_many_mistakes_is_no_help():
    wrong = np.tile([True, False, False], (25, 1))
    assert forest.Errors(wrong, wrong[0], ANY, ANY).regime == "no_fewer"


def test_the_small_counts_of_the_forest_and_the_map(split):
    panel = shared(forest.panel, split)
    assert panel.repeated(1) + panel.left_out(1).count + (panel.draws[0] == 1).sum() == len(split.train)
    assert forest.errors(panel, clones=False).lone == score(split.test.y, panel.test_votes[0])
    two = split.train.keep(overfitting.MAP_FEATURES)
    leaves = DecisionTreeClassifier(max_depth=9, random_state=42).fit(two.X, two.y).apply(two.X)
    assert overfitting.decision_map(split, 9).slivers == np.isin(np.bincount(leaves), (1, 2)).sum()
