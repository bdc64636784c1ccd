"""The second part's lessons at full size: their reference values, and the answers to their questions."""

import numpy as np
import pytest
from pytest import approx

from lib.course.questions import QUESTIONS
from lib.experiments import boosting, explanations, imbalance, paper, prognosis
from lib.measures.decisions import Clinic
from lib.text import Text
from tests.support import shared


def key(name):
    return Text("en", "questions")(f"{name}.option{QUESTIONS[name].right}")


def entrant(cohort, model, size="all"):
    return shared(boosting.entrant, cohort, 42, model, size)


def test_boostings_small_lead_is_mostly_curves(seriously_ill):
    areas = {model: entrant(seriously_ill, model).auc.value for model in prognosis.MODELS}
    reference = {"tree": 0.690, "logistic": 0.782, "curves": 0.794, "forest": 0.793, "boosting": 0.796}
    assert areas == approx(reference, abs=0.0005)
    assert (0 < areas["boosting"] - areas["logistic"] <= 0.02, key("predict_boosting")) == (True, "0.02 at most")
    assert key("fair_rival") == "A regression with curves"


def test_with_two_hundred_patients_regression_is_at_least_as_good(seriously_ill):
    regression, boosted = (entrant(seriously_ill, model, 200).auc.value for model in ("logistic", "boosting"))
    assert 0.66 < boosted < regression < 0.76


def test_boosting_overfits_and_the_forest_does_not(seriously_ill):
    run, forest = shared(boosting.run, seriously_ill, 42, 0.3), dict(shared(boosting.forest_curve, seriously_ill, 42))
    stops = [run.stops[rounds] for rounds in (1, 10, 50, 500)]
    assert [stop.train for stop in stops] == approx([0.708, 0.827, 0.895, 1.000], abs=0.0005)
    assert [stop.test for stop in stops] == approx([0.692, 0.781, 0.798, 0.757], abs=0.0005)
    assert [run.regime(rounds) for rounds in (5, 20, 50, 500)] == ["early", "level", "best", "overfit"]
    assert forest[500] > max(forest.values()) - 0.002
    assert key("when_to_stop") == "It may already be falling"


def test_deaths_bend_with_blood_pressure_and_boosting_follows(wards, seriously_ill):
    rates = wards.groupby(np.searchsorted([40, 55, 70, 100, 130], wards["meanbp"]))["ill"].mean()
    assert rates.tolist() == approx([0.84, 0.55, 0.39, 0.25, 0.31, 0.32], abs=0.005)
    result = shared(boosting.mending, seriously_ill, 42)
    assert result.still_wrong(20) < result.still_wrong(5) < result.still_wrong(1) < result.still_wrong(0)
    assert 0 < result.risks[-1].argmin() < 7
    assert (np.diff(result.straight) < 0).all()


def test_the_doctors_and_the_model_are_best_together(study, seriously_ill):
    result = boosting.bedside(study, entrant(seriously_ill, "boosting"))
    areas = {name: each.auc.value for name, each in result.judges.items()}
    assert areas == approx({"doctors": 0.803, "boosting": 0.784, "together": 0.835}, abs=0.0005)
    assert str(result.judges["doctors"].calibration.overall.observed) == "1092/3270"
    assert (result.together_lead.value, boosting.side(result.together_lead)) == (approx(0.032, abs=0.001), "ahead")


def test_shap_ranks_coma_and_age_and_high_albumin_lowers_the_risk(seriously_ill):
    result = shared(explanations.explained, seriously_ill, 42)
    assert dict(list(result.importance.items())[:2]) == approx({"scoma": 0.44, "age": 0.27}, abs=0.02)
    assert (result.pattern("alb"), key("red_on_the_left")) == (
        "low_raises",
        "It predicts less risk when albumin is high",
    )


def test_a_worthless_model_has_a_plot_as_bold_as_a_real_ones(seriously_ill):
    real = shared(explanations.explained, seriously_ill, 42)
    for draw in (1, 2, 3):
        noise = shared(explanations.small_study, seriously_ill, 42, draw, True)
        assert noise.tested.auc.value == approx(0.5, abs=0.025)
        assert noise.importance[noise.top] > real.importance["age"]
    assert key("predict_explanations") == "A clear ranking"


def test_the_winner_changes_with_the_sample(seriously_ill):
    tally = dict(shared(explanations.winners, seriously_ill, 42))
    assert (sum(tally.values()), 5 <= len(tally) <= 10) == (20, True)


def test_an_order_ranks_near_the_top_and_erasing_it_moves_only_the_model(study, ward_halves):
    result, test = shared(explanations.orders, study, 42), ward_halves[1]
    died = test.groupby(test["dnrday"] <= 3)["ill"].agg(lambda flags: f"{flags.sum()}/{len(flags)}")
    assert [str(result.others_died), str(result.died)] == died.tolist()
    assert result.explanation.rank("early_order") <= 3
    assert result.risk_if_erased < result.risk - 0.1


def test_rebalancing_inflates_risks_and_a_threshold_does_the_same_job(first_week):
    result = shared(imbalance.comparison, first_week, 42)
    found = {name: (each.auc.value, each.risks.mean()) for name, each in result.models.items()}
    for name, reference in {"none": (0.820, 0.087), "weights": (0.824, 0.355), "smote": (0.818, 0.347)}.items():
        assert found[name] == approx(reference, abs=0.001)
    for name in imbalance.CORRECTIONS[1:]:
        assert (result.models[name].calibration.level, result.usefulness(name, 20)) == ("high", "less")
        assert result.ranking(name) in ("same", "slight")
    matched = result.scores["none"][result.matching("smote")]
    for scores in (matched, result.models["smote"].scores):
        assert (scores.sensitivity.value, scores.specificity.value) == approx((0.70, 0.79), abs=0.03)
    assert Clinic(matched, 0.03).f1 < Clinic(matched, 0.5).f1 / 2
    assert [key(name) for name in ("predict_imbalance", "rebalanced_risk", "f1_elsewhere", "after_rebalancing")] == [
        "Hardly move",
        "Probably far lower",
        "Much lower",
        "Lower the threshold",
    ]


def test_complete_rows_and_tested_patients_are_the_sicker_ones(study):
    whole, oxygen = imbalance.gap(study, "any"), imbalance.gap(study, "pafi")
    assert str(whole.present) == "1892/4232"
    assert [share.value for gap in (whole, oxygen) for share in gap.deaths[59]] == approx(
        [0.38, 0.31, 0.37, 0.24], abs=0.005
    )


@pytest.mark.parametrize("shortcut", ["late", "balance", "select", "seeds"])
def test_a_shortcut_raises_the_claim_and_not_the_truth(study, shortcut):
    honest, bad = (shared(paper.write, study, 42, shortcuts) for shortcuts in ((), (shortcut,)))
    assert (honest.regime, bad.regime) == ("holds", "inflated")
    assert bad.reported.auc.value > honest.reported.auc.value + 0.1
    assert bad.untouched.auc.value < honest.untouched.auc.value + 0.02
    assert (len(bad.untouched.risks), key("predict_paper")) == (4232 - 800, "Little or none")


def test_each_shortcut_leaves_its_own_trace(study):
    honest, late, balanced, weak, whole = (
        shared(paper.write, study, 42, shortcuts)
        for shortcuts in ((), ("late",), ("balance",), ("handicap",), ("complete",))
    )
    assert late.untouched.scores.found < honest.untouched.scores.found / 2
    assert honest.reported.scores.sensitivity.total < honest.died.count < balanced.reported.scores.sensitivity.total
    assert (weak.reported.auc, weak.fair_rival.auc) == (honest.reported.auc, honest.fair_rival.auc)
    assert (honest.boast, weak.boast) == ("did_not", "beat")
    assert whole.died.total < honest.died.total / 2


def test_the_cases_hide_every_shortcut_and_one_hides_none():
    assert {name for hidden in paper.CASES.values() for name in hidden} == set(paper.SHORTCUTS)
    assert () in paper.CASES.values()
    marks = paper.referee(("late", "seeds"), ("seeds", "complete"))
    assert marks == {"late": "missed", "seeds": "found", "complete": "innocent"}
