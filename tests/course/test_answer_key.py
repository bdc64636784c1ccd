"""The option marked right is the one that the experiments and the arithmetic bear out."""

import re

import numpy as np
import pytest

from lib.cohorts import patients, splitting
from lib.course import questions
from lib.course.questions import QUESTIONS
from lib.experiments import cuts, forest, importance, instability, leakage, overfitting, quirks, thresholds, validation
from lib.measures.calibration import calibration
from lib.measures.decisions import Clinic
from lib.measures.discrimination import auc
from lib.measures.impurity import Division, gini
from lib.measures.scores import Proportion, Scores
from lib.text import Text
from tests.support import shared

WORDS = Text("en", "questions")
# As stored in browsers and rooms by the first release. A name keeps its key for good.
RELEASED = """
predict_tree 2 predict_splits 3 predict_overfitting 2 predict_forest 3 predict_importance 1 predict_leakage 2
predict_thresholds 1 predict_validation 3 predict_appraise 1 small_leaf 3 odd_root 1 same_class 3 gini_values 2
perfect_gain 1 changing_units 3 perfect_training 3 choosing_depth 1 best_split 2 some_features 2 more_trees 1 cause 3
zero_importance 2 length_of_stay 1 censoring 3 low_risk_clinic 2 calibrated 1 new_baseline 3 few_healthy 2
first_question 1 reporting 2 judge_stay 1 judge_later_year 2 judge_echoes 1 judge_nested 2 judge_balanced 1
before_leaves 2 before_gini 1 before_memorising 3 before_luck 2 before_voting 1 before_ranking 3 before_timing 2
before_prevalence 1 before_calibration 3 before_travel 2 after_leaves 3 after_gini 2 after_memorising 1 after_luck 3
after_voting 2 after_ranking 1 after_timing 1 after_prevalence 3 after_calibration 2 after_travel 1
"""


def key(name):
    return WORDS(f"{name}.option{QUESTIONS[name].right}")


def nearest(value, meanings):
    return min(meanings, key=lambda option: abs(meanings[option] - value))


@pytest.fixture(scope="module")
def splits(cohort):
    return [splitting.split(cohort, seed) for seed in (42, *range(9))]


def test_a_released_name_keeps_its_key_and_its_place_in_the_export():
    released = [(name, int(right)) for name, right in re.findall(r"(\w+) (\d)", RELEASED)]
    assert [(name, QUESTIONS[name].right) for name, _ in released] == released
    assert [name for name, each in QUESTIONS.items() if name in dict(released) and not each.replaced_by] == [
        name for name, _ in released if not QUESTIONS[name].replaced_by
    ]


def test_the_replacements_turn_on_what_is_known_at_the_moment_of_prediction():
    assert [key(name) for name in ("judge_frozen", "before_moment", "after_moment")] == [
        "Sound",
        "The next day's antibiotic doses",
        "Blood lost in theatre",
    ]
    assert all(each.choices == 2 for each in questions.select("judge"))


def test_how_many_cases_a_small_tree_misses(cohort):
    missed = [1 - ticket.scores.sensitivity.value for ticket in shared(instability.lottery, cohort).tickets]
    meanings = {"Almost none": 0.03, "About a third": 1 / 3, "Most of them": 0.7}
    assert np.mean([nearest(share, meanings) == key("predict_tree") for share in missed]) > 0.85
    assert 1 / 4 <= np.median(missed) <= 1 / 3


def test_how_much_of_the_mix_one_question_removes(splits):
    meanings = {"Nearly all of it": 0.95, "About two thirds": 2 / 3, "About a quarter": 1 / 4}
    best = (cuts.search(split.train).best.sides for split in splits)
    assert {nearest(sides.gain / sides.before, meanings) for sides in best} == {key("predict_splits")}


def test_accuracy_on_new_patients_peaks_early(splits):
    for sweep in (shared(overfitting.depth_sweep, split) for split in splits[:5]):
        assert sweep.best.setting <= 4
        assert sweep.points[-1].validation < sweep.best.validation - 0.01
    assert key("predict_overfitting") == "Peak early, then fall"


def test_a_forest_knows_its_own_patients_and_more_trees_only_steady_it(splits):
    meanings = {"About 80%": 0.8, "About 90%": 0.9, "Every time": 1}
    for panel in (shared(forest.panel, split) for split in splits[:4]):
        assert meanings[key("predict_forest")] == panel.scores(300).train.accuracy.value
        curve = np.array([scores.accuracy.value for scores in panel.out_of_bag])
        assert curve[200:].std() < curve[10:50].std()
        assert curve[200:].mean() > curve[10:50].mean() - 0.01
        clones = forest.errors(panel, clones=True)
        assert clones.together == clones.lone
    assert (key("more_trees"), key("after_voting")) == (
        "No, the vote only gets steadier",
        "It performs exactly the same",
    )


def test_where_the_random_id_ranks(cohort):
    meanings = {"At the very top": 1, "In the middle": 7.5, "At the very bottom": 14}
    results = [shared(importance.with_noise, cohort, seed, 1000) for seed in (42, 1, 2)]
    assert {nearest(result.rank("random_id"), meanings) for result in results} == {key("predict_importance")}
    assert results[0].is_near_zero("age")


def test_what_the_leaky_forest_leans_on(tables):
    cohort = patients.heart_failure(tables)
    assert key("predict_leakage") == WORDS(f"column.{shared(leakage.prognosis, cohort, 42, cohort.features).top}")


def test_which_forest_misses_more_elsewhere_and_why(tables, cohort):
    few, every = (shared(validation.journey, tables, 42, name) for name in ("shared", "all"))
    lead = few.found_away.value - every.found_away.value
    meanings = {
        "One that uses only routine findings": -0.2,
        "No real difference": 0,
        "One that uses every finding": 0.2,
    }
    assert key("predict_filled_gaps") == nearest(lead, meanings)
    for site in validation.AWAY:
        before, after = few.sites[site], every.sites[site]
        assert after.scores.missed > before.scores.missed
        assert after.scores.false_alarms <= before.scores.false_alarms
        assert abs(after.auc.value - before.auc.value) < 0.02
    assert {"ca", "thal"} <= set(shared(importance.with_noise, cohort, 42, 1000).findings[:3])
    assert [np.median(cohort.column(name)) for name in ("ca", "thal")] == [0, 3]


def test_predictive_values():
    test = Scores(80, 20, 10, 90)
    meanings = {"Under half": 0.3, "About three quarters": 0.75, "Nearly all": 0.95}
    assert key("predict_thresholds") == nearest(Clinic(test, 0.05).ppv, meanings)
    clinic = Clinic(test, 0.02)
    assert key("low_risk_clinic") == f"{clinic.ppv:.0%}"
    assert f"{clinic.people.found} true positives and {clinic.people.false_alarms} false" in WORDS(
        "low_risk_clinic.why2"
    )
    assert key("predict_appraise") == f"{Clinic(Scores(0, 1, 0, 1), 1 / 20).accuracy:.0%}"
    rare, common = Clinic(test, 0.02), Clinic(test, 0.5)
    assert key("before_prevalence") == ("It decreases" if rare.ppv < common.ppv else "It increases")
    assert key("after_prevalence") == ("It decreases" if common.npv < rare.npv else "It increases")


def test_leaves_and_gini(split):
    def halves(option):
        return Division(
            *(Proportion(int(ill), int(ill) + int(well)) for ill, well in re.findall(r"(\d+):(\d+)", option))
        )

    assert key("after_gini") == max((WORDS(f"after_gini.option{n}") for n in (1, 2, 3)), key=lambda o: halves(o).gain)
    assert [float(each) for each in re.findall(r"[\d.]+", key("gini_values"))] == [gini(1 / 2), gini(1), gini(3 / 4)]
    assert float(key("perfect_gain")) == halves("3:0 and 0:3").gain
    assert [key("before_leaves"), key("after_leaves")] == [f"A risk of {share:.0%}" for share in (10 / 40, 40 / 50)]
    assert (Proportion(3, 3).low < 0.5, key("small_leaf")) == (True, "Possibly high, but very uncertain")
    assert (quirks.units(split).changed.count, key("changing_units")) == (0, "They stay the same")


def test_shifting_or_halving_risks_changes_calibration_alone(tables, split):
    result = validation.correction(shared(validation.journey, tables, 42, "shared").sites["switzerland"], 42)
    assert (result.after.auc, result.regime, key("new_baseline")) == (result.before.auc, "better", "Calibration alone")
    model = shared(thresholds.predictions, split, "forest")
    assert auc(model.outcomes, model.risks / 2) == auc(model.outcomes, model.risks)
    assert (model.calibration.level, calibration(model.outcomes, model.risks / 2).level) == ("fits", "low")
    assert key("after_calibration") == "Calibration, but not the AUC"
