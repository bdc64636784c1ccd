"""The third part's lessons, against published values and scikit-survival."""

from itertools import product

import numpy as np
import pytest
from pytest import approx

from lib.course.questions import QUESTIONS
from lib.experiments import fairness, impact, survival, survival_models
from lib.text import Text
from tests.support import shared

FINDINGS = ["age", "meno", "size", "grade", "nodes", "pgr", "er"]


def key(name):
    return Text("en", "questions")(f"{name}.option{QUESTIONS[name].right}")


def to_horizon(sksurv, women, years=5):
    return sksurv.util.Surv.from_arrays(women["event"] & (women["years"] <= years), women["years"].clip(upper=years))


def with_logs(women):
    counts = {name: np.log1p(women[name]) for name in ("nodes", "pgr", "er")}
    return women[FINDINGS].assign(grade=women["grade"] == 3, **counts).astype(float)


def test_the_three_ways_to_count_the_censored(breast_cancer):
    trial = shared(survival.german_trial, breast_cancer)
    five = trial.counted[5]
    assert (five.events, five.censored, five.patients) == (285, 280, 686)
    assert five.risks == approx({"well": 0.416, "dropped": 0.702, "kaplan_meier": 0.508}, abs=1e-3)
    assert (five.error("well"), five.error("dropped"), key("predict_survival")) == ("low", "high", "Far too high")
    # Each error's explanation fits only one way of counting.
    assert {each.error("well") for each in trial.counted.values()} == {"same", "low"}
    assert {each.error("dropped") for each in trial.counted.values()} <= {"same", "high"}


@pytest.mark.parametrize("seed", [42, 1, 2])
def test_ranking_hides_the_fault(breast_cancer, seed):
    forests = shared(survival.three_forests, breast_cancer, seed).forests.values()
    assert [each.mean_risk for each in forests] == approx([0.42, 0.68, 0.53], abs=0.02)
    assert [each.c_index.value for each in forests] == approx([0.67] * 3, abs=0.02)


def test_each_example_is_the_kind_of_pair_that_it_is_called(breast_cancer, sksurv):
    for pair in shared(survival.three_forests, breast_cancer, 42).examples:
        assert pair.years[0] < pair.years[1]
        assert pair.events[0] == (pair.kind in ("right", "wrong", "outlasted"))
        assert pair.events[1] == (pair.kind in ("right", "wrong", "left_first"))
        if pair.events[0]:
            index, *_ = sksurv.metrics.concordance_index_censored(np.array(pair.events), pair.years, pair.risks)
            assert index == (pair.kind != "wrong")


def test_cox_regression_is_scikit_survivals(breast_cancer, rotterdam, germany, sksurv):
    result = shared(survival_models.built_and_tested, breast_cancer)
    model = sksurv.linear_model.CoxPHSurvivalAnalysis(ties="efron").fit(
        with_logs(rotterdam), to_horizon(sksurv, rotterdam)
    )
    units = np.array([10, 1, 1, 1, *[np.log(2)] * 3])
    assert [each.value for each in result.ratios.values()] == approx(np.exp(model.coef_ * units), abs=1e-4)
    curves = model.predict_survival_function(with_logs(germany))
    for years, tested in result.tested.items():
        ours, risks, known = (
            tested.models["cox"],
            [1 - curve(years) for curve in curves],
            to_horizon(sksurv, germany, years),
        )
        assert ours.calibration.overall.predicted == approx(np.mean(risks), abs=1e-4)
        index, *_ = sksurv.metrics.concordance_index_censored(known["event"], known["time"], risks)
        whole = to_horizon(sksurv, germany, 7)
        assert ours.c_index.value == approx(index, abs=1e-4)
        assert ours.auc == approx(sksurv.metrics.cumulative_dynamic_auc(whole, whole, risks, years)[1], abs=2e-3)
    five = result.tested[5].models["cox"]
    assert (five.c_index.value, observed_over_expected(five.calibration)) == approx((0.674, 0.991), abs=2e-3)


def observed_over_expected(fit):
    return fit.overall.observed.value / fit.overall.predicted


def test_the_forest_does_as_well_as_scikit_survivals_and_no_better_than_cox(breast_cancer, rotterdam, germany, sksurv):
    tested = shared(survival_models.built_and_tested, breast_cancer).tested[5]
    theirs = sksurv.ensemble.RandomSurvivalForest(30, min_samples_leaf=15, random_state=0, low_memory=True)
    index = theirs.fit(rotterdam[FINDINGS], to_horizon(sksurv, rotterdam)).score(
        germany[FINDINGS], to_horizon(sksurv, germany)
    )
    forest = tested.models["forest"]
    assert forest.c_index.value == approx(index, abs=0.01)
    assert (forest.auc, observed_over_expected(forest.calibration)) == approx((0.70, 1.03), abs=0.02)
    assert tested.lead.side(0, ".3f") == "unclear"


def test_a_hazard_ratio_of_two_does_not_double_a_large_risk():
    assert [survival_models.risk_after(risk, 2) for risk in (0.01, 0.5)] == approx([0.0199, 0.75])


def test_treating_competing_deaths_as_censoring_overstates_the_risk(breast_cancer, rotterdam, sksurv):
    result, older = shared(survival_models.competing, breast_cancer), rotterdam[rotterdam["age"] >= 70]
    cause = np.select([older["recur"] == 1, older["event"]], [1, 2])
    times, incidence = sksurv.nonparametric.cumulative_incidence_competing_risks(cause, older["years"])
    _, free = sksurv.nonparametric.kaplan_meier_estimator(cause == 1, older["years"])
    at = np.searchsorted(times, result.years[1:], side="right") - 1
    assert (result.as_competing[1:], result.as_censored[1:]) == (approx(incidence[1, at]), approx(1 - free[at]))
    assert result.as_censored[-1] > result.as_competing[-1] + 0.05
    assert result.died_first == ((cause == 2) & (older["years"] <= 10)).sum()


def test_the_risks_are_right_in_each_diagnosis_and_yet_the_errors_differ(seriously_ill):
    told, blind = (shared(fairness.by_group, seriously_ill, 42, "dzgroup", removed) for removed in (False, True))
    assert {group.level for group in told.groups.values()} == {"fits"}
    scores = [told.groups[code].at() for code in (2, 1, 6)]
    assert [each.sensitivity.value for each in scores] == approx([0.18, 0.64, 0.97], abs=0.04)
    assert [each.specificity.value for each in scores] == approx([0.97, 0.74, 0.24], abs=0.07)
    assert (told.extremes, key("predict_fairness")) == ((2, 6), "Those with heart failure")
    assert (blind.verdict, blind.gap.value > 60) == ("gap", True)
    assert not np.array_equal(blind.groups[2].risks, told.groups[2].risks)
    sexes = shared(fairness.by_group, seriously_ill, 42, "sex", False)
    assert (sexes.verdict, sexes.groups[0].at().sensitivity.value) == ("no_gap", approx(0.61, abs=0.01))


def test_no_two_thresholds_make_everything_equal(seriously_ill):
    result = shared(fairness.by_group, seriously_ill, 42, "dzgroup", False)
    low, high = ([fairness.AtThreshold(at, result.groups[code].at(at)) for at in range(1, 100)] for code in (2, 6))
    assert all(fairness.Compromise(*pair).unequal for pair in product(low, high))
    for measure in fairness.EQUALITIES:
        compromise = fairness.equalised(result, 40, measure)
        assert (measure in compromise.unequal, compromise.coma.percent) == (False, 40)


def test_a_biased_label_hides_the_failure(seriously_ill):
    whole, halved = (shared(fairness.under_recorded, seriously_ill, 42, percent) for percent in (0, 50))
    assert (whole.verdict, halved.verdict) == ("none", "hidden")
    assert [groups.groups[0].died.count for groups in (halved.recorded, halved.real)] == [313, 625]
    assert halved.recorded.groups[1].died == halved.real.groups[1].died
    assert halved.scores["by_records"].accuracy.value > whole.scores["by_records"].accuracy.value
    assert halved.scores["in_truth"].sensitivity.value < halved.scores["men"].sensitivity.value / 2


def test_fewer_than_half_of_the_alerts_are_right_and_in_time(study, ward_risks):
    for percent, alerts in shared(impact.ward_alerts, study, 42).at.items():
        raised = ward_risks[ward_risks["risk"] > percent / 100]
        late = raised["dnrday"] <= 3
        assert (alerts.late, alerts.new) == (late.sum(), raised["ill"][~late].sum())
        assert alerts.per_case == approx(1 / raised["ill"].mean())
    at_40 = shared(impact.ward_alerts, study, 42).at[40]
    assert (at_40.new / at_40.scores.positives < 0.5, key("predict_impact")) == (True, "Fewer than half")
    assert 1 / at_40.per_case == approx(2 / 3, abs=0.04)


def test_an_early_model_overstates_the_risk_later_while_treatment_spreads(breast_cancer):
    result = shared(impact.drift, breast_cancer, 42)
    later = [each.result.calibration.overall for each in result.periods[1:]]
    assert [each.observed.value for each in later] == approx([0.33, 0.28, 0.28], abs=0.005)
    assert [each.predicted for each in later] == approx([0.33, 0.32, 0.34], abs=0.01)
    assert [each.treated.value for each in result.periods] == approx([0.42, 0.41, 0.58, 0.97], abs=0.005)
    assert (result.first_too_high.first, result.first_too_high.known_in) == (1989, 1993)
    assert result.auc_change.side(0, ".2f") == "unclear"


def test_hormone_therapy_predicts_harm_in_rotterdam_and_benefit_in_the_trial(breast_cancer):
    result = shared(impact.hormone_therapy, breast_cancer)
    ratios = [result.studies["rotterdam"].ratio, result.adjusted, result.studies["gbsg"].ratio]
    assert [each.value for each in ratios] == approx([1.28, 0.69, 0.67], abs=0.005)
    assert [each.side(1, ".2f") for each in ratios] == ["ahead", "behind", "behind"]
    assert [str(each) for each in result.studies["rotterdam"].positive_nodes] == ["1207/2643", "339/339"]
